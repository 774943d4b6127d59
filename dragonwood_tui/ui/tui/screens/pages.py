"""A screen of things to read, with a tab for each."""

from collections.abc import Callable, Iterable, Mapping

from rich.console import RenderableType
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Static

from dragonwood_tui.ui.tui.screens.base import BaseScreen, button
from dragonwood_tui.ui.tui.widgets.scene import Control


class ScrollingScreen(BaseScreen[None]):
    """A screen with one page that up and down scroll."""

    def do_up(self) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=-4, animate=False)

    def do_down(self) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=4, animate=False)


class Pages(ScrollingScreen):
    AUTO_FOCUS = "#page"

    def __init__(
        self, pages: Mapping[str, Callable[[], RenderableType]], first: int = 0, at_end: bool = False
    ) -> None:
        super().__init__()
        self.pages = list(pages.items())
        self.index = first
        self.at_end = at_end
        self.heading = "" if len(pages) > 1 else self.pages[0][0]
        self.text = Static(markup=False)

    def body(self) -> Iterable[Widget]:
        if not self.heading:
            yield Horizontal(*(button(name, f"tab-{n}") for n, (name, _) in enumerate(self.pages)), id="tabs")
        yield VerticalScroll(self.text, id="page")

    def controls(self) -> list[Control]:
        tabs = [] if self.heading else [("left|right", "page")]
        return [*tabs, ("up", "up"), ("down", "down"), ("back", "back"), ("quit", "quit")]

    def on_mount(self) -> None:
        self.turn_to(self.index)

    def turn_to(self, index: int) -> None:
        self.index = index % len(self.pages)
        self.text.update(self.pages[self.index][1]())
        for number, tab in enumerate(self.query(Button)):
            tab.can_focus = False
            tab.set_class(number == self.index, "current")
        page = self.query_one(VerticalScroll)
        (page.scroll_end if self.at_end else page.scroll_home)(animate=False)

    def do_tab(self, number: str) -> None:
        self.turn_to(int(number))

    def do_left(self) -> None:
        self.turn_to(self.index - 1)

    def do_right(self) -> None:
        self.turn_to(self.index + 1)

    def do_help(self) -> None:
        self.do_back()

    def do_confirm(self) -> None:
        self.do_back()

    do_log = do_discards = do_help
