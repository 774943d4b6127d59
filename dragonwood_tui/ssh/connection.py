"""One client's connection: logging in, and opening a session."""

import asyncio
import ipaddress
import logging
from collections.abc import Callable
from typing import Any

import asyncssh

from dragonwood_tui.ssh.admission import Admitted, Refused
from dragonwood_tui.ssh.authorized_keys import Options
from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS
from dragonwood_tui.ssh.login import Login, TurnedAway
from dragonwood_tui.ssh.names import label_for
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.ssh.state import ServerState
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable, quoted

log = logging.getLogger("dragonwood")
_NO_KEY = (
    "Dragonwood knows you by your SSH key, and this computer offered none.\n"
    "To make one, run  ssh-keygen  and press Enter at each question. Then connect again."
)
_MOST_LOGGED = 40  # refusals of one connection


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
        self.name = ""
        self.offered: list[str] = []  # the fingerprints of the keys that the client has tried
        self.candidate: asyncssh.SSHKey | None = None  # the latest acceptable key
        self.authenticated: asyncssh.SSHKey | None = None  # the key that signed
        self.session: GuestSession | None = None
        self.identifying: asyncio.Task[None] | None = None
        self.advice_sent: set[str] = set()
        self.logged: set[str] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        """Count the connection against the limit, and start the time allowed for logging in."""
        self.connection = conn
        peer = conn.get_extra_info("peername") or ["0.0.0.0"]  # None if the client has already gone
        self.address = ipaddress.ip_address(peer[0].partition("%")[0])
        self.state.connections += 1
        self.over_limit = self.state.connections > self.state.limits.connections
        self._start_login_timer()
        if self.state.connections > self.state.limits.connections + SPARE_CONNECTIONS:
            self._log_refusal("the server is too full even to say so")
            asyncio.get_running_loop().call_soon(conn.abort)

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
        if self.identifying and self.session:
            self.session.end(reason, 1)
        else:
            self.connection.disconnect(asyncssh.DISC_CONNECTION_LOST, reason)

    def _start_login_timer(self) -> None:
        seconds = self.state.limits.login_seconds
        self.deadline = asyncio.get_running_loop().call_later(
            seconds, self._disconnect, f"Logging in took more than {seconds:g} seconds."
        )

    def connection_requested(self, dest_host: str, dest_port: int, orig_host: str, orig_port: int) -> bool:
        return self._refuse_forwarding()

    def server_requested(self, listen_host: str, listen_port: int) -> bool:
        return self._refuse_forwarding()

    def unix_connection_requested(self, dest_path: str) -> bool:
        return self._refuse_forwarding()

    def unix_server_requested(self, listen_path: str) -> bool:
        return self._refuse_forwarding()

    def _refuse_forwarding(self) -> bool:
        self._log_refusal("it asked for forwarding")
        return False

    # Logging in

    def begin_auth(self, username: str) -> bool:
        """Disconnect the client if the server is full. Authentication is always required."""
        self.name = label_for(username)
        if self.over_limit:
            self._disconnect(f"The server is full: its limit is {self.state.limits.connections} connections.")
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
        if len(self.offered) > self.state.limits.keys_per_login:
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
        self.session = GuestSession(self.name, self.state.limits, self._serve, self._log_refusal)
        return self.session

    def _serve(self, session: GuestSession) -> None:
        """Start finding out who the guest is, with the time allowed for logging in once more."""
        self.deadline.cancel()
        self._start_login_timer()
        self.identifying = asyncio.create_task(self._identify(session))

    async def _identify(self, session: GuestSession) -> None:
        """Ask any questions that the key's owner must answer, and then start their game."""
        assert self.authenticated
        fingerprint = self.authenticated.get_fingerprint()
        login = Login(
            self.state.authorizer, self.authenticated, self.address, session.lines, self._log_refusal
        )
        try:
            person = await login.identify(self.name, self.state.lobby.config.bots)
        except TurnedAway as parting:
            session.end(str(parting), 1)
        except Problem as error:
            self._log_refusal(str(error).removesuffix("."), fingerprint)
            session.end("The server cannot read or write its files just now. Tell your host.", 1)
        else:
            log.info("%s logged in from %s with key %s.", printable(person.name), self.address, fingerprint)
            self.state.start_session(session, person, fingerprint)
            return
        finally:
            self.deadline.cancel()
        session.close()
