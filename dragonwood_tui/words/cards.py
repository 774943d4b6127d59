"""Two ways to name Adventurer cards. Each respells text that holds no player's name."""

import re
from collections.abc import Callable

from dragonwood_tui.engine.cards import COLOURS

Voice = Callable[[str], str]

_NUMBER = r"(1[0-2]|[1-9])\b"
_NOTATION = re.compile(rf"\b([ROGBP])r?{_NUMBER}")
_COLOUR = {colour[0].upper(): colour for colour in COLOURS}
_TYPED = re.compile(rf"(?i)\b({'|'.join(COLOURS)}|or)\s*{_NUMBER}")
ON_SCREEN = re.compile(r"\b((?:[RGBP]|Or)(?:1[0-2]|[1-9]))\b")


def written(text: str) -> str:
    """For the eye, which takes the saves' "O10" for "010": "R3 Or10"."""
    return _NOTATION.sub(lambda card: f"{'Or' if card[1] == 'O' else card[1]}{card[2]}", text)


def spoken(text: str) -> str:
    """For the ear: "red 3, orange 10"."""
    listed = re.sub(rf"(?<=\d) (?={_NOTATION.pattern})", ", ", text)
    return _NOTATION.sub(lambda card: f"{_COLOUR[card[1]]} {card[2]}", listed)


def in_notation(typed: str) -> str:
    """Cards typed in either of those ways, as the saves spell them."""
    return _TYPED.sub(lambda card: f"{card[1][0].upper()}{card[2]}", typed)
