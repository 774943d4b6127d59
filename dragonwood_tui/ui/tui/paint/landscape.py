"""Paints the Landscape: as five cards side by side, or as tiles where those do not fit."""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.engine.cards import ATTACKS, SPELL, ForestCard
from dragonwood_tui.play.table.commands import Aim
from dragonwood_tui.play.table.scene import Chances, Scene
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import picture_of, text_art
from dragonwood_tui.ui.tui.paint.grid import THICK, THIN, Grid, first_that_fits, fit
from dragonwood_tui.ui.tui.paint.layout import (
    LARGE_PICTURE_CARD,
    PICTURE_CARD,
    SMALL_CARD,
    TALL_TILE,
    TEXT_CARD,
    TILES,
    tile_columns,
)
from dragonwood_tui.words.cards import effect
from dragonwood_tui.words.narration import tone_of

_ROOMY_TILE = 25  # columns for all three values with their chances
_VALUE_PITCH = 8  # columns for each of those
_PICTURED_TILE = 22  # columns from which a tall tile has room for text art
_TIGHT_CARD, _TIGHT_TILE = 16, 20  # the least widths of a framed card and of a tile
_WIDEST_GAP = 2  # columns between cards
_VALUES_WIDTH = 14  # of a card's values with their chances, and of its large text art
_SMALL_ART_WIDTH = 5
_GOOD_CHANCE, _FAIR_CHANCE = 0.7, 0.35


class _Face(NamedTuple):
    """All that a Landscape card shows. Cards that are equal in this are painted only once."""

    card: ForestCard
    key: str
    marked: bool
    chances: Chances


def chance_tone(chance: float) -> str:
    """Return the name of the colour in which to show a chance."""
    if chance >= _GOOD_CHANCE:
        return "good"
    return "gold" if chance >= _FAIR_CHANCE else "muted"


def paint_landscape(grid: Grid, area: Region, card_height: int, scene: Scene) -> None:
    """Paint the Landscape's cards, each of which can be clicked to aim at it."""
    as_cards = card_height >= SMALL_CARD
    places = _card_places(area, solid=grid.pictures) if as_cards else _tile_places(area, card_height)
    for slot, place in enumerate(places[:LANDSCAPE_SIZE]):
        if card := scene.view.board.at(slot):
            face = _Face(card, scene.key(f"aim_{slot + 1}"), card is scene.marked, scene.chances[card])
            grid.paste(place.x, place.y, _painted(face, *place.size, pictures=grid.pictures))
            grid.zone(place, Aim(slot))
        elif as_cards:
            grid.box(place, "faint")
    if not as_cards:
        _paint_legend(grid, places[-1], scene)


