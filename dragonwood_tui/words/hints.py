"""What the coach says: a hint, its view of a selected move, the tutor's doubt, and why one move is better.

A chance stands in brackets after its card, so that a sentence also reads well with a word in its place. Each
reason can be read without the sentence that recommends the move.
"""

from ai.coach import facts
from ai.coach.facts import Comparison, Group, Hint, Hope, Loss, Topic, lasts
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.cards import SCREAM, SPELL, STOMP, STRIKE, ForestCard, cards_in
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.notation import written
from dragonwood_tui.engine.scoring import SOLE_BONUS
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import capitalised, listed, percent, plural
from dragonwood_tui.words.attacks import draw_to_hope_for, without_percentages
from dragonwood_tui.words.cards import give_up, kind_name, the, the_boosts

_ROOM = 200  # characters that are sure to wrap into three lines of 76, after "Hint: "
_ROOM_TO_SWITCH = 25  # of those, for the sentence that follows an objection
_LIKELY = 0.6
_FEW_CARDS = 3
_HOW_MANY = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
_POWERS = {"reroll": "re-rolls", "extra die": "an extra die", "wild": "a wild card"}


def describe_hint(view: View, hint: Hint, *, selected: bool = False) -> str:
    """The move to make and why, or only why if the player has `selected` it already."""
    move, comparison = hint.move, hint.comparison
    opening = "Good choice." if selected else recommend(view, move)
    if hint.settled:
        return f"{opening} It is the last turn, and no move can change who wins."
    split = hint.split and _group(view, hint.split)
    if isinstance(move, Give):
        why = why_better(view, comparison) if comparison and comparison.reason else _for_a_discard(view, hint)
        cost = f"It costs least to take a card from {split}." if split else ""
        return _with_room(f"{opening} {why}".strip(), cost)
    hope = draw_to_hope_for(hint.hope, aimed=False) if hint.hope else ""
    if comparison is None:
        return _with_room(f"{opening} {_with_nothing_to_try(view, hopeful=bool(hope))}", hope)
    spare = isinstance(comparison.reason, Group)
    return _with_room(
        f"{opening} {why_better(view, comparison)}",
        f"The catch is worth splitting {split}." if split and not spare else "",
        _in_passing(view, hint) or ("It is close, though." if hint.close else hope),
    )


def describe_near_miss(view: View, hint: Hint, comparison: Comparison) -> str:
    """What the coach says of a selected move that is about as good as its own."""
    own = _as_subject(view, hint.move, comparison.worse, named=not hint.on_show)
    return _with_room(f"Yours is about as good, but the coach leans to {own}.", why_better(view, comparison))


def describe_objection(view: View, hint: Hint, comparison: Comparison, *, slight: bool) -> str:
    """What the coach says of a selected move that is worse than its own, though only a little if `slight`."""
    own = _as_subject(view, hint.move, comparison.worse, named=not hint.on_show)
    why, room = why_better(view, comparison), _ROOM - _ROOM_TO_SWITCH
    opinion = f"Not bad, but {own} is better." if slight else f"{capitalised(own)} is better."
    if _length(f"{opinion} {why}") > room:
        opinion = "Not bad, but not the best." if slight else "There is a better move."
    return _with_room(f"{opinion} {why}", _in_passing(view, hint), room=room)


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


def _length(text: str) -> int:
    """The most characters that a text takes on a screen."""
    return max(len(written(text)), len(written(without_percentages(text))))


def _with_room(text: str, *remarks: str, room: int = _ROOM) -> str:
    """A text, followed by each of these remarks that there is room for."""
    for remark in filter(None, remarks):
        text += f" {remark}" if _length(f"{text} {remark}") <= room else ""
    return text


def _in_passing(view: View, hint: Hint) -> str:
    """A few words on the second thing that tempts, if there is one."""
    move, attack = hint.move, hint.second
    if attack is None:
        return ""
    target, chance, aimed = attack.target, view.chance(attack), capitalised(_aimed(view, attack))
    if hint.as_good:
        return f"{capitalised(_as_subject(view, attack, move))} is about as good."
    if facts.loses_by_taking(view, target):
        return f"{aimed} would end the game with you behind."
    if facts.is_last_turn(view) and not target.creature:
        return f"{aimed} scores nothing."
    if chance < (view.chance(move) if isinstance(move, Capture) else _LIKELY):
        return f"{aimed} would be {'too risky' if chance < _LIKELY else 'riskier'}."
    if target.one_use:
        return f"{aimed} would help only once."
    if target.creature and target.points < max(2, move.target.points if isinstance(move, Capture) else 0):
        return f"{aimed} would bring just {_prize(target)}."
    if facts.is_last_turn(view):
        return f"{aimed} would be less likely to win you the game."
    return f"{aimed} would not be worth {_cards(attack)} yet."


