"""Paints a scene of the table, at any size that can be played in."""

import re

from textual.geometry import Region

from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.ui.tui.paint import players
from dragonwood_tui.ui.tui.paint.attacks import (
    has_counts,
    paint_controls,
    paint_counts,
    room_beside_buttons,
)
from dragonwood_tui.ui.tui.paint.dice import CAPTION_HEIGHT, paint_dice
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, fit, styled_rows, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.paint.hand import paint_hand
from dragonwood_tui.ui.tui.paint.landscape import paint_landscape
from dragonwood_tui.ui.tui.paint.layout import ATTACK_ROWS, PANEL, PROMPT_ROWS, WIDE, Layout, fits, lay_out
from dragonwood_tui.ui.tui.paint.log import paint_header, paint_log, paint_news
from dragonwood_tui.ui.tui.paint.marks import paint_marks
from dragonwood_tui.ui.tui.themes import ALARM

_DICE_WIDTH = 32  # beside the log
_DRAWN_DICE_FROM, _DICE_LINES_FROM = 13, 6  # rows, shared with the log, from which the dice get some
_LOG_ROWS = 4  # that the players' panels must leave to the log
_WARNING_ROWS = 2
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


def paint_table(grid: Grid, scene: Scene) -> None:
    """Paint the whole table on a grid, or nothing if the window is too small to play in."""
    if not fits(grid.width, grid.height + 1):
        return
    layout = lay_out(grid.width, grid.height, len(scene.names), len(scene.items), pictures=grid.pictures)
    paint_header(grid, layout.header, scene)
    paint_landscape(grid, layout.landscape, layout.card_height, scene)
    tray = _paint_tray(grid, layout, scene)
    if layout.players and layout.side_log:
        players.paint_players(grid, _above(layout.players, tray.y), scene)
        rest = layout.side_log
    else:
        rest = _paint_players(grid, _above(layout.middle, tray.y), layout.middle.height - PROMPT_ROWS, scene)
    log, dice = _split_log_and_dice(paint_news(grid, rest, scene), scene)
    paint_log(grid, log, scene)
    paint_dice(grid, dice, scene)
    paint_marks(grid, scene)


def _split_log_and_dice(area: Region, scene: Scene) -> tuple[Region, Region]:
    """Share an area between the log and the dice. The log reports every roll, so it has priority."""
    if area.width >= WIDE:
        has_dice = scene.rolls and area.height >= CAPTION_HEIGHT
        return area.split_vertical(area.width - _DICE_WIDTH if has_dice else area.width)
    if scene.rolls and area.height >= _DRAWN_DICE_FROM:
        dice_rows = CAPTION_HEIGHT + len(scene.rolls) - 1
    elif area.height >= _DICE_LINES_FROM:
        dice_rows = len(scene.rolls)
    else:
        dice_rows = 0
    return area.split_horizontal(max(0, area.height - dice_rows))


def _above(area: Region, y: int) -> Region:
    return Region(area.x, area.y, area.width, min(area.height, y - area.y))


def _paint_tray(grid: Grid, layout: Layout, scene: Scene) -> Region:
    """Paint all that the viewer decides with: messages, the attacks, the buttons and the hand.

    The messages take the rows that they need from whatever is above them. Returns the tray's region.
    """
    middle, controls, counts = layout.middle, layout.controls, has_counts(scene)
    room = middle.bottom - (layout.players or middle).y
    lines = _messages(scene, middle.width - 2, room)
    in_strip = controls.height == ATTACK_ROWS
    count_rows = 1 if in_strip and counts and len(lines) + 1 < room else 0
    top = middle.bottom - len(lines) - count_rows
    if layout.players:  # the tray keeps its size, with the messages in the middle of their rows
        tray_top, top = min(top, middle.y), min(top, (top + middle.y + 1) // 2)
    elif not in_strip and not counts and len(scene.prompt) <= room_beside_buttons(controls, scene):
        tray_top = top = top + 1  # the prompt shares the buttons' row
    else:
        tray_top = top
    tray = Region.from_corners(middle.x, tray_top, middle.right, layout.hand.bottom)
    grid.fill(tray, "on tray")
    grid.prompt_area = Region(layout.header.x, top, layout.header.width, len(lines) + count_rows)
    for y, spans in enumerate(lines, top):
        if "reverse" in (style := spans[0][1]):
            grid.fill(Region(middle.x, y, middle.width, 1), style)
        grid.write(middle.x + 1, y, spans)
    if count_rows:
        paint_counts(grid, Region(middle.x + 1, middle.bottom - 1, middle.width - 1, 1), scene)
    paint_controls(grid, controls, scene)
    paint_hand(grid, layout.hand, scene)
    return tray


def _messages(scene: Scene, width: int, rows: int) -> list[list[Span]]:
    """Return open hands, any warning or offer, and the prompt, whose first sentence is bold."""
    lines = [[(line, ALARM)] for line in wrap(scene.warning, width)[:_WARNING_ROWS] if line]
    lines += [[(line, "bold reverse gold")] for line in wrap(scene.offer, width) if line]
    prompt, room = wrap(scene.prompt, width), max(1, rows - len(lines))
    if len(prompt) > room:
        prompt[room - 1 :] = [fit(f"{prompt[room - 1]} …", width)]
    lead, style = len(_SENTENCE_END.split(scene.prompt)[0]), f"{scene.tone} on tray"
    lines += styled_rows(prompt, lead, f"bold {style}", style)
    hands = [part for hand in players.open_hands(scene) for part in wrap(hand, width, 2)]
    spare = max(0, rows - len(lines) - 1)  # the players keep a line
    return ([with_cards_coloured(hand, "on tray") for hand in hands[:spare]] + lines)[:rows]


def _paint_players(grid: Grid, area: Region, usual_rows: int, scene: Scene) -> Region:
    """Paint the players at the top of an area that they share with the log, and return the rest.

    Their arrangement goes by the rows that the area usually has, so that a longer prompt does not move them.
    """
    seats = len(scene.names)
    if min(usual_rows - _LOG_ROWS, area.height) >= PANEL and area.width >= seats * players.PANEL_WIDTH:
        rows = PANEL
    else:
        area = players.paint_lone_portrait(grid, area, usual_rows, scene)
        rows = seats if seats < area.height else min(area.height, (seats + 1) // 2)  # to leave the log a line
    gap = 1 if usual_rows - rows >= CAPTION_HEIGHT and area.width > WIDE and area.height > rows + 1 else 0
    own, rest = area.shrink((gap, 0, 0, 0)).split_horizontal(rows)
    players.paint_players(grid, own, scene)
    return rest.shrink((gap, 0, 0, 0)) if usual_rows - rows > _LOG_ROWS + 1 else rest
