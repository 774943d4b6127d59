"""Paints a player's progress: three headline figures, their accuracy game by game, and their opponents."""

from textual.geometry import Region

from ai.specs import LEVELS, RATINGS
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.art.pictures import LARGE_SIZE, SMALL_SIZE
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.analysis import paint_rule
from dragonwood_tui.ui.tui.paint.gallery import paint_portrait
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit, wrap
from dragonwood_tui.words import daily, progress
from dragonwood_tui.words.cast import CAST, bot_label
from saves.notebook import NotebookData
from saves.profile import HeadToHead, ProfileData
from saves.rating import PROVISIONAL_GAMES

_SIDE_BY_SIDE_FROM = 68  # columns from which the figures share a row, and the next rival has a portrait
_LARGE_FROM = 28  # rows from which the portrait is large
_RATINGS_FROM = 52  # columns from which the list of opponents has their ratings
_GAMES_CHARTED = 20
_LEAST_CHART_ROWS = 7  # with its title and its labels
_GAP = 3  # columns between parts
_NAME_WIDTH = 16


def paint_progress(grid: Grid, profile: ProfileData, notebook: NotebookData, working: str) -> None:
    """Paint as much as fits. `working` says how far the coach has got, if it is going over new games."""
    wide, large = grid.width >= _SIDE_BY_SIDE_FROM, grid.height >= _LARGE_FROM
    gap = 1 if grid.height >= 19 else 0
    area = grid.region.shrink((1 if large else 0, 0 if wide else 1, gap, 0 if wide else 1))
    figures = _figures(profile, notebook)
    top, area = area.split_horizontal(2 if wide else len(figures))
    _paint_figures(grid, top, figures, side_by_side=wide)
    area = area.shrink((gap, 0, 0, 0))
    results_rows = 1 + (LARGE_SIZE[1] if large and wide else len({*LEVELS, *profile.record}))
    results_rows = min(results_rows, 1 + LARGE_SIZE[1], area.height - gap - _LEAST_CHART_ROWS)
    middle, bottom = area.split_horizontal(area.height - results_rows)
    _paint_accuracy(grid, middle.shrink((0, 0, gap, 0)), notebook, working)
    portrait = LARGE_SIZE if large else SMALL_SIZE
    if wide and bottom.height > portrait[1]:
        bottom, side = bottom.split_vertical(bottom.width - portrait[0])
        bottom = bottom.shrink((0, _GAP, 0, 0))
        rival = CAST[profile.next_level]
        paint_rule(grid, side, "Play next")
        paint_portrait(grid, Region(side.x, side.y + 1, *portrait), rival)
        if side.height > portrait[1] + 1:
            grid.centre(side, side.y + portrait[1] + 1, rival.name, "bold gold")
    _paint_results(grid, bottom, profile)


def _figures(profile: ProfileData, notebook: NotebookData) -> dict[str, tuple[Span, str]]:
    """Return each headline figure and a note on it, by its title."""
    streak, games = profile.streak, profile.rated_games
    rating: tuple[Span, str] = ("None yet", "muted"), ""
    if profile.rating is not None:
        note = "still rough" if games < PROVISIONAL_GAMES else f"from {plural(games, 'game')}"
        rating = (f"{profile.rating:.0f}", "bold gold"), note
    best = f"best {streak.best}" if streak.best > streak.days else ""
    due = any(position.is_due for position in notebook.positions)
    return {
        "Rating": rating,
        "Daily deal": ((daily.streak_in_brief(streak), "bold gold" if streak.days else "muted"), best),
        "Practice": ((progress.practice_in_brief(notebook.positions), "bold gold" if due else "muted"), ""),
    }


