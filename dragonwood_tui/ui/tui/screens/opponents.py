"""New game: who is playing, and the gallery of opponents."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from textual.widget import Widget

from dragonwood_tui.config.keys import key_for
from dragonwood_tui.play import flows, new_game
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.tui.paint import gallery
from dragonwood_tui.ui.tui.paint.gallery import Tile
from dragonwood_tui.ui.tui.paint.grid import Grid, fit_exactly
from dragonwood_tui.ui.tui.screens.base import WAYS_OUT, BaseScreen, reporting
from dragonwood_tui.ui.tui.screens.dialogs import GalleryScreen, run_flow
from dragonwood_tui.ui.tui.screens.forms import NewGameScreen
from dragonwood_tui.ui.tui.widgets import Canvas, Picker, PickerItem, bound, fixed_keys
from dragonwood_tui.words import cast, progress
from saves.player import Player

_BOT_NAME_WIDTH = 12


def play_against(account: Account, bot: str) -> Table:
    """Start the player's usual game against the bot with this name."""
    return new_game.NewGame.against(account, bot).start()


class PlayersScreen(BaseScreen[Any]):
    """A screen with a line of the `people` who play here, on which Tab or a click hands over to another."""

    BINDINGS = bound(save_as="manage_players") + fixed_keys(tab="next_player")

    offers_friendly = False  # whether the line ends in the choice between rated and friendly games

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.hold_buttons()  # so that a double click on the menu starts nothing
        self.players = account.players()
        self.people = Canvas(self._paint_people, "people")

    @property
    def player(self) -> Player:
        """The progress of whoever is playing."""
        return next((each for each in self.players if each.is_called(self.account.player)), self.players[0])

    def _paint_people(self, grid: Grid) -> None:
        account, player = self.account, self.player
        more = "portrait" if account.profile.owner else "players" if self.players[1:] else "add a player"
        more = f"{key_for(account.config.keys, 'save_as')} {more}"
        names = [printable(each.name) for each in self.players]
        friendly = player.friendly if self.offers_friendly else None
        gallery.paint_people(grid, names, self.players.index(player), more, friendly=friendly)

    def catch_up(self) -> None:
        self.players = self.account.players()
        self.show_player()
        self.repaint()

    def show_player(self) -> None:
        """Take in what is now kept about whoever is playing."""
        raise NotImplementedError

    def action_hand_over(self, place: int) -> None:
        self.perform(flows.hand_over, self.account, self.players[place % len(self.players)].name)
        self.catch_up()

    def action_next_player(self) -> None:
        if self.players[1:]:
            self.action_hand_over(self.players.index(self.player) + 1)
        else:
            self.action_manage_players()

    def action_manage_players(self) -> None:
        run_flow(self, flows.manage_players)


class OpponentsScreen(PlayersScreen, GalleryScreen):
    """Shows the opponents. One key or click starts a game against one of them."""

    BINDINGS = bound(toggle="toggle_friendly")

    heading = "New game"
    other_rows = 1
    offers_friendly = True
    suggested: str | None = ""  # the bot that was last selected for the player

    def show_player(self) -> None:
        account, levels = self.account, new_game.levels(self.account)
        self.tiles = [
            Tile(
                own.name,
                own.about,
                partial(play_against, account, bot.name),
                own,
                progress.met_before(self.player.record.get(bot.name)),
                beaten=bot.name in self.player.trophies,
            )
            for bot, own in levels
        ]
        self.tiles += [
            Tile("Own game", "friends, more seats, variants", partial(NewGameScreen, account)),
            Tile("Other bots", "from the lab, or your own", partial(OtherBotsScreen, account)),
        ]
        if (suggested := new_game.suggested_opponent(account)) != self.suggested:
            self.suggested, names = suggested, [bot.name for bot, _ in levels]
            self.selected = names.index(suggested) if suggested in names else len(levels)

    def body(self) -> Iterable[Widget]:
        yield from (self.people, self.canvas)

    def controls(self) -> list[Control]:
        other = "rated" if self.player.friendly else "friendly"
        return [("play", "confirm"), (other, "toggle"), ("move", "left", "right", "up", "down"), *WAYS_OUT]

    def action_toggle_friendly(self) -> None:
        with reporting(self.app, self.account), self.account.editing_player() as player:
            player.friendly = not player.friendly
        self.catch_up()
        about = f"Friendly: {progress.FRIENDLY}." if self.player.friendly else "Rated: it moves your rating."
        self.show_flash(about)


class OtherBotsScreen(BaseScreen[None]):
    """Lists the bots that are not in the gallery, to play against one."""

    heading = "Other bots"
    frame_width = 80

    def body(self) -> Iterable[Widget]:
        entries = [
            PickerItem(
                f" {fit_exactly(bot.name, _BOT_NAME_WIDTH)} ",
                partial(play_against, self.account, bot.name),
                note=cast.describe(bot),
            )
            for bot in new_game.other_bots(self.account)
        ]
        yield Picker(entries, id="list")
