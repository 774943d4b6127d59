"""Replays a save step by step, saying what each move was and why a bot made it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

from ai.coach.facts import differ
from ai.factory import heuristic, rule_bot
from ai.network.rating import rate, sensible
from ai.players.slips import blunders, slip
from ai.rules.bot import trace
from ai.rules.wording import describe_rule
from ai.specs import STAND_IN, BotSpec, built_in
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move, written
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.support.text import listed, percent
from dragonwood_tui.words.cards import give_up
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.narration import mover_name
from saves.record import Record

_FROM_THE_HAND = {"good draws", "hand left", "groups kept", "next attack"}  # terms that hint at hidden cards
_AT_RANDOM = "It picked this at random."
_WHAT_RULES_DO = {
    "never": "ruled out another move",
    "keep": "kept another card",
    "prefer": "tipped the balance",
}


@dataclass(frozen=True)
class ReplayStep:
    """The table just before a move, or after the last one."""

    view: View
    events: list[Event]  # so far
    action: Action | None  # None at the end, and when it is secret
    caption: str  # who made the move, and what it was
    reason: str = ""  # why a bot made it, in a player's words
    work_out_score: Callable[[], str] | None = None

    @cached_property
    def score(self) -> str:
        """How a bot scored the move, for its author. The bot must think again, so this waits until needed."""
        return written(self.work_out_score()) if self.work_out_score else ""


def replay_steps(record: Record, *, reveal: bool, own_seat: int = SPECTATOR) -> Iterator[ReplayStep]:
    """A game's steps. With `reveal` each shows the hand of the seat to move; otherwise only `own_seat`'s."""
    game, names = record.before(0).game, shown_names(record)
    for index, move in enumerate(record.moves):
        view, action = game.view(game.actor), read_move(game.board, move)
        watcher = view.seat if reveal else own_seat
        seen = watcher == view.seat
        named = written(_name_move(view, action, secret=not seen and view.decision == "pass"))
        bot = built_in()[STAND_IN] if index in record.stand_in_moves else record.seats[view.seat].bot
        reason, score = "", None
        if bot and not record.by_person(index):
            reason = written(why_played(bot, view, action, reveal=reveal))
            score = None if reason else partial(_score, bot, view, action, reveal=reveal)
        caption = f"{mover_name(record, names, index)}: {named}."
        yield ReplayStep(
            game.view(watcher), game.events(watcher), action if seen else None, caption, reason, score
        )
        game.play(action)
    last = (
        "The game is over." if record.over else "The game has got this far. Hands stay hidden until it ends."
    )
    yield ReplayStep(game.view(own_seat), game.events(own_seat), None, last)


def _name_move(view: View, action: Action, *, secret: bool = False) -> str:
    """A move in words. With `secret`, a card that is given up is not named."""
    if isinstance(action, Capture):
        return f"{action} at {percent(view.chance(action))}"
    return give_up(view, action.card, secret=secret) if isinstance(action, Give) else "Reload"


def why_played(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    """Why a bot made a move, or "" if it simply scored it best.

    Without `reveal`, it says nothing that depends on the bot's hand.
    """
    if bot.yardstick or bot.code:
        return bot.about if bot.yardstick else ""
    if not reveal:
        return ""
    if bot.weights and blunders(view, bot.weights[len(view.players)]["blunder"]):
        return _AT_RANDOM
    if slipped := slip(view, bot.slips):
        move, reason = slipped
        if move == action:
            return reason
    return _by_its_rules(bot, view, action) if bot.rules else ""


def _by_its_rules(bot: BotSpec, view: View, action: Action) -> str:
    traced = trace(rule_bot(bot, len(view.players)), view)
    if traced.action != action or not traced.mattered:
        return ""
    number = traced.decided_by or traced.mattered[0]
    rule, others = bot.rules[number - 1], [str(each) for each in traced.mattered if each != number]
    text = f"Rule {number} {_WHAT_RULES_DO.get(rule.kind, 'decided')}: {describe_rule(rule, bot.params)}"
    return f"{text} {'Rules' if others[1:] else 'Rule'} {listed(others)} mattered too." if others else text


def _score(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    if not bot.weights:
        return ""
    if bot.uses_network:
        return _by_the_network(bot, view, action) if reveal else "It plays by the network."
    if isinstance(action, Give) and not reveal:
        return ""
    return _by_its_weights(bot, view, action, reveal=reveal)


def _by_the_network(bot: BotSpec, view: View, action: Action) -> str:
    """The network's winning chance for a move, beside that of the best other move."""
    rated = rate(view, sensible(view, action))
    own = next(each for each in rated if each.action == action)
    text = f"The network gave it a {own.chance:.1%} chance to win"
    if (other := next((each for each in rated if differ(each.action, action)), None)) is None:
        return f"{text}."
    text += f", and {other.chance:.1%} with {_name_move(view, other.action)}."
    return f"{text} Search overruled it." if bot.playouts and other.worth > own.worth else text


def _by_its_weights(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    """A move's score, term by term, beside that of the best other move."""
    ranked = heuristic(bot, len(view.players)).rank(view)
    own = next((each for each in ranked if each.action == action), None)
    if own is None:  # a rule may pick a move that the weights do not consider
        return "" if bot.rules else _AT_RANDOM
    if not reveal:
        public = {name: value for name, value in own.terms.items() if name not in _FROM_THE_HAND}
        return f"Public terms of its score: {_terms(public)}."
    text = f"Score {own.score:.2f} = {_terms(own.terms)}."
    if (other := next((each for each in ranked if each is not own), None)) is None:
        return text
    return f"{text} {'Next:' if own is ranked[0] else 'It passed over'} {other.action} ({other.score:.2f})."


def _terms(terms: Mapping[str, float]) -> str:
    shown = [f"{name} {value:+.2f}" for name, value in terms.items() if abs(value) >= 0.005]
    return ", ".join(shown) or "nothing"
