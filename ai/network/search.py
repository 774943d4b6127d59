"""Search: the moves that the network cannot tell apart are played on in many imagined games."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import fsum, sqrt

from ai.network.playouts import begin, gather, imagine
from ai.network.positions import PositionBatch
from ai.network.rating import Rated, best_first, network
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.board import Board
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import Game
from dragonwood_tui.engine.scoring import ends_game
from dragonwood_tui.engine.view import View

LAST_CARDS = 16  # of the deck's last pass, with which the endgame begins
STAGES = 4
PRIOR = 4  # the network's own rating counts as this many imagined games,
TRUST = 0.1  # and as this share of the whole, however many there are
SURE = 2.0  # standard errors behind the leader, at which a move is dropped
EVENED = 128  # imagined games over which the luck of the next cards is spread evenly
AT_ONCE = 16  # imagined games. More would overflow the processor's cache


@dataclass(frozen=True)
class Reach:
    moves: int
    margin: float  # a move that the network rates further behind its best is not tried
    rounds: int  # of play in each imagined game


MIDGAME, ENDGAME = Reach(5, 0.025, 1), Reach(7, 0.2, 2)


def reach(board: Board) -> Reach:
    """The network errs most when the end is in sight, so search then looks wider and further."""
    last_cards = board.deck_pass >= board.rules.passes and board.deck_left <= LAST_CARDS
    ending = last_cards or board.turns_left >= 0 or any(ends_game(board, card) for card in board.landscape)
    return ENDGAME if ending else MIDGAME


@dataclass
class Contender:
    """A move's results in the imagined games so far."""

    rated: Rated
    bias: float = 0.0  # what a player's own tastes add to its worth
    chances: list[float] = field(default_factory=list)
    worths: list[float] = field(default_factory=list)

    def estimate(self) -> Rated:
        weight = (1 - TRUST) / (len(self.worths) + PRIOR)
        chance = self.rated.chance + weight * fsum(each - self.rated.chance for each in self.chances)
        worth = self.rated.worth + weight * fsum(each - self.rated.worth for each in self.worths)
        return Rated(self.rated.action, min(1.0, max(0.0, chance)), worth + self.bias)

    def error_beside(self, other: "Contender") -> float:
        """The standard error of the gap between two moves that were tried in the same games."""
        gaps = [own - theirs for own, theirs in zip(self.worths, other.worths, strict=True)]
        if len(gaps) < 2:
            return 0.0
        mean = fsum(gaps) / len(gaps)
        return sqrt(fsum((gap - mean) * (gap - mean) for gap in gaps) / (len(gaps) - 1) / len(gaps))


def _in_lots(view: View, games: int, rng: Rng) -> Iterator[list[Game]]:
    for done in range(0, games, EVENED):
        worlds = imagine(view, min(EVENED, games - done), rng)
        for first in range(0, len(worlds), AT_ONCE):
            yield worlds[first : first + AT_ONCE]


def try_out(view: View, contenders: list[Contender], games: int, rng: Rng) -> None:
    """Add each move's results in this many imagined games, which are the same for all."""
    judge, moves = network(), [contender.rated.action for contender in contenders]
    for worlds in _in_lots(view, games, rng):
        trials, playouts = begin(view, moves, worlds, reach(view.board).rounds, rng)
        while playouts:
            batch = PositionBatch()
            choices = gather(batch, playouts)
            values = judge.values(batch)
            worths, chances = judge.worths(values), values.T[: len(view.players)].tolist()
            waiting = zip(playouts, choices, strict=True)
            playouts = [playout for playout, forks in waiting if playout.advance(forks, worths, chances)]
        for contender, own in zip(contenders, trials, strict=True):
            contender.chances += [trial.chance() for trial in own]
            contender.worths += [trial.worth() for trial in own]


def _shortlist(contenders: list[Contender], most: Reach) -> list[Contender]:
    """The few best moves, with at most two on one card, and none that another repeats at better odds."""
    contenders = sorted(contenders, key=lambda contender: -(contender.rated.worth + contender.bias))
    floor = contenders[0].rated.worth + contenders[0].bias - most.margin
    chosen: list[Contender] = []
    aims: list[tuple[str, int, int]] = []
    for contender in contenders:
        move = contender.rated.action
        if len(chosen) == most.moves or contender.rated.worth + contender.bias < floor:
            break
        if isinstance(move, Capture):
            aim = (move.target.name, move.mask, move.boosts)
            if aim in aims or sum(name == move.target.name for name, _, _ in aims) == 2:
                continue
            aims.append(aim)
        chosen.append(contender)
    return chosen


def search(
    view: View, rated: list[Rated], playouts: int, biases: dict[Action, float] | None = None
) -> list[Rated]:
    """The contenders among these moves, rated afresh, best first. It is the same whenever it is asked.

    The play-outs are spent in equal stages. After each, the moves that are clearly behind are dropped.
    """
    most = reach(view.board)
    left = _shortlist([Contender(each, biases[each.action] if biases else 0.0) for each in rated], most)
    rng, stages = view.rng(), max(1, min(STAGES, playouts // 60))
    dropped: list[Rated] = []  # each with how far it was behind the leader
    for _ in range(stages if playouts else 0):
        if len(left) == 1:
            break
        try_out(view, left, max(1, playouts // most.rounds // stages // len(left)), rng)
        leader, *rest = sorted(left, key=lambda contender: -contender.estimate().worth)
        left, best = [leader], leader.estimate()
        for contender in rest:
            own = contender.estimate()
            if best.worth - own.worth > SURE * contender.error_beside(leader):
                dropped.append(Rated(own.action, own.chance - best.chance, own.worth - best.worth))
            else:
                left.append(contender)
    finalists = best_first(contender.estimate() for contender in left)
    chance, worth = finalists[0].chance, finalists[0].worth
    behind = [
        Rated(each.action, min(1.0, max(0.0, chance + each.chance)), worth + each.worth) for each in dropped
    ]
    return best_first(finalists + behind)
