"""Lay out a report for a terminal. The command line and a run's Details in the game both show this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table as TextTable
from rich.text import Text

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Description, Estimate, Interval, Report, Section, Table

_LONGEST_BAR = 20
_SHORTEST_BAR = 10
_LONGEST_SCALE = 41
_MOST_RIVALS = 12  # columns of a crosstable


def for_terminal(report: Report, *, everything: bool = False) -> RenderableType:
    """Lay out a report, with its minor sections only if `everything` is wanted.

    The verdict comes last, where it stays in sight however far the rest has scrolled.
    """
    parts: list[RenderableType] = [_text(", ".join(report.facts), "bold")]
    if report.warning:
        parts.append(_text(report.warning, "bold yellow"))
    parts += _section(replace(report.main, title=""))
    for section in report.sections:
        if everything or not section.minor:
            parts += _section(section)
    parts.append("")
    for fault in report.faults:
        parts.append(_text(fault.sentence, "red"))
        if fault.advice:
            parts.append(_text(f"  {fault.advice}"))
    parts += [_text(entry.sentence, "yellow") for entry in report.left_out]
    if report.speed:
        parts.append(_text(report.speed, "dim"))
    return Group(*parts, _text(report.verdict, "bold"))


def _section(section: Section) -> list[RenderableType]:
    parts: list[RenderableType] = [""]
    if section.title:
        parts.append(_text(section.title, "bold"))
    if section.intro:
        parts.append(_text(section.intro, "dim"))
    if section.table:
        parts.append(_FittedTable(section.table, explain_bars=not section.title))
    if section.breakdown:
        parts.append(_text(section.breakdown.sentence))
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
class _FittedTable:
    """A table whose bars shrink, and then disappear, to leave room for its names and figures."""

    table: Table
    explain_bars: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table = self.table
        columns = table.columns[:_MOST_RIVALS] if table.crosstable else table.columns
        grid = TextTable(box=None, pad_edge=False, padding=(0, 0, 0, 1), header_style="underline")
        if table.ranked:
            grid.add_column("#", justify="right", no_wrap=True)
        grid.add_column(_text(table.subject), overflow="fold")
        for column in columns:
            align = column.format.align
            grid.add_column(_text(column.heading), justify=align, no_wrap=align == "right")
        lines = []
        for row in table.rows:
            rank = [_text(str(row.rank))] if table.ranked else []
            figures = map(_text, table.cells(row)[: len(columns)])
            lines.append([*rank, _text(row.name, "bold" if table.bars else ""), *figures])
        headings = [column.header for column in grid.columns]
        used = sum(
            1 + max(cell_len(str(cell)) for cell in cells) for cells in zip(headings, *lines, strict=True)
        )
        if used > options.max_width + 1 and any(column.minor for column in columns):
            yield replace(self, table=_without_minor_columns(table))
            return
        scale = table.bars.scale if table.bars else ()
        bar_width = min(_LONGEST_SCALE if scale else _LONGEST_BAR, options.max_width - used)
        bars = table.bars if bar_width >= _SHORTEST_BAR else None
        if bars:
            grid.add_column(f"{scale[0]:<{bar_width - 4}.0%}{scale[1]:>4.0%}" if scale else "", no_wrap=True)
        for row, line in zip(table.rows, lines, strict=True):
            if bars and row.bar:
                line.append(_mark(row.bar, scale, bar_width) if scale else _bar(row.bar, bar_width))
            grid.add_row(*line)
        yield grid
        if bars and self.explain_bars:
            whole = "Bars run from 0 to 100%: █ up to the 95% interval, ░ across it."
            yield _text(f"█ is the {bars.meaning}, and ░ its 95% interval." if scale else whole, "dim")


def _without_minor_columns(table: Table) -> Table:
    kept = [index for index, column in enumerate(table.columns) if not column.minor]
    rows = [replace(row, values=[row.values[index] for index in kept]) for row in table.rows]
    return replace(table, columns=[table.columns[index] for index in kept], rows=rows)


def _mark(estimate: Estimate, scale: Interval, width: int) -> Text:
    (start, end), (low, high) = scale, estimate.interval or (estimate.value, estimate.value)
    first, middle, last = (
        round((share - start) / (end - start) * (width - 1)) for share in (low, estimate.value, high)
    )
    mark = "░" * (middle - first) + "█" + "░" * (last - middle)
    return Text.assemble(("·" * first, "dim"), (mark, "green"), ("·" * (width - 1 - last), "dim"))


def _bar(estimate: Estimate, width: int) -> Text:
    low, high = estimate.interval or (estimate.value, estimate.value)
    sure = min(width - 1, int(low * width))
    unsure = max(1, round(high * width) - sure)
    return Text.assemble(("█" * sure + "░" * unsure, "green"), ("·" * (width - sure - unsure), "dim"))


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
