"""A test that may be looked at as often as we like: a confidence sequence by betting.

Each deal gives a number from -1 to 1. To test a mean, imagine gamblers who each stake a fixed share of their
wealth, on every deal, that its number will be above that mean. If the mean is true the game is fair, and by
Ville's inequality their average wealth ever reaches 40 times its start with a chance of at most 1 in 40. The
interval holds the means that neither they nor those who bet on "below" have got so rich against.

See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".
"""

from bisect import bisect_left
from collections.abc import Mapping
from math import exp, fsum, log, log1p
from typing import Literal

Verdict = Literal["better", "worse", "same", "undecided"]
Counts = Mapping[float, float]  # how many deals gave each number

_RICH = log(40)
_LARGEST_STAKE = 0.9
_FEWEST_STAKES = 9
_CYCLE = 6  # deals, after which every order round the table has come equally often
_GROWTH = 1.05
_MAX_STEP = 1200


def next_look(deals: int) -> int:
    """The number of deals, after this many, at which to look at the test again.

    Looks come at fixed counts of deals, so the result does not depend on how the work was split.
    """
    look = 2 * _CYCLE
    while look <= deals:
        look += min(_MAX_STEP, _CYCLE * max(1, int(look * (_GROWTH - 1) / _CYCLE)))
    return look


def _stakes(margin: float) -> list[float]:
    """The gamblers' stakes, each half of the one before.

    A stake gains only on a gap of more than about half its size, however many deals are played. Every mean
    is at least half the margin away from 0 or from the margin, so the stakes go down to that. They depend
    on nothing that the deals show, which keeps the test valid.
    """
    stakes = [_LARGEST_STAKE]
    while len(stakes) < _FEWEST_STAKES or stakes[-1] > margin / 2:
        stakes.append(stakes[-1] / 2)
    return stakes


def _above(counts: Counts, mean: float, stakes: list[float]) -> bool:
    """Whether the true mean is shown to be above this one, which is above -1."""
    wealths = [
        fsum(times * log1p(stake * (number - mean) / (1 + mean)) for number, times in counts.items())
        for stake in stakes
    ]
    most = max(wealths)
    return most + log(fsum(exp(wealth - most) for wealth in wealths) / len(stakes)) >= _RICH


def _mirrored(counts: Counts) -> Counts:
    return {-number: times for number, times in counts.items()}


def _lower_end(counts: Counts, stakes: list[float]) -> float:
    low, high = -1.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if _above(counts, middle, stakes) else (low, middle)
    return low


def interval(counts: Counts, margin: float) -> tuple[float, float]:
    """The confidence interval of the mean. In 95% of runs, it holds the true mean at every look."""
    stakes = _stakes(margin)
    return _lower_end(counts, stakes), -_lower_end(_mirrored(counts), stakes)


def verdict(counts: Counts, margin: float) -> Verdict:
    """Say whether the mean is shown to be above 0, below 0, or within `margin` of 0."""
    mirrored, stakes = _mirrored(counts), _stakes(margin)
    if _above(counts, 0.0, stakes):
        return "better"
    if _above(mirrored, 0.0, stakes):
        return "worse"
    within = _above(counts, -margin, stakes) and _above(mirrored, -margin, stakes)
    return "same" if within else "undecided"


def more_deals(counts: Counts, margin: float) -> int:
    """Estimate how many more deals a verdict needs, if they go as those so far have."""

    def is_enough(steps: int) -> bool:
        grown = {number: _GROWTH**steps * deals for number, deals in counts.items()}
        return verdict(grown, margin) != "undecided"

    return round((_GROWTH ** bisect_left(range(1000), x=True, key=is_enough) - 1) * fsum(counts.values()))
