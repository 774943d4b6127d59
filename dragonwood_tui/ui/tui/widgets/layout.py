"""Where each part of the table goes in a window of some size. It knows no rule, and draws nothing."""

from dataclasses import dataclass

from textual.geometry import Region

WIDE = 80  # columns from which five cards fit side by side
_NARROWEST, _LOWEST_NARROW, _LOWEST = 40, 20, 16
NEEDS = f"{_NARROWEST}x{_LOWEST_NARROW} or {WIDE}x{_LOWEST}"

TILE, TALL_TILE, SMALL_CARD, LARGE_CARD = 2, 4, 7, 12  # heights of a Landscape card
FLAT_HAND, BOXED_HAND, LARGE_HAND = 2, 4, 7  # and of a card in the hand
CARD_WIDTH, BOXED_CARD_WIDTH, BOOST_WIDTH = 4, 6, 8  # the least for each, which a finger can still hit
STRIP = 2  # the height of the attacks and buttons, when they share one row

_MAX_WIDTH, _MAX_HEIGHT = 170, 48
_SIDE_LOG_FROM = 120


def fits(width: int, height: int) -> bool:
    """Whether a terminal of this size can be played in."""
    return width >= _NARROWEST and height >= (_LOWEST if width >= WIDE else _LOWEST_NARROW)


@dataclass(frozen=True)
class Layout:
    header: Region
    landscape: Region
    card_height: int
    middle: Region  # the players, the log, the dice and the prompt
    attacks: Region
    hand: Region
    hand_height: int  # of one card
    side_log: Region | None


def tile_columns(width: int) -> int:
    return 3 if width >= 75 else 2


def lay_out(width: int, height: int, seats: int, kinds: int, cards: int, boosts: int) -> Layout:
    """`height` leaves out the key line. Each part starts at its smallest, and grows while there is room."""
    used_width, used_height = min(width, _MAX_WIDTH), min(height, _MAX_HEIGHT)
    body = Region((width - used_width) // 2, 1 + (height - used_height) // 2, used_width, used_height - 1)
    side_log = None
    if used_width >= _SIDE_LOG_FROM:
        main = 5 * min(22, (used_width - 34) // 5)
        side_log = Region(body.x + main + 2, body.y, used_width - main - 3, body.height)
        body = Region(body.x + 1, body.y, main, body.height)
    wide, tile_rows = body.width >= WIDE, 6 // tile_columns(body.width)
    hand_rows = max(
        1, -(-(cards * CARD_WIDTH + boosts * CARD_WIDTH) // (body.width // CARD_WIDTH * CARD_WIDTH))
    )
    landscape, card_height, hand_height, attacks = tile_rows * TILE, TILE, FLAT_HAND, STRIP
    # What the middle needs: the players, and lines for the prompt and the news.
    spare = body.height - landscape - hand_rows * FLAT_HAND - attacks - (5 if wide else seats + 5)

    def afford(rows: int) -> bool:
        nonlocal spare
        enough = spare >= rows
        spare -= rows if enough else 0
        return enough

    if wide and afford(SMALL_CARD - landscape):
        landscape = card_height = SMALL_CARD
    elif not wide and afford(tile_rows * (TALL_TILE - TILE)):
        landscape, card_height = tile_rows * TALL_TILE, TALL_TILE
    if cards * BOXED_CARD_WIDTH + boosts * BOOST_WIDTH <= body.width and afford(BOXED_HAND - FLAT_HAND):
        hand_height = BOXED_HAND
    if card_height == SMALL_CARD and afford(kinds - STRIP):
        attacks = kinds
    spare -= seats  # anything larger must leave each player a line
    if card_height == SMALL_CARD and afford(LARGE_CARD - SMALL_CARD + 1):
        landscape = card_height = LARGE_CARD
    if hand_height == BOXED_HAND and afford(LARGE_HAND - BOXED_HAND):
        hand_height = LARGE_HAND
    gap = int(afford(10))
    hand = hand_height * (hand_rows if hand_height == FLAT_HAND else 1)
    top, rest = body.split_horizontal(landscape)
    rest, bottom = rest.split_horizontal(rest.height - hand)
    middle, strip = rest.split_horizontal(rest.height - attacks)
    middle = middle.shrink((gap, 0, gap, 0))
    return Layout(Region(0, 0, width, 1), top, card_height, middle, strip, bottom, hand_height, side_log)
