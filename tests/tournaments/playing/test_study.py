"""Experiments with totals of their own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass

import pytest

from ai.specs import built_in
from tests.tournaments.bots import MATCH, refuse_launches, write_bot
from tournaments.playing.runner import Runner
from tournaments.playing.study import Scoring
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
        runner = Runner(Workers(threads, 3), lambda *_: nullcontext(advances.append))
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
