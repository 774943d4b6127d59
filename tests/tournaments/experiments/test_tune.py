"""`tournament tune`"""

import signal
import subprocess
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest

from ai.rules.editing import numbers_in
from ai.specs import built_in
from dragonwood_tui.config.settings import kept_path, load_config
from dragonwood_tui.engine.build import COMPILED
from tests.harness.terminal import DRAGONWOOD
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings, write_config
from tournaments.experiments.tune import RuleSearch, Tuner, TuningOptions
from tournaments.playing.runner import Runner
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Conditions

TUNE = ("tournament", "tune", "--jobs", 1)


def test_tune_improves_a_poor_bot_and_prints_a_table_to_paste(cli):
    result = cli(
        "tournament",
        "tune",
        "reckless",
        "--opponents",
        "eager",
        "--budget",
        6000 if COMPILED else 2400,
        "--jobs",
        1,
    )
    assert result.status == 0 and "fresh games" in result.err
    assert result.err.splitlines()[-1].startswith("reckless-tuned is better than reckless: +")
    assert len(result.out.splitlines()) < 60
    Path("config.toml").write_text(result.out)
    cli("tournament", "match", "reckless-tuned", "reckless", "--games", 200, "--jobs", 1)
    assert standings()["standings"][0]["bot"] == "reckless-tuned"
    cli("tournament", "tune", "eager").refused("no weights")


def test_tune_says_when_its_result_is_no_better(cli):
    result = cli(*TUNE, "tuned", "--only", "dragon", "--generations", 1, "--games", 2, "--opponents", "eager")
    assert "tuned-tuned is no better than tuned" in result.err.splitlines()[-1]


@pytest.mark.skipif(not COMPILED, reason="it plays thousands of games")
def test_a_search_writes_rules_from_blank_and_gives_each_ones_worth(cli):
    result = cli(*TUNE, "blank", "--rules", 3, "--generations", 1, "--games", 20, "--opponents", "eager")
    assert result.err.splitlines()[-1].startswith("blank-tuned is better than blank: +")
    write_config(result.out)
    bot = load_config().bot("blank-tuned")
    assert bot.blank and 0 < len(bot.rules) == " ".join(result.out.split()).count(" Worth ") <= 3
    assert all(float(f"{number:.2g}") == number for rule in bot.rules for number in numbers_in(rule))


@pytest.mark.skipif(not COMPILED, reason="it plays thousands of games")
def test_a_search_drops_a_harmful_rule_to_keep_within_its_limit(cli):
    rules = '{ reload = "hand < size" }, { take = "chance > 0.7", order = "points" }'
    write_config(f'[bots.slow]\nextends = "blank"\nparams = {{ size = 10 }}\nrules = [{rules}]')
    result = cli(*TUNE, "slow", "--rules", 1, "--generations", 1, "--games", 6, "--opponents", "eager")
    (table,) = tomllib.loads(result.out)["bots"].values()
    assert len(table["rules"]) == 1 and "params" not in table and "reload" not in table["rules"][0]


def test_tune_marks_an_opponent_that_the_config_has_redefined(cli):
    write_config('[bots.eager]\nextends = "random"')
    notes = cli(*TUNE, "tuned", "--generations", 1, "--games", 2, "--opponents", "eager,threshold").err
    assert "eager is redefined, and is not the built-in bot." in notes and notes.count("redefined") == 1


def test_what_cannot_be_searched_is_refused(cli):
    cli(*TUNE, "blank").refused("--rules")
    cli(*TUNE, "learned", "--rules", 3).refused("cannot use rules")
    cli(*TUNE, "tuned", "--rules", 3, "--only", "risk").refused("Give one")


def test_tune_keeps_its_best_on_ctrl_c():
    command = [*DRAGONWOOD, "tournament", "tune", "tuned", "--games", "2", "--generations", "9999"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert any("Generation 1 " in line for line in process.stderr)
    process.send_signal(signal.SIGINT)
    out, _ = process.communicate()
    assert process.returncode == 130 and "wound" in tomllib.loads(out)["bots"]["tuned-tuned"]["seats"]["2"]


@pytest.mark.parametrize("budget", [162, 1000, 12_345, 500_000])
@pytest.mark.parametrize("games", [None, 400])
def test_tuning_keeps_within_its_budget(budget, games):
    bot = built_in()["tuned"]
    options = TuningOptions(bot, (bot,) * 3, Conditions(2, 1), step=0.2).lasting(games=games, budget=budget)
    assert 0.9 * budget < options.total <= budget


@pytest.mark.skipif(not COMPILED, reason="it plays hundreds of games")
def test_a_search_for_rules_keeps_within_its_budget():
    bots, games = built_in(), []
    options = TuningOptions(bots["blank"], (bots["eager"],), Conditions(2, 1), 0.2, rules=4).lasting(
        budget=700
    )
    RuleSearch(options).run(Runner(Workers(), lambda *_: nullcontext(games.append)), print)
    assert options.generations == 1 and 600 < sum(games) <= options.total <= 700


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
    tuner = Tuner(TuningOptions(bot, (built_in()["eager"],), Conditions(2, 1), step=0.5))
    assert tuner.start == {"greed": 0.5, "depth": 2}
    assert tuner._bot_at([1.0, 0.2]).table() == {
        "class": "mine.py:Mine",
        "params": {"greed": 1.3, "depth": 3},
    }
