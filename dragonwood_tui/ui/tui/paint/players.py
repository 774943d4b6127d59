"""Paints the players: their scores, and as room allows their enhancements, creatures and portraits."""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.cards import ForestCard, cards_in
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.pictures import ICON_SIZE, icon_of, picture_of
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit
from dragonwood_tui.ui.tui.paint.hand import chip
from dragonwood_tui.ui.tui.paint.layout import WIDE_SEAT
from dragonwood_tui.ui.tui.paint.painter import paint_picture
from dragonwood_tui.words.cards import effect, effects_in_short
from dragonwood_tui.words.position import enhancements, leaders

_LONGEST_NAME = 12  # columns
_PORTRAIT_FROM = 44  # columns for a player
_BONUS_FROM = 26  # columns for a player, from which the bonus is called so
_ICONS_FROM = 5  # rows for a player
_MORE_WIDTH = len("+12")


def paint_player(grid: Grid, area: Region, seat: int, scene: Scene) -> None:
    """Paint one player in as much detail as fits. A click on them opens the discards and captures."""
    grid.seat_areas[seat] = area
    grid.zone(area, Do.DISCARDS)
    if not area:
        return
    if grid.pictures and seat in scene.characters and area.width >= _PORTRAIT_FROM:
        portrait = picture_of(scene.characters[seat])
        if area.height >= portrait.height:
            paint_picture(grid, area.x, area.y, portrait, "felt")
            area = area.shrink((0, 0, 0, portrait.width + 1))
    view, title = scene.view, area.split_horizontal(1)[0]
    x, figures = _paint_title(grid, title, seat, scene), _figures(scene, seat)
    lines: list[list[Span]] = []
    inline = first_that_fits(area.right - x - 2, figures, figures.replace(",", ""), "")
    if inline and (area.width >= WIDE_SEAT or area.height == 1):
        grid.put(x + 2, area.y, inline, "muted")
    else:
        lines.append([(first_that_fits(area.width - 1, figures, figures.replace(",", "")), "muted")])
    owned = [card for card in enhancements(view, seat) if not (card.one_use and seat == view.seat)]
    lines += [[(_effects(owned, area.width - 1), "enhancement")]] if owned else []
    if seat in scene.open_hands:
        lines[:0] = _chips(grid, scene.open_hands[seat], area.width - 1, [])
    elif seat != view.seat and area.height >= _ICONS_FROM and (known := view.known_in(seat)):
        lines += _chips(grid, known, area.width - 1, [("holds ", "muted")])
    rest = area.shrink((1, 0, 0, 1))
    if grid.pictures and area.height >= _ICONS_FROM:
        rest, icons = rest.split_horizontal(-ICON_SIZE[1])
        _paint_creatures(grid, icons, [card for card in view.captured(seat) if card.creature])
    for y, spans in enumerate(lines[: rest.height], rest.y):
        grid.write(rest.x, y, spans)


def _paint_title(grid: Grid, area: Region, seat: int, scene: Scene) -> int:
    """Paint a player's name, their points and apart from those their bonus. Returns the column after."""
    players, acting = scene.view.players, seat == scene.view.board.actor and not scene.over
    score: list[Span] = [(f" ★{players[seat].points}", "bold")]
    if bonus := scoring.bonus(players, players[seat]):
        score += [(f" +{bonus}", "bold good"), (" bonus" if area.width >= _BONUS_FROM else "", "good")]
    if seat in leaders(scene.view):
        score.append((" ♛", "gold"))
    note = f" ({scene.notes[seat]})" if seat in scene.notes else ""
    room = area.width - 1 - sum(len(text) for text, _ in score)
    name = fit(scene.names[seat], min(_LONGEST_NAME, room))
    name += note if cell_len(name + note) <= room else ""
    style = "bold gold" if acting else "bold bad" if note else "bold"
    return grid.write(area.x, area.y, [(f"{'►' if acting else ' '}{name}", style), *score])


def _figures(scene: Scene, seat: int) -> str:
    """Say how many creatures a player has, and how many cards unless those are on show."""
    player, on_show = scene.view.players[seat], seat == scene.view.seat or seat in scene.open_hands
    return f"{player.creatures} caught" + ("" if on_show else f", {plural(player.hand_size, 'card')}")


def _effects(owned: list[ForestCard], width: int) -> str:
    """Say what some enhancements do, in the most words that fit."""
    in_full = ", ".join(f"{card.short} {effect(card)}" for card in owned)
    names = ", ".join(card.short for card in owned)
    return first_that_fits(width, in_full, effects_in_short(owned), names, plural(len(owned), "enhancement"))


def _chips(grid: Grid, cards: int, width: int, lead: list[Span]) -> list[list[Span]]:
    """Return some cards as lines of small chips, after any leading words."""
    lines = [list(lead)]
    for text, style in (chip(grid, card) for card in cards_in(cards)):
        if sum(len(each) for each, _ in lines[-1]) + len(text) > width:
            lines.append([])
        lines[-1] += [(text, style), (" ", "")]
    return lines


def _paint_creatures(grid: Grid, area: Region, creatures: list[ForestCard]) -> None:
    """Paint a small picture of each creature, the best first, and count those that do not fit."""
    pitch = ICON_SIZE[0] + 1
    room = (area.width + 1) // pitch
    if len(creatures) > room:
        room = (area.width - _MORE_WIDTH) // pitch
        grid.put(area.x + room * pitch, area.y + 1, f"+{len(creatures) - room}", "muted")
    for place, card in enumerate(sorted(creatures, key=lambda card: -card.points)[:room]):
        paint_picture(grid, area.x + place * pitch, area.y, icon_of(card), "felt")
