"""From tallies to standings."""

from collections import defaultdict
from itertools import pairwise

import msgspec

from dragonwood_tui.support.text import fold
from tournaments import statistics
from tournaments.games import WIN
from tournaments.schedule import Schedule, sorted_places
from tournaments.standings import (
    FORMAT,
    Endings,
    FirstFault,
    Match,
    Row,
    Run,
    Settings,
    Standings,
    Style,
    Tournament,
)
from tournaments.statistics import Stratum
from tournaments.tally import Entrant, Tally


def summarise(schedule: Schedule, tallies: list[Tally], run: Run) -> Standings:
    names = [[bot.name for bot in lineup.bots] for lineup in schedule.lineups]
    played = list(zip(names, tallies, strict=True))
    strata: dict[str, list[Stratum]] = defaultdict(list)
    for lineup, tally in played:
        for name in dict.fromkeys(lineup):
            strata[name].append((tally, [float(each == name) for each in lineup]))
    rating = statistics.ratings([(lineup, [e.wins / WIN for e in t.entrants]) for lineup, t in played])
    rows = [_row(name, strata[name], rating[name], played) for name in strata]
    rows.sort(key=lambda row: (-_ratio(row.wins, row.games, 12), -row.rating, fold(row.bot)))
    for rank, row in enumerate(rows, 1):
        row.rank = rank
    for row, below in pairwise(rows):
        row.too_close_to_next = not statistics.told_apart(strata[row.bot], strata[below.bot])
    matches = []
    for group, tally in zip(schedule.groups, tallies, strict=True):
        wins = dict(zip(sorted_places(group), tally.entrants, strict=True))
        matches.append(
            Match([bot.name for bot in group], tally.games, [_wins(wins[i].wins) for i in range(len(group))])
        )
    return Standings(FORMAT, _tournament(schedule, tallies), rows, matches, _faults(schedule, played), run)


def _ratio(part: float, whole: float, digits: int = 4) -> float:
    return round(part / whole, digits) if whole else 0.0


def _wins(twelfths: int) -> float:
    return round(twelfths / WIN, 9)


def _tournament(schedule: Schedule, tallies: list[Tally]) -> Tournament:
    games, by_dragons = sum(tally.games for tally in tallies), sum(tally.by_dragons for tally in tallies)
    everyone = Entrant.total([entrant for tally in tallies for entrant in tally.entrants])
    return Tournament(
        **msgspec.structs.asdict(Settings.of(schedule)),
        games=games,
        turns=sum(tally.turns for tally in tallies),
        complete=all(tally.deals == schedule.deals for tally in tallies),
        seat_win_rates=[_ratio(wins / WIN, games) for wins in everyone.seat_wins],
        endings=Endings(by_dragons, games - by_dragons - everyone.forfeits, everyone.forfeits),
    )


def _row(name: str, strata: list[Stratum], rating: float, played: list[tuple[list[str], Tally]]) -> Row:
    own: list[Entrant] = [e for tally, mine in strata for e, m in zip(tally.entrants, mine, strict=True) if m]
    total, games = Entrant.total(own), round(statistics.seats_filled(strata))
    hits = total.creatures + total.enhancements
    return Row(
        rank=0,
        bot=name,
        games=games,
        wins=_wins(total.wins),
        win_rate=_ratio(total.wins / WIN, games, 6),
        win_rate_interval=[round(end, 6) for end in statistics.interval(strata)],
        mean_score=_ratio(total.score, games, 3),
        rating=round(rating, 1),
        forfeits=total.forfeits,
        seat_win_rates=[_ratio(wins / WIN * len(total.seat_wins), games) for wins in total.seat_wins],
        style=Style(
            _ratio(total.attempts, games, 2),
            _ratio(hits, total.attempts),
            _ratio(total.creatures, games, 2),
            _ratio(total.enhancements, games, 2),
            _ratio(total.dragons, games, 2),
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
                number = index * schedule.deals * schedule.players + fault.game + 1
                if name not in first or number < first[name].game:
                    replay = f"dragonwood tournament game FILE {number}"
                    first[name] = FirstFault(name, number, fault.fault, replay, fault.moves)
    return list(first.values())
