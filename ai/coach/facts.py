"""What there is to say about a position: a hand's plan, a rival's threat, and the move that tempts."""

from collections.abc import Iterator
from dataclasses import dataclass

from ai.network.candidates import cohesion
from ai.network.features import next_draws, threat
from ai.network.rating import Rated, rate
from ai.players.groups import anchors, group_at, improvers
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.attacks import chance_for, dice_for
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.cards import POTION, SCREAM, SPELL, STOMP, STRIKE, ForestCard, cards_in, mask_of
from dragonwood_tui.engine.hand import MAX_DICE, count, forms, group_size, largest_group, lowest
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View

GOOD_ODDS = 0.5
_REAL_GAIN = 0.1  # in the odds, from one more card
_LEAST_HOPE = 0.25
_FULL_STOMP = 5  # cards. A group of any kind can grow this far


@dataclass(frozen=True)
class KeptGroup:
    """A group to keep for a target."""

    kind: int
    cards: int
    target: ForestCard
    odds: float
    outs: int  # the cards that might be drawn next, and would add a die
    grown: float  # the odds with that die


@dataclass(frozen=True)
class Goal:
    """A group that is several cards short of good odds on a target."""

    kind: int
    cards: int
    target: ForestCard
    missing: int
    grown: float  # the odds with those cards


@dataclass(frozen=True)
class Threat:
    """Cards known to be in a rival's hand, and their chance on a target."""

    cards: int
    odds: float


def is_last_turn(view: View) -> bool:
    """Whether this seat has no turn after the one in progress."""
    board = view.board
    wait = (view.seat - board.current - 1) % board.rules.players + 1
    return 0 <= board.turns_left <= wait


def _odds(view: View, target: ForestCard, kind: int, size: int, seat: int | None = None) -> float:
    player = view.board.players[view.seat if seat is None else seat]
    return chance_for(view.board.rules, player, target, kind, size, 0)


def _holding(view: View, hand: int) -> View:
    """The view with another hand, at the start of this seat's turn."""
    imagined = view.on(view.board.copy())
    imagined.held, imagined.board.players[view.seat].hand_size = hand, count(hand)
    imagined.board.current = imagined.board.actor = view.seat
    imagined.board.decision, imagined.board.wounds = TURN, 0
    return imagined


def plan_for(view: View, hand: int, taken: ForestCard | None = None) -> KeptGroup | None:
    """The attack that these cards promise most, as they are or a draw from now. `taken` is out of reach."""
    if not hand:
        return None
    draws, (waiting,) = next_draws(view), rate(_holding(view, hand), [RELOAD])
    merits: dict[KeptGroup, float] = {}
    at_hand = {
        target: max(_odds(view, target, kind, group_size(hand, kind)) for kind in range(SPELL))
        for target in _safe_targets(view)
        if target is not taken
    }
    for kind, cards in _largest_groups(hand):
        size = int(count(cards))
        outs = improvers(cards, kind, size) & draws if size < MAX_DICE else 0
        plans = {}
        for target, best in at_hand.items():
            odds, grown = _odds(view, target, kind, size), _odds(view, target, kind, size + bool(outs))
            if grown >= _LEAST_HOPE and (odds == best or grown > best):
                attempt: Action = Capture(target, kind, cards | lowest(outs), 0)
                plans[attempt] = KeptGroup(kind, cards, target, odds, outs, grown)
        # The network says what the attack would gain. Large groups, and likely draws, count for more.
        promise = 0.04 * (size > 1) + 0.012 * size + 0.06 * int(count(outs)) / max(1, int(count(draws)))
        for each in rate(_holding(view, hand | lowest(outs)), plans):
            plan, gain = plans[each.action], (each.worth - waiting.worth) / stakes(waiting.chance)
            merits[plan] = gain + promise + 0.04 * needs_a_draw(plan)
    return max(merits, key=merits.__getitem__, default=None)


def nearest_goal(view: View) -> Goal | None:
    """For a hand with no plan: the group and the target that the fewest cards would bring to good odds."""
    draws, targets, goals = next_draws(view), _safe_targets(view), []
    for kind, cards in _largest_groups(view.held):
        size = int(count(cards))
        if not improvers(cards, kind, size) & draws:
            continue
        for target in targets:
            for more in range(1, _FULL_STOMP - size + 1):
                if (grown := _odds(view, target, kind, size + more)) >= GOOD_ODDS:
                    goals.append(Goal(kind, cards, target, more, grown))
    return min(goals, key=lambda goal: (goal.missing, -count(goal.cards), -goal.grown), default=None)


