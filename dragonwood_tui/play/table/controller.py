"""One terminal's place at a table. A command goes in, and a reply or a new `Scene` comes out."""

import asyncio
from collections.abc import Callable
from functools import partial

from ai.coach import aiming
from dragonwood_tui.config.keys import AIMS, COMMANDS, key_for
from dragonwood_tui.config.settings import SPEEDS
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Notice, Table, TookBack
from dragonwood_tui.play.table.coaching import Hinting
from dragonwood_tui.play.table.commands import (
    BY_NAME,
    NOTHING,
    Aim,
    Answer,
    Command,
    Do,
    Handler,
    Make,
    Menu,
    Pick,
    Question,
    Reply,
    Request,
    Show,
    Sit,
    Switch,
    Work,
)
from dragonwood_tui.play.table.presenter import build_scene, warning_about
from dragonwood_tui.play.table.scene import Remark, Scene
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.play.table.snapshot import Stage, TableSnapshot
from dragonwood_tui.play.table.typeahead import TypeAheadGuard
from dragonwood_tui.support.files.schema import MAX_NAME
from dragonwood_tui.support.text import capitalised, printable, quoted
from dragonwood_tui.words import narration, progress, prompts
from saves.outcome import Unrated
from saves.rating import RatingChange
from saves.record import Seat

_SELECTING = (Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT)


