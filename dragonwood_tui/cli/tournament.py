"""`dragonwood tournament`, with its commands that play or read a run: run, match, compare, show and game."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import cluster, experiments, options, output
from dragonwood_tui.cli.options import command, group
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, plural, printable, quoted, shell_words

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from tournaments.results.standings import Standings
    from tournaments.results.summary import Run
    from tournaments.scheduling.schedule import Schedule
    from tournaments.tournament import Tournament

_FIXED = ("players", "seed", "variants", "time_limit", "game_time_limit")  # for the whole of a run


def _bots_option(flag: str, help: str) -> Callable[[Any], Any]:
    """Return an option that lists bots, with commas between them or by being repeated."""
    return click.option(
        flag,
        multiple=True,
        metavar="BOTS",
        help=help,
        shell_complete=options.complete_bot,
        callback=lambda _, __, texts: options.names_in(*texts),
    )


_saving: Callable[[Any], Any] = options.together(
    click.option("--out", metavar="FILE", help="Where the standings go.  [default: standings.toml]"),
    click.option(
        "--resume", is_flag=True, help="Carry on with the run at --out, with its bots and settings."
    ),
)
_extending: Callable[[Any], Any] = options.together(
    options.count("--games", "Games for each line-up, rounded up to a multiple of the players."),
    _saving,
    click.option("--extend", is_flag=True, help="Like --resume, but with more --games or other entrants."),
    _bots_option("--replace", "With --extend: accept bots that have changed, and play their games again."),
    click.option(
        "--games-out",
        metavar="FILE",
        help="Also write a row for each seat of each game, to a .csv or .jsonl file.",
    ),
)


class _Advising(click.Group):
    """Adds advice about flags to the errors of the layers below, which know of none."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BadInput as problem:
            if advice := _advice(problem, ctx.invoked_subcommand):
                raise BadInput(f"{problem} {advice}") from problem
            raise


def _advice(problem: BadInput, command: str | None) -> str:
    from dragonwood_tui.support.files.replacing import CannotWrite
    from tournaments.planning import EnteredTwice
    from tournaments.results.summary import Damaged
    from tournaments.resuming import BotChanged, NeedsCode
    from tournaments.scheduling.schedule import TooManyLineups

    match problem:
        case CannotWrite():
            return "Choose another --out."
        case TooManyLineups():
            return "--lineups N plays only some."
        case EnteredTwice():
            return "Or use 'tournament match'."
        case Damaged():
            return "Drop --resume or --extend to start again."
        case BotChanged() if command in ("run", "match"):
            return f"Or play its games again, with --extend --replace {shell_words(problem.bot)}."
        case NeedsCode() if command == "game":
            return "Add the run's --config or --entries, or --bot with its file."
        case NeedsCode() if command == "run":
            return f"Add the run's --config or --entries, or name it with --add {shell_words(problem.bot)}."
        case NeedsCode():
            return "Name the run's bots again, or add its --config."
    return ""


