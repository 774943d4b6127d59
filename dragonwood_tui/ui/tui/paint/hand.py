"""Paints the hand, as cards of the largest size that fits. A chosen card rises, and has a tick under it."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from textual.geometry import Region

from dragonwood_tui.engine.cards import Card
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.table.commands import Do, Pick
from dragonwood_tui.play.table.scene import Mark, Scene
from dragonwood_tui.play.table.selection import Item
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, wrap
from dragonwood_tui.ui.tui.paint.landscape import paint_marks
from dragonwood_tui.ui.tui.paint.layout import FLAT_HAND, HAND, LARGE_HAND, LOW_HAND, WIDE
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words.cards import effect

# Each colour's shape, which tells it apart where its name does not fit.
_SUITS = {"red": "♥", "orange": "◆", "green": "♣", "blue": "●", "purple": "♠"}
# Columns for a card and the gap before it: to spell out its colour, and to be tapped at all.
_PITCH, _TIGHT_PITCH = 7, 5
_WIDEST_PITCH = {LARGE_HAND: 10, HAND: 8, LOW_HAND: 8, FLAT_HAND: 8}  # by a row's height
# Large digits, three rows each. Beside a 0 or a 2, a 1 has no room for its flag.
_DIGITS = {
    "0": ("▄▄▄", "█ █", "█▄█"),
    "1": (" ▄", "▀█", " █"),
    "|": ("▄", "█", "█"),
    "2": ("▄▄▄", "▄▄█", "█▄▄"),
    "3": ("▄▄▄", " ▄█", "▄▄█"),
    "4": ("▄ ▄", "█▄█", "  █"),
    "5": ("▄▄▄", "█▄▄", "▄▄█"),
    "6": ("▄▄▄", "█▄▄", "█▄█"),
    "7": ("▄▄▄", "  █", "  █"),
    "8": ("▄▄▄", "█▄█", "█▄█"),
    "9": ("▄▄▄", "█▄█", "▄▄█"),
}
_CURTAIN_WIDTH = 60  # of the box that stands in for a hidden hand


class _Face(NamedTuple):
    """All that a card in the hand shows. Cards that are equal in this are painted only once."""

    item: Item
    chosen: bool
    has_cursor: bool
    fresh: bool
    marks: tuple[Mark, ...]


def chip(grid: Grid, card: Card) -> Span:
    """Return a card in as few columns as can be: its number and its colour's shape."""
    return f"{card.number}{_SUITS[card.colour]}", f"bold {_paper(grid, card)}"


def paint_hand(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the viewer's cards and one-use enhancements, or a notice if the hand is hidden or empty."""
    items, selection = scene.items, scene.selection
    if not items:
        hidden = scene.view.seat == SPECTATOR
        if area.height > FLAT_HAND:
            side = max(0, area.width - _CURTAIN_WIDTH) // 2
            grid.box(area.shrink((area.height // HAND, side, area.height // HAND, side)), "faint")
        notice = scene.curtain if hidden else "Your hand is empty."
        grid.centre(area.shrink((0, 2, 0, 2)), area.y + area.height // 2, notice, "bold")
        if hidden:
            grid.zone(area, Do.CONFIRM)
        return
    for index, (item, place) in enumerate(zip(items, _places(area, len(items)), strict=True)):
        chosen = bool(selection and selection.holds(item))
        has_cursor = bool(selection and item is selection.cursor and not selection.giving)
        face = _Face(item, chosen, has_cursor, item in scene.fresh, tuple(scene.marks_on(item)))
        grid.paste(place.x, place.y, _painted(face, *place.size, pictures=grid.pictures))
        grid.zone(place, Pick(index))


def _places(area: Region, count: int) -> list[Region]:
    """Return where each card goes, with the gap before it, in as few rows as leave room for the words."""
    rows = ceil(count / (area.width // _PITCH))
    if rows * FLAT_HAND > area.height or (rows > 1 and area.width >= WIDE):
        rows = ceil(count / (area.width // _TIGHT_PITCH))
    height = next((each for each in _WIDEST_PITCH if each * rows <= area.height), FLAT_HAND)
    across = ceil(count / rows)
    pitch = min(_WIDEST_PITCH[height], area.width // across)
    left, top = area.x + (area.width - pitch * across) // 2, area.bottom - rows * height
    return [
        Region(left + n % across * pitch, top + n // across * height, pitch, height) for n in range(count)
    ]


def _paper(grid: Grid, item: Item) -> str:
    return grid.solid(item.colour[0].upper() if isinstance(item, Card) else "E")


@lru_cache(maxsize=2048)
def _painted(face: _Face, pitch: int, height: int, *, pictures: bool) -> Grid:
    grid, item = Grid(pitch, height, pictures=pictures), face.item
    card, paper = grid.region.shrink((0, 0, 0, 1)), _paper(grid, item)
    if height == FLAT_HAND:
        spare = Region(pitch - 2, 0, 2, 1)  # the card's corner has to do
    elif face.chosen:
        card, spare = card.split_horizontal(-1)
    else:
        spare, card = card.split_horizontal(1)
    grid.fill(card, paper)
    *lines, caption = _lines(item, card, pictures=pictures)
    above_caption = card.shrink((0, 0 if height > FLAT_HAND else 1, 1, 0))
    grid.centre_rows(above_caption, [(line, f"bold {paper}") for line in lines])
    grid.centre(card, card.bottom - 1, caption, paper)
    if face.marks:
        paint_marks(grid, spare, face.marks)
    elif face.chosen and height == FLAT_HAND:
        grid.put(spare.right - 1, 0, "✓", CALL_TO_ACT)
    elif face.chosen:
        grid.centre(spare, spare.y, "✓", "bold gold")
    elif face.fresh:
        grid.centre(spare, spare.y, *(("new", "good") if height > FLAT_HAND else (" +", paper)))
    if face.has_cursor:
        grid.put(0, card.y + (card.height - 1) // 2, "►", "bold gold")
    return grid


def _lines(item: Item, card: Region, *, pictures: bool) -> list[str]:
    """Return the lines on a card: its number or name, and last its colour or what it does."""
    if not isinstance(item, Card):
        words = effect(item).removesuffix(" once")
        if card.height >= HAND - 1:
            return [item.short[: card.width], *wrap(words, card.width), "once"]
        return [item.short[: card.width - 1], first_that_fits(card.width, words, words.split()[0])]
    number = str(item.number)
    digits = [_DIGITS[digit] for digit in number.replace("10", "|0").replace("12", "|2")]
    large = [" ".join(parts) for parts in zip(*digits, strict=True)]
    caption = first_that_fits(card.width, item.colour, item.colour[: card.width - 1] + _SUITS[item.colour])
    if pictures and card.height > len(large) and card.width >= _PITCH - 1:
        return [*large, caption]
    return [number, *([_SUITS[item.colour]] if card.height >= HAND - 1 else []), caption]
