"""Why a bot loses: the network judges its decisions, and their cost is added up by habit.

A rival's decisions are judged too. Two bots with the same blind spot hand the same chances back and forth,
which is costly on paper and loses neither a game. What loses games is the cost beyond the rival's.
"""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from math import sqrt
from typing import NamedTuple

from ai.bot import Bot
from ai.coach.advice import TRIFLE
from ai.coach.habits import Decision, Habit, habit_of, judge_game
from ai.coach.remedies import Remedy, remedies_for
from ai.factory import rule_bot
from ai.rules.bot import RuleBot, trace
from ai.specs import BotSpec
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.scoring import WIN, winners
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import percent
from tournaments.experiments.rerun import Rerun
from tournaments.experiments.trials import Trials, win_rate
from tournaments.playing import idle_bots, runner
from tournaments.playing.games import CERTAIN
from tournaments.playing.study import DealGame, play_deal
from tournaments.playing.workers import Workers
from tournaments.reports.habits import LISTED
from tournaments.results import statistics
from tournaments.results.explanation import Example, Explanation, Finding, Forfeits, Style, Trial
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions, Lineup, salt_of

GAMES = 360  # against each rival, unless the user gives another number
GAMES_WITH_SEARCH = 24  # the same, if a bot searches
# Games for a remedy, for each game that is judged against a rival: to choose it, and then to measure it.
_TO_CHOOSE, _TO_MEASURE = 3, 10
_MOST_TRIAL_DEALS = 2000  # before they are multiplied so
_CULPRITS_SHARE = 1 / 3  # of a habit's cost

# Given what is counted and how many there will be, it yields a function that adds to the count.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class Plan:
    """The games in which a bot is judged. Each rival in turn fills all the other seats."""

    bot: BotSpec
    rivals: Sequence[BotSpec]
    conditions: Conditions
    asked_for: int = 0  # games against each rival; 0 is the usual number

    @property
    def deals(self) -> int:
        """The deals against each rival."""
        searches = any(bot.playouts for bot in (self.bot, *self.rivals))
        return self.conditions.deals_for(self.asked_for or (GAMES_WITH_SEARCH if searches else GAMES))

    @property
    def games_each(self) -> int:
        """The games against each rival."""
        return self.deals * self.conditions.players

    @property
    def games(self) -> int:
        """The games against all rivals together."""
        return self.games_each * len(self.rivals)

    def lineup(self, index: int) -> Lineup:
        """The line-up against one rival. Its deals do not depend on the bot, which has the first place."""
        conditions, rival = self.conditions, self.rivals[index]
        bots = [self.bot, *[rival] * (conditions.players - 1)]
        return conditions.lineup(bots, salt_of("explain", conditions.seed, rival.name))


def explain(
    plan: Plan, workers: Workers, progress: Progress, stop: threading.Event | None = None
) -> Explanation:
    """Judge a bot's games, and try remedies for its costliest habits if it plays by weights."""
    studies = [_Judging(plan.lineup(index), index * plan.games_each) for index in range(len(plan.rivals))]
    with progress("Games", plan.games) as advance:
        totals = sum(runner.play_studies(studies, plan.deals, workers, advance, stop), _Totals())
    result = _summarise(plan, totals)
    if not plan.bot.takes_rules:
        return result
    listed, rest = result.findings[:LISTED], result.findings[LISTED:]
    return replace(result, findings=[*_with_trials(plan, listed, workers, progress, stop), *rest])


def game_again(plan: Plan, number: int) -> Rerun:
    """Play one of a plan's games again. They count from 1."""
    if not 1 <= number <= plan.games:
        raise BadInput(f"There is no game {number}. Choose from 1 to {plan.games}.")
    index, game = divmod(number - 1, plan.games_each)
    lineup, (deal, rotation) = replace(plan.lineup(index), quiet=True), divmod(game, plan.conditions.players)
    with idle_bots.seated(lineup, keep=False) as bots:
        games = list(play_deal(lineup, bots, deal))
        _, seating, played = games[rotation]
        repeats = list(play_deal(lineup, bots, deal))[rotation].played.actions == played.actions
    seated = [lineup.bots[place] for place in seating]
    remarks = [f"At move {each.moves + 1}, {seated[each.seat].name} {each.fault}" for each in played.dropouts]
    if not repeats:
        remarks.append(
            "One of these bots does not repeat its moves, so the game that was judged was another."
        )
    return Rerun(seated, played.seed, lineup.rules(), played.moves(), remarks)


