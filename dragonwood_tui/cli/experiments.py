"""`dragonwood tournament compare` and `sweep`"""

from pathlib import Path
from typing import Any

import click

from dragonwood_tui.cli import options, running, studying
from dragonwood_tui.cli.explain import explain
from dragonwood_tui.cli.options import examples


@click.command(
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
@running.players
@click.option(
    "--margin",
    type=float,
    default=0.01,
    metavar="SHARE",
    help="Count two win rates as the same if they are this close.  [default: 0.01]",
)
@click.option("--games", type=click.IntRange(1), metavar="N", help="Give up after this many games in all.")
@running.saving
@running.work
@options.ascii_only
def compare(
    new: str, old: str, against: str | None, margin: float, config: Path | None, **flags: Any
) -> None:
    """Play until it is clear whether NEW is better than OLD."""
    from tournaments import planning
    from tournaments.scheduling.schedule import MAX_GAMES

    settings = running.configured(config, flags)
    new_bot, old_bot = settings.bot(new), settings.bot(old)
    rivals = studying.rivals(settings, against)
    schedule = planning.comparison(
        settings, new_bot, old_bot, rivals, margin=margin, most_games=flags["games"] or MAX_GAMES
    )
    running.play(schedule, settings, flags)


@click.command(
    context_settings={"ignore_unknown_options": True},  # so that -1 is a number
    epilog=examples(
        "dragonwood tournament sweep tuned risk -1 1",
        "dragonwood tournament sweep my_bot.py greed 0 2 --steps 5 --against eager",
    ),
)
@click.argument("bot", shell_complete=options.complete_bot)
@click.argument("weight")
@click.argument("low", type=float, metavar="FROM")
@click.argument("high", type=float, metavar="TO")
@click.option(
    "--steps",
    type=click.IntRange(2, 200),
    default=9,
    metavar="N",
    help="How many values to try.  [default: 9]",
)
@click.option(
    "--against",
    metavar="A,B,C",
    help="The rivals. Each in turn fills all the other seats.  [default: BOT as it is]",
)
@running.players
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Games for each value, against each rival.  [default: 2000]",
)
@studying.out
@running.work
@options.ascii_only
def sweep(bot: str, weight: str, low: float, high: float, config: Path | None, **flags: Any) -> None:
    """Plot a bot's win rate against one weight or param."""
    from dragonwood_tui.config.settings import ready
    from tournaments import planning
    from tournaments.experiments import sweep as sweeps
    from tournaments.experiments.trials import Trials

    settings = running.configured(config, flags)
    conditions, subject = planning.conditions(settings), settings.bot(bot)
    versions = sweeps.versions(subject, weight, low, high, flags["steps"])
    if subject.code:
        ready(next(iter(versions.values())), Path(subject.code.folder))  # to refuse a param that it lacks
    rivals = studying.rivals(settings, flags["against"]) or [subject]
    deals = conditions.deals_for(flags["games"] or sweeps.GAMES)
    total = deals * conditions.players * len(versions) * len(rivals)
    with studying.playing(settings, flags, [subject, *rivals], total) as (workers, advance):
        points = sweeps.play(versions, rivals, deals, Trials(conditions, workers, advance))
    result = sweeps.Sweep(subject, weight, rivals, conditions, points)
    studying.present(sweeps.report_of(result), sweeps.experiment_of(result), settings, flags)


COMMANDS = [compare, sweep, explain]
