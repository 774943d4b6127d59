"""The coach's opinion of a decision: the best move, and what another would cost."""

from dataclasses import dataclass, replace
from functools import partial

from ai.coach.aiming import aim, aimed_chance, broken_attack, sensible_attacks, with_cards
from ai.coach.comparing import CLEARLY_LIKELIER, LATE, compare, fair_hope, own_turns_left, worth_having
from ai.coach.facts import (
    Comparison,
    Group,
    Hint,
    Hope,
    Topic,
    best_group,
    cards_spent,
    differ,
    is_last_turn,
    lasts,
    wins_by_taking,
)
from ai.coach.what_if import lead, stakes, without_cards
from ai.network.rating import Rated, best_first, rate, sensible
from ai.network.search import ENDGAME, MIDGAME, Contender, search, search_limits, try_out
from ai.specs import built_in
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import SPELL, ForestCard, cards_in
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.hand import count, forms, largest_group
from dragonwood_tui.engine.view import View

PLAYOUTS = built_in()["expert"].playouts if COMPILED else 40
CHECKS = 80 if COMPILED else 6  # the fresh imagined games in which a cost is measured
ERRORS = 2.5  # standard errors that a cost must clear: more than two, since a game has many decisions
# Costs, in winning chance.
TRIFLE = 0.003
MISTAKE = 0.015
COSTLY = 0.04
_BOOST_WORTH = 2  # the points by which a prize looks smaller for each one-use enhancement that it takes
_CARDS_WORTH = 0.5  # and those by which any prize does, for the cards that it takes
_LEAST_APPEAL = 0.125  # that of an even chance of one point
_NEARLY_ALIKE = 0.7  # an attack with this share of another's appeal looks about as good
_EVEN_ODDS = 0.5
_OUTSIDE_CHANCE = 1 / 3  # the least at which a second temptation is mentioned
_FAR_APART = 0.1  # two chances on one card, when the choice between them needs explaining
_WAITING_FOR_MORE = (Topic.SMALL_PRIZE, Topic.SMALL_HAND, Topic.RISK, Topic.LATE_ENHANCEMENT)


@dataclass(frozen=True)
class Grade:
    """How a move compares with the best one. For the best itself, the costs are 0."""

    better: Action
    chance: float  # of winning with the better move, as the seat itself could judge it
    cost: float = 0.0  # in winning chance
    error: float = 0.0  # its standard error
    regret: float = 0.0  # what it would cost in an even game, so that a decided one still tells skill

    def exceeds(self, cost: float) -> bool:
        """Whether the move costs at least this much, beyond reasonable doubt."""
        return self.cost >= max(cost, ERRORS * self.error)

    @property
    def is_mistake(self) -> bool:
        """Whether a review lists the move. From far behind, where no move costs much, it goes by `regret`."""
        costly_if_even = self.regret >= max(COSTLY, ERRORS * self.error / stakes(self.chance))
        return self.exceeds(MISTAKE) or (self.chance < 0.5 and costly_if_even)


def best_move(view: View) -> Action:
    """The move that the coach would make."""
    return search(view, rate(view), PLAYOUTS)[0].action


def ranked_moves(view: View) -> list[Rated]:
    """Every sensible move, starting with `best_move`. No move's chance is above that of a better one."""
    rated = rate(view)
    searched = search(view, rated, PLAYOUTS)
    tried = {each.action for each in searched}
    untried = [_after_search(each, rated[0], searched) for each in rated if each.action not in tried]
    ranked, ceiling = [], 1.0
    for each in [searched[0], *best_first([*searched[1:], *untried])]:
        ceiling = max(0.0, min(ceiling, each.chance))
        ranked.append(replace(each, chance=ceiling))
    return ranked


def _after_search(move: Rated, favourite: Rated, searched: list[Rated]) -> Rated:
    """A move's rating by the search. One that was not tried stays as far behind the network's favourite."""
    tried = {each.action: each for each in searched}
    after = tried[favourite.action]
    chance, worth = move.chance + after.chance - favourite.chance, move.worth + after.worth - favourite.worth
    return tried.get(move.action, Rated(move.action, chance, worth))


