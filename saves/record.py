"""The record of a game: who sits where, how it was dealt, and every move so far."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from secrets import token_hex

from ai.coach.review import Script
from ai.specs import STAND_IN, BotSpec, built_in, level_of
from dragonwood_tui.engine import packing, scoring
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import MIN_PLAYERS, Rules
from dragonwood_tui.engine.cards import STANDARD_DECK, Deck
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.game import Game, fresh_seed, start
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import fold, printable, quoted
from saves.outcome import Outcome, SeatOutcome, Unrated


@dataclass(frozen=True)
class Seat:
    """A person or a bot at the table."""

    name: str
    bot: BotSpec | None = None
    person_id: str = ""  # at a hosted table, where a seat with none is vacant
    left: bool = False  # whether a person began here, and then left the seat to the bot
    kept_for: str = ""  # the id of the only person who may take this vacant seat


def person(name: str) -> Seat:
    """Return a seat for a person. Raises `BadInput` if the name is empty or too long."""
    name = printable(name).strip()
    if not 0 < len(name) <= MAX_NAME:
        raise BadInput(f"A player's name has 1 to {MAX_NAME} characters, and {quoted(name)} has {len(name)}.")
    return Seat(name)


def distinct(seats: Iterable[Seat]) -> list[Seat]:
    """Return the seats with different names, by adding a number to any that is already taken."""
    named: list[Seat] = []
    for seat in seats:
        name, number = seat.name, 1
        while any(fold(other.name) == fold(name) for other in named):
            number += 1
            name = f"{seat.name[: MAX_NAME - 2]} {number}"
        named.append(replace(seat, name=name))
    return named


@dataclass(frozen=True)
class Terms:
    """What was agreed for a game, beyond its rules."""

    friendly: bool = False  # whether the players chose not to have it rated
    guided: bool = False  # the first game, with lessons
    open_hands: bool = False
    hints: bool = True  # whether a shared table allows them
    clock: int = 0  # seconds for a person's decision; 0 is no limit
    days: int = 0  # at a slow table, how long someone may keep it waiting before a bot may stand in
    daily: str = ""  # the date whose deal this is
    series: tuple[int, ...] = ()  # in a rematch, each seat's wins in the earlier games


@dataclass
class Record:
    """A game with its seats, terms and moves: everything that a save holds. Seats and moves count from 0."""

    seats: list[Seat]
    seed: int
    first: int
    game: Game
    terms: Terms = Terms()
    id: str = field(default_factory=lambda: token_hex(8))  # copies of a save share it, and so count once
    unrated: Unrated | None = None  # what made it friendly when it began, if its terms and cards did not
    help: dict[int, Unrated] = field(default_factory=dict)  # the first that each person has had, by seat
    resigned: int | None = None  # the seat whose resignation ended it
    replay_only: bool = False  # a tournament's game that stops at a forfeit, and so is never played on
    saved: float = 0.0  # when it was last written, in seconds since 1970
    moves: list[str] = field(default_factory=list)
    movers: list[int] = field(default_factory=list)  # each move's seat
    stand_in_moves: set[int] = field(default_factory=set)  # the moves, from 0, that a stand-in made
    hinted_moves: set[int] = field(default_factory=set)  # the moves before which the coach spoke
    first_events: list[int] = field(default_factory=list)  # where each move begins in the game's log

    @classmethod
    def deal(
        cls,
        seats: list[Seat],
        seed: int | None,
        first: int,
        variants: Iterable[str] = (),
        terms: Terms = Terms(),
        deck: Deck = STANDARD_DECK,
    ) -> "Record":
        """Deal a new game. With no seed, one is made up; a `first` below 0 leaves it to chance."""
        seed = fresh_seed() if seed is None else seed
        game = start(Rules(len(seats), variants, deck), seed, first, logged=True)
        unrated = Unrated.HINTS_ALLOWED if terms.hints and any(seat.person_id for seat in seats) else None
        return cls(list(seats), seed, game.actor, game, terms, unrated=unrated)

    @property
    def names(self) -> list[str]:
        """The seats' names, in order."""
        return [seat.name for seat in self.seats]

    @property
    def people(self) -> list[int]:
        """The seats in which people are still playing."""
        return [index for index, seat in enumerate(self.seats) if seat.bot is None]

    @property
    def over(self) -> bool:
        """Whether the game has ended, by the rules or by a resignation."""
        return self.game.over or self.resigned is not None

    @property
    def daily(self) -> date | None:
        """The date whose daily deal this is, if it is one."""
        with suppress(ValueError):
            return date.fromisoformat(self.terms.daily) if len(self.seats) == 2 else None
        return None

    def resign(self, seat: int) -> None:
        """Resign a seat. A stand-in takes it if a person still has a rival; otherwise the game ends."""
        others = [each for index, each in enumerate(self.seats) if index != seat and not each.left]
        if len(others) >= MIN_PLAYERS and any(each.bot is None for each in others):
            self.seats[seat] = replace(self.seats[seat], bot=built_in()[STAND_IN], left=True)
        else:
            self.resigned = seat

    def outcome(self) -> Outcome:
        """Work out how the game ended, or how it would if it ended now."""
        players = self.game.board.players
        ranks = [self._rank(seat) for seat in range(len(players))]
        seats = [
            SeatOutcome(
                place=1 + sum(rank > ranks[index] for rank in ranks),
                score=scoring.score(players, players[index]),
                person=seat.bot is None or seat.left,
                key=seat.person_id,
                level=level_of(seat.bot, len(players)) if seat.bot and not seat.left else "",
                resigned=seat.left or index == self.resigned,
                mostly_stand_in=self._mostly_stand_in(index),
                help=self.help.get(index),
            )
            for index, seat in enumerate(self.seats)
        ]
        return Outcome(tuple(seats), self._why_friendly())

    def _rank(self, seat: int) -> int:
        """Return a number that is higher for a better place.

        A resignation that ended the game is behind all who played on, and earlier ones come last.
        """
        if self.seats[seat].left:
            return -2
        if seat == self.resigned:
            return -1
        return scoring.standing(self.game.board.players, self.game.board.players[seat])

    def _mostly_stand_in(self, seat: int) -> bool:
        by_stand_in = sum(self.movers[move] == seat for move in self.stand_in_moves)
        return by_stand_in > self.movers.count(seat) / 2

    def _why_friendly(self) -> Unrated | None:
        if self.terms.guided:
            return Unrated.GUIDED
        if self.game.board.rules.deck is not STANDARD_DECK:
            return Unrated.CHANGED_CARDS
        return self.unrated or (Unrated.FRIENDLY if self.terms.friendly else None)

    @property
    def untouched(self) -> bool:
        """Whether nothing has happened that is worth a save: no person has moved, or had help that counts."""
        if self.over or any(self.by_person(move) or not self.people for move in range(len(self.moves))):
            return False
        return all(map(self.outcome().why_friendly, self.help))

    def attacks_by(self, seat: int) -> list[Attacked]:
        """Return the rolls of the attacks that the person in a seat made themselves."""
        log = self.game.log or []
        own = [move for move, mover in enumerate(self.movers) if mover == seat and self.by_person(move)]
        events = (log[first] for move in own if (first := self.first_events[move]) < len(log))
        return [event for event in events if isinstance(event, Attacked) and event.seat == seat]

    def by_person(self, move: int) -> bool:
        """Whether a person made this move, and not a bot or a stand-in."""
        seat = self.seats[self.movers[move]]
        return move not in self.stand_in_moves and (seat.bot is None or seat.left)

    def play(self, action: Action, *, by_stand_in: bool = False) -> None:
        """Make a move and record it. An illegal one raises `IllegalAction` and changes nothing."""
        move, seat = write_move(self.game.board, action), self.game.actor
        first_event = len(self.game.log or [])
        self.game.play(action)
        if by_stand_in:
            self.stand_in_moves.add(len(self.moves))
        self.moves.append(move)
        self.movers.append(seat)
        self.first_events.append(first_event)

    def replay(self, moves: Iterable[str]) -> None:
        """Make moves that are given in a save's notation."""
        for move in moves:
            self.play(read_move(self.game.board, move))

    def before(self, move: int) -> "Record":
        """Return a copy as it stood after that many moves.

        It is friendly, since whoever plays on in it has seen what follows.
        """
        game = start(self.game.board.rules, self.seed, self.first, logged=True)
        earlier = Record(list(self.seats), self.seed, self.first, game, self.terms, self.id, Unrated.HELPED)
        earlier.replay(self.moves[:move])
        earlier.stand_in_moves = {each for each in self.stand_in_moves if each < move}
        earlier.hinted_moves = {each for each in self.hinted_moves if each <= move}
        return earlier

    def taken_back(self, move: int, seat: int) -> "Record":
        """Return the game as it stood before a move, which the person in `seat` takes back.

        That is help, unless another person has had to accept it. A finished game has been counted already,
        so it goes on as a friendly one.
        """
        earlier = self.before(move)
        earlier.help = dict(self.help)
        if not self.over:
            earlier.unrated = self.unrated
        if all(self.seats[other].person_id == self.seats[seat].person_id for other in self.people):
            earlier.help.setdefault(seat, Unrated.HELPED)
        return earlier

    def script(self) -> Script:
        """Return the deal and the moves as plain data, for a review in another process."""
        return Script(packing.pack_rules(self.game.board.rules), self.seed, self.first, list(self.moves))

    def series(self) -> tuple[int, ...]:
        """Return each seat's wins in this game and in the earlier games of its series of rematches."""
        before = self.terms.series or [0] * len(self.seats)
        winners = self.outcome().winners if self.over else []
        return tuple(wins + 1 if seat in winners else wins for seat, wins in enumerate(before))

    def rematch(self) -> "Record":
        """Deal a new game for the same players, which the next one starts. Whoever resigned is back."""
        board, terms = self.game.board, replace(self.terms, guided=False, daily="", series=self.series())
        seats = [Seat(seat.name, None, seat.person_id) if seat.left else seat for seat in self.seats]
        return Record.deal(
            seats, None, board.left_of(self.first), board.rules.variants, terms, board.rules.deck
        )
