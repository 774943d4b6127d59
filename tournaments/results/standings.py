"""The format of the standings file, which is also a run's checkpoint. `tournaments.store` opens one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from ai import specs
from ai.external.code import checksum
from dragonwood_tui.config.cards import CardChanges, changed_deck, changes_in
from dragonwood_tui.config.printing import describe_differences, differences
from dragonwood_tui.config.settings import GameTimeLimit, Players, TimeLimit, variants_named
from dragonwood_tui.support.files.replacing import RESULT_FORMATS
from dragonwood_tui.support.files.schema import Count, Name, Toml, pick
from dragonwood_tui.support.files.toml_layout import Section, dump_readable
from dragonwood_tui.support.text import listed
from dragonwood_tui.support.version import VERSION
from tournaments.playing.tally import Amount, Thinking
from tournaments.scheduling.comparison import Comparison
from tournaments.scheduling.schedule import Conditions, Schedule, Stage
from tournaments.scheduling.sequential import Verdict

FORMAT = RESULT_FORMATS["standings"]
_FROZEN = ("tuned", "blank")  # the bots of weights that no release will change
_MOST_SETTINGS = 6  # that are named in how one bot differs from another
_ONLY_IF_SET = {"faults", "left_out", "comparison", "begun_by", "traceback", "earlier", "chosen"}
_ONLY_IF_SET |= {"config", "games_out", "remarks"}
_ONLY_IF_SET |= {"checksums", "modules", "game_time_limit", "lineups", "margin", "differences", "cards"}

# The parts of the file after `format`, in order: the results first, and what they rest on last.
_SECTIONS = (
    Section("comparison", "The verdict. difference is the new bot's win rate less the old one's."),
    Section("standings", "Each bot's results, best first. Rates are from 0 to 1, and intervals are at 95%."),
    Section("faults", "The first game that each faulty bot forfeited."),
    Section("left_out", "The entries that did not load, and so did not play."),
    Section("tournament", "What was played, how each seat fared, and how the games ended."),
    Section("run", "How this run went, with times in seconds. Only this differs when it is played again."),
    Section(
        "tournament.bots",
        "Each bot, as what it changes in one that never changes. seats.N holds weights for N players.",
        fold_long_tables=True,
    ),
    Section("matches", "Each line-up's wins, in the order of its bots. --resume and --extend read totals."),
)

Rate = Annotated[float, Meta(ge=0, le=1)]
Interval = Annotated[list[Rate], Meta(min_length=2, max_length=2)]
Difference = Annotated[float, Meta(ge=-1, le=1)]
Leads = list[tuple[int, int]]  # each lead, and how many deals gave it


class Settings(Struct, kw_only=True):
    """The record of a schedule, which is enough to run the tournament again."""

    version: str = ""
    players: Players
    seed: Count
    games_per_lineup: Count = 0
    variants: list[str] = []
    cards: CardChanges = {}
    time_limit: TimeLimit = 2.0
    game_time_limit: GameTimeLimit = 0.0
    lineups: Count = 0  # a balanced choice of this many; 0 is all
    chosen: list[list[Count]] = []  # in place of that choice: see `Schedule`
    margin: Rate = 0.0  # above 0 in a comparison
    entrants: list[Name] = []
    checksums: dict[str, str] = {}  # of the files of users' classes
    modules: dict[str, dict[str, str]] = {}  # the checksums of users' bots' other files, where they are known
    differences: dict[str, list[str]] = {}  # sentences on how each bot differs from the one that it extends
    bots: Toml = {}

    @classmethod
    def of(cls, schedule: Schedule) -> "Settings":
        """Record a schedule. The files of users' bots are known only if their code is loaded."""
        bots, conditions = schedule.entrants, schedule.conditions
        loaded = {bot.name: bot.code for bot in bots if bot.code and bot.code.folder}
        return cls(
            version=VERSION,
            players=schedule.players,
            seed=conditions.seed,
            games_per_lineup=schedule.games_per_lineup,
            variants=list(conditions.variants),
            cards=changes_in(conditions.deck),
            time_limit=conditions.time_limit,
            game_time_limit=conditions.game_time_limit,
            lineups=schedule.most_lineups,
            chosen=[list(group) for group in schedule.chosen],
            margin=schedule.margin if isinstance(schedule, Comparison) else 0.0,
            modules={name: code.modules for name, code in loaded.items()},
            entrants=[bot.name for bot in bots],
            checksums={name: checksum(code.source) for name, code in loaded.items() if code.file},
            differences={bot.name: own for bot in bots if (own := _differences(bot, schedule.players))},
            bots={bot.name: _recorded(bot) for bot in bots},
        )

    @property
    def is_comparison(self) -> bool:
        """Whether these are the settings of a comparison, and not of a round robin or a match."""
        return self.margin > 0

    def conditions(self) -> Conditions:
        """Rebuild the conditions that `of` recorded."""
        variants, deck = tuple(variants_named(self.variants)), changed_deck(self.cards)
        return Conditions(self.players, self.seed, variants, self.time_limit, self.game_time_limit, deck)

    def schedule(self, earlier: Sequence[Stage] = ()) -> Schedule:
        """Rebuild the schedule that `of` recorded. Users' bots have no code: see `resuming.runnable`."""
        bots = {name: specs.from_table(name, table) for name, table in self.bots.items()}
        entrants = tuple(bots[pick(name, bots, "table of settings for the bot")] for name in self.entrants)
        conditions = self.conditions()
        if self.is_comparison:
            return Comparison(entrants, conditions, self.games_per_lineup, margin=self.margin)
        chosen = tuple(map(tuple, self.chosen))
        return Schedule(
            entrants, conditions, self.games_per_lineup, self.lineups, chosen=chosen, earlier=tuple(earlier)
        )


