"""What the experiments share: playing versions of a bot on the same deals, totals, and a result's file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf, sqrt
from operator import add
from typing import NamedTuple, Self

from ai.specs import BotSpec
from dragonwood_tui.config.cards import changes_in
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.files.replacing import RESULT_FORMATS
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section, dump_readable
from dragonwood_tui.support.text import listed
from dragonwood_tui.support.version import VERSION
from tournaments.playing.referee import RefereedGame
from tournaments.playing.runner import Runner
from tournaments.playing.study import Scoring
from tournaments.playing.tally import Tally
from tournaments.results import statistics
from tournaments.results.statistics import Measured, Stratum
from tournaments.scheduling.schedule import Conditions, Lineup, salt_of

FORMAT = RESULT_FORMATS["experiment"]
DIGITS = 4  # the decimals to which a rate is written

_SECTIONS = (
    Section("experiment", "What was played."),
    Section("experiment.bots", "Each bot's settings.", fold_long_tables=True),
)


@dataclass(frozen=True)
class Results:
    """How one version of a bot fared."""

    tallies: list[Tally]  # against each rival
    wins: list[int]  # in each of all those deals, in twelfths

    def __add__(self, later: "Results") -> "Results":
        return Results(list(map(add, self.tallies, later.tallies)), self.wins + later.wins)

    @property
    def games(self) -> int:
        """The games against all rivals together."""
        return sum(tally.games for tally in self.tallies)

    @property
    def win_rate(self) -> Measured:
        """Its share of the wins in those games."""
        return win_rate(self.tallies)

    def gain_over(self, other: "Results") -> Measured:
        """How much higher its win rate is than that of a version that played the same deals.

        Like `told_apart`, it allows for rare deals not yet seen.
        """
        gains = [own - theirs for own, theirs in zip(self.wins, other.wins, strict=True)]
        deals, total, whole = len(gains), sum(gains), WIN * self.games
        variance = (sum(gain * gain for gain in gains) - total * total / deals) / whole**2
        mean, doubt = total / whole, statistics.Z * sqrt(variance + (statistics.Z / deals) ** 2)
        return Measured(mean, max(-1.0, mean - doubt), min(1.0, mean + doubt))


@dataclass(frozen=True)
class Contest:
    """A bot, and the rivals that it is studied against. Each rival in turn fills all the other seats."""

    bot: BotSpec
    rivals: Sequence[BotSpec]
    conditions: Conditions

    def __str__(self) -> str:
        return f"{self.bot.name} against {listed(rival.name for rival in self.rivals)}"

    def games_in(self, deals: int) -> int:
        """Count the games in which one bot plays this many deals against every rival."""
        return deals * self.conditions.players * len(self.rivals)

    def lineup(self, version: BotSpec, rival: BotSpec, salt: int) -> Lineup:
        """Return a line-up in which a version of the bot has the first place."""
        others = self.conditions.players - 1
        return self.conditions.lineup([version, *[rival] * others], salt, sides=(1, *[0] * others))

    def play(
        self, runner: Runner, versions: Sequence[BotSpec], deals: int, purpose: str, stage: object
    ) -> list[Results]:
        """Play each version of the bot against each rival.

        The deals depend on the seed, the `purpose`, the `stage` and the rival's name, so every version gets
        the same ones and their luck cancels.
        """
        studies = [
            Scoring(self.lineup(version, rival, salt_of(purpose, self.conditions.seed, stage, rival.name)))
            for version in versions
            for rival in self.rivals
        ]
        totals, rivals = runner.totals(studies, deals), len(self.rivals)
        return [
            Results([scores.tally for scores in own], [wins for scores in own for wins in scores.leads])
            for own in (totals[start : start + rivals] for start in range(0, len(totals), rivals))
        ]


def in_points(gain: Measured) -> str:
    """Write a gain in win rate like "+3.1 points (+1.9 to +4.3)"."""
    value, low, high = (f"{round(100 * figure, 1) + 0.0:+.1f}" for figure in gain)
    return f"{value} points ({low} to {high})"


def win_rate(tallies: Sequence[Tally]) -> Measured:
    """The win rate of the bot that has the first place in these tallies."""
    return statistics.win_rate([Stratum.of(tally, range(len(tally.entrants)), 0) for tally in tallies])


class Counts:
    """The base of a dataclass of a study's totals, which add up field by field."""

    def __add__(self, later: Self) -> Self:
        return type(self)(*map(add, vars(self).values(), vars(later).values()))


@dataclass
class Wins(Counts):
    """One player's wins, in twelfths."""

    deals: int = 0
    games: int = 0
    total: int = 0
    squares: int = 0  # the sum of each deal's wins squared

    def count_deal(self, games: Iterable[tuple[RefereedGame, int]]) -> None:
        """Count the games of one deal, each with the player's seat in it."""
        wins = 0
        for played, seat in games:
            winners = played.game.winners()
            wins += WIN // len(winners) if seat in winners else 0
            self.games += 1
        self.deals += 1
        self.total += wins
        self.squares += wins * wins

    @property
    def rate(self) -> Measured:
        """The share of the games that it won."""
        deals, wins = self.deals, self.total / WIN
        variance = statistics.variance_of_sum(deals, self.total, self.squares) / WIN**2 if deals > 1 else inf
        low, high = statistics.rate_interval(wins, self.games, deals, variance)
        return Measured(wins / max(1, self.games), low, high)


class ResultFile(NamedTuple):
    """What an experiment's file holds. Nothing in it may depend on the machine or on `--jobs`."""

    kind: str  # the command, such as "sweep"
    contest: Contest
    about: Toml  # more keys for `[experiment]`, such as the number of games
    results: Toml  # its own tables
    sections: Sequence[Section]  # the order of those tables, and a comment for each

    def text(self, header: Sequence[str]) -> str:
        """Return the file's text, which opens with the `header` lines as a comment."""
        bot, rivals, conditions = self.contest.bot, self.contest.rivals, self.contest.conditions
        about = {
            "kind": self.kind,
            "version": VERSION,
            "players": conditions.players,
            "seed": conditions.seed,
            "variants": list(conditions.variants),
            **({"cards": changes} if (changes := changes_in(conditions.deck)) else {}),
            "bot": bot.name,
            **({"against": [rival.name for rival in rivals]} if rivals else {}),
            **self.about,
            "bots": {each.name: each.table() for each in (bot, *rivals)},
        }
        data = {"format": FORMAT, **self.results, "experiment": about}
        return dump_readable(data, header, [*self.sections, *_SECTIONS])


def figure_keys(key: str, figure: Measured) -> Toml:
    """Return a figure under this key, and its interval under KEY_interval."""
    value, low, high = (round(each, DIGITS) for each in figure)
    return {key: value, f"{key}_interval": [low, high]}
