"""One client's connection: logging in, and opening a session."""

import asyncio
import ipaddress
import logging

import asyncssh

from dragonwood_tui.ssh.admission import Admitted, NeedsCode, Refused
from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS
from dragonwood_tui.ssh.login import Questions, TurnedAway
from dragonwood_tui.ssh.names import label_for
from dragonwood_tui.ssh.session import GuestSession
from dragonwood_tui.ssh.state import ServerState
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import printable, quoted

_ADVICE = "That user name is too long, or is not UTF-8. Choose another, as in: ssh ann@HOST"


def allow_any_user_name() -> None:
    """Switch off asyncssh's SASLprep check, and give advice for the user names that it still refuses.

    SASLprep bars emoji, and right-to-left names that end in a digit. asyncssh applies it before it calls any
    method of ours, and has no option for it. So this replaces two of its globals, for the whole process, and
    pyproject.toml pins the version that was tested.
    """

    def with_advice(_reason: str) -> asyncssh.IllegalUserName:
        return asyncssh.IllegalUserName(_ADVICE)

    vars(asyncssh.connection).update(saslprep=str, IllegalUserName=with_advice)


log = logging.getLogger("dragonwood")
# Sent to every client, since one with no key disconnects before the server can tell that it has none.
_GREETING = "Dragonwood knows you by your SSH key. If you have none, run ssh-keygen."
_MOST_LOGGED = 40  # refusals of one connection


class Connection(asyncssh.SSHServer):
    """Answers asyncssh's callbacks for one client. asyncssh refuses whatever is not allowed here."""

    def __init__(self, state: ServerState) -> None:
        self.state = state
        self.name = ""
        self.offered: list[str] = []  # the fingerprints of the keys that the client has tried
        # The fingerprint and verdict of the latest acceptable key, and then of the key that signed.
        self.candidate: tuple[str, Admitted | NeedsCode] | None = None
        self.authenticated: tuple[str, Admitted | NeedsCode] | None = None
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
            self._log_refusal("it did not prove that the key is its own", self.candidate[0])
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
        """Greet the client, or disconnect it if the server is full. Authentication is always required."""
        self.name = label_for(username)
        if self.over_limit:
            self._disconnect(f"The server is full: its limit is {self.state.limits.connections} connections.")
        else:
            self._advise(_GREETING)
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_ca_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Refuse every certificate, and say why."""
        self._log_refusal("it offered a certificate, and only plain keys are accepted")
        self._advise(
            "This server does not accept certificates. It needs your plain key to be listed or invited."
        )
        return False

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Return whether the key is acceptable, and if so remember it as the candidate.

        A client may offer a key that it cannot sign with, so this proves nothing yet. asyncssh calls it
        again for every signature, and awaits nothing between that call, checking the signature and
        `auth_completed`. The candidate at that point is therefore the key that signed. That would no longer
        hold if this were a coroutine.
        """
        self.candidate = None
        if self.over_limit or self.authenticated:
            return False
        fingerprint = key.get_fingerprint()
        self.offered.append(fingerprint)
        if len(self.offered) > self.state.limits.keys_per_login:
            self._disconnect("Too many keys were tried. Name one with: ssh -o IdentitiesOnly=yes -i FILE")
            return False
        verdict = self.state.authorizer.verdict(fingerprint, self.address)
        if isinstance(verdict, Refused):
            self._log_refusal(verdict.reason, fingerprint)
            self._advise(verdict.advice)
            return False
        if isinstance(verdict, Admitted) and not verdict.needs_touch:
            _waive_touch(key)
        self.candidate = fingerprint, verdict
        return True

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
        fingerprint, verdict = self.authenticated
        questions = Questions(self.state, session, fingerprint, self.address, self._log_refusal)
        try:
            person = await questions.identify(needs_code=isinstance(verdict, NeedsCode))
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


def _waive_touch(key: asyncssh.SSHKey) -> None:
    """Accept a security key's signature that was made with no touch.

    asyncssh demands a touch straight after `validate_public_key`, unless it read the keys file itself. So
    this also disables the method by which it does that, on this one key.
    """
    key.set_touch_required(False)
    vars(key)["set_touch_required"] = lambda touch_required: None
