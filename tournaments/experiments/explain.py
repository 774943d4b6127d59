"""`tournament explain`: the network judges a bot's decisions, and their cost is added up by habit.

A rival's decisions are judged too. Two bots with the same blind spot hand the same chances back and forth,
which is costly on paper and loses neither a game. What loses games is the cost beyond the rival's.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import ceil, sqrt
from typing import NamedTuple

from ai.coach.habits import Decision, Habit, judge_game
from ai.coach.remedies import CURES, Remedy, remedies_for
from ai.factory import rule_bot
from ai.rules.bot import RuleBot, trace
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.config.printing import inline_table
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import listed, percent, plural
from tournaments.experiments.common import (
    DIGITS,
    Contest,
    Counts,
    ResultFile,
    Results,
    Wins,
    figure_keys,
    in_points,
)
from tournaments.experiments.replay import Replay, replay
from tournaments.playing.games import CERTAIN
from tournaments.playing.referee import Referee, RefereedGame
from tournaments.playing.runner import Runner
from tournaments.reports.model import (
    Column,
    Description,
    Fault,
    Report,
    Row,
    Section,
    Table,
    decimal,
    hundredths,
    rate_range,
)
from tournaments.results import statistics
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Lineup, check_game_count, salt_of

GAMES = 360  # against each rival, unless the user gives another number
GAMES_WITH_SEARCH = 24  # the same, if a bot searches
# Remedies are tried in rounds. A round has as many games for each as were judged, up to a limit.
# Those that choose have half as many, so that a poor remedy drops out sooner.
_MOST_ROUND_DEALS = 2000
_ROUNDS_TO_CHOOSE, _ROUNDS_TO_MEASURE = 4, 12  # at most
_BEYOND_DOUBT = 3  # the standard errors of a gain that needs no further rounds
_CULPRITS_SHARE = 1 / 3  # of a habit's cost
LISTED = 4  # habits that a report tells of, and for which remedies are tried


@dataclass(frozen=True)
class Plan(Contest):
    """The games in which a bot is judged."""

    asked_for: int = 0  # games against each rival; 0 is the usual number

    @property
    def deals(self) -> int:
        """The deals against each rival."""
        searches = any(bot.playouts for bot in (self.bot, *self.rivals))
        return self.conditions.deals_for(self.asked_for or (GAMES_WITH_SEARCH if searches else GAMES))

    @property
    def games(self) -> int:
        """The games against all rivals together."""
        return self.games_in(self.deals)

    def against(self, rival: BotSpec) -> Lineup:
        """The line-up against one rival. Its deals do not depend on the bot."""
        return self.lineup(self.bot, rival, salt_of("explain", self.conditions.seed, rival.name))


class Example(NamedTuple):
    """A decision that shows a habit."""

    game: int  # from 1, through the rivals in turn
    move: int  # from 1
    played: str
    better: str
    cost: float


class RemedyTrial(NamedTuple):
    """A remedy, and how the bot fared with it against the rivals."""

    remedy: Remedy
    wins: Measured
    gain: Measured  # over the bot as it is, on the same deals
    games: int

    @property
    def error(self) -> float:
        """The standard error of the gain."""
        return (self.gain.high - self.gain.low) / 2 / statistics.Z


@dataclass(frozen=True)
class Finding:
    """One habit of a bot."""

    habit: Habit
    times: float  # in a game
    cost: Measured  # the winning chance that it gives away in a game
    extra: Measured  # that cost, less what the same habit costs a rival
    example: Example  # the costliest
    trial: RemedyTrial | None = None  # of the best remedy, if it helped

    @property
    def clear_extra(self) -> float | None:
        """How much more it costs the bot than a rival, or None unless the games show that it costs more."""
        return self.extra.value if self.extra.low > 0 else None


@dataclass(frozen=True)
class Explanation:
    """How a bot plays, and what its habits cost."""

    plan: Plan
    totals: "_Totals"
    findings: Sequence[Finding]  # by `clear_extra`, and then by cost


def explain(plan: Plan, runner: Runner) -> Explanation:
    """Judge a bot's games, and try remedies for its costliest habits if it can use rules."""
    check_game_count(plan.games)
    games_each = plan.games // len(plan.rivals)
    studies = [_Judging(plan.against(rival), index * games_each) for index, rival in enumerate(plan.rivals)]
    with runner.counting("Games", plan.games):
        totals = sum(runner.totals(studies, plan.deals), _Totals())
    findings = [totals.finding(habit) for habit in Habit if habit in totals.examples]
    findings.sort(key=lambda finding: (-(finding.clear_extra or 0.0), -finding.cost.value))
    if plan.bot.takes_rules:
        seats, habits = plan.conditions.players, [each.habit for each in findings[:LISTED]]
        choices = {habit: remedies_for(habit, plan.bot, seats, totals.culprit(habit)) for habit in habits}
        trials = _helpful(plan, runner, _most_promising(plan, runner, choices))
        findings = [replace(finding, trial=trials.get(finding.habit)) for finding in findings]
    return Explanation(plan, totals, findings)


