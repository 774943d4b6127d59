"""The guided first game. Each lesson is worked out from the position, so a pupil who strays is not lost.

The move that a lesson points at is always the coach's. A lesson only chooses what to say about it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ai.specs import built_in
from dragonwood_tui.config.keys import Keymap, key_for
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.cards import SPELL, spell_out
from dragonwood_tui.engine.events import Attacked, Discarded, Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.words.hints import hint
from saves.record import Record, Seat, Terms, distinct

SEED = 8019  # following the coach on this deal meets every attack, a wound and an enhancement early

_GOAL = "The GOAL: catch the creatures above for their points (★). The highest score wins."
_ATTACKS = (
    "A STRIKE is numbers in a row, of any colours.",
    "A STOMP is cards of the same number.",
    "A SCREAM is cards of the same colour.",
)
_ROLLING = "Each card rolls a die, and the dice must reach the target's number."
_ENHANCEMENT = "An ENHANCEMENT scores nothing, but helps you catch creatures."
_WOUND = "A miss costs a WOUND: you give up one card, any one."
# One is taught on each turn that the coach would Reload on. The last ends the lessons.
_TOPICS = (
    "You attack with a run of numbers, one number or one colour. More cards roll more dice.",
    "A DIE shows 1, 2, 2, 3, 3 or 4, so three dice make about 7. Each % above is your chance.",
    "Cards with no ★ are ENHANCEMENTS. They score nothing, but help you catch creatures.",
    "If you miss, you keep your cards but give up one as a WOUND. So wait for good odds.",
    "The BONUS: whoever catches the most creatures gains 3 points, or 2 each in a tie.",
    "There are two ENDINGS: both dragons are caught, or the deck runs out twice and all get a last turn.",
    "That is the whole game! From now on, {hint} asks the coach and {undo} takes a move back.",
)


@dataclass(frozen=True)
class Lesson:
    text: str
    action: Action


def guided_game(name: str) -> Record:
    seats = distinct([Seat(name), Seat("easy", built_in()["easy"])])
    return Record.deal(seats, SEED, 0, terms=Terms(guided=True))


def lesson(view: View, events: Sequence[Event], reloads: int, keys: Keymap) -> Lesson | None:
    """What to teach on this decision, if anything. `reloads` is how often the pupil has reloaded."""
    own = [event for event in events if isinstance(event, Attacked) and event.seat == view.seat]
    learnt = {roll.action.kind for roll in own if len(roll.action.cards) > 1}
    if reloads >= len(_TOPICS) and (view.decision != "turn" or len(learnt) >= SPELL):
        return None
    action = read_move(view.board, hint(packing.pack(view))[0])
    if view.decision != "turn":
        wounded = any(isinstance(e, Discarded) and e.wound and e.seat == view.seat for e in events)
        return Lesson(_WOUND if view.decision == "wound" and not wounded else "", action)
    first_turn = not own and not reloads
    if not isinstance(action, Capture):
        if reloads >= len(_TOPICS):
            return None
        topic = _TOPICS[reloads].format(hint=key_for(keys, "hint"), undo=key_for(keys, "undo"))
        topic = f"{_GOAL} {_TOPICS[0]}" if first_turn else topic
        return Lesson(f"{topic} Press {key_for(keys, 'reload')} to Reload: draw a card.", action)
    news = [_GOAL] * first_turn
    if action.kind not in learnt and action.kind != SPELL and len(action.cards) > 1:
        news.append(_ATTACKS[action.kind])
    if not own and not first_turn:
        news.append(_ROLLING)
    elif not action.target.creature and not first_turn and all(roll.action.target.creature for roll in own):
        news.append(_ENHANCEMENT)
    if reloads >= len(_TOPICS) and not news:
        return None
    aim = key_for(keys, f"aim_{view.board.slot_of(action.target) + 1}")
    cards = spell_out(action.mask) or "the Potion"
    return Lesson(" ".join([*news, f"Press {aim} to aim {cards} at the {action.target}."]), action)
