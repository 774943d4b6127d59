"""`dragonwood tournament ...`"""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.errors import BadInput

if TYPE_CHECKING:
    from dragonwood_tui.config.settings import Config, TournamentSettings

_players = click.option("--players", type=click.IntRange(2, 4), help="Seats at each game.")
_work: Callable[[Any], Any] = options.together(
    click.option("--seed", type=options.SEED, metavar="N", help="The same seed gives the same games."),
    click.option(
        "--jobs", type=click.IntRange(0, 256), metavar="N", help="Processes; by default one a core."
    ),
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this dask scheduler."),
    click.option(
        "--time-limit",
        type=click.FloatRange(0.01, 3600),
        metavar="SECONDS",
        help="For a move of your own bot.",
    ),
    options.variant,
    options.config,
)
_contest: Callable[[Any], Any] = options.together(
    click.option(
        "--games",
        type=click.IntRange(1),
        metavar="N",
        help="In each line-up; rounded up to fill whole deals.",
    ),
    click.option("--out", metavar="FILE", help="Where the standings go.  [default: standings.toml]"),
    click.option("--resume", is_flag=True, help="Carry on with an interrupted run of the same command."),
    _work,
    options.ascii_only,
)


@click.group(epilog=examples("dragonwood tournament run", "dragonwood tournament match tuned eager"))
def tournament() -> None:
    """Play bots against each other, and tune them."""


@tournament.command(
    epilog=examples(
        "dragonwood tournament run --bots tuned,eager,threshold --games 2000",
        "dragonwood tournament run --players 4 --out four.toml --resume",
    )
)
@click.option("--bots", metavar="A,B,C", help="The entrants.")
@_players
@_contest
def run(bots: str | None, config: Path | None, **flags: Any) -> None:
    """Play a round robin of every line-up of different entrants."""
    settings = options.settings(config)
    names = settings.tournament.bots if bots is None else options.names_in(bots)
    _contest_between(names, settings, flags, repeats=False)


@tournament.command(
    epilog=examples(
        "dragonwood tournament match tuned eager --games 20000",
        "dragonwood tournament match tuned threshold threshold threshold",
    )
)
@click.argument("bots", nargs=-1, metavar="BOT BOT [BOT [BOT]]", shell_complete=options.complete_bot)
@_contest
def match(bots: tuple[str, ...], config: Path | None, **flags: Any) -> None:
    """Play one line-up, in which a bot may appear more than once."""
    names = [name for text in bots for name in options.names_in(text)]
    if not 2 <= len(names) <= 4:
        raise BadInput(f"A match has 2 to 4 seats, not {len(names)}. Name a bot for each.")
    _contest_between(names, options.settings(config), flags | {"players": len(names)}, repeats=True)


def _with_flags(config: "Config", flags: dict[str, Any]) -> "TournamentSettings":
    import msgspec

    from dragonwood_tui.config.settings import TournamentSettings, variants_named
    from dragonwood_tui.support.schema import convert

    given = flags | {"variants": variants_named(flags["variants"]) or None}
    chosen = {
        k: v if given.get(k) is None else given[k] for k, v in msgspec.to_builtins(config.tournament).items()
    }
    return convert(chosen, TournamentSettings, "The command line")


def _contest_between(names: list[str], config: "Config", flags: dict[str, Any], repeats: bool) -> None:
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.settings import expand
    from saves.format import is_save
    from tournaments.contest import Contest
    from tournaments.report import report
    from tournaments.schedule import Schedule

    chosen = _with_flags(config, flags)
    entrants = tuple(config.bot(name) for name in names)
    schedule = Schedule(
        entrants, chosen.players, chosen.games, chosen.seed, tuple(chosen.variants), chosen.time_limit
    )
    if not repeats and (twice := next((bot for bot in entrants if entrants.count(bot) > 1), None)):
        raise BadInput(f"'{twice.name}' is entered twice. Name it once, or use 'tournament match'.")
    out = expand(chosen.out)
    if config.path and out.resolve() == config.path.resolve():
        raise BadInput(f"--out would overwrite your settings in {out}. Choose another file.")
    if is_save(out):
        raise BadInput(f"--out would overwrite the saved game in {out}. Choose another file.")
    contest = Contest(schedule, out, flags["resume"])
    if contest.set_aside:
        output.note(f"Starting afresh. The journal of an unfinished run is now {contest.set_aside}.")
    try:
        total = schedule.deals * schedule.players * len(schedule.groups)
        with output.progress("Games", total, contest.played) as advance:
            contest.play(chosen.jobs, flags["cluster"], advance)
    except KeyboardInterrupt:
        output.note(f"Interrupted. {out} has the {contest.played:,} games so far; add --resume to go on.")
        raise
    assert contest.standings is not None
    ascii_only = options.wants_ascii(flags["ascii"], config)
    output.show(report(contest.standings, shlex.quote(chosen.out)), ascii_only)
    output.note(f"Standings are in {out}.")


