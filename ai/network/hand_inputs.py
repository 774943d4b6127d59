# Compiled by mypyc.
"""The inputs that describe a hand by itself: its groups, and the draws that would grow them."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ai.network.input_vector import InputVector
from ai.players.groups import improvers
from dragonwood_tui.engine.cards import SCREAM, SPELL, STOMP, STRIKE
from dragonwood_tui.engine.hand import (
    MAX_DICE,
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

_COLOURS: Final = 5
_NUMBERS: Final = 12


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
    def __init__(self, hand: i64, draws: i64) -> None:
        self.groups = [Group(hand, STRIKE, draws), Group(hand, STOMP, draws), Group(hand, SCREAM, draws)]
        self.spell = False
        row = InputVector()
        row.put(12 * count(hand))
        row.one_of(count(hand), 0, 10)
        outs: i64 = 0
        for group in self.groups:
            _describe_group(row, hand, group)
            outs |= group.outs
        row.amount(_share(outs, draws))
        _describe_runs(row, hand, draws)
        _describe_sets(row, hand, draws)
        _describe_colours(row, hand, draws)
        self._describe_spares(row, hand)
        for colour in range(_COLOURS):
            self.spell = self.spell or longest_run(in_colour(hand, colour)) >= SPELL
        self.inputs = row.done()

    def _describe_spares(self, row: InputVector, hand: i64) -> None:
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
        row.one_of(spare, 0, 3)
        row.put(16 * loose)


def _share(cards: i64, draws: i64) -> float:
    return float(count(cards)) / float(count(draws)) if cards else 0.0


def _describe_group(row: InputVector, hand: i64, group: Group) -> None:
    row.put(20 * group.size)
    row.one_of(group.size, 2, MAX_DICE)
    for size in range(1, 5):
        row.amount(3.0 * group.growth if size == group.size or (size == 4 and group.size > 4) else 0.0)
    left = hand
    if hand:
        left ^= largest_group(hand, group.kind)
    row.put(24 * strike_size(left))
    row.put(32 * stomp_size(left))
    row.put(24 * scream_size(left))


def _describe_runs(row: InputVector, hand: i64, draws: i64) -> None:
    """For each length of run: how near the hand comes to one, and in how many places."""
    numbers = numbers_in(hand)
    alive = numbers | numbers_in(draws)
    row.put(16 * count_numbers(numbers & numbers >> 1))
    length: i64 = 3
    while length <= MAX_DICE:
        one_short: i64 = 0
        two_short: i64 = 0
        window: i64 = (1 << length) - 1
        while window < 1 << _NUMBERS:
            if window & alive == window:
                missing = count_numbers(window & ~numbers)
                if missing == 1:
                    one_short += 1
                elif missing == 2:
                    two_short += 1
            window <<= 1
        row.put(32 * one_short)
        row.put(20 * two_short)
        length += 1


def _describe_sets(row: InputVector, hand: i64, draws: i64) -> None:
    times: i64 = 1
    while times <= 3:
        numbers = repeated(hand, times) & ~repeated(hand, times + 1)
        row.put(16 * times * count_numbers(numbers))
        row.amount(2.0 * float(times) * _share(of_numbers(numbers) & draws, draws))
        times += 1


def _describe_colours(row: InputVector, hand: i64, draws: i64) -> None:
    """The three longest colours, each with its share of the draws."""
    first: i64 = 0
    second: i64 = 0
    third: i64 = 0
    for colour in range(_COLOURS):
        rank = 16 * count_numbers(in_colour(hand, colour)) + count_numbers(in_colour(draws, colour))
        if rank > first:
            first, second, third = rank, first, second
        elif rank > second:
            second, third = rank, second
        elif rank > third:
            third = rank
    each = 3.0 / float(count(draws) + 1)
    row.amount(each * float(first & 15))
    row.put(32 * (second >> 4))
    row.amount(each * float(second & 15))
    row.put(32 * (third >> 4))
    row.amount(each * float(third & 15))
