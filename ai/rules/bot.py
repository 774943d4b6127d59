# Compiled by mypyc.
"""The bots that play by rules, alone or on top of weights, and which rules mattered to a move."""

from typing import Final, NamedTuple

from mypy_extensions import i64

from ai.bot import Bot
from ai.players.groups import every_group, largest_with_wild, merit_of_parting
from ai.players.heuristic import HeuristicBot
from ai.players.slips import blunders, slip
from ai.players.yardsticks import RandomBot, sensible_moves
from ai.rules.expressions import Ceilings, Constant, LiveRule
from ai.rules.facts import FactValues
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give, giving
from dragonwood_tui.engine.attacks import chance_for, dice_for, groups, may_reroll, need_for
from dragonwood_tui.engine.board import TURN, Player
from dragonwood_tui.engine.cards import POTION, SCREAM, SPELL, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.dice import HIGHEST_FACE, chance
from dragonwood_tui.engine.hand import (
    MAX_DICE,
    SPELL_CARDS,
    count,
    count_numbers,
    group_size,
    lowest,
    scream_size,
    stomp_size,
    strike_size,
)
from dragonwood_tui.engine.view import View

_UNBEATABLE: Final = 1e300
_ANY_CARDS: Final = -1  # in place of an attempt's cards, when no rule cares which are played
_NO_PLACE: Final = -1


class _Group:
    """Some cards to play, with the `rest_code` of the facts that depend on them, and their `merit`."""

    def __init__(self, cards: i64, code: i64, merit: float) -> None:
        self.cards = cards
        self.code = code
        self.merit = merit


class _Attempt:
    """An attempt and its rank. It is filled in again and again, to save allocating a `Capture` for each."""

    def __init__(self) -> None:
        self.place: i64 = _NO_PLACE  # the target's index in the Landscape
        self.kind: i64 = 0
        self.size: i64 = 0
        self.boosts: i64 = 0
        self.cards: i64 = _ANY_CARDS
        self.chance = 0.0
        self.tier: i64 = 0
        self.score = 0.0

    def copy(self, other: "_Attempt") -> None:
        """Become the other attempt."""
        self.place, self.kind, self.size, self.boosts = other.place, other.kind, other.size, other.boosts
        self.cards, self.chance, self.tier, self.score = other.cards, other.chance, other.tier, other.score