@tournament.command(epilog=examples("dragonwood tournament show standings.toml"))
@click.argument("file", type=options.FILE)
@options.ascii_only
@options.config
def show(file: Path, ascii: bool | None, config: Path | None) -> None:
    """Print a standings file."""
    from dragonwood_tui.cli import output
    from tournaments.report import report
    from tournaments.standings import read_standings

    ascii_only = options.wants_ascii(ascii, options.settings(config))
    output.show(report(read_standings(file), shlex.quote(str(file))), ascii_only)


@tournament.command(epilog=examples("dragonwood tournament game standings.toml 17 --save odd-one"))
@click.argument("file", type=options.FILE)
@click.argument("number", type=int)
@click.option("--save", metavar="NAME", help="Name the save.")
@options.config
def game(file: Path, number: int, save: str | None, config: Path | None) -> None:
    """Turn a game of a run into a save, and print the save's name.

    Games count from 1, through the line-ups in the file's order.
    """
    from dragonwood_tui.cli import output
    from dragonwood_tui.engine.errors import IllegalAction
    from saves.record import Record, Seat, distinct
    from saves.store import Store
    from tournaments.rerun import rerun
    from tournaments.standings import read_standings

    played = rerun(read_standings(file), number, options.settings(config))
    seats = distinct([Seat(bot.name, bot) for bot in played.seated])
    record = Record.deal(seats, played.seed, 0, played.variants)
    try:
        record.replay(played.moves)
    except IllegalAction as error:
        raise BadInput(f"{file}: the moves of game {number} are impossible. {error}") from error
    store = Store.default()
    name = store.add(record, store.free_name(f"{file.stem}-{number}") if save is None else save)
    click.echo(name)
    for remark in (played.fault and f"The game stops where {played.fault}", played.caveat):
        if remark:
            output.note(remark)
    output.note(f"Step through it with: dragonwood replay {shlex.quote(name)}")


@tournament.command(
    epilog=examples(
        "dragonwood tournament tune cautious --generations 20 >> config.toml",
        "dragonwood tournament tune tuned --players 4 --opponents tuned,eager --budget 2000000",
    )
)
@click.argument("bot", shell_complete=options.complete_bot)
@click.option(
    "--opponents", metavar="A,B,C", help="Each fills the other seats.  [default: BOT,eager,threshold]"
)
@_players
@click.option("--generations", type=click.IntRange(1), metavar="N", help="Of 24 candidates.  [default: 30]")
@click.option("--games", type=click.IntRange(1), metavar="N", help="A candidate an opponent.  [default: 400]")
@click.option("--budget", type=click.IntRange(1), metavar="GAMES", help="In all, in place of --generations.")
@click.option(
    "--step", type=click.FloatRange(0.001, 10), default=0.2, help="How far it first looks, as a share."
)
@click.option("--name", help="Of the printed table.  [default: BOT-tuned]")
@_work
def tune(bot: str, config: Path | None, **flags: Any) -> None:
    """Fit a bot's weights with CMA-ES, and print them as TOML."""
    from dragonwood_tui.cli.tune import tune_bot

    settings = options.settings(config)
    tune_bot(settings.bot(bot), settings, _with_flags(settings, flags), flags)


COMMANDS = [tournament]
