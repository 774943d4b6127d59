"""Reading text and TOML as editors really save it."""

import codecs
import io
import os
import re
import stat
import sys
import tokenize
import tomllib
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.typos import STRING_OR_COMMENT, misread_path, typo_in

MEGABYTE = 1024 * 1024
MAX_NESTING = 16
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)

_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_NESTING}}}")
_BRACKET = re.compile(r"[\[\]{}]")
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_bytes(path: Path, limit: int = MEGABYTE) -> bytes:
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


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """A file's text, with plain newlines, whether it was saved as UTF-8, UTF-16 or UTF-32.

    Any other encoding will do if only comments go beyond ASCII, or if a Python file declares it.
    """
    data = read_bytes(path, limit)
    encoding = _encoding(data)
    try:
        return _tidy(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = _tidy(data[: error.start].decode(encoding, "replace")).count("\n") + 1
    if encoding != "utf-8" or b"\0" in data:
        raise BadInput(f"{path}, line {line}: this is damaged, or is not text. Save it as plain UTF-8 text.")
    return _from_code_page(data, path, line)


def _tidy(text: str) -> str:
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _from_code_page(data: bytes, path: Path, first_fault: int) -> str:
    """Nothing says which code page it is, so a byte beyond ASCII is safe only where nobody reads it."""
    text = _tidy(data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"))
    if path.suffix.lower() == ".py":
        with suppress(SyntaxError, ValueError, LookupError):
            return _tidy(data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0]))
        bare = _without_python_comments(text)
    else:
        bare = STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else match[0], text)
    if bare.isascii():
        return text
    lines = bare.split("\n")
    # If the first fault is in a comment, a later line is the one that matters.
    number = next(
        (n for n, line in enumerate(lines, 1) if n >= first_fault and not line.isascii()), first_fault
    )
    quotes = ' Retype its curly quotes as a straight ".' if re.search("[“”]", lines[number - 1]) else ""
    raise BadInput(
        f"{path}, line {number}: the file is not UTF-8, but perhaps Windows-1252 (ANSI), "
        f"so its accents cannot be read for sure. Save it as UTF-8.{quotes}"
    )


def _without_python_comments(source: str) -> str:
    lines = source.split("\n")
    with suppress(SyntaxError, tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    return "\n".join(lines)


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:  # UTF-16 without a mark: TOML begins with an ASCII character
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    bare = STRING_OR_COMMENT.sub("s", text)
    depths = accumulate(1 if match[0] in "[{" else -1 for match in _BRACKET.finditer(bare))
    if _DEEP_KEY.search(bare) or any(depth > MAX_NESTING for depth in depths):
        raise BadInput(f"{path} nests deeper than the limit of {MAX_NESTING} levels. Is it the right file?")
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        if typo := typo_in(text, str(error)):
            raise BadInput(f"{path}, {typo}") from error
        raise BadInput(f"{path} is not valid TOML: {str(error)[:200]}.") from error
    except ValueError as error:
        raise BadInput(f"{path} holds a number with too many digits.") from error
    if typo := misread_path(text, data):
        raise BadInput(f"{path}, {typo}")
    return data
