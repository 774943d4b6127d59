"""One guest's terminal: an SSH channel with the full screen or the line-by-line game on it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field

import asyncssh

from dragonwood_tui.play.account import UiOverrides
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.lobby.guest_account import GuestAccount
from dragonwood_tui.ssh.lobby.hosted_controller import HostedController
from dragonwood_tui.ssh.lobby.shared_tables import Lobby
from dragonwood_tui.ssh.names import label_for
from dragonwood_tui.ssh.people import People, Person
from dragonwood_tui.ssh.terminals import Channel, ChannelLineTerminal, ChannelTerminal
from dragonwood_tui.ssh.views.guest_app import GuestApp
from dragonwood_tui.ssh.views.plain_guest import PlainGuest
from dragonwood_tui.support.glyphs import names_utf8
from dragonwood_tui.ui.plain.dialogue import Dialogue
from dragonwood_tui.ui.terminal.internals import crash_of, forget_closed_apps
from dragonwood_tui.ui.terminal.lines import LineTerminal

PLAIN = "plain"  # the one command, which only chooses the line-by-line game
_WARNING_SECONDS = 60  # before an idle guest is disconnected
_GOODBYE_SECONDS = 2  # for the last message to arrive, before the connection is cut


@dataclass(eq=False)
class GuestSession(asyncssh.SSHServerSession[bytes]):
    """Runs one guest's game on an SSH channel, and limits their idle time.

    Once the terminal is known to be usable, `serve` finds out who the guest is, and calls `play`.
    """

    limits: Limits
    fingerprint: str  # of the key that logged in
    serve: Callable[["GuestSession"], Coroutine[None, None, None]]
    log_refusal: Callable[[str], object]
    person: Person = field(init=False)  # once that is known
    lines: LineTerminal = field(default_factory=LineTerminal)  # which is idle until the session starts
    terminal: ChannelTerminal | None = None
    front_end: GuestApp | PlainGuest | None = None
    farewell: str | None = None
    status: int = 0
    last_input_at: float = field(default_factory=time.monotonic)
    resizing: asyncio.TimerHandle | None = None

    def connection_made(self, chan: Channel) -> None:
        self.channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # no command is ever run; `_refusal` turns away all but PLAIN, with a reason

    def subsystem_requested(self, subsystem: str) -> bool:
        self.log_refusal("it asked for a subsystem, such as SFTP")
        return False

    @property
    def plain(self) -> bool:
        """Whether this guest plays line by line."""
        return self.channel.get_command() == PLAIN or self.channel.get_terminal_type() == "dumb"

    def _refusal(self) -> str:
        """Return why this session cannot be played on, in words for the guest, or "" if it can."""
        limits, (columns, lines, *_) = self.limits, self.channel.get_terminal_size()
        if self.channel.get_command() not in (None, PLAIN):
            return (
                f"This server runs no commands. Connect without one, or with '{PLAIN}' to play line by line."
            )
        if self.channel.get_terminal_type() is None and not self.plain:
            return "Dragonwood needs a terminal. Connect with: ssh -t"
        if len(label_for(self.channel.get_extra_info("username"))) > limits.name_length:
            return f"That name is too long. Log in with one of at most {limits.name_length} characters."
        if not self.plain and (columns > limits.columns or lines > limits.lines):
            return f"Your window is {columns}x{lines}. Make it at most {limits.columns}x{limits.lines}."
        return ""

    def session_started(self) -> None:
        self.lines = ChannelLineTerminal(self.channel, self.environ(), self.limits)
        self.task = asyncio.create_task(self._run())

    async def _run(self) -> None:
        """Serve the guest or refuse them, send the last message, and cut the connection soon afterwards."""
        try:
            if reason := self._refusal():
                self.refuse(reason)
            else:
                await self.serve(self)
        finally:
            if not self.channel.is_closing():
                self.lines.finish(self.farewell or "Your games are saved. Come again!")
                self.channel.exit(self.status)
                asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, self.channel.get_connection().abort)

    def refuse(self, reason: str) -> None:
        """End the session before any game, and give both the guest and the log the reason."""
        self.log_refusal(f'it was told "{reason}"')
        self.end(reason)

    def environ(self) -> dict[str, str]:
        """Return the environment variables that the client sent, with its TERM."""
        return {**self.channel.get_environment(), "TERM": self.channel.get_terminal_type() or ""}

    async def play(self, lobby: Lobby) -> None:
        """Run the person's game until they leave or `end` is called."""
        if self.farewell is not None:
            return
        overrides: UiOverrides = {"mouse": True}
        if not names_utf8(self.environ()):
            overrides["ascii"] = True
        account = GuestAccount(lobby, self.person.id, self.person.name, overrides)
        idling = asyncio.create_task(self._watch_idle())
        try:
            with lobby.visit(self.person.id, self.person.name):
                await (self._play_by_line if self.plain else self._play_on_screen)(account)
        finally:
            idling.cancel()

    async def _play_by_line(self, account: GuestAccount) -> None:
        dialogue = Dialogue(account, self.lines, on_screen=self.channel.get_terminal_type() is not None)
        self.front_end = PlainGuest(dialogue, self.lines.ring)
        await self.front_end.visit()

    async def _play_on_screen(self, account: GuestAccount) -> None:
        terminal = self.terminal = ChannelTerminal(self.channel, self.environ(), self.limits)
        self._update_size()
        app = self.front_end = GuestApp(account, terminal=terminal)
        try:
            await app.run_async(size=terminal.size)
        finally:
            terminal.leave()
            app.release_table()
            forget_closed_apps()
            self.front_end = None
        if crash := crash_of(app):
            raise crash

    def follow(self, people: People) -> None:
        """End the session if its key is no longer its person's, or else go by their present name."""
        if (person := people.with_id(self.person.id)) is None:
            self.end("Your host has removed you from this server.")
        elif not person.key(self.fingerprint):
            self.end("Your host has withdrawn your invitation for this key.")
        else:
            self.person = person
            if self.front_end:
                self.front_end.account.rename(person.name)

    def announce(self, text: str) -> None:
        """Show a line to a guest who is where there is no talk, as in a menu or a private game."""
        if self.front_end and not self.front_end.shows_talk:
            self._show(text)

    @property
    def _idle_seconds(self) -> float:
        """How long the guest has done nothing. A spectator is not idle while the game moves on."""
        since, controller = self.last_input_at, self.front_end and self.front_end.controller
        if isinstance(controller, HostedController) and not controller.own_seats:
            since = max(since, controller.table.asked_at)
        return time.monotonic() - since

    async def _watch_idle(self) -> None:
        """Warn a guest who has been idle for nearly too long, and then disconnect them."""
        limit = self.limits.idle_seconds
        notice = min(_WARNING_SECONDS, limit / 2)
        while (left := limit - self._idle_seconds) > 0:
            if left <= notice:
                self._show(f"Still there? Press a key within {left:.0f} s, or you will be disconnected.")
            await asyncio.sleep(left if left <= notice else left - notice)
        self.end(f"You were idle for {limit / 60:g} minutes. Your games are saved.")

    def _show(self, text: str) -> None:
        """Show a line wherever the guest is."""
        if isinstance(self.front_end, GuestApp):
            self.front_end.flash(text)
        else:
            self.lines.say(text)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self.last_input_at = time.monotonic()
        if self.farewell is None:
            (self.terminal.on_input if self.terminal else self.lines.receive)(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.resizing is None:  # dragging a window's corner sends many changes, so batch them
            self.resizing = asyncio.get_running_loop().call_later(0.1, self._update_size)

    def _update_size(self) -> None:
        self.resizing = None
        columns, lines, *_ = self.channel.get_terminal_size()
        size = min(columns or 80, self.limits.columns), min(lines or 24, self.limits.lines)
        self.lines.columns = size[0]
        if self.terminal:
            self.terminal.size = size
            self.terminal.on_resize()

    def eof_received(self) -> bool:
        self.lines.end_input()
        return True  # keep the channel open, since the guest may still be reading

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("")

    def end(self, farewell: str, status: int = 1) -> None:
        """Stop the game, and keep a last message and an exit status to send. Only the first call counts."""
        if self.farewell is None:
            self.farewell, self.status = farewell, status
            self.lines.hang_up()
            if isinstance(self.front_end, GuestApp):
                self.front_end.stop()
