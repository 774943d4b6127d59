"""The Tournament screens, by keyboard and by mouse."""

import asyncio
import multiprocessing
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from ai import specs
from dragonwood_tui.config.keys import keymap
from dragonwood_tui.config.settings import Config, TournamentSettings, kept_path
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.lab.store import RunStore
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.tournament.run import RunScreen
from saves.store import Store
from tests.rigging import FIXTURES
from tests.ui.driving import in_loop, playing, text
from tournaments import planning
from tournaments.results.standings import LeftOut
from tournaments.store import read_standings
from tournaments.tournament import Tournament

SIZES = [(40, 20), (80, 16)]


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch, no_guard):
    monkeypatch.setattr(AnalysisScreen, "_analyse", AsyncMock())


def account_with(games=4, **settings):
    usual = TournamentSettings(["tuned", "eager"], games=games, jobs=1)
    return Account(Config(tournament=usual, **settings), Store.default(), {"speed": "instant"})


@asynccontextmanager
async def in_lab(account, size=(80, 24)):
    async with playing(account, size=size) as ann:
        await ann.click("Tournament")
        await ann.wait_for("Bot editor")
        yield ann


def repeating_timers(screen):
    timers = [timer for node in screen.walk_children(with_self=True) for timer in node._timers]
    return [timer for timer in timers if timer._repeat is None and timer._active.is_set()]


def games_in(screen):
    return int(re.search(r"([\d,]+) of", screen)[1].replace(",", ""))


@in_loop
async def test_a_newcomer_runs_a_tournament_and_watches_a_game_with_the_mouse():
    account = account_with()
    async with in_lab(account, (40, 20)) as ann:
        await ann.wait_for("Which bot plays best?")
        assert "2 bots, 4 games" in await ann.click("New tournament")
        await ann.click("►")
        assert "Tick at least 3 bots" in await ann.click("Start")
        assert "3 bots, 6 games" in await ann.click("[ ] easy")
        await ann.click("Start")
        assert "Finished: 6 games" in await ann.wait_for("Delete")
        await ann.click("Watch")
        await ann.click("Games 1-6")
        await ann.press("7 enter")
        await ann.wait_for("from 1 to 6")
        await ann.press("6 enter")
        await ann.until(lambda: isinstance(ann.app.screen, AnalysisScreen))
        assert account.store.entries() == []
        await ann.press("escape escape")
        await ann.click("More")
        await ann.click("Up to 12 games")
        await ann.wait_for("Finished: 12 games")
        await ann.wait_for("Delete")
        await ann.click("Delete")
        await ann.click("Delete it")
        await ann.wait_for("Which bot plays best?")
    assert RunStore(account).results() == []


@in_loop
async def test_a_run_stops_and_goes_on_after_quitting_and_is_idle_meanwhile():
    account = account_with(10_000_000)
    async with in_lab(account) as ann:
        await ann.press("enter enter")
        assert "━" in await ann.wait_for("Playing: ")
        await ann.press("enter")
        first = games_in(await ann.wait_for("Stopped after"))
        assert not multiprocessing.active_children()
        # Only a worker or a timer could redraw a stopped run.
        await asyncio.wait_for(ann.app.workers.wait_for_complete(), 30)
        assert not repeating_timers(ann.app.screen)
        await ann.press("enter")
        while (second := games_in(await ann.wait_for("Playing: "))) == first:
            await ann.pilot.pause(0.05)
        await ann.press("q")
    assert not multiprocessing.active_children()
    saved = read_standings(RunStore(account).numbered(1)).tournament.games
    assert saved >= second > first
    async with in_lab(account) as ann:
        await ann.wait_for("leads so far")
        await ann.press("down down down enter")
        assert games_in(await ann.wait_for("Go on")) == saved
        await ann.press("enter")
        await ann.wait_for("Playing: ")
        await ann.press("escape")
        await ann.wait_for("Earlier results")
        assert not multiprocessing.active_children()


@in_loop
async def test_entrants_are_added_and_dropped_with_remapped_keys():
    account = account_with(keys=keymap({"down": "j", "right": "l", "confirm": "o"}))
    async with in_lab(account) as ann:
        await ann.press("o o")
        await ann.wait_for("Entrants")
        assert "Who plays?" in await ann.click("Entrants")
        assert "3 bots, 12 games" in await ann.click("[ ] easy")
        await ann.press("o")
        await ann.wait_for("Finished: 12 games")
        await ann.click("Entrants")
        assert "Take out eager?" in await ann.press("j space o")
        await ann.press("l o")
        assert "Dropping eager takes out 8" in await ann.wait_for("Finished: 4 games")
    assert read_standings(RunStore(account).numbered(1)).tournament.entrants == ["tuned", "easy"]


