"""Studying and improving bots: `tournament check`, `sweep`, `cards`, `explain` and `tune`, and `train`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options, output
from dragonwood_tui.cli.options import command
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, listed, numbered, plural, printable, quoted, shell_words

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config
    from tournaments.experiments.check import Checkup
    from tournaments.experiments.common import ResultFile
    from tournaments.experiments.explain import Plan
    from tournaments.playing.runner import Runner
    from tournaments.reports.model import Report
    from tournaments.results.statistics import Measured

_SETTINGS = ("players", "seed", "jobs", "time_limit", "game_time_limit")  # flags that override [tournament]
_DECIDE_THE_GAMES = ("against", "players", "games", "seed", "time_limit", "game_time_limit")

_reporting: Callable[[Any], Any] = options.together(
    click.option("--out", metavar="FILE", help="Also write the result to this file, as TOML."),
    options.form,
    options.ascii_only,
)


def _rivals(flag: str, default: str) -> Callable[[Any], Any]:
    words = f"The rivals. Each in turn fills all the other seats.  [default: {default}]"
    return click.option(flag, metavar="A,B,C", help=words)


class Bench:
    """Where and how an experiment is played and reported, as the flags that they all share ask."""

    def __init__(self, flags: dict[str, Any]) -> None:
        from dragonwood_tui.config.settings import expand
        from dragonwood_tui.support.files.replacing import OutputFile
        from tournaments import planning

        self.flags = flags
        given = {name: flags.get(name) for name in _SETTINGS}
        self.config = options.tournament_settings(flags["variants"], **given)
        self.conditions = planning.conditions(self.config)
        self.ascii_only = options.wants_ascii(self.config)
        # The config's `out` is for standings, so only the flag counts here.
        self.out = OutputFile(expand(flags["out"]), [self.config.path]) if flags.get("out") else None

    def bots(self, names: str | None) -> list["BotSpec"]:
        """Load the bots that a flag such as --against names, each once."""
        return [self.config.bot(name) for name in dict.fromkeys(options.names_in(names or ""))]

    @contextmanager
    def runner(self, bots: Sequence["BotSpec"]) -> Iterator["Runner"]:
        """Yield a runner with a progress bar, after refusing an unusable `--out`.

        No other run may write that file from now until the command ends.
        """
        from ai.external.code import files_of
        from dragonwood_tui.support.processes.machine import one_interrupt
        from tournaments.playing.cluster import workers_at
        from tournaments.playing.runner import Runner

        if self.out:
            self.out.inputs += [file for bot in bots if bot.code for file in files_of(bot.code)]
            click.get_current_context().with_resource(output.writing(self.out))
        cluster, jobs = self.flags["cluster"], self.config.tournament.jobs
        with one_interrupt(), workers_at(cluster, jobs, output.note) as workers:
            yield Runner(workers, output.progress)

    def present(self, report: "Report", result: "ResultFile") -> None:
        """Print the report, and write the result to `--out` if that was given."""
        from tournaments.reports.building import with_provenance
        from tournaments.reports.terminal import summary_lines

        report = with_provenance(report, self.conditions.config, [result.contest.bot, *result.contest.rivals])
        output.show_report(report, self.flags["form"], ascii_only=self.ascii_only)
        if self.out:
            self.out.write(result.text(summary_lines(report.for_others())))
            output.note(f"The result is in {self.out.path}.")


# check


@command("dragonwood tournament check my_bot.py", "dragonwood tournament check --entries class")
@options.bot_argument("bots", nargs=-1, metavar="BOT...")
@options.entries
@options.conditions
def check(bots: tuple[str, ...], entries: Path | None, **flags: Any) -> None:
    """Check bots for faults, speed and unused rules.

    Each plays a few games, here in the terminal, so breakpoint() works. The status is 1 if any fails.
    """
    from ai.external.code import CannotLoad
    from dragonwood_tui.config import naming
    from tournaments.entries import read_entries
    from tournaments.experiments.check import Checkup

    bench = Bench(flags)
    settings, texts = bench.config, options.names_in(*bots)
    folders = [
        Path(text) for text in texts if not naming.known_base(text, settings.bots)[0] and Path(text).is_dir()
    ]
    names = {text: naming.named(text, settings.bots).name for text in texts if Path(text) not in folders}
    if not (texts or entries):
        raise BadInput("Name a bot to check, such as my_bot.py, or a folder of --entries.")
    if bench.conditions.config:
        output.say(f"Checking with {bench.conditions.config}.")
    passed = {}
    for text, name in names.items():
        try:
            passed[name] = _examine(bench, settings.bot(text))
        except CannotLoad as error:
            passed[name] = _tell(name, Checkup(f"It does not load: {error.reason}.", error.traceback))
        except BadInput as error:
            passed[name] = _tell(name, Checkup(str(error)))
    for folder in map(read_entries, [*folders, *([entries] if entries else [])]):
        for bot in folder.bots:
            passed[bot.name] = _examine(bench, bot)
        for entry in folder.left_out:
            traceback = folder.tracebacks.get(entry.bot, "")
            passed[entry.bot] = _tell(entry.bot, Checkup(f"It does not load: {entry.reason}.", traceback))
    if failed := [name for name in passed if not passed[name]]:
        raise Problem(f"{listed(failed)} failed the check.")


def _examine(bench: Bench, bot: "BotSpec") -> bool:
    """Check one bot, print the result, and return whether it passed."""
    from tournaments.experiments import check as checking
    from tournaments.reports.building import REDEFINED, is_redefined

    if is_redefined(bot):
        output.say(f"{bot.name} {REDEFINED}")
    passed = _tell(bot.name, checking.check(bot, bench.conditions))
    if passed and bot.rules:
        use = checking.count_rule_use(bot, bench.conditions)
        output.show_report(checking.report_of_rules(bot, use), ascii_only=bench.ascii_only)
        click.echo()
    return passed


def _tell(name: str, checkup: "Checkup") -> bool:
    """Print how a bot's check went, and return whether it passed."""
    output.say(f"{name}: {'ok' if checkup.passed else 'FAILED'}. {checkup.words}")
    for line in checkup.traceback.splitlines():
        click.echo(f"    {printable(line.expandtabs(4))}")
    return checkup.passed


