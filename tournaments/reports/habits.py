"""Build the report of a bot's habits, for `tournament explain` and the bot editor."""

from ai.coach.remedies import CURES, Remedy
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.config.printing import inline_table
from dragonwood_tui.engine.notation import written
from dragonwood_tui.support.text import listed, plural
from tournaments.reports.model import (
    RATE_INTERVAL,
    Column,
    Description,
    Fault,
    Format,
    Report,
    Row,
    Section,
    Table,
    decimal,
)
from tournaments.results.explanation import Explanation, Finding, Trial

LISTED = 4  # habits that a report tells of, and for which remedies are tried

_IN_HUNDREDTHS: Format[float] = Format(lambda cost: f"{100 * cost:.1f}")
_COLUMNS = [
    Column("Per game", decimal(2), "How often it happens in a game.", key=True, phrase="times a game"),
    Column("Cost", _IN_HUNDREDTHS, "The chance of winning that it gives away in a game, in %.", key=True),
    Column("95% interval", Format(RATE_INTERVAL.in_table), key=True, phrase="likely"),
    Column("Extra", _IN_HUNDREDTHS, "That cost less a rival's, where it is clearly more.", key=True),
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
        return [watch, Description("Try", change, [_outcome(finding.trial, result.conditions.players)])]
    cure = CURES[finding.habit]
    if cure.rules:
        setting = f"As a rule: {inline_table(cure.rules[0].table())}"
    else:
        setting = f"In a bot with weights: raise {listed(cure.weights[0])}."
    return [watch, Description("Try", cure.advice, [setting])]


def describe_remedy(remedy: Remedy, bot: BotSpec) -> str:
    """Tell of a change to a bot, in the form that its config takes."""
    if remedy.rule:
        return f"Add {'on top' if bot.rules else 'a rule'}: {inline_table(remedy.rule.table())}"
    if remedy.without:
        return f"Remove rule {remedy.without}: {describe_rule(bot.rules[remedy.without - 1], bot.params)}"
    return f"Set {listed(f'{weight}={value:g}' for weight, value in remedy.weights.items())}."


def _outcome(trial: Trial, players: int) -> str:
    rate, low, high = trial.wins
    verdict = "It helps" if low > 1 / players else "It harms" if high < 1 / players else "No clear gain"
    interval = RATE_INTERVAL.in_table((low, high))
    return f"{verdict}: it then wins {rate:.1%} ({interval}) against the bot as it is."