def _recorded(bot: specs.BotSpec) -> Toml:
    """Write a bot as its changes to the nearest frozen one, so that it means the same in every release."""
    whole = bot.table()
    if not bot.weights:
        return whole
    about = {"about": bot.about} if bot.about else {}
    bases = [base for name, base in specs.built_in().items() if name in _FROZEN]
    tables = [{"extends": base.name, **about, **differences(replace(bot, base=base))} for base in bases]
    exact = [table for table in tables if specs.from_table(bot.name, table).table() == whole]
    return min([*exact, whole], key=lambda table: len(str(table)))


def _differences(bot: specs.BotSpec, players: int) -> list[str]:
    """Say which bot this one extends and with what settings, and then its own rules, a sentence each."""
    if bot.base is None or bot.name in specs.YARDSTICKS:
        return []
    settings, rules = describe_differences(bot, players)
    if len(settings) > _MOST_SETTINGS:
        settings[_MOST_SETTINGS - 1 :] = [f"{len(settings) - _MOST_SETTINGS + 1} more settings"]
    if bot.base.rules and bot.rules[len(rules) :] != bot.base.rules:
        settings.append("these rules in place of its own" if rules else "no rules")
    elif rules:
        settings.append("these rules" if rules[1:] else "this rule")
    if not settings:
        return [] if bot.base.name == bot.name else [f"Plays as {bot.base.name} does."]
    return [f"Extends {bot.base.name}, with {listed(settings)}{':' if rules else '.'}", *rules]


class Endings(Struct):
    """How many games ended in each way."""

    dragons: Count = 0
    deck: Count = 0
    forfeit: Count = 0


class TournamentInfo(Settings, kw_only=True):
    """The `[tournament]` table: the settings, and the totals over all games."""

    games: Count
    turns: Count
    complete: bool
    contenders: list[Name] = []  # the bots that may be the best. One alone leads by more than luck.
    seat_win_rates: list[Rate] = []
    seat_win_rate_intervals: list[Interval] = []
    endings: Endings = msgspec.field(default_factory=Endings)


class Style(Struct):
    """How a bot plays: its means for one game, and the share of its attempts that succeeded."""

    attempts: Amount = 0.0
    hit_rate: Rate = 0.0
    creatures: Amount = 0.0
    enhancements: Amount = 0.0
    dragons: Amount = 0.0


