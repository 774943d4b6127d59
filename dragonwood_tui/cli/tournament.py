"""`dragonwood tournament ...`"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dragonwood_tui.cli import cluster, experiments, options, running
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.shell import shell_words

_run_options: Callable[[Any], Any] = options.together(
    click.option(
        "--games",
        type=click.IntRange(1),
        metavar="N",
        help="Games for each line-up, rounded up to a multiple of the players.",
    ),
    running.saving,
    click.option("--extend", is_flag=True, help="Like --resume, but with more --games or more entrants."),
    click.option(
        "--replace",
        multiple=True,
        metavar="BOT",
        help="With --extend: accept a bot that has changed, and play its games again.",
        shell_complete=options.complete_bot,
    ),
    click.option(
        "--games-out",
        metavar="FILE",
        help="Also write a row for each seat of each game, to a .csv or .jsonl file.",
    ),
    options.work,
    options.ascii_only,
)


class _Advising(click.Group):
    """Adds advice about flags to the errors of the layers below, which know of none."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as problem:
            from dragonwood_tui.support.files.replacing import CannotWrite

            if isinstance(problem, CannotWrite):
                raise BadInput(f"{problem} Choose another --out.") from problem
            raise


@click.group(
    cls=_Advising, epilog=examples("dragonwood tournament run", "dragonwood tournament match tuned eager")
)
def tournament() -> None:
    """Play bots against each other, compare them, and tune them."""


