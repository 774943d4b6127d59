"""The bottom line of every screen: the keys that apply now. Each can be clicked."""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.config.keys import Keymap, label
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.grid import Grid

_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}
_GAP = 2  # columns between controls


def key_cap(key_label: str) -> str:
    """Return a key's label as buttons and the key line show it, with an arrow for an arrow key."""
    return _ARROWS.get(key_label, key_label)


def _keys_of(commands: list[str], keys: Keymap) -> str:
    """Return one short label for the keys of several commands, such as "1-5" or "Enter/Esc"."""
    labels = [key_cap(label(keys[name][0])) for name in commands if name in keys]
    if labels == list("12345"):
        return "1-5"
    return ("" if all(len(each) == 1 for each in labels) else "/").join(labels)


def keybar_width(controls: list[Control], keys: Keymap) -> int:
    """Return the columns that these controls take, with a gap after each."""
    return sum(cell_len(f"{_keys_of(commands, keys)} {word}") + _GAP for word, *commands in controls)


def paint_keybar(
    grid: Grid, controls: list[Control], keys: Keymap, flash: str, x: int = 1, *, kept: int = 3
) -> None:
    """Paint the controls that fit from column `x` on, or else the `flash` message if there is one.

    The last `kept` controls are never dropped to make room.
    """
    if flash:
        grid.put(0, 0, f" {flash:{grid.width}}", "bold gold on panel")
        return
    controls = [own for own in controls if any(name in keys for name in own[1:])]
    while len(controls) > kept and keybar_width(controls, keys) > grid.width + _GAP - x:
        del controls[-kept - 1]
    for word, *commands in controls:
        key = _keys_of(commands, keys)
        end = grid.write(x, 0, [(key, "bold"), (f" {word}", "muted")])
        if len(commands) == 1:
            grid.zone(Region(x, 0, end - x, 1), commands[0])
        x = end + _GAP
