"""Picks attacks for a person, from the odds alone: the best on a card, and what a discard would weaken."""

from functools import lru_cache
from typing import NamedTuple

from ai.coach.facts import Loss, dice_and_need, is_last_turn
from dragonwood_tui.engine import attacks
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import POTION, SPELL, STRIKE, Card, ForestCard
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import count, group_size, subsets
from dragonwood_tui.engine.scoring import ends_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent

GOOD_ENOUGH = 0.6  # an aim adds no card to an attack that is already this likely. See `benchmarks.coach aim`
NEARLY_SURE = 0.95  # the same for an attack that spends a one-use enhancement, which a miss would waste
_ENHANCEMENT_WORTH = 2  # in points, when one target is weighed against another


def kinds(view: View) -> range:
    """The kinds of attack in this game: Strike, Stomp, Scream and, with its variant, the Spell."""
    return range(SPELL + 1 if view.board.rules.dragon_spell else SPELL)


# The best chance on a card. Everything that shows it takes it from here.


class BoostedOdds(NamedTuple):
    """The likeliest attack on a card if one-use enhancements are spent on it."""

    kind: int
    chance: float
    boosts: int


def best_chance(view: View, hand: int, target: ForestCard, kind: int, boosts: int = 0) -> float:
    """The chance of the likeliest attack of one kind from `hand`, with exactly these one-use enhancements."""
    if attacks.objection(view.board.rules, target, kind, boosts):
        return 0.0
    if (size := _most_cards(hand, kind, boosts)) is None:
        return 0.0
    return attacks.chance_for(view.board.rules, view.board.players[view.seat], target, kind, size, boosts)


@lru_cache(maxsize=4096)
def _most_cards(hand: int, kind: int, boosts: int) -> int | None:
    """The most cards that such an attack can take from a hand, or None if the hand makes no such attack."""
    if boosts or kind == SPELL:
        return max(map(count, attacks.groups(hand, kind, boosts)), default=None)
    return group_size(hand, kind) or None


def best_odds(view: View, hand: int, target: ForestCard) -> tuple[int, float]:
    """The kind of attack with the best chance on a card, and that chance."""
    chances = {kind: best_chance(view, hand, target, kind) for kind in kinds(view)}
    kind = max(chances, key=chances.__getitem__)
    return kind, chances[kind]


def boosted_odds(view: View, hand: int, target: ForestCard) -> BoostedOdds | None:
    """The best chance on a card with one-use enhancements, or None if they would not raise its percentage.

    No enhancement is spent on an attack that is nearly sure without it.
    """
    tries = [
        BoostedOdds(kind, best_chance(view, hand, target, kind, boosts), boosts)
        for boosts in subsets(view.board.players[view.seat].boosts)
        for kind in kinds(view)
    ]
    best = max(tries, key=lambda odds: (min(odds.chance, NEARLY_SURE), -count(odds.boosts), odds.chance))
    return best if percent(best.chance) != percent(best_odds(view, hand, target)[1]) and best.boosts else None


# Choosing an attack


def by_count(view: View, target: ForestCard, kind: int, boosts: int = 0) -> list[Capture]:
    """An attack of one kind for each number of cards, fewest first. Each leaves the best hand that it can."""
    if attacks.objection(view.board.rules, target, kind, boosts):
        return []
    worst_first = sorted(
        attacks.groups(view.held, kind, boosts), key=lambda cards: (_hand_quality(view.held & ~cards), -cards)
    )
    best_by_size = {count(cards): cards for cards in worst_first}
    return [Capture(target, kind, cards, boosts) for _, cards in sorted(best_by_size.items())]


def _hand_quality(hand: int) -> int:
    return sum(group_size(hand, kind) ** 2 for kind in range(SPELL))


def best_of_kind(view: View, target: ForestCard, kind: int, boosts: int = 0) -> Capture | None:
    """The attack of one kind with the fewest cards that give good enough odds, or else the likeliest."""
    return max(by_count(view, target, kind, boosts), key=lambda attack: _merit(view, attack), default=None)


def best_attack(view: View, target: ForestCard, boosts: int = 0) -> Capture | None:
    """The attack of any kind with the fewest cards that give good enough odds, or else the likeliest."""
    tries = [attack for kind in kinds(view) if (attack := best_of_kind(view, target, kind, boosts))]
    return max(tries, key=lambda attack: _merit(view, attack), default=None)


