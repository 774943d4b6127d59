"""Is NEW better than OLD? A schedule that is played until the sequential test can tell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from ai.specs import BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold
from tournaments.scheduling import sequential
from tournaments.scheduling.schedule import MAX_ENTRANTS, MAX_GAMES, Lineup, Schedule, salt_of

MARGIN = 0.01
MIN_MARGIN = 0.001
NEW, OLD, RIVAL = 1, -1, 0  # the values of `Lineup.sides`

# With no rivals: the sides in each line-up, by the number of seats.
_HEAD_TO_HEAD: dict[int, list[tuple[int, ...]]] = {
    2: [(NEW, OLD)],
    3: [(NEW, OLD, OLD), (OLD, NEW, NEW)],
    4: [(NEW, NEW, OLD, OLD)],
}


def rival_groups(rivals: Sequence[BotSpec], players: int) -> list[tuple[BotSpec, ...]]:
    """List ways to fill all seats but one, such that every rival sits equally often."""
    groups: list[tuple[BotSpec, ...]] = []
    for first in range(len(rivals)):
        in_turn = [rivals[(first + step) % len(rivals)] for step in range(players - 1)]
        group = tuple(sorted(in_turn, key=lambda bot: fold(bot.name)))
        if group not in groups:
            groups.append(group)
    return groups


@dataclass(frozen=True)
class Comparison(Schedule):
    """A run of NEW against OLD, whose `entrants` are those two and then any rivals.

    It stops when it is decided, or else at `games` in each line-up. Its results are kept as `leads`: the
    number of deals that gave each lead, which is NEW's wins less OLD's in one deal.
    """

    margin: float = MARGIN

    def __post_init__(self) -> None:
        if not 2 <= len(self.entrants) <= MAX_ENTRANTS:
            raise BadInput(f"A comparison has 2 to {MAX_ENTRANTS} bots, not {len(self.entrants)}.")
        if not MIN_MARGIN <= self.margin < 1:
            raise BadInput(
                f"The margin is {self.margin}. Give a share from {MIN_MARGIN} up to 1, such as {MARGIN}."
            )

    @cached_property
    def lineups(self) -> list[Lineup]:
        """With rivals, both versions take the same place in line-ups with the same deals. Else they meet."""
        new, old, *rivals = self.entrants
        if not rivals:
            return [
                self._lineup([new if side == NEW else old for side in sides], sides, index)
                for index, sides in enumerate(_HEAD_TO_HEAD[self.players])
            ]
        return [
            self._lineup([bot, *group], (side, *[RIVAL] * len(group)), [fold(rival.name) for rival in group])
            for group in rival_groups(rivals, self.players)
            for bot, side in ((new, NEW), (old, OLD))
        ]

    def _lineup(self, bots: list[BotSpec], sides: tuple[int, ...], deals_key: object) -> Lineup:
        return self.conditions.lineup(bots, salt_of("compare", self.conditions.seed, deals_key), sides)

    @cached_property
    def groups(self) -> list[tuple[BotSpec, ...]]:
        """Each line-up's bots, in the order in which they play."""
        return [lineup.bots for lineup in self.lineups]

    def number(self, index: int, game: int) -> int:
        """Number the games deal by deal, since nobody knows how many each line-up will have."""
        deal, rotation = divmod(game, self.players)
        return (deal * len(self.groups) + index) * self.players + rotation + 1

    def locate(self, number: int) -> tuple[int, int]:
        """Find the game that has this number: the inverse of `number`."""
        earlier_deals, rotation = divmod(number - 1, self.players)
        deal, index = divmod(earlier_deals, len(self.groups))
        return index, deal * self.players + rotation

    def lineups_per_deal(self, name: str | None = None) -> int:
        """Two for a rival, which plays each deal against NEW and again against OLD, and so for a seat."""
        return 2 if any(name in (None, rival.name) for rival in self.entrants[2:]) else 1

    def limited_to(self, total: int) -> Self:
        """The same, giving up after this many games in all its line-ups together. 0 lifts the limit."""
        deals = min(total or MAX_GAMES, MAX_GAMES) // (self.players * len(self.groups))
        return replace(self, games=self.players * max(1, deals))

    @cached_property
    def full_lead(self) -> int:
        """NEW's lead in a deal, over all the line-ups, that is a difference of 1 in win rate."""
        return WIN * self.players * sum(lineup.sides.count(NEW) for lineup in self.lineups)

    def differences(self, leads: Mapping[int, int]) -> sequential.Counts:
        """Count the deals by their difference in win rate, from -1 to 1."""
        return {lead / self.full_lead: deals for lead, deals in leads.items()}

    def verdict(self, leads: Mapping[int, int]) -> sequential.Verdict:
        """What the sequential test says of the deals so far."""
        return sequential.verdict(self.differences(leads), self.margin)

    def more_games(self, leads: Mapping[int, int]) -> int:
        """Estimate how many more games a verdict needs."""
        return sequential.more_deals(self.differences(leads), self.margin) * self.players * len(self.groups)