class Request:
    """What the flags that run, match and compare share ask for. Any `settings` are for `[tournament]`."""

    def __init__(
        self,
        *,
        resume: bool,
        cluster: str | None,
        extend: bool = False,
        replace: Sequence[str] = (),
        games_out: str | None = None,
        comparing: bool = False,
        **settings: Any,
    ) -> None:
        from dragonwood_tui.config.settings import expand
        from tournaments import store

        self.config = options.tournament_settings(**settings)
        self.games: int = settings["games"] or 0  # only the flag, since an earlier run ignores the config
        self.goes_on, self.extend, self.replacing = resume or extend, extend, replace
        self.cluster, self.ascii_only = cluster, options.wants_ascii(self.config)
        self.out = expand(self.config.tournament.out)
        self.games_out = expand(games_out) if games_out else None
        self.earlier = store.read_run(self.out) if self.goes_on and store.has_run(self.out) else None

        if replace and not extend:
            raise BadInput("--replace changes a run that has begun. Add --extend.")
        if self.earlier and self.earlier.tournament.is_comparison != comparing:
            kind, other = ("not a comparison", "run") if comparing else ("a comparison", "compare")
            raise self.refusal(f"the earlier run was {kind}", f"Use 'tournament {other}'")
        for name in _FIXED:
            if settings.get(name) not in (None, ()):
                self.check_same(name, getattr(self.config.tournament, name))

    @property
    def recorded(self) -> "Standings":
        """The run to go on with, for a command that cannot do without one."""
        if self.earlier is None:
            raise BadInput(f"There is no run in {self.out} to go on with.")
        return self.earlier

    def refusal(self, change: str, advice: str) -> BadInput:
        """The error for flags that do not fit the earlier run."""
        flag = "extend" if self.extend else "resume"
        return BadInput(f"Cannot {flag} with changed settings: {change}. {advice}, or drop --{flag}.")

    def check_same(self, name: str, value: object, advice: str = "Leave that out") -> None:
        """Refuse a value, unless it is None, that differs from the earlier run's setting of this name."""
        if self.earlier and value is not None and value != (was := getattr(self.earlier.tournament, name)):
            raise self.refusal(f"{name} was {was}, and is now {value}", advice)

    def check_all_named(self, names: Sequence[str], advice: str) -> None:
        """Refuse a list of the entrants that lacks one of the earlier run's."""
        named = Counter(map(fold, names))
        for name in self.earlier.tournament.entrants if self.earlier else ():
            named[fold(name)] -= 1
            if named[fold(name)] < 0:
                raise self.refusal(f"{quoted(name)} is no longer entered", advice)

    def go_on(self, named: Sequence["BotSpec"], **changes: Any) -> "Run":
        """Return the earlier run, with these `changes` and those that the flags ask for."""
        from tournaments.resuming import go_on

        at_hand = {fold(bot.name): bot for bot in (*named, *changes.get("add", ()))}
        fixes = [at_hand.get(fold(name)) or self._replacement(name) for name in self.replacing]
        run = go_on(self.recorded, self.config, named, games=self.games, replacing=fixes, **changes)
        if not (self.extend or run.settings.is_comparison):
            self.check_same("games_per_lineup", run.settings.games_per_lineup, "Use --extend")
            self.check_same("lineups", run.settings.lineups, "Use --extend")
            if sorted(run.settings.entrants) != sorted(self.recorded.tournament.entrants):
                self.check_same("entrants", run.settings.entrants, "Use --extend")
        return run

    def _replacement(self, name: str) -> "BotSpec":
        from dragonwood_tui.config import naming
        from dragonwood_tui.support.files.schema import pick

        name = pick(name, self.recorded.tournament.entrants, "entrant")
        try:
            naming.named(name, self.config.bots)
        except BadInput:
            raise BadInput(f"There is no new {quoted(name)} here. Add its --entries or --config.") from None
        return self.config.bot(name)

    def play(self, plan: "Schedule | Run", inputs: Sequence[Path] = ()) -> None:
        """Play with a progress bar, print the report, and say which files were written."""
        from dragonwood_tui.support.files.replacing import CannotWrite
        from tournaments.tournament import Tournament

        try:
            playing = Tournament(plan, self.out, games_out=self.games_out, inputs=[self.config.path, *inputs])
            if self.goes_on and not self.earlier:
                output.note(f"There is no run in {self.out} to go on with, so this one is new.")
            try:
                self._play(playing)
            finally:
                for note in playing.notes:
                    output.note(note)
        except CannotWrite as problem:
            if problem.path == self.games_out:
                raise BadInput(f"{problem} Choose another --games-out, or leave it out.") from problem
            raise

    def _play(self, playing: "Tournament") -> None:
        from dragonwood_tui.support.processes.machine import one_interrupt
        from tournaments.reports.building import report_of, speed_of

        total = None if playing.run.settings.is_comparison else playing.run.schedule.total
        try:
            with one_interrupt(), output.progress("Games", total, playing.run.played) as advance:
                playing.play(self.config.tournament.jobs, self.cluster, advance, output.note)
        except KeyboardInterrupt:
            if playing.standings and playing.standings.comparison:
                output.show(printable(report_of(playing.standings, brief=True).verdict))
            output.note(f"Interrupted. {self._what_is_saved(playing.standings)}".strip())
            raise
        except Problem as problem:
            if playing.standings:
                raise Problem(f"{problem} {self._what_is_saved(playing.standings)}") from problem
            raise
        assert playing.standings
        file = shell_words(self.config.tournament.out)
        output.show_report(report_of(playing.standings, file=file, brief=True), ascii_only=self.ascii_only)
        if speed := speed_of(playing.standings):
            output.note(speed)
        games = f", and the games in {playing.games_file.path}" if playing.games_file else ""
        output.note(f"Standings are in {self.out}{games}. 'tournament show' prints more.")

    def _what_is_saved(self, saved: "Standings | None") -> str:
        """Say what a run that ended early has written, and how to go on."""
        if saved is None:
            return ""
        if saved.tournament.complete:
            return f"Every game was played, and the standings are in {self.out}."
        how = "use --resume in place of --replace" if self.replacing else "add --resume"
        return f"{self.out} has the {plural(saved.tournament.games, 'game')} so far; {how} to go on."


