"""Tournaments and the bot editor, with no screen: the runs themselves, and the line-by-line commands."""

import asyncio
import multiprocessing
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from ai.players.weights import WEIGHTS
from dragonwood_tui.config.settings import Config, TournamentSettings
from dragonwood_tui.engine import build
from dragonwood_tui.lab import schedules
from dragonwood_tui.lab.draft import BotDraft
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.support import compiling
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.plain.app import PlainApp
from dragonwood_tui.ui.plain.dialogue import Dialogue
from saves.store import Store
from tests.ui.driving import in_loop
from tournaments.results.standings import read_standings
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
    assert "dragonwood tournament run" in asyncio.run(ann.type("tournament"))
    account.may_run_tournaments = GuestAccount.may_run_tournaments
    assert "tournament" not in asyncio.run(ann.type("help"))
    for word in ("tournament", "run", "results", "try", "keep", "forget", "discard"):
        assert asyncio.run(ann.type(word)) == f"There is no '{word}' here."


def test_the_runner_is_not_loaded_until_it_is_wanted():
    modules = "dragonwood_tui.ui.tui.app, dragonwood_tui.ui.plain.app"
    code = f"import sys, {modules}; sys.exit('tournaments' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
