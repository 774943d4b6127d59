from dragonwood_tui.words import progress
from saves.notebook import ReviewedGame


def test_accuracy_is_given_as_a_trend_of_the_graded_games():
    games = [ReviewedGame(str(n), 0, accuracy) for n, accuracy in enumerate([0.5, -1, *[0.8] * 5])]
    trend = progress.accuracy_lines(games, bars=False)[0]
    assert trend == "Accuracy: 80% in your last 5 games, and 50% in the 1 before."
