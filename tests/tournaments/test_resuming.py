"""Resuming and extending a run."""

import filecmp
import os
import signal
import subprocess
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from dragonwood_tui.config.settings import Config
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import LONG, all_gone, standings, under_way, wait_until, write_config
from tournaments.resuming import go_on
from tournaments.store import read_run
from tournaments.tournament import Tournament

RUN = ("tournament", "run", "--jobs", 1, "--players", 3)


FEW, MORE = "tuned,eager,threshold,random", "tuned,cautious,eager,threshold,random"


@pytest.mark.parametrize("how", ["ctrl-c", "ctrl-c alone", "kill"])
def test_a_broken_run_resumes_to_the_same_standings_and_rows(cli, how):
    rows = ["--games-out", "games.csv"] if how == "kill" else []
    process = under_way(*LONG, *rows, "--jobs", "1" if how == "ctrl-c alone" else "2")
    workers = psutil.Process(process.pid).children()
    os.kill(process.pid, signal.SIGKILL) if how == "kill" else os.killpg(process.pid, signal.SIGINT)
    while how == "ctrl-c" and process.poll() is None:  # and again, for as long as it takes to save
        os.killpg(process.pid, signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.005)
    _, errors = process.communicate()
    wait_until(lambda: all_gone(workers))
    assert "--resume --out standings.toml" in cli("tournament", "show", "standings.toml").out
    assert not standings()["tournament"]["complete"]
    if how != "kill":
        assert process.returncode == 130 and "--resume" in errors and "Traceback" not in errors
    cli(*LONG, "--resume", "--seed", 2).refused("seed was 1")
    cli(*LONG, "--resume", "--variant", "short_game").refused("variants")
    assert cli("tournament", "run", "--resume", "--jobs", 1).status == 0
    cli(*LONG, "--jobs", 1, "--out", "unbroken.toml", *(["--games-out", "unbroken.csv"] if rows else []))
    assert standings() == standings("unbroken.toml")
    assert not rows or filecmp.cmp("games.csv", "unbroken.csv", shallow=False)
    assert cli(*LONG, "--resume").status == 0 and standings() == standings("unbroken.toml")


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_extended_run_equals_a_fresh_one(cli, monkeypatch, kind):
    cli(*RUN, "--bots", MORE, "--games", 12, "--out", "fresh.toml", "--games-out", f"fresh.{kind}")
    cli(*RUN, "--bots", FEW, "--games", 6, "--games-out", f"games.{kind}")
    with Path(f"games.{kind}").open(
        "r+"
    ) as file:  # as a kill leaves it: rows beyond the checkpoint, and half of one
        rows = file.readlines()
        file.writelines([*rows[-3:], rows[-1][:9]])
    extend = (*RUN, "--bots", MORE, "--games", 12, "--games-out", f"games.{kind}")
    cli(*extend, "--resume").refused("Use --extend")
    cli(*extend, "--extend", "--games", 3).refused("already played 6")
    cli(*extend, "--extend", "--bots", "tuned,eager,random").refused("'threshold' is no longer entered")
    cli(*extend, "--extend", "--games-out", "other.csv").refused("does not hold the games")
    batches, play = [], Tournament.play
    monkeypatch.setattr(
        Tournament, "play", lambda self, jobs, cluster, *_: play(self, jobs, cluster, batches.append)
    )
    assert cli(*extend, "--extend").status == 0 and sum(batches) == 10 * 12 - 4 * 6
    assert standings() == standings("fresh.toml")
    extended, fresh = (Path(f"{name}.{kind}").read_text().splitlines() for name in ("games", "fresh"))
    numbers, rest = zip(*(line.split(",", 2)[::2] for line in extended), strict=True)
    assert list(numbers) == [line.split(",")[0] for line in fresh]
    assert sorted(rest) == sorted(line.split(",", 2)[2] for line in fresh)


def test_going_on_keeps_the_entries_that_were_left_out(cli):
    Path("class").mkdir()
    Path("class/bob.py").write_text("def broken(:\n")
    run = ("tournament", "run", "--bots", "eager,threshold", "--jobs", 1, "--games")
    cli(*run, 2, "--entries", "class")
    left_out, out = standings()["left_out"], Path("standings.toml")
    assert [entry["bot"] for entry in left_out] == ["bob"]

    Tournament(go_on(read_run(out), Config(), games=4), out).play(1)
    assert (standings()["tournament"]["games"], standings()["left_out"]) == (4, left_out)

    write_bot("class/bob.py")
    cli(*run, 6, "--entries", "class", "--extend")
    assert "bob" in standings()["tournament"]["entrants"] and "left_out" not in standings()


def entrants():
    return standings()["tournament"]["entrants"]


