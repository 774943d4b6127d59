"""Paints things to choose among: a gallery of portraits, the people who play here, and a save's preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region, Size

from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import (
    LARGE_SIZE,
    SMALL_SIZE,
    picture_of,
)
from dragonwood_tui.ui.tui.paint.grid import THICK, THIN, Grid, fit, width_of, wrap
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.cast import CAST, Character
from dragonwood_tui.words.prompts import Preview

COLUMNS = 4
_CAPTION_ROWS = 3  # below the tiles: a gap, and two lines about the selected one
_LIST_WIDTH = 38
_SOMEONE = "(o_o)"  # a person's face, where there are no pictures
PREVIEW_ROWS = 5  # a rule, two lines, and two for the cards' names
PICTURED_PREVIEW_ROWS = 3 + SMALL_SIZE[1] + 1

Face = Character | str  # an opponent, or the name of a person's portrait


@dataclass(frozen=True)
class Tile:
    """One entry of a gallery: a portrait, or a way to some other kind of game."""

    name: str
    about: str
    act: Callable[[], object]
    face: Face | None = None
    note: str = ""  # a second line about it, such as the player's results
    beaten: bool = False

    @property
    def stars(self) -> int:
        """An opponent's strength, from 1 up. Other entries have 0."""
        return list(CAST.values()).index(self.face) + 1 if isinstance(self.face, Character) else 0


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