class RuleBot(Bot):
    """Plays by rules alone. Its fields are scratch space for one decision, so use one bot per thread.

    Moves are ranked by tier, then by the `order` of that tier's rule, and then by score. An attempt's tier is
    the index of the first `take` that it matches, and what matches none comes last.
    """

    def __init__(self, facts: FactValues, rules: list[LiveRule]) -> None:
        self.facts = facts
        self.rules = rules
        self.nevers = [rule for rule in rules if rule.kind == "never"]
        self.prefers = [rule for rule in rules if rule.kind == "prefer"]
        self.takes = [rule for rule in rules if rule.kind == "take"]
        self.reloads = [rule for rule in rules if rule.kind == "reload"]
        self.discards = [rule for rule in rules if rule.kind == "discard"]
        self.keeps = [rule for rule in rules if rule.kind == "keep"]
        self.decided_by: i64 = 0  # the number of the `take`, `reload` or `discard` that chose the move, or 0
        # These hold for one turn.
        self.groups: dict[int, list[_Group]] = {}  # the results of `_groups`
        self.last_tier: i64 = 0  # how many `take` rules stand above the first `reload` that matches
        self.fallback: Action = RELOAD  # the move, unless an attempt beats `best.score`
        self.only_favoured = False  # whether an attempt must match a `take` or gain by `prefer` to compete
        self.best = _Attempt()
        # These hold for one target.
        self.first_never: LiveRule | None = None
        self.first_prefer: LiveRule | None = None
        self.ceilings = Ceilings()
        self.may_take = False  # whether a `take` that could decide the move has passed its gate
        # These hold for one attempt.
        self.trying = _Attempt()
        self.bonus = 0.0  # what the `prefer` rules add
        self.outranks = False  # whether its tier or `order` puts it above the best, whatever its score

    def without(self, rules: list[LiveRule]) -> "RuleBot":
        """Return this bot without some of its rules. The two share their facts."""
        return RuleBot(self.facts, [rule for rule in self.rules if rule not in rules])

    def choose(self, view: View) -> Action:
        """Return the best move within the rules."""
        self.decided_by = 0
        self.facts.set_position(view)
        if view.board.decision == TURN:
            return self._take_turn(view)
        return self.give_one(view, self._to_discard(view, self._not_kept(view)))

    def allows(self, view: View, move: Action) -> bool:
        """Whether no `never` or `keep` rule forbids this move."""
        if isinstance(move, Give):
            self.facts.set_position(view)
            return self._not_kept(view) & move.card.bit != 0
        return not any(rule.kind == "never" for rule in self.matching(view, move))

    def matching(self, view: View, move: Action) -> list[LiveRule]:
        """List the rules about attempts, or about cards, that a move matches. Reload matches none."""
        self.facts.set_position(view)
        if isinstance(move, Capture):
            self.set_attempt(view, move)
            return [rule for rule in self.nevers + self.prefers + self.takes if rule.matches()]
        if isinstance(move, Give):
            self.facts.set_card(view.held, move.card.bit, view.board.decision)
            return [rule for rule in self.keeps + self.discards if rule.matches()]
        return []

    def set_attempt(self, view: View, attempt: Capture) -> None:
        """Set the facts about an attempt."""
        facts, me = self.facts, view.board.players[view.seat]
        target, kind, size, boosts = attempt.target, attempt.kind, count(attempt.mask), attempt.boosts
        odds = chance_for(view.board.rules, me, target, kind, size, boosts)
        facts.set_target(view, me, target)
        facts.set_boosts(boosts)
        facts.set_attack(kind, size, dice_for(kind, size, boosts), odds)
        facts.set_rest(facts.rest_code(view.held, attempt.mask))

    # What settles all that the rules leave open. `WeightedRuleBot` has its weights do so.

    def prepare(self, view: View) -> bool:
        """Set the `fallback` and its score, if not Reload at 0. Returns False if nothing can beat it."""
        return True

    def gain(self) -> float:
        """Return the most that the attempt being tried can score, without the `prefer` rules."""
        return 0.0

    def settle(self, view: View, gain: float) -> bool:
        """Score the attempt being tried. Returns whether it beats the best, if they rank alike otherwise."""
        new, best = self.trying, self.best
        new.score = self.bonus
        if new.score != best.score or best.place == _NO_PLACE:
            return new.score > best.score
        if new.chance != best.chance:
            return new.chance > best.chance
        points, to_beat = view.board.landscape[new.place].points, view.board.landscape[best.place].points
        if points != to_beat:
            return points > to_beat
        if count_numbers(new.boosts) != count_numbers(best.boosts):
            return count_numbers(new.boosts) < count_numbers(best.boosts)
        if new.size != best.size:
            return new.size < best.size
        hand = view.held
        return self.merit(hand, self._cards_of(hand, new)) > self.merit(hand, self._cards_of(hand, best))

    def merit(self, hand: i64, cards: i64) -> float:
        """Rate parting with these cards of the hand, rather than with as many others. Higher is better."""
        return float(merit_of_parting(hand, cards))

    def give_one(self, view: View, among: i64) -> Action:
        """Choose which of some cards to give up."""
        best, most = lowest(among), -_UNBEATABLE
        if among != best:
            while among:
                card = lowest(among)
                among ^= card
                merit = self.merit(view.held, card)
                if merit > most:
                    best, most = card, merit
        return giving(best)

    def _cards_of(self, hand: i64, attempt: _Attempt) -> i64:
        """Return the cards of an attempt, and choose them now if no rule has."""
        if attempt.cards == _ANY_CARDS:
            found = every_group(hand, attempt.kind, attempt.size, wild=attempt.boosts & POTION != 0)
            attempt.cards, most = found[0], -_UNBEATABLE
            if len(found) > 1:
                for cards in found:
                    merit = self.merit(hand, cards)
                    if merit > most:
                        attempt.cards, most = cards, merit
        return attempt.cards

    # Giving up a card.

    def _not_kept(self, view: View) -> i64:
        """Return the cards that may go. In turn, each `keep` holds back its matches, unless all match."""
        free = view.held
        for rule in self.keeps:
            kept = self._best_matches(view, rule, free)
            if kept != free:
                free ^= kept
        return free

    def _to_discard(self, view: View, among: i64) -> i64:
        """Return the best of these cards by the first `discard` that any matches, or else all of them."""
        for rule in self.discards:
            found = self._best_matches(view, rule, among)
            if found:
                self.decided_by = rule.number
                return found
        return among

    def _best_matches(self, view: View, rule: LiveRule, among: i64) -> i64:
        """Return those of these cards that match a rule, and come first by its `order` if it has one."""
        found: i64 = 0
        while among:
            card = lowest(among)
            among ^= card
            self.facts.set_card(view.held, card, view.board.decision)
            if rule.matches():
                rank = rule.against_best()
                if not found or rank > 0:
                    found = card
                    rule.note_best()
                elif rank == 0:
                    found |= card
        return found

    # Taking a turn.

    def _take_turn(self, view: View) -> Action:
        best, board, hand = self.best, view.board, view.held
        best.place, best.score = _NO_PLACE, 0.0
        self.last_tier = len(self.takes)
        for rule in self.reloads:
            if rule.matches():
                best.score, self.decided_by = _UNBEATABLE, rule.number
                while self.last_tier and self.takes[self.last_tier - 1].number > rule.number:
                    self.last_tier -= 1
                if not self.last_tier:
                    return RELOAD
                break
        best.tier = self.last_tier
        for rule in self.prefers:
            rule.open = rule.by_turn and rule.passes_gate()
        if not self.prepare(view):
            return self.fallback
        if self.groups:
            self.groups.clear()
        self.facts.set_boosts(0)
        me = board.players[view.seat]
        strike, stomp, scream = strike_size(hand), stomp_size(hand), scream_size(hand)
        for place in range(i64(len(board.landscape))):
            self.trying.place = place
            self._try_target(view, me, board.landscape[place], strike, stomp, scream)
        if best.place == _NO_PLACE:
            return self.fallback
        if best.tier < self.last_tier:
            self.decided_by = self.takes[best.tier].number
        return Capture(board.landscape[best.place], best.kind, self._cards_of(hand, best), best.boosts)

    def _try_target(
        self, view: View, me: Player, target: ForestCard, strike: i64, stomp: i64, scream: i64
    ) -> None:
        """Try every attack that can hit a Landscape card, given the sizes of the hand's largest groups."""
        rules = view.board.rules
        can_strike = HIGHEST_FACE * strike >= need_for(rules, me, target, STRIKE, 0)
        can_stomp = HIGHEST_FACE * stomp >= need_for(rules, me, target, STOMP, 0)
        can_scream = HIGHEST_FACE * scream >= need_for(rules, me, target, SCREAM, 0)
        can_boost, can_cast = me.boosts != 0 and target.creature, target.dragon and rules.dragon_spell
        if not (can_strike or can_stomp or can_scream or can_boost or can_cast):
            return
        self.facts.set_target(view, me, target)
        if not (self.open_rules() and self._open_takes()):
            return
        if can_strike:
            self._try_sizes(view, me, target, STRIKE, strike, 0)
        if can_boost:
            self._try_boosts(view, me, target, STRIKE)
        if can_stomp:
            self._try_sizes(view, me, target, STOMP, stomp, 0)
        if can_boost:
            self._try_boosts(view, me, target, STOMP)
        if can_scream:
            self._try_sizes(view, me, target, SCREAM, scream, 0)
        if can_boost:
            self._try_boosts(view, me, target, SCREAM)
        if can_cast:
            self._try_spells(view, target)

    def open_rules(self) -> bool:
        """Try the gates of the `never` and `prefer` rules. Returns False if the target is ruled out."""
        self.first_never = None
        for rule in self.nevers:
            if rule.passes_gate():
                if rule.gate_only:
                    return False
                rule.following, self.first_never = self.first_never, rule
        self.first_prefer = None
        self.ceilings.clear()
        for rule in reversed(self.prefers):
            if rule.open if rule.by_turn else rule.passes_gate():
                rule.following, self.first_prefer = self.first_prefer, rule
                self.ceilings.add(rule.ceiling)
        return True

    def _open_takes(self) -> bool:
        """Try the gates of the `take` rules. Returns False if no attempt on this target could compete."""
        self.may_take = False
        for tier in range(min(self.best.tier + 1, self.last_tier)):
            take = self.takes[tier]
            take.open = take.passes_gate()
            self.may_take = self.may_take or take.open
        if self.may_take:
            return True
        return self.best.tier == self.last_tier and not (self.only_favoured and self.first_prefer is None)

    def _may_outrank(self) -> bool:
        """Whether an attempt could beat the best without outscoring it."""
        return self.best.tier > 0 or len(self.takes[0].order) > 0

    def _try_boosts(self, view: View, me: Player, target: ForestCard, kind: i64) -> None:
        """Try one kind of attack with each set of the one-use enhancements that the bot has."""
        boosts = me.boosts
        while boosts:
            fills_a_gap = boosts & POTION != 0 and kind == STRIKE
            largest = largest_with_wild(view.held) if fills_a_gap else group_size(view.held, kind)
            self.facts.set_boosts(boosts)
            self._try_sizes(view, me, target, kind, largest, boosts)
            boosts = (boosts - 1) & me.boosts
        self.facts.set_boosts(0)

    def _try_sizes(
        self, view: View, me: Player, target: ForestCard, kind: i64, largest: i64, boosts: i64
    ) -> None:
        """Try one kind of attack on one card with `largest` cards, and with fewer while it can still hit."""
        facts, new = self.facts, self.trying
        need, reroll = need_for(view.board.rules, me, target, kind, boosts), may_reroll(me, target, kind)
        wild, extra_dice = boosts & POTION != 0, dice_for(kind, 0, boosts)
        size = largest if largest + extra_dice <= MAX_DICE else MAX_DICE - extra_dice
        new.kind, new.boosts = kind, boosts
        while size > 0 or (wild and size == 0):
            odds = chance(size + extra_dice, need, reroll=reroll)
            if odds == 0.0:
                return
            new.size, new.chance = size, odds
            gain = self.gain()
            most = gain + self.ceilings.at(odds, float(size), facts.uses.number)
            if most >= self.best.score or (self.may_take and self._may_outrank()):
                facts.set_attack(kind, size, size + extra_dice, odds)
                facts.rest_read = False
                contends = self._contends(gain)
                if facts.rest_read:  # so it matters which cards are played
                    for group in self._groups(view.held, kind, size, wild=wild):
                        facts.set_rest(group.code)
                        if self._contends(gain):
                            self._offer(view, group.cards, gain)
                elif contends:
                    self._offer(view, _ANY_CARDS, gain)
            size -= 1

    def _try_spells(self, view: View, target: ForestCard) -> None:
        new = self.trying
        for cards in groups(view.held, SPELL, 0):
            self.set_attempt(view, Capture(target, SPELL, cards, 0))
            new.kind, new.size, new.boosts, new.chance = SPELL, SPELL_CARDS, 0, self.facts.chance.number
            gain = self.gain()
            if self._contends(gain):
                self._offer(view, cards, gain)

    def _groups(self, hand: i64, kind: i64, size: i64, *, wild: bool) -> list[_Group]:
        """List the groups that the rules can tell apart. Of those that they cannot, it has the best."""
        key = (kind * (MAX_DICE + 1) + size) * 2 + i64(wild)
        found = self.groups.get(key)
        if found is None:
            found = self.groups[key] = []
            for cards in every_group(hand, kind, size, wild=wild):
                code, merit = self.facts.rest_code(hand, cards), self.merit(hand, cards)
                for group in found:
                    if group.code == code:
                        if merit > group.merit:
                            group.cards, group.merit = cards, merit
                        break
                else:
                    found.append(_Group(cards, code, merit))
        return found

    def _contends(self, gain: float) -> bool:
        """Whether the attempt being tried might beat the best. If so, set its tier, `bonus` and `outranks`.

        A score never exceeds its gain plus its bonus, so few attempts need to be scored.
        """
        best = self.best
        tier: i64 = 0
        outranks = False
        while tier <= best.tier and tier < self.last_tier:
            take = self.takes[tier]
            if take.open and take.passes_rest():
                rank = take.against_best()
                outranks = tier < best.tier or rank > 0
                if rank < 0 and not outranks:
                    return False
                break
            tier += 1
        if tier > best.tier or self.dropped():
            return False
        self.trying.tier, self.bonus, self.outranks = tier, self.add_up_bonus(), outranks
        if tier == self.last_tier and self.only_favoured and self.bonus <= 0.0:
            return False
        return outranks or gain + self.bonus >= best.score

    def _offer(self, view: View, cards: i64, gain: float) -> None:
        """Score an attempt that `_contends`, and keep it if it is the best so far."""
        new = self.trying
        new.cards = cards
        if self.settle(view, gain) or self.outranks:
            self.best.copy(new)
            if new.tier < self.last_tier:
                self.takes[new.tier].note_best()

    def dropped(self) -> bool:
        """Whether a `never` matches the attempt that the facts describe. Call `open_rules` first."""
        rule = self.first_never
        while rule is not None:
            if rule.passes_rest():
                return True
            rule = rule.following
        return False

    def add_up_bonus(self) -> float:
        """Return what the `prefer` rules add to that attempt."""
        bonus, rule = 0.0, self.first_prefer
        while rule is not None:
            if rule.passes_rest():
                bonus += rule.by.value()
            rule = rule.following
        return bonus


