"""Why one move is better than another, in sentences made of the position's own cards and odds.

Each reason has several wordings, so that hints need not repeat themselves. The first names its principle, if
it has one. No wording gives an order, and each can be read without the sentence that recommends the move.
"""

from typing import NamedTuple

from ai.coach import facts
from ai.coach.facts import Comparison, Group, Plan, Reason, Topic
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.cards import SCREAM, SPELL, ForestCard, cards_in, spell_out
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import SOLE_BONUS
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import capitalised, percent, plural
from dragonwood_tui.words.cards import give_up, kind_name, the, the_boosts

CARDS_FIRST = "Cards are worth more than small prizes"
EARLY_ENHANCEMENTS = "Early enhancements pay all game"
CREATURE_RACE = "The creature race"
END_WHEN_AHEAD = "Ending the game is only good when you are ahead"
NO_SIMPLE_REASON = "No one simple reason decides it."
_EVEN = 0.5  # odds
_SMALL_HAND = 4
_CLEARLY_SAFER = 0.05
_POWERS = {"reroll": "a re-roll", "extra die": "a one-use extra die", "wild": "a one-use wild card"}


class Wording(NamedTuple):
    """A way to say something, and a name by which to know it again, whatever its cards and figures."""

    name: str  # its subject and a number, such as "RISK 0"
    text: str


def named(subject: str, texts: list[str]) -> list[Wording]:
    """Name each of the ways to say one thing."""
    return [Wording(f"{subject} {number}", text) for number, text in enumerate(texts)]


def why_better(view: View, comparison: Comparison) -> str:
    """Why one move is better than another: the most telling reason, in its first wording."""
    return next((each.text for each in wordings(view, comparison)), NO_SIMPLE_REASON)


def wordings(view: View, comparison: Comparison) -> list[Wording]:
    """Every way to say why one move is better than another, from the most telling reason on."""
    return [
        wording
        for reason in comparison.reasons
        for wording in named(
            reason.name if isinstance(reason, Topic) else type(reason).__name__,
            _texts(view, reason, comparison),
        )
    ]


# Moves, prizes and chances


def recommend(view: View, move: Action) -> str:
    """A move as a sentence of advice. An attack comes with its chance and its prize."""
    if isinstance(move, Capture):
        return f"{as_instruction(view, move)}: {percent(view.chance(move))} for {_prize(view, move.target)}."
    return f"{as_instruction(view, move)}."


def as_instruction(view: View, move: Action) -> str:
    """A move as an instruction: "Stomp the Ogre with R5 G5 B5"."""
    if isinstance(move, Give):
        return give_up(view, move.card)
    if not isinstance(move, Capture):
        return "Reload"
    verb = {SCREAM: "Scream at", SPELL: "Cast the Spell on"}.get(move.kind, kind_name(move.kind))
    return f"{verb} {the(move.target)} with {_means(view, move)}"


def as_subject(view: View, move: Action, beside: Action) -> str:
    """A move as the subject of a sentence, with just enough to tell it from the move `beside` it."""
    if isinstance(move, Give):
        return f"{'passing' if view.decision == 'pass' else 'discarding'} {move.card}"
    if not isinstance(move, Capture):
        return "Reloading"
    if facts.differ(move, beside):
        return f"trying {the(move.target)}"
    if isinstance(beside, Capture) and move.mask == beside.mask and (extra := move.boosts & ~beside.boosts):
        return f"adding {the_boosts(view, extra)}"
    return f"a {kind_name(move.kind)} with {_means(view, move)}"


def _with_a_draw(plan: Plan) -> str:
    """What a draw would do for a plan: "with any 3 or 6 added, R4 G5 would have 50%"."""
    return f"with {_outs(plan)} added, {spell_out(plan.cards)} would have {percent(plan.grown)}"


def _outs(plan: Plan) -> str:
    """The draws that would help a plan: "any 4 or 8", or "any red"."""
    outs = cards_in(plan.outs)
    if plan.kind == SCREAM:
        return f"any {outs[0].colour}"
    return "any " + " or ".join(dict.fromkeys(str(card.number) for card in outs))


def _means(view: View, attack: Capture) -> str:
    """An attack's cards and one-use enhancements."""
    parts = [spell_out(attack.mask)] if attack.mask else []
    return " plus ".join([*parts, the_boosts(view, attack.boosts)] if attack.boosts else parts)


