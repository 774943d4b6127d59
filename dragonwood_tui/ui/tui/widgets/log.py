"""Paints what is going on: the header, the log, and the announcement of a dragon's capture."""

from textual.geometry import Region

from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import plural
from dragonwood_tui.ui.tui.themes import ALARM, CALL_TO_ACT
from dragonwood_tui.ui.tui.widgets.grid import THICK, Grid, fit, with_cards_coloured, wrap
from dragonwood_tui.ui.tui.widgets.landscape import large_picture
from dragonwood_tui.words.narration import tone_of

_BANNER_WIDTH = 22  # the header's facts are shortened to leave the banner this much
_BANNER_PADDING = len(" ►  ")
_NAME_WIDTH = 10
# The announcement of a dragon's capture: its heights, and the rows that it leaves to the log and the dice.
_TALL_ANNOUNCEMENT, BOXED_ANNOUNCEMENT, _ROWS_LEFT = 6, 3, 3
_PICTURES_FROM = 70  # columns
_PICTURE_WIDTH = 14


def paint_header(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the top line: whose decision it is, and as many facts about the decks as fit."""
    board, last = scene.view.board, scene.view.last_round and not scene.over
    bar = ALARM if last else "on panel"
    grid.fill(area, bar)
    turn, passes = f"Turn {board.turn + 1}", f"{board.deck_pass}/{board.rules.passes}"
    dragons, deck = f"{plural(board.dragons_left, 'dragon')} left", f"Deck {board.deck_left}"
    choices = [
        [turn, f"{deck}, pass {passes}", f"{plural(board.forest_left, 'card')} to appear", dragons],
        [turn, f"{deck}, pass {passes}", f"{board.forest_left} to appear", dragons],
        [turn, f"{deck}, pass {passes}", dragons],
        [turn, f"{deck} ({passes})"],
        [f"{deck} ({passes})"],
    ]
    if last:
        alarm = f"LAST ROUND: {board.turns_left} to go"
        choices = [[f"!! {alarm} !!", deck, dragons], [alarm], ["LAST ROUND"]]
    texts = [" · ".join(facts) + " " for facts in choices]
    text = next(
        (
            text
            for text in texts
            if len(text) + min(len(scene.banner), _BANNER_WIDTH) + _BANNER_PADDING <= area.width
        ),
        texts[-1],
    )
    grid.put(area.right - len(text), area.y, text, bar)
    banner = fit(scene.banner, area.width - len(text) - _BANNER_PADDING)
    grid.put(area.x, area.y, f" ► {banner} ", CALL_TO_ACT if scene.urgent else f"bold {bar}")


def paint_log(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the latest entries of the log. A thick bar marks those since the viewer's last turn."""
    rows: list[tuple[str, str, bool]] = []
    index, cut = len(scene.log), False
    while index and area.height:
        line = scene.log[index - 1]
        parts = wrap(line.text, area.width - 3, 2)
        if len(rows) + len(parts) > area.height:
            if len(rows) == area.height:
                break
            parts = parts[: area.height - len(rows)]  # an entry may lose its end, but never its beginning
            parts[-1], cut = fit(f"{parts[-1]} …", area.width - 2), True
        index -= 1
        recent = index >= scene.first_new - 1  # the viewer's own last move counts too
        tone = line.tone if recent or line.tone == "talk" else "muted"
        rows[:0] = [(part, tone, index >= scene.first_new) for part in parts]
    for y, (text, tone, new) in enumerate(rows, area.y):
        grid.put(area.x, y, "┃" if new else "│", "gold" if new else "faint")
        grid.write(
            area.x + 2, y, [(text, tone)] if tone in ("muted", "talk") else with_cards_coloured(text, tone)
        )
    first_whole = index + 1 if cut else index
    if area.height and first_whole > scene.first_new:
        grid.put(area.x, area.y, "▲", "bold gold")  # some new entries did not fit
    grid.zone(area, Do.LOG)


def paint_dragon_capture(grid: Grid, area: Region, scene: Scene) -> Region:
    """Announce the news at the top of an area, and return what is left of it."""
    if (news := scene.moment) is None or not area.height:
        return area
    dragon, words = news.card, news.headline([fit(name, _NAME_WIDTH) for name in scene.names])
    tone = tone_of(dragon)
    height = next((h for h in (_TALL_ANNOUNCEMENT, BOXED_ANNOUNCEMENT) if h + _ROWS_LEFT <= area.height), 1)
    if news.captor is None:
        height = 1
    place, rest = area.split_horizontal(height)
    if height == 1:
        grid.fill(place, f"bold reverse {tone}")
        grid.centre(place, place.y, f"★ {words} ★", f"bold reverse {tone}")
        return rest
    grid.box(place, f"bold {tone}", THICK)
    inner = place.shrink((1, 1, 1, 1))
    if height == _TALL_ANNOUNCEMENT and place.width >= _PICTURES_FROM:
        for y, line in enumerate(large_picture(dragon), inner.y):
            for x in (inner.x + 2, inner.right - 2 - _PICTURE_WIDTH):
                grid.put(x, y, line, f"bold {tone}")
    grid.centre(inner, inner.y + (inner.height - 1) // 2, f"★ {words} ★", "bold gold")
    if height == _TALL_ANNOUNCEMENT:
        grid.centre(inner, inner.y + 2, plural(dragon.points, "point"), "bold")
    return rest
