"""The first screen."""

from collections.abc import Iterable

from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import Ask
from dragonwood_tui.ui.tui.screens.forms import NewGameScreen, SettingsScreen
from dragonwood_tui.ui.tui.screens.load import LoadScreen
from dragonwood_tui.ui.tui.screens.standings import open_standings
from dragonwood_tui.ui.tui.widgets.picker import Picker
from dragonwood_tui.ui.tui.widgets.scene import Control
from dragonwood_tui.words.lessons import guided_game

TREES = r"""
     /\        /\/\  _/^\_                /\          /\
    /  \  /\  /    \/  o  >~~~      /\   /  \   /\   /  \
    /  \ /  \ \/\/\/  /vv          /  \  /  \  /  \  /  \
____/_.._\_||_____~(__)_____________||__/_.._\__||__/_.._\___"""
_TITLE = """\
█▀▀▄ █▀▀▄ ▄▀▀▄ ▄▀▀▀ ▄▀▀▄ █▄  █ █   █ ▄▀▀▄ ▄▀▀▄ █▀▀▄
█  █ █▄▄▀ █▄▄█ █ ▀█ █  █ █ ▀▄█ █ █ █ █  █ █  █ █  █
█▄▄▀ █  █ █  █ ▀▄▄▀ ▀▄▄▀ █   █ ▀▄▀▄▀ ▀▄▄▀ ▀▄▄▀ █▄▄▀"""
_CREDIT = "Dragonwood is by Darren Kisgen, published by Gamewright. This is unofficial."


class MenuScreen(BaseScreen[None]):
    def __init__(self) -> None:
        super().__init__()
        self.picker = Picker(id="entries")
        self.banner = Static(id="title")

    def body(self) -> Iterable[Widget]:
        yield Vertical(
            Static(Content(TREES), id="trees"),
            self.banner,
            self.picker,
            Static(_CREDIT, id="credit"),
            id="front",
        )

    def controls(self) -> list[Control]:
        return [("up|down", "move"), ("confirm", "choose"), ("help", "help"), ("quit", "quit")]

    def entries(self) -> dict[str, tuple[str, str]]:
        account = self.app.account
        entries = {
            "new": ("New game", "against bots, or friends at this keyboard"),
            "load": ("Load", "resume, review or replay a save"),
            "learn": ("Learn", "a guided game, the rules and the cards"),
            "record": ("Your record", "against each bot"),
            "standings": ("Standings", "the results of a bot tournament"),
            "settings": ("Settings", "theme, speed and more"),
            "quit": ("Quit", ""),
        }
        with self.app.reporting():
            if latest := account.latest():
                about = (
                    " ".join(latest.describe().split()) if latest.summary else f"{latest.label} is damaged"
                )
                return {"continue": ("Continue", about), **entries}
        return entries

    def on_screen_resume(self) -> None:
        entries = self.entries().items()
        self.picker.show({id: f" {name:13}{about}" for id, (name, about) in entries})
        self.banner.update("\nD R A G O N W O O D\n" if self.app.account.ui.ascii else _TITLE)

    def do_back(self) -> None:
        """There is nothing behind the menu, and Esc never quits."""

    def do_continue(self) -> None:
        with self.app.reporting():
            if latest := self.app.account.latest():
                self.app.open_save(latest.path)

    def do_new(self) -> None:
        self.app.push_screen(NewGameScreen())

    def do_load(self) -> None:
        self.app.push_screen(LoadScreen())

    def do_settings(self) -> None:
        self.app.push_screen(SettingsScreen())

    def do_record(self) -> None:
        self.app.show_help("Your record")

    def do_learn(self) -> None:
        def chosen(answer: str | None) -> None:
            if answer == "guided":
                self.app.start_game(guided_game(self.app.account.player))
            elif answer:
                self.app.show_help(answer)

        ways = {"guided": "Play a guided first game", "Rules": "Read the rules", "Cards": "See all the cards"}
        self.app.push_screen(Ask("How would you like to learn?", {**ways, "Keys": "See the keys"}), chosen)

    def do_standings(self) -> None:
        open_standings(self.app, self.app.account.config.tournament.out)
