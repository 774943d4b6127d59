"""One person's progress: their rating, results and streak, and their trophies, album and feats."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from ai.specs import LEVELS
from dragonwood_tui.support.files.schema import Count, Name
from dragonwood_tui.support.text import fold
from saves.feats import feats_in
from saves.outcome import TIE, WIN, Outcome, Unrated
from saves.rating import LevelResults, RatingChange, fitted_rating, nearest_level
from saves.record import Record

IDS_KEPT = 500
DAILY_ID = "daily-"  # with its date, a daily deal's id
Portrait = Literal["Knight", "Ranger", "Jester", "Explorer", "Witch", "Wizard", "Queen", "Viking"]
PORTRAITS: tuple[Portrait, ...] = get_args(Portrait)
ANYONES_PORTRAITS = 3  # the first few, which suit someone who has not chosen


@dataclass(frozen=True)
class Streak:
    """A player's run of daily deals, as it stands on one day."""

    days: int  # in the run that is still alive
    best: int
    done_today: bool


def streak_on(today: date, finished: Collection[date]) -> Streak:
    """Work out the streak from the dates of the deals that were finished.

    A run stays alive until a whole day is missed. It may end tomorrow, for someone who has travelled west.
    """
    runs: dict[int, int] = {}  # the length of the run that ends on each day
    for day in sorted(each.toordinal() for each in finished):
        runs[day] = runs.get(day - 1, 0) + 1
    alive = max(runs.get(today.toordinal() + shift, 0) for shift in (-1, 0, 1))
    return Streak(alive, max(runs.values(), default=0), done_today=today in finished)


class HeadToHead(Struct, omit_defaults=True):
    """A player's games with one rival, and in how many they finished ahead of that rival or tied."""

    games: Count = 0
    ahead: Count = 0
    tied: Count = 0
    name: str = ""  # if the rival is a person

    @property
    def behind(self) -> int:
        """The games in which the rival finished ahead."""
        return self.games - self.ahead - self.tied

    def add(self, result: float) -> None:
        """Count one more game."""
        self.games += 1
        self.ahead += result == WIN
        self.tied += result == TIE


class Caught(Struct):
    """A card in the album."""

    times: Count
    first: str  # the id of the game in which it was first caught


class Player(Struct, omit_defaults=True):
    """All that is kept about one person, apart from their notebook."""

    name: Name
    number: Annotated[int, Meta(ge=1)]  # names their notebook
    portrait: Portrait
    former_names: list[str] = []  # which their older saves still have
    friendly: bool = False  # whether they last chose friendly games
    record: dict[str, HeadToHead] = {}  # by the bot's name
    rated_games: Count = 0
    rated: list[LevelResults] = []
    counted: list[str] = []  # the ids of the latest games in those three
    dailies: list[date] = []  # the dates of the daily deals that were finished on time
    daily_begun: str = ""  # the date of the latest daily deal in which they made a move
    rivals: dict[str, HeadToHead] = {}  # by the person's id on a server, or else their folded name
    album: dict[str, Caught] = {}  # by the card's name
    collected: list[str] = []  # the ids of the latest games in those two
    trophies: dict[str, str] = {}  # for each level that they have beaten, the id of the first such game
    feats: dict[str, str] = {}  # and likewise for each feat

    def is_called(self, name: str) -> bool:
        """Whether a seat with this name is theirs."""
        return fold(name) in map(fold, [self.name, *self.former_names])

    @property
    def rating(self) -> float | None:
        """The player's rating, or None before their first rated game."""
        return fitted_rating(self.rated)

    @property
    def next_level(self) -> str:
        """The level to play next: the most even match, or with no rating the first not yet beaten."""
        if (rating := self.rating) is not None:
            return nearest_level(rating)
        return next((level for level in LEVELS if level not in self.trophies), LEVELS[-1])

    @property
    def streak(self) -> Streak:
        """The player's run of daily deals, as it stands today."""
        return streak_on(date.today(), self.dailies)

    def count(self, record: Record, seat: int) -> None:
        """Add a finished game to the results against bots, once, and to the rating if it counts for that.

        One that was played on from another has that game's id, and must not take its place.
        """
        outcome = record.outcome()
        if record.id in self.counted or outcome.friendly in (Unrated.GUIDED, Unrated.HELPED):
            return
        self.counted = [*self.counted, record.id][-IDS_KEPT:]
        by_bot = defaultdict(list)
        for rival, theirs in enumerate(record.seats):
            if (bot := theirs.bot) and not theirs.left:
                redefined = bot.name in LEVELS and not outcome.seats[rival].level
                by_bot[f"{bot.name} (custom)" if redefined else bot.name].append(outcome.result(seat, rival))
        for name, results in by_bot.items():  # a bot in several seats goes by the best of them
            self.record.setdefault(name, HeadToHead()).add(min(results))
        if rated := _rated_results(outcome):
            self.rated_games += 1
            self.rated = _totals([*self.rated, *rated])

    def collect(self, record: Record, seat: int, rivals: dict[int, str]) -> None:
        """Add what a finished game earned, rated or friendly. `rivals` names the other people, by seat."""
        outcome = record.outcome()
        if (day := record.daily) and _finished_on_time(record, day):
            self.dailies = sorted({*self.dailies, day})
        if not record.terms.guided:  # in which the lessons do the winning
            for rival, theirs in enumerate(outcome.seats):
                if theirs.level and outcome.result(seat, rival) == WIN and outcome.seats[seat].played_on:
                    self.trophies.setdefault(theirs.level, record.id)
            for feat in feats_in(record, seat):
                self.feats.setdefault(feat, record.id)
        if record.id in self.collected:
            return
        self.collected = [*self.collected, record.id][-IDS_KEPT:]
        for attack in record.attacks_by(seat):
            if attack.hit:
                self.album.setdefault(attack.action.target.name, Caught(0, record.id)).times += 1
        for rival, name in rivals.items():
            tally = self.rivals.setdefault(outcome.seats[rival].key or fold(name), HeadToHead())
            tally.name = name
            tally.add(outcome.result(seat, rival))

    def rating_change(self, record: Record) -> RatingChange | None:
        """Return what a game did to the rating, if it was rated and no game has been counted since."""
        results = _rated_results(record.outcome())
        if not results or self.counted[-1:] != [record.id] or (after := self.rating) is None:
            return None
        undone = [LevelResults(each.level, each.players, -each.results, -each.points) for each in results]
        before = fitted_rating(_totals([*self.rated, *undone]))
        return RatingChange(None if before is None else round(before), round(after), self.rated_games)


def _finished_on_time(record: Record, day: date) -> bool:
    """Whether a daily deal was finished by the next day, so that a game may run past midnight."""
    finished = date.fromtimestamp(record.saved) if record.saved else date.today()
    return (finished - day).days <= 1


def _rated_results(outcome: Outcome) -> list[LevelResults]:
    """Return the results that count for a lone person. A game between people is for a leaderboard."""
    results = {} if outcome.solo_seat is None else outcome.rated_results(outcome.solo_seat)
    players = len(outcome.seats)
    return [LevelResults(outcome.seats[rival].level, players, 1, result) for rival, result in results.items()]


def _totals(results: list[LevelResults]) -> list[LevelResults]:
    """Add up the results against each level at each size of table."""
    totals: dict[tuple[str, int], LevelResults] = {}
    for each in results:
        total = totals.setdefault((each.level, each.players), LevelResults(each.level, each.players))
        total.results += each.results
        total.points += each.points
    return list(totals.values())
