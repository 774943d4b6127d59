"""Paints a captured card: in its place in the Landscape, in flight, and on reaching its captor."""

from textual.geometry import Region, Size

from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.play.moments.storyboard import Flight
from dragonwood_tui.ui.tui.moments.backdrop import Backdrop, paint_panel
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.words import moments as words
from dragonwood_tui.words.cards import short_name

_FRAMED_FROM = 3  # rows
_FLYING_SIZE = Size(14, 4)
_LABEL = "bold reverse good"


def paint_caught(grid: Grid, backdrop: Backdrop, card: ForestCard, area: Region) -> None:
    """Paint a card that has just been caught, over the one that has taken its place."""
    if area.height < _FRAMED_FROM:
        grid.fill(area, _LABEL)
        grid.centre(area, area.y, short_name(card), _LABEL)
        grid.centre(area, area.y + 1, words.prize(card), _LABEL)
        return
    inner = paint_panel(grid, area, "good")
    grid.centre(inner, area.y, f" {short_name(card)} ", _LABEL)
    for art in backdrop.artwork(card):
        width, height = art.size
        if width <= inner.width and height <= inner.height:
            art.paint(grid, inner.x + (inner.width - width) // 2, inner.y + (inner.height - height) // 2)
            grid.centre(inner, area.bottom - 1, words.prize(card), "bold gold on panel")
            return
    grid.centre(inner, inner.y + (inner.height - 1) // 2, words.CAUGHT, "bold good on panel")
    grid.centre(inner, inner.y + (inner.height + 1) // 2, words.prize(card), "bold gold on panel")


def paint_flight(grid: Grid, backdrop: Backdrop, frame: Flight) -> None:
    """Paint a card on its way from the Landscape to its captor. It has no picture, which keeps it cheap."""
    card, seat = frame.roll.action.target, backdrop.seats.get(frame.roll.seat)
    if seat is None:  # the window is too low to show the players
        return
    label = f" {short_name(card)}: {words.prize(card)} "
    size = Size(min(len(label), seat.width), 1)
    end = Region(seat.x, seat.y, *size) if seat.height == 1 else backdrop.place(size, seat.center)
    if frame.progress == 1:
        grid.centre(end.translate((_after_name(grid, seat, size.width), 0)), end.y, label, _LABEL)
        return
    start = backdrop.area if frame.slot is None else backdrop.slots.get(frame.slot, backdrop.area)
    (x0, y0), (x1, y1) = start.center, end.center
    area = backdrop.place(_FLYING_SIZE, (x0 + (x1 - x0) * frame.progress, y0 + (y1 - y0) * frame.progress))
    inner = paint_panel(grid, area, "good")
    grid.centre(inner, inner.y, short_name(card), "bold on panel")
    grid.centre(inner, inner.y + 1, words.prize(card), "bold gold on panel")


def _after_name(grid: Grid, seat: Region, width: int) -> int:
    """Return how far along a player's line a label goes: after its text, or as near to that as fits."""
    if seat.height > 1:
        return 0
    text = "".join(character or "." for character, _ in grid.rows[seat.y][seat.x : seat.right])
    return min(len(text.rstrip()) + 1, seat.width - width)
