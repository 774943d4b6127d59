"""What a table tells its watchers. Another kind of table may add kinds of its own."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """Something is different that is not the game itself: a seat, the save's name, who is here."""


@dataclass(frozen=True)
class Moved(Notice):
    """The game has changed, and so any answer to the decision before it comes too late."""


@dataclass(frozen=True)
class TookBack(Moved):
    seat: int


Watcher = Callable[[Notice], object]
