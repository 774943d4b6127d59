"""How strong the bots are. Seed 1 is for reporting: no bot was tuned or trained on it."""

import time
from itertools import pairwise
from math import log10
from pathlib import Path

import click

from ai.specs import LEVELS, RATINGS, built_in
from benchmarks import duel
from benchmarks.machine import tournament, win_rate
from dragonwood_tui.engine.board import VARIANTS

BUDGETS = (100, built_in()["search"].playouts)
ANCHOR = "normal"  # its rating is fixed, and the others follow from each step's win rate


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
def tuned() -> None:
    """`tuned` against the yardsticks."""
    for rivals in (1, 2, 3):
        for rival in ("eager", "threshold"):
            standings = tournament("match", "tuned", *[rival] * rivals, "--games", 20_000, "--seed", 1)
            print(f"tuned v {rivals} x {rival}: {win_rate(standings, 'tuned')}")


@main.command()
@click.option("--games", default=6000)
def learned(games: int) -> None:
    """`learned` against `tuned`, at each size of table and in each variant."""
    for rivals, variant in ((1, ""), (2, ""), (3, ""), *((1, name) for name in VARIANTS)):
        flags = [
            "--games",
            games // (3 if variant else 1),
            "--seed",
            1,
            *(["--variant", variant] * bool(variant)),
        ]
        standings = tournament("match", "learned", *["tuned"] * rivals, *flags)
        print(f"learned v {rivals} x tuned {variant}: {win_rate(standings, 'learned')}", flush=True)
    began = time.perf_counter()
    tournament("match", "learned", "tuned", "--games", 1000, "--seed", 1, "--jobs", 1)
    print(f"one core, start-up included: {1000 / (time.perf_counter() - began):.0f} games a second")


@main.command()
@click.option("--games", default=400)
@click.argument("budgets", type=int, nargs=-1)
def search(games: int, budgets: tuple[int, ...]) -> None:
    """Search against `tuned` at two seats, for each budget of play-outs."""
    for playouts in budgets or BUDGETS:
        print(f"{playouts} play-outs, {duel.match(playouts, None, 2, games)}", flush=True)


@main.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--games", default=400)
@click.option("--players", default=2)
@click.option("--playouts", default=BUDGETS[-1], help="0 is `learned`.")
def former(checkout: Path, games: int, players: int, playouts: int) -> None:
    """Search against that of release 1.0.0, from a compiled checkout of it."""
    print(f"{playouts} play-outs, {players} seats, {duel.match(playouts, checkout, players, games)}")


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


if __name__ == "__main__":
    main()
