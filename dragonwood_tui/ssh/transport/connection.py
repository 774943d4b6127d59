"""One client, from its first byte until it has a seat."""

import asyncio
import ipaddress
import logging

import asyncssh

from dragonwood_tui.ssh.auth.admission import Admitted, NeedsCode, Refused
from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS
from dragonwood_tui.ssh.transport.host import Host
from dragonwood_tui.ssh.transport.session import GuestSession
from dragonwood_tui.ssh.transport.user_names import label_for
from dragonwood_tui.support.text import printable, quoted

log = logging.getLogger("dragonwood")
# Said to everyone, since a client with no key leaves without another word to the server.
_GREETING = "Dragonwood knows you by your SSH key. If you have none, run ssh-keygen."
_OTHER_KEY = "other"
_MOST_LOGGED = 40  # refusals of one connection


class Connection(asyncssh.SSHServer):
    """asyncssh refuses whatever is not allowed here, such as passwords."""

    def __init__(self, host: Host, invited: set["Connection"]) -> None:
        self.host = host
        self.invited = invited  # the connections that a withdrawal can end
        self.name = ""
        self.offered: list[str] = []
        self.candidate: tuple[str, Admitted | NeedsCode] | None = None
        self.proved: tuple[str, Admitted | NeedsCode] | None = None
        self.session: GuestSession | None = None
        self.asking: asyncio.Task[None] | None = None
        self.said: set[str] = set()
        self.logged: set[str] = set()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn
        peer = conn.get_extra_info("peername") or ["0.0.0.0"]  # none, if it has gone already
        self.address = ipaddress.ip_address(peer[0].partition("%")[0])
        self.host.connections += 1
        self.surplus = self.host.connections > self.host.limits.connections
        self._start_clock()
        if self.host.connections > self.host.limits.connections + SPARE_CONNECTIONS:
            self._log_refusal("the server is too full even to say so")
            asyncio.get_running_loop().call_soon(conn.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        self.host.connections -= 1
        self.deadline.cancel()
        self.invited.discard(self)
        if self.proved:
            return
        for fingerprint in set(self.offered) & set(self.host.gate.passed_over):
            self.host.gate.passed_over.remove(fingerprint)  # there was no better key after all
        if isinstance(exc, asyncssh.DisconnectError) and not isinstance(exc, asyncssh.ConnectionLost):
            self._log_refusal(f'the login failed with "{exc.reason[:200].removesuffix(".")}"')
        elif self.candidate:
            self._log_refusal("it did not prove that the key is its own", self.candidate[0])
        elif self.name and not self.logged:
            self._log_refusal("it offered no key that this server can read. ssh-keygen makes one")

    # Refusing

    def _log_refusal(self, reason: str, fingerprint: str = "") -> None:
        who = f"{quoted(self.name)} at {self.address}" if self.name else str(self.address)
        line = printable(f"Refused {who}{f' with key {fingerprint}' if fingerprint else ''}: {reason}.")
        if line not in self.logged and len(self.logged) < _MOST_LOGGED:
            self.logged.add(line)
            log.warning("%s", line)

    def _say(self, advice: str) -> None:
        if advice and advice not in self.said and not self.proved:
            self.said.add(advice)
            self.connection.send_auth_banner(advice + "\n")

    def _dismiss(self, reason: str) -> None:
        self._log_refusal(f'it was told "{reason}"')
        self.candidate = None
        if self.asking and self.session:
            self.session.end(reason, 1)
        else:
            self.connection.disconnect(asyncssh.DISC_CONNECTION_LOST, reason)

    def _start_clock(self) -> None:
        seconds = self.host.limits.login_seconds
        self.deadline = asyncio.get_running_loop().call_later(
            seconds, self._dismiss, f"Logging in took more than {seconds:g} seconds."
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
        self.name = label_for(username)
        if self.surplus:
            self._dismiss(f"The server is full: its limit is {self.host.limits.connections} connections.")
        else:
            self._say(_GREETING)
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_ca_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        self._log_refusal("it offered a certificate, and only plain keys are accepted")
        self._say(
            "This server does not accept certificates. It needs your plain key to be listed or invited."
        )
        return False

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """This is also asked of keys that the client cannot sign with, so it only names a candidate.

        It is asked again for every signature. Nothing waits between that, checking the signature and
        `auth_completed`, so the candidate by then is the key that signed. Keep this a plain function.
        """
        self.candidate = None
        if self.surplus or self.proved:
            return False
        fingerprint = key.get_fingerprint()
        self.offered.append(fingerprint)
        if len(self.offered) > self.host.limits.keys_a_login:
            self._dismiss("Too many keys were tried. Name one with: ssh -o IdentitiesOnly=yes -i FILE")
            return False
        verdict = self.host.gate.verdict(fingerprint, self.address)
        if isinstance(verdict, Refused):
            self._log_refusal(verdict.reason, fingerprint)
            self._say(verdict.advice)
            return False
        self.candidate = fingerprint, verdict
        return True

    def auth_completed(self) -> None:
        self.proved = self.proved or self.candidate

    # The session

    def session_requested(self) -> bool | GuestSession:
        if self.session or not self.proved:
            self._log_refusal("it asked for a second session")
            return False
        self.name = label_for(self.connection.get_extra_info("username"))
        self.session = GuestSession(self.name, self.host.limits, self._serve, self._log_refusal)
        return self.session

    def _serve(self, session: GuestSession) -> None:
        assert self.proved
        self.deadline.cancel()
        fingerprint, verdict = self.proved
        if isinstance(verdict, Admitted):
            self._seat(session, fingerprint, verdict.invited)
        else:
            self._start_clock()
            self.asking = asyncio.create_task(self._receive(session, fingerprint))

    def _seat(self, session: GuestSession, fingerprint: str, invited: bool) -> None:
        if invited:
            self.invited.add(self)
        self.host.seat(session, fingerprint)

    async def _receive(self, session: GuestSession, fingerprint: str) -> None:
        try:
            parting = await self._ask_for_code(session, fingerprint)
        finally:
            self.deadline.cancel()
        if parting:
            session.end(parting, 1)
            session.close()
        else:
            session.lines.say("Welcome! This key lets you in from now on.")
            self._seat(session, fingerprint, invited=True)

    async def _ask_for_code(self, session: GuestSession, fingerprint: str) -> str:
        """Returns "" once a code is accepted, or else the last words for this guest."""
        lines, gate, tries = session.lines, self.host.gate, self.host.limits.codes_a_login
        lines.say("Type the code from your invitation, and press Enter.")
        lines.say(f"(Been here before, with another of your keys? Type '{_OTHER_KEY}'.)")
        while tries:
            lines.prompt()
            typed = await lines.read()
            if typed is None:
                self._log_refusal("it left without a right code", fingerprint)
                return "Come back with your invitation's code."
            if typed.strip(" '").casefold() == _OTHER_KEY:
                gate.passed_over.append(fingerprint)
                return "Connect again, and ssh will try your next key."
            if typed.strip():
                refused = gate.try_code(typed, fingerprint, self.address)
                if not refused:
                    return ""
                tries -= 1
                self._log_refusal(
                    f"{refused.reason} (try {self.host.limits.codes_a_login - tries})", fingerprint
                )
                lines.say(refused.advice)
                tries = 0 if gate.too_many_codes(self.address) else tries
        return "Check the code, or ask your host for a new invitation."

    def end_if_withdrawn(self, admitted: set[str]) -> None:
        assert self.proved and self.session
        fingerprint = self.proved[0]
        if fingerprint not in admitted and not isinstance(
            self.host.gate.verdict(fingerprint, self.address), Admitted
        ):
            self._log_refusal("its invitation was withdrawn", fingerprint)
            self.session.end("Your host has withdrawn your invitation.", 1)
