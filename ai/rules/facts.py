"""The facts that a rule's condition may name. `values.py` computes them."""

from typing import Literal, NamedTuple


class Fact(NamedTuple):
    """What a fact means, and how a sentence refers to it."""

    about: Literal["attempt", "position"]
    kind: Literal["number", "chance", "flag", "attack", "card"]
    meaning: str
    phrase: str  # a noun, or for a flag a clause
    negated: str = ""  # for a flag, the opposite clause


FACTS = {
    "chance": Fact("attempt", "chance", "the chance of a hit, from 0 to 1", "the chance"),
    "attack": Fact("attempt", "attack", "'strike', 'stomp', 'scream' or 'spell'", "the attack"),
    "cards": Fact("attempt", "number", "how many cards it plays from the hand", "the number of cards played"),
    "dice": Fact("attempt", "number", "how many dice it rolls", "the number of dice"),
    "target": Fact("attempt", "card", "the card's full or short name, such as 'bear'", "the target"),
    "points": Fact("attempt", "number", "the card's points; 0 for an enhancement", "the target's worth"),
    "creature": Fact(
        "attempt", "flag", "the card is a creature", "the target is a creature", "the target is no creature"
    ),
    "enhancement": Fact(
        "attempt",
        "flag",
        "the card is an enhancement",
        "the target is an enhancement",
        "the target is no enhancement",
    ),
    "dragon": Fact(
        "attempt", "flag", "the card is a dragon", "the target is a dragon", "the target is no dragon"
    ),
    "wins_game": Fact(
        "attempt",
        "flag",
        "a hit would end the game in a win, shared or not",
        "a hit would win the game",
        "a hit would not win the game",
    ),
    "loses_game": Fact(
        "attempt",
        "flag",
        "a hit would end the game in a loss",
        "a hit would lose the game",
        "a hit would not lose the game",
    ),
    "breaks": Fact(
        "attempt",
        "number",
        "cards in the largest run, set or colour that it splits; else 0",
        "the size of the group that it breaks up",
    ),
    "threat": Fact(
        "attempt",
        "chance",
        "a rival's best chance on the card, with cards it has shown",
        "a rival's chance on the target",
    ),
    "hand": Fact("position", "number", "how many cards the bot holds", "the number of cards in hand"),
    "lead": Fact("position", "number", "its score less the best rival's, with the bonus", "the lead"),
    "creature_lead": Fact(
        "position", "number", "its creatures less the most that a rival has", "the lead in creatures"
    ),
    "owned": Fact(
        "position", "number", "how many lasting enhancements it has", "the number of lasting enhancements"
    ),
    "turn": Fact("position", "number", "everyone's completed turns", "the number of turns played"),
    "forest": Fact(
        "position", "number", "cards left in the Dragonwood deck", "the size of the Dragonwood deck"
    ),
    "dragons_left": Fact("position", "number", "dragons not yet captured", "the number of dragons left"),
    "last_round": Fact(
        "position",
        "flag",
        "the deck has run out, and the game is ending",
        "it is the last round",
        "it is not the last round",
    ),
    "players": Fact("position", "number", "how many are playing", "the number of players"),
}
