"""The painted table behind the moments, and the panels and pictures that they share."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.play.table.commands import NOTHING, Aim
from dragonwood_tui.ui.tui.art.painter import paint_picture
from dragonwood_tui.ui.tui.art.pictures import Picture, picture_of, text_art
from dragonwood_tui.ui.tui.paint.grid import THICK, Grid, wrap
from dragonwood_tui.words.narration import tone_of

_TEXT_ART_SIZE = Size(14, 4)


class Backdrop:
    """A painted table. Moments may cover its `area`, from the header down to the prompt, and no more."""

    def __init__(self, table: Grid, earlier: "Backdrop | None" = None) -> None:
        """`earlier` is the backdrop before this one. It knows where a place is that has since emptied."""
        self.table = table
        self.seats = table.seat_areas
        self.slots = {target.place: area for area, target in table.zones if isinstance(target, Aim)}
        prompt = table.prompt_area
        self.area = Region(prompt.x, 1, prompt.width, max(0, prompt.y - 1))
        top = max((area.bottom for area in self.slots.values()), default=self.area.y)
        parts = Region.from_union([*self.slots.values(), *self.seats.values()] or [self.area])
        # Only as wide as the table itself, without any log beside it.
        self.below_landscape = Region(parts.x, top, parts.width, max(0, prompt.y - top))
        if earlier and earlier.fills(table):
            self.slots = earlier.slots | self.slots

    def fills(self, grid: Grid) -> bool:
        """Whether the table was painted for a grid of this one's size."""
        return (self.table.width, self.table.height) == (grid.width, grid.height)

    def holds(self, size: Size) -> bool:
        """Whether something of this size fits."""
        return size.width <= self.area.width and size.height <= self.area.height

    def place(self, size: Size, centre: tuple[float, float]) -> Region:
        """Return an area of this size, as near to a centre as the backdrop allows."""
        x, y = int(centre[0] - size.width / 2), int(centre[1] - size.height / 2)
        return Region(x, y, *size).translate_inside(self.area)

    def artwork(self, card: ForestCard) -> list["Artwork"]:
        """Return the pictures of a card that this terminal can show, the largest first."""
        if not self.table.pictures:
            return [Artwork(card, None)]
        large = picture_of(card, large=True)
        return [Artwork(card, each) for each in (large.scaled(2), large, picture_of(card))]


@dataclass(frozen=True)
class Artwork:
    """A card's picture: pixel art, or without that, its text art."""

    card: ForestCard
    pixels: Picture | None

    @property
    def size(self) -> Size:
        """The columns and rows that it takes."""
        return Size(self.pixels.width, self.pixels.height) if self.pixels else _TEXT_ART_SIZE

    def paint(self, grid: Grid, x: int, y: int) -> None:
        """Paint it on a panel, from its top left corner."""
        if self.pixels:
            paint_picture(grid, x, y, self.pixels, "panel")
            return
        for row, line in enumerate(text_art(self.card, large=True), y):
            grid.put(x, row, line, f"bold {tone_of(self.card)} on panel")


def paint_panel(grid: Grid, area: Region, tone: str, edges: str = THICK) -> Region:
    """Paint an empty framed panel and return its inside. A click on it does not reach what it hides."""
    grid.box(area, f"{tone} on panel", edges)
    grid.zone(area, NOTHING)
    return area.shrink((1, 1, 1, 1))


def wrap_evenly(text: str, width: int) -> list[str]:
    """Break text into as few lines as fit this width, with their lengths as even as can be."""
    lines = wrap(text, width)
    while len(narrower := wrap(text, width := width - 1)) == len(lines) > 1 and " ".join(narrower) == text:
        lines = narrower
    return lines