def _cards(attack: Capture) -> str:
    return plural(count(attack.mask), "card")


def _prize(view: View, target: ForestCard) -> str:
    """What capturing a card would bring."""
    if winners := facts.winners_by_taking(view, target):
        return "the win" if winners == 1 else "a share of the win"
    if target.creature:
        return plural(target.points, "point")
    if target.surge:
        return f"a one-use +{target.surge}"
    return _POWERS.get(target.power) or target.text.replace("to all", "to all attacks")


def _chance(view: View, attack: Capture, comparison: Comparison) -> str:
    """An attack's chance. It comes with its cards, unless it is the best chance that its target shows."""
    chance = view.chance(attack)
    shown = not attack.boosts and chance == comparison.shown[attack.target]
    return percent(chance) if shown else f"{percent(chance)} with {_means(view, attack)}"


# The reasons


def _texts(view: View, reason: Reason, comparison: Comparison) -> list[str]:
    better, worse = comparison.better, comparison.worse
    if isinstance(reason, Plan):
        return _for_a_plan(view, reason, comparison)
    if isinstance(reason, Group):
        return _for_a_group(view, reason, better, worse)
    texts = _about_the_deck(view, reason)
    if isinstance(better, Capture):
        texts = texts or _for_a_target(view, reason, better, worse) or _against_waiting(view, reason, better)
    if isinstance(worse, Capture):
        texts = texts or _against_an_attack(view, reason, worse, comparison)
    if isinstance(better, Capture) and isinstance(worse, Capture):
        texts = texts or _between_attacks(view, reason, better, worse, comparison)
    return texts


def _for_a_plan(view: View, plan: Plan, comparison: Comparison) -> list[str]:
    better, worse = comparison.better, comparison.worse
    cards, target = spell_out(plan.cards), the(plan.target)
    other = capitalised(as_subject(view, worse, better))
    if isinstance(worse, Capture) and worse.target.name == plan.target.name:
        now = _chance(view, worse, comparison)
        return [
            f"Your chance on {target} is {now} now, but {_with_a_draw(plan)}.",
            f"{capitalised(target)} can wait for a better roll: {_with_a_draw(plan)}.",
        ]
    if plan.outs and not isinstance(better, Give):
        return [
            f"{other} takes cards that you need for {target}: {_with_a_draw(plan)}.",
            f"{capitalised(target)} would be a better use for your cards: {_with_a_draw(plan)}.",
        ]
    return [
        f"{other} would break up {cards}, your {kind_name(plan.kind)} for {target}.",
        f"You need {cards} for {target}, and {as_subject(view, worse, better)} would split them.",
    ]


def _for_a_group(view: View, group: Group, better: Action, worse: Action) -> list[str]:
    cards, kind = spell_out(group.cards), kind_name(group.kind)
    if isinstance(better, Capture) and not isinstance(worse, Capture):
        return [
            f"Trying {the(better.target)} takes only spare cards: your {kind} {cards} stays whole.",
            f"After {the(better.target)} you would still have {cards} for a {kind}.",
        ]
    other = as_subject(view, worse, better)
    return [
        f"{capitalised(other)} would break up your {kind} {cards}.",
        f"{cards} make a {kind} together, and {other} would split them.",
    ]


def _about_the_deck(view: View, topic: Topic) -> list[str]:
    left = plural(view.deck_size, "card")
    match topic:
        case Topic.STALL:
            return [
                f"{END_WHEN_AHEAD}. You are behind, and Reloading runs down the last {left}.",
                f"You are behind with {left} left to draw, so a Reload only brings the end nearer.",
            ]
        case Topic.HURRY:
            return [
                f"{END_WHEN_AHEAD}. You are, and Reloading runs down the last {left}.",
                f"You lead with {left} left to draw, so each Reload brings your win nearer.",
            ]
    return []


