"""Paints what an opponent says, in a speech bubble beside their portrait."""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.play.moments.reactions import Reaction
from dragonwood_tui.play.table.commands import NOTHING
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import picture_of
from dragonwood_tui.ui.tui.moments.backdrop import Backdrop, paint_panel, wrap_evenly
from dragonwood_tui.ui.tui.paint.grid import THIN, Grid, fit

_AROUND_TEXT = 4  # columns: the frame, and a space on each side
_NARROWEST_TEXT = 15
_NARROWEST_PANEL = 28  # columns, for a face and a bubble


def paint_reaction(grid: Grid, backdrop: Backdrop, reaction: Reaction, right: int) -> None:
    """Paint a reaction to the left of column `right`, in as full a form as fits, or not at all."""
    room, background = _room(backdrop, reaction.seat)
    room = room.intersection(Region(0, 0, right, grid.height))
    name, face, portrait = reaction.name, reaction.character.face, picture_of(reaction.character)
    pictured = grid.pictures and room.height >= portrait.height
    pictured = pictured and room.width > portrait.width + _AROUND_TEXT + _NARROWEST_TEXT
    speaker_width = (portrait.width if pictured else len(face) + 1) + 1
    if (text_width := room.width - speaker_width - _AROUND_TEXT) < _NARROWEST_TEXT or not room.height:
        return
    lines = wrap_evenly(reaction.text, text_width)
    width, height = max(_NARROWEST_TEXT, *map(cell_len, lines)) + _AROUND_TEXT, len(lines) + 2
    if height > room.height:
        line = Region(room.x, room.bottom - 1, room.width, 1)
        if cell_len(words := f" {name}: {reaction.text}") <= room.width:
            grid.fill(line, "on panel")
            grid.put(line.x, line.y, words, "bold talk on panel")
        return
    rows = portrait.height if pictured else height
    area = Region(room.x, room.bottom - rows, room.width, rows)
    grid.fill(area, f"on {background}")
    grid.zone(area, NOTHING)
    bubble = Region(area.x + speaker_width, area.y + (rows - height) // 2, width, height)
    if pictured:
        paint_picture(grid, area.x, area.y, portrait, background)
    else:
        grid.put(area.x + 1, bubble.y + 1, face, f"bold talk on {background}")
    inner = paint_panel(grid, bubble, "talk", THIN)
    grid.put(bubble.x, inner.y, "◄", "talk on panel")
    grid.put(inner.x + 1, bubble.y, f" {fit(name, inner.width - _AROUND_TEXT)} ", "bold talk on panel")
    for y, text in enumerate(lines, inner.y):
        grid.put(inner.x + 1, y, text, "bold on panel")


def _room(backdrop: Backdrop, seat: int) -> tuple[Region, str]:
    """Return where a reaction goes, and the colour there. It hides no score, Landscape card or prompt.

    That is in the seat's panel if it has one, and otherwise between the players and the prompt.
    """
    panel = backdrop.seats.get(seat, Region()).intersection(backdrop.area)
    if panel.height > 1 and panel.width >= _NARROWEST_PANEL:
        return panel.shrink((1, 1, 0, 1)), "panel"
    free = backdrop.below_landscape
    top = max([free.y, *(area.bottom for area in backdrop.seats.values())])
    return Region(free.x, top, free.width, max(0, free.bottom - top)), "felt"