class WeightedRuleBot(RuleBot):
    """Plays by weights, within its rules."""

    def __init__(self, facts: FactValues, rules: list[LiveRule], scorer: HeuristicBot, slips: float) -> None:
        super().__init__(facts, rules)
        self.scorer = scorer
        self.slips = slips
        self.may_favour = any(
            not isinstance(rule.by, Constant) or rule.by.number > 0.0 for rule in self.prefers
        )

    def without(self, rules: list[LiveRule]) -> RuleBot:
        """Return this bot without some of its rules. The two share their facts and weights."""
        rest = [rule for rule in self.rules if rule not in rules]
        return WeightedRuleBot(self.facts, rest, self.scorer, self.slips)

    def choose(self, view: View) -> Action:
        """Return a blunder or a slip that the rules allow, or else the best move within the rules."""
        self.decided_by = 0
        if blunders(view, self.scorer.w.blunder):
            if view.board.decision == TURN:
                moves = [move for move in sensible_moves(view) if self.allows(view, move)]
                return moves[view.rng().below(len(moves))]
            if self.allows(view, blunder := RandomBot().choose(view)):
                return blunder
        if self.slips > 0.0 and (mistake := slip(view, self.slips)) and self.allows(view, mistake[0]):
            return mistake[0]
        return super().choose(view)

    def prepare(self, view: View) -> bool:
        """Take the weights' own choice as the move to beat, or Reload if a rule is against that choice.

        The weights skip some wasteful attempts. Those compete only if a rule favours them or is against the
        usual choice, so that a bot whose rules match nothing plays exactly as it would without them.
        """
        scorer = self.scorer
        scorer.score_actions(view)
        if self.decided_by:
            self.fallback, self.only_favoured = RELOAD, False
            return True
        usual = scorer.best
        self.fallback, self.best.score, self.only_favoured = usual, scorer.best_score, True
        if isinstance(usual, Capture):
            self.set_attempt(view, usual)
            if self.open_rules() and not self.dropped() and (bonus := self.add_up_bonus()) >= 0.0:
                self.best.score += bonus
            else:
                self.fallback, self.best.score, self.only_favoured = RELOAD, scorer.reload_score, False
        return not self.only_favoured or self.last_tier > 0 or self.may_favour

    def gain(self) -> float:
        """Return the weights' score of the attempt being tried, but for its harm to the hand."""
        new = self.trying
        return self.scorer.gain_of(new.place, new.kind, new.size, new.boosts, new.chance)

    def settle(self, view: View, gain: float) -> bool:
        """Choose the cards of the attempt being tried, and score it. Returns whether it beats the best."""
        new, hand = self.trying, view.held
        if new.cards == _ANY_CARDS:
            new.cards = self.scorer.cheapest_group(hand, new.kind, new.size, wild=new.boosts & POTION != 0)
        new.score = gain + new.chance * self.scorer.harm_to_hand(hand, new.cards, new.place) + self.bonus
        return new.score > self.best.score

    def merit(self, hand: i64, cards: i64) -> float:
        """Return the worth of the groups that are left without these cards."""
        return self.scorer.worth.cohesion(hand ^ cards)

    def give_one(self, view: View, among: i64) -> Action:
        """Give up the one of these cards that the weights score best."""
        self.scorer.score_actions(view, among)
        return self.scorer.best


