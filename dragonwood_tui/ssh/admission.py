"""Decides whether a key may log in, from the host's file of keys and the invitations."""

import ipaddress
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from asyncssh import SSHKey

from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.authorized_keys import (
    KNOWN_OPTIONS,
    REFUSING_OPTIONS,
    AuthorizedKey,
    Options,
    parse_keys,
)
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.people import People, Person
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.reading import read_bytes
from dragonwood_tui.support.text import quoted

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_REMEMBERED = 10_000  # the most wrong codes, and the most skipped keys, that are kept in memory
_NOT_INVITED = "A key of yours is not invited here. If you are refused, ask your host for an invitation."


@dataclass(frozen=True)
class Admitted:
    """The key may log in."""

    only_invited: bool = False  # whether only invitations let it in, so that it cannot bring a new person
    options: Options = field(default_factory=dict)  # from its line, such as no-touch-required


class NeedsCode:
    """The key is not admitted yet, but an invitation is open."""


@dataclass(frozen=True)
class Refused:
    """The key may not log in."""

    reason: str  # for the host
    advice: str = ""  # for the guest


class Authorizer:
    """Judges keys and invitation codes, and limits how many wrong codes an address may try.

    The file of keys is read at each login, so that the host can change it while the server runs.
    """

    def __init__(self, keys_file: Path | None, people: People, limits: Limits, *, any_key: bool) -> None:
        self.keys_file = keys_file
        self.any_key = any_key
        self.people = people
        self.limits = limits
        # Keys whose owners asked for them to be refused, so that ssh goes on to offer their next key.
        self.skipped_keys: deque[str] = deque(maxlen=_REMEMBERED)
        self._wrong_codes: deque[tuple[float, object]] = deque(maxlen=_REMEMBERED)
        self._parsed_bytes: bytes | None = None  # the file of keys, as it was when last parsed
        self._listed: list[AuthorizedKey] = []

    def listed_keys(self) -> list[AuthorizedKey]:
        """Return the entries of the file of keys, and log its faults once each time that it changes.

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

    def judge(self, key: SSHKey, address: Address) -> Admitted | NeedsCode | Refused:
        """Decide whether a key may log in from this address."""
        fingerprint = key.get_fingerprint()
        barred = fingerprint in self.people.data.barred_keys
        if self.any_key and not barred:
            return Admitted()
        try:
            own = [entry for entry in self.listed_keys() if entry.mentions(key)]
        except BadInput as error:
            return Refused(str(error).removesuffix("."))
        if own:  # a listed key is judged by the file, so that an invitation cannot lift a restriction
            listed = self._judge_listed(key, own, address)
            if isinstance(listed, Refused) or not barred:
                return listed
        if self.people.is_invited(fingerprint):
            return Admitted(only_invited=True)
        if not self.people.open_invitations:
            why = "the host removed it" if barred else "it is not listed"
            return Refused(f"{why}, and no invitation is open", _NOT_INVITED)
        if fingerprint in self.skipped_keys:
            return Refused("it is not listed, and its owner asked for their next key to be tried")
        return self.too_many_codes(address) or NeedsCode()

    def _judge_listed(self, key: SSHKey, own: list[AuthorizedKey], address: Address) -> Admitted | Refused:
        """Judge a key by its own lines in the file. As in sshd, the first that applies decides."""
        reasons = []
        for entry in own:
            where = f"{self.keys_file}, line {entry.line}"
            if not entry.parsed or (options := entry.parsed.validate(key, "", str(address))) is None:
                excluded = f"its from=, expiry-time= or cert-authority rules out a login from {address} now"
                reasons.append(f"{where}: {entry.fault or excluded}")
            elif unknown := sorted(options.keys() - KNOWN_OPTIONS):
                reasons.append(f"{where}: {quoted(unknown[0])} is not an option for a plain key")
            elif refusals := [why for option, why in REFUSING_OPTIONS.items() if option in options]:
                return Refused(f"{where}: {refusals[0]}", f"Your key is refused: {refusals[0]}.")
            else:
                return Admitted(options=options)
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

    def try_code(self, code: str, fingerprint: str, address: Address) -> Person | Refused:
        """If the code is right, give the key to the person whom it invites, and return them."""
        if refused := self.too_many_codes(address):
            return refused
        if person := self.people.accept(code, fingerprint):
            log.info("%s accepted an invitation with key %s.", person.name, fingerprint)
            return person
        self._wrong_codes.append((time.monotonic(), _source_of(address)))
        return Refused("its code is wrong, used or expired", "That code is wrong, used or expired.")


def _source_of(address: Address) -> object:
    """Return what wrong codes are counted against: the address or, for IPv6, a subscriber's whole /64."""
    return ipaddress.ip_network((address, 64), strict=False) if address.version == 6 else address
