"""Turns an older save, profile or notebook into today's, as it is loaded. Nothing else knows their shapes."""

import hashlib
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import msgspec
from msgspec import Struct

from ai.specs import LEVELS, built_in
from dragonwood_tui.engine.board import MAX_PLAYERS
from dragonwood_tui.support.files.schema import Count, Toml, convert
from dragonwood_tui.support.text import fold
from saves.outcome import TIE, Unrated
from saves.player import DAILY_ID, IDS_KEPT, PORTRAITS, HeadToHead, Player
from saves.rating import LevelResults
from saves.record import Seat

# What the levels used to say about themselves. A bot is known as a level's character by its description.
_FORMER_DESCRIPTIONS = (
    "Often moves at random. A child can win.",
    "Sensible, with a slip now and then.",
    "Knows the odds exactly, and makes no slips.",
    "Looks ahead through a thousand games a move.",
    "Looks ahead through thousands of games.",
)
# Accuracy on the first scale and on today's: at the two ends, and as the levels were measured on both.
_ACCURACY_SCALES = (
    (0.0, 0.0),
    (0.495, 0.18),
    (0.558, 0.243),
    (0.638, 0.342),
    (0.695, 0.579),
    (0.742, 0.678),
    (1.0, 1.0),
)


def _folded(table: Any, key: str) -> Toml:
    """Return a copy of a table with its keys in lower case, since a file may have been edited."""
    return {fold(name): value for name, value in convert(table, dict[str, Any], "An older file", key).items()}


def _rows(tables: Toml, key: str) -> list[Toml]:
    return [_folded(row, key) for row in convert(tables.get(key, []), list[Any], "An older file", key)]


def save(tables: Toml, version: int) -> Toml:
    """Bring a save up to date.

    Help used to make a game unrated for everyone, so such a game becomes a friendly one. Format 1 had no
    id, so one is made from the seed, which copies of a game share.
    """
    tables = _folded(tables, "")
    game, history, rules = (_folded(tables.get(key, {}), key) for key in ("game", "history", "rules"))
    reasons = {
        Unrated.HELPED: game.pop("helped", False),
        Unrated.HINTS: history.get("hinted"),
        Unrated.WEAKENED_BOT: game.pop("weakened_bot", False),
    }
    if reason := next((reason for reason, applies in reasons.items() if applies), None):
        game["unrated"] = reason.value
    game.setdefault("id", hashlib.sha256(str(rules.get("seed")).encode()).hexdigest()[:16])
    return tables | {"game": game} | seats(tables)


def seats(tables: Toml) -> Toml:
    """Bring a save's `[[seats]]` up to date, which is all that a list of saves reads of it."""
    rows = _rows(tables, "seats")
    for seat in rows:
        settings = seat["settings"] = _folded(seat.get("settings", {}), "seats.settings")
        if seat.get("bot") in LEVELS and settings.get("about") in _FORMER_DESCRIPTIONS:
            settings["about"] = built_in()[seat["bot"]].about
    return {"seats": rows}


class _OldTally(Struct):
    games: Count = 0
    ahead: Count = 0
    level: Count = 0  # the ties


class _OldRecord(Struct):
    """The one record that a profile had, up to format 3."""

    record: dict[str, _OldTally] = {}
    counted: list[str] = []
    rated_games: Count = 0
    rated: list[LevelResults] = []
    dailies: list[date] = []


def profile(
    tables: Toml, version: int, written: float, games: Iterable[Sequence[Seat]], usual_name: str
) -> Toml:
    """Give a profile's one record, whole, to the name that played most of it.

    `games` has the seats of the finished saves from before the profile was last `written`. With none, the
    record goes to the `usual_name`. Those games are left to be caught up with, for the album and the feats.
    """
    tables = _folded(tables, "")
    del tables["format"]
    moved = {key: tables.pop(key) for key in _OldRecord.__struct_fields__ if key in tables}
    old = convert(moved, _OldRecord, "An older profile")
    if version < 3:
        _fill_in_results(old)
    people = ([seat.name for seat in seats if seat.bot is None or seat.left] for seats in games)
    alone = [names[0] for names in people if len(names) == 1]
    counts = Counter(map(fold, alone))
    name = max(alone, key=lambda name: counts[fold(name)], default=usual_name)
    player = Player(
        name,
        number=1,
        portrait=PORTRAITS[0],
        record={bot: HeadToHead(tally.games, tally.ahead, tally.level) for bot, tally in old.record.items()},
        rated_games=old.rated_games,
        rated=old.rated,
        counted=old.counted,
        dailies=old.dailies,
        trophies={bot: "" for bot, tally in old.record.items() if bot in LEVELS and tally.ahead},
    )
    if not (alone or old.record or old.dailies):  # it held only settings
        return tables | {"counted_until": written}
    return tables | {"playing": name, "counted_until": written, "players": [msgspec.to_builtins(player)]}


def _fill_in_results(old: _OldRecord) -> None:
    """Fill in the rated results for format 1 or 2, which did not keep the sizes of tables.

    They kept a result for each rival, which is taken as a two-seat one, as it was then. The ids that format 2
    lists give the number of games, if there are enough of them to account for all the results. They also
    name the daily deals that were finished.
    """
    for game in old.counted:
        if game.startswith(DAILY_ID):
            with suppress(ValueError):
                old.dailies.append(date.fromisoformat(game.removeprefix(DAILY_ID)))
    old.rated = [
        LevelResults(name, players=2, results=tally.games, points=tally.ahead + TIE * tally.level)
        for name, tally in old.record.items()
        if name in LEVELS
    ]
    old.rated_games = sum(tally.results for tally in old.rated)
    results, ids = sum(tally.games for tally in old.record.values()), len(old.counted)
    if ids < IDS_KEPT and results <= ids * (MAX_PLAYERS - 1):
        old.rated_games = min(old.rated_games, ids)


def notebook(tables: Toml, version: int) -> Toml:
    """Put a notebook's accuracies on today's scale. They count as rough, to be graded again from saves."""
    tables = _folded(tables, "")
    games = _rows(tables, "games")
    for game in games:
        accuracy = convert(game.get("accuracy", -1), float, "An older notebook", "games.accuracy")
        if game.pop("scale", 1) == 1 and 0 <= accuracy <= 1:
            game.update(accuracy=_on_todays_scale(accuracy), rough=True)
    return tables | {"games": games}


def _on_todays_scale(accuracy: float) -> float:
    above = min(bisect(_ACCURACY_SCALES, (accuracy, 1.0)), len(_ACCURACY_SCALES) - 1)
    (old_low, low), (old_high, high) = _ACCURACY_SCALES[above - 1 : above + 1]
    return round(low + (accuracy - old_low) * (high - low) / (old_high - old_low), 4)
