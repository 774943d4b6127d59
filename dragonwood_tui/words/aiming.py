"""Helps a person to an attack: the best one, what it needs, and what to say before a bad one."""

from dragonwood_tui.engine import attacks, scoring
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import SPELL, ForestCard
from dragonwood_tui.engine.dice import FACES
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent


def kinds(view: View) -> range:
    return range(SPELL + view.board.rules.dragon_spell)


def best_of_kind(view: View, target: ForestCard, kind: int, boosts: int = 0) -> Capture | None:
    """The likeliest attack of one kind, with no more cards than that chance takes."""
    if attacks.objection(view.board.rules, target, kind, boosts):
        return None
    tries = [
        Capture(target, kind, cards, boosts) for cards in sorted(attacks.groups(view.held, kind, boosts))
    ]
    return max(tries, key=lambda attack: _merit(view, attack), default=None)


def best_attack(view: View, target: ForestCard, boosts: int = 0) -> Capture | None:
    tries = [attack for kind in kinds(view) if (attack := best_of_kind(view, target, kind, boosts))]
    return max(tries, key=lambda attack: _merit(view, attack), default=None)


def _merit(view: View, attack: Capture) -> tuple[float, int]:
    """Among hopeless attacks, the one worth showing is the one whose best roll comes nearest."""
    if chance := view.chance(attack):
        return chance, -count(attack.mask)
    dice, need = needs(view, attack)
    return 0.0, dice * max(FACES) - need


def needs(view: View, attack: Capture) -> tuple[int, int]:
    """How many dice it rolls, and what they must total."""
    me, kind, boosts = view.players[view.seat], attack.kind, attack.boosts
    need = attacks.need_for(view.board.rules, me, attack.target, kind, boosts)
    return attacks.dice_for(kind, count(attack.mask), boosts), max(1, need)


def dice_in_words(dice: int) -> str:
    return "1 die" if dice == 1 else f"{dice} dice"


def in_words(view: View, attack: Capture) -> str:
    dice, need = needs(view, attack)
    return f"{attack}: {need}+ on {dice_in_words(dice)}, {percent(view.chance(attack))}."


def refusal(view: View, attack: Capture) -> str:
    """Why the rules forbid this attack, or ""."""
    try:
        view.chance(attack)
    except IllegalAction as error:
        return str(error)
    return ""


def way_out(view: View, attack: Capture) -> Capture | None:
    """For a refused attack: the same cards as another kind, or else the best legal attack on the target."""
    same_cards = [Capture(attack.target, kind, attack.mask, attack.boosts) for kind in kinds(view)]
    legal = [other for other in same_cards if not refusal(view, other)]
    if legal:
        return max(legal, key=view.chance)
    boosts = attack.boosts & view.players[view.seat].boosts
    return (
        best_of_kind(view, attack.target, attack.kind, boosts)
        or best_attack(view, attack.target, boosts)
        or best_attack(view, attack.target)
    )


def warning(view: View, attack: Capture) -> str:
    """A reason to ask before making a legal attack, or ""."""
    if view.chance(attack) == 0:
        return f"This attack cannot succeed, and will cost you a wound. {in_words(view, attack)}"
    if scoring.ends_game(view.board, attack.target) and not scoring.wins_with(
        view.board, view.seat, attack.target
    ):
        return f"Catching the {attack.target} ends the game at once, and you would lose it."
    return ""
