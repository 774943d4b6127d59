"""Listens, lets guests in, and keeps one app running for each."""

import asyncio
import gc
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import asyncssh
import filelock
import platformdirs

from dragonwood_tui.config import APP, Config
from dragonwood_tui.errors import BadInput, Problem, cause
from dragonwood_tui.files import read_text, write_atomically
from dragonwood_tui.processes import cores, kill_pool, new_pool
from dragonwood_tui.ssh.admission import Gate
from dragonwood_tui.ssh.guest import GuestHome
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby import Lobby
from dragonwood_tui.ssh.session import GuestSession

log = logging.getLogger("dragonwood")
_SWEEP_EVERY = 5  # departures; a closed app is all reference cycles, which only a full collection frees


class Host:
    """All that the connections share."""

    def __init__(self, config: Config, folder: Path, gate: Gate, limits: Limits) -> None:
        self.folder = folder
        self.gate = gate
        self.limits = limits
        self.lobby = Lobby(folder / "tables", config, limits, self.offload)
        self.connections = 0
        self.departures = 0
        self.playing: dict[str, tuple[GuestSession, asyncio.Task[None]]] = {}  # by key
        self.pool: ProcessPoolExecutor | None = None

    async def offload(self, function: Callable[..., Any], *args: Any) -> Any:
        """Search and review run in other processes, where they hold up no guest's screen."""
        try:
            return await self._in_pool(function, *args)
        except BrokenExecutor:  # a worker was killed, so try once more with new ones
            return await self._in_pool(function, *args)

    async def _in_pool(self, function: Callable[..., Any], *args: Any) -> Any:
        pool = self.pool = self.pool or new_pool(max(2, cores()))
        try:
            return await asyncio.wrap_future(pool.submit(function, *args))
        except BrokenExecutor:
            if self.pool is pool:
                self.pool = None
            raise

    def seat(self, session: GuestSession, key: str) -> None:
        earlier = self.playing.get(key)
        if earlier:
            earlier[0].end("Your key has logged in elsewhere, and your games have moved there.", 0)
        self.playing[key] = (
            session,
            asyncio.create_task(self._serve(session, key, earlier[1] if earlier else None)),
        )

    async def _serve(self, session: GuestSession, key: str, earlier: asyncio.Task[None] | None) -> None:
        try:
            if earlier:
                await asyncio.wait([earlier])  # it holds this guest's saves until it has gone
            await session.play(
                GuestHome(self.lobby, self.folder / "guests", key, session.name, session.flags())
            )
        except Exception:
            log.exception("The app of %s crashed.", session.name)
            session.end("Sorry, something went wrong. Your games are saved: please connect again.", 1)
        finally:
            session.close()
            if self.playing[key][0] is session:
                del self.playing[key]
            self.departures += 1
            if self.departures % _SWEEP_EVERY == 0:
                asyncio.get_running_loop().call_soon(gc.collect)

    async def close(self) -> None:
        for session, _ in self.playing.values():
            session.end("The server is stopping. Your games are saved.", 1)
        if self.playing:
            await asyncio.wait([task for _, task in self.playing.values()], timeout=3)
            await asyncio.sleep(0.1)  # for the farewells to leave
        self.lobby.close()
        if self.pool:
            kill_pool(self.pool)


class Connection(asyncssh.SSHServer):
    """asyncssh refuses whatever is not allowed here: passwords, SFTP, and every kind of forwarding."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.key = ""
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
        if self.surplus or self.key not in ("", key.get_fingerprint()):
            return False
        refusal = self.host.gate.refusal(key, self.connection.get_extra_info("peername")[0])
        if refusal:
            self.connection.send_auth_banner(refusal + "\n")
        elif refusal is None:
            self.key = key.get_fingerprint()
        return refusal is None

    def session_requested(self) -> bool | GuestSession:
        if self.has_session:
            return False
        self.has_session = True
        return GuestSession(self.connection.get_extra_info("username"), self.host.limits, self._serve)

    def _serve(self, session: GuestSession) -> None:
        self.deadline.cancel()
        self.host.seat(session, self.key)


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
