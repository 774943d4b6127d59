"""Paints a roll as it builds up: its dice, a bar that climbs towards what is needed, and the result."""

from textual.geometry import Region, Size

from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.play.moments.storyboard import Result, Rolling
from dragonwood_tui.ui.tui.moments.backdrop import Backdrop, paint_panel
from dragonwood_tui.ui.tui.paint.dice import DIE_SIZES, paint_die, row_width
from dragonwood_tui.ui.tui.paint.grid import THIN, Grid, fit
from dragonwood_tui.words import moments as words

_WIDTH = 42  # unless the dice need more
_MARGIN = 2  # columns on each side, the frame included
_OTHER_ROWS = 3  # the frame and the bar
_SCORE_WIDTH = len(" 15 of 15")
_SHORTEST_NAME = 6


def paint_roll(grid: Grid, backdrop: Backdrop, frame: Rolling | Result, name: str) -> Region:
    """Paint a roll on a panel under the Landscape, and return the panel's area."""
    roll = frame.roll
    area, die = _lay_out(backdrop, len(roll.dice))
    if isinstance(frame, Rolling):
        tone, landed, footer = "gold", frame.landed, words.suspense(roll, rerolling=frame.rerolling)
    else:
        tone, landed, footer = "good" if roll.hit else "bad", roll.dice, words.outcome(roll)
    inner = paint_panel(grid, area, tone, THIN)
    attempt = words.attempt(roll)
    name = fit(name, max(_SHORTEST_NAME, inner.width - len(attempt) - len(" :  ")))
    grid.centre(inner, area.y, f" {name}: {attempt} ", "bold on panel")
    if isinstance(frame, Result):
        grid.centre(inner, area.bottom - 1, f"  {footer}  ", f"bold reverse {tone}")
    else:
        grid.centre(
            inner, area.bottom - 1, f" {footer} ", f"{'gold' if frame.rerolling else 'muted'} on panel"
        )
    gap = 1 if inner.height > die.height + 1 else 0
    _paint_dice(grid, Region(inner.x, inner.y, inner.width, die.height), die, frame)
    bar = Region(area.x + _MARGIN, inner.y + die.height + gap, area.width - 2 * _MARGIN, 1)
    _paint_bar(grid, bar, roll.bonus, sum(landed), roll.value, tone)
    return area


def _lay_out(backdrop: Backdrop, dice: int) -> tuple[Region, Size]:
    """Return the panel's area, and the largest size of die that leaves the Landscape in view."""
    room = backdrop.below_landscape
    fitting = [die for die in DIE_SIZES if row_width(die, dice) + 2 * _MARGIN <= room.width]
    die = next((die for die in fitting if die.height + _OTHER_ROWS <= room.height), DIE_SIZES[-1])
    width = min(room.width, max(_WIDTH, row_width(die, dice) + 2 * _MARGIN))
    height = die.height + _OTHER_ROWS
    if height < room.height:
        height += 1  # a blank row above the bar
    x = room.right - width if room.width >= 2 * _WIDTH - 2 * _MARGIN else room.x + (room.width - width) // 2
    return Region(x, room.y, width, height).translate_inside(backdrop.area), die


def _paint_dice(grid: Grid, area: Region, die: Size, frame: Rolling | Result) -> None:
    count = len(frame.roll.dice)
    left = area.x + (area.width - row_width(die, count)) // 2
    for place in range(count):
        face, tone = _face(frame, place)
        paint_die(grid, Region(left + place * (die.width + 1), area.y, *die), face, tone)


def _face(frame: Rolling | Result, place: int) -> tuple[int, str]:
    """Return the face that one die shows, and its colour."""
    roll = frame.roll
    if isinstance(frame, Result):
        return roll.dice[place], "gold" if roll.rerolled and place == len(roll.dice) - 1 else "text"
    if place < len(frame.landed):
        return frame.landed[place], "text"
    turning = sorted(set(FACES))
    return turning[(frame.beat + 3 * place) % len(turning)], "gold" if frame.rerolling else "faint"


def _paint_bar(grid: Grid, area: Region, bonus: int, rolled: int, needed: int, tone: str) -> None:
    """Paint the total as a bar that is full at what is needed. Any bonus gives it a start."""
    width = area.width - _SCORE_WIDTH
    start, end = (min(width, width * points // needed) for points in (bonus, bonus + rolled))
    spans = [
        ("█" * start, "enhancement on panel"),
        ("█" * (end - start), f"{tone} on panel"),
        ("░" * (width - end), "faint on panel"),
        (f"{bonus + rolled:3}", f"bold {tone} on panel"),
        (f" of {needed}", "on panel"),
    ]
    grid.write(area.x, area.y, spans)
