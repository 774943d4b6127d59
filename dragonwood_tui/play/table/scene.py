"""Everything that one picture of the table shows. A game and a replay each fill one in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ai.coach import aiming
from ai.coach.facts import Odds
from dragonwood_tui.config.keys import Keymap, key_for
from dragonwood_tui.engine.actions import Action, Capture, Give
from dragonwood_tui.engine.cards import Card, ForestCard
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.selection import Item, Selection, hand_row
from dragonwood_tui.words.cast import Character
from dragonwood_tui.words.narration import Line

Control = tuple[str, ...]  # a word, and the names in `[keys]` of the commands that it stands for
Mark = Literal["played", "better", "best"]  # the label on a move's cards
_NOTABLE_RISE = 0.05  # in a chance


@dataclass(frozen=True)
class Remark:
    """Text shown in place of the prompt until the selection changes. Without text, it only recolours it."""

    text: str
    tone: str = "gold"


@dataclass
class Scene:
    """What one picture of the table shows. Front ends draw it, and work out nothing for themselves."""

    view: View
    names: list[str]
    keys: Keymap
    sort: str
    log: list[Line]
    first_new: int = 0
    banner: str = ""  # whose decision it is
    standing: str = ""  # "Rated", "Rated, helped" or "Friendly"; a game of bots has none
    occasion: str = ""  # what is special about this game, in a word or two
    urgent: bool = False  # whether the decision is the viewer's
    notes: dict[int, str] = field(default_factory=dict)  # by seat, like "away"
    over: bool = False
    characters: Mapping[int, Character | str] = field(default_factory=dict)  # by seat; or people's portraits
    open_hands: dict[int, int] = field(default_factory=dict)  # other people's cards, by seat
    offer: str = ""  # another player's request, such as for a rematch
    marked: ForestCard | None = None  # the Landscape card to highlight
    marked_moves: dict[Mark, Action] = field(default_factory=dict)
    fresh: tuple[Card, ...] = ()  # just drawn
    selection: Selection | None = None
    prompt: str = ""
    tone: str = "text"
    aside: str = ""  # under the prompt: what else there is to try, or to hope for
    percentages: bool = True
    teaching: bool = False  # whether the prompt says more than that it is your turn
    warning: str = ""
    curtain: str = "Hands are hidden."  # shown in place of a hand
    buttons: list[tuple[Do, str]] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)  # the table's key bar, the most useful first
    urgent_controls: list[Control] = field(default_factory=list)  # these lead every screen's key bar
    after_the_game: list[str] = field(default_factory=list)  # lines to show under the result
    latest_talk: list[str] = field(default_factory=list)  # for a screen that has no log

    @property
    def reader(self) -> int:
        """The seat that the log is for: the viewer, or with no hand on show, whoever is to move."""
        return self.view.board.actor if self.view.seat == SPECTATOR else self.view.seat

    def key(self, command: str) -> str:
        """The name of the player's key for a command."""
        return key_for(self.keys, command)

    @cached_property
    def items(self) -> list[Item]:
        """The cards and one-use enhancements in the hand's row."""
        if self.selection:
            return self.selection.items
        return hand_row(self.view, self.sort, with_boosts=True) if self.view.seat != SPECTATOR else []

    def odds_on(self, target: ForestCard) -> Odds | None:
        """The attack whose chance a Landscape card shows, if it shows one. A marked move comes first."""
        if self.view.seat == SPECTATOR or self.over:
            return None
        for move in self.marked_moves.values():
            if isinstance(move, Capture) and move.target is target:
                return Odds(move.kind, len(move.cards), move.boosts, self.view.chance(move))
        if self.selection:
            return self.selection.odds_on(target)
        return aiming.aim(self.view, self.view.held, target)

    def is_raised(self, target: ForestCard, odds: Odds) -> bool:
        """Whether a card shows these odds only because of the cards that were just drawn."""
        view, fresh = self.view, sum(card.bit for card in self.fresh)
        if not fresh or odds != aiming.aim(view, view.held, target):
            return False
        return odds.chance - aiming.aimed_chance(view, view.held & ~fresh, target) >= _NOTABLE_RISE

    def marks_on(self, card: Item) -> list[Mark]:
        """The labels of the marked moves that aim at this card, play it or give it up."""
        return [mark for mark, move in self.marked_moves.items() if _involves(move, card)]


def _involves(move: Action, card: Item) -> bool:
    if isinstance(move, Capture):
        return card is move.target or card in move.cards or bool(getattr(card, "boost", 0) & move.boosts)
    return isinstance(move, Give) and move.card is card
