"""Keeps what the coach has worked out about games, so that no move is graded twice.

There is one file for each deal. It files each grade under the moves that led to it, so a take-back, a renamed
save and a game played on from another all find whatever still holds. It is only a cache: a file that is
damaged, stale or cannot be written costs nothing but time.
"""

import hashlib
import zlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import msgspec

from ai.coach.review import GradedMove, Script
from dragonwood_tui.support.files.writing import write_atomically

DEALS_KEPT = 500  # of under 10 kB for a game
GRADES_A_DEAL = 2000  # a dozen whole games


class _Contents(msgspec.Struct):
    coach: str  # who did the grading: see `grading.coach_id`
    grades: dict[str, GradedMove] = {}  # by `_history_keys`, the oldest first
    games: dict[str, list[str]] = {}  # the moves of bots' games of this deal, by their line-up


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def deal_key(script: Script) -> str:
    """Return a name for a game's deal, which does not give its seed away."""
    return _digest(repr((script.packed_rules, script.seed, script.first)))


def _history_keys(script: Script) -> list[str]:
    """Return a key for the opening, and for the position after each move. Each depends on all before it."""
    return list(accumulate(script.moves, lambda key, move: _digest(key + move), initial=deal_key(script)))


class CachedDeal:
    """What one coach has worked out about a deal, in the `.analysis` folder of a player or a server."""

    def __init__(self, folder: Path, deal: str, coach: str) -> None:
        self.path = folder / ".analysis" / deal
        self._contents = _Contents(coach)
        with suppress(OSError, zlib.error, msgspec.DecodeError):  # zlib's checksum finds any damage
            found = msgspec.msgpack.decode(zlib.decompress(self.path.read_bytes()), type=_Contents)
            if found.coach == coach:
                self._contents = found

    def grades(self, script: Script) -> dict[int, GradedMove]:
        """Return the grades that are kept for a game, by the move's number. The opening's number is 0."""
        kept = self._contents.grades
        return {number: kept[key] for number, key in enumerate(_history_keys(script)) if key in kept}

    def add_grades(self, script: Script, grades: Mapping[int, GradedMove]) -> None:
        """Keep more of a game's grades. Past the limit, those of the deal's other games are dropped first."""
        keys = _history_keys(script)
        kept = self._contents.grades | {keys[number]: grade for number, grade in grades.items()}
        kept |= {key: kept.pop(key) for key in keys if key in kept}
        self._contents.grades = dict(list(kept.items())[-max(GRADES_A_DEAL, len(keys)) :])
        self._write()

    def game(self, line_up: str) -> list[str] | None:
        """Return the moves with which these bots played the deal, if they are kept."""
        return self._contents.games.get(line_up)

    def add_game(self, line_up: str, moves: list[str]) -> None:
        """Keep the moves with which these bots played the deal."""
        self._contents.games[line_up] = moves
        self._write()

    def _write(self) -> None:
        with suppress(OSError):
            is_new = not self.path.exists()
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(self.path, zlib.compress(msgspec.msgpack.encode(self._contents)), durable=False)
            if is_new:
                files = sorted(self.path.parent.iterdir(), key=lambda path: path.stat().st_mtime_ns)
                for path in files[:-DEALS_KEPT]:
                    path.unlink()
