"""Every screen, at the smallest sizes."""

import shutil
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import AsyncMock

import pytest

from dragonwood_tui.config.settings import Config, TournamentSettings
from dragonwood_tui.lab.drafts import Draft
from dragonwood_tui.lab.habits import HabitStudy
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.modes import controller_for
from dragonwood_tui.ssh.views.guest_app import GuestApp
from dragonwood_tui.ssh.views.lobby_screen import GuestMenu, LobbyScreen, OpenTableScreen
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.progress import SCROLL_ROWS
from dragonwood_tui.ui.tui.screens.analysis import AnalysisScreen
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Ask, AskPortrait, AskText
from dragonwood_tui.ui.tui.screens.forms import NewGameScreen, SettingsScreen
from dragonwood_tui.ui.tui.screens.load import LoadScreen
from dragonwood_tui.ui.tui.screens.menu import MenuScreen
from dragonwood_tui.ui.tui.screens.opponents import OpponentsScreen, OtherBotsScreen
from dragonwood_tui.ui.tui.screens.pages import help_screen
from dragonwood_tui.ui.tui.screens.progress import ProgressScreen
from dragonwood_tui.ui.tui.screens.result import ResultScreen
from dragonwood_tui.ui.tui.screens.table import TableScreen
from dragonwood_tui.ui.tui.screens.tournament.editor import EditorScreen
from dragonwood_tui.ui.tui.screens.tournament.habits import HabitsScreen
from dragonwood_tui.ui.tui.screens.tournament.home import BotsScreen, HomeScreen
from dragonwood_tui.ui.tui.screens.tournament.run import GamesScreen, RunScreen
from dragonwood_tui.ui.tui.screens.tournament.setup import EntrantsScreen, SetupScreen
from dragonwood_tui.ui.tui.widgets import ActionButton, Canvas
from tests.harness.games import game
from tests.rigging import FIXTURES, played
from tests.ssh.lobbying import guest, lobby_in
from tests.ui.driving import in_loop, playing, text

WINDOWS = [(20, 24), (1, 1), (80, 5)]  # each screen opens at one, and is resized to the others
CANVASES = list(product([1, 2, 9, 19, 20, 39, 75], [1, 2, 7, 19]))  # and painted at


def every_screen(account):
    """Return a function that makes each screen of a guest's app, which has all of the local one's too."""
    record = played("ann", "Bob", "easy", "hard", variants=["short_game"])
    playing, over = (controller_for(account.start(each), account) for each in (record.before(30), record))
    host = Account(Config(tournament=TournamentSettings(jobs=1)), account.store)
    run = LabRun.open(host, Path(shutil.copy(FIXTURES / "standings-3.toml", "standings.toml")))
    draft = Draft.of(host, host.config.bot("tuned"))
    guests = [GuestMenu, LobbyScreen, OpenTableScreen, SettingsScreen, LoadScreen, OpponentsScreen]
    hosts = [MenuScreen, NewGameScreen, OtherBotsScreen, HomeScreen, BotsScreen]
    return [
        *(partial(screen, account) for screen in guests),
        *(partial(screen, host) for screen in hosts),
        *(partial(progress_screen, account, page) for page in SCROLL_ROWS),
        partial(TableScreen, playing),
        partial(ResultScreen, over),
        partial(AnalysisScreen, account, record),
        partial(help_screen, account, "Cards", narrow=True),
        partial(Ask, account, "Which?", dict(enumerate("abc"))),
        partial(AskText, account, "Name?", "ann", 10),
        partial(AskPortrait, account, "Portrait"),
        partial(SetupScreen, host, print),
        partial(EntrantsScreen, run, print),
        partial(RunScreen, run),
        partial(GamesScreen, run),
        partial(EditorScreen, draft),
        partial(HabitsScreen, HabitStudy(draft), print),
    ]


def progress_screen(account, page):
    screen = ProgressScreen(account)
    screen.page = page
    return screen


def finished_classes(base):
    """Return the product's classes that derive from `base`, and from which no other does."""
    derived = [each for each in base.__subclasses__() if each.__module__.startswith("dragonwood_tui")]
    return set().union(*map(finished_classes, derived)) or {base}


@in_loop
async def test_no_screen_crashes_at_any_small_size(tmp_path, monkeypatch):
    monkeypatch.setattr(HabitStudy, "play", AsyncMock())
    monkeypatch.setattr(AnalysisScreen, "_analyse", AsyncMock())
    monkeypatch.setattr("dragonwood_tui.ui.tui.screens.progress.grade_games", AsyncMock())
    opened = set()
    with lobby_in(tmp_path) as lobby:
        app = GuestApp(guest(lobby, "ann"))
        async with app.run_test(size=WINDOWS[0]) as pilot:
            for make in every_screen(app.account):
                await app.switch_screen(screen := make())
                opened.add(type(screen))
                text(app)
                for size in [each for each in WINDOWS if each != app.size]:
                    await pilot.resize_terminal(*size)
                    assert screen.size == size
                    text(app)
                for canvas, size, pictures in product(screen.query(Canvas), CANVASES, (True, False)):
                    canvas.paint(Grid(*size, pictures=pictures))
    assert finished_classes(BaseScreen) <= opened, "Add the new screen to every_screen."


@pytest.mark.parametrize("size", [(40, 20), (80, 16), (71, 23)])
@in_loop
async def test_every_other_screen_keeps_its_buttons_and_its_focus_in_sight(account, size, no_guard):
    async def check(keys, words):
        await ann.press(keys)
        assert words in " ".join((await ann.wait_for(words.split()[0])).split()), ann.text
        screen = ann.app.screen
        for button in screen.query(ActionButton):
            assert button.render().plain in ann.text, ann.text
        if screen.focused:
            assert screen.region.contains_region(screen.focused.region), ann.text

    account.store.add(played("Ann", "Bob", "easy", "hard", variants=["short_game"]), "done")
    async with playing(account, size=size) as ann:
        await check("", "Quit")
        await check("enter", "9 Other bots")
        await check("8 left down down right down down right" + " down" * 6, "Save as")
        await check("escape escape up up enter", "ASCII only")
        await check("escape question_mark right right", "Spooky Spiders")
        await check("escape home down enter enter", "Delete")
        await check("enter", "Rematch")
        assert all(str(score) in ann.text for score in ann.app.table.game.scores())
        await check("right enter", "mistake")


@in_loop
async def test_buttons_lose_their_brackets_only_while_the_window_is_narrow(account):
    async with playing(account) as ann:
        assert "[ Keys ]   [ Rules ]" in await ann.press("?")
        await ann.pilot.resize_terminal(40, 20)
        assert "Keys  Rules" in ann.text
        await ann.pilot.resize_terminal(80, 24)
        assert "[ Keys ]   [ Rules ]" in ann.text


def test_a_narrow_windows_buttons_are_first_drawn_where_they_stay(account):
    """If they started in brackets and then moved, a quick click would miss them."""
    account.store.add(played("Ann", "easy", variants=["short_game"]), "done")
    with game(str(account.store.folder), "resume", "done", size=(45, 30)) as terminal:
        terminal.wait_for("Rematch  Analysis  Menu  Quit")
        terminal.press("?", "Keys  Rules")
        assert b"[ Rematch" not in terminal.output and b"[ Keys" not in terminal.output
