# Compiled by mypyc.
"""The named weights of the heuristic bot. Worths and costs are in points."""

from typing import Final

# Each weight's name, useful range and meaning. Across that range, a weight pulls the way that its meaning
# says. Any value is accepted, but beyond the range a weight changes little more, or drowns the others.
_TABLE: Final[list[tuple[str, float, float, str]]] = [
    ("points", 0.5, 2, "worth of a point"),
    ("big_game", -1, 2, "extra worth of a creature's points squared, over 10"),
    ("creature", -1, 3, "worth of any creature, beside its points"),
    ("race", 0, 4, "extra worth of a creature while the race for most creatures is close"),
    ("dragon", -5, 10, "extra worth of the first dragon"),
    ("finish_ahead", -5, 20, "extra worth of the second dragon when taking it wins"),
    ("finish_behind", 0, 25, "cost of the second dragon when taking it loses"),
    ("denial", -1, 3, "extra worth, as a share, of a card that a rival's shown cards would capture"),
    ("sword", 0, 20, "worth of the Silver Sword with a whole game to go; it fades as turns pass"),
    ("spinach", 0, 20, "like sword, but for the Bucket of Spinach"),
    ("disguise", 0, 20, "like sword, but for the Ghost Disguise"),
    ("cloak", 0, 20, "like sword, but for the Cloak of Darkness"),
    ("unicorn", 0, 20, "like sword, but for the Magical Unicorn"),
    ("mushroom", 0, 20, "like sword, but for the Lucky Mushroom"),
    ("stacking", -1, 2, "change in those six worths, as a share, for each +1 to all attacks already owned"),
    ("fading", -1, 3, "how they fade: 0 is evenly, more holds their worth for longer"),
    ("bunny", 0, 5, "worth of the Friendly Bunny"),
    ("bolt", 0, 5, "worth of the Lightning Bolt"),
    ("potion", 0, 5, "worth of the Charmed Potion"),
    ("thrift", 0, 3, "cost of spending one of those three, as a share of its worth"),
    ("card", 0, 2, "cost of each card played"),
    ("card_early", -0.5, 2, "extra cost of each card played, with a whole game to go"),
    ("crowding", -1, 1, "how much cheaper a card is in a full hand"),
    ("strike_group", 0, 3, "worth of the longest run kept in hand, by its size squared, over 10"),
    ("stomp_group", 0, 3, "like strike_group, but for the largest set of one number"),
    ("scream_group", 0, 3, "like strike_group, but for the largest set of one colour"),
    ("links", 0, 1, "worth of each two neighbouring numbers kept in hand"),
    ("pairs", 0, 1, "worth of each number kept in hand twice"),
    ("specialist", -0.5, 3, "extra worth of a group, as a share, for each +1 to its attack"),
    ("prospect", 0, 2, "worth of the best attack that the cards kept could make next"),
    ("wound", 0, 10, "cost of a wound"),
    ("risk", -3, 3, "liking for uncertain attempts; below 0 is dislike"),
    ("catch_up", -2, 2, "extra liking for them for each 10 points behind"),
    ("reload", -1, 2, "worth of drawing a card"),
    ("reload_early", -1, 2, "extra worth of drawing, with a whole game to go"),
    ("full_hand", 0, 3, "cost of drawing into a full hand"),
    ("patience", 0, 3, "worth of the chance that a draw makes a better attack"),
    ("horizon", 0, 3, "own turns left, in tens, below which cards in hand start to lose their worth"),
    ("blunder", 0, 1, "chance of a random move instead, from 0 to 1"),
]
WEIGHTS: Final = {name: meaning for name, _, _, meaning in _TABLE}
RANGES: Final = {name: (low, high) for name, low, high, _ in _TABLE}


class Weights:
    """The values of `WEIGHTS` as attributes, which compiled code reads faster than a dict or a dataclass."""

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
