"""One guest's terminal: an SSH channel with the app running on it."""

import asyncio
import logging
import re
import selectors
import time
from collections.abc import Callable, Mapping
from typing import Any

import asyncssh

from dragonwood_tui.ssh.guest import GuestAccount
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.screens import GuestApp
from dragonwood_tui.support.glyphs import names_utf8
from dragonwood_tui.support.text import printable
from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.internals import crash_of, forget_closed_apps
from dragonwood_tui.ui.terminal.palette import colours_in

log = logging.getLogger("dragonwood")
_SEQUENCE = re.compile(rb"\x1b\[[0-?]{0,16}[@-~]")
_RETRY = 0.2
_GOODBYE_SECONDS = 2


_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # select stops at 1,024 files


def has_room(channel: asyncssh.SSHServerChannel[bytes]) -> bool:
    """False once the channel's window is used up, or the network's, or the guest has gone."""
    socket = channel.get_extra_info("socket")
    if channel.is_closing() or channel.get_write_buffer_size() or socket is None or socket.fileno() < 0:
        return False
    with _Selector() as selector:
        selector.register(socket, selectors.EVENT_WRITE)
        return bool(selector.select(0))


class ChannelTerminal(Terminal):
    """While the guest is not reading, frames are dropped; the screen is drawn afresh when they are."""

    def __init__(self, channel: asyncssh.SSHServerChannel[bytes], environ: Mapping[str, str]) -> None:
        super().__init__((80, 24), colours_in(environ))
        self.channel = channel
        self.dropping = False

    def send(self, data: bytes) -> None:
        if not self.channel.is_closing():
            self.channel.write(data)

    def ready(self) -> bool:
        if self.showing and not self.dropping and not has_room(self.channel):
            self.dropping = True
            asyncio.get_running_loop().call_later(_RETRY, self._retry)
        return self.showing and not self.dropping

    def _retry(self) -> None:
        self.dropping = False
        self.repaint()


class GuestSession(asyncssh.SSHServerSession[bytes]):
    """`serve` is called once there is a terminal fit to play on, and must go on to call `play`."""

    def __init__(self, name: str, limits: Limits, serve: Callable[["GuestSession"], object]) -> None:
        self.name = printable(name).strip() or "guest"
        self.limits = limits
        self.serve = serve
        self.app: GuestApp | None = None
        self.terminal: ChannelTerminal | None = None
        self.farewell: str | None = None
        self.status = 0
        self.allowance, self.heard = float(limits.presses_at_once), time.monotonic()
        self.resizing: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self.channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True  # only so that `session_started` can say why not

    def _refusal(self) -> str:
        limits, (columns, lines, *_) = self.limits, self.channel.get_terminal_size()
        if self.channel.get_command() is not None:
            return "This server runs no commands. Connect without one to play Dragonwood."
        if self.channel.get_terminal_type() is None:
            return "Dragonwood needs a terminal. Connect with: ssh -t"
        if self.channel.get_terminal_type() == "dumb":
            return "A hosted table needs a full-screen terminal, and TERM is 'dumb'."
        if len(self.name) > limits.name_length:
            return f"That name is too long. Log in with one of at most {limits.name_length} characters."
        if columns > limits.columns or lines > limits.lines:
            return f"Your window is {columns}x{lines}. Make it at most {limits.columns}x{limits.lines}."
        return ""

    def session_started(self) -> None:
        if reason := self._refusal():
            self.end(reason, 1)
            self.close()
        else:
            self.serve(self)

    def environ(self) -> dict[str, str]:
        sent = {
            name.decode("ascii", "replace"): value.decode("ascii", "replace")
            for name, value in self.channel.get_environment_bytes().items()
        }
        return sent | {"TERM": self.channel.get_terminal_type() or ""}

    def flags(self) -> dict[str, Any]:
        return {"mouse": True} | ({} if names_utf8(self.environ()) else {"ascii": True})

    async def play(self, account: GuestAccount) -> None:
        if self.farewell is not None:
            return
        terminal = self.terminal = ChannelTerminal(self.channel, self.environ())
        self._measure()
        app = self.app = GuestApp(account, terminal=terminal)
        idling = asyncio.create_task(self._watch_idle())
        try:
            await app.run_async(size=terminal.size)
        finally:
            idling.cancel()
            app.release_table()
            forget_closed_apps()
            self.app = None
        if crash := crash_of(app):
            raise crash

    async def _watch_idle(self) -> None:
        while (left := self.heard + self.limits.idle_seconds - time.monotonic()) > 0:
            await asyncio.sleep(left)
        self.end(f"You were idle for {self.limits.idle_seconds / 60:g} minutes. Your games are saved.", 1)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        limits, now = self.limits, time.monotonic()
        earned = self.allowance + (now - self.heard) * limits.presses_a_second
        self.allowance, self.heard = min(limits.presses_at_once, earned) - len(_SEQUENCE.sub(b".", data)), now
        if self.allowance < 0:
            self.end(
                f"Too much input: the limit is {limits.presses_a_second} keys a second. Nothing is lost.", 1
            )
        elif self.terminal and self.farewell is None:
            self.terminal.on_input(data)

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self.resizing is None:  # a dragged corner sends many
            self.resizing = asyncio.get_running_loop().call_later(0.1, self._measure)

    def _measure(self) -> None:
        self.resizing = None
        if self.terminal:
            columns, lines, *_ = self.channel.get_terminal_size()
            self.terminal.size = (
                min(columns or 80, self.limits.columns),
                min(lines or 24, self.limits.lines),
            )
            self.terminal.on_resize()

    def eof_received(self) -> bool:
        return True  # the guest may still be watching

    def connection_lost(self, exc: Exception | None) -> None:
        self.end("", 1)

    def end(self, farewell: str, status: int) -> None:
        if self.farewell is None:
            self.farewell, self.status = farewell, status
            if self.app:
                self.app.stop()

    def close(self) -> None:
        if not self.channel.is_closing():
            self.channel.write(f"{self.farewell or 'Your games are saved. Come again!'}\r\n".encode())
            self.channel.exit(self.status)
            asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, self.channel.get_connection().abort)
