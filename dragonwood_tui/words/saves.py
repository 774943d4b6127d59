"""A saved game in brief, for choosing among saves. It gives no hidden card away."""

from collections.abc import Sequence
from dataclasses import dataclass

from dragonwood_tui.engine.board import LANDSCAPE_SIZE
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.support.text import plural
from dragonwood_tui.words import position
from dragonwood_tui.words.cast import shown_names
from saves.record import Record


@dataclass(frozen=True)
class Preview:
    """How a game stands, a line for each player, and some cards to know it by."""

    headline: str
    players: Sequence[str] = ()
    cards_heading: str = ""
    cards: Sequence[ForestCard] = ()


def preview_of(record: Record) -> Preview:
    """Preview a game as a spectator sees it: with its Landscape or, once over, the winner's best catches."""
    view, names, outcome = record.game.view(SPECTATOR), shown_names(record), record.outcome()
    players = [
        f"{names[seat]}: {plural(outcome.seats[seat].score, 'point')}, {view.players[seat].creatures} caught"
        for seat in outcome.ranking
    ]
    if record.over:
        winner = outcome.ranking[0]
        caught = {card.name: card for card in view.captured(winner) if card.creature}
        best = sorted(caught.values(), key=lambda card: -card.points)[:LANDSCAPE_SIZE]
        return Preview(position.verdict(record, names), players, f"Caught by {names[winner]}", best)
    board = view.board
    left = "the last round" if view.last_round else f"{plural(board.dragons_left, 'dragon')} left"
    landscape = [card for _, card in position.in_table_order(view)]
    return Preview(
        f"Turn {board.turn + 1}, {left}. Next: {names[board.actor]}.", players, "Landscape", landscape
    )