def test_the_file_gives_every_setting_that_is_not_given_whatever_the_config_now_says(cli):
    write_config("[bots.ann]\nrisk = 1\n[cards.Bats]\npoints = 9")
    run = (*RUN, "--bots", "ann,eager,random", "--seed", 4, "--variant", "short_game", "--time-limit", 9)
    cli(*run, "--games", 6, "--out", "fresh.toml")
    cli(*run, "--games", 3, "--out", "three.toml")
    write_config("[tournament]\nseed = 2\ngames = 90\n[bots.ann]\nrisk = 2\n[cards.Bats]\npoints = 8")
    before = Path("three.toml").read_bytes()
    assert cli("tournament", "run", "--resume", "--out", "three.toml").status == 0
    assert Path("three.toml").read_bytes() == before
    result = cli("tournament", "run", "--extend", "--games", 6, "--out", "three.toml")
    assert "keeps its own settings for ann and the cards" in result.err
    assert standings("three.toml") == standings("fresh.toml")


@pytest.mark.parametrize(
    "command",
    ["match eager tuned eager --games 3", "compare tuned eager --against random --margin 0.2 --games 4"],
)
def test_a_match_and_a_comparison_go_on_with_no_bots_named(cli, command):
    name, *words, _, games = command.split()
    cli("tournament", name, *words, "--games", games)
    cli("tournament", name, "--resume" if name == "compare" else "--extend", "--games", 12)
    cli("tournament", name, *words, "--games", 12, "--out", "fresh.toml")
    assert standings() == standings("fresh.toml")
    cli("tournament", name, "tuned", "tuned", *words[2:], "--resume").refused("changed settings")
    cli("tournament", "run", "--extend", "--add", "random").refused(
        "comparison" if name == "compare" else "seats"
    )


def test_entrants_are_added_and_dropped_without_listing_the_rest(cli):
    cli(*RUN, "--bots", "tuned,eager,random,cautious", "--games", 3, "--out", "fresh.toml")
    cli(*RUN, "--bots", FEW, "--games", 3)
    change = ("tournament", "run", "--add", "cautious", "--drop", "Threshold")
    cli(*change).refused("--extend")
    cli(*change, "--resume").refused("Use --extend")
    cli("tournament", "run", "--extend", "--drop", "treshold").refused("Did you mean 'threshold'")
    cli("tournament", "run", "--extend", "--drop", "tuned,eager").refused("at least 3 bots")
    assert "Dropping threshold takes out 9 earlier games" in cli(*change, "--extend").err
    assert cli(*change, "--extend", "--resume").status == 0 and standings() == standings("fresh.toml")
    cli("tournament", "game", "standings.toml", 1).refused("no longer counts", "'threshold'")


def test_a_sampled_run_keeps_its_line_ups_when_entrants_come_and_go(cli):
    bots = ",".join(f"tuned:risk={number}" for number in range(8))
    cli(*RUN, "--bots", bots, "--lineups", 8, "--games", 3, "--variant", "short_game")
    before = standings()["matches"]
    cli("tournament", "run", "--extend", "--add", "eager")
    grown = standings()["matches"]
    assert all(match in grown for match in before)
    assert Counter(name for match in grown for name in match["bots"])["eager"] == 3 == len(grown) - 8
    cli("tournament", "run", "--extend", "--drop", "tuned:risk=0", "--lineups", 8)
    assert standings()["matches"] == [match for match in grown if "tuned:risk=0" not in match["bots"]]
    schedule = read_run(Path("standings.toml")).schedule()
    assert schedule.last_number == 33 and sum(map(len, schedule.blocks)) == len(schedule.groups)


def test_standings_never_run_code_and_need_only_the_code_that_has_games_to_play(cli):
    write_bot("mine.py", top="open('started', 'w')")
    cli("tournament", "run", "--bots", "mine.py,eager,random", "--games", 2, "--jobs", 1)
    Path("started").unlink()
    extend = ("tournament", "run", "--extend", "--jobs", 1)
    cli(*extend, "--games", 4).refused("needs the code of 'mine.py", "--add mine.py")
    assert cli(*extend, "--drop", "random").status == 0 and not Path("started").exists()
    assert cli(*extend, "--games", 4, "--add", "mine.py").status == 0
    assert standings()["tournament"]["games"] == 4 and len(entrants()) == 2
    write_bot("mine.py")
    cli(*extend, "--games", 6, "--add", "mine.py").refused("mine.py has changed", "--replace mine.py")


def test_rows_that_another_run_has_replaced_are_left_alone(cli):
    cli(*RUN, "--bots", FEW, "--games", 3, "--games-out", "games.csv")
    cli(*RUN, "--bots", FEW, "--games", 3, "--games-out", "games.csv", "--seed", 2, "--out", "other.toml")
    rows = Path("games.csv").read_bytes()
    assert "left alone" in cli("tournament", "run", "--extend", "--games", 6).err
    assert Path("games.csv").read_bytes() == rows and standings()["tournament"]["games"] == 24


def test_going_on_says_when_there_is_no_run(cli):
    for command in ("match", "compare"):
        cli("tournament", command, "--resume").refused("no run in standings.toml")
    assert "so this one is new" in cli(*RUN, "--bots", FEW, "--games", 3, "--resume").err


def test_totals_that_do_not_add_up_are_refused(cli):
    cli(*RUN, "--bots", FEW, "--games", 3)
    path = Path("standings.toml")
    path.write_text(path.read_text().replace('totals = "1 ', 'totals = "2 ', 1))
    cli("tournament", "run", "--extend", "--games", 9).refused("damaged", "start again")
