"""The part of a controller that leads a person to a move: selecting, refusing, warning and hinting."""

import time
from collections.abc import Callable
from functools import partial

from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.commands import (
    Aim,
    Answer,
    Do,
    Pick,
    Question,
    Reply,
    Switch,
    Use,
    Work,
)
from dragonwood_tui.play.presenter import Presenter, Remark
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.words import aiming, hints

GUARD = 0.4  # seconds after a surprise in which Enter is taken for the bounce of an earlier press
MOVING = (Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT)


class Decider(Presenter):
    def __init__(self) -> None:
        self.on_change: Callable[[], object] = lambda: None
        self.clock: Callable[[], float] = time.monotonic  # the one that stamps the front end's keys
        self.shown_at = self.safe_at = (
            0.0  # keys from before the first are dropped, and Enter before the second
        )
        self._consulting: Selection | None = None

    def guard(self) -> None:
        """An Enter that is already on its way was meant for something else."""
        self.safe_at = self.clock() + GUARD

    def select(self, command: Do | Aim | Pick | Switch | Use) -> None:
        if (selection := self._deciding()) is None:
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
                self._card_owed()
            case Aim(place):
                self._aim(selection, place)
            case Do.TOGGLE | Do.DOWN if selection.target is None and selection.looking_at:
                self._aim(selection, selection.view.board.slot_of(selection.looking_at))
            case _ if selection.target is None:
                self.remark = Remark("First aim at a Landscape card: press its key, or click it.")
            case Use(count):
                selection.use(count)
            case Do.COUNT:
                if not selection.use(None):
                    self.remark = Remark("No other number of cards would help this attack.")
            case Switch(kind):
                selection.switch(kind)
            case Do.UP | Do.DOWN:
                step = 1 if command is Do.DOWN else -1
                selection.switch((selection.kind + step) % len(aiming.kinds(selection.view)))
            case _ if selection.cursor:
                selection.toggle(selection.cursor)

    def _deciding(self) -> Selection | None:
        """The selection; or none, and the prompt that says why is stressed."""
        if self.snapshot.selection is None:
            self.remark = Remark("")
        return self.snapshot.selection

    def _card_owed(self) -> None:
        self.remark = Remark(f"A card is owed first: pick one, then press {self.key(Do.CONFIRM)}.")

    def _aim(self, selection: Selection, place: int) -> None:
        if target := selection.view.board.at(place):
            selection.aim(target, self.lesson.action if self.lesson else None)
        else:
            self.remark = Remark("That place is empty: the Dragonwood deck has run out.")

    def back(self) -> None:
        self.remark = None
        if self.snapshot.selection:
            self.snapshot.selection.back()

    def attempt(self, action: Action) -> Reply | None:
        """Make a move, unless it is refused or had better be asked about."""
        if (selection := self._deciding()) is None:
            return None
        view, commit = selection.view, partial(self.commit, self.snapshot.asked, action)
        if selection.giving and not isinstance(action, Give):
            self._card_owed()
        elif isinstance(action, Give) and action not in view.actions():
            self.remark = Remark(
                self.voice(f"You do not hold {action.card}.") if selection.giving else "No card is owed."
            )
        elif isinstance(action, Capture) and (reason := aiming.refusal(view, action)):
            self.remark = None if action == selection.action else Remark(self.voice(reason), "bad")
            selection.adopt(aiming.way_out(view, action))
            self.guard()
        elif isinstance(action, Capture) and (warning := aiming.warning(view, action)):
            return Question(self.voice(warning), "Attack anyway", Answer(commit))
        elif self.account.ui.tutor and self.may_consult and not self.lesson:
            return Work(partial(self._ask_tutor, view, action, commit))
        else:
            return commit()
        return None

    async def _ask_tutor(
        self, view: View, action: Action, commit: Callable[[], Reply | None]
    ) -> Reply | None:
        move, asked = write_move(view.board, action), self.snapshot.asked
        doubt = await self.account.offload(hints.second_thoughts, packing.pack(view), move)
        if not doubt or asked != self.table.asked:
            return commit()
        self.consulted()
        return Question(f"Are you sure? {self.voice(doubt)}", "Play it anyway", Answer(commit))

    def commit(self, asked: int, action: Action) -> Reply | None:
        self.table.act(self.snapshot.view.seat, asked, action)
        return None

    @property
    def may_consult(self) -> bool:
        return True

    def consulted(self) -> None:
        """The coach is about to speak."""

    def hint(self) -> Reply | None:
        if (selection := self._deciding()) is None:
            return None
        if not self.may_consult:
            self.remark = Remark("Hints are off at this table.")
            return None
        self.consulted()
        self.remark = Remark("The coach is thinking...", "muted")
        if self._consulting is selection:
            return None
        self._consulting = selection
        return Work(partial(self._consult, selection))

    async def _consult(self, selection: Selection) -> None:
        move, sentence = await self.account.offload(hints.hint, packing.pack(selection.view))
        self._consulting = None
        if self.snapshot.selection is selection and self.remark:  # the player has not moved on
            selection.back()
            selection.adopt(read_move(selection.view.board, move))
            self.remark = Remark(f"Hint: {self.voice(sentence)}")
            self.guard()
            self.on_change()
