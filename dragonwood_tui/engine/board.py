# Compiled by mypyc.
"""Everything about a game that is public. Nothing here leads to a hand, a deck's order or the seed."""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64, mypyc_attr

from dragonwood_tui.engine.cards import STANDARD_DECK, STOMP, STRIKE, Deck, ForestCard, Recipe, spell_out

VARIANTS: Final = {
    "short_game": "the Adventurer deck is gone through once",
    "full_forest": "no Dragonwood cards are removed",
    "dragon_spell": "a one-colour run of 3 can bewitch a dragon",
}
MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 4
HAND_LIMIT: Final = 9
LANDSCAPE_SIZE: Final = 5
_REMOVED: Final = {2: 12, 3: 10, 4: 8}  # Dragonwood cards taken out at set-up, by the number of players

# The pending decision.
TURN: Final = 0  # Reload or Capture
WOUND: Final = 1  # discard after a failed attack
LIMIT: Final = 2  # discard down to the hand limit
THUNDER: Final = 3  # discard for the Thunder Storm
WIND: Final = 4  # pass a card for the Wind Storm
OVER: Final = 5
DECISIONS: Final = ("turn", "wound", "discard", "discard", "pass", "over")
_TASKS: Final = ("move", "take a wound", "discard", "discard", "pass a card")


