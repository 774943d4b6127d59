"""The host's chores. They work on a lobby: a running server's, or one that is opened just for them."""

from datetime import datetime
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from dragonwood_tui.ssh import log, names
from dragonwood_tui.ssh.lobby.hosted_table import HostedTable
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.people import Invitation, Person
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import (
    capitalised,
    fold,
    listed,
    local_time,
    plural,
    printable,
    quoted,
    suggest,
)
from dragonwood_tui.words.cast import shown_names

if TYPE_CHECKING:  # a command that finds the server stopped has no need of Textual or SSH
    from dragonwood_tui.ssh.session import GuestSession


class Chores:
    """Carries out the chores, one to each public method. Each returns a text, or raises `Problem`.

    `sessions` is None while the server is stopped.
    """

    def __init__(self, lobby: Lobby, sessions: "list[GuestSession] | None" = None) -> None:
        self.lobby = lobby
        self.people = lobby.people
        self.running = sessions is not None
        self.sessions = [] if sessions is None else sessions

    def status(self) -> str:
        """Describe the server, its people and their keys, the open invitations and the unfinished tables."""
        lobby, online = self.lobby, self.lobby.online
        state = f"running on port {self.people.data.server.port}" if self.running else "stopped"
        people = sorted(self.people, key=lambda person: (person.id not in online, fold(person.name)))
        rows = [
            [person.name, "online" if person.id in online else "offline", plural(len(person.keys), "key")]
            for person in people
        ]
        lines = [f"The server is {state}. Its data folder is {lobby.folder}", ""]
        lines.append("People" if people else "Nobody has logged in yet.")
        for person, row in zip(people, _columns(rows), strict=True):
            lines.append(row)
            for key in person.keys:
                lines.append(f"    {key.fingerprint}")
                lines.append(f"      first used {_time(key.first_used)}, last used {_time(key.last_used)}")
        if invitations := [_invitation_row(each) for each in self.people.open_invitations]:
            lines += ["", "Invitations", *_columns(invitations)]
        tables = [_table_row(table) for table in lobby.tables if not table.record.over]
        lines += ["", "Unfinished tables" if tables else "No table is unfinished.", *_columns(tables)]
        return "\n".join(lines)

    def say(self, text: str) -> str:
        """Show a line to everyone who is online. No guest can mute it, or write one like it."""
        text = f"From the host: {printable(text)}"
        for table in self.lobby.tables:
            if table.present or table.spectators:
                table.say(text)
        self.lobby.say(text)
        for session in self.sessions:
            session.announce(text)
        online = len(self.lobby.online)
        log.info("The host made an announcement to %s.", plural(online, "guest"))
        return (
            f"Told {plural(online, 'guest')}." if online else "Nobody is online. It is in the lobby's talk."
        )

    # Invitations

    def invite(self, name: str | None, code_hash: str, hours: int, same_person: bool) -> str:  # noqa: FBT001
        """Open an invitation, and return its name, which must not pass for another's by accident."""
        name = names.spare_name(self.people.names()) if name is None else name.strip()
        if same_person:
            name = self.people.find(name).name
        elif person := self.people.named(name):
            raise BadInput(
                f"{quoted(person.name)} already plays here. To invite them, add --same-person: whoever uses "
                "the code gets their seats and hands. For someone else, choose another name."
            )
        else:
            self._check_name(name, own=name)
        self.people.invite(name, code_hash, hours)
        _logged(f"invited {'another key of ' if same_person else ''}{name} for {plural(hours, 'hour')}")
        return name

    def list_invitations(self) -> str:
        """List the invitations that have not been used, and the keys that used the others."""
        rows = [_invitation_row(each) for each in self.people.data.invitations]
        for person in self.people:
            keys = [key for key in person.keys if key.invited]
            rows += [[person.name, f"admitted {_time(key.first_used)}  {key.fingerprint}"] for key in keys]
        return (
            "\n".join(_columns(rows, indent=""))
            or "Nobody is invited. To invite a friend: dragonwood invite NAME"
        )

    def withdraw(self, which: str) -> str:
        """Cancel a name's code and invited keys or, given a fingerprint, just that key."""
        people = self.people
        if people.is_invited(which):
            owners = listed(person.name for person in people.with_key(which))
            people.drop_key(which, bar=False)
            return self._finish(f"withdrew {owners}'s key {which}")
        standing = [(each.name, "code") for each in people.data.invitations]
        standing += [
            (each.name, f"key {key.fingerprint}") for each in people for key in each.keys if key.invited
        ]
        if not (gone := [f"{name}'s {what}" for name, what in standing if fold(name) == fold(which)]):
            advice = suggest(which, (name for name, _ in standing)) if standing else "Nobody is invited."
            raise BadInput(f"There is no invitation for {quoted(which)}. {advice}")
        people.withdraw(which)
        return "\n".join(self._finish(f"withdrew {each}") for each in gone)

    # People and tables

    def rename(self, old: str, new: str) -> str:
        """Change a person's name, at their tables and on the leaderboard too."""
        old, new = self.people.find(old).name, new.strip()
        self._check_name(new, own=old)
        self.people.rename(old, new)
        return f"{self._finish(f'renamed {old} to {new}')} They now log in as {names.user_name_for(new)}."

    def _check_name(self, name: str, own: str) -> None:
        if fault := names.form_fault(name) or names.taken_fault(name, self.people.names(but=own)):
            raise BadInput(f"{fault} Choose another.")

    def describe_removal(self, which: str) -> str:
        """Return the question to ask before `remove`."""
        if owners := self.people.with_key(which):
            return f"Refuse this key of {listed(person.name for person in owners)}'s from now on?"
        person = self.people.find(which)
        tables = [table.name for table in self.lobby.unfinished(person.id)]
        return (
            f"Remove {person.name} for good{f', and take their seat at {listed(tables)}' if tables else ''}?"
        )

    def remove(self, which: str) -> str:
        """Remove a person, given their name, or a key, given its fingerprint."""
        if owners := self.people.with_key(which):
            self.people.drop_key(which, bar=True)
            return self._finish(f"removed the key {which} from {listed(person.name for person in owners)}")
        person = self.people.find(which)
        tables = [table.name for table in self.lobby.unfinished(person.id)]
        self.people.remove(person.name)
        sentences = [self._finish(f"removed {person.name}"), self._keys_left(person)]
        if tables:
            sentences.append(f"They lost their seat at {listed(tables)}, which changes nobody's rating.")
        if (store := self.lobby.store_of(person.id)).names():
            sentences.append(f"Their private saves stay in {store.folder}")
        return " ".join(sentences)

    def _keys_left(self, removed: Person) -> str:
        """Say whether a removed person's keys still get in."""
        if sharing := {each.name for key in removed.keys for each in self.people.with_key(key.fingerprint)}:
            return f"A key of theirs still lets in {listed(sorted(sharing))}."
        return "Only a new invitation lets their keys in again."

    def close(self, name: str) -> str:
        """End a table with no result, and move its save to closed/."""
        table = self.lobby.find(name)
        news = f"The host closed the table {table.name}."
        there = [*table.spectators, *(table.record.seats[seat].person_id for seat in table.present)]
        kept = self.lobby.set_aside(table)
        self.lobby.say(news)
        for session in self.sessions:
            if session.person.id in there:
                session.announce(news)
        result = "" if table.record.over else " It counts for nobody."
        return f"{_logged(f'closed {table.name}')}{result} Its save is now {kept}"

    def _finish(self, act: str) -> str:
        """Log a change to the people, apply it to their sessions and games, and return it as a sentence."""
        sentence = _logged(act)
        for session in self.sessions:
            session.follow(self.people)
        self.lobby.follow_people()
        return sentence


def _logged(act: str) -> str:
    log.info("The host %s.", printable(act))
    return f"{capitalised(act)}."


def _table_row(table: HostedTable) -> list[str]:
    """Return a table's name, its players, and what it has been waiting for since when."""
    awaited = table.awaited_names if table.vacancies else shown_names(table.record)[table.game.actor]
    since = local_time(table.record.saved)
    turn = f"turn {table.game.turns + 1}"
    return [table.name, ", ".join(table.player_names), turn, f"waiting for {awaited} since {since}"]


def _invitation_row(invitation: Invitation) -> list[str]:
    state = "open until" if invitation.is_open else "expired"
    return [invitation.name, f"{state} {_time(invitation.expires)}"]


def _time(moment: datetime | None) -> str:
    return local_time(moment.timestamp()) if moment else "(not known)"


def _columns(rows: list[list[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [f"{indent}{'  '.join(map(set_cell_size, row, widths))}".rstrip() for row in rows]
