"""What a published report says, in plain text. Each format escapes it and lays it out."""

import re
from dataclasses import dataclass
from itertools import chain, pairwise, repeat

from msgspec.structs import asdict

from dragonwood_tui.support.text import fold, listed, plural
from tournaments.reports import terminal as report
from tournaments.results.standings import Standing, Standings

NOTHING = "–"
THINKING = "On the machine that ran the games. A built-in bot is timed on a sample of its moves."
HEAD_TO_HEAD = (
    "How often the row's bot finished ahead of the column's, in percent of the games that they shared. "
    "Columns go by rank."
)
ENDINGS = {
    "dragons": "with both dragons captured",
    "deck": "when the deck ran out",
    "forfeit": "by a forfeit",
}
GLOSSARY = {
    "Win rate": "The share of its games that a bot won. A shared win is split.",
    "95% interval": "Luck plays a part. The win rate over endless games very likely lies in this range.",
    "Rating": "Like Elo, with a mean of 1500. A bot rated 400 higher wins ten times as often.",
    "Score": "The mean of its points at the end of a game.",
}
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:)?[/\\](?:[^/\\,:]{1,255}[/\\])+")


@dataclass(frozen=True)
class Figures:
    """Figures with a line for each bot."""

    headings: list[str]
    lines: list[tuple[Standing, list[str]]]


def kind(standings: Standings) -> str:
    return f"Dragonwood {'comparison' if standings.comparison else 'tournament'}"


def headline(standings: Standings) -> str:
    if result := standings.comparison:
        if result.verdict in ("better", "worse"):
            return f"{result.new} is {result.verdict} than {result.old}"
        both = f"{result.new} and {result.old}"
        return (
            f"{both} are as good as each other" if result.verdict == "same" else f"Undecided between {both}"
        )
    rows = [row for row in standings.standings if row.games]
    if not rows:
        return "No games yet"
    if len(rows) == 1 and standings.tournament.complete:
        return f"{rows[0].bot} played itself"
    if not standings.tournament.complete:
        return f"{rows[0].bot} leads so far"
    if rows[0].too_close_to_next:
        return f"{rows[0].bot} and {rows[1].bot} are too close to call"
    return f"{rows[0].bot} wins"


def facts(standings: Standings) -> list[str]:
    about = standings.tournament
    counts = [plural(len(standings.standings), "bot"), plural(about.games, "game"), f"{about.players} seats"]
    if about.lineups:
        counts.append(plural(len(standings.matches), "line-up"))
    return counts + [variant.replace("_", " ") for variant in about.variants]


def warning(standings: Standings) -> str:
    """A comparison says in its verdict how far it has come."""
    finished = standings.tournament.complete or standings.comparison
    return "" if finished else "This run is unfinished, so its order may still change."


def verdict(standings: Standings) -> list[str]:
    """What a comparison found, and from what."""
    result, rivals = standings.comparison, standings.tournament.entrants[2:]
    assert result
    where = f"Against {listed(rivals)}, on the same deals" if rivals else "Head to head"
    new, old = map(rate, result.win_rates)
    return [report.verdict(standings), f"{where}, {result.new} won {new} and {result.old} won {old}."]


def rate(share: float) -> str:
    return f"{share:.1%}"


def span(interval: list[float]) -> str:
    return report.span(interval).replace("-", "–")


def ranking(standings: Standings) -> Figures:
    def cells(row: Standing) -> list[str]:
        if not row.games:
            return [*[NOTHING] * 4, "0"]
        won = [rate(row.win_rate), span(row.win_rate_interval)]
        score = NOTHING if row.scored == 0 else f"{row.mean_score:.1f}"
        return [*won, f"{row.rating:.0f}", score, f"{row.games:,}"]

    return Figures([*GLOSSARY, "Games"], [(row, cells(row)) for row in standings.standings])


