# Compiled by mypyc.
"""A seat's view as numbers, and its moves as numbered actions. docs/learning.md promises both layouts.

There are too many attempts to number, so one takes several actions: aim, add each card, and roll.
"""

from array import array
from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give, giving
from dragonwood_tui.engine.attacks import chance_for, groups, objection
from dragonwood_tui.engine.board import MAX_PLAYERS, OVER, TURN, VARIANTS
from dragonwood_tui.engine.cards import BOLT, BUNNY, LADYBUGS, POTION, SPELL, STANDARD_DECK, ForestCard
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import SPELL_CARDS, count, group_size, index_of, lowest, subsets
from dragonwood_tui.engine.view import View

# The actions. Those below _BOOST are the cards, by their index.
_BOOST: Final = 60
_AIM: Final = 63
_ROLL: Final = 83
_RELOAD: Final = 84
ACTIONS: Final = 85
_ATTACKS: Final = 4

# Where each part of an observation begins. The partial move comes first, in the order of its actions.
_CHANCES: Final = 85
_HANDS: Final = 170
_DISCARDS: Final = 410
_DRAWABLE: Final = 470
_LANDSCAPE: Final = 530
_SEATS: Final = 675
_GONE: Final = 735
_DECISION: Final = 764
_PROGRESS: Final = 769
_VARIANTS: Final = 776
FEATURES: Final = 779
_PER_HAND: Final = 60
_PER_PLACE: Final = 29
_PER_SEAT: Final = 15

# What each figure is divided by, to bring it between 0 and 1.
_MAX_CARD_POINTS: Final = 7
_MAX_CARD_VALUE: Final = 15
_MAX_HAND: Final = 15
_MAX_POINTS: Final = 79
_MAX_CREATURES: Final = 29
_DECK_SIZE: Final = 64
_FOREST_SIZE: Final = 42
_MAX_WOUNDS: Final = 2

_NAMES: Final = [figures[0] for figures in STANDARD_DECK.figures]
_NAME_OF: Final = bytes([_NAMES.index(card.name) for card in STANDARD_DECK.cards])
_COPIES: Final = bytes([figures[1] for figures in STANDARD_DECK.figures])
_FIRST_DRAGON: Final[i64] = _NAMES.index(STANDARD_DECK.dragons[0].name)
_DRAGONS_AND_ENHANCEMENTS: Final[i64] = sum(
    [int(card.bit) for card in STANDARD_DECK.cards if card.dragon or card.kind == "enhancement"]
)
_BLANK: Final = array("f", [0.0] * FEATURES)


