"""The titled frame round a form, a list or a page."""

from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.widget import Widget

FRAME_TRIM = Size(4, 2)  # the most that the border and padding take


class Frame(Vertical):
    """A titled border round some widgets, `width` columns wide if the window allows.

    It is `height` rows high, or with no height as high as its contents. In a lower window, whichever child
    has the height `1fr` gives way and scrolls. A narrow or low window keeps only the top of the border.
    """

    def __init__(self, *children: Widget, title: str, width: int, height: int | None = None) -> None:
        super().__init__(*children, id="frame")
        self.border_title = Content(title)
        self.styles.max_width = width
        self.styles.height = height or "auto"

    def cut_to_contents(self, region: Region) -> Region:
        """Return a region without the rows that the contents do not need.

        Textual makes a widget with a `1fr` child fill the window, even if its own height is `auto`.
        """
        if not self.styles.is_auto_height:
            return region
        window, width = self.app.size, region.width - self.styles.gutter.width
        rows = self.styles.gutter.height
        for child in self.displayed_children:
            styles = child.styles
            if styles.height and styles.height.is_cells:
                rows += int(styles.height.value)
            else:
                inner_width = width - styles.gutter.width - styles.margin.width
                rows += child.get_content_height(window, window, inner_width) + styles.gutter.height
            rows += styles.margin.height
        return region._replace(height=min(rows, region.height))
