"""Ignores keys that were meant for an earlier picture of the table: typed ahead, doubled or held down."""

import time
from collections.abc import Callable
from enum import Enum, auto
from math import inf

from dragonwood_tui.play.table.commands import Command, Do

GUARD_SECONDS = 0.4  # that it takes to notice an unexpected prompt, or another person's turn
# A held key repeats after a pause that keyboards set within this range, and then at least this quickly.
FIRST_REPEAT_SECONDS, REPEAT_SECONDS = (0.2, 1.1), 0.12


class Press(Enum):
    """What a key's arrival may mean."""

    FRESH = auto()
    DOUBTFUL = auto()  # it is a held key's first repeat if the same key follows within REPEAT_SECONDS
    HELD = auto()


class RepeatDetector:
    """Tells a key that is held down from one that is pressed again. A terminal shows only their timing."""

    def __init__(self) -> None:
        self._key, self._at, self._may_repeat = "", 0.0, False

    def judge(self, key: str, at: float) -> Press:
        """Note a key's arrival, and say what it may mean."""
        gap = at - self._at if key == self._key else inf
        held, (earliest, latest) = gap < REPEAT_SECONDS and self._may_repeat, FIRST_REPEAT_SECONDS
        self._key, self._at, self._may_repeat = key, at, gap <= latest
        if held:
            return Press.HELD
        return Press.DOUBTFUL if earliest <= gap <= latest else Press.FRESH


class TypeAheadGuard:
    """Tells from the time of a key press whether the player could have seen what it would act on."""

    def __init__(self) -> None:
        self.clock: Callable[[], float] = time.monotonic  # must be the one that stamps the key presses
        self.shown_at = 0.0  # keys pressed before this are ignored
        self.safe_at = 0.0  # Enter is ignored until this
        self._expected = True  # whether the prompt is an ordinary turn, for the same person as before
        self._reloaded_at = -inf  # when Reload was last pressed

    def redrawn(self, *, expected: bool) -> None:
        """Ignore keys typed before this redraw and, if its prompt is unexpected, Enter for a moment more."""
        self.shown_at, self._expected = self.clock(), expected
        self.safe_at = self.shown_at if expected else self.shown_at + GUARD_SECONDS

    def uncovered(self) -> None:
        """Ignore Enter for a moment at an unexpected prompt, since it was meant to dismiss a large card."""
        if not self._expected:
            self.hold_enter()

    def hold_enter(self) -> None:
        """Ignore Enter for a moment, because what it does has just changed."""
        self.safe_at = self.clock() + GUARD_SECONDS

    def release_enter(self) -> None:
        """Accept Enter again, because the player has shown that they saw the prompt."""
        self.safe_at = self.shown_at

    @property
    def holding_enter(self) -> bool:
        """Whether Enter would be ignored if it were pressed now."""
        return self.safe_at > self.clock()

    def ignores(self, command: Command, pressed_at: float) -> bool:
        """Note a command, and say whether its key came too early to count.

        A Reload needs no Enter, so it has to wait too, but only if it doubles the command before it.
        """
        doubled = pressed_at - self._reloaded_at < GUARD_SECONDS
        self._reloaded_at = pressed_at if command is Do.RELOAD else -inf
        if command is Do.RELOAD and doubled:
            return pressed_at < self.shown_at + GUARD_SECONDS / (2 if self._expected else 1)
        return pressed_at < (self.safe_at if command is Do.CONFIRM else self.shown_at)
