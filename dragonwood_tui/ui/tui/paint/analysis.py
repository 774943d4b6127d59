"""Paints the analysis board: the table, the chart of winning chances, and the list of mistakes."""

from dataclasses import dataclass

from rich.cells import cell_len
from textual.geometry import Region

from ai.coach.review import Mistake, Review
from dragonwood_tui.engine.notation import written
from dragonwood_tui.play.analysis.board import AnalysisBoard
from dragonwood_tui.support.text import percent, plural
from dragonwood_tui.ui.tui.paint import chart
from dragonwood_tui.ui.tui.paint.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.paint.layout import WIDE
from dragonwood_tui.ui.tui.paint.table import paint_table
from dragonwood_tui.words import review as words
from dragonwood_tui.words.cast import whose

_TURNING_POINT_MARK = ("▲", "bold gold")
_TURNING_POINT = "▲ Turning point"

_TABLE_ROWS = 23  # that the table keeps for itself, since with fewer it loses its pictures
_SIDE_FROM = 120  # columns from which the mistakes go beside the table
_LIST_WIDTH = 32  # beside the chart
_SUMMARY_WIDTH = 34  # beside the list
_SUMMARY_ROWS = 14  # under the list
_CHART_ROWS = (12, 10, 8)  # with its title and its axis
_LEAST_CHART = 6
_MARGINS = (0, 1, 0, 1)
_WIDE_LIST = 36  # columns from which the list has the better moves, even if it must then scroll
_TURN_AND_COST = 14  # the most columns that those two take in a mistake's row
_COSTLY = 0.05  # from which a mistake's cost is in red


@dataclass(frozen=True)
class BoardLayout:
    """The region of each part of the board, or None for a part that has no room."""

    table: Region | None = None
    chart: Region | None = None
    mistakes: Region | None = None
    summary: Region | None = None


