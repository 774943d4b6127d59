"""Practice: positions from the player's own mistakes, one after another at a table that is not saved."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path

from ai.coach.advice import best_move
from dragonwood_tui.engine.actions import Action, Capture, Give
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
from dragonwood_tui.support.background import in_thread
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.words import progress
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.prompts import THINKING
from saves.notebook import NOT_GRADED, Notebook, PracticePosition, ReviewedGame
from saves.record import Record
from saves.store import SaveFile

GAMES_AT_ONCE, MISTAKES_A_GAME, POSITIONS_AT_ONCE = 10, 3, 10
_WAYS_OUT: dict[Command, str] = {Do.LEAVE: "Go to the main menu", Do.QUIT: "Quit"}
_NO_VERDICT_YET = Remark(THINKING, "muted")


def _gist(move: Action) -> str:
    """Return what a player would take to be the answer: the card to attack or give up, or else Reload."""
    if isinstance(move, Capture):
        return move.target.name
    return str(move.card) if isinstance(move, Give) else "Reload"


def ungraded_games(account: Account, name: str) -> list[tuple[Record, int]]:
    """Return someone's latest games that their notebook lacks, each with their seat.

    A compiled build also grades again what an interpreted one did.
    """
    known = {game.id for game in account.notebook(name).read().games if not (game.rough and COMPILED)}
    games = {
        record.id: (record, seat) for record, seat in account.finished_games(name) if record.id not in known
    }
    return [*games.values()][:GAMES_AT_ONCE]


async def grade_games(
    account: Account, name: str, say: Callable[[str], object] = lambda text: None, *, hurried: bool = False
) -> None:
    """Review someone's `ungraded_games`, and note their mistakes for practice. It will `say` why it waits.

    If `hurried`, it waits for the coach only while there are too few positions to practise.
    """
    for number, (record, seat) in enumerate(games := ungraded_games(account, name), 1):
        if not account.analyst.is_ready(record):
            if hurried and len(_round(account.notebook(name))) >= MISTAKES_A_GAME:
                continue
            say(f"The coach is going over game {number} of {len(games)}.")
        await _grade(account, name, record, seat)


async def _grade(account: Account, name: str, record: Record, seat: int) -> None:
    review, rules = await account.analyst.review(record, [seat]), record.game.board.rules
    mistakes = review.mistakes[seat] if rules.deck is STANDARD_DECK else []
    deal = shown_names(record), record.seed, record.first + 1, rules.variants

    def position(move: int, answer: Action) -> PracticePosition:
        moves = ",".join(record.moves[:move])
        return PracticePosition(*deal, moves, date.today(), game=record.id, answer=_gist(answer))

    positions = [position(each.number - 1, each.better) for each in mistakes]
    if len(_varied(positions)) < min(len(positions), MISTAKES_A_GAME):  # a beginner's are mostly one mistake
        positions += [position(*each) for each in islice(_good_attacks(record, seat), 1)]
    positions = _varied(positions)[:MISTAKES_A_GAME]
    accuracy = NOT_GRADED if record.outcome().had_help(seat) else review.accuracy.get(seat, NOT_GRADED)
    account.notebook(name).add(ReviewedGame(record.id, record.saved, accuracy, rough=not COMPILED), positions)


def _good_attacks(record: Record, seat: int) -> Iterator[tuple[int, Action]]:
    """Yield a seat's moves at which attacking was right, to set between mistakes that have one answer."""
    replayed = record.before(0)
    for index, move in enumerate(record.moves):
        if replayed.game.actor == seat and isinstance(best := best_move(replayed.game.view(seat)), Capture):
            yield index, best
        replayed.replay([move])


async def open_practice(account: Account, say: Callable[[str], object]) -> "PracticeTable":
    """Start a round of practice, as soon as there are positions to set."""
    await grade_games(account, account.player, say, hurried=True)
    return PracticeTable(account)


class NothingToPractise(BadInput):
    """No position is due today."""


def _varied(waiting: list[PracticePosition], last: str = "") -> list[PracticePosition]:
    """Order positions so that none has the answer of the one before, leaving out any that would."""
    waiting, placed = list(waiting), []
    while position := next((each for each in waiting if each.answer != last), None):
        waiting.remove(position)
        placed.append(position)
        last = position.answer
    return placed


