"""Lays the table out for a terminal's size, and paints it."""

from textual.geometry import Region

from dragonwood_tui.play.scene import Scene
from dragonwood_tui.ui.tui.widgets import cards, panels
from dragonwood_tui.ui.tui.widgets.dice import paint_dice
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.words import aiming

MIN_WIDTH, MIN_HEIGHT = 80, 24  # of the terminal, whose last line lists the keys
_MAX_WIDTH, _MAX_HEIGHT = 170, 46
_SIDE_LOG_FROM = 120
_DICE = 28
_PROMPT_ROWS = 3


def paint_table(grid: Grid, scene: Scene) -> None:
    if grid.width < MIN_WIDTH or grid.height < MIN_HEIGHT - 1:
        return
    width, height = min(grid.width, _MAX_WIDTH), min(grid.height, _MAX_HEIGHT)
    panels.paint_header(grid, Region(0, 0, grid.width, 1), scene)
    rest = Region((grid.width - width) // 2, 1 + (grid.height - height) // 2, width, height - 1)
    seats, spare = len(scene.names), height + 1 - MIN_HEIGHT
    side = None
    if width >= _SIDE_LOG_FROM:
        main = 5 * min(22, (width - 34) // 5)
        side = Region(rest.x + main + 2, rest.y + 1, width - main - 3, rest.height - 2)
        rest = Region(rest.x + 1, rest.y, main, rest.height)

    def take(rows: int, from_top: bool = True) -> Region:
        nonlocal rest
        upper, lower = rest.split_horizontal(rows if from_top else rest.height - rows)
        taken, rest = (upper, lower) if from_top else (lower, upper)
        return taken

    def can_spare(rows: int) -> bool:
        nonlocal spare
        enough = spare >= rows
        spare -= rows * enough
        return enough

    if scene.warning:
        row, alarm = take(1), "bold reverse alarm on white"
        grid.fill(row, alarm)
        grid.put(row.x + 1, row.y, fit(scene.warning, row.width - 1), alarm)
    card_rows = cards.LARGE_CARD if can_spare(cards.LARGE_CARD - cards.SMALL_CARD) else cards.SMALL_CARD
    hand_rows, gap, player_rows = 4 + 2 * can_spare(2), int(can_spare(6)), 1 + can_spare(seats)
    take(gap)
    cards.paint_landscape(grid, take(card_rows), scene)
    take(gap)
    panels.paint_players(grid, take(seats * player_rows), scene)
    take(gap, False)
    cards.paint_hand(grid, take(hand_rows, False), scene)
    panels.paint_attacks(grid, take(len(aiming.kinds(scene.view)), False), scene)
    take(gap, False)
    lines = wrap(scene.prompt, rest.width - 2)
    prompt = take(min(len(lines), _PROMPT_ROWS, rest.height), False)
    for y, line in zip(prompt.line_range, lines, strict=False):
        grid.write(prompt.x + 1, y, with_cards_coloured(line, f"bold {scene.tone}"))
    if side:
        panels.paint_log(grid, side, scene)
        paint_dice(grid, rest, scene)
    else:
        log, dice = rest.split_vertical(rest.width - _DICE * (scene.roll is not None))
        panels.paint_log(grid, log, scene)
        paint_dice(grid, dice, scene)
