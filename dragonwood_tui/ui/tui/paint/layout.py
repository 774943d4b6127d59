"""Where each part of the table goes in a window of some size. It knows no rule, and draws nothing.

From the top: the header, the Landscape, the players, the log, the prompt and the hand. The table is
designed for 80x24, where every part has its ordinary size. Other windows shrink or grow it from there.
"""

from dataclasses import dataclass
from math import ceil

from textual.geometry import Region

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.ui.tui.art.pictures import ICON_SIZE, LARGE_SIZE, SMALL_SIZE

WIDE = 80  # columns from which five cards fit side by side
_NARROWEST, _LOWEST_NARROW, _LOWEST = 40, 20, 16
NEEDS = f"{_NARROWEST}x{_LOWEST_NARROW} or {WIDE}x{_LOWEST}"

# The heights of a Landscape card: a title and three values, with no picture, a small one or a large one.
BARE_CARD = 4
CARD, LARGE_CARD = BARE_CARD + SMALL_SIZE[1], BARE_CARD + 1 + LARGE_SIZE[1]
# The heights of a row of the hand. All but the first have a spare row, into which a chosen card rises.
FLAT_HAND, LOW_HAND, HAND, LARGE_HAND = 2, 3, 5, 7
PROMPT_ROWS = 2  # kept for the prompt in a wide window. A longer one borrows from the log

MAX_WIDTH, _MAX_LOG_ROWS = 134, 8
_NARROW_PROMPT_ROWS = 4
_NARROW_SEAT, WIDE_SEAT = 19, 36  # columns for a player: at least, and to have their figures on one line
_NARROW_CARDS_ACROSS = 3


def fits(width: int, height: int) -> bool:
    """Whether a terminal of this size can be played in."""
    return width >= _NARROWEST and height >= (_LOWEST if width >= WIDE else _LOWEST_NARROW)


@dataclass(frozen=True)
class Layout:
    """The region of each part of the table."""

    header: Region
    headings: Region  # of the Landscape's columns, if it is a list. Otherwise it has no height
    cards: list[Region]
    seats: list[Region]
    messages: Region  # the log, and under it the prompt
    hand: Region


class _Rows:
    """The rows that no part of the table has yet."""

    def __init__(self, spare: int) -> None:
        self.spare = spare

    def grow(self, height: int, *larger: int, times: int = 1) -> int:
        """Return the largest of these heights that the spare rows allow `times` over, and use those rows."""
        best = max([height, *(each for each in larger if (each - height) * times <= self.spare)])
        self.spare -= (best - height) * times
        return best


def lay_out(width: int, height: int, seats: int, *, pictures: bool, open_hands: bool) -> Layout:
    """Divide a window, less its key line. Each part starts at its smallest, and grows if there is room."""
    left, width = max(0, width - MAX_WIDTH) // 2, min(width, MAX_WIDTH)
    wide = width >= WIDE
    seats_across = seats if (width + 1) // seats > _NARROW_SEAT else 2
    seat_rows, roomy_seats = ceil(seats / seats_across), (width + 1) // seats_across > WIDE_SEAT
    hand_rows, prompt = (1, PROMPT_ROWS) if wide else (2, _NARROW_PROMPT_ROWS)
    landscape = BARE_CARD if wide else 1 + LANDSCAPE_SIZE
    rows = _Rows(height - 1 - landscape - seat_rows - 1 - prompt - hand_rows * FLAT_HAND)

    for_hands = (1 if roomy_seats else 2) if open_hands else 0
    seat = rows.grow(1, 2, 1 + for_hands, times=seat_rows)
    log = rows.grow(1, 2)
    hand = rows.grow(FLAT_HAND, LOW_HAND, times=hand_rows)
    if wide:
        across, landscape = LANDSCAPE_SIZE, rows.grow(landscape, BARE_CARD + 1, CARD)
    else:
        has_cards = width + 1 >= _NARROW_CARDS_ACROSS * (SMALL_SIZE[0] + 1)
        landscape = rows.grow(landscape, 1 + 2 * LANDSCAPE_SIZE, 2 * CARD + 1 if has_cards else 0)
        across = _NARROW_CARDS_ACROSS if landscape > 2 * CARD else 1
    hand = rows.grow(hand, HAND, times=hand_rows)
    words = (2 if roomy_seats else 3) + for_hands
    seat = rows.grow(seat, *range(seat, words + 1), times=seat_rows)
    above_seats = rows.grow(0, 1)
    if pictures and seat == words:
        seat = rows.grow(seat, words + ICON_SIZE[1], times=seat_rows)
    log = rows.grow(log, 3)
    if pictures and seat > words:
        seat = rows.grow(seat, SMALL_SIZE[1], times=seat_rows)  # for a portrait
    under_seats = rows.grow(0, 1)
    if wide and pictures and landscape == CARD and width + 1 >= LANDSCAPE_SIZE * (LARGE_SIZE[0] + 1):
        landscape = rows.grow(landscape, LARGE_CARD)
    above_cards = rows.grow(0, 1)
    log = rows.grow(log, 4)
    hand = rows.grow(hand, LARGE_HAND, times=hand_rows)
    above_hand = rows.grow(0, 1)
    log = rows.grow(log, *range(log, _MAX_LOG_ROWS + 1))

    heights = [1, above_cards, landscape, above_seats, seat * seat_rows, under_seats, log + prompt]
    heights += [above_hand, hand * hand_rows]
    header, _, top, _, seating, _, messages, _, bottom = (
        Region(left, rows.spare // 2 + sum(heights[:n]), width, each) for n, each in enumerate(heights)
    )
    headings, top = top.split_horizontal(1 if across == 1 else 0)
    cards = _tiles(top, LANDSCAPE_SIZE, across, row_gap=int(across == _NARROW_CARDS_ACROSS))
    return Layout(header, headings, cards, _tiles(seating, seats, seats_across), messages, bottom)


def _tiles(area: Region, count: int, across: int, row_gap: int = 0) -> list[Region]:
    """Cut an area into equal tiles, with a column between each two."""
    pitch, row_pitch = (area.width + 1) // across, (area.height + row_gap) // ceil(count / across)
    x = area.x + (area.width + 1 - pitch * across) // 2
    return [
        Region(x + n % across * pitch, area.y + n // across * row_pitch, pitch - 1, row_pitch - row_gap)
        for n in range(count)
    ]
