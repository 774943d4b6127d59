"""One client's connection: logging in, and then playing."""

import asyncio
import gc
import ipaddress
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import asyncssh

from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.admission import Admitted, Authorizer, Refused
from dragonwood_tui.ssh.authorized_keys import Options
from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.login import Login, TurnedAway
from dragonwood_tui.ssh.names import label_for
from dragonwood_tui.ssh.people import Person
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable, quoted

_NO_KEY = (
    "Dragonwood knows you by your SSH key, and this computer offered none.\n"
    "To make one, run  ssh-keygen  and press Enter at each question. Then connect again."
)
_MOST_LOGGED = 40  # refusals of one connection
# A closed app is full of reference cycles, which only a full garbage collection frees.
_DEPARTURES_PER_COLLECTION = 5


@dataclass
class ServerState:
    """What all of a server's connections share."""

    lobby: Lobby
    authorizer: Authorizer
    sessions: list[GuestSession] = field(default_factory=list)  # those whose person is known
    connections: int = 0
    departures: int = 0


class _JudgedKeys(asyncssh.SSHAuthorizedKeys):
    """Takes the place of a file of keys, so that asyncssh enforces the options that a judge returns."""

    def __init__(self, judge: Callable[[asyncssh.SSHKey], Options | None]) -> None:
        super().__init__()
        self.judge = judge

    def validate(self, key: asyncssh.SSHKey, *args: Any, **about: Any) -> Options | None:
        return None if about.get("ca") else self.judge(key)


