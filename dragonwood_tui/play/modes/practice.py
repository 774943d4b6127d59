"""Practice: positions from the player's own mistakes, one after another at a table that is not saved."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

from ai.coach.review import ACCURACY_SCALE
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Bots, Moved, Table
from dragonwood_tui.play.table import coaching
from dragonwood_tui.play.table.commands import Answer, Command, Do, Handler, Menu, Reply, Sit, Work
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Mark, Remark, Scene
from dragonwood_tui.play.table.snapshot import Stage
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.words import progress
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.prompts import THINKING
from saves.notebook import NOT_GRADED, PracticePosition, ReviewedGame
from saves.record import Record
from saves.store import SaveFile

GAMES_AT_ONCE, MISTAKES_A_GAME, POSITIONS_AT_ONCE = 10, 3, 10
_WAYS_OUT: dict[Command, str] = {Do.LEAVE: "Go to the main menu", Do.QUIT: "Quit"}


async def review_latest_games(account: Account, report: Callable[[int, int], object]) -> None:
    """Review the player's latest games that the notebook lacks, and note their mistakes for practice.

    A compiled build also reviews again what an interpreted one did. `report` is called before each game,
    with its number and the number of games.
    """
    known = {game.id for game in account.notebook.read().games if not (game.rough and COMPILED)}
    games = {record.id: (record, seat) for record, seat in account.finished_games() if record.id not in known}
    for number, (record, seat) in enumerate(latest := [*games.values()][:GAMES_AT_ONCE], 1):
        report(number, len(latest))
        review, rules = await account.analyst.review(record, [seat]), record.game.board.rules
        mistakes = review.mistakes[seat][:MISTAKES_A_GAME] if rules.deck is STANDARD_DECK else []
        deal = shown_names(record), record.seed, record.first + 1, rules.variants
        positions = [
            PracticePosition(*deal, ",".join(record.moves[: each.number - 1]), date.today(), game=record.id)
            for each in mistakes
        ]
        accuracy = NOT_GRADED if record.outcome().assistance else review.accuracy.get(seat, NOT_GRADED)
        reviewed = ReviewedGame(record.id, record.saved, accuracy, ACCURACY_SCALE, rough=not COMPILED)
        account.notebook.add(reviewed, positions)


class NothingToPractise(BadInput):
    """No position is due today."""


def _due_positions(account: Account) -> list[tuple[PracticePosition, Record]]:
    """Return a round of the positions that are due, leaving out any that cannot be replayed."""
    positions = []
    for position in account.notebook.due()[:POSITIONS_AT_ONCE]:
        with suppress(BadInput, ValueError):
            positions.append((position, position.record()))
    return positions


class PracticeTable(Table):
    """A table that sets the positions that are due, one after another."""

    resumable = False

    def __init__(self, account: Account) -> None:
        self.queue = _due_positions(account)
        if not self.queue:
            raise NothingToPractise(progress.nothing_to_practise(account.notebook.read().positions))
        self.size = len(self.queue)  # the positions that were missed come again after these
        self.done = 0  # the index in the queue of the position on show
        self.first_tries: list[bool] = []  # whether each was right
        lock = SaveFile(account.store.folder / ".practice")  # never written; its lock stops a second session
        super().__init__(self.queue[0][1], lock, Bots(0, account.offload), "instant")

    def save(self) -> None:
        """Do nothing, since practice is not saved."""

    def answer(self, *, right: bool) -> None:
        """Score the position on show. One that is missed at the first try comes again at the end."""
        if self.done < self.size:
            self.first_tries.append(right)
            if not right:
                self.queue.append((self.queue[self.done][0], replace(self.record)))

    def advance(self) -> None:
        """Set the next position."""
        self.done += 1
        self.record = self.queue[self.done][1]
        self.tell(Moved())


class JudgingController(Controller):
    """A controller for one position, whose `commit` asks for a judgement in place of playing the move."""

    @property
    def own_seats(self) -> list[int]:
        """The seat that is to move in this position."""
        return [self.table.game.actor]

    @property
    def hints_allowed(self) -> bool:
        """Never, since a hint would give the answer away."""
        return False

    async def ask_judgement(self, action: Action) -> tuple[coaching.Judgement, Remark]:
        """Return the coach's judgement of a move, and the remark that shows it."""
        judged = await coaching.ask_judgement(self.account, self.snapshot.view, action)
        return judged, Remark(self.voice(judged.text), "good" if judged.passed else "bad")


