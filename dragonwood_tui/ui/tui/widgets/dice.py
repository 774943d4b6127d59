"""Paints the latest roll."""

from textual.geometry import Region

from dragonwood_tui.play.scene import Scene
from dragonwood_tui.support.text import percent
from dragonwood_tui.ui.tui.widgets.grid import Grid, fit

_CAPTION = 10
_PIPS = {1: ("", "  ●", ""), 2: ("●", "", "    ●"), 3: ("●", "  ●", "    ●"), 4: ("●   ●", "", "●   ●")}


def paint_dice(grid: Grid, area: Region, scene: Scene) -> None:
    if (roll := scene.roll) is None or not area.height:
        return
    faces, tone = scene.tumble or roll.dice, "good" if roll.hit else "bad"
    total = f"{sum(roll.dice)}" + (f"+{roll.bonus}" if roll.bonus else "")
    caption = [
        fit(scene.names[roll.seat], _CAPTION - 1),
        f"{total} v {roll.value}",
        "HIT!" if roll.hit else "miss",
    ]
    if scene.tumble:
        caption[1:], tone = [f"needs {max(1, roll.value - roll.bonus)}", percent(roll.chance)], "gold"
    if area.height < 3:
        line = "".join(f"[{face}]" for face in faces)
        grid.put(area.x, area.y, fit(f"{line} {caption[2]}", area.width), tone)
        return
    large = area.height >= 5 and area.width >= 70
    width = 9 if large else 5 if len(faces) * 5 + _CAPTION <= area.width else 3
    height, pitch = (5, width + 1) if large else (3, width)
    spare = area.width - pitch * len(faces) - _CAPTION
    x, y = area.x + (spare // 2 if large else spare), area.y + (area.height - height) // 2
    for place, face in enumerate(faces):
        rerolled = bool(roll.rerolled) and place == len(faces) - 1 and not scene.tumble
        _die(grid, Region(x + place * pitch, y, width, height), face, rerolled)
    for row, (text, style) in enumerate(zip(caption, ("muted", "bold", f"bold {tone}"), strict=True)):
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
