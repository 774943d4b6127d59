"""A list to pick from, one line an entry."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.binding import BindingType
from textual.content import Content
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from dragonwood_tui.ui.tui.bindings import bound


class PickerItem(NamedTuple):
    """One line of a `Picker`, and the function to call when it is picked."""

    label: str  # never read as markup
    act: Callable[[], object]
    id: str = ""  # the highlight stays with this when the entries change
    note: str = ""  # follows the label, in a fainter colour


class Picker(OptionList):
    """A list whose entries each run an action. The screen calls it when an entry is picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        bound("up", "cursor_up"),
        bound("down", "cursor_down"),
        bound("confirm", "select"),
    ]

    def __init__(self, entries: Sequence[PickerItem] = (), id: str | None = None) -> None:
        super().__init__(id=id, compact=True)
        self.entries: Sequence[PickerItem] = ()
        self.show(entries)

    def show(self, entries: Sequence[PickerItem]) -> None:
        """Replace the entries. The highlight stays with its entry, unless it was merely at the top."""
        before, self.entries = self.entries, entries
        if [(each.label, each.note) for each in entries] != [(each.label, each.note) for each in before]:
            held = before[self.highlighted] if self.highlighted else None
            self.set_options(
                Option(Content.assemble(each.label, (each.note, "$text-muted"))) for each in entries
            )
            names = [entry.id or entry.label for entry in entries]
            name = held and (held.id or held.label)
            self.highlighted = names.index(name) if name in names else 0

    def render_line(self, y: int) -> Strip:
        """Draw the highlighted line in reverse, so that it shows without colour.

        This cannot go in the stylesheet, since Textual drops `reverse` from a highlight's style.
        """
        line = super().render_line(y)
        if y + self.scroll_offset.y != self.highlighted:
            return line
        lit = Style(color=self.app.current_theme.primary, reverse=True)
        return Strip(Segment.apply_style(line, post_style=lit), line.cell_length)
