import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.specs import LEVELS, RATINGS, RATINGS_AT_LARGER_TABLES, SEATS
from saves.outcome import LOSS, WIN
from saves.rating import LevelResults, expected_result, fitted_rating, nearest_level, updated_rating

single_results = st.builds(
    LevelResults, st.sampled_from(LEVELS), st.sampled_from(SEATS), st.just(1), st.sampled_from([LOSS, WIN])
)


@pytest.mark.parametrize(("players", "measured"), [(2, 0.90), (3, 0.861), (4, 0.799)])
def test_hard_is_expected_to_beat_normal_less_often_at_a_larger_table(players, measured):
    assert expected_result(RATINGS["hard"], RATINGS["normal"], players) == pytest.approx(measured, abs=0.01)
    as_good_as_hard = LevelResults("normal", players, 10_000, 10_000 * measured)
    assert nearest_level(fitted_rating([as_good_as_hard])) == "hard"


def test_the_levels_keep_their_order_at_every_table():
    for ratings in RATINGS_AT_LARGER_TABLES.values():
        assert len(ratings) == len(LEVELS) and list(ratings) == sorted(set(ratings))


def test_a_fitted_rating_follows_results_against_the_levels():
    assert fitted_rating([]) is None and fitted_rating([LevelResults("tuned", 2, 5, 5)]) is None
    assert fitted_rating([LevelResults("hard", 2, 10_000, 7_600)]) == pytest.approx(
        RATINGS["hard"] + 200, abs=1
    )
    assert nearest_level(fitted_rating([LevelResults("expert", 2, 1, LOSS)])) == "easy"
    assert nearest_level(fitted_rating([LevelResults("hard", 2, 9, 9)])) == "expert"


@settings(max_examples=40)
@given(st.lists(single_results, min_size=1, max_size=6), single_results)
def test_a_loss_never_raises_a_rating_and_a_win_never_lowers_one(earlier, latest):
    change = fitted_rating([*earlier, latest]) - fitted_rating(earlier)
    assert change >= 0 if latest.points == WIN else change <= 0


def test_an_even_game_moves_a_rating_by_half_of_the_most():
    assert updated_rating(1500, 9, [(1500, WIN)], 2) == 1532
    assert updated_rating(1500, 10, [(1500, LOSS)] * 3, 4) == 1484
