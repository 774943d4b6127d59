"""New game: the gallery of opponents."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.widget import Widget

from dragonwood_tui.config.keys import AIMS
from dragonwood_tui.play import new_game
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.bindings import bound
from dragonwood_tui.ui.tui.paint import gallery
from dragonwood_tui.ui.tui.paint.gallery import Tile
from dragonwood_tui.ui.tui.paint.grid import Grid, fit_exactly
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import go_to_table
from dragonwood_tui.ui.tui.screens.forms import NewGameScreen
from dragonwood_tui.ui.tui.widgets import FRAME_TRIM, Canvas, Picker, PickerItem
from dragonwood_tui.words import cast, prompts

_LIST_ROWS = 26  # the most that the gallery takes as a list
_BOT_NAME_WIDTH = 12


def play_against(screen: BaseScreen[None], bot: str) -> None:
    """Start the player's usual game against the bot with this name."""
    go_to_table(screen, lambda: new_game.NewGame.against(screen.account, bot).start())


class OpponentsScreen(BaseScreen[None]):
    """Shows the opponents. One key or click starts a game against one of them."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(gallery.click_target(index), f"pick({index})") for index in range(9)),
        *(bound(name, f"pick({index})") for index, name in enumerate(AIMS)),
        bound("left", "step(-1)"),
        bound("right", "step(1)"),
        bound("up", "change_row(-1)"),
        bound("down", "change_row(1)"),
        bound("confirm", "confirm"),
    ]

    heading = "New game: choose an opponent"
    frame_width = 113

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.hold_buttons()  # so that a double click on the menu starts no game
        self.canvas = Canvas(self._paint, "gallery")
        levels, results = new_game.levels(account), account.profile.record()
        self.tiles = [
            Tile(
                own.name,
                own.about,
                partial(play_against, self, bot.name),
                own,
                prompts.met_before(results.get(bot.name)),
            )
            for bot, own in levels
        ]
        self.tiles += [
            Tile("Your own game", "friends, more seats, variants", partial(self._open, NewGameScreen)),
            Tile("Other bots", "from the lab, or your own", partial(self._open, OtherBotsScreen)),
        ]
        suggested = new_game.suggested_opponent(account)
        self.selected = next((n for n, (bot, _) in enumerate(levels) if bot.name == suggested), len(levels))

    def body(self) -> Iterable[Widget]:
        yield self.canvas

    def controls(self) -> list[Control]:
        return [("play", "confirm"), ("move", "left", "right", "up", "down"), *super().controls()[2:]]

    def _open(self, screen: "type[NewGameScreen | OtherBotsScreen]") -> None:
        self.app.push_screen(screen(self.account))

    def _paint(self, grid: Grid) -> None:
        gallery.paint_gallery(grid, self.tiles, self.selected)

    def on_mount(self) -> None:
        self.on_resize()  # before the first layout, so that the frame does not jump

    def on_resize(self, event: events.Resize | None = None) -> None:
        """Fit the frame to the largest portraits that the window has room for."""
        room = Size(self.app.size.width - FRAME_TRIM.width, self.app.size.height - 1 - FRAME_TRIM.height)
        portrait = gallery.portrait_size(room)
        size = gallery.tiled_size(portrait) if portrait else Size(room.width, _LIST_ROWS)
        self.canvas.styles.height = min(size.height + 1, room.height)
        self.query_one("#frame").styles.max_width = size.width + FRAME_TRIM.width + 2

    def _select(self, index: int) -> None:
        self.selected = index % len(self.tiles)
        self.canvas.repaint()

    def action_step(self, step: int) -> None:
        self._select(self.selected + step)

    def action_change_row(self, step: int) -> None:
        """Select the tile below (1) or above (-1). In a list, and past the last row, that is the next one."""
        index = self.selected + step * gallery.COLUMNS
        in_tiles = gallery.portrait_size(self.canvas.size) and self.selected < 2 * gallery.COLUMNS
        self._select(index if in_tiles and 0 <= index < 2 * gallery.COLUMNS else self.selected + step)

    def action_pick(self, index: int) -> None:
        if index < len(self.tiles):
            self._select(index)
            self.action_confirm()

    def action_confirm(self) -> None:
        self.tiles[self.selected].act()

    async def on_canvas_clicked(self, message: Canvas.Clicked) -> None:
        targets = [gallery.click_target(index) for index in range(len(self.tiles))]
        if self.is_active and message.target in targets and message.time >= self.safe_at:
            self.action_pick(targets.index(str(message.target)))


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
