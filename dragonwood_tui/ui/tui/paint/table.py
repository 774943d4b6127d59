"""Paints a scene of the table, at any size that can be played in."""

import re

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.engine.cards import CARD_COUNT, LADYBUGS, STANDARD_DECK
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit, width_of, wrap_spans
from dragonwood_tui.ui.tui.paint.hand import paint_hand
from dragonwood_tui.ui.tui.paint.keybar import key_cap
from dragonwood_tui.ui.tui.paint.landscape import paint_landscape
from dragonwood_tui.ui.tui.paint.layout import PROMPT_ROWS, fits, lay_out
from dragonwood_tui.ui.tui.paint.players import paint_player
from dragonwood_tui.ui.tui.themes import ALARM, CALL_TO_ACT
from dragonwood_tui.words.narration import Line, folded

_SHORTEST_BAR, _LONGEST_BAR = 6, 24  # columns
_BANNER_WIDTH = 22  # the header's facts are shortened to leave the banner this much
_COUNTED_CARDS = 15  # from the end of the game, the bar says how many cards are left
_WARNING_ROWS = 2
ROOMY_LOG = 4  # rows from which the log has a blank one under it, and older entries
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")

Rows = list[list[Span]]


def paint_table(grid: Grid, scene: Scene) -> None:
    """Paint the whole table on a grid, or nothing if the window is too small to play in."""
    if not fits(grid.width, grid.height + 1):
        return
    seats, open_hands = len(scene.names), bool(scene.open_hands)
    layout = lay_out(grid.width, grid.height, seats, pictures=grid.pictures, open_hands=open_hands)
    _paint_header(grid, layout.header, scene)
    paint_landscape(grid, layout, scene)
    # A long prompt takes the log's rows, and then all but the first of the last players' rows.
    room = Region.from_corners(layout.messages.x, layout.seats[-1].y + 1, *layout.messages.bottom_right)
    prompt = grid.prompt_area = _paint_prompt(grid, room, scene)
    above = Region(0, 0, grid.width, prompt.y)
    for seat, area in enumerate(layout.seats):
        paint_player(grid, area.intersection(above), seat, scene)
    paint_log(grid, layout.messages.intersection(above).shrink((0, 1, 0, 1)), scene)
    paint_hand(grid, layout.hand, scene)


# The header


