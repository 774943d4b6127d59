"""`tournament explain`: the network judges a bot's decisions, and their cost is added up by habit.

A rival's decisions are judged too. Two bots with the same blind spot hand the same chances back and forth,
which is costly on paper and loses neither a game. What loses games is the cost beyond the rival's.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from math import sqrt
from typing import NamedTuple

from ai.coach.advice import TRIFLE
from ai.coach.habits import Decision, Habit, habit_of, judge_game
from ai.coach.remedies import CURES, Remedy, remedies_for
from ai.factory import rule_bot
from ai.rules.bot import RuleBot, trace
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.config.printing import inline_table
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.scoring import WIN, winners
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import listed, percent, plural
from tournaments.experiments.common import (
    DIGITS,
    ResultFile,
    figure_keys,
    in_points,
    measure_changes,
    win_rate,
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
from tournaments.scheduling.schedule import Conditions, Lineup, salt_of

GAMES = 360  # against each rival, unless the user gives another number
GAMES_WITH_SEARCH = 24  # the same, if a bot searches
# Games for a remedy, for each game that is judged against a rival: to choose it, and then to measure it.
_TO_CHOOSE, _TO_MEASURE = 3, 10
_MOST_TRIAL_DEALS = 2000  # before they are multiplied so
_CULPRITS_SHARE = 1 / 3  # of a habit's cost
LISTED = 4  # habits that a report tells of, and for which remedies are tried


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


@dataclass(frozen=True)
class Finding:
    """One habit of a bot."""

    habit: Habit
    times: float  # in a game
    cost: Measured  # the winning chance that it gives away in a game
    extra: Measured  # that cost, less what the same habit costs a rival
    example: Example  # the costliest
    culprit: int = 0  # the number of the bot's rule that is behind much of it, or 0
    trial: RemedyTrial | None = None  # of the best remedy, if it helped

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


def explain(plan: Plan, runner: Runner) -> Explanation:
    """Judge a bot's games, and try remedies for its costliest habits if it can use rules."""
    studies = [_Judging(plan.lineup(index), index * plan.games_each) for index in range(len(plan.rivals))]
    with runner.counting("Games", plan.games):
        totals = sum(runner.totals(studies, plan.deals), _Totals())
    result = _summarise(plan, totals)
    if not plan.bot.takes_rules:
        return result
    costliest, rest = result.findings[:LISTED], result.findings[LISTED:]
    return replace(result, findings=[*_with_trials(plan, costliest, runner), *rest])


def game_again(plan: Plan, number: int) -> Replay:
    """Play one of a plan's games again. They count from 1."""
    if not 1 <= number <= plan.games:
        raise BadInput(f"There is no game {number}. Choose from 1 to {plan.games}.")
    index, game = divmod(number - 1, plan.games_each)
    return replay(plan.lineup(index), game)


# Judging


@dataclass
class _Totals:
    """What some deals showed. Chances and costs are in millionths, and wins in twelfths.

    Each `_squares` is the sum over the deals of that figure squared, for its variance.
    """

    deals: int = 0  # that were judged
    decisions: int = 0
    turns: int = 0
    wins: int = 0
    wins_squares: int = 0
    attacks: int = 0
    chances: int = 0  # of those attacks
    networks_attacks: int = 0  # in the same positions
    networks_chances: int = 0
    times: Counter[Habit] = field(default_factory=Counter)
    cost: Counter[Habit] = field(default_factory=Counter)
    cost_squares: Counter[Habit] = field(default_factory=Counter)
    rivals_cost: Counter[Habit] = field(default_factory=Counter)
    extra_squares: Counter[Habit] = field(default_factory=Counter)  # of `cost` less `rivals_cost`
    cost_by_rule: Counter[tuple[Habit, int]] = field(default_factory=Counter)
    examples: dict[Habit, Example] = field(default_factory=dict)
    forfeits: dict[str, Forfeits] = field(default_factory=dict)

    def __add__(self, later: "_Totals") -> "_Totals":
        counts = vars(self).keys() - {"examples", "forfeits"}
        total = _Totals(**{name: getattr(self, name) + getattr(later, name) for name in counts})
        for part in (self, later):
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

    def note_style(self, decision: Decision) -> None:
        """Count a decision, and any attack that the bot made or the network would have."""
        self.decisions += 1
        self.turns += not isinstance(decision.played, Give)
        if isinstance(decision.played, Capture):
            self.attacks += 1
            self.chances += round(decision.view.chance(decision.played) * CERTAIN)
        if isinstance(decision.better, Capture):
            self.networks_attacks += 1
            self.networks_chances += round(decision.view.chance(decision.better) * CERTAIN)

    def end_deal(self) -> None:
        """Fill in the squares, when these are the totals of one whole deal."""
        self.deals, self.wins_squares = 1, self.wins**2
        for habit in self.cost.keys() | self.rivals_cost.keys():
            self.cost_squares[habit] = self.cost[habit] ** 2
            self.extra_squares[habit] = (self.cost[habit] - self.rivals_cost[habit]) ** 2

    def variance(self, total: int, squares: int) -> float:
        """Estimate the variance of a sum over the deals. One deal alone is as uncertain as it is large."""
        return squares if self.deals < 2 else statistics.variance_of_sum(self.deals, total, squares)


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
            this_deal = _Totals()
            for number, played in games.items():
                for dropout in played.dropouts:
                    this_deal.note_forfeits(
                        Forfeits(self.lineup.names[dropout.place], 1, number, dropout.fault)
                    )
            if not this_deal.forfeits:
                for number, played in games.items():
                    _judge(number, played, with_rules, this_deal)
                    _judge_rival(played, this_deal)
                this_deal.end_deal()
            totals += this_deal
        return totals


