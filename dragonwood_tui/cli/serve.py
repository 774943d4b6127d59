"""The commands of someone who runs a server: `serve`, `invite` and `host`."""

import ipaddress
import re
import socket
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dragonwood_tui.cli import options
from dragonwood_tui.ssh.limits import PORT, Limits
from dragonwood_tui.support.errors import BadInput, import_extra
from dragonwood_tui.support.text import fold, plural, printable, quoted, suggest

if TYPE_CHECKING:
    from dragonwood_tui.ssh.invitations import Invitation, InvitationStore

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
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The port at that address, if it is not the server's own."
)
@click.option("--same-person", is_flag=True, help="Add the key to a guest who chose this name themselves.")
@click.option("--list", "listing", is_flag=True, help="List the invitations, and the keys that took them.")
@click.option(
    "--withdraw",
    metavar="NAME",
    help="Cancel this guest's code and keys. A fingerprint cancels just that key.",
)
@data_dir
def invite(
    *,
    name: str | None,
    hours: int,
    address: str | None,
    port: int | None,
    same_person: bool,
    listing: bool,
    withdraw: str | None,
    data_dir: Path | None,
) -> None:
    """Print a line that lets one friend in to your server."""
    from dragonwood_tui.ssh.data_folder import data_folder
    from dragonwood_tui.ssh.invitations import InvitationStore

    if [name is not None, listing, withdraw is not None].count(True) > 1:
        raise BadInput("Give only one of a name to invite, --list and --withdraw.")
    invitations = InvitationStore(data_folder(data_dir))
    if listing:
        _list(invitations)
    elif withdraw is not None:
        _withdraw(invitations, withdraw)
    else:
        _invite(invitations, _guest_name(invitations, name, same_person=same_person), hours, address, port)


def _withdraw(invitations: "InvitationStore", which: str) -> None:
    names = [printable(each.name) for each in invitations.read().invitations]
    if not names:
        raise BadInput(f"There are no invitations in {invitations.path.parent}. Check --data-dir.")
    if not (gone := invitations.withdraw(which)):
        raise BadInput(f"There is no invitation for {quoted(which)}. {suggest(which, names)}")
    for each in gone:
        what = f"key {each.fingerprint}" if each.fingerprint else "code"
        click.echo(printable(f"Withdrew {each.name}'s {what}."))


def _guest_name(invitations: "InvitationStore", name: str | None, *, same_person: bool) -> str:
    """Return the name to invite. It must not pass for another's, nor join two people by accident."""
    from dragonwood_tui.cli.output import note
    from dragonwood_tui.ssh import names
    from dragonwood_tui.ssh.people import People

    people, standing = People(invitations.path.parent), invitations.read().invitations
    people.load()
    if name is None:
        return names.spare_name(people, standing)
    person = people.find(name) if same_person else people.named(name)
    if person is None:
        others = [each for each in standing if fold(each.name) != fold(name)]
        if fault := names.taken_fault(name, people, others):
            raise BadInput(f"{fault} Choose another.")
        return name
    if not (person.invited or same_person):
        raise BadInput(
            f"A guest who was never invited has taken the name {quoted(person.name)}. If this is for them, "
            "add --same-person. If not, choose another name, or free this one with: dragonwood host rename"
        )
    note(f"The key that uses this code will be {person.name}'s, and share their games, saves and rating.")
    return name


