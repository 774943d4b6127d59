"""Build the report of a tournament or a comparison. Everything that is said about standings is said here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from ai.specs import YARDSTICKS, built_in
from dragonwood_tui.config.cards import describe_changes
from dragonwood_tui.engine.cards import Deck
from dragonwood_tui.support.text import fold, listed, plural
from tournaments.reports.model import (
    BARE_RATE,
    COUNT,
    DURATION,
    RATE,
    RATE_INTERVAL,
    WHOLE_RATE,
    Bars,
    Breakdown,
    Column,
    Description,
    Difference,
    Estimate,
    Fault,
    Format,
    Interval,
    Part,
    Report,
    Row,
    Section,
    Table,
    decimal,
)
from tournaments.results.standings import Compared, Standing, Standings

# Columns, each with the function that takes its value from a bot's standing.
BotColumns = list[tuple[Column, Callable[[Standing], object]]]

WIN_RATE = Column(
    "Win rate", RATE, "The share of its games that a bot won. A shared win is split.", key=True, short="Wins"
)
INTERVAL = Column(
    "95% interval",
    RATE_INTERVAL,
    "Luck plays a part. The win rate over endless games very likely lies in this range.",
    key=True,
    phrase="likely",
    short="Likely",
)
RATING = Column(
    "Rating", decimal(0), "Like Elo, with a mean of 1500. A bot rated 400 higher wins ten times as often."
)
RATING_RANGE = Column(
    "Range",
    Format(lambda ends: _span(ends, " to " if ends[0] < 0 else "-"), lambda ends: _span(ends, " to ")),
    "The 95% interval of its rating.",
    phrase="rating likely",
    minor=True,
)
FORFEITS = Column(
    "Forfeits",
    COUNT,
    "The games that it lost by a fault, such as a crash or an illegal move.",
    key=True,
    short="Faults",
)
SCORE = Column("Score", decimal(1), "The mean of its points at the end of a game.")
ODDS = Column("Odds", WHOLE_RATE, "The mean chance that its attempts had to hit.", phrase="mean odds")
BONUS = Column(
    "Bonus",
    WHOLE_RATE,
    "How often it won the bonus for the most creatures, alone or shared.",
    phrase="creature bonus",
)

RANKING: BotColumns = [
    (WIN_RATE, lambda bot: bot.win_rate),
    (INTERVAL, lambda bot: bot.win_rate_interval),
    (RATING, lambda bot: bot.rating),
    (RATING_RANGE, lambda bot: bot.rating_interval),
    (SCORE, lambda bot: None if bot.scored == 0 else bot.mean_score),
    (Column("Games", COUNT), lambda bot: bot.games),
]
STYLE: BotColumns = [
    (Column("Attempts", decimal(1)), lambda bot: bot.style.attempts),
    (Column("Strike", WHOLE_RATE), lambda bot: bot.attacks and bot.attacks.strike),
    (Column("Stomp", WHOLE_RATE), lambda bot: bot.attacks and bot.attacks.stomp),
    (Column("Scream", WHOLE_RATE), lambda bot: bot.attacks and bot.attacks.scream),
    (Column("Spell", WHOLE_RATE), lambda bot: (bot.attacks and bot.attacks.spell) or None),
    (ODDS, lambda bot: bot.attacks and bot.attacks.mean_chance),
    (Column("Hits", WHOLE_RATE), lambda bot: bot.style.hit_rate),
    (BONUS, lambda bot: bot.bonus_rate),
]
CAPTURES: BotColumns = [
    (Column("Creatures", decimal(1)), lambda bot: bot.style.creatures),
    (Column("Enhancements", decimal(2)), lambda bot: bot.style.enhancements),
    (Column("Dragons", decimal(2)), lambda bot: bot.style.dragons),
]

_SEAT_NAMES = ("Moves first", "Second", "Third", "Fourth")
_MOST_DESCRIBED = 10  # with more bots than this, their descriptions are a minor section
_MOST_NAMED = 5  # in one sentence
_FOLDERS = re.compile(r"(?<![^\s'\"(])(?:[A-Za-z]:)?[/\\](?:[^/\\,:]{1,255}[/\\])+")


def report_of(standings: Standings, *, file: str = "", public: bool = False) -> Report:
    """Build the report of these standings.

    Given their `file`, as the user would type it, the report also advises commands to run.
    A `public` report leaves the organiser's folders out of its messages.
    """
    about, comparison = standings.tournament, standings.comparison
    size = [plural(len(standings.standings), "bot"), plural(about.games, "game")]
    if about.lineups:
        size.append(plural(len(standings.matches), "line-up"))
    conditions = about.conditions()
    program = f"Dragonwood in the terminal {about.version}".strip()
    details = [build(standings) for build in (_style, _seats, _endings, _captures, _bots_by_seat)]
    if comparison:
        headline, rest = _comparison_verdict(comparison, about.games)
        main = _comparison(standings, comparison)
        sections = [replace(section, minor=True) for section in details if section]
    else:
        headline, rest = _ranking_verdict(standings)
        main = _ranking(standings)
        sections = [section for section in (_head_to_head(standings), *details) if section]
    sections += filter(
        None, [changed_cards(conditions.deck), _bots(standings, public=public), _thinking(standings)]
    )
    return Report(
        kind="comparison" if comparison else "tournament",
        headline=headline,
        verdict=headline + rest,
        main=main,
        size=size,
        conditions=conditions.in_words(),
        warning="" if comparison else _warning(standings, file),
        faults=_faults(standings, file),
        left_out=[
            Fault(entry.bot, f"was left out: {_FOLDERS.sub('', entry.reason) if public else entry.reason}.")
            for entry in standings.left_out
        ],
        sections=sorted(sections, key=lambda section: section.minor),
        method=f"Every deal was played once from each seat, by {program}.",
        speed="" if comparison else _speed(standings),
    )


# The verdict


def _ranking_verdict(standings: Standings) -> tuple[str, str]:
    """Return a tournament's headline, and the rest of the sentence that it starts."""
    played = [bot for bot in standings.standings if bot.games]
    if not played:
        return "No games yet", "."
    first = played[0]
    if len(standings.standings) == 1:
        return f"{first.bot} played itself", ", so there is no winner."
    if not standings.tournament.complete:
        headline, games = f"{first.bot} leads so far", [match.games for match in standings.matches]
        if len(played) == 1 or (games and 2 * min(games) < max(games)):  # slow bots' line-ups fall behind
            return headline, ", but some bots have met far less than others."
        return headline, ", but that may be luck." if first.too_close_to_next else ", by more than luck."
    if first.too_close_to_next and len(played) > 1:
        return f"{first.bot} and {played[1].bot} are too close to call", "."
    return f"{first.bot} wins", ", by more than luck."


