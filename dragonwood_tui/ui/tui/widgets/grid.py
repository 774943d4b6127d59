"""A rectangle of character cells to paint on, which also remembers what a click on each part means."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from dragonwood_tui.play.commands import Command
from dragonwood_tui.support.glyphs import cells_of
from dragonwood_tui.ui.tui import themes
from dragonwood_tui.words.cards import ON_SCREEN

Cell = tuple[str, str]  # a character, or "" after a wide one; and its style, in `themes.style`'s words
Span = tuple[str, str]
Target = Command | str  # of a click: a command for the controller, or the id of a binding

THIN, THICK = "╭─╮│╰╯", "┏━┓┃┗┛"


def fit(text: str, width: int) -> str:
    """The text, cut with an ellipsis if it is wider than this."""
    if cell_len(text) <= width:
        return text
    cells = cells_of(text)[: max(0, width)]
    return "".join(cells[: -2 if cells[-1:] == ("",) else -1]) + "…" * (width > 0)


def wrap(text: str, width: int, indent: int = 0) -> list[str]:
    """Lines after the first are indented."""
    lines = [""]
    for word in text.split(" "):
        for part in chop_cells(word, width - indent) or [""]:
            if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(part) > width:
                lines.append(" " * indent + part)
            else:
                lines[-1] += f" {part}" if lines[-1] else part
    return lines


def with_cards_coloured(text: str, style: str) -> list[Span]:
    parts = ON_SCREEN.split(text)
    return [(part, f"{style} bold {part[0].lower()}" if odd % 2 else style) for odd, part in enumerate(parts)]


class Grid:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows: list[list[Cell]] = [[(" ", "")] * width for _ in range(height)]
        self.zones: list[tuple[Region, Target]] = []

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Returns the column after the text."""
        cells = _styled(text, style)
        if 0 <= y < self.height and 0 <= x < self.width and cells:
            row, end = self.rows[y], min(self.width, x + len(cells))
            if not row[x][0]:  # half of a wide character is no character
                row[x - 1] = (" ", row[x - 1][1])
            if end < self.width and not row[end][0]:
                row[end] = (" ", row[end][1])
            row[x:end] = cells[: end - x]
            if end - x < len(cells) and not cells[end - x][0]:
                row[end - 1] = (" ", style)
        return x + len(cells)

    def write(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, style in spans:
            x = self.put(x, y, text, style)
        return x

    def centre(self, area: Region, y: int, text: str, style: str = "") -> None:
        text = fit(text, area.width)
        self.put(area.x + (area.width - cell_len(text)) // 2, y, text, style)

    def fill(self, area: Region, style: str = "") -> None:
        for y in area.line_range:
            self.put(area.x, y, " " * area.width, style)

    def box(self, area: Region, style: str, edges: str = THIN) -> None:
        inner = area.width - 2
        self.put(area.x, area.y, edges[0] + edges[1] * inner + edges[2], style)
        for y in range(area.y + 1, area.bottom - 1):
            self.put(area.x, y, edges[3] + " " * inner + edges[3], style)
        self.put(area.x, area.bottom - 1, edges[4] + edges[1] * inner + edges[5], style)

    def zone(self, area: Region, target: Target) -> None:
        self.zones.append((area, target))

    def target_at(self, x: int, y: int) -> Target | None:
        return next((target for area, target in reversed(self.zones) if area.contains(x, y)), None)

    def strip(self, y: int, theme: str) -> Strip:
        return _strip(tuple(self.rows[y]), theme) if y < self.height else Strip.blank(self.width)


@lru_cache(maxsize=4096)
def _styled(text: str, style: str) -> tuple[Cell, ...]:
    return tuple((cell, style) for cell in cells_of(text))


@lru_cache(maxsize=2048)  # enough for all that a full server's guests have on show
def _strip(row: tuple[Cell, ...], theme: str) -> Strip:
    runs = groupby(row, key=itemgetter(1))
    return Strip(
        [Segment("".join(map(itemgetter(0), run)), themes.style(theme, words)) for words, run in runs],
        len(row),
    )