def _invite(
    invitations: "InvitationStore", name: str, hours: int, address: str | None, port: int | None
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
    elif _is_loopback(address):
        note(f"Only this machine can reach {address}. For friends elsewhere, use: {start}")
    elif server.admits_any_key:
        note(
            f"Your server admits any key, so the code only keeps this name. To keep others out, use: {start}"
        )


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


@click.command(
    epilog=options.examples(
        "dragonwood serve",
        "dragonwood serve --host 0.0.0.0 --invite-only",
        "dragonwood serve --host 0.0.0.0 --authorized-keys friends.pub",
    )
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    help="The port to listen on. 0 picks a free one.",
)
@click.option("--invite-only", is_flag=True, help="Admit only those whom `dragonwood invite` invited.")
@click.option("--authorized-keys", type=options.FILE, metavar="FILE", help="Admit these public keys too.")
@click.option(
    "--open",
    "open_to_all",
    is_flag=True,
    help="Admit any key, even when other machines can reach the server.",
)
@data_dir
@click.option("--max-connections", type=click.IntRange(1, 200), default=Limits.connections, show_default=True)
@click.option(
    "--idle-seconds",
    type=click.IntRange(1, 10**7),
    default=Limits.idle_seconds,
    show_default=True,
    help="Disconnect a guest who types nothing for this long.",
)
@click.option(
    "--away-seconds",
    type=click.IntRange(0, 10**7),
    default=Limits.away_seconds,
    show_default=True,
    help="The wait before a bot may play for someone who has gone, except at a slow table.",
)
@click.option("--notify", metavar="COMMAND", help="Run this when a game starts to wait for someone offline.")
@options.config
def serve(
    *,
    host: str,
    port: int,
    invite_only: bool,
    authorized_keys: Path | None,
    open_to_all: bool,
    data_dir: Path | None,
    max_connections: int,
    idle_seconds: int,
    away_seconds: int,
    notify: str | None,
    config: Path | None,
) -> None:
    """Host tables that friends join with nothing but ssh."""
    for library in ("asyncssh", "confusable_homoglyphs"):
        import_extra(library, "ssh")
    from dragonwood_tui.ssh.notifying import command_in
    from dragonwood_tui.ssh.server import ListenOptions, run_server

    limits = Limits(connections=max_connections, idle_seconds=idle_seconds, away_seconds=away_seconds)
    listen_options = ListenOptions(
        host,
        port,
        invite_only=invite_only,
        keys_file=authorized_keys,
        open_to_all=open_to_all,
        notify=() if notify is None else command_in(notify),
    )
    run_server(options.settings(config), listen_options, data_dir, limits)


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
    from dragonwood_tui.ssh.dispatch import do_chore

    for line in do_chore(data_folder(data_dir), chore, [*map(printable, arguments)]).splitlines():
        click.echo(printable(line))


@host.command(epilog=options.examples("dragonwood host status"))
@data_dir
def status(data_dir: Path | None) -> None:
    """Show who is online, and what each table is waiting for."""
    _do(data_dir, "status")


@host.command(epilog=options.examples('dragonwood host say "Restarting in five minutes."'))
@click.argument("text", nargs=-1, required=True)
@data_dir
def say(text: tuple[str, ...], data_dir: Path | None) -> None:
    """Show a line to everyone who is online."""
    line = " ".join(" ".join(text).split())
    if not 0 < len(line) <= Limits.talk_length:
        raise BadInput(f"An announcement has 1 to {Limits.talk_length} characters, not {len(line)}.")
    _do(data_dir, "say", line)


@host.command(epilog=options.examples("dragonwood host rename guest1 cat"))
@click.argument("old")
@click.argument("new")
@data_dir
def rename(old: str, new: str, data_dir: Path | None) -> None:
    """Change someone's name. They keep their games and their rating."""
    _do(data_dir, "rename", old, new)


@host.command(epilog=options.examples("dragonwood host remove eve"))
@click.argument("name")
@data_dir
def remove(name: str, data_dir: Path | None) -> None:
    """Remove someone for good, and resign their games.

    Their keys are refused from then on. To remove only one key, give its fingerprint as NAME.
    """
    _do(data_dir, "remove", name)


@host.command(epilog=options.examples("dragonwood host close ann-bob"))
@click.argument("table")
@data_dir
def close(table: str, data_dir: Path | None) -> None:
    """End a table with no result. Its save is kept."""
    _do(data_dir, "close", table)


COMMANDS = [serve, invite, host]
