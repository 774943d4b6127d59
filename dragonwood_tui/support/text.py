"""Text for messages: users' words made safe to show or to type, and numbers and lists in English."""

import difflib
import itertools
import re
import shlex
import subprocess
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator

_SPECIAL_ON_WINDOWS = re.compile(r"[&|<>^()\[\]{};,'#@]")  # to the Command Prompt, or to PowerShell
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"  # Persian and Indic scripts need these


def printable(text: str) -> str:
    """Return the text on one line, with "?" for anything that a terminal might obey rather than show."""
    if text.isprintable():
        return text
    return "".join("?" if unicodedata.category(c) in _UNPRINTABLE and c not in _JOINERS else c for c in text)


def fold(name: str) -> str:
    """Normalise a name for comparison, ignoring letter case and the spaces around it."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def quoted(text: object) -> str:
    """Put a value in quotes for a message, made printable and cut to 70 characters."""
    shown = str(text)
    return f"'{printable(shown[:70])}{'...' if len(shown) > 70 else ''}'"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """Return a question that offers a known name, if the word looks like a misspelling of one; else ""."""
    choices = {fold(name): name for name in known}
    close = difflib.get_close_matches(fold(word)[:70], choices, n=1, cutoff=0.6)
    return f"Did you mean {quoted(choices[close[0]])}?" if close else ""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest spelling, or else the choices."""
    choices = {fold(name): name for name in known}
    if question := did_you_mean(word, choices.values()):
        return question
    if len(choices) <= 16:
        return f"Choose from {', '.join(choices.values())}."
    nearest = difflib.get_close_matches(fold(word)[:70], choices, n=1, cutoff=0)
    return f"The nearest is {quoted(choices[nearest[0]])}."


def capitalised(text: str) -> str:
    """Return the text with its first letter in upper case, and the rest as it was."""
    return text[:1].upper() + text[1:]


def local_time(seconds: float) -> str:
    """Write a time, given in seconds since 1970, like "2027-03-10 18:05"."""
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def plural(count: int, noun: str) -> str:
    """Write a count with its noun, like "1 game" or "2,000 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    """Join words like "a, b and c"."""
    *rest, last = list(words) or [""]
    return f"{', '.join(rest)} and {last}" if rest else last


def numbered(name: str, separator: str = "-") -> Iterator[str]:
    """Yield a name and then, without end, the ones to try if it is taken: "ann", "ann-2", "ann-3"."""
    yield name
    yield from (f"{name}{separator}{number}" for number in itertools.count(2))


def percent(chance: float) -> str:
    """Write a chance as a whole percentage, which is never 0% or 100% unless it is exactly so."""
    whole = round(100 * chance)
    if 0 < chance < 1 and whole in (0, 100):
        return ">99%" if whole else "<1%"
    return f"{whole}%"


def shell_words(*words: str) -> str:
    """Join words for a command line, with the quotes that this system's shell needs."""
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    written = subprocess.list2cmdline([word])  # which adds quotes for a space, but knows of no shell
    return f'"{written}"' if _SPECIAL_ON_WINDOWS.search(word) and not written.startswith('"') else written
