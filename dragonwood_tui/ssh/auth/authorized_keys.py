"""The host's file of public keys: OpenSSH's lines, and the blocks that PuTTY exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import asyncssh

from dragonwood_tui.ssh.auth.restrictions import MalformedOption, Restrictions, parse_options
from dragonwood_tui.support.files.reading import decode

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
