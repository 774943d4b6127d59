"""The end of a game: who won, what each person caught and earned, and what to do next."""

from collections.abc import Iterable
from functools import partial

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from ai.specs import LEVELS
from dragonwood_tui.play.debrief import Debrief
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.result import paint_result
from dragonwood_tui.ui.tui.screens.table import InGameScreen
from dragonwood_tui.ui.tui.widgets import MOVE_FOCUS, ActionButton, Canvas, bound
from dragonwood_tui.words.cast import CAST


class ResultScreen(InGameScreen):
    """Celebrates a finished game, and offers a rematch, the analysis and the next rival."""

    BINDINGS = MOVE_FOCUS + bound(back="do('leave')", menu="do('leave')", accept="accept", hint="analysis")
    AUTO_FOCUS = "ActionButton"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.hold_buttons()
        self.debrief = Debrief(controller)
        self.analysis = Do.REVIEW if controller.allows(Do.REVIEW) else Do.REPLAY
        self.news = Static(id="news")

    def body(self) -> Iterable[Widget]:
        """Lay out the result, with the news and the buttons under it."""
        again = f"Play {CAST[LEVELS[0]].name}" if self.debrief.record.terms.guided else "Rematch"
        labels = {Do.REMATCH: again, self.analysis: "Analysis", Do.LEAVE: "Menu", Do.QUIT: "Quit"}
        buttons = [
            ActionButton(label, partial(self.do, command))
            for command, label in labels.items()
            if self.controller.allows(command)
        ]
        if self.debrief.record.daily:
            buttons.insert(-2, ActionButton("Share", self._share))
        yield Canvas(lambda grid: paint_result(grid, self.debrief, self.controller.key(Do.ACCEPT)), "table")
        yield self.news
        yield Horizontal(*buttons, id="foot", classes="buttons squeezes")

    def _share(self) -> None:
        """Copy the daily deal's line. A terminal does not say whether it allowed that."""
        if line := self.controller.line_to_share:
            self.app.copy_to_clipboard(line)
        self.show_flash("Copied, if your terminal allows it." if line else "The coach is still looking.")

    def controls(self) -> list[Control]:
        """Return the keys to list, leaving out those that this table does not allow."""
        own: list[Control] = [("move", "left", "right"), ("choose", "confirm"), ("undo", "undo")]
        own = [*self.controller.scene().urgent_controls, *own]
        own = [control for control in own if self.controller.allows(Do(control[1]))]
        return [*own, ("analysis", "hint"), ("menu", "menu"), ("help", "help"), ("quit", "quit")]

    def action_analysis(self) -> None:
        """Ask the coach, whose chart and accuracy are on the analysis board."""
        self.do(self.analysis)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "accept":
            return bool(self.debrief.next_level) or self.controller.allows(Do.ACCEPT)
        return super().check_action(action, parameters)

    def action_accept(self) -> None:
        """Accept the game that is on offer: against the next rival, or at a shared table a rematch."""
        if self.debrief.next_level:
            self.perform(self.debrief.next_game)
        else:
            self.do(Do.ACCEPT)

    def update_from_controller(self) -> None:
        """Redraw the lines under the result, such as the series, talk and offers."""
        controller = self.controller
        scene, remark = controller.scene(), controller.remark.text if controller.remark else ""
        lines = [*scene.after_the_game, *scene.latest_talk, remark, scene.offer, scene.warning]
        self.news.update(Content("\n".join(filter(None, lines))))
        self.news.display = any(lines)
        self.keybar.repaint()
