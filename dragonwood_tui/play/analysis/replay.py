"""Replays a save as a series of frames, each just before a move, with that move explained."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from ai.coach.facts import differ
from ai.factory import heuristic, rule_bot
from ai.network.rating import rate, sensible
from ai.players.heuristic import blunders
from ai.players.slips import slip
from ai.rules.bot import trace
from ai.rules.wording import describe_rule
from ai.specs import STAND_IN, BotSpec, built_in
from dragonwood_tui.engine.actions import Action, Give
from dragonwood_tui.engine.events import Event
from dragonwood_tui.engine.notation import read_move, written
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.words import replay as captions
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.narration import mover_name
from saves.record import Record

_FROM_THE_HAND = {"good draws", "hand left", "groups kept", "next attack"}  # terms that hint at hidden cards


@dataclass(frozen=True)
class Frame:
    """The table just before a move, or after the last one."""

    view: View
    events: list[Event]  # so far
    action: Action | None  # None at the end, and when it is secret
    caption: str  # who made the move, and what it was
    reason: str = ""  # why a bot made it, in a player's words
    score: Callable[[], str] | None = None  # works out `figures`

    @cached_property
    def figures(self) -> str:
        """How a bot scored the move, for its author. The bot must think again, so this waits until needed."""
        return self.score() if self.score else ""


def frames(record: Record, *, reveal: bool, own_seat: int = SPECTATOR) -> Iterator[Frame]:
    """A game's frames. With `reveal` each shows the hand of the seat to move; otherwise only `own_seat`'s."""
    game, names = record.before(0).game, shown_names(record)
    for index, move in enumerate(record.moves):
        view, action = game.view(game.actor), read_move(game.board, move)
        watcher = view.seat if reveal else own_seat
        seen = watcher == view.seat
        named = written(captions.name_move(view, action, secret=not seen and view.decision == "pass"))
        bot = built_in()[STAND_IN] if index in record.stand_in_moves else record.seats[view.seat].bot
        reason, score = "", None
        if bot and not record.by_person(index):
            reason = why_played(bot, view, action, reveal=reveal)
            score = None if reason else partial(_figures, bot, view, action, reveal=reveal)
        caption = f"{mover_name(record, names, index)}: {named}."
        yield Frame(
            game.view(watcher),
            game.events(watcher),
            action if seen else None,
            caption,
            written(reason),
            score,
        )
        game.play(action)
    yield Frame(game.view(own_seat), game.events(own_seat), None, captions.last_caption(over=record.over))


def why_played(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    """Why a bot made a move, or "" if it simply scored it best.

    Without `reveal`, it says nothing that depends on the bot's hand.
    """
    if bot.yardstick or bot.code:
        return bot.about if bot.yardstick else ""
    if not reveal:
        return ""
    if bot.weights and blunders(view, bot.weights[len(view.players)]["blunder"]):
        return captions.AT_RANDOM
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
    rule, others = bot.rules[number - 1], [each for each in traced.mattered if each != number]
    return captions.credit_rule(number, rule.kind, describe_rule(rule, bot.params), others)


def _figures(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    if not bot.weights:
        return ""
    if bot.uses_network:
        return written(_by_the_network(bot, view, action) if reveal else captions.BY_THE_NETWORK)
    if isinstance(action, Give) and not reveal:
        return ""
    return written(_by_its_weights(bot, view, action, reveal=reveal))


def _by_the_network(bot: BotSpec, view: View, action: Action) -> str:
    rated = rate(view, sensible(view, action))
    own = next(each for each in rated if each.action == action)
    other = next((each for each in rated if differ(each.action, action)), None)
    if other is None:
        return captions.describe_network_choice(view, own.chance, None)
    overruled = bot.playouts > 0 and other.worth > own.worth
    return captions.describe_network_choice(
        view, own.chance, (other.action, other.chance), overruled=overruled
    )


def _by_its_weights(bot: BotSpec, view: View, action: Action, *, reveal: bool) -> str:
    ranked = heuristic(bot, len(view.players)).rank(view)
    own = next((each for each in ranked if each.action == action), None)
    if own is None:  # a rule may pick a move that the weights do not consider
        return "" if bot.rules else captions.AT_RANDOM
    if not reveal:
        return captions.describe_public_terms(
            {name: value for name, value in own.terms.items() if name not in _FROM_THE_HAND}
        )
    other = next(((each.action, each.score) for each in ranked if each is not own), None)
    return captions.describe_score(own.score, own.terms, other, was_best=own is ranked[0])
