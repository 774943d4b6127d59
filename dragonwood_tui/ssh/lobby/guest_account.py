"""What a guest can reach: their own saves, and the lobby. Nothing of the host's."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from dragonwood_tui.config.settings import GameSettings
from dragonwood_tui.play.account import Account, UiOverrides
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.ssh.lobby.shared_tables import Agenda, Lobby, result_of
from dragonwood_tui.ssh.lobby.talk import ChatMessage, ChatRoom
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.text import printable
from saves.record import Record, Seat
from saves.store import Damaged, SaveFile

log = logging.getLogger("dragonwood")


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
        self.offload = lobby.offload
        self.analyst = lobby.analyst

    def rename(self, name: str) -> None:
        """Go by a new name, which the host has given."""
        if name != (old := self.player):
            self.player = self.lobby.guests.online[self.person_id] = name
            self.profile.owner = Seat(name, person_id=self.person_id)
            for table in self.lobby.tables:
                if self.person_id in table.spectators:
                    table.spectators[self.person_id] = name
            self.lobby.room.add("", f"{old} is now called {name}.")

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
        shared = max(
            self.lobby.unfinished(self.person_id), key=lambda table: table.record.saved, default=None
        )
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
        guests = {index: seat for index, seat in enumerate(record.seats) if seat.person_id}
        chosen = {
            index: self.lobby.profile_of(seat).player(seat.name).portrait for index, seat in guests.items()
        }
        return super().portraits_in(record) | chosen

    def agenda(self) -> Agenda:
        """Return the shared tables that want this guest's attention."""
        return self.lobby.agenda(self.person_id)

    def say(self, room: ChatRoom, speaker: str, text: str) -> None:
        """Send a message to a room, under the name `speaker`."""
        self.lobby.guests.say(room, self.person_id, speaker, text)

    def heard(self, messages: Iterable[ChatMessage]) -> list[ChatMessage]:
        """Return these messages, less those from anyone whom this guest has muted."""
        muted = self.lobby.guests.muted.get(self.person_id, ())
        return [message for message in messages if message.person_id not in muted]

    def mutes(self, names: Mapping[str, str]) -> dict[Callable[[], None], str]:
        """Return a menu entry for each other guest in `names`: what toggles their muting, and its label."""
        guests = self.lobby.guests
        muted = guests.muted[self.person_id]
        toggle = partial(guests.toggle_mute, self.person_id)
        return {
            partial(toggle, who): f"{'Unmute' if who in muted else 'Mute'} {name}"
            for who, name in names.items()
            if who != self.person_id
        }

    def explain(self, problem: Exception | str) -> str:
        """Put a problem into words, without the server's paths or a command that only it could run."""
        if isinstance(problem, Damaged):
            problem = problem.offer
        text = cause(problem) if isinstance(problem, OSError) else str(problem)
        for folder in (self.store.folder, self.lobby.store.folder):
            text = text.replace(f"{folder}{os.sep}", "").replace(str(folder), "this server")
        return text