def _for_a_discard(view: View, hint: Hint) -> str:
    if count(view.held) == 1:
        return "It is your only card."
    if facts.is_last_turn(view):
        return "You have no turn left, so any card will do."
    if (kept := hint.kept) is None:
        return "" if hint.split else "None of your cards go together yet, so any will do."
    use = f"a {kind_name(kept.kind)}" + (f" on {the(kept.target)}" if kept.target else "")
    return f"That keeps {_group(view, kept)} together, for {use}."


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


def _group(view: View, group: Group, *, exactly: bool = False) -> str:
    """Some cards of the hand, by what makes them an attack: "your three blues", or "your 3 and 4".

    Only `exactly` gives the colours of a run.
    """
    cards = sorted(cards_in(group.cards), key=lambda card: card.number)
    first, rest = cards[0], cards_in(view.held & ~group.cards)
    numbers = listed(str(card.number) for card in cards)
    if len(cards) == 1:
        return f"your {first}"
    if group.kind == STRIKE:
        return f"your {listed(map(str, cards)) if exactly else numbers}"
    if group.kind == STOMP:
        if any(card.number == first.number for card in rest):
            return f"your {listed(card.colour for card in cards)} {first.number}s"
        return f"your {_HOW_MANY[len(cards)]} {first.number}s"
    if group.kind == SPELL or any(card.colour == first.colour for card in rest):
        return f"your {first.colour} {numbers}"
    return f"your {_HOW_MANY[len(cards)]} {first.colour}s"


def _means(view: View, attack: Capture, *, exactly: bool = False) -> str:
    """An attack's cards and one-use enhancements."""
    parts = [_group(view, Group(attack.kind, attack.mask), exactly=exactly)] if attack.mask else []
    return " plus ".join([*parts, the_boosts(view, attack.boosts)] if attack.boosts else parts)


def _aimed(view: View, attack: Capture, *, named: bool = False) -> str:
    """An attack's target and chance: "the Troll (31%)", or "the Troll (90% with the Bolt)".

    Its cards are `named` too where the Troll shows another chance.
    """
    means = _means(view, attack) if named else the_boosts(view, attack.boosts) if attack.boosts else ""
    return f"{the(attack.target)} ({percent(view.chance(attack))}{means and f' with {means}'})"


def _as_subject(view: View, move: Action, beside: Action, *, named: bool = False) -> str:
    """A move as the subject of a sentence, with just enough to tell it from the move `beside` it."""
    if isinstance(move, Give):
        return f"{'passing' if view.decision == 'pass' else 'discarding'} {move.card}"
    if not isinstance(move, Capture):
        return "Reloading"
    if not isinstance(beside, Capture) or facts.differ(move, beside):
        return f"trying {_aimed(view, move, named=named)}"
    if extra := move.boosts & ~beside.boosts:
        how = f"using {the_boosts(view, extra)}"
    elif spared := beside.boosts & ~move.boosts:
        how = f"going without {the_boosts(view, spared)}"
    else:
        alike = (move.kind, count(move.mask)) == (beside.kind, count(beside.mask))
        how = f"playing {_means(view, move, exactly=alike)}"
    return f"{how} ({percent(view.chance(move))})"


def _cards(attack: Capture) -> str:
    return plural(count(attack.mask), "card")


def _prize(target: ForestCard) -> str:
    """What capturing a card would bring: "3 points", or "+2 to Stomps"."""
    if target.creature:
        return plural(target.points, "point")
    if target.surge:
        return f"+{target.surge} on one roll"
    return _POWERS.get(target.power) or target.text.replace("to all", "to every attack")


# The reasons


