"""The guided first game. Each lesson is worked out from the position, so a pupil who strays is not lost."""

from ai.coach.advice import best_move
from ai.specs import LEVELS, built_in
from dragonwood_tui.config.keys import Keymap
from dragonwood_tui.play.table.snapshot import TableSnapshot
from dragonwood_tui.words.lessons import Lesson, Pupil, lesson_for
from saves.record import Record, Seat, Terms, distinct

# Following the coach on this deal meets every attack, a wound and a one-use enhancement, and wins.
SEED = 40693
_RIVALS = LEVELS[:3]


def guided_game(name: str) -> Record:
    """A new guided game for a player of this name, against the gentlest levels.

    It is the short game at a full table, which gives each seat about as many turns as there are lessons.
    """
    seats = distinct([Seat(name), *(Seat(level, built_in()[level]) for level in _RIVALS)])
    return Record.deal(seats, SEED, 0, ["short_game"], Terms(guided=True))


def next_lesson(record: Record, snapshot: TableSnapshot, keys: Keymap) -> Lesson | None:
    """What to teach on the pending decision, if anything. It always points at the coach's move."""
    view = snapshot.view
    reloads = list(zip(record.movers, record.moves, strict=True)).count((view.seat, "reload"))
    pupil = Pupil.after(snapshot.events, view.seat, reloads)
    return None if pupil.has_nothing_to_learn(view) else lesson_for(view, best_move(view), pupil, keys)
