"""Where each part of the table goes in a window of some size. It knows no rule, and draws nothing.

From the top: the header, the Landscape, the players, the log, and the tray, which holds all that the viewer
decides with. In a large window the log goes beside the tray.
"""

from dataclasses import dataclass
from math import ceil

from textual.geometry import Region

from dragonwood_tui.engine.board import HAND_LIMIT, LANDSCAPE_SIZE

WIDE = 80  # columns from which five cards fit side by side
_NARROWEST, _LOWEST_NARROW, _LOWEST = 40, 20, 16
NEEDS = f"{_NARROWEST}x{_LOWEST_NARROW} or {WIDE}x{_LOWEST}"

# Heights of a Landscape card: without a frame, with text art, and with a picture.
TILE, TALL_TILE = 2, 4
SMALL_CARD, TEXT_CARD = 7, 10
PICTURE_CARD, LARGE_PICTURE_CARD = 12, 16
# Heights of a card in the hand.
FLAT_HAND, LOW_HAND, SMALL_HAND, LARGE_HAND = 2, 3, 4, 6
# Columns for a card in the hand, with the gap after it: to spell out its colour, and to be tapped at all.
CARD_PITCH, TIGHT_CARD_PITCH = 7, 4
ATTACK_ROWS, ATTACK_AND_BUTTON_ROWS = 2, 3
PANEL = 7  # the height of a player's panel: a title above a portrait
TILES = LANDSCAPE_SIZE + 1  # the last is a legend

_MAX_WIDTH, _MAX_HEIGHT = 160, 45
_MARGIN = 1  # columns on each side of a large table
_PICTURES_FROM, _LARGE_PICTURES_FROM = 90, 135  # columns
_SIDE_LOG_FROM, _SIDE_LOG_ROWS_FROM = 120, 27  # the size from which the log goes beside the tray
_THREE_TILES_FROM = 75  # columns
PROMPT_ROWS = 2  # kept for the prompt in a wide window. A longer one borrows from the log
_MIN_MIDDLE = 5  # rows for the players, the log and the prompt
_LOG_ROWS = 2  # that the log keeps before any card grows large


def fits(width: int, height: int) -> bool:
    """Whether a terminal of this size can be played in."""
    return width >= _NARROWEST and height >= (_LOWEST if width >= WIDE else _LOWEST_NARROW)


@dataclass(frozen=True)
class Layout:
    """The region of each part of the table."""

    header: Region
    landscape: Region
    card_height: int
    middle: Region  # the prompt, below the players and the log unless those have regions of their own
    controls: Region  # the attacks and the buttons
    hand: Region
    players: Region | None = None
    side_log: Region | None = None


class _Rows:
    """The rows that no part of the table has yet."""

    def __init__(self, spare: int) -> None:
        self.spare = spare

    def grow(self, height: int, *larger: int) -> int:
        """Return the largest of these heights that the spare rows allow, and use those rows up."""
        best = max([height, *(each for each in larger if each - height <= self.spare)])
        self.spare -= best - height
        return best


def tile_columns(width: int) -> int:
    """Return how many Landscape tiles go side by side in this width."""
    return 3 if width >= _THREE_TILES_FROM else 2