def why_better(view: View, comparison: Comparison) -> str:
    """Why one move is better than another. A common reason has two wordings, which take turns."""
    better, worse, reason = comparison.better, comparison.worse, comparison.reason
    other = capitalised(_as_subject(view, worse, better))
    if (
        isinstance(better, Capture)
        and isinstance(worse, Capture)
        and view.chance(worse) > view.chance(better)
    ):
        other += " is safer, but"
    match reason:
        case None:
            return _on_balance(view, better, worse)
        case Hope() if isinstance(worse, Capture) and worse.target.name == reason.target.name:
            hope = draw_to_hope_for(reason, aimed=not worse.boosts)
            return f"{capitalised(_aimed(view, worse))} can wait for a better roll. {hope}"
        case Hope():
            return f"{other} would take cards worth keeping. {draw_to_hope_for(reason, aimed=False)}"
        case Loss():
            return f"{other} would spoil your try at {the(reason.target)} ({percent(reason.before)})."
        case Group() if isinstance(better, Capture) and not isinstance(worse, Capture):
            return f"Trying {the(better.target)} takes only spare cards: you keep {_group(view, reason)}."
        case Group():
            return f"{other} would break up {_group(view, reason)}."
    wordings = _about_the_deck(view, reason)
    if isinstance(better, Capture):
        wordings = wordings or _for_an_attack(view, reason, better, worse)
    if isinstance(worse, Capture):
        wordings = wordings or _against_an_attack(view, reason, worse, better)
    if isinstance(better, Capture) and isinstance(worse, Capture):
        wordings = wordings or _between_attacks(view, reason, better, worse)
    return wordings[view.turn // len(view.players) % len(wordings)]


def _on_balance(view: View, better: Action, worse: Action) -> str:
    """What each of two moves offers, when no one reason decides between them."""
    if isinstance(better, Give) or not facts.differ(better, worse):
        return f"On balance, {_as_subject(view, worse, better)} leaves you worse off."
    own, other = (
        f"{_prize(move.target)} for {_cards(move)}" if isinstance(move, Capture) else "a new card"
        for move in (better, worse)
    )
    if isinstance(better, Capture) and isinstance(worse, Capture) and facts.is_gamble(view, better, worse):
        return f"Trying {_aimed(view, worse)} is safer, but you are behind, so gamble on {own}."
    source = f" from {_aimed(view, worse)}" if isinstance(worse, Capture) else ""
    return f"On balance, {own} beats {other}{source}."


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
            result = "win" if facts.share_of_lead(view, attack.target) == 1 else "share the win"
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
                if attack.target.one_use and (kind := facts.only_kind_helped(worse.target)):
                    narrow = f"{capitalised(_aimed(view, worse))} helps only {kind.title()}s."
                    return [f"{narrow} {capitalised(target)} helps any attack, so save it for a big one."]
                gain = "one-use help" if worse.target.one_use else _prize(worse.target)
                other = f"{gain} from {_aimed(view, worse)}"
            if view.chance(attack) < _LIKELY:
                return [f"{capitalised(target)} is worth the risk: {prize} {when} beats {other}."]
            return [f"{capitalised(target)} gives {prize} {when}, which beats {other}."]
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
        case Topic.SMALL_HAND if left <= _FEW_CARDS:
            leaves = f"only {plural(left, 'card')}" if left else "no cards"
            harm = f"leave you {leaves}"
            if attack.target.points == 1:
                harm = f"bring just 1 point, and {harm}"
            elif attack.target.points >= facts.BIG_PRIZE:
                harm = f"bring {_prize(attack.target)}, but {harm}"
            return [
                f"{capitalised(aimed)} would {harm}, so it pays to fill your hand first.",
                f"{capitalised(aimed)} would {harm}. Draw first, to have cards to spare.",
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
        case Topic.LATE_ENHANCEMENT if isinstance(better, Capture) and not better.target.creature:
            return [f"Too few turns are left for {aimed} to repay {cards}. One big catch matters more now."]
        case Topic.LATE_ENHANCEMENT:
            return [f"{capitalised(aimed)} scores nothing, and too few turns are left to repay {cards}."]
    return []


def _between_attacks(view: View, topic: Topic, better: Capture, worse: Capture) -> list[str]:
    target, aimed, prize = the(better.target), _aimed(view, worse), _prize(better.target)
    other = capitalised(_as_subject(view, worse, better))
    match topic:
        case Topic.ONLY_WAY:
            less = "only tie" if facts.share_of_lead(view, worse.target) else "not"
            return [f"It is your last turn: {target} would put you on top, and {aimed} would {less}."]
        case Topic.MORE_POINTS:
            if not worse.target.creature:
                return [f"{capitalised(aimed)} scores nothing, and its help is worth less than {prize} now."]
            fewer = f"only {_prize(worse.target)}"
            if view.chance(worse) > view.chance(better):
                return [f"{other} is safer, but brings {fewer}, and {prize} are worth the risk."]
            return [f"Catching {target} brings {prize}, and {aimed} {fewer}."]
        case Topic.BOTH:
            return [f"Take {target} first, and you still have the cards for {aimed}."]
        case Topic.LIKELIER:
            return [f"{other} would miss more often, and a miss costs a card and a turn."]
        case Topic.FEWER_CARDS if facts.differ(better, worse):
            dearer = f"{capitalised(aimed)} would cost {_cards(worse)} for {_prize(worse.target)}."
            return [f"{dearer} Getting {prize} for {_cards(better)} leaves more in hand."]
        case Topic.FEWER_CARDS if facts.is_gamble(view, better, worse):
            kept = facts.best_group(view.held & ~better.mask)
            keep = f"keep {_group(view, kept) if kept else 'cards'} for a second catch"
            return [f"{other} is safer, but you are behind, so gamble and {keep}."]
        case Topic.FEWER_CARDS if view.chance(worse) > view.chance(better):
            return [f"{other} is surer, but not worth it: each card takes a turn to draw."]
        case Topic.FEWER_CARDS:
            return [f"{other} takes more cards, and is no surer."]
    return []
