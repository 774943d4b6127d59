"""Finds why one move is better than another. Hints, the tutor, practice and the review all ask here.

A reason must pass two tests. What it says must favour the better move on its face, so that a player can check
it against the table. And it must matter: when the position is changed so that the reason no longer applies,
the better move must lose a good part of its lead.
"""

from collections.abc import Iterator
from dataclasses import replace

from ai.coach import facts, what_if
from ai.coach.aiming import GOOD_ENOUGH, best_odds
from ai.coach.facts import Comparison, Plan, Reason, Topic, loses_by_taking
from ai.coach.what_if import lead, prospect
from ai.network.features import next_draws, threat
from ai.players.appraisal import turns_to_go
from ai.players.groups import anchors, group_at, improvers
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.attacks import chance_for
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.hand import MAX_DICE, count, first_few, group_size, lowest
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View

_GOOD_ODDS = 0.35  # that a plan must reach
_REAL_GAIN = 0.15  # in the odds, from one more card


def plans_for(view: View, hand: int) -> list[Plan]:
    """The plans for these cards, the likeliest first. Each group already has some chance on its target."""
    draws, player, plans = next_draws(view), view.players[view.seat], []
    for target in _safe_targets(view):
        best = best_odds(view, hand, target)[1]
        for kind, cards in _largest_groups(hand):
            size = count(cards)
            odds = chance_for(view.board.rules, player, target, kind, size, 0)
            outs = improvers(cards, kind, size) & draws if size < MAX_DICE else 0
            grown = chance_for(view.board.rules, player, target, kind, size + 1, 0) if outs else odds
            if odds and grown >= max(_GOOD_ODDS, best + _REAL_GAIN):
                plans.append(Plan(kind, cards, target, odds, outs, grown))
            elif odds == best >= _GOOD_ODDS:
                plans.append(Plan(kind, cards, target, odds, 0, odds))
    return sorted(plans, key=lambda plan: (-plan.grown, -count(plan.outs)))


def _safe_targets(view: View) -> list[ForestCard]:
    return [target for target in view.landscape if not loses_by_taking(view, target)]


def _largest_groups(hand: int) -> Iterator[tuple[int, int]]:
    """Each kind of attack, with the cards of each of its largest groups."""
    for kind in range(SPELL if hand else 0):
        size = group_size(hand, kind)
        places = anchors(hand, kind, size, wild=False)
        while places:
            yield kind, group_at(hand, kind, size, lowest(places), keep=0, wild=False)
            places &= places - 1


# Without a real reason, the lead falls by this share of itself, and by at least this much winning chance.
LEAST_SHARE, LEAST_FALL = 1 / 4, 0.003
_LATE = 14  # turns that the seat has left, at most
_LAST_DRAWS = 10
_FEW_CARDS, _BIG_HAND = 3, 5
_LIKELY_THREAT = 0.4
CLEARLY_LIKELIER = 0.05
_LITTLE_HOPE = 0.1  # of winning the game
_HIGH_ODDS = 0.75
_SMALL_PRIZE = 2  # points, at most

Trial = tuple[Reason, float]  # a reason that is true on its face, and the better move's lead without it


def compare(view: View, better: Action, worse: Action) -> Comparison:
    """The reasons to prefer one legal move to another. `words.reasons.why_better` puts them into words."""
    shown = {card: best_odds(view, view.held, card)[1] for card in view.landscape}
    return Comparison(better, worse, () if better == worse else _reasons(view, better, worse), shown)


def _reasons(view: View, better: Action, worse: Action) -> tuple[Reason, ...]:
    if isinstance(better, Capture) and facts.loses_by_taking(view, better.target):
        # A hit loses the game, so none of the usual reasons for an attack applies.
        return (Topic.ALL_BUT_LOST,) if prospect(view, better).chance < _LITTLE_HOPE else ()
    if topic := by_the_rules(view, better, worse):
        return (topic,)
    pair = _Pair(view, better, worse)
    real = lead(pair.good, pair.bad)
    fall = max(LEAST_FALL, LEAST_SHARE * real)
    return tuple(reason for reason, left in pair.trials() if real - left >= fall)


def by_the_rules(view: View, better: Action, worse: Action) -> Topic | None:
    """A reason that settles the matter, and so needs no test."""
    if isinstance(worse, Capture):
        if not view.chance(worse):
            return Topic.HOPELESS
        if facts.loses_by_taking(view, worse.target) and facts.differ(better, worse):
            return Topic.LOSES
    if not isinstance(better, Capture) or not facts.differ(better, worse):
        return None
    if facts.winners_by_taking(view, better.target):
        return Topic.WINS
    if not facts.is_last_turn(view):
        return None
    if not isinstance(worse, Capture):
        return Topic.LAST_TURN
    leads = [wins_with(view.board, view.seat, attack.target) for attack in (better, worse)]
    return Topic.ONLY_WAY if leads == [True, False] else None


