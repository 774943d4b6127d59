"""Reduces full-colour output to what a terminal can show."""

import colorsys
import re
from functools import lru_cache
from math import dist, inf

from rich.color import Color

_STYLE = re.compile(r"\x1b\[([0-9;]+)m")
_BLACK, _RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN, _WHITE = range(8)
_FOREGROUND, _BACKGROUND, _BRIGHT = 30, 40, 90  # an ANSI code is one of these plus a colour
# Each colour, after the hue in degrees at which it ends.
_HUES = ((15, _RED), (70, _YELLOW), (165, _GREEN), (205, _CYAN), (255, _BLUE), (330, _MAGENTA), (361, _RED))
# Each grey, after the brightness at which it ends.
_GREYS = (
    (0.3, _FOREGROUND + _BLACK),
    (0.6, _BRIGHT + _BLACK),
    (0.85, _FOREGROUND + _WHITE),
    (inf, _BRIGHT + _WHITE),
)
_GREY_BELOW = 0.2  # chroma
_BRIGHT_ABOVE = 0.8  # brightness
_ORANGE_BELOW = 40  # hue. Orange gets the dull yellow, which leaves the bright one to mark the selection


def reduce_colours(text: str, colours: int) -> str:
    """Rewrite the colour codes in some output for a terminal with this many colours."""
    parts = _STYLE.split(text)  # every second part is a style's codes
    parts[1::2] = [_reduce_style(codes, colours) for codes in parts[1::2]]
    return "".join(parts)


@lru_cache(maxsize=4096)
def _reduce_style(codes: str, colours: int) -> str:
    rest, kept = codes.split(";"), []
    while rest:
        code = rest.pop(0)
        if code in ("38", "48") and rest[:1] == ["2"]:
            (red, green, blue), rest = map(int, rest[1:4]), rest[4:]
            if colours == 256:
                kept += [code, "5", str(_nearest_of_256(red, green, blue))]
            elif colours:
                kept.append(str(_nearest_of_16(red, green, blue, foreground=code == "38")))
        elif code in ("38", "48"):
            rest = rest[2:]
        elif colours or not re.fullmatch(r"([349]|10)\d", code):
            kept.append(code)
    return f"\x1b[{';'.join(kept)}m" if kept else ""


@lru_cache(maxsize=256)
def _nearest_of_256(*wanted: int) -> int:
    """Return the closest of the 256 colours.

    Rich's own choice skips the greys, so the table's background and its panels would both turn black.
    """
    return min(range(16, 256), key=lambda number: dist(wanted, Color.from_ansi(number).get_truecolor()))


def _nearest_of_16(red: int, green: int, blue: int, *, foreground: bool) -> int:
    """Return the ANSI code of the closest basic colour by hue. By distance, soft colours would turn grey."""
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation * value < _GREY_BELOW:
        if not foreground:
            return _BACKGROUND + (_BLACK if value < 0.5 else _WHITE)
        return next(code for bound, code in _GREYS if value < bound)
    colour = next(colour for bound, colour in _HUES if hue * 360 < bound)
    if not foreground:
        return _BACKGROUND + colour
    if value <= _BRIGHT_ABOVE or _HUES[0][0] <= hue * 360 < _ORANGE_BELOW:
        return _FOREGROUND + colour
    return _BRIGHT + (_CYAN if colour == _BLUE else colour)  # many terminals' blue cannot be read on black