def _safe_targets(view: View) -> list[ForestCard]:
    return [target for target in view.landscape if not loses_by_taking(view, target)]


def _largest_groups(hand: int) -> Iterator[tuple[int, int]]:
    """Each kind of attack, with the cards of each of its largest groups."""
    for kind in range(SPELL):
        size = group_size(hand, kind)
        places = anchors(hand, kind, size, wild=False)
        while places:
            yield kind, group_at(hand, kind, size, lowest(places), keep=0, wild=False)
            places &= places - 1


def stakes(chance: float) -> float:
    """How much a point moves this winning chance, as a share of what it does in an even game."""
    return 0.03 + 0.97 * 4 * chance * (1 - chance)


def needs_a_draw(plan: KeptGroup) -> bool:
    return plan.grown - plan.odds >= _REAL_GAIN


def loses_by_taking(view: View, target: ForestCard) -> bool:
    return ends_game(view.board, target) and not wins_with(view.board, view.seat, target)


def threat_to(view: View, target: ForestCard) -> Threat | None:
    """The best attack on this card that a rival with a turn to come is known to hold, if it is a good one."""
    board, threats = view.board, []
    for wait in range(1, board.rules.players):
        seat = (view.seat + wait) % board.rules.players
        known = view.known_in(seat)
        if known and not 0 <= board.turns_left <= wait:
            for kind in range(SPELL):
                cards = largest_group(known, kind)
                threats.append(Threat(cards, _odds(view, target, kind, count(cards), seat)))
    best = max(threats, key=lambda each: each.odds, default=None)
    return best if best and best.odds >= GOOD_ODDS and count(best.cards) > 1 else None


def rival_may_take(view: View, target: ForestCard) -> bool:
    """Whether a hand of some rival's size usually has good odds on this card."""
    return any(
        threat(view, seat, target) >= GOOD_ODDS for seat in range(len(view.players)) if seat != view.seat
    )


def outs_of(view: View, attempt: Capture) -> int:
    """The cards that might be drawn next, and would add a die to this attempt."""
    size = count(attempt.mask)
    if attempt.kind == SPELL or dice_for(attempt.kind, size, attempt.boosts) == MAX_DICE:
        return 0
    wild = bool(attempt.boosts & POTION)
    draws = cards_in(next_draws(view))
    return mask_of(card for card in draws if forms(attempt.mask | card.bit, attempt.kind, wild=wild))


def fullest_rival_hand(view: View) -> int:
    return max(player.hand_size for seat, player in enumerate(view.players) if seat != view.seat)


def broken_group(hand: int, spent: int, spared: int) -> tuple[int, int] | None:
    """The kind and cards of a largest group that `spent` cuts into, and that `spared` would leave whole."""
    found = []
    for kind in range(SPELL):
        size = group_size(hand, kind)
        if size > 1 and group_size(hand & ~spent, kind) < size == group_size(hand & ~spared, kind):
            found.append((kind, largest_group(hand & ~spared, kind)))
    return max(found, key=lambda group: cohesion(group[1]), default=None)


def is_spare(hand: int, card: int) -> bool:
    """Whether every largest group is as large without this card."""
    return all(group_size(hand & ~card, kind) == group_size(hand, kind) for kind in range(SPELL))


def partners(hand: int, card: int) -> int:
    """The other cards that make a pair of some kind with this one."""
    return (
        hand & ~card & (improvers(card, STRIKE, 1) | improvers(card, STOMP, 1) | improvers(card, SCREAM, 1))
    )


def differ(one: Action, other: Action) -> bool:
    """Whether a player would call these two different moves, and not two ways to make one."""
    if isinstance(one, Capture) and isinstance(other, Capture):
        return one.target.name != other.target.name
    return one != other


def tempting(view: View, best: Action, others: list[Rated]) -> Action | None:
    """Of the other moves, which come best first, the one that looks best at a glance."""
    ways: dict[str, Capture] = {}  # the best way to go for each card
    for move in (each.action for each in others):
        if isinstance(move, Capture) and view.chance(move) >= _LEAST_HOPE:
            ways.setdefault(move.target.name, move)

    def glitter(move: Capture) -> float:
        return view.chance(move) * (int(move.target.points) or 1.5)

    shiniest = max(ways.values(), key=glitter, default=None)
    if not isinstance(best, Capture):
        return shiniest
    return shiniest if shiniest and glitter(shiniest) > glitter(best) else RELOAD
