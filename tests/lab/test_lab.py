"""Tournaments and the bot editor, with no screen: the runs themselves, and the line-by-line commands."""

import asyncio
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from ai.players.weights import WEIGHTS
from dragonwood_tui.config.settings import Config, TournamentSettings, load_config
from dragonwood_tui.engine import build
from dragonwood_tui.lab import background, schedules
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.support import compiling
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.ui.plain import lab as plain_lab
from dragonwood_tui.ui.plain.app import PlainApp
from dragonwood_tui.ui.plain.dialogue import Dialogue
from saves.store import Store
from tests.rigging import FIXTURES
from tests.ui.driving import in_loop
from tournaments import planning
from tournaments.results.journal import journal_path, write_journal
from tournaments.results.resuming import journal_of
from tournaments.results.standings import LeftOut, read_standings
from tournaments.tournament import Tournament

ENDLESS = 10_000_000


@pytest.fixture
def account():
    return Account(Config(tournament=TournamentSettings(jobs=1)), Store.default())


@pytest.fixture(autouse=True)
def _no_coach(monkeypatch):
    """It would spend seconds on each replay."""
    monkeypatch.setattr(Reviewer, "marks", AsyncMock(return_value={}))


def new_run(account, games, names=("tuned", "eager")):
    return LabRun.new(account, schedules.round_robin(account.config, names, 2, games, 1))


@in_loop
async def test_a_run_waits_for_the_compile_and_can_be_stopped_meanwhile(account, monkeypatch):
    monkeypatch.setattr(background, "COMPILED", False)
    monkeypatch.setattr(compiling, "is_compiling", lambda: True)
    run = new_run(account, 2)
    await run.play(lambda: run.progress() == compiling.WAITING and run.stop())
    assert run.progress() == "Stopped after 0 of 2 games."

    monkeypatch.setenv("DRAGONWOOD_INTERPRETED", "1")  # for the workers, as if the compile had failed
    monkeypatch.setattr(build, "COMPILED", False)
    monkeypatch.setattr(compiling, "is_compiling", iter([True, True, False]).__next__)
    await run.play(lambda: None)
    assert run.finished and not read_standings(run.path).run.compiled
    assert run.notes == ["This runs interpreted, and so much more slowly: DRAGONWOOD_INTERPRETED is set."]


def interrupted(account, path):
    """A run of three line-ups that was stopped in its first."""
    schedule = schedules.round_robin(account.config, ["tuned", "eager", "random"], 2, 4, 1)
    tournament = Tournament(schedule, path)
    tournament.play(1, progress=lambda games: tournament.stop())
    assert 0 < tournament.played < schedule.total
    return tournament


class Typist:
    def __init__(self, account):
        self.lines, self.answers, self.on_line = [], [], lambda line: None
        self.game = PlainApp(Dialogue(account, self, on_screen=False))

    def say(self, line):
        self.lines.append(line)
        self.on_line(line)

    def prompt(self):
        pass

    async def read(self):
        return self.answers.pop(0)

    async def type(self, line, *answers):
        self.lines, self.answers = [], list(answers)
        word, _, rest = line.partition(" ")
        await self.game.obey(word, rest)
        return "\n".join(self.lines)


def test_a_run_is_the_commands_own_and_touches_no_file_of_the_users(account, cli):
    Path("standings.toml").write_text("mine")
    said = asyncio.run(Typist(account).type("run tuned,eager random games=10 seats=3 seed=7"))
    assert "Finished: 12 games." in said and "1. tuned: win rate" in said and said.isascii()
    assert Path("standings.toml").read_text() == "mine" and account.store.entries() == []
    flags = "--bots tuned,eager,random --games 10 --players 3 --seed 7 --jobs 1 --out theirs.toml"
    cli("tournament", "run", *flags.split())
    ours = RunStore(account).find("1")
    assert read_standings(ours).standings == read_standings(Path("theirs.toml")).standings
    assert "12 games" in cli("tournament", "show", ours).out


