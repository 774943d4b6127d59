"""New game: who is playing, and the gallery of opponents."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from dragonwood_tui.config.keys import key_for
from dragonwood_tui.play import flows, new_game
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint import gallery
from dragonwood_tui.ui.tui.paint.gallery import Tile
from dragonwood_tui.ui.tui.paint.grid import Grid, fit_exactly
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import GalleryScreen, do_nothing, go_to_table, reporting, run_flow
from dragonwood_tui.ui.tui.screens.forms import NewGameScreen
from dragonwood_tui.ui.tui.widgets import Canvas, Picker, PickerItem, bound
from dragonwood_tui.words import cast, progress

_BOT_NAME_WIDTH = 12


def play_against(screen: BaseScreen[Any], bot: str) -> None:
    """Start the player's usual game against the bot with this name."""
    go_to_table(screen, lambda: new_game.NewGame.against(screen.account, bot).start())


class PlayersScreen(BaseScreen[Any]):
    """A screen with a line of the `people` who play here, on which Tab or a click hands over to another."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "next_player"),
        bound("save_as", "manage_players"),
    ]

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.hold_buttons()  # so that a double click on the menu starts nothing
        self.players = account.players()
        self.people = Canvas(self._paint_people, "people")

    def friendly_choice(self) -> bool | None:
        """Return whether friendly games are chosen, on a screen that offers the choice."""
        return None

    def player_changed(self) -> None:
        """Show what is now kept about whoever is playing."""
        raise NotImplementedError

    def controls(self) -> list[Control]:
        return [("back", "back"), ("help", "help"), ("quit", "quit")]

    def _paint_people(self, grid: Grid) -> None:
        account = self.account
        playing = next((n for n, each in enumerate(self.players) if each.is_called(account.player)), 0)
        more = "portrait" if account.profile.owner else "players" if self.players[1:] else "add a player"
        more = f"{key_for(account.config.keys, 'save_as')} {more}"
        names = [printable(each.name) for each in self.players]
        gallery.paint_people(grid, names, playing, more, friendly=self.friendly_choice())

    def change(self, act: Callable[[], object]) -> None:
        """Change who is playing, or something about them, and show the result."""
        with reporting(self.app, self.account):
            act()
        self.players = self.account.players()
        self.player_changed()
        self.people.repaint()

    def action_next_player(self) -> None:
        if self.players[1:]:
            self.change(partial(flows.next_player, self.account))
        else:
            self.action_manage_players()

    def action_manage_players(self) -> None:
        run_flow(self, self._manage_players)

    async def _manage_players(self, account: Account, ask: flows.Asker) -> None:
        try:
            await flows.manage_players(account, ask)
        finally:
            self.change(do_nothing)

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        for place, player in enumerate(self.players):
            if self.is_active and message.target == gallery.person_target(place):
                self.change(partial(flows.hand_over, self.account, player.name))


class OpponentsScreen(PlayersScreen, GalleryScreen):
    """Shows the opponents. One key or click starts a game against one of them."""

    BINDINGS: ClassVar[list[BindingType]] = [bound("toggle", "toggle_friendly")]

    heading = "New game"
    other_rows = 1

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self._fill_gallery()

    def _fill_gallery(self) -> None:
        levels, self.player = new_game.levels(self.account), self.account.progress()
        self.tiles = [
            Tile(
                own.name,
                own.about,
                partial(play_against, self, bot.name),
                own,
                progress.met_before(self.player.record.get(bot.name)),
                beaten=bot.name in self.player.trophies,
            )
            for bot, own in levels
        ]
        self.tiles += [
            Tile("Own game", "friends, more seats, variants", partial(self._open, NewGameScreen)),
            Tile("Other bots", "from the lab, or your own", partial(self._open, OtherBotsScreen)),
        ]
        suggested = new_game.suggested_opponent(self.account)
        self.selected = next((n for n, (bot, _) in enumerate(levels) if bot.name == suggested), len(levels))

    def body(self) -> Iterable[Widget]:
        yield from (self.people, self.canvas)

    def controls(self) -> list[Control]:
        other = "rated" if self.player.friendly else "friendly"
        return [
            ("play", "confirm"),
            (other, "toggle"),
            ("move", "left", "right", "up", "down"),
            *super().controls(),
        ]

    def friendly_choice(self) -> bool:
        return self.player.friendly

    def player_changed(self) -> None:
        self._fill_gallery()
        self.canvas.repaint()
        self.keybar.repaint()

    def action_toggle_friendly(self) -> None:
        with reporting(self.app, self.account), self.account.editing_player() as player:
            player.friendly = not player.friendly
        self.player = self.account.progress()
        self.people.repaint()
        self.show_flash(
            f"Friendly: {progress.FRIENDLY}." if self.player.friendly else f"Rated: it {progress.RATED}."
        )

    def _open(self, screen: "type[NewGameScreen | OtherBotsScreen]") -> None:
        self.app.push_screen(screen(self.account))


class OtherBotsScreen(BaseScreen[None]):
    """Lists the bots that are not in the gallery, to play against one."""

    heading = "Other bots"
    frame_width = 80

    def body(self) -> Iterable[Widget]:
        entries = [
            PickerItem(
                f" {fit_exactly(bot.name, _BOT_NAME_WIDTH)} ",
                partial(play_against, self, bot.name),
                note=cast.describe(bot),
            )
            for bot in new_game.other_bots(self.account)
        ]
        yield Picker(entries, id="list")
