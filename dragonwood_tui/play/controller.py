"""One terminal's place at a table. A command goes in, and what to show comes out."""

from functools import partial

from dragonwood_tui.config.display import SPEEDS
from dragonwood_tui.config.keys import AIMS, COMMANDS
from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play import daily, deciding
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import (
    BY_NAME,
    NOTHING,
    Aim,
    Answer,
    Command,
    Do,
    Handler,
    Make,
    Menu,
    Question,
    Reply,
    Request,
    Show,
    Sit,
    Work,
)
from dragonwood_tui.play.deciding import MOVING, Decider
from dragonwood_tui.play.notices import Notice, TookBack
from dragonwood_tui.play.presenter import Remark
from dragonwood_tui.play.snapshot import Stage, TableSnapshot
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.schema import MAX_NAME
from dragonwood_tui.support.text import printable, quoted
from dragonwood_tui.words import lessons, narration, progress
from dragonwood_tui.words.cards import Voice, written


class Controller(Decider):
    """A front end calls `do` and draws `scene`. Told of a change, it calls `catch_up` in its own time."""

    def __init__(self, table: Table, account: Account, voice: Voice = written) -> None:
        super().__init__()
        self.table = table
        self.voice = voice
        self.covers_hands = True  # False where old lines stay in sight, so no last look is needed
        self._seen: int | None = None  # the viewer's cards when they last decided
        self._news: Remark | None = None
        self.call: Reply | None = None  # one that no command asked for, which the front end is to take
        self.account = account
        self.viewer = SPECTATOR
        self._daily: str | None = None  # the expert's result, once it has been asked for
        table.watchers.add(self.notice)
        self.catch_up()

    @property
    def mine(self) -> list[int]:
        """The seats that this terminal decides for."""
        return self.table.record.people

    @property
    def private(self) -> list[int] | None:
        """Among strangers, the only seats whose secrets a review or a replay may show."""
        return None

    async def run(self) -> None:
        """What goes on by itself while this terminal is here, until cancelled."""
        await self.table.run_bots()

    def pause(self, paused: bool) -> bool:
        """Stop the bots while the player cannot see the table. False if this table waits for nobody."""
        if paused != self.table.paused:
            self.table.paused = paused
            self.table.tell()
        return True

    def close(self) -> None:
        self.table.watchers.discard(self.notice)
        self.table.close()

    # Keeping up with the table

    def notice(self, notice: Notice) -> None:
        if isinstance(notice, TookBack):
            self._seen = None
            self._news = Remark(
                f"{self.snapshot.names[notice.seat]} took back. This game now counts as helped."
            )
        self.on_change()

    @property
    def behind(self) -> bool:
        return self.snapshot.asked != self.table.asked

    def unseen_roll(self) -> Attacked | None:
        return narration.latest_roll(self.table.game.events(SPECTATOR, len(self.snapshot.events)))

    def catch_up(self) -> None:
        """Show the table as it now is. Keys from before do not count, nor a quick Enter on a surprise."""
        mine = self.mine
        if self.viewer not in mine or len(mine) == 1:
            self.viewer, self._seen = mine[0] if len(mine) == 1 else SPECTATOR, None
        snapshot = self.snapshot = TableSnapshot(
            self.table, mine, self.viewer, self._seen, self.account.ui.sort, self.voice
        )
        if snapshot.stage is not Stage.WAITING:
            self.viewer = snapshot.view.seat
        if snapshot.stage in (Stage.DECIDING, Stage.HAND_OVER):
            self._seen = snapshot.view.held if snapshot.selection and self.covers_hands else None
        on_turn = snapshot.selection is not None and not snapshot.selection.giving
        guided = snapshot.selection is not None and self.table.record.terms.guided
        self.lesson = self._lesson(snapshot) if guided else None
        if self.lesson and snapshot.selection and snapshot.selection.giving:
            snapshot.selection.adopt(self.lesson.action)
        self.remark, self._news = self._news, None
        if snapshot.stage is not Stage.OVER:
            self._daily = None
        elif self.table.record.terms.daily and self._daily is None and len(snapshot.names) == 2:
            self._daily, self.call = "The expert is playing the same deal...", Work(self._compare)
        self.shown_at = self.clock()
        self.safe_at = self.shown_at if on_turn else self.shown_at + deciding.GUARD

    def _lesson(self, snapshot: TableSnapshot) -> lessons.Lesson | None:
        record = self.table.record
        reloads = list(zip(record.movers, record.moves, strict=True)).count((snapshot.actor, "reload"))
        return lessons.lesson(snapshot.view, snapshot.events, reloads, self.account.config.keys)

    async def _compare(self) -> None:
        record = self.table.record
        self._daily = progress.beside_the_expert(record, await daily.experts_game(record, self.table.bots))
        self.on_change()

    def after_the_game(self) -> list[str]:
        return [*filter(None, [self._daily]), *super().after_the_game()]

    def take_call(self) -> Reply | None:
        call, self.call = self.call, None
        return call

    # Commands

    def handlers(self) -> dict[Do, Handler]:
        """Every plain command that this table has."""
        return {
            Do.RELOAD: partial(self.attempt, RELOAD),
            Do.CONFIRM: self._confirm,
            Do.BACK: self.back,
            **{command: partial(self.select, command) for command in MOVING},
            Do.HINT: self.hint,
            **({Do.UNDO: self.undo} if self.mine else {}),
            **({Do.RESIGN: self._resign} if self.viewer in self.mine and self.table.in_play else {}),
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
            **(self.afterwards() if self.table.record.over else {}),
        }

    def afterwards(self) -> dict[Do, Handler]:
        return {Do.REMATCH: self.rematch, Do.REVIEW: lambda: Show.REVIEW, Do.REPLAY: lambda: Show.REPLAY}

    def menu(self) -> dict[Command, str]:
        entries: dict[Command, str] = {
            NOTHING: "Back to the game",
            Do.SAVE_AS: "Name this save",
            Do.SETTINGS: "Settings",
            **self.extras(),
            Do.LEAVE: "Save and go to the main menu",
            Do.QUIT: "Save and quit",
        }
        for name, (_, words) in COMMANDS.items():  # those whose keys the config has given to others
            command = Aim(AIMS.index(name)) if name in AIMS else BY_NAME.get(name)
            if command and name not in self.account.config.keys:
                entries.setdefault(command, words[0].upper() + words[1:])
        return {command: words for command, words in entries.items() if self.allows(command)}

    def extras(self) -> dict[Command, str]:
        return {Do.UNDO: "Take back my last decision", Do.RESIGN: "Resign"}

    def do(self, command: Command, at: float | None = None) -> Reply | None:
        """Carry out a command. With `at`, when it was given, one that was typed ahead is dropped."""
        if not self.allows(command) or self._too_soon(command, at):
            return None
        try:
            if isinstance(command, Do):
                return self.handlers()[command]()
            if isinstance(command, Answer):
                return command.act()
            if isinstance(command, Make):
                return self.attempt(command.action)
            self.select(command)
            return None
        finally:
            self.on_change()

    def _too_soon(self, command: Command, at: float | None) -> bool:
        if isinstance(command, Answer) or (
            isinstance(command, Do) and command not in (*MOVING, Do.CONFIRM, Do.RELOAD)
        ):
            return False
        return self.behind or (
            at is not None and at < (self.safe_at if command is Do.CONFIRM else self.shown_at)
        )

    def _confirm(self) -> Reply | None:
        snapshot, selection = self.snapshot, self.snapshot.selection
        if snapshot.stage is Stage.OVER:
            return Show.RESULT
        if snapshot.stage in (Stage.LOOKING, Stage.HAND_OVER):
            self.viewer, self._seen = SPECTATOR if snapshot.stage is Stage.LOOKING else snapshot.actor, None
            self.catch_up()
        elif selection and selection.action:
            return self.attempt(selection.action)
        elif selection:
            self.select(Do.TOGGLE)
            if selection.target:
                self.guard()
        return None

    def undo(self) -> Reply | None:
        """While no hand is on show, the last decision of anyone here is taken back."""
        move = self.table.last_decision(
            [self.viewer] if self.viewer in self.mine and not self._all_open else self.mine
        )
        if move is None:
            self.remark = Remark("You have made no move to take back.")
            return None
        return self.take_back(move)

    @property
    def _all_open(self) -> bool:
        return self.table.record.terms.open_hands

    def take_back(self, move: int) -> Reply | None:
        over = self.table.record.over
        self.table.take_back(move, self.table.record.movers[move])
        return Show.TABLE if over else None

    def _resign(self) -> Reply:
        seat = self.viewer

        def resign() -> None:
            if self.table.in_play and seat in self.mine:
                self.table.resign(seat)

        return Question(f"{self.snapshot.names[seat]}: resign, and lose this game?", "Resign", Answer(resign))

    def _sort(self) -> None:
        self.account.choose(sort="colour" if self.account.ui.sort == "number" else "number")
        self.settings_changed("sort")

    def settings_changed(self, name: str) -> None:
        if name == "sort" and self.snapshot.selection:
            self.snapshot.selection.sort = self.account.ui.sort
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
        return Request("A name for this save:", name, MAX_NAME, lambda typed: Answer(partial(rename, typed)))

    def rematch(self) -> Reply | None:
        return Sit(self.account.start(self.table.record.rematch()))

    def leave(self, where: Show) -> Reply:
        """Asks first, if the game is not safely saved."""
        if self.table.save_error:
            self.table.save()
        if not self.table.save_error:
            return where
        reason = self.account.explain(self.table.save_error)
        text = f"This game is not saved: {reason}. Its latest moves may be lost."
        return Question(text, "Leave anyway", Answer(lambda: where))
