"""Invitations, and the keys that accepted them. The server and `dragonwood invite` share the one file."""

import hashlib
import hmac
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

import filelock
import msgspec
import tomli_w

from dragonwood_tui.ssh.data_folder import give_to_owner
from dragonwood_tui.ssh.limits import PORT
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.locks import Lock
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import fold, quoted

FORMAT = 1
MAX_INVITATIONS = 500
CODE_LENGTH = 16  # letters of 5 bits each; 80 bits cannot be guessed, so a fast hash is enough
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no I, L, O or U
_MISREADINGS = str.maketrans("OIL", "011")
_NAME = re.compile(r"\w[\w.-]{0,31}")  # safe without quotes in any shell, since it goes into an ssh command
_LOCK_SECONDS = 2

AwareDatetime = Annotated[datetime, msgspec.Meta(tz=True)]


class Invitation(msgspec.Struct, omit_defaults=True):
    """A code that the host gave to a friend, and later the key that the friend used it with."""

    name: str
    expires: AwareDatetime
    code_hash: str = ""  # until it is accepted
    fingerprint: str = ""  # of the key that accepted it
    accepted: AwareDatetime | None = None

    @property
    def is_open(self) -> bool:
        """Whether the code can still be used."""
        return bool(self.code_hash) and not self.fingerprint and _now() < self.expires


class ServerAddress(msgspec.Struct):
    """Where the server last listened, and with which host key, for `dragonwood invite` to print."""

    address: str = ""
    port: int = PORT
    fingerprint: str = ""
    admits_any_key: bool = False


class InvitationsFile(msgspec.Struct):
    """The contents of invitations.toml."""

    format: int
    invitations: list[Invitation] = []
    server: ServerAddress = msgspec.field(default_factory=ServerAddress)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _hash(code: str) -> str:
    """Hash a code, ignoring letter case, dashes and spaces, and reading O as 0 and I or L as 1."""
    bare = re.sub(r"[\W_]", "", fold(code)).upper().translate(_MISREADINGS)
    return hashlib.sha256(bare.encode()).hexdigest()


class InvitationStore:
    """Reads and changes the invitations in a server's data folder."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "invitations.toml"

    def read(self) -> InvitationsFile:
        """Return the file's contents, which are empty if there is no file yet."""
        if not os.path.lexists(self.path):
            return InvitationsFile(FORMAT)
        return load_file(self.path, InvitationsFile, table="invitations", newest=FORMAT)

    @contextmanager
    def _editing(self) -> Iterator[InvitationsFile]:
        """Lock the file and yield its contents, then write them back if they were changed."""
        folder, lock = self.path.parent, self.path.with_name(".invitations.lock")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with Lock(lock, timeout=_LOCK_SECONDS):
                give_to_owner(lock)
                contents = self.read()
                before = deepcopy(contents)
                yield contents
                if contents != before:
                    tables = msgspec.to_builtins(contents, builtin_types=[datetime])
                    write_atomically(self.path, tomli_w.dumps(tables), private=True)
                    give_to_owner(self.path)
        except filelock.Timeout:
            raise Problem(f"Another Dragonwood is changing {self.path}. Try again.") from None
        except OSError as error:
            raise BadInput(f"Cannot write in {folder}: {cause(error)}. Check --data-dir.") from error

    def record_server(self, server: ServerAddress) -> None:
        """Store the address of a server that has just started."""
        with self._editing() as contents:
            contents.server = server

    def invite(self, name: str, hours: float) -> tuple[Invitation, str]:
        """Make an invitation, and return it with its code. Only the code's hash is stored.

        It replaces an unused invitation of the same name.
        """
        if not _NAME.fullmatch(name):
            raise BadInput(
                f"{quoted(name)} cannot be a guest's name. Use up to 32 letters, digits, . _ or -."
            )
        letters = "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))
        code = "-".join(letters[at : at + 4] for at in range(0, CODE_LENGTH, 4))
        with self._editing() as contents:
            kept = [each for each in contents.invitations if each.fingerprint or each.is_open]
            kept = [each for each in kept if each.fingerprint or fold(each.name) != fold(name)]
            if len(kept) >= MAX_INVITATIONS:
                raise BadInput(f"There are {MAX_INVITATIONS} invitations, which is the limit. Withdraw one.")
            invitation = Invitation(name, _now() + timedelta(hours=hours), _hash(code))
            contents.invitations = [*kept, invitation]
        return invitation, code

    def accept(self, code: str, fingerprint: str) -> bool:
        """Use up the open invitation with this code, and admit the key. Returns whether there was one."""
        wanted = _hash(code).encode()
        with self._editing() as contents:
            for each in contents.invitations:
                if each.is_open and hmac.compare_digest(each.code_hash.encode(), wanted):
                    each.code_hash, each.fingerprint, each.accepted = "", fingerprint, _now()
                    return True
        return False

    def rename(self, old: str, new: str) -> None:
        """Put a person's invitations under their new name."""
        with self._editing() as contents:
            for each in contents.invitations:
                if fold(each.name) == fold(old):
                    each.name = new

    def withdraw(self, which: str) -> list[Invitation]:
        """Remove and return every invitation with this name, or the one with this fingerprint."""
        with self._editing() as contents:
            gone = [
                each
                for each in contents.invitations
                if fold(each.name) == fold(which) or (which and each.fingerprint == which)
            ]
            contents.invitations = [each for each in contents.invitations if each not in gone]
        return gone
