"""What a finished game leads to, for one terminal: its analysis, the change of rating, and the next rival."""

from ai.coach.review import Review
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.play.table.commands import Sit
from dragonwood_tui.play.table.controller import Controller


class Debrief:
    """The facts of the result screen, beyond the game's own outcome."""

    def __init__(self, controller: Controller) -> None:
        self.account = controller.account
        self.record = record = controller.table.record
        self.reviewer = Reviewer(record, controller.private_seats)
        self.review: Review | None = None  # until the coach has been through the game
        self.moves_graded: int | None = None  # while it is going through it
        self.rating = controller.rating_change()
        self.next_level = ""  # the level to play next, for someone who played alone against bots
        if controller.private_seats is None and record.outcome().solo_seat is not None:
            self.next_level = self.account.profile.read().next_level

    @property
    def will_have_review(self) -> bool:
        """Whether to show the analysis unasked. With working ahead turned off, only a kept one is shown."""
        return self.account.analyst.works_ahead or self.account.analyst.is_ready(self.record)

    def next_game(self) -> Sit:
        """Start a game against `next_level`, with the same variants."""
        (person,) = self.record.people
        game = NewGame.usual(self.account, [self.record.names[person], f"bot:{self.next_level}"])
        game.variants = self.record.game.board.rules.variants
        return Sit(game.start())
