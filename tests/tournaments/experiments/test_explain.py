"""`tournament explain`"""

import json
import re
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from ai import specs
from ai.coach.habits import Habit
from ai.coach.remedies import CURES, Remedy, remedies_for
from ai.rules.rule import Rule
from dragonwood_tui.config.settings import load_config
from dragonwood_tui.engine.build import COMPILED
from tests.tournaments.bots import write_bot
from tests.tournaments.experiments.flawed import Flawed
from tournaments.experiments import explain as explaining
from tournaments.experiments.explain import Plan, explain
from tournaments.playing import seating
from tournaments.playing.runner import Runner
from tournaments.playing.workers import Workers
from tournaments.scheduling.schedule import Conditions

pytestmark = pytest.mark.skipif(not COMPILED, reason="it plays hundreds of games")

EXPLAIN = ("tournament", "explain", "--jobs", 1)
GAMBLER = '[bots.gambler]\nrules = [{ take = "chance < 0.3" }]\n'
# `tuned` seldom holds a one-use enhancement or loses by a dragon, so those flaws are planted in `learned`.
RARE = {Habit.ENDS_BEHIND: ("learned", 60), Habit.WASTES_BOOSTS: ("learned", 30)}
SLIGHT = {Habit.SKIPS_ENHANCEMENTS, Habit.WAITS, Habit.WRONG_TARGET, Habit.WRONG_CARDS, Habit.DISCARDS}


def habits_in(file):
    return tomllib.loads(Path(file).read_text())["habits"]


@pytest.mark.parametrize("habit", Habit)
def test_a_planted_flaw_is_named_first(habit, monkeypatch):
    base, games = RARE.get(habit, ("tuned", 60 if habit in SLIGHT else 16))
    flawed, make_bot = specs.BotSpec("flawed", yardstick="flawed"), seating.make_bot

    def plant(spec, seats):
        return Flawed(habit.name.lower(), base) if spec is flawed else make_bot(spec, seats)

    monkeypatch.setattr(seating, "make_bot", plant)
    plan = Plan(flawed, [specs.built_in()["tuned"]], Conditions(2, 5), games)
    first = explain(plan, Runner(Workers())).findings[0]
    assert first.habit is habit and first.clear_extra


@pytest.mark.parametrize("name", ["tuned", "blank"])
def test_every_remedy_makes_a_changed_bot(name):
    bot = specs.built_in()[name]
    assert set(CURES) == set(Habit)
    for habit in Habit:
        for remedy in remedies_for(habit, bot, 3):
            assert specs.resolve({"x": remedy.applied_to(bot).table()})["x"].table() != bot.table()


def test_only_a_remedy_that_helps_against_the_rival_is_printed(monkeypatch):
    """Any stronger bot would beat this one, but `blank` is beaten already."""
    bots = specs.built_in()
    harmful, helpful = Remedy(Rule("reload", "hand < 9")), Remedy(without=1)
    monkeypatch.setattr(explaining, "remedies_for", lambda *_: [harmful, helpful])
    shy = specs.from_table("shy", {"rules": [{"never": "chance < 0.85"}]})

    def advice(rival):
        result = explain(Plan(shy, [bots[rival]], Conditions(2, 5), 12), Runner(Workers()))
        lines = [explaining.details(result, finding)[1][1] for finding in result.findings[:2]]
        return [each.trial.remedy for each in result.findings if each.trial], lines

    none = "No change was found that clearly helps."
    assert advice("tuned") == ([helpful], ["Remove rule 1: Never attack when the chance is below 85%.", none])
    assert advice("blank") == ([], [none, none])


def test_it_blames_the_rule_and_its_command_opens_the_move(cli):
    Path("bots.toml").write_text(GAMBLER)
    out = cli(*EXPLAIN, "gambler", "--games", 6, "--seed", 4, "--config", "bots.toml", "--out", "a.toml").out
    first = habits_in("a.toml")[0]
    assert first["habit"] == "poor_odds" and first["remedy"] == {"remove_rule": 1}
    assert first["trial"]["gain_interval"][0] > 0
    assert out.endswith("Costliest habit: it attacks at poor odds.\n")
    command = next(line for line in out.splitlines() if line.startswith("dragonwood "))
    opening = re.search(r"Turn \d+, move (\d+)\. (.*)", cli(*shlex.split(command)[1:]).out)
    assert int(opening[1]) == first["example"]["move"]
    assert first["example"]["played"].rpartition(" ")[2] in opening[2] and "gambler" in opening[2]


def test_a_class_is_told_a_rule_that_parses_at_any_number_of_jobs(cli):
    write_bot("mine.py", "return view.actions()[-1]")
    flags = ("mine.py", "--games", 6, "--players", 3, "--against", "eager,tuned", "--variant", "short_game")
    out = cli(*EXPLAIN, *flags, "--out", "a.toml").out
    assert cli(*EXPLAIN, *flags, "--out", "b.toml", "--jobs", 2).out == out
    assert Path("a.toml").read_text() == Path("b.toml").read_text()
    assert "orange " in out and not re.search(r"\bO\d", out)  # cards are spelt as at the table
    rules = re.findall(r"As a rule: (\{.*\})", out)
    Path("bots.toml").write_text(f"[bots.cured]\nrules = [{', '.join(rules)}]\n")
    assert len(load_config(Path("bots.toml")).bots["cured"].rules) == len(rules) > 0


def test_a_command_that_always_reloads_is_told_so(cli):
    command = json.dumps([sys.executable, "-Su", str(Path(__file__).with_name("first_move.py"))])
    Path("bots.toml").write_text(f"[bots.idle]\ncommand = {command}\n")
    cli(*EXPLAIN, "idle", "--games", 6, "--config", "bots.toml", "--out", "a.toml")
    assert habits_in("a.toml")[0]["habit"] == "full_hand"


def test_forfeits_come_before_habits(cli):
    write_bot("mine.py", "raise KeyError('oops')")
    out = cli(*EXPLAIN, "mine.py", "--games", 4).out
    assert "forfeited 4 games. First, in game 1" in out and "Forfeits cost it most" in out


@pytest.mark.parametrize(
    ("typed", "words"), [("x", "as in --watch 17:41"), ("361:1", "no game 361"), ("1:999", "no move 999")]
)
def test_a_move_that_is_not_there_is_refused(cli, typed, words):
    cli(*EXPLAIN, "tuned", "--watch", typed).refused(words)