class Controller:
    """Carries out one terminal's commands at a table, and says what that terminal should show.

    A front end calls `do` and draws `scene`. When `on_change` tells it that the table has moved on, it calls
    `catch_up`, perhaps after an animation. Another kind of table subclasses this: `handlers` changes its
    commands, and `adjust_scene` its picture.
    """

    line_to_share = ""  # about the finished game, for the player to pass on, if this kind of game has one

    def __init__(self, table: Table, account: Account) -> None:
        self.table = table
        self.account = account
        self.voice = account.voice
        self.guard = TypeAheadGuard()
        self.on_change: Callable[[], object] = lambda: None
        self.covers_hands = True  # False if old lines stay on screen, so drawn cards need no last look
        self.viewer = SPECTATOR  # the seat whose hand is shown
        self.remark: Remark | None = None
        self.pending_reply: Reply | None = None  # one that no command asked for; the front end takes it
        self._next_remark: Remark | None = None  # to show after the next `catch_up`
        self._seen_cards: int | None = None  # the viewer's hand when they last decided
        self._hinting = Hinting(account)
        self._awaiting_hint: Selection | None = None
        self._questioned_reload: tuple[Selection, Action] | None = None  # which is asked about only once
        self._seats: list[Seat] = []  # as they were when the people's portraits were looked up
        self._portraits: dict[int, str] = {}
        table.watchers.add(self.notice)
        self.catch_up()

    @property
    def own_seats(self) -> list[int]:
        """The seats that this terminal decides for."""
        return self.table.record.people

    @property
    def private_seats(self) -> list[int] | None:
        """The only seats whose secrets a review or a replay may show, or None if it may show everyone's."""
        return None

    def rating_change(self) -> RatingChange | None:
        """What the finished game did to the player's rating, if that is known."""
        return self.account.profile.rating_change(self.table.record)

    async def run(self) -> None:
        """Do what goes on without a command, such as the bots' moves, until cancelled."""
        watching = asyncio.create_task(self.table.watch_for_claim())
        try:
            await self.table.run_bots()
        finally:
            watching.cancel()

    def pause(self, *, paused: bool) -> bool:
        """Stop the bots while the player cannot see the table. False if this table cannot be paused."""
        if paused != self.table.paused:
            self.table.paused = paused
            self.table.tell()
        return True

    def close(self) -> None:
        """Stop watching the table, and close it."""
        self.table.watchers.discard(self.notice)
        self.table.close()

    # Keeping up with the table

    def notice(self, notice: Notice) -> None:
        """Hear of a change from the table, and tell the front end."""
        if isinstance(notice, TookBack):
            self._seen_cards = None
            name = self.snapshot.names[notice.seat]
            self._next_remark = Remark(f"{name} took back a move.")
        if self.table.taken_over:
            self.pending_reply = Show.EXIT
        self.on_change()

    @property
    def behind(self) -> bool:
        """Whether the game has moved on since the snapshot was taken."""
        return self.snapshot.asked != self.table.asked

    def unseen_roll(self) -> Attacked | None:
        """The latest roll since the snapshot, which a front end may animate before it catches up."""
        return narration.latest_roll(self.table.game.events(SPECTATOR, len(self.snapshot.events)))

    def catch_up(self) -> None:
        """Take a new snapshot of the table, and ignore keys that were typed before it."""
        if self._seats != self.table.record.seats and self.table.resumable:
            self._seats = list(self.table.record.seats)
            self._portraits = self.account.portraits_in(self.table.record)
        seats = self.own_seats
        if len(seats) == 1:
            self._show_hand(seats[0])
        elif self.viewer not in seats:
            self._show_hand(SPECTATOR)
        last_viewer = self.viewer  # with open hands, the snapshot may show another
        snapshot = self.snapshot = TableSnapshot(
            self.table, seats, self.viewer, self._seen_cards, self.account.ui.sort
        )
        selection = snapshot.selection
        if snapshot.stage is not Stage.WAITING:
            self.viewer = snapshot.view.seat
        if snapshot.stage in (Stage.DECIDING, Stage.HAND_OVER):
            self._seen_cards = snapshot.view.held if selection and self.covers_hands else None
        self.remark, self._next_remark = self._next_remark, None
        self.guard.redrawn(expected=bool(selection and not selection.giving and self.viewer == last_viewer))

    def _show_hand(self, seat: int) -> None:
        self.viewer, self._seen_cards = seat, None

    def take_pending_reply(self) -> Reply | None:
        """Return the pending reply, and forget it."""
        reply, self.pending_reply = self.pending_reply, None
        return reply

    # What is shown

    def scene(self) -> Scene:
        """What to show now. It lists only the buttons and keys that would do something."""
        scene = build_scene(self.table, self.snapshot, self.account, self.account.config.keys)
        scene.standing, scene.characters = self.standing, {**self._portraits, **scene.characters}
        self.adjust_scene(scene)
        if scene.over:
            scene.after_the_game += progress.rating_notes(self.table.record.outcome(), self.own_seats)
        if self.remark:
            scene.prompt, scene.tone = self.remark.text or scene.prompt, self.remark.tone
        if (self.remark and self.remark.text) or scene.teaching:
            scene.aside = ""
        usable = {*AIMS, *(command.value for command in self.handlers())}
        if not self.hints_allowed:
            usable.discard(Do.HINT.value)
        scene.buttons = [button for button in scene.buttons if button[0].value in usable]
        scene.urgent_controls = [control for control in scene.urgent_controls if control[1] in usable]
        usable -= {command.value for command, _ in scene.buttons}  # so that no key is listed twice
        scene.controls = [control for control in scene.controls if control[1] in usable]
        return scene

    @property
    def standing(self) -> str:
        """Whether the game is rated for this terminal's people, or else for those that it watches."""
        outcome = self.table.record.outcome()
        return progress.standing(outcome, self.own_seats or outcome.people)

    def adjust_scene(self, scene: Scene) -> None:
        """Change the ordinary table's picture. For subclasses."""

    def key(self, command: Do) -> str:
        """The name of the player's key for a command."""
        return key_for(self.account.config.keys, command.value)

    # Which commands there are

    def handlers(self) -> dict[Do, Handler]:
        """The plain commands that work just now, each with what it does."""
        handlers: dict[Do, Handler] = {
            Do.RELOAD: partial(self._attempt, RELOAD),
            Do.CONFIRM: self._confirm,
            Do.BACK: self._back,
            **{command: partial(self._select, command) for command in _SELECTING},
            Do.HINT: self._hint,
            Do.SORT: self._sort,
            Do.FASTER: partial(self._change_speed, 1),
            Do.SLOWER: partial(self._change_speed, -1),
            Do.SAVE_AS: self._save_as,
            Do.MENU: lambda: Menu(f"This game saves itself as {quoted(self.table.name)}.", self.menu()),
            Do.LOG: lambda: Show.LOG,
            Do.DISCARDS: lambda: Show.DISCARDS,
            Do.HELP: lambda: Show.HELP,
            Do.SETTINGS: lambda: Show.SETTINGS,
            Do.LEAVE: partial(self.leave, Show.MAIN_MENU),
            Do.QUIT: partial(self.leave, Show.EXIT),
        }
        if self.own_seats:
            handlers[Do.UNDO] = self._undo
        if self.viewer in self.own_seats and self.table.in_play:
            handlers[Do.RESIGN] = self._resign
        if self.table.record.over:
            handlers |= {
                Do.REMATCH: self.rematch,
                Do.REVIEW: lambda: Show.REVIEW,
                Do.REPLAY: lambda: Show.REPLAY,
            }
        return handlers

    def allows(self, command: Command) -> bool:
        """Whether this table has the command just now."""
        return not isinstance(command, Do) or command in self.handlers()

    def menu(self) -> dict[Command, str]:
        """The in-game menu. It includes any command that the config has left without a key."""
        entries: dict[Command, str] = {
            NOTHING: "Back to the game",
            Do.SAVE_AS: "Name this save",
            Do.SETTINGS: "Settings",
            **self.menu_extras(),
            Do.UNDO: "Take back my last decision",
            Do.RESIGN: "Resign",
            Do.LEAVE: "Save and go to the main menu",
            Do.QUIT: "Save and quit",
        }
        for name, (_, words) in COMMANDS.items():
            command = Aim(AIMS.index(name)) if name in AIMS else BY_NAME.get(name)
            if command and name not in self.account.config.keys:
                entries.setdefault(command, capitalised(words))
        return {command: words for command, words in entries.items() if self.allows(command)}

    def menu_extras(self) -> dict[Command, str]:
        """More entries for the middle of the menu. For subclasses."""
        return {}

    def do(self, command: Command, at: float | None = None) -> Reply | None:
        """Carry out a command. Given `at`, the time of its key press, one that was typed ahead is ignored."""
        if not self.allows(command) or self._typed_ahead(command, at):
            return None
        try:
            if isinstance(command, Do):
                return self.handlers()[command]()
            if isinstance(command, Answer):
                return command.act()
            if isinstance(command, Make):
                return self._attempt(command.action)
            self._select(command)
            return None
        finally:
            self.on_change()

    def _typed_ahead(self, command: Command, at: float | None) -> bool:
        """Whether a command about the pending decision was given before that decision was on screen."""
        if isinstance(command, Answer):
            return False
        if isinstance(command, Do) and command not in (*_SELECTING, Do.CONFIRM, Do.RELOAD):
            return False
        return (at is not None and self.guard.ignores(command, at)) or self.behind

    # Selecting and making a move

    def _require_selection(self) -> Selection | None:
        """The selection. If it is not this terminal's decision, highlight the prompt, which says so."""
        if self.snapshot.selection is None:
            self.remark = Remark("")
        return self.snapshot.selection

    def _select(self, command: Do | Aim | Pick | Switch) -> None:
        if (selection := self._require_selection()) is None:
            return
        self.remark, selection.reloading = None, False
        if not selection.giving:
            self.guard.release_enter()
        match command:
            case Do.LEFT | Do.RIGHT:
                selection.move(1 if command is Do.RIGHT else -1)
            case Pick(index):
                if index < len(selection.items):
                    selection.toggle(selection.items[index])
            case _ if selection.giving:
                self._say_card_is_owed()
            case Aim(place):
                self._aim(selection, place)
            case Do.TOGGLE | Do.DOWN if selection.target is None and selection.looking_at:
                self._aim(selection, selection.view.board.slot_of(selection.looking_at))
            case Switch(kind):
                selection.switch(kind)
            case _ if selection.target is None:
                first, last = (key_for(self.account.config.keys, name) for name in (AIMS[0], AIMS[-1]))
                self.remark = Remark(f"First aim at a Landscape card, {first} to {last}.")
            case Do.COUNT:
                if not selection.change_count():
                    self.remark = Remark("No other number of cards would help this attack.")
            case Do.UP | Do.DOWN:
                step = 1 if command is Do.DOWN else -1
                selection.switch((selection.kind + step) % len(aiming.kinds(selection.view)))
            case _ if selection.cursor:
                selection.toggle(selection.cursor)
            case _:  # the first Space only shows the cursor
                selection.move(0)

    def _say_card_is_owed(self) -> None:
        self.remark = Remark(f"A card is owed first: pick one, then press {self.key(Do.CONFIRM)}.")

    def _aim(self, selection: Selection, place: int) -> None:
        if target := selection.view.board.at(place):
            selection.aim(target)
        else:
            self.remark = Remark("That place is empty: the Dragonwood deck has run out.")

    def _back(self) -> None:
        self.remark = None
        if self.snapshot.selection:
            self.snapshot.selection.back()

    def _confirm(self) -> Reply | None:
        snapshot, selection = self.snapshot, self.snapshot.selection
        if snapshot.stage is Stage.OVER:
            return Show.RESULT
        if snapshot.stage in (Stage.LOOKING, Stage.HAND_OVER):
            self._show_hand(SPECTATOR if snapshot.stage is Stage.LOOKING else snapshot.actor)
            self.catch_up()
        elif selection and selection.action:
            return self._attempt(selection.action)
        elif selection:
            self._select(Do.TOGGLE)
            if selection.target:
                self.guard.hold_enter()
        return None

    def _attempt(self, action: Action) -> Reply | None:
        """Make a move, unless it is illegal or the player should first be asked whether they mean it."""
        if (selection := self._require_selection()) is None:
            return None
        view, commit = selection.view, partial(self.commit, self.snapshot.asked, action)
        if selection.giving and not isinstance(action, Give):
            self._say_card_is_owed()
        elif isinstance(action, Give) and action not in view.actions():
            self.remark = Remark(
                self.voice(f"You do not hold {action.card}.") if selection.giving else "No card is owed."
            )
        elif isinstance(action, Capture) and (reason := aiming.refusal(view, action)):
            self.remark = None if action == selection.action else Remark(self.voice(reason), "bad")
            selection.adopt(aiming.legal_alternative(view, action))
            self.guard.hold_enter()
        elif (warning := warning_about(view, action)) and self._questioned_reload != (selection, action):
            self._questioned_reload = (selection, RELOAD) if action == RELOAD else None
            verb = "Reload anyway" if action == RELOAD else "Attack anyway"
            return Question(self.voice(warning), verb, Answer(commit))
        elif self.account.ui.tutor and self.hints_allowed and not self._help_costs(view.seat):
            return Work(partial(self._ask_tutor, view, action, commit))
        else:
            return commit()
        return None

    def commit(self, asked: int, action: Action) -> Reply | None:
        """Play a move for the decision that arose at revision `asked`, if that one is still pending."""
        self.table.act(self.snapshot.view.seat, asked, action)
        return None

    # The coach

    @property
    def hints_allowed(self) -> bool:
        """Whether the coach may speak at this table, with a hint or as the tutor."""
        return True

    def _help_costs(self, seat: int) -> bool:
        return not self.table.record.over and self.table.record.outcome().help_costs_the_win(seat)

    def _with_help(self, seat: int, kind: Unrated, verb: str, then: Handler) -> Reply | None:
        """Do something that is help. If it is a seat's first in a rated game, ask first."""
        if not self._help_costs(seat):
            return then()

        def accept() -> Reply | None:
            if self._help_costs(seat):
                self.table.record.help[seat] = kind
                self.table.save()
            return then()

        return Question(progress.HELP_COSTS, verb, Answer(accept))

    def record_hint(self) -> None:
        """Note in the save that the coach is about to speak, which is help."""
        record = self.table.record
        record.help.setdefault(record.game.actor, Unrated.HINTS)
        if len(record.moves) not in record.hinted_moves:
            record.hinted_moves.add(len(record.moves))
            self.table.save()

    async def _ask_tutor(self, view: View, action: Action, commit: Handler) -> Reply | None:
        asked = self.snapshot.asked
        doubt = await self._hinting.doubt(view, action)
        if not doubt or asked != self.table.asked:
            return commit()
        self.record_hint()
        return Question(f"Are you sure? {self.voice(doubt)}", "Play it anyway", Answer(commit))

    def _hint(self) -> Reply | None:
        if (selection := self._require_selection()) is None:
            return None
        if not self.hints_allowed:
            self.remark = Remark("Hints are off at this table.")
            return None
        if self._help_costs(seat := selection.view.seat):
            return self._with_help(seat, Unrated.HINTS, "Get a hint", self._hint)
        self.record_hint()
        self.remark = Remark(prompts.THINKING, "muted")
        if self._awaiting_hint is selection:
            return None
        self._awaiting_hint = selection
        return Work(partial(self._fetch_hint, selection))

    async def _fetch_hint(self, selection: Selection) -> None:
        try:
            said = await self._hinting.ask(selection, self.key(Do.HINT))
        finally:
            self._awaiting_hint = None
        if self.snapshot.selection is selection and self.remark:  # the player has not moved on
            if said.selects:
                selection.back()
                selection.adopt(said.selects)
            self.remark = Remark(self.voice(said.text))
            self.guard.hold_enter()
            self.on_change()

    # The other commands

    def _undo(self) -> Reply | None:
        """Take back the viewer's last decision. With no hand on show, or all of them, take back anyone's."""
        viewer_only = self.viewer in self.own_seats and not self.table.record.terms.open_hands
        move = self.table.last_decision([self.viewer] if viewer_only else self.own_seats)
        if move is None:
            self.remark = Remark("You have made no move to take back.")
            return None
        if len(self.table.record.people) == 1 and self._help_costs(seat := self.table.record.movers[move]):
            return self._with_help(seat, Unrated.HELPED, "Take it back", self._undo)
        return self.take_back(move)

    def take_back(self, move: int) -> Reply | None:
        """Return the game to just before this move."""
        over = self.table.record.over
        self.table.take_back(move, self.table.record.movers[move])
        return Show.TABLE if over else None

    def _resign(self) -> Reply:
        seat = self.viewer

        def resign() -> None:
            if self.table.in_play and seat in self.own_seats:
                self.table.resign(seat)

        opening = "Resign" if (name := self.snapshot.names[seat]) == "You" else f"{name}: resign"
        return Question(f"{opening}, and lose this game?", "Resign", Answer(resign))

    def _sort(self) -> None:
        self.account.choose(sort="colour" if self.account.ui.sort == "number" else "number")
        self.settings_changed("sort")

    def settings_changed(self, name: str) -> None:
        """Apply the account's new value of this setting to the game in progress."""
        if name == "sort" and self.snapshot.selection:
            self.snapshot.selection.sort = self.account.ui.sort
        elif name == "tutor" and self.account.ui.tutor and self.hints_allowed and self.own_seats:
            self.pending_reply = self._with_help(
                self.own_seats[0], Unrated.HINTS, "Use the tutor", lambda: None
            )
        elif name == "speed" and self.allows(Do.FASTER):
            self.table.speed = self.account.ui.speed
            self.table.tell()

    def _change_speed(self, step: int) -> None:
        speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.table.speed) + step))]
        self.table.speed = speed
        self.table.tell()
        self.remark = Remark(f"Bot speed for this game: {speed}.")

    def _save_as(self) -> Reply:
        def rename(name: str) -> None:
            if name and name != self.table.name:
                self.table.move_to(self.account.store.create(name))
                self.remark = Remark(f"This game now saves as {quoted(self.table.name)}.", "good")

        name = printable(self.table.name)
        return Request(prompts.NAME_SAVE, name, MAX_NAME, lambda typed: Answer(partial(rename, typed)))

    def rematch(self) -> Reply | None:
        """Start another game with the same seats, and move to it."""
        return Sit(self.account.start(self.table.record.rematch()))

    def leave(self, where: Show) -> Reply:
        """Go to the main menu or exit, but ask first if the game is not safely saved."""
        if self.table.save_error:
            self.table.save()
        if not self.table.save_error:
            return where
        reason = self.account.explain(self.table.save_error)
        text = f"This game is not saved: {reason}. Its latest moves may be lost."
        return Question(text, "Leave anyway", Answer(lambda: where))
