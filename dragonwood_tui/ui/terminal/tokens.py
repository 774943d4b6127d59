"""Cuts a terminal's bytes into whole key presses, and drops whatever is not one.

Textual's own reader turns the pieces of a broken sequence into keys, and keys make moves.
"""

import re

ESCAPE_WAIT = 0.25  # for the rest of an arrow key, on a slow link
SEQUENCE_WAIT = 1.0  # once it is surely a sequence
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
_AT_ONCE = 0.08  # a letter this soon after Esc is Alt and that letter, or a slip
_LATE_TAIL = 2.0
_MAX_PENDING = 4096

_OLD_MOUSE = rb"\x1b\[M...|\x1b\[\[[A-E]"  # the second is the Linux console's function keys
_SEQUENCE = rb"\x1b\[(?![M\[])[0-?]{0,40}[ -/]{0,4}[@-~]|\x1bO[@-~]"
_CHARACTER = rb"[^\x1b\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_TOKEN = re.compile(
    rb"(?P<drop>%b)|\x1b\[200~.*?\x1b\[201~|%b|\r\n|%b"
    % (_OLD_MOUSE, rb"(?!\x1b\[200~)(?:%b)" % _SEQUENCE, _CHARACTER),
    re.DOTALL,
)
_UNFINISHED = re.compile(
    rb"(\x1b(O|\[(\[|M.{0,2}|200~.*|[0-?]{0,40}[ -/]{0,4}))?|[\xc2-\xf4][\x80-\xbf]{0,2})\Z", re.DOTALL
)
# What to skip when nothing else fits: a broken sequence, Esc and a letter, or bad UTF-8 and what broke it.
_BROKEN = re.compile(rb"\x1b\[[ -?]*[@-~]?|\x1b[^\x1b\x03]?|[\xc2-\xff][\x80-\xbf]*[ -~]?|.", re.DOTALL)
_TAIL = re.compile(rb"\[[0-?]*[@-~]|O[A-D]")


class Tokenizer:
    """Feed it bytes as they come. While `wait` is above 0, call `expire` if that long passes with none."""

    def __init__(self) -> None:
        self.pending = b""
        self.fed_at = 0.0
        self.escaped_at = -_LATE_TAIL

    @property
    def wait(self) -> float:
        return ESCAPE_WAIT if self.pending == b"\x1b" else SEQUENCE_WAIT if self.pending else 0.0

    def expire(self) -> list[str]:
        pending, self.pending = self.pending, b""
        if pending != b"\x1b":
            return []
        self.escaped_at = self.fed_at
        return ["\x1b"]

    def feed(self, data: bytes, now: float) -> list[str]:
        tokens: list[str] = []
        if self.pending == b"\x1b" and data[:1] not in b"[O" and now - self.fed_at > _AT_ONCE:
            tokens += self.expire()
        elif self.pending[:1] > b"\x7f" and not b"\x80" <= data[:1] <= b"\xbf":
            self.pending = b""  # a stray byte earlier must not swallow this key
        elif not self.pending and now - self.escaped_at < _LATE_TAIL and _TAIL.match(data):
            data = b"\x1b" + data
        data, self.pending, self.fed_at, self.escaped_at = self.pending + data, b"", now, -_LATE_TAIL
        at = 0
        while at < len(data):
            if match := _TOKEN.match(data, at):
                text = match[0].decode("utf-8", "ignore")
                if text and not match["drop"]:
                    tokens.append("\r" if text in ("\n", "\r\n") else text)
            elif _UNFINISHED.match(data, at):
                rest = data[at:]  # only a paste can be long, and its middle can be spared
                self.pending = rest if len(rest) <= _MAX_PENDING else rest[: _MAX_PENDING // 2] + rest[-8:]
                break
            else:
                match = _BROKEN.match(data, at)
                assert match
                if match[0][:1] == b"\x1b" and match[0][1:2] != b"[":
                    tokens.append("\x1b")
            at = match.end()
        return tokens
