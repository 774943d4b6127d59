"""What a person has picked so far for the pending decision."""

from collections.abc import Sequence
from typing import TypeVar

from ai.coach import aiming
from ai.coach.facts import Hope, Odds
from ai.factory import heuristic
from ai.specs import built_in
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give, giving
from dragonwood_tui.engine.cards import COLOURS, POTION, Card, ForestCard
from dragonwood_tui.engine.hand import forms
from dragonwood_tui.engine.view import View
from dragonwood_tui.words.position import in_table_order

T = TypeVar("T")
Item = Card | ForestCard  # in the hand's row: a card, or a one-use enhancement


def hand_row(view: View, sort: str, *, with_boosts: bool) -> list[Item]:
    """A hand in the order that it is shown, followed by its one-use enhancements if they are asked for."""
    cards = view.hand if sort == "number" else sorted(view.hand, key=lambda card: COLOURS.index(card.colour))
    return [*cards, *(view.board.rules.deck.boosts(view.players[view.seat].boosts) if with_boosts else [])]


def _suggested_discard(view: View) -> Action:
    """Of the cards that the hand can spare, the one that the `tuned` bot would give up."""
    spare = [Give(card) for card in aiming.spare_cards(view)]
    ranked = heuristic(built_in()["tuned"], len(view.players)).rank(view)
    return next(each.action for each in ranked if each.action in spare)


def _step_from(items: Sequence[T], current: T | None, step: int) -> T:
    """The item after or before `current`, going round. From none, it is the first or the last."""
    if current is not None and current in items:
        return items[(items.index(current) + step) % len(items)]
    return items[0] if step > 0 else items[-1]


