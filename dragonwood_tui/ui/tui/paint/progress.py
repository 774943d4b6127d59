"""Paints a player's progress, a page at a time: the trail, the album, the feats and practice."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.geometry import Region

from ai.specs import LEVELS
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.painter import paint_outline, paint_picture
from dragonwood_tui.ui.tui.art.pictures import (
    ICON_SIZE,
    SMALL_SIZE,
    TRANSPARENT,
    Picture,
    picture_of,
    pictures_in,
    text_art,
)
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.gallery import click_target, paint_portrait
from dragonwood_tui.ui.tui.paint.grid import Grid, first_that_fits, fit, wrap
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words import progress as words
from dragonwood_tui.words.cards import short_name
from dragonwood_tui.words.cast import CAST
from saves.feats import FEATS
from saves.notebook import NotebookData
from saves.player import Player
from saves.rating import PROVISIONAL_GAMES

_WIDTH, _HEIGHT = SMALL_SIZE
_STOP_WIDTH, _STOP_HEIGHT, _MOST_STOPS = _WIDTH + 4, _HEIGHT + 3, 4  # on the trail; the last is for one row
_CARD_WIDTH, _CARD_HEIGHT = _WIDTH + 1, _HEIGHT + 1
_TROPHY_OVERHANG = 3  # columns to the right of a portrait
_FEAT_WIDTH = 39
_GAMES_CHARTED, _MOST_CHART_ROWS = 20, 14


@dataclass
class Progress:
    """What the screen shows."""

    player: Player
    notebook: NotebookData
    percentages: bool = True  # whether accuracy may be shown
    working: str = ""  # how far the coach has got, while it goes over new games


def tab_labels(progress: Progress) -> dict[str, str]:
    """Return each page's name, and how far the player has got with it."""
    player, due = progress.player, sum(position.is_due for position in progress.notebook.positions)
    return {
        "Trail": f"{sum(level in player.trophies for level in LEVELS)}/{len(LEVELS)}",
        "Album": f"{sum(name in player.album for name in words.ALBUM)}/{len(words.ALBUM)}",
        "Feats": f"{sum(key in player.feats for key in FEATS)}/{len(FEATS)}",
        "Practice": f"{due} due" if due else "",
    }


def paint_progress(grid: Grid, progress: Progress, page: str, scroll: int) -> int:
    """Paint the tabs, and under them a page from the row `scroll` on. Returns how far it can scroll."""
    whole = _PAGES[page](Grid(grid.width, grid.height - 1, pictures=grid.pictures), progress)
    furthest = max(0, whole.height - (grid.height - 1))
    scroll, top = min(scroll, furthest), 1 + max(0, grid.height - 1 - whole.height) // 2
    grid.rows[top : top + whole.height] = whole.rows[scroll : scroll + grid.height - top]
    for area, target in whole.zones:
        grid.zone(area.translate((0, top - scroll)), target)
    labels = tab_labels(progress)
    tabs = {
        name: f" {name} {note} " if note and grid.width >= 60 else f" {name} "
        for name, note in labels.items()
    }
    grid.fill(Region(0, 0, grid.width, 1), "on panel")
    x = max(0, grid.width - len(" ".join(tabs.values()))) // 2
    for name, label in tabs.items():
        grid.zone(Region(x, 0, len(label), 1), name)
        x = grid.put(x, 0, label, "bold reverse gold" if name == page else "on panel") + 1
    for x, mark, way, possible in ((-2, "▼", "down", scroll < furthest), (-3, "▲", "up", scroll > 0)):
        if possible:
            grid.put(grid.width + x, 0, mark, "bold gold on panel")
            grid.zone(Region(grid.width + x, 0, 1, 1), way)
    return furthest


# Each page is given a blank grid of the window's size, and returns one that is as high as it needs.


