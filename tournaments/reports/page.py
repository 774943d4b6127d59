"""Lay out a report as one web page, which needs no other file and runs no script."""

import math
from dataclasses import dataclass

import jinja2
from markupsafe import Markup

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Report, Table


@dataclass(frozen=True)
class Axis:
    """A chart's horizontal axis.

    Positions are percentages of its width, so that it fits any screen and its text stays legible.
    """

    low: float
    high: float
    step: float

    @classmethod
    def over(cls, values: list[float]) -> "Axis":
        """Return an axis that holds 0 and these values, and ends on round numbers, in at most five steps."""
        low, high = min([0, *values]), max([0.001, *values])
        sizes = (size * 10.0**power for power in range(-4, 13) for size in (1, 2, 2.5, 5))
        step = next(size for size in sizes if math.ceil(high / size) - math.floor(low / size) <= 5)
        return cls(math.floor(low / step) * step, math.ceil(high / step) * step, step)

    @classmethod
    def for_bars(cls, table: Table) -> "Axis":
        """Return an axis that holds all of a table's bars, with their intervals."""
        ends = [end for row in table.rows if row.bar for end in (row.bar.value, *row.bar.interval)]
        return cls.over([table.bars.even, *ends] if table.bars else ends)

    def at(self, value: float) -> str:
        """Return a value's position, as a CSS percentage."""
        return f"{100 * (value - self.low) / (self.high - self.low):.2f}%"

    def width(self, start: float, end: float) -> str:
        """Return the distance between two values, as a CSS percentage."""
        return self.at(self.low + max(0, end - start))

    @property
    def ticks(self) -> list[float]:
        """The values that are labelled."""
        return [self.low + n * self.step for n in range(round((self.high - self.low) / self.step) + 1)]


def as_html(report: Report) -> str:
    """Lay out a report as a web page.

    It is all ASCII, so that no shell's redirection and no server's guess at an encoding can garble it.
    """
    tables = [section.table for section in (report.main, *report.sections) if section.table]
    glossary = {
        column.heading: column.meaning for table in tables for column in table.columns if column.meaning
    }
    page = _TEMPLATES.get_template("page.html").render(report=report, glossary=glossary, Axis=Axis)
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "templates"),
    autoescape=True,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
