# Compiled by mypyc.
"""The bot that plays by weights, within its rules."""

from typing import Final, NamedTuple

from mypy_extensions import i64

from ai.bot import Bot
from ai.players.groups import every_group, largest_broken, largest_with_wild
from ai.players.heuristic import HeuristicBot, blunders
from ai.players.slips import slip
from ai.players.yardsticks import sensible_moves
from ai.rules.expressions import Expression
from ai.rules.values import FactValues
from dragonwood_tui.engine.actions import RELOAD, Action, Capture
from dragonwood_tui.engine.attacks import chance_for, dice_for, groups, objection
from dragonwood_tui.engine.board import TURN, Player
from dragonwood_tui.engine.cards import POTION, SPELL, STRIKE, ForestCard
from dragonwood_tui.engine.hand import MAX_DICE, SPELL_CARDS, count, group_size
from dragonwood_tui.engine.view import View

_UNBEATABLE: Final = 1e300


class LiveRule:
    """A rule, with its condition tied to one bot's `FactValues`."""

    def __init__(self, number: i64, kind: str, condition: Expression, by: float) -> None:
        self.number = number  # its place among the bot's rules, from 1
        self.kind = kind
        self.condition = condition
        self.by = by

    def matches(self) -> bool:
        """Whether its condition holds, with the facts as they are now."""
        return self.condition.value() != 0.0


class _Group:
    """Some cards to play, with the size of the group that this breaks and the worth of the hand left."""

    def __init__(self, cards: i64, breaks: i64, cohesion: float) -> None:
        self.cards = cards
        self.breaks = breaks
        self.cohesion = cohesion


