"""Where each part of the table goes in a window of some size. It knows no rule, and draws nothing."""

from dataclasses import dataclass
from math import ceil

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE

WIDE = 80  # columns from which five cards fit side by side
_NARROWEST, _LOWEST_NARROW, _LOWEST = 40, 20, 16
NEEDS = f"{_NARROWEST}x{_LOWEST_NARROW} or {WIDE}x{_LOWEST}"

TILE, TALL_TILE, SMALL_CARD, LARGE_CARD = 2, 4, 7, 12  # heights of a Landscape card
FLAT_HAND, BOXED_HAND, LARGE_HAND = 2, 4, 7  # and of a card in the hand
CARD_WIDTH, BOXED_CARD_WIDTH, BOOST_WIDTH = 4, 6, 8  # the least widths that are still easy to tap
STRIP = 2  # the height of the attacks and buttons, when they share one row
TILES = LANDSCAPE_SIZE + 1  # the last is a legend

_MAX_WIDTH, _MAX_HEIGHT = 170, 48
_SIDE_LOG_FROM = 120  # columns from which the log goes beside the table
_MIN_SIDE_LOG = 34  # columns kept for it, margins included
_MAX_LANDSCAPE_CARD_WIDTH = 22
_THREE_TILES_FROM = 75  # columns
_MIN_MIDDLE = 5  # rows for the prompt and the log, and in a wide window for the players too
_GAPS_FROM = 10  # spare rows from which the middle gets a blank row above and below


def fits(width: int, height: int) -> bool:
    """Whether a terminal of this size can be played in."""
    return width >= _NARROWEST and height >= (_LOWEST if width >= WIDE else _LOWEST_NARROW)


@dataclass(frozen=True)
class Layout:
    """The region of each part of the table."""

    header: Region
    landscape: Region
    card_height: int
    middle: Region  # the players, the log, the dice and the prompt
    attacks: Region
    hand: Region
    hand_height: int  # of one card
    side_log: Region | None


def tile_columns(width: int) -> int:
    """Return how many Landscape tiles go side by side in this width."""
    return 3 if width >= _THREE_TILES_FROM else 2


def lay_out(width: int, height: int, seats: int, kinds: int, cards: int, boosts: int) -> Layout:
    """Divide a window among the parts of the table. Each starts at its smallest, and grows while there is
    room.

    `height` leaves out the key line. `kinds` counts the kinds of attack, and `cards` and `boosts` count the
    hand's cards and one-use enhancements.
    """
    used_width, used_height = min(width, _MAX_WIDTH), min(height, _MAX_HEIGHT)
    body = Region((width - used_width) // 2, 1 + (height - used_height) // 2, used_width, used_height - 1)
    side_log = None
    if used_width >= _SIDE_LOG_FROM:
        main = LANDSCAPE_SIZE * min(_MAX_LANDSCAPE_CARD_WIDTH, (used_width - _MIN_SIDE_LOG) // LANDSCAPE_SIZE)
        side_log = Region(body.x + main + 2, body.y, used_width - main - 3, body.height)
        body = Region(body.x + 1, body.y, main, body.height)
    wide, tile_rows = body.width >= WIDE, TILES // tile_columns(body.width)
    hand_rows = max(1, ceil((cards + boosts) / (body.width // CARD_WIDTH)))
    landscape, card_height, hand_height, attacks = tile_rows * TILE, TILE, FLAT_HAND, STRIP
    least_middle = _MIN_MIDDLE if wide else _MIN_MIDDLE + seats
    spare = body.height - landscape - hand_rows * FLAT_HAND - attacks - least_middle

    def take_rows(rows: int) -> bool:
        """Use up this many spare rows if there are enough, and say whether there were."""
        nonlocal spare
        enough = spare >= rows
        spare -= rows if enough else 0
        return enough

    if wide and take_rows(SMALL_CARD - landscape):
        landscape = card_height = SMALL_CARD
    elif not wide and take_rows(tile_rows * (TALL_TILE - TILE)):
        landscape, card_height = tile_rows * TALL_TILE, TALL_TILE
    if cards * BOXED_CARD_WIDTH + boosts * BOOST_WIDTH <= body.width and take_rows(BOXED_HAND - FLAT_HAND):
        hand_height = BOXED_HAND
    if card_height == SMALL_CARD and take_rows(kinds - STRIP):
        attacks = kinds
    spare -= seats  # anything larger must leave each player a line
    if card_height == SMALL_CARD and take_rows(LARGE_CARD - SMALL_CARD + 1):
        landscape = card_height = LARGE_CARD
    if hand_height == BOXED_HAND and take_rows(LARGE_HAND - BOXED_HAND):
        hand_height = LARGE_HAND
    gap = 1 if take_rows(_GAPS_FROM) else 0
    hand = hand_height * (hand_rows if hand_height == FLAT_HAND else 1)
    top, rest = body.split_horizontal(landscape)
    rest, bottom = rest.split_horizontal(rest.height - hand)
    middle, strip = rest.split_horizontal(rest.height - attacks)
    middle = middle.shrink((gap, 0, gap, 0))
    return Layout(Region(0, 0, width, 1), top, card_height, middle, strip, bottom, hand_height, side_log)
