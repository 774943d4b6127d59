"""The host's file of public keys: OpenSSH's lines, and the blocks that PuTTY exports.

asyncssh parses each entry by itself, so that a faulty one can be named and spoils no other.
"""

import ipaddress
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import asyncssh

Options = Mapping[str, object]

_BEGIN = re.compile(r"-{4,5} ?BEGIN ([A-Z0-9 ]+?) ?-{4,5}")
# A host joins several people's files with `cat`, so the result may have no one encoding. Keys and options are
# ASCII, and read alike in all of them once NULs, byte-order marks and DOS's end-of-file mark are dropped.
_PADDING = re.compile(rb"\x00|\xef\xbb\xbf|\xff\xfe|\xfe\xff|\x1a")
_NO_BREAK_SPACE = re.compile(rb"\xc2?\xa0")  # in a key that was copied from a web page or a chat
_PRIVATE = "this is a private key. Its owner should make a new one, and send only the public half"

_FLAGS = "agent-forwarding port-forwarding x11-forwarding user-rc pty touch-required verify-required"
_OTHER_OPTIONS = "from expiry-time restrict command environment permitopen permitlisten tunnel"
# asyncssh accepts any other option without a word, so a misspelt restriction would restrict nothing.
KNOWN_OPTIONS = {"", *_OTHER_OPTIONS.split(), *(no + flag for flag in _FLAGS.split() for no in ("", "no-"))}
REFUSING_OPTIONS = {
    "no-pty": "its line allows no terminal, with no-pty or restrict",
    "command": "its line has the option 'command', which this game cannot honour",
}


@dataclass
class AuthorizedKey:
    """One entry of the file, with the number of the line at which it starts."""

    line: int
    text: str = ""  # in OpenSSH's form
    parsed: asyncssh.SSHAuthorizedKeys | None = None
    fault: str = ""  # why it could not be parsed, in which case it admits nobody

    def mentions(self, key: asyncssh.SSHKey) -> bool:
        """Return whether the entry has this key in it, even if it is faulty."""
        return key.export_public_key().decode().split()[1] in self.text


def parse_keys(data: bytes) -> list[AuthorizedKey]:
    """Parse a file of keys. An entry that cannot be read is returned with a `fault`, so this never raises."""
    bare = _NO_BREAK_SPACE.sub(b" ", _PADDING.sub(b"", data))
    lines = enumerate((re.sub(rb"[^\t -~]", b"_", line.strip()).decode() for line in bare.splitlines()), 1)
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


def _parse_line(number: int, line: str) -> AuthorizedKey:
    """Parse a line in OpenSSH's format: any options, the key, and any comment."""
    try:
        _check_exclusions(line)
        return AuthorizedKey(number, line, asyncssh.import_authorized_keys(line))
    except ValueError as error:
        fault = f"its options are faulty ({error})"
        if "No valid entries" in fault:
            fault = "this is not a whole public key on one line, or its options have a stray space"
        return AuthorizedKey(number, line, fault=fault)


def _check_exclusions(line: str) -> None:
    """Raise ValueError for a mistyped address after a ! in from=, which would otherwise keep nobody out."""
    for sources in re.findall(r'(?:^|,)from="([^"]*)"', line, re.IGNORECASE):
        for source in sources.split(","):
            if "!" in source and not re.fullmatch(r"!\S*[*?]\S*", source):
                ipaddress.ip_network(source.removeprefix("!"))


def _parse_block(number: int, kind: str, lines: Iterator[tuple[int, str]]) -> AuthorizedKey:
    """Parse a BEGIN ... END block, consuming `lines` up to its end. Only RFC 4716's kind is accepted."""
    block = [f"---- BEGIN {kind} ----"]
    for _, line in lines:
        if re.match(r"-+ ?END ", line):
            break
        block.append(line)
    else:
        return AuthorizedKey(number, fault="this block has no END line, and hides all that follows it")
    if "PRIVATE" in kind:
        return AuthorizedKey(number, fault=_PRIVATE)
    if kind != "SSH2 PUBLIC KEY":
        return AuthorizedKey(
            number, fault="this key is in PEM format. Convert it with ssh-keygen -i -m PKCS8"
        )
    try:
        key = asyncssh.import_public_key("\n".join([*filter(None, block), f"---- END {kind} ----\n"]))
    except ValueError:
        return AuthorizedKey(number, fault="this is not a whole public key")
    return _parse_line(number, key.export_public_key().decode())
