"""A table whose moments are played on a clock that the test moves."""

from random import Random

from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.play.moments.animator import Animator
from dragonwood_tui.play.moments.reactions import Reactions
from dragonwood_tui.play.table.controller import Controller
from tests.rigging import attack, load_dice, rigged


def position(*dice, names=("Ann", "normal"), event="", **more):
    """A record in which either seat can Stomp with three dice. Any event is the next card to appear."""
    more.setdefault("landscape", "Bats Goblin Bear Blue Troll")
    record = rigged("R3 G3 B3 G4 B5", "R1 G1 B1 P9", names=names, **more)
    if event:
        record.game.forest.append(next(card for card in STANDARD_DECK.cards if card.name == event))
        record.game.board.forest_left += 1
    load_dice(record.game, *dice)
    return record


def stomp(table, target):
    """Have the seat to move Stomp a card of a `position`."""
    game = table.game
    assert table.act(
        game.actor, table.asked, attack(game, target, "stomp", ["R3 G3 B3", "R1 G1 B1"][game.actor])
    )


class Clock:
    """Drives an animator: its time passes only in `step`."""

    def __init__(self, animator, update=None):
        self.animator, self.now = animator, 0.0
        self.update = update or animator.update
        animator.clock = lambda: self.now

    def step(self):
        """Go on to the next frame."""
        self.now += self.animator.seconds_to_next + 1e-9
        self.update()

    def frames(self):
        """Yield each frame while it is on show, until there are none."""
        self.update()
        while self.animator.frame:
            yield self.animator.frame
            self.step()

    def run_to(self, kind):
        """Go on to the first frame of this kind."""
        return next(frame for frame in self.frames() if isinstance(frame, kind))


def watch(account, record, speed="normal"):
    """Return a table for the record, with its animator and the animator's clock."""
    account.ui.speed = speed
    animator = Animator(Controller(account.start(record), account))
    animator.reactions = Reactions(Random(1))
    return animator.controller.table, animator, Clock(animator)
