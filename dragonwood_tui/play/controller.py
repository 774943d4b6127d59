"""One terminal's place at a table. A command goes in, and what to show comes out."""

import time
from collections.abc import Callable
from functools import partial

from ai.coach.hints import hint
from dragonwood_tui.config.display import SPEEDS
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import (
    NOTHING,
    Aim,
    Answer,
    Command,
    Do,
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
from dragonwood_tui.play.notices import Notice
from dragonwood_tui.play.presenter import Presenter, Remark
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.sight import Sight, Stage
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.schema import MAX_NAME
from dragonwood_tui.support.text import printable, quoted
from dragonwood_tui.words import aiming, lessons, narration

GUARD = 0.4  # seconds after a surprise in which Enter is taken for the bounce of an earlier press
_MOVING = (Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE)

Handler = Callable[[], Reply | None]


class Controller(Presenter):
    """A front end calls `do` and draws `scene`. Told of a change, it calls `catch_up` in its own time."""

    def __init__(self, table: Table, account: Account) -> None:
        self.table = table
        self.account = account
        self.on_change: Callable[[], object] = lambda: None
        self.clock: Callable[[], float] = time.monotonic  # the one that stamps the front end's keys
        self.viewer = self.mine[0] if len(self.mine) == 1 else SPECTATOR
        self._consulting: Selection | None = None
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
        self.on_change()

    @property
    def behind(self) -> bool:
        return self.sight.asked != self.table.asked

    def unseen_roll(self) -> Attacked | None:
        return narration.latest_roll(self.table.game.events(SPECTATOR, len(self.sight.events)))

    def catch_up(self) -> None:
        """Show the table as it now is. Keys from before do not count, nor a quick Enter on a surprise."""
        sight = self.sight = Sight(self.table, self.mine, self.viewer, self.account.ui.sort)
        if sight.stage is Stage.HAND_OVER:
            self.viewer = SPECTATOR
        on_turn = sight.selection is not None and not sight.selection.giving
        guided = on_turn and self.table.record.terms.guided
        self.lesson = lessons.lesson(sight.view, sight.events, self.account.config.keys) if guided else None
        self.remark = None
        self.shown_at = self.clock()
        self.safe_at = self.shown_at if on_turn else self.shown_at + GUARD

    def guard(self) -> None:
        """An Enter that is already on its way was meant for something else."""
        self.safe_at = self.clock() + GUARD

    # Commands

    def handlers(self) -> dict[Do, Handler]:
        """Every plain command that this table has."""
        return {
            Do.RELOAD: partial(self._attempt, RELOAD),
            Do.CONFIRM: self._confirm,
            Do.BACK: self._back,
            **{command: partial(self._select, command) for command in _MOVING},
            Do.HINT: self.hint,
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

    def allows(self, command: Command) -> bool:
        return not isinstance(command, Do) or command in self.handlers()

    def menu(self) -> dict[Command, str]:
        entries: dict[Command, str] = {
            NOTHING: "Back to the game",
            Do.SAVE_AS: "Name this save",
            Do.SETTINGS: "Settings",
            Do.LEAVE: "Save and go to the main menu",
            Do.QUIT: "Save and quit",
        }
        return {command: words for command, words in entries.items() if self.allows(command)}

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
                return self._attempt(command.action)
            self._select(command)
            return None
        finally:
            self.on_change()

    def _too_soon(self, command: Command, at: float | None) -> bool:
        if isinstance(command, Answer) or (
            isinstance(command, Do) and command not in (*_MOVING, Do.CONFIRM, Do.RELOAD)
        ):
            return False
        return self.behind or (
            at is not None and at < (self.safe_at if command is Do.CONFIRM else self.shown_at)
        )

    def _select(self, command: Do | Aim | Pick | Switch) -> None:
        if (selection := self.sight.selection) is None:
            return
        self.remark, selection.reloading = None, False
        if not selection.giving:
            self.safe_at = self.shown_at  # the player has evidently seen what is on show
        match command:
            case Do.LEFT | Do.RIGHT:
                selection.move(1 if command is Do.RIGHT else -1)
            case Pick(index) if selection.giving or selection.target:
                for item in selection.items[index : index + 1]:
                    selection.toggle(item)
            case _ if selection.giving:
                pass
            case Aim(place):
                self._aim(selection, place)
            case Do.TOGGLE | Do.DOWN if selection.target is None and selection.looking_at:
                self._aim(selection, selection.view.board.slot_of(selection.looking_at))
            case _ if selection.target is None:
                self.remark = Remark("First aim at a Landscape card: press its key, or click it.")
            case Switch(kind):
                selection.switch(kind)
            case Do.UP | Do.DOWN:
                step = 1 if command is Do.DOWN else -1
                selection.switch((selection.kind + step) % len(aiming.kinds(selection.view)))
            case _ if selection.cursor:
                selection.toggle(selection.cursor)

    def _aim(self, selection: Selection, place: int) -> None:
        if target := selection.view.board.at(place):
            selection.aim(target, self.lesson.attack if self.lesson else None)
        else:
            self.remark = Remark("That place is empty: the Dragonwood deck has run out.")

    def _back(self) -> None:
        self.remark = None
        if self.sight.selection:
            self.sight.selection.back()

    def _confirm(self) -> Reply | None:
        sight, selection = self.sight, self.sight.selection
        if sight.stage is Stage.OVER:
            return Show.RESULT
        if sight.stage is Stage.HAND_OVER:
            self.viewer = sight.actor
            self.catch_up()
        elif selection and selection.action:
            return self._attempt(selection.action)
        elif selection:
            self._select(Do.TOGGLE)
            if selection.target:
                self.guard()
        return None

    def _attempt(self, action: Action) -> Reply | None:
        """Make a move, unless it is refused or had better be asked about."""
        if (selection := self.sight.selection) is None:
            return None
        view, commit = selection.view, partial(self.commit, self.sight.asked, action)
        if selection.giving and not isinstance(action, Give):
            self.remark = Remark(f"A card is owed first: pick one, then press {self.key(Do.CONFIRM)}.")
        elif isinstance(action, Give) and action not in view.actions():
            self.remark = Remark(
                f"You do not hold {action.card}." if selection.giving else "No card is owed."
            )
        elif isinstance(action, Capture) and (reason := aiming.refusal(view, action)):
            self.remark = None if action == selection.action else Remark(reason, "bad")
            selection.adopt(aiming.way_out(view, action))
            self.guard()
        elif isinstance(action, Capture) and (warning := aiming.warning(view, action)):
            return Question(warning, "Attack anyway", Answer(commit))
        else:
            commit()
        return None

    def commit(self, asked: int, action: Action) -> None:
        self.table.act(self.viewer, asked, action)

    def hint(self) -> Reply | None:
        if (selection := self.sight.selection) is None:
            return None
        self.remark = Remark("The coach is thinking...", "muted")
        if self._consulting is selection:
            return None
        self._consulting = selection
        return Work(partial(self._consult, selection))

    async def _consult(self, selection: Selection) -> None:
        move, sentence = await self.account.offload(hint, packing.pack(selection.view))
        self._consulting = None
        if self.sight.selection is selection and self.remark:  # the player has not moved on
            selection.back()
            selection.adopt(read_move(selection.view.board, move))
            self.remark = Remark(f"Hint: {sentence}")
            self.guard()
            self.on_change()

    def _sort(self) -> None:
        self.account.choose(sort="colour" if self.account.ui.sort == "number" else "number")
        self.settings_changed("sort")

    def settings_changed(self, name: str) -> None:
        if name == "sort" and self.sight.selection:
            self.sight.selection.sort = self.account.ui.sort
        elif name == "speed" and self.allows(Do.FASTER):
            self.table.speed = self.account.ui.speed
            self.table.tell()

    def _change_speed(self, step: int) -> None:
        speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.table.speed) + step))]
        self.account.choose(speed=speed)
        self.settings_changed("speed")
        self.remark = Remark(f"Bot speed: {speed}.")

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
