"""One terminal's place at a table: whose hand it shows, what is picked, and what it says."""

import time
from dataclasses import dataclass

from dragonwood_tui.config.keys import label
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.events import Attacked, Drew
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.table import STAND_IN, Table
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.widgets.scene import Control, Scene
from dragonwood_tui.words import aiming, lessons, narration, position

_AIM = "|".join(f"aim_{n}" for n in range(1, 6))


@dataclass(frozen=True)
class Remark:
    """Said in place of the usual prompt, until the selection changes."""

    text: str
    tone: str = "gold"


class Sitting:
    """Holds a copy of the game as it was last shown, which lags the table while the dice tumble."""

    def __init__(self, table: Table, account: Account) -> None:
        self.table = table
        self.account = account
        self.mine = account.seats_at(table)
        self.viewer = self.mine[0] if len(self.mine) == 1 else SPECTATOR
        self.remark: Remark | None = None
        self.catch_up()

    def key(self, command: str) -> str:
        return label(self.account.config.keys[command][0])

    def catch_up(self) -> None:
        """Show the table as it now is."""
        table, game = self.table, self.table.game
        self.waiting = bool(table.vacancies)
        ours = game.actor in self.mine and not game.over and not self.waiting
        self.handing_over = ours and game.actor != self.viewer
        if self.handing_over:
            self.viewer = SPECTATOR
        watcher = SPECTATOR if self.waiting else self.viewer  # or one could look at a hand and change seats
        self.view, self.events = game.view(watcher), game.events(watcher)
        self.log = [] if self.waiting else narration.story(self.events, table.record.names)
        self.roll = narration.latest_roll(self.events)
        self.selection = (
            Selection(self.view, self.account.ui.sort) if ours and not self.handing_over else None
        )
        self.remark = None
        self.lesson: lessons.Lesson | None = None
        self.chances: dict[tuple[int, int], float] = {}
        if self.selection and not self.selection.giving:
            if table.record.terms.guided:
                self.lesson = lessons.lesson(self.view, self.events, self.account.config.keys)
            for card in self.view.landscape:
                for kind in range(SPELL):
                    best = aiming.best_of_kind(self.view, card, kind)
                    self.chances[card.index, kind] = self.view.chance(best) if best else 0.0

    @property
    def behind(self) -> bool:
        return self.view.board.step != self.table.game.board.step or self.waiting != bool(
            self.table.vacancies
        )

    def unseen_roll(self) -> Attacked | None:
        return narration.latest_roll(self.table.game.events(SPECTATOR, len(self.events)))

    def take_over(self) -> None:
        self.viewer = self.view.board.actor
        self.catch_up()

    def choose(self, selection: Selection, command: str, number: int) -> None:
        """Change the selection. `number` is the place, card or attack that the command names, if any."""
        self.remark, selection.reloading = None, False
        if command in ("left", "right"):
            selection.move(1 if command == "right" else -1)
        elif command == "pick" and (selection.giving or selection.target):
            for item in selection.items[number : number + 1]:
                selection.toggle(item)
        elif selection.giving:
            return
        elif command == "aim":
            self._aim(selection, self.view.board.at(number - 1))
        elif selection.target is None and selection.looking_at and command in ("toggle", "down"):
            self._aim(selection, selection.looking_at)
        elif selection.target is None:
            self.remark = Remark("First aim at a Landscape card: press its key, or click it.")
        elif command == "kind":
            selection.switch(number)
        elif command in ("up", "down"):
            selection.switch(
                (selection.kind + (1 if command == "down" else -1)) % len(aiming.kinds(self.view))
            )
        elif selection.cursor:
            selection.toggle(selection.cursor)

    def _aim(self, selection: Selection, target: ForestCard | None) -> None:
        if target is None:
            self.remark = Remark("That place is empty: the Dragonwood deck has run out.")
        else:
            selection.aim(target, self.lesson.attack if self.lesson else None)

    @property
    def overdue(self) -> list[int]:
        """The seats, away for long enough, that this terminal may hand to a bot."""
        table = self.table
        away = [seat for seat, since in table.away.items() if time.monotonic() - since >= table.patience]
        return (
            [seat for seat in away if seat not in table.stand_ins] if self.mine and not self.waiting else []
        )

    def scene(self) -> Scene:
        table, selection, view = self.table, self.selection, self.view
        names = table.record.names
        reader = view.board.actor if self.viewer == SPECTATOR else self.viewer
        scene = Scene(
            view,
            names,
            self.account.config.keys,
            self.account.ui.sort,
            self.log,
            narration.first_new(self.log, reader),
        )
        if selection:
            selection.sort = scene.sort
        scene.roll, scene.selection, scene.chances = self.roll, selection, self.chances
        scene.notes = dict.fromkeys(table.away, "away") | dict.fromkeys(table.stand_ins, "bot")
        own = [e for e in self.events[len(names) :] if isinstance(e, Drew | Attacked) and e.seat == view.seat]
        scene.fresh = own[-1].cards if own and isinstance(own[-1], Drew) else ()
        scene.urgent = bool(selection) or self.handing_over
        scene.marked = selection.looking_at if selection else None
        scene.curtain = "Hands are hidden."
        scene.banner, scene.prompt = self._banner(names), self._prompt(names)
        if self.handing_over:
            scene.curtain = f"Pass the keyboard to {names[view.board.actor]}"
            scene.buttons = [("confirm", "Show")]
        elif selection and selection.giving:
            scene.buttons = [("confirm", "Pass" if view.decision == "pass" else "Discard"), ("hint", "Hint")]
        elif selection and selection.reloading:
            scene.buttons = [("confirm", "Reload"), ("back", "Back")]
        elif selection:
            aimed = [("confirm", "Attack"), ("reload", "Reload"), ("back", "Back")]
            scene.buttons = aimed if selection.target else [("hint", "Hint"), ("reload", "Reload")]
            if isinstance(attack := selection.action, Capture) and aiming.refusal(view, attack):
                scene.tone, scene.buttons[0] = "bad", ("confirm", "Switch")
            elif self.lesson:
                scene.tone = "gold"
        if self.remark:
            scene.prompt, scene.tone = self.remark.text, self.remark.tone
        if table.save_error:
            scene.warning = (
                f"NOT SAVED: {self.account.explain(table.save_error)}. Play on; each move tries again."
            )
        elif faults := [(seat, why) for seat, why in table.stand_ins.items() if why]:
            scene.warning = f"'{STAND_IN}' plays for {names[faults[0][0]]}: {faults[0][1]}"
        return scene

    def _banner(self, names: list[str]) -> str:
        view, name = self.view, names[self.view.board.actor]
        if view.decision == "over" or self.waiting:
            return "Waiting for players" if self.waiting else "Game over"
        if self.selection:
            return f"Your {view.decision}" + ("" if name == "You" else f", {name}")
        return f"{name} to {'play' if view.decision == 'turn' else 'choose'}"

    def _prompt(self, names: list[str]) -> str:
        view, selection, confirm = self.view, self.selection, self.key("confirm")
        if view.decision == "over":
            return position.verdict(view, names)
        if self.waiting:
            return f"Waiting for {plural(len(self.table.vacancies), 'more player')} to join from the lobby."
        if self.handing_over:
            return f"Everyone else, look away. Then {confirm} shows the hand."
        if selection is None:
            actor = view.board.actor
            if actor in self.overdue:
                return f"{names[actor]} is away. {self.key('stand_in')} lets a bot play until they return."
            if actor in self.table.away and actor not in self.table.stand_ins:
                return f"{names[actor]} is away. After {self.table.patience:g} s a bot may play for them."
            return f"Waiting for {names[actor]}."
        action = selection.action
        if isinstance(action, Give):
            verb = "passes" if view.decision == "pass" else "discards"
            return f"{position.owed(view, names)} {confirm} {verb} {action.card}, or pick another."
        if not isinstance(action, Capture):
            return self.lesson.text if self.lesson else "Aim at a card to capture it, or Reload to draw one."
        if reason := aiming.refusal(view, action):
            other = aiming.way_out(view, action)
            return f"{reason} " + (
                f"{confirm} switches to: {aiming.in_words(view, other)}" if other else "Reload instead."
            )
        return aiming.in_words(view, action) + (f" Now press {confirm} to roll." if self.lesson else "")

    def controls(self) -> list[Control]:
        selection = self.selection
        own: list[Control] = [] if self.table.hosted else [("faster", "faster"), ("slower", "slower")]
        if self.handing_over:
            own = [("confirm", "show the hand")]
        elif selection and selection.giving:
            own = [("left|right", "pick"), ("confirm", "confirm")]
        elif selection and selection.target:
            own = [
                ("up|down", "attack"),
                ("left|right", "card"),
                ("toggle", "add/remove"),
                (_AIM, "aim"),
                ("hint", "hint"),
            ]
        elif selection:
            own = [(_AIM, "aim"), ("reload", "reload"), ("hint", "hint")]
        own[:0] = [("stand_in", "bot stands in")] if self.overdue else []
        own += [("sort", "sort")] if self.view.seat != SPECTATOR else []
        return [
            *own,
            ("log", "log"),
            ("discards", "discards"),
            ("menu", "menu"),
            ("help", "help"),
            ("quit", "quit"),
        ]
