"""What the line-by-line game says of a table: each change once, and anything else when asked."""

from ai.coach import aiming
from dragonwood_tui.config.keys import COMMANDS
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import PATTERNS
from dragonwood_tui.engine.cards import spell_out
from dragonwood_tui.engine.events import Attacked, Dealt
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.debrief import Debrief
from dragonwood_tui.play.table.commands import Do, Show
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.selection import hand_row
from dragonwood_tui.play.table.snapshot import Stage, TableSnapshot
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.words import attacks, cast, narration, position, progress
from dragonwood_tui.words.cards import kind_name
from dragonwood_tui.words.reactions import parting_words

_HELP = """\
Type one of these, then Enter.
  {reload}: Reload, which draws a card.
  {aim_1} to {aim_5}: aim at that card. Typing it again selects another attack on it.
  Enter alone: confirm what is selected.
  strike, stomp, scream or spell: select that attack instead. {count}: use another number of cards.
  A whole attack, like "stomp 2 red 3 blue 3 +bolt": make it. The first number is the Landscape card's.
  A card, like "red 3" or "R3": give it up, when one is owed.
  hand, score, odds or table: how things stand.
  {hint}: a hint. {undo}: take back. {discards}: the discards. {log}: the log. {sort}: sort the hand.
  rules, cards or record. {menu}: settings, resigning and more. {quit}: save and quit."""
_WORDS_AFTER_GAME = {Do.REMATCH: "rematch", Do.REVIEW: "review", Do.REPLAY: "replay", Do.LEAVE: "leave"}


