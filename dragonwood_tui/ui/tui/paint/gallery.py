"""Paints the opponents as a gallery of portraits, or in a small window as one portrait and a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.geometry import Region, Size

from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import LARGE_SIZE, SMALL_SIZE, picture_of
from dragonwood_tui.ui.tui.paint.grid import THICK, THIN, Grid, fit, wrap
from dragonwood_tui.words.cast import CAST, Character

COLUMNS = 4
_CAPTION_ROWS = 3  # below the tiles: a gap, and two lines about the selected one
_LIST_WIDTH = 38
_SOMEONE = ("╭───╮", "│   │", "╰─┬─╯", "╭───┴───╮", "│       │")


@dataclass(frozen=True)
class Tile:
    """One entry of the gallery: an opponent, or a way to some other kind of game."""

    name: str
    about: str
    act: Callable[[], object]
    character: Character | None = None
    note: str = ""  # a second line about it, such as the player's results

    @property
    def stars(self) -> int:
        """An opponent's strength, from 1 up. Other entries have 0."""
        return list(CAST.values()).index(self.character) + 1 if self.character else 0


def click_target(index: int) -> str:
    """Return what a click on a tile gives, which is also the digit that picks it."""
    return str(index + 1)


def portrait_size(room: Size) -> tuple[int, int] | None:
    """Return the largest size of portrait of which two rows fit in this room, or None if none does."""
    for size in (LARGE_SIZE, SMALL_SIZE):
        needed = tiled_size(size)
        if needed.width <= room.width and needed.height <= room.height:
            return size
    return None


def tiled_size(portrait: tuple[int, int]) -> Size:
    """Return the room that the tiles and their caption take, with portraits of this size."""
    width, height = portrait
    return Size(COLUMNS * (width + 3) - 1, 2 * (height + 2) + _CAPTION_ROWS)


def paint_portrait(grid: Grid, area: Region, character: Character) -> None:
    """Fill an area of a picture's size with an opponent's portrait, or with their face in text."""
    if grid.pictures:
        paint_picture(grid, area.x, area.y, picture_of(character, large=area.size == LARGE_SIZE), "panel")
    else:
        grid.fill(area, "on panel")
        grid.centre(area, area.y + (area.height - 1) // 2, character.face, "bold on panel")


def paint_seats(grid: Grid, seats: Sequence[tuple[str, Character | None]]) -> None:
    """Paint a row of named portraits, centred. Whoever is not a character gets an outline."""
    width, height = SMALL_SIZE[0] + 2, SMALL_SIZE[1] + 2
    left = (grid.width - len(seats) * (width + 1) + 1) // 2
    for place, (name, character) in enumerate(seats):
        area = Region(left + place * (width + 1), grid.height - height, width, height)
        inside = area.shrink((1, 1, 1, 1))
        grid.box(area, "faint on panel")
        grid.centre(inside, area.bottom - 1, f" {name} ", "bold on panel")
        if character:
            paint_portrait(grid, inside, character)
        else:
            for y, line in enumerate(_SOMEONE, inside.y + 1):
                grid.centre(inside, y, line, "muted on panel")


def paint_gallery(grid: Grid, tiles: Sequence[Tile], selected: int) -> None:
    """Paint the tiles. Those that are not opponents come last, and share one place."""
    portrait = portrait_size(grid.region.size)
    if portrait is None:
        _paint_as_list(grid, tiles, selected)
        return
    whole, width, height = tiled_size(portrait), portrait[0] + 2, portrait[1] + 2
    left, top = (grid.width - whole.width) // 2, (grid.height - whole.height + 1) // 2
    opponents = sum(tile.character is not None for tile in tiles)
    for index, tile in enumerate(tiles):
        row, column = divmod(min(index, opponents), COLUMNS)
        area = Region(left + column * (width + 1), top + row * height, width, height)
        if not tile.character:
            area = Region(area.x, area.y + (index - opponents) * height // 2, width, height // 2)
        _paint_tile(grid, area, tile, index, selected=index == selected)
    caption, tile = Region(0, top + 2 * height + 1, grid.width, 2), tiles[selected]
    grid.centre(caption, caption.y, f"{tile.name}: {tile.about}.", "bold")
    grid.centre(caption, caption.y + 1, tile.note, "muted")


def _paint_tile(grid: Grid, area: Region, tile: Tile, index: int, *, selected: bool) -> None:
    grid.box(area, "bold gold on panel" if selected else "faint on panel", THICK if selected else THIN)
    inside = area.shrink((1, 1, 1, 1))
    name_style = "bold reverse gold" if selected else "bold on panel"
    key_style = name_style if selected else "bold gold on panel"
    grid.write(area.x + 1, area.y, [(f" {click_target(index)} ", key_style), (f"{tile.name} ", name_style)])
    if tile.character:
        paint_portrait(grid, inside, tile.character)
        grid.centre(area, area.bottom - 1, f" {'★' * tile.stars} ", "gold on panel")
    else:
        lines = wrap(tile.about, inside.width)[: inside.height]
        for y, line in enumerate(lines, inside.y + (inside.height - len(lines)) // 2):
            grid.centre(inside, y, line, "muted on panel")
    grid.zone(area, click_target(index))


def _paint_as_list(grid: Grid, tiles: Sequence[Tile], selected: int) -> None:
    """Paint the selected opponent, and a line for each tile: below, or in a low window beside."""
    if grid.width >= 2 * _LIST_WIDTH:
        rows, preview = grid.region.split_vertical(_LIST_WIDTH)
    else:
        spacing = 2 if grid.height >= 2 * len(tiles) + SMALL_SIZE[1] + 2 else 1  # easier to tap
        left = max(0, grid.width - _LIST_WIDTH - 4) // 2
        column = grid.region.shrink((0, left, 0, left))
        preview, rows = column.split_horizontal(SMALL_SIZE[1] + 2)
        rows = rows._replace(height=spacing * len(tiles))
    _paint_preview(grid, preview.shrink((1, 1, 0, 1)), tiles[selected])
    spacing = max(1, rows.height // len(tiles))
    for index, tile in enumerate(tiles):
        line = Region(rows.x + 1, rows.y + index * spacing, rows.width - 2, 1)
        lit = "bold reverse gold" if index == selected else ""
        grid.fill(line, lit)
        spans = [
            (f" {click_target(index)} ", "bold gold"),
            (f"{tile.name:8}", "bold"),
            ("★" * tile.stars, "gold"),
        ]
        grid.write(line.x, line.y, [(text, lit or style) for text, style in spans])
        grid.zone(line._replace(height=spacing), click_target(index))


def _paint_preview(grid: Grid, area: Region, tile: Tile) -> None:
    if tile.character:
        paint_portrait(grid, Region(area.x, area.y, *SMALL_SIZE), tile.character)
        area = area.shrink((0, 0, 0, SMALL_SIZE[0] + 2))
    lines = [(tile.name, "bold gold")]
    lines += [(line, "text") for line in wrap(tile.about, area.width)]
    lines += [(line, "muted") for line in wrap(tile.note, area.width)]
    for y, (text, style) in zip(area.line_range, lines, strict=False):
        grid.put(area.x, y, fit(text, area.width), style)