class Connection(asyncssh.SSHServer):
    """Answers asyncssh's callbacks for one client. asyncssh refuses whatever is not allowed here."""

    def __init__(self, state: ServerState) -> None:
        self.state = state
        self.limits = state.lobby.limits
        self.too_slow = f"Logging in took more than {self.limits.login_seconds:g} seconds."
        self.name = ""
        self.offered: list[str] = []  # the fingerprints of the keys that the client has tried
        self.candidate: asyncssh.SSHKey | None = None  # the latest acceptable key
        self.authenticated: asyncssh.SSHKey | None = None  # the key that signed
        self.session: GuestSession | None = None
        self.advice_sent: set[str] = set()
        self.logged: set[str] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        """Count the connection against the limit, and start the time allowed for logging in."""
        self.connection = conn
        peer = conn.get_extra_info("peername") or ["0.0.0.0"]  # None if the client has already gone
        self.address = ipaddress.ip_address(peer[0].partition("%")[0])
        self.state.connections += 1
        self.over_limit = self.state.connections > self.limits.connections
        loop = asyncio.get_running_loop()
        self.deadline = loop.call_later(self.limits.login_seconds, self._disconnect, self.too_slow)
        if self.state.connections > self.limits.connections + SPARE_CONNECTIONS:
            self._log_refusal("the server is too full even to say so")
            loop.call_soon(conn.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        """Stop counting the connection. If it never logged in, log why."""
        self.state.connections -= 1
        self.deadline.cancel()
        if self.authenticated:
            return
        for fingerprint in set(self.offered) & set(self.state.authorizer.skipped_keys):
            # No other key got in, so ask this one for a code again.
            self.state.authorizer.skipped_keys.remove(fingerprint)
        if isinstance(exc, asyncssh.DisconnectError) and not isinstance(exc, asyncssh.ConnectionLost):
            self._log_refusal(f'the login failed with "{exc.reason[:200].removesuffix(".")}"')
        elif self.candidate:
            self._log_refusal("it did not prove that the key is its own", self.candidate.get_fingerprint())
        elif self.name and not self.logged:
            self._log_refusal("it offered no key that this server can read. ssh-keygen makes one")

    # Refusing

    def _log_refusal(self, reason: str, fingerprint: str = "") -> None:
        """Log a refusal, unless it is a repeat or this connection has logged too many."""
        who = f"{quoted(self.name)} at {self.address}" if self.name else str(self.address)
        line = printable(f"Refused {who}{f' with key {fingerprint}' if fingerprint else ''}: {reason}.")
        if line not in self.logged and len(self.logged) < _MOST_LOGGED:
            self.logged.add(line)
            log.warning("%s", line)

    def _advise(self, advice: str) -> None:
        """Show the client a line of advice, once, as an authentication banner."""
        if advice and advice not in self.advice_sent and not self.authenticated:
            self.advice_sent.add(advice)
            self.connection.send_auth_banner(advice + "\n")

    def _disconnect(self, reason: str) -> None:
        self._log_refusal(f'it was told "{reason}"')
        self.candidate = None
        self.connection.disconnect(asyncssh.DISC_CONNECTION_LOST, reason)

    def _refuse_forwarding(self, *args: Any, **about: Any) -> bool:
        self._log_refusal("it asked for forwarding")
        return False

    connection_requested = server_requested = _refuse_forwarding
    unix_connection_requested = unix_server_requested = _refuse_forwarding

    # Logging in

    def begin_auth(self, username: str) -> bool:
        """Disconnect the client if the server is full. Authentication is always required."""
        self.name = label_for(username)
        if self.over_limit:
            self._disconnect(f"The server is full: its limit is {self.limits.connections} connections.")
        self.connection.set_authorized_keys(_JudgedKeys(self._judge))
        return True

    def kbdint_auth_supported(self) -> bool:
        """Offer a second way to log in, only to hear from a client that has no key. It lets nobody in."""
        return not self.offered and _NO_KEY not in self.advice_sent

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        self._advise(_NO_KEY)
        return False

    def validate_ca_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refuse every certificate, and say why."""
        self._log_refusal("it offered a certificate, and only plain keys are accepted")
        self._advise(
            "This server does not accept certificates. It needs your plain key to be listed or invited."
        )
        return False

    def _judge(self, key: asyncssh.SSHKey) -> Options | None:
        """Return the options with which a key is acceptable, if it is, and remember it as the candidate.

        A client may offer a key that it cannot sign with, so this proves nothing yet. asyncssh calls it
        again for every signature, and awaits nothing between that call, checking the signature and
        `auth_completed`. The candidate at that point is therefore the key that signed.
        """
        self.candidate = None
        if self.over_limit or self.authenticated:
            return None
        self.offered.append(key.get_fingerprint())
        if len(self.offered) > self.limits.keys_per_login:
            self._disconnect("Too many keys were tried. Name one with: ssh -o IdentitiesOnly=yes -i FILE")
            return None
        admission = self.state.authorizer.judge(key, self.address)
        if isinstance(admission, Refused):
            self._log_refusal(admission.reason, key.get_fingerprint())
            self._advise(admission.advice)
            return None
        self.candidate = key
        return admission.options if isinstance(admission, Admitted) else {}

    def auth_completed(self) -> None:
        """Record that the candidate key has signed."""
        self.authenticated = self.authenticated or self.candidate

    # The session

    def session_requested(self) -> bool | GuestSession:
        """Open the connection's one session, and refuse any other."""
        if self.session or not self.authenticated:
            self._log_refusal("it asked for a second session")
            return False
        self.name = label_for(self.connection.get_extra_info("username"))
        fingerprint = self.authenticated.get_fingerprint()
        log_refusal = partial(self._log_refusal, fingerprint=fingerprint)
        self.session = GuestSession(self.limits, fingerprint, self._serve, log_refusal)
        return self.session

    async def _serve(self, session: GuestSession) -> None:
        """Find out who the guest is, with the time allowed for logging in once more, and run their game."""
        self.deadline.cancel()
        assert self.authenticated
        login = Login(
            self.state.authorizer, self.authenticated, self.address, session.lines, session.log_refusal
        )
        try:
            async with asyncio.timeout(self.limits.login_seconds):
                person = await login.identify(self.name, self.state.lobby.config.bots)
        except TimeoutError:
            session.refuse(self.too_slow)
        except TurnedAway as parting:
            session.end(str(parting))
        except Problem as error:
            session.log_refusal(str(error).removesuffix("."))
            session.end("The server cannot read or write its files just now. Tell your host.")
        else:
            await self._play(session, person)

    async def _play(self, session: GuestSession, person: Person) -> None:
        """Run a person's game, in place of any other session of theirs. A crash ends only this session."""
        state, lobby, key = self.state, self.state.lobby, session.fingerprint
        log.info("%s logged in from %s with key %s.", printable(person.name), self.address, key)
        try:
            lobby.people.note_login(person.id, key)
        except Problem as error:
            log.warning("%s Until that is mended, nobody new can log in.", error)
        earlier = [each for each in state.sessions if each.person.id == person.id]
        for each in earlier:
            each.end("You have logged in elsewhere, and your games have moved there.", status=0)
        session.person = person
        state.sessions.append(session)
        try:
            if earlier:  # they hold the locks on this guest's saves
                await asyncio.wait([each.task for each in earlier])
            await session.play(lobby)
        except Exception:
            log.exception("The app of %s crashed.", printable(person.name))
            session.end("Sorry, something went wrong. Your games are saved: please connect again.")
        finally:
            state.sessions.remove(session)
            told = f', and was told "{session.farewell}"' if session.farewell else "."
            log.info("%s", printable(f"{session.person.name} left{told}"))
            state.departures += 1
            if state.departures % _DEPARTURES_PER_COLLECTION == 0:
                asyncio.get_running_loop().call_soon(gc.collect)
