"""A table whose people are at different terminals and may come and go, and what it remembers of them."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, json

from ai.specs import STAND_IN, BotSpec, built_in
from dragonwood_tui.config.settings import Speed
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.board import HAND_LIMIT, TURN
from dragonwood_tui.play.live_game import Bots, Moved, Notice, Table
from dragonwood_tui.ssh import log
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.schema import Count, NewerFormat
from dragonwood_tui.support.text import listed, plural, printable
from dragonwood_tui.words.cast import shown_names
from saves.record import Record, Seat, distinct
from saves.store import SaveFile

FORMAT = 2  # of a table's notes
VACANT = "free seat"
DAY = 24 * 60 * 60  # seconds
TALK_KEPT = 50  # messages, at a table and in the lobby

News = Literal["invitation", "turn", "reminder", "stand_in", "ended"]  # that a player may be sent word of
AGENDA: list[News] = ["turn", "invitation", "ended"]  # that calls a player to a table, most pressing first


class SeatNotes(Struct, omit_defaults=True):
    """What a seat's player has missed, and what they have asked for."""

    moves_seen: Count = 0
    # At a slow table, when the pending turn began if it is theirs, in seconds since 1970.
    waited_since: Annotated[float, Meta(ge=0, le=3e10)] = 0.0
    told: list[News] = []  # the news that they know already
    left_to_bot: bool = False  # whether they asked a bot to play until they return
    reloads_at: Count = 0  # the Landscape, as a mask, at which they asked to keep reloading
    missed_the_end: bool = False


class Said(Struct):
    """A line of talk, or of news about a guest. It is hidden from anyone who has muted that guest."""

    by: str  # the guest's id, or "" for news that cannot be muted
    text: str
    after: Count  # how many of the game's events came before it


class Notes(Struct):
    """What a server remembers of a table beside its game."""

    format: int = FORMAT
    game: str = ""  # the game's id, since a later table's save may get the same name
    name: str = ""
    rematch: str = ""  # the id of the game that followed this one
    seats: list[SeatNotes] = []
    talk: list[Said] = []

    @property
    def end_was_missed(self) -> bool:
        """Whether someone has yet to see how the game ended."""
        return any(seat.missed_the_end for seat in self.seats)


def notes_file(save: Path) -> TomlFile[Notes]:
    """Return the file of notes that lies beside a table's save."""
    path = save.with_suffix(".notes")
    return TomlFile(path, Notes, table="talk", newest=FORMAT, starts_afresh=True, private=True, durable=False)


def _notes_on(record: Record, file: TomlFile[Notes]) -> Notes:
    """Load a game's notes. If they are damaged, set them aside and start afresh."""
    try:
        notes = file.load()
    except NewerFormat:
        raise
    except BadInput as error:
        log.warning("%s The table goes on without its talk.", error)
        with file.edit() as notes:
            notes.game = record.id
    if notes.game != record.id:
        notes = Notes(game=record.id)
    notes.seats = [*notes.seats, *(SeatNotes() for _ in record.seats)][: len(record.seats)]
    for said in notes.talk:
        said.text = printable(said.text)
    return notes


@dataclass
class Offer:
    """A proposal by `seat` to take the game back to `move` or, if that is None, to play a rematch."""

    seat: int
    move: int | None
    accepted: set[int] = field(default_factory=set)
    declined: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Talked(Notice):
    """Announces a new message, at a table or in the lobby."""

    said: Said


@dataclass(frozen=True)
class SeatAlert(Notice):
    """Asks for the attention of the people in these seats, with the bell and any text."""

    seats: tuple[int, ...]
    text: str = ""


@dataclass(frozen=True)
class Rematched(Notice):
    """Announces that the rematch has opened, at this table."""

    table: "HostedTable"


@dataclass(frozen=True)
class Dissolved(Notice):
    """Announces that the table is gone for good."""


