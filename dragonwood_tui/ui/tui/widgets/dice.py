"""Paints the latest rolls."""

from textual.geometry import Region

from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit
from dragonwood_tui.words.narration import total

_CAPTION = 12
_PIPS = {1: ("", "  ●", ""), 2: ("●", "", "    ●"), 3: ("●", "  ●", "    ●"), 4: ("●   ●", "", "●   ●")}


def paint_dice(grid: Grid, area: Region, scene: Scene) -> None:
    """The last roll is drawn, if there is room. The viewer's own stays in sight above it."""
    rolls = scene.rolls[-area.height :] if area.height else []
    for y, roll in enumerate(rolls, area.y):
        tumble = scene.tumble if roll is rolls[-1] else ()
        if roll is rolls[-1] and area.bottom - y >= 3:
            _drawn(grid, Region(area.x, y, area.width, area.bottom - y), roll, tumble, scene)
        else:
            faces = "".join(f"[{face}]" for face in tumble or roll.dice)
            result = "" if tumble else " HIT!" if roll.hit else " miss"
            name = fit(scene.names[roll.seat], min(12, area.width - len(faces) - 7))
            grid.centre(area, y, f"{name} {faces}{result:5}", _tone(roll, tumble))


def _tone(roll: Attacked, tumble: tuple[int, ...]) -> str:
    return "gold" if tumble else "good" if roll.hit else "bad"


def _drawn(grid: Grid, area: Region, roll: Attacked, tumble: tuple[int, ...], scene: Scene) -> None:
    faces, name = tumble or roll.dice, scene.names[roll.seat]
    caption = [
        f"{fit(name, _CAPTION - 6)}: {'HIT!' if roll.hit else 'miss'}",
        f"rolled {total(roll)}",
        f"needed {roll.value}",
    ]
    if tumble:
        caption = [fit(name, _CAPTION), f"needs {max(1, roll.value - roll.bonus)}", percent(roll.chance)]
    large = area.height >= 5 and area.width >= 74
    width = 9 if large else 5 if len(faces) * 5 + _CAPTION < area.width else 3
    height, pitch = (5, width + 1) if large else (3, width)
    x, y = (
        area.x + (area.width - pitch * len(faces) - _CAPTION - 1) // 2,
        area.y + (area.height - height) // 2,
    )
    for place, face in enumerate(faces):
        rerolled = bool(roll.rerolled) and place == len(faces) - 1 and not tumble
        _die(grid, Region(x + place * pitch, y, width, height), face, rerolled)
    for row, (text, style) in enumerate(
        zip(caption, (f"bold {_tone(roll, tumble)}", "bold", "muted"), strict=True)
    ):
        grid.put(x + pitch * len(faces) + 1, y + (height - 3) // 2 + row, text, style)


def _die(grid: Grid, area: Region, face: int, rerolled: bool) -> None:
    style = f"ink on {'call' if rerolled else 'ivory'}"
    if area.height > 3:
        grid.box(area, style)
        for row, pips in enumerate(_PIPS[face]):
            grid.put(area.x + 2, area.y + 1 + row, pips, style)
    else:
        grid.box(area, "gold" if rerolled else "text")
        grid.put(
            area.x + 1, area.y + 1, f"{face:^{area.width - 2}}", f"bold {style if area.width > 3 else ''}"
        )
