"""A server's people, their SSH keys, and the invitations that add keys. All are in people.toml.

A person may have several keys, and a key may serve several people, as a family's computer does. Only the
process that holds the data folder's lock writes the file, so look-ups use its copy in memory.
"""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from dragonwood_tui.ssh.limits import PORT, Limits
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Name
from dragonwood_tui.support.text import fold, numbered, printable, quoted, suggest

FORMAT = 2
CODE_LENGTH = 16  # letters of 5 bits each; 80 bits cannot be guessed, so a fast hash is enough
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no I, L, O or U
_MISREADINGS = str.maketrans("OIL", "011")

Time = Annotated[datetime, Meta(tz=True)]


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def new_code() -> str:
    """Make up an invitation's code."""
    letters = "".join(secrets.choice(_ALPHABET) for _ in range(CODE_LENGTH))
    return "-".join(letters[at : at + 4] for at in range(0, CODE_LENGTH, 4))


def letters_of(code: str) -> str:
    """Return a typed code in capitals, without dashes or spaces, and with O read as 0 and I or L as 1."""
    return re.sub(r"[\W_]", "", fold(code)).upper().translate(_MISREADINGS)


def hash_of(code: str) -> str:
    """Return the hash of a code, which is all that the server keeps of it."""
    return hashlib.sha256(letters_of(code).encode()).hexdigest()


class Key(Struct, omit_defaults=True):
    """An SSH key, as one person has used it. A time is None if it is not known."""

    fingerprint: str
    invited: bool = False  # if not, it gets in only while the server is open or the file of keys lists it
    first_used: Time | None = None
    last_used: Time | None = None


class Person(Struct, omit_defaults=True):
    """Someone who plays on this server. Their seats, saves and rating are under `id`, which never changes."""

    id: str
    name: Name
    keys: list[Key] = []

    def key(self, fingerprint: str) -> Key | None:
        """Return their key with this fingerprint, if they have one."""
        return next((key for key in self.keys if key.fingerprint == fingerprint), None)


class Invitation(Struct):
    """A code that adds a key to the person with this name, who is new unless the host said otherwise."""

    name: Name
    expires: Time
    code_hash: str

    @property
    def is_open(self) -> bool:
        """Whether the code can still be used."""
        return _now() < self.expires


class ServerAddress(Struct):
    """Where the server last listened, and with which host key, for an invitation to say."""

    address: str = ""
    port: int = PORT
    fingerprint: str = ""
    admits_any_key: bool = False


class PeopleFile(Struct):
    """The contents of people.toml."""

    format: int = FORMAT
    people: list[Person] = []
    invitations: list[Invitation] = []
    removed_ids: list[str] = []  # never given to anyone again, since finished games still refer to them
    barred_keys: list[str] = []  # only a new invitation lets one of these in
    server: ServerAddress = field(default_factory=ServerAddress)


def people_file(folder: Path) -> TomlFile[PeopleFile]:
    """Return the people.toml of a data folder."""
    path = folder / "people.toml"
    return TomlFile(path, PeopleFile, table="people", newest=FORMAT, limit=16 * MEGABYTE, private=True)


