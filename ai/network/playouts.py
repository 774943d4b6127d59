# Compiled by mypyc.
"""Play-outs: sampled games that the network plays on for a round or two, all in step."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from ai.network.candidates import cohesion
from ai.network.positions import LEAD, POINT, MoveOutcomes, best_of, result
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.attacks import wounds_for
from dragonwood_tui.engine.board import OVER, TURN
from dragonwood_tui.engine.cards import LADYBUG
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import View

_OVERSAMPLING: Final = 6


def sample_games(view: View, many: i64, rng: Rng) -> list[Game]:
    """Sample `many` games that agree with the view, stratified by the next card of each deck.

    It samples too many, sorts them by that card, and takes evenly spaced ones. So good and bad draws come up
    in their true proportions.
    """
    games = [sample(view, rng) for _ in range(many * _OVERSAMPLING)]
    by_draw = sorted(games, key=lambda game: _draw_merit(game, view.held))
    forests = sorted([game.forest for game in games], key=lambda forest: forest[-1].index if forest else 0)
    chosen = by_draw[int(rng.below(_OVERSAMPLING)) :: _OVERSAMPLING]
    forests = forests[int(rng.below(_OVERSAMPLING)) :: _OVERSAMPLING]
    rng.shuffle(forests)
    for game, forest in zip(chosen, forests, strict=True):
        game.forest = forest
    return chosen


def _draw_merit(game: Game, hand: i64) -> int:
    """Return a sort key for how well the next Adventurer card would fit this hand."""
    if not game.deck or game.deck[-1] == LADYBUG:
        return -1
    index: i64 = game.deck[-1]
    return int(cohesion(hand | 1 << index))


@mypyc_attr(acyclic=True)
class Playout:
    """One game, played until a seat's turn comes round. `chance` and `worth` are that seat's."""

    def __init__(self, game: Game, seat: i64, until: i64) -> None:
        self.game = game
        self.seat = seat
        self.until = until  # turns completed
        self.chance = 0.0
        self.worth = 0.0

    def is_over(self) -> bool:
        """Whether the game has ended. If so, this also adds its result, so do not ask again."""
        if self.game.board.decision != OVER:
            return False
        value = result(self.game.board.players, self.seat)
        self.chance += value[0]
        self.worth += value[0] + POINT * value[LEAD]
        return True

    def advance(self, options: list[MoveOutcomes], worths: list[float], chances: list[list[float]]) -> bool:
        """Make the best move, or stop and add its value. Returns True if there is more to play."""
        board, best = self.game.board, best_of(options, worths)
        own = chances[(self.seat - board.actor + board.rules.players) % board.rules.players]
        if board.actor == self.seat and board.decision == TURN and board.turn >= self.until:
            self.chance += best.mean(own)
            self.worth += best.mean(worths)
            return False
        # A roll's luck has a mean of zero, so subtracting it reduces the noise and adds no bias.
        luck = own[best.play(self.game)] - best.mean(own)
        self.chance -= luck
        self.worth -= luck
        return not self.is_over()


def start_playouts(
    view: View, moves: list[Action], odds: list[float], world: Game, rounds: i64, seed: i64
) -> list[tuple[Playout, Playout]]:
    """Make each move in a sampled game, and return its play-outs after a hit and after a miss."""
    until = view.board.turn + 1 + (rounds - 1) * view.board.rules.players
    pairs: list[tuple[Playout, Playout]] = []
    misses: dict[int, Playout] = {}  # misses that cost the same differ only in the cards shown
    for move, chance in zip(moves, odds, strict=True):
        hit = miss = Playout(world.fork(seed), view.seat, until)
        if not isinstance(move, Capture):
            hit.game.play(move)
        else:
            hit.game.settle(move, hit=True)
            if chance < 1.0:
                cost = move.boosts << 2 | wounds_for(move.kind)
                if cost not in misses:
                    misses[cost] = Playout(world.fork(seed), view.seat, until)
                    misses[cost].game.settle(move, hit=False)
                miss = misses[cost]
        pairs.append((hit, miss))
    return pairs
