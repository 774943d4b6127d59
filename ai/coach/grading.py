"""Grades a game: winning chances through it, luck, accuracy, and the decisions that cost the most."""

from collections import Counter
from collections.abc import Collection, Container, Mapping, Sequence
from itertools import pairwise
from math import exp, sqrt
from statistics import fmean

from ai.coach import advice
from ai.coach.review import GradedMove, Luck, Mistake, Review, Script, TurningPoint
from ai.coach.what_if import stakes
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
from dragonwood_tui.support.version import build_id

CHART_SAMPLES = 40 if COMPILED else 6  # guesses at the hands, for each point of the chart
_WORST_REGRET = 0.1  # so that one blunder does not decide a game's accuracy
_LOSS_SCALE = 0.023  # a player who gives this much away a turn scores 1/e
_LEAST_SWING = 0.05  # in winning chance, for a turning point


def accuracy_of(decisions: Sequence[GradedMove], turns: int) -> float:
    """Return the accuracy, from 0 to 1, of a player who made these decisions in this many turns.

    It goes by what they gave away a turn, so that discards, which come of weak attacks, do not dilute it.
    A decision in a decided game has less weight, since the network sees less difference between moves there.
    It is rounded as a record keeps it, so that the record and the review show the same percentage.
    """
    regrets = [min(_WORST_REGRET, each.regret or 0.0) for each in decisions]
    weights = [sqrt(stakes(each.own_chance)) for each in decisions]
    loss = fmean(regrets, weights) * len(decisions) / max(1, turns)
    return round(exp(-((loss / _LOSS_SCALE) ** 2)), 4)


def coach_id() -> str:
    """Name all that a grade depends on besides the game: the code, the network, and how far it searches."""
    return f"{build_id()} {advice.PLAYOUTS} {advice.CHECKS} {CHART_SAMPLES}"


def public_chances(view: View, rng: Rng) -> list[float]:
    """Each seat's winning chance under good play, averaged over the hands that this view allows."""
    board, seats = view.board, len(view.players)
    if view.decision == "over":
        return result(board.players, 0)[:seats]
    batch = PositionBatch()
    choices = batch.add_choices([sample(view, rng) for _ in range(CHART_SAMPLES)])
    values = network().values(batch)
    worths, columns = network().worths(values), values.T.tolist()
    moves = [best_of(options, worths) for options in choices]
    return [
        fmean(move.mean(columns[(seat - board.actor) % seats]) for move in moves) for seat in range(seats)
    ]


def _chances_now(game: Game) -> list[float]:
    return public_chances(game.view(SPECTATOR), Rng(game.board.step))


def _play_and_grade(game: Game, action: Action) -> GradedMove:
    view = game.view(game.actor)
    grade = None if set(candidates(view, 1)) == {action} else advice.judge(view, action)
    better = write_move(view.board, grade.better) if grade and grade.is_mistake else ""
    game.play(action)
    if grade is None:
        return GradedMove(_chances_now(game))
    return GradedMove(_chances_now(game), grade.regret, grade.cost, better, grade.chance)


def grade_moves(script: Script, numbers: Collection[int]) -> dict[int, GradedMove]:
    """Grade the moves with these numbers, which count from 1. Number 0 gets the chances at the opening.

    A grade depends only on the deal and the moves up to its own, so any process can make it at any time.
    """
    rules, seed, starter, moves = script
    game = start(packing.unpack_rules(rules), seed, starter, logged=False)
    grades = {0: GradedMove(_chances_now(game))} if 0 in numbers else {}
    for number, move in enumerate(moves[: max(numbers)], 1):
        action = read_move(game.board, move)
        if number in numbers:
            grades[number] = _play_and_grade(game, action)
        else:
            game.play(action)
    return grades


def assemble(
    script: Script,
    grades: Mapping[int, GradedMove],
    seats: Collection[int],
    *,
    ungraded: Container[int] = (),
    winners: Sequence[int] = (),
) -> Review:
    """Put a whole game's grades together as its review, which says nothing of the play of other `seats`.

    `ungraded` moves count from 0. Give a finished game's `winners`: the engine knows nothing of resigning.
    """
    rules, seed, starter, moves = script
    game = start(packing.unpack_rules(rules), seed, starter, logged=True)
    review = Review([grades[number].chances for number in range(len(moves) + 1)])
    review.mistakes, review.luck = {seat: [] for seat in seats}, [Luck() for _ in game.seats]
    decisions: dict[int, list[GradedMove]] = {seat: [] for seat in seats}
    turns = Counter[int]()  # that each seat played itself, with or without a real choice
    rolls: dict[int, Attacked] = {}  # by the move's number
    for number, move in enumerate(moves, 1):
        view, action, grade = game.view(game.actor), read_move(game.board, move), grades[number]
        review.turns.append(game.turns + 1)
        graded = view.seat in seats and number - 1 not in ungraded
        if graded and view.decision == "turn":
            turns[view.seat] += 1
        if graded and grade.regret is not None:
            decisions[view.seat].append(grade)
        if graded and grade.better:
            better, far_behind = read_move(view.board, grade.better), grade.cost < advice.MISTAKE
            review.mistakes[view.seat].append(Mistake(number, view, action, better, grade.cost, far_behind))
            before = review.chances[number - 1]
            review.chances[number - 1] = _with_own_chance(before, view.seat, grade.own_chance)
        first_event = len(game.log or [])
        game.play(action)
        for event in game.events(SPECTATOR, first_event):
            if isinstance(event, Attacked):
                rolls[number] = event
                review.luck[event.seat].attempts += 1
                review.luck[event.seat].points += (event.hit - event.chance) * int(event.action.target.points)
    review.turns.append(review.turns[-1] if game.over else game.turns + 1)
    if winners:
        review.chances[-1] = [1 / len(winners) if seat in winners else 0.0 for seat in range(len(game.seats))]
        review.turning_point = turning_point(review, rolls, winners[0])
    review.decisions = {seat: len(own) for seat, own in decisions.items()}
    review.accuracy = {seat: accuracy_of(own, turns[seat]) for seat, own in decisions.items() if own}
    for own in review.mistakes.values():
        own.sort(key=lambda mistake: -mistake.cost)
    return review


def _with_own_chance(chances: list[float], seat: int, own: float) -> list[float]:
    """Give a seat the chance from which its mistake's cost was measured, and share out the rest as it was.

    The chart otherwise knows nothing of the hand, so it could show less than the mistake threw away.
    """
    rest, rivals = sum(chances) - chances[seat], len(chances) - 1
    shares = [chance / rest if rest else 1 / rivals for chance in chances]
    return [own if each == seat else (1 - own) * share for each, share in enumerate(shares)]


def turning_point(review: Review, rolls: Mapping[int, Attacked], winner: int) -> TurningPoint | None:
    """Find the winner's capture, or another's miss or mistake, that raised the winner's chance the most.

    `rolls` are by their moves' numbers. A mistake is credited with no more than it cost.
    """
    chances = review.chances_of(winner)
    rises = {number: after - before for number, (before, after) in enumerate(pairwise(chances), 1)}
    gains = [
        (min(rises[each.number], each.cost), TurningPoint(each.number, seat, each))
        for seat, mistakes in review.mistakes.items()
        for each in mistakes
        if seat != winner
    ]
    gains += [
        (rises[number], TurningPoint(number, roll.seat, roll))
        for number, roll in rolls.items()
        if roll.hit == (roll.seat == winner)
    ]
    gain, point = max(gains, key=lambda pair: pair[0], default=(0.0, None))
    return point if gain >= _LEAST_SWING else None
