"""Starts the SSH server, and runs it until it is stopped."""

import asyncio
import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import asyncssh
import filelock

from dragonwood_tui.config.settings import Config
from dragonwood_tui.ssh.auth.admission import Authorizer
from dragonwood_tui.ssh.auth.invitations import InvitationStore, ServerAddress
from dragonwood_tui.ssh.data_folder import data_folder
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.open_files import fit_open_files
from dragonwood_tui.ssh.transport.connection import Connection
from dragonwood_tui.ssh.transport.state import ServerState
from dragonwood_tui.ssh.transport.user_names import allow_any_user_name
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.reading import read_text
from dragonwood_tui.support.writing import write_atomically

log = logging.getLogger("dragonwood")
_WITHDRAWAL_SECONDS = 1  # between checks for withdrawn invitations


@dataclass(frozen=True)
class ListenOptions:
    """Where the server listens, and for whom."""

    host: str
    port: int
    invite_only: bool
    keys_file: Path | None
    open_to_all: bool


def _load_host_key(path: Path) -> asyncssh.SSHKey:
    """Read the server's private key, generating it on the first start."""
    if not path.exists():
        write_atomically(
            path, asyncssh.generate_private_key("ssh-ed25519").export_private_key().decode(), private=True
        )
    try:
        return asyncssh.import_private_key(read_text(path))
    except ValueError as error:
        raise BadInput(f"{path} is not a private key. Restore it, or delete it to get a new one.") from error


def _resolve(host: str) -> list[str]:
    """Return every address that --host stands for."""
    try:
        found = socket.getaddrinfo(host or None, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise BadInput(f"--host {host} is not an address of this machine. Try 127.0.0.1.") from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _describe_admitted(authorizer: Authorizer) -> str:
    listed = f"the keys in {authorizer.keys_file}, and " if authorizer.keys_file else ""
    return "any key" if authorizer.any_key else f"{listed}those whom you invite with: dragonwood invite NAME"


async def _watch_withdrawals(invitations: InvitationStore, invited: set[Connection]) -> None:
    """Disconnect guests whose invitations are withdrawn.

    This polls the file, since `dragonwood invite` runs in another process.
    """
    while True:
        await asyncio.sleep(_WITHDRAWAL_SECONDS)
        if invited:
            with suppress(BadInput):  # a half-edited file must not disconnect anyone
                admitted = {each.fingerprint for each in invitations.read().invitations}
                for connection in list(invited):
                    connection.end_if_withdrawn(admitted)


async def _accept(
    address: str, port: int, key: asyncssh.SSHKey, connection: Callable[[], Connection]
) -> asyncssh.SSHAcceptor:
    """Start accepting SSH connections on one address."""
    try:
        return await asyncssh.listen(
            address,
            port,
            config=None,
            server_factory=connection,
            server_host_keys=[key],
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            # `Connection` has its own limits for these three, which give the guest and the log a reason.
            login_timeout=0,
            max_startups=None,
            max_auth_tries=None,
            keepalive_interval=15,
            reuse_address=sys.platform != "win32",  # on Windows it would let a second server take the port
        )
    except OSError as error:
        raise Problem(
            f"Cannot listen on port {port}: {cause(error)}. Choose another --host or --port."
        ) from error


async def _listen(state: ServerState, addresses: list[str], port: int) -> None:
    """Reopen the saved tables, say how to join, and serve guests until SIGTERM or Ctrl-C."""
    key = _load_host_key(state.folder / "host_key")
    state.lobby.reopen()
    allow_any_user_name()
    invited: set[Connection] = set()
    acceptors = []
    for address in addresses:
        acceptors.append(await _accept(address, port, key, lambda: Connection(state, invited)))
        port = acceptors[0].get_port()  # with --port 0, the other addresses reuse the port that the first got
    shown = socket.gethostname() if ipaddress.ip_address(addresses[0]).is_unspecified else addresses[0]
    try:
        server_address = ServerAddress(shown, port, key.get_fingerprint(), state.authorizer.any_key)
        state.authorizer.invitations.record_server(server_address)
    except Problem as error:
        log.warning("%s Until then, no invited guest can log in.", error)
    print(f"Guests join with: ssh -p {port} NAME@{shown}")
    print(f"Host key: {key.get_fingerprint()}")
    print(f"Admitted: {_describe_admitted(state.authorizer)}", flush=True)
    watching = asyncio.create_task(_watch_withdrawals(state.authorizer.invitations, invited))
    stopping = asyncio.Event()
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    # A full garbage collection pauses every guest's screen. Make collections rarer, and make them shorter
    # by leaving out all that has been imported so far.
    gc.freeze()
    gc.set_threshold(3000)
    try:
        await stopping.wait()
    finally:
        watching.cancel()
        for acceptor in acceptors:
            acceptor.close()
        await state.close()


def run_server(config: Config, options: ListenOptions, folder: Path | None, limits: Limits) -> None:
    """Check the options, lock the data folder, and serve until stopped. With no folder, use the default."""
    restricted = bool(options.keys_file or options.invite_only)
    if restricted and options.open_to_all:
        other = "--authorized-keys" if options.keys_file else "--invite-only"
        raise BadInput(f"--open admits any key, and {other} only some. Give one of them.")
    addresses = _resolve(options.host)
    if not (
        restricted or options.open_to_all or all(ipaddress.ip_address(each).is_loopback for each in addresses)
    ):
        raise BadInput(
            f"Anyone could reach {options.host}. "
            "Give --invite-only, --authorized-keys FILE, or --open to admit any key."
        )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    limits, folder = fit_open_files(limits), data_folder(folder)
    authorizer = Authorizer(options.keys_file, InvitationStore(folder), limits, any_key=not restricted)
    authorizer.listed_keys()  # so that a file which cannot be read stops the server now
    lock = Lock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise Problem(f"Another server is using {folder}. Stop it, or choose another --data-dir.") from None
    except OSError as error:
        raise BadInput(f"Cannot write in {folder}: {cause(error)}. Choose another --data-dir.") from error
    try:
        asyncio.run(_listen(ServerState(config, folder, authorizer, limits), addresses, options.port))
    finally:
        lock.release()
