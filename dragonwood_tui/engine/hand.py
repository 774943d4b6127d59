# Compiled by mypyc.
"""Sets of Adventurer cards as 60-bit masks: 12 bits a colour, with the number 1 lowest.

A set of *numbers* is 12 bits, small enough to index a table. All the engine's bit tricks are here.

In hot code, a constant in a `range`, a `min` or a conditional is typed as i64, or mypyc would box the result.
"""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.cards import NUMBERS, SCREAM, STOMP, STRIKE

ALL_CARDS: Final = 0xFFFFFFFFFFFFFFF
ALL_NUMBERS: Final = 0xFFF
_ONE_OF_EACH_COLOUR: Final = 0x001001001001001
MAX_DICE: Final[i64] = 6
SPELL_CARDS: Final = 3  # the Dragon Spell is a run of this length, in one colour


def _longest_runs() -> bytes:
    """Build the table of the longest run in each set of numbers."""
    runs = bytearray(ALL_NUMBERS + 1)
    for numbers in range(1, ALL_NUMBERS + 1):
        runs[numbers] = 1 + runs[numbers & (numbers >> 1)]
    return bytes(runs)


_COUNT: Final = bytes([numbers.bit_count() for numbers in range(ALL_NUMBERS + 1)])
_LONGEST_RUN: Final = _longest_runs()


def count_numbers(numbers: i64) -> i64:
    """Count the numbers in a set of numbers."""
    return _COUNT[numbers]


def longest_run(numbers: i64) -> i64:
    """Return the length of the longest run in a set of numbers."""
    return _LONGEST_RUN[numbers]


def in_colour(cards: i64, colour: i64) -> i64:
    """The numbers held in one colour."""
    return (cards >> (NUMBERS * colour)) & ALL_NUMBERS


def of_colour(colour: i64) -> i64:
    """Every card of one colour."""
    return ALL_NUMBERS << (NUMBERS * colour)


def of_numbers(numbers: i64) -> i64:
    """Every card that bears one of these numbers."""
    return numbers * _ONE_OF_EACH_COLOUR


def numbers_in(cards: i64) -> i64:
    """Return the set of numbers that these cards bear, in any colour."""
    return (cards | cards >> 12 | cards >> 24 | cards >> 36 | cards >> 48) & ALL_NUMBERS


def count(cards: i64) -> i64:
    """Count the cards in a mask."""
    cards -= (cards >> 1) & 0x555555555555555
    cards = (cards & 0x333333333333333) + ((cards >> 2) & 0x333333333333333)
    cards = (cards + (cards >> 4)) & 0xF0F0F0F0F0F0F0F
    cards += cards >> 8
    cards += cards >> 16
    return (cards + (cards >> 32)) & 0x7F


def lowest(bits: i64) -> i64:
    """Return the lowest set bit, or 0 if there is none."""
    return bits & -bits


def index_of(one_card: i64) -> i64:
    """Return the index of the card in a one-card mask."""
    return count(one_card - 1)


def first_card(cards: i64) -> i64:
    """The card with the lowest number, and among those the first colour."""
    return lowest(cards & of_numbers(lowest(numbers_in(cards))))


def first_few(cards: i64, many: i64) -> i64:
    """Up to `many` of these cards, by colour and then by number."""
    rest = cards
    while many > 0 and rest:
        rest &= rest - 1
        many -= 1
    return cards ^ rest


def run_starts(numbers: i64, length: i64) -> i64:
    """The numbers at which a run of this length begins."""
    while length > 1:
        numbers &= numbers >> 1
        length -= 1
    return numbers


def run_from(start: i64, length: i64) -> i64:
    """Return the run of `length` numbers that begins at the one-bit set `start`."""
    return (start << length) - start


def one_of_each(cards: i64, numbers: i64, keep: i64) -> i64:
    """Pick a card for each of these numbers: the first colour, avoiding those in `keep` if possible."""
    chosen: i64 = 0
    while numbers:
        copies = cards & of_numbers(lowest(numbers))
        spare = copies & ~keep
        chosen |= lowest(spare if spare else copies)
        numbers &= numbers - 1
    return chosen


def repeated(cards: i64, times: i64) -> i64:
    """The numbers held at least this many times."""
    while times > 1:
        cards = _drop_one_of_each(cards)
        times -= 1
    return numbers_in(cards)


def _drop_one_of_each(cards: i64) -> i64:
    """Remove one card of each number held: the one with the first colour."""
    earlier = (cards & 0xFFFFFFFFFFFF) << 12
    earlier |= (earlier & 0xFFFFFFFFFFFF) << 12
    earlier |= (earlier & 0xFFFFFFFFF) << 24
    return cards & earlier


def strike_size(cards: i64) -> i64:
    """Return the size of the largest playable Strike: the longest run, up to `MAX_DICE`."""
    return min(longest_run(numbers_in(cards)), MAX_DICE)


def stomp_size(cards: i64) -> i64:
    """Return the size of the largest Stomp: the most cards of one number."""
    size: i64 = 0
    while cards:
        cards = _drop_one_of_each(cards)
        size += 1
    return size


def scream_size(cards: i64) -> i64:
    """Return the size of the largest playable Scream: the most cards of one colour, up to `MAX_DICE`."""
    return min(largest_colour(cards), MAX_DICE)


def largest_colour(cards: i64) -> i64:
    """Return the most cards of one colour."""
    # A population count of all five colours at once, each in its own 12 bits.
    cards -= (cards >> 1) & 0x555555555555555
    cards = (cards & 0x333333333333333) + ((cards >> 2) & 0x333333333333333)
    cards += (cards >> 4) + (cards >> 8)
    first = max(cards & 15, (cards >> 12) & 15)
    second = max((cards >> 24) & 15, (cards >> 36) & 15)
    return max(max(first, second), (cards >> 48) & 15)


def group_size(cards: i64, attack: i64) -> i64:
    """The size of the largest playable group for a Strike, Stomp or Scream."""
    if attack == STRIKE:
        return strike_size(cards)
    return stomp_size(cards) if attack == STOMP else scream_size(cards)


def largest_group(cards: i64, attack: i64) -> i64:
    """The largest playable group. Among equals: the lowest numbers or first colour, and the first cards."""
    size = group_size(cards, attack)
    if attack == STRIKE:
        return one_of_each(cards, run_from(lowest(run_starts(numbers_in(cards), size)), size), 0)
    if attack == STOMP:
        return cards & of_numbers(lowest(repeated(cards, size)))
    colour: i64 = 0
    while count_numbers(in_colour(cards, colour)) < size:
        colour += 1
    return first_few(cards & of_colour(colour), size)


def forms(cards: i64, attack: i64, *, wild: bool) -> bool:
    """Whether all these cards, and a wild one if there is one, show the pattern of an attack."""
    if not cards:
        return wild
    numbers = numbers_in(cards)
    if attack == STOMP:
        return numbers == lowest(numbers)
    one_colour = cards & ~of_colour(index_of(lowest(cards)) // NUMBERS) == 0
    if attack == SCREAM:
        return one_colour
    size = count(cards)
    if count_numbers(numbers) != size:
        return False
    if attack == STRIKE:
        return numbers & ~run_from(lowest(numbers), size + 1 if wild else size) == 0
    return one_colour and size == SPELL_CARDS and longest_run(numbers) == SPELL_CARDS and not wild


def subsets(cards: i64) -> list[int]:
    """List every subset of a mask, the empty one included."""
    found: list[int] = [0]
    subset = cards
    while subset:
        found.append(subset)
        subset = (subset - 1) & cards
    return found
