"""Lay out a report as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from dragonwood_tui.support.text import printable
from tournaments.reports.model import Description, Report, Section, Table

_MARKUP = re.compile(r"[\\`*_\[\]<>&~#$@]")
_BULLET = re.compile(r"^[-+=]")
# What a site would make a link or an emoji of, even if escaped: ann@uni.edu, bot.py, @ann, #12, :smile:
_LINK = re.compile(r"@\w|#\d|//\w|\w\.[^\W\d_]{2}|www\.|:[\w+-]+:", re.IGNORECASE)
_WORD = re.compile(r"([\w@#:/+-]+(?:\.+[\w@#:/+-]+)*)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= )")
_ALIGNMENT = {"left": ":--", "right": "--:"}


def as_markdown(report: Report) -> str:
    """Lay out a report as a section for a README."""
    blocks = [
        f"## {_text(report.headline)}",
        _text(f"A Dragonwood {report.kind}: {', '.join(report.facts)}."),
    ]
    if report.warning:
        blocks.append(f"**{_text(report.warning)}**")
    blocks += [_text(report.verdict), *_section(report.main)]
    if report.problems:
        blocks += ["### Faults", _list(fault.sentence for fault in report.problems)]
    for section in report.sections:
        blocks += [f"### {_text(section.title)}", *_section(section)]
    blocks.append(_text(report.method))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _section(section: Section) -> list[str]:
    return [
        _text(section.intro),
        _table(section.table) if section.table else "",
        _text(section.breakdown.sentence) if section.breakdown else "",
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


def _table(table: Table) -> str:
    if not table.rows:
        return ""
    lines = [
        [_text(table.subject), *(_text(column.heading) for column in table.columns)],
        [":--", *(_ALIGNMENT[column.format.align] for column in table.columns)],
        *([_text(cell) for cell in (row.name, *table.cells(row))] for row in table.rows),
    ]
    if table.ranked:
        ranks = ["#", "--:", *(str(row.rank) for row in table.rows)]
        lines = [[rank, *line] for rank, line in zip(ranks, lines, strict=True)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
