"""Paints the analysis board: the table, the chart of winning chances, and the list of mistakes."""

from dataclasses import dataclass

from textual.geometry import Region

from ai.coach.review import Mistake, Review
from dragonwood_tui.engine.notation import written
from dragonwood_tui.play.analysis.board import AnalysisBoard
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.paint.layout import WIDE, fits
from dragonwood_tui.ui.tui.paint.table import paint_table
from dragonwood_tui.words import review as words

TURNING_POINT_MARK = ("▲", "bold gold")

_SIDE_FROM = 120  # columns from which the mistakes go beside the table
_LIST_WIDTH = 32  # beside the chart
_CHART_ROWS = (12, 10, 8, 6)  # with its title and its axis
_MARGINS = (0, 1, 0, 1)
_LEAST_LIST = 14  # rows that the summary leaves to a longer list
_COSTLY = 0.05  # from which a mistake's cost is in red


@dataclass(frozen=True)
class BoardLayout:
    """The region of each part of the board, or None for a part that has no room."""

    table: Region | None
    chart: Region | None
    mistakes: Region | None


def lay_out_board(width: int, height: int, *, overview: bool) -> BoardLayout:
    """Divide a window, less its key line. An `overview`, for small windows, leaves out the table."""
    whole = Region(0, 0, width, height)
    if overview:
        top, rest = whole.split_horizontal(max(_CHART_ROWS[-1], min(_CHART_ROWS[1], height // 2 - 1)))
        return BoardLayout(None, top, rest)
    rows = next((rows for rows in _CHART_ROWS if 4 * rows <= height + 1), _CHART_ROWS[-1])
    if not fits(width, height + 1 - rows):
        return BoardLayout(whole, None, None)
    top, bottom = whole.split_horizontal(height - rows)
    if width >= _SIDE_FROM:
        table, side = top.split_vertical(width - width // 4)
        return BoardLayout(table, bottom, side)
    if width >= WIDE:
        return BoardLayout(top, *bottom.split_vertical(width - _LIST_WIDTH))
    return BoardLayout(top, bottom, None)


def chances_chart(
    review: Review, seat: int, mistakes: list[Mistake], cursor: int | None = None
) -> chart.Chart:
    """Return the chart of a seat's winning chance, with these mistakes and the turning point marked."""
    slightest_first = sorted(mistakes, key=lambda mistake: mistake.cost)
    marks = {each.number - 1: ("×", _tone_of(each)) for each in slightest_first}
    if point := review.turning_point:
        marks.pop(point.number - 1, None)
        marks[point.number - 1] = TURNING_POINT_MARK
    fair_share = 1 / len(review.chances[0])
    return chart.Chart(review.timeline(), review.chances_of(seat), fair_share, cursor, marks)


def _tone_of(mistake: Mistake) -> str:
    return "bold bad" if round(mistake.cost, 2) >= _COSTLY else "muted"


def paint_rule(grid: Grid, area: Region, title: str, note: str = "") -> None:
    """Paint a titled line across the top of an area, with a note at its right end if that fits."""
    grid.put(area.x, area.y, "─" * area.width, "faint")
    end = grid.put(area.x, area.y, f"{fit(title, area.width - 1)} ", "bold")
    if note and end + len(note) < area.right:
        grid.put(area.right - len(note) - 1, area.y, f" {note}", "bold gold")


def paint_board(grid: Grid, board: AnalysisBoard, layout: BoardLayout) -> None:
    """Paint the whole board."""
    if layout.table:  # it starts at the grid's corner, so its zones hold as they are
        table = Grid(*layout.table.size, pictures=grid.pictures)
        paint_table(table, board.scene())
        grid.paste(0, 0, table)
        grid.zones += table.zones
    if layout.chart:
        _paint_chances(grid, layout.chart.shrink(_MARGINS), board)
    if layout.mistakes and board.review:
        _paint_mistakes(grid, layout.mistakes.shrink(_MARGINS), board, board.review)


def _paint_chances(grid: Grid, area: Region, board: AnalysisBoard) -> None:
    seat, review = board.reviewer.charted, board.review
    title = words.chart_title(board.names[seat])
    if review is None:
        paint_rule(grid, area, title)
        progress = words.progress(board.moves_graded, len(board.record.moves))
        grid.centre(area, area.y + area.height // 2, progress, "muted")
        return
    paint_rule(grid, area, title, words.chance_at(review, seat, board.index))
    own = chances_chart(review, seat, list(board.mistakes.values()), board.index)
    chart.paint_chart(grid, area.shrink((1, 0, 0, 0)), own)


def _paint_mistakes(grid: Grid, area: Region, board: AnalysisBoard, review: Review) -> None:
    """List the mistakes round the one on show, and under them as much of the summary as there is room for."""
    mistakes, seats = list(board.mistakes.values()), board.reviewer.listed
    accuracy = review.accuracy.get(seats[0]) if len(seats) == 1 else None
    graded = any(seat in review.mistakes for seat in seats)
    title = words.count_mistakes(mistakes) if graded else words.NOT_GRADED
    paint_rule(grid, area, title, "" if accuracy is None else f"{accuracy:.0%} accuracy")
    summary = _summary(board, review, area.width, area.height - 1 - min(len(mistakes), _LEAST_LIST))
    rows = area.height - 1 - sum(len(lines) + 2 for _, lines, _ in summary)
    rows_each = 2 if 2 * len(mistakes) <= rows else 1
    room = rows // rows_each
    passed = sum(index < board.index for index in board.mistakes)
    first = max(0, min(passed - room // 2, len(mistakes) - room))
    y = area.y + 1
    for mistake in mistakes[first : first + room]:
        _paint_mistake(grid, Region(area.x, y, area.width, rows_each), mistake, board)
        y += rows_each
    grid.put(area.right, area.y + 1, "↑" if first else "", "faint")
    grid.put(area.right, y - 1, "↓" if first + room < len(mistakes) else "", "faint")
    for title, lines, point in summary:
        paint_rule(grid, Region(area.x, y + 1, area.width, 1), title)
        for row, line in enumerate(lines, y + 2):
            grid.put(area.x, row, line, "muted")
        if point is not None:
            grid.put(area.x, y + 1, *TURNING_POINT_MARK)
            grid.zone(Region(area.x, y + 1, area.width, len(lines) + 1), chart.point_target(point))
        y += len(lines) + 2


def _paint_mistake(grid: Grid, area: Region, mistake: Mistake, board: AnalysisBoard) -> None:
    """Paint a mistake's turn, move and cost, and on any second row the better move."""
    chosen = mistake.number - 1 == board.index
    back = "on panel" if chosen else ""
    who = f"{fit(board.names[mistake.view.seat], 6)}: " if board.reviewer.listed[1:] else ""
    played, better = (
        written(words.in_brief(mistake.view, move, secret=not board.record.over))
        for move in (mistake.played, mistake.better)
    )
    cost, digits = words.cost_in_brief(mistake), len(str(board.record.game.turns + 1))
    grid.fill(area, back)
    grid.put(area.x - 1, area.y, "►" if chosen else "", "bold gold")
    x = grid.put(
        area.x, area.y, f"Turn {mistake.turn:<{digits}} ", f"{'bold gold' if chosen else 'muted'} {back}"
    )
    room = area.right - x - len(cost) - 1
    grid.write(x, area.y, with_cards_coloured(fit(who + played, room), f"text {back}"))
    grid.put(area.right - len(cost), area.y, cost, f"{_tone_of(mistake)} {back}")
    if area.height > 1:
        better = "another way" if better == played else better
        grid.put(x - 2, area.y + 1, f"✓ {fit(better, room)}", f"good {back}")
    grid.zone(area, chart.point_target(mistake.number - 1))


def _summary(
    board: AnalysisBoard, review: Review, width: int, rows: int
) -> list[tuple[str, list[str], int | None]]:
    """Return the parts of the summary that fit: each one's title, lines, and point on the chart."""
    record, point = board.record, review.turning_point
    parts = [
        (
            "▲ Turning point",
            words.turning_point(review, record, board.reviewer.charted),
            point.number - 1 if point else None,
        ),
        ("Accuracy", words.accuracies_in_brief(review, record), None),
        ("Luck", words.luck(review, record), None),
    ]
    fitting = []
    for title, text, leads_to in parts:
        if text and len(lines := wrap(text, width)) + 2 <= rows:
            fitting.append((title, lines, leads_to))
            rows -= len(lines) + 2
    return fitting
