"""Whether the figures that we print mean what they say: intervals, verdicts, winning chances and accuracy."""

import time
from collections import defaultdict
from statistics import fmean

import click

from ai.coach.grading import assemble, grade_moves, public_chances
from ai.coach.review import Review
from ai.factory import make_bot
from ai.specs import LEVELS, built_in
from benchmarks.machine import mean_and_error
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.support.processes.machine import one_blas_thread
from saves.record import Record, Seat
from tests.harness import verdicts as simulated
from tests.harness.coverage import coverage


@click.group(help=__doc__)
def main() -> None:
    """Limit NumPy to one thread before any of the benchmarks runs."""
    one_blas_thread()


@main.command()
def intervals() -> None:
    """How often a tournament's interval holds the true win rate."""
    for names, games in (
        ("eager threshold", 20),
        ("eager threshold", 200),
        ("tuned eager", 200),
        ("eager threshold random", 120),
        ("eager threshold threshold threshold", 200),
    ):
        print(f"coverage, {names}, {games} games: {coverage(names, games):.1%}", flush=True)


@main.command()
@click.option("--runs", default=1000)
def verdicts(runs: int) -> None:
    """How often a bot wins "by more than luck" though another is just as good, in simulated runs."""
    for how, bots, seats, games, lineups in (
        (simulated.finished, 2, 2, 2000, 0),
        (simulated.finished, 6, 2, 200, 0),
        (simulated.finished, 6, 2, 200, 6),
        (simulated.finished, 6, 2, 20_000, 6),
        (simulated.finished, 6, 2, 20_000, 12),
        (simulated.finished, 10, 4, 2000, 15),
        (simulated.stopped, 6, 3, 2000, 0),
        (simulated.joined, 6, 2, 2000, 0),
        (simulated.watched, 3, 2, 20_000, 0),
        (simulated.extended, 2, 2, 20_000, 0),
        (simulated.extended, 6, 2, 200, 9),
    ):
        wrong, held = simulated.error_rates(how, bots, seats, games, lineups, runs)
        kind = f"{how.__name__}, {bots} bots, {seats} seats, {games} games, {lineups or 'all'} line-ups"
        print(f"{kind}: wrong {wrong:.1%}, intervals hold {held:.1%}", flush=True)


def calibration(name: str, seats: int, games: int) -> dict[int, list[tuple[float, float]]]:
    """Ratings and results of positions of a bot against itself, by the nearest tenth."""
    bot, tenths = make_bot(built_in()[name], seats), defaultdict(list)
    for seed in range(games):
        game, ratings = new_game(seats, seed=seed), []
        while not game.over:
            view = game.view(game.actor)
            if view.decision == "turn" and game.turns % 25 == seed % 25:
                ratings.append(public_chances(game.view(SPECTATOR), Rng(seed))[seed % seats])
            game.play(bot.choose(view))
        for rating in ratings:
            share = 1 / len(game.winners()) if seed % seats in game.winners() else 0.0
            tenths[round(10 * rating)].append((rating, share))
    return tenths


@main.command()
@click.option("--games", default=3000, help="At two seats. Four seats get half as many.")
@click.option("--bot", default="learned")
def chances(games: int, bot: str) -> None:
    """Whether a seat that the review's chart rates at 70% wins 70% of the time."""
    for seats in (2, 4):
        for _, pairs in sorted(calibration(bot, seats, 2 * games // seats).items()):
            rated, won = (fmean(column) for column in zip(*pairs, strict=True))
            print(f"{seats} seats: rated {rated:.1%}, won {won:.1%}, of {len(pairs):,} positions", flush=True)


def played(names: list[str], seed: int) -> Record:
    """Return the record of a whole game between these built-in bots."""
    record = Record.deal([Seat(str(n)) for n in range(len(names))], seed, -1)
    bots = [make_bot(built_in()[name], len(names)) for name in names]
    while not record.over:
        record.play(bots[record.game.actor].choose(record.game.view(record.game.actor)))
    return record


def reviewed(record: Record, graded: list[int]) -> Review:
    """Review a game in this process, for these seats."""
    script = record.script()
    return assemble(script, grade_moves(script, range(len(record.moves) + 1)), graded)


@main.command()
@click.option("--games", default=60, help="For each level.")
def accuracy(games: int) -> None:
    """Each level's accuracy in games against `normal`, and how long a review takes.

    It plays the odd seeds, since the scale was designed on the even ones.
    """
    for level in ("random", *LEVELS[:-1]):
        reviews = [reviewed(played([level, "normal"], seed), [0]) for seed in range(1, 2 * games, 2)]
        scores, mistakes = [each.accuracy[0] for each in reviews], [len(each.mistakes[0]) for each in reviews]
        print(f"{level}: {mean_and_error(scores)}, {fmean(mistakes):.1f} mistakes a game", flush=True)
    for seats in (2, 4):
        record, began = played(["normal"] * seats, 1), time.process_time()
        reviewed(record, list(range(seats)))
        print(f"{seats} seats: a whole review takes {time.process_time() - began:.1f} s")


if __name__ == "__main__":
    main()
