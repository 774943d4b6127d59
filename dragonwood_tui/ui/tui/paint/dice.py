"""Paints dice, and the latest rolls as they lie on the table."""

from textual.geometry import Region, Size

from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.ui.tui.paint.grid import Grid, fit
from dragonwood_tui.words.narration import total

_CAPTION_WIDTH, CAPTION_HEIGHT = 12, 3  # the words beside the dice
_NAME_WIDTH = 12
DIE_SIZES = (Size(11, 5), Size(7, 3), Size(3, 1), Size(2, 1))  # the flat ones show a digit
_PIPS = {1: ("", "  ●", ""), 2: ("●", "", "    ●"), 3: ("●", "  ●", "    ●"), 4: ("●   ●", "", "●   ●")}
_PIPS_SIZE = Size(5, 3)


def row_width(die: Size, count: int) -> int:
    """Return the columns that some dice take, with one between each two."""
    return count * (die.width + 1) - 1


def paint_die(grid: Grid, area: Region, face: int, tone: str) -> None:
    """Paint a die in one of `DIE_SIZES`. It is in reverse video, so that it shows without colours too."""
    style = f"reverse {tone}"
    grid.fill(area, style)
    if area.height < _PIPS_SIZE.height:
        grid.centre(area, area.y, str(face), f"bold {style}")
        return
    x, y = area.x + (area.width - _PIPS_SIZE.width) // 2, area.y + (area.height - _PIPS_SIZE.height) // 2
    for row, pips in enumerate(_PIPS[face], y):
        grid.put(x, row, pips, style)


def paint_dice(grid: Grid, area: Region, scene: Scene) -> None:
    """Paint the last roll as dice if there is room, and any roll before it as a line of text."""
    rolls = scene.rolls[-area.height :] if area.height else []
    for y, roll in enumerate(rolls, area.y):
        name = scene.names[roll.seat]
        if roll is rolls[-1] and area.bottom - y >= CAPTION_HEIGHT:
            _paint_roll(grid, Region(area.x, y, area.width, area.bottom - y), roll, name)
        else:
            faces = "".join(f"[{face}]" for face in roll.dice)
            name = fit(name, min(_NAME_WIDTH, area.width - len(faces) - len("  HIT! ")))
            grid.centre(area, y, f"{name} {faces} {_verdict(roll)}", _tone(roll))


def _tone(roll: Attacked) -> str:
    return "good" if roll.hit else "bad"


def _verdict(roll: Attacked) -> str:
    return "HIT!" if roll.hit else "miss"


def _paint_roll(grid: Grid, area: Region, roll: Attacked, name: str) -> None:
    """Paint a roll's dice with a caption beside them. They are quiet, since the roll has been seen."""
    count, room = len(roll.dice), area.width - _CAPTION_WIDTH - 1
    fitting = (die for die in DIE_SIZES[1:] if row_width(die, count) <= room)
    die = next(fitting, DIE_SIZES[-1])
    x = area.x + max(0, room - row_width(die, count)) // 2
    for place, face in enumerate(roll.dice):
        spot = Region(x + place * (die.width + 1), area.y + (area.height - die.height) // 2, *die)
        paint_die(grid, spot, face, "gold" if roll.rerolled and place == count - 1 else "muted")
    caption = [
        (f"{fit(name, _CAPTION_WIDTH - len(': HIT!'))}: {_verdict(roll)}", f"bold {_tone(roll)}"),
        (f"rolled {total(roll)}", "text"),
        (f"needed {roll.value}", "muted"),
    ]
    for y, (text, style) in enumerate(caption, area.y + (area.height - CAPTION_HEIGHT) // 2):
        grid.put(x + row_width(die, count) + 1, y, text, style)
