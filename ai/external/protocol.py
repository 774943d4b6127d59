"""What a `command` bot is told, as JSON. docs/bots.md describes it."""

from typing import Any

import msgspec

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import dice_for, need_for
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.events import Attacked, Event
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import View

VERSION = 1  # raised only for a change that could break a bot; new types and fields cannot

Json = dict[str, Any]

# The attributes that are sent under their own names.
_VIEW_FIELDS = (
    *("seat", "decision", "turn", "current", "turns_left", "last_round"),
    *("deck_pass", "deck_size", "forest_size", "ladybugs", "variants"),
)
_VIEW_CARD_LISTS = ("hand", "discards", "unseen", "forest_discards", "forest_unseen")
_FOREST_CARD_FIELDS = (
    *("name", "kind", "points", "strike", "stomp", "scream"),
    *("dragon", "text", "bonuses", "power", "one_use"),
)


def hello(params: Json, time_limit: float, game_time_limit: float) -> Json:
    """Build the first message that a program gets. An infinite limit is written as null."""
    limits = {"time_limit": time_limit, "game_time_limit": game_time_limit}
    return {"type": "hello", "protocol": VERSION, "params": params, **limits}


def start(view: View) -> Json:
    """Build the message that begins a game."""
    seed = view.seed % 2**32  # small enough for any language to hold exactly
    return {
        "type": "start",
        "seat": view.seat,
        "players": len(view.players),
        "variants": view.variants,
        "seed": seed,
    }


def decide(view: View, history: list[Any]) -> Json:
    """Build the message that asks for an action. `history` holds every `event` so far."""
    actions = view.actions()
    moves = [write_move(view.board, action) for action in actions]
    attempts = [
        _attempt(view, action, move)
        for action, move in zip(actions, moves, strict=True)
        if isinstance(action, Capture)
    ]
    return {"type": "decide", "view": _view(view, history), "actions": moves, "attempts": attempts}


def end(view: View, history: list[Any]) -> Json:
    """Build the message that ends a game."""
    return {"type": "end", "view": _view(view, history), "scores": view.scores(), "winners": view.winners()}


def event(happened: Event) -> msgspec.Raw:
    """Describe one event for a view's history. It is encoded now, since it will be sent many times."""
    fields = {"kind": happened.kind, **msgspec.structs.asdict(happened)}
    if isinstance(happened, Attacked):
        fields["action"] = _capture(happened.action)
    return msgspec.Raw(msgspec.json.encode(fields, enc_hook=repr))  # a card is sent as its name


def _attempt(view: View, action: Capture, move: str) -> Json:
    """Describe a capture that the bot may try, with its odds."""
    board = view.board
    return {
        "action": move,
        "place": board.slot_of(action.target) + 1,
        **_capture(action),
        "dice": dice_for(action.kind, len(action.cards), action.boosts),
        "need": need_for(board.rules, board.players[view.seat], action.target, action.kind, action.boosts),
        "chance": view.chance(action),
    }


def _capture(action: Capture) -> Json:
    return {
        "target": action.target.name,
        "attack": action.attack,
        "cards": _names(action.cards),
        "using": action.using,
    }


def _view(view: View, history: list[Any]) -> Json:
    return {
        **{name: getattr(view, name) for name in _VIEW_FIELDS},
        **{name: _names(getattr(view, name)) for name in _VIEW_CARD_LISTS},
        "landscape": [
            {"place": view.board.slot_of(card) + 1, **_forest_card(card)} for card in view.landscape
        ],
        "players": [
            {
                "points": player.points,
                "creatures": player.creatures,
                "score": score,
                "hand_size": player.hand_size,
                "bonuses": player.bonuses,
                "rerolls": player.rerolls,
                "captured": _names(view.captured(seat)),
                "known": _names(view.known(seat)),
            }
            for seat, (player, score) in enumerate(zip(view.players, view.scores(), strict=True))
        ],
        "history": history,
    }


def _forest_card(card: ForestCard) -> Json:
    return {name: getattr(card, name) for name in _FOREST_CARD_FIELDS}


def _names(cards: list[Any]) -> list[str]:
    return list(map(repr, cards))
