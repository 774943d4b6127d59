"""How a game ended: each seat's place, and which results count for a rating.

`Record.outcome` builds it. Whatever shows or counts a result takes it from here.
"""

from dataclasses import dataclass
from enum import StrEnum

WIN, TIE, LOSS = 1.0, 0.5, 0.0


class Unrated(StrEnum):
    """Why a game does not count for a seat's rating. The values appear in JSON."""

    GUIDED = "guided"
    HELPED = "helped"  # a move was taken back, or it was played on from another game
    HINTS = "hints"
    CHANGED_CARDS = "changed_cards"
    WEAKENED_BOT = "weakened_bot"  # a level searched less than usual, in an interpreted build
    BOT = "bot"  # the levels' ratings never move, and other bots have none
    SHARED_TERMINAL = "shared_terminal"  # several people played, and no SSH key says who they are
    NO_RATED_RIVAL = "no_rated_rival"
    STAND_IN = "stand_in"


@dataclass(frozen=True)
class SeatOutcome:
    """How the game ended for one seat."""

    place: int  # from 1; seats that tie share a place
    score: int
    person: bool  # whether a person began the game here
    key: str  # that person's id, at a hosted table
    level: str  # the level that played here, if the bot was one and had its usual settings
    resigned: bool
    mostly_stand_in: bool  # whether a stand-in made over half of the moves


@dataclass(frozen=True)
class Outcome:
    """A finished game's result. Seats count from 0."""

    seats: tuple[SeatOutcome, ...]
    assistance: Unrated | None  # the help or changed cards that make the game unrated for everyone, if any

    @property
    def winners(self) -> list[int]:
        """The seats in first place."""
        return [seat for seat, own in enumerate(self.seats) if own.place == 1]

    @property
    def ranking(self) -> list[int]:
        """All the seats, from first place to last."""
        return sorted(range(len(self.seats)), key=lambda seat: self.seats[seat].place)

    @property
    def resigners(self) -> list[int]:
        """The seats whose people resigned, whether or not that ended the game."""
        return [seat for seat, own in enumerate(self.seats) if own.resigned]

    @property
    def solo_seat(self) -> int | None:
        """The person's seat, if one person played against bots."""
        people = [seat for seat, own in enumerate(self.seats) if own.person]
        return people[0] if len(people) == 1 else None

    def result(self, seat: int, rival: int) -> float:
        """Return WIN, TIE or LOSS, as a seat finished ahead of a rival, level with it or behind it."""
        own, theirs = self.seats[seat].place, self.seats[rival].place
        if own == theirs:
            return TIE
        return WIN if own < theirs else LOSS

    def rated_results(self, seat: int) -> dict[int, float]:
        """Return the results that count for a person's rating, by the rival's seat."""
        if self._why_never_rated(seat):
            return {}
        rivals = [rival for rival in self._rated_rivals(seat) if self._counts(seat, rival)]
        return {rival: self.result(seat, rival) for rival in rivals}

    def why_unrated(self, seat: int) -> Unrated | None:
        """Return why none of a seat's results count for a rating, or None if some do."""
        if reason := self._why_never_rated(seat):
            return reason
        if self.rated_results(seat):
            return None
        if self._rated_rivals(seat) and not self.seats[seat].resigned:
            return Unrated.STAND_IN
        return Unrated.NO_RATED_RIVAL

    def _why_never_rated(self, seat: int) -> Unrated | None:
        own = self.seats[seat]
        if not own.person:
            return Unrated.BOT
        if not own.key and seat != self.solo_seat:
            return Unrated.SHARED_TERMINAL
        return self.assistance

    def _rated_rivals(self, seat: int) -> list[int]:
        """Return the seats of the levels and the other people. A person may have two seats at a table."""
        own = self.seats[seat].key
        return [
            rival for rival, theirs in enumerate(self.seats) if theirs.level or theirs.key not in ("", own)
        ]

    def _counts(self, seat: int, rival: int) -> bool:
        """Whether the result between two seats counts for the first.

        Only losses count for whoever resigned or left most moves to a stand-in, so that walking away
        neither gains rating nor saves it. Nor does anyone lose rating to such a stand-in.
        """
        own, result = self.seats[seat], self.result(seat, rival)
        if own.resigned or own.mostly_stand_in:
            return result == LOSS
        return result == WIN or not self.seats[rival].mostly_stand_in
