"""`tournament compare`"""

import shutil

import pytest

from saves.store import Store, load
from tests.rigging import FIXTURES
from tests.tournaments.runs import standings, write_config
from tournaments import tournament
from tournaments.playing.runner import Runner

COMPARE = ("tournament", "compare", "--jobs", 1)


@pytest.mark.parametrize(
    "more", ["--players 2", "--players 3", "--players 4", "--players 3 --against eager,tuned,random"]
)
def test_compare_tells_better_from_worse(cli, more):
    for bots, verdict, sign in ((("tuned", "reckless"), "better", 1), (("reckless", "tuned"), "worse", -1)):
        assert f"{bots[0]} is {verdict} than" in cli(*COMPARE, *bots, *more.split()).out.splitlines()[-1]
        data = standings()
        found, (low, high) = data["comparison"], data["comparison"]["interval"]
        assert (
            found["verdict"] == verdict
            and data["tournament"]["complete"]
            and data["tournament"]["games"] < 3000
        )
        assert low < found["difference"] < high and sign * low > 0 and sign * high > 0


def test_twins_meet_the_same_rivals_on_the_same_deals(cli):
    result = cli(
        *COMPARE,
        "twin:risk=0",
        "twin",
        "--against",
        "eager",
        "--margin",
        0.1,
        "--config",
        write_config("[bots.twin]\nrisk = 0"),
    )
    assert "are the same, to within 10 points" in result.out and standings()["comparison"]["difference"] == 0
    one, other = (
        load(Store.default().find(cli("tournament", "game", "standings.toml", n).out.strip())) for n in (5, 7)
    )
    assert one.moves == other.moves and one.names != other.names


def test_an_undecided_comparison_goes_on_to_the_same_result_at_any_jobs(cli):
    bots = ("tuned:risk=0.6", "tuned")
    assert "more games" in cli(*COMPARE, *bots, "--games", 10).out
    assert standings()["comparison"]["verdict"] == "undecided"
    cli(*COMPARE, *bots, "--resume")
    cli(*COMPARE, *bots, "--jobs", 2, "--out", "other.toml")
    assert standings() == standings("other.toml") and standings()["comparison"]["verdict"] == "worse"


@pytest.mark.parametrize("limit", [[], ["--games", 300]])
def test_a_comparison_that_is_near_its_end_expects_too_few_games_to_start_a_pool(cli, monkeypatch, limit):
    expected, counting = [], Runner.counting

    def noting(runner, what, games):
        expected.append(games)
        return counting(runner, what, games)

    monkeypatch.setattr(Runner, "counting", noting)
    monkeypatch.setattr(tournament, "_FORECAST_AFTER", 0)
    cli(*COMPARE, "tuned:risk=0.3", "tuned", *limit)
    games = standings()["tournament"]["games"]
    assert max(expected[-3:]) < games / 5 and max(expected) > games / 2


def test_a_small_margin_that_crashed_in_1_1_0_resumes_to_its_standings(cli):
    shutil.copy(FIXTURES / "journal-small-margin-2.toml", "standings.toml.journal")
    bots = ("tuned:blunder=0.116", "skilled")
    result = cli(*COMPARE, *bots, "--margin", 0.001, "--games", 1668, "--resume")
    assert result.status == 0 and "Undecided after 1,668 games" in result.out
    assert 10**6 < standings()["comparison"]["more_games"] < 10**8
