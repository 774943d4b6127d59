# Compiled by mypyc.
"""The moves that are worth the network's time. A hand can have a thousand, and most are plainly wasteful."""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.actions import RELOAD, Action, Capture, giving
from dragonwood_tui.engine.attacks import chance_for, dice_for, groups, objection
from dragonwood_tui.engine.board import TURN, Board, Player
from dragonwood_tui.engine.cards import COLOUR_COUNT, NUMBERS, POTION, SPELL, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.hand import (
    ALL_NUMBERS,
    MAX_DICE,
    count,
    count_numbers,
    forms,
    group_size,
    lowest,
    numbers_in,
    of_colour,
    of_numbers,
    repeated,
    run_from,
    scream_size,
    stomp_size,
    strike_size,
)
from dragonwood_tui.engine.view import View

LONG_SHOT: Final = 0.15  # the least chance worth a look, with a largest group
FAIR_SHOT: Final = 0.33  # with a smaller group, or with one-use enhancements
WORTH_ADDING: Final = 0.03  # the least that a card, or a one-use enhancement, must add to the chance
_LAST_DRAWS: Final = 3  # with so few cards left in the last pass, this turn may be the seat's last


def candidates(view: View, breadth: i64) -> list[Action]:
    """List Reload and the sensible attempts, each with up to `breadth` choices of cards.

    When a card is owed, it lists a `Give` for every card in the hand.
    """
    board, hand = view.board, view.held
    moves: list[Action] = []
    if board.decision != TURN:
        while hand:
            moves.append(giving(lowest(hand)))
            hand &= hand - 1
        return moves
    moves.append(RELOAD)
    me = board.players[view.seat]
    for kind in range(SPELL):
        boosts = me.boosts
        while True:
            _add_attempts(moves, view, kind, boosts, breadth)
            if not boosts:
                break
            boosts = (boosts - 1) & me.boosts
    for target in board.landscape:
        if target.dragon and not objection(board.rules, target, SPELL, 0):
            moves.extend([Capture(target, SPELL, cards, 0) for cards in groups(hand, SPELL, 0)])
    return moves


def _add_attempts(moves: list[Action], view: View, kind: i64, boosts: i64, breadth: i64) -> None:
    """Append to `moves` the sensible attempts of one kind that spend exactly these boosts."""
    board, hand = view.board, view.held
    me, wild = board.players[view.seat], boosts & POTION != 0
    largest = group_size(hand, kind)
    size = largest
    if wild and kind == STRIKE:  # the Potion may join two runs
        size = count_numbers(numbers_in(hand))
    while size > 0 or (wild and size == 0):
        choices: list[int] | None = None
        for target in board.landscape:
            if dice_for(kind, size, boosts) > MAX_DICE or (boosts and not target.creature):
                continue
            if _is_sensible(board, me, target, kind, size, boosts, largest=size >= largest):
                if choices is None:
                    choices = _cheapest_groups(hand, kind, size, breadth, wild=wild)
                for cards in choices:
                    moves.append(Capture(target, kind, cards, boosts))
        size -= 1


def _is_sensible(
    board: Board, me: Player, target: ForestCard, kind: i64, size: i64, boosts: i64, *, largest: bool
) -> bool:
    """Whether an attempt has a fair chance, and each of its cards and boosts adds enough to it.

    Near the end of the game, any attempt with a `largest` group that can hit is sensible.
    """
    rules = board.rules
    odds = chance_for(rules, me, target, kind, size, boosts)
    if odds == 0.0:
        return False
    closing = board.turns_left >= 0 or (board.deck_pass == rules.passes and board.deck_left <= _LAST_DRAWS)
    if largest and (closing or (target.dragon and board.dragons_left == 1 and odds >= LONG_SHOT)):
        return True
    if odds < (LONG_SHOT if largest and not boosts else FAIR_SHOT):
        return False
    if size > 1 and odds - chance_for(rules, me, target, kind, size - 1, boosts) < WORTH_ADDING:
        return False
    rest = boosts
    while rest:
        if odds - chance_for(rules, me, target, kind, size, boosts ^ lowest(rest)) < WORTH_ADDING:
            return False
        rest &= rest - 1
    return True


def cohesion(hand: i64) -> i64:
    """A rough measure of how well these cards fit together."""
    strike, stomp, scream = strike_size(hand), stomp_size(hand), scream_size(hand)
    numbers = numbers_in(hand)
    links = count_numbers(numbers & numbers >> 1) + 3 * count_numbers(repeated(hand, 2))
    return 2 * strike * strike + 5 * stomp * stomp + 3 * scream * scream + links


def _cheapest_groups(hand: i64, kind: i64, size: i64, breadth: i64, *, wild: bool) -> list[int]:
    """The groups of this size that leave the most cohesive hands."""
    if not size:
        return [0]
    found: list[int] = []
    merits: list[int] = []
    place: i64 = 0
    while place < NUMBERS:
        pool = hand & _pool(kind, place, size + 1 if wild else size)
        cards = pool if count(pool) >= size else pool & 0  # a bare 0 would be boxed: see engine/hand.py
        while cards:
            starts_here = kind != STRIKE or numbers_in(cards) & 1 << place != 0
            if count(cards) == size and starts_here and forms(cards, kind, wild=wild):
                merit = cohesion(hand ^ cards)
                rank = len(found)
                while rank and merits[rank - 1] < merit:
                    rank -= 1
                if rank < breadth:
                    found.insert(rank, cards)
                    merits.insert(rank, merit)
            cards = (cards - 1) & pool
        place += 1
    return found[:breadth] if len(found) > breadth else found


def _pool(kind: i64, place: i64, span: i64) -> i64:
    """The cards that a group could use, if it began at this number or had this colour."""
    if kind == STRIKE:
        return of_numbers(run_from(1 << place, span) & ALL_NUMBERS)
    if kind == STOMP:
        return of_numbers(1 << place)
    if place < COLOUR_COUNT:
        return of_colour(place)
    return 0
