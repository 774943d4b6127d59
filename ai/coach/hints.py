"""The coach's hint: the search bot's choice, with a reason."""

from typing import Any

from ai.factory import heuristic
from ai.network.search import candidates, race
from ai.players.groups import improvers
from ai.players.heuristic import HeuristicBot
from ai.specs import built_in
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import ATTACKS, SPELL, spell_out
from dragonwood_tui.engine.hand import MAX_DICE, count, group_size, largest_group
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.scoring import ends_game, wins_with
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.text import percent, plural

PLAYOUTS = 4000 if COMPILED else 400


def adviser(view: View) -> HeuristicBot:
    return heuristic(built_in()["tuned"], len(view.players))


def hint(packed: tuple[Any, ...]) -> tuple[str, str]:
    """For a packed view: the move to make, in notation, and one sentence on why."""
    view = packing.unpack(packed)
    bot = adviser(view)
    (best, chance), *others = race(view, candidates(bot, view), bot, PLAYOUTS, view.rng())
    runner_up = f"next best: {name_move(view, others[0][0])}" if others else "nothing else is worth a try"
    sentence = (
        f"{name_move(view, best)}, {_reason(view, best)} (you win about {percent(chance)}); {runner_up}."
    )
    return write_move(view.board, best), sentence


def name_move(view: View, action: Action, secret: bool = False) -> str:
    """A move in words. With `secret`, no card of the hand is named."""
    if isinstance(action, Capture):
        return f"attack {action.target}" if secret else f"{action} at {percent(view.chance(action))}"
    if isinstance(action, Give):
        return f"{'Pass' if view.decision == 'pass' else 'Discard'} {'a card' if secret else action.card}"
    return "Reload"


def _reason(view: View, action: Action) -> str:
    if isinstance(action, Capture):
        target = action.target
        if ends_game(view.board, target) and wins_with(view.board, view.seat, target):
            return "as it wins the game"
        if target.creature:
            return f"as the cards are well spent on {plural(target.points, 'point')}"
        return f"as {target.text} will repay the cards"
    hand = view.held & ~action.card.bit if isinstance(action, Give) else view.held
    kind = max(range(SPELL), key=lambda kind: (group_size(hand, kind), kind == 1))
    size, attack = group_size(hand, kind), ATTACKS[kind].title()
    if isinstance(action, Give):
        kept = f", and you keep the {attack} {spell_out(largest_group(hand, kind))}" if size > 1 else ""
        return f"as it adds least to your hand{kept}"
    drawable = view.drawable()
    outs = 0
    for kind in range(SPELL):
        if hand and group_size(hand, kind) < MAX_DICE:
            outs |= improvers(hand, kind, group_size(hand, kind)) & drawable
    if not outs:
        return "as no attack is worth its cards yet"
    share = percent(int(count(outs)) / int(count(drawable)))
    return f"as no attack is worth its cards yet and {share} of draws add a die"
