"""Many games of a network, played in step: against itself for positions to train on, and against a rival."""

from typing import NamedTuple

import numpy as np

from ai.factory import make_bot
from ai.network.model import Array, Inputs, Network
from ai.network.positions import LEAD, MoveOutcomes, PositionBatch, best_of, result
from ai.network.rating import choose_all
from ai.specs import built_in
from dragonwood_tui.engine.board import MAX_PLAYERS, VARIANTS, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import FIRST_BY_CHANCE, Game, start

SEATS = (2, 2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 4)  # drawn from evenly
VARIANT_ODDS = 10  # each variant is on in one game of this many
# Of a thousand decisions, so many go to a move that is nearly the best, and so many to any candidate.
NEAR_MOVES = 80
WILD_MOVES = 8
NEAR = 0.03  # the most winning chance that a move gives up and is still nearly the best
_OPENING_GAMES = 20
_STREAMS = 1 << 31  # far from those of a game, so that no other command deals these games


def _deal(rng: Rng) -> Game:
    """Deal a training game, with a random number of seats and random variants."""
    variants = [name for name in VARIANTS if not rng.below(VARIANT_ODDS)]
    return start(Rules(SEATS[rng.below(len(SEATS))], variants), rng.seed(), FIRST_BY_CHANCE, logged=False)


def _explore(options: list[MoveOutcomes], best: MoveOutcomes, worths: list[float], rng: Rng) -> MoveOutcomes:
    """Pick the move to play: usually the best, sometimes one near it, and rarely any candidate."""
    draw = rng.below(1000)
    if draw >= NEAR_MOVES + WILD_MOVES:
        return best
    if draw >= WILD_MOVES:
        floor = best.mean(worths) - NEAR * float(rng.below(1000)) / 1000
        options = [option for option in options if option.mean(worths) >= floor]
    return options[rng.below(len(options))]


def _means(moves: list[MoveOutcomes], values: Array) -> Array:
    """Return each move's expected value, in every output of the network."""
    odds = np.array([[move.odds] for move in moves])
    hits, misses = [move.hit for move in moves], [move.miss for move in moves]
    means: Array = odds * values[hits] + (1 - odds) * values[misses]
    return means


class TrainingSamples(NamedTuple):
    """Positions to train on: a row of inputs and a row of target outputs for each."""

    inputs: Array
    targets: Array


class _Step(NamedTuple):
    """One decision in each unfinished game. Values are in seat order, not counted from the mover."""

    games: Array
    seats: Array
    order: Array  # for each of the mover's outputs, its index in seat order
    inputs: Array  # of the position that the move led to
    reached: Array  # that position's value
    luck: Array  # how far that value is above the move's expected value
    best: Array  # the value of the best move, which exploring may have passed over


def _orders(players: Array, movers: Array) -> Array:
    """For each game, map the network's outputs, which start at the mover, to seat order."""
    places = np.arange(MAX_PLAYERS)
    seats = np.where(places < players[:, None], (movers[:, None] + places) % players[:, None], places)
    return np.hstack([seats, LEAD + seats])


def opening_inputs(seed: int) -> Array:
    """A sample of inputs, from games of random candidates."""
    rng, batch = Rng(seed, _STREAMS - 1), PositionBatch()
    for game in [_deal(rng) for _ in range(_OPENING_GAMES)]:
        while not game.over:
            (options,) = batch.add_choices([game])
            game.play(options[rng.below(len(options)) * rng.below(2)].action)
    return Inputs.of(batch).joined()


def self_play(network: Network, seed: int, first: int, games: int, trace: float) -> TrainingSamples:
    """Play `games` games of a run, from number `first` on. `trace` is the lambda of TD(lambda)."""
    rng = Rng(seed, _STREAMS + first)
    dealt = [_deal(rng) for _ in range(games)]
    players = np.array([len(game.seats) for game in dealt])
    steps, playing = [], list(range(games))
    while playing:
        batch, live = PositionBatch(), [dealt[each] for each in playing]
        choices, seats = batch.add_choices(live), np.array([game.actor for game in live])
        inputs, values = Inputs.of(batch).joined(), network.values(batch)
        worths, order = network.worths(values), _orders(players[playing], seats)
        best = [best_of(options, worths) for options in choices]
        chosen = [_explore(options, top, worths, rng) for options, top in zip(choices, best, strict=True)]
        reached = [move.play(game) for move, game in zip(chosen, live, strict=True)]
        figures = values[reached], values[reached] - _means(chosen, values), _means(best, values)
        by_seat = [np.take_along_axis(each, np.argsort(order), axis=1) for each in figures]
        steps.append(_Step(np.array(playing), seats, order, inputs[reached], *by_seat))
        playing = [each for each in playing if not dealt[each].over]
    return _td_targets(steps, np.array([result(game.board.players, 0) for game in dealt]), trace)


def _td_targets(steps: list[_Step], results: Array, trace: float) -> TrainingSamples:
    """Compute the targets by TD(lambda) along each seat's own decisions, less the luck of each roll.

    That luck has a mean of zero, so the targets keep their mean and lose much of their noise.
    """
    ahead = np.repeat(results[:, None], MAX_PLAYERS, axis=1)  # by game and seat: its last position's target
    targets = []
    for step in reversed(steps):
        target = ahead[step.games, step.seats]
        targets.append(np.take_along_axis(target, step.order, axis=1))
        ahead[step.games] -= step.luck[:, None]
        ahead[step.games, step.seats] = step.best + trace * (target - step.reached)
    inputs = np.concatenate([step.inputs for step in reversed(steps)])
    return TrainingSamples(inputs, np.concatenate(targets).astype(np.float32))


def win_rate(network: Network, rival: Network | None, players: int, games: int) -> float:
    """Return the network's share of the wins, with `rival` or else `tuned` in every other seat."""
    tuned = make_bot(built_in()["tuned"], players)
    seated = [(start(Rules(players), n // players, first=0, logged=False), n % players) for n in range(games)]
    while playing := [(game, seat) for game, seat in seated if not game.over]:
        own = [game for game, seat in playing if game.actor == seat]
        others = [game for game, seat in playing if game.actor != seat]
        for mover, waiting in ((network, own), (rival, others)):
            views = [game.seats[game.actor] for game in waiting]
            moves = choose_all(mover, views) if mover and views else [tuned.choose(view) for view in views]
            for game, move in zip(waiting, moves, strict=True):
                game.play(move)
    return sum(result(game.board.players, seat)[0] for game, seat in seated) / games
