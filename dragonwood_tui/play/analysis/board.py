"""The analysis board: a recorded game to step through, with its analysis, and moves to try in it."""

from collections.abc import Callable
from functools import partial

from ai.coach.review import Mistake, Review
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analysis.replay import ReplayStep, replay_steps
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.play.modes.practice import JudgingController, PuzzleTable
from dragonwood_tui.play.table.commands import Do, Handler, Reply, Work
from dragonwood_tui.play.table.scene import Remark, Scene
from dragonwood_tui.play.table.selection import Selection
from dragonwood_tui.words import review as words
from dragonwood_tui.words.attacks import without_percentages
from dragonwood_tui.words.cast import characters_in, shown_names
from dragonwood_tui.words.narration import Line, stand_in_names, story
from dragonwood_tui.words.prompts import THINKING
from saves.record import Record

_CHOOSING = (Do.RELOAD, Do.CONFIRM, Do.LEFT, Do.RIGHT, Do.UP, Do.DOWN, Do.TOGGLE, Do.COUNT)


class TryMoveController(JudgingController):
    """Lets the player choose a move as at any table, and has the coach judge it, as often as they like."""

    def handlers(self) -> dict[Do, Handler]:
        """Only the commands that choose a move."""
        return {command: handler for command, handler in super().handlers().items() if command in _CHOOSING}

    def commit(self, asked: int, action: Action) -> Reply:
        """Send the move to the coach to be judged."""
        self.remark = Remark(THINKING, "muted")
        return Work(partial(self._judge, action, self.remark))

    async def _judge(self, action: Action, thinking: Remark) -> None:
        _, remark = await self.ask_judgement(action)
        if self.remark is thinking:  # the player has not moved on
            self.remark = remark
            self.on_change()

    def adjust_scene(self, scene: Scene) -> None:
        """Say that this is only a trial."""
        scene.banner, scene.teaching = "Try a move", True
        if self.snapshot.selection and self.snapshot.selection.action is None:
            scene.prompt, scene.tone = "Aim at a card, or Reload. The coach will judge your move.", "gold"


class AnalysisBoard:
    """A position in a recorded game, which can be moved back and forth and shown as a `Scene`.

    `private` is as for `Reviewer`.
    """

    def __init__(self, account: Account, record: Record, private: list[int] | None = None) -> None:
        self.account = account
        self.record = record
        self.reviewer = Reviewer(record, private)
        own_seat = private[0] if private and record.over else SPECTATOR
        self.steps = list(replay_steps(record, reveal=self.reviewer.reveals, own_seat=own_seat))
        self.names = shown_names(record)
        self.stand_in_names = stand_in_names(record, self.names)
        self.index = 0  # of the step on show, which is the position just before that move
        self.review: Review | None = None  # until the coach has been through the game
        self.moves_graded = 0  # meanwhile
        self.mistakes: dict[int, Mistake] = {}  # by step, in the order in which they were made
        self.figures = account.ui.percentages  # whether chances, costs and accuracy are shown as such
        self.shows_scores = False  # whether a bot's move comes with its score
        self.trial: TryMoveController | None = None  # while the player tries a move of their own

    async def analyse(self, on_progress: Callable[[], object] = lambda: None) -> None:
        """Have the coach go through the game, and take in its review."""

        def report(more: int) -> None:
            self.moves_graded += more
            on_progress()

        review = self.review = await self.reviewer.review(self.account.analyst, report)
        listed = [each for seat in self.reviewer.listed for each in review.mistakes.get(seat, [])]
        self.mistakes = {each.number - 1: each for each in sorted(listed, key=lambda each: each.number)}

    @property
    def step(self) -> ReplayStep:
        """The step on show."""
        return self.steps[self.index]

    @property
    def can_try(self) -> bool:
        """Whether a move may be tried in the position on show, which needs the hand of the seat to move."""
        return self.step.action is not None

    @property
    def can_play_on(self) -> bool:
        """Whether a new game may be started from the position on show."""
        return self.reviewer.may_play_on and self.index < len(self.record.moves)

    def go_to(self, index: int) -> None:
        """Show this step, or the nearest one that there is. That ends any trial."""
        self.index, self.trial = max(0, min(len(self.steps) - 1, index)), None

    def go_to_mistake(self, direction: int) -> bool:
        """Go to the next mistake (1) or the previous one (-1), and say whether there was one."""
        ahead = [index for index in self.mistakes if (index - self.index) * direction > 0]
        if ahead:
            self.go_to(ahead[0] if direction > 0 else ahead[-1])
        return bool(ahead)

    def go_to_worst_mistake(self) -> None:
        """Go to the costliest mistake, if there is any."""
        self.go_to(max(self.mistakes, key=lambda index: self.mistakes[index].cost, default=self.index))

    def start_trial(self) -> TryMoveController:
        """Let the player try a move in the position on show."""
        self.trial = TryMoveController(PuzzleTable(self.record.before(self.index)), self.account)
        return self.trial

    def scene(self) -> Scene:
        """Build the picture of the position on show, with the move that was made there."""
        if self.trial:
            return self.trial.scene()
        step, sort = self.step, self.account.ui.sort
        log = self._log(self.index)
        first_new = min(len(self._log(self.index - 1)) if self.index else 0, len(log) - 1)
        scene = Scene(step.view, self.names, self.account.config.keys, sort, log, first_new)
        scene.banner, scene.over = "Analysis", self.record.over and step is self.steps[-1]
        scene.characters, scene.percentages = characters_in(self.record.seats), self.figures
        scene.buttons = [(Do.LEFT, "Back"), (Do.RIGHT, "Next")]
        if self.can_try:
            scene.buttons.append((Do.CONFIRM, "Try it"))
        if mistake := self.mistakes.get(self.index):
            place = list(self.mistakes).index(self.index) + 1
            scene.banner, scene.urgent = f"Mistake {place} of {len(self.mistakes)}", True
            caption = words.mistake_caption(mistake, secret=not self.record.over, figures=self.figures)
            scene.prompt = self.account.voice(caption)
            if self.can_try:
                scene.marked_moves = {"played": mistake.played, "better": mistake.better}
        else:
            caption = step.caption if self.figures else without_percentages(step.caption)
            scene.prompt = f"{caption} {step.reason}".strip()
            if step.action is not None:
                scene.selection = Selection(step.view, sort)
                scene.selection.adopt(step.action)
                scene.marked = step.action.target if isinstance(step.action, Capture) else None
        if self.shows_scores and step.score:
            scene.prompt = f"{step.caption} {step.score}"
        return scene

    def _log(self, index: int) -> list[Line]:
        return story(self.steps[index].events, self.names, self.stand_in_names)
