"""The log's marks for what is new."""

import re

import pytest
from textual.geometry import Region

from dragonwood_tui.api import Reload
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.log import paint_log
from dragonwood_tui.words.narration import Line
from tests.play.seating import Place
from tests.rigging import played, rigged
from tests.ui.driving import in_loop, lines, playing
from tests.ui.tui.paint.painting import painted, words_on

pytestmark = pytest.mark.usefixtures("no_guard")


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


@pytest.mark.parametrize(("rows", "marks"), [(1, "▲"), (2, "▲┃"), (3, "┃┃┃"), (4, "│┃┃┃")])
def test_the_log_says_when_any_news_is_cut_off(rows, marks):
    log = [Line("old"), Line("some news which wraps"), Line("more")]
    grid, view = Grid(16, rows), played("Ann", "Bob", moves=0).game.view(0)
    paint_log(grid, Region(0, 0, 16, rows), Scene(view, [], {}, "", log, first_new=1))
    shown = ["".join(cell for cell, _ in row).rstrip() for row in grid.rows]
    assert "".join(row[0] for row in shown) == marks
    whole = ["old", "some news", "  which wraps", "more"]
    assert [row[2:] for row in shown] == (["some news …", "more"] if rows == 2 else whole[-rows:])


def test_runs_of_draws_share_a_line(account):
    record = rigged("", "", "", names=("Ann", "easy", "hard"), deck="R1 G1 B1 R2 G2 B2 R3 G3 B3")
    for _ in range(9):
        record.play(Reload())
    log = words_on(painted(Place(account, record).scene, 160, 45), Do.LOG)
    assert log.endswith("│ Ann drew R3. ┃ Pip and Bram drew a card each.") and log.count("Pip") == 2
