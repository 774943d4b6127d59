"""A rectangle of character cells to paint on, which also remembers what a click on each part means."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from operator import itemgetter

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from dragonwood_tui.play.table.commands import Command
from dragonwood_tui.support.glyphs import cells_of
from dragonwood_tui.ui.tui import themes
from dragonwood_tui.words.cards import ON_SCREEN

Cell = tuple[str, str]  # a character, or "" after a wide one; and its style, in `themes.style`'s words
Span = tuple[str, str]  # some text, and its style
Target = Command | str  # of a click: a command for the controller, the id of a binding, or a `Call`

THIN, THICK = "╭─╮│╰╯", "┏━┓┃┗┛"
_TEXT_COLOURS = {"E": "enhancement", "moss": "creature"}  # a suit's is its initial in lower case


class Call(str):
    """The target of a click that runs one of its screen's actions, such as "pick(3)"."""


def fit(text: str, width: int) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `width`."""
    if cell_len(text) <= width:
        return text
    if width <= 0:
        return ""
    cells = cells_of(text)[:width]
    ends_in_wide_character = cells[-1:] == ("",)
    return "".join(cells[: -2 if ends_in_wide_character else -1]) + "…"


def fit_exactly(text: str, width: int) -> str:
    """Cut or pad text to a width, so that what follows it in a list lines up."""
    return set_cell_size(fit(text, width), width)


def first_that_fits(width: int, *wordings: str) -> str:
    """Return the first of these that is no wider than `width`, or else the last."""
    return next((text for text in wordings if cell_len(text) <= width), wordings[-1])


def wrap(text: str, width: int, indent: int = 0) -> list[str]:
    """Break text into lines of at most `width` cells, indenting all but the first."""
    lines = [""]
    for word in text.split(" "):
        for part in chop_cells(word, max(1, width - indent)) or [""]:
            if lines[-1] and cell_len(lines[-1]) + 1 + cell_len(part) > width:
                lines.append(" " * indent + part)
            else:
                lines[-1] += f" {part}" if lines[-1] else part
    return lines


def with_cards_coloured(text: str, style: str) -> list[Span]:
    """Split text into spans, with each card's name, such as "red 3", in that card's colour."""
    parts = ON_SCREEN.split(text)
    return [
        (part, f"{style} {part[0]}" if index % 2 and "reverse" not in style else style)
        for index, part in enumerate(parts)
    ]


def width_of(spans: Iterable[Span]) -> int:
    """Return the columns that some spans take."""
    return sum(cell_len(text) for text, _ in spans)


def wrap_spans(spans: list[Span], width: int) -> list[list[Span]]:
    """Break styled text into rows of at most `width` cells, with each card's name whole and in its colour."""
    coloured = [part for text, style in spans for part in with_cards_coloured(text, style)]
    text = "".join(ON_SCREEN.sub(lambda card: card[0].replace(" ", "_"), text) for text, _ in coloured)
    rows, at = [], 0
    for line in filter(None, wrap(text.rstrip(), width)):
        first, row, at = text.index(line, at), [], text.index(line, at) + len(line)
        for (words, style), end in zip(coloured, accumulate(len(each) for each, _ in coloured), strict=True):
            start = end - len(words)
            if part := words[max(0, first - start) : max(0, at - start)]:
                row.append((part, style))
        rows.append(row)
    return rows


class Grid:
    """Rows of styled cells, and the zones that can be clicked."""

    def __init__(self, width: int, height: int, *, pictures: bool = False) -> None:
        self.width, self.height = width, height
        self.region = Region(0, 0, width, height)
        self.pictures = pictures  # whether the terminal gets pixel art, and blocks of colour for frames
        self.rows: list[list[Cell]] = [[(" ", "")] * width for _ in range(height)]
        self.zones: list[tuple[Region, Target]] = []
        # Where some parts of the table were painted, for the moments that are shown over it.
        self.seat_areas: dict[int, Region] = {}
        self.prompt_area = Region()

    def solid(self, colour: str) -> str:
        """Return the style of text on a block of a card's colour. Without pictures, it needs no colours."""
        if self.pictures:
            return f"{'ink' if colour == 'O' else 'white'} on {colour}"
        return f"reverse {_TEXT_COLOURS.get(colour, colour.lower())}"

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write text at a position, clipped to the grid, and return the column after it."""
        cells = _styled(text, style)
        if 0 <= y < self.height and 0 <= x < self.width and cells:
            row, end = self.rows[y], min(self.width, x + len(cells))
            if not row[x][0]:  # this covers half of a wide character, so blank its other half
                row[x - 1] = (" ", row[x - 1][1])
            if end < self.width and not row[end][0]:
                row[end] = (" ", row[end][1])
            row[x:end] = cells[: end - x]
            if end - x < len(cells) and not cells[end - x][0]:
                row[end - 1] = (" ", style)
        return x + len(cells)

    def write(self, x: int, y: int, spans: Iterable[Span]) -> int:
        """Write spans one after another, and return the column after the last."""
        for text, style in spans:
            x = self.put(x, y, text, style)
        return x

    def centre(self, area: Region, y: int, text: str, style: str = "") -> None:
        """Write text on row `y`, centred in the area and cut to its width."""
        text = fit(text, area.width)
        self.put(area.x + (area.width - cell_len(text)) // 2, y, text, style)

    def put_rows(self, x: int, top: int, rows: Iterable[str], style: str) -> None:
        """Write each text under the one before."""
        for y, text in enumerate(rows, top):
            self.put(x, y, text, style)

    def centre_rows(self, area: Region, rows: Sequence[Span]) -> None:
        """Write as many of these as fit, each on a row of its own, in the middle of the area."""
        for y, row in enumerate(rows[: area.height], area.y + max(0, area.height - len(rows)) // 2):
            self.centre(area, y, *row)

    def fill(self, area: Region, style: str = "", character: str = " ") -> None:
        """Cover an area with one character in this style."""
        for y in area.line_range:
            self.put(area.x, y, character * area.width, style)

    def paste(self, x: int, y: int, part: "Grid") -> None:
        """Copy another grid's cells to a position, clipped to this one."""
        for row, cells in zip(self.rows[y:], part.rows, strict=False):
            row[x : x + part.width] = cells[: self.width - x]

    def box(self, area: Region, style: str, edges: str = THIN) -> None:
        """Draw a frame round the edge of an area, and clear its inside."""
        top_left, across, top_right, side, bottom_left, bottom_right = tuple(edges)
        inner = area.width - 2
        self.put(area.x, area.y, top_left + across * inner + top_right, style)
        for y in range(area.y + 1, area.bottom - 1):
            self.put(area.x, y, side + " " * inner + side, style)
        self.put(area.x, area.bottom - 1, bottom_left + across * inner + bottom_right, style)

    def zone(self, area: Region, target: Target) -> None:
        """Make a click in this area give `target`. Where zones overlap, the later one wins."""
        self.zones.append((area, target))

    def target_at(self, x: int, y: int) -> Target | None:
        """Return what a click on this cell gives, if anything."""
        return next((target for area, target in reversed(self.zones) if area.contains(x, y)), None)

    def strip(self, y: int, theme: str) -> Strip:
        """Return a row in the form that Textual draws."""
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
