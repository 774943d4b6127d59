"""What the coach says in a game: a hint, its view of a selected move, the tutor's doubt, and a verdict."""

from collections.abc import Sequence

from ai.coach import facts
from ai.coach.facts import Comparison, Hint, Topic
from dragonwood_tui.engine.actions import Action, Give
from dragonwood_tui.engine.cards import spell_out
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import capitalised, percent
from dragonwood_tui.words.cards import kind_name
from dragonwood_tui.words.reasons import (
    NO_SIMPLE_REASON,
    Wording,
    as_subject,
    named,
    recommend,
    why_better,
    wordings,
)

NEAR_MISS = Wording("near_miss 0", "Good choice: it is about as good as the coach's own move.")


def describe_hint(view: View, hint: Hint, heard: Sequence[str] = ()) -> Wording:
    """The move to make, and why. `heard` names the wordings of the latest hints, oldest first."""
    reason = _freshest(_reasons(view, hint), heard)
    return Wording(reason.name, f"{recommend(view, hint.move)} {reason.text}")


def describe_agreement(view: View, hint: Hint, heard: Sequence[str] = ()) -> Wording:
    """What the coach says when the player has selected its own move."""
    reason = _freshest(_reasons(view, hint), heard)
    return Wording(reason.name, f"Good choice: it is the coach's move too. {reason.text}")


def describe_objection(
    view: View, comparison: Comparison, heard: Sequence[str] = (), *, slight: bool
) -> Wording:
    """What the coach says of a selected move that is worse than its own, though only a little if `slight`."""
    better = as_subject(view, comparison.better, comparison.worse)
    verdict = f"Not bad, but {better} is a little better." if slight else f"{capitalised(better)} is better."
    no_reason = Wording("close 0", "It is close." if slight else NO_SIMPLE_REASON)
    reason = _freshest(wordings(view, comparison) or [no_reason], heard)
    return Wording(reason.name, f"{verdict} {reason.text}")


def describe_doubt(view: View, comparison: Comparison, cost: float) -> str:
    """What the tutor says of a costly move. `cost` is in winning chance."""
    return f"This move costs about {percent(cost)} of a win. {why_better(view, comparison)}"


def describe_right_answer(view: View, played: Action, comparison: Comparison | None) -> str:
    """What the coach says when a practice answer is its own move, given its case against the tempting one."""
    why = why_better(view, comparison) if comparison and comparison.reasons else ""
    return f"Right. {recommend(view, played)} {why}".strip()


def describe_other_answer(view: View, comparison: Comparison, *, good_enough: bool) -> str:
    """What the coach says of any other answer in practice, which is the comparison's worse move."""
    best = recommend(view, comparison.better)
    return (
        f"Good enough. The coach's pick: {best}"
        if good_enough
        else f"Better: {best} {why_better(view, comparison)}"
    )


def _freshest(choices: list[Wording], heard: Sequence[str]) -> Wording:
    """The first wording that has not been heard lately, or else the one that was heard longest ago.

    Among those not heard, another reason than the last hint's comes first.
    """
    last_heard = {name: place for place, name in enumerate(heard)}
    last_subject = heard[-1].split()[0] if heard else ""
    return min(
        choices, key=lambda each: (last_heard.get(each.name, -1), each.name.split()[0] == last_subject)
    )


def _reasons(view: View, hint: Hint) -> list[Wording]:
    """The ways to back a hint's move."""
    if hint.settled:
        return named("settled", ["It is the last turn, and no move can change who wins."])
    if hint.comparison is None:
        if isinstance(hint.move, Give):
            return named("discard", _for_a_discard(view, hint.move))
        return named("nothing", _with_no_attack(view))
    other = as_subject(view, hint.comparison.worse, hint.move)
    either = facts.cards_spent(hint.move) | facts.cards_spent(hint.comparison.worse)
    if hint.close and isinstance(hint.move, Give) and (group := facts.best_group(view.held, without=either)):
        kept = f"{kind_name(group.kind)} {spell_out(group.cards)}"
        return named(
            "close_discard",
            [
                f"Your {kept} stays whole. It is close: {other} is about as good.",
                f"You keep your {kept}. This one is close, and {other} would do too.",
            ],
        )
    if hint.close and Topic.ALL_BUT_LOST not in hint.comparison.reasons:
        return named(
            "close",
            [
                f"It is close: {other} is about as good.",
                f"This one is close, and {other} would be fine too.",
                f"It is a close call between this and {other}.",
            ],
        )
    return wordings(view, hint.comparison) or named(
        "no_reason",
        [
            f"It wins more games than {other}, for no one simple reason.",
            f"There is no one simple reason, but it does better than {other}.",
        ],
    )


def _for_a_discard(view: View, move: Give) -> list[str]:
    if count(view.held) == 1:
        return ["It is your only card.", "You have no other card."]
    if facts.is_last_turn(view):
        return ["You have no turn left, so any card will do.", "Your cards are no more use to you."]
    if group := facts.best_group(view.held, without=move.card.bit):
        cards, kind = spell_out(group.cards), kind_name(group.kind)
        return [
            f"Your best group, the {kind} {cards}, stays whole.",
            f"You do not need it for your {kind} {cards}.",
        ]
    if facts.best_group(view.held) is None:
        return [
            "None of your cards go together yet, so it is close.",
            "It is close: you have no group to protect.",
        ]
    return ["It shrinks a group, but you would miss it least.", "Of all your cards, you would miss it least."]


def _with_no_attack(view: View) -> list[str]:
    """Why to Reload when every card shows no chance."""
    if not view.held:
        return ["You have no cards to attack with.", "An attack needs cards, and you have none."]
    if facts.is_last_turn(view):
        return ["No attack would help on this last turn."]
    return [
        "Your cards cannot roll enough for anything here yet.",
        "Each card rolls one die, and you need more dice for anything here.",
        "Nothing is in reach until more of your cards go together.",
    ]
