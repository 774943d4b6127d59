"""Paints the players: a panel each, a line each, or several to a line, as the room allows."""

from math import ceil

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.cards import ForestCard, spell_out
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import SMALL_SIZE, picture_of
from dragonwood_tui.ui.tui.paint.grid import (
    THICK,
    THIN,
    Grid,
    Span,
    first_that_fits,
    fit,
    with_cards_coloured,
    wrap,
)
from dragonwood_tui.ui.tui.paint.layout import PANEL
from dragonwood_tui.words.cards import effect, effects_in_short
from dragonwood_tui.words.position import counted, enhancements, leaders

PANEL_WIDTH = 24  # the least, without a portrait
_PORTRAIT_WIDTH = SMALL_SIZE[0] + 1  # with its margin
_LONE_PORTRAIT_FROM = 98  # columns from which one fits beside the lines and the log
# Columns from which a player's line has room for each thing.
_CREATURES_FROM, _HAND_SIZE_FROM, _ROOMY_FROM = 26, 38, 60
_SHORT_NAME, _LONG_NAME, _OPEN_HAND_NAME = 9, 12, 10  # columns for a name


def paint_players(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint every player's score and captures. A click on them opens the discards."""
    seats = len(scene.names)
    if area.height >= PANEL:
        _paint_panels(grid, area, scene)
    elif area.height:
        across = ceil(seats / area.height)
        width = area.width // across
        for seat in range(seats):
            grid.seat_areas[seat] = Region(area.x + seat % across * width, area.y + seat // across, width, 1)
            _paint_line(grid, grid.seat_areas[seat], seat, scene)
    grid.zone(area, Do.DISCARDS)


def paint_lone_portrait(grid: Grid, area: Region, usual_rows: int, scene: Scene) -> Region:
    """If the game has one character and there is room, paint its portrait at the right. Returns the rest."""
    if not grid.pictures or len(scene.characters) != 1 or area.width < _LONE_PORTRAIT_FROM:
        return area
    picture = picture_of(*scene.characters.values())
    if usual_rows + 1 < picture.height:  # a long prompt may cover its last row
        return area
    gap = 1 if usual_rows > picture.height else 0
    portrait = Grid(picture.width, max(0, min(picture.height, area.height - gap)))
    paint_picture(portrait, 0, 0, picture, "felt")
    grid.paste(area.right - _PORTRAIT_WIDTH, area.y + gap, portrait)
    return area.split_vertical(-_PORTRAIT_WIDTH - 1)[0]


def open_hands(scene: Scene) -> list[str]:
    """Return a line for each other player whose cards the viewer may see."""
    return [
        f"{fit(scene.names[seat], _OPEN_HAND_NAME)}: {written(spell_out(held))}"
        for seat, held in scene.open_hands.items()
    ]


def _acting(seat: int, scene: Scene) -> bool:
    return seat == scene.view.board.actor and not scene.over


def _score(seat: int, scene: Scene, crown: str) -> Span:
    """Return a player's total, with `crown` after it for the leader."""
    total = f"★{scene.view.scores()[seat]}"
    return (f"{total} {crown}", "bold gold") if seat in leaders(scene.view) else (total, "bold")


def _paint_line(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    """Paint one player on one line, with as many figures as fit."""
    player, acting, note = scene.view.players[seat], _acting(seat, scene), scene.notes.get(seat)
    roomy = area.width >= _ROOMY_FROM
    figures = f" {player.creatures:2} caught" if area.width >= _CREATURES_FROM else ""
    if area.width >= _HAND_SIZE_FROM:
        figures += f" {player.hand_size:2} {'card ' if player.hand_size == 1 else 'cards'}"
    crown = "leads" if roomy and not grid.pictures else "♛"  # which ASCII lacks
    score_width = len(f"★28 {crown}")
    room = min(
        max(map(cell_len, scene.names)),
        _LONG_NAME if roomy else _SHORT_NAME,
        area.width - len("► ") - score_width - len(figures),
    )
    style = "bold gold" if acting else "bad" if note else "text"
    x = grid.put(area.x, area.y, "►" if acting else " ", style) + (1 if roomy else 0)
    grid.put(x, area.y, fit(scene.names[seat], room), style)
    grid.write(x + room + 1, area.y, [_score(seat, scene, crown)])
    x = grid.put(x + room + 1 + score_width, area.y, figures, "muted") + (2 if roomy else 1)
    if note and x + len(note) + 2 <= area.right:
        x = grid.put(x, area.y, f"({note})", "bold bad") + 1
    if owned := enhancements(scene.view, seat):
        width, choices = area.right - x, (*_wordings(owned), plural(len(owned), "item"), "")
        grid.put(x, area.y, first_that_fits(width, *choices), "enhancement")


def _wordings(owned: list[ForestCard]) -> tuple[str, str]:
    """Say what some enhancements do: with their names, and in as few words as can be."""
    return ", ".join(f"{card.short} {effect(card)}" for card in owned), effects_in_short(owned)


def _paint_panels(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the players side by side, with the opponents' portraits if all of them fit."""
    seats = len(scene.names)
    portraits = scene.characters if grid.pictures else {}
    if seats * (PANEL_WIDTH - 1) + len(portraits) * _PORTRAIT_WIDTH > area.width:
        portraits = {}
    shared, x = area.width + 1 - len(portraits) * _PORTRAIT_WIDTH, area.x
    for seat in range(seats):
        width = (shared + seat) // seats + (_PORTRAIT_WIDTH if seat in portraits else 0)
        place = grid.seat_areas[seat] = Region(x, area.y, width - 1, area.height)
        x += width
        inner = _paint_panel_title(grid, place, seat, scene)
        if seat in portraits:
            picture = picture_of(portraits[seat])
            paint_picture(grid, inner.x, place.bottom - picture.height, picture, "panel")
            _, inner = inner.split_vertical(_PORTRAIT_WIDTH)
        for y, (text, style) in enumerate(_panel_lines(scene, seat, inner.width, inner.height), inner.y):
            grid.write(inner.x, y, with_cards_coloured(text, f"{style} on panel"))


def _paint_panel_title(grid: Grid, area: Region, seat: int, scene: Scene) -> Region:
    """Paint an empty panel with its player's name and score on top, and return its inside."""
    acting, note = _acting(seat, scene), scene.notes.get(seat)
    if grid.pictures:
        paper, inner = "on raised", area.shrink((1, 1, 0, 1))
        grid.fill(area, "on panel")
        grid.fill(Region(area.x, area.y, area.width, 1), paper)
    else:
        paper, inner = "on panel", area.shrink((1, 2, 1, 2))
        grid.box(area, f"{'gold' if acting else 'faint'} {paper}", THICK if acting else THIN)
    score, score_style = _score(seat, scene, "♛ leads" if grid.pictures else "leads")
    score = f" {score} "
    face = scene.characters[seat].face if seat in scene.characters and not grid.pictures else ""
    title = f"{'► ' if acting else ''}{scene.names[seat]} {f'({note})' if note else face}".strip()
    title = f" {fit(title, inner.width - len(score))} "
    grid.put(
        inner.x - 1, area.y, title, f"{'bold gold' if acting else 'bold bad' if note else 'bold'} {paper}"
    )
    grid.put(inner.right + 1 - len(score), area.y, score, f"{score_style} {paper}")
    return inner


def _holding(view: View, seat: int) -> str:
    """Say how many cards a player holds, and which of them the viewer has seen."""
    size, known = view.players[seat].hand_size, view.known(seat) if seat != view.seat else []
    if not known:
        return f"Holds {plural(size, 'card')}"
    others = f" and {size - len(known)} more" if size > len(known) else ""
    return f"Holds {written(' '.join(map(str, known)))}{others}"


def _panel_lines(scene: Scene, seat: int, width: int, rows: int) -> list[Span]:
    """List a player's hand, creatures and enhancements, in as much detail as fits in this many rows."""
    view = scene.view
    creatures = [card for card in reversed(view.captured(seat)) if card.creature]
    owned = enhancements(view, seat)
    bonus = scoring.bonus(view.players, view.players[seat])
    holding = wrap(_holding(view, seat), width)
    room = rows - len(holding) - 1  # the creatures keep a row
    gear = [f"{card.short} {effect(card)}" for card in owned]
    if len(gear) > room:
        wordings = [wrap(words, width) for words in _wordings(owned)]
        gear = next((lines for lines in wordings if len(lines) <= room), [plural(len(owned), "item")])
    count = f"{len(creatures)} caught" if creatures else "Nothing caught yet"
    if bonus:
        count = first_that_fits(
            width, f"{count}, the most: ★{bonus} of the total", f"{count}, the most (★{bonus})", count
        )
    room = max(0, rows - len(holding) - 1 - len(gear))
    names = wrap(counted(creatures).replace(" x", "×"), width) if creatures and room else []
    if len(names) > room:
        names[room - 1 :] = [fit(f"{names[room - 1]} …", width)]
    parts = ((holding, "text"), ([count], "text"), (names, "muted"), (gear, "enhancement"))
    return [(line, style) for lines, style in parts for line in lines][:rows]