def _comparison_verdict(result: Compared, games: int) -> tuple[str, str]:
    """Return a comparison's headline, and the rest of the sentence that it starts."""
    if not games:
        return "No games yet", "."
    low, high = map(_points, result.interval)
    points = f"{_points(result.difference)} points of win rate ({low} to {high})"
    after = f"after {plural(games, 'game')}"
    if result.verdict == "undecided":
        more = f" It needs about {result.more_games:,} more games." if result.more_games else ""
        return f"Undecided {after}", f": {result.new} differs from {result.old} by {points}.{more}"
    if result.verdict == "same":
        margin = f"{100 * result.margin:g} point{'' if result.margin == 0.01 else 's'}"
        return f"{result.new} and {result.old} are the same", f", to within {margin}: {points}, {after}."
    return f"{result.new} is {result.verdict} than {result.old}", f": {points}, {after}."


def _points(difference: float) -> str:
    """Write a difference of win rates in points, with enough decimals to show which side of zero it is on."""
    points = 100 * difference
    decimals = next((places for places in range(1, 5) if round(points, places)), 0)
    return f"{points:+.{decimals}f}" if decimals else "0.0"


def _warning(standings: Standings, file: str) -> str:
    if standings.tournament.complete:
        return ""
    if file:
        return "Unfinished: run the same command with --resume to go on."
    return "This run is unfinished, so its order may still change."


# The main section


def _ranking(standings: Standings) -> Section:
    played = [bot for bot in standings.standings if bot.games]
    close = {bot.bot for bot in played[:-1] if bot.too_close_to_next}
    columns = [*RANKING]
    if not any(bot.rating_interval for bot in played):
        columns = [(column, value) for column, value in columns if column is not RATING_RANGE]
    if any(bot.forfeits for bot in played):
        columns.append((FORFEITS, lambda bot: bot.forfeits))
    rows = [
        Row(
            bot.bot,
            [value(bot) if bot.games else None for _, value in columns],
            bot.rank,
            Estimate(bot.win_rate, bot.win_rate_interval) if bot.games else None,
            close_to_next=bot.bot in close,
        )
        for bot in standings.standings
    ]
    bars = Bars("win rate", 1 / standings.tournament.players)
    table = Table("Bot", [column for column, _ in columns], rows, bars, final=standings.tournament.complete)
    return Section("Standings", table=table, notes=[*_close_calls(played), *_walkovers(played)])


