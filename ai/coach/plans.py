"""Finds the reasons for a move: the plan for the cards that it keeps, and rivals' threats to its target."""

from collections.abc import Iterator

from ai.coach.aiming import best_chance
from ai.coach.facts import Goal, KeptGroup, Rationale, Threat, loses_by_taking
from ai.network.features import next_draws, threat
from ai.network.rating import rate
from ai.players.groups import anchors, group_at, improvers
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.hand import MAX_DICE, count, group_size, largest_group, lowest
from dragonwood_tui.engine.view import View

GOOD_ODDS = 0.5
LEAST_HOPE = 0.25  # an attack with worse odds is not worth mentioning
_FULL_STOMP = 5  # cards. A group of any kind can grow this far


def rationale_for(view: View, move: Action) -> Rationale:
    """What speaks for a legal move."""
    if isinstance(move, Give):
        return Rationale(move, _plan_for(view, view.held & ~move.card.bit))
    if isinstance(move, Capture):
        return Rationale(
            move,
            _plan_for(view, view.held & ~move.mask, taken=move.target),
            threat=_threat_to(view, move.target),
            contested=any(threat(view, seat, move.target) >= GOOD_ODDS for seat in _rivals(view)),
        )
    plan = _plan_for(view, view.held)
    return Rationale(move, plan, goal=_nearest_goal(view) if view.held and not plan else None)


def stakes(chance: float) -> float:
    """How much a point moves this winning chance, as a share of what it does in an even game."""
    return 0.03 + 0.97 * 4 * chance * (1 - chance)


def _plan_for(view: View, hand: int, taken: ForestCard | None = None) -> KeptGroup | None:
    """The most promising attack for these cards, as they are or after one draw, on any card but `taken`."""
    if not hand:
        return None
    draws, (waiting,) = next_draws(view), rate(_holding(view, hand), [RELOAD])
    chances = {
        target: [best_chance(view, hand, target, kind) for kind in range(SPELL)]
        for target in _safe_targets(view)
        if target is not taken
    }
    merits: dict[KeptGroup, float] = {}
    for kind, cards in _largest_groups(hand):
        size = int(count(cards))
        outs = improvers(cards, kind, size) & draws if size < MAX_DICE else 0
        plans: dict[Action, KeptGroup] = {}
        for target, by_kind in chances.items():
            odds = by_kind[kind]
            grown = _odds(view, view.seat, target, kind, size + 1) if outs else odds
            if grown >= LEAST_HOPE and (odds == max(by_kind) or grown > max(by_kind)):
                attack = Capture(target, kind, cards | lowest(outs), 0)
                plans[attack] = KeptGroup(kind, cards, target, odds, outs, grown)
        for rated in rate(_holding(view, hand | lowest(outs)), plans):
            plan, gain = plans[rated.action], (rated.worth - waiting.worth) / stakes(waiting.chance)
            merits[plan] = gain + _promise(plan, draws)
    return max(merits, key=merits.__getitem__, default=None)


def _promise(plan: KeptGroup, draws: int) -> float:
    """A bonus to the network's opinion of a plan, for a large group and for a likely, useful draw."""
    size = int(count(plan.cards))
    bonus = 0.012 * size + 0.06 * int(count(plan.outs)) / max(1, int(count(draws)))
    if size > 1:
        bonus += 0.04
    if plan.needs_a_draw:
        bonus += 0.04
    return bonus


def _nearest_goal(view: View) -> Goal | None:
    """The group and the target that the fewest cards would bring to good odds."""
    draws, targets, goals = next_draws(view), _safe_targets(view), []
    for kind, cards in _largest_groups(view.held):
        size = int(count(cards))
        if not improvers(cards, kind, size) & draws:
            continue
        for target in targets:
            for more in range(1, _FULL_STOMP - size + 1):
                if (grown := _odds(view, view.seat, target, kind, size + more)) >= GOOD_ODDS:
                    goals.append(Goal(kind, cards, target, more, grown))
    return min(goals, key=lambda goal: (goal.missing, -count(goal.cards), -goal.grown), default=None)


def _threat_to(view: View, target: ForestCard) -> Threat | None:
    """The best attack on this card that a rival with a turn to come is known to hold, if it is a good one."""
    threats = []
    for wait, seat in enumerate(_rivals(view), 1):
        known = view.known_in(seat)
        if known and not 0 <= view.board.turns_left <= wait:
            for kind in range(SPELL):
                cards = largest_group(known, kind)
                threats.append(Threat(cards, _odds(view, seat, target, kind, count(cards))))
    best = max(threats, key=lambda each: each.odds, default=None)
    return best if best and best.odds >= GOOD_ODDS and count(best.cards) > 1 else None


def _rivals(view: View) -> list[int]:
    """The other seats, in the order that they play."""
    seats = len(view.players)
    return [(view.seat + wait) % seats for wait in range(1, seats)]


def _odds(view: View, seat: int, target: ForestCard, kind: int, size: int) -> float:
    """A seat's chance with a group of this size, whether or not it holds one."""
    return chance_for(view.board.rules, view.board.players[seat], target, kind, size, 0)


def _holding(view: View, hand: int) -> View:
    """The view with another hand, at the start of this seat's turn."""
    imagined = view.on(view.board.copy())
    imagined.held, imagined.board.players[view.seat].hand_size = hand, count(hand)
    imagined.board.current = imagined.board.actor = view.seat
    imagined.board.decision, imagined.board.wounds = TURN, 0
    return imagined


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