class Rules:
    """The settings of a game: the number of players, the variants and the Dragonwood deck.

    A `head_start` is a seat and an enhancement that it owns from the deal on. Only experiments give one,
    so no save holds it.
    """

    def __init__(
        self,
        players: int = 2,
        variants: Iterable[str] = (),
        deck: Deck = STANDARD_DECK,
        head_start: tuple[int, ForestCard] | None = None,
    ) -> None:
        chosen = set(variants)
        if not MIN_PLAYERS <= players <= MAX_PLAYERS:
            raise ValueError(f"Dragonwood is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
        for name in chosen:
            if name not in VARIANTS:
                raise ValueError(f"there is no variant {name!r}; choose from {', '.join(VARIANTS)}")
        removed = 0 if "full_forest" in chosen else _REMOVED[players]
        self.players: i64 = players
        self.variants: list[str] = [name for name in VARIANTS if name in chosen]
        self.deck = deck
        self.head_start = head_start
        self.passes: i64 = 1 if "short_game" in chosen else 2
        self.removed: i64 = removed
        # The dragons are among this many cards at the bottom of the deck.
        self.lair: i64 = (len(deck.others) - removed) // 2 + len(deck.dragons)
        self.dragon_spell: bool = "dragon_spell" in chosen

    def __reduce__(self) -> Recipe:
        return Rules, (self.players, self.variants, self.deck, self.head_start)


@mypyc_attr(acyclic=True)
class Player:
    """What everyone knows of one seat: its `points`, `creatures`, `hand_size` and more."""

    def __init__(self) -> None:
        self.hand_size: i64 = 0
        self.points: i64 = 0
        self.creatures: i64 = 0
        self.won: i64 = 0  # a mask of the Dragonwood cards held
        self.strike_bonus: i64 = 0
        self.stomp_bonus: i64 = 0
        self.scream_bonus: i64 = 0
        self.boosts: i64 = 0  # unspent one-use enhancements, as bits
        self.rerolls: bool = False
        self.breaks_ties: bool = False
        self.shown: i64 = 0  # cards shown in a failed attack, and still held
        self.blown: i64 = 0  # cards shown before the Wind Storm; one may since have been passed on
        self.missed: i64 = 0  # the Dragonwood card that it missed on its last turn, as a mask
        self.attempts: i64 = 0
        self.hits: i64 = 0

    @property
    def bonuses(self) -> dict[str, int]:
        """What its enhancements add to each attack on a creature."""
        return {"strike": self.strike_bonus, "stomp": self.stomp_bonus, "scream": self.scream_bonus}

    def bonus(self, attack: i64) -> i64:
        """Return what this player's enhancements add to one kind of attack on a creature."""
        if attack == STRIKE:
            return self.strike_bonus
        return self.stomp_bonus if attack == STOMP else self.scream_bonus

    def gain(self, card: ForestCard) -> None:
        """Add a captured card, with its points and its powers."""
        self.won |= card.bit
        self.points += card.points
        if card.creature:
            self.creatures += 1
        self.strike_bonus += card.strike_bonus
        self.stomp_bonus += card.stomp_bonus
        self.scream_bonus += card.scream_bonus
        self.boosts |= card.boost
        self.rerolls = self.rerolls or card.rerolls
        self.breaks_ties = self.breaks_ties or card.breaks_ties

    def copy(self) -> "Player":
        """Return an independent copy."""
        new = Player()
        new.hand_size, new.won = self.hand_size, self.won
        new.points, new.creatures = self.points, self.creatures
        new.strike_bonus, new.stomp_bonus = self.strike_bonus, self.stomp_bonus
        new.scream_bonus, new.boosts = self.scream_bonus, self.boosts
        new.rerolls, new.breaks_ties, new.missed = self.rerolls, self.breaks_ties, self.missed
        new.shown, new.blown, new.attempts, new.hits = self.shown, self.blown, self.attempts, self.hits
        return new

    def summary(self) -> str:
        """Describe it on one line: its points, creatures, hand size and enhancements."""
        parts = [
            _counted(self.points, "point"),
            _counted(self.creatures, "creature"),
            f"{_counted(self.hand_size, 'card')} in hand",
        ]
        return ", ".join(parts + [card.name for card in STANDARD_DECK.pick(self.won) if not card.creature])

    def __repr__(self) -> str:
        return f"<Player: {self.summary()}>"

    def __reduce__(self) -> Recipe:
        return Player, (), self.__getstate__()


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


class Board:
    """The public state of a game."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.players: list[Player] = []
        self.landscape: list[ForestCard] = []  # oldest first
        self.slots: list[int] = []  # where each of them lies on the table, from 0 to 4
        self.forest_left: i64 = 0  # cards in the Dragonwood deck, which the code calls the forest
        self.forest_discards: i64 = 0
        self.returned: i64 = 0  # events seen at set-up, and so known to be in the deck
        self.dragons_left: i64 = len(rules.deck.dragons)
        self.deck_left: i64 = 0  # cards in the Adventurer deck
        self.deck_pass: i64 = 1  # 1 until the first reshuffle
        self.discards: i64 = 0
        self.ladybugs_out: i64 = 0
        self.kept: i64 = 0  # cards held in a hand since before the reshuffle, so not in the deck
        self.current: i64 = 0  # whose turn it is
        self.actor: i64 = 0  # whose decision it is
        self.decision: i64 = TURN
        self.wounds: i64 = 0  # cards still owed for a failed attack
        self.turn: i64 = 0  # turns completed
        self.step: i64 = 0  # decisions answered
        self.turns_left: i64 = -1  # -1 until the last round; then it counts down, this turn included

    def left_of(self, seat: i64) -> i64:
        """Return the seat that plays after this one."""
        return seat + 1 if seat + 1 < self.rules.players else i64(0)

    def right_of(self, seat: i64) -> i64:
        """Return the seat that plays before this one."""
        return seat - 1 if seat else self.rules.players - 1

    def at(self, slot: int) -> ForestCard | None:
        """Return the Landscape card in a slot, or None. A card keeps its slot until it leaves."""
        return self.landscape[self.slots.index(slot)] if slot in self.slots else None

    def slot_of(self, card: ForestCard) -> int:
        """Return the slot of a Landscape card, counting from 0."""
        return self.slots[self.landscape.index(card)]

    def forest_seen(self) -> i64:
        """Return a mask of the Dragonwood cards that have left the deck."""
        seen = self.forest_discards
        for card in self.landscape:
            seen |= card.bit
        for player in self.players:
            seen |= player.won
        return seen

    def summary(self) -> str:
        """Say on one line how far the game has got, and whose decision is pending."""
        if self.decision == OVER:
            return f"over after {_counted(self.turn, 'turn')}"
        last_round = ", last round" if self.turns_left >= 0 else ""
        return f"turn {self.turn}{last_round}, seat {self.actor} to {_TASKS[self.decision]}"

    def describe(self, hands: dict[int, int]) -> str:
        """Describe the table in several lines, with these hands, which are masks by seat."""
        lines = [self.summary().capitalize(), f"{'Landscape':<20}points  strike  stomp  scream"]
        for card in self.landscape:
            points = str(card.points) if card.creature else "-"
            lines.append(f"  {card.name:<18}{points:>6}{card.strike:>8}{card.stomp:>7}{card.scream:>8}")
        for seat, player in enumerate(self.players):
            lines.append(f"Seat {seat}: {player.summary()}")
            if hands.get(seat):
                lines.append(f"  {spell_out(hands[seat])}")
        lines.append(
            f"Decks: {self.deck_left} Adventurer cards (pass {self.deck_pass} of {self.rules.passes}), "
            f"{self.forest_left} Dragonwood cards"
        )
        return "\n".join(lines)

    def __reduce__(self) -> Recipe:
        return Board, (self.rules,), self.__getstate__()

    def copy(self) -> "Board":
        """Return an independent copy, which shares only the rules."""
        new = Board(self.rules)
        new.players = [player.copy() for player in self.players]
        new.landscape, new.slots = self.landscape.copy(), self.slots.copy()
        new.forest_left, new.forest_discards = self.forest_left, self.forest_discards
        new.returned = self.returned
        new.dragons_left, new.deck_left, new.deck_pass = self.dragons_left, self.deck_left, self.deck_pass
        new.discards, new.ladybugs_out, new.kept = self.discards, self.ladybugs_out, self.kept
        new.current, new.actor = self.current, self.actor
        new.decision, new.wounds = self.decision, self.wounds
        new.turn, new.step, new.turns_left = self.turn, self.step, self.turns_left
        return new
