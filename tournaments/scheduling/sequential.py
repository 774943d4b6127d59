"""A test that may be looked at as often as we like: a confidence sequence by betting.

Each deal gives a number from -1 to 1. To test a mean, imagine gamblers who each stake a fixed share of their
wealth, on every deal, that its number will be above that mean. If the mean is true the game is fair, and by
Ville's inequality their average wealth ever reaches 40 times its start with a chance of at most 1 in 40. The
interval holds the means that neither they nor those who bet on "below" have got so rich against.

See Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".
"""

from collections.abc import Mapping
from math import exp, fsum, log, log1p
from typing import Literal

Verdict = Literal["better", "worse", "same", "undecided"]
Counts = Mapping[float, float]  # how many deals gave each number

_RICH = log(40)
_STAKES = [0.9 / 2**halvings for halvings in range(9)]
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


def _above(counts: Counts, mean: float) -> bool:
    """Whether the true mean is shown to be above this one, which is above -1."""
    wealths = [
        fsum(times * log1p(stake * (number - mean) / (1 + mean)) for number, times in counts.items())
        for stake in _STAKES
    ]
    most = max(wealths)
    return most + log(fsum(exp(wealth - most) for wealth in wealths) / len(_STAKES)) >= _RICH


def _mirrored(counts: Counts) -> Counts:
    return {-number: times for number, times in counts.items()}


def _lower_end(counts: Counts) -> float:
    low, high = -1.0, 1.0
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if _above(counts, middle) else (low, middle)
    return low


def interval(counts: Counts) -> tuple[float, float]:
    """The confidence interval of the mean. In 95% of runs, it holds the true mean at every look."""
    return _lower_end(counts), -_lower_end(_mirrored(counts))


def verdict(counts: Counts, margin: float) -> Verdict:
    """Say whether the mean is shown to be above 0, below 0, or within `margin` of 0."""
    mirrored = _mirrored(counts)
    if _above(counts, 0.0):
        return "better"
    if _above(mirrored, 0.0):
        return "worse"
    return "same" if _above(counts, -margin) and _above(mirrored, -margin) else "undecided"


def more_deals(counts: Counts, margin: float) -> int:
    """Estimate how many more deals a verdict needs, if they go as those so far have."""
    deals, times = fsum(counts.values()), 1.0
    if not deals:
        return 0
    while verdict({number: times * count for number, count in counts.items()}, margin) == "undecided":
        times *= _GROWTH
    return round((times - 1) * deals)
