"""What the experiments share: playing versions of a bot on the same deals, and the file of a result."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, pvariance
from typing import NamedTuple

from msgspec import Struct

from ai.specs import BotSpec
from dragonwood_tui.config.cards import changes_in
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.files.replacing import RESULT_FORMATS
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section, dump_readable
from dragonwood_tui.support.version import VERSION
from tournaments.playing.runner import Runner
from tournaments.playing.study import Scores, Scoring
from tournaments.playing.tally import Tally
from tournaments.results import statistics
from tournaments.results.statistics import Measured, Stratum
from tournaments.scheduling.schedule import Conditions, salt_of

FORMAT = RESULT_FORMATS["experiment"]
DIGITS = 4  # the decimals to which a rate is written

_SECTIONS = (
    Section("experiment", "What was played."),
    Section("experiment.bots", "Each bot's settings.", fold_long_tables=True),
)


def play_versions(
    runner: Runner,
    conditions: Conditions,
    versions: Sequence[BotSpec],
    rivals: Sequence[BotSpec],
    deals: int,
    *,
    purpose: str,
    stage: object,
) -> list[list[Tally]]:
    """Play each version against each rival, and return the tallies by version and then by rival.

    The version has the first place, and the rival fills all the others. The deals depend on the seed, the
    `purpose`, the `stage` and the rival's name, so every version gets the same ones and their luck cancels.
    """
    results = _scores(runner, conditions, versions, rivals, deals, purpose, stage)
    return [[scores.tally for scores in by_rival] for by_rival in results]


class Change(NamedTuple):
    """How a bot fared against each rival before a change and after it, and what its win rate gained."""

    before: list[Tally]
    after: list[Tally]
    gain: Measured


def measure_changes(
    runner: Runner,
    conditions: Conditions,
    bot: BotSpec,
    versions: Sequence[BotSpec],
    rivals: Sequence[BotSpec],
    deals: int,
    *,
    purpose: str,
    stage: object,
) -> list[Change]:
    """Play a bot and other versions of it as `play_versions` does, and compare each with it deal by deal."""
    before, *others = _scores(runner, conditions, [bot, *versions], rivals, deals, purpose, stage)
    old_tallies, changes = [scores.tally for scores in before], []
    for after in others:
        gains = [
            new - old
            for was, now in zip(before, after, strict=True)
            for old, new in zip(was.leads, now.leads, strict=True)
        ]
        changes.append(
            Change(
                old_tallies,
                [scores.tally for scores in after],
                _mean([gain / WIN / conditions.players for gain in gains]),
            )
        )
    return changes


def _mean(gains: Sequence[float]) -> Measured:
    """The mean of the deals' gains in win rate. Like `told_apart`, it allows for rare deals not yet seen."""
    mean, deals = fmean(gains), len(gains)
    doubt = statistics.Z * sqrt(pvariance(gains, mean) / deals + (statistics.Z / deals) ** 2)
    return Measured(mean, max(-1.0, mean - doubt), min(1.0, mean + doubt))


def _scores(
    runner: Runner,
    conditions: Conditions,
    versions: Sequence[BotSpec],
    rivals: Sequence[BotSpec],
    deals: int,
    purpose: str,
    stage: object,
) -> list[list[Scores]]:
    """Play the games of `play_versions`. The `leads` are the version's wins in each deal."""
    others, salts = conditions.players - 1, [salt_of(purpose, conditions.seed, stage, r.name) for r in rivals]
    studies = [
        Scoring(conditions.lineup([bot, *[rival] * others], salt, sides=(1, *[0] * others)))
        for bot in versions
        for rival, salt in zip(rivals, salts, strict=True)
    ]
    totals = runner.totals(studies, deals)
    return [totals[start : start + len(rivals)] for start in range(0, len(totals), len(rivals))]


def in_points(gain: Measured) -> str:
    """Write a gain in win rate like "+3.1 points (+1.9 to +4.3)"."""
    value, low, high = (f"{round(100 * figure, 1) + 0.0:+.1f}" for figure in gain)
    return f"{value} points ({low} to {high})"


def win_rate(tallies: Sequence[Tally]) -> Measured:
    """The win rate of the bot that has the first place in these tallies."""
    return statistics.win_rate([Stratum.of(tally, range(len(tally.entrants)), 0) for tally in tallies])


class ResultFile(Struct, frozen=True):
    """What an experiment's file holds. Nothing in it may depend on the machine or on `--jobs`."""

    kind: str  # the command, such as "sweep"
    conditions: Conditions
    bots: Sequence[BotSpec]
    about: Toml  # more keys for `[experiment]`, such as the number of games
    results: Toml  # its own tables
    sections: Sequence[Section]  # the order of those tables, and a comment for each


def figure_keys(key: str, figure: Measured) -> Toml:
    """Return a figure under this key, and its interval under KEY_interval."""
    value, low, high = (round(each, DIGITS) for each in figure)
    return {key: value, f"{key}_interval": [low, high]}


def dump_experiment(experiment: ResultFile, header: Sequence[str]) -> str:
    """Return the text of an experiment's file, which opens with the `header` lines as a comment."""
    conditions = experiment.conditions
    about = {
        "kind": experiment.kind,
        "version": VERSION,
        "players": conditions.players,
        "seed": conditions.seed,
        "variants": list(conditions.variants),
        **({"cards": changes} if (changes := changes_in(conditions.deck)) else {}),
        **experiment.about,
        "bots": {bot.name: bot.table() for bot in experiment.bots},
    }
    data = {"format": FORMAT, **experiment.results, "experiment": about}
    return dump_readable(data, header, [*experiment.sections, *_SECTIONS])
