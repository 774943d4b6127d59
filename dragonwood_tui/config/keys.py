"""The keys: what each does, and which the user has chosen for it."""

import re
from typing import Any

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import convert, known_keys
from dragonwood_tui.support.text import fold, quoted, suggest

AIMS = tuple(f"aim_{n}" for n in range(1, 6))
PHRASES = {"phrase_1": "Hello!", "phrase_2": "Nice one!", "phrase_3": "Oh no!", "phrase_4": "Good game."}
# These need a server.
HOSTED = ("stand_in", "talk", *PHRASES, "accept", "decline", "nudge", "next_table", "keep_reloading")
# Each command's default key, and its line in the help.
COMMANDS = {
    "reload": ("r", "Reload: draw a card"),
    **{f"aim_{n}": (str(n), f"aim at Landscape card {n}") for n in range(1, 6)},
    "confirm": ("enter", "confirm what is selected"),
    "toggle": ("space", "add or remove a card or enhancement"),
    "back": ("escape", "back out"),
    **{way: (way, f"move {way}") for way in ("left", "right", "up", "down")},
    "count": ("c", "attack with more cards, or fewer"),
    "hint": ("h", "ask the coach"),
    "undo": ("u", "take back your last decision"),
    "sort": ("s", "sort the hand by number or colour"),
    "log": ("l", "read the whole log"),
    "discards": ("d", "see the discards and captures"),
    "faster": ("+", "speed this game's bots up"),
    "slower": ("-", "slow them down"),
    "save_as": ("n", "name this save"),
    "stand_in": ("b", "let a bot play for someone away"),
    "talk": ("t", "pick a phrase to say"),
    **{name: (f"f{n}", f'say "{words}"') for n, (name, words) in enumerate(PHRASES.items(), 1)},
    "accept": ("y", "accept an offer"),
    "decline": ("x", "decline or withdraw an offer"),
    "nudge": ("!", "nudge whoever is to decide"),
    "next_table": ("f5", "go to the next game that waits for you"),
    "keep_reloading": ("f6", "at a slow table, keep reloading for me"),
    "next_mistake": (".", "in an analysis, go to the next mistake"),
    "last_mistake": (",", "or to the one before"),
    "resign": ("", "give up this game"),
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

# What the keys of other layouts type, by the key in that place on a US keyboard. AZERTY's letters are
# marked as they type, so only its digits need a second spelling.
_OTHER_LAYOUTS = [
    ("qwertyuiop[]asdfghjkl;'zxcvbnm,.", "йцукенгшщзхъфывапролджэячсмитьбю"),
    ("so", "іў"),  # Ukrainian and Belarusian
    ("12345", "&é\"'("),
]

Keymap = dict[str, list[str]]  # a command that has no key is left out


def keymap(table: Any) -> Keymap:
    """Return every command's keys, given the `[keys]` table.

    A key that the table assigns is taken away from any command that has it by default.
    """
    keys: Keymap = {}
    for command, value in known_keys(table, COMMANDS, "keys").items():
        typed = value if isinstance(value, list) else [value]  # a digit may come without quotes
        given = [convert(str(key) if type(key) is int else key, str, "[keys]", command) for key in typed]
        if not given:
            raise BadInput(f"keys.{command} has no key. Give it one, or remove the line.")
        keys[command] = list(dict.fromkeys(_key(text, command) for text in given))
    command_of: dict[str, str] = {}
    for command, own in keys.items():
        for key in own:
            if command_of.setdefault(key, command) != command:
                raise BadInput(
                    f"keys.{command_of[key]} and keys.{command} are both {key!r}. Give one another key."
                )
    if command_of.get("escape") in ("confirm", "reload", "quit", "undo", "accept"):
        raise BadInput(f"escape cannot {command_of['escape']}: a slow link can turn an arrow key into it.")
    for command, (default, _) in COMMANDS.items():
        if command not in keys and default and default not in command_of:
            keys[command] = [default]
    if "menu" not in keys:  # every command that has lost its key is reached through this one
        taken = {key for own in keys.values() for key in own}
        keys["menu"] = [key for n in (10, 9, 8, 7, 6, 5, 12, 11) if (key := f"f{n}") not in taken][:1]
    return {command: keys[command] for command in COMMANDS if keys.get(command)}


def _key(text: str, command: str) -> str:
    """Return the standard spelling of a key, or raise `BadInput`."""
    key = text.lower() if len(text) == 1 else fold(text)
    key = _OTHER_SPELLINGS.get(key, key)
    if (len(key) == 1 and key.isprintable()) or key in _NAMED or _CHORD.fullmatch(key):
        return key
    raise BadInput(f"keys.{command}: {quoted(text)} is not one character or a key. {suggest(key, _NAMED)}")


def spellings(keys: Keymap) -> dict[str, str]:
    """Map every key to its command, including capitals and the same keys on other keyboard layouts."""
    own = {key: command for command, its in keys.items() for key in its}
    other_layouts = {
        other: own[key]
        for us, theirs in _OTHER_LAYOUTS
        for key, other in zip(us, theirs, strict=True)
        if key in own
    }
    return {each: command for key, command in (other_layouts | own).items() for each in _cases(key)}


def _cases(key: str) -> set[str]:
    return {key, key.upper()} if len(key) == len(key.upper()) == 1 else {key}


def label(key: str) -> str:
    """Return a key as it is shown on screen. So are keys pressed in turn, if spaces part them."""
    return " ".join(
        "Esc" if own == "escape" else own if len(own) == 1 else own.title() for own in key.split()
    )


def key_for(keys: Keymap, command: str) -> str:
    """Return the label of a command's first key, or "(menu)" if it has none."""
    return label(keys[command][0]) if command in keys else "(menu)"
