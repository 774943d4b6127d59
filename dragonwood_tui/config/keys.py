"""The keys: what each does, and which the user has chosen for it."""

import re
from typing import Any

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import convert, known_keys
from dragonwood_tui.support.text import fold, quoted, suggest

AIMS = tuple(f"aim_{n}" for n in range(1, 6))
# Each command's default key, and its line in the help.
COMMANDS = {
    "reload": ("r", "Reload: draw a card"),
    **{f"aim_{n}": (str(n), f"aim at Landscape card {n}") for n in range(1, 6)},
    "confirm": ("enter", "confirm what is selected"),
    "toggle": ("space", "add or remove a card or enhancement"),
    "back": ("escape", "back out"),
    **{way: (way, f"move {way}") for way in ("left", "right", "up", "down")},
    "hint": ("h", "ask the coach"),
    "sort": ("s", "sort the hand by number or colour"),
    "log": ("l", "read the whole log"),
    "discards": ("d", "see the discards and captures"),
    "faster": ("+", "speed the bots up"),
    "slower": ("-", "slow the bots down"),
    "save_as": ("n", "name this save"),
    "stand_in": ("b", "let a bot play for someone away"),
    "help": ("?", "help, rules and cards"),
    "menu": ("m", "the menu: settings, or save and leave"),
    "quit": ("q", "save and quit"),
}
_NAMED = [
    *("enter", "space", "escape", "tab", "backspace", "delete", "insert", "home", "end"),
    *("left", "right", "up", "down", "pageup", "pagedown"),
]
_OTHER_SPELLINGS = {
    "esc": "escape",
    "return": "enter",
    " ": "space",
    "question_mark": "?",
    "plus": "+",
    "minus": "-",
}
# ctrl+c always quits, and a terminal sends ctrl+h, i, j and m as other keys.
_CHORD = re.compile(r"f([1-9]|1[0-2])|ctrl\+[abd-gkln-z]")

Keymap = dict[str, list[str]]


def keymap(table: Any) -> Keymap:
    """Every command's keys, given the `[keys]` table. Letters are the same key in either case."""
    keys = {command: [default] for command, (default, _) in COMMANDS.items()}
    for command, value in known_keys(table, COMMANDS, "keys").items():
        typed = value if isinstance(value, list) else [value]  # a digit may come without quotes
        given = [convert(str(key) if type(key) is int else key, str, "[keys]", command) for key in typed]
        if not given:
            raise BadInput(f"keys.{command} has no key. Give it one, or remove the line.")
        keys[command] = list(dict.fromkeys(_key(text, command) for text in given))
    users: dict[str, str] = {}
    for command, own in keys.items():
        for key in own:
            if users.setdefault(key, command) != command:
                raise BadInput(
                    f"keys.{users[key]} and keys.{command} are both {key!r}. Give one another key."
                )
    if "escape" in keys["confirm"] + keys["reload"] + keys["quit"]:
        raise BadInput("escape cannot confirm, reload or quit: a slow link can turn an arrow key into it.")
    return keys


def _key(text: str, command: str) -> str:
    key = text.lower() if len(text) == 1 else fold(text)
    key = _OTHER_SPELLINGS.get(key, key)
    if (len(key) == 1 and key.isprintable()) or key in _NAMED or _CHORD.fullmatch(key):
        return key
    raise BadInput(f"keys.{command}: {quoted(text)} is not one character or a key. {suggest(key, _NAMED)}")


def spellings(keys: Keymap) -> dict[str, str]:
    """Every key that gives a command, with that command."""
    return {each: command for command, own in keys.items() for key in own for each in _cases(key)}


def _cases(key: str) -> set[str]:
    return {key, key.upper()} if len(key) == len(key.upper()) == 1 else {key}


def label(key: str) -> str:
    """A key as it is shown on screen."""
    return "Esc" if key == "escape" else key if len(key) == 1 else key.title()
