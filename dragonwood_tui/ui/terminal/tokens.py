"""Cuts a terminal's bytes into whole key presses, and drops whatever is not one.

Textual's own reader turns the pieces of a broken sequence into keys, and keys make moves. The grammar is
that of ECMA-48: control sequences, single shifts, control strings and plain escapes, in 7 bits or 8.
"""

import re

ESCAPE_WAIT = 0.25  # seconds to wait after Esc, in case it starts an arrow key on a slow link
SEQUENCE_WAIT = 1.0  # seconds to wait for the rest of a sequence that has clearly started
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
_ALT_WINDOW = 0.08  # a letter within this many seconds of Esc means Alt was held, so the letter is dropped
_LATE_TAIL = 5.0  # seconds for which the rest of a timed-out sequence is still recognised
_MAX_PENDING = 16384  # bytes kept of an unfinished sequence, which may be a pasted bot
_LONGEST_KEY = 32
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))  # UTF-8's continuation bytes


def _control(letters: bytes) -> bytes:
    """Build a pattern for Esc plus one of these letters, or its 8-bit equivalent, bare or in UTF-8."""
    return rb"(?:\x1b[%b]|\xc2?[%b])" % (re.escape(letters), bytes(letter + 0x40 for letter in letters))


def _pattern(source: bytes) -> re.Pattern[bytes]:
    return re.compile(source, re.DOTALL)


_CSI, _SS3, _SHIFT, _OSC, _ST = map(_control, (b"[", b"O", b"NO", b"]", b"\\"))
_OPENERS = b"[NO]PX^_"
_MULTIBYTE = (
    rb"\xc2[\xa0-\xbf]|[\xc3-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"  # UTF-8
)
_PARTIAL_MULTIBYTE = rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z"
_CANCEL = rb"\x03\x18\x1a"  # so Ctrl-C and Ctrl-Z work in the middle of anything
_PARAMETERS = rb"(?:%b|%b|[^@-~\x1b\x80-\x9f%b])*+" % (_MULTIBYTE, _PARTIAL_MULTIBYTE, _CANCEL)
_TEXT = rb"(?:%b|%b|(?!%b|%b)[^%%b%b])*+" % (_MULTIBYTE, _PARTIAL_MULTIBYTE, _ST, _control(_OPENERS), _CANCEL)
_STRING = rb"(?:%b%b|%b%b)" % (_OSC, _TEXT % rb"\x07", _control(b"PX^_"), _TEXT % b"")

_STRAY = _pattern(rb"(?!%b|\xc2[\x80-\x9f])%b" % (_MULTIBYTE, _PARTIAL_MULTIBYTE))
_PASTE = _pattern(rb"%b200~(.*?)%b201~" % (_CSI, _CSI))
_UNFINISHED = _pattern(
    rb"(?:\x1b[ -/]*+|%b(?:200~.*|M.{0,2}|\[)|(?:%b|%b)%b|%b|%b)\Z"
    % (_CSI, _CSI, _SHIFT, _PARAMETERS, _STRING, _STRAY.pattern)
)
# The first alternative that matches is used. Those without a named group are not keys, and are dropped.
_PIECE = _pattern(
    b"|".join(
        [
            rb"%bM..." % _CSI,  # a click, as old terminals report it
            rb"%b(?P<csi>\[[A-E]|[ -?]*+[@-~])" % _CSI,  # the first is the Linux console's function keys
            rb"%b(?:(?:1;)?(?P<modifiers>\d{1,2}))?(?P<ss3>[@-~])" % _SS3,
            rb"(?:%b|%b)%b[@-~]?" % (_CSI, _SHIFT, _PARAMETERS),
            rb"%b(?:%b|\x07)?" % (_STRING, _ST),
            rb"\x1b[ -/]++[0-~]?|\x1b[@-_]|\xc2[\x80-\x9f]",
            rb"(?P<escape>\x1b)(?:%b|[^\x1b\x80-\xff%b])?" % (_MULTIBYTE, _CANCEL),
            rb"(?P<enter>\r\n?|\n)",
            rb"(?P<character>[\x00-\x7f]|%b)" % _MULTIBYTE,
            rb"[\xc2-\xff][\x80-\xbf]*[ -~]?|.",  # bad UTF-8, and what broke it
        ]
    )
)
# Bytes that arrive after a timeout are new keys, unless they look like the rest of the timed-out sequence.
_AFTER_ESCAPE = _pattern(rb"\[[ -~]|[NO][\d;]*[A-Z]|\]\d|P[\d>!]|_G|[\]PX^_].*(?:%b|\x07)|\\" % _ST)
_AFTER_PARAMETERS = _pattern(rb"[ -?]*[@-Z~]|[ -?]+[a-z]|[\d;]*;")
_TEXT_END = _pattern(rb"\x1b\\|\x07|%b201~|(?<![\x80-\xff])\xc2?\x9c" % _CSI)
_HAS_TEXT = _pattern(rb"%b|%b200~" % (_control(b"]PX^_"), _CSI))


