"""Sentences about a player's progress: their rating, results and accuracy, and whom to play next."""

from collections.abc import Mapping, Sequence
from math import inf
from statistics import fmean

from ai.specs import LEVELS, RATINGS
from dragonwood_tui.support.text import listed, plural
from dragonwood_tui.words.cast import bot_label
from dragonwood_tui.words.daily import describe_streak
from saves.notebook import NotebookData, PracticePosition
from saves.outcome import Outcome, Unrated
from saves.profile import HeadToHead, ProfileData
from saves.rating import PROVISIONAL_GAMES, RatingChange, expected_result

_GAMES_IN_A_MEAN = 5
WHAT_COUNTS = "A game counts if you played it alone against bots, with no hints and nothing taken back."
_WHY_UNRATED = {
    Unrated.GUIDED: "this was the guided game",
    Unrated.HELPED: "this game was helped by taking back, or was played on from another",
    Unrated.HINTS: "the coach gave a hint",
    Unrated.CHANGED_CARDS: "some cards were changed",
    Unrated.WEAKENED_BOT: "a bot played below its level, since the engine was not compiled",
    Unrated.NO_RATED_RIVAL: "no rival was a standard level",
    Unrated.STAND_IN: "a stand-in made most of a player's moves",
}


def rating_notes(outcome: Outcome, seats: Sequence[int]) -> list[str]:
    """Say why a game is not rated for these seats. Bots, and people who share a terminal, need no note."""
    reasons = dict.fromkeys(outcome.why_unrated(seat) for seat in seats)
    return [f"Not rated: {_WHY_UNRATED[reason]}." for reason in reasons if reason in _WHY_UNRATED]


def weakened_notice(name: str) -> str:
    """Say in advance that a game is not rated because this opponent runs interpreted."""
    return f"This game is not rated once {name} has moved: the engine is not compiled."


def rating_note(change: RatingChange) -> str:
    """Say in a word or two how far a new rating can be trusted."""
    if change.before is None:
        return "your first"
    return "still rough" if change.games < PROVISIONAL_GAMES else ""


def rating_lines(profile: ProfileData) -> list[str]:
    """Give the player's rating, and the level to play next."""
    if (rating := profile.rating) is None:
        return [f"You have no rating yet. Finish a game against a level: start with {bot_label(LEVELS[0])}."]
    games, level = profile.rated_games, profile.next_level
    caveat = ", so it is still rough" if games < PROVISIONAL_GAMES else ""
    wins = 10 * expected_result(rating, RATINGS[level])
    return [
        f"Your rating is {rating:.0f}, from {plural(games, 'game')} against the levels{caveat}.",
        f"Play {bot_label(level)} next, rated {RATINGS[level]}: you would win about {wins:.0f} in 10.",
    ]


def result_lines(record: Mapping[str, HeadToHead]) -> list[str]:
    """Give the player's results against each bot, with the levels first."""
    lines = []
    for name, tally in sorted(record.items(), key=lambda each: (RATINGS.get(each[0], inf), each[0])):
        ties = f", and tied {tally.tied}" if tally.tied else ""
        lines.append(f"{bot_label(name)}: won {tally.ahead} of {tally.games}{ties}.")
    return lines


def recent_accuracy(accuracies: Sequence[float]) -> str:
    """Give the mean accuracy of the latest few games."""
    recent = accuracies[-_GAMES_IN_A_MEAN:]
    games = f"{len(recent)} games" if recent[1:] else "game"
    return f"{fmean(recent):.0%} in your last {games}"


def accuracy_trend(accuracies: Sequence[float]) -> str:
    """Give the recent accuracy, beside that of the few games before."""
    earlier = accuracies[-2 * _GAMES_IN_A_MEAN : -_GAMES_IN_A_MEAN]
    before = f", and {fmean(earlier):.0%} in the {len(earlier)} before" if earlier else ""
    return recent_accuracy(accuracies) + before


def older_accuracy(accuracies: Sequence[float]) -> str:
    """Sum up the games that an earlier release graded, on another scale."""
    return f"On the old scale: {fmean(accuracies):.0%} in {plural(len(accuracies), 'earlier game')}."


def accuracy_lines(notebook: NotebookData) -> list[str]:
    """Give the trend of the player's accuracy and their latest games, keeping the two scales apart."""
    lines = []
    for current in (True, False):
        if accuracies := notebook.accuracies(current=current):
            latest = ", ".join(f"{each:.0%}" for each in accuracies[-2 * _GAMES_IN_A_MEAN :])
            lines += [f"Accuracy: {accuracy_trend(accuracies)}." if current else older_accuracy(accuracies)]
            lines += [f"Game by game, the latest last: {latest}."] if accuracies[1:] else []
    return lines


def record_lines(profile: ProfileData, notebook: NotebookData) -> list[str]:
    """Return the player's whole record in sentences, with a blank line between its parts."""
    due, _ = _waiting(notebook.positions)
    to_do = [streak] if (streak := describe_streak(profile.streak)) else []
    to_do += [f"Practice: {practice_in_brief(notebook.positions)}."] if due else []
    parts = rating_lines(profile), result_lines(profile.record), accuracy_lines(notebook), to_do
    return [*(line for part in parts if part for line in (*part, "")), WHAT_COUNTS]


def menu_note(profile: ProfileData, notebook: NotebookData) -> str:
    """Describe the menu's entry for the record and practice."""
    if profile.rating is None:
        return "your rating, and mistakes to practise"
    due, _ = _waiting(notebook.positions)
    practice = f"{plural(due, 'mistake')} to practise" if due else "your record and practice"
    return f"rated {profile.rating:.0f}; {practice}"


def going_over_games(number: int, games: int) -> str:
    """Say how far the coach has got with the games that it had not yet seen."""
    return f"The coach is going over game {number} of {games}."


def practice_in_brief(positions: Sequence[PracticePosition]) -> str:
    """Say in a few words what there is to practise."""
    due, later = _waiting(positions)
    if due:
        return f"{plural(due, 'position')} due"
    return f"{later} due tomorrow" if later else "Nothing due"


def _waiting(positions: Sequence[PracticePosition]) -> tuple[int, int]:
    """Return how many positions are due today, and how many later."""
    due = sum(position.is_due for position in positions)
    return due, len(positions) - due


def nothing_to_practise(positions: Sequence[PracticePosition]) -> str:
    """Say why no position is due."""
    advice = "More come back tomorrow." if positions else "Finish a game, and its mistakes will be here."
    return f"Nothing to practise now. {advice}"


def practice_score(first_tries: Sequence[bool], positions: Sequence[PracticePosition]) -> str:
    """Give a round's score, and say what is left of the notebook's positions."""
    due, later = _waiting(positions)
    left = [f"{due} for today"] if due else []
    left += [f"{later} for tomorrow"] if later else []
    score = f"You got {sum(first_tries)} of {len(first_tries)} right at the first try."
    return f"{score}\n{f'Still to practise: {listed(left)}.' if left else 'None is left to practise.'}"
