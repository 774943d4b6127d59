"""The host's chores. They work on a lobby: a running server's, or one that is opened just for them."""

import logging
from collections.abc import Collection
from typing import Protocol

from rich.cells import cell_len, set_cell_size

from dragonwood_tui.ssh import names
from dragonwood_tui.ssh.invitations import InvitationStore
from dragonwood_tui.ssh.lobby.hosted_table import HostedTable
from dragonwood_tui.ssh.lobby.reconciling import reconcile
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.people import Person
from dragonwood_tui.support.errors import BadInput, Problem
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
from saves.store import Store

log = logging.getLogger("dragonwood")


class Sessions(Protocol):
    """What the chores need of a running server."""

    def announce(self, text: str) -> None:
        """Show a line to everyone who is online."""

    def tell(self, person_ids: Collection[str], text: str) -> None:
        """Show a line to any of these people who cannot see it in the talk of the lobby or a table."""

    def update_sessions(self) -> None:
        """End or rename sessions, after the people have changed."""


class Chores:
    """Carries out the chores. Each returns what to print, or raises `Problem`.

    There are no `sessions` while the server is stopped.
    """

    def __init__(self, lobby: Lobby, sessions: Sessions | None = None) -> None:
        self.lobby = lobby
        self.sessions = sessions
        self.invitations = InvitationStore(lobby.folder)

    def carry_out(self, chore: str, arguments: list[str]) -> str:
        """Carry out a chore that is given by the name of its command."""
        self.lobby.people.follow(self.invitations.read().invitations)  # a key may just have been withdrawn
        match chore, arguments:
            case "status", []:
                return self.status()
            case "say", [text]:
                return self.say(text)
            case "rename", [old, new]:
                return self.rename(old, new)
            case "remove", [which]:
                return self.remove(which)
            case "close", [table]:
                return self.close(table)
        raise Problem(f"The running server does not know {quoted(chore)}. Restart it.")

    def status(self) -> str:
        """Describe the server, its people and its unfinished tables."""
        lobby, online = self.lobby, self.lobby.guests.online
        state = f"running on port {self.invitations.read().server.port}" if self.sessions else "stopped"
        people = [
            [person.name, "online" if person.id in online else "offline", plural(len(person.all_keys), "key")]
            for person in sorted(
                lobby.people, key=lambda person: (person.id not in online, fold(person.name))
            )
        ]
        tables = [_table_row(table) for table in lobby.tables if not table.record.over]
        lines = [f"The server is {state}. Its data folder is {lobby.folder}", ""]
        lines += ["People", *_columns(people), ""] if people else ["Nobody has logged in yet.", ""]
        lines += ["Unfinished tables", *_columns(tables)] if tables else ["No table is unfinished."]
        return "\n".join(lines)

    def say(self, text: str) -> str:
        """Show a line to everyone who is online. No guest can mute it, or write one like it."""
        assert self.sessions  # with no server, the request waits for one
        self.sessions.announce(f"From the host: {printable(text)}")
        online = len(self.lobby.guests.online)
        log.info("The host made an announcement to %s.", plural(online, "guest"))
        return (
            f"Told {plural(online, 'guest')}." if online else "Nobody is online. It is in the lobby's talk."
        )

    def rename(self, old: str, new: str) -> str:
        """Change a person's name, at their tables and on the leaderboard too."""
        people, new = self.lobby.people, new.strip()
        person, invitations = people.find(old), self.invitations.read().invitations
        if fault := names.form_fault(new) or names.taken_fault(new, people, invitations, person):
            raise BadInput(f"{fault} Choose another.")
        old = person.name
        self.invitations.rename(old, new)
        people.rename(person, new)
        return self._finish(f"renamed {old} to {new}")

    def remove(self, which: str) -> str:
        """Remove a person, given their name, or one of their keys, given its fingerprint."""
        people = self.lobby.people
        if person := people.with_key(which):
            self.invitations.withdraw(which)
            people.bar(person, which)
            return self._finish(f"removed the key {which} from {person.name}")
        person = people.find(which)
        aftermath = self._aftermath(person)
        self.invitations.withdraw(person.name)
        people.remove(person)
        return f"{self._finish(f'removed {person.name}')} {aftermath}"

    def _aftermath(self, person: Person) -> str:
        """Say what removing this person does to their games."""
        tables = [each.name for each in self.lobby.unfinished(person.id)]
        store = self.lobby.store_of(person.id)
        seats = f" They gave up their seat at {listed(tables)}." if tables else ""
        saves = f" Their private saves stay in {store.folder}" if store.names() else ""
        return f"Only a new invitation lets their keys in again.{seats}{saves}"

    def close(self, name: str) -> str:
        """End a table with no result, and move its save to closed/."""
        try:
            table = self.lobby.find(name)
        except BadInput:
            unfinished = [each.name for each in self.lobby.tables if not each.record.over]
            advice = suggest(name, unfinished) if unfinished else "No table is unfinished."
            raise BadInput(f"There is no table {quoted(name)}. {advice}") from None
        closed = Store(self.lobby.folder / "closed")
        kept = closed.folder / f"{closed.add(table.record, closed.free_name(table.name))}.toml"
        news = f"The host closed the table {table.name}."
        there = [*table.spectators, *(table.record.seats[seat].person_id for seat in table.present)]
        self.lobby.dissolve(table)
        self.lobby.room.add("", news)
        if self.sessions:
            self.sessions.tell(there, news)
        result = "" if table.record.over else " It counts for nobody."
        return f"{_logged(f'closed {table.name}')}{result} Its save is now {kept}"

    def _finish(self, act: str) -> str:
        """Log a change to the people, apply it to their sessions and games, and return it as a sentence."""
        sentence = _logged(act)
        if self.sessions:
            self.sessions.update_sessions()
        reconcile(self.lobby)
        return sentence


def _logged(act: str) -> str:
    log.info("The host %s.", printable(act))
    return f"{capitalised(act)}."


def _table_row(table: HostedTable) -> list[str]:
    """Return a table's name, its players, and what it has been waiting for since when."""
    awaited = table.awaited_names if table.vacancies else shown_names(table.record)[table.game.actor]
    since = local_time(table.record.saved)
    turn = f"turn {table.game.turns + 1}"
    return [table.name, ", ".join(table.seated_names), turn, f"waiting for {awaited} since {since}"]


def _columns(rows: list[list[str]]) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [f"  {'  '.join(map(set_cell_size, row, widths))}".rstrip() for row in rows]
