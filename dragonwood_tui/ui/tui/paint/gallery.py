"""Paints things to choose among: a gallery of portraits, the people who play here, and a save's preview."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region, Size

from dragonwood_tui.ui.tui.art.pictures import LARGE_SIZE, SMALL_SIZE, picture_of
from dragonwood_tui.ui.tui.paint.grid import THICK, THIN, Call, Grid, fit, width_of, wrap
from dragonwood_tui.ui.tui.paint.painter import paint_picture
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.cast import CAST, Character
from dragonwood_tui.words.prompts import Preview

COLUMNS = 4
_CAPTION_ROWS = 3  # below the tiles: a gap, and two lines about the selected one
_LIST_WIDTH, _WIDEST_LIST = 23, 60  # without and with the selected portrait beside it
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


def paint_tabs(grid: Grid, x: int, labels: Mapping[int, str], chosen: int, action: str) -> int:
    """Paint numbered labels along the top, for a click to run `action` on. Returns the column after them."""
    for number, label in labels.items():
        grid.zone(Region(x, 0, cell_len(label), 1), Call(f"{action}({number})"))
        x = grid.put(x, 0, label, "bold reverse gold" if number == chosen else "on panel") + 1
    return x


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
    x = paint_tabs(grid, grid.put(1, 0, lead, "muted"), labels, playing, "hand_over")
    if names[1:]:
        x = grid.write(x + 1, 0, [("Tab", "bold"), (" next  ", "muted")])
    if x + cell_len(more) < room:
        grid.zone(Region(x, 0, cell_len(more), 1), "save_as")
        key, _, word = more.partition(" ")
        grid.write(x, 0, [(key, "bold"), (f" {word}", "muted")])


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
    title = [(f" {index + 1} ", key_style), (f"{tile.name} ", name_style)]
    grid.write(area.x + 1, area.y, [*title, (" ✓ " if tile.beaten else "", "bold good on panel")])
    if tile.face:
        paint_portrait(grid, inside, tile.face)
        grid.centre(area, area.bottom - 1, f" {'★' * tile.stars} " if tile.stars else "", "gold on panel")
    else:
        grid.centre_rows(inside, [(line, "muted on panel") for line in wrap(tile.about, inside.width)])
    grid.zone(area, Call(f"pick({index})"))


def _paint_as_list(grid: Grid, tiles: Sequence[Tile], selected: int) -> None:
    """Paint a line for each tile, and beside them the selected one's portrait and words."""
    margin = max(0, grid.width - _WIDEST_LIST) // 2
    rows, side = grid.region.shrink((1, margin, 0, margin)).split_vertical(_LIST_WIDTH)
    spacing = 2 if rows.height >= 2 * len(tiles) - 1 else 1  # easier to tap
    for index, tile in enumerate(tiles):
        line = Region(rows.x, rows.y + index * spacing, rows.width - 1, 1)
        lit = "bold reverse gold" if index == selected else ""
        grid.fill(line, lit)
        spans = [
            (f" {index + 1} ", "bold gold"),
            (f"{tile.name:9}", "bold"),
            ("★" * tile.stars, "gold"),
            (" ✓" if tile.beaten else "", "bold good"),
        ]
        grid.write(line.x, line.y, [(text, lit or style) for text, style in spans])
        grid.zone(line._replace(height=spacing), Call(f"pick({index})"))
    tile, top = tiles[selected], side.y
    if tile.face:
        paint_portrait(grid, Region(side.x, top, *SMALL_SIZE), tile.face)
        top += SMALL_SIZE[1] + 1
    about = wrap(tile.about, side.width)
    grid.put_rows(side.x, top, about, "text")
    grid.put_rows(side.x, top + len(about), wrap(tile.note, side.width), "muted")
