"""Which keys may log in."""

import ipaddress
import logging
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from dragonwood_tui.ssh.auth.authorized_keys import AuthorizedKey, parse_keys
from dragonwood_tui.ssh.auth.invitations import Invitations
from dragonwood_tui.ssh.auth.restrictions import Address
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.reading import read_bytes

log = logging.getLogger("dragonwood")
_REMEMBERED = 10_000  # wrong codes, and keys passed over


@dataclass(frozen=True)
class Admitted:
    invited: bool = False


class NeedsCode:
    """The key is unknown, but an invitation is open."""


@dataclass(frozen=True)
class Refused:
    reason: str  # for the host
    advice: str = ""  # for the guest


Verdict = Admitted | NeedsCode | Refused


class Gate:
    """Both files are read afresh at each login, so that a key can come or go while the server runs."""

    def __init__(self, path: Path | None, any_key: bool, invitations: Invitations, limits: Limits) -> None:
        self.path = path
        self.any_key = any_key
        self.invitations = invitations
        self.limits = limits
        self.passed_over: deque[str] = deque(maxlen=_REMEMBERED)  # keys whose owners have a better one
        self._wrong_codes: deque[tuple[float, object]] = deque(maxlen=_REMEMBERED)
        self._listed: tuple[bytes | None, list[AuthorizedKey]] = (None, [])

    def entries(self) -> list[AuthorizedKey]:
        """Raises if the file cannot be read. Warns of its faults, once for each version of it."""
        if self.path and (data := read_bytes(self.path)) != self._listed[0]:
            self._listed = data, parse_keys(data)
            for entry in self._listed[1]:
                if entry.fault:
                    log.warning("%s, line %d admits nobody: %s.", self.path, entry.line, entry.fault)
            if not self._listed[1]:
                log.warning("%s has no keys yet, so only invited guests can log in.", self.path)
        return self._listed[1]

    def verdict(self, fingerprint: str, address: Address) -> Verdict:
        if self.any_key:
            return Admitted()
        try:
            # A key with a line is judged by it alone, so that no invitation gets round a restriction.
            if own := [entry for entry in self.entries() if entry.fingerprint == fingerprint]:
                return self._by_its_lines(own, address)
            invitations = self.invitations.read().invitations
        except BadInput as error:
            return Refused(str(error).removesuffix("."))
        if any(each.fingerprint == fingerprint for each in invitations):
            return Admitted(invited=True)
        if not any(each.open for each in invitations):
            return Refused("it is not listed, and no invitation is open")
        if fingerprint in self.passed_over:
            return Refused("it is not listed, and its owner asked for their next key to be tried")
        return self.too_many_codes(address) or NeedsCode()

    def _by_its_lines(self, own: list[AuthorizedKey], address: Address) -> Verdict:
        """As in sshd, the first line that applies decides."""
        reasons = []
        for entry in own:
            where = f"{self.path}, line {entry.line}"
            if reason := entry.fault or entry.restrictions.excludes(address):
                reasons.append(f"{where}: {reason}")
            elif options := entry.restrictions.beyond_us:
                reason = f"its line has the option '{options[0]}', which this game cannot honour"
                return Refused(f"{where}: {reason}", f"Your key is refused: {reason}.")
            else:
                return Admitted()
        return Refused("; ".join(reasons))

    def too_many_codes(self, address: Address) -> Refused | None:
        since, source = time.monotonic() - self.limits.wrong_code_seconds, _household(address)
        if sum(when > since and who == source for when, who in self._wrong_codes) < self.limits.wrong_codes:
            return None
        return Refused(
            "too many wrong codes came from its address",
            f"Too many wrong codes. Try again in {self.limits.wrong_code_seconds / 60:g} minutes.",
        )

    def try_code(self, code: str, fingerprint: str, address: Address) -> Refused | None:
        """None if the code was right, and the key is admitted from now on."""
        if refused := self.too_many_codes(address):
            return refused
        try:
            if self.invitations.accept(code, fingerprint):
                return None
        except Problem as error:
            return Refused(str(error).removesuffix("."), "The server cannot check codes now. Tell your host.")
        self._wrong_codes.append((time.monotonic(), _household(address)))
        return Refused("its code is wrong, used or expired", "That code is wrong, used or expired.")


def _household(address: Address) -> object:
    """One IPv6 subscriber has a whole /64 to send from."""
    return ipaddress.ip_network((address, 64), strict=False) if address.version == 6 else address