@command(
    "dragonwood tournament run --bots tuned,eager,threshold --games 2000",
    "dragonwood tournament run --out four.toml --resume",
    "dragonwood tournament run --extend --add my_bot.py --drop eager",
    "dragonwood tournament run --entries class --players 4 --lineups 150",
    "dragonwood tournament run --entries class --extend --replace ann",
)
@click.option("--bots", metavar="A,B,C", help="The bots to enter, with commas between them.")
@options.entries
@options.players
@options.count("--lineups", "Play only this many of the possible line-ups, chosen evenly.")
@_extending
@_bots_option("--add", "With --extend: enter these bots too.")
@_bots_option("--drop", "With --extend: take these out, with their games.")
@options.work
@options.ascii_only
def run(
    bots: str | None, entries: Path | None, lineups: int | None, add: list[str], drop: list[str], **flags: Any
) -> None:
    """Play a round robin of every line-up of different entrants.

    Unless --bots, --entries or the config lists them, those are six built-in bots, and the config's own
    bots of rules and weights.
    """
    from tournaments import planning
    from tournaments.results.summary import Run

    request = Request(**flags)
    config, earlier = request.config, request.earlier
    if (add or drop) and not earlier:
        raise BadInput("--add and --drop need --extend, and the --out of an earlier run.")
    if bots is None and not (entries or earlier) and (notice := config.code_notice(config.tournament.bots)):
        output.note(notice)
    names = options.names_in(bots or "") if bots is not None or earlier else None
    found = planning.entrants(config, names, entries, all_play=request.extend or not earlier)
    for entry in found.left_out:
        output.note(f"{entry.bot} is left out: {entry.reason}.")
    if earlier:
        was = earlier.tournament
        for name in [] if request.extend else found.keep_only(was.entrants):
            output.note(f"{name} was not in this run, so it does not play. To add it, use --extend.")
        if bots is not None:
            listed = [bot.name for bot in found.bots]
            request.check_all_named([*listed, *drop], "Name it again, take it out with --extend --drop")
        known = set(map(fold, [*was.entrants, *drop]))
        newcomers = [bot for bot in found.bots if fold(bot.name) not in known]
        if lineups == was.lineups and not newcomers:  # it only repeats the run's own, so the line-ups stay
            lineups = None
        added = [*newcomers, *map(config.bot, add)]
        plan = request.go_on(found.bots, lineups=lineups or 0, add=added, drop=drop)
    else:
        plan = Run.new(planning.round_robin(config, found.bots, lineups or 0))
    if entries:
        plan.left_out = [entry for entry in found.left_out if entry.bot not in plan.settings.entrants]
    request.play(plan, found.paths)


@command(
    "dragonwood tournament match tuned eager --games 20000",
    "dragonwood tournament match my_bot.py tuned:risk=0.5 threshold threshold",
)
@options.bot_argument("bots", nargs=-1, metavar="BOT BOT [BOT [BOT]]")
@_extending
@options.work
@options.ascii_only
def match(bots: tuple[str, ...], **flags: Any) -> None:
    """Play one line-up, in which a bot may appear more than once."""
    from tournaments import planning

    request = Request(**flags)
    if request.goes_on and not bots:
        request.play(request.go_on([]))
        return
    schedule = planning.match(request.config, options.names_in(*bots))
    request.check_same("players", schedule.players)
    request.check_all_named([bot.name for bot in schedule.entrants], "Name the same bots")
    request.play(request.go_on(schedule.entrants) if request.earlier else schedule)


