"""The bots that play by the network, and their search: close calls are played on in many sampled games."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import fsum, sqrt
from typing import NamedTuple

from ai.bot import BatchBot
from ai.network.playouts import Playout, sample_games, start_playouts
from ai.network.positions import PositionBatch
from ai.network.rating import Rated, best_first, choose_all, network, rate
from ai.players.heuristic import HeuristicBot
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.board import Board
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.scoring import ends_game
from dragonwood_tui.engine.view import View

LAST_CARDS = 16  # the endgame begins with this many cards left in the deck's last pass
STAGES = 8
STAGE_PLAYOUTS = 60  # a smaller budget gets fewer stages, so that each has at least this many
MOVES_PER_TARGET = 2
PRIOR_GAMES = 4  # the network's own rating counts as this many sampled games
PRIOR_SHARE = 0.1  # and it keeps at least this share of the estimate, however many games there are
# A move is dropped once it would not lead by `WORTH_FINDING`, even if it were `DROP_ERRORS` standard errors
# better than it seems. So no play-outs go to telling apart moves that are as good as each other.
DROP_ERRORS = 1.5
WORTH_FINDING = 0.0003
SAMPLE_SIZE = 128  # games in each stratified sample
AT_ONCE = 8  # games played in step. More would overflow the processor's cache


class SearchLimits(NamedTuple):
    """How many moves a search tries, and how far it plays them on."""

    moves: int
    margin: float  # a move that the network rates further behind its best is not tried
    rounds: int  # of play in each sampled game


MIDGAME = SearchLimits(moves=5, margin=0.025, rounds=1)
ENDGAME = SearchLimits(moves=7, margin=0.2, rounds=2)


def search_limits(board: Board) -> SearchLimits:
    """Return the limits for this position. They are wider near the end, where the network errs most."""
    last_cards = board.deck_pass >= board.rules.passes and board.deck_left <= LAST_CARDS
    ending = last_cards or board.turns_left >= 0 or any(ends_game(board, card) for card in board.landscape)
    return ENDGAME if ending else MIDGAME


@dataclass
class Contender:
    """A move's results in the sampled games so far."""

    rated: Rated
    bias: float = 0.0  # what the bot's own weights add to its worth
    chances: list[float] = field(default_factory=list)
    worths: list[float] = field(default_factory=list)

    def estimate(self) -> Rated:
        """Blend the network's own rating of the move with its results so far."""
        weight = (1 - PRIOR_SHARE) / (len(self.worths) + PRIOR_GAMES)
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


def try_out(view: View, contenders: list[Contender], games: int, rng: Rng) -> None:
    """Add each move's results in this many sampled games, which are the same for all."""
    moves, rounds = [contender.rated.action for contender in contenders], search_limits(view.board).rounds
    odds = [view.chance(move) if isinstance(move, Capture) else 1.0 for move in moves]
    for done in range(0, games, SAMPLE_SIZE):
        worlds = sample_games(view, min(SAMPLE_SIZE, games - done), rng)
        for first in range(0, len(worlds), AT_ONCE):
            in_step = worlds[first : first + AT_ONCE]
            started = [start_playouts(view, moves, odds, world, rounds, rng.seed()) for world in in_step]
            _finish(dict.fromkeys(playout for pairs in started for pair in pairs for playout in pair))
            for pairs in started:
                for contender, chance, (hit, miss) in zip(contenders, odds, pairs, strict=True):
                    contender.chances.append(chance * hit.chance + (1 - chance) * miss.chance)
                    contender.worths.append(chance * hit.worth + (1 - chance) * miss.worth)


def _finish(started: Iterable[Playout]) -> None:
    """Play some play-outs to their ends, all in step."""
    judge, playouts = network(), [playout for playout in started if not playout.is_over()]
    while playouts:
        batch = PositionBatch()
        choices = batch.add_choices([playout.game for playout in playouts])
        values = judge.values(batch)
        worths, chances = judge.worths(values), values.T[: len(playouts[0].game.seats)].tolist()
        waiting = zip(playouts, choices, strict=True)
        playouts = [playout for playout, options in waiting if playout.advance(options, worths, chances)]


