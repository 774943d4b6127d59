import asyncio
import os
import re
from dataclasses import replace

import pytest
from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.api import Reload
from dragonwood_tui.config.keys import keymap
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.log import paint_log
from dragonwood_tui.words.cards import in_notation
from dragonwood_tui.words.narration import Line
from saves.store import load
from tests.rigging import hand, load_dice, played, rigged
from tests.ui.driving import in_loop, lines, playing

HOSTILE = ["[/]", "Al [b", "[red]x", "x\\"]
pytestmark = pytest.mark.usefixtures("no_guard")


def best_place(screen):
    """The place in the Landscape with the best chance on show, if that is a good one."""
    rows = screen.split("\n")[4:7]
    chances = [
        max(map(int, re.findall(r"(\d+)%", " ".join(r[16 * n : 16 * n + 16] for r in rows))), default=0)
        for n in range(5)
    ]
    return chances.index(max(chances)) if max(chances) >= 60 else None


@in_loop
async def test_a_whole_game_by_keys_then_a_review_and_a_rematch(account, monkeypatch):
    monkeypatch.setattr("saves.record.fresh_seed", lambda: 11)
    async with playing(account) as ann:
        await ann.press("enter up A n n down down down down space enter")  # a new, short game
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
            re.search(rf"{name} .* {score} \n", screen)
            for name, score in zip(["Ann", "Fern"], record.game.scores(), strict=True)
        )
        await ann.press("right enter")
        assert "ccuracy" in await ann.wait_for("Play from")
        await ann.press("escape left enter")
        assert ann.app.table.record.first != record.first and not ann.app.table.game.over
    assert account.profile.record()["normal"].games == 1


@in_loop
async def test_a_whole_game_by_clicks(account, monkeypatch):
    monkeypatch.setattr("saves.record.fresh_seed", lambda: 12)
    async with playing(account) as ann:
        for label in ("New game", "Short game", "[ Start ]"):
            await ann.click(label)
        while "Rematch" not in (screen := ann.text):
            if "Go back" in screen:
                await ann.click("Attack anyway")
            elif "Your turn" in screen and (place := best_place(screen)) is not None:
                await ann.pilot.click(offset=(16 * place + 5, 3))
                await ann.wait_for("Enter Attack")
                await ann.click("Enter Attack")
            elif "► Your" in screen:
                await ann.click("Reload ]" if "Your turn" in screen else "[Enter")
            else:
                await ann.press("")
        assert ann.app.table.game.board.players[0].hits > 2
        assert "Load" in await ann.click("[ Menu ]")
        await ann.click("Quit")
    assert ann.app.return_code == 0


@in_loop
async def test_other_cards_and_enhancements_can_be_picked(account):
    record = rigged("R3 G3 B3 G4 B5", "R1", names=("Ann", "eager"), owns=["Bolt"])
    async with playing(account, record) as ann:
        assert "Stomp Hungry Bear with R3 G3 B3: 6+ on 3 dice, 88%" in await ann.press("3")
        assert "Strike Hungry Bear with R3 G4 B5: 7+ on 3 dice, 72%" in await ann.press("up")
        assert "with G4 B5 +Bolt: 3+ on 2 dice, 97%" in await ann.press("left space")
        assert "with R3 G4 B5 +Bolt: 3+ on 3 dice, 100%" in await ann.click("R3", slice(19, 23))
        await ann.press("enter")
        assert record.moves[0] == "strike 3 R3 G4 B5 +bolt"


@in_loop
async def test_a_refusal_gives_the_reason_and_the_way_out(account):
    record = rigged("R3 G4 B5", "R1", names=("Ann", "eager"))
    async with playing(account, record) as ann:
        screen = await ann.press("3 down right space right space")
        assert "R3 G4 B5 is not a Stomp: that takes the same number" in screen and "switches to" in screen
        assert "Strike Hungry Bear with R3 G4 B5: 7+" in await ann.press("enter")
        assert record.moves == []


