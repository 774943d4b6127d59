"""A server's people: each has one id, one name, and any number of SSH keys.

Only the process that holds the data folder's lock writes the file, so it is read once and kept in memory.
"""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import tomli_w

from dragonwood_tui.ssh.invitations import Invitation
from dragonwood_tui.ssh.look_alikes import look_alike
from dragonwood_tui.support.errors import BadInput, Problem, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Name
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import fold, numbered, printable, quoted, suggest

FORMAT = 1


class Person(msgspec.Struct, omit_defaults=True):
    """Someone who plays on this server.

    Their seats, saves and rating are kept under `id`, which never changes. It is the fingerprint of their
    first key, and stays so if that key is withdrawn.
    """

    id: str
    name: Name
    keys: list[str] = []  # those that the keys file or an open server admitted
    invited_keys: list[str] = []  # these are theirs only while their invitations stand
    invited: bool = False  # whether the host has ever invited them under their name
    former_ids: list[str] = []  # of the people who turned out to be this person

    @property
    def all_keys(self) -> list[str]:
        """The fingerprints of every key that logs in as this person."""
        return [*self.keys, *self.invited_keys]


class PeopleFile(msgspec.Struct):
    """The contents of people.toml."""

    format: int
    people: list[Person] = []
    removed_ids: list[str] = []  # never given to anyone again, since finished games still refer to them
    barred_keys: list[str] = []  # only a new invitation lets one of these in


class People:
    """Looks up and changes the people in a data folder. A change that cannot be written is not made."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "people.toml"
        self._file = PeopleFile(FORMAT)

    def load(self) -> None:
        """Read the file, if there is one. Raises `BadInput` if it is damaged, and leaves it alone."""
        if os.path.lexists(self.path):
            self._file = load_file(self.path, PeopleFile, table="people", newest=FORMAT, limit=16 * MEGABYTE)

    def __iter__(self) -> Iterator[Person]:
        return iter(self._file.people)

    def __len__(self) -> int:
        return len(self._file.people)

    def with_id(self, person_id: str) -> Person | None:
        """Return the person whose id this is or was. A seat's `fingerprint` is such an id."""
        return next((person for person in self if person_id in (person.id, *person.former_ids)), None)

    def with_key(self, fingerprint: str) -> Person | None:
        """Return the person whom this key logs in as."""
        return next((person for person in self if fingerprint in person.all_keys), None)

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

    def resembling(self, name: str) -> list[Person]:
        """Return the people whose names this one could be taken for."""
        return [person for person in self if look_alike(person.name, name)]

    @property
    def removed_ids(self) -> list[str]:
        """The ids of the people whom the host has removed."""
        return self._file.removed_ids

    def is_barred(self, fingerprint: str) -> bool:
        """Return whether the host has removed this key."""
        return fingerprint in self._file.barred_keys

    # Changes

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """Write whatever the block changes. If that fails, undo it and raise `Problem`."""
        before = msgspec.to_builtins(self._file)
        yield
        if (after := msgspec.to_builtins(self._file)) != before:
            try:
                write_atomically(self.path, tomli_w.dumps(after), private=True)
            except OSError as error:
                self._file = msgspec.convert(before, PeopleFile)
                raise Problem(f"Cannot write {self.path}: {cause(error)}.") from error

    def _ids_in_use(self) -> set[str]:
        return {*self._file.removed_ids, *(each for who in self for each in (who.id, *who.former_ids))}

    def _new_person(self, fingerprint: str, name: str) -> Person:
        """List a person with no keys yet. A key that was once another's gets a numbered id."""
        taken = self._ids_in_use()
        person = Person(next(each for each in numbered(fingerprint) if each not in taken), name)
        self._file.people.append(person)
        return person

    def add(self, fingerprint: str, name: str) -> Person:
        """Add a person with this one key. The caller has checked that the name is free."""
        with self._editing():
            person = self._new_person(fingerprint, name)
            person.keys.append(fingerprint)
        return person

    def follow(self, invitations: Iterable[Invitation]) -> None:
        """Give each newly invited key to the person of its invitation's name, and drop withdrawn keys."""
        accepted = {each.fingerprint: each.name for each in invitations if each.fingerprint}
        if accepted.keys() == {key for person in self for key in person.invited_keys}:
            return
        with self._editing():
            for person in self:
                person.invited_keys = [key for key in person.invited_keys if key in accepted]
            for key, name in accepted.items():
                if not any(key in person.invited_keys for person in self):
                    self._give_invited_key(key, name)

    def _give_invited_key(self, key: str, name: str) -> None:
        """Give a key to the person with this name. If it was someone's only key, the two become one."""
        owner, earlier = self.named(name), self.with_key(key)
        # In a folder from before there were people, the key's games are under its own fingerprint.
        brought = [] if key in self._ids_in_use() else [key]
        if earlier:
            earlier.keys.remove(key)
        if earlier and earlier is not owner and not earlier.all_keys:
            if owner:
                self._file.people.remove(earlier)
                brought = [earlier.id, *earlier.former_ids]
            else:
                owner, earlier.name = earlier, name
        if owner:
            owner.former_ids += brought
        else:
            owner = self._new_person(key, name)
        owner.invited_keys.append(key)
        owner.invited = True
        self._file.barred_keys = [each for each in self._file.barred_keys if each != key]

    def recognise(self, names: Iterable[tuple[str, str]], reserved: Collection[str]) -> None:
        """Add the people that an older server knew only by a key, from pairs of a fingerprint and a name.

        Whoever comes first keeps a name. A look-alike of it, or of a `reserved` one, gets a number after it.
        """
        known = self._ids_in_use() | {key for person in self for key in person.all_keys}
        with self._editing():
            for key, name in names:
                if key not in known:
                    known.add(key)
                    taken = [*reserved, *(person.name for person in self)]
                    choices = numbered(name, " ")
                    free = next(own for own in choices if not any(look_alike(own, each) for each in taken))
                    self._new_person(key, free).keys.append(key)

    def rename(self, person: Person, name: str) -> None:
        """Change a person's name. The caller has checked that it is free."""
        with self._editing():
            person.name = name

    def remove(self, person: Person) -> None:
        """Forget a person, which frees their name, and bar their keys."""
        with self._editing():
            self._file.people.remove(person)
            self._file.removed_ids += [person.id, *person.former_ids]
            self._file.barred_keys += person.all_keys

    def bar(self, person: Person, fingerprint: str) -> None:
        """Take one key from a person, and bar it."""
        with self._editing():
            person.keys = [key for key in person.keys if key != fingerprint]
            person.invited_keys = [key for key in person.invited_keys if key != fingerprint]
            self._file.barred_keys.append(fingerprint)
