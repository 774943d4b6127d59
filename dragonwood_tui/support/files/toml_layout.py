"""Writes TOML for people to read: tomli-w's output, laid out more compactly and with comments.

tomli-w gives every array item a line and every table a heading. The pass here joins short arrays, folds small
tables into their parents, and puts the tables in order. It never touches a key or a value. It can work line
by line because tomli-w escapes each line break inside a string.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import tomli_w

from dragonwood_tui.support.text import printable

WIDTH = 120

# tomli-w writes a list of tables inline if each fits a line. With this indent none does, so all get headings.
_INDENT = 100
_ARRAY = re.compile(r"^([^\n]*)\[\n((?: [^\n]*\n)+)\]$", re.MULTILINE)  # its key, and its indented lines
_NEXT_ITEM = re.compile(rf"\n {{{_INDENT}}}(?![ \]])")
_KEY = re.compile(r'[\w-]+|"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True)
class Section:
    """The tables at or below one dotted key, which stay together under a line of comment."""

    key: str
    comment: str
    fold_long_tables: bool = False  # whether a sub-table takes one line even if that is wider than WIDTH


@dataclass
class _Table:
    heading: str  # such as "[run]" or "[[matches]]"
    lines: list[str]
    path: list[str] = field(init=False)  # the keys in its heading, still quoted

    def __post_init__(self) -> None:
        self.path = _KEY.findall(self.heading)

    def is_above(self, other: "_Table") -> bool:
        return len(self.path) < len(other.path) and other.path[: len(self.path)] == self.path


def dump_readable(data: Mapping[str, Any], header: Sequence[str], sections: Sequence[Section]) -> str:
    """Return `data` as TOML, with the `header` lines as a comment and the tables in the order of `sections`.

    Each table of `data` must lie in one of the sections.
    """
    text = _ARRAY.sub(_joined_array, tomli_w.dumps(data, indent=_INDENT))
    paragraphs = ["\n".join(map(_comment, header))]
    tables: dict[Section, list[_Table]] = {section: [] for section in sections}
    for block in text.rstrip("\n").split("\n\n"):
        if block.startswith("["):
            heading, *lines = block.split("\n")
            table = _Table(heading, lines)
            tables[_section_of(table, sections)].append(table)
        else:  # the keys that come before any heading
            paragraphs.append(block)
    for section, own in tables.items():
        blocks = ["\n".join([table.heading, *table.lines]) for table in _folded(own, section)]
        if blocks:
            paragraphs += [f"{_comment(section.comment)}\n{blocks[0]}", *blocks[1:]]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _comment(line: str) -> str:
    return f"# {printable(line)}".rstrip()


def _joined_array(array: re.Match[str]) -> str:
    """Put an array on one line, or if it is too long, on as few as it needs."""
    key, body = array.groups()
    items = [_on_one_line(item) for item in _NEXT_ITEM.split("\n" + body.removesuffix("\n"))[1:]]
    whole = f"{key}[{' '.join(items).removesuffix(',')}]"
    if len(whole) <= WIDTH:
        return whole
    lines = [f"{key}[", f"    {items[0]}"]
    for item in items[1:]:
        if len(lines[-1]) + len(item) < WIDTH:
            lines[-1] += f" {item}"
        else:
            lines.append(f"    {item}")
    return "\n".join([*lines, "]"])


def _on_one_line(item: str) -> str:
    """Remove the line breaks from an item that itself holds arrays."""
    item = re.sub(r",\n *\]", "]", item)
    return re.sub(r"\n *", "", item.replace(",\n", ", \n"))


def _section_of(table: _Table, sections: Sequence[Section]) -> Section:
    """The innermost section that holds a table."""
    dotted = ".".join(table.path) + "."
    holders = [section for section in sections if dotted.startswith(section.key + ".")]
    return max(holders, key=lambda section: len(section.key))


def _folded(tables: list[_Table], section: Section) -> list[_Table]:
    """Turn each small sub-table into one line of its parent, such as `style = { attempts = 13.9 }`."""
    kept: list[_Table] = []
    parents: list[_Table] = []  # those that are above the current table, the nearest last
    for table, following in pairwise([*tables, _Table("", [])]):
        parents = [parent for parent in parents if parent.is_above(table)]
        has_long_array = "]" in table.lines
        if parents and not (table.is_above(following) or table.heading.startswith("[[") or has_long_array):
            key = ".".join(table.path[len(parents[-1].path) :])
            line = f"{key} = {{ {', '.join(table.lines)} }}" if table.lines else f"{key} = {{}}"
            if len(line) <= WIDTH or section.fold_long_tables:
                parents[-1].lines.append(line)
                continue
        kept.append(table)
        parents.append(table)
    return kept
