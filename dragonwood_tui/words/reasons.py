"""Why a move is good, and why another is worse, in sentences made of the position's own cards and odds."""

from ai.coach import facts
from ai.coach.facts import Comparison, KeptGroup, Rationale
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.board import HAND_LIMIT
from dragonwood_tui.engine.cards import ATTACKS, SCREAM, SPELL, ForestCard, cards_in, spell_out
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import listed, percent, plural
from dragonwood_tui.words.cards import the

_RISKY = 0.65
_SAFE = 0.85
_BIG_HAND = 6
_POWERS = {"reroll": "a re-roll", "extra die": "an extra die to use once", "wild": "a wild card to use once"}


def _kind_name(kind: int) -> str:
    return ATTACKS[kind].title()


def _boosts(view: View, boosts: int) -> str:
    return f"the {listed(card.short for card in view.board.rules.deck.boosts(boosts))}"


def as_instruction(view: View, move: Action) -> str:
    """A move as an instruction: "Stomp the Ogre with R5 G5 B5"."""
    if isinstance(move, Give):
        return f"{'Pass' if view.decision == 'pass' else 'Discard'} {move.card}"
    if not isinstance(move, Capture):
        return "Reload"
    means = [spell_out(move.mask)] if move.mask else []
    if move.boosts:
        means.append(_boosts(view, move.boosts))
    verb = {SCREAM: "Scream at", SPELL: "Cast the Spell on"}.get(move.kind, _kind_name(move.kind))
    return f"{verb} {the(move.target)} with {' plus '.join(means)}"


def as_subject(view: View, move: Action) -> str:
    """A move as the subject of a sentence, without its cards."""
    if isinstance(move, Give):
        return f"{'Passing' if view.decision == 'pass' else 'Discarding'} {move.card}"
    return f"Trying {the(move.target)}" if isinstance(move, Capture) else "Reloading"


def _prize(view: View, target: ForestCard) -> str:
    """What capturing a card would bring."""
    if winners := facts.winners_by_taking(view, target):
        return "the win" if winners == 1 else "a share of the win"
    if target.creature:
        return plural(target.points, "point")
    if target.surge:
        return f"a +{target.surge} to use once"
    return _POWERS.get(target.power) or f"a lasting {target.text.replace('to all', 'to attacks')}"


def _outs(plan: KeptGroup) -> str:
    """The draws that would help a plan: "any 4 or 8", or "any red"."""
    outs = cards_in(plan.outs)
    if plan.kind == SCREAM:
        return f"any {outs[0].colour}"
    return "any " + " or ".join(dict.fromkeys(str(card.number) for card in outs))


def _draws(view: View, outs: int) -> str:
    return f"{plural(count(outs), 'draw')} in {facts.possible_draws(view)}"


def _kept_for(view: View, plan: KeptGroup) -> str:
    """What a group is kept for, and what a draw would add to it."""
    keep = f"{spell_out(plan.cards)} for {the(plan.target)}"
    if not plan.needs_a_draw:
        return f"{keep}, a {_kind_name(plan.kind)} at {percent(plan.odds)}"
    draws = f"{_outs(plan)} ({_draws(view, plan.outs)})"
    odds = f"from {percent(plan.odds)} to {percent(plan.grown)}"
    return f"{keep}: {draws} lifts that {_kind_name(plan.kind)} {odds}"


def recommend(view: View, move: Action) -> str:
    """A move as a sentence of advice. An attack comes with its chance and its prize."""
    return case_for(view, Rationale(move)) if isinstance(move, Capture) else f"{as_instruction(view, move)}."


def why_better(view: View, comparison: Comparison) -> str:
    """Why one move is better than another, in words that can be read without the other sentences."""
    return case_against(view, comparison.worse, comparison.reasons)


def case_for(view: View, why: Rationale) -> str:
    """One sentence: the move, and its plan or its prize."""
    move, last = why.move, facts.is_last_turn(view)
    instruction = as_instruction(view, move)
    if isinstance(move, Capture):
        lead = " and the most creatures" if facts.gains_the_bonus(view, move.target) else ""
        return f"{instruction}: {percent(view.chance(move))} for {_prize(view, move.target)}{lead}."
    if isinstance(move, Give):
        if last:
            return f"{instruction}: you have no turn left to play it in."
        if count(view.held) == 1:
            return f"{instruction}: it is your only card."
        if plan := why.plan:
            return f"{instruction} and keep {_kept_for(view, plan)}."
        if facts.is_spare(view.held, move.card.bit):
            return f"{instruction}: your largest groups do not need it."
        return f"{instruction}: the rest fit together best."
    if not view.held:
        return "Reload: you have no cards."
    if last:
        return "Reload: no attack would help on this last turn."
    if plan := why.plan:
        return f"Reload and keep {_kept_for(view, plan)}."
    if goal := why.goal:
        more, kind = plural(goal.missing, "card"), _kind_name(goal.kind)
        reach = f"with {more} more, that {kind} has {percent(goal.grown)}"
        return f"Reload and build on {spell_out(goal.cards)} for {the(goal.target)}: {reach}."
    return "Reload: your groups are too small for anything worth having."