def lay_out_board(width: int, height: int, *, overview: bool) -> BoardLayout:
    """Divide a window, less its key line. Where not all fits, an `overview` has everything but the table."""
    whole = Region(0, 0, width, height)
    if overview:
        top, rest = whole.split_horizontal(max(_LEAST_CHART, min(_CHART_ROWS[0], height // 2 - 1)))
        rest = rest.shrink((1, 0, 0, 0))
        if width < WIDE:
            return BoardLayout(None, top, rest)
        mistakes, summary = rest.split_vertical(-max(_SUMMARY_WIDTH, width // 3))
        return BoardLayout(None, top, mistakes.shrink((0, 1, 0, 0)), summary)
    rows = next((rows for rows in _CHART_ROWS if rows <= min(height - _TABLE_ROWS, (height + 1) // 4 + 1)), 0)
    if not rows:
        return BoardLayout(whole)
    top, bottom = whole.split_horizontal(-rows)
    if width >= _SIDE_FROM:
        table, side = top.split_vertical(width - width // 4)
        mistakes, summary = side.split_horizontal(-_SUMMARY_ROWS)
        return BoardLayout(table, bottom, mistakes.shrink((0, 0, 1, 0)), summary)
    if width >= WIDE:
        return BoardLayout(top, *bottom.split_vertical(-_LIST_WIDTH))
    return BoardLayout(top, bottom)


def _tone_of(mistake: Mistake) -> str:
    return "bold bad" if round(mistake.cost, 2) >= _COSTLY else "muted"


def _paint_rule(grid: Grid, area: Region, title: str, note: str = "") -> None:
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
    if layout.summary and board.review:
        _paint_summary(grid, layout.summary.shrink(_MARGINS), board, board.review)


def _paint_chances(grid: Grid, area: Region, board: AnalysisBoard) -> None:
    seat, review = board.reviewer.charted, board.review
    title = f"{whose(board.names[seat])} chance to win"
    if review is None:
        _paint_rule(grid, area, title)
        progress = f"The coach is looking: {board.moves_graded} of {len(board.record.moves)} moves"
        grid.centre(area, area.y + area.height // 2, progress, "muted")
        return
    chances = review.chances_of(seat)
    reading = f": {percent(chances[board.index])}" if board.figures else ""
    _paint_rule(grid, area, title, f"turn {review.turns[board.index]}{reading}")
    slightest_first = sorted(board.mistakes.values(), key=lambda mistake: mistake.cost)
    marks = {each.number - 1: ("×", _tone_of(each)) for each in slightest_first}
    if point := review.turning_point:
        marks.pop(point.number - 1, None)  # so that it is painted last
        marks[point.number - 1] = _TURNING_POINT_MARK
    own = chart.Chart(review.timeline(), chances, review.even_chance, board.index, marks, board.figures)
    chart.paint_chart(grid, area.shrink((1, 0, 0, 0)), own)


def _paint_mistakes(grid: Grid, area: Region, board: AnalysisBoard, review: Review) -> None:
    """List the mistakes round the one on show."""
    mistakes, seats = list(board.mistakes.values()), board.reviewer.listed
    accuracy = review.accuracy.get(seats[0]) if len(seats) == 1 and board.figures else None
    title = plural(len(mistakes), "mistake") if mistakes else "No mistakes"
    if not board.reviewer.graded:  # for a spectator, and while they would hint at a hand
        title = "Grades are hidden"
    _paint_rule(grid, area, title, "" if accuracy is None else f"{accuracy:.0%} accuracy")
    moves = [_moves_in_brief(mistake, board) for mistake in mistakes]
    column = max((cell_len(played) + 1 for played, _ in moves), default=0)
    beside = all(_TURN_AND_COST + column + len(better) <= area.width for _, better in moves)
    column = column if beside else 0
    rows_each = 2 if not beside and (area.width >= _WIDE_LIST or 2 * len(mistakes) < area.height) else 1
    room = (area.height - 1) // rows_each
    passed = sum(index < board.index for index in board.mistakes)
    first = max(0, min(passed - room // 2, len(mistakes) - room))
    y = area.y + 1
    for mistake in mistakes[first : first + room]:
        _paint_mistake(grid, Region(area.x, y, area.width, rows_each), mistake, board, column)
        y += rows_each
    grid.put(area.right, area.y + 1, "↑" if first else "", "faint")
    grid.put(area.right, y - 1, "↓" if first + room < len(mistakes) else "", "faint")


def _moves_in_brief(mistake: Mistake, board: AnalysisBoard) -> tuple[str, str]:
    """The move that was played, with who played it if the list has several players, and the better one."""
    who = f"{fit(board.names[mistake.view.seat], 6)}: " if board.reviewer.listed[1:] else ""
    played, better = (
        written(words.in_brief(mistake.view, move, secret=not board.record.over))
        for move in (mistake.played, mistake.better)
    )
    return who + played, f"✓ {'another way' if better == played else better}"


def _paint_mistake(grid: Grid, area: Region, mistake: Mistake, board: AnalysisBoard, column: int) -> None:
    """Paint a mistake's turn, move and cost. The better move goes under it, or `column` to its right."""
    chosen = mistake.number - 1 == board.index
    back = "on panel" if chosen else ""
    played, better = _moves_in_brief(mistake, board)
    figure = f"-{percent(mistake.cost)}" if round(mistake.cost, 2) else "<1%"
    cost = figure if board.figures else "×"
    turn = f"Turn {mistake.turn:<{len(str(board.record.game.turns + 1))}} "
    grid.fill(area, back)
    grid.put(area.x - 1, area.y, "►" if chosen else "", "bold gold")
    x = grid.put(area.x, area.y, turn, f"{'bold gold' if chosen else 'muted'} {back}")
    room = area.right - x - len(cost) - 1
    grid.write(x, area.y, with_cards_coloured(fit(played, room), f"text {back}"))
    grid.put(area.right - len(cost), area.y, cost, f"{_tone_of(mistake)} {back}")
    if area.height > 1:
        grid.put(x - 2, area.y + 1, fit(better, room + 2), f"good {back}")
    elif column:
        grid.put(x + column, area.y, better, f"good {back}")
    grid.zone(area, chart.point_target(mistake.number - 1))


def _paint_summary(grid: Grid, area: Region, board: AnalysisBoard, review: Review) -> None:
    """Paint as many as fit of the turning point, the luck, and the accuracies that the list lacks."""
    record, reviewer, y = board.record, board.reviewer, area.y
    alone = reviewer.charted if len(reviewer.listed) == 1 else None
    others = [f"{board.names[seat]} {own:.0%}" for seat, own in review.accuracy.items() if seat != alone]
    parts = {
        _TURNING_POINT: words.turning_point(review, record, reviewer.charted, figures=board.figures),
        "Luck": words.luck(review, record),
        "Accuracy": ", ".join(others) if board.figures else "",
    }
    for title, text in parts.items():
        lines = wrap(text, area.width)
        if not text or y + len(lines) >= area.bottom:
            continue
        _paint_rule(grid, Region(area.x, y, area.width, 1), title)
        grid.put_rows(area.x, y + 1, lines, "muted")
        if title == _TURNING_POINT and (point := review.turning_point):
            grid.put(area.x, y, *_TURNING_POINT_MARK)
            grid.zone(Region(area.x, y, area.width, len(lines) + 1), chart.point_target(point.number - 1))
        y += len(lines) + 2
