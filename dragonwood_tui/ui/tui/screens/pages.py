"""A screen of things to read, with a tab for each."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from rich.console import RenderableType
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.engine.cards import Deck
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.widgets import ActionButton, bound, fixed_keys
from dragonwood_tui.words import pages

_LINES_PER_STEP = 4
_ALL_PAGES = 10_000  # more than any text has


class ScrollingScreen(BaseScreen[None]):
    """A screen with one page of `text`, which the keys scroll wherever the focus is."""

    BINDINGS = bound(up=f"scroll_by({-_LINES_PER_STEP})", down=f"scroll_by({_LINES_PER_STEP})")
    BINDINGS += fixed_keys(pageup="turn_page(-1)", pagedown="turn_page(1)")
    BINDINGS += fixed_keys(home=f"turn_page({-_ALL_PAGES})", end=f"turn_page({_ALL_PAGES})")

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.text = Static(markup=False)
        self.page = VerticalScroll(self.text, id="page", can_focus=False)

    def action_scroll_by(self, lines: int) -> None:
        self.page.scroll_relative(y=lines, animate=False)

    def action_turn_page(self, pages: int) -> None:
        self.action_scroll_by(pages * self.page.size.height)


class Pages(ScrollingScreen):
    """Named pages of text, with tabs if there are several. With `at_end`, each opens scrolled to its end."""

    BINDINGS = bound(
        left="turn(-1)", right="turn(1)", help="back", log="back", discards="back", confirm="back"
    )

    frame_width, frame_height = 100, 40

    def __init__(
        self,
        account: Account,
        pages: Mapping[str, Callable[[], RenderableType]],
        first: int = 0,
        *,
        at_end: bool = False,
    ) -> None:
        super().__init__(account)
        self.pages = list(pages.items())
        self.index = first
        self.at_end = at_end
        self.heading = "" if len(pages) > 1 else self.pages[0][0]
        self.tabs = [ActionButton(name, partial(self.turn_to, n)) for n, name in enumerate(pages)]

    def body(self) -> Iterable[Widget]:
        if not self.heading:
            for tab in self.tabs:
                tab.can_focus = False
            yield Horizontal(*self.tabs, id="tabs", classes="squeezes")
        yield self.page

    def controls(self) -> list[Control]:
        tabs = [] if self.heading else [("page", "left", "right")]
        return [*tabs, ("up", "up"), ("down", "down"), ("back", "back"), ("quit", "quit")]

    def on_mount(self) -> None:
        self.turn_to(self.index)

    def turn_to(self, index: int) -> None:
        """Show the page with this index, wrapping round at the ends."""
        self.index = index % len(self.pages)
        self.text.update(self.pages[self.index][1]())
        for number, tab in enumerate(self.tabs):
            tab.set_class(number == self.index, "current")
        (self.page.scroll_end if self.at_end else self.page.scroll_home)(animate=False)

    def action_turn(self, step: int) -> None:
        self.turn_to(self.index + step)


def help_screen(account: Account, first: str = "Keys", deck: Deck | None = None, *, narrow: bool) -> Pages:
    """Build the help, open at the tab named `first`. It shows the `deck` in play, or else the config's."""
    tabs: dict[str, Callable[[], RenderableType]] = {
        "Keys": partial(pages.keys_page, account.config.keys, hosted="bell" in account.settings),
        "Rules": lambda: pages.markdown_page("rules"),
        "Cards": partial(pages.cards_page, deck or account.config.deck, narrow=narrow),
    }
    return Pages(account, tabs, list(tabs).index(first))
