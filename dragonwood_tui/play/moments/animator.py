"""Says which moment one terminal shows now, and when its controller catches up with the table."""

import time
from collections.abc import Callable
from random import Random

from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.moments import storyboard
from dragonwood_tui.play.moments.reactions import Reaction, Reactions
from dragonwood_tui.play.moments.storyboard import Frame, LargeCard, Rolling
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Scene

_STRETCH = {"slow": 1.4, "normal": 1.0, "fast": 0.55}  # of a moment's length; at "instant" there are none
_REACTION_SECONDS = 3.5  # at any speed, since it has to be read and nothing waits for it


class Animator:
    """Plays the moments that arise at a table, for one terminal. The game never waits for it.

    The controller stays behind the table only while a roll builds up. Every other frame goes over the
    table as it is now, so the player can act during it.
    """

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.clock: Callable[[], float] = time.monotonic
        self.reactions = Reactions(Random())
        self.reaction: Reaction | None = None  # on show
        self._record = controller.table.record  # a take-back replaces it
        self._frames: list[Frame] = []  # the first is on show
        self._next_reaction: Reaction | None = None  # it waits for the large cards
        self._frame_ends = self._reaction_ends = 0.0
        self._built_up = False  # whether a roll has been built up since the controller last caught up

    @property
    def frame(self) -> Frame | None:
        """The frame on show."""
        return self._frames[0] if self._frames else None

    @property
    def seconds_to_next(self) -> float | None:
        """How soon `update` has something new to show, or None if only a move can bring that about."""
        ends = [self._frame_ends] if self._frames else []
        if self.reaction:
            ends.append(self._reaction_ends)
        return min(ends) - self.clock() if ends else None

    @property
    def news_is_due(self) -> bool:
        """Whether a large card is on show, or waiting its turn."""
        return bool(self._large_cards())

    def adjust_scene(self, scene: Scene) -> None:
        """Mark the target of a roll."""
        if isinstance(self.frame, Rolling):
            scene.marked = self.frame.roll.action.target

    def update(self, *, visible: bool = True) -> None:
        """Move on to what is due now. Call it after each change at the table, and at `seconds_to_next`."""
        controller, table = self.controller, self.controller.table
        wanted = visible and controller.account.ui.animation and table.speed in _STRETCH
        if not wanted or table.record is not self._record:
            self._record, self._built_up = table.record, False
            self._clear()
            if controller.behind:
                controller.catch_up()
            return
        while self._frames and self.clock() >= self._frame_ends:
            self._play(self._frames[1:], self._frame_ends)
        if controller.behind and not isinstance(self.frame, Rolling):
            roll = controller.unseen_roll()
            if roll and not self._built_up and not self.news_is_due:
                self._built_up = True
                self._play(storyboard.build_up(roll), self.clock())
            else:
                self._catch_up()
        self._update_reaction()

    def interrupt(self, *, enter: bool = False) -> None:
        """Make way for a key or a click: land any dice that are in the air, or else end every moment.

        `enter` says that the key is the one that confirms.
        """
        if isinstance(self.frame, Rolling):
            self._frames = []
            self.update()
            return
        if enter and isinstance(self.frame, LargeCard):
            self.controller.guard.uncovered()
        self._clear()

    def _clear(self) -> None:
        self._frames, self.reaction, self._next_reaction = [], None, None

    def _play(self, frames: list[Frame], start: float) -> None:
        self._frames = frames
        if frames:
            self._frame_ends = start + frames[0].seconds * _STRETCH[self.controller.table.speed]

    def _large_cards(self) -> list[LargeCard]:
        return [frame for frame in self._frames if isinstance(frame, LargeCard)]

    def _catch_up(self) -> None:
        """Have the controller catch up, and queue the moments of what has happened."""
        controller, before = self.controller, self.controller.snapshot
        controller.catch_up()
        self._built_up = False
        events = controller.table.game.events(SPECTATOR, len(before.events))
        if reaction := self.reactions.to(events, controller.table.record):
            self._next_reaction = reaction
        if frames := storyboard.aftermath(events, before.view.board):
            # So that moments cannot pile up, only one large card outlasts the next: the first that is due.
            cards = self._large_cards()
            kept = [card for card in cards if card.news == cards[0].news]
            if kept and kept[0] is self.frame:
                self._frames = [*kept, *frames]
            else:
                self._play([*kept, *frames], self.clock())

    def _update_reaction(self) -> None:
        if self._next_reaction and not self.news_is_due:
            self.reaction, self._next_reaction = self._next_reaction, None
            self._reaction_ends = self.clock() + _REACTION_SECONDS
            self.reactions.note_shown(self.reaction)
        elif self.clock() >= self._reaction_ends:
            self.reaction = None
