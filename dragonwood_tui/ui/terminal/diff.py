"""Sends a terminal only what changed. Textual resends whole lines, and restates every style in full."""

import re
from collections import defaultdict
from functools import lru_cache

from dragonwood_tui.support.glyphs import cells_of

_PIECE = re.compile(
    r"\x1b\[([0-9;]*)m|\x1b\[(\d+);(\d+)H|(\x1b\[[0-?]*[ -/]*[@-~])|([^\x00-\x1f]+)|\x1b\][^\x07]*\x07"
)
_CODE = re.compile(r"[34]8;2;\d+;\d+;\d+|[34]8;5;\d+|\d+")
_OFF = {"1": "22", "2": "22", "3": "23", "4": "24", "5": "25", "7": "27", "9": "29"}

Look = tuple[str, str]  # a cell's character, and as much of its style as shows


class ScreenDiff:
    """What the terminal is known to show.

    Textual places every stretch of text itself, so its newlines are dropped. So are its requests for a
    shape of mouse pointer, which older terminals would print.
    """

    def __init__(self) -> None:
        self.rows: defaultdict[int, list[Look | None]] = defaultdict(list)

    def forget(self) -> None:
        self.rows.clear()

    def changes(self, output: str, size: tuple[int, int]) -> str:
        """Output that leaves the terminal as this would.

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
                parts += [_change(shown, style), *cells[stale.start : stale.stop]]
                shown, cursor = style, (row, column + stale.stop)
            column += len(cells)
        return "".join(parts) + _change(shown, "")

    def _update(self, row: int, column: int, cells: tuple[str, ...], style: str) -> range:
        """Which cells of a run to send: none, or else all its text, to keep words whole."""
        looks, known = _looks(cells, style), self.rows[row]
        end = column + len(looks)
        known += [None] * (end - len(known))
        before, known[column:end] = known[column:end], looks
        if before == looks:
            return range(0)
        sent = [index for index, cell in enumerate(cells) if cell != " " or before[index] != looks[index]]
        return range(sent[0], sent[-1] + 1)


@lru_cache(maxsize=4096)
def _looks(cells: tuple[str, ...], style: str) -> list[Look]:
    blank = (" ", _of_a_space(style))
    return [blank if cell == " " else (cell, style) for cell in cells]


@lru_cache(maxsize=1024)
def _of_a_space(style: str) -> str:
    """All that shows of a style on a space."""
    effects, _, background = _sorted_out(style)
    return background if effects <= {"1", "2", "3"} else style


def _sorted_out(codes: str) -> tuple[set[str], str, str]:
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
def _change(old: str, new: str) -> str:
    (had, *before), (has, *after) = _sorted_out(old), _sorted_out(new)
    if old and (not new or not had - has <= _OFF.keys()):
        return f"\x1b[0{new}m"
    off = {_OFF[effect] for effect in had - has}
    on = {effect for effect in has if effect not in had or _OFF.get(effect) in off}
    codes = [*sorted(off), *sorted(on), *(now for was, now in zip(before, after, strict=True) if was != now)]
    return f"\x1b[{';'.join(codes)}m" if codes else ""