def _trail(window: Grid, progress: Progress) -> Grid:
    """A path that winds from the player through the seven opponents, and under it their other results."""
    player = progress.player
    across = max(1, min(_MOST_STOPS, (window.width - 2) // _STOP_WIDTH))
    notes = [*words.result_lines({bot: tally for bot, tally in player.record.items() if bot not in LEVELS})]
    notes[:0] = [f"{words.tally(player.name, rival)}." for rival in player.rivals.values()]
    lines = wrap("  ".join(filter(None, [*notes, words.describe_streak(player.streak)])), window.width - 4)
    rows = -(-(len(LEVELS) + 1) // across)
    grid = Grid(window.width, rows * _STOP_HEIGHT + len([*filter(None, lines)]), pictures=window.pictures)
    left = (grid.width - across * _STOP_WIDTH + _STOP_WIDTH - _WIDTH) // 2 - 1
    stops = []
    for index in range(len(LEVELS) + 1):
        row, column = divmod(index, across)
        column = across - 1 - column if row % 2 else column
        stops.append(Region(left + column * _STOP_WIDTH, row * _STOP_HEIGHT, _WIDTH, _HEIGHT))
    for level, before, stop in zip(LEVELS, stops, stops[1:], strict=False):
        _paint_path(
            grid, before, stop, walked=level in player.trophies, turns_right=before.y // _STOP_HEIGHT % 2 == 0
        )
    rating = "no rating yet" if player.rating is None else f"rated {player.rating:.0f}"
    rough = ", roughly" if player.rating is not None and player.rated_games < PROVISIONAL_GAMES else ""
    paint_portrait(grid, stops[0], player.portrait, "felt")
    grid.centre(stops[0], stops[0].bottom, f" {fit(player.name, _WIDTH - 2)} ", "bold")
    grid.centre(
        stops[0].grow((0, 2, 0, 2)),
        stops[0].bottom + 1,
        rating + rough,
        "muted" if player.rating is None else "text",
    )
    for index, (level, stop) in enumerate(zip(LEVELS, stops[1:], strict=True)):
        beaten, tally, is_next = (
            level in player.trophies,
            player.record.get(level),
            level == player.next_level,
        )
        if beaten and grid.pictures:
            paint_picture(grid, stop.x, stop.y, _with_trophy(picture_of(CAST[level])), "felt")
        else:
            paint_portrait(grid, stop, CAST[level], "felt")
            grid.centre(stop, stop.bottom - 2, "★ beaten" if beaten else "", "bold gold")
        style = CALL_TO_ACT if is_next else "bold gold" if beaten else "bold"
        grid.centre(stop, stop.bottom, f" {click_target(index)} {CAST[level].name} ", style)
        note = f"won {tally.ahead} of {tally.games}" if tally else "beaten" if beaten else "not yet played"
        grid.centre(stop, stop.bottom + 1, note, "text" if tally else "muted")
        grid.zone(stop.grow((0, 0, 2, 0)), click_target(index))
    for y, line in enumerate(lines, rows * _STOP_HEIGHT):
        grid.centre(grid.region, y, line, "text")
    return grid


def _with_trophy(portrait: Picture) -> Picture:
    """Return a portrait with the trophy in front of its lower right corner, set off by a gap."""
    cup = pictures_in("badges")["trophy"].pixels
    rows = [row + TRANSPARENT * _TROPHY_OVERHANG for row in portrait.pixels]
    for y, pixels in enumerate([TRANSPARENT * len(cup[0]), *cup], len(rows) - len(cup) - 1):
        rows[y] = rows[y][: -len(pixels) - 1] + TRANSPARENT + pixels
    return Picture(tuple(rows))


def _paint_path(grid: Grid, start: Region, end: Region, *, walked: bool, turns_right: bool) -> None:
    """Join the names under two portraits: along their row, or round its end to the next."""
    across, down, corners = ("━", "┃", "┓┛┏┗") if walked else ("╌", "┊", "╮╯╭╰")
    style, middle = "gold" if walked else "faint", start.x + _WIDTH // 2
    if start.y == end.y:
        grid.put(min(start.x, end.x) + _WIDTH // 2, start.bottom, across * _STOP_WIDTH, style)
        return
    x = start.right + _TROPHY_OVERHANG if turns_right else max(0, start.x - 2)
    for y in range(start.bottom, end.bottom):
        grid.put(x, y, down, style)
    for y, corner in zip(
        (start.bottom, end.bottom), corners[:2] if turns_right else corners[2:], strict=True
    ):
        grid.put(min(x, middle), y, across * abs(x - middle), style)
        grid.put(x, y, corner, style)


def _album(window: Grid, progress: Progress) -> Grid:
    """The picture of each card that has been caught and how often, and the outline of the rest."""
    across = max(1, (window.width + 1) // _CARD_WIDTH)
    grid = Grid(window.width, -(-len(words.ALBUM) // across) * _CARD_HEIGHT, pictures=window.pictures)
    left = (grid.width - across * _CARD_WIDTH + 2) // 2
    for index, card in enumerate(words.ALBUM.values()):
        area = Region(left + index % across * _CARD_WIDTH, index // across * _CARD_HEIGHT, _WIDTH, _HEIGHT)
        caught = progress.player.album.get(card.name)
        _paint_card(grid, area, card, caught=caught is not None)
        label = short_name(card)
        if caught:
            label = first_that_fits(
                _WIDTH, f"{label} x{caught.times}", f"{label} {caught.times}", f"{card.short} x{caught.times}"
            )
        grid.centre(area, area.bottom, label, "bold" if caught else "muted")
    return grid


def _paint_card(grid: Grid, area: Region, card: ForestCard, *, caught: bool) -> None:
    if grid.pictures and caught:
        paint_picture(
            grid,
            area.x,
            area.y,
            picture_of(card),
            "lair" if card.dragon else "glade" if card.creature else "pool",
        )
    elif grid.pictures:
        paint_outline(grid, area.x, area.y, picture_of(card))
    else:
        art = text_art(card) if caught else ["", "?"]
        for y, line in enumerate(art, area.y + 1):
            grid.put(
                area.x + (area.width - max(map(len, art))) // 2, y, line, "creature" if caught else "muted"
            )


def _feats(window: Grid, progress: Progress) -> Grid:
    """Each feat's badge, or its outline, beside its name and what it takes."""
    across, rows = max(1, min(2, window.width // _FEAT_WIDTH)), ICON_SIZE[1]
    down = -(-len(FEATS) // across)
    pitch = rows + 1 if down * (rows + 1) < window.height else rows
    grid = Grid(window.width, down * pitch + 1, pictures=window.pictures)
    grid.centre(grid.region, grid.height - 1, "Each must be done within one game.", "muted")
    left = max(0, grid.width - across * _FEAT_WIDTH) // 2 + 1
    for index, (key, feat) in enumerate(FEATS.items()):
        x, y, done = left + index // down * _FEAT_WIDTH, index % down * pitch, key in progress.player.feats
        badge = pictures_in("badges")[key]
        if not grid.pictures:
            grid.put(x + 2, y, "[★]" if done else "[ ]", "bold gold" if done else "muted")
        elif done:
            paint_picture(grid, x, y, badge, "felt")
        else:
            paint_outline(grid, x, y, badge, hollow=False)
        x += badge.width + 2
        grid.write(x, y, [(feat.name, "bold gold"), (" ✓", "bold good")] if done else [(feat.name, "bold")])
        for row, line in enumerate(wrap(feat.task, _FEAT_WIDTH - badge.width - 3), y + 1):
            grid.put(x, row, line, "text" if done else "muted")
    return grid


def _practice(grid: Grid, progress: Progress) -> Grid:
    """What there is to practise, and a bar for the accuracy of each of the latest games."""
    notebook, width = progress.notebook, min(grid.width - 2, 96)
    due, accuracies = sum(position.is_due for position in notebook.positions), notebook.accuracies
    charted = progress.percentages and bool(accuracies)
    area = Region((grid.width - width) // 2, 1 if charted else max(0, grid.height // 2 - 2), width, 3)
    if due:
        grid.centre(area, area.y, f"  Practise {plural(due, 'position')}  ", CALL_TO_ACT)
        grid.zone(area, "confirm")
    about = "Try again where you went wrong." if due else words.nothing_to_practise(notebook.positions)
    for y, line in enumerate(wrap(progress.working or about, width), area.y + (1 if due else 0)):
        grid.centre(area, y, line, "muted")
    if not charted:
        return grid
    trends = words.accuracy_trend(accuracies), words.recent_accuracy(accuracies)
    grid.centre(area, area.bottom, first_that_fits(width, *(f"Accuracy: {each}" for each in trends)), "bold")
    plot = Region(area.x, area.bottom + 1, width, min(_MOST_CHART_ROWS, grid.height - area.bottom - 1))
    bars = [(each, "creature") for each in accuracies[-_GAMES_CHARTED:-1]] + [(accuracies[-1], "gold")]
    if plot.height >= chart.LEAST_HEIGHT:
        places = chart.paint_bars(grid, plot, bars)
        for place, (accuracy, style) in zip(places, bars[-len(places) :], strict=True):
            if place.width > 1 or style == "gold":
                figure = f"{100 * accuracy:.0f}"
                grid.put(
                    place.x + (place.width - len(figure)) // 2,
                    place.y,
                    figure,
                    "bold gold" if style == "gold" else "muted",
                )
    return grid


_PAGES: dict[str, Callable[[Grid, Progress], Grid]] = {
    "Trail": _trail,
    "Album": _album,
    "Feats": _feats,
    "Practice": _practice,
}
SCROLL_ROWS = {
    "Trail": _STOP_HEIGHT,
    "Album": _CARD_HEIGHT,
    "Feats": ICON_SIZE[1],
    "Practice": 1,
}  # to a step
