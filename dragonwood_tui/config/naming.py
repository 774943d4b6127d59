"""The ways to name a bot: `tuned`, `tuned:risk=0.5`, `my_bot.py` and `my_bot.py:MyBot:greed=0.9`."""

import re
import zlib
from pathlib import Path

import tomli

from ai import specs
from ai.external.code import Code
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME, Toml
from dragonwood_tui.support.text import fold, printable, quoted

_FILE = re.compile(r"(?is)(.+?\.py)(?::\s*(\w+)\s*)?(?::(.*))?")
_MAX_TEXT = 4000


def named(text: str, bots: dict[str, BotSpec]) -> BotSpec:
    """Return the bot that a user means by this text. No file is read."""
    text = text.strip()
    if len(text) > _MAX_TEXT:
        raise BadInput(f"the bot {quoted(text)} is longer than the limit of {_MAX_TEXT:,} characters.")
    base, changes = known_base(text, bots)
    if base is None and "\0" not in text and (file := _FILE.fullmatch(text)):
        base, changes = BotSpec(as_name(text), code=Code(file[1], file[2] or "")), file[3] or ""
    elif base is None:
        base, changes = specs.find(text.partition(":")[0], bots), text.partition(":")[2]
    return specs.altered(base, as_name(text), changes_in(changes)) if changes else base


def known_base(text: str, bots: dict[str, BotSpec]) -> tuple[BotSpec | None, str]:
    """Split text into the known bot that it starts with, if any, and the rest.

    The longest name wins, since a name may hold a colon.
    """
    by_name = {fold(name): spec for name, spec in bots.items()}
    parts = text.split(":")
    for length in range(len(parts), 0, -1):
        if spec := by_name.get(fold(":".join(parts[:length]))):
            return spec, ":".join(parts[length:])
    return None, ""


def changes_in(text: str) -> Toml:
    """Parse settings like "risk=0.5:wound=1"."""
    changes: Toml = {}
    for part in text.split(":") if text else []:
        key, equals, value = (word.strip() for word in part.partition("="))
        if not (key and equals and value):
            raise BadInput(f"{quoted(part)} is not a setting. Write it as in tuned:risk=0.5:wound=1.")
        if key in changes:
            raise BadInput(f"{quoted(key)} is given twice. Keep one.")
        changes[key] = _value(value)
    return changes


def _value(text: str) -> object:
    """Parse a number or a TOML value. Anything else is text."""
    for read in (int, float, lambda text: tomli.loads(f"value = {text}")["value"]):
        try:
            return read(text.lower() if text.lower() in ("true", "false") else text)
        except (ValueError, RecursionError):
            continue
    return text


def as_name(text: str) -> str:
    """Make a bot's name of this text. One that is too long loses its folders, and then its end."""
    name = printable(text).replace(",", ";")
    if len(name) > MAX_NAME and (file := _FILE.fullmatch(name)):
        name = "/".join(Path(file[1]).parts[-2:]) + name[len(file[1]) :]
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 9]}~{zlib.crc32(name.encode()):08x}"