@command(
    "dragonwood tournament compare tuned:risk=0.5 tuned",
    "dragonwood tournament compare new.py old.py --against tuned,eager --players 3",
)
@options.bot_argument("new", required=False, metavar="NEW")
@options.bot_argument("old", required=False, metavar="OLD")
@click.option(
    "--against", metavar="A,B,C", help="Play both bots against these rivals, instead of against each other."
)
@options.players
@click.option(
    "--margin",
    type=float,
    metavar="SHARE",
    help="Count two win rates as the same if they are this close.  [default: 0.01]",
)
@options.count("--games", "Give up after this many games in all.")
@_saving
@options.work
@options.ascii_only
def compare(
    new: str | None, old: str | None, against: str | None, margin: float | None, **flags: Any
) -> None:
    """Play until it is clear whether NEW is better than OLD."""
    from tournaments.planning import comparison

    request = Request(comparing=True, **flags)
    config = request.config
    if old is None and (new is not None or not request.goes_on):
        raise BadInput("Name two bots, the new one first, as in: compare tuned:risk=0.5 tuned")
    pair = [config.bot(name) for name in (new, old) if name is not None]
    rivals = [config.bot(name) for name in dict.fromkeys(options.names_in(against or ""))]
    if pair and not request.earlier:
        request.play(comparison(config, pair[0], pair[1], rivals, margin=margin, most_games=request.games))
        return
    was = request.recorded.tournament.entrants
    request.check_same("margin", margin)
    entrants = ([bot.name for bot in pair] or was[:2]) + ([bot.name for bot in rivals] or was[2:])
    request.check_same("entrants", entrants)
    request.play(request.go_on([*pair, *rivals]))


@command(
    "dragonwood tournament show standings.toml",
    "dragonwood tournament show two.toml three.toml four.toml",
    "dragonwood tournament show standings.toml --format html > standings.html",
)
@click.argument("files", nargs=-1, required=True, type=options.FILE, metavar="FILE...")
@options.form
@options.ascii_only
@options.config
def show(*, files: tuple[Path, ...], form: str) -> None:
    """Print a run's whole report, or several runs side by side. A run may still be playing."""
    from tournaments.reports.building import report_of, side_by_side
    from tournaments.store import read_standings

    ascii_only = options.wants_ascii(options.settings())
    runs = {file: read_standings(file) for file in files}
    if len(runs) > 1:
        report = side_by_side(dict(zip(_short_names(list(runs)), runs.values(), strict=True)))
    else:
        file = shell_words(str(files[0])) if form == "text" else ""
        report = report_of(runs[files[0]], file=file)
        if report.warning and file:
            advice = f"To go on: dragonwood tournament run --resume --out {file}"
            report = replace(report, warning=f"{report.warning} {advice}")
    output.show_report(report, form, ascii_only=ascii_only)


def _short_names(files: Sequence[Path]) -> list[str]:
    """Name different files by as few of their folders as tell them apart."""
    for depth in range(1, max(len(file.parts) for file in files)):
        if len(set(names := ["/".join(file.parts[-depth:]) for file in files])) == len(files):
            return names
    return list(map(str, files))


@command(
    "dragonwood tournament game standings.toml 17 --save odd-one",
    "dragonwood tournament game standings.toml --lost-by tuned",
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
) -> None:
    """Turn a game of a run into a save, and print the save's name.

    Games count from 1, through the line-ups in the file's order, and then through those that --extend added.
    Your own bot is run only if your config has it, or --bot or --entries names it.
    """
    from dragonwood_tui.lab.games import record_of
    from saves.store import Store
    from tournaments.entries import read_entries
    from tournaments.experiments.replay import first_loss, replay_of_run
    from tournaments.store import read_standings

    standings, settings = read_standings(file), options.settings()
    given = [*map(settings.bot, bots), *(read_entries(entries).bots if entries else [])]
    if lost_by is not None:
        number = first_loss(standings, lost_by, settings, given, start=number or 1)
    elif number is None:
        raise BadInput("Give a game's number, or --lost-by with a bot's name.")
    played = replay_of_run(standings, number, settings, given, "print")
    record = record_of(played, number, file)
    store = Store.default()
    name = store.add(record, store.free_name(f"{file.stem}-{number}") if save is None else save)
    click.echo(name)
    output.note(f"Game {number} is saved in {store.find(name)}")
    for line in (*played.remarks, *played.traceback.splitlines()):
        output.note(line)
    output.note(f"Step through it with: dragonwood replay {shell_words(name)}")


@group(
    "dragonwood tournament run",
    "dragonwood tournament match tuned eager",
    cls=_Advising,
    commands=[run, match, compare, show, game, *experiments.COMMANDS, *cluster.COMMANDS],
)
def tournament() -> None:
    """Play bots against each other, compare them, and tune them."""
