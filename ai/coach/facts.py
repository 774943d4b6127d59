"""Facts about a position that the coach's sentences are made of. Nothing here picks or rates a move."""

from dataclasses import dataclass

from ai.network.candidates import cohesion
from ai.network.features import next_draws
from ai.players.groups import improvers
from dragonwood_tui.engine.actions import Action, Capture
from dragonwood_tui.engine.attacks import dice_for, need_for
from dragonwood_tui.engine.cards import POTION, SCREAM, SPELL, STOMP, STRIKE, ForestCard, cards_in, mask_of
from dragonwood_tui.engine.hand import MAX_DICE, count, forms, group_size, largest_group
from dragonwood_tui.engine.scoring import ends_game, winners, wins_with
from dragonwood_tui.engine.view import View

_REAL_GAIN = 0.1  # in the odds, from one more card


@dataclass(frozen=True)
class KeptGroup:
    """A group to keep for a target."""

    kind: int
    cards: int
    target: ForestCard
    odds: float
    outs: int  # the cards that might be drawn next, and would add a die
    grown: float  # the odds with that die

    @property
    def needs_a_draw(self) -> bool:
        """Whether one more card would make a real difference to its odds."""
        return self.grown - self.odds >= _REAL_GAIN


@dataclass(frozen=True)
class Goal:
    """A group that is several cards short of good odds on a target."""

    kind: int
    cards: int
    target: ForestCard
    missing: int
    grown: float  # the odds with those cards


@dataclass(frozen=True)
class Threat:
    """Cards known to be in a rival's hand, and their chance on a target."""

    cards: int
    odds: float


@dataclass(frozen=True)
class Loss:
    """What a discard does to the best chance on a target."""

    target: ForestCard
    before: float
    after: float


@dataclass(frozen=True)
class Rationale:
    """A move, with what the coach has found in its favour."""

    move: Action
    plan: KeptGroup | None = None  # for the cards that the move leaves in the hand
    goal: Goal | None = None  # for a Reload that has no plan
    threat: Threat | None = None  # to an attack's target, from cards that a rival is known to hold
    contested: bool = False  # whether a hand of some rival's size usually has good odds on that target


@dataclass(frozen=True)
class Comparison:
    """Two moves, and why the first is better."""

    better: Action
    worse: Action
    reasons: Rationale


@dataclass(frozen=True)
class Hint:
    """All that a hint says: the best move, how the game stands, and another move to compare it with."""

    best: Rationale
    chance: float  # of winning the game, after the best move
    runner_up_chance: float | None  # the same after the next best move, if there is one
    equal: Action | None  # another move that is as good
    tempting: Action | None  # the worse move that looks best at a glance


def dice_and_need(view: View, attack: Capture) -> tuple[int, int]:
    """How many dice an attack rolls, and what they must total."""
    player, kind, boosts = view.players[view.seat], attack.kind, attack.boosts
    need = need_for(view.board.rules, player, attack.target, kind, boosts)
    return dice_for(kind, count(attack.mask), boosts), max(1, need)


def is_last_turn(view: View) -> bool:
    """Whether this seat has no turn after the one in progress."""
    board = view.board
    wait = (view.seat - board.current - 1) % board.rules.players + 1
    return 0 <= board.turns_left <= wait


def loses_by_taking(view: View, target: ForestCard) -> bool:
    """Whether capturing this card would end the game with this seat behind."""
    return ends_game(view.board, target) and not wins_with(view.board, view.seat, target)


def winners_by_taking(view: View, target: ForestCard) -> int:
    """How many seats would share the win, if capturing this card wins the game for this one; otherwise 0."""
    if not (ends_game(view.board, target) and wins_with(view.board, view.seat, target)):
        return 0
    players = view.board.players.copy()
    players[view.seat] = players[view.seat].copy()
    players[view.seat].gain(target)
    return len(winners(players))


def gains_the_bonus(view: View, target: ForestCard) -> bool:
    """Whether this card would put the seat alone in front for the most creatures, with the game going on."""
    most = max(player.creatures for seat, player in enumerate(view.players) if seat != view.seat)
    return (
        target.creature
        and not ends_game(view.board, target)
        and view.players[view.seat].creatures == most > 0
    )


def possible_draws(view: View) -> int:
    """How many different cards the next draw might be."""
    return count(next_draws(view))


def outs_of(view: View, attack: Capture) -> int:
    """The cards that might be drawn next, and would add a die to this attack."""
    size = count(attack.mask)
    if attack.kind == SPELL or dice_for(attack.kind, size, attack.boosts) == MAX_DICE:
        return 0
    wild = bool(attack.boosts & POTION)
    draws = cards_in(next_draws(view))
    return mask_of(card for card in draws if forms(attack.mask | card.bit, attack.kind, wild=wild))


def fullest_rival_hand(view: View) -> int:
    """The most cards that any other seat holds."""
    return max(player.hand_size for seat, player in enumerate(view.players) if seat != view.seat)


def broken_group(hand: int, spent: int, spared: int) -> tuple[int, int] | None:
    """The kind and cards of a largest group that spending `spent` breaks, and spending `spared` does not."""
    found = []
    for kind in range(SPELL):
        size = group_size(hand, kind)
        if size > 1 and group_size(hand & ~spent, kind) < size == group_size(hand & ~spared, kind):
            found.append((kind, largest_group(hand & ~spared, kind)))
    return max(found, key=lambda group: cohesion(group[1]), default=None)


def is_spare(hand: int, card: int) -> bool:
    """Whether every largest group is as large without this card."""
    return all(group_size(hand & ~card, kind) == group_size(hand, kind) for kind in range(SPELL))


def partners(hand: int, card: int) -> int:
    """The other cards that make a pair of some kind with this one."""
    return (
        hand & ~card & (improvers(card, STRIKE, 1) | improvers(card, STOMP, 1) | improvers(card, SCREAM, 1))
    )


def differ(one: Action, other: Action) -> bool:
    """Whether a player would call these two different moves, and not two ways to make one."""
    if isinstance(one, Capture) and isinstance(other, Capture):
        return one.target.name != other.target.name
    return one != other