class PartialMove:
    """One seat's move, as far as it has been chosen."""

    def __init__(self) -> None:
        self.aim: i64 = 0  # the action that aimed, or 0 before it
        self.cards: i64 = 0
        self.boosts: i64 = 0
        self.attempts: list[Capture] = []  # the legal ones that it may still become

    def mask(self, view: View) -> bytearray:
        """Return the action mask: 1 for each action that can still lead to a legal move."""
        board, mask = view.board, bytearray(ACTIONS)
        if board.decision == OVER or board.actor != view.seat:
            return mask
        cards: i64 = 0
        boosts: i64 = 0
        if board.decision != TURN:
            cards = view.held
        elif self.aim:
            for attempt in self.attempts:
                cards |= attempt.mask
                boosts |= attempt.boosts
            mask[_ROLL] = self._ready() is not None
        else:
            mask[_RELOAD] = 1
            for index, target in enumerate(board.landscape):
                for kind in range(i64(_ATTACKS)):
                    if _most_cards(view, target, kind) or _attempts(view, target, kind):
                        mask[_AIM + _ATTACKS * board.slots[index] + kind] = 1
        addable = cards & ~self.cards | (boosts & ~self.boosts) << _BOOST
        while addable:
            mask[_place_of(lowest(addable))] = 1
            addable &= addable - 1
        return mask

    def take(self, view: View, action: int) -> Action | None:
        """Apply one action. Returns the move if that completes it, and otherwise None.

        Use a new `PartialMove` for the next move.
        """
        if not (0 <= action < ACTIONS and self.mask(view)[action]):
            raise IllegalAction(f"Action {action} is not legal now. Choose one whose action_mask is 1.")
        chosen = i64(action)
        if chosen == _RELOAD:
            return RELOAD
        if chosen == _ROLL:
            return self._ready()
        if view.board.decision != TURN:
            return giving(1 << chosen)
        if chosen >= _AIM:
            target = view.board.at((chosen - _AIM) // _ATTACKS)
            assert target is not None
            self.aim, self.attempts = chosen, _attempts(view, target, (chosen - _AIM) % _ATTACKS)
            return None
        if chosen >= _BOOST:
            self.boosts |= 1 << (chosen - _BOOST)
        else:
            self.cards |= 1 << chosen
        self.attempts = [
            each for each in self.attempts if not (self.cards & ~each.mask or self.boosts & ~each.boosts)
        ]
        return None

    def features(self, view: View) -> "array[float]":
        """Return the observation: the view and the move so far, as `FEATURES` numbers from 0 to 1."""
        features = _BLANK[:]
        if self.aim:
            _mark(features, 0, self.cards)
            _mark(features, _BOOST, self.boosts)
            features[self.aim] = 1.0
            self._describe_chances(features, view)
        else:
            _describe_aims(features, view)
        _describe_landscape(features, view)
        _describe_seats(features, view)
        _describe_piles(features, view)
        return features

    def _describe_chances(self, features: "array[float]", view: View) -> None:
        """Record for each action the best chance that it allows, with no further enhancement."""
        for attempt in self.attempts:
            boosts = attempt.boosts & ~self.boosts
            if count(boosts) > 1:
                continue
            chance = view.chance(attempt)
            needed = boosts << _BOOST if boosts else attempt.mask & ~self.cards
            if not needed:
                features[_CHANCES + _ROLL] = chance
            while needed:
                place = _CHANCES + _place_of(lowest(needed))
                features[place] = max(features[place], chance)
                needed &= needed - 1

    def _ready(self) -> Capture | None:
        """Return the attempt that the cards and enhancements chosen so far make, if it is legal."""
        for attempt in self.attempts:
            if attempt.mask == self.cards and attempt.boosts == self.boosts:
                return attempt
        return None


def actions_for(view: View, move: Action) -> list[int]:
    """List the numbered actions that make this move, in order. Legality is not checked."""
    if isinstance(move, Give):
        return [move.card.index]
    if not isinstance(move, Capture):
        return [_RELOAD]
    aim = _AIM + _ATTACKS * view.board.slot_of(move.target) + move.kind
    boosts = [_BOOST + int(index_of(boost)) for boost in (BUNNY, BOLT, POTION) if move.boosts & boost]
    return [int(aim), *[int(card.index) for card in move.cards], *boosts, _ROLL]


def _place_of(bit: i64) -> i64:
    """Return the action number for one bit of a mask of cards and, above them, boosts."""
    if bit >> _BOOST:
        return _BOOST + index_of(bit >> _BOOST)
    return index_of(bit)


def _attempts(view: View, target: ForestCard, kind: i64) -> list[Capture]:
    """List every legal attempt of one kind on one target."""
    return [
        Capture(target, kind, cards, boosts)
        for boosts in subsets(view.board.players[view.seat].boosts)
        if not objection(view.board.rules, target, kind, boosts)
        for cards in groups(view.held, kind, boosts)
    ]


def _most_cards(view: View, target: ForestCard, kind: i64) -> i64:
    """The size of the hand's largest group for this attack, without enhancements."""
    if kind != SPELL:
        return group_size(view.held, kind)
    can_cast = not objection(view.board.rules, target, kind, 0) and groups(view.held, kind, 0)
    return i64(SPELL_CARDS if can_cast else 0)


def _mark(features: "array[float]", start: i64, cards: i64) -> None:
    while cards:
        features[start + index_of(lowest(cards))] = 1.0
        cards &= cards - 1


def _describe_aims(features: "array[float]", view: View) -> None:
    """Record the chance of each attack on each target, with the largest group and no boosts."""
    board = view.board
    for index, target in enumerate(board.landscape):
        for kind in range(i64(_ATTACKS)):
            cards = _most_cards(view, target, kind)
            if cards:
                best = chance_for(board.rules, board.players[view.seat], target, kind, cards, 0)
                features[_CHANCES + _AIM + _ATTACKS * board.slots[index] + kind] = best


def _describe_landscape(features: "array[float]", view: View) -> None:
    for index, target in enumerate(view.board.landscape):
        start = _LANDSCAPE + _PER_PLACE * i64(view.board.slots[index])
        features[start] = float(target.points) / _MAX_CARD_POINTS
        features[start + 1] = float(target.strike) / _MAX_CARD_VALUE
        features[start + 2] = float(target.stomp) / _MAX_CARD_VALUE
        features[start + 3] = float(target.scream) / _MAX_CARD_VALUE
        features[start + 4 + _NAME_OF[target.index]] = 1.0


def _describe_seats(features: "array[float]", view: View) -> None:
    """Record each seat's known cards, score and enhancements, starting with the view's own."""
    board, seat = view.board, view.seat
    for place in range(board.rules.players):
        player, start = board.players[seat], _SEATS + _PER_SEAT * place
        _mark(features, _HANDS + _PER_HAND * place, view.known_in(seat))
        features[start] = 1.0
        features[start + 1] = min(1.0, float(player.hand_size) / _MAX_HAND)
        features[start + 2] = float(player.points) / _MAX_POINTS
        features[start + 3] = float(player.creatures) / _MAX_CREATURES
        held = player.won & _DRAGONS_AND_ENHANCEMENTS
        while held:
            features[start + 4 + _NAME_OF[index_of(lowest(held))] - _FIRST_DRAGON] = 1.0
            held &= held - 1
        seat = board.left_of(seat)


def _describe_piles(features: "array[float]", view: View) -> None:
    """Record the discards, the decks, the pending decision and the variants."""
    board, rules = view.board, view.board.rules
    _mark(features, _DISCARDS, board.discards)
    _mark(features, _DRAWABLE, view.drawable())
    gone = board.forest_discards
    for player in board.players:
        gone |= player.won
    while gone:
        name = _NAME_OF[index_of(lowest(gone))]
        features[_GONE + name] += 1 / _COPIES[name]
        gone &= gone - 1
    if board.decision != OVER:
        features[_DECISION + board.decision] = 1.0
    features[_PROGRESS] = float(board.deck_left) / _DECK_SIZE
    features[_PROGRESS + 1] = float(board.deck_pass >= rules.passes)
    features[_PROGRESS + 2] = float(board.ladybugs_out) / LADYBUGS
    features[_PROGRESS + 3] = float(board.forest_left) / _FOREST_SIZE
    features[_PROGRESS + 4] = max(0.0, float(board.turns_left)) / (MAX_PLAYERS + 1)
    features[_PROGRESS + 5] = float(board.wounds) / _MAX_WOUNDS
    features[_PROGRESS + 6] = float((board.current - view.seat) % rules.players) / (MAX_PLAYERS - 1)
    for variant in rules.variants:
        features[_VARIANTS + list(VARIANTS).index(variant)] = 1.0
