"""Everything that one picture of the table shows. A game and a replay each fill one in."""

from dataclasses import dataclass, field

from dragonwood_tui.config.keys import Keymap, label
from dragonwood_tui.engine.cards import Card, ForestCard
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.commands import Do
from dragonwood_tui.play.selection import Selection
from dragonwood_tui.words.narration import Line

Control = tuple[str, ...]  # a word, and the names in `[keys]` of the commands that it stands for


@dataclass
class Scene:
    view: View
    names: list[str]
    keys: Keymap
    sort: str
    log: list[Line]
    first_new: int = 0
    banner: str = ""  # whose decision it is
    urgent: bool = False  # whether that is the viewer's
    notes: dict[int, str] = field(default_factory=dict)  # by seat, like "away"
    roll: Attacked | None = None
    tumble: tuple[int, ...] = ()  # the faces to show in place of the roll's, while it lasts
    marked: ForestCard | None = None
    chances: dict[tuple[int, int], float] = field(default_factory=dict)  # by card index and attack
    fresh: tuple[Card, ...] = ()  # just drawn
    selection: Selection | None = None
    prompt: str = ""
    tone: str = "text"
    warning: str = ""
    curtain: str = "Hands are hidden."  # shown in place of a hand
    buttons: list[tuple[Do, str]] = field(default_factory=list)

    def key(self, command: str) -> str:
        return label(self.keys[command][0])
