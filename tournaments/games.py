# Compiled by mypyc.
"""The inner loop of a tournament: play deals from every seat, and count what happened."""

from itertools import permutations
from typing import Any, Final

from mypy_extensions import i64

from ai.bot import Bot, Forfeit
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS, OVER, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.scoring import score, wins

WIN: Final = 12  # a win shared by 2, 3 or 4 is still a whole number, so totals add up in any order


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


def play_out(game: Game, seated: list[Bot], moves: list[str] | None) -> str:
    """Play to the end, noting the moves if asked. Returns the fault that stopped the game, if any."""
    board = game.board
    try:
        while board.decision != OVER:
            # Built-in bots do not write to their view, and others are sent a copy, so the live one serves.
            action = seated[board.actor].choose(game.seats[board.actor])
            if moves is not None:
                moves.append(write_move(board, action))
            game.play(action)
    except Forfeit as fault:
        return str(fault)
    return ""


class _Entrant:
    """Counts for one place in the line-up; `tally.Entrant` says what they mean."""

    def __init__(self, seats: int) -> None:
        self.deal_wins: i64 = 0
        self.place: i64 = 0  # in the last game: higher is better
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


def _count(game: Game, entrants: list[_Entrant], seating: list[int], forfeited: bool) -> None:
    board = game.board
    winners: i64 = 0
    for seat, player in enumerate(board.players):
        entrant = entrants[seating[seat]]
        points = score(board.players, player)
        won = seat != board.actor if forfeited else wins(board.players, player)
        entrant.place = 0 if forfeited else points
        if won:
            entrant.place = 1000
            winners += 1
        entrant.score += points
        entrant.attempts += player.attempts
        entrant.creatures += player.creatures
        entrant.enhancements += player.hits - player.creatures
        for dragon in board.rules.deck.dragons:
            if player.won & dragon.bit:
                entrant.dragons += 1
    for seat, index in enumerate(seating):
        entrant = entrants[index]
        if entrant.place == 1000:
            entrant.deal_wins += WIN // winners
            entrant.seat_wins[seat] += WIN // winners
        for other, rival in enumerate(entrants):
            if entrant.place >= rival.place:
                entrant.ahead[other] += 2 if entrant.place > rival.place else 1


def play_deals(rules: Rules, bots: list[Bot], salt: i64, deals: range, noting: bool) -> dict[str, Any]:
    """The totals of these deals, in the shape of `tally.Tally`."""
    seats = len(bots)
    entrants = [_Entrant(seats) for _ in bots]
    turns: i64 = 0
    by_dragons: i64 = 0
    for deal in deals:
        seed = deal_seed(salt, deal)
        for rotation, seating in enumerate(seatings(seats, deal)):
            game = start(rules, seed, 0, False)
            moves: list[str] | None = [] if noting else None
            fault = play_out(game, [bots[index] for index in seating], moves)
            if fault:
                culprit = entrants[seating[game.board.actor]]
                culprit.forfeits += 1
                if not culprit.faults:
                    culprit.faults.append({"game": deal * seats + rotation, "fault": fault, "moves": moves})
            _count(game, entrants, seating, fault != "")
            turns += game.board.turn
            if not game.board.dragons_left:
                by_dragons += 1
        for entrant in entrants:
            for other, rival in enumerate(entrants):
                entrant.products[other] += entrant.deal_wins * rival.deal_wins
        for entrant in entrants:
            entrant.deal_wins = 0
    names = "score attempts creatures enhancements dragons forfeits seat_wins ahead products faults"
    rows = [{name: getattr(entrant, name) for name in names.split()} for entrant in entrants]
    return {"deals": len(deals), "turns": turns, "by_dragons": by_dragons, "entrants": rows}