class RuleBot(Bot):
    """Plays by rules and weights. Its fields are scratch space for one decision, so use one bot per thread.

    Moves are ordered by tier, and then by score. An attempt's tier is the index of the first `take` that it
    matches, and what matches none comes last.
    """

    def __init__(self, scorer: HeuristicBot, facts: FactValues, rules: list[LiveRule], slips: float) -> None:
        self.scorer = scorer
        self.facts = facts
        self.rules = rules
        self.slips = slips
        self.nevers = [rule for rule in rules if rule.kind == "never"]
        self.prefers = [rule for rule in rules if rule.kind == "prefer"]
        self.takes = [rule for rule in rules if rule.kind == "take"]
        self.reloads = [rule for rule in rules if rule.kind == "reload"]
        self.most_bonus = 0.0  # that the `prefer` rules could add together
        for rule in self.prefers:
            self.most_bonus += rule.by if rule.by > 0.0 else 0.0
        self.groups: dict[int, list[_Group]] = {}  # this turn's results of `_groups`
        self.tier: i64 = 0  # of the attempt being tried
        self.bonus = 0.0  # what the `prefer` rules add to that attempt
        self.best: Action = RELOAD
        self.best_score = 0.0
        self.best_tier: i64 = 0
        self.last_tier: i64 = 0  # how many `take` rules stand above the first `reload` that matches
        self.usual_stands = False  # whether the weights' own choice is neither dropped nor marked down
        self.decided_by: i64 = 0  # the number of the `take` or `reload` that made `best` the move, or 0

    def keeping(self, rules: list[LiveRule]) -> "RuleBot":
        """Return this bot with only some of its rules. The two share their scratch space."""
        return RuleBot(self.scorer, self.facts, rules, self.slips)

    def choose(self, view: View) -> Action:
        """Return a blunder or a slip that the rules allow, or else the best move within the rules."""
        self.decided_by = 0
        if blunders(view, self.scorer.w.blunder):
            if view.board.decision != TURN:
                return self.scorer.choose(view)
            moves = [move for move in sensible_moves(view) if self.allows(view, move)]
            return moves[view.rng().below(len(moves))]
        if self.slips > 0.0:
            mistake = slip(view, self.slips)
            if mistake is not None and self.allows(view, mistake[0]):
                return mistake[0]
        if view.board.decision != TURN:
            self.scorer.score_actions(view)
            return self.scorer.best
        self._decide(view)
        return self.best

    def allows(self, view: View, move: Action) -> bool:
        """Whether no `never` rule drops this move."""
        return not any(rule.kind == "never" for rule in self.matching(view, move))

    def matching(self, view: View, move: Action) -> list[LiveRule]:
        """List the rules that an attempt matches. Any other move matches none."""
        if not isinstance(move, Capture):
            return []
        self.facts.set_position(view)
        self._set_attempt(view, move)
        return [rule for rule in self.rules if rule.matches()]

    def _decide(self, view: View) -> None:
        """Leave the move for this turn in `best`."""
        self.facts.set_position(view)
        self.last_tier = len(self.takes)
        for rule in self.reloads:
            if rule.matches():
                self.best, self.best_score, self.decided_by = RELOAD, _UNBEATABLE, rule.number
                while self.last_tier and self.takes[self.last_tier - 1].number > rule.number:
                    self.last_tier -= 1
                if not self.last_tier:
                    return
                break
        self.best_tier = self.last_tier
        self.scorer.score_actions(view)
        if not self.decided_by:
            self._start_from_usual(view)
            if self.usual_stands and not self.last_tier and self.most_bonus == 0.0:
                return
        self.groups.clear()
        me = view.board.players[view.seat]
        places: i64 = len(view.board.landscape)
        for place in range(places):
            self._try_target(view, me, place)
        if self.best_tier < self.last_tier:
            self.decided_by = self.takes[self.best_tier].number

    def _start_from_usual(self, view: View) -> None:
        """Take the weights' own choice as the move to beat, or Reload if a rule is against that choice.

        The weights skip some wasteful attempts. Those compete only if a rule favours them or is against the
        usual choice, so that a bot whose rules match nothing plays exactly as it would without them.
        """
        scorer = self.scorer
        usual = scorer.best
        self.best, self.best_score, self.usual_stands = usual, scorer.best_score, True
        if isinstance(usual, Capture):
            self._set_attempt(view, usual)
            bonus = self._bonus()
            if bonus < 0.0 or self._dropped():
                self.best, self.best_score, self.usual_stands = RELOAD, scorer.reload_score, False
            else:
                self.best_score += bonus

    def _set_attempt(self, view: View, attempt: Capture) -> None:
        board, size = view.board, count(attempt.mask)
        me = board.players[view.seat]
        odds = chance_for(board.rules, me, attempt.target, attempt.kind, size, attempt.boosts)
        self.facts.set_target(view, attempt.target)
        self.facts.set_attack(attempt.kind, size, attempt.boosts, odds)
        self.facts.set_cards(view.held, attempt.mask)

    def _try_target(self, view: View, me: Player, place: i64) -> None:
        """Try every attack that can hit the Landscape card at this index."""
        rules, hand = view.board.rules, view.held
        target = view.board.landscape[place]
        self.facts.set_target(view, target)
        kind: i64 = 0
        while kind < SPELL:
            largest = group_size(hand, kind)
            self._try_sizes(view, me, place, kind, largest, 0)
            boosts = me.boosts
            while boosts and not objection(rules, target, kind, boosts):
                size = largest_with_wild(hand) if boosts & POTION and kind == STRIKE else largest
                self._try_sizes(view, me, place, kind, size, boosts)
                boosts = (boosts - 1) & me.boosts
            kind += 1
        if target.dragon and rules.dragon_spell:
            odds = chance_for(rules, me, target, SPELL, SPELL_CARDS, 0)
            gain = self.scorer.gain_of(place, SPELL, SPELL_CARDS, 0, odds)
            self.facts.set_attack(SPELL, SPELL_CARDS, 0, odds)
            for cards in groups(hand, SPELL, 0):
                self.facts.set_cards(hand, cards)
                if self._contends(gain):
                    self._offer(view, place, SPELL, 0, cards, gain)

    def _try_sizes(self, view: View, me: Player, place: i64, kind: i64, largest: i64, boosts: i64) -> None:
        """Try one kind of attack on one card with `largest` cards, and with fewer while it can still hit."""
        target: ForestCard = view.board.landscape[place]
        wild, breaks = boosts & POTION != 0, self.facts.breaks
        size = largest
        while dice_for(kind, size, boosts) > MAX_DICE:
            size -= 1
        while size > 0 or (wild and size == 0):
            odds = chance_for(view.board.rules, me, target, kind, size, boosts)
            if odds == 0.0:
                return
            gain = self.scorer.gain_of(place, kind, size, boosts, odds)
            if self.best_tier or gain + self.most_bonus > self.best_score:
                self.facts.set_attack(kind, size, boosts, odds)
                breaks.read = False
                contends = self._contends(gain)
                if breaks.read:  # so it matters which cards are played
                    for group in self._groups(view.held, kind, size, wild=wild):
                        breaks.number = float(group.breaks)
                        if self._contends(gain):
                            self._offer(view, place, kind, boosts, group.cards, gain)
                elif contends:
                    cards = self.scorer.cheapest_group(view.held, kind, size, wild=wild)
                    self._offer(view, place, kind, boosts, cards, gain)
            size -= 1

    def _groups(self, hand: i64, kind: i64, size: i64, *, wild: bool) -> list[_Group]:
        """List the groups that rules can tell apart: for each `breaks`, the one that leaves the best hand."""
        key = (kind * (MAX_DICE + 1) + size) * 2
        if wild:
            key += 1
        found = self.groups.get(key)
        if found is None:
            found = self.groups[key] = []
            for cards in every_group(hand, kind, size, wild=wild):
                breaks, cohesion = largest_broken(hand, cards), self.scorer.worth.cohesion(hand ^ cards)
                for group in found:
                    if group.breaks == breaks:
                        if cohesion > group.cohesion:
                            group.cards, group.cohesion = cards, cohesion
                        break
                else:
                    found.append(_Group(cards, breaks, cohesion))
        return found

    def _contends(self, gain: float) -> bool:
        """Whether the attempt that the facts describe might beat the best. If so, set its `tier` and `bonus`.

        A score never exceeds its gain plus its bonus, so most attempts are ruled out before they are scored.
        """
        tier: i64 = 0
        while tier < self.best_tier and not self.takes[tier].matches():
            tier += 1
        to_beat = -_UNBEATABLE
        if tier == self.best_tier:
            to_beat = self.best_score
            if gain + self.most_bonus <= to_beat:
                return False
            if tier < self.last_tier and not self.takes[tier].matches():
                return False
        self.tier, self.bonus = tier, self._bonus()
        if tier == self.last_tier and self.usual_stands and self.bonus <= 0.0:
            return False
        return gain + self.bonus > to_beat and not self._dropped()

    def _offer(self, view: View, place: i64, kind: i64, boosts: i64, cards: i64, gain: float) -> None:
        """Score an attempt that `_contends`, and keep it if it is the best so far."""
        harm = self.scorer.harm_to_hand(view.held, cards, place)
        score = gain + self.facts.chance.number * harm + self.bonus
        if self.tier < self.best_tier or score > self.best_score:
            self.best = Capture(view.board.landscape[place], kind, cards, boosts)
            self.best_score, self.best_tier = score, self.tier

    def _dropped(self) -> bool:
        for rule in self.nevers:  # noqa: SIM110 (compiled, this is faster than `any`)
            if rule.matches():
                return True
        return False

    def _bonus(self) -> float:
        bonus = 0.0
        for rule in self.prefers:
            if rule.matches():
                bonus += rule.by
        return bonus