class Attacks(Struct):
    """The share of a bot's attempts that were of each kind, and their mean chance to hit."""

    strike: Rate
    stomp: Rate
    scream: Rate
    spell: Rate
    mean_chance: Rate


class Standing(Struct, kw_only=True):
    """One bot's results, over all its line-ups."""

    rank: Count
    bot: Name
    games: Count
    wins: Amount
    win_rate: Rate
    win_rate_interval: Interval
    # The win rate to expect against the whole field, if bots have met unequal parts of it.
    expected_win_rate: Rate | None = None
    expected_win_rate_interval: Interval | None = None
    mean_score: Amount
    rating: float
    # None if the line-ups do not link all the bots.
    rating_interval: Annotated[list[float], Meta(min_length=2, max_length=2)] | None = None
    too_close_to_next: bool = False
    forfeits: Count = 0
    scored: Count = 0  # the games behind `mean_score` and `style`
    seat_win_rates: list[Rate] = []
    seat_win_rate_intervals: list[Interval] = []
    style: Style = msgspec.field(default_factory=Style)
    # A bot has neither of these if it made no attempt, or if they were not counted in all its games.
    attacks: Attacks | None = None
    bonus_rate: Rate | None = None  # how often it won the creature bonus, alone or shared
    head_to_head: dict[str, Rate] = {}  # its share of the games that it or this rival won, when they met
    finished_ahead: dict[str, Rate] | None = None  # at three or four seats, whoever won


class Match(Struct):
    """One line-up's results."""

    bots: list[Name]
    games: Count
    wins: list[Amount]
    totals: str = ""  # `Tally.as_text`. Without them, its games must be played again for the run to go on.


class FirstFault(Struct):
    """The first game that a bot forfeited, with the moves that led to it."""

    bot: Name
    game: Count
    fault: str
    replay: str
    moves: list[str]
    traceback: str = ""


class LeftOut(Struct):
    """An entry that did not load."""

    bot: Name
    reason: str


class Compared(Struct, kw_only=True):
    """The result of a comparison."""

    new: Name
    old: Name
    verdict: Verdict
    difference: Difference  # NEW's win rate, less OLD's
    interval: Annotated[list[Difference], Meta(min_length=2, max_length=2)]
    margin: Rate
    win_rates: Interval  # NEW's and OLD's
    more_games: Count = 0  # about how many an undecided one needs
    leads: Leads = []


class RunInfo(Struct):
    """The `[run]` table: everything that may differ between two runs of one schedule."""

    seconds: Amount = 0.0
    compiled: bool = False
    jobs: Count = 0
    config: str = ""  # the file that was in force
    games_out: str = ""  # the file of its rows, from this file's folder
    remarks: list[str] = []  # for whoever goes on with it or replays its games
    begun_by: str = ""  # the version that played the first games, if it is another
    thinking: dict[str, Thinking] = {}
    earlier: list[Stage] = []  # what it was before each extension, from which its games keep their numbers


class Standings(Struct):
    """A whole standings file."""

    format: Annotated[int, Meta(ge=1)]
    tournament: TournamentInfo
    standings: list[Standing]
    matches: list[Match] = []
    faults: list[FirstFault] = []
    run: RunInfo = msgspec.field(default_factory=RunInfo)
    left_out: list[LeftOut] = []
    comparison: Compared | None = None

    def schedule(self) -> Schedule:
        """Rebuild the run's schedule, with the numbers that its games were given."""
        return self.tournament.schedule(self.run.earlier)


def tables_of(standings: Standings) -> Toml:
    """The tables of a standings file, without the keys that do not apply."""
    data: Toml = msgspec.to_builtins(standings)
    for table in (data, data["tournament"], data["run"], *data["faults"]):
        for key in _ONLY_IF_SET.intersection(table):
            if not table[key]:
                del table[key]
    data["standings"] = [{k: v for k, v in row.items() if v is not None} for row in data["standings"]]
    return data


def dump_standings(standings: Standings, header: Sequence[str] = ()) -> str:
    """The text of a standings file, which opens with the `header` lines as a comment."""
    return dump_readable(tables_of(standings), header, _SECTIONS)
