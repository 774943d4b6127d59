"""What the lab's screens share: a frame, and a help page of their own."""

from collections.abc import Sequence
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from dragonwood_tui.config.keys import key_for
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.keybar import key_cap
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.pages import Pages

_EVERYWHERE: list[Control] = [("go back", "back"), ("quit", "quit")]


class LabScreen(BaseScreen[None]):
    """A screen of the lab. Its help is its own `key_help` and `guide`, and not the game table's."""

    frame_width = 96
    key_help: ClassVar[Sequence[Control]] = [("move", "up", "down"), ("choose", "confirm")]
    guide: ClassVar[Sequence[str]] = ()  # paragraphs

    def action_help(self) -> None:
        self.app.push_screen(Pages(self.account, {f"Help: {self.heading.partition(':')[0]}": self._help}))

    def _help(self) -> RenderableType:
        keys = Table(box=None, pad_edge=False, show_header=False)
        for does, *commands in [*self.key_help, *_EVERYWHERE]:
            labels = [
                key_cap(key_for(self.account.config.keys, name))
                for name in commands
                if name in self.account.config.keys
            ]
            if labels:
                keys.add_row(Text(" ".join(labels), "bold"), Text(does))
        paragraphs = ["Or click: rows, buttons and the bottom line all respond.", *self.guide]
        return Group(keys, *(Text(f"\n{paragraph}") for paragraph in paragraphs))
