"""Paints a scene of the table, at any size that can be played in."""

from textual.geometry import Region

from dragonwood_tui.engine.cards import Card
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.ui.tui.widgets import news, players
from dragonwood_tui.ui.tui.widgets.attacks import paint_attacks, paint_counts
from dragonwood_tui.ui.tui.widgets.dice import paint_dice
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.widgets.hand import paint_hand
from dragonwood_tui.ui.tui.widgets.landscape import paint_landscape
from dragonwood_tui.ui.tui.widgets.layout import WIDE, fits, lay_out
from dragonwood_tui.words import aiming

_DICE = 32  # columns beside the log


def paint_table(grid: Grid, scene: Scene) -> None:
    if not fits(grid.width, grid.height + 1):
        return
    cards = sum(isinstance(item, Card) for item in scene.items)
    kinds, boosts = len(aiming.kinds(scene.view)), len(scene.items) - cards
    layout = lay_out(grid.width, grid.height, len(scene.names), kinds, cards, boosts)
    news.paint_header(grid, layout.header, scene)
    paint_landscape(grid, layout.landscape, layout.card_height, scene)
    paint_attacks(grid, layout.attacks, scene)
    paint_hand(grid, layout.hand, layout.hand_height, scene)
    rest = _paint_players(grid, _paint_words(grid, layout.middle, scene), scene, layout.side_log is not None)
    rest = news.paint_moment(grid, rest, scene)
    log, dice = layout.side_log, rest
    if log is None and rest.width >= WIDE:
        log, dice = rest.split_vertical(rest.width - _DICE * bool(scene.rolls))
    elif log is None:  # the log tells every roll, so the dice get only what it can spare
        rows = 3 if rest.height >= 7 else len(scene.rolls) if rest.height >= 5 or scene.tumble else 0
        log, dice = rest.split_horizontal(max(0, rest.height - rows * bool(scene.rolls)))
    news.paint_log(grid, log, scene)
    paint_dice(grid, dice, scene)


def _paint_words(grid: Grid, area: Region, scene: Scene) -> Region:
    """What must be read comes first, from the bottom up. Returns the room that is left above."""
    width = area.width - 2
    lines = [(line, news.ALARM) for line in wrap(scene.warning, width)[:2] if line]
    lines += [(line, "bold reverse gold") for line in wrap(scene.offer, width) if line]
    prompt = [(line, f"bold {scene.tone}") for line in wrap(scene.prompt, width)]
    hands = [(part, "text") for hand in players.open_hands(scene) for part in wrap(hand, width, 2)]
    room = area.height - 1  # the players keep a line
    choice = scene.selection and not scene.replayed and scene.selection.counts()[1:]
    counting = bool(choice) and len(lines + prompt) < room
    lines = hands[: max(0, room - counting - len(lines + prompt))] + lines + prompt
    if len(lines) > area.height:
        lines[area.height - 1 :] = [(fit(f"{lines[area.height - 1][0]} …", width), lines[-1][1])]
    rest, own = area.split_horizontal(area.height - len(lines) - counting)
    for y, (text, style) in enumerate(lines, own.y):
        if "reverse" in style:
            grid.fill(Region(own.x, y, own.width, 1), style)
            grid.put(own.x + 1, y, text, style)
        else:
            grid.write(own.x + 1, y, with_cards_coloured(text, style))
    if counting:
        paint_counts(grid, Region(own.x, own.bottom - 1, own.width, 1), scene)
    return rest


def _paint_players(grid: Grid, area: Region, scene: Scene, log_aside: bool) -> Region:
    seats = len(scene.names)
    room = min(players.TALL_PANEL, area.height - (5 * bool(scene.rolls) if log_aside else 6))
    room -= 3 * bool(scene.moment)
    if room >= players.PANEL and area.width >= seats * players.PANEL_WIDTH:
        rows = room
    else:  # a line of news is worth more than a line each
        rows = next(
            (n for n in (seats, (seats + 1) // 2) if n < area.height), min(area.height, (seats + 1) // 2)
        )
    own, rest = area.split_horizontal(rows)
    if rows:
        players.paint_players(grid, own, scene)
    return rest