class People:
    """Looks up and changes a data folder's people. A change that cannot be written raises `Problem`.

    Each change loads the file again, so hold on to a person's id and not to their `Person`.
    """

    def __init__(self, folder: Path) -> None:
        self._file = people_file(folder)
        self.data = PeopleFile()

    def load(self) -> None:
        """Read the file, if there is one. Raises `BadInput` if it is damaged, and leaves it alone."""
        self.data = self._file.load()

    def __iter__(self) -> Iterator[Person]:
        return iter(self.data.people)

    def __len__(self) -> int:
        return len(self.data.people)

    def with_id(self, person_id: str) -> Person | None:
        """Return the person with this id."""
        return next((person for person in self if person.id == person_id), None)

    def with_key(self, fingerprint: str) -> list[Person]:
        """Return the people whom this key may log in as."""
        return [person for person in self if person.key(fingerprint)]

    def named(self, name: str) -> Person | None:
        """Return the person with this name, in any letter case."""
        return next((person for person in self if fold(person.name) == fold(name)), None)

    def find(self, name: str) -> Person:
        """Return the person with this name, or raise `BadInput` with the nearest one."""
        if person := self.named(name):
            return person
        names = [printable(person.name) for person in self]
        advice = suggest(name, names) if names else "Nobody has logged in yet."
        raise BadInput(f"Nobody here is called {quoted(name)}. {advice}")

    def is_invited(self, fingerprint: str) -> bool:
        """Return whether this key has used an invitation that still stands."""
        return any(key.invited and key.fingerprint == fingerprint for person in self for key in person.keys)

    @property
    def open_invitations(self) -> list[Invitation]:
        """The invitations whose codes can still be used."""
        return [each for each in self.data.invitations if each.is_open]

    def names(self, but: str = "") -> set[str]:
        """Return every name that a person has or an open invitation keeps, but for this one."""
        holders: list[Person | Invitation] = [*self, *self.open_invitations]
        return {each.name for each in holders if fold(each.name) != fold(but)}

    # Changes

    @contextmanager
    def _editing(self) -> Iterator[PeopleFile]:
        """Yield the file's contents to change, which the look-ups use too. If it fails, nothing changes."""
        before = self.data
        try:
            with self._file.edit() as self.data:
                yield self.data
        except BaseException:
            self.data = before
            raise

    def _new_person(self, fingerprint: str, name: str) -> Person:
        """List a person with no keys yet. Their id is made from the first key that they use."""
        taken = {*self.data.removed_ids, *(person.id for person in self)}
        person = Person(next(each for each in numbered(fingerprint) if each not in taken), name)
        self.data.people.append(person)
        return person

    def _drop_invitation(self, name: str) -> None:
        self.data.invitations = [each for each in self.data.invitations if fold(each.name) != fold(name)]

    def add(self, fingerprint: str, name: str) -> Person:
        """Add a person with this one key. The caller has checked that the name is free."""
        with self._editing():
            person = self._new_person(fingerprint, name)
            person.keys.append(Key(fingerprint, first_used=_now(), last_used=_now()))
        return person

    def note_login(self, person_id: str, fingerprint: str) -> None:
        """Record that a person has just used one of their keys."""
        with self._editing():
            if (person := self.with_id(person_id)) and (key := person.key(fingerprint)):
                key.last_used = _now()

    def record_server(self, server: ServerAddress) -> None:
        """Store the address of a server that has just started."""
        with self._editing() as data:
            data.server = server

    def invite(self, name: str, code_hash: str, hours: float) -> None:
        """Open an invitation, in place of any that has this name. The caller has checked the name."""
        with self._editing() as data:
            self._drop_invitation(name)
            if len(self.open_invitations) >= Limits.invitations:
                raise BadInput(
                    f"{Limits.invitations} invitations are open, which is the limit. Withdraw one."
                )
            invitation = Invitation(name, _now() + timedelta(hours=hours), code_hash)
            data.invitations = [*self.open_invitations, invitation]

    def accept(self, code: str, fingerprint: str) -> Person | None:
        """Use up the open invitation with this code, and return its person, who now has this key too."""
        wanted = hash_of(code).encode()
        found = [
            each for each in self.open_invitations if hmac.compare_digest(each.code_hash.encode(), wanted)
        ]
        if not found:
            return None
        with self._editing() as data:
            self._drop_invitation(name := found[0].name)
            person = self.named(name) or self._new_person(fingerprint, name)
            if not (key := person.key(fingerprint)):
                person.keys.append(key := Key(fingerprint, first_used=_now()))
            key.invited, key.last_used = True, _now()
            data.barred_keys = [each for each in data.barred_keys if each != fingerprint]
        return person

    def withdraw(self, name: str) -> None:
        """Cancel the invitation with this name, and take from that person the keys that were invited."""
        with self._editing():
            self._drop_invitation(name)
            if person := self.named(name):
                person.keys = [key for key in person.keys if not key.invited]

    def drop_key(self, fingerprint: str, *, bar: bool) -> None:
        """Take a key from everyone who has it, and perhaps bar it."""
        with self._editing() as data:
            for person in self:
                person.keys = [key for key in person.keys if key.fingerprint != fingerprint]
            if bar:
                data.barred_keys.append(fingerprint)

    def rename(self, old: str, new: str) -> None:
        """Change a person's name, on any invitation too. The caller has checked that it is free."""
        with self._editing() as data:
            self.find(old).name = new
            kept = [each for each in data.invitations if each.is_open or fold(each.name) != fold(new)]
            for invitation in kept:
                if fold(invitation.name) == fold(old):
                    invitation.name = new
            data.invitations = kept

    def remove(self, name: str) -> None:
        """Forget a person, which frees their name, and bar those of their keys that serve nobody else."""
        with self._editing() as data:
            data.people.remove(person := self.find(name))
            self._drop_invitation(name)
            data.removed_ids.append(person.id)
            data.barred_keys += [key.fingerprint for key in person.keys if not self.with_key(key.fingerprint)]
