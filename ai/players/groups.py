# Compiled by mypyc.
"""Finds the groups in a hand, and the cards that would extend them. Only the bots and the coach need this."""

from mypy_extensions import i64

from dragonwood_tui.engine.cards import COLOUR_COUNT, NUMBERS, STOMP, STRIKE
from dragonwood_tui.engine.hand import (
    ALL_NUMBERS,
    MAX_DICE,
    count,
    count_numbers,
    first_few,
    forms,
    in_colour,
    index_of,
    largest_colour,
    longest_run,
    lowest,
    numbers_in,
    of_colour,
    of_numbers,
    one_of_each,
    repeated,
    run_from,
    run_starts,
    stomp_size,
    strike_size,
)


def improvers(hand: i64, kind: i64, size: i64) -> i64:
    """The cards that would make a group larger than `size`, the hand's largest."""
    if kind == STOMP:
        return of_numbers(repeated(hand, size))
    if kind == STRIKE:
        numbers = numbers_in(hand)
        found: i64 = 0
        for below in range(size + 1):  # the new number has `below` held numbers under it, and the rest above
            fits: i64 = ALL_NUMBERS
            if below:
                fits &= run_starts(numbers, below) << below
            if below < size:
                fits &= run_starts(numbers, size - below) >> 1
            found |= fits
        return of_numbers(found & ~numbers)
    cards: i64 = 0
    for colour in range(COLOUR_COUNT):
        if count_numbers(in_colour(hand, colour)) >= size:
            cards |= of_colour(colour)
    return cards


def anchors(hand: i64, kind: i64, size: i64, *, wild: bool) -> i64:
    """Return a mask of where the hand has a group of this size: by run start, number or colour."""
    if kind == STOMP:
        return repeated(hand, size)
    numbers = numbers_in(hand)
    if kind == STRIKE and not wild:
        return run_starts(numbers, size)
    found: i64 = 0
    for place in range(NUMBERS - size if kind == STRIKE else COLOUR_COUNT):
        held = numbers & run_from(1 << place, size + 1) if kind == STRIKE else in_colour(hand, place)
        if count_numbers(held) >= size:
            found |= 1 << place
    return found


def group_at(hand: i64, kind: i64, size: i64, anchor: i64, keep: i64, *, wild: bool) -> i64:
    """Return the cards of the group at one bit of `anchors`, avoiding those in `keep` if possible."""
    if kind == STRIKE:
        numbers = numbers_in(hand) & run_from(anchor, size + 1 if wild else size)
        return one_of_each(hand, first_few(numbers, size), keep)
    pool = hand & (of_numbers(anchor) if kind == STOMP else of_colour(count_numbers(anchor - 1)))
    spare = first_few(pool & ~keep, size)
    return spare | first_few(pool & keep, size - count(spare))


def every_group(hand: i64, kind: i64, size: i64, *, wild: bool) -> list[int]:
    """List, as masks, the ways to play a Strike, Stomp or Scream with `size` cards. Some may be repeated."""
    if not size:
        return [0]
    found: list[int] = []
    places = anchors(hand, kind, size, wild=wild)
    while places:
        anchor = lowest(places)
        places ^= anchor
        if kind == STRIKE:
            pool = hand & of_numbers(run_from(anchor, size + 1 if wild else size))
        else:
            pool = hand & (of_numbers(anchor) if kind == STOMP else of_colour(count_numbers(anchor - 1)))
        cards = pool
        while cards:
            if count(cards) == size and (kind != STRIKE or size == 1 or forms(cards, kind, wild=wild)):
                found.append(cards)
            cards = (cards - 1) & pool
    return found


def largest_with_wild(hand: i64) -> i64:
    """Return the most cards that a Strike can play when the Charmed Potion may fill a gap."""
    size = strike_size(hand)
    while size < MAX_DICE and anchors(hand, STRIKE, size + 1, wild=True):
        size += 1
    return size


def same_run(hand: i64, card: i64) -> i64:
    """Return the length of the run that a card of the hand is in."""
    held, number = numbers_in(hand), numbers_in(card)
    while number >> 1 & held:
        number >>= 1
    return count_numbers(held & ~(held + number) & -number)


def same_number(hand: i64, card: i64) -> i64:
    """Count the cards of the hand that have this one's number."""
    return count(hand & of_numbers(numbers_in(card)))


def same_colour(hand: i64, card: i64) -> i64:
    """Count the cards of the hand that have this one's colour."""
    return count_numbers(in_colour(hand, index_of(card) // NUMBERS))


def merit_of_parting(hand: i64, cards: i64) -> i64:
    """Rate parting with some cards, for a bot with no weights. Higher is better.

    First comes leaving the largest run, set and colour, added together, and then the largest colour. Then
    comes parting with the cards whose own three groups are the smallest, and then with the lowest numbers.
    """
    rest = hand ^ cards
    colour = largest_colour(rest)
    merit = (longest_run(numbers_in(rest)) + stomp_size(rest) + colour) << 20 | colour << 16
    while cards:
        card = lowest(cards)
        cards ^= card
        merit -= (same_run(hand, card) + same_number(hand, card) + same_colour(hand, card)) << 7
        merit -= count_numbers(numbers_in(card) - 1)
    return merit


def largest_broken(hand: i64, cards: i64) -> i64:
    """Return the size of the largest run, set or colour that playing `cards` would split, or 0 if none.

    A group is not split if it is played whole, or if a run keeps another card of each number played.
    """
    largest: i64 = 0
    played, held = numbers_in(cards), numbers_in(hand)
    lost = held & ~numbers_in(hand ^ cards)
    while held:
        run = held & ~(held + lowest(held))
        held ^= run
        if run & lost:
            largest = _larger_if_split(largest, count_numbers(run), count_numbers(run & played))
    while played:
        copies = of_numbers(lowest(played))
        played &= played - 1
        largest = _larger_if_split(largest, count(hand & copies), count(cards & copies))
    for colour in range(COLOUR_COUNT):
        size = count_numbers(in_colour(hand, colour))
        largest = _larger_if_split(largest, size, count_numbers(in_colour(cards, colour)))
    return largest


def _larger_if_split(largest: i64, size: i64, played: i64) -> i64:
    return size if size > largest and 0 < played < size and played < MAX_DICE else largest
