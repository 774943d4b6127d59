"""Works out a run's standings from its tallies."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec

from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.text import fold
from tournaments.playing.games import CERTAIN
from tournaments.playing.tally import EntrantTally, Tally
from tournaments.results import statistics
from tournaments.results.journal import Journal
from tournaments.results.ratings import Rating, rate
from tournaments.results.standings import (
    FORMAT,
    Attacks,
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


def summarise(schedule: Schedule, journal: Journal) -> Standings:
    """Build the standings from a journal of the schedule's games.

    A journal does not hold `run.compiled`, `run.jobs` or `left_out`, so those keep their defaults.
    """
    tallies, leads = journal.tallies, journal.leads
    compared = _compared(schedule, tallies, leads) if isinstance(schedule, Comparison) else None
    played = [_Played(lineup.names, tally) for lineup, tally in zip(schedule.lineups, tallies, strict=True)]
    return Standings(
        format=FORMAT,
        tournament=_tournament(schedule, tallies, leads),
        standings=_ranking(schedule, played, compared),
        matches=[_match(schedule, index, tally) for index, tally in enumerate(tallies)],
        faults=_faults(schedule, played),
        run=RunInfo(
            seconds=round(journal.seconds, 4),
            begun_by=journal.begun_by,
            thinking=dict(sorted(journal.thinking.items())),
            earlier=list(schedule.earlier),
        ),
        comparison=compared,
    )


class _Played(NamedTuple):
    """A line-up's bots, by place, and its totals."""

    names: tuple[str, ...]
    tally: Tally


def _ranking(schedule: Schedule, played: list[_Played], compared: Compared | None) -> list[Standing]:
    """Each bot's standing, best first."""
    strata: dict[str, list[Stratum]] = defaultdict(list)
    for names, tally in played:
        for name in dict.fromkeys(names):
            strata[name].append(_stratum(tally, names, name))
    ratings = rate(played, schedule.lineups_per_deal())
    rows = [
        _standing(name, strata[name], ratings[name], played, schedule.lineups_per_deal(name))
        for name in strata
    ]
    rows.sort(key=lambda row: (-_ratio(row.wins, row.games, 12), -row.rating, fold(row.bot)))
    for rank, row in enumerate(rows, 1):
        row.rank = rank
    for row, below in pairwise(rows):
        if compared and {row.bot, below.bot} == {compared.new, compared.old}:
            row.too_close_to_next = compared.verdict in ("same", "undecided")
        else:
            row.too_close_to_next = not statistics.told_apart(strata[row.bot], strata[below.bot])
    return rows


def _stratum(tally: Tally, labels: Sequence[object], wanted: object) -> Stratum:
    """Count the wins of those places whose label, a name or a side, is the wanted one."""
    return Stratum(tally, [1.0 if label == wanted else 0.0 for label in labels])


def _match(schedule: Schedule, index: int, tally: Tally) -> Match:
    """A line-up's results, with its bots in the order that the user named them."""
    wins = dict(zip(schedule.places(index), (entrant.wins for entrant in tally.entrants), strict=True))
    names = [bot.name for bot in schedule.groups[index]]
    return Match(names, tally.games, [_wins(wins[place]) for place in sorted(wins)], tally.as_text())


def _compared(schedule: Comparison, tallies: list[Tally], leads: Leads) -> Compared:
    def win_rate(side: int) -> float:
        lineups = zip(tallies, schedule.lineups, strict=True)
        strata = [_stratum(tally, lineup.sides, side) for tally, lineup in lineups]
        return _ratio(statistics.wins_of(strata), statistics.seats_filled(strata), 6)

    new, old, *_ = schedule.entrants
    counts, new_rate, old_rate = schedule.differences(leads), win_rate(NEW), win_rate(OLD)
    more = sequential.more_deals(counts, schedule.margin) * schedule.players * len(tallies)
    return Compared(
        new=new.name,
        old=old.name,
        verdict=schedule.verdict(leads),
        difference=round(new_rate - old_rate, 6),
        interval=_rounded(sequential.interval(counts, schedule.margin)),
        margin=schedule.margin,
        win_rates=[new_rate, old_rate],
        more_games=round(more, 2 - len(str(more))),  # to two significant figures
        leads=leads,
    )


def _rounded(interval: tuple[float, float], digits: int = 6) -> list[float]:
    return [round(end, digits) + 0.0 for end in interval]  # adding zero turns -0.0 into 0.0