def case_against(view: View, move: Action, why: Rationale) -> str:
    """One sentence on what a move gives up, beside a better one that has this rationale."""
    better = why.move
    if isinstance(move, Capture):
        return _against_attack(view, move, better)
    if isinstance(move, Give) and isinstance(better, Give):
        return _against_giving(view, move, better)
    assert isinstance(better, Capture)
    return _against_waiting(view, better, why)


def _against_waiting(view: View, attack: Capture, why: Rationale) -> str:
    """Why Reloading is worse than this attack."""
    if facts.is_last_turn(view):
        return "It is your last turn, so a new card is no use."
    if threat := why.threat:
        return f"Wait, and a rival's {spell_out(threat.cards)} has {percent(threat.odds)} on it."
    if count(view.held) >= HAND_LIMIT:
        return "Your hand is full, so Reloading costs a discard."
    if why.contested and (cards := facts.fullest_rival_hand(view)) >= _BIG_HAND:
        return f"Wait, and a rival with {cards} cards may take it first."
    plan = why.plan
    if plan and count(plan.cards) > 1:
        return f"That still leaves {spell_out(plan.cards)} for {the(plan.target)}."
    if view.chance(attack) >= _SAFE:
        return "Waiting could hardly better those odds."
    outs = facts.outs_of(view, attack)
    if not outs:
        return "No draw would add a die to that group."
    return f"Waiting costs a turn, and {_draws(view, outs)} would add a die."


def _against_attack(view: View, move: Capture, better: Action) -> str:
    """Why an attack is worse than another move."""
    target, odds, spared = move.target, view.chance(move), better.mask if isinstance(better, Capture) else 0
    trying = as_subject(view, move)
    if not odds:
        return f"{trying} that way cannot succeed."
    if facts.loses_by_taking(view, target):
        return f"Taking {the(target)} would end the game, and you would lose."
    if isinstance(better, Capture) and not facts.differ(move, better):
        return _against_same_target(view, move, better)
    last = facts.is_last_turn(view)
    if odds < _RISKY and not (isinstance(better, Capture) and view.chance(better) <= odds):
        return f"{trying} now misses {percent(1 - odds)} of the time."
    prize = _prize(view, target)
    if last:
        return f"{trying} brings {f'only {prize}' if target.creature else 'no points'}, on your last turn."
    if move.boosts:
        return f"{trying} would use up {_boosts(view, move.boosts)} for {prize}."
    broken = facts.broken_group(view.held, move.mask, spared)
    if broken and broken[1] != move.mask:
        return f"{trying} would break up {spell_out(broken[1])} for {prize}."
    return f"{trying} would spend {plural(count(move.mask), 'card')} on {prize}."


def _against_same_target(view: View, move: Capture, better: Capture) -> str:
    """Why an attack is worse than another on the same card."""
    odds, used = view.chance(move), spell_out(move.mask) or "no card"
    if odds < view.chance(better) - 0.02:
        return f"With {used}, a {_kind_name(move.kind)} has only {percent(odds)}."
    if extra := move.boosts & ~better.boosts:
        return f"There is no need to use up {_boosts(view, extra)}."
    if count(move.mask) > count(better.mask):
        return f"Playing {used} spends {plural(count(move.mask) - count(better.mask), 'card')} more."
    if broken := facts.broken_group(view.held, move.mask, better.mask):
        return f"Playing {used} would break up {spell_out(broken[1])}."
    return f"Playing {used} leaves cards that fit together less well."


def _against_giving(view: View, move: Give, better: Give) -> str:
    """Why giving up one card is worse than giving up another."""
    if broken := facts.broken_group(view.held, move.card.bit, better.card.bit):
        return f"{as_subject(view, move)} breaks up the {_kind_name(broken[0])} {spell_out(broken[1])}."
    if partners := facts.partners(view.held & ~better.card.bit, move.card.bit):
        return f"{move.card} is worth keeping, as it goes with {spell_out(partners)}."
    return f"{move.card} is likelier than {better.card} to find a use."
