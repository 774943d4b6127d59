"""Grades a game: winning chances through it, luck, accuracy, and the decisions that cost the most."""

from collections.abc import Container
from dataclasses import dataclass
from math import exp
from statistics import fmean

from ai.coach.advice import MISTAKE, judge
from ai.coach.comparing import compare
from ai.coach.review import Luck, Mistake, Review, Script
from ai.network.candidates import candidates
from ai.network.positions import PositionBatch, best_of, result
from ai.network.rating import network
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.game import Game, start
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import SPECTATOR, View

CHART_SAMPLES = 40 if COMPILED else 6  # guesses at the hands, for each point of the chart
STRETCH = 8  # the moves that are reviewed in one call
REGRET = 0.02  # a decision that gives this much away scores 1/e


@dataclass(frozen=True)
class GradedMove:
    """One move's part of a review. It is plain data, so it can pass between processes."""

    chances: list[float]  # by seat, just before it
    score: float | None = None  # from 0 to 1; None if it was not graded, or there was no choice
    better: str = ""  # in notation, if the move was a mistake
    cost: float = 0.0
    error: float = 0.0


def public_chances(view: View, rng: Rng) -> list[float]:
    """Each seat's winning chance under good play, averaged over the hands that this view allows."""
    board, seats = view.board, len(view.players)
    if view.decision == "over":
        return result(board.players, 0)[:seats]
    batch, movers = PositionBatch(), [sample(view, rng).seats[board.actor] for _ in range(CHART_SAMPLES)]
    choices = [batch.add(mover, candidates(mover, 1)) for mover in movers]
    values = network().values(batch)
    worths, columns = network().worths(values), values.T.tolist()
    moves = [best_of(forks, worths) for forks in choices]
    return [
        fmean(move.mean(columns[(seat - board.actor) % seats]) for move in moves) for seat in range(seats)
    ]


def _grade_move(game: Game, action: Action | None, graded: list[int]) -> GradedMove:
    view = game.view(game.actor)
    chances = public_chances(game.view(SPECTATOR), Rng(game.board.step))
    if action is None or view.seat not in graded or set(candidates(view, 1)) == {action}:
        return GradedMove(chances)
    grade = judge(view, action)
    better = write_move(view.board, grade.better) if grade.exceeds(MISTAKE) else ""
    return GradedMove(chances, exp(-grade.regret / REGRET), better, grade.cost, grade.error)


def review_stretch(script: Script, graded: list[int], first: int) -> list[GradedMove]:
    """Grade STRETCH moves, from the one at index `first`. It can run in any process."""
    rules, seed, starter, moves = script
    game, steps = start(packing.unpack_rules(rules), seed, starter, logged=False), []
    for number, move in enumerate([*moves, None][: first + STRETCH]):
        action = None if move is None else read_move(game.board, move)
        if number >= first:
            steps.append(_grade_move(game, action, graded))
        if action:
            game.play(action)
    return steps


def assemble(
    script: Script, graded: list[int], steps: list[GradedMove], ungraded: Container[int] = ()
) -> Review:
    """Put a whole game's graded moves together as its review. `ungraded` moves count from 0."""
    rules, seed, starter, moves = script
    game = start(packing.unpack_rules(rules), seed, starter, logged=True)
    scores: dict[int, list[float]] = {seat: [] for seat in graded}
    mistakes: dict[int, list[Mistake]] = {seat: [] for seat in graded}
    for index, (move, step) in enumerate(zip(moves, steps, strict=False)):
        view, action = game.view(game.actor), read_move(game.board, move)
        if step.score is not None and index not in ungraded:
            scores[view.seat].append(step.score)
            if step.better:
                why = compare(view, read_move(view.board, step.better), action)
                mistakes[view.seat].append(Mistake(index + 1, view, action, why, step.cost, step.error))
        game.play(action)
    return Review(
        [step.chances for step in steps],
        _luck(game),
        {seat: len(own) for seat, own in scores.items()},
        {seat: fmean(own) for seat, own in scores.items() if own},
        {seat: sorted(own, key=lambda mistake: -mistake.cost) for seat, own in mistakes.items()},
    )


def _luck(game: Game) -> list[Luck]:
    lucks = [Luck() for _ in game.seats]
    for event in game.events(SPECTATOR):
        if isinstance(event, Attacked):
            luck = lucks[event.seat]
            luck.attempts += 1
            luck.hits += event.hit
            luck.expected += event.chance
            luck.points += (event.hit - event.chance) * int(event.action.target.points)
    return lucks
