"""Grades a game: winning chances through it, luck, accuracy, and the decisions that cost the most."""

from collections.abc import Container
from dataclasses import dataclass, field
from math import exp
from statistics import fmean
from typing import Any

from ai.coach.advice import MISTAKE, judge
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

CHARTING = 40 if COMPILED else 6  # guesses at the hands, for each point of the chart
STRETCH = 8
REGRET = 0.02  # a decision that gives this much away scores 1/e

Script = tuple[tuple[Any, ...], int, int, list[str]]  # packed rules, the seed, the first seat and the moves


@dataclass(frozen=True)
class Step:
    """One move, reviewed. It is plain data."""

    chances: list[float]  # by seat, just before it
    score: float | None = None  # from 0 to 1; None if it was not graded, or there was no choice
    better: str = ""  # in notation, if the move was a mistake
    cost: float = 0.0
    error: float = 0.0


@dataclass(frozen=True)
class Mistake:
    number: int  # of the move, counting from 1
    view: View
    played: Action
    better: Action
    cost: float  # in winning chance
    error: float  # its standard error


@dataclass
class Luck:
    attempts: int = 0
    hits: int = 0
    expected: float = 0.0
    points: float = 0.0  # won by the dice, beyond what their odds promised


@dataclass
class Review:
    chances: list[list[float]] = field(default_factory=list)  # before each move and at the end, by seat
    luck: list[Luck] = field(default_factory=list)
    # These are by graded seat. One that had no choice to make has no accuracy.
    decisions: dict[int, int] = field(default_factory=dict)
    accuracy: dict[int, float] = field(default_factory=dict)  # from 0 to 1
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # the costliest first


def public_chances(view: View, rng: Rng) -> list[float]:
    """Each seat's winning chance under good play, averaged over the hands that this view allows."""
    board, seats = view.board, len(view.players)
    if view.decision == "over":
        return result(board.players, 0)[:seats]
    batch, movers = PositionBatch(), [sample(view, rng).seats[board.actor] for _ in range(CHARTING)]
    choices = [batch.add(mover, candidates(mover, 1)) for mover in movers]
    values = network().values(batch)
    worths, columns = network().worths(values), values.T.tolist()
    moves = [best_of(forks, worths) for forks in choices]
    return [
        fmean(move.mean(columns[(seat - board.actor) % seats]) for move in moves) for seat in range(seats)
    ]


def _step(game: Game, action: Action | None, graded: list[int]) -> Step:
    view = game.view(game.actor)
    chances = public_chances(game.view(SPECTATOR), Rng(game.board.step))
    if action is None or view.seat not in graded or set(candidates(view, 1)) == {action}:
        return Step(chances)
    grade = judge(view, action)
    better = write_move(view.board, grade.better) if grade.exceeds(MISTAKE) else ""
    return Step(chances, exp(-grade.regret / REGRET), better, grade.cost, grade.error)


def review_stretch(script: Script, graded: list[int], first: int) -> list[Step]:
    """Review STRETCH moves from this one. It takes and gives plain data, so it can run in any process."""
    rules, seed, starter, moves = script
    game, steps = start(packing.unpack_rules(rules), seed, starter, logged=False), []
    for number, move in enumerate([*moves, None][: first + STRETCH]):
        action = None if move is None else read_move(game.board, move)
        if number >= first:
            steps.append(_step(game, action, graded))
        if action:
            game.play(action)
    return steps


def assemble(script: Script, graded: list[int], steps: list[Step], ungraded: Container[int] = ()) -> Review:
    """The review of a whole game, from those of all its stretches. `ungraded` moves count from 0."""
    rules, seed, starter, moves = script
    game = start(packing.unpack_rules(rules), seed, starter, logged=True)
    scores: dict[int, list[float]] = {seat: [] for seat in graded}
    mistakes: dict[int, list[Mistake]] = {seat: [] for seat in graded}
    for index, (move, step) in enumerate(zip(moves, steps, strict=False)):
        view, action = game.view(game.actor), read_move(game.board, move)
        if step.score is not None and index not in ungraded:
            scores[view.seat].append(step.score)
            if step.better:
                better = read_move(view.board, step.better)
                mistakes[view.seat].append(Mistake(index + 1, view, action, better, step.cost, step.error))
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