def _decisions(played: RefereedGame, place: int) -> Iterator[Decision]:
    return judge_game(played.game.board.rules, played.seed, played.actions, played.seating.index(place))


def _judge(number: int, played: RefereedGame, with_rules: RuleBot | None, totals: _Totals) -> None:
    """Count how the bot played in a game, and what each of its habits cost it."""
    if played.seating.index(0) in (won := winners(played.game.board.players)):
        totals.wins += WIN // len(won)
    for decision in _decisions(played, 0):
        totals.note_style(decision)
        move, view, own, better, cost = decision
        if cost < TRIFLE:
            continue
        habit, millionths = habit_of(view, own, better), round(cost * CERTAIN)
        totals.times[habit] += 1
        totals.cost[habit] += millionths
        if with_rules and not isinstance(own, Give):
            for rule in set(trace(with_rules, view).mattered):
                totals.cost_by_rule[habit, rule] += millionths
        totals.note_example(habit, Example(number, move, _named(view, own), _named(view, better), cost))


def _judge_rival(played: RefereedGame, totals: _Totals) -> None:
    """Count what each habit cost one of the rival's seats."""
    for _, view, own, better, cost in _decisions(played, 1):
        if cost >= TRIFLE:
            totals.rivals_cost[habit_of(view, own, better)] += round(cost * CERTAIN)


def _named(view: View, move: Action) -> str:
    if isinstance(move, Capture):
        return f"{move} at {percent(view.chance(move))}"
    return f"Give up {move.card}" if isinstance(move, Give) else "Reload"


def _summarise(plan: Plan, totals: _Totals) -> Explanation:
    games, wins = totals.deals * plan.conditions.players, totals.wins / WIN
    variance = totals.variance(totals.wins, totals.wins_squares) / WIN**2
    interval = statistics.rate_interval(wins, games, totals.deals, variance)

    def style(attacks: int, chances: int) -> Style:
        return Style(attacks / max(1, totals.turns), chances / CERTAIN / max(1, attacks))

    findings = [_finding(habit, totals, games, plan.bot) for habit in Habit if habit in totals.examples]
    return Explanation(
        bot=plan.bot,
        rivals=plan.rivals,
        conditions=plan.conditions,
        games=plan.games,
        judged=games,
        decisions=totals.decisions,
        wins=Measured(wins / max(1, games), *interval),
        style=style(totals.attacks, totals.chances),
        networks_style=style(totals.networks_attacks, totals.networks_chances),
        findings=sorted(findings, key=lambda finding: (-(finding.clear_extra or 0.0), -finding.cost.value)),
        forfeits=list(totals.forfeits.values()),
    )


def _finding(habit: Habit, totals: _Totals, games: int, bot: BotSpec) -> Finding:
    def in_a_game(total: int, squares: int) -> Measured:
        doubt = statistics.Z * sqrt(totals.variance(total, squares))
        return Measured(*(figure / CERTAIN / games for figure in (total, total - doubt, total + doubt)))

    cost = in_a_game(totals.cost[habit], totals.cost_squares[habit])
    by_rule = {rule: totals.cost_by_rule[habit, rule] for rule in range(1, len(bot.rules) + 1)}
    suspects = [rule for rule, share in by_rule.items() if share >= _CULPRITS_SHARE * totals.cost[habit]]
    return Finding(
        habit,
        times=totals.times[habit] / games,
        cost=cost._replace(low=max(0.0, cost.low)),
        extra=in_a_game(totals.cost[habit] - totals.rivals_cost[habit], totals.extra_squares[habit]),
        example=totals.examples[habit],
        culprit=max(suspects, key=by_rule.__getitem__, default=0),
    )


