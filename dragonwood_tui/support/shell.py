"""Commands that a message tells the user to type."""

import re
import shlex
import subprocess
import sys

_SPECIAL_ON_WINDOWS = re.compile(r"[&|<>^()\[\]{};,'#@]")  # to the Command Prompt, or to PowerShell


def shell_words(*words: str) -> str:
    """Join words for a command line, with the quotes that this system's shell needs."""
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    written = subprocess.list2cmdline([word])  # which adds quotes for a space, but knows of no shell
    return f'"{written}"' if _SPECIAL_ON_WINDOWS.search(word) and not written.startswith('"') else written
