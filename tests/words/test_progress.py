from dragonwood_tui.words import progress
from saves.notebook import NotebookData, ReviewedGame
from saves.player import HeadToHead


def test_accuracy_is_a_trend_of_the_graded_games():
    games = [ReviewedGame(str(n), 0, accuracy) for n, accuracy in enumerate([0.5, -1, *[0.8] * 5])]
    assert progress.accuracy_lines(NotebookData(games=games).accuracies) == [
        "Accuracy: 80% in your last 5 games, and 50% in the 1 before.",
        "Game by game, the latest last: 50%, 80%, 80%, 80%, 80%, 80%.",
    ]


def test_a_tally_names_the_leader_first():
    assert progress.tally("Mia", HeadToHead(games=6, ahead=2, tied=1, name="Dad")) == "Dad 3, Mia 2, 1 tie"
