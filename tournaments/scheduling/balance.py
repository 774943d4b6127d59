"""Chooses some of a field's line-ups, so that all play equally often and every pair meets evenly."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb
from operator import lt

from dragonwood_tui.engine.dice import Rng

Group = tuple[int, ...]

_MAX_TRIES = 150_000  # trades to try; each one that helps earns some more
_TRIES_EARNED = 3_000


def balanced(entrants: int, seats: int, count: int, seed: int) -> list[Group]:
    """Choose `count` different groups, so that the entrants' numbers of groups differ by at most one."""
    total = comb(entrants, seats)
    if 2 * count > total:  # choose the fewer groups to leave out, since the rest are then balanced too
        left_out = set(balanced(entrants, seats, total - count, seed)) if count < total else set()
        return [group for group in combinations(range(entrants), seats) if group not in left_out]
    design = _Design(entrants, seats, Rng(seed))
    while len(design.groups) < count:
        design.grow()
    design.even_out_games()
    design.even_out_meetings()
    return sorted(design.groups)


def completed(groups: Iterable[Group], seats: int, fewest: Sequence[int], seed: int) -> list[Group]:
    """Add to these groups until each entrant is in its `fewest`, or there are no others."""
    design = _Design(len(fewest), seats, Rng(seed))
    for group in groups:
        design.add(group)
    while any(map(lt, design.games, fewest)) and len(design.groups) < comb(len(fewest), seats):
        design.grow()
    return sorted(design.groups)


class _Design:
    """The groups chosen so far, with how often each entrant plays and each pair meets."""

    def __init__(self, entrants: int, seats: int, rng: Rng) -> None:
        self.seats = seats
        self.rng = rng
        self.everyone = list(range(entrants))
        self.groups: list[Group] = []
        self.taken: set[Group] = set()
        self.games = [0] * entrants
        self.met = [[0] * entrants for _ in range(entrants)]
        self.squares = 0  # the sum over pairs of their meetings squared, which is least when they are even

    def _count(self, group: Group, step: int) -> None:
        """Add a group to the counts with a `step` of 1, or remove it with -1."""
        self.taken ^= {group}
        for one in group:
            self.games[one] += step
        for one, other in combinations(group, 2):
            self.squares += 2 * step * self.met[one][other] + 1
            self.met[one][other] = self.met[other][one] = self.met[one][other] + step

    def _replace(self, place: int, group: Group) -> None:
        self._count(self.groups[place], -1)
        self.groups[place] = group
        self._count(group, 1)

    def grow(self) -> None:
        """Add the group that has played and met least, or a random one if that is a duplicate."""
        self.rng.shuffle(self.everyone)
        chosen: list[int] = []
        for _ in range(self.seats):
            free = [one for one in self.everyone if one not in chosen]
            chosen.append(min(free, key=lambda one: (self.games[one], sum(self.met[one][n] for n in chosen))))
        while (group := tuple(sorted(chosen))) in self.taken:
            self.rng.shuffle(self.everyone)
            chosen = self.everyone[: self.seats]
        self.add(group)

    def add(self, group: Group) -> None:
        """Add a group, whose members are in order."""
        self.groups.append(group)
        self._count(group, 1)

    def even_out_games(self) -> None:
        """Swap the most-used entrant for the least-used, avoiding duplicate groups, until all are level."""
        while max(self.games) - min(self.games) > 1:
            busy, idle = self.games.index(max(self.games)), self.games.index(min(self.games))
            for place, group in enumerate(self.groups):
                if busy in group and idle not in group and _swapped(group, busy, idle) not in self.taken:
                    self._replace(place, _swapped(group, busy, idle))
                    break

    def even_out_meetings(self) -> None:
        """Trade members between random groups until the pairs meet evenly, or the tries run out.

        A trade that changes nothing is made too, since it may lead out of a dead end.
        """
        pairs = comb(len(self.games), 2)
        each, extra = divmod(len(self.groups) * comb(self.seats, 2), pairs)
        least = extra * (each + 1) ** 2 + (pairs - extra) * each**2
        below, met, tries = self.rng.below, self.met, 0
        while self.squares > least and tries < _MAX_TRIES:
            tries += 1
            here, there = below(len(self.groups)), below(len(self.groups))
            first, second = self.groups[here], self.groups[there]
            one, other = first[below(self.seats)], second[below(self.seats)]
            if one in second or other in first:
                continue
            # Half of what the trade would add to `squares`.
            change = sum(met[other][n] - met[one][n] + 1 for n in first if n != one and n not in second)
            change += sum(met[one][n] - met[other][n] + 1 for n in second if n != other and n not in first)
            new = _swapped(first, one, other), _swapped(second, other, one)
            if change <= 0 and self.taken.isdisjoint(new):
                self._replace(here, new[0])
                self._replace(there, new[1])
                if change:
                    tries = max(0, tries - _TRIES_EARNED)


def _swapped(group: Group, out: int, instead: int) -> Group:
    return tuple(sorted(instead if one == out else one for one in group))
