"""`dragonwood tournament check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options, running
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import listed, plural, printable

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from tournaments.scheduling.schedule import Conditions


@click.command(
    epilog=options.examples(
        "dragonwood tournament check my_bot.py", "dragonwood tournament check --entries class"
    )
)
@click.argument("bots", nargs=-1, metavar="BOT...", shell_complete=options.complete_bot)
@running.entries
@running.conditions
def check(bots: tuple[str, ...], entries: Path | None, config: Path | None, **flags: Any) -> None:
    """Check bots for faults, speed and unused rules.

    Each plays a few games, here in the terminal, so breakpoint() works. The status is 1 if any fails.
    """
    from ai.external.seating import CannotLoad
    from dragonwood_tui.config import naming
    from tournaments import planning
    from tournaments.entries import read_entries

    settings = running.configured(config, flags)
    conditions = planning.conditions(settings)
    texts = options.names_in(*bots)
    folders = [
        Path(text) for text in texts if not naming.known_base(text, settings.bots)[0] and Path(text).is_dir()
    ]
    names = {text: naming.named(text, settings.bots).name for text in texts if Path(text) not in folders}
    if not (texts or entries):
        raise BadInput("Name a bot to check, such as my_bot.py, or a folder of --entries.")
    passed = {}
    for text, name in names.items():
        try:
            passed[name] = _examine(settings.bot(text), conditions)
        except CannotLoad as error:
            passed[name] = _fail(name, f"It does not load: {error.reason}.", error.traceback)
        except BadInput as error:
            passed[name] = _fail(name, str(error))
    for folder in map(read_entries, [*folders, *([entries] if entries else [])]):
        for bot in folder.bots:
            passed[bot.name] = _examine(bot, conditions)
        for entry in folder.left_out:
            passed[entry.bot] = _fail(
                entry.bot, f"It does not load: {entry.reason}.", folder.tracebacks.get(entry.bot, "")
            )
    if failed := [name for name in passed if not passed[name]]:
        raise Problem(f"{listed(failed)} failed the check.")


def _examine(bot: "BotSpec", conditions: "Conditions") -> bool:
    """Check one bot, print the result, and return whether it passed."""
    from tournaments.experiments import checkup
    from tournaments.reports.model import duration

    found = checkup.check(bot, conditions)
    clock = found.clock
    mean = clock.seconds / max(1, int(clock.moves))
    speed = f"It takes {duration(mean)} a move, and at most {duration(clock.longest)}."
    if found.fault:
        return _fail(bot.name, f"{found.where}, it {found.fault}", found.traceback)
    if not found.repeats:
        advice = "Seed any generator of its own from the game, and carry nothing from one game to the next."
        return _fail(bot.name, f"It does not repeat its moves. {advice} {speed}")
    click.echo(
        printable(f"{bot.name}: ok. No fault in {plural(found.games, 'game')}, and it repeats. {speed}")
    )
    if bot.rules:
        _show_rules(bot, conditions)
    return True


def _show_rules(bot: "BotSpec", conditions: "Conditions") -> None:
    """Print how often each of a bot's rules matters."""
    from dragonwood_tui.cli import output
    from tournaments.experiments import rule_use

    report = rule_use.report_of(bot, rule_use.measure(bot, conditions))
    output.show_report(report)
    click.echo()


def _fail(name: str, why: str, traceback: str = "") -> bool:
    """Print why a bot failed, and return False."""
    click.echo(printable(f"{name}: FAILED. {why}"))
    for line in traceback.splitlines():
        click.echo(f"    {printable(line.expandtabs(4))}")
    return False


COMMANDS = [check]