def _card_places(area: Region, *, solid: bool) -> list[Region]:
    """Return where each card goes. In a large window, they reach both of its sides."""
    pitch = area.width // LANDSCAPE_SIZE
    width = pitch - 1 if solid or pitch > _TIGHT_CARD else pitch
    if area.height >= PICTURE_CARD:
        width -= width % 2  # so that the picture is centred exactly
    pitch = min(width + _WIDEST_GAP, (area.width - width) // (LANDSCAPE_SIZE - 1))
    left = area.x + (area.width - pitch * (LANDSCAPE_SIZE - 1) - width) // 2
    return [Region(left + n * pitch, area.y, width, area.height) for n in range(LANDSCAPE_SIZE)]


def _tile_places(area: Region, height: int) -> list[Region]:
    across = tile_columns(area.width)
    width = (area.width + 1) // across - 1
    pitch = width + 1
    if width + 1 in (_TIGHT_TILE, _ROOMY_TILE):  # the gap's column is needed
        width = pitch = area.width // across
    return [
        Region(area.x + n % across * pitch, area.y + n // across * height, width, height)
        for n in range(TILES)
    ]


@lru_cache(maxsize=1024)
def _painted(face: _Face, width: int, height: int, *, pictures: bool) -> Grid:
    grid = Grid(width, height, pictures=pictures)
    if height < SMALL_CARD:
        _paint_tile(grid, face)
    elif pictures:
        _paint_solid_card(grid, face)
    else:
        _paint_framed_card(grid, face)
    return grid


def _band_colours(face: _Face) -> tuple[str, str]:
    """Return the colour of the text on a card's title band, and that of the band."""
    if face.marked:
        return "ink", "call"
    if face.card.dragon:
        return "white", tone_of(face.card).upper()
    return "white", "moss" if face.card.creature else "E"


def _backdrop(card: ForestCard) -> str:
    if card.dragon:
        return "lair"
    return "glade" if card.creature else "pool"


def _paint_values(grid: Grid, x: int, y: int, face: _Face, background: str) -> None:
    """Paint a row for each attack: the card's value, and the viewer's chance. The best stands out."""
    for kind, chance in enumerate(face.chances.by_kind[:SPELL]):
        is_best = chance > 0 and kind == face.chances.best_kind
        value = [
            (f"{ATTACKS[kind].title():6}", f"{'text' if is_best else 'muted'} on {background}"),
            (f"{face.card.value(kind):3}", f"bold on {background}"),
        ]
        style = f"bold {chance_tone(chance)}" if is_best else "muted"
        grid.write(
            x, y + kind, [*value, (f"{percent(chance) if chance else '':>5}", f"{style} on {background}")]
        )


def _footer(face: _Face, width: int) -> tuple[str, str]:
    """Return a card's last line and its colour: an enhancement's effect, a better chance, or points."""
    card, chances = face.card, face.chances
    if not card.creature:
        return first_that_fits(width, card.text, effect(card)), "enhancement"
    if chances.boosted:
        odds, names = percent(chances.boosted), [each.short for each in chances.boosts]
        means = names[0] if len(names) == 1 else f"{len(names)} items"
        choices = f"{odds} with {' + '.join(names)}", f"{odds} with {means}", f"{means} {odds}"
        return first_that_fits(width, *choices), "bold enhancement"
    if chances.best_kind == SPELL:
        return f"Spell {percent(chances.best)}", f"bold {chance_tone(chances.best)}"
    return plural(card.points, "point"), "muted"


def _paint_small_face(grid: Grid, x: int, y: int, card: ForestCard, background: str) -> None:
    """Paint a card's name on two rows, beside its small text art."""
    first, _, last = card.name.rpartition(" ")
    for row, (name, art) in enumerate(zip((first, last), text_art(card), strict=True), y):
        grid.put(x, row, name, f"bold on {background}")
        grid.put(x + _VALUES_WIDTH - _SMALL_ART_WIDTH, row, art, f"{tone_of(card)} on {background}")


def _paint_solid_card(grid: Grid, face: _Face) -> None:
    """Paint a card in blocks of colour. Marking it changes only its bands, which is little to send."""
    card, whole, backdrop = face.card, grid.region, _backdrop(face.card)
    ink, band = _band_colours(face)
    x, values_y = (grid.width - _VALUES_WIDTH + 1) // 2, grid.height - SPELL - 1
    title = f"bold {ink} on {band}"
    grid.fill(whole, "on panel")
    grid.fill(Region(0, 0, grid.width, values_y), f"on {backdrop}")
    grid.fill(Region(0, 0, grid.width, 1 if grid.height == SMALL_CARD else 2), title)
    grid.put(1, 0, fit(face.key, 6), title)
    grid.centre(whole, 0, "▼" if face.marked else "", title)
    points = f"★{card.points}" if card.creature else ""
    grid.put(grid.width - 1 - len(points), 0, points, title)
    if grid.height == SMALL_CARD:
        _paint_small_face(grid, x, 1, card, backdrop)
    else:
        grid.centre(whole, 1, first_that_fits(grid.width, card.name, card.short), title)
    if grid.height >= PICTURE_CARD:
        picture = picture_of(card, large=grid.height >= LARGE_PICTURE_CARD)
        paint_picture(grid, (grid.width - picture.width) // 2, 2, picture, backdrop)
    elif grid.height == TEXT_CARD:
        for y, line in enumerate(text_art(card, large=True), 2):
            grid.put(x, y, line, f"{tone_of(card)} on {backdrop}")
    _paint_values(grid, x, values_y, face, "panel")
    words, tone = _footer(face, grid.width)
    if face.marked:
        grid.fill(Region(0, grid.height - 1, grid.width, 1), title)
    grid.centre(whole, grid.height - 1, words, title if face.marked else f"{tone} on panel")


def _paint_framed_card(grid: Grid, face: _Face) -> None:
    """Paint a card in a frame of lines, which needs no colour."""
    card, tone, inner = face.card, tone_of(face.card), grid.region.shrink((1, 1, 1, 1))
    edge = f"{'bold gold' if face.marked else tone} on felt"
    grid.box(grid.region, edge, THICK if face.marked else THIN)
    grid.put(1, 0, f" {fit(face.key, 6)} ", f"bold reverse {edge}")
    if face.marked:
        grid.put(grid.width // 2 - 1, 0, " ▼ ", edge)
    if card.creature:
        points = f" ★{card.points} "
        grid.put(grid.width - 1 - len(points), 0, points, "bold gold")
    x = (grid.width - _VALUES_WIDTH) // 2
    if grid.height == SMALL_CARD:
        _paint_small_face(grid, x, 1, card, "felt")
    else:
        grid.centre(inner, 1, first_that_fits(inner.width, card.name, card.short), "bold")
        for y, line in enumerate(text_art(card, large=True), 2):
            grid.put(x, y, line, tone)
    _paint_values(grid, x, inner.bottom - SPELL, face, "felt")
    words, words_tone = _footer(face, inner.width - 2)
    grid.centre(inner, inner.bottom, f" {words} " if words else "", words_tone)


def _paint_tile(grid: Grid, face: _Face) -> None:
    """Paint a card with no frame: a title band, and below that its three values."""
    card, chances = face.card, face.chances
    ink, band = _band_colours(face)
    title = f"bold reverse {band} on {ink}" if face.marked else f"bold {ink} on {band}"
    grid.fill(grid.region, "on panel")
    grid.fill(Region(0, 0, grid.width, 1), title)
    x = grid.put(0, 0, "►" if face.marked else fit(face.key, 3), "bold reverse ivory on ink") + 1
    worth = f"★{card.points}" if card.creature else effect(card)
    if x + len(card.short) + len(worth) >= grid.width:
        worth = worth.removesuffix(" once")
    end = grid.width - 1 if x + len(card.short) + len(worth) + 1 < grid.width else grid.width
    grid.put(x, 0, first_that_fits(end - x - len(worth) - 1, card.name, card.short), title)
    grid.put(end - len(worth), 0, worth, title)
    if grid.height >= TALL_TILE:
        _paint_values(grid, 1 if grid.width >= _PICTURED_TILE else 0, 1, face, "panel")
        _paint_tile_margin(grid, face)
    elif grid.width >= _ROOMY_TILE and not chances.boosted:
        for kind, chance in enumerate(chances.by_kind[:SPELL]):
            x = grid.put(1 + _VALUE_PITCH * kind, 1, f"{card.value(kind):2}", "bold on panel")
            grid.put(x + 1, 1, percent(chance) if chance else "", f"{chance_tone(chance)} on panel")
    else:
        x = grid.put(0, 1, "/".join(str(card.value(kind)) for kind in range(SPELL)), "bold on panel")
        odds, room = percent(chances.best), grid.width - x - 2
        if chances.boosted:
            boosted = percent(chances.boosted)
            words = first_that_fits(
                room,
                f"{odds}, {_footer(face, room - len(odds) - 2)[0]}",
                f"{odds} or {boosted}",
                f"{odds}/{boosted}",
            )
        else:
            words = first_that_fits(room, f"{ATTACKS[chances.best_kind].title()} {odds}", odds)
        if chances.boosted or chances.best:
            grid.put(grid.width - 1 - len(words), 1, words, f"{chance_tone(chances.best)} on panel")


def _paint_tile_margin(grid: Grid, face: _Face) -> None:
    """Beside a tall tile's values, paint the chance with one-use enhancements, or else the text art."""
    margin, chances = Region(_VALUES_WIDTH, 1, grid.width - _VALUES_WIDTH, SPELL), face.chances
    if chances.boosted:
        means = (
            "items"
            if chances.boosts[1:]
            else first_that_fits(margin.width - 1, chances.boosts[0].short, "item")
        )
        for y, words in enumerate((percent(chances.boosted), "with", means), margin.y):
            grid.put(margin.right - len(words), y, words, "bold enhancement on panel")
    elif grid.width >= _PICTURED_TILE:
        for y, line in enumerate(text_art(face.card), margin.y):
            grid.put(margin.right - _SMALL_ART_WIDTH - 1, y, line, f"{tone_of(face.card)} on panel")


def _paint_legend(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the sixth tile, which says how to read the others and what is still to come."""
    board = scene.view.board
    lines = ["", f"{plural(board.dragons_left, 'dragon')} left", f"{board.forest_left} to appear"]
    if area.height < TALL_TILE:
        heads = "Strike  Stomp   Scream" if area.width >= _ROOMY_TILE else "Strike/Stomp/Scream"
        lines = [f"{plural(board.dragons_left, 'dragon')}, {board.forest_left} more", heads]
    for y, line in enumerate(lines, area.y):
        grid.centre(area, y, line, "muted")
