"""Decides whether a key may log in, from the host's keys file and the invitations."""

import ipaddress
import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dragonwood_tui.ssh.authorized_keys import Address, AuthorizedKey, parse_keys
from dragonwood_tui.ssh.invitations import InvitationStore
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.reading import read_bytes

log = logging.getLogger("dragonwood")
_REMEMBERED = 10_000  # the most wrong codes, and the most skipped keys, that are kept in memory
_NOT_INVITED = "A key of yours is not invited here. If you are refused, ask your host for an invitation."


@dataclass(frozen=True)
class Admitted:
    """The key may log in. If it is a security key, its signature may have to show that it was touched."""

    needs_touch: bool = True


class NeedsCode:
    """The key is unknown, but an invitation is open."""


@dataclass(frozen=True)
class Refused:
    """The key may not log in."""

    reason: str  # for the host
    advice: str = ""  # for the guest


Verdict = Admitted | NeedsCode | Refused


class Authorizer:
    """Judges keys and invitation codes, and limits how many wrong codes an address may try.

    The keys file and the invitations are read at each login, so that the host can change them while the
    server runs.
    """

    def __init__(
        self, keys_file: Path | None, invitations: InvitationStore, limits: Limits, *, any_key: bool = False
    ) -> None:
        self.keys_file = keys_file
        self.any_key = any_key
        self.invitations = invitations
        self.limits = limits
        self.is_barred: Callable[[str], bool] = lambda fingerprint: False  # whether the host removed a key
        # Keys whose owners asked for them to be refused, so that ssh goes on to offer their next key.
        self.skipped_keys: deque[str] = deque(maxlen=_REMEMBERED)
        self._wrong_codes: deque[tuple[float, object]] = deque(maxlen=_REMEMBERED)
        self._parsed_bytes: bytes | None = None  # the keys file, as it was when last parsed
        self._listed: list[AuthorizedKey] = []

    def listed_keys(self) -> list[AuthorizedKey]:
        """Return the entries of the keys file, and log its faults once each time that it changes.

        Raises `BadInput` if the file cannot be read.
        """
        if self.keys_file and (data := read_bytes(self.keys_file)) != self._parsed_bytes:
            self._parsed_bytes, self._listed = data, parse_keys(data)
            for entry in self._listed:
                if entry.fault:
                    log.warning("%s, line %d admits nobody: %s.", self.keys_file, entry.line, entry.fault)
            if not self._listed:
                log.warning("%s has no keys yet, so only invited guests can log in.", self.keys_file)
        return self._listed

    def verdict(self, fingerprint: str, address: Address) -> Verdict:
        """Decide whether the key with this fingerprint may log in from this address."""
        barred = self.is_barred(fingerprint)
        if self.any_key and not barred:
            return Admitted()
        try:
            # A listed key is judged by the keys file, so that an invitation cannot lift a restriction.
            if own := [entry for entry in self.listed_keys() if entry.fingerprint == fingerprint]:
                listed = self._verdict_on_listed(own, address)
                if isinstance(listed, Refused) or not barred:
                    return listed
            invitations = self.invitations.read().invitations
        except BadInput as error:
            return Refused(str(error).removesuffix("."))
        if any(each.fingerprint == fingerprint for each in invitations):
            return Admitted()
        if not any(each.is_open for each in invitations):
            why = "the host removed it" if barred else "it is not listed"
            return Refused(f"{why}, and no invitation is open", _NOT_INVITED)
        if fingerprint in self.skipped_keys:
            return Refused("it is not listed, and its owner asked for their next key to be tried")
        return self.too_many_codes(address) or NeedsCode()

    def _verdict_on_listed(self, own: list[AuthorizedKey], address: Address) -> Verdict:
        """Judge a key by its own lines in the keys file. As in sshd, the first that applies decides."""
        reasons = []
        for entry in own:
            where = f"{self.keys_file}, line {entry.line}"
            if reason := entry.fault or entry.restrictions.excludes(address):
                reasons.append(f"{where}: {reason}")
            elif options := entry.restrictions.unsupported:
                reason = f"its line has the option '{options[0]}', which this game cannot honour"
                return Refused(f"{where}: {reason}", f"Your key is refused: {reason}.")
            else:
                return Admitted(entry.restrictions.needs_touch)
        return Refused("; ".join(reasons))

    def too_many_codes(self, address: Address) -> Refused | None:
        """Return a refusal if too many wrong codes came from this address lately, or else None."""
        since, source = time.monotonic() - self.limits.wrong_code_seconds, _source_of(address)
        if sum(when > since and who == source for when, who in self._wrong_codes) < self.limits.wrong_codes:
            return None
        return Refused(
            "too many wrong codes came from its address",
            f"Too many wrong codes. Try again in {self.limits.wrong_code_seconds / 60:g} minutes.",
        )

    def try_code(self, code: str, fingerprint: str, address: Address) -> Refused | None:
        """Admit the key from now on if the code is right, and return None. Otherwise return the refusal."""
        if refused := self.too_many_codes(address):
            return refused
        try:
            if self.invitations.accept(code, fingerprint):
                return None
        except Problem as error:
            return Refused(str(error).removesuffix("."), "The server cannot check codes now. Tell your host.")
        self._wrong_codes.append((time.monotonic(), _source_of(address)))
        return Refused("its code is wrong, used or expired", "That code is wrong, used or expired.")


def _source_of(address: Address) -> object:
    """Return what wrong codes are counted against: the address or, for IPv6, a subscriber's whole /64."""
    return ipaddress.ip_network((address, 64), strict=False) if address.version == 6 else address
