import random
from collections import Counter
from pathlib import Path

import pytest

from ai.specs import built_in
from dragonwood_tui.config.settings import kept_path, load_config
from saves.store import Store, load
from tests.harness.coverage import seat_coverage
from tests.tournaments.bots import write_bot
from tests.tournaments.scheduling.test_fairness import standings
from tournaments.experiments.tuning import Tuner, TuningOptions
from tournaments.scheduling import sequential
from tournaments.scheduling.schedule import Conditions

COMPARE = ("tournament", "compare", "--jobs", 1)


def test_a_seats_interval_counts_a_deal_once():
    assert 0.9 <= seat_coverage("eager eager", 40, runs=200) <= 0.99


def test_looking_all_the_time_seldom_finds_a_difference_that_is_not_there():
    chance, wrong = random.Random(1), 0
    for _ in range(100):
        counts, verdict = Counter(), "undecided"
        while verdict == "undecided" and (deals := counts.total()) < 1000:
            counts.update(chance.choices([-1.0, 0.0, 0.0, 1.0], k=sequential.next_look(deals) - deals))
            verdict = sequential.verdict(counts, 0.01)
        wrong += verdict != "undecided"
    assert wrong <= 5
    low, high = sequential.interval({1.0: 360, 0.0: 480, -1.0: 160})
    assert 0.1 < low < 0.2 - 1.96 * 0.0219 and 0.2 + 1.96 * 0.0219 < high < 0.3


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
        config("[bots.twin]\nrisk = 0"),
    )
    assert "are the same, to within 10 points" in result.out and standings()["comparison"]["difference"] == 0
    one, other = (
        load(Store.default().find(cli("tournament", "game", "standings.toml", n).out.strip())) for n in (5, 7)
    )
    assert one.moves == other.moves and one.names != other.names


def config(text):
    Path("config.toml").write_text(text)
    return "config.toml"


def test_an_undecided_comparison_goes_on_to_the_same_result_at_any_jobs(cli):
    bots = ("tuned:risk=0.6", "tuned")
    assert "more games" in cli(*COMPARE, *bots, "--games", 10).out
    assert standings()["comparison"]["verdict"] == "undecided"
    cli(*COMPARE, *bots, "--resume")
    cli(*COMPARE, *bots, "--jobs", 2, "--out", "other.toml")
    assert standings() == standings("other.toml") and standings()["comparison"]["verdict"] == "worse"


def test_sweep_finds_the_peak(cli):
    result = cli("tournament", "sweep", "tuned", "reload", -3, 3, "--steps", 3, "--games", 40, "--jobs", 1)
    assert "Best here: reload = 0" in result.out and result.out.count("█") == 4
    cli("tournament", "sweep", "tuned", "relaod", 0, 1).refused("Did you mean 'reload'")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tuned:risk", "risk=0.5"),
        ("tuned:risk=x", "a number"),
        ("eager:risk=1", "no weights"),
        ("tuned:class=a.py", "unknown"),
        ("tunde:risk=1", "'tuned'"),
    ],
)
def test_a_misnamed_bot_is_explained(cli, name, cause):
    cli("tournament", "match", name, "eager").refused(cause)


def test_a_users_own_name_wins_over_changed_weights():
    config('[bots."tuned:risk=1"]\nextends = "eager"')
    assert (
        load_config().bot("tuned:risk=1").yardstick
        and load_config().bot("tuned:risk=2").weights[4]["risk"] == 2
    )


@pytest.mark.parametrize("budget", [162, 1000, 12_345, 500_000])
@pytest.mark.parametrize("games", [None, 400])
def test_tuning_keeps_within_its_budget(budget, games):
    bot = built_in()["tuned"]
    assert (
        0.9 * budget
        < TuningOptions.of(bot, (bot,) * 3, Conditions(2, 1), step=0.2, games=games, budget=budget).total
        <= budget
    )


def test_a_kept_result_never_breaks_the_config(cli):
    tune = (
        "tournament",
        "tune",
        "cautious",
        "--generations",
        1,
        "--games",
        2,
        "--opponents",
        "eager",
        "--jobs",
        1,
    )
    config("[tournament]\n" + cli(*tune).out)
    config(Path("config.toml").read_text() + cli(*tune).out)
    before = Path("config.toml").read_text()
    assert cli(*tune, "--keep", "--name", "best").status == cli(*tune, "--keep", "--name", "Best").status == 0
    assert list(load_config().bots)[-3:] == ["cautious-tuned", "cautious-tuned-2", "Best"]
    assert Path("config.toml").read_text() == before
    cli(*tune, "--keep", "--name", "cautious-tuned").refused("already")
    config('[bots.best]\nextends = "eager"')
    assert load_config().bot("best").yardstick
    config("[tournament]")
    assert cli("bots", "--forget", "best").status == 0 and "best" not in kept_path().read_text().lower()
    failed = cli(*tune, "--cluster", "127.0.0.1")
    assert failed.status == 2 and not failed.out


def test_tune_fits_a_classs_params(cli):
    write_bot("mine.py", more="def __init__(self, greed=0.5, depth=2, name='x'): pass")
    bot = load_config().bot("mine.py")
    tuner = Tuner(
        TuningOptions.of(bot, (built_in()["eager"],), Conditions(2, 1), step=0.5, generations=1, games=2)
    )
    assert tuner.start == {"greed": 0.5, "depth": 2}
    assert tuner._bot_at([1.0, 0.2]).table() == {
        "class": "mine.py:Mine",
        "params": {"greed": 1.3, "depth": 3},
    }