@in_loop
async def test_a_cancelled_run_keeps_its_games_and_leaves_no_worker(account):
    run, begun = new_run(account, ENDLESS), asyncio.Event()
    task = asyncio.create_task(run.play(lambda: run.standings.tournament.games and begun.set()))
    await begun.wait()
    with pytest.raises(Problem, match="Another Dragonwood"):
        await LabRun.open(account, run.path).play(lambda: None)
    seen = run.standings.tournament.games
    task.cancel()
    await asyncio.wait([task])
    assert not multiprocessing.active_children()
    assert read_standings(run.path).tournament.games >= seen


@in_loop
async def test_a_killed_run_is_listed_from_its_journal_and_goes_on_to_the_same_end(account):
    store = RunStore(account)
    store.folder.mkdir(parents=True)
    tournament = interrupted(account, store.numbered(1))
    store.numbered(1).unlink()
    ann = Typist(account)
    assert f"unfinished: 3 bots, {tournament.played} games" in await ann.type("results")
    with pytest.raises(BadInput, match="12 has not been played"):
        await ann.type("watch 12")
    assert "Finished: 12 games" in await ann.type("more")
    whole = Tournament(tournament.schedule, Path("whole.toml"))
    whole.play(1)
    assert read_standings(store.numbered(1)).standings == whole.standings.standings
    await ann.type("discard", "yes")
    assert list(store.folder.iterdir()) == []


@in_loop
async def test_a_users_code_runs_only_if_they_name_it_and_its_forfeit_can_be_watched(account):
    Path("mine.py").write_text(
        "from dragonwood_tui.api import Bot\n"
        "class Mine(Bot):\n    def choose(self, view):\n        return 1 / 0\n"
    )
    ann, path = Typist(account), RunStore(account).numbered(1)
    assert "mine.py forfeited 2 games" in await ann.type("run eager mine.py games=2")
    standings = read_standings(path)
    write_journal(journal_path(path), journal_of(standings, path))
    path.unlink()  # as after a kill
    assert LabRun.open(account, path).standings.tournament == standings.tournament
    later = Typist(account)
    assert "The game stops where mine.py" in await later.type("watch 1")
    for line in ("watch 2", "more"):
        with pytest.raises(BadInput, match="your config does not name"):
            await later.type(line)


@in_loop
async def test_going_on_with_a_file_of_the_users_makes_a_copy(account):
    path = Path("standings.toml")
    interrupted(account, path)
    before = path.read_bytes(), journal_path(path).read_bytes()
    ann = Typist(account)
    assert "Stopped after" in await ann.type("results standings.toml")
    with pytest.raises(BadInput, match="made here"):
        await ann.type("discard")
    said = await ann.type("more 6")
    assert "This is a copy, run-1" in said and "Finished: 18 games" in said
    assert (path.read_bytes(), journal_path(path).read_bytes()) == before


@in_loop
async def test_more_games_keep_the_entries_that_were_left_out(account):
    left_out = [LeftOut("bob", "it raised SyntaxError")]
    schedule = schedules.round_robin(account.config, ["eager", "random"], 2, 2, 1)
    Tournament(schedule, Path("class.toml"), left_out=left_out).play(1)
    ann, path = Typist(account), RunStore(account).numbered(1)
    await ann.type("results class.toml")
    said = await ann.type("more")
    assert "Finished: 4 games" in said and "bob was left out" in said
    assert read_standings(path).left_out == left_out
    write_journal(journal_path(path), journal_of(read_standings(path), path))
    os.utime(path, (1, 1))  # as after a kill, when the journal is the newer
    assert "Finished: 8 games" in await Typist(account).type("more")
    assert read_standings(path).left_out == left_out


@in_loop
async def test_a_bot_that_played_itself_did_not_win(account):
    config = planning.with_options(account.config, games=4)
    Tournament(planning.match(config, ["tuned", "tuned"]), Path("standings.toml")).play(1)
    for line in ("results", "results standings.toml", "details"):
        said = await Typist(account).type(line)
        assert "tuned played itself" in said and "luck" not in said and "tuned wins" not in said


