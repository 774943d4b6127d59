"""The state that all of a server's connections share."""

import asyncio
import gc
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.ssh.admission import Authorizer
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.notifying import Notifier
from dragonwood_tui.ssh.people import Person
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.support.background import Background
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes.machine import cores
from dragonwood_tui.support.text import printable

log = logging.getLogger("dragonwood")
# A closed app is full of reference cycles, which only a full garbage collection frees.
_DEPARTURES_PER_COLLECTION = 5
_MOVED = "You have logged in elsewhere, and your games have moved there."


@dataclass(frozen=True)
class ListenOptions:
    """Where the server listens, and for whom."""

    host: str
    port: int
    invite_only: bool
    keys_file: Path | None
    open_to_all: bool
    notify: Sequence[str] = ()  # the command that sends word to someone offline

    @property
    def restricted(self) -> bool:
        """Whether only some keys get in."""
        return bool(self.keys_file or self.invite_only)


@dataclass
class Visit:
    """A person's session, with the key that they logged in with. It has an account once play has begun."""

    session: GuestSession
    person_id: str
    fingerprint: str
    task: asyncio.Task[None] = field(init=False)
    account: GuestAccount | None = None


class ServerState:
    """Holds the lobby, the authorizer, the pool of workers, and each person's running session."""

    def __init__(self, config: Config, options: ListenOptions, folder: Path, limits: Limits) -> None:
        self.limits = limits
        self.background = Background(max(2, cores()))  # for searches and hints
        self.lobby = Lobby(folder, config, limits, self.background.run)
        self.authorizer = Authorizer(
            options.keys_file, self.lobby.people, limits, any_key=not options.restricted
        )
        self.notifier = Notifier(options.notify)
        self.lobby.notify = self.notifier.send if options.notify else None
        # Analysis has workers of its own, so that no bot's move or hint ever queues behind it.
        self.lobby.analyst = Analyst(folder, Background(max(1, cores() // 2), idle=True))
        self.lobby.analyst.work_ahead()
        self.connections = 0
        self.departures = 0
        self.visits: list[Visit] = []

    def update_sessions(self) -> None:
        """End each session whose key is no longer its person's, and give the others their present names."""
        for visit in self.visits:
            person = self.lobby.people.with_id(visit.person_id)
            if person is None:
                visit.session.end("Your host has removed you from this server.", 1)
            elif not person.key(visit.fingerprint):
                visit.session.end("Your host has withdrawn your invitation for this key.", 1)
            elif visit.account:
                visit.account.rename(person.name)

    def announce(self, text: str) -> None:
        """Show a line to everyone who is online, wherever they are."""
        for table in self.lobby.tables:
            if table.present or table.spectators:
                table.room.add("", text)
        self.lobby.room.add("", text)
        self.tell(self.lobby.guests.online, text)

    def tell(self, person_ids: Collection[str], text: str) -> None:
        """Show a line to any of these people who cannot see it in the talk of the lobby or a table."""
        for visit in self.visits:
            if visit.person_id in person_ids:
                visit.session.announce(text)

    def start_session(self, session: GuestSession, person: Person, fingerprint: str) -> None:
        """Start the game for a person, ending any other session of theirs."""
        try:
            self.lobby.people.note_login(person.id, fingerprint)
        except Problem as error:
            log.warning("%s Until that is mended, nobody new can log in.", error)
        earlier = [each for each in self.visits if each.person_id == person.id]
        for each in earlier:
            each.session.end(_MOVED, 0)
        visit = Visit(session, person.id, fingerprint)
        visit.task = asyncio.create_task(self._serve(visit, person, [each.task for each in earlier]))
        self.visits.append(visit)

    async def _serve(self, visit: Visit, person: Person, earlier: list[asyncio.Task[None]]) -> None:
        """Run one guest's session to its end. A crash is logged, and ends only that session."""
        session = visit.session
        try:
            if earlier:
                await asyncio.wait(earlier)  # an earlier session holds the locks on this guest's saves
            with self.lobby.visit(person.id, person.name):
                visit.account = GuestAccount(self.lobby, person.id, person.name, session.ui_overrides())
                await session.play(visit.account)
        except Exception:
            log.exception("The app of %s crashed.", printable(person.name))
            session.end("Sorry, something went wrong. Your games are saved: please connect again.", 1)
        finally:
            session.close()
            self.visits.remove(visit)
            told = f', and was told "{session.farewell}"' if session.farewell else "."
            log.info("%s", printable(f"{visit.account.player if visit.account else person.name} left{told}"))
            self.departures += 1
            if self.departures % _DEPARTURES_PER_COLLECTION == 0:
                asyncio.get_running_loop().call_soon(gc.collect)

    async def close(self) -> None:
        """End every session with a message, then close the tables and stop the workers."""
        for visit in self.visits:
            visit.session.end("The server is stopping. Your games are saved.", 1)
        if self.visits:
            await asyncio.wait([visit.task for visit in self.visits], timeout=3)
            await asyncio.sleep(0.1)  # let the parting messages be sent
        self.lobby.close()
        await self.notifier.close()
        self.lobby.analyst.close()
        self.background.close()
