"""Paints whichever moments are on show."""

from collections.abc import Sequence

from textual.geometry import Region

from dragonwood_tui.play.moments import Flight, Frame, LargeCard, Result, Rolling
from dragonwood_tui.play.reactions import Reaction
from dragonwood_tui.ui.tui.moments.backdrop import Backdrop
from dragonwood_tui.ui.tui.moments.capture import paint_caught, paint_flight
from dragonwood_tui.ui.tui.moments.large_card import paint_large_card
from dragonwood_tui.ui.tui.moments.roll import paint_roll
from dragonwood_tui.ui.tui.moments.speech import paint_reaction
from dragonwood_tui.ui.tui.widgets.grid import Grid

_SPEECH_WIDTH = 52  # the most that a reaction takes


def paint_moments(
    grid: Grid, backdrop: Backdrop, frame: Frame | None, reaction: Reaction | None, names: Sequence[str]
) -> None:
    """Paint the table, with any frame and reaction over it. The reaction gets the room that is left."""
    grid.rows, grid.zones = [row.copy() for row in backdrop.table.rows], backdrop.table.zones.copy()
    if not backdrop.area:  # the window is too small to play in
        return
    room = _room_for_speech(backdrop)
    match frame:
        case LargeCard():
            paint_large_card(grid, backdrop, frame, names)
            return
        case Rolling() | Result():
            if isinstance(frame, Result) and frame.roll.hit and frame.slot in backdrop.slots:
                paint_caught(grid, backdrop, frame.roll.action.target, backdrop.slots[frame.slot])
            panel = paint_roll(grid, backdrop, frame, names[frame.roll.seat])
            room = Region(room.x, room.y, min(room.width, max(0, panel.x - room.x)), room.height)
    if reaction:
        paint_reaction(grid, backdrop, reaction, room)
    if isinstance(frame, Flight):
        paint_flight(grid, backdrop, frame)


def _room_for_speech(backdrop: Backdrop) -> Region:
    """Return the area between the players and the prompt. A reaction hides neither, nor the Landscape."""
    free = backdrop.below_landscape
    top = max([free.y, *(seat.bottom for seat in backdrop.seats.values() if seat.overlaps(free))])
    return Region(free.x, top, min(free.width, _SPEECH_WIDTH), max(0, free.bottom - top))
