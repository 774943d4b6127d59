"""The lobby, which keeps the shared tables and decides who may open, join or leave one."""

import asyncio
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import Context
from dataclasses import replace
from functools import partial
from pathlib import Path

from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.analyst import Analyst
from dragonwood_tui.play.live_game import Bots, Notice, Watcher
from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.data_folder import guest_store, load_table
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.hosted_table import (
    TALK_KEPT,
    VACANT,
    Dissolved,
    HostedTable,
    Rematched,
    Said,
    Talked,
    notes_file,
)
from dragonwood_tui.ssh.lobby.leaderboard import Leaderboard
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.background import Offload
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.text import fold, listed, numbered, quoted, suggest
from saves.profile import Profile
from saves.record import Record, Seat
from saves.store import AlreadyOpen, SaveFile, Store

FINISHED_KEPT = 20  # listed, so that a player who dropped out can still see how it ended
MISSED_KEPT = 200  # among this many of the latest, one stays listed until all its players have seen the end


class Lobby:
    """A server's shared tables, with its online guests, its own talk and the leaderboard."""

    def __init__(self, folder: Path, config: Config, limits: Limits, offload: Offload) -> None:
        self.folder = folder
        self.store = Store(folder / "tables")
        self.config = config
        self.limits = limits
        self.offload = offload
        self.analyst = Analyst(folder)
        self.tables: list[HostedTable] = []
        self.watchers: set[Watcher] = set()
        self.people = People(folder)
        self.online: dict[str, str] = {}  # names, by id
        self.talk: deque[Said] = deque(maxlen=TALK_KEPT)
        # These two outlast a login: whom each guest has muted, and when they may send a whole burst again.
        self.muted: defaultdict[str, set[str]] = defaultdict(set)
        self.refilled_at: defaultdict[str, float] = defaultdict(float)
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
        older = finished[FINISHED_KEPT:MISSED_KEPT]
        old = [entry for entry in older if not notes_file(entry.path).read().end_was_missed]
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
        table.on_finish = self._count
        table.watchers.add(partial(self._relay, table))
        self._name(table)
        self.analyst.watch(table)
        self.tables.append(table)
        # The caller's context holds the app of the guest who opens the table, which the table outlives.
        self._bots[table] = asyncio.create_task(self._run_bots(table), context=Context())
        finished = [each for each in self.tables if each.record.over]
        finished.sort(key=lambda each: each.record.saved, reverse=True)
        for place, old in enumerate(finished[FINISHED_KEPT:], FINISHED_KEPT):
            if place >= MISSED_KEPT or not old.notes.end_was_missed:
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

    def say(self, text: str, by: str = "") -> None:
        """Add a message to the lobby's talk."""
        self.talk.append(Said(by, text, after=0))
        self._announce(Talked(self.talk[-1]))

    def _relay(self, table: HostedTable, notice: Notice) -> None:
        if isinstance(notice, Talked):  # a table's talk stays at the table
            return
        if not table.closed:
            self._name(table)
            self._send_word(table)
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
            if index in table.present or person_id in self.online:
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

    @contextmanager
    def visit(self, person_id: str, name: str) -> Iterator[None]:
        """Keep a guest online for the length of the block."""
        self.online[person_id] = name
        self._announce()
        try:
            yield
        finally:
            self.online.pop(person_id, None)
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
        unfinished = [table.name for table in self.tables if not table.record.over]
        advice = suggest(name, unfinished) if unfinished else "No table is unfinished."
        raise BadInput(f"There is no table {quoted(name)} now. {advice}")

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
        table.arriving = {seat for seat in table.seated if record.seats[seat].person_id in self.online}
        table.save()
        table.tell()
        table.log(f"opened: {listed(table.player_names)}")
        return table

    def rematch(self, table: HostedTable, person_id: str, name: str) -> HostedTable | None:
        """Offer a rematch or accept one. Returns the new table, once there is one.

        It opens when all have accepted. Asking again opens it with free seats for any who left or refused.
        After a slow game it opens at once, and the others' seats are kept for them.
        """
        if following := next((each for each in self.tables if each.record.id == table.notes.rematch), None):
            return self.join(following, person_id, name)
        self._check_table_limit(person_id)
        record, (seat,) = table.record.rematch(), table.seats_of(person_id)
        if record.terms.days:
            for index in set(record.people) - {seat}:
                record.seats[index] = Seat(record.names[index], kept_for=record.seats[index].person_id)
        else:
            asks_again = table.offer and seat not in table.undecided
            if table.offer:
                table.accept(seat)
            else:
                table.propose(seat, None)
            if table.undecided and not (asks_again and table.only_leavers_undecided):
                return None
            accepted = set(table.seated) - set(table.undecided)
            for index in set(record.people) - accepted:
                series = tuple(0 if n == index else wins for n, wins in enumerate(record.terms.series))
                record.seats[index], record.terms = Seat(VACANT), replace(record.terms, series=series)
        following = self.open(record, person_id)
        table.notes.rematch, table.offer = record.id, None
        table.tell(Rematched(following))
        return following

    def join(self, table: HostedTable, person_id: str, name: str) -> HostedTable:
        """Seat a guest, unless they have a seat, and return the table. Raises `BadInput` if it has none."""
        if table not in self.tables:
            raise BadInput("That table has closed.")
        if not table.seats_of(person_id):
            if (seat := table.vacancy_for(person_id)) is None:
                raise BadInput("That table has no free seat now.")
            self._check_table_limit(person_id)
            if person_id in self.online:
                table.arriving.add(seat)
            table.fill(seat, Seat(name, person_id=person_id))
        return table

    def give_up(self, table: HostedTable, person_id: str) -> None:
        """Give up a guest's seat for good. If that makes no result and leaves nobody, delete the table."""
        if table not in self.unfinished(person_id):
            return
        (seat,) = table.seats_of(person_id)
        if not table.may_leave_freely(seat):
            table.resign(seat)
        elif table.seated == [seat]:
            self.dissolve(table)
        else:
            table.unseat(seat)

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