class PracticeController(JudgingController):
    """Has the coach judge each move in place of playing it."""

    table: PracticeTable

    def __init__(self, table: PracticeTable, account: Account) -> None:
        self.verdict: Remark | None = None
        self._marks: dict[Mark, Action] = {}
        self._judging = False  # whether the coach has yet to give the verdict
        super().__init__(table, account)

    def handlers(self) -> dict[Do, Handler]:
        """The commands that make sense in practice. After a verdict, Confirm goes on to the next position."""
        handlers = super().handlers()
        for command in (Do.HINT, Do.UNDO, Do.RESIGN, Do.SAVE_AS, Do.FASTER, Do.SLOWER):
            handlers.pop(command, None)
        handlers[Do.MENU] = lambda: Menu("Practice", self.menu() | _WAYS_OUT)
        if self.verdict:
            handlers[Do.CONFIRM] = self._next
        return handlers

    def commit(self, asked: int, action: Action) -> Reply:
        """Send the move to the coach for a verdict."""
        self.snapshot.stage, self.snapshot.selection = Stage.LOOKING, None
        self.remark = Remark(THINKING, "muted")
        self.verdict, self._judging = self.remark, True
        return Work(partial(self._judge, action))

    async def _judge(self, action: Action) -> None:
        table = self.table
        (right, _, best), remark = await self.ask_judgement(action)
        self.account.notebook.answered(table.queue[table.done][0], right=right)
        table.answer(right=right)
        better = read_move(self.snapshot.view.board, best)
        self._marks = {"best": better} if right else {"played": action, "better": better}
        self.remark, self.verdict, self._judging = None, remark, False
        self.guard.hold_enter()
        self.on_change()

    @property
    def _at_last_position(self) -> bool:
        return self.table.done + 1 == len(self.table.queue)

    def _next(self) -> Reply | None:
        if self._judging:
            return None
        if self._at_last_position:
            return self._score()
        self.verdict, self._marks = None, {}
        self.table.advance()
        return None

    def _score(self) -> Menu:
        """Give the round's score, and offer another round if any positions are still due."""
        entries = _WAYS_OUT
        if _due_positions(self.account):
            entries = {Answer(self._another_round): "Practise some more", **entries}
        positions = self.account.notebook.read().positions
        return Menu(progress.practice_score(self.table.first_tries, positions), entries)

    def _another_round(self) -> Sit:
        self.table.file.close()  # so that the next table can take the lock
        return Sit(PracticeTable(self.account))

    def adjust_scene(self, scene: Scene) -> None:
        """Show the position's number and the score, and the question or the coach's verdict on the answer."""
        table, selection = self.table, self.snapshot.selection
        again = table.done >= table.size
        scene.banner = "Second try" if again else f"Practice {table.done + 1} of {table.size}"
        scene.occasion = (
            f"{sum(table.first_tries)}/{len(table.first_tries)} right" if table.first_tries else ""
        )
        scene.teaching, scene.marked_moves = True, self._marks
        if self.verdict:
            button, onward = ("Score", "shows your score") if self._at_last_position else ("Next", "goes on")
            scene.prompt, scene.tone = (
                f"{self.verdict.text} {self.key(Do.CONFIRM)} {onward}.",
                self.verdict.tone,
            )
            scene.buttons = [(Do.CONFIRM, button)]
            scene.controls[0] = (button.lower(), "confirm")
        elif selection and selection.giving:
            scene.prompt = f"You once gave up the wrong card here. {scene.prompt}"
        elif selection and selection.action is None and not selection.picked_first:
            scene.prompt = "You once went wrong here. What is best: aiming at a card, or Reload?"
            scene.tone = "gold"
