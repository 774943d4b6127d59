from types import SimpleNamespace

import pytest

from ai.coach import grading
from ai.coach.advice import Grade
from ai.coach.review import GradedMove, Mistake, Review
from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.words.review import mistake_lines
from tests.ai.coach.helpers import reviewed
from tests.rigging import played, rig


@pytest.mark.usefixtures("modest_coach")
def test_winning_chances_follow_the_score_whoever_is_to_move():
    for leader in range(3):
        game = rig("R1", "R2", "R3", owns=[*[""] * leader, "Ogre Glob Python Shadow Cloak"])
        chances = grading.public_chances(game.view(SPECTATOR), Rng(0))
        assert chances[leader] > 0.7 and sum(chances) == pytest.approx(1)


@pytest.mark.usefixtures("modest_coach")
def test_accuracy_tells_good_play_from_bad_and_spares_a_stand_ins_moves():
    record = played("learned", "random", variants=["short_game"])
    whole = reviewed(record)
    assert whole.accuracy[0] > whole.accuracy[1] + 0.4
    assert len(whole.chances) == len(record.moves) + 1 and whole.chances[-1] == [1, 0]
    for mistake in whole.mistakes[1]:
        assert write_move(mistake.view.board, mistake.played) == record.moves[mistake.number - 1]
        assert mistake.cost <= whole.chances[mistake.number - 1][1]  # nobody loses more than they had
    assert all(sum(chances) == pytest.approx(1) for chances in whole.chances)
    spared = reviewed(record, {index for index, seat in enumerate(record.movers) if seat == 1})
    assert whole.mistakes[1] and not spared.mistakes[1] and list(spared.accuracy) == [0]


def test_discards_do_not_dilute_accuracy_and_one_blunder_does_not_ruin_it():
    best, slip, blunder = (GradedMove([], regret) for regret in (0.0, 0.05, 1.0))
    assert grading.accuracy_of([best] * 40, 40) == 1
    careless = grading.accuracy_of([best, slip] * 20, 40)
    assert grading.accuracy_of([best, slip, best] * 20, 40) == careless < 0.4
    assert grading.accuracy_of([best] * 39 + [blunder], 40) > 0.9


def test_flawless_play_in_a_lost_game_makes_up_for_little():
    slip, lost = GradedMove([], 0.05), GradedMove([], 0.0, own_chance=0.0)
    assert grading.accuracy_of([slip, lost] * 20, 40) < 0.1


@pytest.mark.parametrize(
    ("chance", "error", "listed"), [(0.01, 0, True), (0.01, 0.01, False), (0.99, 0, False)]
)
def test_a_wasteful_move_from_far_behind_is_a_mistake_unless_it_may_be_noise(chance, error, listed):
    assert Grade(RELOAD, chance, cost=0.001, error=error, regret=0.06).is_mistake == listed


@pytest.mark.usefixtures("modest_coach")
def test_random_play_scores_low_and_its_mistakes_go_on_once_the_game_is_lost():
    review = reviewed(played("random", "hard"))
    late = [mistake for mistake in review.mistakes[0] if mistake.from_far_behind]
    assert review.accuracy[0] < 0.35 and len(late) >= 3
    assert "when the game was nearly lost" in mistake_lines(late[0], secret=False)[0]


def test_a_turning_point_is_the_winners_capture_or_anothers_miss_or_mistake():
    def turning_move(rolls, cost=None):
        mistakes = [Mistake(2, None, RELOAD, RELOAD, cost)] if cost else []
        review = Review([[chance, 1 - chance] for chance in (0.3, 0.4, 0.8, 1)], mistakes={1: mistakes})
        rolls = {number: SimpleNamespace(seat=seat, hit=hit) for number, (seat, hit) in rolls.items()}
        point = grading.turning_point(review, rolls, winner=0)
        return point and point.number

    assert turning_move({}) is None  # though the second move, a Reload, changed the most
    assert turning_move({1: (0, True)}) == 1
    assert turning_move({1: (0, True), 3: (1, False)}) == 3
    assert turning_move({1: (0, True), 2: (0, False), 3: (1, True)}) == 1
    assert turning_move({1: (0, True)}, cost=0.3) == 2
    assert turning_move({1: (0, True)}, cost=0.02) == 1
