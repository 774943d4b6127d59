import pytest
from textual.geometry import Region

from dragonwood_tui.play.table.commands import NOTHING, Question
from dragonwood_tui.ui.tui.screens.forms import SettingsScreen
from scripts.scenes import SHOTS
from tests.ui.driving import in_loop, lines, playing


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (160, 45), (45, 30)])
@in_loop
async def test_a_question_floats_over_the_table_and_hides_no_card(account, size):
    async with playing(account, SHOTS["table"].record(), size) as player:
        await player.press("1")
        before, position = lines(player.app), player.app.screen.position_in_question()
        player.app.follow(Question("Are you sure? Reloading is better by far.", "Play it anyway", NOTHING))
        assert "Play it anyway" in await player.wait_for("Are you sure?")
        after = lines(player.app)
        assert len(position) > 10
        for area in position:
            for y in area.line_range:
                assert after[y][area.x : area.right] == before[y][area.x : area.right]


@in_loop
async def test_a_form_is_framed_and_centred_in_a_large_window(account):
    async with playing(account, size=(160, 45)) as player:
        await player.app.push_screen(SettingsScreen(account))
        await player.wait_for("Bot speed")
        frame = player.app.screen.query_one("#frame").region
        assert frame.height < 30
        assert frame.center == pytest.approx((80, 22), abs=1)
        assert "Settings" in lines(player.app)[frame.y]


@in_loop
async def test_a_question_moves_clear_of_the_cards_when_the_window_grows(account):
    async with playing(account, SHOTS["table"].record()) as player:
        table = player.app.screen
        player.app.follow(Question("Are you sure?", "Play it anyway", NOTHING))
        await player.wait_for("Are you sure?")
        await player.pilot.resize_terminal(120, 36)
        await player.until(lambda: Region.from_union(table.position_in_question()).bottom > 30)
        box = player.app.screen.query_one("#box")
        await player.until(
            lambda: not any(box.region.overlaps(area) for area in table.position_in_question())
        )
        assert "Play it anyway" in player.text
