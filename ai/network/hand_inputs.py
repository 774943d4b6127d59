# Compiled by mypyc.
"""The inputs that describe a hand by itself: its groups, and the draws that would grow them."""

from mypy_extensions import i64, mypyc_attr

from ai.network.input_vector import InputVector
from ai.players.groups import improvers
from dragonwood_tui.engine.cards import COLOUR_COUNT, NUMBERS, SCREAM, STOMP, STRIKE
from dragonwood_tui.engine.hand import (
    MAX_DICE,
    SPELL_CARDS,
    count,
    count_numbers,
    group_size,
    in_colour,
    largest_group,
    longest_run,
    lowest,
    numbers_in,
    of_numbers,
    repeated,
    scream_size,
    stomp_size,
    strike_size,
)


@mypyc_attr(acyclic=True)
class Group:
    """A hand's largest group for one attack."""

    def __init__(self, hand: i64, kind: i64, draws: i64) -> None:
        self.kind = kind
        self.size: i64 = group_size(hand, kind)
        self.outs: i64 = 0  # the draws that add a card to it
        if not hand:
            self.outs = draws
        elif self.size < MAX_DICE:
            self.outs = improvers(hand, kind, self.size) & draws
        self.growth = _share(self.outs, draws)


@mypyc_attr(acyclic=True)
class HandInputs:
    """A hand's largest groups and its encoded `inputs`, given the cards that could be drawn next."""

    def __init__(self, hand: i64, draws: i64) -> None:
        self.groups = [Group(hand, STRIKE, draws), Group(hand, STOMP, draws), Group(hand, SCREAM, draws)]
        self.spell = False  # whether the hand could cast the Dragon Spell
        vector = InputVector()
        vector.put(12 * count(hand))
        vector.one_of(count(hand), 0, 10)
        outs: i64 = 0
        for group in self.groups:
            _describe_group(vector, hand, group)
            outs |= group.outs
        vector.amount(_share(outs, draws))
        _describe_runs(vector, hand, draws)
        _describe_sets(vector, hand, draws)
        _describe_colours(vector, hand, draws)
        self._describe_spares(vector, hand)
        for colour in range(COLOUR_COUNT):
            self.spell = self.spell or longest_run(in_colour(hand, colour)) >= SPELL_CARDS
        self.inputs = vector.done()

    def _describe_spares(self, vector: InputVector, hand: i64) -> None:
        """How many cards could go, as a wound or on a small target, and leave each largest group whole."""
        strike, stomp, scream = self.groups[STRIKE].size, self.groups[STOMP].size, self.groups[SCREAM].size
        spare: i64 = 0
        loose: i64 = 0
        rest = hand
        while rest:
            left = hand ^ lowest(rest)
            rest &= rest - 1
            if stomp_size(left) == stomp and scream_size(left) == scream:
                loose += 1
                if strike_size(left) == strike:
                    spare += 1
        vector.one_of(spare, 0, 3)
        vector.put(16 * loose)


def _share(cards: i64, draws: i64) -> float:
    """Return the share of the possible draws that these cards make up."""
    return float(count(cards)) / float(count(draws)) if cards else 0.0


def _describe_group(vector: InputVector, hand: i64, group: Group) -> None:
    """Add a group's size, its chance to grow, and the groups left after it is played."""
    vector.put(20 * group.size)
    vector.one_of(group.size, 2, MAX_DICE)
    for size in range(1, 5):
        vector.amount(3.0 * group.growth if size == group.size or (size == 4 and group.size > 4) else 0.0)
    left = hand
    if hand:
        left ^= largest_group(hand, group.kind)
    vector.put(24 * strike_size(left))
    vector.put(32 * stomp_size(left))
    vector.put(24 * scream_size(left))


def _describe_runs(vector: InputVector, hand: i64, draws: i64) -> None:
    """For each length of run: how near the hand comes to one, and in how many places."""
    numbers = numbers_in(hand)
    alive = numbers | numbers_in(draws)
    vector.put(16 * count_numbers(numbers & numbers >> 1))
    length: i64 = 3
    while length <= MAX_DICE:
        one_short: i64 = 0
        two_short: i64 = 0
        window: i64 = (1 << length) - 1
        while window < 1 << NUMBERS:
            if window & alive == window:
                missing = count_numbers(window & ~numbers)
                if missing == 1:
                    one_short += 1
                elif missing == 2:
                    two_short += 1
            window <<= 1
        vector.put(32 * one_short)
        vector.put(20 * two_short)
        length += 1


def _describe_sets(vector: InputVector, hand: i64, draws: i64) -> None:
    """Add how many numbers are held once, twice and three times, and the chance to draw another."""
    times: i64 = 1
    while times <= 3:
        numbers = repeated(hand, times) & ~repeated(hand, times + 1)
        vector.put(16 * times * count_numbers(numbers))
        vector.amount(2.0 * float(times) * _share(of_numbers(numbers) & draws, draws))
        times += 1


def _describe_colours(vector: InputVector, hand: i64, draws: i64) -> None:
    """The three longest colours, each with its share of the draws."""
    first: i64 = 0
    second: i64 = 0
    third: i64 = 0
    for colour in range(COLOUR_COUNT):
        # The cards held are in the high bits, and the cards that could be drawn are in the low four.
        rank = 16 * count_numbers(in_colour(hand, colour)) + count_numbers(in_colour(draws, colour))
        if rank > first:
            first, second, third = rank, first, second
        elif rank > second:
            second, third = rank, second
        elif rank > third:
            third = rank
    each = 3.0 / float(count(draws) + 1)
    vector.amount(each * float(first & 15))
    vector.put(32 * (second >> 4))
    vector.amount(each * float(second & 15))
    vector.put(32 * (third >> 4))
    vector.amount(each * float(third & 15))
