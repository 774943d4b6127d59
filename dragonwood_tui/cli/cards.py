"""`dragonwood tournament cards`"""

from pathlib import Path
from typing import Any

import click

from dragonwood_tui.cli import options, running, studying
from dragonwood_tui.cli.options import examples


@click.command(
    epilog=examples(
        "dragonwood tournament cards",
        "dragonwood tournament cards learned --players 4 --out cards.toml",
        "dragonwood tournament cards --format html > cards.html",
    )
)
@click.argument("bot", default="tuned", shell_complete=options.complete_bot)
@running.players
@click.option(
    "--games",
    type=click.IntRange(1),
    metavar="N",
    help="Games for each enhancement.  [default: 12000, or fewer for a slow bot]",
)
@studying.form
@studying.out
@running.work
@options.ascii_only
def cards(bot: str, config: Path | None, **flags: Any) -> None:
    """Measure what each Dragonwood card is worth.

    BOT, by default tuned, plays in every seat.
    """
    from tournaments import planning
    from tournaments.experiments import cards as study
    from tournaments.experiments.cards_report import experiment_of, report_of

    settings = running.configured(config, flags)
    conditions, player = planning.conditions(settings), settings.bot(bot)
    deals = conditions.deals_for(flags["games"] or study.default_games(player))
    total = study.total_games(conditions, deals)
    with studying.playing(settings, flags, [player], total) as (workers, advance):
        values = study.measure(player, conditions, deals, workers, advance)
    studying.present(report_of(values), experiment_of(values), settings, flags)


COMMANDS = [cards]
