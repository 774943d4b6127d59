"""Facts about a position that the coach's sentences are made of. Nothing here picks or rates a move."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.attacks import dice_for, need_for
from dragonwood_tui.engine.cards import SCREAM, STOMP, STRIKE, ForestCard
from dragonwood_tui.engine.hand import count, group_size, largest_group
from dragonwood_tui.engine.scoring import after_capture, ends_game, winners, wins_with
from dragonwood_tui.engine.view import View

FAR_LIKELIER = 0.2  # nobody gives up this much of a chance just to keep some cards together
BIG_PRIZE = 4  # points


class Topic(Enum):
    """A reason to prefer one move to another. Its words need only the position and the two moves."""

    # These follow from the rules.
    WINS = auto()  # the better move takes the last dragon, and wins
    LOSES = auto()  # the worse move takes it, and loses
    ALL_BUT_LOST = auto()  # the better move takes it and loses, but so would any other, most likely
    HOPELESS = auto()  # the worse move cannot succeed
    LAST_TURN = auto()  # so a Reload is no use
    ONLY_WAY = auto()  # on the last turn, only the better move's prize gives the lead, or gives it outright
    # These speak for the better move.
    ENHANCEMENT = auto()
    RACE = auto()  # for the most creatures
    THREAT = auto()  # a rival may take its target
    FULL_HAND = auto()
    LITTLE_TIME = auto()
    BARGAIN = auto()  # at least a point for each card
    BOTH = auto()  # it leaves the cards for the worse move, which can be made next
    STALL = auto()  # it draws none of the last cards, while behind
    HURRY = auto()  # it draws one of them, while ahead
    # These speak against the worse move.
    SMALL_PRIZE = auto()
    RISK = auto()
    SMALL_HAND = auto()  # it spends cards while the hand has room for more
    USES_BOOST = auto()
    LATE_ENHANCEMENT = auto()
    # These compare two attacks.
    MORE_POINTS = auto()
    LIKELIER = auto()
    FEWER_CARDS = auto()


@dataclass(frozen=True)
class Group:
    """Cards that make an attack together. As a reason, the better move keeps them and the worse does not."""

    kind: int
    cards: int
    target: ForestCard | None = None  # that they are kept for


@dataclass(frozen=True)
class Loss:
    """What a discard does to the chance that a card shows."""

    target: ForestCard
    before: float
    after: float


class Odds(NamedTuple):
    """An attack whose cards are yet to be picked, with its chance."""

    kind: int
    size: int  # how many cards it plays
    boosts: int
    chance: float


class Hope(NamedTuple):
    """A draw that would raise the chance on a card: any card of one colour, or of one of some numbers."""

    target: ForestCard
    chance: float  # that each such draw would allow
    colour: str
    numbers: list[int]


Stake = Literal["win", "tie", "lead"]  # what a capture would gain as the game ends


Reason = Topic | Group | Hope | Loss  # a `Loss` is what the worse move would do to a chance that is kept


@dataclass(frozen=True)
class Comparison:
    """Two moves, and why the first is better."""

    better: Action
    worse: Action
    reason: Reason | None  # None if no simple reason holds


@dataclass(frozen=True)
class Hint:
    """The coach's move, beside the one that would tempt a person."""

    move: Action
    comparison: Comparison | None = None  # None if nothing else is tempting
    on_show: bool = True  # whether its chance is the one that its target shows
    second: Capture | None = None  # another attack that catches the eye
    as_good: bool = False  # whether that one is about as good
    close: bool = False  # whether the tempting move is about as good
    settled: bool = False  # whether no move on this last turn can change who wins
    hope: Hope | None = None  # what a Reload is for
    kept: Group | None = None  # what a discard leaves
    split: Group | None = None  # what a discard, or a catch of one point, takes its card from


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


def share_of_lead(view: View, target: ForestCard) -> float:
    """This seat's share of the lead after capturing a card: 1 alone, a half in a tie of two, or 0."""
    seats = winners(after_capture(view.board, view.seat, target))
    return (view.seat in seats) / len(seats)


def wins_by_taking(view: View, target: ForestCard) -> bool:
    """Whether capturing this card would end the game with this seat on top, alone or not."""
    return ends_game(view.board, target) and wins_with(view.board, view.seat, target)


def lasts(card: ForestCard) -> bool:
    """Whether a card is an enhancement that helps for the rest of the game."""
    return not card.creature and not card.one_use


def only_kind_helped(card: ForestCard) -> str:
    """The one kind of attack that an enhancement adds to, such as "stomp", if there is just one."""
    kinds = [kind for kind, bonus in card.bonuses.items() if bonus]
    return kinds[0] if len(kinds) == 1 else ""


def harder_prize(view: View, target: ForestCard) -> ForestCard | None:
    """A creature on the table, or a dragon to come, that is harder than this one and worth clearly more."""
    to_come = [card for card in view.forest_unseen if card.dragon]
    for card in sorted(view.landscape, key=lambda card: -card.points) + to_come:
        harder = min(card.strike, card.stomp, card.scream) > min(target.strike, target.stomp, target.scream)
        if harder and card.points >= target.points + 2 and not loses_by_taking(view, card):
            return card
    return None


def is_gamble(view: View, attack: Capture, safer: Capture) -> bool:
    """Whether a seat that is behind gives up much of its chance of a big prize."""
    far_apart = view.chance(safer) >= view.chance(attack) + FAR_LIKELIER
    return far_apart and attack.target.points >= BIG_PRIZE and view.seat not in view.winners()


def creature_counts(view: View) -> tuple[int, int]:
    """How many creatures this seat has, and the most that any rival has."""
    most = max(player.creatures for seat, player in enumerate(view.players) if seat != view.seat)
    return view.players[view.seat].creatures, most


def fullest_rival_hand(view: View) -> int:
    """The most cards that any other seat holds."""
    return max(player.hand_size for seat, player in enumerate(view.players) if seat != view.seat)


def cards_spent(move: Action) -> int:
    """The cards that leave the hand if a move succeeds."""
    if isinstance(move, Give):
        return move.card.bit
    return move.mask if isinstance(move, Capture) else 0


def best_group(hand: int, *, without: int = 0) -> Group | None:
    """The hand's best group of several cards, if it is as large without those in `without`."""
    kind = max((STOMP, SCREAM, STRIKE), key=lambda kind: group_size(hand, kind))
    if group_size(hand & ~without, kind) < max(2, group_size(hand, kind)):
        return None
    return Group(kind, largest_group(hand & ~without, kind))


def broken_groups(kept: int, other: int) -> list[Group]:
    """The largest groups of the hand `kept` that are larger than any of their kind in the hand `other`."""
    groups = [Group(kind, largest_group(kept, kind)) for kind in (STOMP, SCREAM, STRIKE)]
    larger = [each for each in groups if count(each.cards) > max(1, group_size(other, each.kind))]
    return sorted(larger, key=lambda each: -count(each.cards))


def differ(one: Action, other: Action) -> bool:
    """Whether a player would call these two different moves, and not two ways to make one."""
    if isinstance(one, Capture) and isinstance(other, Capture):
        return one.target.name != other.target.name
    return one != other
