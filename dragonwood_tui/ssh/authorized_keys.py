"""The host's file of public keys: OpenSSH's lines, and the blocks that PuTTY exports."""

import ipaddress
import re
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase

import asyncssh

from dragonwood_tui.support.files.reading import decode
from dragonwood_tui.support.text import quoted

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_OPTION = re.compile(r'([A-Za-z0-9-]*)(?:="((?:\\"|[^"])*+)")?(?:,|\Z)')
# These options have no effect here: the server forwards nothing and runs no commands. Their values are still
# checked, since sshd refuses a line with a malformed one.
_IGNORED_FLAGS = {
    f"{no}{name}"
    for no in ("", "no-")
    for name in ("port-forwarding", "agent-forwarding", "x11-forwarding", "user-rc")
} | {"no-verify-required"}
_HOST, _PORT = r"(\[[^\]]*\]|[^:/\[]*)[:/]", r"(?P<port>\*|[\w-]+)"
_IGNORED_VALUES = {
    "permitopen": _HOST + _PORT,
    "permitlisten": f"({_HOST})?{_PORT}",
    "environment": r"\w+=.*",
    "tunnel": r"\d{1,9}|any",
}


class MalformedOption(ValueError):
    """An option cannot be parsed, so its line admits nobody."""


@dataclass
class Restrictions:
    """What a line's options demand of a login."""

    sources: list[tuple[bool, Network | str]] | None = None  # each with whether it is negated
    expires: float = float("inf")
    needs_touch: bool = True  # whether a security key must have been touched
    for_certificates: bool = False  # whether the key is an authority's, and so cannot itself log in
    unsupported: list[str] = field(default_factory=list)  # options that this game cannot honour

    def excludes(self, address: Address) -> str:
        """Return why the line does not apply to a login from this address now, or "" if it does."""
        if time.time() > self.expires:
            return "its expiry-time has passed"
        if self.sources is not None:
            negations = [negated for negated, source in self.sources if _matches(source, address)]
            if not negations or any(negations):
                return f"its from= does not allow {address}"
        return ""


def parse_options(text: str) -> Restrictions:
    """Parse a line's comma-separated options. Raises `MalformedOption` for one that cannot be read."""
    found, forbids_terminal, at = Restrictions(), "", 0
    while at < len(text):
        option = _OPTION.match(text, at)
        if not option:
            raise MalformedOption(f'{quoted(text[at:])} is neither a name nor name="value"')
        name, value, at = option[1].lower(), option[2], option.end()
        if value is not None:
            _apply_value(found, name, value)
        elif name in ("pty", "no-pty", "restrict"):  # the last of them counts
            forbids_terminal = {"pty": "", "restrict": "restrict, with no pty after it"}.get(name, name)
        elif name in ("touch-required", "no-touch-required"):
            found.needs_touch = name == "touch-required"
        elif name == "cert-authority":
            found.for_certificates = True
        elif name == "verify-required":
            found.unsupported.append(name)
        elif name and name not in _IGNORED_FLAGS:
            raise MalformedOption(f"{quoted(name)} is not an option, or lacks its value")
    if "principals" in found.unsupported and not found.for_certificates:
        raise MalformedOption("principals= is only for a cert-authority")
    if forbids_terminal:
        found.unsupported.append(forbids_terminal)
    return found


def _apply_value(found: Restrictions, name: str, value: str) -> None:
    """Add an option of the form name="value" to `found`."""
    if name == "from":
        if found.sources is not None:
            raise MalformedOption("from= is given twice")
        found.sources = [
            (each.startswith("!"), _parse_source(each.removeprefix("!"))) for each in value.split(",")
        ]
    elif name == "expiry-time":
        found.expires = min(found.expires, _parse_expiry(value))
    elif name in ("command", "principals"):
        found.unsupported.append(name)
    elif name not in _IGNORED_VALUES:
        raise MalformedOption(f"{quoted(name)} is not an option that takes a value")
    else:
        form = re.fullmatch(_IGNORED_VALUES[name], value, re.ASCII)
        if not form or not _is_port(form.groupdict().get("port", "*")):
            raise MalformedOption(f"{name}= cannot be {quoted(value)}")


def _is_port(text: str) -> bool:
    with suppress(OSError, ValueError):
        return text == "*" or 0 < (int(text) if text.isdigit() else socket.getservbyname(text, "tcp")) < 65536
    return False


def _parse_source(text: str) -> Network | str:
    """Parse one entry of from= as a network, or else as a pattern with * and ?."""
    host, slash, bits = text.partition("/")
    if re.fullmatch(r"[\w.:*?%-]{1,253}", host, re.ASCII):
        try:
            # Let the system parse the address, as sshd does, so that forms such as 127.1 work.
            address = socket.getaddrinfo(host.encode(), None, flags=socket.AI_NUMERICHOST)[0][4][0]
            if not slash or bits.isdigit():
                return ipaddress.ip_network(f"{str(address).partition('%')[0]}{slash}{bits}")
        except ValueError as error:
            raise MalformedOption(f"in from=, {quoted(text)} does not fit its mask") from error
        except OSError:
            if not slash and not re.fullmatch(r"[\d.]+|[^*?]*:[^*?]*", host):  # a mistyped address
                return host.lower()
    raise MalformedOption(f"in from=, {quoted(text)} is not an address, a network or a pattern")


