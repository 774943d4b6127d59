"""The pictures as data: that everything has its own, in the right size and in the palette."""

from itertools import combinations

import pytest

from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.ui.terminal.palette import reduce_colours
from dragonwood_tui.ui.tui.art.pictures import (
    ICON_SIZE,
    LARGE_SIZE,
    SMALL_SIZE,
    TEXT_ART_SIZE,
    TRANSPARENT,
    icon_of,
    palette,
    picture_of,
    pictures_in,
    text_art,
    title_picture,
)
from dragonwood_tui.ui.tui.themes import PALETTES
from dragonwood_tui.words.cast import CAST
from dragonwood_tui.words.reactions import LADYBUG
from scripts.art_sheet import FILES, draw_sheet

CARDS = list({card.name: card for card in STANDARD_DECK.cards}.values())
SUBJECTS = [*CARDS, LADYBUG, *CAST.values()]


@pytest.mark.parametrize(("file", "size"), [("small", SMALL_SIZE), ("large", LARGE_SIZE)])
def test_every_card_event_and_opponent_has_a_picture_unlike_any_other(file, size):
    pictures = [picture_of(subject, large=file == "large") for subject in SUBJECTS]
    assert len(pictures) == len(pictures_in(file)) == 25 + 4 + 1 + 7
    assert {(picture.width, picture.height) for picture in pictures} == {size}
    for one, other in combinations(["".join(picture.pixels) for picture in pictures], 2):
        assert sum(a != b for a, b in zip(one, other, strict=True)) > len(one) / 4


@pytest.mark.parametrize("file", FILES)
def test_pictures_are_rectangles_of_whole_cells_in_the_palette(file):
    for name, picture in pictures_in(file).items():
        assert [len(row) for row in picture.pixels] == [picture.width] * 2 * picture.height, name
        assert set("".join(picture.pixels)) <= {TRANSPARENT, *palette()}, name


def test_the_colours_stay_distinct_on_a_terminal_with_256():
    codes = ["\x1b[38;2;{};{};{}m".format(*bytes.fromhex(colour[1:])) for colour in palette().values()]
    assert len({reduce_colours(code, 256) for code in codes}) == len(codes) <= 40


@pytest.mark.parametrize(("room", "size"), [(40, (38, 6)), (71, (38, 6)), (72, (72, 9)), (200, (72, 9))])
def test_the_title_fits_its_room(room, size):
    title = title_picture(room)
    assert (title.width, title.height) == size


def test_every_creature_and_enhancement_has_its_own_text_art():
    drawings = {tuple(text_art(card)) for card in CARDS if not card.event}
    assert len(drawings) == 25 and {len(lines) for lines in drawings} == {TEXT_ART_SIZE[1]}
    assert all(line.isascii() and len(line) <= TEXT_ART_SIZE[0] for lines in drawings for line in lines)


def test_the_sheet_shows_every_colour_on_two_backgrounds():
    sheet = draw_sheet(FILES)
    shown = {"#" + bytes(colour).hex() for _, colour in sheet.getcolors()}
    assert shown == {*palette().values(), *(PALETTES[theme]["panel"] for theme in PALETTES)}


def test_every_creature_has_an_icon_of_its_own():
    icons = [icon_of(card) for card in CARDS if card.creature]
    assert len(set(icons)) == 16 and {(icon.width, icon.height) for icon in icons} == {ICON_SIZE}
