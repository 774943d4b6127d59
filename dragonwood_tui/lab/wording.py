"""A run in sentences."""

from itertools import pairwise

from msgspec.structs import asdict

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import listed, plural, printable
from tournaments.reports.terminal import verdict
from tournaments.results.standings import Standing, Standings


def summary(standings: Standings) -> str:
    """For a list of results."""
    about, rows = standings.tournament, standings.standings
    if result := standings.comparison:
        found = "the same" if result.verdict == "same" else result.verdict
        return printable(f"{found}: {changes(standings) or result.new}, against {result.old}")
    size = f"{plural(len(rows), 'bot')}, {plural(about.games, 'game')}"
    if not (about.complete and rows):
        return f"unfinished: {size}"
    return printable(f"{rows[0].bot} {'led' if rows[0].too_close_to_next else 'won'}: {size}")


def terms(standings: Standings) -> str:
    about = standings.tournament
    variants = [name.replace("_", " ") for name in about.variants]
    return printable(", ".join([f"{about.players} seats", f"seed {about.seed}", *variants]))


def compared(standings: Standings) -> tuple[BotSpec, BotSpec] | None:
    """The new bot and the old, if this is a comparison of two sets of weights."""
    if result := standings.comparison:
        try:
            new, old = (
                specs.from_table(n, standings.tournament.bots.get(n)) for n in (result.new, result.old)
            )
        except Problem:
            return None
        if new.weights and old.weights:
            return new, old
    return None


def changes(standings: Standings) -> str:
    """The weights in which a comparison's new bot differs from the old, at its size of table."""
    if not (bots := compared(standings)):
        return ""
    new, old = (bot.weights[standings.tournament.players] for bot in bots)
    return settings({name: value for name, value in new.items() if value != old[name]})


def settings(weights: dict[str, float], most: int = 5) -> str:
    parts = [f"{name} {value:g}" for name, value in weights.items()]
    return listed(parts if len(parts) <= most else [*parts[: most - 1], f"{len(parts) - most + 1} more"])


def finding(standings: Standings) -> str:
    """What the games show."""
    rows = standings.standings
    if not (standings.tournament.games and rows):
        return ""
    if standings.comparison:
        return printable(verdict(standings))
    counts = [match.games for match in standings.matches]
    if counts and 2 * min(counts) < max(counts):  # slow bots fall behind, which skews the rates
        return f"{rows[0].bot} leads so far, but some bots have met far less than others."
    if rows[0].too_close_to_next and rows[1:]:
        return f"{rows[0].bot} and {rows[1].bot} are too close to tell apart."
    return f"{rows[0].bot} {'wins' if standings.tournament.complete else 'leads'}, by more than luck."


def troubles(standings: Standings) -> list[str]:
    forfeits = {row.bot: row.forfeits for row in standings.standings}
    return [
        printable(
            f"{fault.bot} forfeited {plural(forfeits.get(fault.bot, 1), 'game')}. "
            f"In game {fault.game}, it {fault.fault}"
        )
        for fault in standings.faults
    ] + [printable(f"{entry.bot} was left out: {entry.reason}.") for entry in standings.left_out]


def ranking(standings: Standings) -> list[str]:
    """A line for each bot."""
    lines = []
    for row, below in pairwise([*standings.standings, None]):
        assert row
        low, high = row.win_rate_interval
        close = (
            f" Too close to tell from {below.bot}." if below and below.games and row.too_close_to_next else ""
        )
        figures = f"wins {row.win_rate:.1%}, likely {low:.1%} to {high:.1%}.{close}"
        lines.append(f"{row.rank}. {row.bot} {figures if row.games else 'has not played yet.'}")
    return lines


def details(standings: Standings) -> list[str]:
    """The figures of the full report, for where its tables do not fit."""
    about = standings.tournament
    lines = [_profile(row) for row in standings.standings]
    if about.seat_win_rates:
        endings = [f"{count:,} by {how}" for how, count in asdict(about.endings).items() if count]
        lines.append(f"Win rate by seat, from the first to move: {_rates(about.seat_win_rates)}.")
        lines.append(f"Games ended: {listed(endings) or 'none'}.")
    return [*lines, *troubles(standings)]


def _rates(rates: list[float]) -> str:
    return ", ".join(f"{rate:.1%}" for rate in rates)


def _profile(row: Standing) -> str:
    style = row.style
    parts = [
        f"{row.rank}. {row.bot}: {row.win_rate:.1%} of {plural(row.games, 'game')}, rating {row.rating:.0f}."
    ]
    if row.scored != 0:
        parts.append(
            f"In a game: {row.mean_score:.1f} points, {style.attempts:.1f} attempts of which "
            f"{style.hit_rate:.0%} hit, {style.enhancements:.2f} enhancements, {style.dragons:.2f} dragons."
        )
    if row.head_to_head:
        parts.append(
            f"Ahead of {listed(f'{name} in {rate:.0%}' for name, rate in row.head_to_head.items())}."
        )
    if row.seat_win_rates:
        parts.append(f"By seat: {_rates(row.seat_win_rates)}.")
    return printable(" ".join(parts))


def time_left(seconds: float) -> str:
    for unit, length in (("hour", 3600), ("minute", 60)):
        if seconds >= 1.5 * length:
            return f"about {plural(round(seconds / length), unit)} left"
    return f"about {plural(max(1, round(seconds)), 'second')} left"
