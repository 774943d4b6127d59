"""`dragonwood tournament tune`"""

from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options, running
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, plural, quoted

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config
    from tournaments.experiments.trials import Result, Trials
    from tournaments.experiments.tuning import Tuner


@click.command(
    epilog=options.examples(
        "dragonwood tournament tune cautious --generations 20 --keep",
        "dragonwood tournament tune tuned --players 4 --opponents tuned,eager --budget 2000000",
    )
)
@click.argument("bot", shell_complete=options.complete_bot)
@click.option(
    "--opponents", metavar="A,B,C", help="Each fills the other seats.  [default: BOT,eager,threshold]"
)
@running.players
@click.option("--generations", type=click.IntRange(1), metavar="N", help="Of 24 candidates.  [default: 30]")
@click.option("--games", type=click.IntRange(1), metavar="N", help="A candidate an opponent.  [default: 400]")
@click.option("--budget", type=click.IntRange(1), metavar="GAMES", help="In all, in place of --generations.")
@click.option(
    "--step", type=click.FloatRange(0.001, 10), default=0.2, help="How far it first looks, as a share."
)
@click.option("--name", help="Of the result.  [default: BOT-tuned]")
@click.option(
    "--keep", is_flag=True, help="Keep the result as a bot of that name, without touching your config."
)
@running.work
def tune(bot: str, config: Path | None, **flags: Any) -> None:
    """Fit a bot's weights or params, and print them as TOML."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.support.processes import one_interrupt
    from tournaments import planning
    from tournaments.experiments.trials import Trials
    from tournaments.experiments.tuning import Tuner, TuningOptions, dials
    from tournaments.playing.cluster import workers_at

    settings = running.configured(config, flags)
    chosen, subject = settings.tournament, settings.bot(bot)
    rivals = [settings.bot(name) for name in options.names_in(flags["opponents"] or "")]
    rivals = rivals or [subject, settings.bot("eager"), settings.bot("threshold")]
    lengths = (flags[name] or 0 for name in ("generations", "games", "budget"))
    plan = TuningOptions.of(subject, tuple(rivals), planning.conditions(settings), flags["step"], *lengths)
    name, tuner = _name_for(subject, settings, flags), Tuner(plan)
    with one_interrupt():
        try:
            with (
                workers_at(flags["cluster"], chosen.jobs, output.note) as workers,
                output.progress("Games", plan.total) as advance,
            ):
                _search(tuner, Trials(plan.terms, workers, advance))
        except KeyboardInterrupt:
            generations = plural(tuner.generation, "generation")
            output.note(
                f"Interrupted. This is the best so far, after {generations}, unchecked."
                if tuner.generation
                else "Interrupted before the first generation was over."
            )
            if tuner.generation:
                _deliver(tuner.best, name, settings, flags["keep"])
            raise
        except Problem:
            if tuner.generation:  # not on stdout, where a failed command's output may be added to a config
                changes = ":".join(
                    f"{key}={value}" for key, value in dials(tuner.best, chosen.players).items()
                )
                output.note(f"The best so far, unchecked, was {bot}:{changes}")
            raise
        _deliver(tuner.best, name, settings, flags["keep"])


def _search(tuner: "Tuner", trials: "Trials") -> None:
    from dragonwood_tui.cli import output

    plan = tuner.plan
    while tuner.generation < plan.generations:
        against = ", ".join(f"{rate:.1%} v {rival}" for rival, rate in tuner.advance(trials))
        output.note(f"Generation {tuner.generation} of {plan.generations}: the best so far wins {against}")
    checks = tuner.check(trials)
    output.note(f"Checked on {plan.check_deals * plan.terms.players:,} fresh games against each:")
    for rival, before, after in checks:
        output.note(f"  v {rival}: before {_shown(before)}, after {_shown(after)}")


def _shown(result: "Result") -> str:
    rate, (low, high) = result
    return f"{rate:.1%} ({low:.1%} to {high:.1%})"


def _name_for(bot: "BotSpec", config: "Config", flags: running.Flags) -> str:
    """Settled before any game. The default is one that is free, so its table can go into the config."""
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
        names = (f"{stem[:54]}-tuned" + (f"-{number}" if number > 1 else "") for number in count(1))
        return next(name for name in names if fold(name) not in taken)
    if flags["keep"]:
        return config.check_keepable(flags["name"])
    name = specs.from_table(flags["name"], {}).name
    if fold(name) in taken and name not in specs.built_in():
        output.note(
            f"You have a bot called {quoted(name)}: replace its table with this one, rather than add it."
        )
    return name


def _deliver(best: "BotSpec", name: str, config: "Config", keep: bool) -> None:
    from dragonwood_tui.cli import output

    best = replace(best, about="")
    if (
        best.code
        and best.code.file
        and config.path
        and Path(best.code.folder) != config.path.parent.absolute()
    ):
        best = replace(best, code=replace(best.code, file=str(best.code.path)))
    output.show_toml({"bots": {name: best.table()}})
    if keep:
        config.keep(name, best)
        output.note(f"Kept as {quoted(name)}, which every command now knows.")


COMMANDS = [tune]
