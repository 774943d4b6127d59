# Compiled by mypyc.
"""What one seat can see: the public board, and its own secrets."""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.attacks import chance_for, check, groups, objection
from dragonwood_tui.engine.board import DECISIONS, OVER, TURN, Board, Player
from dragonwood_tui.engine.cards import SPELL, Card, ForestCard, cards_in
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.hand import ALL_CARDS, count, subsets

SPECTATOR: Final = -1


class View:
    """One seat's knowledge of a game. Nothing in it leads to another hand, a deck's order or a die."""

    def __init__(self, board: Board, seat: i64, seed: i64) -> None:
        self.board = board
        self.seat = seat
        self.seed = seed  # of this seat's own randomness
        self.held: i64 = 0
        self.given: i64 = 0  # the card passed in the Wind Storm, until it shows up

    @property
    def hand(self) -> list[Card]:
        """This seat's cards, by number and then by colour."""
        return cards_in(self.held)

    @property
    def landscape(self) -> list[ForestCard]:
        """The cards to capture, the longest there first."""
        return self.board.landscape.copy()

    @property
    def players(self) -> list[Player]:
        return self.board.players.copy()

    @property
    def decision(self) -> str:
        """What is pending: "turn", "wound", "discard" or "pass"; or "over"."""
        return DECISIONS[self.board.decision]

    @property
    def discards(self) -> list[Card]:
        return cards_in(self.board.discards)

    @property
    def deck_size(self) -> int:
        return self.board.deck_left

    @property
    def forest_size(self) -> int:
        return self.board.forest_left

    @property
    def last_round(self) -> bool:
        return self.board.turns_left >= 0

    def captured(self, seat: int) -> list[ForestCard]:
        """A seat's creatures and unspent enhancements."""
        return self.board.rules.deck.pick(self.board.players[seat].won)

    def known(self, seat: int) -> list[Card]:
        """The cards that this seat has seen go into another's hand, and that must still be there."""
        return cards_in(self.known_in(seat))

    def known_in(self, seat: i64) -> i64:
        if seat == self.seat:
            return self.held
        board = self.board
        known = board.players[seat].shown
        if self.seat != SPECTATOR:
            if board.right_of(seat) == self.seat:
                known |= board.players[seat].blown
            if board.right_of(self.seat) == seat:
                known |= self.given
        return known & ~self.held

    def drawable(self) -> i64:
        """The cards that may be in the Adventurer deck."""
        board = self.board
        elsewhere = self.held | self.given | board.discards | board.kept
        for player in board.players:
            elsewhere |= player.shown | player.blown
        return ALL_CARDS & ~elsewhere

    def chance(self, action: Capture) -> float:
        """The chance that this attempt succeeds. Raises `IllegalAction` if the seat could not make it."""
        board = self.board
        player = board.players[self.seat]
        check(board, player, self.held, action)
        return chance_for(board.rules, player, action.target, action.kind, count(action.mask), action.boosts)

    def captures(self) -> list[Capture]:
        """Every attempt that this hand and its enhancements allow, hopeless ones included."""
        board = self.board
        found: list[Capture] = []
        for boosts in subsets(board.players[self.seat].boosts):
            for kind in range(SPELL + 1):
                targets = [card for card in board.landscape if not objection(board.rules, card, kind, boosts)]
                for cards in groups(self.held, kind, boosts) if targets else []:
                    found.extend([Capture(target, kind, cards, boosts) for target in targets])
        return found

    def actions(self) -> list[Action]:
        """Every legal answer to the pending decision; none if it is not this seat's."""
        if self.board.decision == OVER or self.board.actor != self.seat:
            return []
        if self.board.decision == TURN:
            return [RELOAD, *self.captures()]
        return [Give(card) for card in self.hand]

    def rng(self) -> Rng:
        """A generator for this seat and this decision. It is the same however often it is asked for."""
        return Rng(self.seed, self.board.step)

    def on(self, board: Board) -> "View":
        """This seat's secrets, beside another copy of the board."""
        new = View(board, self.seat, self.seed)
        new.held, new.given = self.held, self.given
        return new

    def __deepcopy__(self, memo: object) -> "View":
        return self.on(self.board.copy())