def _span(ends: Interval, between: str) -> str:
    return between.join(f"{end:z.0f}" for end in ends)


def _walkovers(played: Sequence[Standing]) -> list[str]:
    """Name the bots that won mostly by being the last one left, if there are any."""
    names = [
        bot.bot
        for bot in played
        if bot.scored is not None and bot.games - bot.scored - bot.forfeits > bot.wins / 2
    ]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return [f"Most of the wins of {listed(names)} came from rivals' forfeits."] if names else []


def _close_calls(played: Sequence[Standing]) -> list[str]:
    """Return a sentence for each stretch of the ranking in which no bot is surely above the next."""
    stretches: list[list[Standing]] = []
    for bot, below in pairwise(played):
        if bot.too_close_to_next:
            if not stretches or stretches[-1][-1] is not bot:
                stretches.append([bot])
            stretches[-1].append(below)
    return [
        f"{listed(bot.bot for bot in bots)} cannot be told apart on these games."
        if len(bots) == 2
        else f"Neighbours from rank {bots[0].rank} to {bots[-1].rank} cannot be told apart on these games."
        for bots in stretches
    ]


def _comparison(standings: Standings, result: Compared) -> Section:
    """Return the two bots' win rates and their difference. A ranking could contradict the verdict."""
    begun, rivals = standings.tournament.games > 0, standings.tournament.entrants[2:]
    rows = [
        Row(name, [rate if begun else None])
        for name, rate in zip((result.new, result.old), result.win_rates, strict=True)
    ]
    estimate = Estimate(result.difference, result.interval) if begun else None
    return Section(
        "Verdict",
        f"Each played against {listed(rivals)}, on the same deals."
        if rivals
        else "They played head to head.",
        Table("Bot", [WIN_RATE], rows),
        Difference(result.new, estimate, result.margin, result.verdict),
    )


# The other sections. Each is None if it has nothing to show.


def _head_to_head(standings: Standings) -> Section | None:
    bots = standings.standings
    if not any(bot.head_to_head for bot in bots):
        return None
    rivals, rows = [fold(rival.bot) for rival in bots], []
    for bot in bots:
        against = {fold(name): share for name, share in bot.head_to_head.items()}
        rows.append(Row(bot.bot, [against.get(rival) for rival in rivals], bot.rank))
    columns = [Column(f"v {rival.rank}", BARE_RATE, phrase=f"ahead of {rival.bot} in") for rival in bots]
    intro = "How often each bot finished ahead of each rival, in % of their games."
    return Section("Head to head", intro, Table("Bot", columns, rows, crosstable=True))


def _style(standings: Standings) -> Section | None:
    if not (table := _finishers_table(standings, STYLE)):
        return None
    intro = "Attempts in a game, and how many of them hit."
    if any(bot.attacks for bot in standings.standings):
        intro = "Attempts in a game, their kinds and mean odds, and how often it won the bonus."
    return Section("Style", intro, table)


def _captures(standings: Standings) -> Section | None:
    table = _finishers_table(standings, CAPTURES)
    return Section("Captures", "Means for one game.", table, minor=True) if table else None


def _finishers_table(standings: Standings, columns: BotColumns) -> Table | None:
    """Tabulate the bots that played a game to its end, without any column that is empty for them all."""
    bots = [bot for bot in standings.standings if bot.games and bot.scored != 0]
    filled = [(column, value) for column, value in columns if any(value(bot) is not None for bot in bots)]
    rows = [Row(bot.bot, [value(bot) for _, value in filled], bot.rank) for bot in bots]
    return Table("Bot", [column for column, _ in filled], rows) if rows else None


