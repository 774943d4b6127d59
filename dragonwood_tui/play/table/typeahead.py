"""Ignores keys that were meant for an earlier picture of the table."""

import time
from collections.abc import Callable

GUARD_SECONDS = 0.4  # for which Enter is ignored after an unexpected prompt


class TypeAheadGuard:
    """Tells from the time of a key press whether the player could have seen what it would act on."""

    def __init__(self) -> None:
        self.clock: Callable[[], float] = time.monotonic  # must be the one that stamps the key presses
        self.shown_at = 0.0  # keys pressed before this are ignored
        self.safe_at = 0.0  # Enter is ignored until this
        self._expected = True  # whether the prompt is the ordinary one, at which Enter makes no move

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

    def ignores(self, pressed_at: float, *, enter: bool) -> bool:
        """Whether a key pressed at this time came too early to count."""
        return pressed_at < (self.safe_at if enter else self.shown_at)
