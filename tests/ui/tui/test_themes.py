"""The colours stay apart: on terminals with 256 or 16, and for those who cannot tell red from green."""

from itertools import combinations
from math import dist

import numpy as np
import pytest
from rich.color import Color

from dragonwood_tui.ui.terminal.palette import reduce_colours
from dragonwood_tui.ui.tui.art.pictures import palette
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.themes import PALETTES, style

# How each kind of eye sees linear RGB, after Machado, Oliveira and Fernandes (2009).
VISION = {
    "usual": np.eye(3),
    "no red": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "no green": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.01182, 0.04294, 0.968881],
    ],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
FACES = [*"ROGBP", "call"]  # the cards, and the selection
WORDS = [*"rogbp", "text"]  # the cards' names in running text


def xyz(colour, vision="usual"):
    shares = np.array(Color.parse(colour).get_truecolor()) / 255
    linear = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return TO_XYZ @ np.clip(VISION[vision] @ linear, 0, 1) / TO_XYZ.sum(axis=1)


def lab(colour, vision):
    x, y, z = (
        each ** (1 / 3) if each > 0.008856 else 7.787 * each + 16 / 116 for each in xyz(colour, vision)
    )
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def contrast(one, other):
    darker, lighter = sorted(xyz(each)[1] + 0.05 for each in (one, other))
    return lighter / darker


def code(colour, colours, layer=38):
    return reduce_colours("\x1b[{};2;{};{};{}m".format(layer, *Color.parse(colour).get_truecolor()), colours)


def test_every_colour_is_one_of_the_256():
    exact = {Color.from_ansi(number).get_truecolor().hex for number in range(16, 256)}
    assert {*PALETTES["dark"].values(), *PALETTES["light"].values(), *palette().values()} <= exact


@pytest.mark.parametrize("theme", PALETTES)
@pytest.mark.parametrize("vision", VISION)
@pytest.mark.parametrize(("names", "least"), [([*FACES, "felt", "text"], 20), (WORDS, 15)])
def test_the_suits_the_selection_and_the_text_stay_apart(theme, vision, names, least):
    for one, other in combinations(names, 2):
        assert dist(lab(PALETTES[theme][one], vision), lab(PALETTES[theme][other], vision)) >= least, (
            one,
            other,
        )


@pytest.mark.parametrize("theme", PALETTES)
@pytest.mark.parametrize("names", [[*FACES, "felt", "text"], [*WORDS, "felt"]])
def test_they_stay_apart_in_16_colours(theme, names):
    assert len({code(PALETTES[theme][name], 16) for name in names}) == len(names)


@pytest.mark.parametrize("theme", PALETTES)
def test_all_text_can_be_read(theme):
    tones = [*WORDS, "muted", "gold", "good", "bad", "enhancement", "talk"]
    styles = [f"{tone} on {paper}" for tone in tones for paper in ("felt", "panel")]
    styles += [Grid(0, 0, pictures=True).solid(colour) for colour in (*"ROGBPE", "moss")]
    for words in styles:
        ink, paper = style(theme, words).color.name, style(theme, words).bgcolor.name
        assert contrast(ink, paper) >= 3, words
        assert int(code(ink, 16)[2:-1]) + 10 != int(code(paper, 16, 48)[2:-1]), words
