"""Paints the Landscape and the hand."""

import tomllib
from functools import cache
from importlib.resources import files

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.engine.cards import ATTACKS, SPELL, Card, ForestCard
from dragonwood_tui.play.commands import Aim, Do, Pick
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.play.selection import Item, hand_row
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.widgets.grid import THICK, THIN, Grid, fit

SMALL_CARD, LARGE_CARD = 7, 12  # heights


@cache
def _art() -> dict[str, list[str]]:
    return tomllib.loads(files("dragonwood_tui.ui.tui.widgets").joinpath("art.toml").read_text("utf-8"))


def chance_tone(chance: float) -> str:
    return "good" if chance >= 0.7 else "gold" if chance >= 0.35 else "bad" if chance else "faint"


def paint_landscape(grid: Grid, area: Region, scene: Scene) -> None:
    pitch = area.width // LANDSCAPE_SIZE
    width = pitch - (pitch > 16)
    for slot in range(LANDSCAPE_SIZE):
        place = Region(area.x + slot * pitch, area.y, width, area.height)
        if card := scene.view.board.at(slot):
            _forest_card(grid, place, card, scene.key(f"aim_{slot + 1}"), scene)
            grid.zone(place, Aim(slot))
        else:
            grid.box(place, "faint")


def _forest_card(grid: Grid, area: Region, card: ForestCard, key: str, scene: Scene) -> None:
    marked, tone = card is scene.marked, "dragon" if card.dragon else card.kind
    edge = f"{'bold gold' if marked else tone} on panel"
    grid.box(area, edge, THICK if marked else THIN)
    grid.put(area.x + 1, area.y, f" {fit(key, 6)} ", f"bold reverse {edge}")
    if marked:
        grid.put(area.right - 4, area.y, " ▼ ", edge)
    inner = Region(area.x + 1, area.y + 1, area.width - 2, area.height - 2)
    x, y, art = inner.x + (inner.width - 14) // 2, inner.y, _art()[card.short]
    first, _, last = card.name.rpartition(" ")
    names = [card.name] if area.height >= LARGE_CARD and len(card.name) <= inner.width else [first, last]
    for row, name in enumerate(names if first else [last]):
        if area.height >= LARGE_CARD:
            grid.centre(inner, y + row, name, "bold on panel")
        else:
            grid.put(x, y + row, name, "bold on panel")
    for row, line in enumerate(art[2:] if area.height >= LARGE_CARD else art[:2]):
        place = (x, y + 2 + row) if area.height >= LARGE_CARD else (x + 9, y + row)
        grid.put(*place, line, f"{tone} on panel")
    for kind in range(SPELL):
        row, chance = inner.bottom - SPELL + kind, scene.chances.get((card.index, kind))
        value = [(f"{ATTACKS[kind].title():6}", "muted on panel"), (f"{card.value(kind):3}", "bold on panel")]
        end = grid.write(x if scene.chances else x + 2, row, value)
        if chance is not None:
            grid.put(end, row, f"{percent(chance) if chance else '·':>5}", f"{chance_tone(chance)} on panel")
    worth = f"★ {card.points} point{'s' * (card.points > 1)}" if card.creature else card.text
    worth = f" {worth} " if len(worth) + 2 <= inner.width else worth
    grid.centre(inner, area.bottom - 1, worth, f"{'bold gold' if card.creature else tone} on panel")


def paint_hand(grid: Grid, area: Region, scene: Scene) -> None:
    selection = scene.selection
    if scene.view.seat < 0:
        grid.box(Region(area.x + area.width // 2 - 36, area.y, 72, area.height), "faint")
        grid.centre(area, area.y + (area.height - 1) // 2, fit(scene.curtain, 68), "bold")
        grid.zone(area, Do.CONFIRM)
        return
    items = selection.items if selection else hand_row(scene.view, scene.sort, True)
    if not items:
        grid.centre(area, area.y + 1, "Your hand is empty.", "muted")
    cards, sizes = sum(isinstance(item, Card) for item in items), [(9, 1), (7, 1)] * (area.height > 4)
    boosts = len(items) - cards
    width, gap = next(
        (
            size
            for size in [*sizes, (6, 1), (5, 1)]
            if cards * sum(size) + boosts * (max(8, size[0]) + 1) <= area.width + 1
        ),
        (5, 0),
    )
    widths = [width if isinstance(item, Card) else max(8, width) for item in items]
    x = area.x + max(0, area.width - sum(widths) - gap * (len(items) - 1)) // 2
    for index, (item, own) in enumerate(zip(items, widths, strict=True)):
        place = Region(x, area.y, own, area.height)
        chosen = selection is not None and selection.holds(item)
        if area.height > 4:  # with room to spare, a chosen card is also lifted
            place = Region(x, area.y + (not chosen), own, area.height - 1)
        _hand_card(grid, place, item, chosen, scene)
        grid.zone(Region(x, area.y, own, area.height), Pick(index))
        x += own + gap


def _hand_card(grid: Grid, area: Region, item: Item, chosen: bool, scene: Scene) -> None:
    """A chosen card is filled in, thick-edged and ticked, so it shows with or without colour."""
    suit, fill = (item.colour[0], item.colour[0].upper()) if isinstance(item, Card) else ("enhancement", "B")
    face = f"bold white on {fill}" if chosen else f"{suit} on panel"
    grid.box(area, face, THICK if chosen else THIN)
    inner = area.shrink((1, 1, 1, 1))
    grid.put(inner.x, inner.y, str(item) if isinstance(item, Card) else item.short, f"bold {face}")
    if isinstance(item, Card) and inner.height > 2 and inner.width > 5:
        grid.put(inner.x, inner.y + 1, item.colour, face)
    if chosen:
        grid.put(inner.right - 1, inner.bottom - 1, "✓", face)
    elif item in scene.fresh:
        grid.put(inner.x, inner.bottom - 1, "new", "muted on panel")
    if scene.selection and item is scene.selection.cursor:
        grid.put(
            inner.x, area.bottom - 1, f"{'▲' * (2 - inner.width % 2):^{inner.width}}", "bold reverse gold"
        )
