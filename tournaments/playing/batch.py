"""A batch of deals, which is the unit of work. A worker imports this and little else."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from ai.bot import Bot
from ai.external.shortage import Shortage
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes.machine import one_blas_thread
from dragonwood_tui.support.version import build_id
from tournaments.playing.games import Scorer
from tournaments.playing.idle_bots import make_room, seated, stand_in
from tournaments.playing.rows import RowFormat
from tournaments.scheduling.schedule import Lineup

T = TypeVar("T")


@dataclass(frozen=True)
class BatchResult:
    """What a worker sends back for one batch of deals."""

    totals: dict[str, Any]  # in the shape of `tally.Tally`
    seconds: float
    clocks: list[tuple[int, float, float]]  # for each bot: the moves timed, their seconds, and the longest
    leads: list[int]  # for each deal of a comparison, how far one side led the other, in twelfths of a win
    rows: bytes  # for `--games-out`


def play_with_bots(lineup: Lineup, version: str, play: Callable[[list[Bot]], T]) -> tuple[T, float]:
    """Seat a line-up's bots in this worker, and return what `play` makes of them and the seconds it took.

    `version` is the caller's `build_id()`, which must be this worker's too. If the machine runs short, the
    idle bots are closed and `play` is called again. A second shortage stops the run.
    """
    if version != build_id():
        raise Problem(f"A worker has Dragonwood {build_id()}, not {version}. Install the same everywhere.")
    one_blas_thread()

    def attempt() -> tuple[T, float]:
        began = time.perf_counter()
        with seated(lineup) as bots:
            result = play(bots)
        return result, time.perf_counter() - began

    try:
        return attempt()
    except Shortage:
        make_room()
        return attempt()


def play_batch(
    lineup: Lineup, deals: range, version: str, row_format: RowFormat | None = None
) -> BatchResult:
    """Play some of a line-up's deals, with rows if there is a `row_format`."""

    def play(bots: list[Bot]) -> tuple[Scorer, bytes]:
        sides = list(lineup.sides)
        scorer = Scorer(lineup.rules(), bots, stand_in(len(bots)), sides, keep_results=bool(row_format))
        scorer.play(lineup.salt, deals)
        return scorer, row_format.format(scorer.seat_results or []) if row_format else b""

    (scorer, rows), seconds = play_with_bots(lineup, version, play)
    clocks = [(int(clock.moves), clock.seconds, clock.longest) for clock in scorer.clocks]
    return BatchResult(scorer.totals(), seconds, clocks, scorer.leads, rows)
