"""The shared tables: who may open, join or leave one."""

import asyncio
import hashlib
import logging
from collections.abc import Callable
from contextvars import Context
from pathlib import Path

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.bots import Bots, Offload
from dragonwood_tui.play.notices import Notice
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.table import HostedTable
from dragonwood_tui.support.errors import BadInput, Problem
from saves.profile import Profile
from saves.record import Record, Seat
from saves.store import Damaged, SaveFile, Store, load, restore_backup

log = logging.getLogger("dragonwood")
FINISHED_KEPT = 20  # listed, so that a player who dropped out can still see how it ended


class Lobby:
    def __init__(self, folder: Path, config: Config, limits: Limits, offload: Offload) -> None:
        self.folder = folder
        self.store = Store(folder / "tables")
        self.config = config
        self.limits = limits
        self.offload = offload
        self.tables: list[HostedTable] = []
        self.watchers: set[Callable[[], None]] = set()
        self._bots: dict[HostedTable, asyncio.Task[None]] = {}
        self._rematches: dict[HostedTable, HostedTable] = {}

    def store_of(self, fingerprint: str) -> Store:
        """A guest's private saves."""
        return Store(self.folder / "guests" / hashlib.sha256(fingerprint.encode()).hexdigest()[:32])

    def reopen(self) -> None:
        """Take up the tables that were here when the server last stopped."""
        entries = self.store.entries()
        old = [entry for entry in entries if entry.summary and entry.summary.finished][FINISHED_KEPT:]
        for entry in reversed([entry for entry in entries if entry not in old]):
            try:
                try:
                    record = load(entry.path)
                except Damaged:
                    log.warning(
                        "%s was damaged; the damaged file is %s.", entry.path, restore_backup(entry.path)
                    )
                    record = load(entry.path)
                self._host(record, SaveFile(entry.path))
            except (Problem, OSError) as error:
                log.warning("A table stays closed: %s", error)

    def _host(self, record: Record, file: SaveFile) -> HostedTable:
        bots = Bots(self.config.tournament.time_limit, self.offload)
        table = HostedTable(record, file, bots, self.config.ui.speed, self.limits.away_seconds)
        table.on_finish = self._count
        table.watchers.add(self._announce)
        self.tables.append(table)
        # The caller's context holds the app of the guest who opens the table, which the table outlives.
        self._bots[table] = asyncio.create_task(self._run_bots(table), context=Context())
        for finished in [each for each in self.tables if each.record.over][:-FINISHED_KEPT]:
            self._close(finished)
        return table

    async def _run_bots(self, table: HostedTable) -> None:
        while True:
            try:
                await table.run_bots()
            except Exception:  # one table's trouble, such as a killed worker, must not be the server's
                log.exception("A bot failed at %s; it will try again.", table.name)
                await asyncio.sleep(5)

    def _announce(self, notice: Notice | None = None) -> None:
        for watcher in list(self.watchers):
            watcher()

    def _close(self, table: HostedTable) -> None:
        self.tables.remove(table)
        self._bots.pop(table).cancel()
        self._rematches.pop(table, None)
        table.close()

    def close(self) -> None:
        for table in list(self.tables):
            self._close(table)

    def _count(self, record: Record) -> None:
        for seat in record.people:
            Profile(self.store_of(record.seats[seat].fingerprint).folder).count(record)

    def unfinished(self, fingerprint: str) -> list[HostedTable]:
        return [table for table in self.tables if not table.record.over and table.seats_of(fingerprint)]

    def _check_room(self, fingerprint: str) -> None:
        if len(self.unfinished(fingerprint)) >= self.limits.tables_a_key:
            raise BadInput(
                f"You are at {self.limits.tables_a_key} tables, which is the limit. Finish or leave one."
            )

    def open(self, record: Record, fingerprint: str) -> HostedTable:
        self._check_room(fingerprint)
        if sum(not table.record.over for table in self.tables) >= self.limits.tables:
            raise BadInput(f"This server has its limit of {self.limits.tables} tables. Join one of those.")
        table = self._host(record, self.store.create(self.store.free_name("table")))
        table.save()
        return table

    def rematch(self, table: HostedTable, fingerprint: str) -> HostedTable:
        """Whoever asks first opens it, and the others come to the same one."""
        if self._rematches.get(table) not in self.tables:
            self._rematches[table] = self.open(table.record.rematch(), fingerprint)
        return self._rematches[table]

    def join(self, table: HostedTable, fingerprint: str, name: str) -> None:
        if table not in self.tables or not table.vacancies:
            raise BadInput("That seat has just been taken.")
        self._check_room(fingerprint)
        table.fill(Seat(name, fingerprint=fingerprint))

    def give_up(self, table: HostedTable, fingerprint: str) -> None:
        """The last person to go closes the table."""
        if table not in self.unfinished(fingerprint):
            return
        for seat in table.seats_of(fingerprint):
            table.give_up(seat)
        if table.deserted:
            table.file.erase()
            table.save_error = ""
            self._close(table)
            self._announce()