def _round(notebook: Notebook) -> list[PracticePosition]:
    """Return a round of the positions that are due, leaving out any that cannot be replayed."""
    sound = []
    for position in notebook.due()[: 3 * POSITIONS_AT_ONCE]:
        with suppress(BadInput, ValueError):
            game = position.record().game
            position.answer = position.answer or _gist(best_move(game.view(game.actor)))
            sound.append(position)
    return _varied(sound)[:POSITIONS_AT_ONCE]


class _NoFile(SaveFile):
    def __init__(self) -> None:
        self.path = Path("practice")

    def close(self) -> None:
        """Do nothing, since it holds no lock."""


class PuzzleTable(Table):
    """A position in which a move is judged and never made, so that it needs no save."""

    resumable = False

    def __init__(self, record: Record) -> None:
        super().__init__(record, _NoFile(), Bots(0, in_thread), "instant")


class PracticeTable(PuzzleTable):
    """A table that sets the player's positions that are due, one after another."""

    def __init__(self, account: Account) -> None:
        self.notebook = account.notebook()
        self.queue = _round(self.notebook)
        if not self.queue:
            raise NothingToPractise(progress.nothing_to_practise(self.notebook.read()))
        self.size = len(self.queue)  # the positions that were missed come again after these
        self.done = 0  # the index in the queue of the position on show
        self.first_tries: list[bool] = []  # whether each was right
        super().__init__(self.queue[0].record())

    def answer(self, *, right: bool) -> None:
        """Score the position on show. Those that are missed at the first try come again at the end."""
        self.notebook.answered(self.queue[self.done], right=right)
        if self.done < self.size:
            self.first_tries.append(right)
        if self.done + 1 == self.size:
            missed = [
                each for each, was_right in zip(self.queue, self.first_tries, strict=True) if not was_right
            ]
            self.queue += _varied(missed, self.queue[-1].answer)

    def advance(self) -> None:
        """Set the next position."""
        self.done += 1
        self.record = self.queue[self.done].record()
        self.tell(Moved())


class JudgingController(Controller):
    """A controller for a `PuzzleTable`, which has the coach judge a move in place of playing it."""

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
        self.remark = self.verdict = _NO_VERDICT_YET
        return Work(partial(self._judge, action))

    async def _judge(self, action: Action) -> None:
        (right, _, best), remark = await self.ask_judgement(action)
        self.table.answer(right=right)
        better = read_move(self.snapshot.view.board, best)
        self._marks = {"best": better} if right else {"played": action, "better": better}
        self.remark, self.verdict = None, remark
        self.guard.hold_enter()
        self.on_change()

    @property
    def _at_last_position(self) -> bool:
        return self.table.done + 1 == len(self.table.queue)

    def _next(self) -> Reply | None:
        if self.verdict is _NO_VERDICT_YET:
            return None
        if self._at_last_position:
            return self._score()
        self.verdict, self._marks = None, {}
        self.table.advance()
        return None

    def _score(self) -> Menu:
        """Give the round's score, and offer another round if any positions are still due."""
        entries = _WAYS_OUT
        if _round(self.table.notebook):
            entries = {Answer(lambda: Sit(PracticeTable(self.account))): "Practise some more", **entries}
        return Menu(progress.practice_score(self.table.first_tries, self.table.notebook.read()), entries)

    def adjust_scene(self, scene: Scene) -> None:
        """Show the position's number and the score, and the question or the coach's verdict on the answer."""
        table, selection = self.table, self.snapshot.selection
        again = table.done >= table.size
        scene.banner = "Second try" if again else f"Practice {table.done + 1} of {table.size}"
        scene.occasion = (
            f"{sum(table.first_tries)}/{len(table.first_tries)} right" if table.first_tries else ""
        )
        scene.standing = ""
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
            scene.prompt = f"From one of your games. {scene.prompt}"
        elif selection and selection.action is None and not selection.picked_first:
            scene.prompt = "From one of your games. What is best: aiming at a card, or Reload?"
            scene.tone = "gold"
