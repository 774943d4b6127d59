"""`dragonwood tournament tune`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options, running
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, numbered, plural, quoted

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config
    from tournaments.experiments.trials import Trials
    from tournaments.experiments.tuning import Tuner
    from tournaments.results.statistics import Measured


@click.command(
    epilog=options.examples(
        "dragonwood tournament tune cautious --generations 20 --keep",
        "dragonwood tournament tune reckless --only card,reload,patience",
        "dragonwood tournament tune tuned --players 4 --opponents tuned,eager --budget 2000000",
    )
)
@click.argument("bot", shell_complete=options.complete_bot)
@click.option(
    "--opponents",
    metavar="A,B,C",
    help="The rivals. Each in turn fills all the other seats.  [default: BOT,eager,threshold]",
)
@click.option("--only", metavar="NAMES", help="Fit just these weights or params, and keep the rest.")
@running.players
@click.option(
    "--generations",
    type=click.IntRange(1),
    metavar="N",
    help="Rounds of the search. Each tries 24 sets of values.  [default: 30]",
)
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Games that each set of values plays against each opponent.  [default: 400]",
)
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
@running.work
def tune(bot: str, config: Path | None, **flags: Any) -> None:
    """Fit a bot's weights or params, and print them as TOML."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.support.processes.machine import one_interrupt
    from tournaments import planning
    from tournaments.experiments.trials import Trials
    from tournaments.experiments.tuning import Tuner, TuningOptions, tunable_values
    from tournaments.playing.cluster import workers_at

    settings = running.configured(config, flags)
    conditions, subject = planning.conditions(settings), settings.bot(bot)
    rivals = [settings.bot(name) for name in options.names_in(flags["opponents"] or "")]
    rivals = rivals or [subject, settings.bot("eager"), settings.bot("threshold")]
    only = tuple(options.names_in(flags["only"] or ""))
    if flags["only"] is not None and not only:
        raise BadInput("--only names nothing. List weights or params, as in --only risk,wound.")
    tuner = Tuner(
        TuningOptions.of(
            subject,
            tuple(rivals),
            conditions,
            step=flags["step"],
            generations=flags["generations"],
            games=flags["games"],
            budget=flags["budget"],
            only=only,
        )
    )
    name = _name_for(subject, settings, flags)
    with one_interrupt():
        try:
            with (
                workers_at(flags["cluster"], settings.tournament.jobs, output.note) as workers,
                output.progress("Games", tuner.options.total) as advance,
            ):
                _search(tuner, Trials(conditions, workers, advance))
        except KeyboardInterrupt:
            if tuner.generation:
                generations = plural(tuner.generation, "generation")
                output.note(f"Interrupted. This is the best so far, after {generations}, unchecked.")
                _print_and_keep(tuner, name, settings, keep=flags["keep"])
            else:
                output.note("Interrupted before the first generation was over.")
            raise
        except Problem:
            if tuner.generation:  # not on stdout, where a failed command's output may be added to a config
                values = tunable_values(tuner.best, conditions.players, only)
                changes = ":".join(f"{key}={value}" for key, value in values.items())
                output.note(f"The best so far, unchecked, was {bot}:{changes}")
            raise
        _print_and_keep(tuner, name, settings, keep=flags["keep"])


def _search(tuner: "Tuner", trials: "Trials") -> None:
    """Run every generation and then the check, with a line on each."""
    from dragonwood_tui.cli import output

    generations = tuner.options.generations
    while tuner.generation < generations:
        against = ", ".join(f"{rate:.1%} v {rival}" for rival, rate in tuner.advance(trials))
        output.note(f"Generation {tuner.generation} of {generations}: the best so far wins {against}")
    improvements = tuner.check(trials)
    games = tuner.options.check_deals * trials.conditions.players
    output.note(f"Checked on {games:,} fresh games against each:")
    for opponent, before, after in improvements:
        output.note(f"  v {opponent}: before {_with_interval(before)}, after {_with_interval(after)}")


def _with_interval(wins: "Measured") -> str:
    return f"{wins.value:.1%} ({wins.low:.1%} to {wins.high:.1%})"


def _name_for(bot: "BotSpec", config: "Config", flags: running.Flags) -> str:
    """Choose and check the result's name, before any game is played.

    The default is a name that no bot has, so that the printed table can be added to the config.
    """
    from ai import specs
    from dragonwood_tui.cli import output
    from dragonwood_tui.config import naming

    if flags["keep"] and bot.code:
        raise BadInput(
            "--keep is for bots of weights. Leave it out, and put the printed table in your config."
        )
    taken = set(map(fold, config.bots))
    if not flags["name"]:
        base, _ = naming.known_base(bot.name, config.bots)
        stem = Path(bot.code.file).stem if bot.code and not base else (base or bot).name
        return next(name for name in numbered(f"{stem[:54]}-tuned") if fold(name) not in taken)
    if flags["keep"]:
        return config.check_keepable(flags["name"])
    name = specs.from_table(flags["name"], {}).name
    if fold(name) in taken and name not in specs.built_in():
        output.note(
            f"You have a bot called {quoted(name)}: replace its table with this one, rather than add it."
        )
    return name


def _print_and_keep(tuner: "Tuner", name: str, config: "Config", *, keep: bool) -> None:
    """Print the tuned bot as a table for the config, and keep it if asked to."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.printing import bot_as_toml

    best = replace(tuner.best, name=name, about="", base=tuner.options.bot)
    code = best.code
    if code and code.file and config.path and Path(code.folder) != config.path.parent.absolute():
        # The config would look for the file in its own folder, so give the whole path.
        best = replace(best, code=replace(code, file=str(code.path)))
    output.show_file(bot_as_toml(best, config.table_of(best)))
    if keep:
        config.keep(name, best)
        output.note(f"Kept as {quoted(name)}, which every command now knows.")


COMMANDS = [tune]
