"""Helps a person to an attack: the best one, what it needs, and what to say before a bad one."""

from dragonwood_tui.engine import attacks, scoring
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SPELL, Card, ForestCard
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import count, group_size
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent

NEARLY_SURE = 0.95


def kinds(view: View) -> range:
    return range(SPELL + view.board.rules.dragon_spell)


def by_count(view: View, target: ForestCard, kind: int, boosts: int = 0) -> list[Capture]:
    """An attack of one kind for each number of cards, fewest first. Each leaves the best hand that it can."""
    if attacks.objection(view.board.rules, target, kind, boosts):
        return []
    groups = sorted(
        attacks.groups(view.held, kind, boosts), key=lambda cards: (_fit(view.held & ~cards), -cards)
    )
    return [
        Capture(target, kind, cards, boosts) for _, cards in sorted({count(g): g for g in groups}.items())
    ]


def _fit(hand: int) -> int:
    return sum(group_size(hand, kind) ** 2 for kind in range(SPELL))


def best_of_kind(view: View, target: ForestCard, kind: int, boosts: int = 0) -> Capture | None:
    """The likeliest attack of one kind, with no more cards than it takes to be nearly sure."""
    return max(by_count(view, target, kind, boosts), key=lambda attack: _merit(view, attack), default=None)


def best_attack(view: View, target: ForestCard, boosts: int = 0) -> Capture | None:
    tries = [attack for kind in kinds(view) if (attack := best_of_kind(view, target, kind, boosts))]
    return max(tries, key=lambda attack: _merit(view, attack), default=None)


def _merit(view: View, attack: Capture) -> tuple[float, int, float]:
    """Among hopeless attacks, the one worth showing is the one whose best roll comes nearest."""
    if chance := view.chance(attack):
        return min(chance, NEARLY_SURE), -count(attack.mask), chance
    dice, need = needs(view, attack)
    return 0.0, dice * max(FACES) - need, 0.0


def best_chance(view: View, hand: int, target: ForestCard, kind: int) -> float:
    """With the largest group of some of the seat's cards, and no one-use enhancement."""
    me, size = view.board.players[view.seat], group_size(hand, kind)
    return attacks.chance_for(view.board.rules, me, target, kind, size, 0) if size else 0.0


def _prospects(view: View, hand: int) -> dict[ForestCard, float]:
    return {
        card: max(best_chance(view, hand, card, kind) for kind in range(SPELL)) for card in view.landscape
    }


def _worth(card: ForestCard) -> int:
    return card.points if card.creature else 2


def spare_cards(view: View) -> list[Card]:
    """The cards that can go without weakening the best attack or, if possible, any other likely one."""
    now = _prospects(view, view.held)
    best = sorted(now, key=lambda card: now[card] * _worth(card))[-1:]
    likely = [card for card in now if now[card] >= min(0.5, max(now.values()))]
    without = {card: _prospects(view, view.held & ~card.bit) for card in view.hand}
    for kept in (best + likely, best):
        if spare := [card for card, then in without.items() if all(then[each] == now[each] for each in kept)]:
            return spare
    return view.hand


def what_it_breaks(view: View, card: Card) -> str:
    now, then = _prospects(view, view.held), _prospects(view, view.held & ~card.bit)
    hurt = [target for target in now if percent(now[target]) != percent(then[target])]
    if not hurt:
        return "That breaks no attack."
    worst = max(hurt, key=lambda target: (now[target] - then[target]) * _worth(target))
    name = worst.name if worst.dragon else worst.short
    return f"That cuts the {name} from {percent(now[worst])} to {percent(then[worst])}."


def needs(view: View, attack: Capture) -> tuple[int, int]:
    """How many dice it rolls, and what they must total."""
    me, kind, boosts = view.players[view.seat], attack.kind, attack.boosts
    need = attacks.need_for(view.board.rules, me, attack.target, kind, boosts)
    return attacks.dice_for(kind, count(attack.mask), boosts), max(1, need)


def dice_in_words(dice: int) -> str:
    return "1 die" if dice == 1 else f"{dice} dice"


def in_words(view: View, attack: Capture) -> str:
    dice, need = needs(view, attack)
    return f"{attack}: {need}+ on {dice_in_words(dice)}, {percent(view.chance(attack))}."


def refusal(view: View, attack: Capture) -> str:
    """Why the rules forbid this attack, or ""."""
    try:
        view.chance(attack)
    except IllegalAction as error:
        return str(error)
    return ""


def way_out(view: View, attack: Capture) -> Capture | None:
    """For a refused attack: the same cards as another kind, or else the best legal attack on the target."""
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


def warning(view: View, attack: Capture) -> str:
    """A reason to ask before making a legal attack, or ""."""
    if view.chance(attack) == 0:
        return f"This attack cannot succeed, and will cost you a wound. {in_words(view, attack)}"
    if scoring.ends_game(view.board, attack.target) and not scoring.wins_with(
        view.board, view.seat, attack.target
    ):
        return f"Catching the {attack.target} ends the game at once, and you would lose it."
    return ""
