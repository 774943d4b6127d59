"""How a game ended, and the one rule for which results count towards a rating, here and on a server.

A game is rated or friendly from its start. In a rated one, a player who has help or walks away can still
lose rating, but cannot gain any, and that changes nothing for their rivals.

`Record.outcome` builds the outcome. Whatever shows or counts a result takes it from here.
"""

from dataclasses import dataclass
from enum import StrEnum

WIN, TIE, LOSS = 1.0, 0.5, 0.0


class Unrated(StrEnum):
    """Why a game does not count for a seat's rating. The values appear in saves and in JSON."""

    FRIENDLY = "friendly"  # the players chose so
    GUIDED = "guided"
    CHANGED_CARDS = "changed_cards"
    CHOSEN_SEED = "chosen_seed"
    SEEN_DEAL = "seen_deal"
    TUTOR = "tutor"
    HINTS_ALLOWED = "hints_allowed"  # at a shared table
    HELPED = "helped"  # a move was taken back, or it was played on from another game
    HINTS = "hints"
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
    help: Unrated | None  # the first that the person had, if any

    @property
    def played_on(self) -> bool:
        """Whether the seat's own player saw the game through, so that a win is theirs."""
        return not (self.resigned or self.mostly_stand_in)


@dataclass(frozen=True)
class Outcome:
    """A finished game's result. Seats count from 0."""

    seats: tuple[SeatOutcome, ...]
    friendly: Unrated | None  # what made the game friendly for everyone, if anything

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
    def people(self) -> list[int]:
        """The seats in which people began the game."""
        return [seat for seat, own in enumerate(self.seats) if own.person]

    @property
    def solo_seat(self) -> int | None:
        """The person's seat, if one person played against bots."""
        return self.people[0] if len(self.people) == 1 else None

    def result(self, seat: int, rival: int) -> float:
        """Return WIN, TIE or LOSS, as a seat finished ahead of a rival, level with it or behind it."""
        own, theirs = self.seats[seat].place, self.seats[rival].place
        return WIN if own < theirs else TIE if own == theirs else LOSS

    def why_friendly(self, seat: int) -> Unrated | None:
        """Return why no result of a seat could ever count, or None if the game is a rated one for it."""
        own = self.seats[seat]
        if not own.person:
            return Unrated.BOT
        if not own.key and seat != self.solo_seat:
            return Unrated.SHARED_TERMINAL
        return self.friendly or (None if self._rated_rivals(seat) else Unrated.NO_RATED_RIVAL)

    def had_help(self, seat: int) -> bool:
        """Whether a seat's moves say little about its player: they had help, or knew or changed the cards."""
        aids = (Unrated.GUIDED, Unrated.CHANGED_CARDS, Unrated.SEEN_DEAL, Unrated.HELPED, Unrated.HINTS)
        return self.friendly in aids or self.seats[seat].help in aids

    def help_costs_the_win(self, seat: int) -> bool:
        """Whether a hint or a take-back would be the first help that a seat has in a rated game."""
        return not (self.why_friendly(seat) or self.seats[seat].help)

    def rated_results(self, seat: int) -> dict[int, float]:
        """Return the results that count for a person's rating, by the rival's seat."""
        if self.why_friendly(seat):
            return {}
        rivals = [rival for rival in self._rated_rivals(seat) if self._counts(seat, rival)]
        return {rival: self.result(seat, rival) for rival in rivals}

    def why_unrated(self, seat: int) -> Unrated | None:
        """Return why none of a seat's results count for a rating, or None if some do."""
        if self.rated_results(seat):
            return None
        own = self.seats[seat]
        otherwise = Unrated.NO_RATED_RIVAL if own.resigned else Unrated.STAND_IN
        return self.why_friendly(seat) or own.help or otherwise

    def _rated_rivals(self, seat: int) -> list[int]:
        """Return the seats of the levels and the other people."""
        own = self.seats[seat].key
        return [
            rival for rival, theirs in enumerate(self.seats) if theirs.level or theirs.key not in ("", own)
        ]

    def _counts(self, seat: int, rival: int) -> bool:
        """Whether the result between two seats counts for the first.

        Only losses count for whoever had help, resigned or left most moves to a stand-in, so that none of
        these gains rating or saves it. Nor does anyone lose rating to such a stand-in.
        """
        own, result = self.seats[seat], self.result(seat, rival)
        if own.help or not own.played_on:
            return result == LOSS
        return result == WIN or not self.seats[rival].mostly_stand_in
