# Compiled by mypyc.
"""The inner loop of a tournament: play deals from every seat, and count what happened."""

from itertools import permutations
from typing import Any, Final

from mypy_extensions import i64

from ai.bot import Bot, finish
from ai.users.supervised import UserBot
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, OVER, Board, Player, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.scoring import WIN, score, standing
from tournaments.playing.referee import Clock, Dropout, Refereed

_FIRST: Final = 1_000_000  # places in a game, between which the others rank by their scores
_LAST: Final = -1
_COUNTS: Final = (
    "score attempts creatures enhancements dragons forfeits seat_wins ahead products faults scored"
)

# One seat of one game: the game's number in its line-up, the seat, the bot's place in the line-up, its win in
# twelfths, its rank, whether it forfeited, and the game's turns. Then its score and style, where they count.
Line = tuple[int, int, int, int, int, bool, int, list[int]]


def _seatings(seats: int) -> list[list[list[int]]]:
    circles = [[0, *others] for others in permutations(range(1, seats))]
    return [[circle[turn:] + circle[:turn] for turn in range(seats)] for circle in circles]


_SEATINGS: Final = {seats: _seatings(seats) for seats in range(MIN_PLAYERS, MAX_PLAYERS + 1)}


def seatings(seats: int, deal: int) -> list[list[int]]:
    """Who fills each seat in each game of a deal: one order round the table, in all its rotations.

    Deals take the possible orders in turn, which balances who sits after whom.
    """
    circles = _SEATINGS[seats]
    return circles[deal % len(circles)]


def deal_seed(salt: i64, deal: i64) -> i64:
    return Rng(salt, deal).seed()


class _Entrant:
    """Counts for one place in the line-up; `tally.Entrant` says what they mean."""

    def __init__(self, seats: int) -> None:
        self.deal_wins: i64 = 0
        self.place: i64 = 0  # in the last game: higher is better
        self.scored: i64 = 0
        self.score: i64 = 0
        self.attempts: i64 = 0
        self.creatures: i64 = 0
        self.enhancements: i64 = 0
        self.dragons: i64 = 0
        self.forfeits: i64 = 0
        self.seat_wins = [0] * seats
        self.ahead = [0] * seats
        self.products = [0] * seats
        self.faults: list[dict[str, Any]] = []