def advise(view: View, tempting: Action | None = None) -> Hint:
    """The best move, compared with the legal move `tempting`, or else with a sensible person's move."""
    rated = rate(view)
    searched = search(view, rated, PLAYOUTS)
    best, move = searched[0], searched[0].action
    on_show = not isinstance(move, Capture) or view.chance(move) == aimed_chance(view, view.held, move.target)

    def is_close(other: Action, *, explained: bool) -> bool:
        gap = best.worth - _after_search(rate(view, [other])[0], rated[0], searched).worth
        return gap < (TRIFLE * stakes(best.chance) if explained else MISTAKE)

    guessed = tempting is None or tempting == move
    tempting = tempting_move(view, move) if guessed else tempting
    comparison = compare(view, move, tempting) if tempting else None
    close = comparison is not None and is_close(comparison.worse, explained=bool(comparison.reason))
    second = _second_temptation(view, [move, tempting])
    as_good = second is not None and is_close(second, explained=True)
    unexplained = guessed and close and comparison and not comparison.reason
    if unexplained and isinstance(move, Capture) and isinstance(tempting, Capture):
        # There is nothing to choose between two attacks, so say why to attack at all.
        comparison, close, second, as_good = compare(view, move, RELOAD), False, tempting, True
    return Hint(
        move,
        comparison,
        on_show=on_show,
        second=second,
        as_good=as_good,
        close=close,
        settled=bool(tempting) and view.board.turns_left == 1 and rated[0].chance == rated[-1].chance,
        hope=_hope_beyond(view, comparison) if move == RELOAD and not second else None,
        kept=_group_kept(view, move) if isinstance(move, Give) else None,
        split=_group_split(view, move),
    )


def _hope_beyond(view: View, comparison: Comparison | None) -> Hope | None:
    """What to Reload for, unless the reason to Reload is about something else than waiting for more."""
    if comparison is None:
        return fair_hope(view, worth_having(view)) if view.held else None
    if comparison.reason not in _WAITING_FOR_MORE or not isinstance(comparison.worse, Capture):
        return None
    passed_up = _prize(view, comparison.worse.target)
    return fair_hope(view, [card for card in worth_having(view) if _prize(view, card) > passed_up])


def _group_kept(view: View, discard: Give) -> Group | None:
    """The group that a discard leaves for the card that looks best, or else the largest that it leaves."""
    after = without_cards(view, discard.card.bit)
    groups = {kind: largest_group(after.held, kind) for kind in range(SPELL)}
    attacks = [
        Capture(card, kind, cards, 0)
        for card in worth_having(view)
        for kind, cards in groups.items()
        if count(cards) > 1
    ]
    attack = _most_appealing(after, attacks)
    return Group(attack.kind, attack.mask, attack.target) if attack else best_group(after.held)


def _group_split(view: View, move: Action) -> Group | None:
    """The group that loses a card to a discard or to a catch of one point, if a person would miss it."""
    cards = cards_in(cards_spent(move))
    if len(cards) != 1 or is_last_turn(view) or (isinstance(move, Capture) and move.target.points != 1):
        return None
    split, largest = broken_attack(view, cards[0]), best_group(view.held)
    if not (split and largest and forms(split.cards, split.kind, wild=False)):
        return None
    # A pair is worth a word only if it is the hand's best, and a Reload would keep it or no other is left.
    missed = isinstance(move, Capture) or not best_group(view.held & ~cards[0].bit)
    return split if count(split.cards) > 2 or (missed and count(largest.cards) == 2) else None


# What a sensible person would do


def tempting_move(view: View, best: Action) -> Action | None:
    """The move that a sensible person would most likely make in place of the best one, if there is any.

    They go by what the table shows, and weigh each card's prize against its chance.
    """
    attacks = _attacks_on_show(view)
    if not isinstance(best, Capture):
        return _most_appealing(view, attacks)
    same_target = _most_appealing(view, [each for each in attacks if not differ(each, best)])
    rival = _most_appealing(view, [each for each in attacks if differ(each, best)])
    if _group_split(view, best) and not (rival and view.chance(rival) >= _EVEN_ODDS):
        return RELOAD
    if rival and _appeal(view, rival) >= _NEARLY_ALIKE * _appeal(view, same_target or best):
        return rival
    if rival and rival.target.creature and not best.target.creature:  # points always tempt
        return rival
    if same_target and abs(view.chance(same_target) - view.chance(best)) >= _FAR_APART:
        return same_target
    return RELOAD


