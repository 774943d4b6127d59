"""How many daily deals in a row a player has finished."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Streak:
    """A player's run of daily deals, as it stands on one day."""

    days: int  # in the run that is still alive
    best: int
    done_today: bool


def streak_on(today: date, finished: Collection[date]) -> Streak:
    """Work out the streak from the dates of the deals that were finished.

    A run stays alive until a whole day is missed. It may end tomorrow, for someone who has travelled west.
    """
    runs: dict[int, int] = {}  # the length of the run that ends on each day
    for day in sorted(each.toordinal() for each in finished):
        runs[day] = runs.get(day - 1, 0) + 1
    alive = max(runs.get(today.toordinal() + shift, 0) for shift in (-1, 0, 1))
    return Streak(alive, max(runs.values(), default=0), done_today=today in finished)
