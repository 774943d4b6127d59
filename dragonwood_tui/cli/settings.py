"""`dragonwood bots` and `dragonwood config`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.text import printable

if TYPE_CHECKING:
    from ai.specs import BotSpec
    from dragonwood_tui.config.settings import Config


@click.command(epilog=examples("dragonwood bots", "dragonwood bots cautious"))
@click.argument("name", required=False, shell_complete=options.complete_bot)
@click.option("--weights", is_flag=True, help="Say what each weight means.")
@click.option("--forget", metavar="NAME", help="Remove a bot that the editor or `tune --keep` kept.")
@options.config
def bots(*, name: str | None, weights: bool, forget: str | None, config: Path | None) -> None:
    """List the bots, or print one's settings as TOML."""
    from rich.table import Table as TextTable
    from rich.text import Text

    from ai.players.weights import WEIGHTS
    from dragonwood_tui.cli import output
    from dragonwood_tui.config import naming

    settings = options.settings(config)
    if forget:
        settings.forget(forget)
        return
    if name is not None and not weights:
        spec = naming.named(name, settings.bots)
        if spec.code and spec.code.file and not spec.code.class_name:
            spec = settings.bot(name)  # only loading the file tells which class it is
        output.show_toml({"bots": {spec.name: spec.table()}})
        return
    lines = WEIGHTS if weights else {spec.name: _about(spec, settings) for spec in settings.bots.values()}
    table = TextTable.grid(padding=(0, 2))
    for key, about in lines.items():
        table.add_row(Text(key, "bold"), Text(printable(about)))
    output.show(table)


def _about(spec: "BotSpec", settings: "Config") -> str:
    """Return a bot's own description, or else say where it comes from."""
    if spec.about or spec.code:
        return spec.about or str(spec.code)
    return "One that you kept." if spec.name in settings.kept else "From your config."


@click.command(epilog=examples("dragonwood config", "dragonwood config --config other.toml"))
@options.config
def config(config: Path | None) -> None:
    """Print the settings in force as TOML, and name their file."""
    from dragonwood_tui.cli import output
    from dragonwood_tui.config.settings import user_config_path
    from dragonwood_tui.play.account import Account
    from saves.store import Store

    settings = options.settings(config)
    account = Account(settings, Store.default())
    source = settings.path.absolute() if settings.path else f"the defaults: there is no {user_config_path()}"
    click.echo(f"# From {printable(str(source))}")
    if account.ui != settings.ui:
        click.echo(
            f"# [ui] includes what was chosen in the game, kept in {printable(str(account.profile.path))}"
        )
    output.show_toml(settings.tables(account.ui))


COMMANDS = [bots, config]
