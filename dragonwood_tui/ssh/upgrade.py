"""Turns a data folder of 1.1.0 or 1.2.0 into today's. Nothing else knows of older servers.

1.1.0 had no people.toml: it kept games under each key's fingerprint, and invited keys in invitations.toml.
1.2.0 added people, and joined the keys that were invited under one name.

Each step is safe to interrupt and to repeat. people.toml is written last, which marks the folder as done.
"""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w
from msgspec import Struct, field

from dragonwood_tui.ssh.data_folder import guest_store, load_table
from dragonwood_tui.ssh.lobby.hosted_table import Notes, notes_file
from dragonwood_tui.ssh.lobby.leaderboard import RatedPlayer, ratings_file
from dragonwood_tui.ssh.names import look_alike
from dragonwood_tui.ssh.people import Invitation, Key, PeopleFile, Person, ServerAddress, Time, people_file
from dragonwood_tui.support.errors import BadInput, trying_to
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.files.schema import Name, NewerFormat, Toml, convert
from dragonwood_tui.support.files.writing import replace_file, write_atomically
from dragonwood_tui.support.text import fold, numbered
from saves.outcome import Unrated
from saves.record import Record
from saves.store import SaveFile, Store

_LISTS = ("counted", "dailies", "games", "positions")  # in a profile or a notebook


class _OldInvitation(Struct):
    name: Name
    expires: Time
    code_hash: str = ""  # until it was accepted
    fingerprint: str = ""  # of the key that accepted it
    accepted: Time | None = None


class _OldInvitations(Struct):
    format: int = 1
    invitations: list[_OldInvitation] = []
    server: ServerAddress = field(default_factory=ServerAddress)


class _OldPerson(Struct):
    id: str
    name: Name
    keys: list[str] = []
    invited_keys: list[str] = []  # these were theirs only while their invitations stood
    invited: bool = False
    former_ids: list[str] = []  # whose games are theirs


class _OldPeople(Struct):
    format: int = 1
    people: list[_OldPerson] = []
    removed_ids: list[str] = []
    barred_keys: list[str] = []


def upgrade_folder(folder: Path) -> None:
    """Bring a data folder up to date. The caller holds its lock. Raises `Problem` for a faulty file."""
    file, invitations_path = people_file(folder), folder / "invitations.toml"
    old, invited = _OldPeople(), _OldInvitations()
    try:
        if os.path.lexists(file.path):
            old = load_file(file.path, _OldPeople, table="people", newest=1, limit=16 * MEGABYTE)
    except NewerFormat:  # so it is today's, or else loading it will say that it is newer still
        with suppress(OSError):
            invitations_path.unlink()
        return
    if os.path.lexists(invitations_path):
        invited = load_file(invitations_path, _OldInvitations, table="invitations", newest=1)
    with trying_to(f"upgrade {folder}"):
        upgraded = _people_of(folder, old, invited)
        for saves in (folder / "tables", folder / "closed", *folder.glob("guests/*")):
            Store(saves).make_private()
        file.write(upgraded)
        invitations_path.unlink(missing_ok=True)


def _people_of(folder: Path, old: _OldPeople, invited: _OldInvitations) -> PeopleFile:
    """Work out today's people, and put each one's seats, rating and saves under their one id."""
    unused = [
        Invitation(each.name, each.expires, each.code_hash) for each in invited.invitations if each.code_hash
    ]
    data = PeopleFile(invitations=unused, removed_ids=old.removed_ids, server=invited.server)
    data.people = [Person(each.id, each.name, [Key(key) for key in each.keys]) for each in old.people]
    owners = {former: each.id for each in old.people for former in each.former_ids}  # ids, by former id
    for invitation in invited.invitations:
        if invitation.fingerprint:
            _give_invited_key(data, owners, invitation)
    data.barred_keys = [key for key in old.barred_keys if not any(each.key(key) for each in data.people)]

    tables: dict[Path, Record] = {}
    for entry in reversed(Store(folder / "tables").entries()):  # the oldest had their names first
        with suppress(BadInput):  # the lobby reports it
            tables[entry.path] = load_table(entry.path)
    with ratings_file(folder).edit() as ratings:
        names = [(player.key, player.name) for player in ratings.leaders]
        ratings.leaders = _one_rating_each(ratings.leaders, owners)
    names += [(seat.person_id, seat.name) for record in tables.values() for seat in record.seats]
    for person_id, name in names:  # 1.1.0 knew whoever was not invited only by their key
        if person_id and person_id not in _ids(data, owners):
            data.people.append(Person(person_id, _free_name(data, name), [Key(person_id)]))
    for path, record in tables.items():
        _reseat(path, record, data, owners)
        _upgrade_notes(path, record)
    for former, owner in owners.items():
        _move_folder(guest_store(folder, former), guest_store(folder, owner))
    return data


def _ids(data: PeopleFile, owners: dict[str, str]) -> set[str]:
    return {*data.removed_ids, *owners, *(person.id for person in data.people)}


