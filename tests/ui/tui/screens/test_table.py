"""Choosing and making moves at the table."""

import os
import re
from collections import Counter

import pytest

from dragonwood_tui.engine.cards import COLOURS
from dragonwood_tui.words.cards import in_notation
from tests.rigging import hand, load_dice, played, rigged
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@in_loop
async def test_other_cards_and_enhancements_can_be_picked(account):
    record = rigged("R3 G3 B3 G4 B5", "R1", names=("Ann", "eager"), owns=["Bolt"])
    async with playing(account, record) as ann:
        assert "Stomp on the Bear: roll 6 or more on 3 dice." in await ann.press("3") and "88%" in ann.text
        assert "Strike at the Bear: roll 7 or more on 3 dice." in await ann.press("up") and "72%" in ann.text
        assert "roll 3 or more on 2 dice. Your +4 does the rest." in await ann.press("left space")
        assert "on 3 dice" in await ann.click("red", slice(18, 23)) and "100%" in ann.text
        await ann.press("enter")
        assert record.moves[0] == "strike 3 R3 G4 B5 +bolt"


@in_loop
async def test_a_refusal_gives_the_reason_and_the_way_out(account):
    record = rigged("R3 G4 B5", "R1", names=("Ann", "eager"))
    async with playing(account, record) as ann:
        screen = await ann.press("3 down right space right space")
        assert "red 3, green 4, blue 5 is not a Stomp: that takes" in screen and "switches to" in screen
        assert "Strike at the Bear: roll 7 or more on 3" in await ann.press("enter")
        assert record.moves == []


@pytest.mark.parametrize(("aim", "question"), [("1 up", "cannot succeed"), ("2", "ends the game at once")])
@in_loop
async def test_it_asks_before_a_bad_attack(account, aim, question):
    record = rigged(
        "R3 G3", "", names=("Ann", "eager"), landscape="Sword Blue", owns=["Cloak", "Orange Ogre"]
    )
    async with playing(account, record) as ann:
        assert question in await ann.press(f"{aim} enter")
        await ann.press("enter enter escape")  # neither a doubled Enter nor Esc agrees
        assert record.moves == []
        await ann.press("enter down enter")
        assert record.moves


@in_loop
async def test_the_hand_over_hides_the_hands(account):
    record = played("Ann", "Bob", moves=0)
    async with playing(account, record) as players:
        for seat, name in enumerate(["Ann", "Bob"]):
            assert f"Pass the keyboard to {name}" in await players.press("r 1 h")
            assert (
                not re.search("|".join(COLOURS), players.text + await players.press("l"))
                and len(record.moves) == seat
            )
            await players.press("escape enter")
            shown = set(re.findall(r"\b[ROGBP]\d+", in_notation(await players.press("l"))))
            assert shown == set(hand(record.game, seat).split())
            assert Counter(
                re.findall("|".join(COLOURS), (await players.press("escape")).split("\n")[-2])
            ) == Counter(card.colour for card in record.game.view(seat).hand)
            await players.press("r enter")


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
        assert (
            "Stomp on the Bear: roll 6 or more on 1 die" in await ann.press("1")
            and "Stomp   6    0%" in ann.text
        )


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