# Trying remedies


def _with_trials(plan: Plan, findings: Sequence[Finding], runner: Runner) -> list[Finding]:
    """Give each finding the remedy that does best against the rivals, if it helps by more than luck.

    One that an earlier finding has is passed over. The remedy is measured on fresh deals, since the best of
    several was partly lucky. A rival that searches plays these many games by its network alone.
    """
    bot, conditions, deals = plan.bot, plan.conditions, min(plan.deals, _MOST_TRIAL_DEALS)
    rivals = [replace(each, playouts=0, network=True) if each.playouts else each for each in plan.rivals]
    games = conditions.players * deals * len(rivals)
    choices = [remedies_for(each.habit, bot, conditions.players, each.culprit) for each in findings]
    total = games * (_TO_CHOOSE * (1 + sum(map(len, choices))) + _TO_MEASURE * (1 + len(findings)))

    def play(remedies: Sequence[Remedy], times: int, stage: str) -> list[RemedyTrial]:
        changed = [remedy.applied_to(bot) for remedy in remedies]
        changes = measure_changes(
            runner, conditions, bot, changed, rivals, times * deals, purpose="explain", stage=stage
        )
        return [
            RemedyTrial(remedy, win_rate(change.after), change.gain, times * games)
            for remedy, change in zip(remedies, changes, strict=True)
        ]

    best: dict[Habit, Remedy] = {}
    with runner.counting("Trying remedies", total):
        tried = iter(play([remedy for remedies in choices for remedy in remedies], _TO_CHOOSE, "choose"))
        for finding, remedies in zip(findings, choices, strict=True):
            gainful = [
                t for t in islice(tried, len(remedies)) if t.gain.value > 0 and t.remedy not in best.values()
            ]
            if gainful:
                best[finding.habit] = max(gainful, key=_appeal).remedy
        measured = zip(best, play(list(best.values()), _TO_MEASURE, "measure") if best else [], strict=True)
    helpful = {habit: trial for habit, trial in measured if trial.gain.low > 0}
    return [replace(finding, trial=helpful.get(finding.habit)) for finding in findings]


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
    findings, others = result.findings[:LISTED], result.findings[LISTED:]
    rows = [
        Row(
            finding.habit.value,
            [finding.times, finding.cost.value, finding.cost[1:], finding.clear_extra],
            rank,
        )
        for rank, finding in enumerate(findings, 1)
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
    if result.judged:
        sections.insert(0, Section("How it plays", notes=_how_it_plays(result)))
    if findings and watch:
        example = findings[0].example
        sections.append(Section("To watch a move", notes=[f"{watch} {example.game}:{example.move}"]))
    headline, rest = _verdict(result)
    return Report(
        kind="study of habits",
        headline=headline,
        verdict=headline + rest,
        main=Section("Habits", table=Table("Habit", _COLUMNS, rows) if rows else None, notes=notes),
        size=[
            f"{result.bot.name} against {listed(rival.name for rival in result.rivals)}",
            plural(result.games, "game"),
        ],
        conditions=result.conditions.in_words(),
        faults=[
            Fault(
                each.bot,
                f"forfeited {plural(each.games, 'game')}. First, in game {each.game}, it {each.fault}",
                "A deal with a forfeit is not judged.",
            )
            for each in result.forfeits
        ],
        sections=sections,
    )


def _verdict(result: Explanation) -> tuple[str, str]:
    """Return the headline, and the rest of the sentence that it starts."""
    forfeited = sum(each.games for each in result.forfeits if each.bot == result.bot.name) / result.games
    if forfeited > max((finding.clear_extra or 0.0 for finding in result.findings), default=0.0):
        return "Forfeits cost it most", ", so fix those first."
    if not result.judged:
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


def _how_it_plays(result: Explanation) -> list[str]:
    (rate, low, high), own, best = result.wins, result.style, result.networks_style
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
        change = describe_remedy(finding.trial.remedy, result.bot)
        return [watch, Description("Try", change, [_outcome(finding.trial, result.rivals)])]
    if result.bot.takes_rules:
        return [watch, Description("Try", "No change was found that clearly helps.", [])]
    cure = CURES[finding.habit]
    return [watch, Description("Untried", cure.advice, [f"As a rule: {inline_table(cure.rules[0].table())}"])]


def describe_remedy(remedy: Remedy, bot: BotSpec) -> str:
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
    return ResultFile("explain", result.conditions, [result.bot, *result.rivals], about, results, _SECTIONS)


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


def _style(style: Style) -> Toml:
    return {key: round(value, DIGITS) for key, value in style._asdict().items()}