def close_calls(standings: Standings) -> list[str]:
    """A sentence for each stretch of the table in which no bot is surely above the next."""
    stretches: list[list[Standing]] = []
    for row, below in pairwise(row for row in standings.standings if row.games):
        if row.too_close_to_next:
            if not stretches or stretches[-1][-1] is not row:
                stretches.append([row])
            stretches[-1].append(below)
    return [
        f"{listed(row.bot for row in rows)} cannot be told apart on these games."
        if len(rows) == 2
        else f"From rank {rows[0].rank} to rank {rows[-1].rank}, no bot can be told apart from the next."
        for rows in stretches
    ]


def head_to_head(standings: Standings) -> list[tuple[Standing, list[float | None]]]:
    """Empty if no two bots met, and in a comparison, whose verdict says it better."""
    rows = standings.standings
    against = [{fold(name): share for name, share in row.head_to_head.items()} for row in rows]
    lines = [
        (row, [met.get(fold(rival.bot)) for rival in rows]) for row, met in zip(rows, against, strict=True)
    ]
    return lines if any(against) and not standings.comparison else []


def styles(standings: Standings) -> Figures:
    def cells(row: Standing) -> list[str]:
        style = row.style
        attempts = [f"{style.attempts:.1f}", f"{style.hit_rate:.0%}"]
        return [*attempts, f"{style.creatures:.1f}", f"{style.enhancements:.2f}", f"{style.dragons:.2f}"]

    headings = ["Attempts", "Hits", "Creatures", "Enhancements", "Dragons"]
    return Figures(
        headings, [(row, cells(row)) for row in standings.standings if row.games and row.scored != 0]
    )


def thinking(standings: Standings) -> Figures:
    clocks = {fold(bot): clock for bot, clock in standings.run.thinking.items() if clock.moves}
    lines = [
        (row, [report.duration(clock.seconds / clock.moves), report.duration(clock.longest)])
        for row in standings.standings
        if (clock := clocks.get(fold(row.bot)))
    ]
    return Figures(["A move", "Longest"], lines)


def seats(standings: Standings) -> list[tuple[str, float, list[float]]]:
    """Each seat's name, win rate and interval, if it has one."""
    about = standings.tournament
    rates = zip(["Moves first", "Second", "Third", "Fourth"], about.seat_win_rates, strict=False)
    intervals = chain(about.seat_win_rate_intervals, repeat([]))
    return [(name, share, next(intervals)) for name, share in rates if about.games]


def by_seat(standings: Standings) -> Figures:
    rows = [row for row in standings.standings if row.games and row.seat_win_rates]
    headings = [f"Seat {number + 1}" for number in range(standings.tournament.players)]
    return Figures(headings, [(row, [rate(share) for share in row.seat_win_rates]) for row in rows])


def endings(standings: Standings) -> list[tuple[str, int]]:
    """Each of the `ENDINGS` that happened, and how often."""
    return [(how, count) for how, count in asdict(standings.tournament.endings).items() if count]


def troubles(standings: Standings) -> list[tuple[str, str]]:
    """Bots, and what went wrong with each. Tracebacks and the organiser's folders are not for the public."""
    first = {fold(fault.bot): fault for fault in standings.faults}
    found = []
    for row in standings.standings:
        if row.forfeits:
            fault = first.get(fold(row.bot))
            how = f" The first time, in game {fault.game}, it {fault.fault}" if fault else ""
            found.append((row.bot, f"forfeited {row.forfeits:,} of its {plural(row.games, 'game')}.{how}"))
    reasons = [(entry.bot, _FOLDERS.sub("", entry.reason)) for entry in standings.left_out]
    return found + [(bot, f"was left out: {reason}.") for bot, reason in reasons]


def method(standings: Standings) -> str:
    about = standings.tournament
    program = f"Dragonwood in the terminal {about.version}".strip()
    return f"Every deal was played once from each seat. Seed {about.seed}; {program}."
