"""Paints the hand."""

from math import ceil
from typing import NamedTuple

from textual.geometry import Region

from dragonwood_tui.engine.cards import Card
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.commands import Do, Pick
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.play.selection import Item
from dragonwood_tui.ui.tui.widgets.grid import THICK, THIN, Grid
from dragonwood_tui.ui.tui.widgets.layout import (
    BOOST_WIDTH,
    BOXED_CARD_WIDTH,
    CARD_WIDTH,
    FLAT_HAND,
    LARGE_HAND,
)
from dragonwood_tui.words.cards import written

# Each colour's shape and short name, which tell it apart where there is no colour.
_SUITS = {
    "red": ("♥", "red"),
    "orange": ("◆", "org"),
    "green": ("♣", "grn"),
    "blue": ("●", "blu"),
    "purple": ("♠", "pur"),
}
_CURTAIN_WIDTH = 72  # of the box that stands in for a hidden hand
_MAX_FLAT_WIDTH = 8
_LARGE_WIDTH = 10  # only for cards of the large height
# A boxed card's width and the gap after it, from the roomiest to the tightest.
_BOXED_SPACINGS = ((_LARGE_WIDTH, 1), (8, 1), (8, 0), (7, 0), (BOXED_CARD_WIDTH, 0))


def paint_hand(grid: Grid, area: Region, card_height: int, scene: Scene) -> None:
    """Paint the viewer's cards and one-use enhancements, or a notice if the hand is hidden or empty."""
    items = scene.items
    if scene.view.seat == SPECTATOR:
        if area.height > FLAT_HAND:
            width = min(_CURTAIN_WIDTH, area.width)
            grid.box(Region(area.x + (area.width - width) // 2, area.y, width, area.height), "faint")
        grid.centre(area.shrink((0, 2, 0, 2)), area.y + (area.height - 1) // 2, scene.curtain, "bold")
        grid.zone(area, Do.CONFIRM)
    elif not items:
        grid.centre(area, area.y + area.height // 2, "Your hand is empty.", "muted")
    else:
        places = _flat_places(area, len(items)) if card_height == FLAT_HAND else _boxed_places(area, items)
        for index, (item, place) in enumerate(zip(items, places, strict=True)):
            (_paint_flat_card if card_height == FLAT_HAND else _paint_boxed_card)(grid, place, item, scene)
            grid.zone(place, Pick(index))


def _flat_places(area: Region, count: int) -> list[Region]:
    """Return where each frameless card goes, in as many rows as the area has."""
    across = ceil(count / (area.height // FLAT_HAND))
    width = max(CARD_WIDTH, min(_MAX_FLAT_WIDTH, area.width // across))
    left = area.x + (area.width - width * across) // 2
    return [
        Region(left + n % across * width, area.y + n // across * FLAT_HAND, width, FLAT_HAND)
        for n in range(count)
    ]


def _boxed_places(area: Region, items: list[Item]) -> list[Region]:
    """Return where each framed card goes, in one row with the roomiest spacing that fits."""
    for width, gap in _BOXED_SPACINGS:
        widths = [width if isinstance(item, Card) else max(BOOST_WIDTH, width) for item in items]
        spare = area.width - sum(widths) - gap * (len(items) - 1)
        if spare >= 0 and (width < _LARGE_WIDTH or area.height >= LARGE_HAND):
            break
    lefts = [area.x + spare // 2 + sum(widths[:n]) + gap * n for n in range(len(items))]
    return [Region(x, area.y, own, area.height) for x, own in zip(lefts, widths, strict=True)]


class _Look(NamedTuple):
    chosen: bool
    has_cursor: bool
    style: str


def _look(item: Item, scene: Scene) -> _Look:
    """Work out how to draw a card. While some cards are chosen, the others fade."""
    selection = scene.selection
    chosen = bool(selection and selection.holds(item))
    faded = bool(selection and (selection.cards or selection.boosts)) and not chosen
    ink, fill = (item.colour[0], item.colour[0].upper()) if isinstance(item, Card) else ("enhancement", "E")
    style = f"{ink} on panel" if faded else f"white on {fill}"
    return _Look(chosen, bool(selection and item is selection.cursor), style)


def _colour_word(card: Card, width: int) -> str:
    return card.colour if width >= len("purple") else _SUITS[card.colour][1]


def _paint_flat_card(grid: Grid, area: Region, item: Item, scene: Scene) -> None:
    chosen, cursor, face = _look(item, scene)
    width = area.width - 1
    grid.fill(Region(area.x, area.y, width, area.height), face)
    if isinstance(item, Card):
        top, bottom = (
            written(str(item)) if width > CARD_WIDTH else str(item.number),
            _colour_word(item, width),
        )
    else:
        top, bottom = "+", item.short[:width]
    grid.put(area.x, area.y, top, f"bold {face}")
    grid.put(
        area.x + width - 1, area.y, "✓" if chosen else "*" if item in scene.fresh else "", f"bold {face}"
    )
    grid.put(area.x, area.y + 1, f"{bottom:{width}}", f"bold reverse {face}" if cursor else face)


def _paint_boxed_card(grid: Grid, area: Region, item: Item, scene: Scene) -> None:
    """Paint a framed card. A chosen one is thick-edged, ticked and lifted, which needs no colour."""
    chosen, cursor, face = _look(item, scene)
    if area.height >= LARGE_HAND:
        area = Region(area.x, area.y if chosen else area.y + 1, area.width, area.height - 1)
    grid.box(area, face, THICK if chosen else THIN)
    inner = area.shrink((1, 1, 1, 1))
    if isinstance(item, Card):
        name, shape = written(str(item)), _SUITS[item.colour][0]
        grid.put(inner.right - 1, inner.y, shape, face)
        grid.put(inner.x, inner.y, name, f"bold {face}")
        grid.centre(inner, inner.bottom - 1, _colour_word(item, inner.width), face)
        pips = inner.height - 2
        for row in range(pips):
            grid.centre(inner, inner.y + 1 + row, shape * ((item.number + pips - 1 - row) // pips), face)
    else:
        grid.centre(inner, inner.y, item.short, f"bold {face}")
        grid.centre(inner, inner.bottom - 1, "once", face)
    grid.centre(inner, area.y, " ✓ " if chosen else "new" if item in scene.fresh else "", f"bold {face}")
    if cursor:
        pointer = "▲" if inner.width % 2 else "▲▲"  # so that it can be centred exactly
        grid.put(inner.x, area.bottom - 1, f"{pointer:^{inner.width}}", "bold reverse gold")