# sweep and cards


@command(
    "dragonwood tournament sweep tuned risk -1 1",
    "dragonwood tournament sweep my_bot.py greed 0 2 --steps 5 --against eager",
    context_settings={"ignore_unknown_options": True},  # so that -1 is a number
)
@options.bot_argument("bot")
@click.argument("weight")
@click.argument("low", type=float, metavar="FROM")
@click.argument("high", type=float, metavar="TO")
@options.count("--steps", "How many values to try.", least=2, most=200, default=9)
@_rivals("--against", "BOT as it is")
@options.players
@options.count("--games", "Games for each value, against each rival.  [default: 2000]")
@_reporting
@options.work
def sweep(bot: str, weight: str, low: float, high: float, steps: int, **flags: Any) -> None:
    """Plot a bot's win rate against one weight or param."""
    from dragonwood_tui.config.settings import ready
    from tournaments.experiments import sweep as sweeping
    from tournaments.experiments.common import Contest

    bench = Bench(flags)
    subject = bench.config.bot(bot)
    versions = sweeping.versions(subject, weight, low, high, steps)
    if subject.code:
        ready(next(iter(versions.values())), Path(subject.code.folder))  # to refuse a param that it lacks
    contest = Contest(subject, bench.bots(flags["against"]) or [subject], bench.conditions)
    with bench.runner([subject, *contest.rivals]) as runner:
        result = sweeping.play(contest, weight, versions, flags["games"] or sweeping.GAMES, runner)
    bench.present(sweeping.report_of(result), sweeping.file_of(result))


@command(
    "dragonwood tournament cards",
    "dragonwood tournament cards learned --players 4 --out cards.toml",
    "dragonwood tournament cards --format html > cards.html",
)
@options.bot_argument("bot", default="tuned")
@options.players
@options.count("--games", "Games for each enhancement.  [default: 12000, or fewer for a slow bot]")
@_reporting
@options.work
def cards(bot: str, games: int | None, **flags: Any) -> None:
    """Measure what each Dragonwood card is worth.

    BOT, by default tuned, plays in every seat.
    """
    from tournaments.experiments import cards as valuing

    bench = Bench(flags)
    player = bench.config.bot(bot)
    deals = bench.conditions.deals_for(games or valuing.default_games(player))
    with bench.runner([player]) as runner:
        values = valuing.measure(player, bench.conditions, deals, runner)
    bench.present(valuing.report_of(values), valuing.file_of(values))


# explain


@command(
    "dragonwood tournament explain reckless",
    "dragonwood tournament explain my_bot.py --against tuned,eager --players 3",
    "dragonwood tournament explain reckless --watch 17:41",
)
@options.bot_argument("bot")
@_rivals("--against", "tuned")
@options.players
@options.count("--games", "Games against each rival.  [default: 360]")
@click.option(
    "--watch", metavar="GAME:MOVE", help="Instead of the report, open one of its games at that move."
)
@_reporting
@options.work
def explain(bot: str, watch: str | None, **flags: Any) -> None:
    """Find the habits that cost a bot the most wins."""
    from ai.specs import STAND_IN
    from tournaments.experiments import explain as explaining

    bench = Bench(flags)
    subject, rivals = bench.config.bot(bot), bench.bots(flags["against"]) or bench.bots(STAND_IN)
    plan = explaining.Plan(subject, rivals, bench.conditions, flags["games"] or 0)
    if watch is not None:
        _watch(bench, plan, watch)
        return
    with bench.runner([subject, *rivals]) as runner:
        result = explaining.explain(plan, runner)
    bench.present(explaining.report_of(result, watch=_to_watch(bot, flags)), explaining.file_of(result))


