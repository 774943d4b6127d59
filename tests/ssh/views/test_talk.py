"""The line for talking: words never move or quit, and a key alone plays on Enter."""

from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from dragonwood_tui.config.keys import keymap
from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.ssh.views.guest_app import GuestApp
from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START
from dragonwood_tui.ui.tui.screens.base import now
from tests.ssh.lobbying import guest, lobby_in, open_table, play_out, sit
from tests.ui.driving import Player, in_loop

MESSAGES = [
    *("more tequila?", "thanks", "ready?", "r u there", "quit it", "yes", "brb", "gg", "ok, you?", "QUICK!"),
    *("u", "y", "x", "b", "k", "rr", "??", "42", "3 2 1", "5 more", "1st", "4u", "3rd", "1-1", "+1"),
    *("привет", "你好", "r ", "2 ", ":)"),
]
REMAPPED = {"reload": "space", "confirm": "e", "quit": "a", "aim_1": "i", "sort": "tab", "undo": "backspace"}
ENTER_RELOADS = {"reload": "enter", "confirm": "space", "toggle": "z"}


@asynccontextmanager
async def at_table(folder, keys=None, size=(80, 24), until=None):
    """Yield Ann's screen, on her move against Bob, and the table."""
    with lobby_in(folder, talk_burst=10**6) as lobby:
        lobby.config = replace(lobby.config, keys=keymap(keys or {}))
        table = open_table(lobby, "ann", "bob")
        while until and not until(table):
            play_out(table, len(table.record.moves) + 1)
        sit(lobby, table, "bob")
        async with GuestApp(guest(lobby, "ann")).run_test(size=size) as pilot:
            await pilot.pause()
            yield Player(pilot), table


async def type_in(player, *tokens):
    """Send these keys all at once, as a terminal would, and let the screen deal with them."""
    for token in tokens:
        for event in events_of(token):
            player.app.post_message(event)
    await player.pilot.pause()


def said(table):
    return [line.text.removeprefix("ann says: ") for line in table.notes.talk]


def owes_a_card(table):
    return table.game.actor == 0 and table.game.view(0).decision != "turn"


@pytest.mark.parametrize(
    ("keys", "until"), [({}, None), ({}, owes_a_card), (REMAPPED, None), (ENTER_RELOADS, None)]
)
@in_loop
async def test_every_message_arrives_whole_and_none_moves_or_quits(tmp_path, keys, until):
    async with at_table(tmp_path, keys, until=until) as (ann, table):
        before, screen = list(table.record.moves), ann.app.screen
        messages = [each for each in MESSAGES if not (until and each == "u")]  # which would take back
        for message in messages:
            await type_in(ann, *message, "\r", "\r")
        assert said(table) == [message.strip() for message in messages]
        assert table.record.moves == before and not table.offer
        assert ann.app.screen is screen and ann.app.return_code is None


@in_loop
async def test_a_key_that_does_nothing_just_now_is_talk_and_does_not_play_as_the_turn_arrives(tmp_path):
    async with at_table(tmp_path, until=lambda table: table.game.actor == 1) as (ann, table):
        await type_in(ann, *"r\r2\rr")
        assert said(table) == ["r", "2"] and "Enter: say it" in ann.text
        table.act(1, table.asked, RELOAD)
        await ann.wait_for("Enter: reload")
        ann.app.line.safe_at += 100  # however slow the machine is, this is too soon
        await type_in(ann, "\r")
        assert table.game.actor == 0 and ann.app.line.safe_at > now() and said(table) == ["r", "2"]


@in_loop
async def test_talk_is_safe_over_a_page_a_question_the_result_and_a_window_too_small(tmp_path):
    async with at_table(tmp_path) as (ann, table):
        for keys in ("l enter", "escape m enter"):
            await ann.press(keys)
            screen = ann.app.screen
            await type_in(ann, *"quite\r\r")
            assert ann.app.screen is screen
        await ann.press("escape q")
        table.resign(1)
        await ann.wait_for("Rematch")
        await type_in(ann, *"uit?\r\r")
        await ann.pilot.resize_terminal(30, 10)
        await type_in(ann, *"quick\r")
        assert said(table) == ["quite", "quite", "quit?", "quick"]
        assert not table.offer and ann.app.return_code is None


@in_loop
async def test_a_paste_is_always_talk(tmp_path):
    async with at_table(tmp_path) as (ann, table):
        await type_in(ann, f"{PASTE_START}r{PASTE_END}", "\r")
        assert said(table) == ["r"] and not table.record.moves


@pytest.mark.parametrize(
    ("keys", "typed", "told", "move"),
    [
        ({}, "r enter", "Enter: reload", "reload"),
        ({}, "1 r enter", "Enter: reload", "reload"),
        ({}, "{aim} enter", "Enter: attack", "s"),
        ({}, "{aim} {aim} {aim} enter", "Enter: attack", "s"),
        (REMAPPED, "space enter", "Enter: reload", "reload"),
        (ENTER_RELOADS, "{aim} enter", "Enter: attack", "s"),
    ],
)
@in_loop
async def test_a_key_alone_plays_on_enter_as_the_line_says(tmp_path, no_guard, keys, typed, told, move):
    async with at_table(tmp_path, keys) as (ann, table):
        scene = ann.app.controller.scene()
        aim = (
            table.game.board.slot_of(max(scene.view.landscape, key=lambda card: scene.odds_on(card).chance))
            + 1
        )
        first, _, last = typed.format(aim=aim).rpartition(" ")
        assert told in (await ann.press(first)).splitlines()[-1] and not table.record.moves
        await ann.press(last)
        assert table.record.moves[0].startswith(move) and not said(table)


@pytest.mark.parametrize("size", [(80, 24), (40, 20)])
@in_loop
async def test_the_key_line_and_the_buttons_say_what_works(tmp_path, size):
    async with at_table(tmp_path, size=size) as (ann, table):
        *rows, key_line = ann.text.splitlines()
        assert "Type to talk" in key_line and "m menu" in key_line and "r Reload" in "".join(rows)
        assert "Enter: attack" in await ann.press("1") and "Enter: say it" in await ann.press("s t")
        assert not ann.app.controller.snapshot.selection.target
        await ann.click("say it")
        assert said(table) == ["1st"]


@in_loop
async def test_a_message_that_is_refused_stays_on_the_line_and_the_lobby_has_one_too(tmp_path):
    with lobby_in(tmp_path, talk_burst=1, talk_seconds=1000) as lobby:
        async with GuestApp(guest(lobby, "cat")).run_test() as pilot:
            cat = Player(pilot)
            await cat.wait_for("Leaderboard")
            assert "cat says: qi" in await cat.press("q i enter enter") and "Leaderboard" in cat.text
            assert "Not sent" in await cat.press("h i enter") and "> hi!" in await cat.press("!")
