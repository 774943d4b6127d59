"""From names and options to a schedule."""

from itertools import product
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import Config, load_config
from tests.tournaments.runs import standings, write_config
from tournaments import planning
from tournaments.results.standings import Settings
from tournaments.tournament import Tournament


def test_a_users_file_is_read_only_when_its_bot_is_seated(cli):
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n')
    assert (
        cli("bots").status
        == cli("tournament", "match", "eager", "eager", "--games", 2, "--jobs", 1).status
        == 0
    )
    cli("tournament", "match", "mine", "eager").refused("mine.py", "no such file")
    Path("mine.py").write_text("def broken(:\n")
    cli("tournament", "match", "mine", "eager").refused("SyntaxError")
    Path("mine.py").write_text("class Other: pass\n")
    cli("tournament", "match", "mine", "eager").refused("no class Mine")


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
    write_config('[bots."tuned:risk=1"]\nextends = "eager"')
    assert (
        load_config().bot("tuned:risk=1").yardstick
        and load_config().bot("tuned:risk=2").weights[4]["risk"] == 2
    )


def test_a_planned_tournament_gives_what_the_command_gives(cli):
    write_config('[tournament]\nbots = ["tuned", "eager", "random"]\nvariants = ["short_game"]\nseed = 5')
    cli("tournament", "run", "--players", 3, "--games", 7, "--jobs", 1)
    config = planning.with_options(load_config(), players=3, games=7, seed=None)
    Tournament(planning.round_robin(config, planning.entrants(config).bots), Path("own.toml")).play(1)
    about = standings()["tournament"]
    assert standings("own.toml") == standings()
    assert (about["games"], about["seed"], about["variants"]) == (9, 5, ["short_game"])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_kind_of_schedule_is_recorded_whole_and_finds_its_games(players):
    config = planning.with_options(Config(), players=players, games=12, seed=3, game_time_limit=9)
    new, old, *rivals = bots = planning.entrants(config).bots
    for schedule in (
        planning.round_robin(config, bots, most_lineups=4),
        planning.match(config, ["eager"] * players),
        planning.comparison(config, new, old, margin=0.1, most_games=48),
        planning.comparison(config, new, old, rivals, most_games=96),
    ):
        assert Settings.of(schedule).schedule() == schedule
        numbers = range(1, schedule.total + 1)
        games = [schedule.locate(number) for number in numbers]
        assert set(games) == set(product(range(len(schedule.lineups)), range(schedule.games_per_lineup)))
        assert [schedule.number(*game) for game in games] == list(numbers)


def test_a_configs_own_bots_of_rules_and_weights_join_unless_the_entrants_are_listed(cli):
    own = '[bots.ann]\nrisk = 1\n[bots.Tuned]\n[bots.deep]\nplayouts = 9\n[bots.cy]\ncommand = ["nowhere"]\n'
    load_config().keep("kept", Config().bot("tuned:risk=2"))
    write_config(own + '[bots.bo]\nrules = [{ never = "dragon" }]')
    cli("tournament", "run", "--games", 2, "--jobs", 1)
    assert standings()["tournament"]["entrants"] == ["Tuned", *Config().tournament.bots[1:], "ann", "bo"]
    write_config(own + '[Tournament]\nBots = ["eager", "random"]')
    assert load_config().tournament.bots == ["eager", "random"]