# Judging


class _Key(NamedTuple):
    """Something that is counted: what, and for some counts, of which habit and which of the bot's rules."""

    what: str
    habit: Habit | None = None
    rule: int = 0


@dataclass
class _Totals:
    """What some deals showed. Chances and costs are in millionths, and wins in twelfths."""

    deals: int = 0  # that were judged
    sums: Counter[_Key] = field(default_factory=Counter)
    squares: Counter[_Key] = field(default_factory=Counter)  # of each deal's sums, for variances
    examples: dict[Habit, Example] = field(default_factory=dict)
    forfeits: dict[str, Forfeits] = field(default_factory=dict)

    def __add__(self, later: "_Totals") -> "_Totals":
        total = _Totals(self.deals + later.deals)
        for part in (self, later):
            total.sums.update(part.sums)  # `+` would drop the sums that are below zero
            total.squares.update(part.squares)
            for habit, example in part.examples.items():
                total.note_example(habit, example)
            for forfeits in part.forfeits.values():
                total.note_forfeits(forfeits)
        return total

    def note_example(self, habit: Habit, example: Example) -> None:
        """Keep a habit's costliest example; of equals, the first."""
        if habit not in self.examples or example.cost > self.examples[habit].cost:
            self.examples[habit] = example

    def note_forfeits(self, more: Forfeits) -> None:
        """Add to a bot's forfeits, and keep the first."""
        first = self.forfeits.get(more.bot)
        self.forfeits[more.bot] = first._replace(games=first.games + more.games) if first else more

    def spread(self, key: _Key) -> float:
        """Estimate the variance of a sum over the deals. One deal alone is as uncertain as it is large."""
        if self.deals < 2:
            return self.squares[key]
        return statistics.variance_of_sum(self.deals, self.sums[key], self.squares[key])


@dataclass(frozen=True)
class _Judging:
    """The study of the bot that has the first place in a line-up."""

    lineup: Lineup
    games_before: int  # in the earlier line-ups

    def play(self, bots: list[Bot], deals: range) -> _Totals:
        """Play and judge these deals. One in which any bot forfeits is not judged."""
        totals, bot = _Totals(), self.lineup.bots[0]
        with_rules = rule_bot(bot, len(bots)) if bot.rules else None
        for deal in deals:
            games = list(play_deal(self.lineup, bots, deal))
            for number, seating, played in games:
                for dropout in played.dropouts:
                    name = self.lineup.names[seating[dropout.seat]]
                    totals.note_forfeits(Forfeits(name, 1, self.games_before + number + 1, dropout.fault))
            if not any(game.played.dropouts for game in games):
                sums: Counter[_Key] = Counter()
                for game in games:
                    self._judge(game, with_rules, sums, totals)
                    _judge_rival(game, sums)
                totals.deals += 1
                totals.sums.update(sums)
                totals.squares.update({key: amount * amount for key, amount in sums.items()})
        return totals

    def _judge(
        self, game: DealGame, with_rules: RuleBot | None, sums: Counter[_Key], totals: _Totals
    ) -> None:
        """Add a game's counts to its deal's `sums`, and offer its examples to the `totals`."""
        seat, played = game.seating.index(0), game.played
        if seat in (won := winners(played.game.board.players)):
            sums[_Key("wins")] += WIN // len(won)
        for decision in judge_game(played.game.board.rules, played.seed, played.actions, seat):
            _count_style(decision, sums)
            move, view, own, better, cost = decision
            if cost < TRIFLE:
                continue
            habit, millionths = habit_of(view, own, better), round(cost * CERTAIN)
            sums[_Key("times", habit)] += 1
            sums[_Key("cost", habit)] += millionths
            sums[_Key("extra", habit)] += millionths
            if with_rules and not isinstance(own, Give):
                for rule in set(trace(with_rules, view).mattered):
                    sums[_Key("cost", habit, rule)] += millionths
            number = self.games_before + game.number + 1
            totals.note_example(habit, Example(number, move, _named(view, own), _named(view, better), cost))


def _judge_rival(game: DealGame, sums: Counter[_Key]) -> None:
    """Take what each habit cost one of the rival's seats off the bot's extra cost."""
    played, seat = game.played, game.seating.index(1)
    for _, view, own, better, cost in judge_game(played.game.board.rules, played.seed, played.actions, seat):
        if cost >= TRIFLE:
            sums[_Key("extra", habit_of(view, own, better))] -= round(cost * CERTAIN)