def _to_watch(bot: str, flags: dict[str, Any]) -> str:
    """Return this command again, with the flags that decide its games, as far as `--watch`."""
    given = [(name, flags[name]) for name in _DECIDE_THE_GAMES]
    given += [("variant", variant) for variant in flags["variants"]]
    given.append(("config", options.given().get("config")))
    words = ["dragonwood", "tournament", "explain", bot]
    for name, value in given:
        if value is not None:
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shell_words(*words, "--watch")


def _watch(bench: Bench, plan: "Plan", typed: str) -> None:
    """Play a game again, and open it just before a move."""
    from dragonwood_tui.lab.games import record_of
    from dragonwood_tui.ui.launch import launch
    from tournaments.experiments.explain import game_again

    if not (numbers := re.fullmatch(r"(\d{1,12})(?::(\d{1,12}))?", typed.strip())):
        raise BadInput(f"--watch is {quoted(typed)}. Give a game and a move, as in --watch 17:41.")
    if bench.out:
        raise BadInput("--watch opens one game, and --out writes what all of them show. Give one of them.")
    game, move = int(numbers[1]), int(numbers[2] or 1)
    played = game_again(plan, game)
    for remark in played.remarks:
        output.note(remark)
    if not 1 <= move <= max(1, len(played.moves)):
        raise BadInput(f"There is no move {move}. Game {game} has {len(played.moves)}.")
    launch(options.account(), record_of(played, game, plan.bot.name), at=move - 1)


# tune


@command(
    "dragonwood tournament tune blank --rules 12",
    "dragonwood tournament tune cautious --generations 20 --keep",
    "dragonwood tournament tune reckless --only card,reload,patience",
    "dragonwood tournament tune tuned --players 4 --opponents tuned,eager --budget 2000000",
)
@options.bot_argument("bot")
@_rivals("--opponents", "BOT,eager,threshold; with --rules, tuned")
@options.count("--rules", "Also add, drop, reorder and rewrite rules, keeping at most N.", most=50)
@click.option("--only", metavar="NAMES", help="Fit just these weights or params, and keep the rest.")
@options.players
@options.count(
    "--generations",
    "Rounds of the search. Each tries 24 sets of values, or more with --rules.  "
    "[default: 30; with --rules, 20]",
)
@options.count("--games", "Games that each set of values plays against each opponent.  [default: 400]")
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="GAMES",
    help="How many games to play in all. Give this or --generations.",
)
@click.option(
    "--step",
    type=click.FloatRange(0.001, 10),
    default=0.2,
    help="How far the search first looks, as a share of each value: 0.2 is 20%.",
)
@click.option("--name", help="The name of the tuned bot.  [default: BOT-tuned]")
@click.option(
    "--keep", is_flag=True, help="Keep the result as a bot of that name, without touching your config."
)
@options.work
def tune(bot: str, opponents: str | None, rules: int | None, only: str | None, **flags: Any) -> None:
    """Search for a better version of a bot, and print it as TOML."""
    from dragonwood_tui.support.processes.machine import one_interrupt
    from tournaments.experiments.tune import RuleSearch, Tuner, TuningOptions

    bench, keep = Bench(flags), flags["keep"]
    settings, subject = bench.config, bench.config.bot(bot)
    rivals = [settings.bot(each) for each in options.names_in(opponents or "")]
    rivals = rivals or (bench.bots("tuned") if rules else [subject, *bench.bots("eager,threshold")])
    fitted = tuple(options.names_in(only or ""))
    if only is not None and not fitted:
        raise BadInput("--only names nothing. List weights or params, as in --only risk,wound.")
    asked = TuningOptions(subject, rivals, bench.conditions, flags["step"], fitted, rules or 0)
    asked = asked.lasting(flags["generations"], flags["games"], flags["budget"])
    tuner = RuleSearch(asked) if rules else Tuner(asked)
    name = _name_for(subject, settings, flags["name"], keep=keep)

    def print_and_keep(worths: Sequence["Measured"] = ()) -> None:
        output.show_file(_as_toml(tuner.named(name), settings, worths))
        if keep:
            settings.keep(name, tuner.named(name))
            output.note(f"Kept as {quoted(name)}, which every command now knows.")

    with one_interrupt():
        try:
            with bench.runner([subject, *rivals]) as runner:
                checked = tuner.run(runner, output.note)
        except KeyboardInterrupt:
            if tuner.generation:
                done = plural(tuner.generation, "generation")
                output.note(f"Interrupted. This is the best so far, after {done}, unchecked.")
                print_and_keep()
            else:
                output.note("Interrupted before the first generation was over.")
            raise
        except Problem:
            if tuner.generation:  # not on stdout, where a failed command's output may be added to a config
                output.note("The best so far, unchecked, was:")
                for line in _as_toml(tuner.named(name), settings).splitlines():
                    output.note(line)
            raise
        print_and_keep(checked.worths)
    output.note(checked.verdict(name, subject.name))


