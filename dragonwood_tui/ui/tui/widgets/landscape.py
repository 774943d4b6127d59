"""Paints the Landscape: as five cards side by side, or as tiles where those do not fit."""

import tomllib
from functools import cache
from importlib.resources import files

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.engine.cards import ATTACKS, SPELL, ForestCard
from dragonwood_tui.play.commands import Aim
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.widgets.grid import THICK, THIN, Grid, fit
from dragonwood_tui.ui.tui.widgets.layout import LARGE_CARD, SMALL_CARD, TALL_TILE, TILES, tile_columns
from dragonwood_tui.words.narration import tone_of

_ROOMY_TILE = 25  # columns for all three values with their chances
_VALUE_PITCH = 8  # columns for each of those
_PICTURED_TILE = 22  # columns from which a tall tile has room for a picture
_TIGHT_CARD, _TIGHT_TILE = 16, 20  # up to these widths, no column is spared for a gap
_FACE_WIDTH = 14  # of what is printed on a card: its values, or its large picture
_SMALL_PICTURE_WIDTH, _SMALL_PICTURE_HEIGHT = 5, 2
_NAME_ROWS = 2
_GOOD_CHANCE, _FAIR_CHANCE = 0.7, 0.35
# What each enhancement does, short enough for a tile.
_SHORT_EFFECTS = {
    "Sword": "+2 Strike",
    "Spinach": "+2 Stomp",
    "Disguise": "+2 Scream",
    "Cloak": "+2 all",
    "Unicorn": "+1 all",
    "Mushroom": "re-roll",
    "Bunny": "+1 die",
    "Bolt": "+4 once",
    "Potion": "any card",
}


@cache
def _pictures() -> dict[str, list[str]]:
    return tomllib.loads(files("dragonwood_tui.ui.tui.widgets").joinpath("art.toml").read_text("utf-8"))


def _small_picture(card: ForestCard) -> list[str]:
    return _pictures()[card.short][:_SMALL_PICTURE_HEIGHT]


def large_picture(card: ForestCard) -> list[str]:
    """Return the lines of a card's large picture."""
    return _pictures()[card.short][_SMALL_PICTURE_HEIGHT:]


def chance_tone(chance: float) -> str:
    """Return the name of the colour in which to show a chance."""
    if chance >= _GOOD_CHANCE:
        return "good"
    if chance >= _FAIR_CHANCE:
        return "gold"
    return "bad" if chance else "faint"


