"""Says what one terminal should show: whose decision it is, the prompt, the buttons and the keys."""

from dataclasses import dataclass

from dragonwood_tui.config.keys import AIMS, label
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.scene import Control, Scene
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.sight import Sight, Stage
from dragonwood_tui.play.table import Table
from dragonwood_tui.words import aiming, lessons, narration, position
from saves.record import STAND_IN


@dataclass(frozen=True)
class Remark:
    """Said in place of the usual prompt, until the selection changes."""

    text: str
    tone: str = "gold"


class Presenter:
    """The half of a `Controller` that changes nothing."""

    table: Table
    account: Account
    sight: Sight
    lesson: lessons.Lesson | None
    remark: Remark | None

    def key(self, command: Do) -> str:
        return label(self.account.config.keys[command.value][0])

    def scene(self) -> Scene:
        sight, selection, view = self.sight, self.sight.selection, self.sight.view
        reader = sight.actor if view.seat == SPECTATOR else view.seat
        scene = Scene(
            view,
            sight.names,
            self.account.config.keys,
            self.account.ui.sort,
            sight.log,
            narration.first_new(sight.log, reader),
            self.banner(),
            urgent=sight.stage in (Stage.DECIDING, Stage.HAND_OVER),
            notes=self.notes(),
            roll=narration.latest_roll(sight.events),
            marked=selection.looking_at if selection else None,
            chances=sight.chances,
            fresh=sight.fresh,
            selection=selection,
            warning=self.warning(),
            buttons=self.buttons(),
        )
        if sight.stage is Stage.HAND_OVER:
            scene.curtain = f"Pass the keyboard to {sight.names[sight.actor]}"
        remark = self.remark or self.prompt()
        scene.prompt, scene.tone = remark.text, remark.tone
        return scene

    def notes(self) -> dict[int, str]:
        return dict.fromkeys(self.table.stand_ins, "bot")

    def warning(self) -> str:
        table = self.table
        if table.save_error:
            return f"NOT SAVED: {self.account.explain(table.save_error)}. Play on; each move tries again."
        faults = [(self.sight.names[seat], why) for seat, why in table.stand_ins.items() if why]
        return "; ".join(f"'{STAND_IN}' plays for {name}: {why}" for name, why in faults)

    def banner(self) -> str:
        sight = self.sight
        name, decision = sight.names[sight.actor], sight.view.decision
        if sight.stage in (Stage.OVER, Stage.WAITING):
            return "Game over" if sight.stage is Stage.OVER else "Waiting for players"
        if sight.stage is Stage.DECIDING:
            return f"Your {decision}" + ("" if name == "You" else f", {name}")
        return f"{name} to {'play' if decision == 'turn' else 'choose'}"

    def prompt(self) -> Remark:
        sight = self.sight
        if sight.selection:
            return self._about(sight.selection)
        if sight.stage is Stage.OVER:
            return Remark(position.verdict(self.table.record, sight.names), "text")
        if sight.stage is Stage.HAND_OVER:
            return Remark(f"Everyone else, look away. Then {self.key(Do.CONFIRM)} shows the hand.", "text")
        return Remark(f"Waiting for {sight.names[sight.actor]}.", "text")

    def _about(self, selection: Selection) -> Remark:
        view, action, confirm = selection.view, selection.action, self.key(Do.CONFIRM)
        tone = "gold" if self.lesson else "text"
        if isinstance(action, Give):
            why, verb = (
                position.owed(view, self.sight.names),
                "passes" if view.decision == "pass" else "discards",
            )
            return Remark(f"{why} {confirm} {verb} {action.card}, or pick another.", tone)
        if not isinstance(action, Capture):
            usual = "Aim at a card to capture it, or Reload to draw one."
            return Remark(self.lesson.text if self.lesson else usual, tone)
        if reason := aiming.refusal(view, action):
            other = aiming.way_out(view, action)
            advice = f"{confirm} switches to: {aiming.in_words(view, other)}" if other else "Reload instead."
            return Remark(f"{reason} {advice}", "bad")
        advice = f" Now press {confirm} to roll." if self.lesson else ""
        return Remark(aiming.in_words(view, action) + advice, tone)

    def buttons(self) -> list[tuple[Do, str]]:
        selection = self.sight.selection
        if selection is None:
            return [(Do.CONFIRM, "Show")] if self.sight.stage is Stage.HAND_OVER else []
        if selection.giving:
            return [
                (Do.CONFIRM, "Pass" if selection.view.decision == "pass" else "Discard"),
                (Do.HINT, "Hint"),
            ]
        if selection.reloading:
            return [(Do.CONFIRM, "Reload"), (Do.BACK, "Back")]
        if isinstance(attack := selection.action, Capture):
            verb = "Switch" if aiming.refusal(selection.view, attack) else "Attack"
            return [(Do.CONFIRM, verb), (Do.RELOAD, "Reload"), (Do.BACK, "Back")]
        return [(Do.HINT, "Hint"), (Do.RELOAD, "Reload")]

    def controls(self) -> list[Control]:
        """The keys worth listing, the most useful first, and then those that are always listed."""
        selection = self.sight.selection
        own: list[Control] = [("faster", "faster"), ("slower", "slower")]
        if self.sight.stage is Stage.HAND_OVER:
            own = [("show the hand", "confirm")]
        elif selection and selection.giving:
            own = [("pick", "left", "right"), ("confirm", "confirm")]
        elif selection and selection.target:
            own = [("attack", "up", "down"), ("card", "left", "right"), ("add/remove", "toggle")]
            own += [("aim", *AIMS), ("hint", "hint")]
        elif selection:
            own = [("aim", *AIMS), ("reload", "reload"), ("hint", "hint")]
        own += [("sort", "sort")] if self.sight.view.seat != SPECTATOR else []
        return [*own, *((name, name) for name in ("log", "discards", "menu", "help", "quit"))]
