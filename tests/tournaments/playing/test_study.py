"""Experiments with totals of their own."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from ai.specs import built_in
from dragonwood_tui.support.version import build_id
from tests.tournaments.bots import MATCH, refuse_launches, write_bot
from tournaments.playing import runner
from tournaments.playing.batch import play_batch
from tournaments.playing.study import play_deal
from tournaments.playing.workers import ExecutorWorkers
from tournaments.scheduling.schedule import Conditions, Lineup


@dataclass
class Lengths:
    lineup: Lineup

    def play(self, bots, deals):
        games = [game for deal in deals for game in play_deal(self.lineup, bots, deal)]
        return [(game.number, game.played.game.board.turn) for game in games]


def test_a_study_sees_a_tournaments_games_in_order():
    bots = [built_in()["tuned"], built_in()["eager"]]
    lineups = [Conditions(2, 1).lineup(bots, salt) for salt in (1, 2)]
    advances = []
    with ThreadPoolExecutor(3) as threads:
        workers = ExecutorWorkers(threads, 3)
        results = runner.play_studies([Lengths(each) for each in lineups], 12, workers, advances.append)
    assert sum(advances) == 48
    for lineup, games in zip(lineups, results, strict=True):
        assert [number for number, _ in games] == list(range(24))
        assert sum(turns for _, turns in games) == play_batch(lineup, range(12), build_id()).totals["turns"]


@pytest.mark.parametrize(("refused", "status"), [({2}, 0), ({2, 3}, 1)])
def test_a_study_tries_again_after_a_shortage_and_then_stops(cli, monkeypatch, refused, status):
    launches = refuse_launches(monkeypatch, refused)
    write_bot("mine.py")
    result = cli("tournament", "explain", "mine.py", *MATCH[2:])
    assert result.status == status and len(launches) == 3 and "forfeit" not in result.out
    assert ("ran out of processes while running mine.py" in result.err) == status
    assert ("mine.py against tuned, 2 games" in result.out) != status