def _lasts(card: ForestCard) -> bool:
    return not card.creature and not card.one_use


def is_dear(attack: Capture) -> bool:
    """Whether an attack spends several cards on a small prize, with more cards than points."""
    points = attack.target.points
    return not _lasts(attack.target) and points <= _SMALL_PRIZE and max(1, points) < count(attack.mask)


class _Pair:
    """Two moves in a position, and the changes that test each reason to prefer the first."""

    def __init__(self, view: View, better: Action, worse: Action) -> None:
        self.view, self.better, self.worse = view, better, worse
        self.good, self.bad = prospect(view, better), prospect(view, worse)
        self.late = turns_to_go(view.board) / len(view.players) <= _LATE
        self.ending = view.board.deck_pass >= view.board.rules.passes and view.board.deck_left <= _LAST_DRAWS

    def trials(self) -> Iterator[Trial]:
        """Each reason that is true on its face, the most telling first."""
        view, better, worse = self.view, self.better, self.worse
        if isinstance(better, Capture) and facts.differ(better, worse):
            yield from self._for_its_target(better)
        if isinstance(better, Capture) and isinstance(worse, Capture):
            yield from self._between_attacks(better, worse)
        elif isinstance(better, Capture):
            yield from self._against_waiting(better)
        elif self.ending and view.winners() == [view.seat] and better == RELOAD and not view.last_round:
            yield Topic.HURRY, self._lead_in(what_if.earlier(view))
        if isinstance(worse, Capture):
            yield from self._against_its_cost(worse)
        if not facts.is_last_turn(view):
            yield from self._for_the_cards_kept()
        if isinstance(worse, Capture) and better == RELOAD:
            yield from self._for_waiting(worse)

    def _lead_in(self, changed: View) -> float:
        return lead(prospect(changed, self.better), prospect(changed, self.worse))

    def _for_its_target(self, attack: Capture) -> Iterator[Trial]:
        view, target, worse = self.view, attack.target, self.worse
        other = worse.target if isinstance(worse, Capture) else None
        if not target.creature:
            if _lasts(target) and view.deck_pass == 1 and not self.late and not (other and _lasts(other)):
                yield Topic.EARLY_ENHANCEMENT, self._lead_in(what_if.later(view))
            if not other or other.creature or (_lasts(target) and other.one_use):
                yield Topic.ENHANCEMENT, lead(what_if.with_prize(view, attack, 0, creature=False), self.bad)
        own, most = facts.creature_counts(view)
        if target.creature and most and abs(own - most) <= 1 and not (other and other.creature):
            yield Topic.RACE, lead(what_if.with_prize(view, attack, target.points, creature=False), self.bad)

    def _against_waiting(self, attack: Capture) -> Iterator[Trial]:
        view, points, cards = self.view, attack.target.points, count(attack.mask)
        if self.ending and view.seat not in view.winners() and not view.last_round:
            yield Topic.STALL, self._lead_in(what_if.earlier(view))
        elif self.ending or view.last_round:
            yield Topic.LITTLE_TIME, self._lead_in(what_if.earlier(view))
        if count(view.held) >= HAND_LIMIT:
            yield Topic.FULL_HAND, self._lead_in(what_if.with_room_in_hand(view, attack.mask))
        if points >= max(2, cards) and cards and not attack.boosts:
            yield Topic.BARGAIN, lead(what_if.with_prize(view, attack, points // 2, creature=True), self.bad)
        if (group := facts.best_group(view.held, without=attack.mask)) and count(group.cards) >= cards > 0:
            yield group, lead(what_if.with_cards(view, attack, first_few(group.cards, cards)), self.bad)
        if facts.fullest_rival_hand(view) >= _BIG_HAND and self._threat_to(attack.target) >= _LIKELY_THREAT:
            yield Topic.THREAT, self._lead_in(what_if.with_rivals_holding(view, 1))
        if self.good.odds >= _HIGH_ODDS and points >= cards:
            yield Topic.GOOD_ODDS, lead(what_if.with_odds(view, attack, self.good.odds / 2), self.bad)

    def _for_waiting(self, attack: Capture) -> Iterator[Trial]:
        view = self.view
        if self.bad.odds < _HIGH_ODDS:
            sure, harmless = what_if.with_odds(view, attack, 1.0), replace(self.bad, miss=self.good.worth)
            yield Topic.RISK, min(lead(self.good, sure), lead(self.good, harmless))
        if self.bad.odds >= GOOD_ENOUGH and count(view.held) < HAND_LIMIT and not facts.is_last_turn(view):
            if facts.fullest_rival_hand(view) < _BIG_HAND and self._threat_to(attack.target) < _LIKELY_THREAT:
                yield Topic.CAN_WAIT, self._lead_in(what_if.with_rivals_holding(view, HAND_LIMIT))
            if count(view.held & ~attack.mask) <= _FEW_CARDS:
                yield Topic.FEW_LEFT, self._lead_in(what_if.with_a_full_hand(view))
            elif not is_dear(attack):
                yield Topic.ROOM, self._lead_in(what_if.with_a_full_hand(view))

    def _threat_to(self, target: ForestCard) -> float:
        view = self.view
        return max(threat(view, seat, target) for seat in range(len(view.players)) if seat != view.seat)

    def _between_attacks(self, better: Capture, worse: Capture) -> Iterator[Trial]:
        view, points, other_points = self.view, int(better.target.points), int(worse.target.points)
        expects_more = points * self.good.odds > other_points * self.bad.odds
        if points > other_points and expects_more and not _lasts(worse.target):
            smaller = what_if.with_prize(view, better, other_points, creature=True)
            yield Topic.MORE_POINTS, lead(smaller, self.bad)
        if self.good.odds >= self.bad.odds + CLEARLY_LIKELIER and (expects_more or points == other_points):
            yield Topic.LIKELIER, lead(self.good, what_if.with_odds(view, worse, self.good.odds))
        if facts.is_last_turn(view):
            return
        if facts.differ(better, worse) and better.mask:
            left = best_odds(view, view.held & ~better.mask, worse.target)[1]
            if left >= self.bad.odds >= GOOD_ENOUGH and not ends_game(view.board, better.target):
                overlapping = what_if.with_cards(view, better, first_few(worse.mask, count(better.mask)))
                yield Topic.BOTH, lead(overlapping, self.bad)
        if count(better.mask) < count(worse.mask) and points >= other_points:
            yield Topic.FEWER_CARDS, lead(self.good, what_if.with_cards(view, worse, better.mask))

    def _against_its_cost(self, attack: Capture) -> Iterator[Trial]:
        view, better, target, cards = self.view, self.better, attack.target, count(attack.mask)
        spared = better.boosts if isinstance(better, Capture) else 0
        if attack.boosts & ~spared and self.bad.odds >= GOOD_ENOUGH:
            yield Topic.USES_BOOST, lead(self.good, what_if.with_boosts_kept(view, attack))
        if _lasts(target) and self.late and facts.differ(better, attack):
            yield Topic.LATE_ENHANCEMENT, self._lead_in(what_if.earlier(view))
        if better == RELOAD and is_dear(attack):
            yield (
                Topic.SMALL_PRIZE,
                lead(self.good, what_if.with_prize(view, attack, cards + 2, creature=True)),
            )

    def _for_the_cards_kept(self) -> Iterator[Trial]:
        view, better, worse = self.view, self.better, self.worse
        kept, other = view.held & ~facts.cards_spent(better), view.held & ~facts.cards_spent(worse)
        plans: dict[str, Plan] = {}  # the likeliest on each card
        for plan in plans_for(view, kept):
            if plan.cards & ~other and self._is_worth_keeping(plan, other):
                plans.setdefault(plan.target.name, plan)
        for plan in sorted(plans.values(), key=lambda plan: -plan.target.points):
            if isinstance(worse, Capture) and plan.target.name == worse.target.name:
                yield plan, lead(self.good, what_if.with_odds(view, worse, plan.grown))
            else:
                yield plan, self._lead_in(what_if.without_target(view, plan.target))
        if better == RELOAD or count(kept) < count(other):
            return
        for group in facts.broken_groups(kept, other):
            if not isinstance(worse, Capture):
                yield group, self._lead_in(what_if.without_cards(view, group.cards & other))
            elif not facts.differ(better, worse) or (count(group.cards) > 2 and group.cards & ~worse.mask):
                # A pair is too little to choose a target by, and a group that is played whole is not broken.
                yield group, lead(self.good, what_if.with_cards(view, worse, facts.cards_spent(better)))

    def _is_worth_keeping(self, plan: Plan, other_hand: int) -> bool:
        """Whether a plan promises more than the worse move does, which would leave `other_hand`."""
        better, worse, target = self.better, self.worse, plan.target
        if isinstance(better, Capture) and target.name == better.target.name:
            return False
        if better == RELOAD and not plan.outs:
            return False
        if isinstance(worse, Capture) and target.name == worse.target.name:
            return better == RELOAD and plan.odds == self.bad.odds < _HIGH_ODDS and count(plan.cards) > 1
        if isinstance(worse, Capture) and facts.differ(better, worse):
            lasting = _lasts(target) and not self.late
            if not (target.points > max(1, worse.target.points) or (lasting and worse.target.points <= 1)):
                return False
        return count(plan.cards) > 1 and best_odds(self.view, other_hand, target)[1] < plan.odds
