"""Paints an event, a dragon's arrival or a dragon's capture as a large card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.geometry import Region, Size

from dragonwood_tui.play.moments.storyboard import LargeCard
from dragonwood_tui.ui.tui.moments.backdrop import Artwork, Backdrop, paint_panel, wrap_evenly
from dragonwood_tui.ui.tui.paint.grid import Grid, Span
from dragonwood_tui.words import moments as words
from dragonwood_tui.words.narration import News, tone_of

_TEXT_WIDTH, _NARROWEST_TEXT = 28, 17
_PADDING = 2  # columns beside the picture
_FRAME = 2  # columns or rows
_STAR_PITCH = 4  # columns between the stars on a dragon's frame


@dataclass(frozen=True)
class _Design:
    """One way to arrange a card. The regions are counted from the inside of its frame."""

    art: Artwork | None
    art_area: Region
    lines: list[Span]
    text_area: Region

    @property
    def size(self) -> Size:
        inside = self.art_area.union(self.text_area)
        return Size(inside.right + _FRAME, inside.bottom + _FRAME)


def paint_large_card(grid: Grid, backdrop: Backdrop, frame: LargeCard, names: Sequence[str]) -> None:
    """Paint the largest card that fits above the prompt."""
    news, tone = frame.news, tone_of(frame.news.card)
    design = next((each for each in _designs(backdrop, news, names) if backdrop.holds(each.size)), None)
    if design is None:  # the news is on the table too
        return
    area = backdrop.place(design.size, backdrop.area.center)
    grid.fill(area.grow((0, 1, 0, 1)).intersection(backdrop.area))
    inner = paint_panel(grid, area, tone)
    if news.card.dragon:
        _paint_stars(grid, area, frame.beat)
    grid.centre(inner, area.y, f"  {words.kind_of(news)}  ", f"bold reverse {tone}")
    if design.art:
        design.art.paint(grid, *(inner.offset + design.art_area.offset))
    text = design.text_area.translate(inner.offset)
    for y, (line, style) in enumerate(design.lines, text.y + (text.height - len(design.lines)) // 2):
        grid.centre(text, y, line, f"{style} on panel")


def _designs(backdrop: Backdrop, news: News, names: Sequence[str]) -> Iterator[_Design]:
    """Yield the ways to arrange a card, from the best to the smallest."""
    room = backdrop.area.width - _FRAME
    for art in backdrop.artwork(news.card):
        width, height = art.size
        beside = min(_TEXT_WIDTH, room - width - _PADDING)
        lines = _lines(news, names, max(beside, _NARROWEST_TEXT))
        if beside >= _NARROWEST_TEXT:
            text = Region(_PADDING + width, 0, beside, max(height, len(lines)))
            yield _Design(art, Region(_PADDING, (text.height - height) // 2, width, height), lines, text)
        across = max(width, min(room, _TEXT_WIDTH + 2 * _PADDING))
        lines = [line for line in _lines(news, names, across) if line[0]]
        text = Region(0, height, across, len(lines))
        yield _Design(art, Region((across - width) // 2, 0, width, height), lines, text)
    across = min(room, 2 * _TEXT_WIDTH)
    lines = [line for line in _lines(news, names, across) if line[0]][: max(1, backdrop.area.height - _FRAME)]
    yield _Design(None, Region(), lines, Region(0, 0, across, len(lines)))


def _lines(news: News, names: Sequence[str], width: int) -> list[Span]:
    """Return the card's words, broken into lines with a column to spare on each side."""
    headline = [(line, f"bold {tone_of(news.card)}") for line in wrap_evenly(news.headline(names), width - 2)]
    style = "text" if news.captor is None else "bold gold"
    details = [(line, style) for detail in words.details(news) for line in wrap_evenly(detail, width - 2)]
    return [*headline, ("", ""), *details]


def _paint_stars(grid: Grid, area: Region, beat: int) -> None:
    """Put stars along the top and the bottom of a frame. They change places with each beat."""
    for place, x in enumerate(range(area.x + _STAR_PITCH - 1, area.right - 2, _STAR_PITCH)):
        y = area.y if (place + beat) % 2 else area.bottom - 1
        grid.put(x, y, "★", "gold on panel")
