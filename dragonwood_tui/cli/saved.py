"""The commands about saved games: `saves` and `replay`."""

import json
from pathlib import Path
from typing import Any

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.games import account_for
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.text import printable


@click.group(epilog=examples("dragonwood saves list", "dragonwood saves show sunday --json"))
def saves() -> None:
    """List, show, delete and restore saved games."""


@saves.command("list", epilog=examples("dragonwood saves list", "dragonwood saves list --json"))
@options.as_json
def list_saves(*, as_json: bool) -> None:
    """List the saves, newest first."""
    from saves.store import Store

    store = Store.default()
    entries = store.entries()
    if as_json:
        click.echo(json.dumps([entry.facts() for entry in entries], indent=2))
    elif entries:
        from rich.cells import cell_len

        from dragonwood_tui.words.position import describe_listing

        width = min(30, max(cell_len(entry.label) for entry in entries))
        lines = [
            f"{e.label}{' ' * (width - cell_len(e.label))}  {e.when}  {describe_listing(e)}" for e in entries
        ]
        click.echo("\n".join(lines))
    else:
        click.echo(f"No saves in {printable(str(store.folder))}.", err=True)


@saves.command(epilog=examples("dragonwood saves show sunday", "dragonwood saves show sunday --json"))
@options.save_name
@options.as_json
def show(name: str, *, as_json: bool) -> None:
    """Show what is public in a save."""
    from dragonwood_tui.words.position import describe_save, public_facts
    from saves.store import Store, load

    path = Store.default().locate(name)
    record = load(path)
    if as_json:
        click.echo(json.dumps({"name": path.stem, "path": str(path), **public_facts(record)}, indent=2))
    else:
        click.echo("\n".join(describe_save(record)))


@saves.command(epilog=examples("dragonwood saves delete sunday"))
@options.save_name
def delete(name: str) -> None:
    """Delete a save and its backup."""
    from saves.store import Store

    store = Store.default()
    store.delete(store.find(name))
    click.echo(f"Deleted {printable(name)}.")


@saves.command(epilog=examples("dragonwood saves restore sunday"))
@options.save_name
def restore(name: str) -> None:
    """Put a backup in the place of a damaged or missing save."""
    from saves.store import Store, restore_backup

    kept = restore_backup(Store.default().locate(name))
    damaged = f" The damaged file is now {kept}." if kept else ""
    click.echo(printable(f"Restored {name}.{damaged}"))


@click.command(epilog=examples("dragonwood replay sunday", "dragonwood replay sunday --plain | less"))
@options.save_name
@options.display
@options.config
def replay(name: str, config: Path | None, **display: Any) -> None:
    """Step through a save, with the reasons for the bots' moves."""
    from dragonwood_tui.ui.launch import launch
    from saves.store import load

    account = account_for(config, display)
    launch(account, load(account.store.locate(name)))


COMMANDS = [saves, replay]
