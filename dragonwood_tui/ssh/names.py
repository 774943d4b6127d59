"""Guests' names: which may be taken, which could pass for another, and how each is given to ssh."""

import re
import stringprep
from collections.abc import Collection, Iterable
from contextlib import suppress
from encodings.idna import nameprep
from functools import cache, lru_cache
from itertools import count

from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import import_extra
from dragonwood_tui.support.text import fold, printable, quoted
from dragonwood_tui.words.cast import CAST, bot_label

unicodedata = import_extra("unicodedata2", "ssh")  # Python's own knows no character that is newer than it

# "root" is also what ssh sends for many who leave out the user name.
_HOST = ("host", "the host", "your host", "admin", "root", "server", "dragonwood")
_PLACEHOLDERS = ("you", "nobody", "free seat")
_MARKS = ":()"  # they set a name apart from what is said, and from notes such as "(bot)"
_DIRECTION_MARK = "\u200e"  # Unicode's list of look-alikes puts one on each side of a right-to-left character
# Words in the Unicode names of the letters, marks and symbols that draw nothing.
_INVISIBLE = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "PATTERN BLANK", "VOWEL INHERENT")


def label_for(typed: str) -> str:
    """Return a user name, or a typed one, in a form that is safe to show. A blank one is "guest"."""
    return printable(unicodedata.normalize("NFC", typed)).strip() or "guest"


def user_name_for(name: str) -> str:
    """Return what stands for a name in an ssh command: as much of it as needs no quotes in any shell.

    SSH refuses some user names, such as a right-to-left one that ends in a digit. Those become "guest".
    """
    kept = "".join(c for c in name if c in "._-" or unicodedata.category(c)[0] in "LMN")
    bare = re.sub(r"^[.-]+", "", "".join(c for c in kept if not stringprep.in_table_a1(c)))
    with suppress(UnicodeError):
        return bare if nameprep(bare) else "guest"
    return "guest"


def answers_to(name: str, user_name: str) -> bool:
    """Return whether a login's user name stands for this name."""
    return fold(user_name) in (fold(name), fold(user_name_for(name)))


def form_fault(name: str) -> str:
    """Return a sentence on why this text cannot be a name, or "" if it can."""
    if len(name) > Limits.name_length:
        return f"A name has at most {Limits.name_length} characters."
    if printable(name) != name or not all(_skeletons(name)):
        return "A name needs a letter, a digit or a symbol, and no control characters."
    if any(unicodedata.category(character) in ("Cn", "Co") for character in name):
        return "A name cannot have a character that Unicode does not define."  # it could look like anything
    if any(mark in name for mark in _MARKS):
        return "A name cannot have a colon or round brackets."
    return ""


def taken_fault(name: str, taken: Collection[str]) -> str:
    """Return a sentence on which of the taken names this is or looks like, or "" if none."""
    if name in taken:
        return f"The name {quoted(name)} belongs to someone here."
    for other in taken:
        if look_alike(name, other):
            return f"The name {quoted(name)} looks like {quoted(other)}, which belongs to someone here."
    return ""


def reserved_fault(name: str, bots: Iterable[str]) -> str:
    """Return a sentence on why only the host may give out this name, or "" if any guest may take it."""
    opponents = [*bots, *(character.name for character in CAST.values()), *map(bot_label, CAST)]
    for kept, whose in ((_HOST, "the host"), (opponents, "an opponent"), (_PLACEHOLDERS, "the game's words")):
        if any(look_alike(name, each) for each in kept):
            return f"The name {quoted(name)} could be taken for {whose}."
    return ""


def spare_name(taken: Collection[str]) -> str:
    """Return the first of guest1, guest2 and so on that is free."""
    return next(name for number in count(1) if not taken_fault(name := f"guest{number}", taken))


def look_alike(one: str, other: str) -> bool:
    """Return whether the names differ only in case, spaces, punctuation or characters that look the same."""
    return not _skeletons(one).isdisjoint(_skeletons(other))


@lru_cache(maxsize=20_000)
def _skeletons(name: str) -> frozenset[str]:
    """Return the name's skeleton in lower case, and as it is written: a capital I is like both i and l."""
    plain = unicodedata.normalize("NFKC", name)
    return frozenset(_skeleton(fold(form)) for form in (plain, _skeleton(name), _skeleton(plain)))


def _skeleton(text: str) -> str:
    """Replace each character with its prototype, as in Unicode's UTS #39, and drop what a reader skips."""
    replaced = unicodedata.normalize("NFD", text).translate(_prototypes())
    return "".join(filter(_is_noticed, unicodedata.normalize("NFD", replaced)))


def _is_noticed(character: str) -> bool:
    name = unicodedata.name(character, "")
    return unicodedata.category(character)[0] not in "CPZ" and not any(word in name for word in _INVISIBLE)


@cache
def _prototypes() -> dict[int, str]:
    """Return a table for `str.translate` that maps all characters that look the same to one prototype.

    The library lists each pair both ways, so a prototype is known by having several characters, or several
    look-alikes. Of a lone pair, the earlier in Unicode is taken.
    """
    listed = import_extra("confusable_homoglyphs.confusables", "ssh").confusables_data
    table = {}
    for marked, alikes in listed.items():
        character, other = marked.strip(_DIRECTION_MARK), alikes[0]["c"].strip(_DIRECTION_MARK)
        is_prototype = len(other) > 1 or len(listed[alikes[0]["c"]]) > 1 or other < character
        if len(character) == 1 and len(alikes) == 1 and is_prototype:
            table[ord(character)] = other
    return table
