"""A run's games so far, and the standings that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import msgspec

from ai.specs import BotSpec
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold
from tournaments.playing.games import CERTAIN
from tournaments.playing.tally import EntrantTally, Fault, Tally
from tournaments.results import statistics
from tournaments.results.ratings import MEAN_RATING, Rating, Ratings
from tournaments.results.standings import (
    FORMAT,
    Attacks,
    Compared,
    Endings,
    FirstFault,
    LeftOut,
    Match,
    RunInfo,
    Settings,
    Standing,
    Standings,
    Style,
    TournamentInfo,
)
from tournaments.results.statistics import Measured, Stratum, Z
from tournaments.scheduling import sequential
from tournaments.scheduling.comparison import NEW, OLD, Comparison
from tournaments.scheduling.schedule import Schedule

# The standard errors by which a winner must lead every other bot. They are more than a single test needs,
# since people extend a run that is too close to call, and stop one that they watch once it looks clear.
WINNING_LEAD, EARLY_LEAD = 2.5, 3.5


@dataclass
class Run:
    """A schedule, and all that is known of its games so far."""

    schedule: Schedule
    settings: Settings  # the schedule as its file records it
    tallies: list[Tally]  # by line-up
    info: RunInfo
    leads: Counter[int] = field(default_factory=Counter)  # of a comparison
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # for whoever plays it
    continues: Standings | None = None  # the standings that it goes on from, if it keeps all their games

    @classmethod
    def new(cls, schedule: Schedule) -> "Run":
        """A run that has played no games."""
        tallies = [Tally.empty(schedule.players)] * len(schedule.groups)
        return cls(schedule, Settings.of(schedule), tallies, RunInfo(config=schedule.conditions.config))

    @classmethod
    def of(cls, standings: Standings) -> "Run":
        """The run that gave these standings: the inverse of `summarise`. Raises `BadInput` if none could."""
        schedule, seats = standings.schedule(), standings.tournament.players
        try:
            tallies = [
                Tally.from_text(match.totals, seats) if match.totals else Tally.empty(seats)
                for match in standings.matches
            ]
            for fault in standings.faults:
                index, game = schedule.locate(fault.game)
                if tallies[index].deals:
                    culprit = tallies[index].entrants[schedule.lineups[index].names.index(fault.bot)]
                    culprit.faults = [Fault(game, fault.fault, fault.moves, fault.traceback)]
        except (ValueError, IndexError, BadInput):
            raise Damaged from None
        if [match.bots for match in standings.matches] != [[bot.name for bot in g] for g in schedule.groups]:
            raise Damaged
        leads = Counter(dict(standings.comparison.leads if standings.comparison else []))
        run = cls(schedule, standings.tournament, tallies, standings.run, leads, standings.left_out)
        run.check()
        return run

    def check(self) -> None:
        """Raise `Damaged` if its totals contradict each other."""
        schedule, seats = self.schedule, self.schedule.players
        if len(self.tallies) != len(schedule.groups) or not all(
            len(tally.entrants) == len(tally.seat_squares) == seats
            and tally.forfeited + tally.by_dragons <= tally.games <= schedule.games_per_lineup
            and all(len(e.seat_wins) == len(e.ahead) == len(e.products) == seats for e in tally.entrants)
            and sum(entrant.wins for entrant in tally.entrants) == WIN * tally.games
            for tally in self.tallies
        ):
            raise Damaged
        if isinstance(schedule, Comparison) and not (
            all(tally.deals == self.leads.total() for tally in self.tallies)
            and all(deals > 0 and abs(lead) <= schedule.full_lead for lead, deals in self.leads.items())
        ):
            raise Damaged

    @property
    def played(self) -> int:
        """The games so far."""
        return sum(tally.games for tally in self.tallies)

    @property
    def complete(self) -> bool:
        """Whether there is nothing left to play."""
        decided = isinstance(self.schedule, Comparison) and self.schedule.verdict(self.leads) != "undecided"
        return decided or self.played == self.schedule.total


class Damaged(BadInput):
    """A run's recorded totals are impossible."""

    def __init__(self) -> None:
        super().__init__("The earlier run's file is damaged: its totals do not add up.")


