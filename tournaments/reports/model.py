"""What a report says, apart from how it is laid out.

A report is built once, by a function such as `building.report_of`. The terminal, the full screen,
Markdown and HTML only lay it out, so a column or a section that is added to a report appears in all of
them. Its text is raw: each layout escapes it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from dragonwood_tui.support.text import listed, printable
from tournaments.results.standings import Compared
from tournaments.results.statistics import Measured

Format = Callable[[Any], str]  # writes a column's values

_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:)?[/\\](?:[^/\\,:]{1,255}[/\\])+")


def duration(seconds: float) -> str:
    """Write a time in seconds or milliseconds, with as many decimals as its size needs."""
    if seconds >= 1:
        return f"{seconds:.1f} s"
    decimals = 0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 3
    return f"{1000 * seconds:.{decimals}f} ms"


def decimal(places: int) -> Format:
    """Return the format of a number with this many decimal places."""
    return lambda number: f"{number:z.{places}f}"


def hundredths(places: int) -> Format:
    """Return the format of a share as a percentage with no sign, for dense tables."""
    return lambda share: f"{100 * share:.{places}f}"


TEXT: Format = str
COUNT: Format = "{:,}".format
RATE: Format = "{:.1%}".format
WHOLE_RATE: Format = "{:.0%}".format


def rate_range(ends: Sequence[float]) -> str:
    """Write an interval of rates, like "47.1-52.9"."""
    return f"{100 * ends[0]:.1f}-{100 * ends[1]:.1f}"


@dataclass(frozen=True)
class Column:
    """A column of a table, after the rank and the name with which every row starts."""

    heading: str
    format: Format
    meaning: str = ""  # for a glossary
    key: bool = False  # shown even in the brief chart of a run that is being watched
    phrase: str = ""  # what to call it in a sentence, if not its heading
    short: str = ""  # a heading for narrow screens
    minor: bool = False  # a terminal leaves it out if the names need its room

    @property
    def has_words(self) -> bool:
        """Whether it holds text, which is aligned left and may wrap, and not figures."""
        return self.format is TEXT

    def text(self, value: object) -> str:
        """Write a value for a table's cell."""
        return "-" if value is None else self.format(value)


@dataclass(frozen=True)
class Row:
    """A row of a table, with a value or None for each column."""

    name: str
    values: Sequence[Any]
    rank: int | None = None
    bar: Measured | None = None  # drawn if the table has `bars`
    close_to_next: bool = False  # the games do not tell it apart from the row below


@dataclass(frozen=True)
class Table:
    """Named rows of figures."""

    subject: str  # the heading of the names, such as "Bot"
    columns: Sequence[Column]
    rows: Sequence[Row]
    bars: str = ""  # what the rows' bars measure, such as "win rate", if they are drawn
    even: float = 0.0  # the length that every bar would have if all were equal
    crosstable: bool = False  # there is a column for each row, and each value is a share against that rival
    final: bool = False  # the order will not change, so the first places may be marked

    def written(self, rank_heading: str = "#") -> list[tuple[Column, list[str]]]:
        """Each column with its cells as printable text, beginning with any ranks and then the names."""
        columns = [(Column(self.subject, TEXT, key=True), [row.name for row in self.rows])]
        if any(row.rank is not None for row in self.rows):
            columns.insert(0, (Column(rank_heading, COUNT, key=True), [str(row.rank) for row in self.rows]))
        for index, column in enumerate(self.columns):
            columns.append((column, [column.text(row.values[index]) for row in self.rows]))
        return [(column, list(map(printable, cells))) for column, cells in columns]


class Part(NamedTuple):
    """One part of a total."""

    id: str  # chooses its colour
    amount: int
    words: str  # what follows the amount


class Description(NamedTuple):
    """Something named, with a line about it and then any number of details."""

    name: str
    summary: str
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Section:
    """A titled part of a report. Layouts show whichever of its fields are set, in this order."""

    title: str
    intro: str = ""
    table: Table | None = None
    difference: Compared | None = None  # a chart of how far the new bot is ahead
    breakdown: Sequence[Part] = ()  # a chart of how a total is divided
    descriptions: Sequence[Description] = ()
    notes: Sequence[str] = ()
    minor: bool = False  # a web page folds it away, and a command's output omits it

    @property
    def breakdown_in_words(self) -> str:
        """The `breakdown`, for layouts that do not draw it."""
        return listed(f"{part.amount:,} {part.words}" for part in self.breakdown) + "."


@dataclass(frozen=True)
class Fault:
    """Something that went wrong with one bot."""

    bot: str
    what: str  # the rest of a sentence that starts with its name
    advice: str = ""

    @property
    def sentence(self) -> str:
        """The whole sentence, without the advice."""
        return f"{self.bot} {self.what}"


@dataclass(frozen=True)
class Report:
    """A whole report."""

    kind: str  # such as "tournament"
    headline: str  # the result in a few words, with no full stop
    verdict: str  # the result as a sentence, which starts with the headline
    main: Section  # the figures behind the verdict
    size: Sequence[str] = ()  # how much was played, such as "600 games"
    conditions: Sequence[str] = ()  # how it was played, such as "2 seats"
    config: str = ""  # the file that was in force
    warning: str = ""
    faults: Sequence[Fault] = ()  # forfeits, and entries that were left out
    sections: Sequence[Section] = ()
    method: str = ""  # for a reader who did not run it
    speed: str = ""  # for the one who did

    @property
    def facts(self) -> list[str]:
        """The size, the conditions and the config together."""
        return [*self.size, *self.conditions, *([f"with {self.config}"] if self.config else [])]

    def for_others(self) -> "Report":
        """The same report to be published, without the names of its maker's folders."""

        def cleaned(section: Section) -> Section:
            descriptions = [
                each._replace(details=[_FOLDERS.sub("", line) for line in each.details])
                for each in section.descriptions
            ]
            notes = [_FOLDERS.sub("", note) for note in section.notes]
            return replace(section, descriptions=descriptions, notes=notes)

        return replace(
            self,
            config=PureWindowsPath(self.config).name,  # which splits at either kind of slash
            faults=[replace(fault, what=_FOLDERS.sub("", fault.what)) for fault in self.faults],
            main=cleaned(self.main),
            sections=[cleaned(section) for section in self.sections],
        )
