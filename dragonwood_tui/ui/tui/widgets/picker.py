"""A list to pick from, one line an entry."""

from collections.abc import Mapping

from rich.style import Style
from textual.content import Content
from textual.strip import Strip
from textual.widgets import OptionList
from textual.widgets.option_list import Option


class Picker(OptionList):
    """Its entries map commands to labels. A label is never read as markup."""

    def __init__(self, entries: Mapping[str, str] | None = None, id: str | None = None) -> None:
        super().__init__(id=id, compact=True)
        self.entries: Mapping[str, str] = {}
        self.show(entries or {})

    def show(self, entries: Mapping[str, str]) -> None:
        """Replace the entries. The highlight stays with its entry, unless it was merely at the top."""
        if list(entries.items()) != list(self.entries.items()):
            before, self.entries = self.highlighted_option if self.highlighted else None, entries
            self.set_options(Option(Content(label), command) for command, label in entries.items())
            self.highlighted = (
                self.get_option_index(before.id) if before and before.id and before.id in entries else 0
            )

    def render_line(self, y: int) -> Strip:
        """Textual drops `reverse` from a highlight's style, and nothing else shows without colour."""
        line = super().render_line(y)
        return line.apply_style(Style(reverse=True)) if y + self.scroll_offset.y == self.highlighted else line
