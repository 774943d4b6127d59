"""Build the report of a tournament or a comparison. Everything that is said about standings is said here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from ai.specs import YARDSTICKS, BotSpec, built_in, from_table
from dragonwood_tui.config import naming
from dragonwood_tui.config.cards import describe_changes
from dragonwood_tui.engine.cards import Deck
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, listed, plural
from tournaments.reports.model import (
    COUNT,
    RATE,
    WHOLE_RATE,
    Column,
    Description,
    Fault,
    Part,
    Report,
    Row,
    Section,
    Table,
    decimal,
    duration,
    hundredths,
    rate_range,
)
from tournaments.results.standings import Compared, Settings, Standing, Standings
from tournaments.results.statistics import Measured

# Columns, each with the function that takes its value from a bot's standing.
BotColumns = list[tuple[Column, Callable[[Standing], object]]]

WIN_RATE = Column(
    "Win rate", RATE, "The share of its games that a bot won. A shared win is split.", key=True, short="Wins"
)
EXPECTED = Column(
    "Expected",
    RATE,
    "The win rate to expect against the whole field, since bots have met unequal parts of it.",
    key=True,
    phrase="expected win rate",
)
INTERVAL = Column(
    "95% interval",
    rate_range,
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
    lambda ends: (" to " if ends[0] < 0 else "-").join(map(decimal(0), ends)),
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
    (WIN_RATE, lambda bot: _estimate(bot).value),
    (INTERVAL, lambda bot: _estimate(bot).interval),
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

REDEFINED = "is redefined, and is not the built-in bot."

_SEAT_NAMES = ("Moves first", "Second", "Third", "Fourth")
_MOST_DESCRIBED = 10  # with more bots than this, their descriptions are a minor section
_MOST_NAMED = 5  # in one sentence
_MARK = "*"  # after the name of a bot that is not the built-in one
_UNFINISHED = "This run is unfinished, so its order may still change."


def report_of(standings: Standings, *, file: str = "", brief: bool = False) -> Report:
    """Build the report of these standings. A `brief` one has only the ranking, the head-to-head and faults.

    Given their `file`, as the user would type it, the report also advises commands to run.
    """
    about, comparison = standings.tournament, standings.comparison
    size = [plural(len(standings.standings), "bot"), plural(about.games, "game")]
    if about.lineups:
        size.append(plural(len(standings.matches), "line-up"))
    conditions = about.conditions()
    program = f"Dragonwood in the terminal {about.version}".strip()
    if comparison:
        headline, rest = _comparison_verdict(comparison, about.games)
        main, sections = _comparison(standings, comparison), []
    else:
        headline, rest = _ranking_verdict(standings)
        main, sections = _ranking(standings), [_head_to_head(standings)]
    if not brief:
        details = _details(standings)
        sections += [replace(each, minor=True) if each and comparison else each for each in details]
        sections += [changed_cards(conditions.deck), _bots(standings), _thinking(standings)]
    return Report(
        kind="comparison" if comparison else "tournament",
        headline=headline,
        verdict=headline + rest,
        main=_marking(main, _redefined_in(about)),
        size=size,
        conditions=conditions.in_words(),
        config=standings.run.config,
        warning="" if comparison or about.complete else _UNFINISHED,
        faults=_faults(standings, file),
        sections=sorted(filter(None, sections), key=lambda section: section.minor),
        method=f"Every deal was played once from each seat, by {program}.",
        speed="" if brief else speed_of(standings),
    )


def side_by_side(runs: Mapping[str, Standings]) -> Report:
    """Build a report of each bot's results in several runs, which come with the names of their files."""
    reports = {file: report_of(standings, brief=True) for file, standings in runs.items()}
    results = [{bot.bot: bot for bot in each.standings if bot.games} for each in runs.values()]
    ranks = {name: [own[name].rank for own in results if name in own] for own in results for name in own}
    rows = [
        Row(name, [own.get(name) for own in results])
        for name in sorted(ranks, key=lambda name: fmean(ranks[name]))
    ]
    table = Table("Bot", [Column(file.removesuffix(".toml"), _rate_and_rank) for file in runs], rows)
    tables = [each.tournament.bots for each in runs.values()]
    unlike = [name for name in ranks if _differs(name, [each[name] for each in tables if name in each])]
    notes = [f"The settings of {listed(unlike)} differ between these runs."] if unlike else []
    redefined = [name for each in runs.values() for name in _redefined_in(each.tournament)]
    main = Section("Results", "Each bot's win rate against the field, and its rank.", table, notes=notes)
    descriptions = [
        Description(
            file, each.verdict, [f"{', '.join(each.for_others().facts)}.", *filter(None, [each.warning])]
        )
        for file, each in reports.items()
    ]
    leaders: dict[str, list[str]] = {}
    for file, own in zip(runs, results, strict=True):
        if own:
            leaders.setdefault(next(iter(own)), []).append(file)
    headline, rest = f"{next(iter(leaders), 'No bot')} is first in every run", "."
    if len(leaders) > 1:
        headline = "The leader changes"
        rest = f": {'; '.join(f'{name} in {listed(files)}' for name, files in leaders.items())}."
    return Report(
        kind="set of runs",
        headline=headline,
        verdict=headline + rest,
        main=_marking(main, dict.fromkeys(redefined, "")),
        size=[plural(len(runs), "run"), plural(len(rows), "bot")],
        faults=[
            replace(fault, what=f"in {file} {fault.what}") for file in runs for fault in reports[file].faults
        ],
        sections=[Section("The runs", descriptions=descriptions)],
    )