def boosted_attack(view: View, target: ForestCard) -> Capture | None:
    """The attack that has the chance of `boosted_odds`, if there is such a chance."""
    if (odds := boosted_odds(view, view.held, target)) is None:
        return None
    return max(by_count(view, target, odds.kind, odds.boosts), key=view.chance)


def likeliest_attack(view: View, target: ForestCard) -> Capture | None:
    """The attack that has the chance of `best_odds` with the fewest cards, or None if that chance is 0."""
    tries = [attack for kind in kinds(view) for attack in by_count(view, target, kind) if view.chance(attack)]
    return max(tries, key=lambda attack: (view.chance(attack), -count(attack.mask)), default=None)


def _wanted_odds(view: View, attack: Capture) -> float:
    """The chance at which an aim stops adding cards. As the game ends, there is nothing to save them for."""
    if is_last_turn(view) or ends_game(view.board, attack.target):
        return 1.0
    return NEARLY_SURE if attack.boosts else GOOD_ENOUGH


def _merit(view: View, attack: Capture) -> tuple[float, int, float]:
    """A key to rank attacks by. Hopeless ones are ranked by how near their best roll comes."""
    if chance := view.chance(attack):
        return min(chance, _wanted_odds(view, attack)), -count(attack.mask), chance
    dice, need = dice_and_need(view, attack)
    return 0.0, dice * max(FACES) - need, 0.0


def refusal(view: View, attack: Capture) -> str:
    """Why the rules forbid this attack, or "" if they allow it."""
    try:
        view.chance(attack)
    except IllegalAction as error:
        return str(error)
    return ""


def legal_alternative(view: View, attack: Capture) -> Capture | None:
    """What to offer for a refused attack: its cards as another kind, or else the best legal attack."""
    same_cards = [Capture(attack.target, kind, attack.mask, attack.boosts) for kind in kinds(view)]
    legal = [other for other in same_cards if not refusal(view, other)]
    if legal:
        return max(legal, key=view.chance)
    boosts = attack.boosts & view.players[view.seat].boosts
    return (
        best_of_kind(view, attack.target, attack.kind, boosts)
        or best_attack(view, attack.target, boosts)
        or best_attack(view, attack.target)
    )


# Choosing a discard


def _best_chances(view: View, hand: int) -> dict[ForestCard, float]:
    return {target: best_odds(view, hand, target)[1] for target in view.landscape}


def _boosted_chances(view: View, hand: int) -> dict[ForestCard, float]:
    return {
        target: (boosted_odds(view, hand, target) or best_odds(view, hand, target))[1]
        for target in view.landscape
    }


def _worth(card: ForestCard) -> int:
    return card.points if card.creature else _ENHANCEMENT_WORTH


def spare_cards(view: View) -> list[Card]:
    """The cards that can go without weakening the best attack or, if possible, any other likely one."""
    now = _best_chances(view, view.held)
    best = sorted(now, key=lambda target: now[target] * _worth(target))[-1:]
    likely = [target for target in now if now[target] >= min(0.5, max(now.values()))]
    without = {card: _best_chances(view, view.held & ~card.bit) for card in view.hand}
    for kept in (best + likely, best):
        if spare := [card for card, then in without.items() if all(then[each] == now[each] for each in kept)]:
            return spare
    return view.hand


def worst_loss(view: View, card: Card, *, boosted: bool = False) -> Loss | None:
    """The costliest fall in a best chance if this card goes, or None if no shown percentage would change.

    With `boosted`, the chances are those with the seat's one-use enhancements.
    """
    chances = _boosted_chances if boosted else _best_chances
    now, then = chances(view, view.held), chances(view, view.held & ~card.bit)
    losses = [
        Loss(each, now[each], then[each])
        for each in now
        if then[each] < now[each] and percent(now[each]) != percent(then[each])
    ]
    return max(losses, key=lambda loss: (loss.before - loss.after) * _worth(loss.target), default=None)


def broken_attack(view: View, card: Card) -> tuple[int, int] | None:
    """The kind and size of the largest attack of several cards that needs this card, if there is one."""
    has_twin = sum(each.number == card.number for each in view.hand) > 1  # which takes its place in a Strike
    for boosts in (0, view.players[view.seat].boosts & POTION):
        broken = [
            (kind, count(cards))
            for kind in range(SPELL)
            for cards in attacks.groups(view.held, kind, boosts)
            if cards & card.bit and cards != card.bit and not (kind == STRIKE and has_twin)
        ]
        if broken:
            return max(broken, key=lambda attack: attack[1])
    return None