def _for_a_target(view: View, topic: Topic, attack: Capture, worse: Action) -> list[str]:
    target = the(attack.target)
    other = "a new card"
    if isinstance(worse, Capture):
        other = f"{_prize(view, worse.target)} from {the(worse.target)}"
        if view.chance(worse) < _EVEN:
            other = f"a long shot at {the(worse.target)}"
    match topic:
        case Topic.WINS:
            return [
                f"{END_WHEN_AHEAD}, and {target} would leave you on top.",
                f"Catching {target} ends the game at once, with you on top.",
            ]
        case Topic.ALL_BUT_LOST:
            return [
                "A hit ends the game with you behind, but it is all but lost anyway.",
                "No move gives you much hope now, and a hit would at least narrow the gap.",
            ]
        case Topic.ONLY_WAY:
            return [f"It is your last turn: {target} would put you on top, and {other} would not."]
        case Topic.EARLY_ENHANCEMENT:
            return [
                f"{EARLY_ENHANCEMENTS}, so {target} is worth more than {other}.",
                f"There are many turns left for {target} to help you, which beats {other}.",
            ]
        case Topic.ENHANCEMENT:
            helps = (
                "can help with a big catch later" if attack.target.one_use else "makes later catches easier"
            )
            return [
                f"{capitalised(target)} {helps}, which beats {other}.",
                f"{capitalised(target)} scores nothing, but its help is worth more than {other}.",
            ]
        case Topic.RACE:
            own, most = facts.creature_counts(view)
            place = "level" if own < most else "ahead" if own == most else "2 ahead"
            return [
                f"{CREATURE_RACE} pays its leader {SOLE_BONUS} points, and {target} would put you {place}.",
                f"Catching {target} makes it {own + 1} creatures to {most}, in the race for the bonus.",
            ]
    return []


def _against_waiting(view: View, topic: Topic, attack: Capture) -> list[str]:
    target, points = the(attack.target), plural(attack.target.points, "point")
    match topic:
        case Topic.LAST_TURN:
            return [f"It is your last turn: a new card is no use now, but you can still try {target}."]
        case Topic.LITTLE_TIME:
            return [
                "The game is nearly over, and cards left in your hand score nothing.",
                "There are too few turns left to save up for something bigger.",
            ]
        case Topic.FULL_HAND:
            return [
                "Your hand is full, so Reloading would cost you a discard.",
                "With a full hand, a Reload only swaps one card for another.",
            ]
        case Topic.THREAT:
            cards = facts.fullest_rival_hand(view)
            return [
                f"A rival holds {cards} cards, and may take {target} if you wait.",
                f"{capitalised(target)} may be gone by your next turn: a rival has {cards} cards.",
            ]
        case Topic.BARGAIN:
            return [
                f"{capitalised(points)} for {_cards(attack)} is a good trade, better than a Reload.",
                f"A Reload brings just one card, and here {_cards(attack)} can bring {points}.",
                f"Catching {target} costs only {_cards(attack)}, a fair price for {points}.",
            ]
        case Topic.GOOD_ODDS:
            return [
                f"Your chance on {target} is good already, so waiting would add little.",
                f"Another card would help too little with {target} to be worth a turn.",
            ]
    return []


