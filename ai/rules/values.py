# Compiled by mypyc.
"""Computes the facts that `facts.py` lists."""

from typing import Final

from mypy_extensions import i64

from ai.players.appraisal import threat
from ai.players.groups import largest_broken
from ai.rules.expressions import Number, WatchedNumber
from dragonwood_tui.engine.attacks import dice_for
from dragonwood_tui.engine.cards import STANDARD_DECK, ForestCard
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import ends_game, score, wins_with
from dragonwood_tui.engine.view import View

_NAMES: Final = [card.name for card in STANDARD_DECK.cards]
# The value of `target` for each card, by its index. Copies of a card share the first one's index.
TARGET_CODES: Final = bytes([_NAMES.index(name) for name in _NAMES])
_LASTING: Final[i64] = sum([c.bit for c in STANDARD_DECK.cards if c.kind == "enhancement" and not c.one_use])


class FactValues:
    """Each fact's present value, in the attribute of its name. One bot's conditions all read these."""

    def __init__(self) -> None:
        self.chance = Number()
        self.attack = Number()
        self.cards = Number()
        self.dice = Number()
        self.target = Number()
        self.points = Number()
        self.creature = Number()
        self.enhancement = Number()
        self.dragon = Number()
        self.wins_game = Number()
        self.loses_game = Number()
        self.breaks = WatchedNumber()
        self.threat = Number()
        self.hand = Number()
        self.lead = Number()
        self.creature_lead = Number()
        self.owned = Number()
        self.turn = Number()
        self.forest = Number()
        self.dragons_left = Number()
        self.last_round = Number()
        self.players = Number()

    def set_position(self, view: View) -> None:
        """Set the facts about the position."""
        board = view.board
        me = board.players[view.seat]
        best_score: i64 = 0
        most_creatures: i64 = 0
        for rival in board.players:
            if rival is not me:
                theirs = score(board.players, rival)
                best_score = theirs if theirs > best_score else best_score
                most_creatures = rival.creatures if rival.creatures > most_creatures else most_creatures
        self.hand.number = float(me.hand_size)
        self.lead.number = float(score(board.players, me) - best_score)
        self.creature_lead.number = float(me.creatures - most_creatures)
        self.owned.number = float(count(me.won & _LASTING))
        self.turn.number = float(board.turn)
        self.forest.number = float(board.forest_left)
        self.dragons_left.number = float(board.dragons_left)
        self.last_round.number = 1.0 if board.turns_left >= 0 else 0.0
        self.players.number = float(board.rules.players)

    def set_target(self, view: View, target: ForestCard) -> None:
        """Set the facts that all attempts on one card share."""
        ends = ends_game(view.board, target)
        wins = ends and wins_with(view.board, view.seat, target)
        code: i64 = TARGET_CODES[target.index]
        self.target.number = float(code)
        self.points.number = float(target.points)
        self.creature.number = 1.0 if target.creature else 0.0
        self.enhancement.number = 0.0 if target.creature else 1.0
        self.dragon.number = 1.0 if target.dragon else 0.0
        self.wins_game.number = 1.0 if wins else 0.0
        self.loses_game.number = 1.0 if ends and not wins else 0.0
        if self.threat.used:
            self.threat.number = threat(view, target)

    def set_attack(self, kind: i64, size: i64, boosts: i64, chance: float) -> None:
        """Set the facts about an attack with `size` cards, whichever they are."""
        self.chance.number = chance
        self.attack.number = float(kind)
        self.cards.number = float(size)
        self.dice.number = float(dice_for(kind, size, boosts))

    def set_cards(self, hand: i64, cards: i64) -> None:
        """Set the fact that depends on which cards are played."""
        if self.breaks.used:
            self.breaks.number = float(largest_broken(hand, cards))
