"""The line for talking, which takes whatever is typed at a shared table or in the lobby.

Enter says what is on the line, and Tab plays it if it is a key. So no text can make a move.
"""

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.config.keys import AIMS, Keymap, spellings
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.keybar import keybar_width, paint_keybar
from dragonwood_tui.ui.tui.screens.base import NARROW

_PLAY_KEYS = ("tab", "insert", *(f"f{number}" for number in range(12, 0, -1)))
_INVITATION = " Type to talk "
_STYLE = "talk on raised"


class TalkLine:
    """The text that a guest has typed, and what it would do."""

    def __init__(self, keys: Keymap, limit: int) -> None:
        self.keys = keys
        self.commands = spellings(keys)
        self.limit = limit
        self.text = ""
        self.talking = False  # whether text was the last thing typed, in which case Enter is no command
        # A key that the config uses for something else stays as the config has it.
        free = (key for key in _PLAY_KEYS if self.commands.get(key, "confirm") == "confirm")
        self.play_key = next(free, _PLAY_KEYS[0])

    def add(self, typed: str) -> None:
        """Put characters on the end of the line, as far as its limit."""
        self.text, self.talking = (self.text + typed)[: self.limit], True

    def clear(self) -> None:
        """Empty the line, as when the guest turns from talking to playing."""
        self.text, self.talking = "", False

    def command_of(self, character: str) -> str:
        """Return the command that a character is the key of, or ""."""
        return self.commands.get("space" if character == " " else character, "")

    def _after_aims(self) -> str:
        return self.text.lstrip("".join(key for key in self.commands if self._aims(key)))

    def _aims(self, key: str) -> bool:
        return len(key) == 1 and self.command_of(key) in AIMS

    @property
    def aiming(self) -> bool:
        """Whether the line holds only keys that aim. Those act as they are typed, as they spend nothing."""
        return bool(self.text) and not self._after_aims()

    @property
    def command(self) -> str:
        """The command that the play key would give: that of a lone key, or confirm. It is "" for talk."""
        rest = self._after_aims()
        if not rest:
            return "confirm"
        return self.command_of(rest) if len(rest) == 1 else ""

    def shown_keys(self, *, enter_confirms: bool) -> Keymap:
        """Return what to press for each command while this line takes the typing, such as "r tab"."""
        shown = {
            command: [f"{key} {self.play_key}" if self._is_typed(key) else key for key in keys]
            for command, keys in self.keys.items()
        }
        return shown if enter_confirms else shown | {"confirm": [self.play_key]}

    def _is_typed(self, key: str) -> bool:
        return self.commands[key] != "toggle" if key == "space" else len(key) == 1 and not self._aims(key)

    def paint_idle(self, grid: Grid, controls: list[Control], *, enter_confirms: bool) -> None:
        """Paint the empty line, and beside it the screen's keys. Help and the menu are dropped last."""
        last = [control for name in ("help", "back", "menu") for control in controls if control[1] == name]
        ordered = (
            sorted((own for own in controls if own not in last), key=lambda own: own[1] != "confirm") + last
        )
        end = grid.put(0, 0, _INVITATION, _STYLE)
        keys = self.shown_keys(enter_confirms=enter_confirms)
        paint_keybar(grid, ordered, keys, "", end + 1, kept=1 if grid.width < NARROW else 2)

    def paint_text(self, grid: Grid, playing: str, on_screen: list[Control]) -> None:
        """Paint the text, and what can be done with it. `playing` is a word for what the play key does."""
        controls: list[Control] = [(playing, "play_line")] if playing else []
        controls.append(("say it", "say_line"))
        if grid.width >= NARROW and self.aiming and playing:  # the arrows go on from the aim
            controls[1:1] = [own for own in on_screen if own[1] in ("up", "left")]
        elif grid.width >= NARROW:
            controls.append(("clear", "clear_line"))
        keys = self.shown_keys(enter_confirms=False) | {
            "play_line": [self.play_key],
            "say_line": ["enter"],
            "clear_line": ["escape"],
        }
        width = grid.width - keybar_width(controls, keys)
        shown = self.text
        while cell_len(shown) > max(1, width - len(" >  ")):
            shown = shown[1:]
        grid.fill(Region(0, 0, width, 1), _STYLE)
        end = grid.put(0, 0, f" > {shown}", f"bold {_STYLE}")
        grid.put(end, 0, " ", f"reverse {_STYLE}")
        paint_keybar(grid, controls, keys, "", width + 1)
