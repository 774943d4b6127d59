# Compiled by mypyc.
"""The positions that some moves lead to, gathered so that the network can value them all at once."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ai.network.candidates import candidates
from ai.network.features import DRAW, NOTHING, ONE_WOUND, REFILL, InputRows, PositionEncoder
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.attacks import chance_for, wounds_for
from dragonwood_tui.engine.board import HAND_LIMIT, LIMIT, MAX_PLAYERS, WOUND, Board, Player
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import ends_game, scores, winners
from dragonwood_tui.engine.view import View

# A position's value is each seat's share of the win, and then each seat's final lead in points. Seats
# count from the one that moved.
OUTPUTS: Final = 2 * MAX_PLAYERS
LEAD: Final = MAX_PLAYERS
# The worth of a point of final lead, in winning chance. It keeps play sensible once a game is decided.
POINT: Final = 0.001
ROW_BITS: Final = 20


@mypyc_attr(acyclic=True)
class MoveOutcomes:
    """A move, its chance of a hit, and the batch indexes of the positions after a hit and a miss.

    A move with no roll always hits.
    """

    def __init__(self, action: Action, odds: float, hit: i64, miss: i64) -> None:
        self.action = action
        self.odds = odds
        self.hit = hit
        self.miss = miss

    def mean(self, values: list[float]) -> float:
        """Return the move's expected value, given the value of each position in the batch."""
        return self.odds * values[self.hit] + (1.0 - self.odds) * values[self.miss]

    def play(self, game: Game) -> i64:
        """Make the move, and return the index of the position that came of it."""
        player = game.board.players[game.board.actor]
        hits = player.hits
        game.play(self.action)
        return self.hit if player.hits > hits else self.miss


def best_of(options: list[MoveOutcomes], values: list[float]) -> MoveOutcomes:
    """Return the move with the highest expected value; the first, if several tie."""
    best, most = options[0], -1e9
    for option in options:
        value = option.mean(values)
        if value > most:
            best, most = option, value
    return best


def result(players: list[Player], seat: i64) -> list[float]:
    """Return the exact value of a finished game, laid out like the network's outputs for this seat."""
    value, won = [0.0] * OUTPUTS, winners(players)
    points = scores(players)
    for each in range(len(players)):
        place = (each - int(seat)) % len(players)
        value[place] = 1.0 / len(won) if each in won else 0.0
        value[LEAD + place] = float(points[each] - max(points[:each] + points[each + 1 :]))
    return value


@mypyc_attr(acyclic=True)
class _Position:
    """The hand that a move leaves, and the index in the batch of the position with that hand."""

    def __init__(self, hand: i64, index: i64) -> None:
        self.hand = hand
        self.index = index


@mypyc_attr(acyclic=True)
class _Aftermath:
    """The players and the Landscape after a move, whichever cards it used."""

    def __init__(
        self, rows: InputRows, encoder: PositionEncoder, taken: ForestCard | None, spent: i64, pending: i64
    ) -> None:
        board = encoder.board
        self.taken = taken
        self.spent = spent
        self.pending = pending
        self.players = board.players
        self.me = board.players[encoder.seat]
        if taken is not None or spent:
            self.players, self.me = board.players.copy(), self.me.copy()
            self.players[encoder.seat] = self.me
            self.me.boosts &= ~spent
            if taken is not None:
                self.me.gain(taken)
        self.final = board.turns_left == 1 or (taken is not None and ends_game(board, taken))
        self.row = encoder.describe_scores(rows, self.players, taken, pending)
        self.positions: list[_Position] = []


@mypyc_attr(acyclic=True)
class PositionBatch:
    """The network's inputs for many positions, in the four tables that `features` describes."""

    def __init__(self) -> None:
        self.size: i64 = 0
        self.decisions = InputRows()
        self.scores = InputRows()
        self.hands = InputRows()
        self.odds = InputRows()  # a row for each position
        self.picks: list[int] = []  # each position's rows in the other three tables, in `ROW_BITS` each
        self.finished: list[int] = []  # the indexes of positions in which the game is over
        self.results: list[list[float]] = []  # the exact value of each of those

    def add(self, view: View, moves: list[Action]) -> list[MoveOutcomes]:
        """Add the positions that these legal moves lead to, and return each move's outcomes."""
        board, hand, encoder = view.board, view.held, PositionEncoder(self.decisions, view)
        me = board.players[view.seat]
        known: list[_Aftermath] = []
        options: list[MoveOutcomes] = []
        for move in moves:
            odds = 1.0
            if isinstance(move, Capture):
                odds = chance_for(board.rules, me, move.target, move.kind, count(move.mask), move.boosts)
                won = self._aftermath(known, encoder, move.target, move.boosts, REFILL)
                hit = miss = self._position(encoder, won, hand ^ move.mask)
                if odds < 1.0:
                    wounds = ONE_WOUND + wounds_for(move.kind) - 1
                    lost = self._aftermath(known, encoder, None, move.boosts, wounds)
                    miss = self._position(encoder, lost, hand)
            elif isinstance(move, Give):
                left = hand ^ move.card.bit
                after = self._aftermath(known, encoder, None, 0, _pending_after_give(board, left))
                hit = miss = self._position(encoder, after, left)
            else:
                hit = miss = self._position(encoder, self._aftermath(known, encoder, None, 0, DRAW), hand)
            options.append(MoveOutcomes(move, odds, hit, miss))
        return options

    def add_choices(self, games: list[Game]) -> list[list[MoveOutcomes]]:
        """Add the candidate moves of each game's pending decision, with one choice of cards an attempt."""
        views = [game.seats[game.board.actor] for game in games]
        return [self.add(view, candidates(view, 1)) for view in views]

    def _aftermath(
        self,
        known: list[_Aftermath],
        encoder: PositionEncoder,
        taken: ForestCard | None,
        spent: i64,
        pending: i64,
    ) -> _Aftermath:
        """Return the aftermath of a move, adding it to those `known` for this decision if it is new."""
        for each in known:
            if each.taken is taken and each.spent == spent and each.pending == pending:
                return each
        new = _Aftermath(self.scores, encoder, taken, spent, pending)
        known.append(new)
        return new

    def _position(self, encoder: PositionEncoder, after: _Aftermath, hand: i64) -> i64:
        """Return the index of the position with this aftermath and hand, adding it if need be."""
        for known in after.positions:
            if known.hand == hand:
                return known.index
        held = encoder.describe_hand(self.hands, hand)
        encoder.describe_odds(self.odds, held, after.me, after.taken)
        if after.final:
            self.finished.append(self.size)
            self.results.append(result(after.players, encoder.seat))
        after.positions.append(_Position(hand, self.size))
        self.picks.append(encoder.row << 2 * ROW_BITS | after.row << ROW_BITS | held.row)
        self.size += 1
        return self.size - 1


def _pending_after_give(board: Board, hand: i64) -> i64:
    """Return `ONE_WOUND` if another card must be given up after this one, and otherwise `NOTHING`."""
    over_limit = board.decision == LIMIT and count(hand) > HAND_LIMIT
    return ONE_WOUND if over_limit or (board.decision == WOUND and board.wounds > 1) else NOTHING
