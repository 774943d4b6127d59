"""Paints a player's progress, a page at a time: the trail, the album, the feats and practice."""

from dataclasses import dataclass

from textual.geometry import Region

from ai.specs import LEVELS
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.pictures import ICON_SIZE, SMALL_SIZE, picture_of, pictures_in, text_art
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.gallery import paint_portrait, paint_tabs
from dragonwood_tui.ui.tui.paint.grid import Call, Grid, first_that_fits, fit, wrap
from dragonwood_tui.ui.tui.paint.painter import paint_outline, paint_picture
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


def _tab_notes(progress: Progress) -> dict[str, str]:
    """Return how far the player has got with each page, by its name."""
    player, due = progress.player, progress.notebook.due_today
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
    notes = _tab_notes(progress) if grid.width >= 60 else {}
    tabs = {index: f" {name} {notes.get(name, '')}".rstrip() + " " for index, name in enumerate(_PAGES)}
    grid.fill(Region(0, 0, grid.width, 1), "on panel")
    x = max(0, grid.width - len(" ".join(tabs.values()))) // 2
    paint_tabs(grid, x, tabs, list(_PAGES).index(page), "open")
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
    notes = [*words.result_lines(player, but=LEVELS), words.describe_streak(player.streak)]
    lines = wrap("  ".join(filter(None, notes)), window.width - 4)
    rows = -(-(len(LEVELS) + 1) // across)
    grid = Grid(window.width, rows * _STOP_HEIGHT + len([*filter(None, lines)]), pictures=window.pictures)
    left = (grid.width - across * _STOP_WIDTH + _STOP_WIDTH - _WIDTH) // 2 - 1
    stops = []
    for index in range(len(LEVELS) + 1):
        row, column = divmod(index, across)
        column = across - 1 - column if row % 2 else column
        stops.append(Region(left + column * _STOP_WIDTH, row * _STOP_HEIGHT, _WIDTH, _HEIGHT))
    for level, before, stop in zip(LEVELS, stops, stops[1:], strict=False):
        _paint_path(grid, before, stop, walked=level in player.trophies)
    rating = "no rating yet" if player.rating is None else f"rated {player.rating:.0f}"
    rough = ", roughly" if 0 < player.rated_games < PROVISIONAL_GAMES else ""
    own = stops[0].grow((0, 2, 0, 2))
    paint_portrait(grid, stops[0], player.portrait, "felt")
    grid.centre(own, own.bottom, f" {fit(player.name, _WIDTH - 2)} ", "bold")
    grid.centre(own, own.bottom + 1, rating + rough, "muted" if player.rating is None else "text")
    for number, (level, stop) in enumerate(zip(LEVELS, stops[1:], strict=True), 1):
        beaten, tally = level in player.trophies, player.record.get(level)
        if beaten and grid.pictures:
            portrait = picture_of(CAST[level]).behind(pictures_in("badges")["trophy"], _TROPHY_OVERHANG)
            paint_picture(grid, stop.x, stop.y, portrait, "felt")
        else:
            paint_portrait(grid, stop, CAST[level], "felt")
            grid.centre(stop, stop.bottom - 2, "★ beaten" if beaten else "", "bold gold")
        style = CALL_TO_ACT if level == player.next_level else "bold gold" if beaten else "bold"
        grid.centre(stop, stop.bottom, f" {number} {CAST[level].name} ", style)
        note = f"won {tally.ahead} of {tally.games}" if tally else "beaten" if beaten else "not yet played"
        grid.centre(stop, stop.bottom + 1, note, "text" if tally else "muted")
        grid.zone(stop.grow((0, 0, 2, 0)), Call(f"play({level!r})"))
    for y, line in enumerate(lines, rows * _STOP_HEIGHT):
        grid.centre(grid.region, y, line, "text")
    return grid


def _paint_path(grid: Grid, start: Region, end: Region, *, walked: bool) -> None:
    """Join the names under two portraits: along their row, or round its end to the next."""
    across, down, corners = ("━", "┃", "┓┛┏┗") if walked else ("╌", "┊", "╮╯╭╰")
    style, middle = "gold" if walked else "faint", start.x + _WIDTH // 2
    if start.y == end.y:
        grid.put(min(start.x, end.x) + _WIDTH // 2, start.bottom, across * _STOP_WIDTH, style)
        return
    turns_right = start.y // _STOP_HEIGHT % 2 == 0
    x = start.right + _TROPHY_OVERHANG if turns_right else max(0, start.x - 2)
    for y in range(start.bottom, end.bottom):
        grid.put(x, y, down, style)
    for y, corner in zip((start.bottom, end.bottom), corners[0 if turns_right else 2 :], strict=False):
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
        background = "lair" if card.dragon else "glade" if card.creature else "pool"
        paint_picture(grid, area.x, area.y, picture_of(card), background)
    elif grid.pictures:
        paint_outline(grid, area.x, area.y, picture_of(card))
    else:
        art = text_art(card) if caught else ["", "?"]
        x = area.x + (area.width - max(map(len, art))) // 2
        grid.put_rows(x, area.y + 1, art, "creature" if caught else "muted")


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
        grid.put_rows(x, y + 1, wrap(feat.task, _FEAT_WIDTH - badge.width - 3), "text" if done else "muted")
    return grid


def _practice(grid: Grid, progress: Progress) -> Grid:
    """What there is to practise, and a bar for the accuracy of each of the latest games."""
    notebook, width = progress.notebook, min(grid.width - 2, 96)
    due, accuracies = notebook.due_today, notebook.accuracies
    charted = progress.percentages and bool(accuracies)
    area = Region((grid.width - width) // 2, 1 if charted else max(0, grid.height // 2 - 2), width, 3)
    if due:
        grid.centre(area, area.y, f"  Practise {plural(due, 'position')}  ", CALL_TO_ACT)
        grid.zone(area, "confirm")
    about = "Try again where you went wrong." if due else words.nothing_to_practise(notebook)
    for y, line in enumerate(wrap(progress.working or about, width), area.y + (1 if due else 0)):
        grid.centre(area, y, line, "muted")
    if not charted:
        return grid
    trends = words.accuracy_trend(accuracies), words.recent_accuracy(accuracies)
    grid.centre(area, area.bottom, first_that_fits(width, *(f"Accuracy: {each}" for each in trends)), "bold")
    plot = Region(area.x, area.bottom + 1, width, min(_MOST_CHART_ROWS, grid.height - area.bottom - 1))
    if plot.height >= chart.LEAST_HEIGHT:
        chart.paint_bars(grid, plot, accuracies[-_GAMES_CHARTED:])
    return grid


_PAGES = {"Trail": _trail, "Album": _album, "Feats": _feats, "Practice": _practice}
SCROLL_ROWS = {"Trail": _STOP_HEIGHT, "Album": _CARD_HEIGHT, "Feats": ICON_SIZE[1], "Practice": 1}  # a step
