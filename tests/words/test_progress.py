from dragonwood_tui.words import progress
from saves.notebook import NotebookData, ReviewedGame


def test_accuracy_is_a_trend_of_the_graded_games_and_never_mixes_scales():
    games = [ReviewedGame(str(n), 0, accuracy, 2) for n, accuracy in enumerate([0.5, -1, *[0.8] * 5])]
    games[3:3] = [ReviewedGame("a", 0, 0.2, 1), ReviewedGame("b", 0, 0.3, 1)]
    assert progress.accuracy_lines(NotebookData(games=games)) == [
        "Accuracy: 80% in your last 5 games, and 50% in the 1 before.",
        "Game by game, the latest last: 50%, 80%, 80%, 80%, 80%, 80%.",
        "On the old scale: 25% in 2 earlier games.",
        "Game by game, the latest last: 20%, 30%.",
    ]
