"""What the guided first game says about each move that the coach picks."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragonwood_tui.config.keys import Keymap, key_for
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.cards import SPELL
from dragonwood_tui.engine.events import Attacked, Discarded, Event
from dragonwood_tui.engine.view import View
from dragonwood_tui.words.cards import played_with

_GOAL = "The GOAL: catch creatures for their points. The highest score wins."
_ATTACKS = (
    "A STRIKE is numbers in a row, of any colours.",
    "A STOMP is cards of the same number.",
    "A SCREAM is cards of the same colour.",
)
_ROLLING = "Each card rolls a die, and the dice must reach the target's number."
_LASTING = "An ENHANCEMENT scores nothing, but helps you for the rest of the game."
_ONE_USE = "A ONE-USE enhancement waits by your hand until you spend it."
_SPENDING = "Now spend your ONE-USE {name}: it joins an attack like a card, and is then gone."
_WOUND = "A miss costs a WOUND: you give up one card, any one."
_FAREWELL = "Your LAST TURN, and that is the whole game!"
# One is taught on each turn that the coach would Reload on.
_TOPICS = (
    "You attack with a run of numbers, one number or one colour.",
    "A DIE shows 1, 2, 2, 3, 3 or 4, so three dice make about 7. More cards roll more dice.",
    "Each % on a card is your CHANCE to catch it now. A miss costs a card, so wait for good odds.",
    "An ENHANCEMENT scores nothing, but helps you catch creatures: some all game, and some just once.",
    "The BONUS: whoever catches the most creatures gains 3 points, or 2 each in a tie.",
    "There are two ENDINGS: both dragons are caught, or the deck runs out (twice, in a full game).",
    "In any game, {hint} asks the coach for a HINT, and {undo} takes a move back.",
)


@dataclass(frozen=True)
class Lesson:
    """A text to show, and the move that it points at."""

    text: str
    action: Action


@dataclass(frozen=True)
class Pupil:
    """What the player has done so far, and so has already been taught."""

    attacks: list[Capture]
    reloads: int
    wounded: bool

    @classmethod
    def after(cls, events: Sequence[Event], seat: int, reloads: int) -> "Pupil":
        """The pupil in this seat, after these events."""
        attacks = [event.action for event in events if isinstance(event, Attacked) and event.seat == seat]
        wounded = any(isinstance(event, Discarded) and event.wound and event.seat == seat for event in events)
        return cls(attacks, reloads, wounded)

    @property
    def kinds_learnt(self) -> set[int]:
        """The kinds of attack that they have made with more than one card."""
        return {attack.kind for attack in self.attacks if len(attack.cards) > 1}

    @property
    def on_first_turn(self) -> bool:
        """Whether they have yet to take a turn."""
        return not self.attacks and not self.reloads

    @property
    def heard_every_topic(self) -> bool:
        """Whether they have reloaded often enough to have been told all of the topics."""
        return self.reloads >= len(_TOPICS)

    @property
    def has_spent(self) -> bool:
        """Whether they have spent a one-use enhancement."""
        return any(attack.boosts for attack in self.attacks)

    def has_nothing_to_learn(self, view: View) -> bool:
        """Whether this decision can have no lesson, whatever the best move is."""
        if not self.heard_every_topic:
            return False
        if view.decision != "turn":
            return True
        could_spend = view.players[view.seat].boosts and not self.has_spent
        return len(self.kinds_learnt) >= SPELL and not could_spend and not view.last_round


def lesson_for(view: View, action: Action, pupil: Pupil, keys: Keymap) -> Lesson | None:
    """The lesson that leads a pupil to this move, or None if it has nothing new to teach."""
    if view.decision != "turn":
        return Lesson(_WOUND if view.decision == "wound" and not pupil.wounded else "", action)
    news = [_GOAL] if pupil.on_first_turn else []
    if isinstance(action, Capture):
        news += _news_about(view, action, pupil)
        aim = key_for(keys, f"aim_{view.board.slot_of(action.target) + 1}")
        instruction = f"Press {aim} to aim {played_with(action)} at the {action.target}."
    else:
        if not pupil.heard_every_topic:
            news.append(_TOPICS[pupil.reloads].format(hint=key_for(keys, "hint"), undo=key_for(keys, "undo")))
        instruction = f"Press {key_for(keys, 'reload')} to Reload: draw a card."
    if view.last_round:
        news.append(_FAREWELL)
    if pupil.heard_every_topic and not news:
        return None
    return Lesson(" ".join([*news, instruction]), action)


def _news_about(view: View, attack: Capture, pupil: Pupil) -> list[str]:
    """What an attack shows that the pupil has not yet met."""
    news = []
    if attack.kind not in pupil.kinds_learnt and attack.kind != SPELL and len(attack.cards) > 1:
        news.append(_ATTACKS[attack.kind])
    if pupil.on_first_turn:  # its lesson is long enough already
        return news
    if not pupil.attacks:
        news.append(_ROLLING)
    elif attack.boosts and not pupil.has_spent:
        news.append(_SPENDING.format(name=view.board.rules.deck.boosts(attack.boosts)[0].short))
    elif not attack.target.creature:
        news.append(_ONE_USE if attack.target.boost else _LASTING)
    return news