def _rate_and_rank(bot: Standing) -> str:
    return f"{_estimate(bot).value:.1%} ({bot.rank})"


# Where the bots came from


def with_provenance(report: Report, config: str, bots: Iterable[BotSpec]) -> Report:
    """Have an experiment's report name its config, and any of its bots that is not the built-in one."""
    redefined = {bot.name: "" for bot in bots if is_redefined(bot)}
    return replace(report, config=config, main=_marking(report.main, redefined))


def is_redefined(bot: BotSpec) -> bool:
    """Whether a bot plays otherwise than its name would mean with no config."""
    with suppress(BadInput):
        if naming.known_base(bot.name, built_in())[0]:
            return not _play_alike(bot, naming.named(bot.name, built_in()))
    return False


def _play_alike(one: BotSpec, other: BotSpec) -> bool:
    return replace(one, name="", about="") == replace(other, name="", about="")


def _differs(name: str, tables: Sequence[object]) -> bool:
    """Whether these recorded tables are not all of one bot."""
    with suppress(BadInput):
        first, *others = (from_table(name, table) for table in tables)
        return not all(_play_alike(first, other) for other in others)
    return False


def _redefined_in(about: Settings) -> dict[str, str]:
    """Return a run's redefined bots, each with a sentence on what it changes, if that is recorded."""
    found = {}
    for name, table in about.bots.items():
        with suppress(BadInput):
            if naming.known_base(name, built_in())[0] and is_redefined(from_table(name, table)):
                found[name] = " ".join(about.differences.get(name, []))
    return found


def _marking(section: Section, redefined: Mapping[str, str]) -> Section:
    """Mark these bots in a section's table, and add a note for each."""
    notes = [f"{_MARK} {name} {REDEFINED} {how}".strip() for name, how in redefined.items()]
    if table := section.table:
        rows = [replace(row, name=row.name + _MARK) if row.name in redefined else row for row in table.rows]
        table = replace(table, rows=rows)
    return replace(section, table=table, notes=[*notes, *section.notes])


# The verdict


def _ranking_verdict(standings: Standings) -> tuple[str, str]:
    """Return a tournament's headline, and the rest of the sentence that it starts."""
    played = [bot for bot in standings.standings if bot.games]
    if not played:
        return "No games yet", "."
    first = played[0]
    if len(standings.standings) == 1:
        return f"{first.bot} played itself", ", so there is no winner."
    close = standings.tournament.contenders or [bot.bot for bot in played]
    if not standings.tournament.complete:
        rest = ", by more than luck." if len(close) == 1 else ", but that may be luck."
        return f"{first.bot} leads so far", rest
    if first.expected_win_rate is not None and not first.rating_interval:
        return "There is no winner", ", since the line-ups split the bots into groups that never meet."
    if len(close) > 1:
        return f"{_some_of(close)} are too close to call", "."
    return f"{first.bot} wins", ", by more than luck."


def _some_of(names: Sequence[str]) -> str:
    """List names, or if they are many, the first few and how many others."""
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names)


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


# The main section


def _ranking(standings: Standings) -> Section:
    played = [bot for bot in standings.standings if bot.games]
    close = {bot.bot for bot in played[:-1] if bot.too_close_to_next}
    columns, notes = [*RANKING], [*_close_calls(played), *_walkovers(played)]
    if any(bot.expected_win_rate is not None for bot in played):
        columns = [(EXPECTED if column is WIN_RATE else column, value) for column, value in columns]
        notes.insert(0, "Bots have met unequal fields. Expected is the win rate against the whole field.")
    if not any(bot.rating_interval for bot in played):
        columns = [(column, value) for column, value in columns if column is not RATING_RANGE]
    if any(bot.forfeits for bot in played):
        columns.append((FORFEITS, lambda bot: bot.forfeits))
    rows = [
        Row(
            bot.bot,
            [value(bot) if bot.games else None for _, value in columns],
            bot.rank,
            _estimate(bot) if bot.games else None,
            close_to_next=bot.bot in close,
        )
        for bot in standings.standings
    ]
    even, final = 1 / standings.tournament.players, standings.tournament.complete
    table = Table("Bot", [column for column, _ in columns], rows, "win rate", even, final=final)
    return Section("Standings", table=table, notes=notes)


