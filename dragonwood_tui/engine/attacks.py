# Compiled by mypyc.
"""Which attacks are legal, what they roll and what they need."""

from typing import Final

from mypy_extensions import i64

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.board import Board, Player, Rules
from dragonwood_tui.engine.cards import BOLT, BUNNY, POTION, SPELL, ForestCard, spell_out
from dragonwood_tui.engine.dice import chance
from dragonwood_tui.engine.errors import CardNotAvailable, InvalidAttack
from dragonwood_tui.engine.hand import MAX_DICE, count, forms, subsets

PATTERNS: Final = ("numbers in a row", "the same number", "the same colour", "3 in a row, one colour")
SPELL_DICE: Final = 2
SPELL_NEED: Final = 6


def dice_for(kind: i64, cards: i64, boosts: i64) -> i64:
    """How many dice an attack with this many cards rolls."""
    if kind == SPELL:
        return SPELL_DICE
    if boosts & POTION:
        cards += 1
    if boosts & BUNNY:
        cards += 1
    return cards


def need_for(rules: Rules, player: Player, target: ForestCard, kind: i64, boosts: i64) -> i64:
    """Return the total that the dice must reach, after the player's bonuses."""
    if kind == SPELL:
        return SPELL_NEED
    if not target.creature:
        return target.value(kind)
    need = target.value(kind) - player.bonus(kind)
    return need - rules.deck.surge if boosts & BOLT else need


def may_reroll(player: Player, target: ForestCard, kind: i64) -> bool:
    """Whether the player's Lucky Mushroom allows a re-roll in this attack."""
    return player.rerolls and target.creature and kind != SPELL


def chance_for(rules: Rules, player: Player, target: ForestCard, kind: i64, cards: i64, boosts: i64) -> float:
    """Return the chance that an attack with this many cards succeeds. Legality is not checked."""
    need = need_for(rules, player, target, kind, boosts)
    return chance(dice_for(kind, cards, boosts), need, reroll=may_reroll(player, target, kind))


def wounds_for(kind: i64) -> i64:
    """Return how many cards a failed attack of this kind costs."""
    return 2 if kind == SPELL else 1


def objection(rules: Rules, target: ForestCard, kind: i64, boosts: i64) -> str:
    """Why no cards could make this attack, or "" if some could."""
    if kind == SPELL:
        if not rules.dragon_spell:
            return "The Dragon Spell is a variant that is off in this game."
        if not target.dragon:
            return "The Dragon Spell works only on a dragon."
        if boosts:
            return "No enhancement helps the Dragon Spell."
    if boosts and not target.creature:
        return "No enhancement helps to capture an enhancement."
    return ""


def check(board: Board, player: Player, hand: i64, action: Capture) -> None:
    """Raise `IllegalAction`, with the reason, if this player may not make this attempt."""
    target, kind, cards, boosts = action.target, action.kind, action.mask, action.boosts
    if not _in_landscape(board, target):
        raise CardNotAvailable(f"{target} is not in the Landscape.")
    if cards & ~hand:
        raise CardNotAvailable(f"You do not hold {spell_out(cards & ~hand)}.")
    if boosts & ~player.boosts:
        raise CardNotAvailable(f"You do not have the {board.rules.deck.boosts(boosts & ~player.boosts)[0]}.")
    if not 0 <= kind <= SPELL:
        raise InvalidAttack("There is no such attack.")
    if boosts or kind == SPELL:
        reason = objection(board.rules, target, kind, boosts)
        if reason:
            raise InvalidAttack(reason)
    if not cards and not boosts & POTION:
        raise InvalidAttack("An attack needs at least one card.")
    if not forms(cards, kind, wild=boosts & POTION != 0):
        raise InvalidAttack(
            f"{spell_out(cards)} is not a {action.attack.title()}: that takes {PATTERNS[kind]}."
        )
    dice = dice_for(kind, count(cards), boosts)
    if dice > MAX_DICE:
        raise InvalidAttack(f"That would roll {dice} dice, and there are only {MAX_DICE}. Take a card out.")


def _in_landscape(board: Board, target: ForestCard) -> bool:
    for card in board.landscape:  # noqa: SIM110 (compiled, this is faster than `in` or `any`)
        if card is target:
            return True
    return False


def groups(hand: i64, kind: i64, boosts: i64) -> list[int]:
    """List, as masks, every set of cards from this hand that makes the attack."""
    wild = boosts & POTION != 0
    return [
        cards
        for cards in subsets(hand)
        if forms(cards, kind, wild=wild) and dice_for(kind, count(cards), boosts) <= MAX_DICE
    ]
