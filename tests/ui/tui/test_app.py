"""The full-screen game as a whole, from screen to screen."""

import re

import pytest

from dragonwood_tui.api import Reload
from saves.store import load
from tests.rigging import played, rigged
from tests.ui.driving import in_loop, playing

HOSTILE = ["[/]", "Al [b", "[red]x", "x\\"]
pytestmark = pytest.mark.usefixtures("no_guard")


def best_place(screen):
    """The place in the Landscape with the best chance on show, if that is a good one."""
    rows = screen.split("\n")[8:11]
    chances = [
        max(map(int, re.findall(r"(\d+)%", " ".join(r[16 * n : 16 * n + 16] for r in rows))), default=0)
        for n in range(5)
    ]
    return chances.index(max(chances)) if max(chances) >= 60 else None


@in_loop
async def test_a_whole_game_by_keys_then_a_review_and_a_rematch(account, monkeypatch):
    monkeypatch.setattr("saves.record.fresh_seed", lambda: 11)
    async with playing(account) as ann:
        await ann.press("down enter 8 up A n n down down down down down space enter")  # a new, short game
        while "Rematch" not in (screen := ann.text):
            if "Go back" in screen:
                await ann.press("down enter")
            elif "Your turn" in screen:
                await ann.press("r" if (place := best_place(screen)) is None else f"{place + 1} enter")
            else:
                await ann.press("enter" if "► Your" in screen else "")
        record = load(ann.app.table.file.path)
        assert (
            record.game.over and record.names == ["Ann", "normal"] and record.game.board.players[0].hits > 2
        )
        assert all(
            re.search(rf"{name}  {score} point", screen)
            for name, score in zip(["Ann", "Fern"], record.game.scores(), strict=True)
        )
        await ann.press("right enter")
        assert "mistake" in await ann.wait_for("% accuracy")
        await ann.press("escape left enter")
        assert ann.app.table.record.first != record.first and not ann.app.table.game.over
    assert account.progress().record["normal"].games == 1


@in_loop
async def test_a_whole_game_by_clicks(account, monkeypatch):
    monkeypatch.setattr("saves.record.fresh_seed", lambda: 12)
    async with playing(account) as ann:
        for label in ("New game", "Own game", "Short game", "[ Start ]"):
            await ann.click(label)
        while "Rematch" not in (screen := ann.text):
            if "Go back" in screen:
                await ann.click(re.search("(Attack|Reload) anyway", screen)[0])
            elif "Your turn" in screen and (place := best_place(screen)) is not None:
                await ann.pilot.click(offset=(16 * place + 5, 3))
                await ann.wait_for("Enter Attack")
                await ann.click("Enter Attack")
            elif "► Your" in screen:
                await ann.click(re.search(" r Reload|Enter Discard|Enter Pass", screen)[0])
            else:
                await ann.press("")
        assert ann.app.table.game.board.players[0].hits > 2
        assert "Load" in await ann.click("[ Menu ]")
        await ann.click("Quit")
    assert ann.app.return_code == 0


@in_loop
async def test_escape_never_quits_or_commits(account):
    record = rigged("R3 G3", "", names=("Ann", "eager"))
    async with playing(account, record) as ann:
        assert "First aim at" in await ann.press("1 escape escape escape enter")
        assert "New game" in await ann.press("m up up enter escape escape")
        assert record.moves == [] and ann.app.return_code is None


def missing(screen):
    return [name for name in HOSTILE if name not in screen]


@in_loop
async def test_names_appear_literally_everywhere(account):
    async with playing(account, played(*HOSTILE, moves=9)) as players:
        for keys in ("", "enter", "l", "right", "escape m up up enter down down enter"):
            screen = await players.press(keys)
            assert missing(screen) == []
        assert missing(await players.press("enter down enter")) == []
        players.app.sit_at(account.start(played(*HOSTILE, variants=["short_game"])))
        assert missing(await players.press("")) == []
        await players.press("right enter")
        screen = await players.wait_for("mistake")
        assert missing(screen) == []


@in_loop
async def test_a_damaged_save_offers_its_backup_and_settings_persist(account):
    account.store.find(account.store.add(played("Ann", "eager", moves=0), "torn")).write_text("")
    async with playing(account) as ann:
        assert "its backup" in " ".join((await ann.press("enter")).replace("┃", "").split())
        assert "Your turn" in await ann.press("down enter")
        await ann.press("m down down enter right")
        await ann.until(lambda: not ann.app.current_theme.dark)
    assert account.profile.read().settings(account.config.ui).theme == "light"


@in_loop
async def test_bots_do_not_play_on_behind_the_notice_for_a_small_window(account):
    record = played("Ann", "eager", moves=0)
    async with playing(account, record) as ann:
        await ann.pilot.resize_terminal(30, 8)
        await ann.wait_for("waits")
        ann.app.table.act(0, ann.app.table.asked, Reload())
        await ann.pilot.pause()
        assert ann.app.table.bot_to_move() is None and len(record.moves) == 1
        await ann.pilot.resize_terminal(80, 24)
        await ann.wait_for("Turn 3")
