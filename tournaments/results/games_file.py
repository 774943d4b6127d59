"""The file of `--games-out`. Rows are added as they come, and put in order when the run stops."""

import shutil
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.files.replacing import CannotWrite
from dragonwood_tui.support.files.writing import is_stream, replace_file, sync
from tournaments.playing import rows
from tournaments.playing.rows import RowFormat
from tournaments.playing.tally import Tally
from tournaments.scheduling.schedule import Schedule, block_with

_CHUNK = 1 << 20
_MAX_ROW = 1 << 14
_SUMMED = ("turns", "score", "attempts", "creatures", "enhancements")  # their sums tell one run from another


def check_games_path(path: Path) -> None:
    """Refuse a path that cannot take a run's rows."""
    if path.suffix.lower() not in rows.KINDS:
        raise CannotWrite(path, f"a file of games must end in {' or '.join(rows.KINDS)}")
    if is_stream(path):
        raise CannotWrite(path, "it is not an ordinary file")


class GamesFile:
    """Writes a run's rows to a file, whose path has passed `check_games_path`.

    It always holds at least the games of the last checkpoint. A resumed run drops any rows beyond those.
    """

    def __init__(self, path: Path, schedule: Schedule) -> None:
        self.path = path
        self.kind = path.suffix.lower()
        self.seats = schedule.players
        self.heading = rows.heading(self.kind, [bot.name for bot in schedule.entrants])
        self.row_formats = [
            RowFormat(self.kind, lineup.names, blocks)
            for lineup, blocks in zip(schedule.lineups, schedule.blocks, strict=True)
        ]
        self.rows = [0] * len(self.row_formats)  # in the file, by line-up
        # For each block of games, by its first number, the offsets at which its stretches of rows start and
        # stop, in turn.
        self.spans = {
            number: array("q") for number in sorted(b.number for own in schedule.blocks for b in own)
        }
        self.size = len(self.heading)
        self.file: BinaryIO | None = None

    def start(self) -> None:
        """Empty the file, for a run that has no games yet."""
        with self._writing():
            self.path.write_bytes(self.heading)

    def keep(self, tallies: list[Tally]) -> None:
        """Reduce an earlier run's file to the games of these tallies.

        Raises `CannotWrite`, and leaves the file alone, unless its rows add up to the tallies.
        """
        places = {each.lineup: index for index, each in enumerate(self.row_formats)}
        missing = CannotWrite(self.path, "it does not hold the games played so far, as the run wrote them")
        if not self.path.exists():
            raise missing
        sums: list[Counter[str]] = [Counter() for _ in tallies]
        with self._replacing() as new, self.path.open("rb") as old:
            while line := old.readline(_MAX_ROW):
                if (row := rows.parse(self.kind, line)) is None or row["lineup"] not in places:
                    continue
                index = places[row["lineup"]]
                game = self.rows[index] // self.seats
                if row["lineup_game"] == game + 1 and game < tallies[index].games:
                    for column in _SUMMED:
                        sums[index][column] += row[column] or 0
                    self._count_rows(index, 1, new.write(self.row_formats[index].rewritten(row)))
            if self.rows != [tally.games * self.seats for tally in tallies]:
                raise missing
            if sums != [_sums_of(tally) for tally in tallies]:
                raise CannotWrite(self.path, "it holds the games of another run")

    def add(self, index: int, data: bytes) -> None:
        """Append some rows of the line-up with this index."""
        with self._writing():
            if self.file is None:
                self.file = self.path.open("ab")
            self.file.write(data)
            self.file.flush()
        if len(self.row_formats[index].blocks) == 1:
            self._count_rows(index, data.count(b"\n"), len(data))
        else:
            for line in data.splitlines(keepends=True):
                self._count_rows(index, 1, len(line))

    def _count_rows(self, index: int, count: int, length: int) -> None:
        """Record that a line-up's next rows, which are all of one block, were just written."""
        self._add_span(
            block_with(self.row_formats[index].blocks, self.rows[index] // self.seats).number, length
        )
        self.rows[index] += count

    def _add_span(self, block: int, length: int) -> None:
        """Record that this many bytes of a block's rows were just written at the end of the file."""
        spans, start = self.spans[block], self.size
        self.size += length
        if spans and spans[-1] == start:
            spans[-1] = self.size
        else:
            spans.extend((start, self.size))

    def sync(self) -> None:
        """Wait until the rows so far are on the disk."""
        if self.file:
            with self._writing():
                sync(self.file.fileno())

    def close(self) -> None:
        """Close the file, and put its rows in the order of their games, however the work was split."""
        with self._writing():
            file, self.file = self.file, None
            if file:
                with file:
                    sync(file.fileno())
        edges = [edge for spans in self.spans.values() for edge in spans]
        if edges != sorted(edges):
            self._sort()

    def _sort(self) -> None:
        """Write the file again, with one block after another."""
        with self._replacing() as new, self.path.open("rb") as old:
            self.size = len(self.heading)
            for block, spans in self.spans.items():
                self.spans[block] = array("q")
                for start, stop in zip(spans[::2], spans[1::2], strict=True):
                    old.seek(start)
                    for at in range(start, stop, _CHUNK):
                        self._add_span(block, new.write(old.read(min(_CHUNK, stop - at))))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Problem(f"Cannot write {self.path}: {cause(error)}.") from error

    @contextmanager
    def _replacing(self) -> Iterator[BinaryIO]:
        """Open a new file that has the heading, and put it in the old one's place if all goes well."""
        path = self.path.resolve()
        temporary = path.with_name(f".{path.name[:100]}.tmp")
        with self._writing():
            try:
                with temporary.open("wb") as new:
                    with suppress(OSError):  # some drives have no permissions
                        shutil.copymode(path, temporary)
                    new.write(self.heading)
                    yield new
                    new.flush()
                    sync(new.fileno())
                replace_file(temporary, path)
            finally:
                temporary.unlink(missing_ok=True)


def _sums_of(tally: Tally) -> Counter[str]:
    """What the `_SUMMED` columns of a line-up's rows must add up to."""
    sums = Counter({column: sum(getattr(each, column) for each in tally.entrants) for column in _SUMMED[1:]})
    sums["turns"] = tally.turns * len(tally.entrants)
    return sums
