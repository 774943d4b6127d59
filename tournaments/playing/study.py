"""What a worker does: it plays a batch of a study's deals. A worker imports this and little else.

A study is a line-up and a way to count its games. `Scoring` is a tournament's, and an experiment that counts
other things has its own.
"""

import time
from dataclasses import dataclass
from operator import add
from typing import Generic, Protocol, Self, TypeVar

import msgspec

from ai.external.blame import Shortage
from ai.external.bots import Console
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes.machine import one_blas_thread
from dragonwood_tui.support.version import build_id
from tournaments.playing.games import Scorer
from tournaments.playing.referee import Referee
from tournaments.playing.rows import RowFormat
from tournaments.playing.seating import keep_fewer, seated
from tournaments.playing.tally import Tally, Thinking
from tournaments.scheduling.schedule import Lineup


class Totals(Protocol):
    """What a study counts. Keep to whole numbers, which add up alike however the work was split."""

    def __add__(self, later: Self, /) -> Self:
        """Return the totals of these deals and of the ones that follow them."""


T = TypeVar("T", bound=Totals)
T_co = TypeVar("T_co", bound=Totals, covariant=True)


class Study(Protocol[T_co]):
    """One line-up's part in a run. It and its totals are pickled, to travel between processes."""

    @property
    def lineup(self) -> Lineup:
        """Who plays, and on which deals."""

    def play(self, referee: Referee, deals: range) -> T_co:
        """Have the line-up's referee play these deals, in a worker, and return their totals."""


@dataclass(frozen=True)
class Scores:
    """What a tournament counts."""

    tally: Tally
    clocks: list[Thinking]  # by place
    leads: list[int]  # for each deal of a comparison, how far one side led the other, in twelfths of a win
    rows: bytes  # for `--games-out`

    def __add__(self, later: "Scores") -> "Scores":
        clocks = list(map(add, self.clocks, later.clocks))
        return Scores(self.tally + later.tally, clocks, self.leads + later.leads, self.rows + later.rows)


@dataclass(frozen=True)
class Scoring:
    """The study of who wins. With a `row_format`, it also writes a row for each seat of each game."""

    lineup: Lineup
    row_format: RowFormat | None = None

    def play(self, referee: Referee, deals: range) -> Scores:
        """Play these deals from every seat."""
        scorer = Scorer(referee, self.lineup, keep_rows=bool(self.row_format))
        scorer.play(deals)
        rows = self.row_format.format(scorer.rows) if self.row_format else b""
        tally = msgspec.convert(scorer, Tally, from_attributes=True)
        return Scores(tally, referee.clocks, scorer.leads, rows)


@dataclass(frozen=True)
class Batch(Generic[T]):
    """Some deals of one study, as a worker sends them back."""

    index: int  # of the study
    deals: range
    totals: T
    seconds: float  # of play
    loading: float  # the seconds that users' bots took to start, besides


def play_batch(study: Study[T], index: int, deals: range, console: Console, version: str) -> Batch[T]:
    """Seat a study's bots, and play some of its deals. `version` is the caller's `build_id()`.

    If the machine runs short, the idle bots are closed and the batch starts again. A second shortage stops
    the run.
    """
    if version != build_id():
        raise Problem(f"A worker has Dragonwood {build_id()}, not {version}. Install the same everywhere.")
    one_blas_thread()

    def attempt() -> Batch[T]:
        with seated(study.lineup, console) as seats:
            began = time.perf_counter()
            totals = study.play(seats.referee, deals)
            return Batch(index, deals, totals, time.perf_counter() - began - seats.loading, seats.loading)

    try:
        return attempt()
    except Shortage:
        keep_fewer()
        return attempt()
