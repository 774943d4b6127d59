"""Paints the latest rolls."""

from textual.geometry import Region

from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit
from dragonwood_tui.words.narration import total

_CAPTION_WIDTH, CAPTION_HEIGHT = 12, 3  # the words beside the dice; a small die is as high
_NAME_WIDTH = 12
_LARGE_WIDTH, _MEDIUM_WIDTH, _NARROW_WIDTH = 9, 5, 3  # of one die
LARGE_DIE_HEIGHT = 5
_LARGE_FROM = 74  # columns from which dice are large, and show pips
_PIPS = {1: ("", "  ●", ""), 2: ("●", "", "    ●"), 3: ("●", "  ●", "    ●"), 4: ("●   ●", "", "●   ●")}


def paint_dice(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the last roll as dice if there is room, and any roll before it as a line of text."""
    rolls = scene.rolls[-area.height :] if area.height else []
    for y, roll in enumerate(rolls, area.y):
        tumble = scene.tumble if roll is rolls[-1] else ()
        if roll is rolls[-1] and area.bottom - y >= CAPTION_HEIGHT:
            _paint_roll(grid, Region(area.x, y, area.width, area.bottom - y), roll, tumble, scene)
        else:
            faces = "".join(f"[{face}]" for face in tumble or roll.dice)
            result = "" if tumble else " HIT!" if roll.hit else " miss"
            name = fit(scene.names[roll.seat], min(_NAME_WIDTH, area.width - len(faces) - len("  HIT! ")))
            grid.centre(area, y, f"{name} {faces}{result:5}", _tone(roll, tumble))


def _tone(roll: Attacked, tumble: tuple[int, ...]) -> str:
    return "gold" if tumble else "good" if roll.hit else "bad"


def _paint_roll(grid: Grid, area: Region, roll: Attacked, tumble: tuple[int, ...], scene: Scene) -> None:
    """Paint a roll's dice with a caption beside them. While they tumble, `tumble` gives the faces."""
    faces, name = tumble or roll.dice, scene.names[roll.seat]
    caption = [
        f"{fit(name, _CAPTION_WIDTH - len(': HIT!'))}: {'HIT!' if roll.hit else 'miss'}",
        f"rolled {total(roll)}",
        f"needed {roll.value}",
    ]
    if tumble:
        caption = [
            fit(name, _CAPTION_WIDTH),
            f"needs {max(1, roll.value - roll.bonus)}",
            percent(roll.chance),
        ]
    if area.height >= LARGE_DIE_HEIGHT and area.width >= _LARGE_FROM:
        width, height, pitch = _LARGE_WIDTH, LARGE_DIE_HEIGHT, _LARGE_WIDTH + 1
    else:
        width = _MEDIUM_WIDTH if len(faces) * _MEDIUM_WIDTH + _CAPTION_WIDTH < area.width else _NARROW_WIDTH
        height, pitch = CAPTION_HEIGHT, width
    x = area.x + (area.width - pitch * len(faces) - _CAPTION_WIDTH - 1) // 2
    y = area.y + (area.height - height) // 2
    for place, face in enumerate(faces):
        rerolled = bool(roll.rerolled) and place == len(faces) - 1 and not tumble
        _paint_die(grid, Region(x + place * pitch, y, width, height), face, rerolled=rerolled)
    for row, (text, style) in enumerate(
        zip(caption, (f"bold {_tone(roll, tumble)}", "bold", "muted"), strict=True)
    ):
        grid.put(x + pitch * len(faces) + 1, y + (height - CAPTION_HEIGHT) // 2 + row, text, style)


def _paint_die(grid: Grid, area: Region, face: int, *, rerolled: bool) -> None:
    style = f"ink on {'call' if rerolled else 'ivory'}"
    if area.height == LARGE_DIE_HEIGHT:
        grid.box(area, style)
        for row, pips in enumerate(_PIPS[face]):
            grid.put(area.x + 2, area.y + 1 + row, pips, style)
    else:
        grid.box(area, "gold" if rerolled else "text")
        grid.put(
            area.x + 1,
            area.y + 1,
            f"{face:^{area.width - 2}}",
            f"bold {style if area.width > _NARROW_WIDTH else ''}",
        )
