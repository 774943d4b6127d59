"""`tournament tune`"""

import signal
import subprocess
import tomllib
from pathlib import Path

import pytest

from ai.specs import built_in
from dragonwood_tui.config.settings import kept_path, load_config
from dragonwood_tui.engine.build import COMPILED
from tests.harness.terminal import DRAGONWOOD
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings, write_config
from tournaments.experiments.tune import Tuner, TuningOptions
from tournaments.scheduling.schedule import Conditions


def test_tune_improves_a_poor_bot_and_prints_a_table_to_paste(cli):
    result = cli(
        "tournament",
        "tune",
        "reckless",
        "--opponents",
        "eager",
        "--budget",
        12_000 if COMPILED else 2400,
        "--jobs",
        1,
    )
    assert result.status == 0 and "fresh games" in result.err
    Path("config.toml").write_text(result.out)
    cli("tournament", "match", "reckless-tuned", "reckless", "--games", 200, "--jobs", 1)
    assert standings()["standings"][0]["bot"] == "reckless-tuned"
    cli("tournament", "tune", "eager").refused("no weights")


def test_tune_keeps_its_best_on_ctrl_c():
    command = [*DRAGONWOOD, "tournament", "tune", "tuned", "--games", "2", "--generations", "9999"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert "Generation 1 " in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    out, _ = process.communicate()
    assert process.returncode == 130 and "wound" in tomllib.loads(out)["bots"]["tuned-tuned"]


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
    write_config("[tournament]\n" + cli(*tune).out)
    write_config(Path("config.toml").read_text() + cli(*tune).out)
    before = Path("config.toml").read_text()
    assert cli(*tune, "--keep", "--name", "best").status == cli(*tune, "--keep", "--name", "Best").status == 0
    assert load_config().bots.keys() - built_in().keys() == {"cautious-tuned", "cautious-tuned-2", "Best"}
    assert Path("config.toml").read_text() == before
    cli(*tune, "--keep", "--name", "cautious-tuned").refused("already")
    write_config('[bots.best]\nextends = "eager"')
    assert load_config().bot("best").yardstick
    write_config("[tournament]")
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
