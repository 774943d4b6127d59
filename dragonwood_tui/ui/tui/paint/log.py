"""Paints what is going on: the header, the log, and the round's biggest news."""

from textual.geometry import Region

from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.paint.grid import Grid, Span, first_that_fits, fit, styled_rows, wrap
from dragonwood_tui.ui.tui.themes import ALARM, CALL_TO_ACT
from dragonwood_tui.words.narration import Line, folded, tone_of

_BANNER_WIDTH = 22  # the header's facts are shortened to leave the banner this much
_BANNER_PADDING = len(" ►  ")
_ALL_FACTS_FROM = 120  # columns
_NAME_WIDTH = 10
_OLD_ENTRIES = 60  # enough to fill the tallest log, even when many are folded into one


def paint_header(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the top line: whose decision it is, and how near the end is."""
    board, last = scene.view.board, scene.view.last_round and not scene.over
    bar = ALARM if last else "muted"
    grid.fill(area, bar)
    passes = f"{board.deck_pass}/{board.rules.passes}"
    dragons, deck = f"{plural(board.dragons_left, 'dragon')} left", f"Deck {board.deck_left}"
    turn = f"Turn {board.turn + 1}"
    choices = [f"{turn} · {deck}, pass {passes}", f"{turn} · {deck} ({passes})", f"{deck} ({passes})"]
    if last:
        choices = [f"LAST ROUND: {board.turns_left} to go", "LAST ROUND"]
    elif area.width >= _ALL_FACTS_FROM:
        choices.insert(0, f"{choices[0]} · {plural(board.forest_left, 'card')} to appear · {dragons}")
    elif board.dragons_left == 1:  # the game may now end at any turn
        choices.insert(0, f"{choices[0]} · {dragons}")
    if board.rules.deck is not STANDARD_DECK:
        brief = [f"Changed · {each}" for each in (choices[-1], choices[-1] if last else deck)]
        choices = [*(f"Changed cards · {each}" for each in choices), *brief, choices[-1]]
    room = area.width - min(len(scene.banner), _BANNER_WIDTH) - _BANNER_PADDING - 1
    occasion = ""
    if scene.occasion:
        first_word = scene.occasion.split()[0]
        occasion = first_that_fits(room - len(choices[-1]), f"{scene.occasion} · ", f"{first_word} · ", "")
    text = occasion + first_that_fits(room - len(occasion), *choices) + " "
    grid.put(area.right - len(text), area.y, text, bar)
    grid.put(area.right - len(text), area.y, occasion.removesuffix("· "), bar if last else "bold gold")
    banner = fit(scene.banner, area.width - len(text) - _BANNER_PADDING)
    grid.put(area.x, area.y, f" ► {banner} ", CALL_TO_ACT if scene.urgent else ALARM if last else "bold")


def paint_log(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the latest entries of the log. A thick bar marks those since the viewer's last turn.

    Older entries lose their details and their colour. So do the details of new ones, if rows are short.
    """
    if not area.height:
        return
    width, own = area.width - 3, max(0, scene.first_new - 1)  # the viewer's own last move counts as recent
    old = folded([line.in_brief() for line in scene.log[max(0, own - _OLD_ENTRIES) : own]])
    own_move, new = scene.log[own : scene.first_new], folded(scene.log[scene.first_new :])
    if sum(len(wrap(line.text, width, 2)) for line in own_move + new) > area.height:
        own_move = [_shortened(line, width) for line in own_move]
    if sum(len(wrap(line.text, width, 2)) for line in new) > area.height:
        new = [_shortened(line, width) for line in new]
    entries = [*old, *own_move, *new]
    first_new = len(entries) - len(new)
    rows: list[tuple[list[Span], bool]] = []
    index, cut = len(entries), False
    while index and len(rows) < area.height:
        index -= 1
        parts = wrap(entries[index].text, width, 2)
        if cut := len(rows) + len(parts) > area.height:
            parts = parts[: area.height - len(rows)]  # an entry may lose its end, but never its beginning
            parts[-1] = fit(f"{parts[-1]} …", width + 1)
        rows[:0] = [
            (spans, index >= first_new) for spans in _coloured(entries[index], parts, old=index < len(old))
        ]
    for y, (spans, is_new) in enumerate(rows, area.y):
        grid.put(area.x, y, "┃" if is_new else "│", "gold" if is_new else "faint")
        grid.write(area.x + 2, y, spans)
    if (index + 1 if cut else index) > first_new:
        grid.put(area.x, area.y, "▲", "bold gold")  # some new entries did not fit
    grid.zone(area, Do.LOG)


def _shortened(line: Line, width: int) -> Line:
    return line if len(line.text) <= width else line.in_brief()


def _coloured(line: Line, parts: list[str], *, old: bool) -> list[list[Span]]:
    """Style the rows of an entry: its headline in its own tone, and its details more quietly."""
    if old or line.tone == "talk":
        return [[(part, "talk" if line.tone == "talk" else "muted")] for part in parts]
    return styled_rows(parts, len(line.in_brief().text), line.tone, "muted")


def paint_news(grid: Grid, area: Region, scene: Scene) -> Region:
    """Paint the round's biggest news on the top line of an area, and return what is left of it."""
    if (news := scene.news) is None or not area.height:
        return area
    place, rest = area.split_horizontal(1)
    style = f"bold {tone_of(news.card)} on lair"
    grid.fill(place, style)
    grid.centre(
        place, place.y, f"★ {news.headline([fit(name, _NAME_WIDTH) for name in scene.names])} ★", style
    )
    return rest
