"""Joins `[keys]` to Textual's bindings. A binding's id names its command, and the keymap gives its keys."""

from textual.binding import Binding

from dragonwood_tui.config.keys import Keymap, spellings


def bound(command: str, action: str) -> Binding:
    """Bind a command of `[keys]` to an action.

    The binding's own key is one that no terminal sends, so that the config is the only source of real keys.
    """
    return Binding(f"command_{command}", action, id=command, show=False)


# For a screen whose arrow keys only move between its buttons.
MOVE_FOCUS = (
    *(bound(way, "app.focus_previous") for way in ("left", "up")),
    *(bound(way, "app.focus_next") for way in ("right", "down")),
)


def textual_keymap(keys: Keymap) -> dict[str, str]:
    """Convert `[keys]` to the form that Textual's `App.set_keymap` takes."""
    found: dict[str, list[str]] = {}
    for key, command in spellings(keys).items():
        found.setdefault(command, []).append("comma" if key == "," else key)
    return {command: ",".join(own) for command, own in found.items()}
