"""The rows of `--games-out`, one for each seat of each game, as CSV or as JSON lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.games import SeatResult
from tournaments.scheduling.schedule import Block, number_in

KINDS = (".csv", ".jsonl")
COLUMNS = (
    *("game", "deal", "seat", "bot", "score", "win", "rank", "forfeit", "turns"),
    *("attempts", "creatures", "enhancements", "dragons", "lineup", "lineup_game"),
)

_JsonRow = msgspec.defstruct("_JsonRow", COLUMNS)
_NUMBERS = [column for column in COLUMNS if column not in ("bot", "win", "lineup")]  # the whole ones

# Where a spreadsheet would start a formula. One that splits on semicolons ignores the quotes round a cell.
_FORMULA = re.compile(r'^(?=\s*[-=+@])|(?<=;)(?=[\s"]*[-=+@])')

Row = dict[str, Any]  # by column


def heading(kind: str, names: Iterable[str]) -> bytes:
    """Return what a file of this kind starts with, given the names of all its bots.

    Excel needs a byte-order mark to read any name that is not ASCII.
    """
    encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
    return _csv_lines([COLUMNS]).encode(encoding) if kind == ".csv" else b""


def parse(kind: str, line: bytes) -> Row | None:
    """Read a row back, or return None if the line is cut short or is anything else.

    Names stay as they are written, except that they are guarded against formulas as they would be today.
    """
    try:
        if kind == ".csv":
            row: Row = dict(zip(COLUMNS, next(csv.reader([line.decode()])), strict=True))
            row["bot"], row["lineup"] = _csv_text(row["bot"]), _csv_text(row["lineup"])
        else:
            row = msgspec.structs.asdict(msgspec.json.decode(line, type=_JsonRow))
        row |= {column: None if row[column] in (None, "") else int(row[column]) for column in _NUMBERS}
    except (ValueError, TypeError, csv.Error, msgspec.DecodeError):
        return None
    return row if line.endswith(b"\n") and isinstance(row["lineup"], str) else None


def _csv_lines(rows: Iterable[Sequence[object]]) -> str:
    # In some countries a semicolon separates cells, so a name with one must be quoted. The csv module
    # quotes any cell that holds a character of the line terminator.
    text = io.StringIO()
    csv.writer(text, lineterminator=";\n").writerows(rows)
    return text.getvalue().replace(";\n", "\n")


def _csv_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return _FORMULA.sub("'", name)


def _json_lines(rows: Iterable[Sequence[object]]) -> bytes:
    encode, space_out = msgspec.json.encode, msgspec.json.format
    return b"".join([space_out(encode(_JsonRow(*row)), indent=0) + b"\n" for row in rows])


def _json_text(name: str) -> msgspec.Raw:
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

    def format(self, results: list[SeatResult]) -> bytes:
        """Write a row for each result."""
        return self._lines(self._rows(results))

    def _lines(self, rows: Iterable[Sequence[object]]) -> bytes:
        return _csv_lines(rows).encode("utf-8", "replace") if self.kind == ".csv" else _json_lines(rows)

    def _rows(self, results: list[SeatResult]) -> Iterator[tuple[Any, ...]]:
        """Yield each result's values, in the order of COLUMNS."""
        as_text = _csv_text if self.kind == ".csv" else _json_text
        names, lineup = [as_text(name) for name in self.names], as_text(",".join(self.names))
        number = 0
        for result in results:
            if result.seat == 0:
                number = number_in(self.blocks, result.game)
            scored = result.scored
            yield (
                number,
                self._deal_of(number),
                result.seat + 1,
                names[result.entrant],
                result.score if scored else None,
                result.win / WIN,
                result.rank,
                int(result.forfeited),
                result.turns,
                result.attempts if scored else None,
                result.creatures if scored else None,
                result.enhancements if scored else None,
                result.dragons if scored else None,
                lineup,
                result.game + 1,
            )

    def _deal_of(self, number: int) -> int:
        return (number - 1) // len(self.names) + 1

    def rewritten(self, row: Row) -> bytes:
        """Write a row that `parse` read, with this run's numbers for its game and its deal."""
        number = number_in(self.blocks, row["lineup_game"] - 1)
        row = row | {"game": number, "deal": self._deal_of(number)}
        if self.kind != ".csv":
            row |= {column: _json_text(row[column]) for column in ("bot", "lineup")}
        return self._lines([[row[column] for column in COLUMNS]])
