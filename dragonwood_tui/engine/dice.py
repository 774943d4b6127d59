# Compiled by mypyc.
"""The game's randomness, and the exact odds of its dice."""

from collections import Counter
from fractions import Fraction
from operator import index
from typing import Final, SupportsIndex, TypeVar

from mypy_extensions import i64, mypyc_attr

from dragonwood_tui.engine.cards import Recipe
from dragonwood_tui.engine.hand import MAX_DICE

T = TypeVar("T")
FACES: Final = b"\x01\x02\x02\x03\x03\x04"
HIGHEST_FACE: Final = 4
_SIDES: Final = 6
_WARM_UP: Final = 12  # words that a new generator discards, so that similar seeds diverge
MAX_SEED: Final = 0x7FFFFFFFFFFFFFFF
_WORD: Final = 0xFFFFFFFF
_TOTALS: Final = 26  # 0 to 24, which six dice can show, and 25 for anything out of reach
_OUTCOMES: Final = 6**7  # of six dice and a re-roll


def _scramble(word: i64) -> i64:
    word = ((word ^ (word >> 16)) * 0x45D9F3B) & _WORD
    word = ((word ^ (word >> 16)) * 0x45D9F3B) & _WORD
    return word ^ (word >> 16)


@mypyc_attr(acyclic=True)
class Rng:
    """One stream of the sfc32 generator.

    `random` does not promise the same shuffles on every Python, and saves depend on them. Words of
    32 bits never overflow a compiled i64, so both builds agree.
    """

    def __init__(self, seed: i64, stream: i64 = 0) -> None:
        self.a: i64 = _scramble(seed & _WORD)
        self.b: i64 = _scramble((seed >> 32) & _WORD)
        self.c: i64 = _scramble(stream & _WORD)
        self.counter: i64 = 1
        for _ in range(_WARM_UP):
            self.word()

    def word(self) -> i64:
        """Return the next 32 random bits."""
        b, c = self.b, self.c
        result = (self.a + b + self.counter) & _WORD
        self.counter = (self.counter + 1) & _WORD
        self.a = b ^ (b >> 9)
        self.b = (c + (c << 3)) & _WORD
        self.c = ((c << 21 | c >> 11) + result) & _WORD
        return result

    def below(self, limit: i64) -> i64:
        """Return a whole number from 0 to `limit` - 1."""
        return (self.word() * limit) >> 32

    def seed(self) -> i64:
        """Return a 63-bit seed for another generator."""
        high = self.word() >> 1
        return high << 32 | self.word()

    def roll(self) -> i64:
        """Roll one Dragonwood die."""
        return FACES[self.below(_SIDES)]

    def shuffle(self, items: list[T]) -> None:
        """Shuffle a list in place (Fisher-Yates)."""
        for place in range(i64(len(items)) - 1, i64(0), -1):
            other = self.below(place + 1)
            items[place], items[other] = items[other], items[place]

    def state(self) -> list[int]:
        """Return the four words of the generator's state."""
        return [self.a, self.b, self.c, self.counter]

    def copy(self) -> "Rng":
        """Return a generator that will give the same numbers as this one."""
        new = Rng(0)
        new.a, new.b, new.c, new.counter = self.a, self.b, self.c, self.counter
        return new

    def __reduce__(self) -> Recipe:
        return Rng, (0,), self.__getstate__()


def checked_seed(seed: SupportsIndex) -> int:
    """Return the seed as an int. Raises ValueError if it is out of range."""
    if not 0 <= index(seed) <= MAX_SEED:
        raise ValueError(f"a seed runs from 0 to {MAX_SEED}")
    return index(seed)


def _count_ways() -> list[int]:
    """Build the table of odds: how many of the `_OUTCOMES` reach each total.

    It has an entry for each number of dice, with and without a re-roll. `chance` finds the entry.
    """
    ways = [0] * (2 * (MAX_DICE + 1) * _TOTALS)
    rolls: dict[tuple[int, int], int] = {(0, HIGHEST_FACE): 1}  # by total and lowest die
    for dice in range(1, MAX_DICE + 1):
        grown: Counter[tuple[int, int]] = Counter()
        for (total, low), times in rolls.items():
            for face in FACES:
                grown[total + face, min(low, face)] += times
        rolls, uncounted = dict(grown), _SIDES ** (MAX_DICE - dice)
        for (total, low), times in rolls.items():
            for need in range(total + 1):
                ways[dice * _TOTALS + need] += _SIDES * times * uncounted
            for face in FACES:
                for need in range(max(total, total - low + face) + 1):
                    ways[(MAX_DICE + 1 + dice) * _TOTALS + need] += times * uncounted
    return ways


class _Chance:
    """A boxed chance. Compiled code reads a float from an attribute much faster than from a list."""

    def __init__(self, ways: int) -> None:
        self.value = ways / _OUTCOMES


_CHANCES: Final = [_Chance(ways) for ways in _count_ways()]


def chance(dice: i64, need: i64, *, reroll: bool) -> float:
    """Return the chance that the dice total `need` or more, with or without re-rolling the lowest."""
    if need < 0:
        need = 0
    elif need >= _TOTALS:
        need = _TOTALS - 1
    if reroll:
        dice += MAX_DICE + 1
    return _CHANCES[dice * _TOTALS + need].value


def odds(dice: SupportsIndex, need: SupportsIndex, mushroom: object = False) -> Fraction:  # noqa: FBT002 (released as positional)
    """The exact chance that 1 to 6 dice total `need` or more."""
    if not 1 <= index(dice) <= int(MAX_DICE):  # `dice` may be too large for an i64
        raise ValueError(f"an attack rolls 1 to {MAX_DICE} dice, not {dice}")
    total = max(0, min(index(need), _TOTALS))
    return Fraction(round(chance(index(dice), total, reroll=bool(mushroom)) * _OUTCOMES), _OUTCOMES)
