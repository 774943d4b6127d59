"""A guest's full-screen app: the local one, with a lobby and talk."""

from functools import partial

from textual import events

from dragonwood_tui.config.keys import AIMS, PHRASES, key_for
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.table.commands import BY_NAME, NOTHING, Do, Menu, Reply, Show
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount, Room
from dragonwood_tui.ssh.lobby.hosted_controller import HostedController
from dragonwood_tui.ssh.lobby.hosted_table import HostedTable
from dragonwood_tui.ssh.views.lobby_screen import GuestMenu, LobbyScreen
from dragonwood_tui.ssh.views.lobbying import NONE_WAITING, first_table
from dragonwood_tui.ssh.views.talk_line import TalkLine
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.keybar import paint_keybar
from dragonwood_tui.ui.tui.screens.base import BaseScreen, do_nothing
from dragonwood_tui.ui.tui.screens.dialogs import behind_dialogs, choose
from dragonwood_tui.ui.tui.screens.forms import Form
from dragonwood_tui.ui.tui.screens.menu import MenuScreen
from dragonwood_tui.ui.tui.screens.table import InGameScreen, TableScreen
from dragonwood_tui.ui.tui.widgets import Act, bound

_MISSED_LINES = 4  # of a stand-in's moves, in the dialog that tells of them


