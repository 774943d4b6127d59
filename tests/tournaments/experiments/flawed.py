"""Bots with one planted flaw each. Otherwise they play as their `base` does."""

from ai.bot import Bot
from ai.coach.facts import loses_by_taking
from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.actions import RELOAD, Capture


class Flawed(Bot):
    def __init__(self, flaw="", base="tuned"):
        self.flaw, self.sound = FLAWS[flaw], make_bot(built_in()[base], 2)

    def choose(self, view):
        usual = self.sound.choose(view)
        return self.flaw(view, usual, view.captures() if view.decision == "turn" else []) or usual


def likeliest(view, attacks):
    return max(attacks, key=lambda each: (view.chance(each), -len(each.cards)), default=None)


def is_attack(move):
    return isinstance(move, Capture)


def is_last_dragon(view, card):
    return card.dragon and view.board.dragons_left == 1


def ends_behind(view, usual, attacks):
    return likeliest(view, [a for a in attacks if loses_by_taking(view, a.target) and view.chance(a) > 0.3])


def passes_a_win(view, usual, attacks):
    return is_attack(usual) and is_last_dragon(view, usual.target) and RELOAD


def poor_odds(view, usual, attacks):
    return likeliest(view, [a for a in attacks if usual == RELOAD and 0.1 < view.chance(a) < 0.3])


def small_prizes(view, usual, attacks):
    small = [a for a in attacks if a.target.creature and a.target.points <= 2 and not a.boosts]
    return likeliest(view, [a for a in small if len(a.cards) >= 3 and view.chance(a) > 0.6])


def too_soon(view, usual, attacks):
    fair = [a for a in attacks if usual == RELOAD and a.target.creature and not a.boosts]
    return likeliest(
        view, [a for a in fair if view.chance(a) > 0.5 and len(a.cards) <= max(1, a.target.points)]
    )


def full_hand(view, usual, attacks):
    return view.decision == "turn" and len(view.hand) == 9 and view.turn % 8 > 1 and RELOAD


def waits(view, usual, attacks):
    return is_attack(usual) and usual.target.creature and len(view.hand) < 9 and RELOAD


def skips_enhancements(view, usual, attacks):
    return is_attack(usual) and not usual.target.creature and RELOAD


def chases_enhancements(view, usual, attacks):
    useless = [a for a in attacks if not a.target.creature and (a.target.one_use or view.deck_pass > 1)]
    return likeliest(view, [a for a in useless if view.chance(a) > 0.5])


def wastes_boosts(view, usual, attacks):
    return likeliest(view, [a for a in attacks if a.boosts and a.target.points <= 2 and view.chance(a) > 0.5])


def wrong_target(view, usual, attacks):
    points = usual.target.points if is_attack(usual) and not usual.target.dragon else 0
    smaller = [a for a in attacks if len(a.cards) <= a.target.points < points and not a.boosts]
    return likeliest(view, [a for a in smaller if view.chance(a) > 0.5])


def wrong_cards(view, usual, attacks):
    if not (is_attack(usual) and usual.target.points > 2):
        return None
    others = [a for a in attacks if a.target is usual.target and a.boosts == usual.boosts and a != usual]
    return max((a for a in others if view.chance(a) > 0.5), key=lambda a: len(a.cards), default=None)


def discards(view, usual, attacks):
    def kin(give):
        return sum(2 * (c.number == give.card.number) + (c.colour == give.card.colour) for c in view.hand)

    return view.decision != "turn" and max(view.actions(), key=kin)


FLAWS = {
    flaw.__name__: flaw
    for flaw in (
        ends_behind,
        passes_a_win,
        poor_odds,
        small_prizes,
        too_soon,
        full_hand,
        waits,
        skips_enhancements,
        chases_enhancements,
        wastes_boosts,
        wrong_target,
        wrong_cards,
        discards,
    )
}