class Announcer:
    """Describes a table in lines of text, and remembers what it has already said."""

    def __init__(self, controller: Controller, dialogue: Dialogue) -> None:
        self.controller = controller
        self.dialogue = dialogue
        self.say = dialogue.say
        self.last: TableSnapshot | None = None  # the one most recently announced
        self.record = controller.table.record
        self.epilogue: list[str] = []
        self.described = False  # whether the whole table has been described
        self.last_warning = self.last_offer = ""
        self.more_help = ""

    def greet(self) -> None:
        """Say who is playing, and how to get help."""
        seats = zip(self.controller.snapshot.names, self.controller.table.record.seats, strict=True)
        names = [
            f"{name} ({seat.bot.name})" if seat.bot and cast.character_at(seat) else name
            for name, seat in seats
        ]
        self.say(f"Dragonwood: {', '.join(names)}. Type {self.dialogue.key('help')} for help.")
        if (standing := self.controller.scene().standing) and not self.record.over:
            self.say(progress.describe_standing(standing, self.record.outcome().friendly))

    def announce_changes(self) -> None:
        """Say what is new since the last call: events, remarks, the result, warnings and offers."""
        controller, snapshot, last = self.controller, self.controller.snapshot, self.last
        if snapshot is not last:
            self.last = snapshot
            if self.record is not controller.table.record:  # taken back, or another position to practise
                self.record, self.described = controller.table.record, False
            elif last:
                self._say_events(snapshot, len(last.events))
        if controller.remark and controller.remark.text:
            self.say(controller.remark.text)
        controller.remark = None
        if snapshot is not last:
            self._say_new_decision(snapshot)
        scene = controller.scene()
        epilogue = scene.after_the_game
        self.say(*(line for line in epilogue if line not in self.epilogue))
        self.epilogue = epilogue

        unsaved = controller.table.save_error and snapshot is not last and snapshot.selection
        if scene.warning and (scene.warning != self.last_warning or unsaved):
            self.say(f"WARNING: {scene.warning}")
        if scene.offer and scene.offer != self.last_offer:
            self.say(scene.offer)
        self.last_warning, self.last_offer = scene.warning, scene.offer

    def _say_events(self, snapshot: TableSnapshot, first: int) -> None:
        for place, event in enumerate(snapshot.events[first:], first):
            names = snapshot.stand_in_names.get(place, snapshot.names)
            if isinstance(event, Attacked):
                self.say(*narration.attack_in_words(event, names))
            elif isinstance(event, Dealt) and event.card in snapshot.view.landscape:
                number = snapshot.view.board.slot_of(event.card) + 1
                self.say(f"New at {number}: {position.describe_card(event.card)}.")
            else:
                self.say(narration.narrate(event, names).text)

    def _say_new_decision(self, snapshot: TableSnapshot) -> None:
        """Say the result, the whole table or just the hand, whichever the player now needs."""
        record = self.controller.table.record
        if snapshot.stage is Stage.OVER:
            self.say(*position.describe_result(record, snapshot.names))
            self.say(*filter(None, [parting_words(record)]), *Debrief(self.controller).lines())
        elif snapshot.selection and not self.described:
            self.described = True
            self.answer("table")
        elif snapshot.selection and (snapshot.selection.giving or len(self.controller.own_seats) > 1):
            self._say_hand()

    def prompt(self) -> str:
        """Return the line that tells the player what they can type now."""
        controller, selection, key = self.controller, self.controller.snapshot.selection, self.dialogue.key
        if controller.snapshot.stage is Stage.OVER:
            words = [word for command, word in _WORDS_AFTER_GAME.items() if controller.allows(command)]
            return f"Type {', '.join(words)} or {key('quit')}."
        if controller.snapshot.stage is Stage.HAND_OVER:
            return f"{controller.scene().curtain}, then press Enter."
        if selection is None:
            return controller.scene().prompt
        scene = controller.scene()
        if isinstance(attack := selection.action, Capture) and not aiming.refusal(selection.view, attack):
            stake = aiming.stake_in(selection.view, attack.target)
            selected = controller.voice(attacks.describe_attack(selection.view, attack))
            parts = [selected, stake and attacks.at_stake(stake), "Enter attacks.", scene.aside]
            return f"Selected: {' '.join(filter(None, parts))}"
        if selection.reloading:
            return "Selected: Reload. Enter draws a card."
        if selection.giving:
            return " ".join(filter(None, [scene.prompt, scene.aside, "Press Enter, or type another card."]))
        if selection.target or scene.teaching:
            return scene.prompt
        usual = f"Your turn: {key('reload')} reloads, {key('aim_1')} to {key('aim_5')} aims at a card."
        return f"{scene.prompt} {usual}" if aiming.last_chance(selection.view) else usual

    def answer(self, word: str) -> bool:
        """Answer "table", "hand", "score" or "odds". Returns False for any other word."""
        if word not in ("table", "hand", "score", "odds"):
            return False
        view, names = self.controller.snapshot.view, self.controller.snapshot.names
        if word == "table":
            self.say("", *position.describe_table(view, names))
        if word == "score":
            self.say(*position.describe_players(view, names), position.describe_decks(view))
        elif view.seat == SPECTATOR:
            self.say("Hands are hidden.")
        elif word == "odds":
            self._say_odds()
        else:
            self._say_hand()
        return True

    def _say_hand(self) -> None:
        snapshot = self.controller.snapshot
        cards = hand_row(snapshot.view, self.controller.account.ui.sort, with_boosts=False)
        hand = written(" ".join(map(str, cards)))
        name = snapshot.names[snapshot.view.seat]
        heading = "Your hand" if name == "You" else f"{name}, your hand"
        self.say(f"{heading}: {hand or 'empty'}.")
        for seat, held in snapshot.open_hands.items():
            self.say(f"{snapshot.names[seat]}, open hand: {written(spell_out(held)) or 'nothing'}.")

    def _say_odds(self) -> None:
        view = self.controller.snapshot.view
        for slot, target in position.in_table_order(view):
            odds = aiming.aim(view, view.held, target)
            chance = (
                f"{percent(odds.chance)} by {kind_name(odds.kind)}" if odds and odds.chance else "no chance"
            )
            self.say(f"{slot + 1}. {target}, {position.worth(target)}: {self.controller.voice(chance)}.")
        self.say(*filter(None, [self.controller.scene().aside]))

    def show(self, what: Show) -> None:
        """Say the log, the discards or the help."""
        snapshot = self.controller.snapshot
        if what is Show.LOG:
            self.say(*(line.text for line in self.controller.scene().log))
        elif what is Show.DISCARDS:
            piles = position.describe_piles(snapshot.view, snapshot.names)
            self.say(*(f"{head}: {text}." for head, text in piles))
        elif what is Show.HELP:
            keys = {name: self.dialogue.key(name) for name in COMMANDS}
            patterns = [f"{kind_name(kind)}: {PATTERNS[kind]}." for kind in aiming.kinds(snapshot.view)]
            self.say(_HELP.format_map(keys), *patterns, *filter(None, [self.more_help]))
