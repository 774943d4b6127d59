# Compiled by mypyc.
"""The heuristic bot: it scores Reload and each sensible attempt, and takes the best."""

from typing import Final

from mypy_extensions import i64

from ai.bot import Bot
from ai.players.appraisal import Appraisal
from ai.players.groups import anchors, group_at, improvers
from ai.players.weights import Weights
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, giving
from dragonwood_tui.engine.attacks import chance_for, dice_for, groups, may_reroll, need_for, objection
from dragonwood_tui.engine.board import HAND_LIMIT, LANDSCAPE_SIZE, TURN, Player
from dragonwood_tui.engine.cards import POTION, SCREAM, SPELL, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.dice import chance
from dragonwood_tui.engine.hand import (
    ALL_CARDS,
    MAX_DICE,
    SPELL_CARDS,
    count,
    group_size,
    largest_group,
    lowest,
)
from dragonwood_tui.engine.view import View

_WORST: Final = -1e300
_NO_PLACE: Final = -2
_SIZES: Final = 8  # entries of `best_gains` for each kind of attack, indexed by group size


class Option:
    """An action, its score, and the named terms that add up to that score."""

    def __init__(self, action: Action, score: float, terms: dict[str, float]) -> None:
        self.action = action
        self.score = score
        self.terms = terms


class _BestGains:
    """The two best gains in the Landscape, for one kind of attack with up to a given number of cards."""

    def __init__(self) -> None:
        self.exactly = 0.0  # the best gain with exactly that number of cards
        self.best = 0.0
        self.second = 0.0
        self.place: i64 = -1  # the Landscape index of the best target

    def note(self, gain: float, best: float, place: i64) -> None:
        """Record one target: its `gain` with exactly this many cards, and its `best` with up to as many.

        Conditional expressions compile without branches, which the processor would often mispredict here.
        """
        exactly, first, second, holder = self.exactly, self.best, self.second, self.place
        lesser = best if best < first else first
        self.exactly = gain if gain > exactly else exactly
        self.second = lesser if lesser > second else second
        self.place = place if best > first else holder
        self.best = best if best > first else first


class _Prize:
    """A boxed worth. Compiled code reads a float from an attribute much faster than from a list."""

    def __init__(self) -> None:
        self.worth = 0.0
        self.risk = 0.0  # the liking for an uncertain attempt on it