class Trace(NamedTuple):
    """A move, and the rules behind it. Rules are numbered from 1, in the order of the spec's `rules`."""

    action: Action
    decided_by: int | None  # the `take` or `reload` that chose it
    changed_by: tuple[int, ...]  # the `never` and `prefer` rules but for which it would have been another

    @property
    def mattered(self) -> tuple[int, ...]:
        """The numbers of all the rules that decided or changed the move, in order."""
        return tuple(sorted([*self.changed_by, *([self.decided_by] if self.decided_by else [])]))


def trace(bot: RuleBot, view: View) -> Trace:
    """Return the bot's move for this view, with the rules that mattered to it.

    A `never` or a `prefer` changed the move if leaving it out gives another. Two rules may each be enough, so
    that neither passes that test; then those count that match the move it would make with no such rules, or
    the move that it made.
    """
    action = bot.choose(view)
    decided_by = bot.decided_by or None
    filters = [rule for rule in bot.rules if rule.kind in ("never", "prefer")]
    if view.board.decision != TURN or not filters:
        return Trace(action, decided_by, ())
    changed = {
        rule.number
        for rule in filters
        if bot.keeping([other for other in bot.rules if other is not rule]).choose(view) != action
    }
    unfiltered = bot.keeping([rule for rule in bot.rules if rule not in filters]).choose(view)
    if unfiltered != action:
        passed_over = bot.matching(view, unfiltered)
        changed |= {rule.number for rule in passed_over if rule.kind == "never"}
        if not changed:
            changed |= {rule.number for rule in passed_over if rule.by < 0}
            changed |= {rule.number for rule in bot.matching(view, action) if rule.by > 0}
    return Trace(action, decided_by, tuple(sorted(changed)))
