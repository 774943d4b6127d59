"""A server's leaderboard: an Elo rating for each person. The levels' ratings never move."""

import logging
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import tomli_w
from msgspec import Meta, Struct

from ai.specs import RATINGS
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Count
from dragonwood_tui.support.files.writing import write_atomically
from dragonwood_tui.support.text import printable
from dragonwood_tui.words.cast import bot_label
from saves.rating import RatingChange, updated_rating
from saves.record import Record

log = logging.getLogger("dragonwood")
FORMAT = 1
SHOWN = 50
STARTING_RATING = RATINGS["normal"]
_IDS_KEPT = 2000  # far more games than the lobby ever opens again


class RatedPlayer(Struct):
    """One person's rating. `key` is their id."""

    key: str
    name: str
    rating: Annotated[float, Meta(ge=-1e5, le=1e5)]
    games: Count = 0
    wins: Count = 0


class _File(Struct):
    format: int = FORMAT
    counted: list[str] = []  # the ids of the latest games
    leaders: list[RatedPlayer] = []


class LeaderboardRow(NamedTuple):
    """A person or a level, as the leaderboard shows them."""

    name: str
    rating: int
    games: int  # 0 for a level
    wins: int
    person_id: str


class Leaderboard:
    """The ratings, which are kept in memory and written after each rated game."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = _File()
        self._changes: dict[str, tuple[str, RatingChange]] = {}  # each person's latest game, and its effect
        self._removed: set[str] = set()  # the ids of those whose ratings are not shown

    def load(self) -> None:
        """Read the file, if there is one. Raises `BadInput` if it is damaged, and leaves it alone."""
        if self.path.exists():
            try:
                self._file = load_file(self.path, _File, table="leaders", newest=FORMAT, limit=16 * MEGABYTE)
            except BadInput as error:
                raise BadInput(f"{error} Mend it, or move it away to start a new leaderboard.") from None

    def count(self, record: Record) -> None:
        """Rate a finished game, once, for everyone whose results in it count."""
        if not record.over or record.id in self._file.counted:
            return
        outcome, known = record.outcome(), {player.key: player for player in self._file.leaders}
        people = {
            seat: known.get(own.key) or RatedPlayer(own.key, record.names[seat], STARTING_RATING)
            for seat, own in enumerate(outcome.seats)
            if own.key
        }
        keys = [own.key for own in outcome.seats]
        # Someone whose two keys both sat here is rated for the first seat only.
        rated = [seat for seat in people if outcome.rated_results(seat) and keys.index(keys[seat]) == seat]
        if not rated:
            return
        before = {seat: RATINGS[own.level] for seat, own in enumerate(outcome.seats) if own.level} | {
            seat: player.rating for seat, player in people.items()
        }
        for seat in rated:
            player = known[people[seat].key] = people[seat]
            results = [(before[rival], result) for rival, result in outcome.rated_results(seat).items()]
            player.rating = round(updated_rating(player.rating, player.games, results, len(outcome.seats)), 1)
            player.name = record.names[seat]
            change = RatingChange(round(before[seat]), round(player.rating), player.games + 1)
            self._changes[player.key] = record.id, change
            player.games += 1
            if seat in outcome.winners:
                player.wins += 1
        self._file = _File(FORMAT, [*self._file.counted, record.id][-_IDS_KEPT:], list(known.values()))
        self._write()

    def names(self) -> dict[str, str]:
        """Return each rated person's name by their id, in the order in which they were first rated."""
        return {player.key: player.name for player in self._file.leaders}

    def follow(self, people: People) -> None:
        """Use the people's present names, and hide whoever was removed.

        Of two ratings that turn out to be one person's, the one with more games stays.
        """
        self._removed = set(people.removed_ids)
        owners = {each: person for person in people for each in (person.id, *person.former_ids)}
        kept: dict[str, RatedPlayer] = {}
        for player in self._file.leaders:
            owner = owners.get(player.key)
            present = msgspec.structs.replace(player, key=owner.id, name=owner.name) if owner else player
            if present.key not in kept or present.games > kept[present.key].games:
                kept[present.key] = present
        if list(kept.values()) != self._file.leaders:
            self._file.leaders = list(kept.values())
            self._write()

    def latest_change(self, person_id: str, record: Record) -> RatingChange | None:
        """Return what a game did to a person's rating, if it is their latest since the server started."""
        game, change = self._changes.get(person_id, ("", None))
        return change if game == record.id else None

    def _write(self) -> None:
        try:
            write_atomically(self.path, tomli_w.dumps(msgspec.to_builtins(self._file)), private=True)
        except OSError as error:
            log.warning("Cannot write %s: %s. The next game tries again.", self.path, cause(error))

    def rows(self, person_id: str) -> list[LeaderboardRow]:
        """Return the best people, the guest with this id, and the levels, from the highest rating down."""
        shown = [player for player in self._file.leaders if player.key not in self._removed]
        ranked = sorted(shown, key=lambda player: -player.rating)
        people = [
            LeaderboardRow(
                printable(player.name), round(player.rating), player.games, player.wins, player.key
            )
            for place, player in enumerate(ranked)
            if place < SHOWN or player.key == person_id
        ]
        levels = [
            LeaderboardRow(bot_label(level), rating, games=0, wins=0, person_id="")
            for level, rating in RATINGS.items()
        ]
        return sorted([*people, *levels], key=lambda row: -row.rating)
