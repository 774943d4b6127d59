"""The state that all of a server's connections share."""

import asyncio
import gc
import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.analysis import Analyst, Graders
from dragonwood_tui.ssh.auth.admission import Authorizer
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.account import GuestAccount
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.transport.session import GuestSession
from dragonwood_tui.support.pool import Pool
from dragonwood_tui.support.processes import cores

log = logging.getLogger("dragonwood")
# A closed app is full of reference cycles, which only a full garbage collection frees.
_DEPARTURES_PER_COLLECTION = 5


class ServerState:
    """Holds the lobby, the authorizer, the pool of workers, and each key's running session."""

    def __init__(self, config: Config, folder: Path, authorizer: Authorizer, limits: Limits) -> None:
        self.folder = folder
        self.authorizer = authorizer
        self.limits = limits
        self.lobby = Lobby(folder, config, limits, self.offload)
        # Analysis has workers of its own, so that no bot's move or hint ever queues behind it.
        self.lobby.analyst = Analyst(folder, Graders(max(1, cores() // 2), idle=True))
        self.lobby.analyst.work_ahead()
        self.connections = 0
        self.departures = 0
        self.playing: dict[str, tuple[GuestSession, asyncio.Task[None]]] = {}  # by fingerprint
        self.pool: Pool | None = None

    async def offload(self, function: Callable[..., Any], *args: Any) -> Any:
        """Run slow work, such as a search or a hint, in a worker process, so that no screen stalls."""
        try:
            return await self._in_pool(function, *args)
        except BrokenExecutor:  # a worker was killed, so try once more with new ones
            return await self._in_pool(function, *args)

    async def _in_pool(self, function: Callable[..., Any], *args: Any) -> Any:
        pool = self.pool = self.pool or Pool(max(2, cores()), low_priority=True)
        try:
            return await asyncio.wrap_future(pool.submit(function, *args))
        except BrokenExecutor:
            if self.pool is pool:
                self.pool = None
            raise

    def start_session(self, session: GuestSession, fingerprint: str) -> None:
        """Start the game for an admitted guest, ending any other session of the same key."""
        earlier = self.playing.get(fingerprint)
        if earlier:
            earlier[0].end("Your key has logged in elsewhere, and your games have moved there.", 0)
        self.playing[fingerprint] = (
            session,
            asyncio.create_task(self._serve(session, fingerprint, earlier[1] if earlier else None)),
        )

    async def _serve(
        self, session: GuestSession, fingerprint: str, earlier: asyncio.Task[None] | None
    ) -> None:
        """Run one guest's session to its end. A crash is logged, and ends only that session."""
        try:
            if earlier:
                await asyncio.wait([earlier])  # the earlier session holds the locks on this guest's saves
            with self.lobby.visit(fingerprint, session.name) as name:
                await session.play(GuestAccount(self.lobby, fingerprint, name, session.ui_overrides()))
        except Exception:
            log.exception("The app of %s crashed.", session.name)
            session.end("Sorry, something went wrong. Your games are saved: please connect again.", 1)
        finally:
            session.close()
            if self.playing[fingerprint][0] is session:
                del self.playing[fingerprint]
            self.departures += 1
            if self.departures % _DEPARTURES_PER_COLLECTION == 0:
                asyncio.get_running_loop().call_soon(gc.collect)

    async def close(self) -> None:
        """End every session with a message, then close the tables and stop the workers."""
        for session, _ in self.playing.values():
            session.end("The server is stopping. Your games are saved.", 1)
        if self.playing:
            await asyncio.wait([task for _, task in self.playing.values()], timeout=3)
            await asyncio.sleep(0.1)  # let the parting messages be sent
        self.lobby.close()
        self.lobby.analyst.close()
        if self.pool:
            self.pool.stop()
