"""Games keep their numbers when a run is extended, and `--replace` takes in a changed bot."""

import csv
from collections import namedtuple
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import Config
from dragonwood_tui.lab.games import games_played
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings, write_config
from tournaments.experiments.replay import replay_of_run
from tournaments.store import read_standings
from tournaments.tournament import Tournament

RUN = ("tournament", "run", "--jobs", 1, "--variant", "short_game", "--games-out", "games.csv", "--bots")
Played = namedtuple("Played", "seated seed moves")


def games(numbers):
    recorded = read_standings(Path("standings.toml"))
    played = {number: replay_of_run(recorded, number, Config()) for number in numbers}
    return {number: Played(game.seated, game.seed, game.moves) for number, game in played.items()}


def rows():
    with Path("games.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def first_movers():
    return {int(row["game"]): row["bot"] for row in rows() if row["seat"] == "1"}


@pytest.mark.parametrize(
    ("bots", "each", "total"),
    [
        ("random,eager,tuned,threshold", 2, 12),
        ("eager,tuned,threshold", 4, 12),
        ("threshold,tuned,eager", 2, 6),
    ],
)
def test_an_extension_keeps_every_number_and_numbers_its_own_games_after_them(cli, bots, each, total):
    cli(*RUN, "eager,tuned,threshold", "--games", 2)
    before, rows_before = games(range(1, 7)), rows()
    for _ in range(2):
        assert cli(*RUN, bots, "--games", each, "--extend").status == 0
        assert len(read_standings(Path("standings.toml")).run.earlier) == 1
    after = games(range(1, total + 1))
    assert {number: after[number] for number in before} == before and rows()[:12] == rows_before
    assert list(first_movers().items()) == [(number, game.seated[0].name) for number, game in after.items()]
    listed = games_played(read_standings(Path("standings.toml")), Config())
    assert [number for each in listed for number in range(each.first, each.last + 1)] == list(after)
    extended = standings()
    cli(*RUN, bots, "--games", each)
    assert standings() == extended


def test_a_game_of_a_line_up_that_is_no_longer_chosen_is_refused(cli):
    cli(*RUN, "eager,tuned,threshold,random", "--games", 2)
    cli(*RUN, "eager,tuned,threshold,random", "--games", 2, "--lineups", 2, "--extend")
    errors = [cli("tournament", "game", "standings.toml", number).err for number in range(1, 13)]
    assert sum("no longer part of this run" in error for error in errors) == 8


def test_replace_replays_only_that_bots_games_and_retires_their_numbers(cli):
    run = (*RUN, "ann,eager,tuned", "--games", 2, "--config", write_config("[bots.ann]\nrisk = 1"))
    cli(*run)
    kept = games([5, 6])
    write_config("[bots.ann]\nrisk = -1")
    cli(*run, "--extend").refused("--extend --replace ann")
    cli(*run, "--replace", "ann").refused("Add --extend")
    cli(*run, "--extend", "--replace", "anne").refused("Did you mean 'ann'")
    cli(*run, "--extend", "--replace", "eager").refused("'ann' is not as it was")
    result = cli(*run, "--extend", "--replace", "Ann")
    assert "Replacing ann takes out 4 earlier games" in result.err and "standings.toml.earlier" in result.err
    assert games([5, 6]) == kept and list(first_movers()) == [5, 6, 7, 8, 9, 10]
    cli("tournament", "game", "standings.toml", 1).refused("Game 1 no longer counts", "'ann'")
    assert games([7])[7].seated[0].weights[2]["risk"] == -1
    replaced = standings()
    cli(*run)
    assert standings() == replaced


def test_replacing_again_after_an_interrupt_keeps_none_of_the_first_fixs_games(cli, monkeypatch):
    """Nothing shows that the bot's data has changed, so only --replace can say so."""
    write_bot("bob.py", "assert open('data').read() == 'sound'\nreturn view.actions()[0]")
    Path("data").write_text("broken")
    cli(*RUN, "bob.py,eager,tuned", "--games", 2)
    replace, play = ("tournament", "run", "--extend", "--replace", "bob.py", "--jobs", 1), Tournament.play

    def interrupt(games):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Tournament, "play", lambda self, *_: play(self, 1, None, interrupt))
        assert "--resume in place of --replace" in cli(*replace).err and "faults" in standings()
    Path("data").write_text("sound")
    assert cli(*replace).status == 0 and standings()["tournament"]["complete"] and "faults" not in standings()


def test_a_fault_keeps_its_number(cli):
    Path("bad.py").write_text("class Bad:\n    def choose(self, view):\n        raise ValueError\n")
    cli(*RUN, "eager,tuned,bad.py", "--games", 2)
    faults = standings()["faults"]
    for bots in ("eager,tuned,bad.py,random", "eager,tuned,bad.py,random,threshold"):
        assert cli(*RUN, bots, "--games", 2, "--extend").status == 0
        assert standings()["faults"] == faults
