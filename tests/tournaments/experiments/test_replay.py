"""`tournament game`"""

import csv
from collections import Counter
from pathlib import Path

import pytest

from saves.store import Store, load
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings


def test_every_game_of_a_run_can_become_a_save(cli):
    cli("tournament", "run", "--bots", "tuned,random,eager,normal", "--players", 3, "--games", 6, "--jobs", 1)
    wins, turns = Counter(), 0
    for number in range(1, 25):
        record = load(Store.default().find(cli("tournament", "game", "standings.toml", number).out.strip()))
        turns += record.game.turns
        wins.update({record.names[seat]: 1 / len(record.game.winners()) for seat in record.game.winners()})
    assert turns == standings()["tournament"]["turns"]
    assert all(wins[row["bot"]] == pytest.approx(row["wins"]) for row in standings()["standings"])
    cli("tournament", "game", "standings.toml", 25).refused("1 to 24")


GAME = ("tournament", "game", "standings.toml")


def test_the_games_that_a_bot_lost_are_found_in_turn(cli):
    run = ("tournament", "run", "--jobs", 1, "--games-out", "games.csv", "--bots")
    cli(*run, "eager,threshold", "--games", 4)
    cli(*run, "tuned,eager,threshold", "--games", 6, "--extend")
    with Path("games.csv").open(newline="") as file:
        lost = [
            int(row["game"]) for row in csv.DictReader(file) if (row["bot"], row["win"]) == ("eager", "0.0")
        ]
    assert len(lost) > 3
    for start, number in zip([[], *([each + 1] for each in lost)], lost, strict=False):
        result = cli(*GAME, *start, "--lost-by", "Eager")
        assert result.out == f"standings-{number}\n"
        assert f"Game {number} is saved in {Store.default().folder / result.out.strip()}.toml" in result.err
    cli(*GAME, lost[-1] + 1, "--lost-by", "eager").refused("lost no game from number")
    cli(*GAME, "--lost-by", "eagre").refused("Did you mean 'eager'")
    cli(*GAME).refused("--lost-by")


def test_finding_a_loss_needs_only_the_code_that_is_at_hand(cli):
    write_bot("ann.py")
    write_bot("bob.py")
    cli("tournament", "run", "--bots", "bob.py,ann.py,tuned", "--games", 2, "--jobs", 1)
    ann = standings()["tournament"]["entrants"][1]
    cli(*GAME, "--lost-by", ann).refused("needs the code")
    assert cli(*GAME, "--lost-by", ann, "--bot", "ann.py").out == "standings-5\n"


def test_a_forfeited_games_save_is_for_replay_only(cli):
    write_bot("bad.py", "assert view.turn < 4\nreturn view.actions()[0]")
    cli("tournament", "match", "bad.py", "eager", "--games", 2, "--jobs", 1)
    name = cli(*GAME, 1).out.strip()
    path = Store.default().find(name)
    saved = path.read_bytes()
    cli("resume").refused("no unfinished game")
    cli("resume", name).refused("forfeit", "Replay it")
    assert "cannot be played on" in cli("--plain", typed=f"continue\nload {name}\nquit\n").out
    assert "forfeit" in cli("saves", "list").out and cli("replay", name, "--plain").status == 0
    assert path.read_bytes() == saved
