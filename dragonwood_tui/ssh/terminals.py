"""A guest's terminal at the far end of an SSH channel, full screen or line by line, and its input's limit."""

import asyncio
import re
import selectors
from collections.abc import Mapping
from math import inf

import asyncssh

from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.glyphs import names_utf8
from dragonwood_tui.ui.terminal.driver import Terminal, colours_in
from dragonwood_tui.ui.terminal.lines import LineTerminal
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START, Tokenizer

Channel = asyncssh.SSHServerChannel[bytes]
_RETRY_SECONDS = 0.2  # seconds between tries to draw for a guest who is not reading
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # select stops at 1,024 files
_WHEEL = re.compile(r"\x1b\[<(6[4-9]|[7-9]\d);")
_WHEEL_AT_ONCE = 20  # so that a screen stops scrolling soon after the fingers do, and keys always have room
_PAUSE_SECONDS = 0.3  # of silence, which ends a flood


class RationedTokenizer(Tokenizer):
    """Cuts a long paste short, and drops whatever comes faster than the limit."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.limits = limits
        self._left = float(limits.presses_at_once)  # a token bucket
        self._heard_at = -inf
        self._flooding = False

    def feed(self, data: bytes, now: float) -> list[str]:
        """Return the tokens that fit the ration.

        Once a key is dropped, so is all that follows until a pause. What was left of a line could be a move.
        """
        most, pause, self._heard_at = self.limits.presses_at_once, now - self._heard_at, now
        self._left = min(most, self._left + pause * self.limits.presses_per_second)
        self._flooding = self._flooding and pause < _PAUSE_SECONDS
        kept = []
        for token in [] if self._flooding else super().feed(data, now):
            if _WHEEL.match(token) and self._left < most - _WHEEL_AT_ONCE:
                continue
            if self._left < 1:
                self._flooding, self.pending = True, b""
                break
            pasted = token.removeprefix(PASTE_START).removesuffix(PASTE_END)[: int(self._left)]
            is_paste = token.startswith(PASTE_START)
            kept.append(PASTE_START + pasted + PASTE_END if is_paste else token)
            self._left -= len(pasted) / 2 if is_paste else 1  # half, to leave room for the keys that follow
        return kept


class _OnChannel:
    """What both kinds of terminal do with their channel."""

    channel: Channel

    def send(self, data: bytes) -> None:
        if not self.channel.is_closing():
            self.channel.write(data)

    def has_room(self) -> bool:
        """Return whether the channel is open, and both its SSH window and its socket can take more output."""
        channel, socket = self.channel, self.channel.get_extra_info("socket")
        if channel.is_closing() or channel.get_write_buffer_size() or socket is None or socket.fileno() < 0:
            return False
        with _Selector() as selector:
            selector.register(socket, selectors.EVENT_WRITE)
            return bool(selector.select(0))


class ChannelTerminal(_OnChannel, Terminal):
    """The full-screen terminal. It drops frames while the guest is not reading, and repaints afterwards."""

    def __init__(self, channel: Channel, environ: Mapping[str, str], limits: Limits) -> None:
        super().__init__((80, 24), colours_in(environ))
        self.channel = channel
        self.tokenizer = RationedTokenizer(limits)
        self.dropping = False

    def ready(self) -> bool:
        """Return whether a frame can be sent now. If the channel is full, schedule a repaint."""
        if self.showing and not self.dropping and not self.has_room():
            self.dropping = True
            asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._retry)
        return self.showing and not self.dropping

    def _retry(self) -> None:
        self.dropping = False
        self.repaint()


class ChannelLineTerminal(_OnChannel, LineTerminal):
    """The line-by-line terminal. It also works when the client has asked for no pty."""

    def __init__(self, channel: Channel, environ: Mapping[str, str], limits: Limits) -> None:
        has_terminal = channel.get_terminal_type() is not None
        super().__init__(
            channel.get_terminal_size()[0] or 80,
            echo=has_terminal and channel.get_terminal_mode(asyncssh.PTY_ECHO) != 0,
            newline="\r\n" if has_terminal else "\n",
        )
        self.channel = channel
        self.tokenizer = RationedTokenizer(limits)
        self.ascii = not names_utf8(environ)

    def ready(self) -> bool:
        return self.channel.is_closing() or self.has_room()  # never wait for a closed channel