def _free_name(data: PeopleFile, name: str) -> str:
    """Return the name, with a number after it if it could be taken for another's."""
    taken = [person.name for person in data.people] + [each.name for each in data.invitations if each.is_open]
    return next(own for own in numbered(name, " ") if not any(look_alike(own, each) for each in taken))


def _give_invited_key(data: PeopleFile, owners: dict[str, str], invitation: _OldInvitation) -> None:
    """Give a key to the person of its invitation's name, with any games that are under its fingerprint."""
    key, ids = invitation.fingerprint, _ids(data, owners)
    person = next((each for each in data.people if fold(each.name) == fold(invitation.name)), None)
    if person is None:
        person = Person(next(each for each in numbered(key) if each not in ids), invitation.name)
        data.people.append(person)
    elif key not in ids:
        owners[key] = person.id
    person.keys = [each for each in person.keys if each.fingerprint != key]
    person.keys.append(Key(key, invited=True, first_used=invitation.accepted))


def _one_rating_each(leaders: list[RatedPlayer], owners: dict[str, str]) -> list[RatedPlayer]:
    """Of two ratings that are one person's, keep the one with more games."""
    kept: dict[str, RatedPlayer] = {}
    for player in leaders:
        player.key = owners.get(player.key, player.key)
        if player.key not in kept or player.games > kept[player.key].games:
            kept[player.key] = player
    return list(kept.values())


def _reseat(path: Path, record: Record, data: PeopleFile, owners: dict[str, str]) -> None:
    """Put each seat under its person's id.

    Someone whose two keys sat at one table plays the second seat as a person of its own, such as "ann 2".
    """
    before, people = list(record.seats), {person.id: person for person in data.people}
    for index, seat in enumerate(before):
        own, kept_for = (owners.get(each, each) for each in (seat.person_id, seat.kept_for))
        earlier = [owners.get(each.person_id, each.person_id) for each in before[:index]]
        if own in people and own in earlier:
            first, own = people[own], f"{own}/{earlier.count(own) + 1}"
            if not record.over:  # they see both hands
                record.unrated = Unrated.HELPED
            if own not in people:
                keys = [Key(key.fingerprint, key.invited) for key in first.keys]
                data.people.append(Person(own, _free_name(data, first.name), keys))
        record.seats[index] = replace(seat, person_id=own, kept_for=kept_for)
    if record.seats != before:
        with SaveFile(path) as file:
            file.write(record, keep_time=True)


def _upgrade_notes(save: Path, record: Record) -> None:
    """Rewrite a table's notes. The old ones knew of one kind of news, and a visit restarted a turn's days."""

    def from_format_1(tables: Toml, _format: int) -> Toml:
        seats = convert(tables.get("seats", []), list[Toml], save)
        for index, seat in enumerate(seats):
            seat["told"] = ["ended", *(["invitation", "turn"] if seat.get("told") else [])]
            if index == record.game.actor:
                seat.setdefault("waited_since", record.saved)
        return tables | {"seats": seats}

    file = replace(notes_file(save), upgrade=from_format_1)
    with suppress(BadInput):  # the lobby reports a damaged file
        if (notes := file.load()) != Notes():
            file.write(notes)


def _move_folder(source: Store, target: Store) -> None:
    """Move one key's private saves to its person, and add its record and its practice to theirs."""
    if not source.folder.is_dir():
        return
    target.folder.mkdir(mode=0o700, exist_ok=True)
    for name in (".profile", ".notebook"):
        theirs, own = source.folder / name, target.folder / name
        if theirs.exists() and own.exists():
            with suppress(BadInput, KeyError, TypeError):  # a damaged one stays where it is
                tables = _added(*(parse_toml(read_text(path), path) for path in (own, theirs)))
                write_atomically(own, tomli_w.dumps(tables), private=True)
                theirs.unlink()
        elif theirs.exists():
            replace_file(theirs, own)
    for name in source.names_in_use():
        new = target.free_name(name) if fold(name) in map(fold, target.names_in_use()) else name
        for ending in (".toml", ".toml.bak"):  # if this is interrupted, the backup follows as a spare copy
            with suppress(FileNotFoundError):
                replace_file(source.folder / f"{name}{ending}", target.folder / f"{new}{ending}")


def _added(own: Toml, theirs: Toml) -> Toml:
    """Add the tables of one profile or notebook to another's, unless an earlier attempt did."""
    new = {key: [each for each in theirs.get(key, []) if each not in own.get(key, [])] for key in _LISTS}
    if new["counted"]:
        for bot, results in theirs.get("record", {}).items():
            sums: dict[str, Any] = own.setdefault("record", {}).setdefault(bot, {})
            sums |= {kind: sums.get(kind, 0) + number for kind, number in results.items()}
        for key in theirs.keys() & {"rated", "rated_games"}:
            own[key] = own[key] + theirs[key] if key in own else theirs[key]
    return own | {key: [*own.get(key, []), *more] for key, more in new.items() if more}
