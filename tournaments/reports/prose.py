"""Lay out a report as sentences, for the line-by-line game and for screens too narrow for tables."""

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Report, Row, Section, Table


def result_lines(report: Report) -> list[str]:
    """Tell the result briefly: the main table's key columns, the verdict and any faults."""
    lines = [*_section(report.main, brief=True), report.verdict]
    return _shown([*lines, *(fault.sentence for fault in report.problems)])


def detail_lines(report: Report) -> list[str]:
    """Tell the whole report."""
    lines = [report.verdict, report.warning, *_section(report.main, brief=False)]
    for section in report.sections:
        lines += [f"{section.title}:", *_section(section, brief=False)]
    for fault in report.problems:
        lines += [fault.sentence, fault.advice]
    return _shown(lines)


def _section(section: Section, *, brief: bool) -> list[str]:
    lines = [section.intro]
    if table := section.table:
        lines += [_row(table, row, brief=brief) for row in table.rows]
    if section.breakdown:
        lines.append(section.breakdown.sentence)
    for each in section.descriptions:
        lines.append(" ".join(filter(None, [f"{each.name}:", each.summary, *each.details])))
    return [*lines, *section.notes]


def _row(table: Table, row: Row, *, brief: bool) -> str:
    clauses = [
        column.clause(value)
        for column, value in zip(table.columns, row.values, strict=True)
        if value is not None and (column.key or not brief)
    ]
    name = row.name if row.rank is None else f"{row.rank}. {row.name}"
    return f"{name}: {', '.join(clauses) or 'no games yet'}."


def _shown(lines: list[str]) -> list[str]:
    return [printable(line) for line in lines if line]
