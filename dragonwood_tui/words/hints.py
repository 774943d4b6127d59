"""What the coach says: a hint, its view of a selected move, the tutor's doubt, and why one move is better.

A chance stands in brackets after its card, so that a sentence also reads well with a word in its place. Each
reason can be read without the sentence that recommends the move.
"""

from ai.coach import facts
from ai.coach.facts import Comparison, Group, Hint, Hope, Loss, Topic, lasts
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.cards import SCREAM, SPELL, ForestCard, cards_in
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import SOLE_BONUS
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import capitalised, listed, percent, plural
from dragonwood_tui.words.attacks import draw_to_hope_for
from dragonwood_tui.words.cards import give_up, kind_name, the, the_boosts

NO_SIMPLE_REASON = "No one simple reason decides it."
_LIKELY = 0.6
_FEW_CARDS = 3
_HOW_MANY = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
_POWERS = {"reroll": "re-rolls", "extra die": "an extra die", "wild": "a wild card"}


def describe_hint(view: View, hint: Hint) -> str:
    """The move to make, and why."""
    return f"{recommend(view, hint.move)} {_backing(view, hint)}"


def describe_agreement(view: View, hint: Hint) -> str:
    """What the coach says when the player has selected its own move."""
    return f"Good choice. {_backing(view, hint)}"


def describe_near_miss(view: View, comparison: Comparison) -> str:
    """What the coach says of a selected move that is about as good as its own."""
    own = _as_subject(view, comparison.better, comparison.worse)
    return f"Good choice. The coach leans to {own}, but yours is about as good."


def describe_objection(view: View, comparison: Comparison, *, slight: bool) -> str:
    """What the coach says of a selected move that is worse than its own, though only a little if `slight`."""
    better = _as_subject(view, comparison.better, comparison.worse)
    opinion = f"Not bad, but {better} is better." if slight else f"{capitalised(better)} is better."
    return opinion if slight and not comparison.reason else f"{opinion} {why_better(view, comparison)}"


def describe_doubt(view: View, comparison: Comparison, cost: float | None) -> str:
    """What the tutor says of a costly move. `cost` is in winning chance, or None for no figure."""
    harm = "is a costly one" if cost is None else f"costs about {percent(cost)} of a win"
    return f"This move {harm}. {why_better(view, comparison)}"


def describe_right_answer(view: View, played: Action, comparison: Comparison | None) -> str:
    """What the coach says when a practice answer is its own move, given its case against the tempting one."""
    why = why_better(view, comparison) if comparison and comparison.reason else ""
    return f"Right. {why or recommend(view, played)}"


def describe_other_answer(view: View, comparison: Comparison, *, good_enough: bool) -> str:
    """What the coach says of any other answer in practice, which is the comparison's worse move."""
    best = recommend(view, comparison.better)
    if good_enough:
        return f"Good enough. The coach's pick: {best}"
    return f"Better: {best} {why_better(view, comparison)}"


def _backing(view: View, hint: Hint) -> str:
    """What follows a hint's move."""
    move, comparison = hint.move, hint.comparison
    if hint.settled:
        return "It is the last turn, and no move can change who wins."
    if isinstance(move, Give) and not (comparison and comparison.reason):
        return _for_a_discard(view, move, hint.kept)
    hope = f" {draw_to_hope_for(hint.hope, aimed=False)}" if hint.hope else ""
    if comparison is None:
        return _with_nothing_to_try(view, hopeful=bool(hope)) + hope
    other = _as_subject(view, hint.as_good or comparison.worse, move)
    if comparison.reason and hint.as_good:
        return f"{why_better(view, comparison)} {capitalised(other)} is about as good."
    if comparison.reason and hint.too_small:
        return f"{why_better(view, comparison)} {capitalised(the(hint.too_small))} would bring just 1 point."
    if comparison.reason:
        return why_better(view, comparison) + (" It is close, though." if hint.close else hope)
    if hint.close:
        return f"It is close: {other} is about as good."
    return f"It wins more games than {other}, for no one simple reason."


def _for_a_discard(view: View, move: Give, kept: Group | None) -> str:
    if count(view.held) == 1:
        return "It is your only card."
    if facts.is_last_turn(view):
        return "You have no turn left, so any card will do."
    if kept is None:
        paired = facts.best_group(view.held)
        return "You would miss it least." if paired else "None of your cards go together yet, so any will do."
    use = f"a {kind_name(kept.kind)}" + (f" on {the(kept.target)}" if kept.target else "")
    return f"That keeps {_group(view, kept.cards)} together, for {use}."


