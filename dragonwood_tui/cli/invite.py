"""`dragonwood invite`: makes, lists and withdraws invitations to a server."""

import ipaddress
import re
import socket
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragonwood_tui.cli import options
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import plural, printable, quoted

if TYPE_CHECKING:
    from dragonwood_tui.ssh.auth.invitations import Invitation, InvitationStore

data_dir = click.option(
    "--data-dir", type=options.FILE, metavar="DIR", help="Where the server keeps its key, tables and guests."
)


@click.command(
    epilog=options.examples(
        "dragonwood invite ann", "dragonwood invite --list", "dragonwood invite --withdraw ann"
    )
)
@click.argument("name", required=False)
@click.option(
    "--hours", type=click.IntRange(1, 24 * 90), default=48, show_default=True, help="How long the code lasts."
)
@click.option("--address", metavar="HOST", help="The name or address at which your friend reaches you.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port there, if it is not the server's own.")
@click.option("--list", "listing", is_flag=True, help="List the invitations, and the keys that took them.")
@click.option("--withdraw", metavar="NAME", help="Cancel this guest's code and keys; or give a fingerprint.")
@data_dir
def invite(
    *,
    name: str | None,
    hours: int,
    address: str | None,
    port: int | None,
    listing: bool,
    withdraw: str | None,
    data_dir: Path | None,
) -> None:
    """Print a line that lets one friend in to your server."""
    from dragonwood_tui.ssh.auth.invitations import InvitationStore
    from dragonwood_tui.ssh.data_folder import data_folder

    if [name is not None, listing, withdraw is not None].count(True) > 1:
        raise BadInput("Give only one of a name to invite, --list and --withdraw.")
    invitations = InvitationStore(data_folder(data_dir))
    if listing:
        _list(invitations)
    elif withdraw is not None:
        for each in invitations.withdraw(withdraw):
            what = f"key {each.fingerprint}" if each.fingerprint else "code"
            click.echo(printable(f"Withdrew {each.name}'s {what}."))
    else:
        _invite(invitations, name, hours, address, port)


def _invite(
    invitations: "InvitationStore", name: str | None, hours: int, address: str | None, port: int | None
) -> None:
    """Make an invitation and print it, with a note if the server as last started could not honour it."""
    from dragonwood_tui.cli.output import note

    if address is not None and not re.fullmatch(r"[\w:][\w.:%-]*", address):
        raise BadInput(f"--address {quoted(address)} is not a host's name or address.")
    if address and address.count(":") == 1:
        raise BadInput(f"--address {address} includes a port. Give that with --port.")
    server = invitations.read().server
    invitation, code = invitations.invite(name, hours)
    address = address or server.address or socket.gethostname()
    command = f"ssh -p {port or server.port} {invitation.name}@{address}"
    check = f" The server's fingerprint is {server.fingerprint}" if server.fingerprint else ""
    click.echo(
        printable(
            f"Come and play Dragonwood! Within {plural(hours, 'hour')}, run  {command}  "
            f"and type the code  {code}  when it asks.{check}"
        )
    )
    start = "dragonwood serve --host 0.0.0.0 --invite-only"
    if not server.fingerprint:
        note(f"No server has run from {invitations.path.parent} yet. Start one with: {start}")
    elif server.admits_any_key:
        note(f"Your server admits any key, so it will not ask for the code. For that, use: {start}")
    elif _is_loopback(address):
        note(f"Only this machine can reach {address}. For friends elsewhere, use: {start}")


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return False


def _local_time(moment: datetime) -> str:
    with suppress(ValueError, OverflowError, OSError):
        moment = moment.astimezone()
    return f"{moment:%Y-%m-%d %H:%M}"


def _status(invitation: "Invitation") -> str:
    if invitation.fingerprint:
        since = f" {_local_time(invitation.accepted)}" if invitation.accepted else ""
        return f"admitted{since}  {invitation.fingerprint}"
    return f"{'open until' if invitation.is_open else 'expired'} {_local_time(invitation.expires)}"


def _list(invitations: "InvitationStore") -> None:
    from rich.cells import cell_len, set_cell_size

    everyone = invitations.read().invitations
    width = max((cell_len(each.name) for each in everyone), default=0)
    for each in everyone:
        click.echo(printable(f"{set_cell_size(each.name, width)}  {_status(each)}"))
    if not everyone:
        click.echo("Nobody is invited. To invite a friend: dragonwood invite NAME")
