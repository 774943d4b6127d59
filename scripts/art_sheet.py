"""Draws every picture on one sheet, enlarged and unlabelled, on a dark card and on a light one.

python -m scripts.art_sheet sheet.png [icons] [small] [large] [title]
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageDraw

from dragonwood_tui.ui.tui import themes
from dragonwood_tui.ui.tui.art.pictures import TRANSPARENT, Picture, palette, pictures_in

FILES = ("title", "icons", "small", "large")
_WIDTH, _GAP = 218, 3  # in the pictures' own pixels
_ZOOM = 8


def _placed(files: Sequence[str]) -> list[tuple[int, int, Picture]]:
    """Lay the pictures out like words on a page, with each file starting a new line."""
    placed, bottom = [], 0
    for file in files:
        x, y = _GAP, bottom + _GAP
        for picture in pictures_in(file).values():
            if x + picture.width >= _WIDTH:
                x, y = _GAP, bottom + _GAP
            placed.append((x, y, picture))
            x, bottom = x + picture.width + _GAP, max(bottom, y + len(picture.pixels))
    return placed


def draw_sheet(files: Sequence[str]) -> Image.Image:
    """Draw the pictures of these files twice: in the dark theme, and below that in the light one."""
    placed = _placed(files)
    height = max(y + len(picture.pixels) for _, y, picture in placed) + _GAP
    sheet = Image.new("RGB", (_WIDTH, 2 * height))
    pen = ImageDraw.Draw(sheet)
    for theme, top in (("dark", 0), ("light", height)):
        card = themes.style(theme, "on panel").bgcolor
        assert card
        pen.rectangle((0, top, _WIDTH, top + height), card.name)
        for left, upper, picture in placed:
            for y, row in enumerate(picture.pixels, top + upper):
                for x, pixel in enumerate(row, left):
                    if pixel != TRANSPARENT:
                        pen.point((x, y), palette()[pixel])
    return sheet.resize((sheet.width * _ZOOM, sheet.height * _ZOOM), Image.Resampling.NEAREST)


if __name__ == "__main__":
    path, *chosen = sys.argv[1:] or sys.exit(__doc__)
    draw_sheet(chosen or FILES).save(Path(path))
