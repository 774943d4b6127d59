"""The commands about saved games: `saves`, `review` and `replay`."""

import json
import shlex
from pathlib import Path
from typing import Any

import click

from dragonwood_tui.commands import options
from dragonwood_tui.commands.games import home_for
from dragonwood_tui.commands.options import examples
from dragonwood_tui.errors import BadInput
from dragonwood_tui.text import printable

_name = click.argument("name", shell_complete=options.complete_save)


@click.group(epilog=examples("dragonwood saves list", "dragonwood saves show sunday --json"))
def saves() -> None:
    """List, show, delete and restore saved games."""


@saves.command("list", epilog=examples("dragonwood saves list", "dragonwood saves list --json"))
@options.as_json
def list_saves(as_json: bool) -> None:
    """List the saves, newest first."""
    from saves.store import Store

    store = Store.default()
    entries = store.entries()
    if as_json:
        click.echo(json.dumps([entry.facts() for entry in entries], indent=2))
    elif entries:
        from rich.cells import cell_len

        width = min(30, max(cell_len(entry.label) for entry in entries))
        lines = [f"{e.label}{' ' * (width - cell_len(e.label))}  {e.when}  {e.describe()}" for e in entries]
        click.echo("\n".join(lines))
    else:
        click.echo(f"No saves in {printable(str(store.folder))}.", err=True)


@saves.command(epilog=examples("dragonwood saves show sunday", "dragonwood saves show sunday --json"))
@_name
@options.as_json
def show(name: str, as_json: bool) -> None:
    """Show what is public in a save."""
    from dragonwood_tui.engine.view import SPECTATOR
    from dragonwood_tui.ui.words.position import describe_table, public_facts
    from saves.store import Store, load

    path = Store.default().locate(name)
    record = load(path)
    if as_json:
        click.echo(json.dumps({"name": path.stem, "path": str(path), **public_facts(record)}, indent=2))
    else:
        click.echo("\n".join(describe_table(record.game.view(SPECTATOR), record.names)))


@saves.command(epilog=examples("dragonwood saves delete sunday"))
@_name
def delete(name: str) -> None:
    """Delete a save and its backup."""
    from saves.store import Store

    store = Store.default()
    store.delete(store.find(name))
    click.echo(f"Deleted {printable(name)}.")


@saves.command(epilog=examples("dragonwood saves restore sunday"))
@_name
def restore(name: str) -> None:
    """Put a damaged save's backup in its place. The damaged file is kept."""
    from saves.store import Store, restore_backup

    kept = restore_backup(Store.default().locate(name))
    click.echo(printable(f"Restored {name}. The damaged file is now {kept}."))


@click.command(epilog=examples("dragonwood review sunday", "dragonwood review sunday --from-move 41"))
@_name
@click.option("--seat", type=click.IntRange(1, 4), help="Whose decisions to list; by default the people's.")
@click.option("--from-move", type=int, metavar="N", help="Instead, make a new save from just before move N.")
@click.option("--save", metavar="NAME", help="Name that new save.")
@options.ascii_only
@options.config
def review(
    name: str,
    seat: int | None,
    from_move: int | None,
    save: str | None,
    ascii: bool | None,
    config: Path | None,
) -> None:
    """Grade a game: winning chances, luck and mistakes."""
    from ai.review import STRETCH, assemble, review_stretch
    from dragonwood_tui.commands import output
    from dragonwood_tui.ui.words.review import graded_seats, listed_seats, review_report
    from saves.store import Store, load

    store, ascii_only = Store.default(), options.wants_ascii(ascii, options.settings(config))
    path = store.locate(name)
    record = load(path)
    if seat is not None and seat > len(record.seats):
        raise BadInput(f"--seat is {seat}, but this game has {len(record.seats)} seats.")
    if from_move is not None:
        if not 1 <= from_move <= len(record.moves):
            raise BadInput(f"There is no move {from_move}. This game has {len(record.moves)}.")
        new = store.free_name(f"{path.stem}-move-{from_move}") if save is None else save
        new = store.add(record.before(from_move - 1), new)
        click.echo(new)
        output.note(f"Play on with: dragonwood resume {shlex.quote(new)}")
        return
    if save is not None:
        raise BadInput("--save names the game that --from-move makes. Give both.")
    listed = [seat - 1] if seat else listed_seats(record)
    graded, script, steps = graded_seats(record, listed), record.script(), []
    with output.progress("Reviewing", len(record.moves) + 1) as advance:
        for first in range(0, len(record.moves) + 1, STRETCH):
            steps += review_stretch(script, graded, first)
            advance(len(steps) - first)
    result = assemble(script, graded, steps)
    output.show(review_report(result, record, listed), ascii_only)
    if any(result.mistakes.get(each) for each in listed):
        click.echo(printable(f"To play on from one: dragonwood review {shlex.quote(name)} --from-move N"))


@click.command(epilog=examples("dragonwood replay sunday", "dragonwood replay sunday --plain | less"))
@_name
@options.display
@options.config
def replay(name: str, config: Path | None, **display: Any) -> None:
    """Step through a save, with the reasons for the bots' moves."""
    from dragonwood_tui.ui.launch import launch
    from saves.store import load

    home = home_for(config, display)
    launch(home, load(home.store.locate(name)))
