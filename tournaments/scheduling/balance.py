"""Chooses some of a field's line-ups, so that all play equally often and every pair meets evenly."""

from itertools import combinations
from math import comb

from dragonwood_tui.engine.dice import Rng

Group = tuple[int, ...]

_TRIES = 150_000  # without a gain, after which the choice is as even as it is going to get


def balanced(entrants: int, seats: int, count: int, seed: int) -> list[Group]:
    """`count` different groups. No entrant is in two more of them than another."""
    total = comb(entrants, seats)
    if 2 * count > total:  # what a balanced choice leaves is balanced too
        left_out = set(balanced(entrants, seats, total - count, seed)) if count < total else set()
        return [group for group in combinations(range(entrants), seats) if group not in left_out]
    design = _Design(entrants, seats, Rng(seed))
    while len(design.groups) < count:
        design.grow()
    design.even_out_games()
    design.even_out_meetings()
    return sorted(design.groups)


class _Design:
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
        self.taken ^= {group}
        for one in group:
            self.games[one] += step
        for one, other in combinations(group, 2):
            self.squares += 2 * step * self.met[one][other] + 1
            self.met[one][other] = self.met[other][one] = self.met[one][other] + step

    def _put(self, place: int, group: Group) -> None:
        self._count(self.groups[place], -1)
        self.groups[place] = group
        self._count(group, 1)

    def grow(self) -> None:
        """Add those who have played least and met least, or any new group if that one is taken."""
        self.rng.shuffle(self.everyone)
        chosen: list[int] = []
        for _ in range(self.seats):
            free = [one for one in self.everyone if one not in chosen]
            chosen.append(min(free, key=lambda one: (self.games[one], sum(self.met[one][n] for n in chosen))))
        while (group := tuple(sorted(chosen))) in self.taken:
            self.rng.shuffle(self.everyone)
            chosen = self.everyone[: self.seats]
        self.groups.append(group)
        self._count(group, 1)

    def even_out_games(self) -> None:
        """The busiest is in more groups than the idlest, so one of them stays new with the idlest instead."""
        while max(self.games) - min(self.games) > 1:
            busy, idle = self.games.index(max(self.games)), self.games.index(min(self.games))
            for place, group in enumerate(self.groups):
                if busy in group and idle not in group and _swapped(group, busy, idle) not in self.taken:
                    self._put(place, _swapped(group, busy, idle))
                    break

    def even_out_meetings(self) -> None:
        """Two groups trade a member, unless that is worse. Trades that gain nothing lead out of dead ends."""
        pairs = comb(len(self.games), 2)
        each, extra = divmod(len(self.groups) * comb(self.seats, 2), pairs)
        least = extra * (each + 1) ** 2 + (pairs - extra) * each**2
        below, met, tries = self.rng.below, self.met, 0
        while self.squares > least and tries < _TRIES:
            tries += 1
            here, there = below(len(self.groups)), below(len(self.groups))
            first, second = self.groups[here], self.groups[there]
            one, other = first[below(self.seats)], second[below(self.seats)]
            if one in second or other in first:
                continue
            change = sum(met[other][n] - met[one][n] + 1 for n in first if n != one and n not in second)
            change += sum(met[one][n] - met[other][n] + 1 for n in second if n != other and n not in first)
            new = _swapped(first, one, other), _swapped(second, other, one)
            if change <= 0 and self.taken.isdisjoint(new):
                self._put(here, new[0])
                self._put(there, new[1])
                tries -= min(tries, _TRIES // 50) if change else 0


def _swapped(group: Group, out: int, instead: int) -> Group:
    return tuple(sorted(instead if one == out else one for one in group))
