"""Finds why one move is better than another. Hints, the tutor, practice and the review all ask here.

A reason must pass two tests. What it says must favour the better move on its face, so that a player can check
it against the table. And it must matter: when the position is changed so that the reason no longer applies,
the better move must lose some of its lead.
"""

from collections.abc import Iterator
from dataclasses import replace

from ai.coach import facts, what_if
from ai.coach.aiming import GOOD_ENOUGH, aimed_chance, best_chance, best_hope, broken_attack, worth
from ai.coach.facts import Comparison, Hope, Loss, Reason, Topic, lasts
from ai.coach.what_if import lead, prospect
from ai.network.features import threat
from ai.players.appraisal import turns_to_go
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.hand import count, first_few
from dragonwood_tui.engine.scoring import ends_game
from dragonwood_tui.engine.view import View

# Without a telling reason, the lead falls by this share of itself, and by at least this much winning chance.
LEAST_SHARE, LEAST_FALL = 1 / 4, 0.003
# These two count the turns that the seat has left.
LATE = 12  # from here on, a lasting enhancement has few attacks to help with
_TIME_TO_SAVE = 4  # with fewer, nothing is worth keeping for later
_LAST_DRAWS = 10
_BIG_HAND = 5
_LIKELY_THREAT = 0.4
CLEARLY_LIKELIER = 0.05
_LITTLE_HOPE = 0.1  # of winning the game
_FAIR_ODDS, _HIGH_ODDS = 0.4, 0.75
_SMALL_PRIZE = 2  # points, at most
_ABOUT_AS_MUCH = 0.8  # of the points that another attack expects

Tested = tuple[Reason, float]  # a reason that is true on its face, and the better move's lead without it


def compare(view: View, better: Action, worse: Action) -> Comparison:
    """Find the reason to prefer one legal move to another. `words.hints.why_better` puts it into words."""
    return Comparison(better, worse, None if better == worse else _reason(view, better, worse))


def _reason(view: View, better: Action, worse: Action) -> Reason | None:
    """The first reason that accounts for much of the better move's lead, or else for the most of it."""
    if isinstance(better, Capture) and facts.loses_by_taking(view, better.target):
        # A hit loses the game, so none of the usual reasons for an attack applies.
        return Topic.ALL_BUT_LOST if prospect(view, better).chance < _LITTLE_HOPE else None
    if topic := by_the_rules(view, better, worse):
        return topic
    pair = _Pair(view, better, worse)
    real = lead(pair.good, pair.bad)
    strongest, least_left = None, real
    for reason, left in pair.reasons():
        if real - left >= max(LEAST_FALL, LEAST_SHARE * real):
            return reason
        if left < least_left:
            strongest, least_left = reason, left
    return strongest


def by_the_rules(view: View, better: Action, worse: Action) -> Topic | None:
    """A reason that settles the matter, and so needs no test."""
    if isinstance(worse, Capture):
        if not view.chance(worse):
            return Topic.HOPELESS
        if facts.loses_by_taking(view, worse.target) and facts.differ(better, worse):
            return Topic.LOSES
    if not isinstance(better, Capture) or not facts.differ(better, worse):
        return None
    if facts.wins_by_taking(view, better.target):
        return Topic.WINS
    if not facts.is_last_turn(view):
        return None
    if not isinstance(worse, Capture):
        return Topic.LAST_TURN
    leads_more = facts.share_of_lead(view, better.target) > facts.share_of_lead(view, worse.target)
    return Topic.ONLY_WAY if leads_more else None


def is_dear(attack: Capture) -> bool:
    """Whether an attack spends several cards on a small prize, with more cards than points."""
    points = attack.target.points
    return not lasts(attack.target) and points <= _SMALL_PRIZE and max(1, points) < count(attack.mask)


def own_turns_left(view: View) -> float:
    """About how many turns this seat has after the one in progress."""
    return turns_to_go(view.board) / len(view.players)


def worth_having(view: View) -> list[ForestCard]:
    """The cards to plan for: early enhancements, and creatures of several points that would not lose."""
    early = own_turns_left(view) > LATE
    return [
        card
        for card in view.landscape
        if (card.points > 1 or (early and lasts(card))) and not facts.loses_by_taking(view, card)
    ]


