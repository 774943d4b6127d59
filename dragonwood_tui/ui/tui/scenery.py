"""What decorates the screens around the table: the game's title, and the trees behind a frame."""

from functools import lru_cache

from textual.widget import Widget

from dragonwood_tui.ui.tui.art.pictures import Picture, title_picture
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.painter import HALF_BLOCKS, paint_picture, shows_pictures
from dragonwood_tui.ui.tui.widgets import Canvas

_TEXT_TREES = r"""
     /\        /\/\  _/^\_                /\          /\
    /  \  /\  /    \/  o  >~~~      /\   /  \   /\   /  \
    /  \ /  \ \/\/\/  /vv          /  \  /  \  /  \  /  \
____/_.._\_||_____~(__)_____________||__/_.._\__||__/_.._\___""".splitlines()[1:]
_TEXT_TITLE = "D R A G O N W O O D"

_TREES_FROM = 100  # columns in the window
_LEAST_TREE_ROWS, _MOST_TREE_ROWS = 5, 11
# For each tree in turn, its height as a share of the tallest one's, and the columns to the next.
_TREES = ((1.0, 11), (0.6, 8), (0.8, 12), (0.55, 7), (0.9, 13), (0.7, 9), (0.65, 10))
_BRANCH_PIXELS = 4  # the height of one tier of a tree


class Title(Canvas):
    """The game's title: the largest picture that there is room for, or else text."""

    def __init__(self) -> None:
        super().__init__(self._paint, "title")
        self.picture: Picture | None = None

    def fit(self, rows: int) -> None:
        """Choose a title of at most this many rows. With none to spare, it is hidden."""
        width = self.app.size.width
        largest_first = [title_picture(width).scaled(2), title_picture(width), title_picture(0)]
        if title_picture(width) == title_picture(0):  # doubled, the narrow one is too coarse
            del largest_first[0]
        fitting = [each for each in largest_first if each.width <= width and each.height <= rows]
        self.picture = fitting[0] if fitting and shows_pictures(self.app) else None
        with_trees = len(_TEXT_TREES) + 2
        if self.picture:
            self.styles.height = self.picture.height
        else:
            self.styles.height = with_trees if rows >= with_trees and width >= len(_TEXT_TREES[-1]) else 1
        self.display = rows > 0
        self.repaint()

    def _paint(self, grid: Grid) -> None:
        if self.picture:
            paint_picture(grid, (grid.width - self.picture.width) // 2, 0, self.picture, "felt")
            return
        if grid.height > len(_TEXT_TREES):
            grid.put_rows((grid.width - len(_TEXT_TREES[-1])) // 2, 0, _TEXT_TREES, "creature")
        grid.centre(grid.region, grid.height - 1, _TEXT_TITLE, "bold gold")


class Forest(Canvas):
    """Faint fir trees along the bottom of a large window, as high as the room below the widget `above`."""

    def __init__(self, above: Widget) -> None:
        super().__init__(self._paint, "forest")
        self.above = above

    def on_mount(self) -> None:
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self.repaint())

    def _paint(self, grid: Grid) -> None:
        ground = grid.height - 1  # the key line
        rows = min(ground - self.above.region.bottom, _MOST_TREE_ROWS)
        if rows >= _LEAST_TREE_ROWS and grid.width >= _TREES_FROM and grid.pictures:
            grid.put_rows(0, ground - rows, _tree_line(grid.width, rows), "panel")


@lru_cache(maxsize=16)
def _tree_line(width: int, rows: int) -> list[str]:
    """Draw a row of fir trees in half blocks."""
    floor = 2 * rows
    filled = {(x, floor - 1) for x in range(width)}
    middle, number = 4, 0
    while middle < width + rows:
        share, gap = _TREES[number % len(_TREES)]
        tip = floor - round(floor * share)
        for y in range(tip, floor):
            tier, step = divmod(y - tip, _BRANCH_PIXELS)
            reach = 0 if y >= floor - 2 else tier + step * 2 // 3
            filled.update((x, y) for x in range(middle - reach, middle + reach + 1))
        middle, number = middle + gap, number + 1
    return [
        "".join(HALF_BLOCKS[(x, y) in filled, (x, y + 1) in filled] for x in range(width))
        for y in range(0, floor, 2)
    ]
