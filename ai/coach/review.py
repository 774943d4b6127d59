"""Grades a game: winning chances through it, luck, and the decisions that cost the most."""

from dataclasses import dataclass, field
from statistics import fmean, stdev
from typing import Any

from ai.coach.hints import adviser
from ai.network.playouts import play_on, try_out
from ai.network.search import ROUNDS, TRUST, candidates, race
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.game import start
from dragonwood_tui.engine.notation import read_move, write_move
from dragonwood_tui.engine.sampling import sample
from dragonwood_tui.engine.view import SPECTATOR, View

# Budgets for each decision: a race to find the best rival move, then fresh samples to judge it by.
SCOUTING, JUDGING, CHARTING = (600, 400, 40) if COMPILED else (36, 36, 6)
ERRORS = 3.0  # standard errors that a cost must clear: more than two, since a game has many decisions
SMALLEST_COST = 0.005
STRETCH = 8

Script = tuple[tuple[Any, ...], int, int, list[str]]  # packed rules, the seed, the first seat and the moves
Step = tuple[list[float], tuple[str, float, float] | None]  # chances before a move, and `judge`'s verdict


@dataclass(frozen=True)
class Mistake:
    move: int  # counting from 0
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
    chances: list[list[float]] = field(default_factory=list)  # by turn, then by seat
    luck: list[Luck] = field(default_factory=list)
    decisions: dict[int, int] = field(default_factory=dict)  # by graded seat
    mistakes: dict[int, list[Mistake]] = field(default_factory=dict)  # the costliest first


def public_chances(view: View, rng: Rng) -> list[float]:
    """Each seat's winning chance under good play, averaged over the hands that this view allows."""
    bot = adviser(view)
    guesses = [play_on(sample(view, rng), bot, view.board.turn) for _ in range(CHARTING)]
    return [fmean(seat) for seat in zip(*guesses, strict=True)]


def judge(view: View, played: Action) -> tuple[Action, float, float] | None:
    """A clearly better move, what missing it cost, and the standard error of that cost.

    It sees the seat's own view alone, and takes the cost from samples that did not pick the move.
    """
    bot, rng = adviser(view), view.rng()
    scores = candidates(bot, view)
    better = race(view, scores, bot, SCOUTING, rng)[0][0] if len(scores) > 1 else next(iter(scores))
    if better == played:
        return None
    gaps = [
        good - own
        for good, own in (try_out(view, [better, played], bot, ROUNDS, rng) for _ in range(JUDGING))
    ]
    cost, error = fmean(gaps), stdev(gaps) / JUDGING**0.5
    doubt = TRUST * max(0.0, scores.get(played, scores[better]) - scores[better])  # as a hint would allow
    return (better, cost, error) if cost - doubt > max(SMALLEST_COST, ERRORS * error) else None


def review_stretch(script: Script, graded: list[int], first: int) -> list[Step]:
    """Review STRETCH moves from this one. It takes and gives plain data, so it can run in any process."""
    rules, seed, starter, moves = script
    game, steps = start(packing.unpack_rules(rules), seed, starter, False), []
    for number, move in enumerate([*moves, None][: first + STRETCH]):
        action = None if move is None else read_move(game.board, move)
        if number >= first:
            view = game.view(game.actor)
            charted = view.decision == "turn" or action is None
            chances = public_chances(game.view(SPECTATOR), Rng(number)) if charted else []
            verdict = judge(view, action) if action and view.seat in graded else None
            steps.append((chances, verdict and (write_move(view.board, verdict[0]), verdict[1], verdict[2])))
        if action:
            game.play(action)
    return steps


def assemble(script: Script, graded: list[int], steps: list[Step]) -> Review:
    """The review of a whole game, from those of all its stretches."""
    rules, seed, starter, moves = script
    game = start(packing.unpack_rules(rules), seed, starter, True)
    review = Review([chances for chances, _ in steps if chances], [Luck() for _ in game.seats])
    review.decisions, review.mistakes = dict.fromkeys(graded, 0), {seat: [] for seat in graded}
    for move, (_, verdict) in zip(moves, steps, strict=False):
        view, action = game.view(game.actor), read_move(game.board, move)
        if view.seat in graded:
            review.decisions[view.seat] += 1
        if verdict:
            better, cost, error = verdict
            mistake = Mistake(view.board.step, view, action, read_move(view.board, better), cost, error)
            review.mistakes[view.seat].append(mistake)
        game.play(action)
    for mistakes in review.mistakes.values():
        mistakes.sort(key=lambda mistake: -mistake.cost)
    for event in game.events(SPECTATOR):
        if isinstance(event, Attacked):
            luck = review.luck[event.seat]
            luck.attempts += 1
            luck.hits += event.hit
            luck.expected += event.chance
            luck.points += (event.hit - event.chance) * int(event.action.target.points)
    return review