def fair_hope(view: View, targets: list[ForestCard]) -> Hope | None:
    """The best thing that a draw could bring on these cards, if it is a fair chance."""
    hope = best_hope(view, targets)
    return hope if hope and hope.chance >= _FAIR_ODDS else None


class _Pair:
    """Two moves in a position, and the changes that test each reason to prefer the first."""

    def __init__(self, view: View, better: Action, worse: Action) -> None:
        self.view, self.better, self.worse = view, better, worse
        self.good, self.bad = prospect(view, better), prospect(view, worse)
        self.late = own_turns_left(view) <= LATE
        self.can_save = own_turns_left(view) >= _TIME_TO_SAVE
        self.ending = view.board.deck_pass >= view.board.rules.passes and view.board.deck_left <= _LAST_DRAWS

    def reasons(self) -> Iterator[Tested]:
        """Each reason that is true on its face, the plainest first."""
        better, worse = self.better, self.worse
        if isinstance(better, Capture) and isinstance(worse, Capture):
            if facts.differ(better, worse):
                return self._between_targets(better, worse)
            return self._between_cards(better, worse)
        if isinstance(better, Capture):
            return self._against_waiting(better)
        if isinstance(worse, Capture):
            return self._for_waiting(worse)
        return self._for_the_cards_kept()

    def _lead_in(self, changed: View) -> float:
        return lead(prospect(changed, self.better), prospect(changed, self.worse))

    def _may_yet_beat(self, target: ForestCard) -> bool:
        return not facts.is_last_turn(self.view) and facts.harder_prize(self.view, target) is not None

    # One method for each kind of choice

    def _against_waiting(self, attack: Capture) -> Iterator[Tested]:
        view, seats = self.view, len(self.view.players)
        points, cards = attack.target.points, count(attack.mask)
        if self.ending and view.seat not in view.winners() and not view.last_round:
            yield Topic.STALL, self._lead_in(what_if.earlier(view))
        elif self.ending or not self.can_save:
            yield Topic.LITTLE_TIME, self._lead_in(what_if.earlier(view))
        yield from self._for_an_enhancement(attack)
        if points > 1:
            yield from self._for_a_bargain(attack)
        if count(view.held) >= HAND_LIMIT:
            yield Topic.FULL_HAND, self._lead_in(what_if.with_room_in_hand(view, attack.mask))
        if self.late:
            yield from self._for_the_race(attack)
        group = facts.best_group(view.held, without=attack.mask)
        splits = cards == 1 and broken_attack(view, attack.cards[0])
        splits_as_large = group and splits and count(splits.cards) >= count(group.cards)
        if group and count(group.cards) >= cards > 0 and not splits_as_large:
            yield group, lead(what_if.with_cards(view, attack, first_few(group.cards, cards)), self.bad)
        threats = (threat(view, seat, attack.target) for seat in range(seats) if seat != view.seat)
        if facts.fullest_rival_hand(view) >= _BIG_HAND and max(threats) >= _LIKELY_THREAT:
            yield Topic.THREAT, self._lead_in(what_if.with_rivals_holding_one(view))
        if not self.late:
            yield from self._for_the_race(attack)
        if points == 1:
            yield from self._for_a_bargain(attack)

    def _for_waiting(self, attack: Capture) -> Iterator[Tested]:
        view, odds = self.view, self.bad.odds
        if self.ending and view.winners() == [view.seat] and not view.last_round:
            yield Topic.HURRY, self._lead_in(what_if.earlier(view))
        yield from self._against_its_cost(attack)
        if is_dear(attack) and (self.can_save or self._may_yet_beat(attack.target)):
            bigger = what_if.with_prize(view, attack, count(attack.mask) + 2, creature=True)
            yield Topic.SMALL_PRIZE, lead(self.good, bigger)
        hope = fair_hope(view, [attack.target]) if attack.target in worth_having(view) else None
        if hope and hope.chance > odds + CLEARLY_LIKELIER:
            yield hope, lead(self.good, what_if.with_odds(view, attack, hope.chance))
        if odds < GOOD_ENOUGH:
            yield self._against_the_risk(attack)
        yield from self._for_a_bigger_prize(above=worth(attack.target))
        if count(view.held) < HAND_LIMIT and odds >= GOOD_ENOUGH and self.can_save:
            yield Topic.SMALL_HAND, self._lead_in(what_if.with_a_full_hand(view))
        if GOOD_ENOUGH <= odds < _HIGH_ODDS or (attack.boosts and GOOD_ENOUGH <= odds < 1):
            yield self._against_the_risk(attack)

    def _between_targets(self, better: Capture, worse: Capture) -> Iterator[Tested]:
        view, cards, other_cards = self.view, len(better.cards), len(worse.cards)
        points, other_points = int(better.target.points), int(worse.target.points)
        expected, other_expected = points * self.good.odds, other_points * self.bad.odds
        short_lived = better.target.one_use and lasts(worse.target)
        if points >= other_points:
            yield from self._for_better_odds(worse)
        yield from self._for_an_enhancement(better)
        yield from self._against_its_cost(worse)
        if points > other_points and expected > _ABOUT_AS_MUCH * other_expected and not lasts(worse.target):
            yield self._for_more_points(better, worse)
        if not facts.is_last_turn(view):
            left = best_chance(view, view.held & ~better.mask, worse.target)
            if cards and left >= self.bad.odds >= _FAIR_ODDS and not ends_game(view.board, better.target):
                yield Topic.BOTH, lead(what_if.with_cards(view, better, worse.mask), self.bad)
            as_good_a_trade = expected * other_cards >= _ABOUT_AS_MUCH * other_expected * cards
            likely_enough = self.good.odds >= min(0.5, self.bad.odds)
            if cards < other_cards and as_good_a_trade and likely_enough and not short_lived:
                yield Topic.FEWER_CARDS, lead(self.good, what_if.with_cards(view, worse, better.mask))
            yield from self._for_a_bigger_prize(above=worth(worse.target))
            if worth(better.target) >= worth(worse.target) and not short_lived:
                yield from self._for_a_group()
        if points < other_points and self.bad.odds < _HIGH_ODDS:
            yield from self._for_better_odds(worse)
        if points > _SMALL_PRIZE and lasts(worse.target):  # last, as an enhancement is so often worth more
            yield self._for_more_points(better, worse)
        if not worse.target.creature:
            yield from self._for_the_race(better)

    def _between_cards(self, better: Capture, worse: Capture) -> Iterator[Tested]:
        view = self.view
        yield from self._for_better_odds(worse)
        if not facts.is_last_turn(view):
            yield from self._against_its_cost(worse)
            yield from self._for_the_cards_kept()
            if count(better.mask) < count(worse.mask):
                yield Topic.FEWER_CARDS, lead(self.good, what_if.with_cards(view, worse, better.mask))

    # Reasons that several kinds of choice share

    def _for_the_cards_kept(self) -> Iterator[Tested]:
        if not facts.is_last_turn(self.view):
            yield from self._for_a_bigger_prize()
            if self.bad.odds < self.good.odds + facts.FAR_LIKELIER:
                yield from self._for_a_group()

    def _for_a_bargain(self, attack: Capture) -> Iterator[Tested]:
        if (points := attack.target.points) >= count(attack.mask) > 0:
            halved = what_if.with_prize(self.view, attack, points // 2, creature=True)
            yield Topic.BARGAIN, lead(halved, self.bad)

    def _for_more_points(self, better: Capture, worse: Capture) -> Tested:
        smaller = what_if.with_prize(self.view, better, worse.target.points, creature=True)
        return Topic.MORE_POINTS, lead(smaller, self.bad)

    def _for_better_odds(self, worse: Capture) -> Iterator[Tested]:
        if self.good.odds >= self.bad.odds + 2 * CLEARLY_LIKELIER:
            yield Topic.LIKELIER, lead(self.good, what_if.with_odds(self.view, worse, self.good.odds))

    def _for_an_enhancement(self, attack: Capture) -> Iterator[Tested]:
        target, other = attack.target, self.worse.target if isinstance(self.worse, Capture) else None
        if target.creature or not self.can_save:
            return
        wider = other and target.one_use and facts.only_kind_helped(other)
        if not other or other.creature or wider or _help_from(target) > _help_from(other):
            yield Topic.ENHANCEMENT, lead(what_if.with_prize(self.view, attack, 0, creature=False), self.bad)

    def _for_the_race(self, attack: Capture) -> Iterator[Tested]:
        (own, most), target = facts.creature_counts(self.view), attack.target
        if target.creature and most and (own in (most - 1, most) or (own == most + 1 and self.late)):
            uncounted = what_if.with_prize(self.view, attack, target.points, creature=False)
            yield Topic.RACE, lead(uncounted, self.bad)

    def _against_the_risk(self, attack: Capture) -> Tested:
        sure, harmless = what_if.with_odds(self.view, attack, 1.0), replace(self.bad, miss=self.good.worth)
        return Topic.RISK, min(lead(self.good, sure), lead(self.good, harmless))

    def _against_its_cost(self, attack: Capture) -> Iterator[Tested]:
        view, better = self.view, self.better
        spent = attack.boosts & ~(better.boosts if isinstance(better, Capture) else 0)
        needless = not facts.differ(better, attack) and self.good.odds >= GOOD_ENOUGH
        in_time = self.can_save and (not self.late or count(view.held) >= _BIG_HAND - 1)
        has_a_use = needless or facts.harder_prize(view, attack.target)
        if spent and in_time and has_a_use and not ends_game(view.board, attack.target):
            yield Topic.USES_BOOST, lead(self.good, what_if.with_boosts_kept(view, attack))
        too_late = self.late if lasts(attack.target) else not (attack.target.creature or self.can_save)
        pays_sooner = not isinstance(better, Capture) or (
            better.target.creature or (better.target.one_use and lasts(attack.target))
        )
        if too_late and pays_sooner:
            yield Topic.LATE_ENHANCEMENT, self._lead_in(what_if.earlier(view))

    def _for_a_bigger_prize(self, above: int = 0) -> Iterator[Tested]:
        """The better move keeps the cards for a prize `above` this worth, as they are or with a draw."""
        view, moves = self.view, (self.better, self.worse)
        kept, other = (view.held & ~facts.cards_spent(move) for move in moves)
        aimed_at = {move.target.name for move in moves if isinstance(move, Capture)}
        for target in sorted(worth_having(view), key=worth, reverse=True):
            before, after = (best_chance(view, hand, target) for hand in (kept, other))
            if worth(target) <= above or before <= after or target.name in aimed_at:
                continue
            if self.better == RELOAD:
                hope = best_hope(view, [target])
                if hope and hope.chance >= GOOD_ENOUGH:
                    yield hope, self._lead_in(what_if.without_target(view, target))
            elif (shown := aimed_chance(view, kept, target)) >= max(_FAIR_ODDS, after + CLEARLY_LIKELIER):
                yield Loss(target, shown, after), self._lead_in(what_if.without_target(view, target))

    def _for_a_group(self) -> Iterator[Tested]:
        view, better, worse = self.view, self.better, self.worse
        kept, other = view.held & ~facts.cards_spent(better), view.held & ~facts.cards_spent(worse)
        for group in facts.broken_groups(kept, other) if count(kept) >= count(other) else []:
            if not isinstance(worse, Capture):
                yield group, self._lead_in(what_if.without_cards(view, group.cards & other))
            elif not facts.differ(better, worse) or (count(group.cards) > 2 and group.cards & ~worse.mask):
                # A pair is too little to choose a target by, and a group that is played whole is not broken.
                yield group, lead(self.good, what_if.with_cards(view, worse, facts.cards_spent(better)))


def _help_from(enhancement: ForestCard) -> tuple[bool, int]:
    """A key by which one enhancement plainly does more than another."""
    return lasts(enhancement), sum(enhancement.bonuses.values())
