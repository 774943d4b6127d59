"""What a published report says, in plain text. Each format escapes it and lays it out."""

from dataclasses import dataclass
from itertools import pairwise

from msgspec.structs import asdict

from dragonwood_tui.support.text import fold, listed, plural
from tournaments.standings import Row, Standings

NOTHING = "–"
UNFINISHED = "This run is unfinished, so its order may still change."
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


@dataclass(frozen=True)
class Sheet:
    """Figures with a line for each bot."""

    headings: list[str]
    lines: list[tuple[Row, list[str]]]


def headline(standings: Standings) -> str:
    rows = [row for row in standings.standings if row.games]
    if not rows:
        return "No games yet"
    if len(rows) == 1 and standings.tournament.complete:
        return f"{rows[0].bot} played itself"
    if not standings.tournament.complete:
        return f"{rows[0].bot} leads so far"
    if rows[0].too_close_to_next:
        return f"{rows[0].bot} comes first, too close to call with {rows[1].bot}"
    return f"{rows[0].bot} wins"


def facts(standings: Standings) -> list[str]:
    about = standings.tournament
    counts = [plural(len(standings.standings), "bot"), plural(about.games, "game"), f"{about.players} seats"]
    return counts + [variant.replace("_", " ") for variant in about.variants]


def rate(share: float) -> str:
    return f"{share:.1%}"


def span(interval: list[float]) -> str:
    return f"{100 * interval[0]:.1f}–{100 * interval[-1]:.1f}"


def ranking(standings: Standings) -> Sheet:
    def cells(row: Row) -> list[str]:
        if not row.games:
            return [*[NOTHING] * 4, "0"]
        won = [rate(row.win_rate), span(row.win_rate_interval)]
        return [*won, f"{row.rating:.0f}", f"{row.mean_score:.1f}", f"{row.games:,}"]

    return Sheet([*GLOSSARY, "Games"], [(row, cells(row)) for row in standings.standings])


def close_calls(standings: Standings) -> list[str]:
    """A sentence for each stretch of the table in which no bot is surely above the next."""
    stretches: list[list[Row]] = []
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


def head_to_head(standings: Standings) -> list[tuple[Row, list[float | None]]]:
    """Empty if no two bots met."""
    rows = standings.standings
    against = [{fold(name): share for name, share in row.head_to_head.items()} for row in rows]
    lines = [
        (row, [met.get(fold(rival.bot)) for rival in rows]) for row, met in zip(rows, against, strict=True)
    ]
    return lines if any(against) else []


def styles(standings: Standings) -> Sheet:
    def cells(row: Row) -> list[str]:
        style = row.style
        attempts = [f"{style.attempts:.1f}", f"{style.hit_rate:.0%}"]
        return [*attempts, f"{style.creatures:.1f}", f"{style.enhancements:.2f}", f"{style.dragons:.2f}"]

    headings = ["Attempts", "Hits", "Creatures", "Enhancements", "Dragons"]
    return Sheet(headings, [(row, cells(row)) for row in standings.standings if row.games])


def seats(standings: Standings) -> list[tuple[str, float, list[float]]]:
    """Each seat's name, win rate and interval, if it has one."""
    about = standings.tournament
    names = ["Moves first", "Second", "Third", "Fourth"]
    return [
        (name, share, []) for name, share in zip(names, about.seat_win_rates, strict=False) if about.games
    ]


def by_seat(standings: Standings) -> Sheet:
    rows = [row for row in standings.standings if row.games and row.seat_win_rates]
    headings = [f"Seat {number + 1}" for number in range(standings.tournament.players)]
    return Sheet(headings, [(row, [rate(share) for share in row.seat_win_rates]) for row in rows])


def endings(standings: Standings) -> list[tuple[str, int]]:
    """Each of the `ENDINGS` that happened, and how often."""
    return [(how, count) for how, count in asdict(standings.tournament.endings).items() if count]


def troubles(standings: Standings) -> list[tuple[str, str]]:
    """Bots, and what went wrong with each. Tracebacks stay out, since they show the organiser's folders."""
    first = {fold(fault.bot): fault for fault in standings.faults}
    found = []
    for row in standings.standings:
        if row.forfeits:
            fault = first.get(fold(row.bot))
            how = f" In game {fault.game}, the first, it {fault.fault}" if fault else ""
            found.append((row.bot, f"forfeited {row.forfeits:,} of its {plural(row.games, 'game')}.{how}"))
    return found


def method(standings: Standings) -> str:
    about = standings.tournament
    program = f"Dragonwood in the terminal {about.version}".strip()
    return f"Every deal was played once from each seat. Seed {about.seed}; {program}."
