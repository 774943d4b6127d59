# Compiled by mypyc.
"""The named weights of the heuristic bot. Worths and costs are in points."""

from typing import Final

WEIGHTS: Final = {
    "points": "worth of a point",
    "big_game": "extra worth of a creature's points squared, over 10",
    "creature": "worth of any creature, beside its points",
    "race": "extra worth of a creature while the race for most creatures is close",
    "dragon": "extra worth of the first dragon",
    "finish_ahead": "extra worth of the second dragon when taking it wins",
    "finish_behind": "cost of the second dragon when taking it loses",
    "denial": "extra worth, as a share, of a card that a rival's shown cards would capture",
    "sword": "worth of the Silver Sword with a whole game to go; it fades with the turns left",
    "spinach": "the same for the Bucket of Spinach",
    "disguise": "the same for the Ghost Disguise",
    "cloak": "the same for the Cloak of Darkness",
    "unicorn": "the same for the Magical Unicorn",
    "mushroom": "the same for the Lucky Mushroom",
    "stacking": "change in those six worths, as a share, for each +1 to all attacks already owned",
    "fading": "how they fade: 0 is evenly, more holds their worth for longer",
    "bunny": "worth of the Friendly Bunny",
    "bolt": "worth of the Lightning Bolt",
    "potion": "worth of the Charmed Potion",
    "thrift": "cost of spending one of those three, as a share of its worth",
    "card": "cost of each card played",
    "card_early": "extra cost of each card played, with a whole game to go",
    "crowding": "how much cheaper a card is in a full hand",
    "strike_group": "worth of the longest run kept in hand, by its size squared, over 10",
    "stomp_group": "the same for the largest set of one number",
    "scream_group": "the same for the largest set of one colour",
    "links": "worth of each two neighbouring numbers kept in hand",
    "pairs": "worth of each number kept in hand twice",
    "specialist": "extra worth of a group, as a share, for each +1 to its attack",
    "prospect": "worth of the best attack that the cards kept could make next",
    "wound": "cost of a wound",
    "risk": "liking for uncertain attempts; below 0 is dislike",
    "catch_up": "extra liking for them for each 10 points behind",
    "reload": "worth of drawing a card",
    "reload_early": "extra worth of drawing, with a whole game to go",
    "full_hand": "cost of drawing into a full hand",
    "patience": "worth of the chance that a draw makes a better attack",
    "horizon": "own turns left, in tens, below which cards in hand start to lose their worth",
    "blunder": "chance of a random move instead, from 0 to 1",
}
# Across its useful range, a weight pulls the way that its description says. Any value is accepted, but
# beyond the range a weight changes little more, or drowns the others.
RANGES: dict[str, tuple[float, float]] = {
    "points": (0.5, 2),
    "big_game": (-1, 2),
    "creature": (-1, 3),
    "race": (0, 4),
    "dragon": (-5, 10),
    "finish_ahead": (-5, 20),
    "finish_behind": (0, 25),
    "denial": (-1, 3),
    "sword": (0, 20),
    "spinach": (0, 20),
    "disguise": (0, 20),
    "cloak": (0, 20),
    "unicorn": (0, 20),
    "mushroom": (0, 20),
    "stacking": (-1, 2),
    "fading": (-1, 3),
    "bunny": (0, 5),
    "bolt": (0, 5),
    "potion": (0, 5),
    "thrift": (0, 3),
    "card": (0, 2),
    "card_early": (-0.5, 2),
    "crowding": (-1, 1),
    "strike_group": (0, 3),
    "stomp_group": (0, 3),
    "scream_group": (0, 3),
    "links": (0, 1),
    "pairs": (0, 1),
    "specialist": (-0.5, 3),
    "prospect": (0, 2),
    "wound": (0, 10),
    "risk": (-3, 3),
    "catch_up": (-2, 2),
    "reload": (-1, 2),
    "reload_early": (-1, 2),
    "full_hand": (0, 3),
    "patience": (0, 3),
    "horizon": (0, 3),
    "blunder": (0, 1),
}


class Weights:
    """The values of `WEIGHTS` as attributes, which compiled code reads far faster than a dict."""

    def __init__(self, values: dict[str, float]) -> None:
        self.points = values["points"]
        self.big_game = values["big_game"]
        self.creature = values["creature"]
        self.race = values["race"]
        self.dragon = values["dragon"]
        self.finish_ahead = values["finish_ahead"]
        self.finish_behind = values["finish_behind"]
        self.denial = values["denial"]
        self.sword = values["sword"]
        self.spinach = values["spinach"]
        self.disguise = values["disguise"]
        self.cloak = values["cloak"]
        self.unicorn = values["unicorn"]
        self.mushroom = values["mushroom"]
        self.stacking = values["stacking"]
        self.fading = values["fading"]
        self.bunny = values["bunny"]
        self.bolt = values["bolt"]
        self.potion = values["potion"]
        self.thrift = values["thrift"]
        self.card = values["card"]
        self.card_early = values["card_early"]
        self.crowding = values["crowding"]
        self.strike_group = values["strike_group"]
        self.stomp_group = values["stomp_group"]
        self.scream_group = values["scream_group"]
        self.links = values["links"]
        self.pairs = values["pairs"]
        self.specialist = values["specialist"]
        self.prospect = values["prospect"]
        self.wound = values["wound"]
        self.risk = values["risk"]
        self.catch_up = values["catch_up"]
        self.reload = values["reload"]
        self.reload_early = values["reload_early"]
        self.full_hand = values["full_hand"]
        self.patience = values["patience"]
        self.horizon = values["horizon"]
        self.blunder = values["blunder"]
