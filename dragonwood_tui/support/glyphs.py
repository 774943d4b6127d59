"""Characters on a terminal: the columns that they take, and stand-ins for those that it cannot show."""

import locale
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
    "|": "│┊▏▕▌▐▎▊",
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
    '"': "“”",
}
_ASCII = {glyph: plain for plain, glyphs in _LOOKALIKES.items() for glyph in glyphs}

# Unicode leaves the width of some characters "ambiguous", and many Japanese, Chinese and Korean terminals
# give them two cells. These look like them, and take one cell everywhere. The rest fall back on ASCII.
_NARROW_LOOKALIKES = {
    "╌": "─–—",
    "╍": "━═",
    "╎": "│┊├┤▏▕▎",
    "╏": "┃║▌▍",
    "╶": "╭╰┌└",
    "╴": "╮╯┐┘",
    "╺": "┏┗╔╚",
    "╸": "┓┛╗╝",
    "⠉": "▔",
    "⠛": "▀",
    "⣀": "▁▂",
    "⣤": "▃▄",
    "⣶": "▅▆",
    "⣿": "▇█▉▊▋▓",
    "►": "→",
    "◄": "←",
    "▴": "▲↑♠",
    "▾": "▼↓",
    "✶": "★",
    "❥": "♥",
    "♦": "◆",
    "✤": "♣",
    "◉": "●",
    "∙": "·•",
    "⋯": "…",
}
_NARROW = {glyph: narrow for narrow, glyphs in _NARROW_LOOKALIKES.items() for glyph in glyphs}
AMBIGUOUS_SAMPLES = "─▀é♥●"  # at least one of each kind: see `ambiguous_kind`
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@lru_cache(maxsize=1024)
def _ascii_for(glyph: str) -> str:
    base, width = unicodedata.normalize("NFD", glyph)[0], cell_len(glyph)
    return _ASCII.get(glyph) or (base if base.isascii() and width == 1 else "?" * width)


def to_ascii(text: str) -> str:
    """Convert text to ASCII, keeping each character as wide as it was."""
    return _NOT_ASCII.sub(lambda match: _ascii_for(match[0]), text)


def ambiguous_kind(glyph: str) -> str:
    """Return "line", "block", "letter" or "symbol". Some terminals widen only some of these."""
    if "─" <= glyph <= "╿":
        return "line"
    if "▀" <= glyph <= "▟":
        return "block"
    return "letter" if glyph.isalpha() else "symbol"


@lru_cache(maxsize=1024)
def _narrow_for(glyph: str, wide: frozenset[str]) -> str:
    if unicodedata.east_asian_width(glyph) == "A" and ambiguous_kind(glyph) in wide:
        return _NARROW.get(glyph) or _ascii_for(glyph)
    return glyph


def to_narrow(text: str, wide: frozenset[str]) -> str:
    """Replace the ambiguous characters of the `wide` kinds with ones that take a single cell."""
    return _NOT_ASCII.sub(lambda match: _narrow_for(match[0], wide), text) if wide else text


@lru_cache(maxsize=2048)
def cells_of(text: str) -> tuple[str, ...]:
    """Split text by terminal column. Each holds a character, or "" for the right half of a wide one."""
    if text.isascii():
        return tuple(text)
    spans, _ = split_graphemes(text)
    return tuple(part for start, end, width in spans for part in [text[start:end], "", ""][:width])


def names_utf8(environ: Mapping[str, str]) -> bool:
    """Whether to take an environment's locale for UTF-8. Nearly all are, unless their name says otherwise."""
    name = next((environ[key] for key in ("LC_ALL", "LC_CTYPE", "LANG") if environ.get(key)), "")
    return not re.search(r"^(c|posix)$|\.(?!utf-?8)|^\w+@euro$", name.lower())


def locale_is_utf8() -> bool:
    """Whether this process's locale and its stdout are both UTF-8."""
    environ = dict(os.environ)
    if sys.flags.utf8_mode and environ.get("LC_CTYPE") == "C.UTF-8" and environ.get("LANG") in ("C", "POSIX"):
        del environ["LC_CTYPE"]  # Python put it there in place of the user's C locale
    # Only the C library knows that en_IN is UTF-8 and en_GB is not. Of a locale that it lacks, it says ASCII.
    known = sys.platform != "win32" and not re.search("ASCII|ANSI_X3", locale.getencoding())
    encodings = [locale.getencoding() if known else "utf", getattr(sys.__stdout__, "encoding", None) or "utf"]
    return names_utf8(environ) and all("utf" in encoding.lower() for encoding in encodings)