def _seats(standings: Standings) -> Section | None:
    about = standings.tournament
    if not (about.games and about.seat_win_rates):
        return None
    figures = zip_longest(about.seat_win_rates, about.seat_win_rate_intervals[: len(about.seat_win_rates)])
    rows = [
        Row(name, [rate, interval], bar=Estimate(rate, interval or ()))
        for name, (rate, interval) in zip(_SEAT_NAMES, figures, strict=False)
    ]
    columns = [WIN_RATE, INTERVAL]
    if not about.seat_win_rate_intervals:  # format 1 has none
        columns, rows = [WIN_RATE], [replace(row, values=row.values[:1]) for row in rows]
    table = Table("Seat", columns, rows, Bars("win rate", 1 / about.players))
    return Section("Win rate by seat", "Every bot sat in every seat equally often.", table)


def _bots_by_seat(standings: Standings) -> Section | None:
    rows = [
        Row(bot.bot, bot.seat_win_rates, bot.rank)
        for bot in standings.standings
        if bot.games and bot.seat_win_rates
    ]
    columns = [Column(f"Seat {seat + 1}", RATE) for seat in range(standings.tournament.players)]
    table = Table("Bot", columns, rows)
    return Section("Each bot's win rate by seat", table=table, minor=True) if rows else None


def _endings(standings: Standings) -> Section | None:
    endings = standings.tournament.endings
    ways = [
        Part("dragons", endings.dragons, "with both dragons captured"),
        Part("deck", endings.deck, "when the deck ran out"),
        Part("forfeit", endings.forfeit, "by a forfeit"),
    ]
    parts = [part for part in ways if part.amount]
    return Section("How the games ended", breakdown=Breakdown(parts)) if parts else None


def changed_cards(deck: Deck) -> Section | None:
    """Return the section that lists a deck's changes, or None for the standard deck."""
    changes = [Description(name, words) for name, words in describe_changes(deck).items()]
    return Section("Changed cards", descriptions=changes) if changes else None


def _bots(standings: Standings, *, public: bool) -> Section | None:
    """Return what each bot is meant to do, as a minor section if all are built in or there are many."""
    about, descriptions = standings.tournament, []
    for name in (bot.bot for bot in standings.standings):
        table = about.bots.get(name)
        summary = str(table.get("about", "")) if isinstance(table, dict) else ""
        details = [_FOLDERS.sub("", line) if public else line for line in about.differences.get(name, [])]
        if (summary := summary or YARDSTICKS.get(name, "")) or details:
            descriptions.append(Description(name, summary, details))
    minor = len(descriptions) > _MOST_DESCRIBED or all(each.name in built_in() for each in descriptions)
    return Section("The bots", descriptions=descriptions, minor=minor) if descriptions else None


def _thinking(standings: Standings) -> Section | None:
    """Return the bots' times, as a minor section unless a user's own bot played."""
    clocks = {fold(name): clock for name, clock in standings.run.thinking.items() if clock.moves}
    rows = [
        Row(bot.bot, [clock.seconds / clock.moves, clock.longest], bot.rank)
        for bot in standings.standings
        if (clock := clocks.get(fold(bot.bot)))
    ]
    if not rows:
        return None
    settings = standings.tournament.bots.values()
    users_bot = any(isinstance(each, dict) and {"class", "command"} & each.keys() for each in settings)
    return Section(
        "Thinking time",
        "On the machine that ran the games. A built-in bot is timed on a sample of its moves.",
        Table("Bot", [Column("A move", DURATION), Column("Longest", DURATION)], rows),
        minor=not users_bot,
    )


# Faults and speed


def _faults(standings: Standings, file: str) -> list[Fault]:
    first_faults = {fold(fault.bot): fault for fault in standings.faults}
    faults = []
    for bot in standings.standings:
        if not bot.forfeits:
            continue
        what, advice = f"forfeited {plural(bot.forfeits, 'game')} of {bot.games:,}.", ""
        if first := first_faults.get(fold(bot.bot)):
            what += f" First, in game {first.game}, it {first.fault}"
            if file:
                also = ", and see the traceback" if first.traceback else ""
                advice = f"To replay that{also}: {first.replay.replace('FILE', file)}"
        faults.append(Fault(bot.bot, what, advice))
    return faults


def _speed(standings: Standings) -> str:
    about, seconds = standings.tournament, standings.run.seconds
    if not seconds:
        return ""
    build = "compiled" if standings.run.compiled else "interpreted"
    rates = f"{about.games / seconds:,.0f} games/s, {about.turns / seconds:,.0f} turns/s"
    return f"Played in {seconds:.2f} s: {rates}, {build}."
