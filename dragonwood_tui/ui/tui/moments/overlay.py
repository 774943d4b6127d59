"""Paints whichever moments are on show."""

from collections.abc import Sequence

from dragonwood_tui.play.moments.reactions import Reaction
from dragonwood_tui.play.moments.storyboard import Flight, Frame, LargeCard, Result, Rolling
from dragonwood_tui.ui.tui.moments.backdrop import Backdrop
from dragonwood_tui.ui.tui.moments.capture import paint_caught, paint_flight
from dragonwood_tui.ui.tui.moments.large_card import paint_large_card
from dragonwood_tui.ui.tui.moments.roll import paint_roll
from dragonwood_tui.ui.tui.moments.speech import paint_reaction
from dragonwood_tui.ui.tui.paint.grid import Grid


def paint_moments(
    grid: Grid, backdrop: Backdrop, frame: Frame | None, reaction: Reaction | None, names: Sequence[str]
) -> None:
    """Paint the table, with any frame and reaction over it. The reaction gets the room that is left."""
    grid.rows, grid.zones = [row.copy() for row in backdrop.table.rows], backdrop.table.zones.copy()
    if not backdrop.area:  # the window is too small to play in
        return
    right = grid.width  # the column that a reaction must not pass
    match frame:
        case LargeCard():
            paint_large_card(grid, backdrop, frame, names)
            return
        case Rolling() | Result():
            if isinstance(frame, Result) and frame.roll.hit and frame.slot in backdrop.slots:
                paint_caught(grid, backdrop, frame.roll.action.target, backdrop.slots[frame.slot])
            right = paint_roll(grid, backdrop, frame, names[frame.roll.seat]).x
    if reaction:
        paint_reaction(grid, backdrop, reaction, right)
    if isinstance(frame, Flight):
        paint_flight(grid, backdrop, frame)
