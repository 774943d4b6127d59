"""`dragonwood tournament explain`"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options, running, studying
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.shell import shell_words

if TYPE_CHECKING:
    from tournaments.experiments.explain import Plan

_DECIDE_THE_GAMES = ("against", "players", "games", "seed", "time_limit", "game_time_limit")


@click.command(
    epilog=examples(
        "dragonwood tournament explain reckless",
        "dragonwood tournament explain my_bot.py --against tuned,eager --players 3",
        "dragonwood tournament explain reckless --watch 17:41",
    )
)
@click.argument("bot", shell_complete=options.complete_bot)
@click.option(
    "--against", metavar="A,B,C", help="The rivals. Each in turn fills all the other seats.  [default: tuned]"
)
@running.players
@click.option(
    "--games", type=click.IntRange(1), metavar="N", help="Games against each rival.  [default: 360]"
)
@click.option(
    "--watch", metavar="GAME:MOVE", help="Instead of the report, open one of its games at that move."
)
@studying.out
@studying.form
@running.work
@options.ascii_only
def explain(bot: str, watch: str | None, config: Path | None, **flags: Any) -> None:
    """Find the habits that cost a bot the most wins."""
    from ai.specs import STAND_IN
    from dragonwood_tui.cli import output
    from tournaments import planning
    from tournaments.experiments import explain as explaining
    from tournaments.reports.habits import report_of
    from tournaments.results.explanation import experiment_of

    settings = running.configured(config, flags)
    subject = settings.bot(bot)
    rivals = studying.rivals(settings, flags["against"]) or [settings.bot(STAND_IN)]
    plan = explaining.Plan(subject, rivals, planning.conditions(settings), flags["games"] or 0)
    if watch is not None:
        _watch(plan, watch, config, flags)
        return
    with studying.workers_for(settings, flags, [subject, *rivals], plan.games) as workers:
        result = explaining.explain(plan, workers, output.progress)
    report = report_of(result, watch=_command_to_watch(bot, config, flags))
    studying.present(report, experiment_of(result), settings, flags)


def _command_to_watch(bot: str, config: Path | None, flags: running.Flags) -> str:
    """Return this command again, with the flags that decide its games, as far as `--watch`."""
    given = [(name, flags[name]) for name in _DECIDE_THE_GAMES]
    given += [("variant", variant) for variant in flags["variants"]]
    given.append(("config", options.inherited("config", config)))
    words = ["dragonwood", "tournament", "explain", bot]
    for name, value in given:
        if value is not None:
            words += [f"--{name.replace('_', '-')}", str(value)]
    return shell_words(*words, "--watch")


def _watch(plan: "Plan", typed: str, config: Path | None, flags: running.Flags) -> None:
    """Play a game again, and open it just before a move."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.cli.games import account_for
    from dragonwood_tui.lab.games import record_of
    from dragonwood_tui.support.text import quoted
    from dragonwood_tui.ui.launch import launch
    from tournaments.experiments.explain import game_again

    if not (numbers := re.fullmatch(r"(\d{1,12})(?::(\d{1,12}))?", typed.strip())):
        raise BadInput(f"--watch is {quoted(typed)}. Give a game and a move, as in --watch 17:41.")
    if flags["out"]:
        raise BadInput("--watch opens one game, and --out writes what all of them show. Give one of them.")
    game, move = int(numbers[1]), int(numbers[2] or 1)
    played = game_again(plan, game)
    for remark in played.remarks:
        output.note(remark)
    if not 1 <= move <= max(1, len(played.moves)):
        raise BadInput(f"There is no move {move}. Game {game} has {len(played.moves)}.")
    launch(
        account_for(config, {"ascii": flags["ascii"]}), record_of(played, game, plan.bot.name), at=move - 1
    )
