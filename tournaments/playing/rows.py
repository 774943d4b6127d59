"""The rows of `--games-out`, one for each seat of each game, as CSV or as JSON lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.games import SeatResult

KINDS = (".csv", ".jsonl")
COLUMNS = (
    *("game", "deal", "seat", "bot", "score", "win", "rank", "forfeit", "turns"),
    *("attempts", "creatures", "enhancements", "dragons", "lineup", "lineup_game"),
)

_JsonRow = msgspec.defstruct("_JsonRow", COLUMNS)
_GAME_AND_DEAL = re.compile(rb"(\D*)\d+(\D+)\d+")  # the first two columns
_LINEUP_AND_GAME = {  # the last two
    ".csv": re.compile(rb',("(?:[^"]|"")*"),(\d+)\r?\n\Z'),
    ".jsonl": re.compile(rb'"lineup": (".*"), "lineup_game": (\d+)\}\r?\n\Z'),
}


def heading(kind: str, names: Iterable[str]) -> bytes:
    """Return what a file of this kind starts with, given the names of all its bots.

    Excel needs a byte-order mark to read any name that is not ASCII.
    """
    encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
    return _csv_lines([COLUMNS]).encode(encoding) if kind == ".csv" else b""


def origin(kind: str, row: bytes) -> tuple[bytes, int] | None:
    """Return a row's `lineup` as written and its game's number there, from 0. None if it is cut short."""
    found = _LINEUP_AND_GAME[kind].search(row, max(0, len(row) - 4000)) if _GAME_AND_DEAL.match(row) else None
    return (found[1], int(found[2]) - 1) if found else None


def _csv_lines(rows: Iterable[Sequence[object]]) -> str:
    # In some countries a semicolon separates cells, so a name with one must be quoted. The csv module
    # quotes any cell that holds a character of the line terminator.
    text = io.StringIO()
    csv.writer(text, lineterminator=";\n").writerows(rows)
    return text.getvalue().replace(";\n", "\n")


def _csv_text(name: str) -> str:
    """Keep a spreadsheet from taking a name for a formula."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name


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
    first: int  # the number of its first game in the whole run

    @cached_property
    def lineup(self) -> str:
        """The `lineup` column as it stands in the file."""
        names = ",".join(self.names)
        return (
            _csv_lines([[_csv_text(names)]]).removesuffix("\n") if self.kind == ".csv" else json.dumps(names)
        )

    def format(self, results: list[SeatResult]) -> bytes:
        """Write a row for each result."""
        rows = self._rows(results)
        return _csv_lines(rows).encode("utf-8", "replace") if self.kind == ".csv" else _json_lines(rows)

    def _rows(self, results: list[SeatResult]) -> Iterator[tuple[Any, ...]]:
        """Yield each result's values, in the order of COLUMNS."""
        as_text = _csv_text if self.kind == ".csv" else _json_text
        names, lineup = [as_text(name) for name in self.names], as_text(",".join(self.names))
        for result in results:
            number, scored = self.first + result.game, result.scored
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

    def renumbered(self, row: bytes, game: int) -> bytes:
        """Give this run's game and deal numbers to a row from a run with other line-ups, or fewer games."""
        number = self.first + game
        deal = self._deal_of(number)
        return _GAME_AND_DEAL.sub(lambda found: b"%s%d%s%d" % (found[1], number, found[2], deal), row, 1)
