"""What a report says, apart from how it is laid out.

A report is built once, by a function such as `building.report_of`. The terminal, the full screen,
Markdown and HTML only lay it out, so a column or a section that is added to a report appears in all of
them. Its text is raw: each layout escapes it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from dragonwood_tui.support.text import listed, printable
from tournaments.results.statistics import Measured

T = TypeVar("T")
Interval = Sequence[float]  # the low end and the high end

NO_VALUE = "-"

_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:)?[/\\](?:[^/\\,:]{1,255}[/\\])+")


@dataclass(frozen=True)
class Format(Generic[T]):
    """A type of column: how its values are written."""

    in_table: Callable[[T], str]
    in_sentence: Callable[[T], str] | None = None  # if that differs
    align: Literal["left", "right"] = "right"


def duration(seconds: float) -> str:
    """Write a time in seconds or milliseconds, with as many decimals as its size needs."""
    if seconds >= 1:
        return f"{seconds:.1f} s"
    decimals = 0 if seconds >= 0.01 else 1 if seconds >= 0.001 else 3
    return f"{1000 * seconds:.{decimals}f} ms"


def decimal(places: int) -> Format[float]:
    """Return the format of a number with this many decimal places."""
    return Format(lambda number: f"{number:z.{places}f}")


TEXT: Format[str] = Format(str, align="left")
COUNT: Format[int] = Format("{:,}".format)
RATE: Format[float] = Format("{:.1%}".format)
WHOLE_RATE: Format[float] = Format("{:.0%}".format)
BARE_RATE: Format[float] = Format(lambda rate: f"{100 * rate:.0f}", "{:.0%}".format)  # for dense tables
DURATION: Format[float] = Format(duration)
RATE_INTERVAL: Format[Interval] = Format(
    lambda ends: f"{100 * ends[0]:.1f}-{100 * ends[1]:.1f}", lambda ends: f"{ends[0]:.1%} to {ends[1]:.1%}"
)


@dataclass(frozen=True)
class Column:
    """A column of a table, after the rank and the name with which every row starts."""

    heading: str
    format: Format[Any]
    meaning: str = ""  # for a glossary
    key: bool = False  # shown even in the brief chart of a run that is being watched
    phrase: str = ""  # what to call it in a sentence, if not its heading
    short: str = ""  # a heading for narrow screens
    minor: bool = False  # a terminal leaves it out if the names need its room

    def text(self, value: object) -> str:
        """Write a value for a table's cell."""
        return NO_VALUE if value is None else self.format.in_table(value)

    def clause(self, value: object) -> str:
        """Write a value for a sentence, after the column's name, as in "win rate 61.2%"."""
        write = self.format.in_sentence or self.format.in_table
        return f"{self.phrase or self.heading.lower()} {write(value)}"


@dataclass(frozen=True)
class Row:
    """A row of a table, with a value or None for each column."""

    name: str
    values: Sequence[Any]
    rank: int | None = None
    bar: Measured | None = None  # drawn if the table has `bars`
    close_to_next: bool = False  # the games do not tell it apart from the row below


@dataclass(frozen=True)
class Bars:
    """Says that a table's rows are also drawn in a chart."""

    meaning: str  # what a bar measures, such as "win rate"
    even: float  # the value that every row would have if all were equal


@dataclass(frozen=True)
class Table:
    """Named rows of figures."""

    subject: str  # the heading of the names, such as "Bot"
    columns: Sequence[Column]
    rows: Sequence[Row]
    bars: Bars | None = None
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


@dataclass(frozen=True)
class Difference:
    """A chart of how far one thing is ahead of another in win rate."""

    subject: str  # what is ahead when the difference is above zero
    estimate: Measured | None  # None until there are games
    margin: float  # a smaller difference counts as none
    verdict: str  # "better", "worse", "same" or "undecided"


class Part(NamedTuple):
    """One part of a `Breakdown`."""

    id: str  # chooses its colour
    amount: int
    words: str  # what follows the amount


@dataclass(frozen=True)
class Breakdown:
    """A chart of how a total is divided."""

    parts: Sequence[Part]

    @property
    def sentence(self) -> str:
        """The same in words, for layouts that do not draw it."""
        return listed(f"{part.amount:,} {part.words}" for part in self.parts) + "."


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
    difference: Difference | None = None
    breakdown: Breakdown | None = None
    descriptions: Sequence[Description] = ()
    notes: Sequence[str] = ()
    minor: bool = False  # a web page folds it away, and a command's output omits it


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
