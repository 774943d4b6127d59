"""`dragonwood bots` and `dragonwood config`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from dragonwood_tui.cli import options, output
from dragonwood_tui.cli.options import command
from dragonwood_tui.support.text import listed, printable

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config


@command("dragonwood bots", "dragonwood bots cautious", "dragonwood bots --examples > strategies.toml")
@click.argument("name", required=False, shell_complete=options.complete_bot)
@click.option("--examples", "show_examples", is_flag=True, help="Print a config of example strategies.")
@click.option("--facts", is_flag=True, help="Say what a rule can do, and what it can ask.")
@click.option("--weights", is_flag=True, help="Say what each weight means, and its useful range.")
@click.option("--forget", metavar="NAME", help="Remove a bot that the editor or `tune --keep` kept.")
@options.config
def bots(*, name: str | None, show_examples: bool, facts: bool, weights: bool, forget: str | None) -> None:
    """List the bots, or print one's settings as TOML."""
    from ai.rules import example_config
    from dragonwood_tui.config import naming
    from dragonwood_tui.config.printing import bot_as_toml

    # These three read no config, so that they can help to mend a broken one.
    if show_examples:
        output.show_file(example_config())
    elif facts:
        _show_facts()
    elif weights:
        _show_weights()
    elif forget:
        options.settings().forget(forget)
    elif name is None:
        settings = options.settings()
        _show_rows((spec.name, _about(spec, settings)) for spec in settings.bots.values())
    else:
        settings = options.settings()
        spec = naming.named(name, settings.bots)
        if spec.code and spec.code.file and not spec.code.class_name:
            spec = settings.bot(name)  # only loading the file tells which class it is
        output.show_file(bot_as_toml(spec, settings.table_of(spec)))


def _show_facts() -> None:
    from ai.rules.facts import FACTS, SUBJECTS
    from ai.rules.rule import KINDS

    click.echo('A rule is written like { never = "creature and chance < 0.75" }.')
    _show_rows((name, kind.meaning) for name, kind in KINDS.items())
    for about, subject in SUBJECTS.items():
        kinds = [name for name, kind in KINDS.items() if about in kind.sees]
        click.echo(
            f"\nFacts about {subject}, for {'any rule' if len(kinds) == len(KINDS) else listed(kinds)}:"
        )
        _show_rows((name, fact.meaning) for name, fact in FACTS.items() if fact.about == about)


def _show_weights() -> None:
    from ai.players.weights import RANGES, WEIGHTS

    _show_rows((name, "{:g} to {:g}".format(*RANGES[name]), meaning) for name, meaning in WEIGHTS.items())


def _show_rows(rows: Iterable[tuple[str, ...]]) -> None:
    """Print rows in columns, with the first in bold."""
    from rich.table import Table as TextTable
    from rich.text import Text

    table = TextTable.grid(padding=(0, 2))
    for name, *cells in rows:
        table.add_row(Text(name, "bold"), *(Text(printable(cell)) for cell in cells))
    output.show(table)


def _about(spec: "BotSpec", settings: "Config") -> str:
    """Return a bot's own description, or else say where it comes from."""
    if spec.about or spec.code:
        return spec.about or str(spec.code)
    return "One that you kept." if spec.name in settings.kept else "From your config."


@command("dragonwood config", "dragonwood config --config other.toml")
@options.config
def config() -> None:
    """Print the settings in force as TOML, and name their file."""
    import tomli_w

    from dragonwood_tui.config.settings import user_config_path
    from dragonwood_tui.play.account import Account
    from saves.store import Store

    settings = options.settings()
    account = Account(settings, Store.default())
    source = settings.path.absolute() if settings.path else f"the defaults: there is no {user_config_path()}"
    output.say(f"# From {source}")
    if account.ui != settings.ui:
        output.say(f"# [ui] includes what was chosen in the game, kept in {account.profile.path}")
    output.show_file(tomli_w.dumps(settings.tables(account.ui)))


COMMANDS = [bots, config]
