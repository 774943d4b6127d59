"""What the tournament commands share: their flags, and running a tournament at the terminal."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options
from dragonwood_tui.support.errors import BadInput

if TYPE_CHECKING:
    from dragonwood_tui.config.settings import Config
    from tournaments.entries import Entries
    from tournaments.scheduling.schedule import Schedule

Flags = dict[str, Any]
_SETTINGS = ("players", "games", "seed", "jobs", "out", "time_limit", "game_time_limit")

players = click.option("--players", type=click.IntRange(2, 4), help="Seats at each game.")
entries = click.option(
    "--entries",
    type=options.FILE,
    metavar="FOLDER",
    help="Each *.py bot in it, and each subfolder with a bot.toml.",
)
terms: Callable[[Any], Any] = options.together(
    click.option("--seed", type=options.SEED, metavar="N", help="The same seed gives the same games."),
    click.option(
        "--time-limit",
        type=click.FloatRange(0.01, 3600),
        metavar="SECONDS",
        help="For a move of your own bot.",
    ),
    click.option(
        "--game-time-limit",
        type=click.FloatRange(0, 86_400),
        metavar="SECONDS",
        help="For all its moves in a game.",
    ),
    options.variant,
    options.config,
)
work: Callable[[Any], Any] = options.together(
    click.option(
        "--jobs", type=click.IntRange(0, 256), metavar="N", help="Processes; by default one a core."
    ),
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this dask scheduler."),
    terms,
)
saving: Callable[[Any], Any] = options.together(
    click.option("--out", metavar="FILE", help="Where the standings go.  [default: standings.toml]"),
    click.option("--resume", is_flag=True, help="Carry on with an interrupted run of the same command."),
)


def configured(path: Path | None, flags: Flags) -> "Config":
    """Load the config, with the flags that were given in place of its `[tournament]` settings."""
    from tournaments.planning import with_options

    given = {name: flags.get(name) for name in _SETTINGS} | {"variants": flags["variants"] or None}
    return with_options(options.settings(path), "The command line", **given)


def play(schedule: "Schedule", config: "Config", flags: Flags, folder: "Entries | None" = None) -> None:
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.settings import expand
    from dragonwood_tui.support.processes import one_interrupt
    from dragonwood_tui.support.text import plural
    from tournaments.reports.terminal import report, verdict
    from tournaments.tournament import Tournament

    chosen = config.tournament
    out, games_out = expand(chosen.out), expand(flags["games_out"]) if flags.get("games_out") else None
    _check_replaceable("--out", out, schedule, config, folder)
    if games_out:
        _check_replaceable("--games-out", games_out, schedule, config, folder)
        if games_out.resolve() == out.resolve():
            raise BadInput(f"--games-out and --out are both {out}. Choose another file for one.")
    with one_interrupt():
        left_out = folder.left_out if folder else []
        tournament = Tournament(
            schedule,
            out,
            resume=flags["resume"],
            extend=flags.get("extend", False),
            games_out=games_out,
            left_out=left_out,
        )
        total = None if schedule.open_ended else schedule.total
        try:
            for remark in tournament.notes:
                output.note(remark)
            with output.progress("Games", total, tournament.played) as advance:
                tournament.play(chosen.jobs, flags["cluster"], advance, output.note)
        except KeyboardInterrupt:
            saved, games = tournament.standings, plural(tournament.played, "game")
            if saved and saved.comparison:
                output.show(verdict(saved))
            if saved and saved.tournament.complete:
                output.note(f"Interrupted, but every game was played. Standings are in {out}.")
            elif saved:
                output.note(f"Interrupted. {out} has the {games} so far; add --resume to go on.")
            else:
                output.note("Interrupted before any game was played.")
            raise
        assert tournament.standings is not None
        output.show(
            report(tournament.standings, shlex.quote(chosen.out)), options.wants_ascii(flags["ascii"], config)
        )
        output.note(f"Standings are in {out}" + (f", and the games in {games_out}." if games_out else "."))


def _check_replaceable(
    flag: str, path: Path, schedule: "Schedule", config: "Config", folder: "Entries | None"
) -> None:
    from ai.users.sources import files_of
    from dragonwood_tui.config.settings import kept_path
    from saves.format import is_save

    def is_among(paths: list[Path]) -> bool:
        """By the file itself, since a link or another letter case may name it too."""
        places = [path.resolve(), *path.resolve().parents] if path.is_file() else []
        return any(other.exists() and place.samefile(other) for other in paths for place in places)

    if is_among([kept_path(), *([config.path] if config.path else [])]):
        raise BadInput(f"{flag} would overwrite your settings in {path}. Choose another file.")
    sources = [file for bot in schedule.entrants if bot.code for file in files_of(bot.code)]
    if is_among([*sources, *(folder.paths if folder else [])]) or (path.suffix == ".py" and path.is_file()):
        raise BadInput(f"{flag} would overwrite a bot's source in {path}. Choose another file.")
    if is_save(path):
        raise BadInput(f"{flag} would overwrite the saved game in {path}. Choose another file.")
