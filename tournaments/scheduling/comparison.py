"""Is NEW better than OLD? A schedule that is played until the sequential test can tell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ai.specs import BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold
from tournaments.scheduling import sequential
from tournaments.scheduling.schedule import MAX_ENTRANTS, MAX_GAMES, Lineup, Schedule, salt_of

MARGIN = 0.01
MIN_MARGIN = 0.001

# The sides in each line-up, by the number of seats.
_HEAD_TO_HEAD: dict[int, list[tuple[int, ...]]] = {
    2: [(1, -1)],
    3: [(1, -1, -1), (-1, 1, 1)],
    4: [(1, 1, -1, -1)],
}


def rival_groups(rivals: Sequence[BotSpec], players: int) -> list[tuple[BotSpec, ...]]:
    """Ways to fill the other seats, in which every rival sits equally often."""
    groups = [
        tuple(
            sorted(
                (rivals[(first + n) % len(rivals)] for n in range(players - 1)), key=lambda b: fold(b.name)
            )
        )
        for first in range(len(rivals))
    ]
    return [group for place, group in enumerate(groups) if group not in groups[:place]]


@dataclass(frozen=True)
class Comparison(Schedule):
    """Its `entrants` are NEW, OLD, and any rivals. It stops at `games` in each line-up, decided or not."""

    margin: float = MARGIN

    @classmethod
    def between(
        cls, bots: Sequence[BotSpec], players: int, seed: int, most_games: int = MAX_GAMES
    ) -> "Comparison":
        """`most_games` is for all its line-ups together. Use `dataclasses.replace` for the other settings."""
        first = cls(tuple(bots), players, 1, seed)
        return replace(
            first, games=players * max(1, min(most_games, MAX_GAMES) // (players * len(first.groups)))
        )

    def __post_init__(self) -> None:
        self.check_seats()
        if not 2 <= len(self.entrants) <= MAX_ENTRANTS:
            raise BadInput(f"A comparison has 2 to {MAX_ENTRANTS} bots, not {len(self.entrants)}.")
        if not MIN_MARGIN <= self.margin < 1:
            raise BadInput(
                f"--margin is {self.margin}. Give a share from {MIN_MARGIN} up to 1, such as {MARGIN}."
            )

    @cached_property
    def lineups(self) -> list[Lineup]:
        """With rivals, both versions take the same place in line-ups with the same deals."""
        new, old, *rivals = self.entrants
        if not rivals:
            return [
                self._lineup([new if side > 0 else old for side in sides], sides, index)
                for index, sides in enumerate(_HEAD_TO_HEAD[self.players])
            ]
        return [
            self._lineup([bot, *group], (side, *[0] * len(group)), [fold(rival.name) for rival in group])
            for group in rival_groups(rivals, self.players)
            for bot, side in ((new, 1), (old, -1))
        ]

    def _lineup(self, bots: list[BotSpec], sides: tuple[int, ...], deals: object) -> Lineup:
        return replace(self.lineup(tuple(bots), salt_of("compare", self.seed, deals)), sides=sides)

    @cached_property
    def groups(self) -> list[tuple[BotSpec, ...]]:
        return [lineup.bots for lineup in self.lineups]

    def places(self, index: int) -> list[int]:
        return list(range(self.players))

    def number(self, index: int, game: int) -> int:
        """Games count through the deals, since nobody knows how many each line-up will have."""
        deal, rotation = divmod(game, self.players)
        return (deal * len(self.groups) + index) * self.players + rotation + 1

    @cached_property
    def full_lead(self) -> int:
        """NEW's lead in a deal, over all the line-ups, that is a difference of 1 in win rate."""
        return WIN * self.players * sum(lineup.sides.count(1) for lineup in self.lineups)

    def differences(self, leads: list[list[int]]) -> sequential.Counts:
        return {lead / self.full_lead: deals for lead, deals in leads}

    def verdict(self, leads: list[list[int]]) -> sequential.Verdict:
        """`leads` pairs each lead with the number of deals that gave it."""
        return sequential.verdict(self.differences(leads), self.margin)