def _with_nothing_to_try(view: View, *, hopeful: bool) -> str:
    if not view.held:
        return "You have no cards to attack with."
    if facts.is_last_turn(view):
        return "No attack would help on this last turn."
    if hopeful:
        return "Nothing is worth the risk of a miss yet."
    return "Nothing is worth a try until more of your cards go together."


# Moves, cards and prizes


def recommend(view: View, move: Action) -> str:
    """A move as a sentence of advice: "Stomp the Ogre (60%) with your four 5s."."""
    if isinstance(move, Give):
        return f"{give_up(view, move.card)}."
    if not isinstance(move, Capture):
        return "Reload."
    verb = {SCREAM: "Scream at", SPELL: "Cast the Spell on"}.get(move.kind, kind_name(move.kind))
    return f"{verb} {the(move.target)} ({percent(view.chance(move))}) with {_means(view, move)}."


def _group(view: View, mask: int, *, exactly: bool = False) -> str:
    """Some cards of the hand, in few words: "your three blues". Only `exactly` gives the colours of a run."""
    cards, rest = sorted(cards_in(mask), key=lambda card: card.number), cards_in(view.held & ~mask)
    first, numbers = cards[0], [str(card.number) for card in cards]
    if len(cards) == 1:
        return f"your {first}"
    if all(card.colour == first.colour for card in cards):
        if any(card.colour == first.colour for card in rest):
            return f"your {first.colour} {listed(numbers)}"
        return f"your {_HOW_MANY[len(cards)]} {first.colour}s"
    if len(set(numbers)) == 1:
        if any(card.number == first.number for card in rest):
            return f"your {listed(card.colour for card in cards)} {first.number}s"
        return f"your {_HOW_MANY[len(cards)]} {first.number}s"
    return f"your {listed(map(str, cards) if exactly else numbers)}"


def _means(view: View, attack: Capture, *, exactly: bool = False) -> str:
    """An attack's cards and one-use enhancements."""
    parts = [_group(view, attack.mask, exactly=exactly)] if attack.mask else []
    return " plus ".join([*parts, the_boosts(view, attack.boosts)] if attack.boosts else parts)


def _aimed(view: View, attack: Capture) -> str:
    """An attack's target and chance: "the Troll (31%)", or "the Troll (90% with the Bolt)"."""
    boosts = f" with {the_boosts(view, attack.boosts)}" if attack.boosts else ""
    return f"{the(attack.target)} ({percent(view.chance(attack))}{boosts})"


def _as_subject(view: View, move: Action, beside: Action) -> str:
    """A move as the subject of a sentence, with just enough to tell it from the move `beside` it."""
    if isinstance(move, Give):
        return f"{'passing' if view.decision == 'pass' else 'discarding'} {move.card}"
    if not isinstance(move, Capture):
        return "Reloading"
    if not isinstance(beside, Capture) or facts.differ(move, beside):
        return f"trying {_aimed(view, move)}"
    if extra := move.boosts & ~beside.boosts:
        how = f"using {the_boosts(view, extra)}"
    elif spared := beside.boosts & ~move.boosts:
        how = f"going without {the_boosts(view, spared)}"
    elif count(move.mask) != count(beside.mask):
        how = f"playing {'only ' if count(move.mask) < count(beside.mask) else ''}{_cards(move)}"
    else:
        how = f"playing {_means(view, move, exactly=True)}"
    return f"{how} ({percent(view.chance(move))})"


def _cards(attack: Capture) -> str:
    return plural(count(attack.mask), "card")


def _prize(target: ForestCard) -> str:
    """What capturing a card would bring: "3 points", or "+2 to Stomps"."""
    if target.creature:
        return plural(target.points, "point")
    if target.surge:
        return f"+{target.surge}"
    return _POWERS.get(target.power) or target.text.replace("to all", "to every attack")


# The reasons


