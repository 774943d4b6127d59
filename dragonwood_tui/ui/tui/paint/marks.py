"""Labels the cards of a move that was played, and those of a better one, on a table that is painted."""

from itertools import pairwise

from textual.geometry import Region

from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.play.table.commands import Aim, Pick
from dragonwood_tui.play.table.scene import Mark, Scene
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.ui.tui.paint.grid import Grid, first_that_fits
from dragonwood_tui.ui.tui.paint.layout import SMALL_CARD

_Label = tuple[str, str, str]  # a sign, a word and their style
_LABELS: dict[Mark, _Label] = {
    "played": ("×", "played", "bold reverse bad"),
    "better": ("✓", "better", "bold reverse good"),
    "best": ("✓", "best", "bold reverse good"),
}


def paint_marks(grid: Grid, scene: Scene) -> None:
    """Label the cards of the scene's marked moves, wherever the table has put them."""
    for area, target in grid.zones:
        if isinstance(target, Aim | Pick):
            marks = [mark for mark, move in scene.marked_moves.items() if _uses(scene, move, target)]
            if labels := [_LABELS[mark] for mark in marks]:
                if isinstance(target, Pick):
                    _label_card(grid, area.shrink((0, 1 if grid.pictures else 0, 0, 0)), labels)
                else:
                    (_label_card if area.height >= SMALL_CARD else _label_tile)(grid, area, labels)


def _uses(scene: Scene, move: Action, place: Aim | Pick) -> bool:
    if isinstance(place, Aim):
        return isinstance(move, Capture) and move.target is scene.view.board.at(place.place)
    selection = Selection(scene.view, scene.sort)
    selection.adopt(move)
    return isinstance(move, Capture | Give) and selection.holds(scene.items[place.index])


def _label_card(grid: Grid, area: Region, labels: list[_Label]) -> None:
    """Share a card's bottom line among its labels, in words if they fit."""
    edges = [area.x + area.width * n // len(labels) for n in range(len(labels) + 1)]
    for (sign, word, style), (left, right) in zip(labels, pairwise(edges), strict=True):
        text = first_that_fits(right - left, f"{sign} {word}", word, sign)
        grid.put(left, area.bottom - 1, text.center(right - left), style)


def _label_tile(grid: Grid, area: Region, labels: list[_Label]) -> None:
    """Recolour a tile's title and put signs in place of its key, since it has no line to spare."""
    title = "".join(glyph for glyph, _ in grid.rows[area.y][area.x : area.right])
    grid.put(area.x, area.y, title, labels[-1][2])
    grid.write(area.x, area.y, [(sign, style) for sign, _, style in labels])
