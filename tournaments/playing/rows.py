"""The rows of `--games-out`, one for each seat of each game, as CSV or as JSON lines."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from dragonwood_tui.engine.scoring import WIN
from tournaments.playing.games import Line

KINDS = (".csv", ".jsonl")
_STYLE = ("attempts", "creatures", "enhancements", "dragons")
COLUMNS = (
    "game",
    "deal",
    "seat",
    "bot",
    "score",
    "win",
    "rank",
    "forfeit",
    "turns",
    *_STYLE,
    "lineup",
    "lineup_game",
)

_TEMPLATES = {
    ".csv": ",".join(["%s"] * len(COLUMNS)) + "\n",
    ".jsonl": "{" + ", ".join(f'"{name}": %s' for name in COLUMNS) + "}\n",
}
_WINS = [repr(twelfths / WIN) for twelfths in range(WIN + 1)]
_NUMBERS = re.compile(rb"(\D*)\d+(\D+)\d+")  # `game` and `deal`
_ENDINGS = {
    ".csv": re.compile(rb',("(?:[^"]|"")*"),(\d+)\r?\n\Z'),
    ".jsonl": re.compile(rb'"lineup": (".*"), "lineup_game": (\d+)\}\r?\n\Z'),
}


def heading(kind: str, names: Iterable[str]) -> bytes:
    """Excel needs a byte-order mark to read any name that is not ASCII."""
    encoding = "utf-8" if all(name.isascii() for name in names) else "utf-8-sig"
    return (",".join(COLUMNS) + "\n").encode(encoding) if kind == ".csv" else b""


def origin(kind: str, row: bytes) -> tuple[bytes, int] | None:
    """A whole row's `lineup` as it is written, and its game's number there, from 0."""
    found = _ENDINGS[kind].search(row, max(0, len(row) - 4000)) if _NUMBERS.match(row) else None
    return (found[1], int(found[2]) - 1) if found else None


def _cell(kind: str, text: str) -> str:
    if kind == ".jsonl":
        return json.dumps(text)
    if text.lstrip().startswith(("=", "+", "-", "@")):  # or a spreadsheet would take it for a formula
        text = f"'{text}"
    plain = not re.search('[",;]', text)  # in some countries a semicolon parts the cells
    return text if plain else '"' + text.replace('"', '""') + '"'


@dataclass(frozen=True)
class Sheet:
    """How one line-up's rows are written."""

    kind: str
    names: tuple[str, ...]
    first: int  # the number of its first game in the whole run

    @cached_property
    def lineup(self) -> str:
        return _cell(self.kind, ",".join(self.names))

    def format(self, lines: list[Line]) -> bytes:
        template, seats, lineup = _TEMPLATES[self.kind], len(self.names), self.lineup
        names = [_cell(self.kind, name) for name in self.names]
        blank = ["" if self.kind == ".csv" else "null"] * (1 + len(_STYLE))
        rows = []
        for game, seat, place, won, rank, forfeit, turns, counts in lines:
            number, (score, *style) = self.first + game, counts or blank
            which = (number, (number - 1) // seats + 1, seat + 1, names[place])
            rows.append(
                template % (*which, score, _WINS[won], rank, int(forfeit), turns, *style, lineup, game + 1)
            )
        return "".join(rows).encode("utf-8", "replace")

    def renumbered(self, row: bytes, game: int) -> bytes:
        """A row of a run that had other line-ups, or fewer games."""
        number = self.first + game
        deal = (number - 1) // len(self.names) + 1
        return _NUMBERS.sub(lambda found: b"%s%d%s%d" % (found[1], number, found[2], deal), row, 1)
