"""Experiments that count things of their own, which a tournament's tallies do not hold.

A study is a line-up and a way to count its games. `runner.play_studies` shares out its deals like any others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from ai.bot import Bot
from tournaments.playing.batch import play_with_bots
from tournaments.playing.games import deal_seed, seatings
from tournaments.playing.idle_bots import stand_in
from tournaments.playing.referee import Clock, RefereedGame, play_refereed_game
from tournaments.scheduling.schedule import Lineup


class Totals(Protocol):
    """What a study counts. Keep to whole numbers, which add up alike however the work was split."""

    def __add__(self, later: Self, /) -> Self:
        """Return the totals of these deals and of the ones that follow them."""


T = TypeVar("T", bound=Totals)
T_co = TypeVar("T_co", bound=Totals, covariant=True)


class Study(Protocol[T_co]):
    """One line-up's part in an experiment. It and its totals are pickled, to travel between processes."""

    @property
    def lineup(self) -> Lineup:
        """Who plays, and on which deals."""

    def play(self, bots: list[Bot], deals: range) -> T_co:
        """Play these deals with the line-up's bots, by place, in a worker, and return their totals."""


@dataclass(frozen=True)
class StudyBatch(Generic[T]):
    """What a worker sends back for one batch of a study's deals."""

    totals: T
    seconds: float


def play_study_batch(study: Study[T], deals: range, version: str) -> StudyBatch[T]:
    """Seat a study's bots, and play some of its deals. `version` is the caller's `build_id()`."""
    return StudyBatch(*play_with_bots(study.lineup, version, lambda bots: study.play(bots, deals)))


class DealGame(NamedTuple):
    """One game of a deal."""

    number: int  # within the line-up, from 0
    seating: list[int]  # the place in the line-up of the bot in each seat
    played: RefereedGame


def play_deal(lineup: Lineup, bots: list[Bot], deal: int) -> Iterator[DealGame]:
    """Play a deal from every seat, as a tournament would, and yield its games."""
    seats = len(bots)
    rules, seed, substitute = lineup.rules(), deal_seed(lineup.salt, deal), stand_in(seats)
    for rotation, seating in enumerate(seatings(seats, deal)):
        players, clocks = [bots[place] for place in seating], [Clock() for _ in seating]
        played = play_refereed_game(rules, seed, players, substitute, clocks, timed=False)
        yield DealGame(deal * seats + rotation, seating, played)
