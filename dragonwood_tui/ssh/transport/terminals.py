"""A guest's terminal at the far end of an SSH channel: full screen, or line by line."""

import asyncio
import selectors
from collections.abc import Mapping

import asyncssh

from dragonwood_tui.support.glyphs import names_utf8
from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.lines import LineTerminal
from dragonwood_tui.ui.terminal.palette import colours_in

Channel = asyncssh.SSHServerChannel[bytes]
_RETRY_SECONDS = 0.2  # seconds between tries to draw for a guest who is not reading
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # select stops at 1,024 files


def _has_room(channel: Channel) -> bool:
    """Return whether the channel is open, and both its SSH window and its socket can take more output."""
    socket = channel.get_extra_info("socket")
    if channel.is_closing() or channel.get_write_buffer_size() or socket is None or socket.fileno() < 0:
        return False
    with _Selector() as selector:
        selector.register(socket, selectors.EVENT_WRITE)
        return bool(selector.select(0))


def _write(channel: Channel, data: bytes) -> None:
    if not channel.is_closing():
        channel.write(data)


class ChannelTerminal(Terminal):
    """The full-screen terminal. It drops frames while the guest is not reading, and repaints afterwards."""

    def __init__(self, channel: Channel, environ: Mapping[str, str]) -> None:
        super().__init__((80, 24), colours_in(environ))
        self.channel = channel
        self.dropping = False

    def send(self, data: bytes) -> None:
        _write(self.channel, data)

    def ready(self) -> bool:
        """Return whether a frame can be sent now. If the channel is full, schedule a repaint."""
        if self.showing and not self.dropping and not _has_room(self.channel):
            self.dropping = True
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._retry)
        return self.showing and not self.dropping

    def _retry(self) -> None:
        self.dropping = False
        self.repaint()


class ChannelLineTerminal(LineTerminal):
    """The line-by-line terminal. It also works when the client has asked for no pty."""

    def __init__(self, channel: Channel, environ: Mapping[str, str]) -> None:
        has_terminal = channel.get_terminal_type() is not None
        super().__init__(
            channel.get_terminal_size()[0] or 80,
            echo=has_terminal and channel.get_terminal_mode(asyncssh.PTY_ECHO) != 0,
            newline="\r\n" if has_terminal else "\n",
        )
        self.channel = channel
        self.ascii = not names_utf8(environ)

    def send(self, data: bytes) -> None:
        _write(self.channel, data)

    def ready(self) -> bool:
        return self.channel.is_closing() or _has_room(self.channel)  # never wait for a closed channel
