"""A batch of deals, which is the unit of work. A worker imports this and little else."""

import time
from dataclasses import dataclass
from typing import Any

from ai.users.shortage import Shortage
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes import one_blas_thread
from dragonwood_tui.support.version import build_id
from tournaments.playing.games import Scorer
from tournaments.playing.idle_bots import make_room, seated, stand_in
from tournaments.playing.rows import RowFormat
from tournaments.scheduling.schedule import Lineup


@dataclass(frozen=True)
class BatchResult:
    """What a worker sends back for one batch of deals."""

    totals: dict[str, Any]  # in the shape of `tally.Tally`
    seconds: float
    clocks: list[tuple[int, float, float]]  # for each bot: the moves timed, their seconds, and the longest
    leads: list[int]  # for each deal of a comparison, how far one side led the other, in twelfths of a win
    rows: bytes  # for `--games-out`


def prepare_worker(version: str) -> None:
    """Get this process ready for a batch. Raises `Problem` unless its `build_id()` is `version`."""
    if version != build_id():
        raise Problem(f"A worker has Dragonwood {build_id()}, not {version}. Install the same everywhere.")
    one_blas_thread()


def play_batch(
    lineup: Lineup, deals: range, version: str, row_format: RowFormat | None = None
) -> BatchResult:
    """Play some of a line-up's deals, with rows if there is a `row_format`.

    `version` is the caller's `build_id()`, which must be this worker's too. If the machine runs short, the
    batch is played again without the idle bots, and a second shortage stops the run.
    """
    prepare_worker(version)
    try:
        return _play(lineup, deals, row_format)
    except Shortage:
        make_room()
        return _play(lineup, deals, row_format)


def _play(lineup: Lineup, deals: range, row_format: RowFormat | None) -> BatchResult:
    began, seats = time.perf_counter(), len(lineup.bots)
    with seated(lineup) as bots:
        scorer = Scorer(
            lineup.rules(),
            bots,
            stand_in(seats),
            list(lineup.sides),
            keep_results=bool(row_format),
        )
        scorer.play(lineup.salt, deals)
    rows = row_format.format(scorer.seat_results or []) if row_format else b""
    clocks = [(int(clock.moves), clock.seconds, clock.longest) for clock in scorer.clocks]
    return BatchResult(scorer.totals(), time.perf_counter() - began, clocks, scorer.leads, rows)
