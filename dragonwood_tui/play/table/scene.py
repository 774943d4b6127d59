"""Everything that one picture of the table shows. A game and a replay each fill one in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ai.coach import aiming
from dragonwood_tui.config.keys import Keymap, key_for
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.cards import SPELL, Card, ForestCard
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR, View
from dragonwood_tui.play.table.commands import Do
from dragonwood_tui.play.table.selection import Item, Selection, hand_row
from dragonwood_tui.words.cast import Character
from dragonwood_tui.words.narration import Line, News

Control = tuple[str, ...]  # a word, and the names in `[keys]` of the commands that it stands for
Mark = Literal["played", "better", "best"]  # the label on a move's cards


@dataclass(frozen=True)
class Remark:
    """Text shown in place of the prompt until the selection changes. Without text, it only recolours it."""

    text: str
    tone: str = "gold"


@dataclass(frozen=True)
class Chances:
    """The viewer's chances on one Landscape card."""

    by_kind: tuple[float, ...] = (0.0,) * SPELL  # the best with each kind of attack
    boosted: float = 0.0  # the best with one-use enhancements, if that is better
    boosts: tuple[ForestCard, ...] = ()  # the enhancements that it takes

    @property
    def best(self) -> float:
        """The best of `by_kind`."""
        return max(self.by_kind)

    @property
    def best_kind(self) -> int:
        """The kind of attack that has the best chance."""
        return self.by_kind.index(self.best)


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
    occasion: str = ""  # what is special about this game, in a word or two
    urgent: bool = False  # whether the decision is the viewer's
    notes: dict[int, str] = field(default_factory=dict)  # by seat, like "away"
    over: bool = False
    characters: dict[int, Character] = field(default_factory=dict)  # by seat
    open_hands: dict[int, int] = field(default_factory=dict)  # other people's cards, by seat
    rolls: list[Attacked] = field(default_factory=list)
    news: News | None = None  # stays on the table for a round
    offer: str = ""  # another player's request, such as for a rematch
    marked: ForestCard | None = None  # the Landscape card to highlight
    marked_moves: dict[Mark, Action] = field(default_factory=dict)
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
    def chances(self) -> dict[ForestCard, Chances]:
        """The viewer's chances on each Landscape card.

        During a discard they are those that would be left, and if cards were picked before a target, theirs.
        """
        return {target: self._chances_on(target) for target in self.view.landscape}

    def _chances_on(self, target: ForestCard) -> Chances:
        view, selection = self.view, self.selection
        if view.seat == SPECTATOR or self.over:
            return Chances()
        if selection and selection.picked_first:
            attacks = [selection.picked_attack(target, kind) for kind in aiming.kinds(view)]
            return Chances(tuple(view.chance(attack) if attack else 0.0 for attack in attacks))
        hand = view.held & ~selection.cards if selection and selection.giving else view.held
        by_kind = tuple(aiming.best_chance(view, hand, target, kind) for kind in aiming.kinds(view))
        if view.players[view.seat].boosts and (odds := aiming.boosted_odds(view, hand, target)):
            return Chances(by_kind, odds.chance, tuple(view.board.rules.deck.boosts(odds.boosts)))
        return Chances(by_kind)