@pytest.mark.parametrize("size", SIZES)
@in_loop
async def test_any_name_stays_text_and_every_button_fits(size):
    account, names = account_with(), ["[/b][@click=quit]x", "龍" * 40]
    for name in names:
        account.config = account.config.keep(name, specs.altered(account.config.bot("tuned"), name, {}))
    schedule = planning.round_robin(account.config, list(map(account.config.bot, names)))
    RunStore(account).folder.mkdir(parents=True)
    Tournament(schedule, RunStore(account).numbered(1)).play(1)
    async with in_lab(account, size) as ann:
        await ann.wait_for("run-1")
        assert names[0] in await ann.press("enter")
        assert names[0][:9] in await ann.press("escape down enter")
        await ann.press("escape down down enter")
        screen = await ann.wait_for("Details")
        assert names[0][:14] in screen and screen.count("●") >= 2
        assert re.search(r"More.*(Bots|Entrants).*Watch.*Details.*Delete", screen)
        assert "?" not in to_ascii(screen.replace("龍", "").replace("? help", ""))
        assert names[0] in await ann.click("Watch")
        await ann.press("escape")
        assert names[0][:9] in await ann.click("Details")


@in_loop
async def test_results_come_from_the_configs_file_or_any_other():
    shutil.copy(FIXTURES / "standings-1.toml", "standings.toml")
    shutil.copy("standings.toml", "x")
    async with in_lab(account_with()) as ann:
        await ann.wait_for("standings.toml")
        await ann.press("down down enter y enter")
        await ann.wait_for("Cannot read y")
        await ann.press("x enter")
        assert "Delete" not in await ann.wait_for("Tournament x")
        assert "Head to head" in await ann.click("Details")


@pytest.mark.parametrize("bots", ["tuned tuned", "tuned eager"])
def test_the_screen_gives_the_commands_verdict_and_faults(cli, bots):
    printed = cli("tournament", "match", *bots.split(), "--games", 20, "--jobs", 1).out
    run = LabRun.open(account_with(), Path("standings.toml"))
    run.standings.left_out = [LeftOut("bob", "it raised SyntaxError")]

    async def look():
        async with playing(run.account) as ann:
            await ann.app.push_screen(RunScreen(run))
            return await ann.wait_for("bob was left out")

    screen = asyncio.run(look())
    assert any(line in screen for line in printed.splitlines() if re.search("luck|played itself", line))
    assert ("wins, by more than luck" in screen) == (bots == "tuned eager")


@in_loop
async def test_a_folder_that_cannot_be_written_is_explained():
    account = account_with()
    account.store.folder.mkdir()
    RunStore(account).folder.touch()
    async with in_lab(account) as ann:
        await ann.press("enter enter")
        assert "Go on" in await ann.wait_for("Cannot keep results")


@in_loop
async def test_kept_bots_that_cannot_be_read_are_reported_once():
    async with in_lab(account_with()) as ann:
        kept_path().parent.mkdir(parents=True, exist_ok=True)
        kept_path().write_text("[bots")
        assert "[ OK ]" in await ann.click("Bot editor")
        assert "[ OK ]" not in await ann.press("enter") and "New tournament" in ann.text


@in_loop
async def test_a_bot_is_added_to_a_tournament_by_its_text():
    account = account_with()
    async with in_lab(account) as ann:
        await ann.press("enter")
        await ann.click("Add a bot")
        await ann.press(" ".join("tuned:risk=1") + " enter")
        assert "3 bots, 12 games" in await ann.wait_for("[x] tuned:risk=1")


@in_loop
async def test_a_guest_is_shown_nothing():
    account = account_with()
    account.may_run_tournaments = False
    async with playing(account) as guest:
        assert "Settings" in guest.text and "Tournament" not in guest.text


@pytest.mark.parametrize("size", [(80, 24), (40, 20)], ids=["wide", "narrow"])
def test_chart(snap_compare, size):
    account = account_with()
    run = LabRun.open(account, Path(shutil.copy(FIXTURES / "standings-1.toml", "standings.toml")))

    async def show(pilot):
        await pilot.app.push_screen(RunScreen(run))
        await pilot.pause()
        assert "tuned wins, by more than luck." in text(pilot.app)

    assert snap_compare(DragonwoodApp(account), terminal_size=size, run_before=show)