def why_better(view: View, comparison: Comparison) -> str:
    """Why one move is better than another. A common reason has two wordings, which take turns."""
    better, worse, reason = comparison.better, comparison.worse, comparison.reason
    other = capitalised(_as_subject(view, worse, better))
    match reason:
        case None:
            return NO_SIMPLE_REASON
        case Hope() if isinstance(worse, Capture) and worse.target.name == reason.target.name:
            hope = draw_to_hope_for(reason, aimed=True)
            return f"{capitalised(_aimed(view, worse))} can wait for a better roll. {hope}"
        case Hope():
            hope = draw_to_hope_for(reason, aimed=True)
            return f"{other} would take cards that you need for {the(reason.target)}. {hope}"
        case Loss():
            return f"{other} would spoil your try at {the(reason.target)} ({percent(reason.before)})."
        case Group() if isinstance(better, Capture) and not isinstance(worse, Capture):
            return (
                f"Trying {the(better.target)} takes only spare cards: you keep {_group(view, reason.cards)}."
            )
        case Group():
            return f"{other} would break up {_group(view, reason.cards)}."
    wordings = _about_the_deck(view, reason)
    if isinstance(better, Capture):
        wordings = wordings or _for_an_attack(view, reason, better, worse)
    if isinstance(worse, Capture):
        wordings = wordings or _against_an_attack(view, reason, worse, better)
    if isinstance(better, Capture) and isinstance(worse, Capture):
        wordings = wordings or _between_attacks(view, reason, better, worse)
    return wordings[view.turn // len(view.players) % len(wordings)]


def _about_the_deck(view: View, topic: Topic) -> list[str]:
    left = plural(view.deck_size, "card")
    match topic:
        case Topic.STALL:
            return [f"You are behind with {left} left to draw, so a Reload only brings the end nearer."]
        case Topic.HURRY:
            return [f"You lead with {left} left to draw, so each Reload brings your win nearer."]
        case Topic.LITTLE_TIME:
            return [
                "The game is nearly over, and cards left in your hand score nothing.",
                "There are too few turns left to save up for something bigger.",
            ]
    return []


def _for_an_attack(view: View, topic: Topic, attack: Capture, worse: Action) -> list[str]:
    target, prize, cards = the(attack.target), _prize(attack.target), _cards(attack)
    match topic:
        case Topic.WINS:
            result = "win" if facts.winners_by_taking(view, attack.target) == 1 else "share the win"
            risk = " That is worth the risk of a miss." if view.chance(attack) < _LIKELY else ""
            return [f"Catching {target} would end the game, and you would {result}.{risk}"]
        case Topic.ALL_BUT_LOST:
            return ["A hit would end the game with you behind, but no move gives you much hope now."]
        case Topic.LAST_TURN:
            return [f"It is your last turn, so any chance of {target} is better than a new card."]
        case Topic.ENHANCEMENT:
            when = "for the rest of the game" if lasts(attack.target) else "for a big catch later"
            other = "one new card"
            if isinstance(worse, Capture):
                gain = "one-use help" if worse.target.one_use else _prize(worse.target)
                other = f"{gain} from {_aimed(view, worse)}"
            if view.chance(attack) < _LIKELY:
                return [f"{capitalised(target)} is worth the risk: {prize} {when} beats {other}."]
            return [f"{capitalised(target)} would give you {prize} {when}, which beats {other}."]
        case Topic.RACE:
            own, most = facts.creature_counts(view)
            place = "put you level" if own < most else "put you ahead" if own == most else "guard your lead"
            race = f"{place} in the race for most creatures, worth {SOLE_BONUS} points"
            if isinstance(worse, Capture):
                return [f"Catching {target} would {race}, and {_aimed(view, worse)} would not."]
            return [f"Catching {target} would {race}."]
        case Topic.FULL_HAND:
            return [
                "Your hand is full, so a Reload would only swap one card for another.",
                "With a full hand it is time to spend cards: a Reload would cost you a discard.",
            ]
        case Topic.THREAT:
            return [
                f"A rival holds {facts.fullest_rival_hand(view)} cards, and may take {target} if you wait."
            ]
        case Topic.BARGAIN if view.chance(attack) < _LIKELY:
            return [f"The chance of {prize} from {target} is worth the risk of a miss."]
        case Topic.BARGAIN:
            return [
                f"Catching {target} brings {prize} for {cards}: a good trade.",
                f"A Reload brings just one card, and here {cards} can bring {prize}.",
            ]
        case Topic.GOOD_ODDS:
            return [f"Your chance of {prize} from {target} is good already, so waiting would add little."]
    return []


def _against_an_attack(view: View, topic: Topic, attack: Capture, better: Action) -> list[str]:
    target, aimed, cards = the(attack.target), _aimed(view, attack), _cards(attack)
    other = capitalised(_as_subject(view, attack, better))
    left = count(view.held & ~attack.mask)
    match topic:
        case Topic.HOPELESS:
            return [f"{capitalised(_means(view, attack))} cannot roll enough for {target}."]
        case Topic.LOSES:
            return [f"Catching {target} would end the game, and you would lose."]
        case Topic.SMALL_PRIZE:
            gain = f"just {_prize(attack.target)}" if attack.target.creature else "help with just one attack"
            return [
                f"{capitalised(aimed)} would cost {cards} for {gain}. Save them for a bigger prize.",
                f"Spending {cards} on {aimed}, for {gain}, is a poor trade.",
            ]
        case Topic.CAN_WAIT:
            most = facts.fullest_rival_hand(view)
            held = f"more than {plural(most, 'card')}" if most else "a card"
            return [f"{capitalised(aimed)} can wait while you fill your hand: no rival has {held}."]
        case Topic.SMALL_HAND if left <= _FEW_CARDS:
            leaves = f"only {plural(left, 'card')}" if left else "no cards"
            harm = f"{'bring just 1 point, and ' if attack.target.points == 1 else ''}leave you {leaves}"
            return [
                f"{capitalised(aimed)} would {harm}, so it pays to fill your hand first.",
                f"{capitalised(aimed)} would {harm}. Draw first, to have cards for the next catch too.",
            ]
        case Topic.SMALL_HAND:
            return [f"Fill your hand before you spend {cards} on {aimed}: more cards make bigger groups."]
        case Topic.RISK:
            wasted = f"a card and {the_boosts(view, attack.boosts)}" if attack.boosts else "a card and a turn"
            risk = "could well miss" if view.chance(attack) >= _LIKELY else "would miss too often"
            return [f"{other} {risk}, and a miss costs {wasted}."]
        case Topic.USES_BOOST:
            boosts = the_boosts(view, attack.boosts & ~(better.boosts if isinstance(better, Capture) else 0))
            if facts.differ(better, attack) and (harder := facts.harder_prize(view, attack.target)):
                later = the(harder) if harder in view.landscape else "a dragon"
                return [f"You can use {boosts} only once, and {later} would be a bigger prize than {aimed}."]
            return [f"You can use {boosts} only once, and your chance on {target} is good without."]
        case Topic.LATE_ENHANCEMENT:
            return [
                f"{capitalised(aimed)} scores nothing, and too few turns are left for it to repay {cards}."
            ]
    return []


def _between_attacks(view: View, topic: Topic, better: Capture, worse: Capture) -> list[str]:
    target, aimed, other = (
        the(better.target),
        _aimed(view, worse),
        capitalised(_as_subject(view, worse, better)),
    )
    match topic:
        case Topic.ONLY_WAY:
            return [f"It is your last turn: {target} would put you on top, and {aimed} would not."]
        case Topic.MORE_POINTS:
            prize = _prize(better.target)
            if not worse.target.creature:
                return [f"{capitalised(aimed)} scores nothing, and its help is worth less than {prize} now."]
            fewer = f"only {_prize(worse.target)}"
            if view.chance(worse) > view.chance(better):
                return [f"{other} is safer, but brings {fewer}, and {prize} are worth the risk."]
            return [f"Catching {target} brings {prize}, and {aimed} {fewer}."]
        case Topic.BOTH:
            return [f"Taking {target} first leaves you the cards for {aimed}, so you may get both."]
        case Topic.LIKELIER:
            return [f"{other} would miss more often, and a miss costs a card and a turn."]
        case Topic.FEWER_CARDS if facts.differ(better, worse):
            cost = _cards(worse) + (
                " and score nothing" if better.target.creature > worse.target.creature else ""
            )
            fewer = f"only {count(better.mask)}, leaving you more"
            return [f"{capitalised(aimed)} would take {cost}. {capitalised(target)} would take {fewer}."]
        case Topic.FEWER_CARDS if view.chance(worse) > view.chance(better):
            return [f"{other} is surer, but not worth it: each card takes a turn to draw."]
        case Topic.FEWER_CARDS:
            return [f"{other} takes more cards, and is no surer."]
    return []
