"""Picks attacks for a person, from the odds alone: what a card's key selects, and what could change it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import mode

from ai.coach.facts import Group, Hope, Loss, Odds, Stake, is_last_turn
from ai.network.features import next_draws
from dragonwood_tui.engine import attacks
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import POTION, SPELL, STRIKE, Card, ForestCard, cards_in
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import count, group_size, subsets
from dragonwood_tui.engine.scoring import after_capture, ends_game, winners
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent

GOOD_ENOUGH = 0.6  # an aim adds no card to an attack that is already this likely. See `benchmarks.coach aim`
NEARLY_SURE = 0.95  # the same for an attack that spends a one-use enhancement, which a miss would waste
_WORTH_A_TRY = 1 / 3  # the least chance for which an attack with fewer cards is offered
_WORTH_HOPING = 0.1  # the least gain in a chance for which a draw is mentioned
_ENHANCEMENT_WORTH = 2  # in points, when one target is weighed against another


def kinds(view: View) -> range:
    """The kinds of attack in this game: Strike, Stomp, Scream and, with its variant, the Spell."""
    return range(SPELL + 1 if view.board.rules.dragon_spell else SPELL)


# The odds on a card, from any hand. They depend on how many cards are played, and not on which.


def _odds(view: View, hand: int, target: ForestCard, of_kinds: Iterable[int], boosts: int = 0) -> list[Odds]:
    """Every size of these kinds of attack that `hand` makes, with exactly these one-use enhancements."""
    rules, player = view.board.rules, view.board.players[view.seat]
    return [
        Odds(kind, size, boosts, attacks.chance_for(rules, player, target, kind, size, boosts))
        for kind in of_kinds
        if not attacks.objection(rules, target, kind, boosts)
        for size in _sizes(hand, kind, boosts)
    ]


@lru_cache(maxsize=4096)
def _sizes(hand: int, kind: int, boosts: int) -> Sequence[int]:
    if boosts or kind == SPELL:
        return sorted({count(cards) for cards in attacks.groups(hand, kind, boosts)})
    return range(1, group_size(hand, kind) + 1)


def best_chance(view: View, hand: int, target: ForestCard) -> float:
    """The chance of the likeliest attack from `hand` that spends no one-use enhancement."""
    return max((odds.chance for odds in _odds(view, hand, target, kinds(view))), default=0.0)


def aim(view: View, hand: int, target: ForestCard) -> Odds | None:
    """The attack whose chance a card shows, and which its key selects. An empty hand may have none.

    It plays the fewest cards that give good enough odds, or else it is the likeliest. It spends one-use
    enhancements only when there is no later turn to keep them for, or no card to play.
    """
    owned = view.board.players[view.seat].boosts if _is_now_or_never(view, target) or not hand else 0
    tries = [odds for boosts in subsets(owned) for odds in _odds(view, hand, target, kinds(view), boosts)]
    return _choose(view, target, tries)


def aimed_chance(view: View, hand: int, target: ForestCard) -> float:
    """The chance that a card shows to someone with this hand."""
    return odds.chance if (odds := aim(view, hand, target)) else 0.0


def _is_now_or_never(view: View, target: ForestCard) -> bool:
    return is_last_turn(view) or ends_game(view.board, target)


def _choose(view: View, target: ForestCard, tries: list[Odds]) -> Odds | None:
    """The cheapest of these with good enough odds, or else the likeliest, or else the nearest to a hit."""
    rules, player = view.board.rules, view.board.players[view.seat]
    saving = not _is_now_or_never(view, target)

    def merit(odds: Odds) -> tuple[float, int, int, float]:
        kind, size, boosts, chance = odds
        if not chance:
            need = attacks.need_for(rules, player, target, kind, boosts)
            return 0.0, -count(boosts), attacks.dice_for(kind, size, boosts) * max(FACES) - need, 0.0
        enough = (NEARLY_SURE if boosts else GOOD_ENOUGH) if saving else 1.0
        return min(chance, enough), -count(boosts), -size, chance

    return max(tries, key=merit, default=None)


# Choosing an attack from the hand that is held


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


def with_cards(view: View, target: ForestCard, odds: Odds) -> Capture:
    """The attack that has these odds, with the cards that the hand can best spare."""
    return next(
        each for each in by_count(view, target, odds.kind, odds.boosts) if count(each.mask) == odds.size
    )


def best_of_kind(view: View, target: ForestCard, kind: int, boosts: int = 0) -> Capture | None:
    """The attack of one kind with the fewest cards that give good enough odds, or else the likeliest."""
    odds = _choose(view, target, _odds(view, view.held, target, [kind], boosts))
    return odds and with_cards(view, target, odds)


def best_attack(view: View, target: ForestCard, boosts: int = 0) -> Capture | None:
    """The attack of any kind with the fewest cards that give good enough odds, or else the likeliest."""
    odds = _choose(view, target, _odds(view, view.held, target, kinds(view), boosts))
    return odds and with_cards(view, target, odds)


def sensible_attacks(view: View, target: ForestCard) -> list[Odds]:
    """What a card's key steps through: the aim, then the likelier attacks, and then the cheaper ones.

    An attack is left out if a cheaper one is as likely, or is nearly sure.
    """
    if (first := aim(view, view.held, target)) is None:
        return []
    tries = _odds(view, view.held, target, kinds(view))
    for boosts in filter(None, subsets(view.board.players[view.seat].boosts)):
        tries += filter(None, [_choose(view, target, _odds(view, view.held, target, kinds(view), boosts))])
    kept: list[Odds] = []
    for odds in sorted(tries, key=lambda odds: (count(odds.boosts), odds.size, -odds.chance)):
        cheaper = max((each.chance for each in kept if not each.boosts & ~odds.boosts), default=0.0)
        if cheaper < min(odds.chance, NEARLY_SURE):
            kept.append(odds)
    likelier = [odds for odds in kept if odds.chance > first.chance]
    return [first, *likelier, *(odds for odds in kept[::-1] if _WORTH_A_TRY <= odds.chance < first.chance)]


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


# What there is to hope for


def stake_in(view: View, target: ForestCard) -> Stake | None:
    """What capturing a card would gain as the game ends: the win, a share of it, or the lead for now."""
    then = winners(after_capture(view.board, view.seat, target))
    ends_it = ends_game(view.board, target)
    if view.seat not in then or not (ends_it or (is_last_turn(view) and then != view.winners())):
        return None
    if ends_it or view.board.turns_left == 1:
        return "tie" if then[1:] else "win"
    return None if then[1:] else "lead"


def last_chance(view: View) -> ForestCard | None:
    """The best card on which something is at stake, among those that can be hit."""
    chances = {card: aimed_chance(view, view.held, card) for card in view.landscape if stake_in(view, card)}
    hittable = [card for card, chance in chances.items() if chance]
    return max(hittable, key=lambda card: (stake_in(view, card) == "win", chances[card]), default=None)


def _shape(view: View, hand: int) -> tuple[int, ...]:
    """The largest attack of each kind, with and without any Potion: all of a hand that its odds depend on."""
    wilds = subsets(view.board.players[view.seat].boosts & POTION)
    return tuple(max(_sizes(hand, kind, wild), default=0) for wild in wilds for kind in kinds(view))


def best_hope(view: View, targets: Iterable[ForestCard]) -> Hope | None:
    """The draw that promises most, by its likelihood and its gain, among the cards that may yet come."""
    if is_last_turn(view):
        return None
    drawable = cards_in(next_draws(view))
    shapes = {card: _shape(view, view.held | card.bit) for card in drawable}
    alike = {shape: view.held | card.bit for card, shape in shapes.items()}  # one of each shape is enough
    by_colour, by_number = defaultdict(list), defaultdict(list)  # the hands that such a draw may bring
    for card, shape in shapes.items():
        by_colour[card.colour].append(alike[shape])
        by_number[card.number].append(alike[shape])
    hopes: list[tuple[float, Hope]] = []
    for target in targets:
        if (now := aimed_chance(view, view.held, target)) >= GOOD_ENOUGH:
            continue
        then = {hand: aimed_chance(view, hand, target) for hand in alike.values()}
        numbers_for = defaultdict(list)
        for number, hands in by_number.items():
            numbers_for[_promise(view, target, hands, then)].append(number)
        draws = [
            (len(hands), Hope(target, _promise(view, target, hands, then), colour, []))
            for colour, hands in by_colour.items()
        ]
        for chance, numbers in numbers_for.items():
            cards = sum(len(by_number[number]) for number in numbers[:3])
            draws.append((cards, Hope(target, chance, "", numbers[:3])))
        hopes += [
            (cards * (hope.chance - now) * hope.chance**2 * worth(target), hope)
            for cards, hope in draws
            if hope.chance >= now + _WORTH_HOPING
        ]
    return max(hopes, key=lambda pair: pair[0])[1] if hopes else None


def _promise(view: View, target: ForestCard, hands: list[int], shown: dict[int, float]) -> float:
    """The chance that most of these hands would show on a card, or less if one of them could not reach it.

    A hand may show less and still reach it, when the aim prefers an attack with fewer cards.
    """
    usual = mode(shown[hand] for hand in hands)
    return min([usual, *(best_chance(view, hand, target) for hand in set(hands) if shown[hand] < usual)])


# Choosing a discard


def _best_chances(view: View, hand: int) -> dict[ForestCard, float]:
    return {target: best_chance(view, hand, target) for target in view.landscape}


def worth(card: ForestCard) -> int:
    """A card's points, or for an enhancement about what it is worth in points."""
    return card.points if card.creature else _ENHANCEMENT_WORTH


