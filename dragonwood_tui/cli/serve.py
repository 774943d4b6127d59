"""The commands of someone who runs a server: `serve`, `invite` and `host`."""

import ipaddress
import os
import re
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from dragonwood_tui.cli import options, output
from dragonwood_tui.cli.options import command, group
from dragonwood_tui.ssh.limits import PORT, Limits
from dragonwood_tui.support.errors import BadInput, import_extra
from dragonwood_tui.support.text import plural, printable, quoted

_SIGNS_OF_A_SERVER = ("host_key", "people.toml", "invitations.toml", "tables")
_SERVE_FRIENDS = "dragonwood serve --host 0.0.0.0 --invite-only"

data_dir = click.option(
    "--data-dir", type=options.FILE, metavar="DIR", help="Where the server keeps its key, tables and guests."
)


def _ask(data_dir: Path | None, chore: str, *arguments: object, new_folder: bool = False) -> str:
    """Have a chore carried out in a data folder, which a server must have used unless `new_folder`."""
    from dragonwood_tui.ssh.data_folder import data_folder
    from dragonwood_tui.ssh.requests import ask

    folder = data_folder(data_dir)
    if new_folder:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not any((folder / name).exists() for name in _SIGNS_OF_A_SERVER):
        raise BadInput(f"No server has run from {folder}. Give the server's own --data-dir.")
    return ask(folder, chore, *(printable(each) if isinstance(each, str) else each for each in arguments))


def _do(data_dir: Path | None, chore: str, *arguments: object, new_folder: bool = False) -> None:
    """Have a chore carried out, and print its answer."""
    for line in _ask(data_dir, chore, *arguments, new_folder=new_folder).splitlines():
        output.say(line)


@command("dragonwood serve", _SERVE_FRIENDS, "dragonwood serve --host 0.0.0.0 --authorized-keys friends.pub")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@options.count("--port", "The port to listen on. 0 picks a free one.", least=0, most=65535, default=PORT)
@click.option("--invite-only", is_flag=True, help="Admit only those whom `dragonwood invite` invited.")
@click.option("--authorized-keys", type=options.FILE, metavar="FILE", help="Admit these public keys too.")
@click.option(
    "--open",
    "open_to_all",
    is_flag=True,
    help="Admit any key, even when other machines can reach the server.",
)
@data_dir
@options.count(
    "--max-connections", "How many may be connected at once.", most=200, default=Limits.connections
)
@options.count(
    "--idle-seconds",
    "Disconnect a guest who types nothing for this long.",
    most=10**7,
    default=Limits.idle_seconds,
)
@options.count(
    "--away-seconds",
    "The wait before a bot may play for someone who has gone, except at a slow table.",
    least=0,
    most=10**7,
    default=Limits.away_seconds,
)
@click.option("--notify", metavar="COMMAND", help="Run this when a game has news for someone offline.")
@options.config
def serve(max_connections: int, idle_seconds: int, away_seconds: int, **flags: Any) -> None:
    """Host tables that friends join with nothing but ssh."""
    # Textual leaves up to two frames between redraws, and a key such as Enter causes two in a row.
    os.environ.setdefault("TEXTUAL_FPS", "120")
    for library in ("asyncssh", "confusable_homoglyphs"):
        import_extra(library, "ssh")
    from dragonwood_tui.ssh.server import ServeOptions, run_server

    limits = Limits(connections=max_connections, idle_seconds=idle_seconds, away_seconds=away_seconds)
    run_server(options.settings(), ServeOptions(**flags), limits)


@command("dragonwood invite ann", "dragonwood invite --list", "dragonwood invite --withdraw ann")
@click.argument("name", required=False)
@options.count("--hours", "How long the code lasts.", most=24 * 90, default=48)
@click.option("--address", metavar="HOST", help="The name or address at which your friend reaches you.")
@options.count("--port", "The port at that address, if it is not the server's own.", most=65535)
@click.option("--same-person", is_flag=True, help="Invite someone who already plays here.")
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
    """Print a message that lets one friend in to your server."""
    if [name is not None, listing, withdraw is not None].count(True) > 1:
        raise BadInput("Give only one of a name to invite, --list and --withdraw.")
    if same_person and name is None:
        raise BadInput("--same-person needs the name of someone who already plays here.")
    if address is not None and not re.fullmatch(r"[\w:][\w.:%-]*", address):
        raise BadInput(f"--address {quoted(address)} is not a host's name or address.")
    if address and address.count(":") == 1:
        raise BadInput(f"--address {address} includes a port. Give that with --port.")
    if listing:
        _do(data_dir, "list_invitations", new_folder=data_dir is None)
    elif withdraw is not None:
        _do(data_dir, "withdraw", withdraw)
    else:
        from dragonwood_tui.ssh.people import hash_of, new_code

        code = new_code()
        name = _ask(data_dir, "invite", name, hash_of(code), hours, same_person, new_folder=True)
        _print_invitation(data_dir, name, code, hours, address, port)
        if same_person:
            output.note(
                f"The key that uses this code will be {name}'s, and share their games, saves and rating."
            )


