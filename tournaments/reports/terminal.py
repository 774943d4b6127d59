"""Lay out a report as text: with Rich for the command line and the full screen, or plainly for a file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.style import StyleType
from rich.table import Table as TextTable
from rich.text import Text

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Description, Report, Row, Section, Table, rate_range
from tournaments.results.standings import Compared
from tournaments.results.statistics import Measured

_SHORTEST_AXIS = 10
_LONGEST_AXIS = 41  # in a printed report
_NARROW = 64  # the width below which a brief chart has short headings
_NARROWEST_WORDS = 12  # the least room in which a column of names may wrap
_MOST_RIVALS = 12  # columns of a crosstable


class Colours(NamedTuple):
    """The styles of a chart. The full screen takes them from its theme."""

    first: StyleType = "green"  # the leader's line, and a comparison that is neither better nor worse
    other: StyleType = "cyan"
    muted: StyleType = "dim"
    better: StyleType = "green"
    worse: StyleType = "red"


_TERMINALS_OWN = Colours()


def for_terminal(
    report: Report, *, everything: bool = False, colours: Colours = _TERMINALS_OWN
) -> RenderableType:
    """Lay out a report, with its minor sections only if `everything` is wanted.

    The verdict comes last, where it stays in sight however far the rest has scrolled.
    """
    parts: list[RenderableType] = [_text(", ".join(report.facts), "bold")]
    if report.warning:
        parts.append(_text(report.warning, "bold yellow"))
    parts += _section(replace(report.main, title=""), colours)
    for section in report.sections:
        if everything or not section.minor:
            parts += _section(section, colours)
    parts.append("")
    for fault in report.faults:
        parts.append(_text(fault.sentence, "red"))
        if fault.advice:
            parts.append(_text(f"  {fault.advice}"))
    if report.speed:
        parts.append(_text(report.speed, "dim"))
    return Group(*parts, _text(report.verdict, "bold"))


def _section(section: Section, colours: Colours) -> list[RenderableType]:
    parts: list[RenderableType] = [""]
    if section.title:
        parts.append(_text(section.title, "bold"))
    if section.intro:
        parts.append(_text(section.intro, "dim"))
    if section.table:
        parts.append(Chart(section, legend=not section.title, colours=colours))
    if section.breakdown:
        parts.append(_text(section.breakdown_in_words))
    if section.descriptions:
        parts.append(_descriptions(section.descriptions))
    return [*parts, *map(_text, section.notes)]


def _descriptions(descriptions: Sequence[Description]) -> TextTable:
    grid = TextTable.grid(padding=(0, 1))
    grid.add_column(overflow="fold")
    grid.add_column(overflow="fold")
    for name, summary, details in descriptions:
        lines = [*([_text(summary)] if summary else []), *(_text(detail, "dim") for detail in details)]
        grid.add_row(_text(name, "bold"), Text("\n").join(lines))
    return grid


@dataclass(frozen=True)
class Chart:
    """A section's table and chart, fitted to the width. A figure is a dot, on a line across its interval.

    The chart shrinks, and then goes, to leave room for names and figures. If they still do not fit, each
    row is a sentence. A `brief` one, for a screen that is being watched, has only the key columns, and cuts
    long names instead. `spaced` rows have gaps between.
    """

    section: Section
    brief: bool = False
    spaced: bool = False
    legend: bool = True
    colours: Colours = _TERMINALS_OWN

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = options.max_width
        if self.section.table:
            yield from self._table(self.section.table, width)
        if difference := self.section.difference:
            yield from self._difference(difference, width if self.brief else min(width, _LONGEST_AXIS))

    def _table(self, table: Table, width: int) -> RenderResult:
        columns = self._fitted_columns(table, width)
        if not self.brief and sum(column.narrowest + 1 for column in columns) - 1 > width:
            yield Text("\n\n").join(_text(_sentence(table, row)) for row in table.rows)
            return
        room = width - _width_of(columns)
        bars, muted = table.bars if room >= _SHORTEST_AXIS else "", self.colours.muted
        if bars:
            axis = _Axis.for_bars(table, room if self.brief else min(room, _LONGEST_AXIS), muted)
            cells = [
                axis.line(row.bar, self.colours.first if row.rank == 1 else self.colours.other)
                for row in table.rows
            ]
            heading = axis.labels(f"{axis.low:.0%}", f"{table.even:.0%}", f"{axis.high:.0%}")
            columns.append(_Cells(heading, cells))
        grid = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 1), header_style=muted)
        for column in columns:
            if column.words:
                grid.add_column(column.heading, overflow="fold")
            else:
                grid.add_column(column.heading, justify="right", no_wrap=True)
        for number, line in enumerate(zip(*(column.cells for column in columns), strict=True)):
            if self.spaced and number:
                grid.add_row()
            grid.add_row(*line)
        yield grid
        if bars and self.legend:
            close = " ≈ too close to the next to tell." if self._marks_close_calls(table) else ""
            gap = "\n" if self.brief else ""
            yield Text(f"{gap}● {bars}. ━ where it very likely is (95%).{close}", muted)

    def _marks_close_calls(self, table: Table) -> bool:
        return self.brief and any(row.close_to_next for row in table.rows)

    def _fitted_columns(self, table: Table, width: int) -> list["_Cells"]:
        """Write the table's columns, without those that must give way at this width."""
        written, columns = table.written(), []
        leading = len(written) - len(table.columns)  # the names, and any ranks before them
        if table.crosstable:
            del written[leading + _MOST_RIVALS :]
        for index, (column, texts) in enumerate(written):
            cells = list(map(Text, texts))
            for name in cells if index == leading - 1 else ():
                name.style = "bold" if table.bars or self.brief else ""
                if self.brief:
                    name.truncate(max(6, width // 3), overflow="ellipsis")
            heading = column.short if column.short and self.brief and width < _NARROW else column.heading
            # A brief chart's lines show the intervals well enough.
            spare = column.format is rate_range if self.brief else column.minor
            if column.key or not self.brief:
                columns.append(_Cells(_text(heading), cells, column.has_words, spare))
        if self._marks_close_calls(table):
            marks = [Text("≈" * row.close_to_next, self.colours.muted) for row in table.rows]
            columns.append(_Cells(Text(), marks))
        fits = _width_of(columns) - 1 + (2 * _SHORTEST_AXIS if self.brief else 0) <= width
        return [column for column in columns if fits or not column.spare]

    def _difference(self, result: Compared, width: int) -> RenderResult:
        colours, needed = self.colours, 100 * max(map(abs, result.interval))
        reach = next((points for points in (2, 5, 10, 20, 50) if points >= needed), 100)
        odd_width = width if width % 2 else width - 1  # so that 0 is exactly in the middle
        axis = _Axis(-reach / 100, reach / 100, 0, max(_SHORTEST_AXIS, odd_width), colours.muted)
        style = {"better": colours.better, "worse": colours.worse}.get(result.verdict, colours.first)
        yield ""
        yield axis.labels("← worse", "same", "better →")
        yield axis.line(Measured(result.difference, *result.interval), style)
        yield axis.labels(f"-{reach}", "0", f"+{reach}")
        yield Text("● points of win rate gained. ━ where it very likely is (95%).", colours.muted)


class _Cells(NamedTuple):
    """A column as it is drawn. One of `words` is aligned left, and may wrap."""

    heading: Text
    cells: list[Text]
    words: bool = False
    spare: bool = False  # it gives way if the table is too wide

    @property
    def width(self) -> int:
        return max(cell.cell_len for cell in (self.heading, *self.cells))

    @property
    def narrowest(self) -> int:
        return min(self.width, _NARROWEST_WORDS) if self.words else self.width


def _width_of(columns: Sequence[_Cells]) -> int:
    """The room that these columns take, with a space after each."""
    return sum(column.width + 1 for column in columns)


def _sentence(table: Table, row: Row) -> str:
    clauses = [
        f"{column.phrase or column.heading.lower()} {column.text(value)}"
        for column, value in zip(table.columns, row.values, strict=True)
        if value is not None
    ]
    name = row.name if row.rank is None else f"{row.rank}. {row.name}"
    return f"{name}: {', '.join(clauses) or 'no games yet'}."


@dataclass(frozen=True)
class _Axis:
    """A horizontal scale from `low` to `high`, with one value marked on it."""

    low: float
    high: float
    mark: float
    width: int
    muted: StyleType

    @classmethod
    def for_bars(cls, table: Table, width: int, muted: StyleType) -> "_Axis":
        """Return an axis that ends on a multiple of 5%, and holds the even share and every interval."""
        ends = [table.even, *(end for row in table.rows for end in row.bar or (0, 1))]
        low, high = math.floor(20 * min(ends)), math.ceil(20 * max(ends))
        return cls(low / 20, max(high, low + 1) / 20, table.even, width, muted)

    def column(self, value: float) -> int:
        """Return the column of a value, or of the nearer end if the value is off the scale."""
        share = (value - self.low) / (self.high - self.low)
        return max(0, min(self.width - 1, round(share * (self.width - 1))))

    def labels(self, left: str, middle: str, right: str) -> Text:
        """Draw a label at each end, and one at the mark if there is room."""
        line = left.ljust(self.width - len(right)) + right
        start = self.column(self.mark) - len(middle) // 2
        if len(left) < start < self.width - len(right) - len(middle):
            line = line[:start] + middle + line[start + len(middle) :]
        return Text(line, self.muted)

    def line(self, estimate: Measured | None, style: StyleType) -> Text:
        """Draw an estimate as a dot on its interval, or nothing if there is none."""
        if estimate is None:
            return Text()
        track = "".join("│" if x == self.column(self.mark) else "·" for x in range(self.width))
        dot = self.column(estimate.value)
        first, last = self.column(min(estimate)), self.column(max(estimate))
        span = "━" * (dot - first) + "●" + "━" * (last - dot)
        return Text.assemble((track[:first], self.muted), (span, style), (track[last + 1 :], self.muted))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


# The comment that opens a file


def summary_lines(report: Report) -> list[str]:
    """Return the verdict and the main table as aligned lines, some of them empty.

    No line has a control character or a line break, so each is safe in a TOML comment.
    """
    main = report.main
    paragraphs = [
        [report.verdict, f"A {report.kind}: {', '.join(report.facts)}.", report.warning, main.intro],
        _aligned(main.table) if main.table else [],
        [*main.notes, *(fault.sentence for fault in report.faults)],
    ]
    lines: list[str] = []
    for paragraph in filter(any, paragraphs):
        lines += ["", *map(printable, filter(None, paragraph))]
    return lines[1:]


def _aligned(table: Table) -> list[str]:
    """Return a table's heading and rows, padded with spaces so that the columns line up."""
    columns = []
    for column, cells in table.written("Rank"):
        texts, pad = [column.heading, *cells], set_cell_size if column.has_words else str.rjust
        width = max(map(cell_len, texts))
        columns.append([pad(text, width) for text in texts])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]