def paint_portrait(grid: Grid, area: Region, face: Face, background: str = "panel") -> None:
    """Fill an area of a picture's size with a portrait, or with a face in text."""
    grid.fill(area, f"on {background}")
    if grid.pictures:
        picture = picture_of(face, large=area.size == LARGE_SIZE)
        x = area.x + (area.width - picture.width) // 2
        paint_picture(grid, x, area.bottom - picture.height, picture, background)
    else:
        text = face.face if isinstance(face, Character) else _SOMEONE
        grid.centre(area, area.y + (area.height - 1) // 2, text, f"bold on {background}")


def paint_people(grid: Grid, names: Sequence[str], playing: int, more: str, *, friendly: bool | None) -> None:
    """Paint a line of the people who play here, and then `more`: a key and its word.

    Unless `friendly` is None, the choice between rated and friendly games goes at its end.
    """
    room = grid.width - 1
    if friendly is not None:
        kinds = [(" Rated ", not friendly), (" Friendly ", friendly)]
        spans = [
            (label, "bold reverse gold" if chosen else "muted on panel")
            for label, chosen in kinds
            if chosen or grid.width >= 60
        ]
        room -= width_of(spans)
        grid.write(room, 0, spans)
        grid.zone(Region(room, 0, width_of(spans), 1), "toggle")
    labels = {place: f" {fit(name, 12)} " for place, name in enumerate(names)}
    lead = "Playing " if grid.width >= 60 else ""
    while len(labels) > 1 and cell_len(f"{lead}{' '.join(labels.values())}  Tab next  {more}") >= room - 1:
        del labels[max(labels, key=lambda place: (place - playing) % len(names))]
    x = grid.put(1, 0, lead, "muted")
    for place, label in labels.items():
        grid.zone(Region(x, 0, cell_len(label), 1), person_target(place))
        x = grid.put(x, 0, label, "bold reverse gold" if place == playing else "on panel") + 1
    if names[1:]:
        x = grid.write(x + 1, 0, [("Tab", "bold"), (" next  ", "muted")])
    if x + cell_len(more) < room:
        grid.zone(Region(x, 0, cell_len(more), 1), "save_as")
        key, _, word = more.partition(" ")
        grid.write(x, 0, [(key, "bold"), (f" {word}", "muted")])


def person_target(place: int) -> str:
    """Return what a click on someone's name gives."""
    return f"person {place}"


def paint_preview(grid: Grid, preview: Preview) -> None:
    """Paint a save in brief, with pictures of its cards if the grid is high enough."""
    width = grid.width - 2
    grid.put(0, 0, "─" * grid.width, "faint")
    lines = [(line, "bold gold" if preview.details else "text") for line in wrap(preview.headline, width)]
    lines.append((fit(preview.details, width), "text"))
    if grid.height < PICTURED_PREVIEW_ROWS:
        lines += [(line, "muted") for line in wrap(", ".join(map(short_name, preview.cards)), width)]
    else:
        pitch = SMALL_SIZE[0] + 3
        for place, card in enumerate(preview.cards[: grid.width // pitch]):
            area = Region(2 + place * pitch, 3, *SMALL_SIZE)
            paint_picture(grid, area.x, area.y, picture_of(card), "felt")
            grid.centre(area, area.bottom, short_name(card), "muted")
    for y, (text, style) in enumerate(lines, 1):
        grid.put(1, y, text, style)


def paint_gallery(grid: Grid, tiles: Sequence[Tile], selected: int) -> None:
    """Paint the tiles. Those with no portrait come last, and share one place."""
    portrait = portrait_size(grid.region.size)
    if portrait is None:
        _paint_as_list(grid, tiles, selected)
        return
    whole, width, height = tiled_size(portrait), portrait[0] + 2, portrait[1] + 2
    left, top = (grid.width - whole.width) // 2, (grid.height - whole.height + 1) // 2
    opponents = sum(tile.face is not None for tile in tiles)
    for index, tile in enumerate(tiles):
        row, column = divmod(min(index, opponents), COLUMNS)
        area = Region(left + column * (width + 1), top + row * height, width, height)
        if not tile.face:
            area = Region(area.x, area.y + (index - opponents) * height // 2, width, height // 2)
        _paint_tile(grid, area, tile, index, selected=index == selected)
    caption, tile = Region(0, top + 2 * height + 1, grid.width, 2), tiles[selected]
    grid.centre(caption, caption.y, f"{tile.name}: {tile.about}." if tile.about else tile.name, "bold")
    grid.centre(caption, caption.y + 1, tile.note, "muted")


def _paint_tile(grid: Grid, area: Region, tile: Tile, index: int, *, selected: bool) -> None:
    grid.box(area, "bold gold on panel" if selected else "faint on panel", THICK if selected else THIN)
    inside = area.shrink((1, 1, 1, 1))
    name_style = "bold reverse gold" if selected else "bold on panel"
    key_style = name_style if selected else "bold gold on panel"
    title = [(f" {click_target(index)} ", key_style), (f"{tile.name} ", name_style)]
    grid.write(area.x + 1, area.y, [*title, (" ✓ " if tile.beaten else "", "bold good on panel")])
    if tile.face:
        paint_portrait(grid, inside, tile.face)
        grid.centre(area, area.bottom - 1, f" {'★' * tile.stars} " if tile.stars else "", "gold on panel")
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
        preview, rows = column.split_horizontal(
            SMALL_SIZE[1] + (2 if grid.height > len(tiles) + SMALL_SIZE[1] + 1 else 1)
        )
        rows = rows._replace(height=spacing * len(tiles))
    _paint_selected(grid, preview.shrink((1, 1, 0, 1)), tiles[selected])
    spacing = max(1, rows.height // len(tiles))
    for index, tile in enumerate(tiles):
        line = Region(rows.x + 1, rows.y + index * spacing, rows.width - 2, 1)
        lit = "bold reverse gold" if index == selected else ""
        grid.fill(line, lit)
        spans = [
            (f" {click_target(index)} ", "bold gold"),
            (f"{tile.name:9}", "bold"),
            ("★" * tile.stars, "gold"),
            (" ✓" if tile.beaten else "", "bold good"),
        ]
        grid.write(line.x, line.y, [(text, lit or style) for text, style in spans])
        grid.zone(line._replace(height=spacing), click_target(index))


def _paint_selected(grid: Grid, area: Region, tile: Tile) -> None:
    if tile.face:
        paint_portrait(grid, Region(area.x, area.y, *SMALL_SIZE), tile.face)
        area = area.shrink((0, 0, 0, SMALL_SIZE[0] + 2))
    if area.width < 2:
        return
    lines = [(tile.name, "bold gold")]
    lines += [(line, "text") for line in wrap(tile.about, area.width)]
    lines += [(line, "muted") for line in wrap(tile.note, area.width)]
    for y, (text, style) in zip(area.line_range, lines, strict=False):
        grid.put(area.x, y, fit(text, area.width), style)
