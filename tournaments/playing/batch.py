"""The unit of work. A worker, local or on a cluster, imports this and little else."""

import time
from dataclasses import dataclass
from typing import Any

from dragonwood_tui.engine.board import Rules
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes import one_blas_thread
from dragonwood_tui.support.version import build_id
from tournaments.playing.games import Scorer
from tournaments.playing.idle_bots import seated, stand_in
from tournaments.playing.rows import Sheet
from tournaments.scheduling.schedule import Lineup


@dataclass(frozen=True)
class BatchResult:
    totals: dict[str, Any]  # in the shape of `tally.Tally`
    seconds: float
    clocks: list[tuple[int, float, float]]  # by place: the moves timed, their seconds, and the longest
    leads: list[int]  # by deal, if the line-up has sides
    rows: bytes  # for `--games-out`


def play_batch(lineup: Lineup, deals: range, version: str, sheet: Sheet | None = None) -> BatchResult:
    if version != build_id():
        raise Problem(f"A worker has Dragonwood {build_id()}, not {version}. Install the same everywhere.")
    one_blas_thread()
    began, seats = time.perf_counter(), len(lineup.bots)
    with seated(lineup) as bots:
        scorer = Scorer(Rules(seats, lineup.variants), bots, stand_in(seats), list(lineup.sides), bool(sheet))
        scorer.play(lineup.salt, deals)
    rows = sheet.format(scorer.lines or []) if sheet else b""
    clocks = [(int(clock.moves), clock.seconds, clock.longest) for clock in scorer.clocks]
    return BatchResult(scorer.totals(), time.perf_counter() - began, clocks, scorer.leads, rows)
