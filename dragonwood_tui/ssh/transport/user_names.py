"""SSH user names. Here one is only a label for a guest, so it may be any text."""

import unicodedata

import asyncssh

from dragonwood_tui.support.text import printable

_ADVICE = "That user name is too long, or is not UTF-8. Choose another, as in: ssh ann@HOST"


def allow_any_user_name() -> None:
    """Switch off asyncssh's SASLprep check, and give advice for the user names that it still refuses.

    SASLprep bars emoji, and right-to-left names that end in a digit. asyncssh applies it before it calls any
    method of ours, and has no option for it. So this replaces two of its globals, for the whole process, and
    pyproject.toml pins the version that was tested.
    """

    def with_advice(_reason: str) -> asyncssh.IllegalUserName:
        return asyncssh.IllegalUserName(_ADVICE)

    vars(asyncssh.connection).update(saslprep=str, IllegalUserName=with_advice)


def label_for(user_name: str) -> str:
    """Return the user name in a form that is safe to show, or "guest" if it is blank."""
    return printable(unicodedata.normalize("NFC", user_name)).strip() or "guest"
