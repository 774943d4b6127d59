"""The game's own tournaments, with no screen, and what the line-by-line game says of them."""

import asyncio
import multiprocessing
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import Config, TournamentSettings
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.support import version
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.ui.plain.app import PlainApp
from dragonwood_tui.ui.plain.dialogue import Dialogue
from saves.store import Store
from tests.rigging import FIXTURES
from tests.ui.driving import in_loop
from tournaments import planning
from tournaments.results.standings import LeftOut
from tournaments.store import read_standings
from tournaments.tournament import Tournament

THREE = ["tuned", "eager", "random"]


@pytest.fixture
def account():
    return Account(Config(tournament=TournamentSettings(games=4, jobs=1)), Store.default())


def schedule_of(account, names=THREE):
    return planning.round_robin(account.config, list(map(account.config.bot, names)))


async def play(run, **changes):
    await run.play(lambda: None, **changes)
    return run


@in_loop
async def test_a_run_waits_for_the_compile_and_can_be_stopped_meanwhile(account, monkeypatch):
    monkeypatch.setattr(version, "is_compiling", lambda: True)
    run = LabRun.round_robin(account, THREE[:2], 2, 2, 1)
    await run.play(lambda: run.progress() == version.WAITING and run.stop())
    assert run.progress() == "Stopped after 0 of 2 games." and not RunStore(account).results()
    monkeypatch.setattr(version, "is_compiling", iter([True, False]).__next__)
    assert (await play(run)).finished


def test_a_run_is_the_commands_own_and_the_line_by_line_game_says_how_to_show_it(account, cli):
    Path("standings.toml").write_text("mine")
    run = asyncio.run(play(LabRun.round_robin(account, THREE, 3, 10, 7)))
    assert run.progress() == "Finished: 12 games."
    assert Path("standings.toml").read_text() == "mine" and account.store.entries() == []
    flags = "--bots tuned,eager,random --games 10 --players 3 --seed 7 --jobs 1 --out theirs.toml"
    cli("tournament", "run", *flags.split())
    assert read_standings(run.path).standings == read_standings(Path("theirs.toml")).standings
    said = cli("--plain", typed="tournament\n").out.splitlines()
    (command,) = [line for line in said if "tournament show" in line]
    assert "12 games" in cli(*shlex.split(command)[1:]).out


@in_loop
async def test_a_run_in_play_is_safe_from_another_copy_and_keeps_its_games_if_it_is_cancelled(account):
    run, begun = LabRun.round_robin(account, THREE[:2], 2, 10_000_000, 1), asyncio.Event()
    task = asyncio.create_task(run.play(lambda: run.standings.tournament.games and begun.set()))
    await begun.wait()
    path = RunStore(account).numbered(1)
    with pytest.raises(Problem, match="nother run") as refusal:
        await play(LabRun.open(account, path))
    assert "--" not in str(refusal.value)
    with pytest.raises(Problem, match="Another Dragonwood"):
        RunStore(account).delete(path)
    seen = run.standings.tournament.games
    task.cancel()
    await asyncio.wait([task])
    assert not multiprocessing.active_children()
    assert read_standings(path).tournament.games >= seen


@in_loop
async def test_a_full_disk_gives_no_advice_about_flags(account, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    with pytest.raises(Problem, match="no space left") as problem:
        await play(LabRun.round_robin(account, THREE[:2], 2, 2, 1))
    assert "--" not in str(problem.value) and not RunStore(account).results()


@in_loop
async def test_a_users_code_runs_only_if_they_name_it_and_its_forfeit_can_be_watched(account):
    Path("mine.py").write_text(
        "from dragonwood_tui.api import Bot\n"
        "class Mine(Bot):\n    def choose(self, view):\n        return 1 / 0\n"
    )
    run = await play(LabRun.round_robin(account, ["eager", "mine.py"], 2, 2, 1))
    assert (await play(run, games=4)).progress() == "Finished: 4 games."
    later = LabRun.open(account, run.path)
    assert "The game stops where mine.py" in (await later.game("1"))[1][0]
    for refused in (later.game("2"), play(later, games=6)):
        with pytest.raises(BadInput, match="your config does not name"):
            await refused


@in_loop
async def test_going_on_with_a_file_of_the_users_makes_a_copy_that_ends_as_a_whole_run_does(account):
    path, left_out = Path("standings.toml"), [LeftOut("bob", "it raised SyntaxError")]
    stopped = Tournament(schedule_of(account), path)
    stopped.run.left_out = left_out
    stopped.play(1, progress=lambda games: stopped.stop())
    before, run = path.read_bytes(), LabRun.open(account, path)
    assert run.progress().startswith("Stopped after") and not run.in_store
    with pytest.raises(BadInput, match="12 has not been played"):
        await run.game("12")
    assert "This is a copy, run-1" in (await play(run)).notes[-1] and path.read_bytes() == before
    whole = Tournament(schedule_of(account), None)
    whole.play(1)
    copy = read_standings(run.path)
    assert (copy.standings, copy.left_out) == (whole.so_far().standings, left_out)
    await play(run, drop=["eager"])
    run.store.delete(run.path)
    assert list(run.store.folder.iterdir()) == []


@in_loop
async def test_the_games_watched_are_those_that_were_counted(account):
    Tournament(schedule_of(account), Path("x")).play(1)
    run = LabRun.open(account, Path("x"))
    wins = dict.fromkeys(run.standings.tournament.entrants, 0)
    for games in run.games():
        for number in range(games.first, games.last + 1):
            record, _ = await run.game(str(number))
            assert all(name in games.about for name in record.names)
            for seat in record.outcome().winners:
                wins[record.names[seat]] += 1 / len(record.outcome().winners)
    assert wins == {row.bot: row.wins for row in run.standings.standings}
    assert not account.store.folder.exists()


@in_loop
async def test_the_first_releases_standings_open_and_a_damaged_file_spoils_nothing(account):
    store = RunStore(account)
    shutil.copy(FIXTURES / "standings-1.toml", "standings.toml")
    store.reserve().rename(store.numbered(4)).write_text("[[")
    listed = {each.name: each.about for each in store.results()}
    assert listed["run-4"] == "It cannot be opened." and "tuned wins" in listed["standings.toml"]
    assert (await LabRun.open(account, Path("standings.toml")).game("1"))[0].over
    assert [store.reserve().stem for _ in range(2)] == ["run-5", "run-6"]


def test_a_guest_is_told_of_no_tournaments(account):
    class Console(list):
        say = list.append

    account.may_run_tournaments, said = False, Console()
    for word in ("help", "tournament"):
        asyncio.run(PlainApp(Dialogue(account, said, on_screen=False)).obey(word, ""))
    assert [line for line in said if "tournament" in line] == ["There is no 'tournament' here."]


def test_the_runner_is_not_loaded_until_it_is_wanted():
    modules = "dragonwood_tui.ui.tui.app, dragonwood_tui.ui.plain.app"
    code = f"import sys, {modules}; sys.exit('tournaments' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
