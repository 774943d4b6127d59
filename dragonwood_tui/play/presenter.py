"""Says what one terminal should show: whose decision it is, the prompt, the buttons and the keys."""

from dataclasses import dataclass

from ai.specs import STAND_IN
from dragonwood_tui.config.keys import AIMS, key_for
from dragonwood_tui.engine.actions import Capture, Give
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Command, Do, Handler
from dragonwood_tui.play.scene import Control, Scene
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.play.snapshot import Stage, TableSnapshot
from dragonwood_tui.play.table import Table
from dragonwood_tui.words import aiming, lessons, narration, position
from dragonwood_tui.words.cards import Voice


@dataclass(frozen=True)
class Remark:
    """Said in place of the usual prompt, until the selection changes. With no text, it lends its tone."""

    text: str
    tone: str = "gold"


class Presenter:
    """The half of a `Controller` that changes nothing."""

    table: Table
    account: Account
    snapshot: TableSnapshot
    lesson: lessons.Lesson | None
    remark: Remark | None
    voice: Voice

    def handlers(self) -> dict[Do, Handler]:
        raise NotImplementedError

    def allows(self, command: Command) -> bool:
        return not isinstance(command, Do) or command in self.handlers()

    @property
    def teaching(self) -> bool:
        """Whether the prompt says more than that it is your turn."""
        return self.lesson is not None

    def key(self, command: Do) -> str:
        return key_for(self.account.config.keys, command.value)

    def scene(self) -> Scene:
        snapshot, selection, view = self.snapshot, self.snapshot.selection, self.snapshot.view
        reader, log = snapshot.actor if view.seat == SPECTATOR else view.seat, self.log()
        scene = Scene(
            view,
            snapshot.names,
            self.account.config.keys,
            self.account.ui.sort,
            log,
            narration.first_new(log, reader),
            self.banner(),
            urgent=snapshot.stage in (Stage.DECIDING, Stage.HAND_OVER),
            notes=self.notes(),
            over=snapshot.stage is Stage.OVER,
            faces=snapshot.faces,
            open_hands=snapshot.open_hands,
            rolls=narration.recent_rolls(snapshot.events, snapshot.log, view.seat),
            moment=narration.dragon_taken(snapshot.events, snapshot.log, len(snapshot.names)),
            offer=self.offer(),
            marked=selection.looking_at if selection else None,
            fresh=snapshot.fresh,
            selection=selection,
            warning=self.warning(),
            buttons=[button for button in self.buttons() if self.allows(button[0])],
        )
        if snapshot.stage is Stage.HAND_OVER:
            scene.curtain = f"Pass the keyboard to {snapshot.names[snapshot.actor]}"
        remark = self.remark or self.prompt()
        scene.prompt, scene.tone = remark.text or self.prompt().text, remark.tone
        return scene

    def log(self) -> list[narration.Line]:
        return self.snapshot.log

    def offer(self) -> str:
        return ""

    def notes(self) -> dict[int, str]:
        return dict.fromkeys(self.table.stand_ins, "bot")

    def warning(self) -> str:
        table = self.table
        if table.save_news and not table.save_error:
            return table.save_news
        if table.save_error:
            return f"NOT SAVED: {self.account.explain(table.save_error)}. Play on; each move tries again."
        faults = [(self.snapshot.names[seat], why) for seat, why in table.stand_ins.items() if why]
        return "; ".join(f"'{STAND_IN}' plays for {name}: {why}" for name, why in faults)

    def banner(self) -> str:
        snapshot = self.snapshot
        name, decision = snapshot.names[snapshot.actor], snapshot.view.decision
        if snapshot.stage in (Stage.OVER, Stage.WAITING):
            return "Game over" if snapshot.stage is Stage.OVER else "Waiting for players"
        if snapshot.stage is Stage.DECIDING:
            return f"Your {decision}" + ("" if name == "You" else f", {name}")
        return f"{name} to {'play' if decision == 'turn' else 'choose'}"

    def prompt(self) -> Remark:
        snapshot = self.snapshot
        if snapshot.selection:
            return self._about(snapshot.selection)
        if snapshot.stage is Stage.OVER:
            return Remark(position.verdict(self.table.record, snapshot.names), "text")
        if snapshot.stage is Stage.LOOKING:
            cards, name = self.voice(" ".join(map(str, snapshot.unseen))), snapshot.names[snapshot.actor]
            return Remark(f"You got {cards}. {self.key(Do.CONFIRM)} hides your hand, for {name}.", "text")
        if snapshot.stage is Stage.HAND_OVER:
            return Remark(f"Everyone else, look away. Then {self.key(Do.CONFIRM)} shows the hand.", "text")
        return Remark(f"Waiting for {snapshot.names[snapshot.actor]}.", "text")

    def _about(self, selection: Selection) -> Remark:
        view, action, confirm = selection.view, selection.action, self.key(Do.CONFIRM)
        tone = "gold" if self.lesson else "text"
        if isinstance(action, Give):
            why, verb = (
                position.owed(view, self.snapshot.names),
                "passes" if view.decision == "pass" else "discards",
            )
            advice = (
                f"{confirm} {verb} {self.voice(str(action.card))}. {aiming.what_it_breaks(view, action.card)}"
            )
            return Remark(f"{(self.lesson and self.lesson.text) or why} {advice}", tone)
        if not isinstance(action, Capture):
            usual = "Aim at a card to capture it, or Reload to draw one."
            return Remark(self.voice(self.lesson.text) if self.lesson else usual, tone)
        if reason := aiming.refusal(view, action):
            other = aiming.way_out(view, action)
            advice = f"{confirm} switches to: {aiming.in_words(view, other)}" if other else "Reload instead."
            return Remark(self.voice(f"{reason} {advice}"), "bad")
        advice = f" Now press {confirm} to roll." if self.lesson else ""
        return Remark(self.voice(aiming.in_words(view, action)) + advice, tone)

    def buttons(self) -> list[tuple[Do, str]]:
        selection = self.snapshot.selection
        if selection is None:
            word = {Stage.LOOKING: "Hide", Stage.HAND_OVER: "Show", Stage.OVER: "Result"}.get(
                self.snapshot.stage
            )
            return [(Do.CONFIRM, word)] if word else []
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

    def after_the_game(self) -> list[str]:
        record, lines = self.table.record, []
        if record.terms.series:
            wins = zip(self.snapshot.names, record.series(), strict=True)
            lines.append(f"Games won: {', '.join(f'{name} {count}' for name, count in wins)}.")
        return lines + ["This game was helped, so it is not counted."] * record.helped

    def last_words(self) -> list[str]:
        """The latest talk, for a screen that has no log."""
        return []

    def urgent_controls(self) -> list[Control]:
        return []

    def controls(self) -> list[Control]:
        """The keys worth listing, the most useful first, and then those that are always listed."""
        selection = self.snapshot.selection
        own: list[Control] = [("faster", "faster"), ("slower", "slower")]
        if self.snapshot.stage in (Stage.LOOKING, Stage.HAND_OVER):
            own = [(f"{self.buttons()[0][1].lower()} the hand", "confirm")]
        elif selection and selection.giving:
            own = [("pick", "left", "right"), ("confirm", "confirm")]
        elif selection and selection.target:
            own = [("attack", "up", "down"), ("card", "left", "right"), ("add/remove", "toggle")]
            own += [("aim", *AIMS), ("hint", "hint")]
        elif selection:
            own = [("aim", *AIMS), ("reload", "reload"), ("hint", "hint")]
        own += [("undo", "undo")]
        own += [("sort", "sort")] if self.snapshot.view.seat != SPECTATOR else []
        own[:0] = self.urgent_controls()
        own += [(name, name) for name in ("log", "discards", "menu", "help", "quit")]
        allowed = self.handlers()
        return [control for control in own if control[1] in AIMS or Do(control[1]) in allowed]