def lay_out(width: int, height: int, seats: int, items: int, *, pictures: bool) -> Layout:
    """Divide a window among the parts of the table. Each starts at its smallest, and grows if there is room.

    `height` leaves out the key line, and `items` counts the hand's cards and one-use enhancements.
    """
    used_width, used_height = min(width, _MAX_WIDTH), min(height, _MAX_HEIGHT)
    whole = Region((width - used_width) // 2, (height - used_height) // 2, used_width, used_height)
    header, body = whole.split_horizontal(1)
    if body.width >= _SIDE_LOG_FROM and body.height >= _SIDE_LOG_ROWS_FROM:
        return _large(header, body, seats, pictures=pictures)
    if body.width >= WIDE:
        return _wide(header, body, seats, pictures=pictures)
    return _narrow(header, body, seats, items)


def _illustrated_card(width: int, *, pictures: bool) -> int:
    return PICTURE_CARD if pictures and width >= _PICTURES_FROM else TEXT_CARD


def _stack(area: Region, *heights: int) -> list[Region]:
    """Cut regions of these heights from the top of an area."""
    return [Region(area.x, area.y + sum(heights[:n]), area.width, rows) for n, rows in enumerate(heights)]


def _stacked_layout(
    header: Region, body: Region, card: int, landscape: int, controls: int, hand: int
) -> Layout:
    top, *rest = _stack(body, landscape, body.height - landscape - controls - hand, controls, hand)
    return Layout(header, top, card, *rest)


def _narrow(header: Region, body: Region, seats: int, items: int) -> Layout:
    """A phone's layout. The hand has first call on spare rows."""
    tile_rows = TILES // tile_columns(body.width)
    hand = FLAT_HAND * max(1, ceil(items / (body.width // TIGHT_CARD_PITCH)))
    rows = _Rows(body.height - tile_rows * TILE - ATTACK_ROWS - hand - _MIN_MIDDLE - 1)
    hand_rows = ceil(max(items, HAND_LIMIT) / (body.width // CARD_PITCH))
    hand = rows.grow(hand, hand_rows * FLAT_HAND)
    rows.spare -= seats - 1
    hand = rows.grow(hand, hand_rows * LOW_HAND)
    landscape = rows.grow(tile_rows * TILE, tile_rows * TALL_TILE)
    rows.spare -= _LOG_ROWS
    hand = rows.grow(hand, hand_rows * SMALL_HAND)
    return _stacked_layout(header, body, landscape // tile_rows, landscape, ATTACK_ROWS, hand)


def _wide(header: Region, body: Region, seats: int, *, pictures: bool) -> Layout:
    """An ordinary terminal's layout."""
    tiles = TILES // tile_columns(body.width) * TILE
    rows = _Rows(body.height - tiles - ATTACK_ROWS - FLAT_HAND - _MIN_MIDDLE)
    landscape = rows.grow(tiles, SMALL_CARD)
    hand = rows.grow(FLAT_HAND, SMALL_HAND)
    controls = rows.grow(ATTACK_ROWS, ATTACK_AND_BUTTON_ROWS)
    rows.spare -= seats + _LOG_ROWS + PROMPT_ROWS - _MIN_MIDDLE
    if landscape == SMALL_CARD:
        landscape = rows.grow(landscape, _illustrated_card(body.width, pictures=pictures))
        hand = rows.grow(hand, LARGE_HAND)
    return _stacked_layout(header, body, TILE if landscape == tiles else landscape, landscape, controls, hand)


def _large(header: Region, body: Region, seats: int, *, pictures: bool) -> Layout:
    """A large window's layout, in which the players have panels if there are rows for them."""
    card = _illustrated_card(body.width, pictures=pictures)
    rows = _Rows(body.height - card - seats - PROMPT_ROWS - ATTACK_AND_BUTTON_ROWS - LARGE_HAND)
    players = rows.grow(seats, PANEL)
    if pictures and body.width >= _LARGE_PICTURES_FROM and players == PANEL:
        card = rows.grow(card, LARGE_PICTURE_CARD)
    above_tray, above_players = rows.grow(0, 1), rows.grow(0, 1)
    controls = rows.grow(ATTACK_AND_BUTTON_ROWS, ATTACK_AND_BUTTON_ROWS + 1)
    above_cards, above_hand = rows.grow(0, 1), rows.grow(0, 1)
    prompt = rows.grow(PROMPT_ROWS, PROMPT_ROWS + 1)
    hand = rows.grow(LARGE_HAND, LARGE_HAND + 1) + above_hand + rows.grow(0, 1)
    prompt += rows.spare
    body = body.shrink((0, _MARGIN, 0, _MARGIN))
    tray_rows = prompt + controls + hand
    _, top, _, seating, _, bottom = _stack(
        body, above_cards, card, above_players, players, above_tray, tray_rows
    )
    tray, log = bottom.split_vertical(max(WIDE + 2, bottom.width * 2 // 3))
    middle, controls_area, hand_area = _stack(tray, prompt, controls, hand)
    return Layout(header, top, card, middle, controls_area, hand_area, seating, log.shrink((0, 0, 0, 1)))