@pytest.mark.parametrize(("place", "question"), [("1", "cannot succeed"), ("2", "ends the game at once")])
@in_loop
async def test_it_asks_before_a_bad_attack(account, place, question):
    record = rigged(
        "R3 G3", "", names=("Ann", "eager"), landscape="Sword Blue", owns=["Cloak", "Orange Ogre"]
    )
    async with playing(account, record) as ann:
        assert question in await ann.press(
            f"{place} up " * (place == "1") + f"{place} " * (place == "2") + "enter"
        )
        await ann.press("enter enter escape")  # neither a doubled Enter nor Esc agrees
        assert record.moves == []
        await ann.press("enter down enter")
        assert record.moves


@in_loop
async def test_escape_never_quits_or_commits(account):
    record = rigged("R3 G3", "", names=("Ann", "eager"))
    async with playing(account, record) as ann:
        assert "First aim at" in await ann.press("1 escape escape escape enter")
        assert "New game" in await ann.press("m up up enter escape escape")
        assert record.moves == [] and ann.app.return_code is None


@in_loop
async def test_the_hand_over_hides_the_hands(account):
    record = played("Ann", "Bob", moves=0)
    async with playing(account, record) as players:
        for seat, name in enumerate(["Ann", "Bob"]):
            assert f"Pass the keyboard to {name}" in await players.press("r 1 h")
            assert (
                not re.search(r"\b([RGBP]|Or)\d", players.text + await players.press("l"))
                and len(record.moves) == seat
            )
            shown = set(re.findall(r"\b[ROGBP]\d+", in_notation(await players.press("escape enter"))))
            assert shown == set(hand(record.game, seat).split())
            await players.press("r enter")


def missing(screen):
    return [name for name in HOSTILE if name not in screen]


@in_loop
async def test_names_appear_literally_everywhere(account):
    async with playing(account, played(*HOSTILE, moves=9)) as players:
        for keys in ("", "enter", "l", "right", "escape m up up enter down down enter"):
            screen = await players.press(keys)
            assert missing(screen) == []
        assert missing(await players.press("enter down down enter")) == []
        players.app.sit_at(account.start(played(*HOSTILE, variants=["short_game"])))
        assert missing(await players.press("")) == []
        await players.press("right enter")
        screen = await players.wait_for("ccuracy")
        assert missing(screen) == []


@in_loop
async def test_wide_names_keep_columns_aligned(account):
    async with playing(account, played("龍龍龍", "龍" * 30, "Zoe\u0301", moves=0)) as players:
        rows = lines(players.app)
    assert {cell_len(row) for row in rows} == {80}
    assert len({cell_len(row.partition("caught")[0]) for row in rows if " caught " in row}) == 1


@in_loop
async def test_keys_can_be_remapped_and_the_hand_sorted(account):
    account.config = replace(
        account.config, keys=keymap({"reload": "x", "down": "j", "confirm": ["g", "tab"]})
    )
    record = rigged("R9 G1", "", names=("Ann", "eager"), deck="R2")
    async with playing(account, record) as ann:
        assert "r does nothing here" in await ann.press("r") and record.moves == []
        assert "x reload" in await ann.press("escape")
        await ann.press("X")
        assert re.findall(r"[RG]\d", lines(ann.app)[20]) == ["G1", "R2", "R9"]
        await ann.press("s")
        assert re.findall(r"[RG]\d", lines(ann.app)[20]) == ["R2", "R9", "G1"]
        for key in "mjg":
            await ann.press(key)
        await ann.wait_for("A name for this save")


@in_loop
async def test_the_log_marks_what_is_new(account):
    async with playing(account, played("Ann", "eager", "threshold", moves=0)) as ann:
        await ann.press("r")
        await ann.wait_for("Your turn")
        marks = {
            row.split()[1]: row[0]
            for row in lines(ann.app)
            if re.match(r"[│┃] \w+ (drew|caught|missed)", row)
        }
        assert marks.pop("Ann", "│") == "│" and set(marks.values()) == {"┃"}


@in_loop
async def test_dice_tumble_after_the_save_and_any_key_skips(account, monkeypatch):
    monkeypatch.setattr("dragonwood_tui.ui.tui.screens.table.FRAME_SECONDS", 60)
    account.ui.speed = "slow"
    record = played("Ann", "eager", moves=0)
    async with playing(account, record) as ann:
        await ann.press("4 enter")
        assert "needs" in ann.text and load(ann.app.table.file.path).moves
        assert re.search("HIT|miss", await ann.press("z"))