def _against_an_attack(view: View, topic: Topic, attack: Capture, comparison: Comparison) -> list[str]:
    better, chance = comparison.better, _chance(view, attack, comparison)
    target, prize, cards = the(attack.target), _prize(view, attack.target), _cards(attack)
    match topic:
        case Topic.HOPELESS:
            return [f"{capitalised(_means(view, attack))} cannot roll enough for {target}."]
        case Topic.LOSES:
            return [
                f"{END_WHEN_AHEAD}: taking {target} would end it, and you would lose.",
                f"Catching {target} would end the game with you still behind.",
            ]
        case Topic.SMALL_PRIZE if attack.target.creature:
            return [
                f"{CARDS_FIRST}: your {chance} on {target} spends {cards} on just {prize}.",
                f"You have {chance} on {target}, but that takes {cards} for only {prize}.",
                f"Each card takes a turn to draw, so {cards} for {prize} from {target} is a poor trade.",
                f"Taking {target} brings only {prize}. Saved up, your cards can catch something bigger.",
            ]
        case Topic.SMALL_PRIZE:
            return [
                f"{CARDS_FIRST}: your {chance} on {target} spends {cards} on one-use help.",
                f"You have {chance} on {target}, but that takes {cards} and brings no points.",
                f"Each card takes a turn to draw, and {target} would cost {cards} to help you just once.",
                f"{capitalised(target)} scores nothing. Saved up, your cards can catch something better.",
            ]
        case Topic.CAN_WAIT:
            rivals = plural(facts.fullest_rival_hand(view), "card")
            held = (
                f"no rival has more than {rivals}"
                if facts.fullest_rival_hand(view)
                else "no rival has a card"
            )
            return [
                f"There is no hurry for {target}: {held}, so you have time to draw first.",
                f"{capitalised(target)} will probably still be there next turn, as {held}.",
            ]
        case Topic.FEW_LEFT:
            left = count(view.held & ~attack.mask)
            leaves = f"only {plural(left, 'card')}" if left else "no cards"
            return [
                f"Your {chance} on {target} would leave you {leaves} for whatever comes next.",
                f"Spending {cards} on {target} leaves you {leaves}. Bigger prizes need a bigger hand.",
                f"Your hand is small, so building it up matters more than {prize} from {target}.",
            ][: 3 if count(view.held) <= _SMALL_HAND else 2]
        case Topic.ROOM:
            room = plural(HAND_LIMIT - count(view.held), "more card")
            return [
                f"You have room for {room}. Drawing before you try {target} leaves more for the next catch.",
                f"Your hand is not full yet, and a new card may make a bigger group before you try {target}.",
            ]
        case Topic.RISK if view.chance(attack) > _EVEN:
            return [
                f"Even {chance} on {target} often misses, and a miss costs a card.",
                f"Your {chance} on {target} is still a gamble, and a miss wastes a turn and a card.",
            ]
        case Topic.RISK:
            return [
                f"Your chance on {target} is only {chance}, and a miss costs a card.",
                f"At {chance}, trying {target} too often wastes a turn and a card.",
                f"More cards roll more dice: for now you have just {chance} on {target}.",
            ]
        case Topic.USES_BOOST:
            boosts = the_boosts(view, attack.boosts & ~(better.boosts if isinstance(better, Capture) else 0))
            return [
                f"Getting {chance} on {target} uses up help that a harder catch will need more.",
                f"You can use {boosts} only once, and a better moment than {target} should come.",
            ]
        case Topic.LATE_ENHANCEMENT:
            return [
                f"{EARLY_ENHANCEMENTS}, but it is too late for {target} to repay {cards}.",
                f"{capitalised(target)} scores nothing, and not many turns are left to use it.",
            ]
    return []


def _between_attacks(
    view: View, topic: Topic, better: Capture, worse: Capture, comparison: Comparison
) -> list[str]:
    chance = _chance(view, worse, comparison)
    target, other, same = the(better.target), the(worse.target), not facts.differ(better, worse)
    match topic:
        case Topic.MORE_POINTS:
            points = plural(better.target.points, "point")
            fewer = f"only {plural(worse.target.points, 'point')}" if worse.target.creature else "no points"
            texts = [
                f"Catching {target} brings {points}, and {other} {fewer}.",
                f"The bigger prize is the better try: {other} would bring {fewer}.",
            ]
            if view.chance(worse) > comparison.shown[better.target] + _CLEARLY_SAFER:
                texts[0] = f"Trying {other} is safer, but brings {fewer}. The bigger prize is worth the risk."
            return texts
        case Topic.BOTH:
            return [
                f"Taking {target} first uses only spare cards: you could still try {other} next turn.",
                f"You may get both, as trying {target} leaves you the cards for {other}.",
            ]
        case Topic.LIKELIER if same:
            means, odds = _means(view, worse), percent(view.chance(worse))
            return [
                f"With {means} you would have only {odds} on {other}.",
                f"{capitalised(means)} would miss {other} more often, with just {odds} to hit.",
            ]
        case Topic.LIKELIER:
            return [
                f"You have only {chance} on {other}, so {target} would be the safer catch.",
                f"Trying {other} misses more often: your chance there is just {chance}.",
            ]
        case Topic.FEWER_CARDS:
            extra = count(worse.mask) - count(better.mask)
            more = plural(extra, "more card")
            if same:
                return [
                    f"Getting {chance} on {other} takes {more}, better kept for later.",
                    f"A surer roll on {target} is not worth {more}: each card takes a turn to draw.",
                ]
            return [
                f"Trying {other} would take {more}, and bring no more points.",
                f"Each card takes a turn to draw, and {other} would cost {more}.",
            ]
    return []
