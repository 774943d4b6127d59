"""The coach's opinion of a decision: the best move, and what another would cost."""

from dataclasses import dataclass

from ai.coach.facts import Hint, differ
from ai.coach.plans import LEAST_HOPE, rationale_for, stakes
from ai.network.rating import Rated, rate, sensible
from ai.network.search import Contender, search, try_out
from ai.specs import built_in
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.view import View

PLAYOUTS = built_in()["expert"].playouts if COMPILED else 40
CHECKS = 80 if COMPILED else 6  # the fresh imagined games in which a cost is measured
ERRORS = 2.5  # standard errors that a cost must clear: more than two, since a game has many decisions
# Costs, in winning chance.
TRIFLE = 0.003
MISTAKE = 0.015
COSTLY = 0.04


@dataclass(frozen=True)
class Grade:
    """How a move compares with the best one. For the best itself, all the figures are 0."""

    better: Action
    cost: float = 0.0  # in winning chance
    error: float = 0.0  # its standard error
    regret: float = 0.0  # what it would cost in an even game, so that a decided one still tells skill

    def exceeds(self, cost: float) -> bool:
        """Whether the move costs at least this much, beyond reasonable doubt."""
        return self.cost >= max(cost, ERRORS * self.error)


def best_move(view: View) -> Action:
    """The move that the coach would make."""
    return search(view, rate(view), PLAYOUTS)[0].action


def advise(view: View, playouts: int | None = None) -> Hint:
    """The best move with its reasons, and the other moves that are worth comparing it with."""
    best, *rest = _ranked_moves(view, PLAYOUTS if playouts is None else playouts)
    others = [each for each in rest if differ(each.action, best.action)]
    runner_up = others[0] if others else None
    as_good = runner_up is not None and best.worth - runner_up.worth < TRIFLE * stakes(best.chance)
    return Hint(
        best=rationale_for(view, best.action),
        chance=best.chance,
        runner_up_chance=runner_up.chance if runner_up else None,
        equal=runner_up.action if runner_up and as_good else None,
        tempting=_most_tempting(view, best.action, others),
    )


def _ranked_moves(view: View, playouts: int) -> list[Rated]:
    """The sensible moves, best first: those that the search tried, and then the rest."""
    rated = rate(view)
    searched = search(view, rated, playouts)
    tried = {each.action: each for each in searched}
    # Shift the rest by as much as the search shifted the network's favourite, so that they stay comparable.
    favourite = tried[rated[0].action]
    chance, worth = favourite.chance - rated[0].chance, favourite.worth - rated[0].worth
    rest = [Rated(e.action, e.chance + chance, e.worth + worth) for e in rated if e.action not in tried]
    return searched + rest


def _most_tempting(view: View, best: Action, others: list[Rated]) -> Action | None:
    """Of the other moves, which come best first, the one that looks best at a glance."""
    attacks: dict[str, Capture] = {}  # the best on each card
    for move in (each.action for each in others):
        if isinstance(move, Capture) and view.chance(move) >= LEAST_HOPE:
            attacks.setdefault(move.target.name, move)

    def appeal(move: Capture) -> float:
        return view.chance(move) * (int(move.target.points) or 1.5)

    attack = max(attacks.values(), key=appeal, default=None)
    if not isinstance(best, Capture):
        return attack
    return attack if attack and appeal(attack) > appeal(best) else RELOAD


def costly_mistake(view: View, played: Action) -> Grade | None:
    """The grade of a legal move, if it is costly. Only a move that the network doubts is searched."""
    rated = rate(view, sensible(view, played))
    if rated[0].worth - next(each.worth for each in rated if each.action == played) < COSTLY / 2:
        return None
    grade = judge(view, played)
    return grade if grade.exceeds(COSTLY) else None


def judge(view: View, played: Action) -> Grade:
    """What a legal move gave up, from the seat's own view alone. The hint's move always costs nothing.

    Any cost above a trifle is measured in imagined games that had no part in picking the better move.
    """
    rated = {each.action: each for each in rate(view, sensible(view, played))}
    own = rated[played]
    if own.worth >= max(each.worth for each in rated.values()):
        return Grade(played)
    better = rated[best_move(view)]
    if better is own:
        return Grade(played)
    error = 0.0
    if better.worth - own.worth > TRIFLE or better.worth < own.worth:
        contenders = [Contender(better), Contender(own)]
        try_out(view, contenders, CHECKS, Rng(view.seed, ~view.board.step))
        better, own = (contender.estimate() for contender in contenders)
        error = contenders[0].error_beside(contenders[1])
    regret = max(0.0, better.worth - own.worth) / stakes((better.chance + own.chance) / 2)
    return Grade(better.action, max(0.0, better.chance - own.chance), error, regret)
