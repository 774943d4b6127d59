"""Invitations, and the keys that accepted them. The server and `dragonwood invite` share the one file."""

import hashlib
import hmac
import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Annotated

import filelock
import msgspec
import platformdirs
import tomli_w

from dragonwood_tui.config.settings import APP
from dragonwood_tui.ssh.limits import PORT
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.formats import load_file
from dragonwood_tui.support.locks import Lock
from dragonwood_tui.support.text import fold, printable, quoted, suggest
from dragonwood_tui.support.writing import write_atomically

FORMAT = 1
MAX_INVITATIONS = 500
CODE_LENGTH = 16  # of 5 bits each: too many to search for, so one fast hash keeps a code secret
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no I, L, O or U
_MISREADINGS = str.maketrans("OIL", "011")
_NAME = re.compile(r"\w[\w.-]{0,31}")  # it stands unquoted in a command, in a shell that we do not know
_LOCK_SECONDS = 2

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class Invitation(msgspec.Struct, omit_defaults=True):
    name: str
    expires: Moment
    code_hash: str = ""  # until it is accepted
    fingerprint: str = ""  # from then on
    accepted: Moment | None = None

    @property
    def open(self) -> bool:
        return bool(self.code_hash) and not self.fingerprint and _now() < self.expires


class ServerAddress(msgspec.Struct):
    """How the server was last started, if it ever was."""

    address: str = ""
    port: int = PORT
    fingerprint: str = ""
    admits_any_key: bool = False


class Register(msgspec.Struct):
    format: int
    invitations: list[Invitation] = []
    server: ServerAddress = msgspec.field(default_factory=ServerAddress)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def _hash(code: str) -> str:
    """The same whatever the letter case, the dashes and spaces, and the letters taken for digits."""
    bare = re.sub(r"[\W_]", "", fold(code)).upper().translate(_MISREADINGS)
    return hashlib.sha256(bare.encode()).hexdigest()


def data_folder(given: Path | None) -> Path:
    return (given or platformdirs.user_data_path(APP, appauthor=False) / "server").absolute()


class Invitations:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "invitations.toml"

    def read(self) -> Register:
        if not os.path.lexists(self.path):
            return Register(FORMAT)
        return load_file(self.path, Register, table="invitations", newest=FORMAT)

    @contextmanager
    def _editing(self) -> Iterator[Register]:
        folder, lock = self.path.parent, self.path.with_name(".invitations.lock")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with Lock(lock, timeout=_LOCK_SECONDS):
                _give_to_owner(lock)
                register = self.read()
                before = deepcopy(register)
                yield register
                if register != before:
                    tables = msgspec.to_builtins(register, builtin_types=[datetime])
                    write_atomically(self.path, tomli_w.dumps(tables), private=True)
                    _give_to_owner(self.path)
        except filelock.Timeout:
            raise Problem(f"Another Dragonwood is changing {self.path}. Try again.") from None
        except OSError as error:
            raise BadInput(f"Cannot write in {folder}: {cause(error)}. Check --data-dir.") from error

    def note_server(self, whereabouts: ServerAddress) -> None:
        with self._editing() as register:
            register.server = whereabouts

    def invite(self, name: str | None, hours: float) -> tuple[Invitation, str]:
        """A new invitation and its code, which is kept nowhere. It replaces an unused one of that name."""
        if name is not None and not _NAME.fullmatch(name):
            raise BadInput(
                f"{quoted(name)} cannot be a guest's name. Use up to 32 letters, digits, . _ or -."
            )
        letters = "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))
        code = "-".join(letters[at : at + 4] for at in range(0, CODE_LENGTH, 4))
        with self._editing() as register:
            kept = [each for each in register.invitations if each.fingerprint or each.open]
            taken = {fold(each.name) for each in kept}
            name = name or next(f"guest{n}" for n in count(1) if f"guest{n}" not in taken)
            kept = [each for each in kept if each.fingerprint or fold(each.name) != fold(name)]
            if len(kept) >= MAX_INVITATIONS:
                raise BadInput(f"There are {MAX_INVITATIONS} invitations, which is the limit. Withdraw one.")
            invitation = Invitation(name, _now() + timedelta(hours=hours), _hash(code))
            register.invitations = [*kept, invitation]
        return invitation, code

    def accept(self, code: str, fingerprint: str) -> bool:
        """Use up the open invitation that has this code, if one has, and admit the key."""
        wanted = _hash(code).encode()
        with self._editing() as register:
            for each in register.invitations:
                if each.open and hmac.compare_digest(each.code_hash.encode(), wanted):
                    each.code_hash, each.fingerprint, each.accepted = "", fingerprint, _now()
                    return True
        return False

    def withdraw(self, which: str) -> list[Invitation]:
        """Remove every invitation with this name, or the one with this fingerprint."""
        if not self.read().invitations:
            raise BadInput(f"There are no invitations in {self.path.parent}. Check --data-dir.")
        with self._editing() as register:
            everyone = register.invitations
            gone = [
                each for each in everyone if fold(each.name) == fold(which) or each.fingerprint == which != ""
            ]
            if not gone:
                names = [printable(each.name) for each in everyone]
                raise BadInput(f"There is no invitation for {quoted(which)}. {suggest(which, names)}")
            register.invitations = [each for each in everyone if each not in gone]
        return gone


def _give_to_owner(path: Path) -> None:
    """After `sudo dragonwood invite`, a service that runs as its own user must still read and lock these."""
    if sys.platform != "win32" and os.geteuid() == 0:
        with suppress(OSError):
            folder = path.parent.stat()
            os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)