def _paint_figures(
    grid: Grid, area: Region, figures: dict[str, tuple[Span, str]], *, side_by_side: bool
) -> None:
    step, indent = (area.width + _GAP) // len(figures), max(map(len, figures)) + 2
    for index, (title, (value, note)) in enumerate(figures.items()):
        if side_by_side:
            x, y = area.x + index * step, area.y + 1
            width = area.right - x if index + 1 == len(figures) else step - _GAP
            paint_rule(grid, Region(x, area.y, width, 1), title)
        else:
            x, y = area.x + indent, area.y + index
            grid.put(area.x, y, title, "bold")
        grid.write(x, y, [value, (f"  {note}", "muted")])


def _paint_accuracy(grid: Grid, area: Region, notebook: NotebookData, working: str) -> None:
    """Paint a bar for each of the latest games. Those on the old scale come first, and are faint."""
    current, older = notebook.accuracies(current=True), notebook.accuracies(current=False)
    plot = area.shrink((1, 0, 0, 0))
    if not (current or older):
        paint_rule(grid, area, "Accuracy")
        text = working or f"Your games will be charted here. {progress.WHAT_COUNTS}"
        lines = wrap(text, min(50, plot.width))
        for y, line in enumerate(lines, plot.y + max(0, plot.height - len(lines)) // 2):
            grid.centre(plot, y, line, "muted")
        return
    bars = [(each, "faint") for each in older] + [(each, "creature") for each in current[:-1]]
    bars += [(each, "gold") for each in current[-1:]]
    places = chart.paint_bars(grid, plot, bars[-_GAMES_CHARTED:])
    for place, (accuracy, style) in zip(places, bars[-len(places) :], strict=True):
        if place.width > 1 or style == "gold":
            figure = f"{100 * accuracy:.0f}"
            x = place.x + (place.width - len(figure)) // 2
            grid.put(x, place.y, figure, "bold gold" if style == "gold" else "muted")
    title = "Accuracy (grey: old scale)" if len(places) > len(current) else "Accuracy"
    notes = [progress.accuracy_trend(current), progress.recent_accuracy(current)] if current else []
    note = first_that_fits(area.width - len(title) - 3, *filter(None, [working, *notes]), "")
    paint_rule(grid, area, title, note)


def _paint_results(grid: Grid, area: Region, profile: ProfileData) -> None:
    """List the levels and then any other bots. If rows are short, those never played are the first to go."""
    record, rows = profile.record, area.height - 1
    names = [*LEVELS, *sorted(record.keys() - {*LEVELS}, key=lambda name: (-record[name].games, name))]
    by_importance = sorted(names, key=lambda name: (name != profile.next_level, name not in record))
    shown = [name for name in names if name in by_importance[:rows]]
    left_out = len(record.keys() - {*shown})
    paint_rule(grid, area, "Opponents", f"{left_out} more under Help" if left_out else "")
    for y, name in enumerate(shown, area.y + 1):
        is_next, line = name == profile.next_level, Region(area.x, y, area.width, 1)
        style = "bold gold" if is_next else "text" if name in record else "muted"
        grid.put(area.x, y, f"{'►' if is_next else ' '} {fit(bot_label(name), _NAME_WIDTH)}", style)
        x = area.x + _NAME_WIDTH + 3
        if area.width >= _RATINGS_FROM:
            rating = f"rated {RATINGS[name]:>4}" if name in RATINGS else ""
            x = grid.put(x, y, rating.ljust(len("rated 1000  ")), "muted")
        if name in record and record[name].games:
            _paint_tally(grid, line.shrink((0, 0, 0, x - area.x)), record[name])


def _paint_tally(grid: Grid, area: Region, tally: HeadToHead) -> None:
    """Paint the games won as a figure, and as a share of a bar."""
    figure = f"won {tally.ahead} of {tally.games}".rjust(len("won 9 of 99"))
    width = max(0, area.width - len(figure) - 1)
    won = min(width, round(width * tally.ahead / tally.games))
    grid.write(area.x, area.y, [("━" * won, "good"), ("─" * (width - won), "faint"), (f" {figure}", "text")])
