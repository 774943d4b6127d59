# Compiled by mypyc.
"""Packs views, events and actions into plain data, to send to another process.

The fields are listed by hand for speed: a user's bot is sent a view for each of its moves.
"""

from collections.abc import Callable
from typing import Any, Final

from msgspec import msgpack

from dragonwood_tui.engine import events as ev
from dragonwood_tui.engine.actions import RELOAD, Action, Capture, Give
from dragonwood_tui.engine.board import Board, Player, Rules
from dragonwood_tui.engine.cards import CARDS, STANDARD_DECK, Card, Deck, ForestCard, deck_with
from dragonwood_tui.engine.view import View

Packed = tuple[Any, ...]


def pack_rules(rules: Rules) -> Packed:
    """Pack the rules. The deck's figures are included only if it is not the standard deck."""
    return rules.players, rules.variants, None if rules.deck is STANDARD_DECK else rules.deck.figures


def unpack_rules(data: Packed) -> Rules:
    """Rebuild the rules from `pack_rules`."""
    players, variants, figures = data
    return Rules(players, variants, deck_with(figures) if figures else STANDARD_DECK)


def pack(view: View) -> Packed:
    """Pack a view with its rules, but without its history."""
    return pack_rules(view.board.rules), pack_position(view)


def unpack(data: Packed) -> View:
    """Rebuild a view from `pack`."""
    return unpack_position(unpack_rules(data[0]), data[1])


def pack_position(view: View) -> Packed:
    """Pack the parts of a view that change during a game, except its history."""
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
    """Rebuild a view from `pack_position`, under these rules."""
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
        (p.boosts, p.rerolls, p.breaks_ties, p.shown, p.blown, p.missed, p.attempts, p.hits),
    )


def _unpack_player(data: Packed) -> Player:
    p = Player()
    p.hand_size, p.points, p.creatures, p.won, p.strike_bonus, p.stomp_bonus, p.scream_bonus = data[0]
    p.boosts, p.rerolls, p.breaks_ties, p.shown, p.blown, p.missed, p.attempts, p.hits = data[1]
    return p


def pack_action(action: Action) -> list[int]:
    """Pack an action: four numbers for a Capture, one for a Give, and none for a Reload."""
    if isinstance(action, Capture):
        return [action.target.index, action.kind, action.mask, action.boosts]
    return [action.card.index] if isinstance(action, Give) else []


def unpack_action(deck: Deck, data: list[int]) -> Action:
    """Rebuild an action from `pack_action`."""
    if len(data) > 1:
        target, kind, cards, boosts = data
        return Capture(deck.cards[target], kind, cards, boosts)
    return Give(CARDS[data[0]]) if data else RELOAD


def _pack_field(field: Card | ForestCard | Capture) -> object:
    return pack_action(field) if isinstance(field, Capture) else field.index


pack_events: Final[Callable[[ev.Events], bytes]] = msgpack.Encoder(enc_hook=_pack_field).encode


def events_unpacker(deck: Deck) -> Callable[[bytes], ev.Events]:
    """Return the function that rebuilds events from `pack_events`, in a game with this deck."""

    def unpack_field(kind: object, data: Any) -> object:
        if kind is Capture:
            return unpack_action(deck, data)
        return CARDS[data] if kind is Card else deck.cards[data]

    return msgpack.Decoder(ev.Events, dec_hook=unpack_field).decode