class Scorer:
    """Plays deals between one line-up's bots, and keeps count."""

    def __init__(self, rules: Rules, bots: list[Bot], stand_in: Bot, sides: list[int], listing: bool) -> None:
        self.rules = rules
        self.bots = bots
        self.stand_in = stand_in
        self.sides = sides
        self.entrants = [_Entrant(len(bots)) for _ in bots]
        self.clocks = [Clock() for _ in bots]
        self.deals: i64 = 0
        self.turns: i64 = 0
        self.by_dragons: i64 = 0
        self.forfeited: i64 = 0
        self.seat_wins = [0] * len(bots)  # in this deal
        self.seat_squares = [0] * len(bots)
        self.leads: list[int] = []  # for each deal, the sum of each place's wins times its side
        self.lines: list[Line] | None = [] if listing else None

    def play(self, salt: i64, deals: range) -> None:
        """Built-in bots cannot fail, so their games need a referee only to time a sample of them."""
        seats, bots = len(self.bots), self.bots
        fallible = any(isinstance(bot, UserBot) for bot in bots)
        no_dropouts: list[Dropout] = []
        for deal in deals:
            seed = deal_seed(salt, deal)
            for rotation, seating in enumerate(seatings(seats, deal)):
                seated, number = [bots[place] for place in seating], deal * seats + rotation
                if fallible or not self.deals:
                    clocks = [self.clocks[place] for place in seating]
                    played = Refereed(self.rules, seed, seated, self.stand_in, clocks, not self.deals)
                    self._note_dropouts(played, seating, number)
                    self._count(played.game, seating, played.dropouts, number)
                else:
                    game = start(self.rules, seed, first=0, logged=False)
                    finish(game, seated)
                    self._count(game, seating, no_dropouts, number)
            self._end_deal()

    def _note_dropouts(self, played: Refereed, seating: list[int], number: int) -> None:
        for dropout in played.dropouts:
            culprit = self.entrants[seating[dropout.seat]]
            culprit.forfeits += 1
            if not culprit.faults:
                moves = played.moves()[: dropout.moves]
                culprit.faults.append(
                    {"game": number, "fault": dropout.fault, "moves": moves, "traceback": dropout.traceback}
                )

    def _count(self, game: Game, seating: list[int], dropouts: list[Dropout], number: int) -> None:
        board, entrants = game.board, self.entrants
        self.turns += board.turn
        if dropouts:
            self.forfeited += 1
        elif not board.dragons_left:
            self.by_dragons += 1
        share = WIN // self._rank(board, seating, dropouts)
        for seat, player in enumerate(board.players):
            entrant = entrants[seating[seat]]
            won: i64 = 0
            if entrant.place == _FIRST:
                won = share
                entrant.deal_wins += won
                entrant.seat_wins[seat] += won
                self.seat_wins[seat] += won
            rank: i64 = 1
            for other, rival in enumerate(entrants):
                if entrant.place >= rival.place:
                    entrant.ahead[other] += 2 if entrant.place > rival.place else 1
                else:
                    rank += 1
            forfeited = entrant.place == _LAST
            counts = board.decision == OVER and not forfeited
            points, enhancements = score(board.players, player), player.hits - player.creatures
            dragons = _dragons(board, player)
            if counts:
                entrant.scored += 1
                entrant.score += points
                entrant.attempts += player.attempts
                entrant.creatures += player.creatures
                entrant.enhancements += enhancements
                entrant.dragons += dragons
            if self.lines is not None:
                style: list[int] = [points, player.attempts, player.creatures, enhancements, dragons]
                line: Line = (
                    number,
                    seat,
                    seating[seat],
                    won,
                    rank,
                    forfeited,
                    board.turn,
                    style if counts else [],
                )
                self.lines.append(line)

    def _rank(self, board: Board, seating: list[int], dropouts: list[Dropout]) -> i64:
        """Give each entrant its place, and return how many share the win. A forfeiter comes last."""
        entrants, players = self.entrants, board.players
        for seat, player in enumerate(players):
            entrants[seating[seat]].place = standing(players, player)
        for dropout in dropouts:
            entrants[seating[dropout.seat]].place = _LAST
        best: i64 = _LAST
        for entrant in entrants:
            best = entrant.place if entrant.place > best else best
        winners: i64 = 0
        for seat, player in enumerate(players):
            entrant = entrants[seating[seat]]
            if entrant.place == best:
                entrant.place = _FIRST
                winners += 1
            elif entrant.place != _LAST:
                entrant.place = score(players, player)
        return winners

    def _end_deal(self) -> None:
        entrants = self.entrants
        self.deals += 1
        for entrant in entrants:
            for other, rival in enumerate(entrants):
                entrant.products[other] += entrant.deal_wins * rival.deal_wins
        if self.sides:
            self.leads.append(
                sum([side * int(entrants[place].deal_wins) for place, side in enumerate(self.sides)])
            )
        for seat, entrant in enumerate(entrants):
            self.seat_squares[seat] += self.seat_wins[seat] * self.seat_wins[seat]
            self.seat_wins[seat], entrant.deal_wins = 0, 0

    def totals(self) -> dict[str, Any]:
        """In the shape of `tally.Tally`."""
        entrants = [{name: getattr(each, name) for name in _COUNTS.split()} for each in self.entrants]
        names = "deals turns by_dragons forfeited seat_squares"
        return {name: getattr(self, name) for name in names.split()} | {"entrants": entrants}


def _dragons(board: Board, player: Player) -> i64:
    dragons: i64 = 0
    for dragon in board.rules.deck.dragons:
        if player.won & dragon.bit:
            dragons += 1
    return dragons
