"""The guided first game. Each lesson is worked out from the position, so a pupil who strays is not lost."""

from collections.abc import Sequence
from dataclasses import dataclass

from ai.specs import built_in
from dragonwood_tui.config.keys import Keymap, label
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SPELL, spell_out
from dragonwood_tui.engine.events import Attacked, Event
from dragonwood_tui.engine.view import View
from dragonwood_tui.words import aiming
from saves.record import Record, Seat, Terms, distinct

SEED = 419  # deals a hand that makes all three attacks, and dice that let them hit
_GOOD_ODDS = 0.6
_TEACHING = (
    "A STRIKE is numbers in a row, of any colours.",
    "A STOMP is cards of the same number.",
    "A SCREAM is cards of the same colour.",
)
_GRADUATION = (
    "You know all three attacks! Now press {reload} to Reload, and build bigger groups for bigger prizes. "
    "The best score wins, once both dragons fall or the deck runs out twice. {hint} asks the coach."
)


@dataclass(frozen=True)
class Lesson:
    text: str
    attack: Capture | None = None


def guided_game(name: str) -> Record:
    seats = distinct([Seat(name), Seat("easy", built_in()["easy"])])
    return Record.deal(seats, SEED, 0, terms=Terms(guided=True))


def _kinds(attacks: Sequence[Attacked]) -> set[int]:
    return {attack.action.kind for attack in attacks if len(attack.action.cards) > 1}


def lesson(view: View, events: Sequence[Event], keys: Keymap) -> Lesson | None:
    """What to teach on this turn, if anything."""
    own = [event for event in events if isinstance(event, Attacked) and event.seat == view.seat]
    to_learn = [kind for kind in range(SPELL) if kind not in _kinds(own)]
    key = {command: label(own_keys[0]) for command, own_keys in keys.items()}
    if not to_learn:
        just_learnt = not _kinds(own[:-1]) >= set(range(SPELL))  # it stays up until the next attack
        return Lesson(_GRADUATION.format_map(key)) if just_learnt else None
    for kind in to_learn:
        tries = [aiming.best_of_kind(view, target, kind) for target in view.landscape]
        good = [each for each in tries if each and len(each.cards) > 1 and view.chance(each) >= _GOOD_ODDS]
        if good:
            attack = max(good, key=lambda each: (each.target.creature, view.chance(each)))
            aim, cards = key[f"aim_{view.board.slot_of(attack.target) + 1}"], spell_out(attack.mask)
            text = f"Lesson {SPELL - len(to_learn) + 1} of {SPELL}. {_TEACHING[kind]} Each card rolls a die."
            return Lesson(f"{text} Press {aim} to aim {cards} at the {attack.target}.", attack)
    return Lesson(f"{_TEACHING[to_learn[0]]} You have no good one yet, so press {key['reload']} to Reload.")
