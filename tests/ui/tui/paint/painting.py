"""Paints a scene without an app, and reads the result."""

from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.table import paint_table


def painted(scene, width=80, height=24, *, pictures=True):
    """Return the table as a terminal of this size shows it."""
    grid = Grid(width, height - 1, pictures=pictures)
    paint_table(grid, scene)
    return grid


def words_in(grid, area=None):
    """Return the words in an area, or in the whole grid, with one space between each two."""
    area = area or grid.region
    rows = ["".join(cell for cell, _ in row[area.x : area.right]) for row in grid.rows[area.y : area.bottom]]
    return " ".join(" ".join(rows).split())


def words_on(grid, command):
    """Return the words on the part of the table where a click gives this command."""
    return words_in(grid, next(area for area, target in grid.zones if target == command))