def paint_landscape(grid: Grid, area: Region, card_height: int, scene: Scene) -> None:
    """Paint the Landscape's cards, each of which can be clicked to aim at it."""
    boxed = card_height >= SMALL_CARD
    across = LANDSCAPE_SIZE if boxed else tile_columns(area.width)
    pitch = area.width // across
    has_gap = pitch > _TIGHT_CARD if boxed else pitch > _TIGHT_TILE and pitch != _ROOMY_TILE
    width = pitch - 1 if has_gap else pitch
    places = [
        Region(area.x + n % across * pitch, area.y + n // across * card_height, width, card_height)
        for n in range(TILES)
    ]
    for slot, place in enumerate(places[:LANDSCAPE_SIZE]):
        if card := scene.view.board.at(slot):
            (_paint_card if boxed else _paint_tile)(grid, place, card, scene.key(f"aim_{slot + 1}"), scene)
            grid.zone(place, Aim(slot))
        elif boxed:
            grid.box(place, "faint")
    if not boxed:
        _paint_legend(grid, places[-1], scene)


def _chance_text(chance: float | None) -> str:
    return "" if chance is None else percent(chance) if chance else "·"


def _paint_values(grid: Grid, x: int, y: int, card: ForestCard, scene: Scene, background: str) -> None:
    """Paint a row for each attack: the card's value, and the viewer's best chance."""
    for kind in range(SPELL):
        chance = scene.chances.get((card.index, kind))
        value = [
            (f"{ATTACKS[kind].title():6}", f"muted {background}"),
            (f"{card.value(kind):3}", f"bold {background}"),
        ]
        grid.write(
            x, y + kind, [*value, (f"{_chance_text(chance):>5}", f"{chance_tone(chance or 0)} {background}")]
        )


def _paint_card(grid: Grid, area: Region, card: ForestCard, key: str, scene: Scene) -> None:
    """Paint a framed card: its key, name, picture, values and worth."""
    marked, tone = card is scene.marked, tone_of(card)
    edge = f"{'bold gold' if marked else tone} on panel"
    grid.box(area, edge, THICK if marked else THIN)
    grid.put(area.x + 1, area.y, f" {fit(key, 6)} ", f"bold reverse {edge}")
    if marked:
        grid.put(area.right - 4, area.y, " ▼ ", edge)
    inner = Region(area.x + 1, area.y + 1, area.width - 2, area.height - 2)
    x, y = inner.x + (inner.width - _FACE_WIDTH) // 2, inner.y
    first, _, last = card.name.rpartition(" ")
    names = [card.name] if area.height >= LARGE_CARD and len(card.name) <= inner.width else [first, last]
    for row, name in enumerate(names if first else [last]):
        if area.height >= LARGE_CARD:
            grid.centre(inner, y + row, name, "bold on panel")
        else:
            grid.put(x, y + row, name, "bold on panel")
    if area.height >= LARGE_CARD:
        picture, left, top = large_picture(card), x, y + _NAME_ROWS
    else:
        picture, left, top = _small_picture(card), x + _FACE_WIDTH - _SMALL_PICTURE_WIDTH, y
    for row, line in enumerate(picture, top):
        grid.put(left, row, line, f"{tone} on panel")
    _paint_values(grid, x, inner.bottom - SPELL, card, scene, "on panel")
    worth = f"★ {plural(card.points, 'point')}" if card.creature else card.text
    worth = f" {worth} " if len(worth) + 2 <= inner.width else worth
    grid.centre(inner, area.bottom - 1, worth, f"{'bold gold' if card.creature else tone} on panel")


def _paint_tile(grid: Grid, area: Region, card: ForestCard, key: str, scene: Scene) -> None:
    """Paint a card with no frame: its name, and below that its three values."""
    marked, tone = card is scene.marked, tone_of(card)
    face = "reverse gold" if marked else "on panel"
    grid.fill(Region(area.x, area.y, area.width, 1), face)
    badge, badge_tone = ("►", "gold") if marked else (fit(key, 3), tone)
    x = grid.put(area.x, area.y, badge, f"bold reverse {badge_tone}") + 1
    worth = f"★{card.points}" if card.creature else _SHORT_EFFECTS[card.short]
    has_margin = x + len(card.short) + len(worth) + 1 < area.right
    end = area.right - 1 if has_margin else area.right
    name = next((n for n in (card.name, card.short) if x + len(n) + len(worth) < end), card.short)
    grid.put(x, area.y, name, f"bold {face}" if marked else f"bold {tone} {face}")
    grid.put(end - len(worth), area.y, worth, f"bold {face}" if marked else f"gold {face}")
    for y in range(area.y + 1, area.bottom):
        grid.put(area.x, y, "┃" if marked else "│", "gold" if marked else tone)
    chances = [scene.chances.get((card.index, kind)) for kind in range(SPELL)]
    if area.height >= TALL_TILE:
        _paint_values(grid, area.x + 1, area.y + 1, card, scene, "")
        for y, line in enumerate(_small_picture(card) if area.width >= _PICTURED_TILE else [], area.y + 1):
            grid.put(area.right - _SMALL_PICTURE_WIDTH - 1, y, line, tone)
    elif area.width >= _ROOMY_TILE:
        for kind, chance in enumerate(chances):
            x = grid.put(area.x + 1 + _VALUE_PITCH * kind, area.y + 1, f"{card.value(kind):2}", "bold")
            grid.put(x + 1, area.y + 1, _chance_text(chance), chance_tone(chance or 0))
    else:
        x = grid.put(area.x + 1, area.y + 1, "/".join(str(card.value(kind)) for kind in range(SPELL)), "bold")
        kind, best = scene.best_odds(card)
        if best:
            words = f"{ATTACKS[kind].title()} {percent(best)}"
            words = words if x + len(words) < area.right else percent(best)
            grid.put(max(x + 1, area.right - 1 - len(words)), area.y + 1, words, chance_tone(best))


def _paint_legend(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the sixth tile, which says how to read the others and what is still to come."""
    board = scene.view.board
    lines = [f"{plural(board.dragons_left, 'dragon')} left", f"{board.forest_left} to appear"]
    if area.height < TALL_TILE:
        heads = "Strike  Stomp   Scream" if area.width >= _ROOMY_TILE else "Strike/Stomp/Scream"
        lines = [f"{plural(board.dragons_left, 'dragon')}, {board.forest_left} more", heads]
    for y, line in enumerate(lines, area.y):
        grid.put(area.x + 1, y, fit(line, area.width - 1), "muted")
