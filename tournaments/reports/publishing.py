"""Lay out a report for others to read: as Markdown, or as a web page that needs no other file or script."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import jinja2
from markupsafe import Markup

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Description, Report, Section, Table

_MARKUP = re.compile(r"[\\`*_\[\]<>&~#$@]")
_BULLET = re.compile(r"^[-+=]")
# What a site would make a link or an emoji of, even if escaped: ann@uni.edu, bot.py, @ann, #12, :smile:
_LINK = re.compile(r"@\w|#\d|//\w|\w\.[^\W\d_]{2}|www\.|:[\w+-]+:", re.IGNORECASE)
_WORD = re.compile(r"([\w@#:/+-]+(?:\.+[\w@#:/+-]+)*)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= )")


# Markdown


def as_markdown(report: Report) -> str:
    """Lay out a report as a section for a README."""
    blocks = [
        f"## {_text(report.headline)}",
        _text(f"A Dragonwood {report.kind}: {', '.join(report.facts)}."),
    ]
    if report.warning:
        blocks.append(f"**{_text(report.warning)}**")
    blocks += [_text(report.verdict), *_section(report.main)]
    if report.faults:
        blocks += ["### Faults", _list(fault.sentence for fault in report.faults)]
    for section in report.sections:
        blocks += [f"### {_text(section.title)}", *_section(section)]
    blocks.append(_text(report.method))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section) -> list[str]:
    return [
        _text(section.intro),
        _table(section.table) if section.table and section.table.rows else "",
        _text(section.breakdown_in_words) if section.breakdown else "",
        "\n".join(map(_description, section.descriptions)),
        _list(section.notes),
    ]


def _description(described: Description) -> str:
    details = [f"  - {_text(detail)}" for detail in described.details]
    return "\n".join([f"- **{_text(described.name)}** {_text(described.summary)}".rstrip(), *details])


def _text(text: str) -> str:
    """Escape text, and set as code any word that would become a link.

    A bar becomes an entity, since renderers disagree on an escaped one in a table.
    """
    parts = _WORD.split(printable(text).strip())
    escaped = "".join(f"`{part}`" if _LINK.search(part) else _MARKUP.sub(r"\\\g<0>", part) for part in parts)
    escaped = _BULLET.sub(r"\\\g<0>", escaped)
    return _NUMBERED.sub(r"\1\\\2", escaped).replace("|", "&#124;")


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _heading(text: str) -> str:
    return text if text == "#" else _text(text)  # alone in a cell, it needs no escape


def _table(table: Table) -> str:
    columns = [
        [_heading(column.heading), ":--" if column.has_words else "--:", *map(_text, cells)]
        for column, cells in table.written()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


# The web page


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
        return cls.over([table.even, *(end for row in table.rows for end in row.bar or ())])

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
