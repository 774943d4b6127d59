# Compiled by mypyc.
"""The positions that some moves lead to, gathered so that the network can value them all at once."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ai.network.features import DRAW, NOTHING, ONE_WOUND, PENDING, REFILL, Outlook
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.attacks import chance_for, wounds_for
from dragonwood_tui.engine.board import HAND_LIMIT, LIMIT, MAX_PLAYERS, WOUND, Board, Player
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import ends_game, score, winners
from dragonwood_tui.engine.view import View

# A position's value is each seat's share of the win, and then each seat's final lead in points. Seats
# count from the one that moved.
OUTPUTS: Final = 2 * MAX_PLAYERS
LEAD: Final = MAX_PLAYERS
# The worth of a point of final lead, in winning chance. It keeps play sensible once a game is decided.
POINT: Final = 0.001


@mypyc_attr(acyclic=True)
class Fork:
    """A move, and the positions after its hit and its miss. A move with no roll always hits."""

    def __init__(self, action: Action, odds: float, hit: i64, miss: i64) -> None:
        self.action = action
        self.odds = odds
        self.hit = hit
        self.miss = miss

    def mean(self, values: list[float]) -> float:
        return self.odds * values[self.hit] + (1.0 - self.odds) * values[self.miss]


def best_of(forks: list[Fork], values: list[float]) -> Fork:
    best, most = forks[0], -1e9
    for fork in forks:
        value = fork.mean(values)
        if value > most:
            best, most = fork, value
    return best


def result(players: list[Player], seat: i64) -> list[float]:
    """The value of a finished game."""
    value, won = [0.0] * OUTPUTS, winners(players)
    scores = [int(score(players, player)) for player in players]
    for each in range(len(players)):
        place = (each - int(seat)) % len(players)
        value[place] = 1.0 / len(won) if each in won else 0.0
        value[LEAD + place] = float(scores[each] - max(scores[:each] + scores[each + 1 :]))
    return value


@mypyc_attr(acyclic=True)
class _Aftermath:
    """The players and the Landscape after a move, whichever cards it used."""

    def __init__(self, outlook: Outlook, taken: ForestCard | None, spent: i64) -> None:
        board = outlook.board
        self.taken = taken
        self.players = board.players
        self.me = board.players[outlook.seat]
        if taken is not None or spent:
            self.players, self.me = board.players.copy(), self.me.copy()
            self.players[outlook.seat] = self.me
            self.me.boosts &= ~spent
            if taken is not None:
                self.me.gain(taken)
        self.final = board.turns_left == 1 or (taken is not None and ends_game(board, taken))
        self.inputs = outlook.standing(self.players, taken)
        self.positions: dict[int, int] = {}  # by the hand left, and what is to come


class PositionBatch:
    def __init__(self) -> None:
        self.size: i64 = 0
        self.parts: list[bytearray] = []
        self.finished: list[int] = []  # the positions that need no estimate,
        self.results: list[list[float]] = []  # and their values

    def inputs(self) -> bytearray:
        return bytearray().join(self.parts)

    def add(self, view: View, moves: list[Action]) -> list[Fork]:
        """Take in the positions that these legal moves lead to."""
        board, hand, outlook = view.board, view.held, Outlook(view)
        me, known = board.players[view.seat], {0: _Aftermath(outlook, None, 0)}
        forks: list[Fork] = []
        for move in moves:
            odds = 1.0
            if isinstance(move, Capture):
                odds = chance_for(board.rules, me, move.target, move.kind, count(move.mask), move.boosts)
                won = _aftermath(known, outlook, move.target, move.boosts)
                hit = miss = self._position(outlook, won, hand ^ move.mask, REFILL)
                if odds < 1.0:
                    lost = _aftermath(known, outlook, None, move.boosts)
                    miss = self._position(outlook, lost, hand, ONE_WOUND + wounds_for(move.kind) - 1)
            elif isinstance(move, Give):
                left = hand ^ move.card.bit
                hit = miss = self._position(outlook, known[0], left, _owed_after_gift(board, left))
            else:
                hit = miss = self._position(outlook, known[0], hand, DRAW)
            forks.append(Fork(move, odds, hit, miss))
        return forks

    def _position(self, outlook: Outlook, after: _Aftermath, hand: i64, pending: i64) -> i64:
        label = hand << 3 | pending
        found = after.positions.get(label)
        if found is not None:
            return found
        held, parts = outlook.hand_inputs(hand), self.parts
        parts.append(outlook.setting)
        parts.append(PENDING[pending])
        parts.append(after.inputs)
        parts.append(held.inputs)
        parts.append(outlook.reach(held, after.me, after.taken))
        if after.final:
            self.finished.append(self.size)
            self.results.append(result(after.players, outlook.seat))
        after.positions[label] = self.size
        self.size += 1
        return self.size - 1


def _aftermath(
    known: dict[int, _Aftermath], outlook: Outlook, taken: ForestCard | None, spent: i64
) -> _Aftermath:
    label = spent if taken is None else (taken.index + 1) << 3 | spent
    found = known.get(label)
    if found is None:
        found = known[label] = _Aftermath(outlook, taken, spent)
    return found


def _owed_after_gift(board: Board, hand: i64) -> i64:
    if (board.decision == WOUND and board.wounds > 1) or (
        board.decision == LIMIT and count(hand) > HAND_LIMIT
    ):
        return ONE_WOUND
    return NOTHING
