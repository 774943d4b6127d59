"""The guided first game. Each lesson is worked out from the position, so a pupil who strays is not lost."""

from ai.coach.advice import best_move
from ai.specs import LEVELS, built_in
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.play.table.commands import Aim, Command, Do, Reply
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Scene
from dragonwood_tui.words.lessons import Lesson, Pupil, lesson_for
from saves.record import Record, Seat, Terms, distinct

# Following the coach on this deal meets every attack, a wound and a one-use enhancement, and wins.
SEED = 40693
_RIVALS = LEVELS[:3]


def guided_game(name: str) -> Record:
    """A new guided game for a player of this name, against the gentlest levels.

    It is the short game at a full table, which gives each seat about as many turns as there are lessons.
    """
    seats = distinct([Seat(name), *(Seat(level, built_in()[level]) for level in _RIVALS)])
    return Record.deal(seats, SEED, 0, ["short_game"], Terms(guided=True))


class GuidedController(Controller):
    """Puts a lesson in place of the prompt, and selects the move that the lesson points at."""

    lesson: Lesson | None = None

    def catch_up(self) -> None:
        """Catch up, and work out the lesson for the pending decision, if it has one."""
        super().catch_up()
        self.lesson = None
        if selection := self.snapshot.selection:
            view, record = selection.view, self.table.record
            reloads = list(zip(record.movers, record.moves, strict=True)).count((view.seat, "reload"))
            pupil = Pupil.after(self.snapshot.events, view.seat, reloads)
            if not pupil.has_nothing_to_learn(view):
                self.lesson = lesson_for(view, best_move(view), pupil, self.account.config.keys)
            if self.lesson and selection.giving:
                selection.adopt(self.lesson.action)

    def do(self, command: Command, at: float | None = None) -> Reply | None:
        """Carry out a command. Aiming at the lesson's target selects the lesson's attack."""
        reply, selection = super().do(command, at), self.snapshot.selection
        taught = self.lesson.action if self.lesson else None
        if (
            isinstance(command, Aim)
            and isinstance(taught, Capture)
            and selection
            and selection.target is taught.target
        ):
            selection.adopt(taught)
        return reply

    def adjust_scene(self, scene: Scene) -> None:
        """Show the lesson until the pupil has selected something, and then say how to go on."""
        selection = self.snapshot.selection
        if not (self.lesson and selection):
            return
        scene.teaching, scene.tone = True, "gold"
        if selection.giving:
            scene.prompt = f"{self.lesson.text} {scene.prompt}".strip()
        elif selection.target:
            scene.prompt += f" Now press {self.key(Do.CONFIRM)} to roll."
        elif not selection.picked_first:
            scene.prompt = self.voice(self.lesson.text)
