"""The table: it turns commands into moves, and keeps the picture in step with the game."""

import random
from collections.abc import Iterable
from functools import partial

from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget

from ai.coach.hints import hint
from dragonwood_tui.config.display import SPEEDS
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.table import Table
from dragonwood_tui.support.schema import MAX_NAME
from dragonwood_tui.support.text import printable, quoted
from dragonwood_tui.ui.tui.screens import base
from dragonwood_tui.ui.tui.screens.base import BaseScreen, now
from dragonwood_tui.ui.tui.screens.dialogs import Ask, AskText
from dragonwood_tui.ui.tui.screens.forms import SettingsScreen
from dragonwood_tui.ui.tui.screens.pages import Pages
from dragonwood_tui.ui.tui.sitting import Remark, Sitting
from dragonwood_tui.ui.tui.widgets.canvas import Canvas
from dragonwood_tui.ui.tui.widgets.grid import Grid
from dragonwood_tui.ui.tui.widgets.scene import Control
from dragonwood_tui.ui.tui.widgets.table import paint_table
from dragonwood_tui.words import aiming, pages

FRAMES, FRAME_SECONDS = 5, 0.08
_CHOOSING = ("aim", "pick", "kind", "left", "right", "up", "down", "toggle")
_DECIDING = (*_CHOOSING, "confirm", "reload")


