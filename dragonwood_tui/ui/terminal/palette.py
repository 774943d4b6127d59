"""Reduces full-colour output to what a terminal can show."""

import colorsys
import re
from collections.abc import Mapping
from functools import lru_cache
from math import dist

from rich.color import Color

TRUE_COLOUR = 1 << 24
_STYLE = re.compile(r"\x1b\[([0-9;]+)m")
_HUES = ((15, 1), (70, 3), (165, 2), (205, 6), (255, 4), (330, 5), (361, 1))  # upper bounds, and ANSI colours


def colours_in(environ: Mapping[str, str]) -> int:
    term = environ.get("TERM", "").lower()
    if environ.get("NO_COLOR") or re.match(r"vt\d|.*-(m|mono)$", term):
        return 0
    if environ.get("COLORTERM", "").lower() in ("truecolor", "24bit") or "WT_SESSION" in environ:
        return TRUE_COLOUR
    if re.search("direct|kitty|ghostty|alacritty|foot|wezterm", term):
        return TRUE_COLOUR
    return 256 if "256" in term else 16


def reduce_colours(text: str, colours: int) -> str:
    return text if colours == TRUE_COLOUR else _STYLE.sub(lambda match: _style(match[1], colours), text)


@lru_cache(maxsize=4096)
def _style(codes: str, colours: int) -> str:
    rest, kept = codes.split(";"), []
    while rest:
        code = rest.pop(0)
        if code in ("38", "48") and rest[:1] == ["2"]:
            (red, green, blue), rest = map(int, rest[1:4]), rest[4:]
            if colours == 256:
                kept += [code, "5", str(_of_256(red, green, blue))]
            elif colours:
                kept.append(str(_of_sixteen(red, green, blue, code == "38")))
        elif code in ("38", "48"):
            rest = rest[2:]
        elif colours or not re.fullmatch(r"([349]|10)\d", code):
            kept.append(code)
    return f"\x1b[{';'.join(kept)}m" if kept else ""


@lru_cache(maxsize=256)
def _of_256(*wanted: int) -> int:
    """Rich's own choice leaves out the greys, and so makes the felt and the panels both black."""
    return min(range(16, 256), key=lambda number: dist(wanted, Color.from_ansi(number).get_truecolor()))


def _of_sixteen(red: int, green: int, blue: int, foreground: bool) -> int:
    """By hue, since the nearest colour by distance turns most soft colours grey."""
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation * value < 0.2:
        if not foreground:
            return 40 if value < 0.5 else 47
        return 30 if value < 0.3 else 90 if value < 0.6 else 37 if value < 0.85 else 97
    colour = next(colour for bound, colour in _HUES if hue * 360 < bound)
    if foreground and colour == 4 and value > 0.8:
        colour = 6  # many terminals' blue cannot be read on black
    return colour + (40 if not foreground else 90 if value > 0.8 else 30)
