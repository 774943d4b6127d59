"""Sentences about a player's progress: their rating, collection, daily deals, accuracy and practice."""

from collections.abc import Collection, Sequence
from datetime import date
from math import inf
from statistics import fmean

from ai.specs import LEVELS, RATINGS
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.support.text import listed, plural, printable
from dragonwood_tui.words.cards import short_name, the
from dragonwood_tui.words.cast import CAST, bot_label, whose
from saves.feats import FEATS
from saves.notebook import NotebookData
from saves.outcome import LOSS, TIE, WIN, Outcome, Unrated
from saves.player import HeadToHead, Player, Streak, streak_on
from saves.rating import PROVISIONAL_GAMES, expected_result
from saves.record import Record

ALBUM = {card.name: card for card in STANDARD_DECK.cards if not card.event}  # the cards that can be caught
NEW_CARDS = "New in the album"
FRIENDLY = "hints and take-backs are free"
HELP_COSTS = "This game is rated. After a hint or a take-back, a loss still counts, but a win does not."
_GAMES_IN_A_MEAN = 5
_WHY_UNRATED = {
    Unrated.GUIDED: "this is the guided game",
    Unrated.CHANGED_CARDS: "some cards were changed",
    Unrated.CHOSEN_SEED: "the seed was chosen",
    Unrated.SEEN_DEAL: "you have seen this deal before",
    Unrated.TUTOR: "the tutor was on",
    Unrated.HINTS_ALLOWED: "this table allows hints",
    Unrated.HELPED: "a move was taken back, or this was played on from another game",
    Unrated.HINTS: "the coach helped",
    Unrated.WEAKENED_BOT: "a bot plays below its level, since the engine is not compiled",
    Unrated.NO_RATED_RIVAL: "no rival is a standard level",
    Unrated.STAND_IN: "a stand-in made most of a player's moves",
}

# Rated and friendly games


def standing(outcome: Outcome, seats: Sequence[int]) -> str:
    """Say in a word or two whether a game is rated for these seats. A game of bots is neither."""
    seats = [seat for seat in seats if outcome.seats[seat].person]
    rated = [seat for seat in seats if not outcome.why_friendly(seat)]
    if not rated:
        return "Friendly" if seats else ""
    return "Rated, helped" if all(outcome.seats[seat].help for seat in rated) else "Rated"


def describe_standing(standing: str, why: Unrated | None) -> str:
    """Say the same in a sentence, with what made the game friendly if that is not plain."""
    if standing == "Friendly":
        return (
            f"This game is friendly{f', as {_WHY_UNRATED[why]}' if why in _WHY_UNRATED else ''}: {FRIENDLY}."
        )
    return "This game is rated." if standing == "Rated" else "This game is rated, but a win would not count."


def rating_notes(outcome: Outcome, seats: Sequence[int]) -> list[str]:
    """Say why a rated game's result did not count for these seats, or why a game that seems rated was not."""
    reasons = dict.fromkeys(outcome.why_unrated(seat) for seat in seats)
    return [f"Not rated: {_WHY_UNRATED[reason]}." for reason in reasons if reason in _WHY_UNRATED]


# The record


def rating_lines(player: Player) -> list[str]:
    """Give the player's rating, and the level to play next."""
    games, level = player.rated_games, player.next_level
    if (rating := player.rating) is None:
        return [f"You have no rating yet. Finish a rated game against a level: try {bot_label(level)}."]
    caveat = ", so it is still rough" if games < PROVISIONAL_GAMES else ""
    wins = 10 * expected_result(rating, RATINGS[level])
    return [
        f"Your rating is {rating:.0f}, from {plural(games, 'game')} against the levels{caveat}.",
        f"Play {bot_label(level)} next, rated {RATINGS[level]}: you would win about {wins:.0f} in 10.",
    ]


def met_before(results: HeadToHead | None) -> str:
    """Say how the player has done against an opponent."""
    return f"You have won {results.ahead} of {plural(results.games, 'game')}." if results else ""


def tally(name: str, rival: HeadToHead) -> str:
    """Give the games that two people have won against each other, as in "Dad 3, Mia 2"."""
    wins = sorted([(name, rival.ahead), (rival.name, rival.behind)], key=lambda each: -each[1])
    ties = [plural(rival.tied, "tie")] if rival.tied else []
    return printable(", ".join([*(f"{who} {count}" for who, count in wins), *ties]))


def result_lines(player: Player, but: Collection[str] = ()) -> list[str]:
    """Give the player's tally with each person, and their results against each bot `but` these."""
    lines = [f"{tally(player.name, rival)}." for rival in player.rivals.values()]
    for name in sorted(player.record.keys() - but, key=lambda name: (RATINGS.get(name, inf), name)):
        own = player.record[name]
        ties = f", and tied {own.tied}" if own.tied else ""
        lines.append(f"{bot_label(name)}: won {own.ahead} of {own.games}{ties}.")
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


def accuracy_lines(accuracies: Sequence[float]) -> list[str]:
    """Give the trend of the player's accuracy, and their latest games."""
    if not accuracies:
        return []
    latest = ", ".join(f"{each:.0%}" for each in accuracies[-2 * _GAMES_IN_A_MEAN :])
    each_game = [f"Game by game, the latest last: {latest}."] if accuracies[1:] else []
    return [f"Accuracy: {accuracy_trend(accuracies)}.", *each_game]


