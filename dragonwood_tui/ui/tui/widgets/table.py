"""Paints a scene of the table, at any size that can be played in."""

from textual.geometry import Region

from ai.coach import aiming
from dragonwood_tui.engine.cards import Card
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.ui.tui.themes import ALARM
from dragonwood_tui.ui.tui.widgets import players
from dragonwood_tui.ui.tui.widgets.attacks import paint_attacks, paint_counts
from dragonwood_tui.ui.tui.widgets.dice import CAPTION_HEIGHT, LARGE_DIE_HEIGHT, paint_dice
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.widgets.hand import paint_hand
from dragonwood_tui.ui.tui.widgets.landscape import paint_landscape
from dragonwood_tui.ui.tui.widgets.layout import WIDE, fits, lay_out
from dragonwood_tui.ui.tui.widgets.log import (
    BOXED_ANNOUNCEMENT,
    paint_dragon_capture,
    paint_header,
    paint_log,
)

_DICE_WIDTH = 32  # beside the log
_DRAWN_DICE_FROM, _DICE_LINES_FROM = 7, 5  # rows, shared with the log, from which the dice get some
_LOG_ROWS = 6  # that the players' panels must leave to the log
_WARNING_ROWS = 2


def paint_table(grid: Grid, scene: Scene) -> None:
    """Paint the whole table on a grid, or nothing if the window is too small to play in."""
    if not fits(grid.width, grid.height + 1):
        return
    cards = sum(isinstance(item, Card) for item in scene.items)
    kinds, boosts = len(aiming.kinds(scene.view)), len(scene.items) - cards
    layout = lay_out(grid.width, grid.height, len(scene.names), kinds, cards, boosts)
    paint_header(grid, layout.header, scene)
    paint_landscape(grid, layout.landscape, layout.card_height, scene)
    paint_attacks(grid, layout.attacks, scene)
    paint_hand(grid, layout.hand, layout.hand_height, scene)
    rest = _paint_messages(grid, layout.middle, scene)
    rest = _paint_players(grid, rest, scene, log_aside=layout.side_log is not None)
    rest = paint_dragon_capture(grid, rest, scene)
    log, dice = _split_log_and_dice(rest, scene) if layout.side_log is None else (layout.side_log, rest)
    paint_log(grid, log, scene)
    paint_dice(grid, dice, scene)


def _split_log_and_dice(area: Region, scene: Scene) -> tuple[Region, Region]:
    """Share an area between the log and the dice. The log reports every roll, so it has priority."""
    if area.width >= WIDE:
        return area.split_vertical(area.width - _DICE_WIDTH if scene.rolls else area.width)
    if scene.rolls and area.height >= _DRAWN_DICE_FROM:
        dice_rows = CAPTION_HEIGHT
    elif area.height >= _DICE_LINES_FROM:
        dice_rows = len(scene.rolls)
    else:
        dice_rows = 0
    return area.split_horizontal(max(0, area.height - dice_rows))


def _paint_messages(grid: Grid, area: Region, scene: Scene) -> Region:
    """Paint open hands, any warning or offer, and the prompt at the bottom of an area.

    Returns what is left above them.
    """
    width = area.width - 2
    lines = [(line, ALARM) for line in wrap(scene.warning, width)[:_WARNING_ROWS] if line]
    lines += [(line, "bold reverse gold") for line in wrap(scene.offer, width) if line]
    prompt = [(line, f"bold {scene.tone}") for line in wrap(scene.prompt, width)]
    hands = [(part, "text") for hand in players.open_hands(scene) for part in wrap(hand, width, 2)]
    room = area.height - 1  # the players keep a line
    has_counts = scene.selection and not scene.replayed and len(scene.selection.counts()) > 1
    count_rows = 1 if has_counts and len(lines + prompt) < room else 0
    lines = hands[: max(0, room - count_rows - len(lines + prompt))] + lines + prompt
    if len(lines) > area.height:
        lines[area.height - 1 :] = [(fit(f"{lines[area.height - 1][0]} …", width), lines[-1][1])]
    rest, own = area.split_horizontal(area.height - len(lines) - count_rows)
    grid.prompt_area = own
    for y, (text, style) in enumerate(lines, own.y):
        if "reverse" in style:
            grid.fill(Region(own.x, y, own.width, 1), style)
            grid.put(own.x + 1, y, text, style)
        else:
            grid.write(own.x + 1, y, with_cards_coloured(text, style))
    if count_rows:
        paint_counts(grid, Region(own.x, own.bottom - 1, own.width, 1), scene)
    return rest


def _paint_players(grid: Grid, area: Region, scene: Scene, *, log_aside: bool) -> Region:
    """Paint the players at the top of an area, as panels if they fit, and return what is left below."""
    seats = len(scene.names)
    dice_rows = LARGE_DIE_HEIGHT if scene.rolls else 0
    panel_rows = min(players.TALL_PANEL, area.height - (dice_rows if log_aside else _LOG_ROWS))
    if scene.moment:
        panel_rows -= BOXED_ANNOUNCEMENT
    if panel_rows >= players.PANEL and area.width >= seats * players.PANEL_WIDTH:
        rows = panel_rows
    elif seats < area.height:
        rows = seats
    else:  # two players share each line, to leave the log one
        rows = min(area.height, (seats + 1) // 2)
    own, rest = area.split_horizontal(rows)
    if rows:
        players.paint_players(grid, own, scene)
    return rest
