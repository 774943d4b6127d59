"""One bot against a table of another, with an estimate that needs fewer games than counting wins does.

Search is slow, and most of a game's result is luck. So each move's luck is measured and taken off the
result: the network's value of what came about, less its mean over fresh dice and shuffles of the hidden
cards. Its mean is zero however poor the network is, so it narrows the interval and adds no bias.
"""

import time
from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import fmean

from ai.bot import Bot
from ai.factory import make_bot
from ai.network.positions import PositionBatch, result
from ai.network.rating import network
from ai.network.search import NetworkBot
from ai.specs import built_in
from benchmarks.machine import mean_and_error
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game, new_game
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.support.processes.machine import cores
from dragonwood_tui.support.processes.pool import Pool

FIRST_SEED = 1_000_000
RETRIES = 16  # of each move, with other luck


@dataclass(frozen=True)
class Measurement:
    """One game's result for the bot being measured: its share of the win, its luck and its times."""

    win: float
    luck: float
    seconds: list[float]  # of processor time, for each of the bot's moves


def _chances(games: list[Game], judge: int, seat: int) -> list[float]:
    """A seat's chance in each game as `judge` sees it, by a rough rule that is the same for them all."""
    batch, seats = PositionBatch(), len(games[0].seats)
    views = [game.view(judge) for game in games]
    for view in views:
        view.board.current, view.board.actor, view.board.decision = judge, judge, TURN
        if view.board.turns_left >= 0:
            view.board.turns_left += 1
    places = [batch.add(view, [RELOAD])[0].hit for view in views]
    values = network().values(batch)[places, (seat - judge) % seats].tolist()
    return [result(g.board.players, seat)[0] if g.over else v for g, v in zip(games, values, strict=True)]


def _play(game: Game, action: Action, seat: int, rng: Rng) -> float:
    """Make a move, and return the luck that it brought to a seat: in the roll, and then in the new cards."""
    before, view = game.fork(0), game.view(game.actor)
    game.play(action)
    luck, judges = 0.0, {view.seat}
    if isinstance(action, Capture):
        batch = PositionBatch()
        (outcomes,) = batch.add(view, [action])
        chances: list[float] = network().values(batch)[:, (seat - view.seat) % len(game.seats)].tolist()
        hit = action.target not in game.board.landscape
        luck = chances[outcomes.hit if hit else outcomes.miss] - outcomes.mean(chances)
        if not hit:
            return luck
        judges |= {seat, game.actor}  # a new Landscape card means something else to each hand
    elif view.decision != "turn":
        return 0.0
    retries = [before.fork(rng.seed()) for _ in range(RETRIES)]
    for retry in retries:
        rng.shuffle(retry.deck)
        if isinstance(action, Capture):
            retry.forest = sample(view, rng).forest
            retry.settle(action, hit=True)
        else:
            retry.play(action)
    for judge in judges:
        real, *imagined = _chances([game, *retries], judge, seat)
        luck += (real - fmean(imagined)) / sqrt(len(judges))
    return luck


def play(bot: Bot, rival: Bot, players: int, seed: int, seat: int) -> Measurement:
    """Play one game with the bot in this seat and the rival in all the others."""
    network()  # so that no move's time includes loading it
    game, rng, luck, seconds = new_game(players, seed=seed, first=0), Rng(seed, 100 + seat), 0.0, []
    while not game.over:
        view, began = game.view(game.actor), time.process_time()
        if view.seat == seat:
            action = bot.choose(view)
            seconds.append(time.process_time() - began)
        else:
            action = rival.choose(view)
        luck += _play(game, action, seat, rng)
    return Measurement(result(game.board.players, seat)[0], luck, seconds)


def _deals(playouts: int, players: int, deals: range) -> list[Measurement]:
    rival = make_bot(built_in()["tuned"], players)
    return [
        play(NetworkBot(playouts), rival, players, FIRST_SEED + n, seat)
        for n in deals
        for seat in range(players)
    ]


def match(playouts: int, players: int, games: int) -> str:
    """The network's bot against `tuned`, on all cores."""
    shares = [range(core, games // players, cores()) for core in range(cores())]
    with Pool(len(shares)) as pool:
        played = pool.map(partial(_deals, playouts, players), shares)
        return report([outcome for share in played for outcome in share], players)


def report(outcomes: list[Measurement], players: int) -> str:
    """Format the win rates and the times. The intervals count deals, each played from every seat."""

    def mean(values: list[float]) -> str:
        return mean_and_error([fmean(values[at : at + players]) for at in range(0, len(values), players)])

    seconds = sorted(each for outcome in outcomes for each in outcome.seconds)
    return (
        f"{len(outcomes):,} games: won {mean([each.win for each in outcomes])}, "
        f"{mean([each.win - each.luck for each in outcomes])} without luck; "
        f"{fmean(seconds):.4f} s a move, "
        f"99% within {seconds[len(seconds) * 99 // 100]:.3f}, at most {seconds[-1]:.3f}"
    )