class GuestApp(DragonwoodApp):
    """The full-screen app of one guest. It adds the lobby and talk to the local app."""

    BINDINGS = bound(talk="talk", next_table="next_table", **{name: f"phrase({name!r})" for name in PHRASES})
    BINDINGS += bound(enter_line="enter_line", clear_line="clear_line")  # for clicks on the key line

    account: GuestAccount

    def on_load(self) -> None:
        self.line = TalkLine(self.account.config.keys, self.account.lobby.limits.talk_length)

    def menu(self) -> MenuScreen:
        return GuestMenu(self.account)

    def controller_for(self, table: Table) -> Controller:
        if not isinstance(table, HostedTable):
            return super().controller_for(table)
        controller = HostedController(table, self.account)
        controller.way_to_next = f"{controller.key(Do.NEXT_TABLE)} goes there."
        if self.terminal:
            controller.ring, controller.set_title = self.terminal.ring, self.terminal.set_title
        if controller.played_for_me:
            heading, *moves = controller.played_for_me
            earlier = ["..."] if moves[_MISSED_LINES:] else []
            text = "\n".join([heading, *earlier, *moves[-_MISSED_LINES:]])
            controller.pending_reply = Menu(text, {NOTHING: "OK", Do.LOG: "Read the log"})
        return controller

    def open_first_screen(self) -> None:
        """Open a game that waits for the guest, or their latest, or else the lobby."""
        if table := first_table(self.account):
            self.sit_at(table)
        else:
            self.show_lobby()

    def action_next_table(self) -> None:
        """From the lobby, go to the first game that waits for the guest."""
        if table := self.account.next_table():
            self.sit_at(table)
        else:
            self.flash(NONE_WAITING)

    def show_lobby(self) -> None:
        """Leave any table, and show the lobby with the main menu behind it."""
        with self.batch_update():
            self.release_table()
            self.show_menu()
            self.push_screen(LobbyScreen(self.account))

    def follow(self, reply: Reply | None) -> None:
        if reply is Show.TALK:
            self.action_talk()
        elif reply is Show.MAIN_MENU and isinstance(self.controller, HostedController):
            self.show_lobby()
        else:
            super().follow(reply)

    # Talk

    def audience(self) -> tuple[Room, str] | None:
        """Return the room that typing goes to and this guest's name there, or None if there is no talk."""
        if isinstance(self.controller, HostedController):
            return self.controller.table, self.controller.name
        in_lobby = isinstance(behind_dialogs(self), LobbyScreen)
        return (self.account.lobby, self.account.player) if in_lobby else None

    @property
    def shows_talk(self) -> bool:
        """Whether the screen on top is one where talk appears."""
        on_top = self.screen if self.screen_stack else None
        return isinstance(on_top, InGameScreen | LobbyScreen) and self.audience() is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("talk", "phrase", "next_table") or self.audience() is not None

    def flash(self, text: str) -> None:
        """Show a message on the key line or, with none, the talk line as it now is."""
        if self.screen_stack and isinstance(self.screen, BaseScreen):
            self.screen.show_flash(text)
            self.screen.keybar.repaint()

    def _say(self, text: str) -> bool:
        """Send a message, or show why it cannot be sent. Returns whether it went."""
        try:
            if audience := self.audience():
                self.account.say(*audience, text)
        except BadInput as error:
            self.flash(str(error))
            return False
        return True

    def action_talk(self) -> None:
        """Offer the ready-made phrases."""
        keys = self.account.config.keys
        phrases: dict[Act, str] = {
            partial(self._say, words): f"{key_for(keys, name)}  {words}" for name, words in PHRASES.items()
        }
        if screen := behind_dialogs(self):
            choose(screen, "Just type to talk, or pick a phrase.", {do_nothing: "Back", **phrases})

    def action_phrase(self, name: str) -> None:
        """Send one of the ready-made phrases."""
        self._say(PHRASES[name])

    def action_clear_line(self) -> None:
        self.line.clear()
        self.flash("")

    async def action_enter_line(self) -> None:
        """Play the key that is on the line, or else say the line. A message that is refused stays there."""
        if command := self._line_plays():
            self.action_clear_line()
            key = self.account.config.keys[command][0]
            await super().on_event(events_of(key)[0] if len(key) == 1 else events.Key(key, None))
        elif self._say(self.line.text):
            self.line.shorten_to("")
            self.flash("")

    def _line_plays(self) -> str:
        """Return the command that Enter would give for the line, or "" if it would say it."""
        command, controller = self.line.command, self.controller
        if not command:
            return ""
        if isinstance(controller, HostedController) and isinstance(self.screen, InGameScreen):
            if command in AIMS and isinstance(self.screen, TableScreen):
                if controller.is_aiming_at(AIMS.index(command)):
                    return "confirm" if "confirm" in self.account.config.keys else ""
                return command if controller.can_aim_at(AIMS.index(command)) else ""
            if command in BY_NAME:
                return command if controller.works(BY_NAME[command]) else ""
        return command if any(each.binding.id == command for each in self.active_bindings.values()) else ""

    def paint_key_line(self, grid: Grid, controls: list[Control], flash: str) -> None:
        """Paint the key line, which is also the line for talking wherever there is talk."""
        if flash or not self.audience():
            paint_keybar(grid, controls, self.account.config.keys, flash)
        elif self.line.text:
            command = self._line_plays()
            words = {name: word for word, *names in controls for name in names} | dict.fromkeys(AIMS, "aim")
            word = "attack" if command == "confirm" and self.line.command in AIMS else words.get(command)
            self.line.paint_text(grid, word or command.replace("_", " "), controls)
        else:
            self.line.paint_idle(grid, controls)

    async def on_event(self, event: events.Event) -> None:
        """Where there is talk, put whatever is typed or pasted on the line, so that it makes no move."""
        is_input = isinstance(event, events.Key | events.Paste | events.MouseDown) and not event.is_forwarded
        if not (is_input and self.audience() and await self._take_for_line(event)):
            await super().on_event(event)

    async def _take_for_line(self, event: events.Event) -> bool:
        """Apply input to the talk line. Returns False if the screen should have it, instead or as well."""
        line, key = self.line, event.key if isinstance(event, events.Key) else ""
        picks_with_space = isinstance(self.screen, TableScreen | Form) and line.command_of(" ") == "toggle"
        if isinstance(event, events.Paste):
            self._type(event.text.strip().partition("\n")[0], pasted=True)
        elif key == "space" and picks_with_space and not line.text:
            line.clear()
            return False
        elif isinstance(event, events.Key) and event.is_printable:
            self._type(event.character or "")
            if self._line_aims() and self._line_plays():  # an aim spends nothing, so it acts at once
                self.flash("")
                return False
            self._repeats.judge(key, event.time)
        elif key == "enter" and (line.text or event.time < line.safe_at):
            if event.time >= line.safe_at:
                await self.action_enter_line()
            self._repeats.judge(key, event.time)  # so that, held down, it does not go on to answer a question
            return True
        elif key == "backspace" and (line.text or event.time < line.safe_at):
            line.shorten_to(line.text[:-1])
        elif key == "escape" and line.text and not (self._line_aims() and self._line_plays()):
            line.clear()
        else:  # the guest has turned to the game, so drop a key that they typed, but keep a sentence
            on_key_line = isinstance(event, events.MouseDown) and event.screen_y == self.size.height - 1
            if (line.command or not line.text) and not on_key_line:
                self.action_clear_line()
            return False
        self.flash("")
        return True

    def _line_aims(self) -> bool:
        return self.line.command in AIMS and isinstance(self.screen, TableScreen)

    def _type(self, text: str, *, pasted: bool = False) -> None:
        """Add to the line. If that turns an aim into talk, as in "2 more", the aim is dropped."""
        aimed = self._line_aims() and self._line_plays() == "confirm"
        self.line.add(text, pasted=pasted)
        if aimed and not self.line.command and self.controller:
            self.controller.do(Do.BACK)