def _ratio(part: float, whole: float, digits: int = 4) -> float:
    return round(part / whole, digits) if whole else 0.0


def _wins(twelfths: int) -> float:
    return round(twelfths / WIN, 9)


def _tournament(schedule: Schedule, tallies: list[Tally], leads: Leads) -> TournamentInfo:
    games, by_dragons = sum(tally.games for tally in tallies), sum(tally.by_dragons for tally in tallies)
    forfeited = sum(tally.forfeited for tally in tallies)
    shared = schedule.lineups_per_deal()
    everyone = EntrantTally.total([entrant for tally in tallies for entrant in tally.entrants])
    return TournamentInfo(
        **msgspec.structs.asdict(Settings.of(schedule)),
        games=games,
        turns=sum(tally.turns for tally in tallies),
        complete=schedule.decided(leads) or all(tally.deals == schedule.deals for tally in tallies),
        seat_win_rates=[_ratio(wins / WIN, games) for wins in everyone.seat_wins],
        seat_win_rate_intervals=[
            _rounded(statistics.seat_interval(tallies, seat, shared)) for seat in range(schedule.players)
        ],
        endings=Endings(dragons=by_dragons, deck=games - by_dragons - forfeited, forfeit=forfeited),
    )


def _standing(
    name: str, strata: list[Stratum], rating: Rating, played: list[_Played], shared: int
) -> Standing:
    """One bot's figures, with no rank yet. Each of its deals is `shared` by this many line-ups."""
    own = [
        entrant
        for tally, weights in strata
        for entrant, weight in zip(tally.entrants, weights, strict=True)
        if weight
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
        rating=round(rating.value, 1) + 0.0,
        rating_interval=_rounded(rating.interval, 1) if rating.interval and games else None,
        forfeits=total.forfeits,
        scored=total.scored,
        seat_win_rates=[_ratio(wins / WIN * seats, games) for wins in total.seat_wins],
        seat_win_rate_intervals=[
            _rounded(statistics.rate_interval(wins / WIN, games / seats, deals)) for wins in total.seat_wins
        ],
        style=Style(
            attempts=_ratio(total.attempts, total.scored, 2),
            hit_rate=_ratio(hits, total.attempts),
            creatures=_ratio(total.creatures, total.scored, 2),
            enhancements=_ratio(total.enhancements, total.scored, 2),
            dragons=_ratio(total.dragons, total.scored, 2),
        ),
        attacks=_attacks(total) if total.has_habits else None,
        bonus_rate=_ratio(total.bonuses, total.scored) if total.has_habits else None,
        head_to_head=_head_to_head(name, played),
    )


def _attacks(total: EntrantTally) -> Attacks:
    return Attacks(
        strike=_ratio(total.strikes, total.attempts),
        stomp=_ratio(total.stomps, total.attempts),
        scream=_ratio(total.screams, total.attempts),
        spell=_ratio(total.spells, total.attempts),
        mean_chance=_ratio(total.chances / CERTAIN, total.attempts),
    )


def _head_to_head(name: str, played: list[_Played]) -> dict[str, float]:
    """How often this bot finished ahead of each other, in the games that they shared."""
    ahead: dict[str, int] = defaultdict(int)
    met: dict[str, int] = defaultdict(int)
    for lineup, tally in [each for each in played if name in each.names]:
        for place in [place for place, each in enumerate(lineup) if each == name]:
            for rival, halves in zip(lineup, tally.entrants[place].ahead, strict=True):
                ahead[rival] += halves
                met[rival] += 2 * tally.games
    return {rival: _ratio(ahead[rival], met[rival]) for rival in sorted(met) if rival != name and met[rival]}


def _faults(schedule: Schedule, played: list[_Played]) -> list[FirstFault]:
    """Each bot's forfeit that has the lowest game number."""
    first: dict[str, FirstFault] = {}
    for index, (lineup, tally) in enumerate(played):
        for name, entrant in zip(lineup, tally.entrants, strict=True):
            for fault in entrant.faults:
                number = schedule.number(index, fault.game)
                if name not in first or number < first[name].game:
                    replay = f"dragonwood tournament game FILE {number}"
                    first[name] = FirstFault(name, number, fault.fault, replay, fault.moves, fault.traceback)
    return list(first.values())