@tournament.command(
    epilog=examples(
        "dragonwood tournament run --bots tuned,eager,threshold --games 2000",
        "dragonwood tournament run --players 4 --out four.toml --resume",
        "dragonwood tournament run --entries class --players 4 --lineups 150",
        "dragonwood tournament run --entries class --extend --replace ann",
    )
)
@click.option("--bots", metavar="A,B,C", help="The bots to enter, with commas between them.")
@options.entries
@options.players
@click.option(
    "--lineups",
    type=click.IntRange(1),
    metavar="N",
    help="Play only this many of the possible line-ups, chosen evenly.",
)
@_run_options
def run(bots: str | None, entries: Path | None, config: Path | None, **flags: Any) -> None:
    """Play a round robin of every line-up of different entrants."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.settings import expand
    from tournaments import planning
    from tournaments.results.resuming import recorded_entrants

    settings = running.configured(config, flags)
    names = None if bots is None else options.names_in(bots)
    resuming = flags["resume"] and not flags["extend"]
    entrants = planning.entrants(
        settings, names, entries, advice=", or use 'tournament match'", all_play=not resuming
    )
    for entry in entrants.left_out:
        output.note(f"{entry.bot} is left out: {entry.reason}.")
    if entries and resuming:
        for name in entrants.keep_only(recorded_entrants(expand(settings.tournament.out))):
            output.note(f"{name} was not in this run, so it does not play. To add it, use --extend.")
    schedule = planning.round_robin(settings, entrants.bots, flags["lineups"] or 0)
    running.play(schedule, settings, flags, entrants)


@tournament.command(
    epilog=examples(
        "dragonwood tournament match tuned eager --games 20000",
        "dragonwood tournament match my_bot.py tuned:risk=0.5 threshold threshold",
    )
)
@click.argument("bots", nargs=-1, metavar="BOT BOT [BOT [BOT]]", shell_complete=options.complete_bot)
@_run_options
def match(bots: tuple[str, ...], config: Path | None, **flags: Any) -> None:
    """Play one line-up, in which a bot may appear more than once."""
    from tournaments import planning

    settings = running.configured(config, flags)
    running.play(planning.match(settings, options.names_in(*bots)), settings, flags)


@tournament.command(
    epilog=examples(
        "dragonwood tournament compare tuned:risk=0.5 tuned",
        "dragonwood tournament compare new.py old.py --against tuned,eager --players 3",
    )
)
@click.argument("new", shell_complete=options.complete_bot)
@click.argument("old", shell_complete=options.complete_bot)
@click.option(
    "--against", metavar="A,B,C", help="Play both bots against these rivals, instead of against each other."
)
@options.players
@click.option(
    "--margin",
    type=float,
    default=0.01,
    metavar="SHARE",
    help="Count two win rates as the same if they are this close.  [default: 0.01]",
)
@click.option("--games", type=click.IntRange(1), metavar="N", help="Give up after this many games in all.")
@running.saving
@options.work
@options.ascii_only
def compare(
    new: str, old: str, against: str | None, margin: float, config: Path | None, **flags: Any
) -> None:
    """Play until it is clear whether NEW is better than OLD."""
    from tournaments import planning
    from tournaments.scheduling.schedule import MAX_GAMES

    settings = running.configured(config, flags)
    new_bot, old_bot = settings.bot(new), settings.bot(old)
    rivals = [settings.bot(name) for name in dict.fromkeys(options.names_in(against or ""))]
    schedule = planning.comparison(
        settings, new_bot, old_bot, rivals, margin=margin, most_games=flags["games"] or MAX_GAMES
    )
    running.play(schedule, settings, flags)


@tournament.command(
    epilog=examples(
        "dragonwood tournament show standings.toml",
        "dragonwood tournament show standings.toml --format html > standings.html",
    )
)
@click.argument("file", type=options.FILE)
@options.form
@options.ascii_only
@options.config
def show(*, file: Path, form: str, ascii: bool | None, config: Path | None) -> None:
    """Print a standings file."""
    from dragonwood_tui.cli import output
    from tournaments.reports.building import report_of
    from tournaments.results.standings import read_standings

    ascii_only = options.wants_ascii(options.settings(config), flag=ascii)
    standings, for_others = read_standings(file), form != "text"
    report = report_of(standings, file="" if for_others else shell_words(str(file)), public=for_others)
    output.show_report(report, form, ascii_only=ascii_only)


@tournament.command(
    epilog=examples(
        "dragonwood tournament game standings.toml 17 --save odd-one",
        "dragonwood tournament game standings.toml --lost-by tuned",
    )
)
@click.argument("file", type=options.FILE)
@click.argument("number", type=int, required=False)
@click.option(
    "--lost-by",
    metavar="BOT",
    help="Find the first game that this bot lost, from NUMBER on if that is given.",
)
@click.option("--save", metavar="NAME", help="Name the save.")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="BOT",
    help="A bot's file, as the run named it; repeat it for more.",
)
@options.entries
@options.config
def game(
    file: Path,
    number: int | None,
    lost_by: str | None,
    save: str | None,
    bots: tuple[str, ...],
    entries: Path | None,
    config: Path | None,
) -> None:
    """Turn a game of a run into a save, and print the save's name.

    Games count from 1, through the line-ups in the file's order, and then through those that --extend added.
    Your own bot is run only if your config has it, or --bot or --entries names it.
    """
    from dragonwood_tui.cli import output
    from dragonwood_tui.lab.games import record_of
    from saves.store import Store
    from tournaments.entries import read_entries
    from tournaments.experiments.replay import first_loss, replay_of_run
    from tournaments.results.standings import read_standings

    if number is None and lost_by is None:
        raise BadInput("Give a game's number, or --lost-by with a bot's name.")
    standings, settings = read_standings(file), options.settings(config)
    given = [*map(settings.bot, bots), *(read_entries(entries).bots if entries else [])]
    if lost_by is not None:
        number = first_loss(standings, lost_by, settings, given, start=number or 1)
    assert number is not None
    played = replay_of_run(standings, number, settings, given, "print")
    record = record_of(played, number, file)
    store = Store.default()
    name = store.add(record, store.free_name(f"{file.stem}-{number}") if save is None else save)
    click.echo(name)
    output.note(f"Game {number} is saved in {store.find(name)}")
    for line in (*played.remarks, *played.traceback.splitlines()):
        output.note(line)
    output.note(f"Step through it with: dragonwood replay {shell_words(name)}")


for module in (experiments, cluster):
    for command in module.COMMANDS:
        tournament.add_command(command)

COMMANDS = [tournament]
