from tests.play.seating import badly_played
from tests.ui.driving import in_loop, playing


@in_loop
async def test_the_replay_marks_mistakes_and_jumps_between_them(account, no_guard):
    async with playing(account, badly_played()) as ann:
        await ann.press("right right enter")
        while ann.app.screen.replay.mistakes is None:
            await ann.pilot.pause(0.02)
        first, second = sorted(ann.app.screen.replay.mistakes)[:2]
        assert f"Mistake {second + 1}/" in await ann.press("full_stop " * (1 + (first > 0)))
        assert f"Mistake {first + 1}/" in await ann.press("comma")