class Selection:
    """The target, attack and cards that are picked, and a cursor to pick them with.

    On a turn, the cursor is in the Landscape until a card is aimed at, and then in the hand. With the
    mouse, cards can also be picked first, and are then kept for whichever target is aimed at.
    """

    def __init__(self, view: View, sort: str) -> None:
        self.view = view
        self.sort = sort
        self.giving = view.decision != "turn"  # whether a card must be discarded or passed
        self.looking_at: ForestCard | None = None  # the Landscape card under the cursor, or aimed at
        self.target: ForestCard | None = None
        self.kind = 0
        self.cards = self.boosts = 0  # bit masks
        self.by_hand = False  # whether the cards are the player's own pick, which is then left alone
        self.kind_chosen = False  # the same for the kind of attack
        self.picked_first = False  # whether the picks were begun before any target was chosen
        self.reloading = False  # only a hint selects Reload, since its own key needs no confirming
        self.cursor: Item | None = None  # in the hand, once it has been moved there
        self._hopes: dict[ForestCard | None, Hope | None] = {}
        if self.giving:
            self.adopt(_suggested_discard(view))

    @property
    def items(self) -> list[Item]:
        """What can be picked from the hand's row."""
        return hand_row(self.view, self.sort, with_boosts=not self.giving)

    @property
    def action(self) -> Action | None:
        """What confirming would do. An attack may yet be refused."""
        if self.giving:
            return giving(self.cards)
        return RELOAD if self.reloading else self.attack_of(self.kind)

    def holds(self, item: Item) -> bool:
        """Whether a card or an enhancement is picked."""
        return bool(self.cards & item.bit if isinstance(item, Card) else self.boosts & item.boost)

    def adopt(self, action: Action | None) -> None:
        """Select this whole move, or nothing."""
        self.target, self.kind, self.cards, self.boosts, self.by_hand = None, 0, 0, 0, False
        self.kind_chosen = self.picked_first = False
        self.reloading = action == RELOAD
        if isinstance(action, Give):
            self.cards = action.card.bit
        elif isinstance(action, Capture):
            self.target = self.looking_at = action.target
            self.kind, self.cards, self.boosts = action.kind, action.mask, action.boosts
        self.cursor = None

    def aim(self, target: ForestCard) -> None:
        """Select the attack that a card shows or, if that card is aimed at already, its next sensible one."""
        if self.picked_first and target is not self.target:
            by_hand = self.by_hand and bool(self.cards)
            refused = Capture(target, next(iter(self.picked_kinds()), 0), self.cards, self.boosts)
            self.adopt(self._best_with_picks(target) or refused)
            self.by_hand, self.picked_first = by_hand, True
        elif target is not self.target or self.next_odds:
            odds = self.next_odds if target is self.target else aiming.aim(self.view, self.view.held, target)
            self.adopt(aiming.with_cards(self.view, target, odds) if odds else Capture(target, 0, 0, 0))

    def odds_on(self, target: ForestCard) -> Odds | None:
        """The attack that a card shows: the one selected on it, or else the one that its key would select.

        While a card is owed, that is with the hand that would be left. A refused attack has no odds.
        """
        if target is not self.target and not self.picked_first:
            return aiming.aim(
                self.view, self.view.held & ~self.cards if self.giving else self.view.held, target
            )
        attack = self.attack_of(self.kind) if target is self.target else self._best_with_picks(target)
        if attack is None or aiming.refusal(self.view, attack):
            return None
        return Odds(attack.kind, len(attack.cards), attack.boosts, self.view.chance(attack))

    @property
    def hope(self) -> Hope | None:
        """The draw that promises most for the target, or else for any card. It is slow, and so is kept."""
        if (target := self.target) not in self._hopes:
            self._hopes[target] = aiming.best_hope(self.view, [target] if target else self.view.landscape)
        return self._hopes[target]

    @property
    def next_odds(self) -> Odds | None:
        """The attack that the target's key would select next, if there is another."""
        if self.target is None:
            return None
        steps, now = aiming.sensible_attacks(self.view, self.target), self.odds_on(self.target)
        return _step_from(steps, now, 1) if steps and steps != [now] else None

    def _best_with_picks(self, target: ForestCard) -> Capture | None:
        legal = [attack for kind in aiming.kinds(self.view) if (attack := self._picked_attack(target, kind))]
        return max(legal, key=self.view.chance, default=None)

    def picked_kinds(self) -> list[int]:
        """The kinds of attack whose pattern the picked cards show."""
        wild = bool(self.boosts & POTION)
        return [
            kind for kind in aiming.kinds(self.view) if not self.cards or forms(self.cards, kind, wild=wild)
        ]

    def _picked_attack(self, target: ForestCard, kind: int) -> Capture | None:
        """The attack that the picks make on a card, if it is legal. Enhancements alone get the best cards."""
        if not (self.by_hand and self.cards):
            return aiming.best_of_kind(self.view, target, kind, self.boosts)
        attack = Capture(target, kind, self.cards, self.boosts)
        return None if aiming.refusal(self.view, attack) else attack

    def back(self) -> None:
        """Clear the selection, unless a card is owed."""
        if not self.giving:
            self.adopt(None)
            self.looking_at = None

    def attack_of(self, kind: int) -> Capture | None:
        """The attack of this kind on the target: with the picked cards if they make one, or else the best."""
        if self.target is None:
            return None
        own = Capture(self.target, kind, self.cards, self.boosts)
        if kind == self.kind or (self.by_hand and len(own.cards) > 1 and not aiming.refusal(self.view, own)):
            return own
        best = aiming.best_of_kind(self.view, self.target, kind, self.boosts)
        return best or aiming.best_of_kind(self.view, self.target, kind)

    def change_count(self) -> bool:
        """Select the next number of cards that would change this attack's chance. False if there is none."""
        tries = aiming.by_count(self.view, self.target, self.kind, self.boosts) if self.target else []
        chances = [0.0, *map(self.view.chance, tries)]
        useful = [each for n, each in enumerate(tries) if chances[n + 1] > chances[n]]
        more = [each for each in useful if len(each.cards) > self.cards.bit_count()]
        if useful in ([], [self.action]):
            return False
        self.adopt((more or useful)[0])
        self.kind_chosen = True
        return True

    def switch(self, kind: int) -> None:
        """Select another kind of attack on the same target."""
        if self.target:
            self.adopt(self.attack_of(kind) or Capture(self.target, kind, 0, 0))
            self.kind_chosen = True

    def move(self, step: int) -> None:
        """Move the cursor right (1) or left (-1). When a card is owed, that also picks the card.

        In the hand, it starts from the first card that is picked.
        """
        if self.giving or self.target:
            if items := self.items:
                start = self.cursor or next((item for item in items if self.holds(item)), None)
                self.cursor = _step_from(items, start, step)
                if self.giving:
                    self.toggle(self.cursor)
        elif cards := [card for _, card in in_table_order(self.view)]:
            self.looking_at = _step_from(cards, self.looking_at, step)

    def toggle(self, item: Item) -> None:
        """Pick a card or an enhancement, or put it back. Cards that the aim chose follow the enhancements."""
        if isinstance(item, Card):
            self.cards = item.bit if self.giving else self.cards ^ item.bit
            self.by_hand = True
        elif self.target is None:
            self.boosts ^= item.boost
        else:
            self.boosts ^= item.boost
            if self.kind_chosen:
                best = aiming.best_of_kind(self.view, self.target, self.kind, self.boosts)
            else:
                best = aiming.best_attack(self.view, self.target, self.boosts)
            if best and not self.by_hand:
                self.kind, self.cards = best.kind, best.mask
        if self.giving or self.target:
            self.cursor = item
        else:
            self.picked_first = bool(self.cards or self.boosts)