def _shortlist(contenders: list[Contender], limits: SearchLimits) -> list[Contender]:
    """Pick the few best moves to try: at most two for a target, and never the same cards twice on it."""
    contenders = sorted(contenders, key=lambda contender: -(contender.rated.worth + contender.bias))
    floor = contenders[0].rated.worth + contenders[0].bias - limits.margin
    chosen: list[Contender] = []
    aims: list[tuple[str, int, int]] = []
    for contender in contenders:
        move = contender.rated.action
        if len(chosen) == limits.moves or contender.rated.worth + contender.bias < floor:
            break
        if isinstance(move, Capture):
            aim = (move.target.name, move.mask, move.boosts)
            if aim in aims or sum(name == move.target.name for name, _, _ in aims) == MOVES_PER_TARGET:
                continue
            aims.append(aim)
        chosen.append(contender)
    return chosen


def search(
    view: View, rated: list[Rated], playouts: int, biases: dict[Action, float] | None = None
) -> list[Rated]:
    """Re-rate the most promising of these moves by play-outs, and return them best first.

    The play-outs are spent in equal stages. After each, the moves with little hope are dropped. The same
    view always gives the same result.
    """
    limits = search_limits(view.board)
    left = _shortlist([Contender(each, biases[each.action] if biases else 0.0) for each in rated], limits)
    rng, stages = view.rng(), max(1, min(STAGES, playouts // STAGE_PLAYOUTS))
    dropped: list[Rated] = []  # each with how far it was behind the leader
    for _ in range(stages if playouts else 0):
        if len(left) == 1:
            break
        try_out(view, left, max(1, playouts // limits.rounds // stages // len(left)), rng)
        leader, *rest = sorted(left, key=lambda contender: -contender.estimate().worth)
        left, best = [leader], leader.estimate()
        for contender in rest:
            own = contender.estimate()
            if own.worth + DROP_ERRORS * contender.error_beside(leader) < best.worth + WORTH_FINDING:
                dropped.append(Rated(own.action, own.chance - best.chance, own.worth - best.worth))
            else:
                left.append(contender)
    finalists = best_first(contender.estimate() for contender in left)
    chance, worth = finalists[0].chance, finalists[0].worth
    behind = [
        Rated(each.action, min(1.0, max(0.0, chance + each.chance)), worth + each.worth) for each in dropped
    ]
    return best_first(finalists + behind)


CHANCE_PER_POINT = 0.02  # the winning chance that a point of heuristic score counts as


class StyleBias(NamedTuple):
    """Biases the network's choice by how a bot's own weights differ from the usual ones."""

    own: HeuristicBot
    usual: HeuristicBot

    def biases(self, view: View, moves: list[Action]) -> dict[Action, float]:
        """Return what to add to each move's worth. Moves that the heuristic does not score are left out."""
        own, usual = ({_move_key(each.action): each.score for each in bot.rank(view)} for bot in self)
        known = [move for move in moves if _move_key(move) in own and _move_key(move) in usual]
        return {move: CHANCE_PER_POINT * (own[_move_key(move)] - usual[_move_key(move)]) for move in known}


def _move_key(move: Action) -> object:
    """Return a key that is equal for moves that differ only in which cards they play."""
    return (move.target.index, move.kind, len(move.cards), move.boosts) if isinstance(move, Capture) else move


class NetworkBot(BatchBot):
    """Plays the move that the network rates best, after a search if `playouts` is above 0.

    The budget is a number of play-outs a move, never a time, so its games are reproducible.
    """

    def __init__(self, playouts: int, bias: StyleBias | None = None) -> None:
        self.playouts = playouts
        self.bias = bias

    def choose_all(self, views: list[View]) -> list[Action]:
        """Return the best move for each view."""
        if not self.playouts and not self.bias:
            return choose_all(network(), views)
        return [self._consider(view) for view in views]

    def _consider(self, view: View) -> Action:
        """Rate the sensible moves, apply any bias, search, and return the best."""
        rated, biases = rate(view), None
        if self.bias:
            biases = self.bias.biases(view, [each.action for each in rated])
            rated = [each for each in rated if each.action in biases]
        return search(view, rated, self.playouts, biases)[0].action
