# Compiled by mypyc.
"""The facts that a rule may name: what each means, and how it is computed."""

from math import inf
from typing import Any, Final

from mypy_extensions import i64

from ai.players.appraisal import threat, turns_to_go
from ai.players.groups import largest_broken, same_colour, same_number, same_run
from ai.rules.expressions import Expression
from dragonwood_tui.engine.board import HAND_LIMIT, WIND, WOUND, Board, Player
from dragonwood_tui.engine.cards import BOLT, BUNNY, NUMBERS, POTION, STANDARD_DECK, ForestCard
from dragonwood_tui.engine.hand import (
    count,
    count_numbers,
    index_of,
    largest_colour,
    longest_run,
    numbers_in,
    stomp_size,
)
from dragonwood_tui.engine.scoring import ends_game, score, wins_with
from dragonwood_tui.engine.view import View

# What a fact may be about, and how a heading says so.
SUBJECTS: Final = {
    "target": "the card that an attempt is on",
    "attack": "the attempt",
    "card": "a card to give up",
    "rest": "the hand without the cards played or given up",
    "position": "the position",
}
# These pass the hand limit only while a card must be given up.
_HAND_SIZES: Final = ("hand", "rival_hand", "longest_run", "largest_colour", "breaks")

_PACE: Final = 0.6  # how long good players' games go on, as a share of what `turns_to_go` expects
_NAMES: Final = [card.name for card in STANDARD_DECK.cards]
# The value of `target` for each card, by its index. Copies of a card share the first one's index.
TARGET_CODES: Final = bytes([_NAMES.index(name) for name in _NAMES])
_LASTING: Final[i64] = sum([c.bit for c in STANDARD_DECK.cards if c.kind == "enhancement" and not c.one_use])


class Fact(Expression):
    """What a fact means, how a sentence refers to it, and its present `number`."""

    def __init__(self, about: str, kind: str, meaning: str, phrase: str, negated: str = "") -> None:
        super().__init__(plain=True)
        self.about = about  # one of SUBJECTS
        self.kind = kind  # "number", which is whole, "chance", "flag", "attack" or "card"
        self.meaning = meaning
        self.phrase = phrase  # a noun, or for a flag a clause
        self.negated = negated  # for a flag, the opposite clause
        self.low, self.high = 0.0, 1.0
        self.used = False  # whether any rule names it, so that a costly fact can be skipped


class _Subject:
    """Makes the facts about one of the `SUBJECTS`."""

    def __init__(self, about: str) -> None:
        self.about = about

    def number(self, meaning: str, phrase: str, low: float = 0.0, high: float = inf) -> Fact:
        fact = Fact(self.about, "number", meaning, phrase)
        fact.low, fact.high = low, high
        return fact

    def chance(self, meaning: str, phrase: str) -> Fact:
        return Fact(self.about, "chance", meaning, phrase)

    def flag(self, clause: str, negated: str, meaning: str = "") -> Fact:
        return Fact(self.about, "flag", meaning or clause, clause, negated)


def _own_turns_left(board: Board) -> i64:
    """Estimate how many more turns the player to move will have. It is 0 only on the last."""
    own = turns_to_go(board) / float(board.rules.players)
    if board.turns_left >= 0:
        return int(own)
    return 1 + int(_PACE * own)


