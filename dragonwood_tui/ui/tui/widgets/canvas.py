"""A widget that is painted cell by cell, and refreshes only the lines that changed."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from dragonwood_tui.ui.tui.art.painter import shows_pictures
from dragonwood_tui.ui.tui.widgets.grid import Grid, Target


class Canvas(Widget):
    """A widget whose content is drawn on a `Grid` by the function `paint`."""

    class Clicked(Message):
        """Posted when a clickable zone of the grid is clicked."""

        def __init__(self, target: Target, time: float) -> None:
            super().__init__()
            self.target = target
            self.time = time

    def __init__(self, paint: Callable[[Grid], None], id: str) -> None:
        super().__init__(id=id)
        self.paint = paint
        self.grid = Grid(0, 0)
        # Textual asks for every line to redraw any one, so each is kept until it changes.
        self._lines: dict[int, Strip] = {}
        self._lines_theme = ""

    def _painted(self) -> Grid:
        grid = Grid(*self.size, pictures=shows_pictures(self.app))
        if grid.width and grid.height:
            self.paint(grid)
        return grid

    def repaint(self) -> None:
        """Paint the grid again, and refresh the lines that changed."""
        before, self.grid = self.grid, self._painted()
        if (before.width, before.height) != self.size:
            self._lines.clear()
            self.refresh()
            return
        for y, (old, new) in enumerate(zip(before.rows, self.grid.rows, strict=True)):
            if old != new:
                self._lines.pop(y, None)
                self.refresh(Region(0, y, self.grid.width, 1))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Return the grid's lines, skipping Textual's slow pass for borders, padding and tint."""
        if (self.grid.width, self.grid.height) != self.size:
            self.grid = self._painted()
            self._lines.clear()
        theme = "dark" if self.app.current_theme.dark else "light"
        if theme != self._lines_theme:
            self._lines, self._lines_theme = {}, theme
        for y in crop.line_range:
            if y not in self._lines:
                self._lines[y] = self.grid.strip(y, theme)
        start, end = crop.column_span
        return [self._lines[y].crop(start, end) for y in crop.line_range]

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (target := self.grid.target_at(event.x, event.y)):
            self.post_message(self.Clicked(target, event.time))
