"""The changes to a bot that may cure each habit. Only games can tell whether one does."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ai import specs
from ai.coach.habits import Habit
from ai.players.weights import RANGES
from ai.rules.rule import MAX_RULES, Rule, params_in_use
from ai.specs import STAND_IN, BotSpec

_STEP = 1 / 8  # how far a weight is moved, as a share of its useful range
_LASTING = ("sword", "spinach", "disguise", "cloak", "unicorn", "mushroom")


@dataclass(frozen=True)
class Remedy:
    """One change to a bot. Only one of its fields is set."""

    rule: Rule | None = None  # to add, above the others
    without: int = 0  # the number of a rule to remove, from 1
    weights: dict[str, float] = field(default_factory=dict, hash=False)  # with their new values

    def applied_to(self, bot: BotSpec) -> BotSpec:
        """Return the changed bot, under the same name."""
        bare = specs.with_rules(bot, ())  # so that no param hides a weight
        kept = tuple(rule for number, rule in enumerate(bot.rules, 1) if number != self.without)
        rules = (self.rule, *kept) if self.rule else kept
        changed = specs.altered(bare, bot.name, dict(self.weights))
        return specs.with_rules(changed, rules, params_in_use(rules, bot.params))


class Cure(NamedTuple):
    """What is known to work against a habit."""

    advice: str  # for the author of a bot that has no rules or weights
    rules: tuple[Rule, ...]  # the likeliest first
    weights: tuple[dict[str, int], ...]  # each is some weights to raise (1) or lower (-1) together


CURES = {
    Habit.ENDS_BEHIND: Cure(
        "Leave the last dragon alone unless taking it wins.",
        (Rule("never", "loses_game"),),
        ({"finish_behind": 1},),
    ),
    Habit.PASSES_A_WIN: Cure(
        "Attack the last dragon whenever a hit would win.",
        (Rule("take", "wins_game and chance >= 0.3"),),
        ({"finish_ahead": 1},),
    ),
    Habit.POOR_ODDS: Cure(
        "Reload in place of a long shot, unless the prize is large.",
        (
            Rule("never", "chance < 0.5 and points < 4 and not last_round"),
            Rule("never", "chance < 0.3"),
            Rule("prefer", "not last_round", "chance - 1"),
        ),
        ({"wound": 1}, {"risk": -1}),
    ),
    Habit.SMALL_PRIZES: Cure(
        "Keep groups of three or more cards for large prizes.",
        (
            Rule("never", "creature and points <= 2 and cards >= 3"),
            Rule("prefer", "not last_round", "-0.2 * cards"),
        ),
        ({"card": 1}, {"creature": -1}),
    ),
    Habit.TOO_SOON: Cure(
        "With few cards in hand, Reload unless the odds are high.",
        (Rule("never", "hand < 7 and chance < 0.7 and not last_round"),),
        ({"reload": 1}, {"patience": 1}),
    ),
    Habit.FULL_HAND: Cure(
        "With nine cards, attack at any fair odds.",
        (Rule("take", "hand >= 9 and chance >= 0.5 and not loses_game"), Rule("prefer", "hand == 9", 1)),
        ({"full_hand": 1},),
    ),
    Habit.WAITS: Cure(
        "Take a likely creature that needs few cards, even a small one.",
        (
            Rule("take", "points >= cards and points < 4 and chance > 0.7"),
            Rule("prefer", "creature", "chance / 2"),
        ),
        ({"reload": -1}, {"card": -1}, {"race": 1}),
    ),
    Habit.SKIPS_ENHANCEMENTS: Cure(
        "Take enhancements early, while they have time to pay.",
        (
            Rule("prefer", "enhancement and turn < 30", 1),
            Rule("prefer", "lasting", "chance * turns_left / 10"),
            Rule("take", "lasting and deck_pass == 1 and chance >= 0.6", order=("-cards",)),
        ),
        (dict.fromkeys(_LASTING, 1),),
    ),
    Habit.CHASES_ENHANCEMENTS: Cure(
        "Leave enhancements alone once the game is half over.",
        (Rule("never", "enhancement and turns_left < 12"), Rule("never", "enhancement and not lasting")),
        (dict.fromkeys(_LASTING, -1), dict.fromkeys(("bunny", "bolt", "potion"), -1)),
    ),
    Habit.WASTES_BOOSTS: Cure(
        "Save a one-use enhancement for a large prize that needs it.",
        (Rule("never", "uses > 0 and points < 4 and not last_round"),),
        ({"thrift": 1},),
    ),
    Habit.WRONG_TARGET: Cure(
        "Weigh each target's points by the chance of a hit.",
        (Rule("prefer", "points >= 4", 0.5), Rule("prefer", "creature", "chance * points / 4")),
        ({"big_game": 1}, {"big_game": -1}, {"race": 1}),
    ),
    Habit.WRONG_CARDS: Cure(
        "Play the cards that leave the best groups in hand.",
        (Rule("prefer", "breaks >= 3", -0.5), Rule("prefer", "true", "(colour_left - largest_colour) / 4")),
        ({"prospect": 1}, {"wound": 1}),
    ),
    Habit.DISCARDS: Cure(
        "Give up a card that is in no run, set or colour.",
        (
            Rule("discard", "true", order=("-same_colour - same_number - run",)),
            Rule("keep", "same_colour == largest_colour"),
        ),
        (dict.fromkeys(("strike_group", "stomp_group", "scream_group"), 1), {"prospect": 1}),
    ),
}


def remedies_for(habit: Habit, bot: BotSpec, seats: int, culprit: int = 0) -> list[Remedy]:
    """List the changes worth trying on a bot that `takes_rules`. `culprit` is a rule behind the habit."""
    cure = CURES[habit]
    remedies = [Remedy(without=culprit)] if culprit else []
    if len(bot.rules) < MAX_RULES:
        new = [rule for rule in cure.rules if rule not in bot.rules]
        remedies += [Remedy(rule) for rule in new if not rule.names() & bot.params.keys()]
    if bot.blank:
        return remedies
    for directions in cure.weights:
        remedies.append(Remedy(weights={w: _moved(bot, seats, w, way) for w, way in directions.items()}))
    if bot.weights[seats]["blunder"]:
        remedies.append(Remedy(weights={"blunder": 0.0}))
    return remedies


def _moved(bot: BotSpec, seats: int, weight: str, direction: int) -> float:
    """Move a weight one step in a direction, or to `tuned`'s value if that lies further the same way."""
    (low, high), usual = RANGES[weight], specs.built_in()[STAND_IN].weights[seats][weight]
    stepped = bot.weights[seats][weight] + direction * _STEP * (high - low)
    value = max(stepped, usual) if direction > 0 else min(stepped, usual)
    return round(max(-specs.MAX_WEIGHT, min(specs.MAX_WEIGHT, value)), 1) + 0.0  # never -0.0
