"""Experiments with totals of their own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import dataclass

import pytest

from ai.specs import built_in
from tests.tournaments.bots import MATCH, refuse_launches, write_bot
from tournaments.playing import runner as running
from tournaments.playing import workers as working
from tournaments.playing.runner import Runner
from tournaments.playing.study import Batch, Scoring
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Conditions, Lineup


@dataclass
class Lengths:
    lineup: Lineup

    def play(self, referee, deals):
        numbers = [number for deal in deals for number in referee.games_of(deal)]
        return [(number, referee.play_game(number).game.turns) for number in numbers]


def test_a_study_sees_a_tournaments_games_in_order():
    bots = [built_in()["tuned"], built_in()["eager"]]
    lineups = [Conditions(2, 1).lineup(bots, salt) for salt in (1, 2)]
    advances = []
    with ThreadPoolExecutor(3) as threads:
        workers = Workers()
        workers.executor, workers.size = threads, 3
        runner = Runner(workers, lambda *_: nullcontext(advances.append))
        with runner.counting("Games", 48):
            results = runner.totals([Lengths(each) for each in lineups], 12)
    assert sum(advances) == 48
    for lineup, games in zip(lineups, results, strict=True):
        assert [number for number, _ in games] == list(range(24))
        assert (
            sum(turns for _, turns in games) == Runner(Workers()).totals([Scoring(lineup)], 12)[0].tally.turns
        )


@pytest.mark.parametrize(("refused", "status"), [({2}, 0), ({2, 3}, 1)])
def test_a_study_tries_again_after_a_shortage_and_then_stops(cli, monkeypatch, refused, status):
    launches = refuse_launches(monkeypatch, refused)
    write_bot("mine.py")
    result = cli("tournament", "explain", "mine.py", *MATCH[2:])
    assert result.status == status and len(launches) == 4 - status and "forfeit" not in result.out
    assert ("ran out of processes while running mine.py" in result.err) == status
    assert ("mine.py against tuned, 2 games" in result.out) != status


@pytest.mark.parametrize(
    ("calls", "seconds", "loading", "grows"),
    [
        ([100], 0.01, 0, False),
        ([10_000], 0.01, 0, True),
        ([400], 0.01, 0, True),
        ([400], 0.01, 5, False),  # each new worker would start the bots again
        ([1], 60, 0, False),
        ([50] * 3, 0.01, 0, False),
        ([50] * 20, 0.01, 0, True),  # each is short, but the rest are announced
    ],
)
def test_with_no_jobs_a_pool_starts_only_once_it_would_pay(monkeypatch, calls, seconds, loading, grows):
    def pretend(study, index, deals, *_):
        first = not played
        played.extend(deals)
        return Batch(index, deals, 0, len(deals) * seconds + 0.3 * first, loading * first)

    played, pools = [], []
    monkeypatch.setattr(running, "play_batch", pretend)
    monkeypatch.setattr(working, "cores", lambda: 2)
    monkeypatch.setattr(Workers, "_start_pool", lambda _, jobs: pools.append(jobs))
    runner = Runner(Workers(0))
    with runner.counting("Games", 2 * sum(calls)):
        for deals in calls:
            runner.totals([Scoring(Conditions(2, 1).lineup([built_in()["eager"]] * 2, 1))], deals)
    assert pools == [2] * grows and len(played) == sum(calls)


def test_a_run_that_moves_to_a_pool_gives_the_same_totals(monkeypatch):
    studies = [Scoring(Conditions(2, 1).lineup([built_in()["eager"]] * 2, salt)) for salt in range(6)]
    monkeypatch.setattr(working, "POOL_SECONDS", 0)
    monkeypatch.setattr(working, "cores", lambda: 2)
    with closing(Workers(0)) as workers:
        assert workers.size == 1
        tallies = [scores.tally for scores in Runner(workers).totals(studies, 3)]
        assert workers.size == 2
    assert tallies == [scores.tally for scores in Runner(Workers()).totals(studies, 3)]


def test_a_breakpoint_does_not_hold_up_a_run_with_no_jobs(cli):
    write_bot("mine.py", "breakpoint()")
    assert "use 'tournament check'" in cli("tournament", "match", "mine.py", "eager", "--games", 2).out
