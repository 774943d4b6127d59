"""Picks attacks for a person, from the odds alone: the best on a card, and what a discard would weaken."""

from ai.coach.facts import Loss, dice_and_need
from dragonwood_tui.engine import attacks
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SPELL, Card, ForestCard
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import count, group_size
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent

NEARLY_SURE = 0.95  # an aim adds no card to an attack that is already this likely
_ENHANCEMENT_WORTH = 2  # in points, when one target is weighed against another


def kinds(view: View) -> range:
    """The kinds of attack in this game: Strike, Stomp, Scream and, with its variant, the Spell."""
    return range(SPELL + 1 if view.board.rules.dragon_spell else SPELL)


# The best chance on a card. Everything that shows it takes it from here.


def best_chance(view: View, hand: int, target: ForestCard, kind: int) -> float:
    """The chance of the likeliest attack of one kind from `hand`, with no one-use enhancement."""
    if attacks.objection(view.board.rules, target, kind, 0):
        return 0.0
    if kind == SPELL:
        size = max(map(count, attacks.groups(hand, SPELL, 0)), default=0)
    else:
        size = group_size(hand, kind)
    player = view.board.players[view.seat]
    return attacks.chance_for(view.board.rules, player, target, kind, size, 0) if size else 0.0


def best_odds(view: View, hand: int, target: ForestCard) -> tuple[int, float]:
    """The kind of attack with the best chance on a card, and that chance."""
    chances = {kind: best_chance(view, hand, target, kind) for kind in kinds(view)}
    kind = max(chances, key=chances.__getitem__)
    return kind, chances[kind]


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
    """The likeliest attack of one kind, with no more cards than it takes to be nearly sure."""
    return max(by_count(view, target, kind, boosts), key=lambda attack: _merit(view, attack), default=None)


def best_attack(view: View, target: ForestCard, boosts: int = 0) -> Capture | None:
    """The likeliest attack of any kind, with no more cards than it takes to be nearly sure."""
    tries = [attack for kind in kinds(view) if (attack := best_of_kind(view, target, kind, boosts))]
    return max(tries, key=lambda attack: _merit(view, attack), default=None)


def _merit(view: View, attack: Capture) -> tuple[float, int, float]:
    """A key to rank attacks by. Hopeless ones are ranked by how near their best roll comes."""
    if chance := view.chance(attack):
        return min(chance, NEARLY_SURE), -count(attack.mask), chance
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


def worst_loss(view: View, card: Card) -> Loss | None:
    """The costliest fall in a best chance if this card goes, or None if no shown percentage would change."""
    now, then = _best_chances(view, view.held), _best_chances(view, view.held & ~card.bit)
    losses = [Loss(each, now[each], then[each]) for each in now if percent(now[each]) != percent(then[each])]
    return max(losses, key=lambda loss: (loss.before - loss.after) * _worth(loss.target), default=None)
