"""A server's leaderboard: an Elo rating for each person. The levels' ratings never move."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from ai.specs import RATINGS
from dragonwood_tui.ssh import log
from dragonwood_tui.ssh.people import People
from dragonwood_tui.support.errors import BadInput, Problem
from dragonwood_tui.support.files.formats import TomlFile
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Count
from dragonwood_tui.support.text import printable
from dragonwood_tui.words.cast import bot_label
from saves.rating import RatingChange, updated_rating
from saves.record import Record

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


class Ratings(Struct):
    """The contents of leaderboard.toml."""

    format: int = FORMAT
    counted: list[str] = []  # the ids of the latest games
    leaders: list[RatedPlayer] = []


def ratings_file(folder: Path) -> TomlFile[Ratings]:
    """Return the leaderboard.toml of a data folder."""
    path = folder / "leaderboard.toml"
    return TomlFile(path, Ratings, table="leaders", newest=FORMAT, limit=16 * MEGABYTE, private=True)


class Leaderboard:
    """The ratings, which are kept in memory and written after each rated game."""

    def __init__(self, folder: Path, people: People) -> None:
        self.file = ratings_file(folder)
        self.people = people
        self._ratings = Ratings()
        self._changes: dict[str, tuple[str, RatingChange]] = {}  # each person's latest game, and its effect

    def load(self) -> None:
        """Read the file, if there is one. Raises `BadInput` if it is damaged, and leaves it alone."""
        try:
            self._ratings = self.file.load()
        except BadInput as error:
            raise BadInput(f"{error} Mend it, or move it away to start a new leaderboard.") from None

    def count(self, record: Record) -> None:
        """Rate a finished game, once, for everyone whose results in it count."""
        if not record.over or record.id in self._ratings.counted:
            return
        outcome, known = record.outcome(), {player.key: player for player in self._ratings.leaders}
        people = {
            seat: known.get(own.key) or RatedPlayer(own.key, record.names[seat], STARTING_RATING)
            for seat, own in enumerate(outcome.seats)
            if own.key
        }
        rated = [seat for seat in people if outcome.rated_results(seat)]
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
        self._ratings.counted = [*self._ratings.counted, record.id][-_IDS_KEPT:]
        self._ratings.leaders = list(known.values())
        try:
            self.file.write(self._ratings)
        except Problem as error:
            log.warning("%s The next game tries again.", error)

    def latest_change(self, person_id: str, record: Record) -> RatingChange | None:
        """Return what a game did to a person's rating, if it is their latest since the server started."""
        game, change = self._changes.get(person_id, ("", None))
        return change if game == record.id else None

    def rows(self, person_id: str) -> list[RatedPlayer]:
        """Return the best people, the guest with this id, and the levels, which have no games. Best first."""
        names = {person.id: person.name for person in self.people}
        shown = [player for player in self._ratings.leaders if player.key not in self.people.data.removed_ids]
        ranked = sorted(shown, key=lambda player: -player.rating)
        people = [
            replace(each, name=printable(names.get(each.key, each.name)), rating=round(each.rating))
            for place, each in enumerate(ranked)
            if place < SHOWN or each.key == person_id
        ]
        levels = [RatedPlayer("", bot_label(level), rating) for level, rating in RATINGS.items()]
        return sorted([*people, *levels], key=lambda row: -row.rating)
