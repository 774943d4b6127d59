"""How strong the bots are. Seed 1 is for reporting: no bot was tuned or trained on it."""

from itertools import pairwise
from math import log10
from pathlib import Path
from statistics import fmean

import click

from ai.bot import finish
from ai.factory import make_bot
from ai.specs import LEVELS, RATINGS, built_in
from benchmarks import duel
from benchmarks.machine import mean_and_error, tournament, win_rate
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.scoring import standing
from dragonwood_tui.support.processes.machine import one_blas_thread

BUDGETS = (100, built_in()["search"].playouts)
ANCHOR = "normal"  # its rating is fixed, and the others follow from each step's win rate


@click.group(help=__doc__)
def main() -> None:
    """Choose a benchmark."""


@main.command()
def tuned() -> None:
    """`tuned` against the yardsticks."""
    for rivals in (1, 2, 3):
        for rival in ("eager", "threshold"):
            standings = tournament("match", "tuned", *[rival] * rivals, "--games", 20_000, "--seed", 1)
            print(f"tuned v {rivals} x {rival}: {win_rate(standings, 'tuned')}")


@main.command()
def rules() -> None:
    """`textbook` and `champion` against `tuned`, at each size of table."""
    for bot in ("textbook", "champion"):
        for rivals in (1, 2, 3):
            standings = tournament("match", bot, *["tuned"] * rivals, "--games", 24_000, "--seed", 1)
            print(f"{bot} v {rivals} x tuned: {win_rate(standings, bot)}", flush=True)


@main.command()
@click.option("--games", default=6000)
def learned(games: int) -> None:
    """`learned` against `tuned`, at each size of table and in each variant."""
    for rivals, variant in ((1, ""), (2, ""), (3, ""), *((1, name) for name in VARIANTS)):
        flags = ["--games", games // 3, "--variant", variant] if variant else ["--games", games]
        standings = tournament("match", "learned", *["tuned"] * rivals, *flags, "--seed", 1)
        print(f"learned v {rivals} x tuned {variant}: {win_rate(standings, 'learned')}", flush=True)


@main.command()
def example() -> None:
    """The manual's Monte Carlo bot against `tuned`, and its time a move."""
    path = Path(__file__).resolve().parents[1] / "docs" / "examples" / "monte_carlo.py"
    standings = tournament("match", path, "tuned", "--games", 400)
    name, clock = next(each for each in standings["run"]["thinking"].items() if each[0] != "tuned")
    print(f"{name} v tuned: {win_rate(standings, name)}, {clock['seconds'] / clock['moves']:.3f} s a move")


@main.command()
@click.option("--games", default=400)
@click.argument("budgets", type=int, nargs=-1)
def search(games: int, budgets: tuple[int, ...]) -> None:
    """Search against `tuned` at two seats, for each budget of play-outs."""
    for playouts in budgets or BUDGETS:
        print(f"{playouts} play-outs, {duel.match(playouts, 2, games)}", flush=True)


@main.command()
@click.option("--games", default=10_000)
@click.option("--slow-games", default=400, help="For the step up to `expert`; 0 leaves it out.")
def levels(games: int, slow_games: int) -> None:
    """Each level against the one below, and the ratings that follow."""
    ratings = {LEVELS[0]: 0.0}
    for weaker, stronger in pairwise(LEVELS):
        if count := slow_games if built_in()[stronger].slow else games:
            standings = tournament("match", stronger, weaker, "--games", count, "--seed", 1)
            rate = next(row["win_rate"] for row in standings["standings"] if row["bot"] == stronger)
            ratings[stronger] = ratings[weaker] + 400 * log10(rate / (1 - rate))
            print(f"{stronger} v {weaker}: {win_rate(standings, stronger)}", flush=True)
    print({name: round(RATINGS[ANCHOR] + rating - ratings[ANCHOR]) for name, rating in ratings.items()})


def share_beaten(level: str, rival: str, players: int, number: int) -> float:
    """Play one game of a level against a table of rivals, and return the share that it finishes ahead of.

    A tie counts half. The game's number decides the deal and the level's seat.
    """
    seat, game = number % players, new_game(players, seed=duel.FIRST_SEED + number, first=0)
    finish(game, [make_bot(built_in()[level if n == seat else rival], players) for n in range(players)])
    others = [standing(game.board.players, player) for player in game.board.players]
    own = others.pop(seat)
    return fmean(0.5 if own == other else float(own > other) for other in others)


def measure_ahead(level: str, rival: str, players: int, games: int) -> float:
    """Print and return how often a level finishes ahead of each rival. The interval counts games."""
    shares = [share_beaten(level, rival, players, number) for number in range(games)]
    print(f"{level} ahead of {rival}, {games:,} games: {mean_and_error(shares)}", flush=True)
    return fmean(shares)


@main.command()
@click.argument("players", type=click.IntRange(3, 4))
@click.option("--games", default=6000)
@click.option("--network-games", default=1800, help="For the step up to `expert`, played by `learned`.")
@click.option("--slow-games", default=48, help="For a check on `expert` itself; 0 leaves it out.")
def tables(players: int, games: int, network_games: int, slow_games: int) -> None:
    """Each level against a table of the one below, and the ratings that follow at that size of table.

    `expert` is too slow to play enough games, so `learned`, the same bot without search, stands for it.
    """
    one_blas_thread()
    ratings = {LEVELS[0]: 0.0}
    for weaker, stronger in pairwise(LEVELS):
        bot, count = ("learned", network_games) if stronger == "expert" else (stronger, games)
        rate = measure_ahead(bot, weaker, players, count)
        ratings[stronger] = ratings[weaker] + 400 * log10(rate / (1 - rate))
    print({name: round(RATINGS[ANCHOR] + rating - ratings[ANCHOR]) for name, rating in ratings.items()})
    print("As a check, levels that are two steps apart:")
    for weaker, stronger in zip(LEVELS, LEVELS[2:-1], strict=False):
        measure_ahead(stronger, weaker, players, games)
        print(f"  expected {1 / (1 + 10 ** ((ratings[weaker] - ratings[stronger]) / 400)):.1%}")
    if slow_games:
        measure_ahead("expert", "hard", players, slow_games)


if __name__ == "__main__":
    main()