class HostedTable(Table):
    """A shared table. Its file is an ordinary save, whose seats carry their players' ids.

    `calendar` gives the seconds since 1970, by which a slow table counts its days.
    """

    def __init__(
        self,
        record: Record,
        file: SaveFile,
        bots: Bots,
        speed: Speed,
        away_seconds: float,
        calendar: Callable[[], float],
    ) -> None:
        super().__init__(record, file, bots, speed)
        self.calendar = calendar
        self.notes_file = notes_file(file.path)
        self.notes = _notes_on(record, self.notes_file)
        self._notes_written = json.encode(self.notes)
        self.arriving: set[int] = set()  # seats just taken by someone who is on their way to the table
        self.away_seconds = away_seconds  # how long someone may be away before a bot may stand in
        self.away = {seat: time.monotonic() for seat in self.seated}
        self.spectators: dict[str, str] = {}  # names, by id
        self.offer: Offer | None = None
        self.nudged_at = 0.0
        self._update_notes()

    @property
    def name(self) -> str:
        """What the lobby calls the table: its players' names, with a number if another table has those."""
        return self.notes.name

    @property
    def player_names(self) -> list[str]:
        """The names of the people and bots who play here, and of those for whom a seat is kept."""
        return [name for seat, name in enumerate(shown_names(self.record)) if seat not in self.free_seats]

    @property
    def awaited_names(self) -> str:
        """Who must still sit down, as in "bob and 1 more player"."""
        names = shown_names(self.record)
        anyone = [plural(len(self.free_seats), "more player")] if self.free_seats else []
        return listed([*(names[seat] for seat in self.kept_seats), *anyone])

    def log(self, news: str) -> None:
        """Tell the host's log what has happened at this table."""
        log.info("%s", printable(f"Table {self.name} {news}."))

    def say(self, text: str, by: str = "") -> None:
        """Add a message to the table's talk."""
        said = Said(by, text, len(self.game.log or []))
        self.notes.talk = [*self.notes.talk, said][-TALK_KEPT:]
        self.tell(Talked(said))

    def tell(self, notice: Notice = Notice()) -> None:  # noqa: B008 (it is frozen)
        """Bring the notes up to date, and then tell every watcher of a change."""
        self._update_notes()
        super().tell(notice)

    def _update_notes(self) -> None:
        """Seat the bots that were asked for, start a slow turn's days, and forget stale news."""
        if self.closed:
            return
        seats = self.notes.seats
        if not all(seats[seat].left_to_bot for seat in self.seated):  # bots alone do not finish a game
            self.stand_ins |= {seat: "" for seat in self.seated if seats[seat].left_to_bot}
        for seat, own in enumerate(seats):
            if own.reloads_at and (own.reloads_at != self._landscape or not self.may_keep_reloading(seat)):
                own.reloads_at = 0
            to_move = self.record.terms.days and self.in_play and seat == self.game.actor
            own.waited_since = (own.waited_since or round(self.calendar())) if to_move else 0.0
            if own.told:
                own.told = [news for news in self.news_for(seat) if news in own.told]
        self.write_notes()

    def write_notes(self) -> None:
        """Write the notes, if they have changed. A failure is logged, and the next change tries again."""
        if (latest := json.encode(self.notes)) != self._notes_written:
            self._notes_written = latest
            try:
                self.notes_file.write(self.notes)
            except Problem as error:
                log.warning("%s", error)

    def news_for(self, seat: int) -> list[News]:
        """Return what a seat's player should know of, while it is true."""
        own = self.notes.seats[seat]
        if self.record.over:
            return ["ended"] if own.missed_the_end else []
        if seat not in self.seated:
            return ["invitation"] if seat in self.kept_seats else []
        news: list[News] = []
        if (seat in self.stand_ins or self.missed_moves(seat)) and not own.left_to_bot:
            news.append("stand_in")
        if seat in self.awaited:
            news.append("turn")
            if self.record.terms.days and 0 < self.seconds_of_grace(seat) <= DAY:
                news.append("reminder")
        return news

    def calls_for(self, person_id: str) -> News | None:
        """Return why this table is on a guest's agenda, or None if it is not."""
        own = (n for n, seat in enumerate(self.record.seats) if person_id in (seat.person_id, seat.kept_for))
        return next((news for seat in own for news in self.news_for(seat) if news in AGENDA), None)

    # Seats

    @property
    def vacancies(self) -> list[int]:
        """The people's seats that nobody has taken yet."""
        return [seat for seat in self.record.people if not self.record.seats[seat].person_id]

    @property
    def free_seats(self) -> list[int]:
        """The vacancies that anyone may take."""
        return [seat for seat in self.vacancies if not self.record.seats[seat].kept_for]

    @property
    def kept_seats(self) -> list[int]:
        """The vacancies that only one person may take."""
        return [seat for seat in self.vacancies if self.record.seats[seat].kept_for]

    def seat_kept_for(self, person_id: str) -> int | None:
        """Return the seat that is kept for this guest, if one is."""
        return next((n for n in self.vacancies if self.record.seats[n].kept_for == person_id), None)

    def vacancy_for(self, person_id: str) -> int | None:
        """Return the seat that this guest would take: the one kept for them, or else the first free one."""
        kept = self.seat_kept_for(person_id)
        return next(iter(self.free_seats), None) if kept is None else kept

    @property
    def begun(self) -> bool:
        """Whether play has started. A slow game starts at once, and waits for each player at their turn."""
        return bool(self.record.terms.days) or not self.vacancies

    @property
    def seated(self) -> list[int]:
        """The people's seats that are taken. The first of them may give free seats to bots."""
        return [seat for seat in self.record.people if seat not in self.vacancies]

    @property
    def present(self) -> list[int]:
        """The taken seats whose players are at the table now."""
        return [seat for seat in self.seated if seat not in self.away]

    @property
    def absent(self) -> list[int]:
        """The seats to show as away, which leaves out those whose players are just sitting down."""
        return [seat for seat in self.away if seat not in self.arriving]

    @property
    def awaited(self) -> list[int]:
        """The seats whose people the table is waiting for, to move or to take a seat that is kept."""
        actor = self.game.actor
        plays = actor in self.seated and actor not in self.stand_ins and not self.reload_is_due
        return [*([actor] if self.in_play and plays else []), *self.kept_seats]

    def seconds_of_grace(self, seat: int) -> float:
        """Return how much longer a seat's player may stay away before a bot may stand in.

        At a slow table that counts from the start of their turn. Once a bot has moved for them, it may again.
        """
        if not self.record.terms.days:
            return self.away[seat] + self.away_seconds - time.monotonic()
        if self.missed_moves(seat):
            return 0
        since = self.notes.seats[seat].waited_since
        return self.record.terms.days * DAY - (self.calendar() - since if since else 0)

    @property
    def overdue(self) -> list[int]:
        """The seats that have been away for long enough to be handed to a bot."""
        late = [seat for seat in self.away if self.seconds_of_grace(seat) <= 0]
        return [seat for seat in late if seat not in self.stand_ins] if self.in_play else []

    def seats_of(self, person_id: str) -> list[int]:
        """Return this guest's seats: one, or none for a spectator."""
        return [seat for seat in self.record.people if self.record.seats[seat].person_id == person_id]

    @property
    def allows_hints(self) -> bool:
        """Whether the coach may speak here. It always may to someone who plays only bots."""
        return self.record.terms.hints or len(self.record.people) == 1

    def fill(self, index: int, seat: Seat) -> None:
        """Give a vacancy to a person or a bot."""
        others = [each for index, each in enumerate(self.record.seats) if index not in self.vacancies]
        self.notes.seats[index] = SeatNotes()  # so a slow turn's days count from now
        self.record.seats[index] = distinct([*others, seat])[-1]
        if seat.bot is None:
            self.away[index] = time.monotonic()  # they count as away until they open the table
        self.commit(Moved())
        if not self.vacancies:
            self.log(f"began: {listed(self.player_names)}")

    def rename_seats(self, names: Mapping[str, str]) -> None:
        """Give the seats their people's present names, which are given by id."""
        seats = self.record.seats
        renamed = [
            replace(each, name=names.get(each.person_id or each.kept_for, each.name)) for each in seats
        ]
        if renamed != seats:
            seats[:] = renamed
            with suppress(OSError):  # the next move, or the next start, writes it again
                self.file.write(self.record, keep_time=True)
            self.tell(Moved())  # so that every screen takes a new snapshot

    def free(self, seat: int) -> None:
        """Leave a seat free for anyone."""
        self.record.seats[seat] = Seat(VACANT)
        self.commit(Moved())

    def unseat(self, seat: int) -> None:
        """Take a seat from its person with no result. If the game has begun, a bot with no rating has it."""
        if not self.begun:
            self.free(seat)
            return
        name = self.record.names[seat]
        self.record.seats[seat] = distinct([*self.record.seats, Seat(STAND_IN, built_in()[STAND_IN])])[-1]
        self.commit(Moved())
        self.say(f"{name} has left for good, so a bot has that seat.")

    def may_leave_freely(self, seat: int) -> bool:
        """Return whether giving up a seat makes no result, as it does until every person has moved.

        Help ends that early, or taking back every move would be a way out of any loss.
        """
        all_have_moved = set(self.record.people) <= set(self.record.movers)
        return bool(self.vacancies) or not (all_have_moved or seat in self.record.help)

    def commit(self, notice: Notice) -> None:
        """Save and announce a change, first dropping whatever referred to a seat that was given up."""
        for gone in (self.away.keys() | self.stand_ins.keys()) - set(self.seated):
            self.away.pop(gone, None)
            self.stand_ins.pop(gone, None)
        if self.offer and (self.record.over or not {self.offer.seat, *self.offer.accepted} <= {*self.seated}):
            self.offer = None
        self.arriving &= self.away.keys()
        if self.record.over:
            for seat in self.away.keys() - {self.record.resigned}:
                self.notes.seats[seat].missed_the_end = True
            self.log(f"ended: {result_of(self.record)}")
        super().commit(notice)

    def let_bots_stand_in(self) -> None:
        """Let a bot play for each overdue seat, until its player returns."""
        for seat in self.overdue:
            self.log(f"has a stand-in for {self.record.names[seat]}")
            self.stand_ins[seat] = ""
        self.tell()

    def missed_moves(self, seat: int) -> list[int]:
        """Return the moves that a stand-in has made for a seat since its player was last here."""
        if not self.record.stand_in_moves:
            return []
        seen = max(self.notes.seats[seat].moves_seen, self.last_decision([seat]) or 0)
        return sorted(n for n in self.record.stand_in_moves if n >= seen and self.record.movers[n] == seat)

    def arrive(self, person_id: str, name: str) -> None:
        """Note that a guest is at the table, in their own seat or as a spectator."""
        if not self.present:
            self.asked_at = time.monotonic()  # the clock stood still meanwhile
        for seat in self.seats_of(person_id):
            self.away.pop(seat, None)
            self.stand_ins.pop(seat, None)
            self.arriving.discard(seat)
            own = self.notes.seats[seat]
            own.moves_seen, own.left_to_bot, own.missed_the_end = len(self.record.moves), False, False
        if not self.seats_of(person_id) and self.seat_kept_for(person_id) is None:
            self.spectators[person_id] = name
        self.tell()

    def depart(self, person_id: str) -> None:
        """Note that a guest has gone, and withdraw their part in any offer. They keep their seat."""
        seats = self.seats_of(person_id)
        self.spectators.pop(person_id, None)
        self.away |= dict.fromkeys(seats, time.monotonic())
        for seat in seats:
            self.notes.seats[seat].moves_seen = len(self.record.moves)
            self.notes.seats[seat].told = self.news_for(seat)
        if not self.present:
            self.stand_ins.clear()  # nobody is waiting any more, so the game waits for its people
        if self.offer:
            self.offer.accepted -= set(seats)
            self.offer = None if self.offer.seat in seats else self.offer
        self.tell()

    # Reloading for a player who asked for it

    @property
    def _landscape(self) -> int:
        return sum(card.bit for card in self.game.board.landscape)

    def may_keep_reloading(self, seat: int) -> bool:
        """Return whether this is a slow game in which the seat has room to draw, before the last round."""
        if not (self.record.terms.days and self.in_play and seat in self.seated):
            return False
        view = self.game.view(seat)
        return len(view.hand) < HAND_LIMIT and not view.last_round

    def keep_reloading(self, seat: int, *, wanted: bool) -> None:
        """Start or stop reloading for a seat. It stops by itself when there is something new to decide."""
        self.notes.seats[seat].reloads_at = self._landscape if wanted else 0
        self.tell()

    @property
    def reload_is_due(self) -> bool:
        """Whether the pending decision is a turn whose player has asked to keep reloading."""
        is_turn = self.in_play and self.game.board.decision == TURN
        return is_turn and bool(self.notes.seats[self.game.actor].reloads_at)

    async def play_bot(self, spec: BotSpec) -> None:
        if self.reload_is_due:
            self.act(self.game.actor, self.asked, RELOAD)  # as the player's own move
        else:
            await super().play_bot(spec)

    # The turn clock

    @property
    def seconds_left(self) -> float | None:
        """The time left for the pending decision, or None if no clock is running."""
        clock = self.record.terms.clock
        if clock and self.in_play and self.present and self.awaited:
            return max(0.0, self.asked_at + clock - time.monotonic())
        return None

    def bot_to_move(self) -> BotSpec | None:
        """Return the bot that moves next. The stand-in is due when the clock runs out, or for a Reload."""
        if self.reload_is_due or self.seconds_left is not None:
            return built_in()[STAND_IN]
        return super().bot_to_move()

    def pause_before_bot(self) -> float:
        return super().pause_before_bot() if self.seconds_left is None else self.record.terms.clock

    # Offers

    def act(self, seat: int, asked: int, action: Action, *, by_stand_in: bool = False) -> bool:
        """Answer a seat's decision. A move at a person's seat cancels any offer to take back."""
        if isinstance(action, Capture) and asked == self.asked:
            self.notes.seats[seat].reloads_at = 0
        acted = super().act(seat, asked, action, by_stand_in=by_stand_in)
        if acted and self.offer and seat in self.seated:
            self.offer = None
            self.tell()
        return acted

    @property
    def undecided(self) -> list[int]:
        """The seats that have not accepted the offer."""
        return [seat for seat in self.seated if self.offer and seat not in self.offer.accepted]

    def propose(self, seat: int, move: int | None) -> None:
        """Offer to take back to `move` or, with None, to play a rematch."""
        self.offer = Offer(seat, move, {seat})
        self.tell(SeatAlert(tuple(self.undecided)))
        self.accept(seat)  # which settles it, if nobody else is seated

    def accept(self, seat: int) -> None:
        """Accept the offer for a seat. A take-back happens once everyone has accepted."""
        if offer := self.offer:
            offer.accepted.add(seat)
            offer.declined.discard(seat)
            if offer.move is not None and not self.undecided:
                self.offer = None
                self.take_back(offer.move, offer.seat)
            else:
                self.tell()

    @property
    def only_leavers_undecided(self) -> bool:
        """Whether everyone who has not accepted the offer has refused it or gone away."""
        return self.offer is not None and {*self.away, *self.offer.declined}.issuperset(self.undecided)

    def take_back(self, move: int, seat: int) -> None:
        for own in self.notes.seats:
            own.waited_since, own.reloads_at = 0.0, 0
        super().take_back(move, seat)
        self.say(f"Back to turn {self.game.turns + 1}.")

    def decline(self, seat: int) -> None:
        """Refuse the offer for a seat. That ends a take-back, but a rematch may go ahead without them."""
        if offer := self.offer:
            offer.accepted.discard(seat)
            offer.declined.add(seat)
            if offer.move is not None or seat == offer.seat:
                self.offer = None
            what = "the rematch" if offer.move is None else "taking back"
            verb = "withdrew from" if seat == offer.seat else "said no to"
            self.say(f"{self.record.names[seat]} {verb} {what}.")


def result_of(record: Record) -> str:
    """Describe how a game ended, from first place to last, as in "ann 14, bob 9 (resigned)"."""
    outcome, names = record.outcome(), shown_names(record)
    return ", ".join(
        f"{names[seat]} {outcome.seats[seat].score}{' (resigned)' if seat in outcome.resigners else ''}"
        for seat in outcome.ranking
    )
