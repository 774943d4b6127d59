"""The result screen says what the game meant, and leads on."""

import re

import pytest

from dragonwood_tui.play.debrief import Debrief
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.result import paint_result
from dragonwood_tui.words.cast import CAST
from saves.rating import nearest_level
from tests.play.seating import Place
from tests.rigging import played
from tests.saves.games import finished
from tests.ui.driving import in_loop, playing

pytestmark = pytest.mark.usefixtures("no_guard")


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
@in_loop
async def test_it_celebrates_a_win_and_keeps_the_accuracy_one_key_away(account, size):
    account.profile.count(record := finished(played("Mia", "easy", moves=0), "hard"))
    async with playing(account, record, size) as mia:
        best = min((each for each in record.attacks_by(0) if each.hit), key=lambda hit: hit.chance)
        assert (
            "Mia wins!" in mia.text
            and "New trophy: Pip" in mia.text
            and "+".join(map(str, best.dice)) in mia.text
        )
        assert "%" not in mia.text and "mistake" not in mia.text
        await mia.press("h")
        await mia.wait_for("accuracy")


@pytest.mark.parametrize(
    "names", [("Dad", "Mia"), ("Dad", "Mia", "easy", "Gran"), ("Dad", "Mia", "Al", "Gran")]
)
@pytest.mark.parametrize("size", [(40, 18), (80, 14), (80, 22), (120, 34)])
def test_a_family_sees_every_score_and_its_tally(account, names, size):
    account.profile.count(record := played(*names, variants=["short_game"]))
    debrief = Debrief(Place(account, record).controller)
    grid = Grid(*size, pictures=True)
    paint_result(grid, debrief, "y")
    screen = "\n".join("".join(glyph for glyph, _ in row) for row in grid.rows)
    for name, score in zip(debrief.names, record.game.scores(), strict=True):
        assert f"{name}  {score} point" in screen
    assert re.search("Dad 1, Mia 0|Mia 1, Dad 0|Dad 0, Mia 0, 1 tie", screen) and "%" not in screen
    assert sum("Best roll" in line for line in debrief.lines()) == len(record.people)


@in_loop
async def test_it_shows_the_ratings_change_and_one_key_starts_the_next_game(account):
    earlier, record = (played("Ann", "normal", seed=seed, variants=["short_game"]) for seed in (1, 2))
    account.profile.count(earlier)
    assert account.profile.rating_change(earlier).before is None
    before = round(account.progress("Ann").rating)
    account.profile.count(record)
    rating = account.progress("Ann").rating
    assert account.profile.rating_change(earlier) is None and round(rating) != before
    async with playing(account, record) as ann:
        assert f"{round(rating)} {'▲' if rating > before else '▼'} {abs(round(rating) - before)}" in ann.text
        assert CAST[nearest_level(rating)].name in ann.text
        await ann.press("y")
        assert ann.app.table.record.names == ["Ann", nearest_level(rating)] and not ann.app.table.record.over
