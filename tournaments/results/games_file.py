"""The file of `--games-out`. Rows are added as they come, and put in order when the run stops."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from dragonwood_tui.support.errors import trying_to
from dragonwood_tui.support.files.replacing import CannotWrite, OutputFile
from dragonwood_tui.support.files.writing import is_stream, replacement, sync
from tournaments.playing import rows
from tournaments.playing.rows import RowFormat
from tournaments.playing.tally import Tally
from tournaments.scheduling.schedule import Schedule

_CHUNK = 1 << 20
_MAX_ROW = 1 << 14
_GAME = re.compile(rb"\d+")  # the first number in a row of either kind
_SUMMED = ("turns", "score", "attempts", "creatures", "enhancements")  # their sums tell one run from another


class GamesFile(OutputFile):
    """The file of a run's rows.

    It always holds at least the games of the last checkpoint. A resumed run drops any rows beyond those.
    """

    def __init__(self, path: Path, inputs: Iterable[Path | None], schedule: Schedule) -> None:
        super().__init__(path, inputs)
        self._kind = path.suffix.lower()
        if self._kind not in rows.KINDS:
            raise CannotWrite(path, f"a file of games must end in {' or '.join(rows.KINDS)}")
        if is_stream(path):
            raise CannotWrite(path, "it is not an ordinary file")
        self._schedule = schedule
        self._heading = rows.heading(self._kind, [bot.name for bot in schedule.entrants])
        self._file: BinaryIO | None = None
        self.row_formats = [
            RowFormat(self._kind, lineup.names, blocks)
            for lineup, blocks in zip(schedule.lineups, schedule.blocks, strict=True)
        ]

    def start(self) -> None:
        """Empty the file, for a run that has no games yet."""
        with trying_to(f"write {self.path}"):
            self.make_way()
            self.path.write_bytes(self._heading)

    def cut_back_to(self, tallies: list[Tally], *, losing: bool) -> None:
        """Reduce an earlier run's file to the games of these tallies.

        Raises `CannotWrite`, and leaves the file alone, unless its rows add up to the tallies. It is first
        set aside if the run is `losing` games, or if it has any others that the run will not play again.
        """
        places = {each.lineup: index for index, each in enumerate(self.row_formats)}
        missing = CannotWrite(self.path, "it does not hold the games played so far, as the run wrote them")
        if not self.path.exists():
            raise missing
        seats, last_game = self._schedule.players, self._schedule.games_per_lineup
        kept = [0] * len(tallies)  # rows, by line-up
        sums: list[Counter[str]] = [Counter() for _ in tallies]
        is_own = False  # whether it has rows of these line-ups, even if none is to stay
        with self._rewriting() as (old, new):
            while line := old.readline(_MAX_ROW):
                if (row := rows.parse(self._kind, line)) is None:
                    continue
                index, game = places.get(row.lineup), row.lineup_game
                is_own |= index is not None
                if index is None or game > last_game:
                    losing = True
                elif game == kept[index] // seats + 1 and game <= tallies[index].games:
                    new.write(self.row_formats[index].format([row]))
                    kept[index] += 1
                    for column in _SUMMED:
                        sums[index][column] += getattr(row, column) or 0
            is_own = is_own or self.path.read_bytes() == self._heading
            if not is_own or kept != [tally.games * seats for tally in tallies]:
                raise missing
            if sums != [_sums_of(tally) for tally in tallies]:
                raise CannotWrite(self.path, "it holds the games of another run")
            if losing:
                self.make_way()

    def add(self, data: bytes) -> None:
        """Append some rows."""
        with trying_to(f"write {self.path}"):
            self._file = self._file or self.path.open("ab")
            self._file.write(data)
            self._file.flush()

    def sync(self) -> None:
        """Wait until the rows so far are on the disk."""
        if self._file:
            with trying_to(f"write {self.path}"):
                sync(self._file.fileno())

    def close(self) -> None:
        """Close the file, and put its rows in the order of their games, however the work was split."""
        with trying_to(f"write {self.path}"), self._file or nullcontext():
            self.sync()
        stretches = self._stretches() if len(self.row_formats) > 1 else []
        if stretches == sorted(stretches):
            return
        with self._rewriting() as (old, new):
            for _, start, stop in sorted(stretches):
                old.seek(start)
                for at in range(start, stop, _CHUNK):
                    new.write(old.read(min(_CHUNK, stop - at)))

    def _stretches(self) -> list[list[int]]:
        """Find the stretches of consecutive games: each one's first number, and its start and its end."""
        stretches: list[list[int]] = []
        at, last = len(self._heading), -1
        with trying_to(f"write {self.path}"), self.path.open("rb") as file:
            file.seek(at)
            for line in file:
                if not (line.endswith(b"\n") and (found := _GAME.search(line))):  # a full disk cut it short
                    break
                number = int(found[0])
                if not last <= number <= last + 1:
                    stretches.append([number, at, at])
                at, last = at + len(line), number
                stretches[-1][2] = at
        return stretches

    @contextmanager
    def _rewriting(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """Open the file, and a new one with the heading, which takes its place if all goes well."""
        with trying_to(f"write {self.path}"), replacement(self.path) as new, self.path.open("rb") as old:
            new.write(self._heading)
            yield old, new


def _sums_of(tally: Tally) -> Counter[str]:
    """What the `_SUMMED` columns of a line-up's rows must add up to."""
    sums = Counter({column: sum(getattr(each, column) for each in tally.entrants) for column in _SUMMED[1:]})
    sums["turns"] = tally.turns * len(tally.entrants)
    return sums