class HeuristicBot(Bot):
    """Plays by `Weights`, but for `blunder`. Its fields are scratch space, so use one bot per thread."""

    def __init__(self, weights: Weights) -> None:
        self.w = weights
        self.worth = Appraisal(weights)
        self.prizes = [_Prize() for _ in range(LANDSCAPE_SIZE)]
        self.best_gains = [_BestGains() for _ in range(SPELL * _SIZES)]
        self.best: Action = RELOAD
        self.best_score = 0.0
        self.reload_score = 0.0
        self.prospect_now = 0.0
        self.options: list[Option] | None = None  # collected only for `rank`

    def choose(self, view: View) -> Action:
        """Return the action with the highest score."""
        self.score_actions(view)
        return self.best

    def rank(self, view: View) -> list[Option]:
        """List the actions that the bot considers, best first, with the terms of their scores."""
        options: list[Option] = []
        self.options = options
        self.score_actions(view)
        self.options = None
        return sorted(options, key=lambda option: -option.score)

    def score_actions(self, view: View, may_give: i64 = ALL_CARDS) -> None:
        """Score every action worth considering, and leave the best in `self.best`.

        If a card is owed, only those in the mask `may_give` are considered.
        """
        board, hand = view.board, view.held
        me = board.players[view.seat]
        self.best_score = _WORST
        self.worth.update(board, me)
        self._survey(view, me)
        self.prospect_now = self._prospect(hand, _NO_PLACE)
        if board.decision != TURN:
            self._weigh_discards(view, view.held & may_give)
            return
        self._weigh_reload(view, me)
        for kind in range(SPELL):
            largest = group_size(hand, kind)
            for size in range(largest, i64(0), -1):
                if self._could_be_best(self.best_gains[kind * _SIZES + size].exactly):
                    self._weigh_attempts(view, me, kind, size, 0)
            boosts = me.boosts
            while boosts:
                size = largest + 1 if boosts & POTION and kind == STRIKE else largest
                self._weigh_boosted(view, me, kind, size, boosts)
                boosts = (boosts - 1) & me.boosts
        if board.rules.dragon_spell and any(card.dragon for card in board.landscape):
            self._weigh_attempts(view, me, SPELL, SPELL_CARDS, 0)

    def _could_be_best(self, gain: float) -> bool:
        """Whether an attempt with this gain needs a full score. A score never exceeds its gain."""
        return gain > self.best_score or self.options is not None

    def _survey(self, view: View, me: Player) -> None:
        """Price the Landscape, and find the best gains for each group held or one draw away."""
        board, worth = view.board, self.worth
        landscape, prizes = board.landscape, self.prizes
        places: i64 = len(landscape)
        for place in range(places):
            priced, prize = prizes[place], worth.prize(view, landscape[place])
            priced.worth, priced.risk = prize, worth.risk_on(prize)
        for kind in range(SPELL):
            most_cards = min(group_size(view.held, kind) + 1, MAX_DICE)
            first = kind * _SIZES
            for size in range(first + 1, first + most_cards + 1):
                gains = self.best_gains[size]
                gains.exactly, gains.best, gains.second, gains.place = _WORST, 0.0, 0.0, -1
            for place in range(places):
                target = landscape[place]
                need, reroll = need_for(board.rules, me, target, kind, 0), may_reroll(me, target, kind)
                best = 0.0
                size = max((need + 3) >> 2, i64(1))  # need / 4, rounded up: a die shows at most 4
                if size > most_cards:
                    continue
                priced = prizes[place]
                prize, risk, cards = priced.worth, priced.risk, float(size)
                while size <= most_cards:
                    gains = self.best_gains[first + size]
                    gain = worth.gain(chance(size, need, reroll=reroll), prize, risk, cards, kind)
                    best = gain if gain > best else best
                    gains.note(gain, best, place)
                    size, cards = size + 1, cards + 1.0

    def _prospect(self, hand: i64, taken: i64) -> float:
        """Return the gain of this hand's best attack, ignoring the Landscape card at index `taken`."""
        best = 0.0
        for kind in range(SPELL):
            gains = self.best_gains[kind * _SIZES + group_size(hand, kind)]
            gain = gains.second if gains.place == taken else gains.best
            best = gain if gain > best else best
        return best

    def _draw_worth(self, hand: i64, now: float, drawable: i64) -> float:
        """Return the worth of one more draw: its average rise in the hand's best gain, which is `now`."""
        if not hand:
            return 0.0
        total = 0.0
        for kind in range(SPELL):
            size = group_size(hand, kind)
            better = self.best_gains[kind * _SIZES + size + 1].best - now if size < MAX_DICE else 0.0
            if better > 0.0:
                total += better * float(count(improvers(hand, kind, size) & drawable))
        return self.w.patience * self.worth.future * total / float(count(drawable) + 1)

    def _weigh_discards(self, view: View, rest: i64) -> None:
        """Score giving up each of these cards, by the hand that would be left."""
        hand, drawable = view.held, view.drawable()
        while rest:
            card = lowest(rest)
            rest ^= card
            cohesion = self.worth.cohesion(hand ^ card)
            best = self._prospect(hand ^ card, _NO_PLACE)
            prospect = self.w.prospect * self.worth.future * best
            promise = self._draw_worth(hand ^ card, best, drawable)
            if self._offer(giving(card), cohesion + prospect + promise):
                self._explain({"groups kept": cohesion, "next attack": prospect, "good draws": promise})

    def _weigh_reload(self, view: View, me: Player) -> None:
        w, worth = self.w, self.worth
        draw = worth.future * (w.reload + w.reload_early * worth.early)
        full = -worth.future * w.full_hand if me.hand_size >= HAND_LIMIT else 0.0
        promise = self._draw_worth(view.held, self.prospect_now, view.drawable())
        self.reload_score = draw + full + promise
        if self._offer(RELOAD, self.reload_score):
            self._explain({"a new card": draw, "full hand": full, "good draws": promise})

    def _weigh_boosted(self, view: View, me: Player, kind: i64, size: i64, boosts: i64) -> None:
        """Try one-use enhancements with the two largest groups that they fit. The Potion can fill a gap."""
        wild = boosts & POTION != 0
        while size and (
            dice_for(kind, size, boosts) > MAX_DICE or not anchors(view.held, kind, size, wild=wild)
        ):
            size -= 1
        if size or wild:
            self._weigh_attempts(view, me, kind, size, boosts)
        if size > 1:
            self._weigh_attempts(view, me, kind, size - 1, boosts)

    def _weigh_attempts(self, view: View, me: Player, kind: i64, size: i64, boosts: i64) -> None:
        """Score an attack of this kind, size and boosts on each Landscape card."""
        board, hand, worth = view.board, view.held, self.worth
        spent = self.w.thrift * worth.boosts(boosts)
        cards: i64 = -1  # found only when some target is worth it
        broken = 0.0
        for place in range(i64(len(board.landscape))):
            target: ForestCard = board.landscape[place]
            odds = chance_for(board.rules, me, target, kind, size, boosts)
            if odds == 0.0:
                continue
            priced = self.prizes[place]
            prize = priced.worth
            gain = worth.gain(odds, prize, priced.risk, float(size), kind) - spent
            if not self._could_be_best(gain) or objection(board.rules, target, kind, boosts):
                continue
            if cards < 0:
                cards = self.cheapest_group(hand, kind, size, wild=boosts & POTION != 0)
                broken = worth.cohesion(hand ^ cards) - worth.cohesion(hand)
            if size and not cards:
                return
            left = odds * self._harm(broken, hand ^ cards, place)
            if self._offer(Capture(target, kind, cards, boosts), gain + left):
                played = -odds * worth.card * float(size)
                risk = odds * prize * priced.risk * (1.0 - odds)
                wound = gain + spent - odds * prize - played - risk
                terms = {"prize": odds * prize, "cards played": played, "risk": risk, "wound": wound}
                self._explain({**terms, "enhancements spent": -spent, "hand left": left})

    def gain_of(self, place: i64, kind: i64, size: i64, boosts: i64, odds: float) -> float:
        """Return an attempt's score, but for the harm to the hand. Call `score_actions` first."""
        priced = self.prizes[place]
        gain = self.worth.gain(odds, priced.worth, priced.risk, float(size), kind)
        return gain - self.w.thrift * self.worth.boosts(boosts) if boosts else gain

    def harm_to_hand(self, hand: i64, cards: i64, place: i64) -> float:
        """Return what a hit with these cards does to the hand, as 0 or less. Call `score_actions` first."""
        return self._harm(self.worth.cohesion(hand ^ cards) - self.worth.cohesion(hand), hand ^ cards, place)

    def _harm(self, broken: float, left: i64, place: i64) -> float:
        prospect = self._prospect(left, place) - self.prospect_now
        harm = broken + self.w.prospect * self.worth.future * prospect
        return harm if harm < 0.0 else 0.0

    def cheapest_group(self, hand: i64, kind: i64, size: i64, *, wild: bool) -> i64:
        """The group of this size that leaves the best-shaped hand, or 0 if there is none."""
        if kind == SPELL:
            spells = groups(hand, SPELL, 0)
            return spells[0] if spells else 0
        if not size:
            return 0
        keep = largest_group(hand, STOMP if kind == SCREAM else SCREAM)
        if kind == SCREAM:
            keep |= largest_group(hand, STRIKE)
        best: i64 = 0
        best_cohesion = _WORST
        places = anchors(hand, kind, size, wild=wild)
        while places:
            cards = group_at(hand, kind, size, lowest(places), keep, wild=wild)
            places &= places - 1
            cohesion = self.worth.cohesion(hand ^ cards) if best or places else 0.0
            if cohesion > best_cohesion:
                best, best_cohesion = cards, cohesion
        return best

    def _offer(self, action: Action, score: float) -> bool:
        """Keep the action if it is the best so far. Returns True if `_explain` should be called for it."""
        if score > self.best_score:
            self.best, self.best_score = action, score
        if self.options is not None:
            self.options.append(Option(action, score, {}))
        return self.options is not None

    def _explain(self, terms: dict[str, float]) -> None:
        if self.options is not None:
            self.options[-1].terms = terms
