"""A terminal that is used a line at a time, and is never sent an escape code."""

import asyncio
import re
import time
from collections import deque

from rich.cells import cell_len, split_graphemes

from dragonwood_tui.support.glyphs import to_ascii
from dragonwood_tui.support.text import plural, printable
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START, Tokenizer

PROMPT = "> "
LINE_LENGTH = 400
LINES_AHEAD = 100
BACKLOG = 64 * 1024  # characters kept for a reader who has fallen behind
_RETRY = 0.2  # seconds between checks on whether such a reader has caught up
_CTRL_C, _CTRL_D, _CTRL_L, _CTRL_R, _CTRL_U, _CTRL_W = "\x03\x04\x0c\x12\x15\x17"


class LineTerminal:
    """Provides echo, line editing and whole lines over a raw stream, as a kernel does for a local program.

    With `echo` off, the other end shows and edits its own typing.
    """

    def __init__(self, columns: int = 80, *, echo: bool = True, newline: str = "\r\n") -> None:
        self.columns = columns
        self.echo = echo
        self.newline = newline
        self.ascii = False
        self.tokenizer = Tokenizer()
        self._prompt = self._typed = ""
        self._overflowed = self._ended = False
        self._lines: deque[str] = deque()
        self._input_arrived = asyncio.Event()
        self._backlog: deque[str] = deque()
        self._backlog_size = self._skipped = 0
        self._retry: asyncio.TimerHandle | None = None

    def send(self, data: bytes) -> None:
        """Write bytes to the other end."""
        raise NotImplementedError

    def ready(self) -> bool:
        """Whether the other end is keeping up."""
        return True

    # What a game uses

    def say(self, line: str) -> None:
        """Show a line, above the prompt and whatever has been typed at it."""
        text = "".join(printable(part.expandtabs()) + "\n" for part in line.split("\n"))
        self._write(self._clear_row() + text + self._current_row)

    def ring(self) -> None:
        """Ring the bell."""
        self._write("\a")

    def prompt(self) -> None:
        """Show the prompt, unless it is showing already."""
        if not self._prompt:
            clearing, self._prompt = self._clear_row(), PROMPT
            self._write(clearing + self._current_row)

    async def read(self) -> str | None:
        """Return the next whole line, or None when no more will come. Cancelling this loses nothing."""
        while not (self._lines or self._ended):
            self._input_arrived.clear()
            await self._input_arrived.wait()
        if not self._lines:
            return None
        if self._prompt:  # the line was typed before it was asked for, so its Enter did not end the prompt
            clearing, self._prompt = self._clear_row(), ""
            self._write(clearing + self._current_row)
        return self._lines.popleft()

    def drop_typed_ahead(self) -> bool:
        """Discard everything that has been typed but not yet read, and return whether a line was waiting."""
        waiting = bool(self._lines)
        self._lines.clear()
        self._edit("")
        return waiting

    # What the stream uses

    def receive(self, data: bytes) -> None:
        """Handle bytes from the other end as key presses. Pasted text counts as typed."""
        now = time.monotonic()
        for token in self.tokenizer.overdue(now) + self.tokenizer.feed(data, now):
            if token.startswith(PASTE_START):
                pasted = token.removeprefix(PASTE_START).removesuffix(PASTE_END)
                for key in Tokenizer().feed(pasted.encode(), now):
                    self._press(key)
            else:
                self._press(token)

    def end_input(self) -> None:
        """Mark the end of input. Lines that were already finished can still be read."""
        self._ended = True
        self._input_arrived.set()

    def hang_up(self) -> None:
        """End the input, and discard the lines that have not been read."""
        self._lines.clear()
        self.end_input()

    def finish(self, farewell: str) -> None:
        """Show a last line in place of the prompt, and send all buffered output."""
        clearing, self._prompt, self._typed = self._clear_row(), "", ""
        self._write(clearing)
        self.say(farewell)
        self._flush(force=True)

    # Editing

    def _press(self, key: str) -> None:
        if self._ended:
            return
        if key == "\r":
            self._enter()
        elif key == _CTRL_C:
            self.hang_up()
        elif key == _CTRL_D:
            self.end_input()
        elif key in ("\x7f", "\b"):
            graphemes, _ = split_graphemes(self._typed)
            self._edit(self._typed[: graphemes[-1][0]] if graphemes else "")
        elif key == _CTRL_U:
            self._edit("")
        elif key == _CTRL_W:
            self._edit(re.sub(r"\S*\s*$", "", self._typed))
        elif key in (_CTRL_L, _CTRL_R):
            self._write("\n" + self._current_row)
        elif key == "\t" or printable(key) == key:
            self._type(" " if key == "\t" else key)

    def _type(self, character: str) -> None:
        if len(self._typed) >= LINE_LENGTH:
            self._overflowed = True
        else:
            self._typed += character
            self._write(character if self.echo else "")

    def _enter(self) -> None:
        """Queue the typed line for `read`, or refuse it if it is past a limit."""
        line, overflowed = self._typed, self._overflowed
        prompted, self._prompt, self._typed, self._overflowed = self._prompt, "", "", False
        self._write("\n" if self.echo else "")
        if not overflowed and len(self._lines) < LINES_AHEAD:
            self._lines.append(line)
            self._input_arrived.set()
            return
        limit = f"{LINE_LENGTH} characters" if overflowed else f"{LINES_AHEAD} lines typed ahead"
        self.say(f"That line was ignored: the limit is {limit}.")
        if prompted:
            self.prompt()

    def _edit(self, shorter: str) -> None:
        """Replace the typed text with a shorter one, and erase the difference on screen."""
        before = cell_len(self._current_row)
        self._typed, self._overflowed = shorter, False
        after = cell_len(self._current_row)
        if before // self.columns != after // self.columns:  # a backspace cannot go up a row
            self._write("\n" + self._current_row)
        else:
            self._write("\b \b" * (before - after))

    @property
    def _current_row(self) -> str:
        """The text that we have written on the cursor's line."""
        return self._prompt + (self._typed if self.echo else "")

    def _clear_row(self) -> str:
        """Return the text that erases the cursor's line, or a newline if it cannot be erased."""
        width = cell_len(self._current_row)
        if not width:
            return ""
        return f"\r{' ' * width}\r" if self.echo and width < self.columns else "\n"

    # Sending

    def _write(self, text: str) -> None:
        """Buffer text and try to send it. Past `BACKLOG`, the oldest text is dropped."""
        if not text:
            return
        self._backlog.append(text)
        self._backlog_size += len(text)
        while self._backlog_size > BACKLOG and len(self._backlog) > 1:
            oldest = self._backlog.popleft()
            self._backlog_size -= len(oldest)
            self._skipped += oldest.count("\n")
        if not self._retry:
            self._flush()

    def _flush(self, *, force: bool = False) -> None:
        """Send the buffered text. If the other end is behind, try again later, unless `force` is set."""
        if self._retry:
            self._retry.cancel()
            self._retry = None
        if not (force or self.ready()):
            self._retry = asyncio.get_running_loop().call_later(_RETRY, self._flush)
            return
        note = f"\n({plural(self._skipped, 'line')} went by unread.)\n" if self._skipped else ""
        text = (note + "".join(self._backlog)).replace("\n", self.newline)
        self._backlog.clear()
        self._backlog_size = self._skipped = 0
        if text:
            self.send((to_ascii(text) if self.ascii else text).encode("utf-8", "replace"))
