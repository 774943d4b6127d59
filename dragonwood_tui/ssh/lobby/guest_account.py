"""What a guest can reach: their own saves, and the lobby. Nothing of the host's."""

import os
import time
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from dragonwood_tui.config.settings import GameSettings
from dragonwood_tui.play.account import Account, UiOverrides
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.lobby.hosted_table import AGENDA, HostedTable, News, Said, result_of
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.text import listed, printable
from saves.record import Record, Seat
from saves.store import Damaged, SaveFile

Room = Lobby | HostedTable  # where guests talk
_NAMED = 3  # tables of each kind in the summary of an agenda
_MARKS_PER_LETTER = 3  # more can be stacked to write over the lines above and below


class GuestAccount(Account):
    """A guest's settings, saves and view of the lobby.

    `person_id` is their id in `lobby.people`, which is the same whichever of their keys logged in.
    """

    settings = (*Account.settings, "bell", "title")
    may_run_tournaments = False  # they use the host's files and processors

    def __init__(self, lobby: Lobby, person_id: str, name: str, overrides: UiOverrides) -> None:
        config = replace(lobby.config.for_guests(), game=GameSettings(variants=lobby.config.game.variants))
        super().__init__(config, lobby.store_of(person_id), overrides, Seat(name, person_id=person_id))
        self.lobby = lobby
        self.person_id = person_id
        self.muted = lobby.muted[person_id]
        self.offload = lobby.offload
        self.analyst = lobby.analyst

    def rename(self, name: str) -> None:
        """Go by a new name, which the host has given."""
        if name != (old := self.player):
            self.player = self.lobby.online[self.person_id] = name
            self.profile.owner = Seat(name, person_id=self.person_id)
            for table in self.lobby.tables:
                if self.person_id in table.spectators:
                    table.spectators[self.person_id] = name
            self.lobby.say(f"{old} is now called {name}.")

    def _table(self, record: Record, file: SaveFile) -> Table:
        table = super()._table(record, file)
        table.on_finish = self._finish_private
        return table

    def _finish_private(self, record: Record) -> None:
        log.info("%s", printable(f"A private game of {self.player}'s ended: {result_of(record)}."))
        self.profile.count(record)

    def start(self, record: Record, name: str | None = None) -> Table:
        """Start a private game, unless the guest has reached the limit on saves."""
        if len(self.store.names()) >= (limit := self.lobby.limits.saves_per_person):
            raise BadInput(f"You have {limit} saves here, which is the limit. Delete one under Load.")
        return super().start(record, name)

    def last_game(self) -> Table | None:
        """The unfinished game, shared or private, that this guest played in last."""
        tables = self.lobby.unfinished(self.person_id)
        shared = max(tables, key=lambda table: table.record.saved, default=None)
        private = self.store.latest()
        if private and private.summary and (shared is None or private.saved > shared.record.saved):
            return self.resume(private.path)
        return shared

    def finished_games(self, name: str) -> list[tuple[Record, int]]:
        """Return the guest's finished games, the shared ones first, each with their seat."""
        tables = [table for table in reversed(self.lobby.tables) if table.record.over]
        shared = [(table.record, seat) for table in tables for seat in table.seats_of(self.person_id)]
        return shared + super().finished_games(name)

    def portraits_in(self, record: Record) -> dict[int, str]:
        """Return the portraits of a game's people, by seat, each from its own guest's profile."""
        portraits = super().portraits_in(record)
        for index, seat in enumerate(record.seats):
            if seat.person_id:
                portraits[index] = self.lobby.profile_of(seat).player(seat.name).portrait
        return portraits

    def explain(self, problem: Exception | str) -> str:
        """Put a problem into words, without the server's paths or a command that only it could run."""
        text = problem.offer if isinstance(problem, Damaged) else cause(problem)
        for folder in (self.store.folder, self.lobby.store.folder):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "this server")
        return text

    # The tables that want this guest's attention

    def agenda(self) -> dict[HostedTable, News]:
        """Return those tables, each with the reason: the most pressing first, then the longest waiting."""
        calls = [(table, news) for table in self.lobby.tables if (news := table.calls_for(self.person_id))]
        return dict(sorted(calls, key=lambda call: (AGENDA.index(call[1]), call[0].record.saved)))

    def next_table(self, current: HostedTable | None = None) -> HostedTable | None:
        """Return the table to go to from this one, going round the agenda, or None if there is no other."""
        tables = list(self.agenda())
        if current and current in tables:
            place = tables.index(current)
            tables = tables[place + 1 :] + tables[:place]
        return next(iter(tables), None)

    def agenda_summary(self, current: HostedTable | None = None) -> str:
        """Name the agenda's tables, other than the current one, or return "" if there are none."""
        agenda, sentences = self.agenda(), []
        waiting = "Also waiting for you" if current and agenda.get(current) == "turn" else "Waiting for you"
        for kind, heading in zip(AGENDA, (waiting, "Invitations", "Ended"), strict=True):
            if names := [table.name for table in agenda if agenda[table] == kind and table is not current]:
                more = [f"{len(names) - _NAMED} more"] if names[_NAMED:] else []
                sentences.append(f"{heading}: {listed(names[:_NAMED] + more)}.")
        return " ".join(sentences)

    # Talk

    def say(self, room: Room, speaker: str, text: str) -> None:
        """Send a message under the name `speaker`. Raises `BadInput` if it is too long, or comes too soon."""
        if len(text := _tidied(text)) > self.lobby.limits.talk_length:
            raise BadInput(f"Not sent: the limit is {self.lobby.limits.talk_length} characters.")
        if text:
            self.count_message()
            room.say(f"{speaker} says: {text}", self.person_id)

    def count_message(self) -> None:
        """Count one message or offer against the limit on their rate."""
        now, limits = time.monotonic(), self.lobby.limits
        refilled = max(now, self.lobby.refilled_at[self.person_id]) + limits.talk_seconds
        if refilled - now > limits.talk_burst * limits.talk_seconds:
            raise BadInput(
                f"Not sent: after {limits.talk_burst} at once, the limit is one in {limits.talk_seconds:g} s."
            )
        self.lobby.refilled_at[self.person_id] = refilled

    def heard(self, talk: Iterable[Said]) -> list[Said]:
        """Return these messages, less those from anyone whom this guest has muted."""
        return [said for said in talk if said.by not in self.muted]

    def mutes(self, names: Mapping[str, str]) -> dict[Callable[[], None], str]:
        """Return a menu entry for each other guest in `names`: what mutes or unmutes them, and its label."""
        entries: dict[Callable[[], None], str] = {}
        for who, name in names.items():
            if who in self.muted:
                entries[partial(self.muted.discard, who)] = f"Unmute {name}"
            elif who != self.person_id:
                entries[partial(self.muted.add, who)] = f"Mute {name}"
        return entries


def _tidied(text: str) -> str:
    """Reduce text to one printable line, with few combining marks on each letter."""
    kept, marks = [], 0
    for character in printable(" ".join(text.split())):
        marks = marks + 1 if unicodedata.category(character) in ("Mn", "Me") else 0
        if marks <= _MARKS_PER_LETTER:
            kept.append(character)
    return "".join(kept)