def _second_temptation(view: View, told: list[Action | None]) -> Capture | None:
    """An attack that is likelier or richer than each of those that a hint speaks of, and catches the eye."""
    others = [move for move in told if isinstance(move, Capture)]

    def catches_the_eye(attack: Capture) -> bool:
        chance, prize = view.chance(attack), _prize(view, attack.target)
        if attack.boosts or chance < _OUTSIDE_CHANCE or not all(differ(attack, other) for other in others):
            return False
        as_likely = [other for other in others if view.chance(other) + CLEARLY_LIKELIER >= chance]
        return all(
            prize > _prize(view, other.target)
            and (attack.target.dragon or _appeal(view, attack) >= _NEARLY_ALIKE * _appeal(view, other))
            for other in as_likely
        )

    attacks = _attacks_on_show(view) if others else []
    return max(filter(catches_the_eye, attacks), key=partial(_appeal, view), default=None)


def _attacks_on_show(view: View) -> list[Capture]:
    """On a turn, the attack that each card shows, and its likeliest with one-use enhancements."""
    if view.decision != "turn":
        return []
    tries = [(card, aim(view, view.held, card)) for card in view.landscape]
    for card in view.landscape if view.board.players[view.seat].boosts else []:
        likeliest = max(sensible_attacks(view, card), key=lambda odds: odds.chance, default=None)
        tries += [(card, likeliest)] if likeliest and likeliest.boosts else []
    return [with_cards(view, card, odds) for card, odds in tries if odds]


def _most_appealing(view: View, attacks: list[Capture]) -> Capture | None:
    """The attack that looks best, unless none looks worth a try."""
    worth_a_try = [attack for attack in attacks if _appeal(view, attack) >= _LEAST_APPEAL]
    return max(worth_a_try, key=partial(_appeal, view), default=None)


def _appeal(view: View, attack: Capture) -> float:
    """How good an attack looks. Its chance counts twice, since people dislike a miss."""
    spent = 0 if is_last_turn(view) else _BOOST_WORTH * len(attack.using)
    return (_prize(view, attack.target) - _CARDS_WORTH - spent) * view.chance(attack) ** 2


def _prize(view: View, card: ForestCard) -> float:
    """About how many points a card looks worth. An enhancement looks worth less as the game runs out."""
    if card.creature:
        return int(card.points) * (2 if wins_by_taking(view, card) else 1)
    early = 2.5 + sum(card.bonuses.values()) / 3 if lasts(card) else 1.25
    return early * min(1.0, own_turns_left(view) / LATE)


# What a move costs


def costly_mistake(view: View, played: Action) -> Grade | None:
    """The grade of a legal move, if it is costly. Only a move that the network doubts is searched."""
    rated = rate(view, sensible(view, played))
    if rated[0].worth - next(each.worth for each in rated if each.action == played) < COSTLY / 2:
        return None
    grade = judge(view, played)
    return grade if grade.exceeds(COSTLY) else None


def judge(view: View, played: Action, best: Action | None = None) -> Grade:
    """What a legal move gave up, from the seat's own view alone. The hint's move is never a mistake.

    The move is measured against the network's favourite. The search for a better one is slow, so it is made
    only in the endgame, where the network errs most, and for a seeming mistake that the search might pick. A
    caller that already has the `best_move` can pass it as `best`, to save that search.
    """
    rated = {each.action: each for each in rate(view, sensible(view, played))}
    own, favourite = rated[played], max(rated.values(), key=lambda each: each.worth)
    if own.worth >= favourite.worth:
        return Grade(played, own.chance)
    grade = None if search_limits(view.board) is ENDGAME else _measure(view, favourite, own)
    if grade and (not grade.is_mistake or favourite.worth - own.worth > MIDGAME.margin):
        return grade
    better = rated[best or best_move(view)]
    if better is own:
        return Grade(played, own.chance)
    return grade if grade and better is favourite else _measure(view, better, own)


def _measure(view: View, better: Rated, own: Rated) -> Grade:
    """Grade one move against another. Any gap above a trifle is measured in fresh imagined games."""
    error = 0.0
    if not 0 <= better.worth - own.worth <= TRIFLE:
        contenders = [Contender(better), Contender(own)]
        try_out(view, contenders, CHECKS, Rng(view.seed, ~view.board.step))
        better, own = (contender.estimate() for contender in contenders)
        error = contenders[0].error_beside(contenders[1])
    if own.worth >= better.worth:
        return Grade(own.action, own.chance)
    return Grade(better.action, better.chance, max(0.0, better.chance - own.chance), error, lead(better, own))