class FactValues:
    """Each fact, in the attribute of its name. One bot's rules all read these.

    A fact that is costly is set only if it is `used`.
    """

    def __init__(self) -> None:
        target, attack, card, rest, position = [_Subject(about) for about in SUBJECTS]
        self.target = Fact("target", "card", "the card's full or short name, such as 'bear'", "the target")
        self.points = target.number("its points; 0 for an enhancement", "the target's worth", 0, 20)
        self.creature = target.flag("the target is a creature", "the target is no creature")
        self.enhancement = target.flag("the target is an enhancement", "the target is no enhancement")
        self.lasting = target.flag(
            "the target is a lasting enhancement", "the target is no lasting enhancement"
        )
        self.dragon = target.flag("the target is a dragon", "the target is no dragon")
        self.wins_game = target.flag(
            "a hit would win the game",
            "a hit would not win the game",
            "a hit would end the game in a win, shared or not",
        )
        self.loses_game = target.flag(
            "a hit would lose the game", "a hit would not lose the game", "a hit would end the game in a loss"
        )
        self.missed = target.flag(
            "it missed this target on its last turn", "it did not miss this target on its last turn"
        )
        self.threat = target.chance(
            "a rival's best chance on it, with cards that the rival has shown",
            "a rival's chance on the target",
        )
        self.chance = attack.chance("the chance of a hit, from 0 to 1", "the chance")
        self.attack = Fact("attack", "attack", "'strike', 'stomp', 'scream' or 'spell'", "the attack")
        self.cards = attack.number(
            "how many cards it plays from the hand", "the number of cards played", 0, 6
        )
        self.dice = attack.number("how many dice it rolls", "the number of dice", 1, 6)
        self.uses = attack.number(
            "how many one-use enhancements it spends", "the number of one-use enhancements spent", 0, 3
        )
        self.uses_bolt = attack.flag("it spends the Lightning Bolt", "it does not spend the Lightning Bolt")
        self.uses_bunny = attack.flag("it spends the Friendly Bunny", "it does not spend the Friendly Bunny")
        self.uses_potion = attack.flag("it spends the Charmed Potion", "it does not spend the Charmed Potion")
        self.number = card.number("its number", "the card's number", 1, 12)
        self.run = card.number("the length of the run that it is in", "the length of the card's run", 1, 12)
        self.same_number = card.number(
            "cards of its number in the hand, itself included", "the count of the card's number", 1, 5
        )
        self.same_colour = card.number(
            "cards of its colour in the hand, itself included", "the count of the card's colour", 1, 12
        )
        self.wounded = card.flag("it is a wound", "it is no wound", "it goes as a wound, after a miss")
        self.passing = card.flag(
            "it goes to a rival", "it does not go to a rival", "it goes to a rival, in the Wind Storm"
        )
        self.breaks = rest.number(
            "cards in the largest run, set or colour that is split; else 0",
            "the size of the group that it breaks up",
            0,
            12,
        )
        self.run_left = rest.number("its longest run", "the longest run left", 0, 12)
        self.set_left = rest.number("its most cards of one number", "the largest set left", 0, 5)
        self.colour_left = rest.number("its most cards of one colour", "the largest colour left", 0, 12)
        self.hand = position.number("how many cards the bot holds", "the number of cards in hand")
        self.longest_run = position.number("the longest run in its hand", "the longest run", 0, 12)
        self.largest_set = position.number("its most cards of one number", "the largest set", 0, 5)
        self.largest_colour = position.number("its most cards of one colour", "the largest colour", 0, 12)
        self.rival_hand = position.number("the most cards that a rival holds", "the largest rival hand")
        self.lead = position.number("its score less the best rival's, with the bonus", "the lead", -inf)
        self.creature_lead = position.number(
            "its creatures less the most that a rival has", "the lead in creatures", -29, 29
        )
        self.owned = position.number(
            "how many lasting enhancements it has", "the number of lasting enhancements", 0, 6
        )
        self.strike_bonus = position.number("what they add to its Strikes", "the bonus to Strikes", 0, 5)
        self.stomp_bonus = position.number("what they add to its Stomps", "the bonus to Stomps", 0, 5)
        self.scream_bonus = position.number("what they add to its Screams", "the bonus to Screams", 0, 5)
        self.turn = position.number("everyone's completed turns", "the number of turns played")
        self.turns_left = position.number(
            "about how many more turns it will have; 0 on its last", "the number of its turns left"
        )
        self.deck = position.number(
            "cards left in the Adventurer deck", "the size of the Adventurer deck", 0, 64
        )
        self.deck_pass = position.number(
            "1 until that deck is reshuffled, then 2", "the pass through the deck", 1
        )
        self.forest = position.number(
            "cards left in the Dragonwood deck", "the size of the Dragonwood deck", 0, 37
        )
        self.dragons_left = position.number("dragons not yet captured", "the number of dragons left", 1, 2)
        self.dragon_showing = position.flag("a dragon is showing", "no dragon is showing")
        self.last_round = position.flag(
            "it is the last round", "it is not the last round", "the deck has run out, and the game is ending"
        )
        self.players = position.number("how many are playing", "the number of players", 2, 4)
        self.rest_read = False  # whether a fact about the rest has been read, and so made a difference

    def named(self, name: str) -> Expression:
        """Return a fact for a rule to read."""
        fact: Fact = getattr(self, name)
        fact.used = True
        return _Watched(fact, self) if fact.about == "rest" else fact

    def set_position(self, view: View) -> None:
        """Set the facts about the position."""
        board, hand = view.board, view.held
        me = board.players[view.seat]
        self.hand.number = float(me.hand_size)
        self.longest_run.number = float(longest_run(numbers_in(hand)))
        self.strike_bonus.number = float(me.strike_bonus)
        self.stomp_bonus.number = float(me.stomp_bonus)
        self.scream_bonus.number = float(me.scream_bonus)
        self.turn.number = float(board.turn)
        self.deck.number = float(board.deck_left)
        self.deck_pass.number = float(board.deck_pass)
        self.forest.number = float(board.forest_left)
        self.dragons_left.number = float(board.dragons_left)
        self.last_round.number = 1.0 if board.turns_left >= 0 else 0.0
        self.players.number = float(board.rules.players)
        if self.largest_set.used:
            self.largest_set.number = float(stomp_size(hand))
        if self.largest_colour.used:
            self.largest_colour.number = float(largest_colour(hand))
        if self.owned.used:
            self.owned.number = float(count(me.won & _LASTING))
        if self.turns_left.used:
            self.turns_left.number = float(_own_turns_left(board))
        if self.dragon_showing.used:
            self.dragon_showing.number = 1.0 if any(card.dragon for card in board.landscape) else 0.0
        if self.lead.used or self.creature_lead.used or self.rival_hand.used:
            self._set_rivals(board, me)

    def _set_rivals(self, board: Board, me: Player) -> None:
        best_score: i64 = 0
        most_creatures: i64 = 0
        most_cards: i64 = 0
        for rival in board.players:
            if rival is not me:
                if self.lead.used:
                    best_score = max(best_score, score(board.players, rival))
                most_creatures = max(most_creatures, rival.creatures)
                most_cards = max(most_cards, rival.hand_size)
        if self.lead.used:
            self.lead.number = float(score(board.players, me) - best_score)
        self.creature_lead.number = float(me.creatures - most_creatures)
        self.rival_hand.number = float(most_cards)

    def set_target(self, view: View, me: Player, target: ForestCard) -> None:
        """Set the facts that all attempts on one card share."""
        ends = ends_game(view.board, target)
        wins = ends and wins_with(view.board, view.seat, target)
        code: i64 = TARGET_CODES[target.index]
        self.target.number = float(code)
        self.points.number = float(target.points)
        self.creature.number = 1.0 if target.creature else 0.0
        self.enhancement.number = 0.0 if target.creature else 1.0
        self.lasting.number = 1.0 if target.bit & _LASTING else 0.0
        self.dragon.number = 1.0 if target.dragon else 0.0
        self.wins_game.number = 1.0 if wins else 0.0
        self.loses_game.number = 1.0 if ends and not wins else 0.0
        self.missed.number = 1.0 if target.bit & me.missed else 0.0
        if self.threat.used:
            self.threat.number = threat(view, target)

    def set_boosts(self, boosts: i64) -> None:
        """Set the facts about the one-use enhancements that an attempt spends."""
        self.uses.number = float(count_numbers(boosts))
        self.uses_bolt.number = 1.0 if boosts & BOLT else 0.0
        self.uses_bunny.number = 1.0 if boosts & BUNNY else 0.0
        self.uses_potion.number = 1.0 if boosts & POTION else 0.0

    def set_attack(self, kind: i64, size: i64, dice: i64, chance: float) -> None:
        """Set the facts about an attack with `size` cards, whichever they are."""
        self.attack.number = float(kind)
        self.cards.number = float(size)
        self.dice.number = float(dice)
        self.chance.number = chance

    def set_card(self, hand: i64, card: i64, decision: i64) -> None:
        """Set the facts about giving up one card of the hand."""
        self.number.number = float(index_of(card) % NUMBERS + 1)
        self.run.number = float(same_run(hand, card))
        self.same_number.number = float(same_number(hand, card))
        self.same_colour.number = float(same_colour(hand, card))
        self.wounded.number = 1.0 if decision == WOUND else 0.0
        self.passing.number = 1.0 if decision == WIND else 0.0
        self.set_rest(self.rest_code(hand, card))

    def rest_code(self, hand: i64, cards: i64) -> i64:
        """Pack the facts about the hand without these cards, four bits each. Those not `used` are left 0."""
        rest = hand ^ cards
        code: i64 = 0
        if self.breaks.used:
            code = largest_broken(hand, cards)
        if self.run_left.used:
            code |= longest_run(numbers_in(rest)) << 4
        if self.set_left.used:
            code |= stomp_size(rest) << 8
        if self.colour_left.used:
            code |= largest_colour(rest) << 12
        return code

    def set_rest(self, code: i64) -> None:
        """Set the facts that `rest_code` packed."""
        self.breaks.number = float(code & 15)
        self.run_left.number = float(code >> 4 & 15)
        self.set_left.number = float(code >> 8 & 15)
        self.colour_left.number = float(code >> 12)


class _Watched(Expression):
    """Reads a fact that depends on which cards are played, and notes that it did."""

    def __init__(self, fact: Fact, facts: FactValues) -> None:
        super().__init__(plain=False)
        self.fact = fact
        self.facts = facts

    def compute(self) -> float:
        self.facts.rest_read = True
        return self.fact.number


_ATTRIBUTES: Final[Any] = FactValues().__getstate__()  # since a compiled object has no `vars`
FACTS: Final[dict[str, Fact]] = {name: fact for name, fact in _ATTRIBUTES.items() if isinstance(fact, Fact)}


def range_of(name: str, *, on_a_turn: bool) -> tuple[float, float]:
    """Return the least and the most that a fact can be: on a turn, or else when a card must be given up."""
    fact = FACTS[name]
    return fact.low, float(HAND_LIMIT) if on_a_turn and name in _HAND_SIZES else fact.high
