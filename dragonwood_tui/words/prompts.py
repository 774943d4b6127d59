"""Questions and notices that the full-screen game and the line-by-line game share."""

from dragonwood_tui.support.text import quoted

NAME_SAVE = "A name for this save:"
THINKING = "The coach is thinking..."


def resign(name: str) -> str:
    """Ask a player whether to resign."""
    return "Resign, and lose this game?" if name == "You" else f"{name}: resign, and lose this game?"


def delete(name: str) -> str:
    """Ask whether to delete a save, a bot or the results of a tournament."""
    return f"Delete {quoted(name)} for good?"


def replace_bot(name: str) -> str:
    """Warn that keeping a bot under this name replaces another."""
    return f"You already have a bot called {quoted(name)}."


def setting_not_saved(reason: str) -> str:
    """Say that a changed setting could not be written to disk."""
    return f"This will not be remembered: {reason}"
