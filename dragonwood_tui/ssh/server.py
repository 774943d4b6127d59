"""Listens, and lets guests in."""

import asyncio
import gc
import ipaddress
import logging
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import asyncssh
import filelock
import platformdirs

from dragonwood_tui.config.settings import APP, Config
from dragonwood_tui.ssh.admission import Gate
from dragonwood_tui.ssh.host import Host
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.reading import read_text
from dragonwood_tui.support.writing import write_atomically

log = logging.getLogger("dragonwood")


class Connection(asyncssh.SSHServer):
    """asyncssh refuses whatever is not allowed here: passwords, SFTP, and every kind of forwarding."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.fingerprint = ""
        self.has_session = False

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        self.host.connections += 1
        self.surplus = self.host.connections > self.host.limits.connections
        loop, seconds = asyncio.get_running_loop(), self.host.limits.login_seconds
        self.deadline = loop.call_later(
            seconds, self._dismiss, f"Logging in took more than {seconds:g} seconds."
        )
        if self.host.connections > 2 * self.host.limits.connections:
            loop.call_soon(conn.abort)  # too many even to be told so

    def connection_lost(self, exc: Exception | None) -> None:
        self.host.connections -= 1
        self.deadline.cancel()

    def _dismiss(self, reason: str) -> None:
        self.connection.disconnect(asyncssh.DISC_CONNECTION_LOST, reason)

    def begin_auth(self, username: str) -> bool:
        if self.surplus:
            self._dismiss(f"The server is full: its limit is {self.host.limits.connections} connections.")
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """This is also asked of keys that the client cannot sign with. So only one key a connection can
        pass, and whoever then logs in has proved that very key."""
        if self.surplus or self.fingerprint not in ("", key.get_fingerprint()):
            return False
        refusal = self.host.gate.refusal(key, self.connection.get_extra_info("peername")[0])
        if refusal:
            self.connection.send_auth_banner(refusal + "\n")
        elif refusal is None:
            self.fingerprint = key.get_fingerprint()
        return refusal is None

    def session_requested(self) -> bool | GuestSession:
        if self.has_session:
            return False
        self.has_session = True
        return GuestSession(self.connection.get_extra_info("username"), self.host.limits, self._serve)

    def _serve(self, session: GuestSession) -> None:
        self.deadline.cancel()
        self.host.seat(session, self.fingerprint)


def _host_key(path: Path) -> asyncssh.SSHKey:
    if not path.exists():
        write_atomically(
            path, asyncssh.generate_private_key("ssh-ed25519").export_private_key().decode(), private=True
        )
    try:
        return asyncssh.import_private_key(read_text(path))
    except ValueError as error:
        raise BadInput(f"{path} is not a private key. Restore it, or delete it to get a new one.") from error


def _addresses(host: str) -> list[str]:
    try:
        found = socket.getaddrinfo(host or None, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError) as error:
        raise BadInput(f"--host {host} is not an address of this machine. Try 127.0.0.1.") from error
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def _listen(host: Host, addresses: list[str], port: int) -> None:
    key = _host_key(host.folder / "host_key")
    host.lobby.reopen()
    try:
        server = await asyncssh.listen(
            addresses,
            port,
            config=None,
            server_factory=lambda: Connection(host),
            server_host_keys=[key],
            encoding=None,
            line_editor=False,
            agent_forwarding=False,
            x11_forwarding=False,
            gss_host=None,
            login_timeout=0,  # `Connection` has its own, which also covers a login that opens no session
            keepalive_interval=15,
            reuse_address=True,
        )
    except OSError as error:
        raise Problem(
            f"Cannot listen on port {port}: {cause(error)}. Choose another --host or --port."
        ) from error
    shown = socket.gethostname() if ipaddress.ip_address(addresses[0]).is_unspecified else addresses[0]
    print(f"Guests join with: ssh -p {server.get_port()} NAME@{shown}")
    print(f"Host key: {key.get_fingerprint()}")
    print(f"Admitted: {f'the keys in {host.gate.path}' if host.gate.path else 'any key'}", flush=True)
    stopping = asyncio.Event()
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    # A full collection stops every guest's screen, so make them rarer, and spare them the libraries.
    gc.freeze()
    gc.set_threshold(3000)
    try:
        await stopping.wait()
    finally:
        server.close()
        await host.close()


def run_server(
    config: Config,
    host: str,
    port: int,
    keys: Path | None,
    open_to_all: bool,
    folder: Path | None,
    limits: Limits,
) -> None:
    if keys and open_to_all:
        raise BadInput("--open admits any key, and --authorized-keys only some. Give one of them.")
    addresses = _addresses(host)
    if not (keys or open_to_all or all(ipaddress.ip_address(each).is_loopback for each in addresses)):
        raise BadInput(f"Anyone could reach {host}. Give --authorized-keys FILE, or --open to admit any key.")
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    gate = Gate(keys)
    gate.check()
    folder = (folder or platformdirs.user_data_path(APP, appauthor=False) / "server").absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = filelock.FileLock(folder / ".lock", timeout=0).acquire()
    except filelock.Timeout:
        raise Problem(f"Another server is using {folder}. Stop it, or choose another --data-dir.") from None
    except OSError as error:
        raise BadInput(f"Cannot write in {folder}: {cause(error)}. Choose another --data-dir.") from error
    with lock:
        asyncio.run(_listen(Host(config, folder, gate, limits), addresses, port))