def summarise(run: Run) -> Standings:
    """Work out a run's standings."""
    schedule, tallies = run.schedule, run.tallies
    compared = _compared(schedule, tallies, run.leads) if isinstance(schedule, Comparison) else None
    played = [_Played(lineup.names, tally) for lineup, tally in zip(schedule.lineups, tallies, strict=True)]
    rows, contenders = _ranking(run, played, compared)
    thinking = dict(sorted(run.info.thinking.items()))
    return Standings(
        format=FORMAT,
        tournament=_tournament(run, contenders),
        standings=rows,
        matches=list(map(_match, schedule.groups, played)),
        faults=_faults(schedule, played),
        run=msgspec.structs.replace(
            run.info, seconds=round(run.info.seconds, 4), thinking=thinking, earlier=list(schedule.earlier)
        ),
        left_out=run.left_out,
        comparison=compared,
    )


class _Played(NamedTuple):
    """A line-up's bots, by place, and its totals."""

    names: tuple[str, ...]
    tally: Tally


class _Field:
    """What the games so far say of each bot against all the others.

    Once every possible line-up has games, that is plain from their win rates. Until then, and in a run of
    only some line-ups, the ratings must fill the gaps.
    """

    def __init__(self, schedule: Schedule, played: list[_Played]) -> None:
        begun = [each for each in played if each.tally.deals]
        possible = len(played) if isinstance(schedule, Comparison) else schedule.possible_lineups
        self.whole = len(begun) >= possible
        self.equal = self.whole and len({tally.deals for _, tally in begun}) == 1
        unplayed = 1 - len(begun) / possible
        self.ratings = Ratings(begun, schedule.lineups_per_deal(), unplayed) if begun else None
        self.strata: dict[str, list[Stratum]] = defaultdict(list)  # in which every line-up counts the same
        for names, tally in begun:
            weight = begun[0].tally.deals / tally.deals
            for name in dict.fromkeys(names):
                self.strata[name].append(Stratum.of(tally, names, name, weight))

    def rating(self, name: str) -> Rating:
        return self.ratings.of(name) if self.ratings and name in self.strata else Rating(MEAN_RATING, None)

    def expected(self, name: str) -> Measured | None:
        """A bot's win rate to expect against the whole field, unless that is just its win rate so far."""
        if self.equal or not (self.ratings and name in self.strata):
            return None
        return statistics.win_rate(self.strata[name]) if self.whole else self.ratings.expected(name)

    def told_apart(self, first: str, second: str, z: float = Z) -> bool:
        if not (self.ratings and first in self.strata and second in self.strata):
            return False
        if self.whole:
            return statistics.told_apart(self.strata[first], self.strata[second], z)
        return self.ratings.told_apart(first, second, z)


def _ranking(run: Run, played: list[_Played], compared: Compared | None) -> tuple[list[Standing], list[str]]:
    """Each bot's standing, best first, and the bots that may be the best."""
    own: dict[str, list[_Played]] = defaultdict(list)
    for lineup in played:
        for name in dict.fromkeys(lineup.names):
            own[name].append(lineup)
    whole_field = _Field(run.schedule, played)
    ratings = {name: round(whole_field.rating(name).value, 6) for name in own}  # so that ties are exact
    order = sorted(own, key=lambda name: (name not in whole_field.strata, -ratings[name], fold(name)))
    rows = [
        _standing(rank, name, own[name], whole_field, run.schedule.lineups_per_deal(name))
        for rank, name in enumerate(order, 1)
    ]
    leader, lead = order[0], WINNING_LEAD if run.complete else EARLY_LEAD
    contenders = [name for name in order if name == leader or not whole_field.told_apart(leader, name, lead)]
    for row, below in pairwise(rows):
        if compared and {row.bot, below.bot} == {compared.new, compared.old}:
            row.too_close_to_next = compared.verdict in ("same", "undecided")
        elif row.bot == leader:
            row.too_close_to_next = below.bot in contenders
        else:
            row.too_close_to_next = not whole_field.told_apart(row.bot, below.bot)
    return rows, [] if compared else contenders


def _match(group: Sequence[BotSpec], played: _Played) -> Match:
    """A line-up's results, with its bots in the order that the user named them."""
    wins = defaultdict(list)  # of each bot, from each of its places
    for name, entrant in zip(played.names, played.tally.entrants, strict=True):
        wins[name].append(_wins(entrant.wins))
    names = [bot.name for bot in group]
    return Match(names, played.tally.games, [wins[name].pop(0) for name in names], played.tally.as_text())