def _name_for(bot: "BotSpec", config: "Config", wanted: str | None, *, keep: bool) -> str:
    """Choose and check the result's name, before any game is played.

    The default is a name that no bot has, so that the printed table can be added to the config.
    """
    from ai import specs
    from dragonwood_tui.config import naming

    if keep and bot.code:
        raise BadInput(
            "--keep is for bots of weights and rules. Leave it out, and put the printed table in your config."
        )
    taken = set(map(fold, config.bots))
    if not wanted:
        base, _ = naming.known_base(bot.name, config.bots)
        stem = Path(bot.code.file).stem if bot.code and not base else (base or bot).name
        return next(name for name in numbered(f"{stem[:54]}-tuned") if fold(name) not in taken)
    if keep:
        return config.check_keepable(wanted)
    name = specs.from_table(wanted, {}).name
    if fold(name) in taken and name not in specs.built_in():
        output.note(
            f"You have a bot called {quoted(name)}: replace its table with this one, rather than add it."
        )
    return name


def _as_toml(best: "BotSpec", config: "Config", worths: Sequence["Measured"] = ()) -> str:
    """Write the best bot as a table for the config. It leaves out the weights that are still `tuned`'s."""
    from ai.specs import built_in
    from dragonwood_tui.config.printing import bot_as_toml, differences
    from tournaments.experiments.common import in_points

    code, base = best.code, built_in()["blank" if best.blank else "tuned"]
    if code and code.file and config.path and Path(code.folder) != config.path.parent.absolute():
        # The config would look for the file in its own folder, so give the whole path.
        best = replace(best, code=replace(code, file=str(code.path)))
    table = config.table_of(best)
    if not code and config.bots.get(base.name) == base:
        best = replace(best, base=base)
        table = {"extends": base.name, **differences(best)}
    return bot_as_toml(best, table, [f"Worth {in_points(worth)} of win rate." for worth in worths])


# train

_TRAINING_GAMES = 480_000
_TEST_GAMES = 1000


@command("dragonwood train", "dragonwood train second-try --games 50000 --seed 2")
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False), default="training")
@options.count("--games", "How many games to train on in all.", most=10**9, default=_TRAINING_GAMES)
@options.seed("The seed of a new run; by default 0.")
@options.jobs
def train(folder: Path, games: int, seed: int | None, jobs: int | None) -> None:
    """Train a network by self-play.

    If FOLDER already has one, its training goes on.
    """
    from ai.network.model import shipped
    from ai.training.selfplay import win_rate
    from ai.training.training_run import WEIGHTS, TrainingRun
    from dragonwood_tui.support.files.replacing import OutputFile
    from dragonwood_tui.support.processes.machine import cores
    from tournaments.playing.cluster import workers_at

    options.wait_for_compile()
    folder.mkdir(parents=True, exist_ok=True)
    with output.writing(OutputFile(folder / WEIGHTS)) as weights:
        training = TrainingRun.open(folder, seed)
        weights.make_way()
        if training.played:
            output.note(f"Going on from {training.played:,} games.")
        try:
            with (
                workers_at(None, jobs or cores(), output.note) as workers,
                output.progress("Games", games, training.played) as add,
            ):
                training.run(games, workers, add)
        except KeyboardInterrupt:
            output.note(f"Stopped after {training.played:,} games. The same command goes on from there.")
            raise
    network = training.network()
    tests = [("tuned", None, 2), ("three tuned", None, 4), ("the shipped network", shipped(), 2)]
    for name, rival, players in tests:
        rate = win_rate(network, rival, players, _TEST_GAMES)
        click.echo(f"Against {name}: {rate:.1%} of {_TEST_GAMES:,} games")
    output.say(f"The network is in {folder / WEIGHTS}")


COMMANDS = [check, sweep, cards, explain, tune]  # of `tournament`
