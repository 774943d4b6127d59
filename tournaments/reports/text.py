"""Lay out a report as plain text: aligned, for the comment that opens a file, or as sentences."""

from rich.cells import cell_len

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Report, Row, Section, Table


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
        width = max(map(cell_len, [column.heading, *cells]))
        columns.append([_padded(text, width, column.format.align) for text in (column.heading, *cells)])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def _padded(text: str, width: int, side: str) -> str:
    spaces = " " * (width - cell_len(text))
    return text + spaces if side == "left" else spaces + text


def detail_lines(report: Report) -> list[str]:
    """Tell the whole report in sentences, for a screen that is too narrow for tables."""
    lines = [report.verdict, report.warning, *_section(report.main)]
    for section in report.sections:
        lines += [f"{section.title}:", *_section(section)]
    for fault in report.faults:
        lines += [fault.sentence, fault.advice]
    return [printable(line) for line in lines if line]


def _section(section: Section) -> list[str]:
    lines = [section.intro]
    if table := section.table:
        lines += [_row(table, row) for row in table.rows]
    if section.breakdown:
        lines.append(section.breakdown.sentence)
    for each in section.descriptions:
        lines.append(" ".join(filter(None, [f"{each.name}:", each.summary, *each.details])))
    return [*lines, *section.notes]


def _row(table: Table, row: Row) -> str:
    clauses = [
        column.clause(value)
        for column, value in zip(table.columns, row.values, strict=True)
        if value is not None
    ]
    name = row.name if row.rank is None else f"{row.rank}. {row.name}"
    return f"{name}: {', '.join(clauses) or 'no games yet'}."
