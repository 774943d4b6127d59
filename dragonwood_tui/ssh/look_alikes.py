"""Tells whether two names could be taken for each other, by Unicode's list of confusable characters."""

import unicodedata
from functools import cache, lru_cache

from dragonwood_tui.support.errors import import_extra
from dragonwood_tui.support.text import fold

_DIRECTION_MARK = "\u200e"  # the list puts one on each side of a right-to-left character
# Words in the Unicode names of the letters, marks and symbols that draw nothing.
_INVISIBLE = ("FILLER", "VARIATION SELECTOR", "GRAPHEME JOINER", "PATTERN BLANK", "VOWEL INHERENT")


def look_alike(one: str, other: str) -> bool:
    """Return whether the names differ only in case, spaces, punctuation or characters that look the same."""
    return not _skeletons(one).isdisjoint(_skeletons(other))


def is_legible(name: str) -> bool:
    """Return whether the name has more in it than spaces, punctuation and invisible characters."""
    return all(_skeletons(name))


@lru_cache(maxsize=20_000)
def _skeletons(name: str) -> frozenset[str]:
    """Return the name's skeleton in lower case, and as it is written: a capital I is like both i and l."""
    return frozenset(_skeleton(fold(form)) for form in (name, _skeleton(name)))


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