def _estimate(bot: Standing) -> Measured:
    """A bot's win rate against the whole field."""
    if bot.expected_win_rate is None:
        return Measured(bot.win_rate, *bot.win_rate_interval)
    return Measured(bot.expected_win_rate, *(bot.expected_win_rate_interval or (0.0, 1.0)))


def _walkovers(played: Sequence[Standing]) -> list[str]:
    """Name the bots that won mostly by being the last one left, if there are any."""
    names = [bot.bot for bot in played if bot.games - bot.scored - bot.forfeits > bot.wins / 2]
    return [f"Most of the wins of {_some_of(names)} came from rivals' forfeits."] if names else []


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
    intro = (
        f"Each played against {listed(rivals)}, on the same deals." if rivals else "They played head to head."
    )
    return Section("Verdict", intro, Table("Bot", [WIN_RATE], rows), result if begun else None)


# The other sections. Each is None if it has nothing to show.


def _by_bot(
    title: str, intro: str, columns: BotColumns, bots: Sequence[Standing], *, minor: bool = False
) -> Section | None:
    """Tabulate these bots, without any column that is empty for them all."""
    filled = [(column, value) for column, value in columns if any(value(bot) is not None for bot in bots)]
    rows = [Row(bot.bot, [value(bot) for _, value in filled], bot.rank) for bot in bots]
    table = Table("Bot", [column for column, _ in filled], rows)
    return Section(title, intro, table, minor=minor) if rows else None


def _details(standings: Standings) -> list[Section | None]:
    """Return the sections on how the games were played."""
    finishers = [bot for bot in standings.standings if bot.games and bot.scored]
    style = "Attempts in a game, their kinds and mean odds, and how often it won the bonus."
    return [
        _by_bot("Style", style, STYLE, finishers),
        _seats(standings),
        _endings(standings),
        _by_bot("Captures", "Means for one game.", CAPTURES, finishers, minor=True),
        _bots_by_seat(standings),
    ]


def _head_to_head(standings: Standings) -> Section | None:
    bots = standings.standings
    if not any(bot.head_to_head for bot in bots):
        return None
    rivals, rows = [fold(rival.bot) for rival in bots], []
    for bot in bots:
        against = {fold(name): share for name, share in bot.head_to_head.items()}
        rows.append(Row(bot.bot, [against.get(rival) for rival in rivals], bot.rank))
    columns = [Column(f"v {rival.rank}", hundredths(0), phrase=f"against {rival.bot}") for rival in bots]
    intro = "Of the games that a bot or its rival won, the % that the bot won."
    return Section("Head to head", intro, Table("Bot", columns, rows, crosstable=True))


def _seats(standings: Standings) -> Section | None:
    about = standings.tournament
    if not (about.games and about.seat_win_rates):
        return None
    figures = zip(about.seat_win_rates, about.seat_win_rate_intervals, strict=False)
    rows = [
        Row(name, [rate, interval], bar=Measured(rate, *interval))
        for name, (rate, interval) in zip(_SEAT_NAMES, figures, strict=False)
    ]
    table = Table("Seat", [WIN_RATE, INTERVAL], rows, "win rate", 1 / about.players)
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
    return Section("How the games ended", breakdown=parts) if parts else None


def changed_cards(deck: Deck) -> Section | None:
    """Return the section that lists a deck's changes, or None for the standard deck."""
    changes = [Description(name, words) for name, words in describe_changes(deck).items()]
    return Section("Changed cards", descriptions=changes) if changes else None


def _bots(standings: Standings) -> Section | None:
    """Return what each bot is meant to do, as a minor section if all are built in or there are many."""
    about, descriptions = standings.tournament, []
    for name in (bot.bot for bot in standings.standings):
        table = about.bots.get(name)
        summary = str(table.get("about", "")) if isinstance(table, dict) else ""
        details = about.differences.get(name, [])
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
        Table("Bot", [Column("A move", duration), Column("Longest", duration)], rows),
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
    return [*faults, *(Fault(entry.bot, f"was left out: {entry.reason}.") for entry in standings.left_out)]


def speed_of(standings: Standings) -> str:
    """Say how fast a run was played, or return "" for a comparison or a run with no games."""
    about, seconds = standings.tournament, standings.run.seconds
    if not seconds or standings.comparison:
        return ""
    build = "compiled" if standings.run.compiled else "interpreted"
    rates = f"{about.games / seconds:,.0f} games/s, {about.turns / seconds:,.0f} turns/s"
    return f"Played in {seconds:.2f} s: {rates}, {build}."
