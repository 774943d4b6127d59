"""The line for talking, which takes whatever is typed at a shared table or in the lobby.

Enter says what is on the line, unless that is only a game key which works just now. So no word makes a move.
"""

from math import inf

from rich.cells import cell_len
from textual.geometry import Region

from dragonwood_tui.config.keys import AIMS, Keymap, spellings
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.play.table.scene import Control
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.keybar import keybar_width, paint_keybar
from dragonwood_tui.ui.tui.screens.base import now
from dragonwood_tui.ui.tui.widgets import NARROW

_INVITATION = " Type to talk "
_STYLE = "talk on raised"
_AFTER_TALK = 2.5  # times the usual guard, for which another Enter may only be the one that sent, doubled


class TalkLine:
    """The text that a guest has typed, and the key that it may stand for."""

    def __init__(self, keys: Keymap, limit: int) -> None:
        self.keys = keys
        self.commands = spellings(keys)
        self.limit = limit
        self.text = ""
        self.safe_at = -inf  # Enter is ignored until this
        self._pasted = False
        self._shown_as_talk = ""  # the text, if the line last said that Enter would say it

    def add(self, typed: str, *, pasted: bool = False) -> None:
        """Put characters on the end of the line, as far as its limit. Pasted ones are always talk."""
        self._pasted = pasted or (self._pasted and bool(self.text))
        self.text, self.safe_at = (self.text + typed)[: self.limit], -inf

    def shorten_to(self, text: str) -> None:
        """Leave only this on the line. If talk has just emptied it, Enter waits a moment."""
        self.text = text
        if not text:
            self.safe_at = now() + _AFTER_TALK * typeahead.GUARD_SECONDS

    def clear(self) -> None:
        """Empty the line, as when the guest turns from talking to playing."""
        self.text, self.safe_at, self._shown_as_talk = "", -inf, ""

    def command_of(self, character: str) -> str:
        """Return the command that a character is the key of, or ""."""
        return self.commands.get("space" if character == " " else character, "")

    @property
    def command(self) -> str:
        """The command whose key is all that the line holds, or "".

        A key that aims may be repeated, and Reload may follow it, as when a look at a card decides nothing.
        """
        if self._pasted or not self.text:
            return ""
        before, command = set(self.text[:-1]), self.command_of(self.text[-1])
        if not before:
            return command
        if self.text.endswith(" "):  # which is the way to say a lone key
            return ""
        after_an_aim = len(before) == 1 and self.command_of(self.text[0]) in AIMS
        return command if after_an_aim and (before == {self.text[-1]} or command == "reload") else ""

    def paint_idle(self, grid: Grid, controls: list[Control]) -> None:
        """Paint the empty line, and beside it the screen's keys. Help and the menu are dropped last."""
        self._shown_as_talk = ""
        last = [control for name in ("help", "back", "menu") for control in controls if control[1] == name]
        ordered = (
            sorted((own for own in controls if own not in last), key=lambda own: own[1] != "confirm") + last
        )
        end = grid.put(0, 0, _INVITATION, _STYLE)
        paint_keybar(grid, ordered, self.keys, "", end + 1, kept=1 if grid.width < NARROW else 2)

    def paint_text(self, grid: Grid, playing: str, on_screen: list[Control]) -> None:
        """Paint the text, and what Enter will do. `playing` is a word for that, or "" if it will say it."""
        if playing and self._shown_as_talk == self.text:  # the table has changed under the guest's finger
            self.safe_at = now() + typeahead.GUARD_SECONDS
        self._shown_as_talk = "" if playing else self.text
        controls: list[Control] = []
        if grid.width >= NARROW:
            aimed = playing and self.command in AIMS  # the arrows go on from the aim
            controls = [own for own in on_screen if aimed and own[1] in ("up", "left")]
            controls.append(("clear", "clear_line"))
        keys = self.keys | {"clear_line": ["escape"]}
        width = grid.width - keybar_width(controls, keys)
        button = f" Enter: {playing or 'say it'} "
        shown = self.text
        while cell_len(shown) > max(1, width - cell_len(f" >   {button}")):
            shown = shown[1:]
        grid.fill(Region(0, 0, width, 1), _STYLE)
        end = grid.put(0, 0, f" > {shown}", f"bold {_STYLE}")
        start = grid.put(end, 0, " ", f"reverse {_STYLE}") + 1
        end = grid.put(start, 0, button, "bold reverse gold" if playing else "muted on raised")
        grid.zone(Region(start, 0, end - start, 1), "enter_line")
        paint_keybar(grid, controls, keys, "", width + 1)