def spare_cards(view: View) -> list[Card]:
    """The cards that can go without weakening the best attack or, if possible, any other likely one."""
    now = _best_chances(view, view.held)
    best = sorted(now, key=lambda target: now[target] * worth(target))[-1:]
    likely = [target for target in now if now[target] >= min(0.5, max(now.values()))]
    without = {card: _best_chances(view, view.held & ~card.bit) for card in view.hand}
    for kept in (best + likely, best):
        if spare := [card for card, then in without.items() if all(then[each] == now[each] for each in kept)]:
            return spare
    return view.hand


def worst_loss(view: View, card: Card) -> Loss | None:
    """The costliest fall in a shown chance if this card goes, or None if no percentage would fall."""
    losses = []
    for target in view.landscape:
        before, after = (aimed_chance(view, hand, target) for hand in (view.held, view.held & ~card.bit))
        if after < before and percent(after) != percent(before):
            losses.append(Loss(target, before, after))
    return max(losses, key=lambda loss: (loss.before - loss.after) * worth(loss.target), default=None)


def broken_attack(view: View, card: Card) -> Group | None:
    """The largest attack of several cards that needs this card, if there is one."""
    has_twin = sum(each.number == card.number for each in view.hand) > 1  # which takes its place in a Strike
    for boosts in (0, view.players[view.seat].boosts & POTION):
        broken = [
            Group(kind, cards)
            for kind in range(SPELL)
            for cards in attacks.groups(view.held, kind, boosts)
            if cards & card.bit and cards != card.bit and not (kind == STRIKE and has_twin)
        ]
        if broken:
            return max(broken, key=lambda group: count(group.cards))
    return None