def _count_style(decision: Decision, sums: Counter[_Key]) -> None:
    sums[_Key("decisions")] += 1
    if not isinstance(decision.played, Give):
        sums[_Key("turns")] += 1
    for who, move in (("bot", decision.played), ("network", decision.better)):
        if isinstance(move, Capture):
            sums[_Key(f"{who} attacks")] += 1
            sums[_Key(f"{who} chances")] += round(decision.view.chance(move) * CERTAIN)


def _named(view: View, move: Action) -> str:
    if isinstance(move, Capture):
        return f"{move} at {percent(view.chance(move))}"
    return f"Give up {move.card}" if isinstance(move, Give) else "Reload"


def _summarise(plan: Plan, totals: _Totals) -> Explanation:
    sums, games = totals.sums, totals.deals * plan.conditions.players
    wins, spread = sums[_Key("wins")] / WIN, totals.spread(_Key("wins")) / WIN**2
    interval = statistics.rate_interval(wins, games, totals.deals, spread)

    def style(who: str) -> Style:
        attacks, chances = sums[_Key(f"{who} attacks")], sums[_Key(f"{who} chances")] / CERTAIN
        return Style(attacks / max(1, sums[_Key("turns")]), chances / max(1, attacks))

    findings = [_finding(habit, totals, games, plan.bot) for habit in Habit if habit in totals.examples]
    return Explanation(
        bot=plan.bot,
        rivals=plan.rivals,
        conditions=plan.conditions,
        games=plan.games,
        judged=games,
        decisions=sums[_Key("decisions")],
        wins=Measured(wins / max(1, games), *interval),
        style=style("bot"),
        networks_style=style("network"),
        findings=sorted(findings, key=lambda finding: (-(finding.clear_extra or 0.0), -finding.cost.value)),
        forfeits=list(totals.forfeits.values()),
    )


def _finding(habit: Habit, totals: _Totals, games: int, bot: BotSpec) -> Finding:
    def in_a_game(what: str) -> Measured:
        total, doubt = totals.sums[_Key(what, habit)], statistics.Z * sqrt(totals.spread(_Key(what, habit)))
        return Measured(*(figure / CERTAIN / games for figure in (total, total - doubt, total + doubt)))

    sums, cost = totals.sums, in_a_game("cost")
    by_rule = {rule: sums[_Key("cost", habit, rule)] for rule in range(1, len(bot.rules) + 1)}
    suspects = [
        rule for rule, share in by_rule.items() if share >= _CULPRITS_SHARE * sums[_Key("cost", habit)]
    ]
    return Finding(
        habit,
        times=sums[_Key("times", habit)] / games,
        cost=cost._replace(low=max(0.0, cost.low)),
        extra=in_a_game("extra"),
        example=totals.examples[habit],
        culprit=max(suspects, key=by_rule.__getitem__, default=0),
    )


# Trying remedies


def _with_trials(
    plan: Plan,
    findings: Sequence[Finding],
    workers: Workers,
    progress: Progress,
    stop: threading.Event | None,
) -> list[Finding]:
    """Give each finding the remedy that does best against the bot as it is.

    One that an earlier finding has is passed over. The remedy is then measured on fresh deals, since the best
    of several was partly lucky.
    """
    bot, players, deals = plan.bot, plan.conditions.players, min(plan.deals, _MOST_TRIAL_DEALS)
    choices = [remedies_for(finding.habit, bot, players, finding.culprit) for finding in findings]
    total = players * deals * sum(_TO_CHOOSE * len(remedies) + _TO_MEASURE for remedies in choices)
    with progress("Trying remedies", total) as advance:
        trials = Trials(plan.conditions, workers, advance, stop)

        def play(remedies: Sequence[Remedy], times: int, stage: str) -> list[Trial]:
            changed = [remedy.applied_to(bot) for remedy in remedies]
            results = trials.play(changed, [bot], times * deals, purpose="explain", stage=stage)
            return [
                Trial(remedy, win_rate(tallies), times * deals * players)
                for remedy, tallies in zip(remedies, results, strict=True)
            ]

        best: list[Remedy] = []
        for remedies in choices:
            tried = play(remedies, _TO_CHOOSE, "choose")
            best.append(max(tried, key=lambda trial: (trial.remedy not in best, trial.wins.value)).remedy)
        measured = play(best, _TO_MEASURE, "measure")
    return [replace(finding, trial=trial) for finding, trial in zip(findings, measured, strict=True)]
