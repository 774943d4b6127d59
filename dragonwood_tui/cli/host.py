"""`dragonwood host`: the chores of someone who runs a server."""

from pathlib import Path

import click

from dragonwood_tui.cli import invite, options
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import printable


@click.group(
    epilog=options.examples(
        "dragonwood host status",
        'dragonwood host say "Restarting in five minutes."',
        "dragonwood host rename guest1 cat",
    )
)
def host() -> None:
    """Look after your server, running or stopped."""


def _do(data_dir: Path | None, chore: str, *arguments: str) -> None:
    from dragonwood_tui.ssh.data_folder import data_folder
    from dragonwood_tui.ssh.host.dispatch import do_chore

    for line in do_chore(data_folder(data_dir), chore, [*map(printable, arguments)]).splitlines():
        click.echo(printable(line))


@host.command(epilog=options.examples("dragonwood host status"))
@invite.data_dir
def status(data_dir: Path | None) -> None:
    """Show who is online, and what each table is waiting for."""
    _do(data_dir, "status")


@host.command(epilog=options.examples('dragonwood host say "Restarting in five minutes."'))
@click.argument("text", nargs=-1, required=True)
@invite.data_dir
def say(text: tuple[str, ...], data_dir: Path | None) -> None:
    """Show a line to everyone who is online."""
    line = " ".join(" ".join(text).split())
    if not 0 < len(line) <= Limits.talk_length:
        raise BadInput(f"An announcement has 1 to {Limits.talk_length} characters, not {len(line)}.")
    _do(data_dir, "say", line)


@host.command(epilog=options.examples("dragonwood host rename guest1 cat"))
@click.argument("old")
@click.argument("new")
@invite.data_dir
def rename(old: str, new: str, data_dir: Path | None) -> None:
    """Change someone's name. They keep their games and their rating."""
    _do(data_dir, "rename", old, new)


@host.command(epilog=options.examples("dragonwood host remove eve"))
@click.argument("name")
@invite.data_dir
def remove(name: str, data_dir: Path | None) -> None:
    """Remove someone for good, and resign their games.

    Their keys are refused from then on. To remove only one key, give its fingerprint as NAME.
    """
    _do(data_dir, "remove", name)


@host.command(epilog=options.examples("dragonwood host close ann-bob"))
@click.argument("table")
@invite.data_dir
def close(table: str, data_dir: Path | None) -> None:
    """End a table with no result. Its save is kept."""
    _do(data_dir, "close", table)
