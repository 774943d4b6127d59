"""Which names a guest may take: none that could pass for another person, an opponent or the host."""

import unicodedata
from collections.abc import Iterable
from itertools import count

from dragonwood_tui.ssh.invitations import Invitation
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.ssh.look_alikes import is_legible, look_alike
from dragonwood_tui.ssh.people import People, Person
from dragonwood_tui.support.text import printable, quoted
from dragonwood_tui.words.cast import CAST, bot_label

# "root" is also what ssh sends for many who leave out the user name.
_HOST = ("host", "the host", "your host", "admin", "root", "server", "dragonwood")
_PLACEHOLDERS = ("you", "nobody", "free seat")
_MARKS = ":()"  # they set a name apart from what is said, and from notes such as "(bot)"


def taken_fault(
    name: str, people: People, invitations: Iterable[Invitation], own: Person | None = None
) -> str:
    """Return a sentence on whose name this is or looks like, other than `own`'s, or "" if it is nobody's."""
    others = [person.name for person in people.resembling(name) if person is not own]
    others += [
        each.name
        for each in invitations
        if (each.is_open or each.fingerprint)
        and look_alike(each.name, name)
        and not (own and people.named(each.name) is own)
    ]
    if not others:
        return ""
    if name in others:
        return f"The name {quoted(name)} belongs to someone here."
    return f"The name {quoted(name)} looks like {quoted(others[0])}, which belongs to someone here."


def form_fault(name: str) -> str:
    """Return a sentence on why this text cannot be a name, or "" if it can."""
    if len(name) > Limits.name_length:
        return f"A name has at most {Limits.name_length} characters."
    if printable(name) != name or not is_legible(name):
        return "A name needs a letter, a digit or a symbol, and no control characters."
    if any(mark in name for mark in _MARKS):
        return "A name cannot have a colon or round brackets."
    return ""


def reserved_fault(name: str, bots: Iterable[str]) -> str:
    """Return a sentence on why only the host may give out this name, or "" if any guest may take it."""
    opponents = [*bots, *(character.name for character in CAST.values()), *map(bot_label, CAST)]
    for kept, whose in ((_HOST, "the host"), (opponents, "an opponent"), (_PLACEHOLDERS, "the game's words")):
        if any(look_alike(name, each) for each in kept):
            return f"The name {quoted(name)} could be taken for {whose}."
    return ""


def spare_name(people: People, invitations: list[Invitation]) -> str:
    """Return the first of guest1, guest2 and so on that is free."""
    taken = {person.name for person in people}
    names = (f"guest{n}" for n in count(1) if f"guest{n}" not in taken)
    return next(name for name in names if not taken_fault(name, people, invitations))


def label_for(user_name: str) -> str:
    """Return the user name in a form that is safe to show, or "guest" if it is blank."""
    return printable(unicodedata.normalize("NFC", user_name)).strip() or "guest"
