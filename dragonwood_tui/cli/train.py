"""`dragonwood train`"""

from pathlib import Path

import click

from dragonwood_tui.cli import options, running
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.text import printable

GAMES = 480_000
TRIAL_GAMES = 1000


@click.command(epilog=examples("dragonwood train", "dragonwood train second-try --games 50000 --seed 2"))
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default="training")
@click.option(
    "--games",
    type=click.IntRange(1, 10**9),
    default=GAMES,
    metavar="N",
    help=f"How many games to train on in all; by default {GAMES:,}.",
)
@click.option("--seed", type=options.SEED, metavar="N", help="The seed of a new run; by default 0.")
@options.jobs
def train(folder: Path, games: int, seed: int | None, jobs: int | None) -> None:
    """Train a network by self-play.

    If FOLDER already has one, its training goes on.
    """
    from ai.network.model import shipped
    from ai.training.selfplay import win_rate
    from ai.training.training_run import CHECKPOINT, WEIGHTS, TrainingRun
    from dragonwood_tui.cli import output
    from dragonwood_tui.support.files.locks import sole_writer
    from tournaments.playing.cluster import workers_at

    running.wait_for_compile()
    folder.mkdir(parents=True, exist_ok=True)
    with sole_writer(folder / CHECKPOINT, "name another folder"):
        training = TrainingRun.open(folder, seed)
        if training.played:
            output.note(f"Going on from {training.played:,} games.")
        if training.played >= games:
            training.save_weights()  # their file may have been removed, or be older than the checkpoint
        else:
            try:
                with (
                    workers_at(None, jobs or 0, output.note) as workers,
                    output.progress("Games", games, training.played) as add,
                ):
                    training.run(games, workers, add)
            except KeyboardInterrupt:
                output.note(f"Stopped after {training.played:,} games. The same command goes on from there.")
                raise
    network = training.network()
    for name, rival, players in (
        ("tuned", None, 2),
        ("three tuned", None, 4),
        ("the shipped network", shipped(), 2),
    ):
        rate = win_rate(network, rival, players, TRIAL_GAMES)
        click.echo(f"Against {name}: {rate:.1%} of {TRIAL_GAMES:,} games")
    click.echo(printable(f"The network is in {folder / WEIGHTS}"))
