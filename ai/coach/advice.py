"""The coach's opinion of a decision: the best move, and what another would cost."""

from dataclasses import dataclass, replace

from ai.coach.aiming import boosted_attack, likeliest_attack
from ai.coach.comparing import compare
from ai.coach.facts import Hint, differ
from ai.coach.what_if import lead, stakes
from ai.network.rating import Rated, best_first, rate, sensible
from ai.network.search import ENDGAME, Contender, search, search_limits, try_out
from ai.specs import built_in
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.view import View

PLAYOUTS = built_in()["expert"].playouts if COMPILED else 40
CHECKS = 80 if COMPILED else 6  # the fresh imagined games in which a cost is measured
ERRORS = 2.5  # standard errors that a cost must clear: more than two, since a game has many decisions
# Costs, in winning chance.
TRIFLE = 0.003
MISTAKE = 0.015
COSTLY = 0.04
_BOOST_WORTH = 2  # the points by which a prize looks smaller for each one-use enhancement that it takes
_NEARLY_ALIKE = 0.85  # a chance that is this share of another looks about as good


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
    """The best move, compared with the legal move `tempting`, or else with what the table makes look best."""
    rated = rate(view)
    searched = search(view, rated, PLAYOUTS)
    best = searched[0]
    if tempting is None or tempting == best.action:
        tempting = tempting_move(view, best.action)
    if tempting is None:
        return Hint(best.action)
    gap = best.worth - _after_search(rate(view, [tempting])[0], rated[0], searched).worth
    comparison = compare(view, best.action, tempting)
    settled = view.board.turns_left == 1 and rated[0].chance == rated[-1].chance
    close = gap < (TRIFLE * stakes(best.chance) if comparison.reasons else MISTAKE)
    return Hint(best.action, comparison, close=close, settled=settled)


def tempting_move(view: View, best: Action) -> Action | None:
    """The move that a person would most likely make in place of the best one, going by the table's chances.

    That is the best chance on show. Of several that are nearly alike, it is the one with the biggest prize.
    """
    if isinstance(best, Give):
        return None
    shown = {card: attack for card in view.landscape if (attack := likeliest_attack(view, card))}
    boosted = [attack for card in view.landscape if (attack := boosted_attack(view, card))]
    attacks = [*shown.values(), *boosted]
    top = max(map(view.chance, attacks), default=0.0)
    surest = max(
        (attack for attack in attacks if view.chance(attack) >= top * _NEARLY_ALIKE),
        key=lambda attack: (attack.target.points - _BOOST_WORTH * count(attack.boosts), view.chance(attack)),
        default=None,
    )
    if not isinstance(best, Capture):
        return surest
    if (own := shown.get(best.target)) and view.chance(best) < view.chance(own) * _NEARLY_ALIKE:
        return own  # the hint's chance is far below the card's, and that needs explaining first
    return surest if surest and differ(surest, best) and _looks_better(view, surest, best) else RELOAD


def _looks_better(view: View, attack: Capture, best: Capture) -> bool:
    return view.chance(attack) > view.chance(best) or attack.target.points > best.target.points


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
    only for a mistake, and in the endgame, where the network errs most. A caller that already has the
    `best_move` can pass it as `best`, to save that search.
    """
    rated = {each.action: each for each in rate(view, sensible(view, played))}
    own, favourite = rated[played], max(rated.values(), key=lambda each: each.worth)
    if own.worth >= favourite.worth:
        return Grade(played, own.chance)
    grade = None if search_limits(view.board) is ENDGAME else _measure(view, favourite, own)
    if grade and not grade.is_mistake:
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
