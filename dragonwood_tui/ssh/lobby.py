"""The shared tables. Each is an ordinary save whose seats carry their players' keys."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextvars import Context
from dataclasses import replace
from pathlib import Path

from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.table import PACE, STAND_IN, Offload, Table
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import BadInput, Problem
from saves.record import Record, Seat, distinct
from saves.store import Damaged, SaveFile, Store, load, restore_backup

log = logging.getLogger("dragonwood")
FINISHED_KEPT = 20  # listed, so that a player who dropped out can still see how it ended
VACANT = "free seat"


class Lobby:
    def __init__(self, folder: Path, config: Config, limits: Limits, offload: Offload) -> None:
        self.store = Store(folder)
        self.config = config
        self.limits = limits
        self.offload = offload
        self.tables: list[Table] = []
        self.watchers: set[Callable[[], None]] = set()
        self._bots: dict[Table, asyncio.Task[None]] = {}
        self._rematches: dict[Table, Table] = {}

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

    def _host(self, record: Record, file: SaveFile) -> Table:
        table = Table(record, file, self.config.tournament.time_limit, self.offload)
        table.hosted, table.pace, table.patience = True, PACE[self.config.ui.speed], self.limits.away_seconds
        table.away = {seat: time.monotonic() for seat in record.people if record.seats[seat].fingerprint}
        table.watchers.add(self._announce)
        self.tables.append(table)
        # The caller's context holds the app of the guest who opens the table, which the table outlives.
        self._bots[table] = asyncio.create_task(self._run_bots(table), context=Context())
        for finished in [each for each in self.tables if each.game.over][:-FINISHED_KEPT]:
            self._close(finished)
        return table

    async def _run_bots(self, table: Table) -> None:
        while not table.game.over:
            try:
                await table.run_bots()
            except Exception:  # one table's trouble, such as a killed worker, must not be the server's
                log.exception("A bot failed at %s; it will try again.", table.name)
                await asyncio.sleep(5)

    def _announce(self) -> None:
        for watcher in list(self.watchers):
            watcher()

    def _close(self, table: Table) -> None:
        self.tables.remove(table)
        self._bots.pop(table).cancel()
        self._rematches.pop(table, None)
        table.close()

    def close(self) -> None:
        for table in list(self.tables):
            self._close(table)

    def seats_of(self, fingerprint: str, table: Table) -> list[int]:
        return [seat for seat in table.record.people if table.record.seats[seat].fingerprint == fingerprint]

    def unfinished(self, fingerprint: str) -> list[Table]:
        return [table for table in self.tables if not table.game.over and self.seats_of(fingerprint, table)]

    def _check_room(self, fingerprint: str) -> None:
        if len(self.unfinished(fingerprint)) >= self.limits.tables_a_key:
            raise BadInput(
                f"You are at {self.limits.tables_a_key} tables, which is the limit. Finish or leave one."
            )

    def open(self, record: Record, fingerprint: str) -> Table:
        self._check_room(fingerprint)
        if sum(not table.game.over for table in self.tables) >= self.limits.tables:
            raise BadInput(f"This server has its limit of {self.limits.tables} tables. Join one of those.")
        table = self._host(record, self.store.create(self.store.free_name("table")))
        table.save()
        return table

    def rematch(self, table: Table, fingerprint: str) -> Table:
        """Whoever asks first opens it, and the others come to the same one."""
        if self._rematches.get(table) not in self.tables:
            self._rematches[table] = self.open(table.record.rematch(), fingerprint)
        return self._rematches[table]

    def join(self, table: Table, fingerprint: str, name: str) -> None:
        if table not in self.tables or not table.vacancies:
            raise BadInput("That seat has just been taken.")
        self._check_room(fingerprint)
        others = [seat for index, seat in enumerate(table.record.seats) if index not in table.vacancies]
        table.seat(table.vacancies[0], distinct([*others, Seat(name, fingerprint=fingerprint)])[-1])

    def give_up(self, table: Table, fingerprint: str) -> None:
        """Free the seat if the game has not begun, or else leave it to a bot. The last person closes it."""
        if table not in self.unfinished(fingerprint):
            return
        for index in self.seats_of(fingerprint, table):
            table.away.pop(index, None)
            table.stand_ins.pop(index, None)
            if (
                any(seat.fingerprint not in ("", fingerprint) for seat in table.record.seats)
                and not table.vacancies
            ):
                table.seat(
                    index, replace(table.record.seats[index], fingerprint="", bot=built_in()[STAND_IN])
                )
            else:
                table.seat(index, Seat(VACANT))
        if not any(seat.fingerprint for seat in table.record.seats):
            table.file.erase()
            table.save_error = ""
            self._close(table)
            self._announce()

    def arrive(self, table: Table, fingerprint: str) -> None:
        for seat in self.seats_of(fingerprint, table):
            table.away.pop(seat, None)
            table.stand_ins.pop(seat, None)
        table.announce()

    def depart(self, table: Table, fingerprint: str) -> None:
        table.away |= dict.fromkeys(self.seats_of(fingerprint, table), time.monotonic())
        if all(seat in table.away for seat in table.record.people):
            table.stand_ins.clear()  # nobody is waiting any more, so the game waits for its people
        table.announce()
