"""Paints the result of a game: the verdict, the scores, the chart, and what the game meant for the player."""

from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.analysis.debrief import Debrief
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import Picture, picture_of, pictures_in
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.analysis import TURNING_POINT_MARK, chances_chart, paint_rule
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, fit, wrap
from dragonwood_tui.ui.tui.themes import CALL_TO_ACT
from dragonwood_tui.words import cast, position, progress
from dragonwood_tui.words import review as words
from saves.record import Record

NEXT_GAME = "accept"  # the binding that starts a game against the next rival

_MAX_WIDTH, _MAX_CHART_ROWS = 116, 14
_SIDE_BY_SIDE_FROM = 70  # columns from which the winner has a picture, and the figures stand beside the chart
_LARGE_FROM = 28  # rows from which pictures are large
_FIGURES_WIDTH = 26
_SCORE_COLUMNS = ("Points", "Bonus", "Score")
_SCORE_WIDTH = 7


@dataclass(frozen=True)
class _Figure:
    """A headline figure, with its title and a note on it."""

    title: str
    value: list[Span]
    note: str = ""
    target: str = ""


def paint_result(grid: Grid, debrief: Debrief, next_key: str) -> None:
    """Paint as much of the result as fits. The scores come first, then the figures, and then the chart."""
    record, wide = debrief.record, grid.width >= _SIDE_BY_SIDE_FROM
    width = min(_MAX_WIDTH, grid.width - 2)
    picture = _winners_picture(record, large=grid.height >= _LARGE_FROM) if grid.pictures and wide else None
    indent = picture.width + 2 if picture else 0
    figures, reasons = _figures(debrief, next_key), _reasons(record, width - indent)
    scores = 2 + len(record.seats)  # with the verdict and the headings
    spare = grid.height - scores - (0 if wide else len(figures))

    def take(rows: int) -> int:
        """Use up this many spare rows if there are enough, and return how many were taken."""
        nonlocal spare
        taken = rows if spare >= rows else 0
        spare -= taken
        return taken

    chart_rows = take(1 + chart.LEAST_HEIGHT)
    story_rows = 2 if wide else 3  # kept while the coach is looking, so that nothing jumps
    if record.outcome().resigners:  # the scores do not explain the places, so the reasons come first
        reasons, story_rows = [lines for lines in reasons if take(len(lines))], take(story_rows)
    else:
        story_rows, reasons = take(story_rows), [lines for lines in reasons if take(len(lines))]
    top_rows = scores + sum(map(len, reasons))
    if picture and picture.height > top_rows:
        top_rows += take(picture.height - top_rows)
    gap = take(1)
    chart_rows += take(2) if chart_rows else 0
    take(1)  # above the buttons
    story_gap, margin = take(1), take(1)
    top_rows += take(max(0, scores + sum(map(len, reasons)) + 2 - top_rows))
    while 0 < chart_rows < _MAX_CHART_ROWS and take(2):
        chart_rows += 2

    area = Region((grid.width - width) // 2, margin + max(0, spare) // 2, width, top_rows)
    if picture and picture.height <= top_rows:
        paint_picture(grid, area.x, area.y, picture, "felt")
    else:
        indent = 0
    _paint_scores(grid, area.shrink((0, 0, 0, indent)), record, [line for lines in reasons for line in lines])
    area = Region(area.x, area.bottom + gap, width, chart_rows)
    if wide and figures:
        side = Region(area.right - _FIGURES_WIDTH, area.y, _FIGURES_WIDTH, chart_rows or grid.height - area.y)
        _paint_figure_blocks(grid, side, figures)
        plot = area.shrink((0, _FIGURES_WIDTH + 2, 0, 0))
    else:
        _paint_figure_lines(grid, area, figures)
        plot = area = area.translate((0, len(figures)))
    if chart_rows:
        _paint_chances(grid, plot, debrief)
        _paint_turning_point(grid, Region(area.x, area.bottom + story_gap, width, story_rows), debrief)


def _paint_turning_point(grid: Grid, area: Region, debrief: Debrief) -> None:
    if not (debrief.review and debrief.review.turning_point and area.height):
        return
    title = "Turning point. " if area.height < 3 else ""
    text = title + words.turning_point(debrief.review, debrief.record, debrief.reviewer.charted)
    lines = wrap(text, area.width - 2)
    if len(lines) > area.height:
        lines[area.height - 1 :] = [fit(" ".join(lines[area.height - 1 :]), area.width - 2)]
    for y, line in enumerate(lines, area.y):
        grid.put(area.x + 2, y, line)
    grid.write(area.x, area.y, [TURNING_POINT_MARK, (f" {title}", "bold")])
    grid.zone(area, chart.point_target(debrief.review.turning_point.number - 1))


def _winners_picture(record: Record, *, large: bool) -> Picture:
    winner, *others = record.outcome().winners
    character = None if others else cast.character_at(record.seats[winner])
    return (
        picture_of(character, large=large) if character else pictures_in("cup")["large" if large else "small"]
    )


def _reasons(record: Record, width: int) -> list[list[Span]]:
    """Return the lines on how the game ended, and those of a character's parting words."""
    reasons = " ".join(position.reasons(record, cast.shown_names(record)))
    parts = [(reasons, "muted"), (cast.parting_words(record), "italic")]
    return [[(line, style) for line in wrap(text, width)] for text, style in parts if text]


def _paint_scores(grid: Grid, area: Region, record: Record, reasons: list[Span]) -> None:
    """Paint the verdict, the seats' scores from first place to last, and the reasons under them."""
    view, outcome, names = record.game.view(SPECTATOR), record.outcome(), cast.shown_names(record)
    roomy = area.height >= len(names) + len(reasons) + 4
    grid.fill(Region(area.x, area.y, area.width, 1), "reverse call on ink")
    grid.centre(area, area.y, f"★  {position.verdict(record, names)}  ★", CALL_TO_ACT)
    y = area.y + (2 if roomy else 1)
    numbers = area.right - _SCORE_WIDTH * len(_SCORE_COLUMNS)
    name_width = min(max(map(cell_len, names)), 12, numbers - area.x - len("★   Caught"))
    caught = area.x + name_width + 4
    grid.put(caught, y, "Caught", "muted")
    grid.put(numbers, y, "".join(heading.rjust(_SCORE_WIDTH) for heading in _SCORE_COLUMNS), "muted")
    for row, seat in enumerate(outcome.ranking, y + 1):
        player, won = view.players[seat], seat in outcome.winners
        bonus, style = scoring.bonus(view.players, player), "bold gold" if won else "bold"
        grid.put(area.x, row, f"{'★' if won else ' '} {fit(names[seat], name_width)}", style)
        end = grid.put(caught, row, f"{player.creatures:>2} ")
        creatures = position.counted([card for card in reversed(view.captured(seat)) if card.creature])
        grid.put(end, row, fit(creatures, numbers - end) if numbers - end > 8 else "", "creature")
        figures = [
            (str(player.points), ""),
            (f"+{bonus}" if bonus else "", ""),
            (str(outcome.seats[seat].score), style),
        ]
        grid.write(numbers, row, [(text.rjust(_SCORE_WIDTH), own) for text, own in figures])
    for row, line in enumerate(reasons, y + len(names) + (2 if roomy else 1)):
        grid.put(area.x, row, *line)


def _paint_chances(grid: Grid, area: Region, debrief: Debrief) -> None:
    record, review, seat = debrief.record, debrief.review, debrief.reviewer.charted
    paint_rule(grid, area, words.chart_title(cast.shown_names(record)[seat]))
    if review:
        own = chances_chart(review, seat, review.mistakes.get(seat, []))
        chart.paint_chart(grid, area.shrink((1, 0, 0, 0)), own)
    else:
        waiting = "Open the analysis to see it."
        if debrief.moves_graded is not None:
            waiting = words.progress(debrief.moves_graded, len(record.moves))
        grid.centre(area, area.y + area.height // 2, waiting, "muted")


def _figures(debrief: Debrief, next_key: str) -> list[_Figure]:
    figures = [_accuracy(debrief)] if debrief.reviewer.listed else []
    if rating := debrief.rating:
        value = [(f"{rating.after}", "bold")]
        if rating.gain:
            value.append(
                (f" ▲ {rating.gain}", "bold good") if rating.gain > 0 else (f" ▼ {-rating.gain}", "bold bad")
            )
        figures.append(_Figure("Rating", value, progress.rating_note(rating)))
    if level := debrief.next_level:
        value = [(f" {next_key} ", "bold reverse gold"), (f" {cast.bot_label(level)}", "bold")]
        figures.append(_Figure("Play next", value, target=NEXT_GAME))
    return figures


def _accuracy(debrief: Debrief) -> _Figure:
    review, listed, names = debrief.review, debrief.reviewer.listed, cast.shown_names(debrief.record)
    seats = [seat for seat in listed if review and seat in review.accuracy]
    if not (review and seats):
        return _Figure("Accuracy", [("–", "muted")])
    if len(listed) == 1:
        mistakes = words.count_mistakes(review.mistakes[seats[0]]).lower()
        return _Figure("Accuracy", [(f"{review.accuracy[seats[0]]:.0%}", "bold")], mistakes)
    room = _FIGURES_WIDTH // len(seats) - len(" 99% ")
    each = [
        [(f"{names[seat][:room]} ", "muted"), (f"{review.accuracy[seat]:.0%} ", "bold")] for seat in seats
    ]
    return _Figure("Accuracy", [span for spans in each for span in spans])


def _paint_figure(grid: Grid, area: Region, figure: _Figure) -> None:
    end = grid.write(area.x, area.y, figure.value)
    grid.put(end + 2, area.y, fit(figure.note, area.right - end - 2), "muted")
    if figure.target:
        grid.zone(area, figure.target)


def _paint_figure_lines(grid: Grid, area: Region, figures: list[_Figure]) -> None:
    indent = max((len(figure.title) + 1 for figure in figures), default=0)
    for y, figure in enumerate(figures, area.y):
        grid.put(area.x, y, figure.title, "muted")
        _paint_figure(grid, Region(area.x + indent, y, area.width - indent, 1), figure)


def _paint_figure_blocks(grid: Grid, area: Region, figures: list[_Figure]) -> None:
    rows_each = max(2, min(4, (area.height + 1) // len(figures)))
    for y, figure in zip(range(area.y, area.bottom - 1, rows_each), figures, strict=False):
        paint_rule(grid, Region(area.x, y, area.width, 1), figure.title)
        _paint_figure(grid, Region(area.x + 1, y + 1, area.width - 1, 1), figure)
