"""The coach's opinion of a decision: the best move, and what another would cost."""

from dataclasses import dataclass

from ai.coach.facts import differ, stakes
from ai.network.rating import Rated, rate, sensible
from ai.network.search import Contender, search, try_out
from ai.specs import built_in
from dragonwood_tui.engine.actions import Action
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
class Advice:
    best: Rated
    others: list[Rated]  # the sensible moves that really differ from it, best first

    @property
    def equal(self) -> Action | None:
        """Another move that is as good, near enough."""
        close = self.others and self.best.worth - self.others[0].worth < TRIFLE * stakes(self.best.chance)
        return self.others[0].action if close else None


@dataclass(frozen=True)
class Grade:
    """A move beside the best one. For the best itself, all the figures are 0."""

    better: Action
    cost: float = 0.0  # in winning chance
    error: float = 0.0  # its standard error
    regret: float = 0.0  # what it would cost in an even game, so that a decided one still tells skill

    def exceeds(self, cost: float) -> bool:
        return self.cost >= max(cost, ERRORS * self.error)


def advise(view: View, playouts: int | None = None) -> Advice:
    rated = rate(view)
    searched = search(view, rated, PLAYOUTS if playouts is None else playouts)
    best, tried = searched[0], {each.action for each in searched}
    # The rest keep their distance from the network's own favourite.
    anchor = next(each for each in searched if each.action == rated[0].action)
    chance, worth = anchor.chance - rated[0].chance, anchor.worth - rated[0].worth
    rest = [Rated(e.action, e.chance + chance, e.worth + worth) for e in rated if e.action not in tried]
    return Advice(best, [each for each in searched + rest if differ(each.action, best.action)])


def judge(view: View, played: Action) -> Grade:
    """What a legal move gave up, from the seat's own view alone. The hint's move always costs nothing.

    Any cost above a trifle is measured in imagined games that had no part in picking the better move.
    """
    rated = {each.action: each for each in rate(view, sensible(view, played))}
    own = rated[played]
    if own.worth >= max(each.worth for each in rated.values()):
        return Grade(played)
    better = rated[search(view, rate(view), PLAYOUTS)[0].action]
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
