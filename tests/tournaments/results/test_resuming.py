"""Resuming and extending a run."""

import filecmp
import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from dragonwood_tui.support.version import VERSION
from tests.rigging import FIXTURES
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import LONG, all_gone, standings, under_way, wait_until
from tournaments import planning
from tournaments.results import resuming
from tournaments.results.journal import read_journal
from tournaments.results.standings import read_standings
from tournaments.scheduling.schedule import Conditions, Schedule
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
    if how != "kill":
        about = standings()["tournament"]
        assert (process.returncode, about["complete"]) == (130, False) and about["games"] > 0
        assert "--resume" in errors and "Traceback" not in errors
    cli(*LONG, "--resume", "--seed", 2).refused("seed was 1")
    cli(*LONG, "--resume", "--variant", "short_game").refused("variants")
    assert cli(*LONG, *rows, "--resume", "--jobs", 1).status == 0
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
    ) as file:  # as a kill leaves it: rows beyond the journal, and half of one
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


def test_the_first_releases_runs_resume_with_the_bots_that_they_recorded(cli):
    shutil.copy(FIXTURES / "journal-levels-1.toml", "standings.toml.journal")
    shutil.copy(FIXTURES / "journal-levels-bot.txt", "my_bot.py")
    Path("config.toml").write_text('[bots.mine]\nclass = "my_bot.py:MyBot"\n')
    before = read_journal(Path("standings.toml.journal"))
    result = cli(
        "tournament", "run", "--bots", "easy,normal,hard,mine", "--games", 40, "--jobs", 1, "--resume"
    )
    data = standings()
    assert result.status == 0 and data["tournament"]["games"] == 240
    assert data["tournament"]["bots"]["normal"].items() >= before.settings.bots["normal"].items()
    as_it_ended_them = [[1, 39], [0, 40], [1, 39], [1, 39], [28, 12], [39, 1]]
    assert [match["wins"] for match in data["matches"]] == as_it_ended_them


def test_a_resumed_search_says_that_it_has_changed():
    shutil.copy(FIXTURES / "journal-search-1.toml", "standings.toml.journal")
    tournament = Tournament(
        Schedule((built_in()["expert"], built_in()["tuned"]), Conditions(2, 1), 6),
        Path("standings.toml"),
        resume=True,
    )
    assert tournament.played == 2 and "expert can no longer play exactly" in tournament.notes[-1]


@pytest.mark.parametrize(("version", "changed"), [("1.0.0", True), ("1.1.0", False)])
def test_only_a_release_with_another_search_is_said_to_have_one(cli, monkeypatch, version, changed):
    match = ("tournament", "match", "search:playouts=2", "tuned", "--jobs", 1, "--variant", "short_game")
    cli(*match, "--games", 2)
    path = Path("standings.toml")
    path.write_text(path.read_text().replace(f'version = "{VERSION}"', f'version = "{version}"'))
    monkeypatch.setattr(resuming, "VERSION", "9.0.0")
    for result in (cli("tournament", "game", path, 1), cli(*match, "--games", 4, "--extend")):
        assert result.status == 0 and ("Search has changed" in result.err) == changed
    assert read_standings(path).run.begun_by == version


def test_search_plays_as_it_did_in_1_1_0(cli):
    """If this fails, add the releases so far to RELEASES_WITH_OTHER_SEARCH, and pin the new totals."""
    cli("tournament", "match", "search:playouts=8", "tuned", "--games", 4, "--jobs", 1)
    totals = "2 304 4 0 288 288 109 55 35 4 3 0 4 12 12 4 4 576 0 86 54 27 10 5 0 4 12 12 4 4 0 576"
    assert standings()["matches"][0]["totals"].startswith(f"{totals} ")  # format 3 adds more


def test_going_on_keeps_the_entries_that_were_left_out(cli):
    Path("class").mkdir()
    Path("class/bob.py").write_text("def broken(:\n")
    run = ("tournament", "run", "--bots", "eager,threshold", "--jobs", 1, "--games")
    cli(*run, 2, "--entries", "class")
    left_out, out = standings()["left_out"], Path("standings.toml")
    assert [entry["bot"] for entry in left_out] == ["bob"]

    longer = planning.continued(read_standings(out).tournament, Config(), games=4)
    Tournament(longer, out, extend=True).play(1)
    assert (standings()["tournament"]["games"], standings()["left_out"]) == (4, left_out)

    Tournament(longer.lengthened(6), out, extend=True)  # as a kill leaves it, with a journal
    cli(*run, 6, "--resume")
    assert (standings()["tournament"]["games"], standings()["left_out"]) == (6, left_out)

    write_bot("class/bob.py")
    cli(*run, 6, "--entries", "class", "--extend")
    assert "bob" in standings()["tournament"]["entrants"] and "left_out" not in standings()
