"""What the Tournament screens share: help of their own, lists with headings, and a way to wait for work."""

from collections.abc import Awaitable, Mapping, Sequence
from typing import ClassVar, TypeVar

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.specs import BotSpec
from dragonwood_tui.config.keys import key_for
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.keybar import key_cap
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Dialogs
from dragonwood_tui.ui.tui.screens.pages import Pages
from dragonwood_tui.ui.tui.widgets import PickerItem
from dragonwood_tui.words import cast

T = TypeVar("T")
MUTED = "$text-muted"


class LabScreen(BaseScreen[None]):
    """A screen of the Tournament menu. Its help is its own `key_help` and `guide`, and not the table's."""

    frame_width: ClassVar[int | None] = 96
    key_help: ClassVar[Sequence[Control]] = [("move", "up", "down"), ("choose", "confirm")]
    guide: ClassVar[Sequence[str]] = ()  # paragraphs

    @property
    def ask(self) -> Dialogs:
        """The dialogs, for use in whatever this screen performs."""
        return Dialogs(self.app, self.account)

    async def saying(self, doing: str, work: Awaitable[T]) -> T:
        """Wait for some work, while the key line says what it is `doing`."""
        self.show_flash(f"{doing}…")
        try:
            return await work
        finally:
            self.show_flash("")

    def action_help(self) -> None:
        self.app.push_screen(Pages(self.account, {f"Help: {self.heading.partition(':')[0]}": self._help}))

    def _help(self) -> RenderableType:
        keys = self.account.config.keys | self.own_keys
        table = Table(box=None, pad_edge=False, show_header=False)
        for does, *commands in [*self.key_help, ("go back", "back")]:
            if labels := [key_cap(key_for(keys, name)) for name in commands if name in keys]:
                table.add_row(Text(" ".join(labels), "bold"), Text(does))
        paragraphs = ["Or click: rows, buttons and the bottom line all respond.", *self.guide]
        return Group(table, *(Text(f"\n{paragraph}") for paragraph in paragraphs))


def describe(bot: BotSpec) -> str:
    """Describe a bot, with a warning if it searches and so is slow."""
    return f"Slow. {cast.describe(bot)}" if bot.playouts else cast.describe(bot)


def in_sections(sections: Mapping[str, Sequence[PickerItem]]) -> list[PickerItem]:
    """List each section that has entries, under its heading if it has one, with a blank line between."""
    items: list[PickerItem] = []
    for heading, entries in sections.items():
        if heading and entries:
            items += [PickerItem("", None)] if items else []
            items.append(PickerItem("", None, note=f" {heading}"))
        items += entries
    return items