class TableScreen(BaseScreen[None]):
    class TableChanged(Message):
        pass

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.sitting = Sitting(table, self.app.account)
        self.canvas = Canvas(self.paint, "table")
        self.tumbling: Attacked | None = None
        self.frames: list[tuple[int, ...]] = []
        self.animation: Timer | None = None
        self.shown_at = self.safe_at = now()
        self.stale = False
        self.hinted = -1  # the step for which the coach is thinking

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        return self.sitting.controls()

    def paint(self, grid: Grid) -> None:
        scene = self.sitting.scene()
        if self.tumbling:
            scene.roll, scene.tumble = self.tumbling, self.frames[-1]
            scene.marked = self.tumbling.action.target
            scene.prompt, scene.tone = f"{scene.names[self.tumbling.seat]}: {self.tumbling.action}...", "gold"
        paint_table(grid, scene)

    def repaint(self) -> None:
        """Once the messages already waiting have been dealt with, so that a burst is one repaint."""
        if not self.stale:
            self.stale = True
            self.call_later(self._repaint)

    def _repaint(self) -> None:
        self.stale = False
        self.canvas.repaint()
        self.keybar.repaint()

    # Keeping up with the game

    def on_mount(self) -> None:
        self.table.watchers.add(self.notice_change)
        if self.table.hosted:
            self.set_interval(1, self.watch_the_away)
        else:
            self.run_worker(self.table.run_bots(), group="bots")
        self.settle()

    def watch_the_away(self) -> None:
        if self.table.away:  # a bot may be about to be allowed
            self.repaint()

    def on_unmount(self) -> None:
        self.table.watchers.discard(self.notice_change)

    def notice_change(self) -> None:
        self.post_message(self.TableChanged())

    def on_screen_resume(self) -> None:
        self.safe_at = max(self.safe_at, now() + base.GUARD)  # the Enter that closed a dialog may come twice
        self.on_table_screen_table_changed()

    def on_table_screen_table_changed(self) -> None:
        if self.tumbling:
            return
        ui, roll = self.app.account.ui, self.sitting.unseen_roll()
        if roll and ui.animation and ui.speed != "instant" and self.is_active:
            self.tumbling = roll
            self.frames = [tuple(random.choices(FACES, k=len(roll.dice))) for _ in range(FRAMES)]
            self.animation = self.set_interval(FRAME_SECONDS, self.next_frame)
        elif self.sitting.behind:
            self.settle()
        elif self.table.game.over:
            self.set_timer(max(0.01, self.table.pace), self.finish)
        self.repaint()

    def next_frame(self) -> None:
        if self.frames[1:]:
            self.frames.pop()
        elif self.tumbling:
            self.settle()
        self.repaint()

    def settle(self) -> None:
        if self.animation:
            self.animation.stop()
        self.tumbling = self.animation = None
        self.sitting.catch_up()
        self.present()
        if self.table.game.over:
            self.set_timer(max(0.01, self.table.pace), self.finish)

    def present(self) -> None:
        """A new decision is on show. Keys from before it do not count, nor a quick Enter on a surprise."""
        selection = self.sitting.selection
        self.shown_at = now()
        self.safe_at = self.shown_at + base.GUARD * (selection is None or selection.giving)

    def finish(self) -> None:
        if self.is_active:
            self.app.show_result(self.table)

    # Commands

    def obey(self, command: str, time: float) -> bool:
        command, sitting = command.replace("aim_", "aim "), self.sitting
        name, _, argument = command.partition(" ")
        if self.tumbling:
            self.settle()  # any key skips the dice
        if name in _DECIDING and (
            time < self.shown_at or sitting.behind or (name == "confirm" and time < self.safe_at)
        ):
            obeyed = True
        elif name in _CHOOSING:
            obeyed = True
            if sitting.selection:
                self.safe_at = self.safe_at if sitting.selection.giving else time
                sitting.choose(sitting.selection, name, int(argument or 0))
        else:
            obeyed = super().obey(command, time)
        self.repaint()
        return obeyed

    def commit(self, step: int, action: Action) -> None:
        if self.table.act(self.sitting.view.seat, step, action):
            self.on_table_screen_table_changed()

    def do_confirm(self) -> None:
        sitting, selection, view = self.sitting, self.sitting.selection, self.sitting.view
        if view.decision == "over":
            self.finish()
        elif sitting.handing_over:
            sitting.take_over()
            self.present()
        elif selection is None:
            return
        elif (action := selection.action) is None:
            sitting.choose(selection, "toggle", 0)
            self.safe_at = now() + base.GUARD * (selection.target is not None)
        elif isinstance(action, Capture) and aiming.refusal(view, action):
            selection.adopt(aiming.way_out(view, action))
            sitting.remark, self.safe_at = None, now() + base.GUARD
        elif isinstance(action, Capture) and (warning := aiming.warning(view, action)):
            self.app.confirm(warning, "Attack anyway", partial(self.commit, view.board.step, action))
        else:
            self.commit(view.board.step, action)

    def do_reload(self) -> None:
        if (selection := self.sitting.selection) and not selection.giving:
            self.commit(selection.view.board.step, RELOAD)
        elif selection:
            self.sitting.remark = Remark(
                f"A card is owed first: pick one, then press {self.sitting.key('confirm')}."
            )

    def do_back(self) -> None:
        self.sitting.remark = None
        if self.sitting.selection:
            self.sitting.selection.back()

    def do_hint(self) -> None:
        if selection := self.sitting.selection:
            self.sitting.remark = Remark("The coach is thinking...", "muted")
            if self.hinted != selection.view.board.step:
                self.hinted = selection.view.board.step
                self.run_worker(self.consult(selection), group="hint", exclusive=True)

    async def consult(self, selection: Selection) -> None:
        move, sentence = await self.app.account.offload(hint, packing.pack(selection.view))
        self.hinted = -1
        if self.sitting.selection is selection and self.sitting.remark:  # the player has not moved on
            selection.back()
            selection.adopt(read_move(selection.view.board, move))
            self.sitting.remark = Remark(f"Hint: {sentence}")
            self.safe_at = now() + base.GUARD  # an Enter on its way was meant for the old selection
            self.repaint()

    def do_sort(self) -> None:
        self.app.change_settings(sort="colour" if self.app.account.ui.sort == "number" else "number")

    def do_faster(self, step: int = 1) -> None:
        if not self.table.hosted:
            speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.app.account.ui.speed) + step))]
            self.app.change_settings(speed=speed)
            self.sitting.remark = Remark(f"Bot speed: {speed}.")

    def do_slower(self) -> None:
        self.do_faster(-1)

    def do_stand_in(self) -> None:
        self.table.stand_ins |= dict.fromkeys(self.sitting.overdue, "")
        self.table.announce()

    def do_log(self, page: int = 0) -> None:
        scene = self.sitting.scene()
        tabs = {
            "Log": partial(pages.log_page, scene.log, scene.first_new),
            "Discards": partial(pages.piles_page, scene.view, scene.names),
        }
        self.app.push_screen(Pages(tabs, page, at_end=not page))

    def do_discards(self) -> None:
        self.do_log(1)

    def do_menu(self) -> None:
        def chosen(command: str | None) -> None:
            if command:
                self.obey(command, now())

        entries = {"back": "Back to the game", "save_as": "Name this save", "settings": "Settings"}
        entries |= {"leave": "Save and go to the main menu", "quit": "Save and quit"}
        if self.table.hosted:
            del entries["save_as"]
        self.app.push_screen(Ask(f"This game saves itself as {quoted(self.table.name)}.", entries), chosen)

    def do_settings(self) -> None:
        self.app.push_screen(SettingsScreen())

    def do_leave(self) -> None:
        self.app.leave_table(self.app.show_menu)

    def do_save_as(self) -> None:
        def named(name: str | None) -> None:
            if name and name != self.table.name:
                with self.app.reporting():
                    self.table.move_to(self.app.account.store.create(name))
                    self.sitting.remark = Remark(f"This game now saves as {quoted(self.table.name)}.", "good")

        if not self.table.hosted:
            self.app.push_screen(
                AskText("A name for this save:", printable(self.table.name), MAX_NAME), named
            )
