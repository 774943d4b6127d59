"""Paints pictures in half blocks, and says which terminals get them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Protocol, cast

from textual.app import App

from dragonwood_tui.play.account import Account
from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.tui.art.pictures import TRANSPARENT, Picture, palette
from dragonwood_tui.ui.tui.paint.grid import Grid, Span

# The character for a cell, by whether its upper and its lower pixel have the foreground colour.
HALF_BLOCKS = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}

_Pair = tuple[str, str]  # the upper and the lower pixel of one cell


class _GameApp(Protocol):
    """The parts of `DragonwoodApp` that matter here. Importing it would make a circle."""

    account: Account
    terminal: Terminal | None


def shows_pictures(app: App[Any]) -> bool:
    """Whether this app's own terminal and settings allow pixel art. If not, show text art."""
    game = cast("_GameApp", app)
    possible = game.terminal is None or game.terminal.draws_pixels
    return possible and game.account.ui.art and not game.account.ui.ascii


def paint_picture(grid: Grid, x: int, y: int, picture: Picture, background: str) -> None:
    """Paint a picture from its top left corner. The background is a theme's colour, such as "panel"."""
    for row, spans in enumerate(_lines(picture, background), y):
        grid.write(x, row, spans)


def paint_outline(grid: Grid, x: int, y: int, picture: Picture, *, hollow: bool = True) -> None:
    """Paint a picture's shape, faintly, for something that has yet to be won. If `hollow`, only its edge."""
    solid = {
        (row, column)
        for row, pixels in enumerate(picture.pixels)
        for column, pixel in enumerate(pixels)
        if pixel != TRANSPARENT
    }
    if hollow:
        solid = {(r, c) for r, c in solid if not {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)} <= solid}
    for row in range(picture.height):
        cells = (HALF_BLOCKS[(2 * row, c) in solid, (2 * row + 1, c) in solid] for c in range(picture.width))
        grid.write(x, y + row, [("".join(cells), "faint")])


@lru_cache(maxsize=512)
def _lines(picture: Picture, background: str) -> list[list[Span]]:
    colours = palette() | {TRANSPARENT: background}
    rows = picture.pixels
    return [
        [_span(run, colours) for run in _two_colour_runs(upper, lower)]
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]


def _two_colour_runs(upper: str, lower: str) -> Iterator[list[_Pair]]:
    """Split a line into the longest runs of cells that hold two colours, since each costs an escape code."""
    run: list[_Pair] = []
    for pair in zip(upper, lower, strict=True):
        if len(set(pair).union(*run)) > 2:
            yield run
            run = []
        run.append(pair)
    yield run


def _span(run: list[_Pair], colours: dict[str, str]) -> Span:
    """Turn a run of cells into text and its style.

    Some fonts' blocks leave a gap at the top or the side of the cell, where the background shows. So the
    background is the transparent pixels, or else the colour that the run's upper pixels mostly have.
    """
    uppers = [upper for upper, _ in run]
    pixels = sorted({pixel for pair in run for pixel in pair})
    back = TRANSPARENT if TRANSPARENT in pixels else max(pixels, key=uppers.count)
    others = [pixel for pixel in pixels if pixel != back]
    text = "".join(HALF_BLOCKS[upper != back, lower != back] for upper, lower in run)
    return text, " ".join([*(colours[pixel] for pixel in others), "on", colours[back]])
