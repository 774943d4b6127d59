"""A guest's place at a hosted table."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

from ai.specs import BotSpec
from dragonwood_tui.play.live_game import Moved, Notice
from dragonwood_tui.play.new_game import levels, other_bots
from dragonwood_tui.play.table.commands import (
    NOTHING,
    Answer,
    Command,
    Do,
    Handler,
    Menu,
    Question,
    Reply,
    Show,
    Sit,
)
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Remark, Scene
from dragonwood_tui.play.table.snapshot import Stage
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_table import (
    DAY,
    TALK_KEPT,
    Dissolved,
    HostedTable,
    Rematched,
    Said,
    SeatAlert,
    Talked,
)
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words import cast
from dragonwood_tui.words.narration import Line, first_new
from saves.rating import RatingChange
from saves.record import Seat

NUDGE_SECONDS = 15  # of silence before a nudge, and between two
_RELOADING = "You keep reloading until the Landscape changes, a full hand or the last round."
_HOUR = 60 * 60  # seconds


def giving_up(table: HostedTable, account: GuestAccount) -> tuple[str, Handler]:
    """Return what to ask a guest before they give up their seat, and what to do if they agree."""
    (seat,) = table.seats_of(account.person_id)
    freely = table.may_leave_freely(seat)

    def give_up() -> Reply:
        if freely and not table.may_leave_freely(seat):
            raise BadInput("The game has moved on, so that would now be resigning. You keep your seat.")
        account.lobby.give_up(table, account.person_id)
        return Show.MAIN_MENU

    return f"Give up your seat? {'It changes no rating.' if freely else 'That is resigning.'}", give_up


class HostedController(Controller):
    """Adds to the local controller what a shared table needs: talk, offers, nudges and the clock."""

    table: HostedTable
    account: GuestAccount

    def __init__(self, table: HostedTable, account: GuestAccount) -> None:
        self.ring: Callable[[], object] = lambda: None
        self.set_title: Callable[[str], object] = lambda title: None
        self.on_talk: Callable[[Said], object] = lambda said: None
        self.talk = deque(table.notes.talk, maxlen=2 * TALK_KEPT)  # the table's, and any from the lobby
        missed = [move for seat in table.seats_of(account.person_id) for move in table.missed_moves(seat)]
        table.arrive(account.person_id, account.player)
        super().__init__(table, account)
        self.played_for_me = self._describe_missed(missed)  # for the front end to show, if there is any
        self.elsewhere = account.agenda_summary(table)
        self.way_to_next = ""  # the front end's words for how to go there
        self._shown: object = None  # `_what_time_changes`, as of the latest scene
        self._moves_on_arrival = len(table.record.moves)
        account.lobby.watchers.add(self._overhear)
        if not self.own_seats and self._kept_seat is None:
            table.say(f"{account.player} is watching.", account.person_id)

    def _describe_missed(self, moves: list[int]) -> list[str]:
        """Return a heading, and the log's lines for the moves that a stand-in made for this guest."""
        if not moves:
            return []
        snapshot, seat, first = self.snapshot, self.own_seats[0], self.table.record.first_events[moves[0]]
        theirs = {at for at, names in snapshot.stand_in_names.items() if names[seat] != snapshot.names[seat]}
        lines = [line.text for line in snapshot.log if line.event >= first and line.event in theirs]
        return [f"While you were away, a bot made {plural(len(moves), 'move')} for you.", *lines]

    @property
    def _kept_seat(self) -> int | None:
        return self.table.seat_kept_for(self.account.person_id)

    def _overhear(self, notice: Notice) -> None:
        """Pass the lobby's talk on to a guest who is waiting for players, or for someone who is away."""
        table = self.table
        if isinstance(notice, Talked) and (table.vacancies or set(table.awaited) & set(table.absent)):
            if self.talk and self.talk[-1].text == notice.said.text:
                return  # the host speaks to every room at once
            self._hear(Said(notice.said.by, f"In the lobby, {notice.said.text}", len(table.game.log or [])))
            self.on_change()

    def _hear(self, said: Said) -> None:
        self.talk.append(said)
        self.on_talk(said)

    @property
    def own_seats(self) -> list[int]:
        """This guest's seats: one, or none for a spectator."""
        return self.table.seats_of(self.account.person_id)

    @property
    def private_seats(self) -> list[int]:
        return self.own_seats

    @property
    def name(self) -> str:
        """The name that this guest goes by at the table."""
        seats = self.own_seats
        return self.table.record.names[seats[0]] if seats else f"{self.account.player} (watching)"

    @property
    def to_move(self) -> bool:
        """Whether the pending decision is this guest's."""
        return self.table.in_play and self.table.game.actor in self.own_seats and not self.table.reload_is_due

    @property
    def standing(self) -> str:
        if self.table.vacancies:  # so the rivals are not yet known
            return "Friendly" if self.table.record.outcome().friendly else "Rated"
        return super().standing

    def rating_change(self) -> RatingChange | None:
        """Return what the finished game did to this guest's rating on the leaderboard, if that is known."""
        return self.account.lobby.leaderboard.latest_change(self.account.person_id, self.table.record)

    async def run(self) -> None:
        """Redraw whenever the passing of time changes what is shown. The lobby runs the bots."""
        self._title()
        while True:
            await asyncio.sleep(1)
            self.elsewhere = self.account.agenda_summary(self.table)
            if self._shown != (latest := self._what_time_changes()):
                self._shown = latest
                self.on_change()

    def _what_time_changes(self) -> object:
        return self._clock(), self._waiting_prompt(), self._idle, self.elsewhere

    def pause(self, *, paused: bool) -> bool:
        """Refuse to pause, since the table is shared."""
        return False

    def close(self) -> None:
        """Stop watching the table. The game goes on, and the guest keeps their seat."""
        self.table.watchers.discard(self.notice)
        self.account.lobby.watchers.discard(self._overhear)
        self.table.depart(self.account.person_id)
        self.set_title("")

    def leave(self, where: Show) -> Reply:
        return where  # the server keeps the game, saved or not

    def notice(self, notice: Notice) -> None:
        """React to a change at the table: ring the bell, show a nudge, or follow a rematch."""
        rings = False
        match notice:
            case Moved():
                rings = self.to_move and self.table.record.movers[-1:] != self.own_seats
            case SeatAlert(seats, text) if set(seats) & set(self.own_seats):
                rings, self.remark = True, Remark(text) if text else self.remark
            case Talked(said):
                self._hear(said)
            case Rematched(table) if table.seats_of(self.account.person_id):
                self.pending_reply = Sit(table)
            case Dissolved():
                self.pending_reply = Show.MAIN_MENU
            case _ if type(notice) is Notice and self.snapshot.stage is Stage.WATCHING:
                self.remark = None  # someone may have come or gone, which the prompt must say
        if rings and self.account.ui.bell:
            self.ring()
        self._title()
        super().notice(notice)

    def settings_changed(self, name: str) -> None:
        super().settings_changed(name)
        self._title()

    def _title(self) -> None:
        title = "Your turn - Dragonwood" if self.to_move else "Dragonwood"
        self.set_title(title if self.account.ui.title else "")

    # Commands

    def handlers(self) -> dict[Do, Handler]:
        """Return the commands that this guest may give now, each with its handler."""
        table, own = self.table, super().handlers()
        for command in (Do.FASTER, Do.SLOWER, Do.SAVE_AS):
            del own[command]
        if table.vacancies or not table.in_play:
            own.pop(Do.UNDO, None)
        if not self.own_seats:
            own.pop(Do.REMATCH, None)
            own.pop(Do.REVIEW, None)
        own |= {Do.TALK: lambda: Show.TALK, Do.PEOPLE: self._people, Do.NEXT_TABLE: self._next_table}
        if (kept := self._kept_seat) is not None:
            own |= {Do.ACCEPT: self._take_kept_seat, Do.DECLINE: partial(self._turn_down, kept)}
        for seat in self.own_seats:
            if table.overdue:
                own[Do.STAND_IN] = table.let_bots_stand_in
            if table.offer:
                own[Do.DECLINE] = partial(table.decline, seat)
            if table.offer and seat in table.undecided:
                own[Do.ACCEPT] = self.rematch if table.offer.move is None else partial(table.accept, seat)
            if table.in_play and table.game.actor in table.present and not self.to_move:
                own[Do.NUDGE] = self._nudge
            if table.in_play and table.seated[1:]:
                own[Do.LEAVE_TO_BOT] = partial(self._leave_to_bot, seat)
            if table.vacancies and seat == table.seated[0]:
                own[Do.FILL] = self._offer_bots
                if not self.to_move:
                    own[Do.CONFIRM] = self._offer_bots
            if not table.record.over and table.may_leave_freely(seat):
                own[Do.RESIGN] = self._give_up
            if table.may_keep_reloading(seat):
                own[Do.KEEP_RELOADING] = partial(self._toggle_reloading, seat)
        return own

    def works(self, command: Do) -> bool:
        """Return whether a command would do something just now, and not only say why it cannot."""
        selection = self.snapshot.selection
        needs = {
            Do.RELOAD: selection and not selection.giving,
            Do.COUNT: selection and selection.target,
            Do.HINT: self.table.record.over or (selection and self.hints_allowed),  # then, the analysis
            Do.SORT: self.own_seats,
            Do.UNDO: self.table.last_decision(self.own_seats) is not None,
        }
        return bool(needs.get(command, True)) and self.allows(command)

    def can_aim_at(self, place: int) -> bool:
        """Return whether this guest may now aim at the card in this place of the Landscape."""
        selection = self.snapshot.selection
        return bool(selection and not selection.giving and selection.view.board.at(place))

    def is_aiming_at(self, place: int) -> bool:
        """Return whether this guest has selected an attack on the card in this place."""
        selection = self.snapshot.selection
        return bool(selection and selection.target and selection.target is selection.view.board.at(place))

    @property
    def _keeps_reloading(self) -> bool:
        return any(self.table.notes.seats[seat].reloads_at for seat in self.own_seats)

    def _toggle_reloading(self, seat: int) -> None:
        self.table.keep_reloading(seat, wanted=not self._keeps_reloading)
        self.remark = Remark(_RELOADING if self._keeps_reloading else "You make every move yourself again.")

    def _give_up(self) -> Reply:
        question, give_up = giving_up(self.table, self.account)
        return Question(question, "Give it up", Answer(give_up))

    def menu_extras(self) -> dict[Command, str]:
        own: dict[Command, str] = {Do.TALK: "Say a phrase", Do.PEOPLE: "Who is here, and muting"}
        if self.elsewhere:
            own[Do.NEXT_TABLE] = "Go to the next game that waits"
        own[Do.KEEP_RELOADING] = "Stop reloading for me" if self._keeps_reloading else "Keep reloading for me"
        own[Do.LEAVE_TO_BOT] = "Leave, and let a bot play for me"
        return own | {Do.FILL: "Give a free seat to a bot", Do.NUDGE: "Nudge"}

    def menu(self) -> dict[Command, str]:
        return super().menu() | {Do.LEAVE: "Go to the lobby"}

    def _next_table(self) -> Reply | None:
        if table := self.account.next_table(self.table):
            return Sit(table)
        self.remark = Remark("No other game is waiting for you.")
        return None

    def _take_kept_seat(self) -> None:
        account = self.account
        account.lobby.join(self.table, account.person_id, account.player)
        self.table.arrive(account.person_id, account.player)

    def _turn_down(self, seat: int) -> Reply:
        name = self.table.record.names[seat]
        self.table.free(seat)
        self.table.say(f"{name} said no, so that seat is free for anyone.")
        return Show.MAIN_MENU

    def _leave_to_bot(self, seat: int) -> Reply:
        def leave() -> Reply:
            self.table.log(f"has a stand-in for {self.name}, who asked for one")
            self.table.notes.seats[seat].left_to_bot = True
            return Show.MAIN_MENU

        return Question(
            "A bot will make your moves until you come back to this table.", "Leave", Answer(leave)
        )

    @property
    def hints_allowed(self) -> bool:
        return self.table.allows_hints

    def record_hint(self) -> None:
        """Record that this guest had a hint, and tell the table."""
        record = self.table.record
        if len(record.moves) not in record.hinted_moves:
            super().record_hint()
            self.table.say(f"{self.name} had a hint from the coach.")

    def take_back(self, move: int) -> None:
        """Ask the other people at the table to take the game back to this move."""
        table, seat = self.table, self.own_seats[0]
        if table.offer:
            self.remark = Remark("An offer is already waiting for an answer.")
            return
        if table.seated[1:]:
            self.account.count_message()
        table.propose(seat, move)

    def rematch(self) -> Reply | None:
        """Offer or accept a rematch, and move to its table if that is now open."""
        if not self.table.offer:
            self.account.count_message()
        rematch_table = self.account.lobby.rematch(self.table, self.account.person_id, self.account.player)
        self.pending_reply = None
        return Sit(rematch_table) if rematch_table else None

    @property
    def _idle(self) -> bool:
        return time.monotonic() - max(self.table.asked_at, self.table.nudged_at) >= NUDGE_SECONDS

    def _nudge(self) -> None:
        table, seat = self.table, self.table.game.actor
        name = self.snapshot.names[seat]
        if not self._idle:
            self.remark = Remark(f"Give {name} a moment: a nudge needs {NUDGE_SECONDS} quiet seconds.")
            return
        table.nudged_at, self.remark = time.monotonic(), Remark(f"You nudged {name}.")
        muted = self.account.lobby.muted[table.record.seats[seat].person_id]
        if self.account.person_id not in muted:
            text = f"{self.name} nudges you: it is your {table.game.view(seat).decision}."
            table.tell(SeatAlert((seat,), text))

    def _offer_bots(self) -> Reply:
        def fill(bot: BotSpec) -> None:
            if seats := self.table.free_seats or self.table.vacancies:
                self.table.fill(seats[0], Seat(bot.name, bot))

        def entries(bots: list[BotSpec]) -> dict[Command, str]:
            offered: dict[Command, str] = {Answer(partial(fill, bot)): cast.introduce(bot) for bot in bots}
            return {NOTHING: "None: go on waiting", **offered}

        question = "Which bot takes the free seat?"
        others = Answer(lambda: Menu(question, entries(other_bots(self.account))))
        return Menu(question, entries([bot for bot, _ in levels(self.account)]) | {others: "Other bots"})

    def _playing(self) -> dict[str, str]:
        seats = [self.table.record.seats[seat] for seat in self.table.seated]
        return {seat.person_id: seat.name for seat in seats}

    def who_is_here(self) -> str:
        """Return a sentence that names the players and the spectators."""
        watching = listed(self.table.spectators.values()) or "nobody"
        return f"Playing: {listed(self._playing().values())}. Watching: {watching}."

    def _people(self) -> Reply:
        mutes = self.account.mutes(self._playing() | self.table.spectators)
        entries: dict[Command, str] = {Answer(act): label for act, label in mutes.items()}
        return Menu(self.who_is_here(), {NOTHING: "Back to the game", **entries})

    # What is shown

    def _clock(self) -> int | None:
        """Return the seconds to show. Above ten they go in fives, to save redrawing every second."""
        left = self.table.seconds_left
        return None if left is None else math.ceil(left) if left <= 10 else 5 * math.ceil(left / 5)

    def adjust_scene(self, scene: Scene) -> None:
        """Add what only a hosted table has: the clock, talk, offers and who is away."""
        table, selection, allowed = self.table, self.snapshot.selection, self.handlers()
        talk = self.account.heard(self.talk)
        self._shown = self._what_time_changes()
        if (seconds := self._clock()) is not None:
            scene.banner = f"{seconds}s {scene.banner}"
        scene.notes = (
            dict.fromkeys(table.absent, "away") | dict.fromkeys(table.kept_seats, "invited") | scene.notes
        )
        scene.log = _log_with_talk(self.snapshot.log, talk)
        scene.first_new = first_new(scene.log, scene.reader)
        last_move = max(table.record.first_events, default=0)
        scene.latest_talk = [said.text for said in talk if said.after >= last_move][-2:]
        scene.offer = self._offer_text() or self._elsewhere_text()
        scene.prompt = self._waiting_prompt() or scene.prompt
        if self._keeps_reloading:
            scene.aside = _RELOADING
        reloading = "Stop reloading" if self._keeps_reloading else "Keep reloading"
        if Do.ACCEPT in allowed and not (selection and selection.target):
            scene.buttons = [(Do.ACCEPT, "Accept"), (Do.DECLINE, "Decline")]
        elif not scene.buttons:
            buttons = [
                *([(Do.STAND_IN, "Bot in")] if table.game.actor in table.overdue else []),
                *([(Do.NEXT_TABLE, "Next game")] if self.elsewhere and not scene.offer else []),
                (Do.KEEP_RELOADING, reloading),
                *([(Do.NUDGE, "Nudge")] if self._idle else []),
                (Do.TALK, "Phrases"),
            ]
            scene.buttons = [button for button in buttons if button[0] in allowed][:1]
        if not (selection and (selection.target or selection.giving)):
            scene.controls.insert(1 if selection else 0, (reloading.lower(), Do.KEEP_RELOADING.value))
        scene.urgent_controls = [("accept", "accept"), ("decline", "decline"), ("bot stands in", "stand_in")]
        if self._elsewhere_text():
            scene.urgent_controls.append(("next game", "next_table"))

    def _elsewhere_text(self) -> str:
        """Say which other games wait or have ended, but not while the guest is busy with this one."""
        just_came = len(self.table.record.moves) == self._moves_on_arrival
        playing = self.table.in_play and self.table.game.actor not in self.table.absent
        return f"{self.elsewhere} {self.way_to_next}" if self.elsewhere and (just_came or not playing) else ""

    def _offer_text(self) -> str:
        """Describe the open offer to this guest, or return "" if there is nothing to say."""
        table, offer, names = self.table, self.table.offer, self.snapshot.names
        keys = f"{self.key(Do.ACCEPT)} accepts, {self.key(Do.DECLINE)} declines."
        if self._kept_seat is not None:
            pace = f" at a slow table ({plural(days, 'day')})" if (days := table.record.terms.days) else ""
            return f"{listed(self._playing().values())} kept a seat for you{pace}. {keys}"
        if offer is None:
            return ""
        what = "for a rematch" if offer.move is None else "to take back"
        if Do.ACCEPT in self.handlers():
            return "" if self.own_seats[0] in offer.declined else f"{names[offer.seat]} asks {what}. {keys}"
        waiting = listed(names[seat] for seat in table.undecided)
        if offer.move is None and self.own_seats and table.only_leavers_undecided:
            return f"{waiting} left or said no. Wait, or choose Rematch again to open it with a free seat."
        return f"Asking {waiting} {what}."

    def _waiting_prompt(self) -> str:
        """Say which person the table is waiting for, or "" if it is waiting for none."""
        table, actor, stage = self.table, self.snapshot.actor, self.snapshot.stage
        name = self.snapshot.names[actor]
        if self._kept_seat is not None:
            return f"Your hand is shown once {'you accept' if table.begun else 'everyone has sat down'}."
        if stage is Stage.WAITING or (stage is Stage.WATCHING and actor in table.vacancies):
            where = " from the lobby" if table.free_seats else ""
            text = f"Waiting for {table.awaited_names} to join{where}."
            if self.allows(Do.FILL):
                text += f" {self.key(Do.CONFIRM)} seats a bot instead."
        elif stage is not Stage.WATCHING or actor in table.stand_ins or actor not in table.seated:
            return ""
        elif actor not in table.absent:
            text = f"Waiting for {name}."
            if self._idle and self.allows(Do.NUDGE):
                text += f" {self.key(Do.NUDGE)} nudges."
        elif self.own_seats and actor in table.overdue:
            text = f"{name} is away. {self.key(Do.STAND_IN)} lets a bot play until they return."
        elif table.record.terms.days:
            left = max(1, table.seconds_of_grace(actor))
            time_left = (
                plural(round(left / DAY), "day") if left > DAY else plural(math.ceil(left / _HOUR), "hour")
            )
            text = f"{name} is away, and has {time_left} to move."
        else:
            text = f"{name} is away. After {table.away_seconds:g} s a bot may play for them."
        if table.spectators:
            watching = [*table.spectators.values()]
            text += f" Watching: {listed(watching if len(watching) <= 3 else [*watching[:2], 'others'])}."
        return text


def _log_with_talk(log: list[Line], talk: list[Said]) -> list[Line]:
    """Return a game's log, with the talk in order among the moves."""
    lines: list[Line] = []
    for said in reversed(talk):  # some may follow moves since taken back
        event = min(said.after, lines[0].event) if lines else said.after
        lines.insert(0, Line(said.text, "talk", event=event))
    return sorted([*lines, *log], key=lambda line: line.event)