def _matches(source: Network | str, address: Address) -> bool:
    return fnmatchcase(str(address), source) if isinstance(source, str) else address in source


def _parse_expiry(text: str) -> float:
    """Parse YYYYMMDD[HHMM[SS]] to a Unix time. It is local time unless it ends in Z or UTC."""
    stamp = re.fullmatch(r"(\d{8}|\d{12}|\d{14})(z|utc)?", text, re.ASCII | re.IGNORECASE)
    try:
        moment = datetime.strptime(stamp[1].ljust(14, "0") if stamp else "", "%Y%m%d%H%M%S")
        return moment.replace(tzinfo=UTC if stamp and stamp[2] else None).timestamp()
    except (ValueError, OverflowError, OSError):
        raise MalformedOption(f"expiry-time= is {quoted(text)}, not a time such as 20301231") from None


_KEY = r"((?:ssh|ecdsa|sk|rsa)-[\w@.-]+)[ \t]+(AAAA[A-Za-z0-9+/=]+)"
_LINE = re.compile(rf'(?:((?:\\"|[^" \t]|"(?:\\"|[^"])*+")++)[ \t]++)??{_KEY}(?:[ \t].*)?', re.DOTALL)
_BEGIN = re.compile(r"-{4,5} ?BEGIN ([A-Z0-9 ]+?) ?-{4,5}")
# A host joins several people's files with `cat`, so the result may have no one encoding. Keys and options are
# ASCII, and read alike in all of them once NULs, byte-order marks and DOS's end-of-file mark are dropped.
_PADDING = re.compile(rb"\x00|\xef\xbb\xbf|\xff\xfe|\xfe\xff|\x1a")
_NO_BREAK_SPACE = re.compile(rb"\xc2?\xa0")  # in a key that was copied from a web page or a chat
_EXPORT = "SSH2 PUBLIC KEY"
_PRIVATE = "this is a private key. Its owner should make a new one, and send only the public half"


@dataclass
class AuthorizedKey:
    """One entry of the keys file, with the number of the line at which it starts."""

    line: int
    fingerprint: str = ""  # "" if no key can be made out
    restrictions: Restrictions = field(default_factory=Restrictions)
    fault: str = ""  # what is wrong with the entry, which then admits nobody


def parse_keys(data: bytes) -> list[AuthorizedKey]:
    """Parse a keys file. An entry that cannot be read is returned with a `fault`, so this never raises."""
    lines = enumerate(_text_lines(data), 1)
    entries = []
    for number, line in lines:
        if begin := _BEGIN.fullmatch(line):
            entries.append(_parse_block(number, begin[1], lines))
        elif line.startswith("PuTTY-User-Key-File"):
            entries.append(AuthorizedKey(number, fault=_PRIVATE))
            # Skip the rest of the private key.
            next((line for _, line in lines if line.startswith("Private-MAC")), None)
        elif line and not line.startswith("#"):
            entries.append(_parse_line(number, line))
    return entries


def _text_lines(data: bytes) -> list[str]:
    """Split the file into lines of text, without the bytes that are never part of a key."""
    bare = _NO_BREAK_SPACE.sub(b" ", _PADDING.sub(b"", data))
    return [decode(line.strip()) for line in bare.splitlines()]


def _fingerprint(text: str) -> str:
    try:
        return asyncssh.import_public_key(text).get_fingerprint()
    except ValueError:
        return ""


def _parse_line(number: int, line: str) -> AuthorizedKey:
    """Parse a line in OpenSSH's format: any options, the key, and any comment."""
    whole = _LINE.fullmatch(line)
    key = whole or re.search(rf"(?<![\w@.-]){_KEY}", line)
    fingerprint = _fingerprint(" ".join(key.groups()[-2:])) if key else ""
    if not fingerprint:
        return AuthorizedKey(number, fault="this is not a whole public key on one line")
    if not whole:
        return AuthorizedKey(number, fingerprint, fault="its options have a stray space or quote")
    try:
        restrictions = parse_options(whole[1] or "")
    except MalformedOption as error:
        return AuthorizedKey(number, fingerprint, fault=str(error))
    if restrictions.for_certificates:  # the line says nothing of a login with the key itself
        return AuthorizedKey(number, fault="it is for certificates, and only plain keys are accepted")
    return AuthorizedKey(number, fingerprint, restrictions)


def _parse_block(number: int, kind: str, lines: Iterator[tuple[int, str]]) -> AuthorizedKey:
    """Parse a BEGIN ... END block, consuming `lines` up to its end. Only RFC 4716's kind is accepted."""
    body, in_header = [], False
    for _, line in lines:
        if re.match(r"-+ ?END ", line):
            break
        if not (in_header or ":" in line):
            body.append(line)
        in_header = (in_header or ":" in line) and line.endswith("\\")
    else:
        return AuthorizedKey(number, fault="this block has no END line, and hides all that follows it")
    if "PRIVATE" in kind:
        return AuthorizedKey(number, fault=_PRIVATE)
    if kind != _EXPORT:
        return AuthorizedKey(
            number, fault="this is a key in PEM format. Convert it with ssh-keygen -i -m PKCS8"
        )
    fingerprint = _fingerprint(f"---- BEGIN {_EXPORT} ----\n{''.join(body)}\n---- END {_EXPORT} ----\n")
    return AuthorizedKey(number, fingerprint, fault="" if fingerprint else "this is not a whole public key")