@in_loop
async def test_the_games_watched_are_those_that_were_counted(account):
    Tournament(
        schedules.round_robin(account.config, ["eager", "threshold", "random"], 2, 4, 3), Path("x")
    ).play(1)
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
async def test_the_last_releases_standings_open_and_a_damaged_file_spoils_nothing(account):
    shutil.copy(FIXTURES / "standings-1.toml", "standings.toml")
    RunStore(account).folder.mkdir(parents=True)
    RunStore(account).numbered(4).write_text("[[")
    ann = Typist(account)
    listed = await ann.type("results")
    assert "cannot be opened" in listed and "standings.toml" in listed
    assert "Finished" in await ann.type("results standings.toml")
    assert "ahead of eager in" in await ann.type("details")
    assert "Hand: " in await ann.type("watch game 1")
    path, lock = RunStore(account).reserve()
    lock.release()
    assert path.stem == "run-5"


@in_loop
async def test_a_change_is_tried_and_kept_without_touching_the_config():
    Path("config.toml").write_text(config := "# mine\n[tournament]\njobs = 1\n")
    account = Account(load_config(), Store.default())
    ann = Typist(account)
    weights = await ann.type("weights tuned")
    assert all(f"\n{name} is " in weights for name in WEIGHTS) and "like sword, but for" in weights
    assert "new tuned is worse than tuned" in await ann.type("try tuned blunder=0.9")
    assert 'new "bot:Silly Billy"' in await ann.type('keep "Silly Billy"')
    assert account.seats(["Ann", "bot:silly billy"])[1].bot.weights[4]["blunder"] == 0.9
    await ann.type('keep "silly billy" tuned:risk=2', "no")
    assert load_config().bot("Silly Billy").weights[2]["blunder"] == 0.9
    await ann.type("forget silly billy", "yes")
    assert not load_config().kept and Path("config.toml").read_text() == config


@in_loop
async def test_ctrl_c_stops_the_run_and_not_the_game(account, monkeypatch):
    monkeypatch.setattr(plain_lab, "PROGRESS_SECONDS", 0.01)
    ann, before = Typist(account), signal.getsignal(signal.SIGINT)
    ann.on_line = lambda line: line.startswith("Playing:") and signal.raise_signal(signal.SIGINT)
    assert "Stopped after" in await ann.type(f"run tuned eager games={ENDLESS}")
    assert signal.getsignal(signal.SIGINT) == before


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run tuned", "at least 2 bots"),
        ("run tuned Tuned", "twice"),
        ("run tuned eagre", "Did you mean 'eager'"),
        ("run seats=5", "from 2 to 4"),
        ("run games=many", "whole number"),
        ("results nowhere", "Cannot read"),
        ("watch 1", "no results yet"),
        ("try tuned", "Change a rule or a weight first"),
        ("try eager risk=1", "no weights"),
        ("try tuned rsik=1", "Did you mean 'risk'"),
        ("try tuned risk=nan", "Give a number"),
        ("try blunder=2", "from 0 to 1"),
        ("try tuned risk 1", "not a change"),
        ("keep bold", "Try a change first"),
        ("keep easy tuned risk=1", "already a bot"),
        ("keep a,b tuned risk=1", "no comma"),
        ("forget tuned", "no kept bot"),
    ],
)
def test_a_slip_is_explained_and_writes_nothing(account, line, words):
    with pytest.raises(BadInput, match=words):
        asyncio.run(Typist(account).type(line))
    assert not account.store.folder.exists() and not load_config().kept


def test_nudges_come_back_to_no_change(account):
    for seats in (2, 3, 4):
        draft = BotDraft(account.config.bot("cautious"), seats)
        for step in (1, 1, 1, -1, -1, -1):
            for weight in WEIGHTS:
                draft.nudge(weight, step)
            assert step < 0 or draft.changes.keys() == WEIGHTS.keys()
        assert draft.changes == {}


def test_guests_have_none_of_it(account):
    ann = Typist(account)
    assert "tournament" in asyncio.run(ann.type("help"))
    account.may_run_tournaments = GuestAccount.may_run_tournaments
    assert "tournament" not in asyncio.run(ann.type("help"))
    for word in ("tournament", "run", "results", "try", "keep", "forget", "discard"):
        assert asyncio.run(ann.type(word)) == f"There is no '{word}' here."


def test_the_runner_is_not_loaded_until_it_is_wanted():
    modules = "dragonwood_tui.ui.tui.app, dragonwood_tui.ui.plain.app"
    code = f"import sys, {modules}; sys.exit('tournaments' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
