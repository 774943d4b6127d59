"""Paints a saved game in brief. It is given only what a spectator may see."""

from collections.abc import Sequence

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import SMALL_SIZE, picture_of
from dragonwood_tui.ui.tui.paint.grid import Grid, fit, wrap
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.saves import Preview

TEXT_ROWS = 7  # a rule, the headline, four players and the cards' names
PICTURE_ROWS = SMALL_SIZE[1]
_PITCH = SMALL_SIZE[0] + 2  # columns from one picture to the next


def room_for_pictures(width: int) -> bool:
    """Whether a Landscape's pictures fit side by side in this width."""
    return width >= LANDSCAPE_SIZE * _PITCH


def paint_preview(grid: Grid, preview: Preview) -> None:
    """Paint a save's headline, players and cards. The cards get pictures if the grid is high enough."""
    width = grid.width - 2
    grid.put(0, 0, "─" * grid.width, "faint")
    headline = [fit(preview.headline, width)] if preview.players else wrap(preview.headline, width)
    lines = [(line, "bold gold" if preview.players else "text") for line in headline]
    lines += [(fit(line, width), "text") for line in preview.players]
    pictured = grid.height >= TEXT_ROWS + PICTURE_ROWS
    if preview.cards and not pictured:
        names = f"{preview.cards_heading}: {', '.join(map(short_name, preview.cards))}"
        lines += [(line, "muted") for line in wrap(names, width, 2)]
    for y, (text, style) in enumerate(lines, 1):
        grid.put(1, y, text, style)
    if preview.cards and pictured:
        top = grid.height - PICTURE_ROWS - 1
        if len(lines) + 1 < top:
            grid.put(1, top - 1, f"{preview.cards_heading}:", "muted")
        _paint_cards(grid, top, preview.cards)


def _paint_cards(grid: Grid, y: int, cards: Sequence[ForestCard]) -> None:
    for place, card in enumerate(cards):
        area = Region(1 + place * _PITCH, y, *SMALL_SIZE)
        paint_picture(grid, area.x, area.y, picture_of(card), "felt")
        grid.centre(area, area.bottom, short_name(card), "muted")