def _compared(schedule: Comparison, tallies: list[Tally], leads: Counter[int]) -> Compared:
    def win_rate(side: int) -> float:
        lineups = zip(tallies, schedule.lineups, strict=True)
        strata = [Stratum.of(tally, lineup.sides, side) for tally, lineup in lineups]
        return round(statistics.win_rate(strata).value, 6)

    new, old, *_ = schedule.entrants
    counts, new_rate, old_rate = schedule.differences(leads), win_rate(NEW), win_rate(OLD)
    more = schedule.more_games(leads)
    return Compared(
        new=new.name,
        old=old.name,
        verdict=schedule.verdict(leads),
        difference=round(new_rate - old_rate, 6),
        interval=_rounded(sequential.interval(counts, schedule.margin)),
        margin=schedule.margin,
        win_rates=[new_rate, old_rate],
        more_games=round(more, 2 - len(str(more))),  # to two significant figures
        leads=sorted(leads.items()),
    )


def _rounded(interval: tuple[float, float], digits: int = 6) -> list[float]:
    return [round(end, digits) + 0.0 for end in interval]  # adding zero turns -0.0 into 0.0


def _ratio(part: float, whole: float, digits: int = 4) -> float:
    return round(part / whole, digits) if whole else 0.0


def _wins(twelfths: int) -> float:
    return round(twelfths / WIN, 9)


def _tournament(run: Run, contenders: list[str]) -> TournamentInfo:
    schedule, tallies = run.schedule, run.tallies
    games, by_dragons = sum(tally.games for tally in tallies), sum(tally.by_dragons for tally in tallies)
    forfeited = sum(tally.forfeited for tally in tallies)
    shared = schedule.lineups_per_deal()
    everyone = EntrantTally.total([entrant for tally in tallies for entrant in tally.entrants])
    return TournamentInfo(
        **{name: getattr(run.settings, name) for name in Settings.__struct_fields__},
        games=games,
        turns=sum(tally.turns for tally in tallies),
        complete=run.complete,
        contenders=contenders,
        seat_win_rates=[_ratio(wins / WIN, games) for wins in everyone.seat_wins],
        seat_win_rate_intervals=[
            _rounded(statistics.seat_interval(tallies, seat, shared)) for seat in range(schedule.players)
        ],
        endings=Endings(dragons=by_dragons, deck=games - by_dragons - forfeited, forfeit=forfeited),
    )


def _standing(rank: int, name: str, played: list[_Played], whole_field: _Field, shared: int) -> Standing:
    """One bot's figures, from its own line-ups. Each of its deals is `shared` by this many of them."""
    rate = statistics.win_rate([Stratum.of(tally, names, name) for names, tally in played], shared)
    rating, expected = whole_field.rating(name), whole_field.expected(name)
    places = [(lineup, place) for lineup in played for place, each in enumerate(lineup.names) if each == name]
    total = EntrantTally.total([lineup.tally.entrants[place] for lineup, place in places])
    games = sum(lineup.tally.games for lineup, _ in places)
    deals, seats = sum(tally.deals for _, tally in played) / shared, len(total.seat_wins)
    hits = total.creatures + total.enhancements
    return Standing(
        rank=rank,
        bot=name,
        games=games,
        wins=_wins(total.wins),
        win_rate=round(rate.value, 6),
        win_rate_interval=_rounded(rate.interval),
        expected_win_rate=round(min(1.0, max(0.0, expected.value)), 6) if expected else None,
        expected_win_rate_interval=_rounded(expected.interval) if expected else None,
        mean_score=_ratio(total.score, total.scored, 3),
        rating=round(rating.value, 1) + 0.0,
        rating_interval=_rounded(rating.interval, 1) if rating.interval else None,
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
        head_to_head=_against_each(places, lambda one, _: one.wins),
        finished_ahead=_against_each(places, lambda one, other: one.ahead[other]) if seats > 2 else None,
    )


def _attacks(total: EntrantTally) -> Attacks:
    return Attacks(
        strike=_ratio(total.strikes, total.attempts),
        stomp=_ratio(total.stomps, total.attempts),
        scream=_ratio(total.screams, total.attempts),
        spell=_ratio(total.spells, total.attempts),
        mean_chance=_ratio(total.chances / CERTAIN, total.attempts),
    )


def _against_each(
    places: list[tuple[_Played, int]], credit: Callable[[EntrantTally, int], int]
) -> dict[str, float]:
    """A bot's share against each rival that its places have met. `credit` is one's against another place."""
    own: dict[str, float] = defaultdict(float)
    both: dict[str, float] = defaultdict(float)
    for (names, tally), place in places:
        for other, rival in enumerate(names):
            if rival != names[place] and tally.deals:
                ours, theirs = credit(tally.entrants[place], other), credit(tally.entrants[other], place)
                own[rival] += ours / tally.deals  # so that every line-up counts the same
                both[rival] += (ours + theirs) / tally.deals
    return {rival: _ratio(own[rival], both[rival]) for rival in sorted(both) if both[rival]}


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
