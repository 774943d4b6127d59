"""The guided first game. It shows how to attack and how to Reload, and from then on the pupil chooses.

Each lesson is worked out from the position and the pupil's moves so far, so a pupil who strays is not lost.
"""

from ai.coach import aiming, facts
from ai.specs import LEVELS, built_in
from dragonwood_tui.config.keys import AIMS, key_for
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SCREAM, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.events import Attacked, Discarded
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.play.table.commands import Do, Reply, Sit
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.words.cards import the
from dragonwood_tui.words.cast import CAST
from saves.record import Record, Seat, Terms, distinct

# On this deal the first attack hits, and a pupil who takes the good chances usually wins.
SEED = 6757
_RIVALS = LEVELS[:3]
_FIRST_OPPONENT = LEVELS[0]

_GOAL = "The GOAL: catch creatures for their points. The highest score wins."
_RELOADING = "On each turn you attack, or you RELOAD: draw a card. More cards roll more dice."
# One of these comes with each turn on which the pupil chooses.
_TOPICS = (
    "Each card shows your CHANCE to catch it. A miss costs a card, so wait for a good chance.",
    "You attack with numbers in a row (a STRIKE), one number (a STOMP) or one colour (a SCREAM).",
    "Not sure what to do? Press {hint}, and the coach gives you a HINT.",
    "An ENHANCEMENT scores nothing, but helps you catch creatures: some all game, and some just once.",
    "The BONUS: whoever catches the most creatures gains 3 points, or 2 each in a tie.",
    "Press a card's number AGAIN for another way to attack it, such as with more cards.",
    "There are two ENDINGS: both dragons are caught, or the deck runs out (twice, in a full game).",
    "A DIE shows 1, 2, 2, 3, 3 or 4, so three dice make about 7.",
    "Wish that you had not made a move? Press {undo} to TAKE IT BACK.",
)
_LAST_TURN = "Your LAST TURN! A new card is no use now, so try for a catch."
# These come when the pupil first meets them.
_ATTACKS = {
    STRIKE: "A STRIKE is numbers in a row, of any colours.",
    STOMP: "A STOMP is cards of the same number.",
    SCREAM: "A SCREAM is cards of the same colour.",
}
_ROLLING = "Each card rolls a die."
_LASTING = "This ENHANCEMENT would help you for the rest of the game."
_ONE_USE = "This ONE-USE enhancement would wait by your hand until you spend it."
_LONG_SHOT = 0.4  # a chance below which the pupil is warned


def guided_game(name: str) -> Record:
    """A new guided game for a player of this name, against the gentlest levels.

    It is the short game at a full table, which gives each seat about as many turns as there are lessons.
    """
    seats = distinct([Seat(name), *(Seat(level, built_in()[level]) for level in _RIVALS)])
    return Record.deal(seats, SEED, 0, ["short_game"], Terms(guided=True))


def _good_catch(view: View) -> ForestCard | None:
    """The creature that promises the most points, among those that show a good chance."""
    chances = {card: aiming.aimed_chance(view, view.held, card) for card in view.landscape if card.creature}
    likely = [card for card, chance in chances.items() if chance >= aiming.GOOD_ENOUGH]
    return max(likely, key=lambda card: int(card.points) * chances[card], default=None)


class GuidedController(Controller):
    """Adds a lesson to the prompt, and leads on to a real game."""

    def rematch(self) -> Reply:
        """Start a real game against the gentlest level."""
        return Sit(NewGame.against(self.account, _FIRST_OPPONENT).start())

    def adjust_scene(self, scene: Scene) -> None:
        """Put the lesson for what is selected in place of the prompt, or before it."""
        selection, lesson = self.snapshot.selection, ""
        if scene.over:
            scene.after_the_game.append(
                f"You know the game! Press {self.key(Do.CONFIRM)} to play {CAST[_FIRST_OPPONENT].name}."
            )
        if selection is None or selection.picked_first or selection.reloading:
            return
        if selection.giving:
            lesson = self._on_giving(selection.view, scene.prompt)
        elif not isinstance(attack := selection.action, Capture):
            lesson = self._on_choosing(selection.view)
        elif not aiming.refusal(selection.view, attack):
            lesson = self._on_aiming(selection.view, attack, scene.prompt)
        if lesson:
            scene.prompt, scene.tone, scene.teaching = lesson, "gold", True

    def _attacks_made(self, seat: int) -> list[Capture]:
        return [
            each.action for each in self.snapshot.events if isinstance(each, Attacked) and each.seat == seat
        ]

    def _on_choosing(self, view: View) -> str:
        """Lead the pupil through each kind of turn once. Then teach a topic a turn, and let them choose."""
        record, attacks = self.table.record, len(self._attacks_made(view.seat))
        reloads = list(zip(record.movers, record.moves, strict=True)).count((view.seat, "reload"))
        goal, reload = "" if attacks or reloads else f"{_GOAL} ", self.key(Do.RELOAD)
        if not attacks and (target := _good_catch(view)):
            aim = key_for(self.account.config.keys, AIMS[view.board.slot_of(target)])
            return f"{goal}Press {aim} to aim at {the(target)}."
        if facts.is_last_turn(view):
            in_reach = any(
                aiming.aimed_chance(view, view.held, card) for card in view.landscape if card.creature
            )
            return _LAST_TURN if in_reach else ""
        if not reloads:
            return f"{goal}{_RELOADING} Press {reload} to Reload."
        if (heard := max(0, attacks + reloads - 2)) >= len(_TOPICS):
            return ""
        topic = _TOPICS[heard].format(hint=self.key(Do.HINT), undo=self.key(Do.UNDO))
        return f"{topic} Your choice: a number and {self.key(Do.CONFIRM)} to attack, or {reload} to draw."

    def _on_aiming(self, view: View, attack: Capture, prompt: str) -> str:
        """Explain whatever is new about the selected attack, or warn of a long shot."""
        if facts.is_last_turn(view):
            return ""
        if view.chance(attack) < _LONG_SHOT:
            risk = "will probably miss" if view.chance(attack) else "cannot hit"
            return f"{prompt} That {risk}. Try another card, or press {self.key(Do.RELOAD)} to draw."
        made, target = self._attacks_made(view.seat), attack.target
        kinds_met = {each.kind for each in made if len(each.cards) > 1}
        news = []
        if len(attack.cards) > 1 and attack.kind in _ATTACKS.keys() - kinds_met:
            news.append(_ATTACKS[attack.kind])
        if not made:
            news.append(_ROLLING)
        elif facts.lasts(target) and not any(facts.lasts(each.target) for each in made):
            news.append(_LASTING)
        elif target.one_use and not any(each.target.one_use for each in made):
            news.append(_ONE_USE)
        return " ".join([*news, prompt, f"Press {self.key(Do.CONFIRM)} to roll."]) if news else ""

    def _on_giving(self, view: View, prompt: str) -> str:
        """Say how to give up a card, until the pupil has discarded one."""
        if any(isinstance(each, Discarded) and each.seat == view.seat for each in self.snapshot.events):
            return ""
        left, right, confirm = map(self.key, (Do.LEFT, Do.RIGHT, Do.CONFIRM))
        return f"{prompt} Any card will do: press {confirm}, or pick another with {left} and {right}."