def _paint_header(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the top line: whose decision it is, what kind of game, and how near the end is."""
    view, last = scene.view, scene.view.last_round and not scene.over
    room = area.width - min(cell_len(scene.banner), _BANNER_WIDTH) - len("    ")
    changed = "" if view.board.rules.deck is STANDARD_DECK else "Changed cards"
    tags = " · ".join(filter(None, [scene.occasion, changed, scene.standing]))
    tags = first_that_fits(room - _SHORTEST_BAR - 2, tags, tags.partition(" ")[0], "")
    room -= cell_len(tags) + 2 if tags else 0
    if last:
        words = f"LAST ROUND: {plural(view.board.turns_left, 'turn')} left"
        facts = [(first_that_fits(room, f" {words} ", " LAST ROUND ", "LAST"), ALARM)]
    else:
        facts = _progress(view, room)
    spans = [(f"{tags}  " if tags else "", "gold" if scene.occasion or changed else "muted"), *facts]
    x = area.right - 1 - width_of(spans)
    grid.write(x, area.y, spans)
    banner = fit(scene.banner, x - area.x - 3)
    grid.put(area.x, area.y, *((f"► {banner}", "bold gold") if scene.urgent else (f"  {banner}", "bold")))


def _progress(view: View, width: int) -> list[Span]:
    """Return a bar that fills as the Adventurer deck is gone through, with such labels as fit."""
    board = view.board
    start, end = f"Turn {board.turn + 1} ", " end"
    if board.deck_pass >= board.rules.passes and board.deck_left <= _COUNTED_CARDS:
        end = f" {plural(board.deck_left, 'card')} left"
    elif board.dragons_left == 1:  # the game may now end at any turn
        end = " 1 dragon left"
    labels = ((start, end), ("", end), ("", " end"))
    start, end = next((own for own in labels if len("".join(own)) + _SHORTEST_BAR <= width), ("", ""))
    length = min(_LONGEST_BAR, width - len(start + end))
    done = (view.deck_pass - view.deck_size / (CARD_COUNT + LADYBUGS)) / int(board.rules.passes)
    filled = min(length, int(done * length))
    return [(start, "muted"), ("━" * filled, "gold"), ("─" * (length - filled), "faint"), (end, "muted")]


# The prompt


def _paint_prompt(grid: Grid, room: Region, scene: Scene) -> Region:
    """Paint any warning or offer, the prompt and the buttons at the bottom of `room`. Returns their area."""
    width = room.width - 2
    buttons = [(command, f" {key_cap(scene.key(command.value))} {word} ") for command, word in scene.buttons]
    while len(buttons) > 1 and sum(cell_len(label) + 1 for _, label in buttons) > room.width:
        buttons.pop()  # its key still works
    beside_buttons = width - sum(cell_len(label) + 1 for _, label in buttons)
    lead, *more = _SENTENCE_END.split(scene.prompt, 1)
    style = f"{scene.tone} on panel"
    rows = wrap_spans([(lead, f"bold {style}"), *((f" {rest}", style) for rest in more)], width)
    if scene.aside:
        aside = [(scene.aside, "muted on panel")]
        rows += wrap_spans(aside, width if width_of(aside) > 2 * beside_buttons else beside_buttons)
    if len(rows) < PROMPT_ROWS or width_of(rows[-1]) > beside_buttons:
        rows.append([])
    notices = wrap_spans([(scene.warning, ALARM)], width)[:_WARNING_ROWS]
    notices += wrap_spans([(scene.offer, "bold reverse gold")], width)
    rows = notices + rows
    if len(rows) > room.height:
        rows[room.height - 1 :] = [[("…", "muted on panel")]]
    area = room.split_horizontal(-len(rows))[1]
    grid.fill(area, "on panel")
    for y, spans in enumerate(rows, area.y):
        if y - area.y < len(notices):
            grid.fill(Region(area.x, y, area.width, 1), spans[0][1])
        grid.write(area.x + 1, y, spans)
    x = area.x + 1 + beside_buttons
    quiet = "bold on button" if grid.pictures else "bold reverse"
    for command, label in buttons:
        place = Region(x + 1, area.bottom - 1, cell_len(label), 1)
        x = grid.put(place.x, place.y, label, CALL_TO_ACT if command is Do.CONFIRM else quiet)
        grid.zone(place, command)
    return area


# The log


def paint_log(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint what has happened since the viewer's last decision, that included, in as much detail as fits.

    Older entries get any rows that are left in a tall log.
    """
    if not area:
        return
    grid.zone(area, Do.LOG)
    height, own = area.height - (area.height >= ROOMY_LOG), max(0, scene.first_new - 1)
    recent = [line for line in scene.log[own:] if not line.on_show]
    recent[1:] = folded(recent[1:])
    rows = _recent_rows(recent, area.width, height)
    if area.height >= ROOMY_LOG:
        earlier = scene.log[max(0, own - 8 * height) : own]
        older = folded([line.in_brief() for line in earlier if not line.on_show])
        rows[:0] = [[(fit(line.text, area.width), "muted")] for line in older]
    for y, spans in enumerate(rows[-height:], area.y):
        grid.write(area.x, y, spans)


def _recent_rows(lines: list[Line], width: int, height: int) -> Rows:
    """Return a row for each entry if there are enough, and otherwise run their headlines together."""
    if len(lines) <= height:
        rows = [row for line in lines for row in wrap_spans(_spans(line, width), width)]
        if len(rows) <= height:
            return rows
    # Plain lines, such as draws, give way before hits, misses and events. The oldest go first.
    least_first = sorted(lines, key=lambda line: line.tone != "text")
    for dropped in range(len(lines)):
        kept = [line for line in lines if line in least_first[dropped:]]
        spans: list[Span] = []
        for line in kept:  # what someone says may lack a full stop
            spans += [*_spans(line.in_brief(), width), (" · " if line.tone == "talk" else " ", "muted")]
        rows = wrap_spans([("… " if dropped else "", "muted"), *spans[:-1]], width)
        if len(rows) <= height:
            return rows
    return rows[:height]


def _spans(line: Line, width: int) -> list[Span]:
    """Return an entry's headline in its own tone, and then as many sentences of its details as fit."""
    headline = line.headline or line.text
    details = _SENTENCE_END.split(line.text.removeprefix(headline))
    while details and cell_len(headline + " ".join(details)) > width:
        details.pop()
    return [(headline, line.tone), (" ".join(details), "muted")]
