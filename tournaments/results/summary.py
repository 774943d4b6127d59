"""From tallies to standings."""

from collections import defaultdict
from itertools import pairwise

import msgspec

from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.text import fold
from tournaments.playing.tally import EntrantTally, Tally
from tournaments.results import statistics
from tournaments.results.standings import (
    FORMAT,
    Compared,
    Endings,
    FirstFault,
    Leads,
    Match,
    RunInfo,
    Settings,
    Standing,
    Standings,
    Style,
    TournamentInfo,
)
from tournaments.results.statistics import Stratum
from tournaments.scheduling import sequential
from tournaments.scheduling.comparison import NEW, OLD, Comparison
from tournaments.scheduling.schedule import Schedule


def summarise(schedule: Schedule, tallies: list[Tally], run: RunInfo, leads: Leads) -> Standings:
    names = [[bot.name for bot in lineup.bots] for lineup in schedule.lineups]
    played = list(zip(names, tallies, strict=True))
    strata: dict[str, list[Stratum]] = defaultdict(list)
    for lineup, tally in played:
        for name in dict.fromkeys(lineup):
            strata[name].append((tally, [float(each == name) for each in lineup]))
    rating = statistics.ratings([(lineup, [e.wins / WIN for e in t.entrants]) for lineup, t in played])
    rows = [
        _row(name, strata[name], rating[name], played, schedule.lineups_per_deal(name)) for name in strata
    ]
    compared = _compared(schedule, tallies, leads) if isinstance(schedule, Comparison) else None
    rows.sort(key=lambda row: (-_ratio(row.wins, row.games, 12), -row.rating, fold(row.bot)))
    for rank, row in enumerate(rows, 1):
        row.rank = rank
    for row, below in pairwise(rows):
        if compared and {row.bot, below.bot} == {compared.new, compared.old}:
            row.too_close_to_next = compared.verdict in ("same", "undecided")
        else:
            row.too_close_to_next = not statistics.told_apart(strata[row.bot], strata[below.bot])
    matches = []
    for index, (group, tally) in enumerate(zip(schedule.groups, tallies, strict=True)):
        wins = [
            _wins(won)
            for _, won in sorted(zip(schedule.places(index), [e.wins for e in tally.entrants], strict=True))
        ]
        matches.append(Match([bot.name for bot in group], tally.games, wins, tally.as_text()))
    about = _tournament(schedule, tallies)
    about.complete = about.complete or schedule.decided(leads)
    return Standings(FORMAT, about, rows, matches, _faults(schedule, played), run, comparison=compared)


def _compared(schedule: Comparison, tallies: list[Tally], leads: Leads) -> Compared:
    counts = schedule.differences(leads)
    rates = []
    for side in (NEW, OLD):
        strata = [
            (t, [float(each == side) for each in lineup.sides])
            for t, lineup in zip(tallies, schedule.lineups, strict=True)
        ]
        rates.append(_ratio(statistics.wins_of(strata), statistics.seats_filled(strata), 6))
    more = sequential.more_deals(counts, schedule.margin) * schedule.players * len(tallies)
    return Compared(
        new=schedule.entrants[0].name,
        old=schedule.entrants[1].name,
        verdict=schedule.verdict(leads),
        difference=round(rates[0] - rates[1], 6),
        interval=_rounded(sequential.interval(counts)),
        margin=schedule.margin,
        win_rates=rates,
        more_games=round(more, 2 - len(str(more))),
        leads=leads,
    )


def _rounded(interval: tuple[float, float]) -> list[float]:
    return [round(end, 6) for end in interval]


def _ratio(part: float, whole: float, digits: int = 4) -> float:
    return round(part / whole, digits) if whole else 0.0


def _wins(twelfths: int) -> float:
    return round(twelfths / WIN, 9)


def _tournament(schedule: Schedule, tallies: list[Tally]) -> TournamentInfo:
    games, by_dragons = sum(tally.games for tally in tallies), sum(tally.by_dragons for tally in tallies)
    forfeited = sum(tally.forfeited for tally in tallies)
    shared = schedule.lineups_per_deal()
    everyone = EntrantTally.total([entrant for tally in tallies for entrant in tally.entrants])
    return TournamentInfo(
        **msgspec.structs.asdict(Settings.of(schedule)),
        games=games,
        turns=sum(tally.turns for tally in tallies),
        complete=all(tally.deals == schedule.deals for tally in tallies),
        seat_win_rates=[_ratio(wins / WIN, games) for wins in everyone.seat_wins],
        seat_win_rate_intervals=[
            _rounded(statistics.seat_interval(tallies, seat, shared)) for seat in range(schedule.players)
        ],
        endings=Endings(by_dragons, games - by_dragons - forfeited, forfeited),
    )


def _row(
    name: str, strata: list[Stratum], rating: float, played: list[tuple[list[str], Tally]], shared: int
) -> Standing:
    own: list[EntrantTally] = [
        e for tally, mine in strata for e, m in zip(tally.entrants, mine, strict=True) if m
    ]
    total, games = EntrantTally.total(own), round(statistics.seats_filled(strata))
    deals, seats = sum(tally.deals for tally, _ in strata) / shared, len(total.seat_wins)
    hits = total.creatures + total.enhancements
    return Standing(
        rank=0,
        bot=name,
        games=games,
        wins=_wins(total.wins),
        win_rate=_ratio(total.wins / WIN, games, 6),
        win_rate_interval=_rounded(statistics.interval(strata, shared)),
        mean_score=_ratio(total.score, total.scored, 3),
        rating=round(rating, 1),
        forfeits=total.forfeits,
        scored=total.scored,
        seat_win_rates=[_ratio(wins / WIN * seats, games) for wins in total.seat_wins],
        seat_win_rate_intervals=[
            _rounded(statistics.wilson(wins / WIN, games / seats, deals)) for wins in total.seat_wins
        ],
        style=Style(
            _ratio(total.attempts, total.scored, 2),
            _ratio(hits, total.attempts),
            _ratio(total.creatures, total.scored, 2),
            _ratio(total.enhancements, total.scored, 2),
            _ratio(total.dragons, total.scored, 2),
        ),
        head_to_head=_head_to_head(name, played),
    )


def _head_to_head(name: str, played: list[tuple[list[str], Tally]]) -> dict[str, float]:
    """How often this bot finished ahead of each other, in the games that they shared."""
    ahead: dict[str, int] = defaultdict(int)
    met: dict[str, int] = defaultdict(int)
    for lineup, tally in [each for each in played if name in each[0]]:
        for place in [place for place, each in enumerate(lineup) if each == name]:
            for rival, halves in zip(lineup, tally.entrants[place].ahead, strict=True):
                ahead[rival] += halves
                met[rival] += 2 * tally.games
    return {rival: _ratio(ahead[rival], met[rival]) for rival in sorted(met) if rival != name and met[rival]}


def _faults(schedule: Schedule, played: list[tuple[list[str], Tally]]) -> list[FirstFault]:
    first: dict[str, FirstFault] = {}
    for index, (lineup, tally) in enumerate(played):
        for name, entrant in zip(lineup, tally.entrants, strict=True):
            for fault in entrant.faults:
                number = schedule.number(index, fault.game)
                if name not in first or number < first[name].game:
                    replay = f"dragonwood tournament game FILE {number}"
                    first[name] = FirstFault(name, number, fault.fault, replay, fault.moves, fault.traceback)
    return list(first.values())
