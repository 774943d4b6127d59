"""What a `command` bot is told, as JSON. docs/protocol.md describes it."""

from typing import Any

from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.attacks import dice_for, need_for
from dragonwood_tui.engine.cards import Card, ForestCard
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import write_move
from dragonwood_tui.engine.view import View

VERSION = 1  # raised only by a change that could break a bot, which new types and fields are not

Json = dict[str, Any]


def hello(params: Json, time_limit: float | None, game_time_limit: float | None) -> Json:
    limits = {"time_limit": time_limit, "game_time_limit": game_time_limit}
    return {"type": "hello", "protocol": VERSION, "params": params, **limits}


def start(view: View) -> Json:
    seed = view.seed % 2**32  # which every language holds exactly
    return {
        "type": "start",
        "seat": view.seat,
        "players": len(view.players),
        "variants": view.variants,
        "seed": seed,
    }


def decide(view: View, history: list[Any]) -> Json:
    actions = view.actions()
    moves = [write_move(view.board, action) for action in actions]
    attempts = [
        _attempt(view, action, move)
        for action, move in zip(actions, moves, strict=True)
        if isinstance(action, Capture)
    ]
    return {"type": "decide", "view": _view(view, history), "actions": moves, "attempts": attempts}


def end(view: View, history: list[Any]) -> Json:
    return {"type": "end", "view": _view(view, history), "scores": view.scores(), "winners": view.winners()}


def event(happened: Event) -> Json:
    return {"kind": happened.kind} | {name: _plain(value) for name, value in happened.fields().items()}


def _attempt(view: View, action: Capture, move: str) -> Json:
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
    same = (
        "seat decision turn current turns_left last_round deck_pass deck_size forest_size ladybugs variants"
    )
    named = "hand discards unseen forest_discards forest_unseen"
    return {
        **{name: getattr(view, name) for name in same.split()},
        **{name: _names(getattr(view, name)) for name in named.split()},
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
    names = "name kind points strike stomp scream dragon text bonuses power one_use"
    return {name: getattr(card, name) for name in names.split()}


def _names(cards: list[Any]) -> list[str]:
    return list(map(repr, cards))


def _plain(value: object) -> object:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Capture):
        return _capture(value)
    return repr(value) if isinstance(value, Card | ForestCard) else value
