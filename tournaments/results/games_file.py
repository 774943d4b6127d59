"""The file of `--games-out`. Rows are added as they come, and put in order when the run stops."""

import os
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.writing import sync
from tournaments.playing import rows
from tournaments.playing.rows import RowFormat
from tournaments.playing.tally import Tally
from tournaments.scheduling.schedule import Schedule

_CHUNK = 1 << 20
_MAX_ROW = 1 << 14


class GamesFile:
    """Writes a run's rows to a file.

    The file always holds at least the games of the journal. A resumed run drops any rows beyond those.
    """

    def __init__(self, path: Path, schedule: Schedule) -> None:
        self.path = path
        self.kind = path.suffix.lower()
        if self.kind not in rows.KINDS:
            raise BadInput(f"--games-out {path} must end in {' or '.join(rows.KINDS)}.")
        if path.exists() and not path.is_file():
            raise BadInput(f"--games-out {path} is not an ordinary file. Name one, like games.csv.")
        if not os.access(path if path.exists() else path.resolve().parent, os.W_OK):
            raise BadInput(f"Cannot write {path}. Choose another --games-out.")
        self.heading = rows.heading(self.kind, [bot.name for bot in schedule.entrants])
        self.row_formats = [
            RowFormat(self.kind, lineup.names, schedule.number(index, 0))
            for index, lineup in enumerate(schedule.lineups)
        ]
        # For each line-up, the offsets at which its stretches of rows start and stop, in turn.
        self.spans = [array("q") for _ in self.row_formats]
        self.size = len(self.heading)
        self.file: BinaryIO | None = None

    def keep(self, tallies: list[Tally]) -> None:
        """Reduce an earlier run's file to the games of these tallies, with this run's numbers."""
        places = {
            each.lineup.encode("utf-8", "replace"): index for index, each in enumerate(self.row_formats)
        }
        missing = BadInput(
            f"{self.path} does not hold the games played so far. Name the run's own, or drop --games-out."
        )
        if not self.path.exists():
            raise missing
        kept: Counter[int] = Counter()  # rows, by line-up
        with self._replacing() as new, self.path.open("rb") as old:
            while row := old.readline(_MAX_ROW):
                lineup, game = rows.origin(self.kind, row) or (b"", 0)
                if (index := places.get(lineup)) is None:
                    continue
                next_game = kept[index] // len(tallies[index].entrants)
                if game == next_game and game < tallies[index].games:
                    kept[index] += 1
                    self._add_span(index, new.write(self.row_formats[index].renumbered(row, game)))
            if any(kept[index] != tally.games * len(tally.entrants) for index, tally in enumerate(tallies)):
                raise missing

    def add(self, index: int, data: bytes) -> None:
        """Append some rows of the line-up with this index."""
        with self._writing():
            if self.file is None:
                fresh = self.size == len(self.heading)
                self.file = self.path.open("wb" if fresh else "ab")
                if fresh:
                    self.file.write(self.heading)
            self.file.write(data)
            self.file.flush()
        self._add_span(index, len(data))

    def _add_span(self, index: int, length: int) -> None:
        """Record that this many bytes of a line-up's rows were just written at the end of the file."""
        spans, start = self.spans[index], self.size
        self.size += length
        if spans and spans[-1] == start:
            spans[-1] = self.size
        else:
            spans.extend((start, self.size))

    def sync(self) -> None:
        """Wait until the rows so far are on the disk."""
        if self.file:
            sync(self.file.fileno())

    def close(self) -> None:
        """Close the file, and put its rows in the order of their games, however the work was split."""
        with self._writing():
            file, self.file = self.file, None
            if file:
                with file:
                    sync(file.fileno())
        edges = [edge for spans in self.spans for edge in spans]
        if edges != sorted(edges):
            self._sort()

    def _sort(self) -> None:
        """Write the file again, with one line-up after another."""
        with self._replacing() as new, self.path.open("rb") as old:
            self.size = len(self.heading)
            for index, spans in enumerate(self.spans):
                self.spans[index] = array("q")
                for start, stop in zip(spans[::2], spans[1::2], strict=True):
                    old.seek(start)
                    for at in range(start, stop, _CHUNK):
                        self._add_span(index, new.write(old.read(min(_CHUNK, stop - at))))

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
                    new.write(self.heading)
                    yield new
                    new.flush()
                    sync(new.fileno())
                temporary.replace(path)
            finally:
                temporary.unlink(missing_ok=True)
