"""Paints the Landscape: as five cards, or in a narrow window as a list."""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.play.table.commands import Aim, Switch
from dragonwood_tui.play.table.scene import Mark, Scene
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.art.pictures import SMALL_SIZE, TEXT_ART_SIZE, picture_of, text_art
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit
from dragonwood_tui.ui.tui.paint.layout import BARE_CARD, CARD, LARGE_CARD, Layout
from dragonwood_tui.ui.tui.paint.painter import paint_picture
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words.cards import effect, kind_name
from dragonwood_tui.words.narration import tone_of

_GOOD_CHANCE, _FAIR_CHANCE = 0.6, 0.35
_DOTS = 5  # that stand for a chance where percentages are off
_CHANCE_WIDTH = 5  # with the sign that a new card has raised it
_COLUMN_WIDTH = 7  # for each attack in a list
_KEY = Region(0, 0, 2, 1)  # where marks go on a card that has no picture
_MARKS: dict[Mark, tuple[str, str]] = {"played": ("×", "bad"), "better": ("✓", "good"), "best": ("✓", "good")}


class _Face(NamedTuple):
    """All that a Landscape card shows. Cards that are equal in this are painted only once."""

    card: ForestCard
    key: str = ""
    marked: bool = False
    kind: int | None = None  # of the attack that is selected on it, or that its key would select
    chance: Span = ("", "")  # of that attack, and its colour
    marks: tuple[Mark, ...] = ()


def paint_marks(grid: Grid, area: Region, marks: tuple[Mark, ...]) -> None:
    """Share a row among the labels of some marked moves, in words if they fit."""
    for n, mark in enumerate(marks):
        (sign, tone), width = _MARKS[mark], area.width // len(marks)
        text = first_that_fits(width, f"{sign} {mark}", mark, sign)
        grid.put(area.x + n * width, area.y, text.center(width), f"bold reverse {tone}")


def paint_landscape(grid: Grid, layout: Layout, scene: Scene) -> None:
    """Paint the Landscape. A click on a card aims at it, and then a click on a value selects that attack."""
    if layout.headings:
        for kind, column in enumerate(_columns(layout.headings)):
            grid.centre(column, column.y, kind_name(kind), "muted")
    for slot, place in enumerate(layout.cards):
        if (card := scene.view.board.at(slot)) is None:
            if place.height >= BARE_CARD:
                grid.box(place, "faint")
            continue
        face = _face(card, slot, scene)
        grid.paste(place.x, place.y, _painted(face, *place.size, pictures=grid.pictures))
        grid.zone(place, Aim(slot))
        if scene.selection and scene.selection.target is card:
            for kind, area in enumerate(_columns(place) if layout.headings else _value_rows(place)):
                if kind != face.kind:
                    grid.zone(area, Switch(kind))


def paint_bare_card(grid: Grid, place: Region, card: ForestCard) -> None:
    """Paint a card in a place of the Landscape, with no key and no chance."""
    grid.paste(place.x, place.y, _painted(_Face(card), *place.size, pictures=grid.pictures))


def _face(card: ForestCard, slot: int, scene: Scene) -> _Face:
    face = _Face(card, scene.key(f"aim_{slot + 1}"), card is scene.marked, marks=tuple(scene.marks_on(card)))
    if (odds := scene.odds_on(card)) is None:
        return face._replace(kind=scene.selection.kind) if scene.selection and face.marked else face
    if odds.boosts:
        tone = "enhancement"
    else:
        tone = "good" if odds.chance >= _GOOD_CHANCE else "gold" if odds.chance >= _FAIR_CHANCE else "muted"
    raised = scene.is_raised(card, odds)
    if scene.percentages:
        text = f"{'▲' if raised else ''}{percent(odds.chance)}"
    else:
        dots = max(odds.chance > 0, round(odds.chance * _DOTS))
        text = (("▲" if raised else "●") * dots).ljust(_DOTS, "·")
    return face._replace(
        kind=odds.kind, chance=(text, f"reverse {tone}" if raised and tone == "good" else tone)
    )


def _value_rows(card: Region) -> list[Region]:
    return [Region(card.x, card.bottom - SPELL + kind, card.width, 1) for kind in range(SPELL)]


def _columns(row: Region) -> list[Region]:
    left = row.right - SPELL * _COLUMN_WIDTH - _CHANCE_WIDTH + 1
    return [
        Region(left + kind * _COLUMN_WIDTH, row.y, _COLUMN_WIDTH - 1, row.height) for kind in range(SPELL)
    ]


@lru_cache(maxsize=1024)
def _painted(face: _Face, width: int, height: int, *, pictures: bool) -> Grid:
    grid = Grid(width, height, pictures=pictures)
    grid.fill(grid.region, "on panel")
    (_paint_card if height >= BARE_CARD else _paint_line)(grid, face)
    return grid


