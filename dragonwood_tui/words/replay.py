"""A save as a series of frames, each just before a move, with that move explained."""

from collections.abc import Iterator
from dataclasses import dataclass

from ai.factory import heuristic
from ai.specs import STAND_IN, BotSpec, built_in
from dragonwood_tui.engine.actions import Action, Give
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.words import hints
from dragonwood_tui.words.cards import Voice
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.narration import maker
from saves.record import Record

_FROM_THE_HAND = {"good draws", "hand left", "groups kept", "next attack"}  # terms that hint at hidden cards


@dataclass(frozen=True)
class Frame:
    view: View
    events: list[Event]  # so far
    action: Action | None  # None at the end, and when it is secret
    text: str


def frames(record: Record, reveal: bool, voice: Voice) -> Iterator[Frame]:
    """With `reveal`, each frame is seen by the seat about to move. Otherwise only what is public shows."""
    game, names = record.before(0).game, shown_names(record)
    for number, move in enumerate(record.moves, 1):
        own, action = game.view(game.actor), read_move(game.board, move)
        seat, watcher = record.seats[own.seat], own.seat if reveal else SPECTATOR
        secret = not reveal and own.decision == "pass"
        named = voice(hints.name_move(own, action, secret))
        text = f"Move {number}, {maker(record, names, number - 1)}: {named}."
        bot = built_in()[STAND_IN] if number - 1 in record.stand_in_moves else seat.bot
        if bot and not record.by_person(number - 1):
            text += f" {voice(_why(bot, own, action, reveal))}"
        yield Frame(game.view(watcher), game.events(watcher), action if reveal else None, text.strip())
        game.play(action)
    ending = (
        "The game is over." if record.over else "The game has got this far. Hands stay hidden until it ends."
    )
    yield Frame(game.view(SPECTATOR), game.events(SPECTATOR), None, ending)


def _why(bot: BotSpec, view: View, action: Action, reveal: bool) -> str:
    if reason := hints.why_played(bot, view, action, reveal):
        return reason
    if not bot.weights:
        return bot.about if bot.yardstick else ""
    if not reveal and isinstance(action, Give):
        return ""
    ranked = heuristic(bot, len(view.players)).rank(view)
    option = next((option for option in ranked if option.action == action), None)
    if option is None:
        return "It picked this at random."
    shown = {name: value for name, value in option.terms.items() if reveal or name not in _FROM_THE_HAND}
    terms = (
        ", ".join(f"{name} {value:+.2f}" for name, value in shown.items() if abs(value) >= 0.005) or "nothing"
    )
    if not reveal:
        return f"Public terms of its score: {terms}."
    text = f"Score {option.score:.2f} = {terms}."
    if option is not ranked[0]:
        return f"{text} It passed over {ranked[0].action} ({ranked[0].score:.2f})."
    return f"{text} Next: {ranked[1].action} ({ranked[1].score:.2f})." if ranked[1:] else text
