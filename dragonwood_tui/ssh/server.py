"""Starts the SSH server, and runs it until it is stopped."""

import asyncio
import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import asyncssh
import filelock

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.ssh import log, requests
from dragonwood_tui.ssh.admission import Authorizer
from dragonwood_tui.ssh.chores import Chores
from dragonwood_tui.ssh.connection import Connection, ServerState
from dragonwood_tui.ssh.data_folder import data_folder, folder_lock, logging_to
from dragonwood_tui.ssh.limits import Limits, fit_open_files
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.notifying import Notifier, command_in
from dragonwood_tui.ssh.people import ServerAddress
from dragonwood_tui.ssh.upgrade import upgrade_folder
from dragonwood_tui.support.background import Background
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.reading import read_bytes, read_text
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.processes.machine import cores
from dragonwood_tui.support.version import VERSION

_REMINDER_SECONDS = 60  # between looks for a slow table's deadline that is a day away
_LOCK_SECONDS = 2  # for a host's command to finish a chore that it began while the server was stopped


@dataclass(frozen=True)
class ServeOptions:
    """The flags of `dragonwood serve`, other than its limits."""

    host: str
    port: int
    invite_only: bool
    authorized_keys: Path | None
    open_to_all: bool
    data_dir: Path | None
    notify: str | None

    @property
    def restricted(self) -> bool:
        """Whether only some keys get in."""
        return bool(self.authorized_keys or self.invite_only)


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


def _addresses(options: ServeOptions) -> list[str]:
    """Return the addresses to listen on. Raises `BadInput` if it is unclear who may get in there."""
    if options.restricted and options.open_to_all:
        other = "--authorized-keys" if options.authorized_keys else "--invite-only"
        raise BadInput(f"--open admits any key, and {other} only some. Give one of them.")
    addresses = _resolve(options.host)
    local = all(ipaddress.ip_address(each).is_loopback for each in addresses)
    if not (local or options.restricted or options.open_to_all):
        raise BadInput(
            f"Anyone could reach {options.host}. "
            "Give --invite-only, --authorized-keys FILE, or --open to admit any key."
        )
    return addresses


async def _repeat(job: Callable[[], object], seconds: float) -> None:
    while True:
        job()
        await asyncio.sleep(seconds)


def _stop_on_signals(stop: Callable[[], object]) -> None:
    """Stop as for Ctrl-C when asked to, or when the host's terminal closes, unless run under nohup."""
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) is not signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, stop)


async def _accept(address: str, port: int, key: asyncssh.SSHKey, state: ServerState) -> asyncssh.SSHAcceptor:
    """Start accepting SSH connections on one address."""
    try:
        return await asyncssh.listen(
            address,
            port,
            config=None,
            server_factory=lambda: Connection(state),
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


async def _listen(state: ServerState, notifier: Notifier, addresses: list[str], port: int) -> None:
    """Reopen the saved tables, say how to join, and serve guests until stopped."""
    lobby, authorizer = state.lobby, state.authorizer
    key = _load_host_key(lobby.folder / "host_key")
    authorizer.listed_keys()  # to log the file's faults
    upgrade_folder(lobby.folder)
    lobby.reopen()
    stopping = asyncio.Event()
    _stop_on_signals(stopping.set)
    acceptors = []
    for address in addresses:
        acceptors.append(await _accept(address, port, key, state))
        port = acceptors[0].get_port()  # with --port 0, the other addresses reuse the port that the first got
    shown = socket.gethostname() if ipaddress.ip_address(addresses[0]).is_unspecified else addresses[0]
    try:
        server_address = ServerAddress(shown, port, key.get_fingerprint(), authorizer.any_key)
        lobby.people.record_server(server_address)
    except Problem as error:
        log.warning("%s Until then, nobody new can log in.", error)
    log.info("Dragonwood %s started on port %d of %s.", VERSION, port, ", ".join(addresses))
    print(f"Guests join with: ssh -p {port} NAME@{shown}")
    print(f"Host key: {key.get_fingerprint()}")
    listed = f"the keys in {authorizer.keys_file}, and " if authorizer.keys_file else ""
    invited = f"{listed}those whom you invite with: dragonwood invite NAME"
    print(f"Admitted: {'any key' if authorizer.any_key else invited}", flush=True)
    chores = Chores(lobby, state.sessions)
    polling = [
        asyncio.create_task(_repeat(lambda: requests.answer_all(chores), requests.POLL_SECONDS)),
        asyncio.create_task(_repeat(lobby.send_word, _REMINDER_SECONDS)),
    ]
    # A garbage collection pauses every guest's screen. So leave out all that has been imported so far, keep
    # those of the middle generation small, and make full ones rare: what needs them is a departed guest's
    # app, and departures run their own.
    gc.freeze()
    gc.set_threshold(3000, 0, 1500)
    try:
        await stopping.wait()
    finally:
        for task in polling:
            task.cancel()
        for acceptor in acceptors:
            acceptor.close()
        for session in state.sessions:
            session.end("The server is stopping. Your games are saved.")
        if state.sessions:
            await asyncio.wait([session.task for session in state.sessions], timeout=3)
            await asyncio.sleep(0.1)  # let the parting messages be sent
        lobby.close()
        await notifier.close()
        lobby.analyst.close()
        log.info("The server stopped.")


def run_server(config: Config, options: ServeOptions, limits: Limits) -> None:
    """Check the options, lock the data folder, and serve until stopped."""
    notifier = Notifier([] if options.notify is None else command_in(options.notify))
    addresses, folder = _addresses(options), data_folder(options.data_dir)
    if options.authorized_keys:
        read_bytes(options.authorized_keys)  # so that a file which cannot be read stops the server now
    lock = folder_lock(folder, timeout=_LOCK_SECONDS)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise Problem(f"Another server is using {folder}. Stop it, or choose another --data-dir.") from None
    except OSError as error:
        raise BadInput(f"Cannot write in {folder}: {cause(error)}. Choose another --data-dir.") from error
    with lock, logging_to(folder, stderr=True), closing(Background(max(2, cores()))) as searches:
        lobby = Lobby(folder, config, fit_open_files(limits), searches.run)
        lobby.notify = notifier.send if notifier.command else None
        # Analysis has workers of its own, so that no bot's move or hint ever queues behind it.
        lobby.analyst = Analyst(folder, Background(max(1, cores() // 2), idle=True))
        lobby.analyst.work_ahead()
        authorizer = Authorizer(options.authorized_keys, lobby.people, limits, any_key=not options.restricted)
        asyncio.run(_listen(ServerState(lobby, authorizer), notifier, addresses, options.port))
