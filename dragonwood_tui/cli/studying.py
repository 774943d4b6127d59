"""What the experiments share at the terminal: workers with a progress bar, the report, and `--out`."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragonwood_tui.cli import options, running
from dragonwood_tui.support.errors import BadInput

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config
    from tournaments.playing.workers import Workers
    from tournaments.reports.model import Report
    from tournaments.results.experiment_file import Experiment

out = click.option("--out", metavar="FILE", help="Also write the result to this file, as TOML.")
form = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "markdown"], case_sensitive=False),
    default="text",
    help="Print text for a terminal, one web page, or Markdown for a README.",
)


def rivals(config: "Config", against: str | None) -> list["BotSpec"]:
    """Load the bots that --against names, each once."""
    return [config.bot(name) for name in dict.fromkeys(options.names_in(against or ""))]


@contextmanager
def playing(
    config: "Config", flags: running.Flags, bots: Sequence["BotSpec"], games: int
) -> Iterator[tuple["Workers", Callable[[int], None]]]:
    """Yield the workers that the flags ask for, and a function that adds games to the progress bar."""
    from dragonwood_tui.cli import output

    with workers_for(config, flags, bots, games) as workers, output.progress("Games", games) as advance:
        yield workers, advance


@contextmanager
def workers_for(
    config: "Config", flags: running.Flags, bots: Sequence["BotSpec"], games: int
) -> Iterator["Workers"]:
    """Yield the workers that the flags ask for, after refusing too many `games` or an unusable `--out`.

    No other run may write that file from now until the command ends.
    """
    from dragonwood_tui.cli import output
    from dragonwood_tui.support.files.locks import sole_writer
    from dragonwood_tui.support.files.writing import is_stream
    from dragonwood_tui.support.processes.machine import one_interrupt
    from tournaments.playing.cluster import workers_at
    from tournaments.scheduling.schedule import check_game_count

    check_game_count(games)
    if path := _out_path(flags):
        running.check_replaceable("--out", path, bots, config)
        _check_writable(path)
        if not is_stream(path):
            click.get_current_context().with_resource(sole_writer(path, "choose another --out"))
    with (
        one_interrupt(),
        workers_at(flags["cluster"], config.tournament.jobs, output.note) as workers,
    ):
        yield workers


def present(report: "Report", experiment: "Experiment", config: "Config", flags: running.Flags) -> None:
    """Print an experiment's report in its `--format`, and write its result to `--out` if that was given."""
    from dragonwood_tui.cli import output
    from tournaments.reports.plain import summary_lines
    from tournaments.results.experiment_file import dump_experiment, write_experiment

    ascii_only = options.wants_ascii(config, flag=flags["ascii"])
    output.show_report(report, flags.get("form", "text"), ascii_only=ascii_only)
    if path := _out_path(flags):
        kept_as = write_experiment(path, dump_experiment(experiment, summary_lines(report)))
        output.note(f"The result is in {path}.")
        if kept_as:
            output.note(f"What that file held before is kept as {kept_as}.")


def _out_path(flags: running.Flags) -> Path | None:
    """The config's `out` is for standings, so only the flag counts here."""
    from dragonwood_tui.config.settings import expand

    return expand(flags["out"]) if flags["out"] else None


def _check_writable(path: Path) -> None:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise BadInput(f"--out {path} is a folder. Name a file, like {path / 'result.toml'}.")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise BadInput(f"Cannot write {path}: there is no folder {path.parent}. Choose another --out.")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):  # noqa: PTH110
        raise BadInput(f"Cannot write {path}: it is read-only. Choose another --out.")
