"""Reading TOML as editors really save it."""

import codecs
import os
import re
import stat
import sys
import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any

from dragonwood_tui.support.errors import BadInput, cause

MEGABYTE = 1024 * 1024
MAX_NESTING = 16
_NO_WAIT = getattr(os, "O_NONBLOCK", 0)

# Every quantifier is possessive and every closer optional, so that no input makes a scan quadratic.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\"]++|\\.|"(?!""))*+"{0,5}|' r"'''(?:[^']++|'(?!''))*+'{0,5}|"
    r'"(?:[^\\"\n]++|\\.)*+"?|' r"'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)  # fmt: skip
_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{MAX_NESTING}}}")
_BRACKET = re.compile(r"[\[\]{}]")
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """A file's text, with plain newlines, whether it was saved as UTF-8, UTF-16 or UTF-32."""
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
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 or UTF-16. Save it as UTF-8.") from error
    return text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if data[:2].count(0) == 1:  # UTF-16 without a mark: TOML begins with an ASCII character
        return "utf-16-le" if data[0] else "utf-16-be"
    return "utf-8"


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    bare = _STRING_OR_COMMENT.sub("s", text)
    depths = accumulate(1 if match[0] in "[{" else -1 for match in _BRACKET.finditer(bare))
    if _DEEP_KEY.search(bare) or any(depth > MAX_NESTING for depth in depths):
        raise BadInput(f"{path} nests deeper than the limit of {MAX_NESTING} levels. Is it the right file?")
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = ' Retype its curly quotes as ".' if re.search("[“”‘’]", bare) else ""
        advice += " Remove its ``` lines." if "```" in bare else ""
        advice += " Retype its no-break spaces." if "\xa0" in bare else ""
        raise BadInput(f"{path} is not valid TOML: {str(error)[:200]}.{advice}") from error
    except ValueError as error:
        raise BadInput(f"{path} holds a number with too many digits.") from error