def _token(piece: re.Match[bytes]) -> str:
    """Return the key as a 7-bit terminal would send it, or "" if the piece is not a key."""
    if piece["csi"] and len(piece["csi"]) < _LONGEST_KEY:
        return f"\x1b[{piece['csi'].decode()}"
    if piece["ss3"]:
        start = f"\x1b[1;{piece['modifiers'].decode()}" if piece["modifiers"] else "\x1bO"
        return start + piece["ss3"].decode()
    if piece["enter"]:
        return "\r"
    return (piece["escape"] or piece["character"] or b"").decode("utf-8", "ignore")


def _shortened(unfinished: bytes) -> bytes:
    """Cut the middle out of a very long unfinished sequence, so that memory use stays bounded."""
    if len(unfinished) <= _MAX_PENDING:
        return unfinished
    start = re.sub(rb"(?<=..)[\xc2-\xf4][\x80-\xbf]{0,3}\Z", b"", unfinished[: _MAX_PENDING // 2])
    return start + b" " + unfinished[-12:].lstrip(_CONTINUATION_BYTES)


class Tokenizer:
    """Splits a stream of bytes into keys, clicks and pastes.

    Call `feed` as bytes arrive. While `wait` is above 0, call `expire` if that many seconds pass with none.
    """

    def __init__(self) -> None:
        self.pending = b""
        self.timed_out = b""  # the unfinished sequence that last timed out
        self.fed_at = 0.0
        self.after_return = False

    @property
    def wait(self) -> float:
        """Seconds to wait for the rest of an unfinished sequence, or 0 if there is none."""
        return ESCAPE_WAIT if self.pending == b"\x1b" else SEQUENCE_WAIT if self.pending else 0.0

    def expire(self) -> list[str]:
        """Stop waiting for the rest of a sequence. A lone Esc is then returned as a key."""
        self.timed_out, self.pending = self.pending, b""
        return ["\x1b"] if self.timed_out == b"\x1b" else []

    def overdue(self, now: float) -> list[str]:
        """Call `expire` if the wait has run out. This is for callers that have no timer."""
        return self.expire() if self.pending and now - self.fed_at > self.wait else []

    def feed(self, data: bytes, now: float) -> list[str]:
        """Take the bytes that arrived at time `now`, and return the tokens that they complete."""
        tokens: list[str] = []
        pause, first = now - self.fed_at, data[:1]
        if self.pending == b"\x1b" and first not in _OPENERS + b"\\" and pause > _ALT_WINDOW:
            tokens += self.expire()
        elif _STRAY.match(self.pending) and first not in _CONTINUATION_BYTES:
            self.pending = b""  # a stray byte earlier must not swallow this key
        elif self._resumes(data, pause):
            self.pending = self.timed_out
        if self.after_return:
            data = data.removeprefix(b"\n")
        data, self.pending, self.timed_out, self.fed_at = self.pending + data, b"", b"", now
        self.after_return = data.endswith(b"\r")
        at = 0
        while at < len(data):
            if piece := _PASTE.match(data, at):
                tokens.append(PASTE_START + piece[1].decode("utf-8", "ignore") + PASTE_END)
            elif _UNFINISHED.match(data, at):
                self.pending = _shortened(data[at:])
                break
            else:
                piece = _PIECE.match(data, at)
                assert piece
                tokens.append(_token(piece))
            at = piece.end()
        return [token for token in tokens if token]

    def _resumes(self, data: bytes, pause: float) -> bool:
        """Whether these bytes continue the sequence that timed out."""
        if _HAS_TEXT.match(self.timed_out):
            return bool(_TEXT_END.search(self.timed_out[-5:] + data))
        tail = _AFTER_ESCAPE if self.timed_out == b"\x1b" else _AFTER_PARAMETERS
        return bool(self.timed_out and pause < _LATE_TAIL and tail.match(data))
