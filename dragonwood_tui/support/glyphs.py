"""Characters on a terminal: the columns that they take, and ASCII for terminals with nothing else."""

import os
import re
import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len, split_graphemes

_LOOKALIKES = {
    "-": "─╌–—▁▔",
    "=": "━═",
    "|": "│▏▕▌▐▎▊",
    "#": "┃║█▀▄▓▉▋▍▂▃▅▆▇",
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛╔╗╚╝",
    ">": "►→»",
    "<": "◄←«",
    "^": "▲↑♠",
    "v": "▼↓✓",
    "*": "★•",
    "W": "♛",
    # The suits' shapes are all different, since they stand in for colour.
    "@": "♥",
    "$": "◆",
    "&": "♣",
    "o": "●",
    ".": "·…░",
    "~": "≈",
    "x": "×",
    "'": "‘’",
}
_ASCII = {glyph: plain for plain, glyphs in _LOOKALIKES.items() for glyph in glyphs}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@lru_cache(maxsize=1024)
def _ascii_for(glyph: str) -> str:
    base, width = unicodedata.normalize("NFD", glyph)[0], cell_len(glyph)
    return _ASCII.get(glyph) or (base if base.isascii() and width == 1 else "?" * width)


def to_ascii(text: str) -> str:
    """Convert text to ASCII, keeping each character as wide as it was."""
    return _NOT_ASCII.sub(lambda match: _ascii_for(match[0]), text)


@lru_cache(maxsize=2048)
def cells_of(text: str) -> tuple[str, ...]:
    """Split text by terminal column. Each holds a character, or "" for the right half of a wide one."""
    if text.isascii():
        return tuple(text)
    spans, _ = split_graphemes(text)
    return tuple(part for start, end, width in spans for part in [text[start:end], "", ""][:width])


def names_utf8(environ: Mapping[str, str]) -> bool:
    """Whether an environment's locale is UTF-8. No locale counts as UTF-8, as nearly every terminal is."""
    name = next((environ[key] for key in ("LC_ALL", "LC_CTYPE", "LANG") if environ.get(key)), "utf8")
    return "utf8" in name.lower().replace("-", "")


def locale_is_utf8() -> bool:
    """Whether this process's locale and its stdout are both UTF-8."""
    environ = dict(os.environ)
    if sys.flags.utf8_mode and environ.get("LC_CTYPE") == "C.UTF-8" and environ.get("LANG") in ("C", "POSIX"):
        del environ["LC_CTYPE"]  # Python put it there in place of the user's C locale
    return names_utf8(environ) and "utf" in (getattr(sys.__stdout__, "encoding", None) or "utf").lower()
