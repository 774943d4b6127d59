"""Everything that one picture of the table shows. A game and a replay each fill one in."""

from dataclasses import dataclass, field
from functools import cached_property

from ai.coach import aiming
from dragonwood_tui.config.keys import Keymap, key_for
from dragonwood_tui.engine.board import MAX_PLAYERS
from dragonwood_tui.engine.cards import SPELL, Card, ForestCard
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.selection import Item, Selection, hand_row
from dragonwood_tui.words.narration import Line, News

Control = tuple[str, ...]  # a word, and the names in `[keys]` of the commands that it stands for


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
    urgent: bool = False  # whether the decision is the viewer's
    notes: dict[int, str] = field(default_factory=dict)  # by seat, like "away"
    over: bool = False
    faces: list[str] = field(default_factory=lambda: [""] * MAX_PLAYERS)
    open_hands: dict[int, int] = field(default_factory=dict)  # other people's cards, by seat
    rolls: list[Attacked] = field(default_factory=list)
    moment: News | None = None  # stays on the table for a round
    offer: str = ""  # another player's request, such as for a rematch
    marked: ForestCard | None = None  # the Landscape card to highlight
    fresh: tuple[Card, ...] = ()  # just drawn
    selection: Selection | None = None
    replayed: bool = False  # the selection is a move already made
    prompt: str = ""
    tone: str = "text"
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

    @cached_property
    def chances(self) -> dict[tuple[int, int], float]:
        """The viewer's best chance, by a Landscape card's index and the kind of attack.

        During a discard, they are the chances that would be left.
        """
        view, hand = self.view, self._hand
        if hand is None:
            return {}
        return {
            (target.index, kind): aiming.best_chance(view, hand, target, kind)
            for target in view.landscape
            for kind in range(SPELL)
        }

    def best_odds(self, target: ForestCard) -> tuple[int, float]:
        """The viewer's likeliest kind of attack on a card, and its chance, which is 0 if none is shown."""
        return (0, 0.0) if self._hand is None else aiming.best_odds(self.view, self._hand, target)

    @property
    def _hand(self) -> int | None:
        """The cards that the chances are for, or None if no chances are shown."""
        if self.view.seat == SPECTATOR or self.over:
            return None
        if self.selection and self.selection.giving:
            return self.view.held & ~self.selection.cards
        return self.view.held
