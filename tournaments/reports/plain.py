"""Lay out a report's result as aligned plain text. This loads neither Rich nor Jinja."""

import unicodedata

from dragonwood_tui.support.text import printable
from tournaments.reports.building import report_of
from tournaments.reports.model import Report, Table
from tournaments.results.standings import Standings


def ranking_lines(standings: Standings) -> list[str]:
    """Return the comment that opens a standings file."""
    return summary_lines(report_of(standings, public=True))


def summary_lines(report: Report) -> list[str]:
    """Return the verdict and the main table as aligned lines, some of them empty.

    No line has a control character or a line break, so each is safe in a TOML comment.
    """
    main = report.main
    paragraphs = [
        [report.verdict, f"A {report.kind}: {', '.join(report.facts)}.", report.warning, main.intro],
        aligned(main.table) if main.table else [],
        [*main.notes, *(fault.sentence for fault in report.problems)],
    ]
    lines: list[str] = []
    for paragraph in filter(any, paragraphs):
        lines += ["", *map(printable, filter(None, paragraph))]
    return lines[1:]


def aligned(table: Table) -> list[str]:
    """Return a table's heading and rows, padded with spaces so that the columns line up."""
    grid = [[table.subject, *(column.heading for column in table.columns)]]
    grid += [[printable(cell) for cell in (row.name, *table.cells(row))] for row in table.rows]
    sides = ["left", *(column.format.align for column in table.columns)]
    if table.ranked:
        ranks = ["Rank", *(str(row.rank) for row in table.rows)]
        grid, sides = [[rank, *line] for rank, line in zip(ranks, grid, strict=True)], ["right", *sides]
    widths = [max(map(_width, cells)) for cells in zip(*grid, strict=True)]
    return ["  ".join(map(_padded, line, widths, sides)).rstrip() for line in grid]


def _padded(text: str, width: int, side: str) -> str:
    spaces = " " * (width - _width(text))
    return text + spaces if side == "left" else spaces + text


def _width(text: str) -> int:
    """Count the columns that text takes in a fixed-width font."""
    visible = [char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)
