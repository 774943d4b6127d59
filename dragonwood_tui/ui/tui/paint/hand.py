"""Paints the hand, as playing cards of the largest size that fits."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from textual.geometry import Region

from dragonwood_tui.engine.cards import Card
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.table.commands import Do, Pick
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.play.table.selection import Item
from dragonwood_tui.ui.tui.paint.grid import THICK, THIN, Grid, first_that_fits
from dragonwood_tui.ui.tui.paint.layout import (
    CARD_PITCH,
    FLAT_HAND,
    LARGE_HAND,
    LOW_HAND,
    SMALL_HAND,
    TIGHT_CARD_PITCH,
)
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words.cards import effect

# Each colour's shape, which tells it apart where there is no colour.
_SUITS = {"red": "♥", "orange": "◆", "green": "♣", "blue": "●", "purple": "♠"}
_FRAMED_PITCH = CARD_PITCH + 1  # a frame needs no gap, but takes two columns
# A card's height, and the least and the most columns for it with its gap, from the largest card down.
_FLAT_SIZES = ((FLAT_HAND, CARD_PITCH, 8), (FLAT_HAND, TIGHT_CARD_PITCH, CARD_PITCH))
_FRAMED_SIZES = ((LARGE_HAND, _FRAMED_PITCH, 10), (SMALL_HAND, _FRAMED_PITCH, _FRAMED_PITCH), *_FLAT_SIZES)
_SOLID_SIZES = (
    (LARGE_HAND + 1, 10, 10),
    (LARGE_HAND, CARD_PITCH + 1, 10),
    (SMALL_HAND, CARD_PITCH, CARD_PITCH),
    (LOW_HAND, CARD_PITCH, 8),
    *_FLAT_SIZES,
)
# Large digits, three rows each.
_DIGITS = {
    "0": ("█▀█", "█ █", "▀▀▀"),
    "1": ("▄█", " █", " ▀"),
    "2": ("▀▀█", "█▀▀", "▀▀▀"),
    "3": ("▀▀█", " ▀█", "▀▀▀"),
    "4": ("█ █", "▀▀█", "  ▀"),
    "5": ("█▀▀", "▀▀█", "▀▀▀"),
    "6": ("█▀▀", "█▀█", "▀▀▀"),
    "7": ("▀▀█", "  █", "  ▀"),
    "8": ("█▀█", "█▀█", "▀▀▀"),
    "9": ("█▀█", "▀▀█", "▀▀▀"),
}
_CURTAIN_WIDTH = 60  # of the box that stands in for a hidden hand


class _Face(NamedTuple):
    """All that a card in the hand shows. Cards that are equal in this are painted only once."""

    item: Item
    chosen: bool
    faded: bool  # because others are chosen; only where colours are few
    has_cursor: bool
    fresh: bool
    lifted: bool


def paint_hand(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the viewer's cards and one-use enhancements, or a notice if the hand is hidden or empty."""
    items, selection = scene.items, scene.selection
    if scene.view.seat == SPECTATOR:
        if area.height > FLAT_HAND:
            width = min(_CURTAIN_WIDTH, area.width)
            grid.box(Region(area.x + (area.width - width) // 2, area.y, width, area.height), "faint on tray")
        grid.centre(area.shrink((0, 2, 0, 2)), area.y + (area.height - 1) // 2, scene.curtain, "bold on tray")
        grid.zone(area, Do.CONFIRM)
        return
    if not items:
        grid.centre(area, area.y + area.height // 2, "Your hand is empty.", "muted on tray")
        return
    any_chosen = bool(selection and (selection.cards or selection.boosts))
    places = _places(area, len(items), solid=grid.pictures)
    can_lift = places[0].y == places[-1].y and places[0].height >= SMALL_HAND
    for index, (item, place) in enumerate(zip(items, places, strict=True)):
        chosen = bool(selection and selection.holds(item))
        has_cursor = bool(selection and item is selection.cursor)
        face = _Face(
            item, chosen, any_chosen and not chosen, has_cursor, item in scene.fresh, chosen and can_lift
        )
        grid.paste(place.x, place.y, _painted(face, *place.size, pictures=grid.pictures))
        grid.zone(place, Pick(index))


def _places(area: Region, count: int, *, solid: bool) -> list[Region]:
    """Return where each card goes, with the gap after it, in as few rows as the largest size allows."""
    sizes = _SOLID_SIZES if solid else _FRAMED_SIZES
    fitting = (size for size in sizes if ceil(count / (area.width // size[1])) * size[0] <= area.height)
    height, least, most = next(fitting, sizes[-1])
    rows = ceil(count / (area.width // least))
    across = ceil(count / rows)
    pitch = min(most, area.width // across)
    left = area.x + (area.width - pitch * across + 1) // 2
    top = area.y + (area.height - rows * height + 1) // 2
    return [
        Region(left + n % across * pitch, top + n // across * height, pitch, height) for n in range(count)
    ]


@lru_cache(maxsize=2048)
def _painted(face: _Face, pitch: int, height: int, *, pictures: bool) -> Grid:
    grid = Grid(pitch, height, pictures=pictures)
    grid.fill(grid.region, "on tray")
    area = Region(0, 0, pitch - 1, height)
    if pictures:
        _paint_solid_card(grid, area, face)
    elif height >= SMALL_HAND:
        _paint_framed_card(grid, grid.region, face)
    else:
        _paint_flat_card(grid, area, face)
    return grid


def _colour(item: Item) -> str:
    """Return the theme's name for the colour of a card's face."""
    return item.colour[0].upper() if isinstance(item, Card) else "E"


def _name(item: Item, width: int) -> str:
    if isinstance(item, Card):
        return written(str(item)) if width > len("Or10") else str(item.number)
    return item.short[:width]


def _caption(item: Item, width: int) -> str:
    """Return a card's colour, or what an enhancement does, in the most words that fit."""
    if isinstance(item, Card):
        return first_that_fits(
            width, item.colour, f"{written(str(item)).rstrip('0123456789')}{_SUITS[item.colour]}"
        )
    words = effect(item).removesuffix(" once")
    return first_that_fits(width, words, words.split()[0])


def _paint_corners(grid: Grid, area: Region, item: Item, mark: str, style: str) -> None:
    """Paint a card's top line: its name, and a mark if there is room for one."""
    name = _name(item, area.width)
    grid.put(area.x, area.y, name, f"bold {style}")
    if len(name + mark) <= area.width:
        grid.put(area.right - len(mark), area.y, mark, style)


def _shape(item: Item) -> str:
    return _SUITS[item.colour] if isinstance(item, Card) else ""


def _mark(face: _Face, width: int) -> str:
    """Return what goes in a card's corner: a tick, a sign that it is new, or else its shape."""
    if face.chosen:
        return "✓"
    if face.fresh:
        return first_that_fits(width - len(_name(face.item, width)) - 1, "new", "+")
    return _shape(face.item)


def _paint_caption(grid: Grid, area: Region, face: _Face, style: str) -> None:
    """Paint a card's bottom line, which also shows the cursor."""
    if face.has_cursor:
        style = CALL_TO_ACT
    grid.fill(Region(area.x, area.bottom - 1, area.width, 1), style)
    grid.centre(area, area.bottom - 1, _caption(face.item, area.width), style)


def _paint_solid_card(grid: Grid, area: Region, face: _Face) -> None:
    """Paint a paper card with a band of its colour. A chosen one is lifted, and all in its colour."""
    item, colour = face.item, _colour(face.item)
    paper = colour if face.chosen else "ivory"
    ink = f"{'white' if face.chosen else colour} on {paper}"
    if area.height > FLAT_HAND:
        edge, area = area.split_horizontal(1)
        grid.fill(edge, f"{paper} on tray", "▄")
        if face.lifted:
            grid.fill(
                Region(area.x, area.bottom - 1, area.width, 1),
                f"{'call' if face.has_cursor else colour} on tray",
                "▀",
            )
            area = area.translate((0, -1))
    grid.fill(area, ink)
    corners = area.shrink((0, 1, 0, 1)) if area.width > CARD_PITCH + 1 else area
    middle, mark = area.shrink((1, 0, 1, 0)), _mark(face, corners.width)
    if not isinstance(item, Card):
        lines = ["one use" if area.width >= len("one use") else "once"]
    elif middle.height >= len(_DIGITS["0"]):
        digits = [_DIGITS[digit] for digit in str(item.number)]
        lines = [" ".join(parts) for parts in zip(*digits, strict=True)]
    elif middle.height:
        lines = [f"{_shape(item)} new" if face.fresh else f" {_shape(item)}"]
        mark = "✓" if face.chosen else ""
    else:
        lines = []
    _paint_corners(grid, corners, item, mark, ink)
    for y, line in enumerate(lines[: middle.height], middle.y + (middle.height - len(lines) + 1) // 2):
        grid.centre(middle, y, line, ink)
    _paint_caption(grid, area, face, f"white on {colour}")


def _plain_style(face: _Face) -> str:
    """Return the style of a card where colours are few. While some are chosen, the others fade."""
    colour = _colour(face.item)
    return (
        f"{'enhancement' if colour == 'E' else colour.lower()} on tray"
        if face.faded
        else f"white on {colour}"
    )


def _paint_flat_card(grid: Grid, area: Region, face: _Face) -> None:
    style = _plain_style(face)
    grid.fill(area, style)
    _paint_corners(grid, area, face.item, _mark(face, area.width), style)
    _paint_caption(grid, area, face, style)


def _paint_framed_card(grid: Grid, area: Region, face: _Face) -> None:
    """Paint a card in a frame of lines. A chosen one is thick-edged and ticked, which needs no colour."""
    item, style = face.item, _plain_style(face)
    grid.box(area, style, THICK if face.chosen else THIN)
    inner = area.shrink((1, 1, 1, 1))
    _paint_corners(grid, inner, item, _shape(item), style)
    if isinstance(item, Card):
        pips = inner.height - 2
        for row in range(pips):
            grid.centre(
                inner,
                inner.y + 1 + row,
                _SUITS[item.colour] * ((item.number + pips - 1 - row) // pips),
                style,
            )
    grid.centre(inner, inner.bottom - 1, _caption(item, inner.width), style)
    grid.centre(inner, area.y, " ✓ " if face.chosen else "new" if face.fresh else "", f"bold {style}")
    if face.has_cursor:
        pointer = "▲" if inner.width % 2 else "▲▲"  # so that it can be centred exactly
        grid.put(inner.x, area.bottom - 1, f"{pointer:^{inner.width}}", "bold reverse gold")