def collection_lines(player: Player) -> list[str]:
    """Give the trophies, the album and the feats."""
    beaten = [CAST[level].name for level in LEVELS if level in player.trophies]
    caught = [f"{name} {player.album[name].times}" for name in ALBUM if name in player.album]
    missing = [name for name in ALBUM if name not in player.album]
    done = [feat.name for key, feat in FEATS.items() if key in player.feats]
    return [
        f"Trophies, {len(beaten)} of {len(LEVELS)}: {listed(beaten) or 'beat an opponent to win one'}.",
        f"Album, {len(caught)} of {len(ALBUM)}: {', '.join(caught) or 'every card that you catch goes in'}.",
        *([f"Still to catch: {listed(missing)}."] if caught and missing else []),
        f"Feats, {len(done)} of {len(FEATS)}: {listed(done) or 'none yet'}.",
        *(
            f"  To try in one game: {feat.name}. {feat.task}."
            for key, feat in FEATS.items()
            if key not in player.feats
        ),
    ]


def record_lines(player: Player, notebook: NotebookData, *, percentages: bool = True) -> list[str]:
    """Return a player's whole progress in sentences, with a blank line between its parts."""
    to_do = [streak] if (streak := describe_streak(player.streak)) else []
    to_do += [f"Practice: {plural(notebook.due_today, 'position')} due."] if notebook.due_today else []
    parts = (
        [f"{whose(player.name)} progress.", *rating_lines(player)],
        result_lines(player),
        accuracy_lines(notebook.accuracies if percentages else []),
        to_do,
        collection_lines(player),
    )
    return [line for part in parts if part for line in ("", *part)][1:]


def menu_note(player: Player, notebook: NotebookData) -> str:
    """Describe the menu's entry for progress and practice."""
    facts = [] if player.rating is None else [f"rated {player.rating:.0f}"]
    facts += [f"{len(player.album)} of {len(ALBUM)} cards"] if player.album else []
    facts += [f"{notebook.due_today} to practise"] if notebook.due_today else []
    return ", ".join(facts) or "your trophies, album and feats"


# What one game brought


def describe_roll(roll: Attacked) -> str:
    """Give a hit in a few words, such as "4+4+3 caught the Ogre"."""
    return f"{'+'.join(map(str, roll.dice))} caught {the(roll.action.target)}"


def earned_in(record: Record, player: Player) -> dict[str, list[str]]:
    """Name what a game added to someone's collection, under a heading for each kind of thing."""
    trophies = [level for level, game in player.trophies.items() if game == record.id]
    cards = [name for name, caught in player.album.items() if caught.first == record.id]
    kinds = {
        "New trophy": [CAST[level].name for level in trophies if level in CAST],
        "New feat": [feat.name for key, feat in FEATS.items() if player.feats.get(key) == record.id],
        NEW_CARDS: [short_name(ALBUM[name]) for name in cards if name in ALBUM],
    }
    return {heading: names for heading, names in kinds.items() if names}


# Practice


def nothing_to_practise(notebook: NotebookData) -> str:
    """Say why no position is due."""
    advice = (
        "More come back tomorrow." if notebook.positions else "Finish a game, and its mistakes will be here."
    )
    return f"Nothing to practise now. {advice}"


def practice_score(first_tries: Sequence[bool], notebook: NotebookData) -> str:
    """Give a round's score, and say what is left of the notebook's positions."""
    due, later = notebook.due_today, len(notebook.positions) - notebook.due_today
    left = [f"{due} for today"] if due else []
    left += [f"{later} for tomorrow"] if later else []
    score = f"You got {sum(first_tries)} of {len(first_tries)} right at the first try."
    return f"{score}\n{f'Still to practise: {listed(left)}.' if left else 'None is left to practise.'}"


# The daily deal


def introduce_daily(record: Record) -> str:
    """Say what the daily deal is, before its first move."""
    if record.unrated in (Unrated.SEEN_DEAL, Unrated.HELPED):
        return f"The daily deal of {record.daily} again, so it is not rated."
    return f"The daily deal of {record.daily}: everyone gets the same cards and dice."


def streak_in_brief(streak: Streak) -> str:
    """Give a streak in a few words."""
    return f"{streak.days}-day streak" if streak.days else "No streak"


def daily_note(streak: Streak) -> str:
    """Describe the menu's entry: what the deal is, or else how the streak stands."""
    if streak.done_today:
        return f"done today: {streak_in_brief(streak)}"
    return f"keep your {streak_in_brief(streak)} going" if streak.days else "the same game for everyone today"


def describe_streak(streak: Streak) -> str:
    """Give the streak in a sentence, or nothing for someone who has never finished a daily deal."""
    if not streak.best:
        return ""
    best = f", and your best is {streak.best}" if streak.best > streak.days else ""
    today = "done" if streak.done_today else "still to play"
    return f"Daily deal: {streak_in_brief(streak).lower()}{best}. Today's is {today}."


def _result(record: Record) -> str:
    outcome = record.outcome()
    mine, theirs = outcome.seats
    verb = {WIN: "won", TIE: "drew", LOSS: "lost"}[outcome.result(0, 1)]
    return "resigned" if mine.resigned else f"{verb} {mine.score} to {theirs.score}"


def line_to_share(record: Record, accuracy: float | None, finished: Collection[date]) -> str:
    """Sum up a finished daily deal, given the dates of all that the player has finished.

    It names no card and no roll, since everyone else will get the same ones.
    """
    parts = [f"{_result(record)} with help" if record.outcome().had_help(0) else _result(record)]
    if accuracy is not None:
        parts.append(f"{accuracy:.0%} accuracy")
    if record.daily and record.daily in finished:
        so_far = [day for day in finished if day <= record.daily]
        parts.append(streak_in_brief(streak_on(record.daily, so_far)))
    return f"Dragonwood daily {record.daily}: {', '.join(parts)}"


def experts_result(experts: Record | None, level: str) -> str:
    """Say how the expert did with the same deal, or with no game that it is still playing."""
    name = bot_label(level)
    return f"In your seat, {name} {_result(experts)}." if experts else f"{name} is playing the same deal..."
