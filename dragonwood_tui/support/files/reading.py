"""Reading text and TOML as editors really save it."""

import importlib.util
import io
import json
import os
import re
import stat
import sys
import tokenize
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import tomli

from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.files.typos import BRACKET, STRING_OR_COMMENT, Typo, misread_path, typo_in

MEGABYTE = 1024 * 1024
MAX_NESTING = 16
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)

_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_NESTING}}}")
_UNDECODED = re.compile("[\udc80-\udcff]")
_ANSI_CURLY_QUOTE = re.compile("[\udc93\udc94]")
_NOT_TEXT = "this is damaged, or is not text. Save it as plain UTF-8 text."


def read_bytes(path: Path, limit: int = MEGABYTE) -> bytes:
    """Read a file or a pipe of at most `limit` bytes, or raise `BadInput` with the cause."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise BadInput(f"{path} is a folder. Name a file instead.")
        # A pipe with no writer would make a plain open wait for ever.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _NO_WAIT)) as file:
            if sys.platform != "win32" and stat.S_ISFIFO(mode):
                os.set_blocking(file.fileno(), True)
            data = file.read(limit + 1) or b""
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {cause(error)}. Check the path.") from error
    if len(data) > limit:
        raise BadInput(f"{path} is larger than the limit of {limit // MEGABYTE} MB. Is it the right file?")
    return data


def decode(data: bytes, errors: str = "replace") -> str:
    """Turn UTF-8, UTF-16 or UTF-32 bytes into text, with or without a byte-order mark.

    `errors` is the name of a `codecs` error handler. With the default, this never raises.
    """
    return data.decode(json.detect_encoding(data), errors)


def decode_as_a_file(stream: io.TextIOWrapper) -> None:
    """Make a stream that has not been read yet decode as `decode` does. This waits for its first bytes."""
    if isinstance(stream.buffer, io.BufferedReader):
        stream.reconfigure(encoding=json.detect_encoding(stream.buffer.peek(4)), errors="replace")


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """Read a TOML file's text, with plain newlines.

    Bytes that do not decode are allowed in comments, so a code page will do if its accents are only there.
    """
    text = _decode_file(read_bytes(path, limit), path)
    if _UNDECODED.search(text):
        bare = STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else match[0], text)
        _refuse_undecoded(bare, path)
    return _UNDECODED.sub("\ufffd", text)


def read_python(path: Path) -> str:
    """Read Python source as `read_text` reads TOML, or in the encoding that its first lines declare."""
    data = read_bytes(path)
    text = _decode_file(data, path)
    if _UNDECODED.search(text):
        with suppress(SyntaxError, ValueError, LookupError):
            return _tidy(importlib.util.decode_source(data))
        _refuse_undecoded(_without_python_comments(text), path)
    return _UNDECODED.sub("\ufffd", text)


def _decode_file(data: bytes, path: Path) -> str:
    """Decode a file, with a lone surrogate for each bad byte. Unlike U+FFFD, no sound file holds one."""
    try:
        return _tidy(decode(data, "surrogateescape"))
    except UnicodeDecodeError as error:  # UTF-16 or UTF-32 that is cut short, or no text at all
        line = _tidy(decode(data[: error.start])).count("\n") + 1
        raise BadInput(f"{path}, line {line}: {_NOT_TEXT}") from None


def _tidy(text: str) -> str:
    """Drop a repeated byte-order mark, and make every line ending a newline."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _refuse_undecoded(text: str, path: Path) -> None:
    """Raise `BadInput` for the first line that holds a byte which did not decode."""
    for number, line in enumerate(text.split("\n"), 1):
        if not _UNDECODED.search(line):
            continue
        if "\0" in text:
            raise BadInput(f"{path}, line {number}: {_NOT_TEXT}")
        quotes = ' Retype its curly quotes as a straight ".' if _ANSI_CURLY_QUOTE.search(line) else ""
        raise BadInput(
            f"{path}, line {number}: the file is not UTF-8, but perhaps Windows-1252 (ANSI), "
            f"so its accents cannot be read for sure. Save it as UTF-8.{quotes}"
        )


def _without_python_comments(source: str) -> str:
    lines = source.split("\n")
    readable = io.StringIO(_UNDECODED.sub("x", source))  # the tokenizer of Python 3.12 refuses surrogates
    with suppress(SyntaxError, tokenize.TokenError):
        for token in tokenize.generate_tokens(readable.readline):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    return "\n".join(lines)


class BadToml(BadInput):
    """Text that is not TOML. `typo` has the line and the advice, without the name of the file."""

    def __init__(self, message: str, typo: Typo | None = None) -> None:  # with a default, so that it pickles
        super().__init__(message)
        self.typo = typo


def parse_toml(text: str, path: Path | str) -> dict[str, Any]:
    """Parse the text of the file at `path`. An error names the line, and the typo if it is a known one."""
    bare = STRING_OR_COMMENT.sub("s", text)
    depths = accumulate(1 if match[0] in "[{" else -1 for match in BRACKET.finditer(bare))
    if _DEEP_KEY.search(bare) or any(depth > MAX_NESTING for depth in depths):
        raise BadInput(f"{path} nests deeper than the limit of {MAX_NESTING} levels. Is it the right file?")
    try:
        data = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        if typo := typo_in(error):
            raise BadToml(f"{path}, {typo}", typo) from error
        unknown = Typo(error.lineno, f"this is not valid TOML: {error.msg[:200]}.")
        raise BadToml(f"{path} is not valid TOML: {str(error)[:200]}.", unknown) from error
    except ValueError as error:
        raise BadInput(f"{path} holds a number with too many digits.") from error
    if typo := misread_path(text, data):
        raise BadToml(f"{path}, {typo}", typo)
    return data
