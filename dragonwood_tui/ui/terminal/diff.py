"""Sends a terminal only what changed. Textual resends whole lines, and restates every style in full."""

import re
from collections import defaultdict
from functools import lru_cache

from dragonwood_tui.support.glyphs import cells_of

_PIECE = re.compile(
    r"\x1b\[([0-9;]*)m|\x1b\[(\d+);(\d+)H|(\x1b\[[0-?]*[ -/]*[@-~])|([^\x00-\x1f]+)|\x1b\][^\x07]*\x07"
)
_CODE = re.compile(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+")
# For each text effect (bold, dim, italic and so on), the code that turns it off.
_OFF = {"1": "22", "2": "22", "3": "23", "4": "24", "5": "25", "7": "27", "9": "29"}

_INVISIBLE_ON_SPACE = {"1", "2", "3"}  # bold, dim and italic

Cell = tuple[str, str]  # a character, and the part of its style that is visible


class ScreenDiff:
    """Remembers what the terminal shows, and removes from new output whatever is there already.

    Textual places every stretch of text itself, so its newlines are dropped. So are its requests for a
    shape of mouse pointer, which older terminals would print.
    """

    def __init__(self) -> None:
        self.rows: defaultdict[int, list[Cell | None]] = defaultdict(list)

    def forget(self) -> None:
        """Discard what is remembered, so that the next frame is sent in full."""
        self.rows.clear()

    def changes(self, output: str, size: tuple[int, int]) -> str:
        """Return shorter output that draws the same picture as `output`.

        Just after a window shrinks, a frame may still be of the old size. What overhangs is dropped, since a
        terminal would pile it up in its last column.
        """
        parts, shown, style = [], "", ""
        row = column = 1
        cursor = None
        for codes, new_row, new_column, other, text in _PIECE.findall(output):
            if codes:
                style = "" if codes == "0" else f"{style};{codes}"
            elif new_row:
                row, column = int(new_row), int(new_column)
            if not text:
                parts.append(other)
                continue
            cells = cells_of(text)[: max(0, size[0] + 1 - column) if row <= size[1] else 0]
            if stale := self._update(row, column, cells, style):
                if cursor != (row, column + stale.start):
                    parts.append(f"\x1b[{row};{column + stale.start}H")
                parts += [_style_change(shown, style), *cells[stale.start : stale.stop]]
                shown, cursor = style, (row, column + stale.stop)
            column += len(cells)
        return "".join(parts) + _style_change(shown, "")

    def _update(self, row: int, column: int, cells: tuple[str, ...], style: str) -> range:
        """Record a run of cells, and return which to send: none if unchanged, or else all its text.

        Sending all the text of a changed run keeps words whole.
        """
        visible, known = _visible_cells(cells, style), self.rows[row]
        end = column + len(visible)
        known += [None] * (end - len(known))
        before, known[column:end] = known[column:end], visible
        if before == visible:
            return range(0)
        sent = [index for index, cell in enumerate(cells) if cell != " " or before[index] != visible[index]]
        return range(sent[0], sent[-1] + 1)


@lru_cache(maxsize=4096)
def _visible_cells(cells: tuple[str, ...], style: str) -> list[Cell]:
    blank = (" ", _style_of_space(style))
    return [blank if cell == " " else (cell, style) for cell in cells]


@lru_cache(maxsize=1024)
def _style_of_space(style: str) -> str:
    """Return the part of a style that is visible on a space."""
    effects, _, background = _parse_style(style)
    return background if effects <= _INVISIBLE_ON_SPACE else style


def _parse_style(codes: str) -> tuple[set[str], str, str]:
    """Split a style's codes into its text effects, its foreground and its background."""
    effects, foreground, background = set(), "39", "49"
    for code in _CODE.findall(codes):
        if re.fullmatch(r"[39]\d(;.*)?", code):
            foreground = code
        elif re.fullmatch(r"(4|10)\d(;.*)?", code):
            background = code
        else:
            effects.add(code)
    return effects, foreground, background


@lru_cache(maxsize=4096)
def _style_change(old: str, new: str) -> str:
    """Return an escape sequence that switches from one style to another, naming only what differs."""
    (had, *before), (has, *after) = _parse_style(old), _parse_style(new)
    if old and (not new or not had - has <= _OFF.keys()):
        return f"\x1b[0{new}m"
    off = {_OFF[effect] for effect in had - has}
    on = {effect for effect in has if effect not in had or _OFF.get(effect) in off}
    codes = [*sorted(off), *sorted(on), *(now for was, now in zip(before, after, strict=True) if was != now)]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