def _band(grid: Grid, face: _Face) -> str:
    """Return the style of a card's title."""
    if face.marked:
        return CALL_TO_ACT
    if face.card.dragon:
        return f"bold {grid.solid(tone_of(face.card).upper())}"
    return f"bold {grid.solid('moss' if face.card.creature else 'E')}"


def _paint_title(grid: Grid, area: Region, face: _Face, worths: list[str]) -> None:
    """Paint a card's key, its name and the first of these wordings of its worth that fits."""
    card, style = face.card, _band(grid, face)
    grid.fill(area, style)
    margin = 1 if area.width > SMALL_SIZE[0] + 1 else 0
    x = grid.put(margin, 0, f"{fit(face.key, 3):1}{'►' if face.marked else ' '}", style)
    short = "Dragon" if card.dragon else card.short
    worth = first_that_fits(area.right - margin - x - len(short) - 1, *worths, "")
    end = area.right - margin - len(worth)
    pictured = grid.pictures and grid.height >= CARD  # which shows a dragon's colour
    names = (card.name, f"{card.short} Dr." if card.dragon and not pictured else short, short)
    grid.put(x, 0, first_that_fits(end - x - 1, *names), style)
    grid.put(end, 0, worth, style)


def _worths(card: ForestCard) -> list[str]:
    """Return what a card gives, in ever fewer words."""
    if card.creature:
        return [f"★{card.points}"]
    words = effect(card).removesuffix(" once")
    return [effect(card), words, words.replace("-", ""), words.split()[0]]


def _paint_card(grid: Grid, face: _Face) -> None:
    """Paint a title, any caption and picture, and the values. Aiming changes no pixel of the picture."""
    card, whole = face.card, grid.region
    title, art = whole.shrink((0, 0, SPELL, 0)).split_horizontal(1)
    _paint_title(grid, title, face, _worths(card) if card.creature or not art else [])
    if face.kind == SPELL or (art and not card.creature):
        caption = first_that_fits(grid.width, card.text, effect(card)) if face.kind != SPELL else ""
        row, art = art.split_horizontal(1) if art else (title, art)
        grid.fill(row, _band(grid, face))
        grid.centre(row, row.y, caption or f"Spell {face.chance[0]}", _band(grid, face).removeprefix("bold "))
    if grid.height >= CARD:
        _paint_art(grid, art, card, large=grid.height == LARGE_CARD)
    paint_marks(grid, whole.split_horizontal(-SPELL)[0].split_horizontal(-1)[1] if art else _KEY, face.marks)
    x = (grid.width - SMALL_SIZE[0]) // 2
    for kind, row in enumerate(_value_rows(whole)):
        value = f"{kind_name(kind):6}{card.value(kind):3} "
        if kind != face.kind:
            grid.put(x, row.y, value, "muted on panel")
            continue
        if face.marked:
            grid.fill(row, CALL_TO_ACT)
        grid.put(x, row.y, value, CALL_TO_ACT if face.marked else "bold on panel")
        _paint_chance(grid, x + SMALL_SIZE[0], row.y, face)


def _paint_chance(grid: Grid, right: int, y: int, face: _Face) -> None:
    text, tone = face.chance
    grid.put(right - len(text), y, text, CALL_TO_ACT if face.marked else f"bold {tone} on panel")


def _paint_art(grid: Grid, area: Region, card: ForestCard, *, large: bool) -> None:
    backdrop = "lair" if card.dragon else "glade" if card.creature else "pool"
    grid.fill(area, f"on {backdrop}")
    if grid.pictures:
        picture = picture_of(card, large=large).shortened(area.height)
        x, y = (grid.width - picture.width) // 2, area.bottom - picture.height
        paint_picture(grid, x, y, picture, backdrop)
    else:
        lines = text_art(card)
        x, y = (grid.width - TEXT_ART_SIZE[0] + 1) // 2, area.y + (area.height - len(lines) + 1) // 2
        grid.put_rows(x, y, lines, f"{tone_of(card)} on {backdrop}")


def _paint_line(grid: Grid, face: _Face) -> None:
    """Paint a card as an entry of a list, with its values in columns. A second row is for its effect."""
    card, columns = face.card, _columns(grid.region)
    title, has_caption = Region(0, 0, columns[0].x + 2, 1), grid.height > 1 and not card.creature
    _paint_title(grid, title, face, [] if has_caption else _worths(card))
    if has_caption:
        grid.put(2, 1, card.text, "enhancement on panel")
    for kind, column in enumerate(columns):
        style = (CALL_TO_ACT if face.marked else "bold on panel") if kind == face.kind else "muted on panel"
        grid.put(column.x + 2, 0, f"{card.value(kind):3} ", style)
    if face.kind == SPELL:
        grid.put(title.right - len(" Spell"), 0, " Spell", _band(grid, face))
    _paint_chance(grid, grid.width, 0, face)
    paint_marks(grid, _KEY, face.marks)
