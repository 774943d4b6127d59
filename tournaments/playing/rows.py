"""The rows of `--games-out`, one for each seat of each game, as CSV or as JSON lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec

from tournaments.scheduling.schedule import Block, number_in

KINDS = (".csv", ".jsonl")

# Where a spreadsheet would start a formula. One that splits on semicolons ignores the quotes round a cell.
_FORMULA = re.compile(r'^(?=\s*[-=+@])|(?<=;)(?=[\s"]*[-=+@])')


class Row(msgspec.Struct, gc=False):
    """How one seat did in one game. docs/tournaments.md explains the columns. `RowFormat` numbers a row."""

    game: int = 0
    deal: int = 0
    seat: int = 0
    bot: str = ""
    score: int | None = None  # this, and `attempts` to `dragons`, only if it played to the end
    win: float = 0.0
    rank: int = 0
    forfeit: int = 0
    turns: int = 0
    attempts: int | None = None
    creatures: int | None = None
    enhancements: int | None = None
    dragons: int | None = None
    lineup: str = ""
    lineup_game: int = 0


COLUMNS = Row.__struct_fields__


def heading(kind: str, names: Iterable[str]) -> bytes:
    """Return what a file of this kind starts with, given the names of all its bots.

    Excel needs a byte-order mark to read any name that is not ASCII.
    """
    encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
    return _csv_lines([COLUMNS]).encode(encoding) if kind == ".csv" else b""


def parse(kind: str, line: bytes) -> Row | None:
    """Read a row back, or return None if the line is cut short or is anything else.

    Its `lineup` is guarded against formulas as it would be today, which an older release may not have done.
    """
    if not line.endswith(b"\n"):
        return None
    try:
        if kind != ".csv":
            return msgspec.json.decode(line, type=Row)
        cells = zip(COLUMNS, next(csv.reader([line.decode()])), strict=True)
        row = msgspec.convert({column: cell for column, cell in cells if cell}, Row, strict=False)
    except (ValueError, csv.Error, msgspec.DecodeError):
        return None
    row.lineup = _csv_text(row.lineup)
    return row


def _csv_lines(rows: Iterable[Sequence[object]]) -> str:
    # In some countries a semicolon separates cells, so a name with one must be quoted. The csv module
    # quotes any cell that holds a character of the line terminator.
    text = io.StringIO()
    csv.writer(text, lineterminator=";\n").writerows(rows)
    return text.getvalue().replace(";\n", "\n")


@lru_cache
def _csv_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return _FORMULA.sub("'", name)


@lru_cache
def _json_text(name: str) -> Any:
    """Encode a name with escapes for everything beyond ASCII, which msgspec would not do."""
    return msgspec.Raw(json.dumps(name))


@dataclass(frozen=True)
class RowFormat:
    """How one line-up's rows are written."""

    kind: str  # one of KINDS
    names: tuple[str, ...]
    blocks: Sequence[Block]  # its games' numbers

    @property
    def lineup(self) -> str:
        """The `lineup` column, as `parse` returns it."""
        names = ",".join(self.names)
        return _csv_text(names).encode("utf-8", "replace").decode() if self.kind == ".csv" else names

    def format(self, rows: list[Row]) -> bytes:
        """Write these rows, which are first given this run's numbers, and names that are safe in the file."""
        as_text = _csv_text if self.kind == ".csv" else _json_text
        numbers = {game: number_in(self.blocks, game - 1) for game in {row.lineup_game for row in rows}}
        for row in rows:
            row.game = numbers[row.lineup_game]
            row.deal = (row.game - 1) // len(self.names) + 1
            row.bot, row.lineup = as_text(row.bot), as_text(row.lineup)
        if self.kind == ".csv":
            return _csv_lines(map(msgspec.structs.astuple, rows)).encode("utf-8", "replace")
        return b"".join([msgspec.json.format(msgspec.json.encode(row), indent=0) + b"\n" for row in rows])
