# Compiled by mypyc.
"""A view, its events and an action as plain data, for another process.

Every field is spelt out, because a user's bot is sent a view for each of its moves.
"""

from typing import Any

from dragonwood_tui.engine import events as ev
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.board import Board, Player, Rules
from dragonwood_tui.engine.cards import CARDS, STANDARD_DECK, Deck, deck_with
from dragonwood_tui.engine.view import View

Packed = tuple[Any, ...]


def pack_rules(rules: Rules) -> Packed:
    return rules.players, rules.variants, None if rules.deck is STANDARD_DECK else rules.deck.figures


def unpack_rules(data: Packed) -> Rules:
    players, variants, figures = data
    return Rules(players, variants, deck_with(figures) if figures else STANDARD_DECK)


def pack(view: View) -> Packed:
    """A view without its history."""
    return pack_rules(view.board.rules), pack_position(view)


def unpack(data: Packed) -> View:
    return unpack_position(unpack_rules(data[0]), data[1])


def pack_position(view: View) -> Packed:
    b = view.board
    return (
        (view.seat, view.seed, view.held, view.given),
        (b.forest_left, b.forest_discards, b.returned, b.dragons_left, b.deck_left, b.deck_pass, b.discards),
        (b.ladybugs_out, b.kept, b.current, b.actor, b.decision, b.wounds, b.turn, b.step, b.turns_left),
        [_pack_player(player) for player in b.players],
        [card.index for card in b.landscape],
        b.slots.copy(),
    )


def unpack_position(rules: Rules, data: Packed) -> View:
    own, piles, progress, players, landscape, slots = data
    b = Board(rules)
    b.forest_left, b.forest_discards, b.returned, b.dragons_left, b.deck_left, b.deck_pass, b.discards = piles
    b.ladybugs_out, b.kept, b.current, b.actor, b.decision, b.wounds, b.turn, b.step, b.turns_left = progress
    b.players = [_unpack_player(player) for player in players]
    b.landscape, b.slots = [rules.deck.cards[index] for index in landscape], list(slots)
    view = View(b, 0, 0)
    view.seat, view.seed, view.held, view.given = own
    return view


def _pack_player(p: Player) -> Packed:
    return (
        (p.hand_size, p.points, p.creatures, p.won, p.strike_bonus, p.stomp_bonus, p.scream_bonus),
        (p.boosts, p.rerolls, p.breaks_ties, p.shown, p.blown, p.attempts, p.hits),
    )


def _unpack_player(data: Packed) -> Player:
    p = Player()
    p.hand_size, p.points, p.creatures, p.won, p.strike_bonus, p.stomp_bonus, p.scream_bonus = data[0]
    p.boosts, p.rerolls, p.breaks_ties, p.shown, p.blown, p.attempts, p.hits = data[1]
    return p


def pack_action(action: Action) -> list[int]:
    if isinstance(action, Capture):
        return [action.target.index, action.kind, action.mask, action.boosts]
    return [action.card.index] if isinstance(action, Give) else []


def unpack_action(deck: Deck, data: list[int]) -> Action:
    if len(data) > 1:
        return Capture(deck.cards[data[0]], data[1], data[2], data[3])
    return Give(CARDS[data[0]]) if data else RELOAD


def pack_event(e: ev.Event) -> Packed:
    if isinstance(e, ev.Drew):
        return e.kind, e.seat, e.count, e.ladybugs, [card.index for card in e.cards]
    if isinstance(e, ev.Attacked):
        return e.kind, e.seat, pack_action(e.action), e.dice, e.rerolled, e.bonus, e.value, e.chance, e.hit
    if isinstance(e, ev.Discarded):
        return e.kind, e.seat, e.card.index, e.wound
    if isinstance(e, ev.Passed):
        return e.kind, e.seat, e.receiver, None if e.card is None else int(e.card.index)
    if isinstance(e, (ev.Dealt, ev.Swept)):
        return e.kind, e.card.index
    return (e.kind, e.by_dragons) if isinstance(e, ev.Ended) else (e.kind,)


def unpack_event(deck: Deck, data: Packed) -> ev.Event:
    kind: str = data[0]
    if kind == "drew":
        return ev.Drew(data[1], data[2], data[3], tuple([CARDS[index] for index in data[4]]))
    if kind == "attacked":
        action = unpack_action(deck, data[2])
        assert isinstance(action, Capture)
        return ev.Attacked(data[1], action, data[3], data[4], data[5], data[6], data[7], data[8])
    if kind == "discarded":
        return ev.Discarded(data[1], CARDS[data[2]], data[3])
    if kind == "passed":
        return ev.Passed(data[1], data[2], None if data[3] is None else CARDS[data[3]])
    if kind == "dealt":
        return ev.Dealt(deck.cards[data[1]])
    if kind == "swept":
        return ev.Swept(deck.cards[data[1]])
    if kind == "ended":
        return ev.Ended(data[1])
    return ev.Reshuffled() if kind == "reshuffled" else ev.LastRound()
