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
from dragonwood_tui.ui.tui.widgets.layout import LARGE_CARD, SMALL_CARD, TALL_TILE, tile_columns
from dragonwood_tui.words.narration import tone_of

_ROOMY_TILE = 25  # columns for all three values with their chances
_BRIEFLY = {
    **{"Sword": "+2 Strike", "Spinach": "+2 Stomp", "Disguise": "+2 Scream", "Cloak": "+2 all"},
    **{
        "Unicorn": "+1 all",
        "Mushroom": "re-roll",
        "Bunny": "+1 die",
        "Bolt": "+4 once",
        "Potion": "any card",
    },
}


@cache
def _pictures() -> dict[str, list[str]]:
    return tomllib.loads(files("dragonwood_tui.ui.tui.widgets").joinpath("art.toml").read_text("utf-8"))


def art(card: ForestCard) -> list[str]:
    return _pictures()[card.short]


def chance_tone(chance: float) -> str:
    return "good" if chance >= 0.7 else "gold" if chance >= 0.35 else "bad" if chance else "faint"


def paint_landscape(grid: Grid, area: Region, card_height: int, scene: Scene) -> None:
    boxed = card_height >= SMALL_CARD
    across = LANDSCAPE_SIZE if boxed else tile_columns(area.width)
    pitch = area.width // across
    width = pitch - (pitch > 16 if boxed else pitch > 20 and pitch != _ROOMY_TILE)
    places = [
        Region(area.x + n % across * pitch, area.y + n // across * card_height, width, card_height)
        for n in range(6)
    ]
    for slot, place in enumerate(places[:LANDSCAPE_SIZE]):
        if card := scene.view.board.at(slot):
            (_forest_card if boxed else _tile)(grid, place, card, scene.key(f"aim_{slot + 1}"), scene)
            grid.zone(place, Aim(slot))
        elif boxed:
            grid.box(place, "faint")
    if not boxed:
        _legend(grid, places[-1], scene)


def _shown(chance: float | None) -> str:
    return "" if chance is None else percent(chance) if chance else "·"


def _values(grid: Grid, x: int, y: int, card: ForestCard, scene: Scene, back: str) -> None:
    for kind in range(SPELL):
        chance = scene.chances.get((card.index, kind))
        value = [(f"{ATTACKS[kind].title():6}", f"muted {back}"), (f"{card.value(kind):3}", f"bold {back}")]
        grid.write(x, y + kind, [*value, (f"{_shown(chance):>5}", f"{chance_tone(chance or 0)} {back}")])


def _forest_card(grid: Grid, area: Region, card: ForestCard, key: str, scene: Scene) -> None:
    marked, tone = card is scene.marked, tone_of(card)
    edge = f"{'bold gold' if marked else tone} on panel"
    grid.box(area, edge, THICK if marked else THIN)
    grid.put(area.x + 1, area.y, f" {fit(key, 6)} ", f"bold reverse {edge}")
    if marked:
        grid.put(area.right - 4, area.y, " ▼ ", edge)
    inner = Region(area.x + 1, area.y + 1, area.width - 2, area.height - 2)
    x, y, picture = inner.x + (inner.width - 14) // 2, inner.y, art(card)
    first, _, last = card.name.rpartition(" ")
    names = [card.name] if area.height >= LARGE_CARD and len(card.name) <= inner.width else [first, last]
    for row, name in enumerate(names if first else [last]):
        if area.height >= LARGE_CARD:
            grid.centre(inner, y + row, name, "bold on panel")
        else:
            grid.put(x, y + row, name, "bold on panel")
    for row, line in enumerate(picture[2:] if area.height >= LARGE_CARD else picture[:2]):
        place = (x, y + 2 + row) if area.height >= LARGE_CARD else (x + 9, y + row)
        grid.put(*place, line, f"{tone} on panel")
    _values(grid, x, inner.bottom - SPELL, card, scene, "on panel")
    worth = f"★ {card.points} point{'s' * (card.points > 1)}" if card.creature else card.text
    worth = f" {worth} " if len(worth) + 2 <= inner.width else worth
    grid.centre(inner, area.bottom - 1, worth, f"{'bold gold' if card.creature else tone} on panel")


def _tile(grid: Grid, area: Region, card: ForestCard, key: str, scene: Scene) -> None:
    """A card with no frame: its name, and below that its three values."""
    marked, tone = card is scene.marked, tone_of(card)
    face = "reverse gold" if marked else "on panel"
    grid.fill(Region(area.x, area.y, area.width, 1), face)
    x = (
        grid.put(area.x, area.y, "►" if marked else fit(key, 3), f"bold reverse {'gold' if marked else tone}")
        + 1
    )
    worth = f"★{card.points}" if card.creature else _BRIEFLY[card.short]
    end = area.right - (x + len(card.short) + len(worth) + 1 < area.right)
    name = next((n for n in (card.name, card.short) if x + len(n) + len(worth) < end), card.short)
    grid.put(x, area.y, name, f"bold {face}" if marked else f"bold {tone} {face}")
    grid.put(end - len(worth), area.y, worth, f"bold {face}" if marked else f"gold {face}")
    for y in range(area.y + 1, area.bottom):
        grid.put(area.x, y, "┃" if marked else "│", "gold" if marked else tone)
    chances = [scene.chances.get((card.index, kind)) for kind in range(SPELL)]
    if area.height >= TALL_TILE:
        _values(grid, area.x + 1, area.y + 1, card, scene, "")
        for y, line in enumerate(art(card)[:2] if area.width >= 22 else [], area.y + 1):
            grid.put(area.right - 6, y, line, tone)
    elif area.width >= _ROOMY_TILE:
        for kind, chance in enumerate(chances):
            x = grid.put(area.x + 1 + 8 * kind, area.y + 1, f"{card.value(kind):2}", "bold")
            grid.put(x + 1, area.y + 1, _shown(chance), chance_tone(chance or 0))
    else:
        x = grid.put(area.x + 1, area.y + 1, "/".join(str(card.value(kind)) for kind in range(SPELL)), "bold")
        if best := max(chance or 0 for chance in chances):
            words = f"{ATTACKS[chances.index(best)].title()} {percent(best)}"
            words = words if x + len(words) < area.right else percent(best)
            grid.put(max(x + 1, area.right - 1 - len(words)), area.y + 1, words, chance_tone(best))


def _legend(grid: Grid, area: Region, scene: Scene) -> None:
    """The sixth tile says how to read the others, and what is still to come."""
    board = scene.view.board
    lines = [f"{plural(board.dragons_left, 'dragon')} left", f"{board.forest_left} to appear"]
    if area.height < TALL_TILE:
        heads = "Strike  Stomp   Scream" if area.width >= _ROOMY_TILE else "Strike/Stomp/Scream"
        lines = [f"{plural(board.dragons_left, 'dragon')}, {board.forest_left} more", heads]
    for y, line in enumerate(lines, area.y):
        grid.put(area.x + 1, y, fit(line, area.width - 1), "muted")