def game_again(plan: Plan, number: int) -> Replay:
    """Play one of a plan's games again. They count from 1."""
    if not 1 <= number <= plan.games:
        raise BadInput(f"There is no game {number}. Choose from 1 to {plan.games}.")
    index, game = divmod(number - 1, plan.games // len(plan.rivals))
    return replay(plan.against(plan.rivals[index]), game)


# Judging


@dataclass
class _Style(Counts):
    """How often a player attacks on its turn, and at what odds."""

    turns: int = 0
    attacks: int = 0
    chances: int = 0  # of those attacks, in millionths

    def count(self, view: View, move: Action) -> None:
        """Count one decision."""
        self.turns += not isinstance(move, Give)
        if isinstance(move, Capture):
            self.attacks += 1
            self.chances += round(view.chance(move) * CERTAIN)

    @property
    def attack_rate(self) -> float:
        return self.attacks / max(1, self.turns)

    @property
    def mean_chance(self) -> float:
        return self.chances / CERTAIN / max(1, self.attacks)


class _Examples(dict[Habit, Example]):
    """Each habit's costliest example; of equals, the first."""

    def beaten_by(self, habit: Habit, cost: float) -> bool:
        return habit not in self or cost > self[habit].cost

    def __add__(self, later: "_Examples") -> "_Examples":
        return _Examples(
            self | {habit: new for habit, new in later.items() if self.beaten_by(habit, new.cost)}
        )


class _Forfeit(NamedTuple):
    bot: str
    game: int
    fault: str


@dataclass
class _Totals(Counts):
    """What some deals showed. Costs are in millionths.

    Each `_squares` is the sum over the deals of that figure squared, for its variance.
    """

    wins: Wins = field(default_factory=Wins)  # in the games that were judged
    decisions: int = 0
    style: _Style = field(default_factory=_Style)
    networks_style: _Style = field(default_factory=_Style)  # in the same positions
    times: Counter[Habit] = field(default_factory=Counter)
    cost: Counter[Habit] = field(default_factory=Counter)
    cost_squares: Counter[Habit] = field(default_factory=Counter)
    rivals_cost: Counter[Habit] = field(default_factory=Counter)
    extra_squares: Counter[Habit] = field(default_factory=Counter)  # of `cost` less `rivals_cost`
    cost_by_rule: Counter[tuple[Habit, int]] = field(default_factory=Counter)
    examples: _Examples = field(default_factory=_Examples)
    forfeits: list[_Forfeit] = field(default_factory=list)

    def count_deal(self, games: dict[int, RefereedGame], with_rules: RuleBot | None) -> None:
        """Judge the bot and one of its rivals in a deal's games, which are given by their numbers."""
        self.wins.count_deal((played, played.seating.index(0)) for played in games.values())
        own, rivals = Counter[Habit](), Counter[Habit]()
        for number, played in games.items():
            by_seat = {played.seating.index(0): own, played.seating.index(1): rivals}
            for decision in judge_game(played.game.board.rules, played.seed, played.actions, by_seat):
                costs = by_seat[decision.view.seat]
                if costs is own:
                    self._count_decision(number, decision, with_rules)
                if decision.habit:
                    costs[decision.habit] += round(decision.cost * CERTAIN)
        self.cost.update(own)
        self.rivals_cost.update(rivals)
        for habit in own.keys() | rivals.keys():
            self.cost_squares[habit] += own[habit] ** 2
            self.extra_squares[habit] += (own[habit] - rivals[habit]) ** 2

    def _count_decision(self, game: int, decision: Decision, with_rules: RuleBot | None) -> None:
        move, view, played, better, cost, habit = decision
        self.decisions += 1
        self.style.count(view, played)
        self.networks_style.count(view, better)
        if not habit:
            return
        self.times[habit] += 1
        if with_rules and not isinstance(played, Give):
            for rule in set(trace(with_rules, view).mattered):
                self.cost_by_rule[habit, rule] += round(cost * CERTAIN)
        if self.examples.beaten_by(habit, cost):
            self.examples[habit] = Example(game, move, _named(view, played), _named(view, better), cost)

    def finding(self, habit: Habit) -> Finding:
        """Return what a habit that has an example came to, in the mean game."""
        cost = self._in_a_game(self.cost[habit], self.cost_squares[habit])
        return Finding(
            habit,
            times=self.times[habit] / self.wins.games,
            cost=cost._replace(low=max(0.0, cost.low)),
            extra=self._in_a_game(self.cost[habit] - self.rivals_cost[habit], self.extra_squares[habit]),
            example=self.examples[habit],
        )

    def _in_a_game(self, total: int, squares: int) -> Measured:
        """Return the mean of a cost. One deal alone is as uncertain as it is large."""
        deals, games = self.wins.deals, self.wins.games
        variance = statistics.variance_of_sum(deals, total, squares) if deals > 1 else squares
        doubt = statistics.Z * sqrt(variance)
        return Measured(*(figure / CERTAIN / games for figure in (total, total - doubt, total + doubt)))

    def culprit(self, habit: Habit) -> int:
        """Return the number of the bot's rule that is behind much of a habit's cost, or 0."""
        costs = {rule: cost for (each, rule), cost in self.cost_by_rule.items() if each is habit}
        suspects = [rule for rule in sorted(costs) if costs[rule] >= _CULPRITS_SHARE * self.cost[habit]]
        return max(suspects, key=costs.__getitem__, default=0)

    def forfeits_by_bot(self) -> dict[_Forfeit, int]:
        """Return each faulty bot's first forfeit, with the number of games that it forfeited."""
        counts = Counter(each.bot for each in self.forfeits)
        return {next(each for each in self.forfeits if each.bot == bot): counts[bot] for bot in counts}


@dataclass(frozen=True)
class _Judging:
    """The study of the bot that has the first place in a line-up."""

    lineup: Lineup
    games_before: int  # in the earlier line-ups

    def play(self, referee: Referee, deals: range) -> _Totals:
        """Play and judge these deals. One in which any bot forfeits is not judged."""
        totals, bot = _Totals(), self.lineup.bots[0]
        with_rules = rule_bot(bot, referee.seats) if bot.rules else None
        for deal in deals:
            games = {self.games_before + n + 1: referee.play_game(n) for n in referee.games_of(deal)}
            forfeits = [
                _Forfeit(self.lineup.names[dropout.place], number, dropout.fault)
                for number, played in games.items()
                for dropout in played.dropouts
            ]
            totals.forfeits += forfeits
            if not forfeits:
                totals.count_deal(games, with_rules)
        return totals


def _named(view: View, move: Action) -> str:
    if isinstance(move, Capture):
        return f"{move} at {percent(view.chance(move))}"
    return f"Give up {move.card}" if isinstance(move, Give) else "Reload"


# Trying remedies


class _Trials:
    """Plays a bot and some remedies for it on the same deals, a round at a time.

    A rival that searches plays these many games by its network alone.
    """

    def __init__(self, plan: Plan, runner: Runner, stage: str, deals: int) -> None:
        rivals = [replace(each, playouts=0, network=True) if each.playouts else each for each in plan.rivals]
        self.contest, self.runner, self.stage = replace(plan, rivals=rivals), runner, stage
        self.deals = min(deals, _MOST_ROUND_DEALS)
        self.games = plan.games_in(self.deals)  # of one bot in a round
        self.results: dict[Remedy | None, Results] = {}  # None is the bot as it is

    def play(self, number: int, remedies: Collection[Remedy]) -> dict[Remedy, RemedyTrial]:
        """Play the next round with those remedies that are still in, and return how each has fared so far."""
        bot, results = self.contest.bot, self.results
        versions = [bot, *(remedy.applied_to(bot) for remedy in remedies)]
        played = self.contest.play(self.runner, versions, self.deals, "explain", (self.stage, number))
        for remedy, new in zip([None, *remedies], played, strict=True):
            results[remedy] = results[remedy] + new if remedy in results else new
        return {
            remedy: RemedyTrial(remedy, own.win_rate, own.gain_over(results[None]), own.games)
            for remedy, own in results.items()
            if remedy and remedy in remedies
        }


def _most_promising(plan: Plan, runner: Runner, choices: dict[Habit, list[Remedy]]) -> dict[Habit, Remedy]:
    """Choose for each habit the remedy that gains most, if any gains, and that no earlier habit has.

    After a round, a remedy drops out if one standard error more would not make it the best. The last one
    left for a habit plays no further.
    """
    trials, tried = _Trials(plan, runner, "choose", ceil(plan.deals / 2)), dict[Remedy, RemedyTrial]()
    best, playing = dict[Habit, Remedy](), _all_of(choices.values())
    with runner.counting("Trying remedies", _ROUNDS_TO_CHOOSE * trials.games * (1 + len(playing))):
        for number in range(_ROUNDS_TO_CHOOSE):
            if not playing:
                break
            tried, best = tried | trials.play(number, playing), {}
            for habit, remedies in choices.items():
                gainful = [tried[r] for r in remedies if tried[r].gain.value > 0 and r not in best.values()]
                if leader := max(gainful, key=_appeal, default=None):
                    best[habit] = leader.remedy
                to_beat = leader.gain.value if leader else 0.0
                choices[habit] = [r for r in remedies if tried[r].gain.value + tried[r].error > to_beat]
            playing = _all_of(remedies for remedies in choices.values() if len(remedies) > 1)
    return best


def _all_of(choices: Iterable[list[Remedy]]) -> Collection[Remedy]:
    return dict.fromkeys(remedy for remedies in choices for remedy in remedies)


def _helpful(plan: Plan, runner: Runner, chosen: dict[Habit, Remedy]) -> dict[Habit, RemedyTrial]:
    """Measure these remedies on fresh deals, and return the trials of those that help by more than luck.

    The deals are fresh because the best of several was partly lucky. A trial ends early once its gain is
    beyond doubt, or once all the rounds could not prove a gain that was one standard error larger.
    """
    trials, helpful = _Trials(plan, runner, "measure", plan.deals), {}
    with runner.counting("Measuring them", _ROUNDS_TO_MEASURE * trials.games * (1 + len(chosen))):
        for number in range(1, _ROUNDS_TO_MEASURE + 1):
            if not chosen:
                break
            tried = trials.play(number, chosen.values())
            for habit, remedy in list(chosen.items()):
                trial = tried[remedy]
                gain, error = trial.gain.value, trial.error
                if trial.gain.low > 0 and (gain > _BEYOND_DOUBT * error or number == _ROUNDS_TO_MEASURE):
                    helpful[habit] = trial
                provable = statistics.Z * error * sqrt(number / _ROUNDS_TO_MEASURE)  # by the last round
                if habit in helpful or gain + error < provable:
                    del chosen[habit]
    return helpful


def _appeal(trial: RemedyTrial) -> tuple[bool, float]:
    """Rank a remedy by its gain, but put first the removal of a rule that clearly does harm."""
    return trial.remedy.without > 0 and trial.gain.low > 0, trial.gain.value


# The report

_COLUMNS = [
    Column("Per game", decimal(2), "How often it happens in a game.", key=True, phrase="times a game"),
    Column("Cost", hundredths(1), "The chance of winning that it gives away in a game, in %.", key=True),
    Column("95% interval", rate_range, key=True, phrase="likely"),
    Column("Extra", hundredths(1), "That cost less a rival's, where it is clearly more.", key=True),
]
_KEY = [
    "Cost is the chance of winning, in %, that the habit gives away in a game.",
    "Extra is its cost beyond a rival's, if that is clear. Rows are sorted by it.",
]


def report_of(result: Explanation, *, watch: str = "") -> Report:
    """Report a bot's costliest habits. `watch` is a command that opens a game, given GAME:MOVE after it."""
    plan, findings, others = result.plan, result.findings[:LISTED], result.findings[LISTED:]
    rows = [
        Row(each.habit.value, [each.times, each.cost.value, each.cost.interval, each.clear_extra], rank)
        for rank, each in enumerate(findings, 1)
    ]
    notes = list(_KEY) if rows else []
    if others:
        most = max(others, key=lambda finding: finding.cost.value)
        habit = _mid_sentence(most.habit.value)
        notes.append(f"Costliest of the rest: it {habit} ({100 * most.cost.value:.1f}).")
    sections = [
        Section(f"{rank}. {finding.habit.value}", descriptions=details(result, finding))
        for rank, finding in enumerate(findings, 1)
    ]
    if result.totals.wins.games:
        sections.insert(0, Section("How it plays", notes=_how_it_plays(result.totals)))
    if findings and watch:
        example = findings[0].example
        sections.append(Section("To watch a move", notes=[f"{watch} {example.game}:{example.move}"]))
    headline, rest = _verdict(result)
    return Report(
        kind="study of habits",
        headline=headline,
        verdict=headline + rest,
        main=Section("Habits", table=Table("Habit", _COLUMNS, rows) if rows else None, notes=notes),
        size=[str(plan), plural(plan.games, "game")],
        conditions=plan.conditions.in_words(),
        faults=[
            Fault(
                first.bot,
                f"forfeited {plural(games, 'game')}. First, in game {first.game}, it {first.fault}",
                "A deal with a forfeit is not judged.",
            )
            for first, games in result.totals.forfeits_by_bot().items()
        ],
        sections=sections,
    )


def _verdict(result: Explanation) -> tuple[str, str]:
    """Return the headline, and the rest of the sentence that it starts."""
    forfeited = sum(each.bot == result.plan.bot.name for each in result.totals.forfeits) / result.plan.games
    if forfeited > max((finding.clear_extra or 0.0 for finding in result.findings), default=0.0):
        return "Forfeits cost it most", ", so fix those first."
    if not result.totals.wins.games:
        return "No game could be judged", "."
    if not result.findings:
        return "The network finds no fault with it", "."
    first, *others = result.findings
    habit = _mid_sentence(first.habit.value)
    if first.clear_extra is None:
        return f"Costliest habit: it {habit}", ". No habit clearly costs it more than a rival."
    close = others and others[0].clear_extra and others[0].extra.high >= first.extra.low
    return f"Costliest habit: it {habit}", ", but the next is close." if close else "."


def _mid_sentence(text: str) -> str:
    return text[:1].lower() + text[1:]


def _how_it_plays(totals: _Totals) -> list[str]:
    (rate, low, high), own, best = totals.wins.rate, totals.style, totals.networks_style
    odds = f", at mean odds of {own.mean_chance:.0%}" if own.attack_rate else ""
    return [
        f"It won {rate:.1%} of the games judged (likely {low:.1%} to {high:.1%}).",
        f"It attacks on {own.attack_rate:.0%} of its turns{odds}.",
        f"In its place the network would on {best.attack_rate:.0%}, at {best.mean_chance:.0%}.",
    ]


def describe_cost(finding: Finding) -> str:
    """Tell a habit's row of the table as a sentence."""
    cost, low, high = (f"{100 * figure:.1f}" for figure in finding.cost)
    extra = f" That is {100 * finding.clear_extra:.1f} more than a rival." if finding.clear_extra else ""
    return f"{finding.times:.2f} times a game, which gives away {cost}% of a win ({low}-{high}).{extra}"


def details(result: Explanation, finding: Finding) -> list[Description]:
    """Tell of a habit's costliest example, and what to try."""
    game, move, played, better, _ = finding.example
    watch = Description(
        "Watch", f"Game {game}, move {move}: {written(played)}.", [f"Better: {written(better)}."]
    )
    if finding.trial:
        change = _change(finding.trial.remedy, result.plan.bot)
        return [watch, Description("Try", change, [_outcome(finding.trial, result.plan.rivals)])]
    if result.plan.bot.takes_rules:
        return [watch, Description("Try", "No change was found that clearly helps.", [])]
    cure = CURES[finding.habit]
    return [watch, Description("Untried", cure.advice, [f"As a rule: {inline_table(cure.rules[0].table())}"])]


def _change(remedy: Remedy, bot: BotSpec) -> str:
    """Tell of a change to a bot, in the form that its config takes."""
    if remedy.rule:
        return f"Add {'on top' if bot.rules else 'a rule'}: {inline_table(remedy.rule.table())}"
    if remedy.without:
        return f"Remove rule {remedy.without}: {describe_rule(bot.rules[remedy.without - 1], bot.params)}"
    return f"Set {listed(f'{weight}={value:g}' for weight, value in remedy.weights.items())}."


def _outcome(trial: RemedyTrial, rivals: Sequence[BotSpec]) -> str:
    against = listed(f"{rival.name}{' without its search' if rival.playouts else ''}" for rival in rivals)
    return f"It helps: {in_points(trial.gain)} against {against}, to {trial.wins.value:.1%}."


# The file

_SECTIONS = (
    FileSection(
        "habits", "cost is the winning chance given away in a game, and extra is that less a rival's."
    ),
    FileSection("play", "How the bot played. Rates are from 0 to 1, and intervals are at 95%."),
    FileSection("forfeits", "Each faulty bot's forfeits, and the first. A deal with any is not judged."),
)


def file_of(result: Explanation) -> ResultFile:
    """Return an explanation as `--out` writes it."""
    totals = result.totals
    play = {
        "judged": totals.wins.games,
        "decisions": totals.decisions,
        **figure_keys("win_rate", totals.wins.rate),
        **_style(totals.style),
        "network": _style(totals.networks_style),
    }
    results: Toml = {"habits": [_habit(finding) for finding in result.findings], "play": play}
    if forfeits := totals.forfeits_by_bot():
        results["forfeits"] = [
            {"bot": first.bot, "games": forfeits[first], **first._asdict()} for first in forfeits
        ]
    return ResultFile("explain", result.plan, {"games": result.plan.games}, results, _SECTIONS)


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
        remedy, wins, gain, games = finding.trial
        change = {
            "add_rule": remedy.rule and remedy.rule.table(),
            "remove_rule": remedy.without,
            "weights": remedy.weights,
        }
        table["remedy"] = {key: value for key, value in change.items() if value}
        table["trial"] = {"games": games, **figure_keys("win_rate", wins), **figure_keys("gain", gain)}
    return table


def _style(style: _Style) -> Toml:
    return {"attack_rate": round(style.attack_rate, DIGITS), "mean_chance": round(style.mean_chance, DIGITS)}
