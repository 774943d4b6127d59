"""The lobby, which keeps the shared tables and decides who may open, join or leave one."""

import asyncio
import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import Context
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.play.live_game import Bots, Notice, Watcher
from dragonwood_tui.ssh.data_folder import guest_store, load_table, table_store
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.hosted_table import VACANT, Dissolved, HostedTable, Rematched, end_was_missed
from dragonwood_tui.ssh.lobby.leaderboard import Leaderboard
from dragonwood_tui.ssh.lobby.talk import ChatMessage, ChatRoom, OnlineGuests
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.background import Offload
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, listed, numbered, quoted
from dragonwood_tui.words.cast import shown_names
from saves.profile import Profile
from saves.record import Record, Seat
from saves.store import AlreadyOpen, SaveFile, Store

log = logging.getLogger("dragonwood")
FINISHED_KEPT = 20  # listed, so that a player who dropped out can still see how it ended
MISSED_KEPT = 200  # among this many of the latest, one stays listed until all its players have seen the end
_NAMED = 3  # tables of each kind in a summary


@dataclass(frozen=True)
class Agenda:
    """One guest's tables that want attention. Within each kind, the longest waiting comes first."""

    waiting: list[HostedTable]  # for their move
    invited: list[HostedTable]  # with a seat kept for them
    ended: list[HostedTable]  # while they were away

    @classmethod
    def of(cls, person_id: str, tables: Iterable[HostedTable]) -> "Agenda":
        """Pick out the guest's agenda from these tables."""
        agenda = cls([], [], [])
        for table in sorted(tables, key=lambda table: table.record.saved):
            for index, seat in enumerate(table.record.seats):
                if seat.kept_for == person_id:
                    agenda.invited.append(table)
                elif seat.person_id == person_id and index in table.awaited:
                    agenda.waiting.append(table)
                elif seat.person_id == person_id and table.notes.seats[index].missed_the_end:
                    agenda.ended.append(table)
        return agenda

    @property
    def tables(self) -> list[HostedTable]:
        """All of them, the most pressing first."""
        return [*self.waiting, *self.invited, *self.ended]

    def next_after(self, current: HostedTable | None = None) -> HostedTable | None:
        """Return the table to go to from this one, going round the agenda, or None if there is no other."""
        tables = self.tables
        if current and current in tables:
            place = tables.index(current)
            tables = tables[place + 1 :] + tables[:place]
        return next(iter(tables), None)

    def summary(self, current: HostedTable | None = None) -> str:
        """Name the tables, other than the current one, or return "" if there are none."""
        kinds = {
            "Also waiting for you" if current in self.waiting else "Waiting for you": self.waiting,
            "Invitations": self.invited,
            "Ended": self.ended,
        }
        sentences = []
        for heading, tables in kinds.items():
            if names := [table.name for table in tables if table is not current]:
                more = [f"{len(names) - _NAMED} more"] if names[_NAMED:] else []
                sentences.append(f"{heading}: {listed(names[:_NAMED] + more)}.")
        return " ".join(sentences)