@in_loop
async def test_a_hint_selects_a_move_and_makes_none(account):
    record = rigged("R3 G3 B3 P3", "", names=("Ann", "eager"), landscape="Ogre")
    load_dice(record.game, 4)
    async with playing(account, record) as ann:
        dice = record.game.dice.state()
        await ann.press("h")
        assert "78%" in await ann.wait_for("Hint: ") and "Enter Attack" in ann.text
        assert record.moves == [] and record.game.dice.state() == dice


@in_loop
async def test_enter_follows_a_hint_to_reload_unless_it_was_dropped(account):
    record = rigged("R3", "", names=("Ann", "eager"), landscape="Ogre Troll Bear Blue Orange")
    async with playing(account, record) as ann:
        for leaving in ("escape", "up"):
            await ann.press("h")
            assert "Hint: Reload" in await ann.wait_for("Enter Reload")
            assert "First aim at" in await ann.press(f"{leaving} enter") and record.moves == []
        await ann.press("h")
        await ann.wait_for("Enter Reload")
        await ann.press("enter")
        assert record.moves[0] == "reload"


@in_loop
async def test_a_hopeless_aim_shows_the_attack_that_comes_nearest(account):
    async with playing(account, rigged("R3", "", names=("Ann", "eager"), landscape="Bear")) as ann:
        assert "Stomp Hungry Bear with R3: 6+ on 1 die, 0%" in await ann.press("1")


@pytest.mark.parametrize(("rows", "marks"), [(1, "▲"), (2, "▲┃"), (3, "┃┃┃"), (4, "│┃┃┃")])
def test_the_log_says_when_any_news_is_cut_off(rows, marks):
    log = [Line("old"), Line("some news which wraps"), Line("more")]
    grid, view = Grid(16, rows), played("Ann", "Bob", moves=0).game.view(0)
    paint_log(grid, Region(0, 0, 16, rows), Scene(view, [], {}, "", log, first_new=1))
    shown = ["".join(cell for cell, _ in row).rstrip() for row in grid.rows]
    assert "".join(row[0] for row in shown) == marks
    whole = ["old", "some news", "  which wraps", "more"]
    assert [row[2:] for row in shown] == (["some news …", "more"] if rows == 2 else whole[-rows:])


@in_loop
async def test_a_failing_save_shows_a_warning_until_it_works(account, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    async with playing(account, played("Ann", "eager", moves=0)) as ann:
        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", fail)
            assert "NOT SAVED: no space left" in await ann.press("r 1 escape")
            assert "Leave anyway" in await ann.press("q")
        await ann.press("enter")
        await ann.wait_for("Your turn")
        assert "NOT SAVED" not in await ann.press("r")


@in_loop
async def test_a_button_can_carry_an_argument(account):
    record = played("random", "tuned", variants=["short_game"])
    async with playing(account, record) as ann:
        await ann.press("question_mark")
        assert "Grumpy Troll" in await ann.click("[ Cards ]")
        await ann.press("escape right enter")
        move = int(re.search(r"Play from (\d+)", await ann.wait_for("Play from"))[1])
        await ann.click("Play from")
        assert ann.app.table.record is not record
        assert ann.app.table.record.moves[: move - 1] == record.moves[: move - 1]


@in_loop
async def test_a_damaged_save_offers_its_backup_and_settings_persist(account):
    account.store.find(account.store.add(played("Ann", "eager", moves=0), "torn")).write_text("")
    async with playing(account) as ann:
        assert "its backup" in " ".join((await ann.press("enter")).replace("│", "").split())
        assert "Your turn" in await ann.press("down enter")
        await ann.press("m down down enter right")
        await asyncio.sleep(0)
        assert not ann.app.current_theme.dark
    assert account.profile.settings(account.config.ui).theme == "light"


@in_loop
async def test_bots_do_not_play_on_behind_the_notice_for_a_small_window(account):
    record = played("Ann", "eager", moves=0)
    async with playing(account, record) as ann:
        await ann.pilot.resize_terminal(30, 8)
        await ann.wait_for("waits")
        ann.app.table.act(0, ann.app.table.asked, Reload())
        await ann.pilot.pause(0.2)
        assert len(record.moves) == 1
        await ann.pilot.resize_terminal(80, 24)
        await ann.wait_for("Turn 3")