def _print_invitation(
    data_dir: Path | None, name: str, code: str, hours: int, address: str | None, port: int | None
) -> None:
    """Print the message for a friend, with a note if the server as last started could not honour it."""
    from dragonwood_tui.ssh.data_folder import data_folder
    from dragonwood_tui.ssh.names import user_name_for
    from dragonwood_tui.ssh.people import people_file

    server = people_file(data_folder(data_dir)).load().server
    address = address or server.address or socket.gethostname()
    trust = ["3. If it asks whether to continue, type yes."]
    if server.fingerprint:
        trust = [f"{trust[0]} It should show this fingerprint:", f"   {server.fingerprint}"]
    for line in (
        f"Come and play Dragonwood, {name}! Open a terminal (PowerShell on Windows).",
        "1. If you have never used ssh on this computer, run  ssh-keygen",
        "   and press Enter at each question.",
        f"2. Run  ssh -p {port or server.port} {user_name_for(name)}@{address}",
        *trust,
        f"4. Type the code  {code}  which works once, within {plural(hours, 'hour')}.",
        "After that, step 2 is all that you need.",
    ):
        output.say(line)
    if not server.fingerprint:
        output.note(f"No server has run from this data folder yet. Start one with: {_SERVE_FRIENDS}")
    elif _is_loopback(address):
        output.note(f"Only this machine can reach {address}. For friends elsewhere, use: {_SERVE_FRIENDS}")
    elif server.admits_any_key:
        output.note(
            f"Your server admits any key, so the code only keeps this name. To admit fewer: {_SERVE_FRIENDS}"
        )


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return False


@command("dragonwood host status")
@data_dir
def status(data_dir: Path | None) -> None:
    """Show the people and their keys, the invitations, and the tables."""
    _do(data_dir, "status")


@command('dragonwood host say "Restarting in five minutes."')
@click.argument("text", nargs=-1, required=True)
@data_dir
def say(text: tuple[str, ...], data_dir: Path | None) -> None:
    """Show a line to everyone who is online."""
    line = " ".join(" ".join(text).split())
    if not 0 < len(line) <= Limits.talk_length:
        raise BadInput(f"An announcement has 1 to {Limits.talk_length} characters, not {len(line)}.")
    _do(data_dir, "say", line)


@command("dragonwood host rename guest1 cat")
@click.argument("old")
@click.argument("new")
@data_dir
def rename(old: str, new: str, data_dir: Path | None) -> None:
    """Change someone's name. They keep their games and their rating."""
    _do(data_dir, "rename", old, new)


@command("dragonwood host remove eve")
@click.argument("name")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@data_dir
def remove(*, name: str, yes: bool, data_dir: Path | None) -> None:
    """Remove someone for good. A bot takes their seats, and no rating changes.

    Their keys are refused from then on. To remove only one key, give its fingerprint as NAME.
    """
    asking = sys.stdin.isatty() and not yes
    if asking and not click.confirm(printable(_ask(data_dir, "describe_removal", name)), err=True):
        click.echo("Nothing was changed.")
    else:
        _do(data_dir, "remove", name)


@command("dragonwood host close ann-bob")
@click.argument("table")
@data_dir
def close(table: str, data_dir: Path | None) -> None:
    """End a table with no result. Its save is kept."""
    _do(data_dir, "close", table)


@group(
    "dragonwood host status",
    'dragonwood host say "Restarting in five minutes."',
    "dragonwood host rename guest1 cat",
    commands=[status, say, rename, remove, close],
)
def host() -> None:
    """Look after your server, running or stopped."""


COMMANDS = [serve, invite, host]