class Lobby:
    """A server's shared tables, with its online guests, its own talk and the leaderboard."""

    def __init__(self, folder: Path, config: Config, limits: Limits, offload: Offload) -> None:
        self.folder = folder
        self.store = table_store(folder)
        self.config = config
        self.limits = limits
        self.offload = offload
        self.analyst = Analyst(folder)
        self.tables: list[HostedTable] = []
        self.watchers: set[Watcher] = set()
        self.people = People(folder)
        self.guests = OnlineGuests(limits)
        self.room = ChatRoom(self._announce)
        self.leaderboard = Leaderboard(folder, self.people)
        self.calendar: Callable[[], float] = time.time  # by which slow tables count their days
        self.notify: Callable[[Mapping[str, object]], object] | None = None  # sends word to someone offline
        self._bots: dict[HostedTable, asyncio.Task[None]] = {}

    def store_of(self, person_id: str) -> Store:
        """Return the store of a guest's private saves."""
        return guest_store(self.folder, person_id)

    def reopen(self) -> None:
        """Load the people, the leaderboard, and the tables that were here when the server last stopped."""
        self.people.load()
        self.leaderboard.load()
        entries = self.store.entries()
        finished = [entry for entry in entries if entry.summary and entry.summary.finished]
        old = [entry for entry in finished[FINISHED_KEPT:MISSED_KEPT] if not end_was_missed(entry.path)]
        old += finished[MISSED_KEPT:]
        for entry in reversed([entry for entry in entries if entry not in old]):
            try:
                record = load_table(entry.path)
                self._add_table(record, SaveFile(entry.path))
                self._count(record)  # in case the server stopped between saving it and counting it
            except AlreadyOpen:  # its own message is advice for a local player
                log.warning(
                    "A table stays closed: %s is open in another Dragonwood. Quit that one, and restart the "
                    "server.",
                    entry.path,
                )
            except (Problem, OSError) as error:
                log.warning("A table stays closed: %s", error)
        self.follow_people()  # in case the server stopped in the middle of a renaming or a removal

    def follow_people(self) -> None:
        """Give each seat its person's present name, and take the seats of those who were removed."""
        names, removed = {person.id: person.name for person in self.people}, set(self.people.data.removed_ids)
        for table in list(self.tables):
            table.rename_seats(names)
            if table.record.over:
                continue
            if all(table.record.seats[seat].person_id in removed for seat in table.seated):
                self.set_aside(table)
                continue
            for index, seat in enumerate(table.record.seats):
                if seat.kept_for in removed:
                    table.free(index)
                elif seat.person_id in removed and index in table.seated:
                    table.unseat(index)

    def _add_table(self, record: Record, file: SaveFile) -> HostedTable:
        """List a table and start its bots, closing the oldest finished tables to make room."""
        bots = Bots(self.config.tournament.time_limit, self.offload)
        table = HostedTable(record, file, bots, self.config.ui.speed, self.limits.away_seconds, self.calendar)
        table.on_finish = partial(self._finish, table)
        table.watchers.add(partial(self._relay, table))
        self._name(table)
        self.analyst.watch(table)
        self.tables.append(table)
        # The caller's context holds the app of the guest who opens the table, which the table outlives.
        self._bots[table] = asyncio.create_task(self._run_bots(table), context=Context())
        finished = [each for each in self.tables if each.record.over]
        finished.sort(key=lambda each: each.record.saved, reverse=True)
        for place, old in enumerate(finished[FINISHED_KEPT:], FINISHED_KEPT):
            if place >= MISSED_KEPT or not any(seat.missed_the_end for seat in old.notes.seats):
                self._close(old)
        return table

    def _name(self, table: HostedTable) -> None:
        """Call a table after its players, unless it is already, with a number if that name is taken."""
        names = "-".join(table.player_names)
        up_to_date = re.fullmatch(rf"{re.escape(names)}(-\d+)?", table.name)
        if up_to_date and table in self.tables:
            return
        taken = {fold(other.name) for other in self.tables if other is not table}
        if not up_to_date or fold(table.name) in taken:
            table.notes.name = next(name for name in numbered(names) if fold(name) not in taken)
            table.write_notes()

    async def _run_bots(self, table: HostedTable) -> None:
        while True:
            try:
                await table.run_bots()
            except Exception:  # one table's trouble, such as a killed worker, must not be the server's
                log.exception("A bot failed at %s; it will try again.", table.name)
                await asyncio.sleep(5)

    def _announce(self, notice: Notice = Notice()) -> None:  # noqa: B008 (it is frozen)
        for watcher in list(self.watchers):
            watcher(notice)

    def _relay(self, table: HostedTable, notice: Notice) -> None:
        if not (isinstance(notice, ChatMessage) or table.closed):  # a table's talk stays at the table
            self._name(table)
            self._send_word(table)
        if not isinstance(notice, ChatMessage):
            self._announce()

    def send_word(self) -> None:
        """Send any word that is due. A reminder falls due with time alone, so call this now and then."""
        for table in self.tables:
            self._send_word(table)

    def _send_word(self, table: HostedTable) -> None:
        """Notify each of the table's people who is offline of any news for them, once."""
        if not self.notify:
            return
        for index, (seat, notes) in enumerate(zip(table.record.seats, table.notes.seats, strict=True)):
            person_id = seat.person_id or seat.kept_for
            if index in table.present or person_id in self.guests.online:
                continue
            news = table.news_for(index)
            fresh, notes.told = [event for event in news if event not in notes.told], news
            table.write_notes()
            for event in fresh:
                self.notify(
                    {
                        "event": event,
                        "player": seat.name,
                        "table": table.name,
                        "players": table.player_names,
                        "turn": table.game.turns + 1,
                        "days": table.record.terms.days,
                    }
                )

    def agenda(self, person_id: str) -> Agenda:
        """Return the tables that want this guest's attention."""
        return Agenda.of(person_id, self.tables)

    @contextmanager
    def visit(self, person_id: str, name: str) -> Iterator[None]:
        """Keep a guest online for the length of the block."""
        self.guests.online[person_id] = name
        self._announce()
        try:
            yield
        finally:
            self.guests.depart(person_id)
            for table in self.tables:
                table.arriving -= set(table.seats_of(person_id))
                self._send_word(table)  # it may have begun to wait while they were busy elsewhere
            self._announce()

    def _close(self, table: HostedTable) -> None:
        self.tables.remove(table)
        self._bots.pop(table).cancel()
        table.close()

    def close(self) -> None:
        """Close every table. Their saves stay."""
        for table in list(self.tables):
            self._close(table)

    def _finish(self, table: HostedTable, record: Record) -> None:
        table.log(f"ended: {result_of(record)}")
        self._count(record)

    def _count(self, record: Record) -> None:
        self.leaderboard.count(record)
        for seat in record.seats:
            if seat.person_id:
                self.profile_of(seat).count(record)

    def profile_of(self, seat: Seat) -> Profile:
        """Return the profile of the guest who has this seat."""
        return Profile(self.store_of(seat.person_id), seat.name, owner=seat)

    def find(self, name: str) -> HostedTable:
        """Return the table with this name, in any letter case, or raise `BadInput`."""
        for table in self.tables:
            if fold(table.name) == fold(name):
                return table
        raise BadInput(f"There is no table {quoted(name)} now. It may have closed.")

    def tables_for(self, person_id: str) -> list[HostedTable]:
        """Return the tables to list for a guest: their agenda, their own, others', and finished ones."""
        shown = [
            table for table in reversed(self.tables) if table.seats_of(person_id) or not table.record.over
        ]
        agenda = self.agenda(person_id).tables
        others = [table for table in shown if table not in agenda]
        others.sort(key=lambda table: (table.record.over, not table.seats_of(person_id), not table.vacancies))
        return agenda + others

    def unfinished(self, person_id: str) -> list[HostedTable]:
        """Return the unfinished tables at which this guest has a seat."""
        return [table for table in self.tables if not table.record.over and table.seats_of(person_id)]

    def _check_table_limit(self, person_id: str) -> None:
        if len(self.unfinished(person_id)) >= self.limits.tables_per_person:
            raise BadInput(
                f"You are at {self.limits.tables_per_person} tables, which is the limit. Finish or leave one."
            )

    def open(self, record: Record, person_id: str) -> HostedTable:
        """Open and save a table for a new game. Raises `BadInput` past a limit on tables."""
        self._check_table_limit(person_id)
        friends = [seat.kept_for for seat in record.seats if seat.kept_for]
        if len(set(friends)) < len(friends):
            raise BadInput("A friend can have only one seat. Name each of them once.")
        if sum(not table.record.over for table in self.tables) >= self.limits.tables:
            raise BadInput(f"This server has its limit of {self.limits.tables} tables. Join one of those.")
        table = self._add_table(record, self.store.create(self.store.free_name("table")))
        table.arriving = {seat for seat in table.seated if record.seats[seat].person_id in self.guests.online}
        table.save()
        table.tell()
        table.log(f"opened: {listed(table.seated_names)}")
        return table

    def seat_for(self, name: str, opener: str) -> Seat:
        """Return a seat that is kept for the person with this name. Raises `BadInput` if there is none."""
        friend = self.people.find(name)
        if friend.id == opener:
            raise BadInput("Your own seat is the first. Name only your friends.")
        return Seat(friend.name, kept_for=friend.id)

    def rematch(self, table: HostedTable, person_id: str, name: str) -> HostedTable | None:
        """Offer a rematch or accept one. Returns the new table, once there is one.

        It opens when all have accepted. Asking again opens it with free seats for any who left or refused.
        After a slow game it opens at once, and the others' seats are kept for them.
        """
        if rematch_table := next((t for t in self.tables if t.record.id == table.notes.rematch), None):
            if not rematch_table.seats_of(person_id):
                self.join(rematch_table, person_id, name)
            return rematch_table
        self._check_table_limit(person_id)
        seat = table.seats_of(person_id)[0]
        if table.record.terms.days:
            record = table.record.rematch()
            for index in set(record.people) - {seat}:
                record.seats[index] = Seat(record.names[index], kept_for=record.seats[index].person_id)
            return self._open_rematch(table, record, person_id)
        if table.offer is None:
            self.guests.count_message(person_id)
            table.propose(seat, None)
            again = False
        else:
            again = seat in table.offer.accepted
        table.accept(seat)
        assert table.offer
        gone = {*table.away, *table.offer.declined}
        if table.undecided and not (again and gone.issuperset(table.undecided)):
            return None
        record, accepted = table.record.rematch(), table.offer.accepted
        for index in record.people:
            if index not in accepted:
                series = tuple(0 if n == index else wins for n, wins in enumerate(record.terms.series))
                record.seats[index], record.terms = Seat(VACANT), replace(record.terms, series=series)
        return self._open_rematch(table, record, person_id)

    def _open_rematch(self, table: HostedTable, record: Record, person_id: str) -> HostedTable:
        rematch_table = self.open(record, person_id)
        table.notes.rematch, table.offer = record.id, None
        table.tell(Rematched(rematch_table))
        return rematch_table

    def join(self, table: HostedTable, person_id: str, name: str) -> None:
        """Give a guest the seat that is kept for them, or a free one. Raises `BadInput` if they get none."""
        if table not in self.tables or (seat := table.vacancy_for(person_id)) is None:
            raise BadInput("That table has no free seat now.")
        self._check_table_limit(person_id)
        if person_id in self.guests.online:
            table.arriving.add(seat)
        table.fill(seat, Seat(name, person_id=person_id))

    def give_up(self, table: HostedTable, person_id: str) -> None:
        """Give up a guest's seat for good. If nobody else has sat down yet, delete the table."""
        if table not in self.unfinished(person_id):
            return
        if table.vacancies and table.seated == table.seats_of(person_id):
            self.dissolve(table)
        else:
            table.give_up(*table.seats_of(person_id))

    def set_aside(self, table: HostedTable) -> Path:
        """End a table with no result, and return the path in closed/ that its save now has."""
        closed = Store(self.folder / "closed")
        name = closed.add(table.record, closed.free_name(table.name))
        self.dissolve(table)
        return closed.folder / f"{name}.toml"

    def dissolve(self, table: HostedTable) -> None:
        """Delete a table and its save, and send anyone who is at it to the lobby."""
        table.file.erase()
        with suppress(OSError):
            table.notes_file.path.unlink()
        table.save_error = ""
        self._close(table)
        table.tell(Dissolved())


def result_of(record: Record) -> str:
    """Describe how a game ended, from first place to last, as in "ann 14, bob 9 (resigned)"."""
    outcome, names = record.outcome(), shown_names(record)
    return ", ".join(
        f"{names[seat]} {outcome.seats[seat].score}{' (resigned)' if seat in outcome.resigners else ''}"
        for seat in outcome.ranking
    )
