"""Stepping through a recorded game, one decision at a time."""

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.frames import frames
from dragonwood_tui.play.review import Reviewer
from dragonwood_tui.play.scene import Scene
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.words.cards import written
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.narration import Line, recent_rolls, stand_in_names, story
from saves.record import Record


class Replay:
    """A position in a recorded game, which can be moved back and forth and shown as a `Scene`."""

    def __init__(self, account: Account, record: Record, private: list[int] | None = None) -> None:
        self.account = account
        self.record = record
        self.reviewer = Reviewer(record, private)
        self.frames = list(frames(record, written, reveal=self.reviewer.reveals))
        self.names = shown_names(record)
        self.stand_in_names = stand_in_names(record, self.names)
        self.index = 0  # of the frame on show, which is the position just before that move
        self.mistakes: dict[int, str] | None = None  # what was wrong, by frame; None until they are found

    @property
    def can_play_on(self) -> bool:
        """Whether a new game may be started from the position on show."""
        return self.reviewer.reveals and self.index < len(self.record.moves)

    async def find_mistakes(self) -> None:
        """Have the coach go through the game, and fill in `mistakes`."""
        self.mistakes = await self.reviewer.marks(self.account.analyst)

    def step(self, moves: int) -> None:
        """Go forward by this many moves, or back if it is negative, stopping at either end."""
        self.index = max(0, min(len(self.frames) - 1, self.index + moves))

    def go_to_mistake(self, direction: int) -> bool:
        """Go to the next mistake (1) or the previous one (-1), and say whether there was one."""
        distances = [(index - self.index) * direction for index in self.mistakes or {}]
        ahead = [distance for distance in distances if distance > 0]
        if ahead:
            self.step(direction * min(ahead))
        return bool(ahead)

    def scene(self) -> Scene:
        """Build the picture of the position on show, with the move that was made there selected."""
        frame, sort = self.frames[self.index], self.account.ui.sort
        log = self._log(self.index)
        first_new = min(len(self._log(self.index - 1)) if self.index else 0, len(log) - 1)
        scene = Scene(frame.view, self.names, self.account.config.keys, sort, log, first_new)
        place = f"{self.index + 1}/{len(self.frames)}"
        scene.banner, scene.prompt = (
            f"Replay {place}",
            " ".join(filter(None, [frame.caption, frame.reason, frame.figures])),
        )
        scene.rolls = recent_rolls(frame.events, log, SPECTATOR)
        if mistake := (self.mistakes or {}).get(self.index):
            scene.banner, scene.urgent = f"Mistake {place}", True
            scene.prompt, scene.tone = written(mistake), "bad"
        scene.buttons = [(Do.RIGHT, "Next"), (Do.LEFT, "Back"), (Do.NEXT_MISTAKE, "Mistake")]
        if frame.action is not None:
            scene.selection = Selection(frame.view, sort)
            scene.selection.adopt(frame.action)
            scene.selection.cursor, scene.replayed = None, True
            scene.marked = frame.action.target if isinstance(frame.action, Capture) else None
        return scene

    def _log(self, index: int) -> list[Line]:
        return story(self.frames[index].events, self.names, self.stand_in_names, written)
