"""What the tournament commands share: their flags, and running a tournament at the terminal."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.shell import shell_words

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config
    from tournaments.entries import Entries
    from tournaments.scheduling.schedule import Schedule
    from tournaments.tournament import Tournament

Flags = dict[str, Any]
_SETTINGS = ("players", "games", "seed", "jobs", "out", "time_limit", "game_time_limit")

saving: Callable[[Any], Any] = options.together(
    click.option("--out", metavar="FILE", help="Where the standings go.  [default: standings.toml]"),
    click.option("--resume", is_flag=True, help="Carry on with an interrupted run of the same command."),
)


def configured(path: Path | None, flags: Flags) -> "Config":
    """Load the config for a command that plays games, with its flags in place of `[tournament]` settings."""
    from tournaments.planning import with_options

    options.wait_for_compile()
    given = {name: flags.get(name) for name in _SETTINGS} | {"variants": flags["variants"] or None}
    return with_options(options.settings(path), "The command line", **given)


def play(schedule: "Schedule", config: "Config", flags: Flags, entrants: "Entries | None" = None) -> None:
    """Play a schedule with a progress bar, print its report, and say which files were written."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.settings import expand
    from dragonwood_tui.support.processes.machine import one_interrupt
    from tournaments.reports.building import report_of
    from tournaments.tournament import Tournament

    if flags.get("replace") and not flags["extend"]:
        raise BadInput("--replace changes a run that has begun. Add --extend.")
    settings = config.tournament
    out = expand(settings.out)
    games_out = expand(flags["games_out"]) if flags.get("games_out") else None
    entry_paths = entrants.paths if entrants else []
    check_replaceable("--out", out, schedule.entrants, config, entry_paths)
    if games_out:
        check_replaceable("--games-out", games_out, schedule.entrants, config, entry_paths)
        if games_out.resolve() == out.resolve():
            raise BadInput(f"--games-out and --out are both {out}. Choose another file for one.")
    with one_interrupt():
        tournament = Tournament(
            schedule,
            out,
            resume=flags["resume"],
            extend=flags.get("extend", False),
            replacing=options.names_in(*flags.get("replace", ())),
            games_out=games_out,
            left_out=entrants.left_out if entrants and entry_paths else None,
        )
        total = None if schedule.open_ended else schedule.total
        try:
            for note in tournament.notes:
                output.note(note)
            with output.progress("Games", total, tournament.played) as advance:
                tournament.play(settings.jobs, flags["cluster"], advance, output.note)
        except KeyboardInterrupt:
            _explain_interrupt(tournament)
            raise
        else:
            assert tournament.standings is not None
            ascii_only = options.wants_ascii(config, flag=flags["ascii"])
            report = report_of(tournament.standings, file=shell_words(settings.out))
            output.show_report(report, ascii_only=ascii_only)
            games = f", and the games in {games_out}" if games_out else ""
            output.note(f"Standings are in {out}{games}.")
        finally:
            if tournament.backup:
                output.note(tournament.backup.note)


def _explain_interrupt(tournament: "Tournament") -> None:
    """Say what was saved after Ctrl-C, and how to go on."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.support.text import plural, printable
    from tournaments.reports.building import report_of

    saved, out = tournament.standings, tournament.out
    if saved is None:
        output.note("Interrupted before any game was played.")
        return
    if saved.comparison:
        output.show(printable(report_of(saved).verdict))
    if saved.tournament.complete:
        output.note(f"Interrupted, but every game was played. Standings are in {out}.")
    else:
        games = plural(tournament.played, "game")
        output.note(f"Interrupted. {out} has the {games} so far; add --resume to go on.")


def check_replaceable(
    flag: str, path: Path, bots: Sequence["BotSpec"], config: "Config", entry_paths: Sequence[Path] = ()
) -> None:
    """Refuse an output file that is the user's settings, a bot's source or a save."""
    from ai.external.sources import files_of
    from dragonwood_tui.config.settings import kept_path
    from saves.format import is_save

    def is_among(paths: list[Path]) -> bool:
        """Whether `path` is one of these, or is inside one, even by a link or in another letter case."""
        places = [path.resolve(), *path.resolve().parents] if path.is_file() else []
        return any(other.exists() and place.samefile(other) for other in paths for place in places)

    if is_among([kept_path(), *([config.path] if config.path else [])]):
        raise BadInput(f"{flag} would overwrite your settings in {path}. Choose another file.")
    sources = [file for bot in bots if bot.code for file in files_of(bot.code)]
    if is_among([*sources, *entry_paths]) or (path.suffix == ".py" and path.is_file()):
        raise BadInput(f"{flag} would overwrite a bot's source in {path}. Choose another file.")
    if is_save(path):
        raise BadInput(f"{flag} would overwrite the saved game in {path}. Choose another file.")
