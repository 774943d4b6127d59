"""What `tournament explain` found about a bot, and how `--out` writes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ai.coach.habits import Habit
from ai.coach.remedies import CURES, Remedy
from ai.specs import BotSpec
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section
from tournaments.results.experiment_file import DIGITS, Experiment, figure_keys
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions

_SECTIONS = (
    Section("habits", "cost is the winning chance given away in a game, and extra is that less a rival's."),
    Section("play", "How the bot played. Rates are from 0 to 1, and intervals are at 95%."),
    Section("forfeits", "Each faulty bot's forfeits, and the first. A deal with any is not judged."),
)


class Example(NamedTuple):
    """A decision that shows a habit."""

    game: int  # from 1, through the rivals in turn
    move: int  # from 1
    played: str
    better: str
    cost: float


class Trial(NamedTuple):
    """A remedy, and how the bot fared with it against the bot as it is."""

    remedy: Remedy
    wins: Measured
    games: int


@dataclass(frozen=True)
class Finding:
    """One habit of a bot."""

    habit: Habit
    times: float  # in a game
    cost: Measured  # the winning chance that it gives away in a game
    extra: Measured  # that cost, less what the same habit costs a rival
    example: Example  # the costliest
    culprit: int = 0  # the number of the bot's rule that is behind much of it, or 0
    trial: Trial | None = None  # of the best remedy, if any was tried

    @property
    def clear_extra(self) -> float | None:
        """How much more it costs the bot than a rival, or None unless the games show that it costs more."""
        return self.extra.value if self.extra.low > 0 else None


class Style(NamedTuple):
    """How often a player attacks on its turn, and at what mean odds."""

    attack_rate: float
    mean_chance: float


class Forfeits(NamedTuple):
    """How many games a bot forfeited, and the first of them."""

    bot: str
    games: int
    game: int
    fault: str


@dataclass(frozen=True)
class Explanation:
    """How a bot plays, and what its habits cost. The means cover the games that were `judged`."""

    bot: BotSpec
    rivals: Sequence[BotSpec]
    conditions: Conditions
    games: int
    judged: int
    decisions: int
    wins: Measured
    style: Style
    networks_style: Style  # in the same positions
    findings: Sequence[Finding]  # by `clear_extra`, and then by cost
    forfeits: Sequence[Forfeits]


def experiment_of(result: Explanation) -> Experiment:
    """Return an explanation as `--out` writes it."""
    play = {
        "judged": result.judged,
        "decisions": result.decisions,
        **figure_keys("win_rate", result.wins),
        **_style(result.style),
        "network": _style(result.networks_style),
    }
    results: Toml = {"habits": [_habit(finding) for finding in result.findings], "play": play}
    if result.forfeits:
        results["forfeits"] = [each._asdict() for each in result.forfeits]
    rivals = [rival.name for rival in result.rivals]
    about = {"bot": result.bot.name, "against": rivals, "games": result.games}
    return Experiment("explain", result.conditions, [result.bot, *result.rivals], about, results, _SECTIONS)


def _habit(finding: Finding) -> Toml:
    table = {
        "habit": finding.habit.name.lower(),
        "about": finding.habit.value,
        "times": round(finding.times, DIGITS),
        **figure_keys("cost", finding.cost),
        **figure_keys("extra", finding.extra),
        "advice": CURES[finding.habit].advice,
        "example": finding.example._asdict() | {"cost": round(finding.example.cost, DIGITS)},
    }
    if finding.trial:
        remedy, wins, games = finding.trial
        change = {
            "add_rule": remedy.rule and remedy.rule.table(),
            "remove_rule": remedy.without,
            "weights": remedy.weights,
        }
        table["remedy"] = {key: value for key, value in change.items() if value}
        table["trial"] = {"games": games, **figure_keys("win_rate", wins)}
    return table


def _style(style: Style) -> Toml:
    return {key: round(value, DIGITS) for key, value in style._asdict().items()}