class Trace(NamedTuple):
    """A move, and the rules behind it. Rules are numbered from 1, in the order of the spec's `rules`."""

    action: Action
    decided_by: int | None  # the `take`, `reload` or `discard` that chose it
    mattered: tuple[int, ...]  # that rule, and the `never`, `prefer` and `keep` rules that changed the move


def trace(bot: RuleBot, view: View) -> Trace:
    """Return the bot's move for this view, with the rules that mattered to it.

    A `never`, `prefer` or `keep` changed the move if leaving it out gives another. Two rules may each be
    enough, so that neither passes that test; then those count that match the move it would make with no such
    rules, or the move that it made.
    """
    action = bot.choose(view)
    decided_by = bot.decided_by
    filters = bot.nevers + bot.prefers if view.board.decision == TURN else bot.keeps
    changed = {rule.number for rule in filters if bot.without([rule]).choose(view) != action}
    if filters and (unfiltered := bot.without(filters).choose(view)) != action:
        passed_over = bot.matching(view, unfiltered)
        changed |= {rule.number for rule in passed_over if rule.kind in ("never", "keep")}
        if not changed:
            changed |= {rule.number for rule in passed_over if rule.by.value() < 0}
            changed |= {rule.number for rule in bot.matching(view, action) if rule.by.value() > 0}
    return Trace(action, decided_by or None, tuple(sorted([*changed, decided_by] if decided_by else changed)))


def blocks(bot: RuleBot, view: View) -> list[tuple[int, int]]:
    """List the numbers of each `never` that stops a `take` from deciding this turn, and of that `take`."""
    if view.board.decision != TURN or not (bot.nevers and bot.takes):
        return []
    bot.choose(view)
    free = bot.without(bot.nevers)
    wanted = free.choose(view)
    if free.decided_by == bot.decided_by:
        return []
    return [(rule.number, free.decided_by) for rule in bot.matching(view, wanted) if rule.kind == "never"]
