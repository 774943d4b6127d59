"""How strong the bots are. Seed 1 is for reporting: no bot was tuned on it."""

import time

import click

from ai.factory import make_bot
from ai.specs import built_in, from_table
from benchmarks.machine import tournament, win_rate
from dragonwood_tui.engine.game import new_game

BUDGETS = (30, 100, 300, 1000)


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


def move_seconds(playouts: int) -> list[float]:
    bots = [make_bot(spec, 2) for spec in (from_table("it", {"playouts": playouts}), built_in()["tuned"])]
    times = []
    for seed in range(3):
        game = new_game(2, seed=seed)
        while not game.over:
            seat, began = game.actor, time.perf_counter()
            game.play(bots[seat].choose(game.view(seat)))
            times += [time.perf_counter() - began] * (seat == 0)
    return times


@main.command()
@click.option("--games", default=1000)
@click.argument("budgets", type=int, nargs=-1)
def search(games: int, budgets: tuple[int, ...]) -> None:
    """Search against `tuned` at two seats, for each budget of play-outs."""
    for playouts in budgets or BUDGETS:
        config = f'[bots.search]\nextends = "search"\nplayouts = {playouts}\n'
        standings = tournament("match", "search", "tuned", "--games", games, "--seed", 1, config=config)
        times = move_seconds(playouts)
        pace = f"{sum(times) / len(times):.3f} s a move, at most {max(times):.3f}"
        print(f"{playouts} play-outs, {games} games: {win_rate(standings, 'search')}, {pace}", flush=True)


if __name__ == "__main__":
    main()
