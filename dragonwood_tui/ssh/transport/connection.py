"""One client's connection: logging in, typing an invitation's code, and opening a session."""

import asyncio
import ipaddress
import logging

import asyncssh

from dragonwood_tui.ssh.auth.admission import Admitted, NeedsCode, Refused
from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS
from dragonwood_tui.ssh.transport.session import GuestSession
from dragonwood_tui.ssh.transport.state import ServerState
from dragonwood_tui.ssh.transport.user_names import label_for
from dragonwood_tui.support.text import printable, quoted

log = logging.getLogger("dragonwood")
# Sent to every client, since one with no key disconnects before the server can tell that it has none.
_GREETING = "Dragonwood knows you by your SSH key. If you have none, run ssh-keygen."
_OTHER_KEY = "other"
_MOST_LOGGED = 40  # refusals of one connection


class Connection(asyncssh.SSHServer):
    """Answers asyncssh's callbacks for one client. asyncssh refuses whatever is not allowed here."""

    def __init__(self, state: ServerState, invited: set["Connection"]) -> None:
        self.state = state
        self.invited = invited  # every connection that was admitted by an invitation
        self.name = ""
        self.offered: list[str] = []  # the fingerprints of the keys that the client has tried
        # The fingerprint and verdict of the latest acceptable key, and then of the key that signed.
        self.candidate: tuple[str, Admitted | NeedsCode] | None = None
        self.authenticated: tuple[str, Admitted | NeedsCode] | None = None
        self.session: GuestSession | None = None
        self.code_task: asyncio.Task[None] | None = None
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
        self.invited.discard(self)
        if self.authenticated:
            return
        for fingerprint in set(self.offered) & set(self.state.authorizer.skipped_keys):
            self.state.authorizer.skipped_keys.remove(
                fingerprint
            )  # no other key got in, so ask this one for a code again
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
        if self.code_task and self.session:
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
        """Start the game for an admitted key, or else ask for an invitation's code first."""
        assert self.authenticated
        self.deadline.cancel()
        fingerprint, verdict = self.authenticated
        if isinstance(verdict, Admitted):
            self._start_game(session, fingerprint, invited=verdict.invited)
        else:
            self._start_login_timer()
            self.code_task = asyncio.create_task(self._admit_by_code(session, fingerprint))

    def _start_game(self, session: GuestSession, fingerprint: str, *, invited: bool) -> None:
        if invited:
            self.invited.add(self)
        self.state.start_session(session, fingerprint)

    async def _admit_by_code(self, session: GuestSession, fingerprint: str) -> None:
        try:
            parting = await self._ask_for_code(session, fingerprint)
        finally:
            self.deadline.cancel()
        if parting:
            session.end(parting, 1)
            session.close()
        else:
            session.lines.say("Welcome! This key lets you in from now on.")
            self._start_game(session, fingerprint, invited=True)

    async def _ask_for_code(self, session: GuestSession, fingerprint: str) -> str:
        """Prompt for a code. Returns "" once one is accepted, or else the message to disconnect with."""
        lines, authorizer, tries = session.lines, self.state.authorizer, self.state.limits.codes_per_login
        lines.say("Type the code from your invitation, and press Enter.")
        lines.say(f"(Been here before, with another of your keys? Type '{_OTHER_KEY}'.)")
        while tries:
            lines.prompt()
            typed = await lines.read()
            if typed is None:
                self._log_refusal("it left without a right code", fingerprint)
                return "Come back with your invitation's code."
            if typed.strip(" '").casefold() == _OTHER_KEY:
                authorizer.skipped_keys.append(fingerprint)
                return "Connect again, and ssh will try your next key."
            if typed.strip():
                refused = authorizer.try_code(typed, fingerprint, self.address)
                if not refused:
                    return ""
                tries -= 1
                self._log_refusal(
                    f"{refused.reason} (try {self.state.limits.codes_per_login - tries})", fingerprint
                )
                lines.say(refused.advice)
                if authorizer.too_many_codes(self.address):
                    break
        return "Check the code, or ask your host for a new invitation."

    def end_if_withdrawn(self, admitted: set[str]) -> None:
        """End the session if its key is not among the invited ones, nor admitted in any other way."""
        assert self.authenticated and self.session
        fingerprint = self.authenticated[0]
        if fingerprint not in admitted and not isinstance(
            self.state.authorizer.verdict(fingerprint, self.address), Admitted
        ):
            self._log_refusal("its invitation was withdrawn", fingerprint)
            self.session.end("Your host has withdrawn your invitation.", 1)
