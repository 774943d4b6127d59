"""Loads the pictures from the TOML files beside this one."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import tomli

from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.words.cast import Character

# A card or an event, an opponent, or a picture's name in the files.
Subject = ForestCard | Character | str

# In columns and rows.
ICON_SIZE, SMALL_SIZE, LARGE_SIZE, TEXT_ART_SIZE = (7, 3), (15, 6), (24, 10), (14, 4)
TRANSPARENT, _INK = ".", "k"


@dataclass(frozen=True)
class Picture:
    """Rows of pixels, each a letter of the palette. Two rows make one row of the terminal."""

    pixels: tuple[str, ...]

    @property
    def width(self) -> int:
        """The columns that it takes."""
        return len(self.pixels[0])

    @property
    def height(self) -> int:
        """The rows of the terminal that it takes."""
        return len(self.pixels) // 2

    def scaled(self, scale: int) -> "Picture":
        """Return the picture, this many times as wide and as tall."""
        rows = ("".join(pixel * scale for pixel in row) for row in self.pixels)
        return Picture(tuple(row for row in rows for _ in range(scale)))

    def shortened(self, height: int) -> "Picture":
        """Return the picture in at most this height, less the rows that add least. Those with eyes stay."""
        rows = list(self.pixels)
        while len(rows) > 2 * height:
            edged = [TRANSPARENT * self.width, *rows, TRANSPARENT * self.width]
            unlike = [sum(map(str.__ne__, upper, lower)) for upper, lower in pairwise(edged)]
            del rows[min(range(len(rows)), key=lambda row: (_INK in rows[row], min(unlike[row : row + 2])))]
        return Picture(tuple(rows))

    def behind(self, front: "Picture", overhang: int) -> "Picture":
        """Return the picture with another in front of its lower right corner, set off by a gap."""
        rows = [row + TRANSPARENT * overhang for row in self.pixels]
        covering = [TRANSPARENT * front.width, *front.pixels]
        for y, pixels in enumerate(covering, len(rows) - len(covering)):
            rows[y] = rows[y][: -len(pixels) - 1] + TRANSPARENT + pixels
        return Picture(tuple(rows))


@cache
def _read(name: str) -> dict[str, Any]:
    return tomli.loads(files("dragonwood_tui.ui.tui.art").joinpath(f"{name}.toml").read_text("utf-8"))


def palette() -> dict[str, str]:
    """Return the colour of each letter, such as "#ffffff"."""
    return _read("palette")


@cache
def pictures_in(file: str) -> dict[str, Picture]:
    """Return the pictures of one of these files, such as "small", by name."""
    return {name: Picture(tuple(rows.split())) for name, rows in _read(file).items()}


def picture_of(subject: Subject, *, large: bool = False) -> Picture:
    """Return the picture of a card, an event, an opponent or the Ladybug, in SMALL_SIZE or LARGE_SIZE.

    A person's portrait is always small.
    """
    if isinstance(subject, ForestCard):
        subject = subject.short
    elif isinstance(subject, Character):
        subject = subject.name
    return pictures_in("people").get(subject) or pictures_in("large" if large else "small")[subject]


def title_picture(width: int) -> Picture:
    """Return the title: 72 columns by 9 rows if that fits this width, and otherwise 38 by 6."""
    titles = pictures_in("title")
    return titles["wide" if titles["wide"].width <= width else "narrow"]


def icon_of(creature: ForestCard) -> Picture:
    """Return the picture of a creature in ICON_SIZE."""
    return pictures_in("icons")[creature.short]


def text_art(card: ForestCard) -> list[str]:
    """Return a Dragonwood card drawn in ASCII, in at most TEXT_ART_SIZE."""
    return list(_read("text")[card.short])
