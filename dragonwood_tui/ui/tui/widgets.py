"""Screens' parts: bindings for the commands of `[keys]`, and widgets that send nothing while idle."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from dragonwood_tui.config.keys import AIMS, Keymap, spellings
from dragonwood_tui.ui.terminal.internals import refresh_rows
from dragonwood_tui.ui.tui.paint.grid import Grid, Target, fit, fit_exactly
from dragonwood_tui.ui.tui.paint.painter import shows_pictures

Act = Callable[[], object]  # something that the player can ask for, which `BaseScreen.perform` carries out
NARROW = 72  # columns, below which a screen stacks what it would put side by side


def bound(**actions: str) -> list[BindingType]:
    """Bind commands of `[keys]` to actions.

    A binding's id names its command. Its own key is one that no terminal sends, so that the config is the
    only source of real keys.
    """
    return [Binding(f"command_{name}", action, id=name, show=False) for name, action in actions.items()]


def fixed_keys(**actions: str) -> list[BindingType]:
    """Bind keys that the config cannot change to actions."""
    return [Binding(key, action) for key, action in actions.items()]


# For a screen whose arrow keys only move between its buttons.
MOVE_FOCUS = bound(left="app.focus_previous", up="app.focus_previous")
MOVE_FOCUS += bound(right="app.focus_next", down="app.focus_next")
AIMING = bound(**{name: f"aim({place})" for place, name in enumerate(AIMS)})


def textual_keymap(keys: Keymap) -> dict[str, str]:
    """Convert `[keys]` to the form that Textual's `App.set_keymap` takes."""
    found: dict[str, list[str]] = {}
    for key, command in spellings(keys).items():
        found.setdefault(command, []).append("comma" if key == "," else key)
    return {command: ",".join(own) for command, own in found.items()}


class PickerItem(NamedTuple):
    """One line of a `Picker`, and the function to call when it is picked."""

    label: str  # never read as markup
    act: Act | None  # None for a heading, which the cursor skips
    id: str = ""  # the highlight stays with this when the entries change
    note: str = ""  # follows the label, in a fainter colour


class Picker(OptionList):
    """A list whose entries each run an action. The screen calls it when an entry is picked."""

    BINDINGS = bound(up="cursor_up", down="cursor_down", confirm="select")

    def __init__(self, entries: Sequence[PickerItem] = (), id: str | None = None) -> None:
        super().__init__(id=id, compact=True)
        self.entries: Sequence[PickerItem] = ()
        self.show(entries)

    def show(self, entries: Sequence[PickerItem]) -> None:
        """Replace the entries. The highlight stays with its entry, unless it was merely at the top."""
        before, self.entries = self.entries, entries
        if [(each.label, each.note) for each in entries] != [(each.label, each.note) for each in before]:
            held = before[self.highlighted] if self.highlighted else None
            self.set_options(
                Option(Content.assemble(each.label, (each.note, "$text-muted")), disabled=not each.act)
                for each in entries
            )
            names = [entry.id or entry.label for entry in entries]
            name = held and (held.id or held.label)
            self.highlighted = (
                names.index(name) if name in names else int(bool(entries) and not entries[0].act)
            )

    def render_line(self, y: int) -> Strip:
        """Draw the highlighted line in reverse, so that it shows without colour.

        This cannot go in the stylesheet, since Textual drops `reverse` from a highlight's style.
        """
        line = super().render_line(y)
        if y + self.scroll_offset.y != self.highlighted:
            return line
        lit = Style(color=self.app.current_theme.primary, reverse=True)
        return Strip(Segment.apply_style(line, post_style=lit), line.cell_length)


FRAME_TRIM = Size(4, 2)  # the most that the border and padding take


class TitledBox(Vertical):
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


_LABEL_WIDTH, _VALUE_WIDTH = 13, 14
_MIN_ABOUT_WIDTH = 31  # with less room than this, the line about the value is left out


class Choice(Widget, can_focus=True):
    """A labelled value that the arrow keys, Space or a click step through.

    `options` maps each value to its name and a line about it.
    """

    BINDINGS = bound(left="turn(-1)", right="turn(1)", toggle="turn(1)")
    BINDINGS += fixed_keys(left="turn(-1)", right="turn(1)", space="turn(1)")

    @dataclass
    class Changed(Message):
        """Posted when the player changes the value."""

        choice: "Choice"

    def __init__(self, label: str, options: Mapping[Any, tuple[str, str]], value: Any, id: str) -> None:
        super().__init__(id=id)
        self.label = f"{label:{_LABEL_WIDTH}}"
        self.options = options
        self.value = value if value in options else next(iter(options))

    def render(self) -> Content:
        name, about = self.options[self.value]
        value = f"◄ {fit_exactly(name, _VALUE_WIDTH)} ►"
        style = "bold reverse $primary" if self.has_focus else "bold"
        room = self.size.width - len(self.label) - _VALUE_WIDTH - len("◄  ►  ")
        about = fit(about, room) if room >= _MIN_ABOUT_WIDTH else ""
        return Content.assemble(self.label, (value, style), ("  " + about, "$text-muted"))

    def action_turn(self, step: int) -> None:
        """Step to the next value, or the previous one, wrapping round at the ends."""
        values = list(self.options)
        self.value = values[(values.index(self.value) + step) % len(values)]
        self.refresh()
        self.post_message(self.Changed(self))

    def on_click(self, event: events.Click) -> None:
        on_left_arrow = 0 <= event.x - len(self.label) <= 1
        self.action_turn(-1 if on_left_arrow else 1)


def switch(label: str, about: str, id: str, *, on: bool = False) -> Choice:
    """Make a choice between off and on."""
    return Choice(label, {False: ("off", about), True: ("on", about)}, on, id)


class Canvas(Widget):
    """A widget whose content is drawn on a `Grid` by the function `paint`."""

    @dataclass
    class Clicked(Message):
        """Posted when a clickable zone of the grid is clicked."""

        target: Target
        clicked_at: float

    def __init__(self, paint: Callable[[Grid], None], id: str) -> None:
        super().__init__(id=id)
        self.paint = paint
        self.grid = Grid(0, 0)
        # Textual asks for every line to redraw any one, so each is kept until it changes.
        self._lines: dict[int, Strip] = {}
        self._lines_theme = ""

    def _painted(self) -> Grid:
        grid = Grid(*self.size, pictures=shows_pictures(self.app))
        if grid.width and grid.height:
            self.paint(grid)
        return grid

    def repaint(self) -> None:
        """Paint the grid again, and refresh the lines that changed."""
        before, self.grid = self.grid, self._painted()
        if (before.width, before.height) != self.size:
            self._lines.clear()
            self.refresh()
            return
        changed = [y for y, row in enumerate(self.grid.rows) if row != before.rows[y]]
        for y in changed:
            self._lines.pop(y, None)
        refresh_rows(self, changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Return the grid's lines, skipping Textual's slow pass for borders, padding and tint."""
        if self.grid.region.size != self.size or self.grid.pictures != shows_pictures(self.app):
            self.grid = self._painted()
            self._lines.clear()
        theme = "dark" if self.app.current_theme.dark else "light"
        if theme != self._lines_theme:
            self._lines, self._lines_theme = {}, theme
        for y in crop.line_range:
            if y not in self._lines:
                self._lines[y] = self.grid.strip(y, theme)
        start, end = crop.column_span
        return [self._lines[y].crop(start, end) for y in crop.line_range]

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (target := self.grid.target_at(event.x, event.y)):
            self.post_message(self.Clicked(target, event.time))


class ActionButton(Widget, can_focus=True):
    """A one-line button, in brackets unless the window is narrow and its parent has the class "squeezes".

    Textual's own button has a stylesheet so long that it delays each screen that has one.
    """

    BINDINGS = bound(confirm="press") + fixed_keys(enter="press")

    label = reactive("", layout=True)

    @dataclass
    class Pressed(Message):
        """Posted for the screen to carry out the button's action."""

        act: Act

    def __init__(self, label: str, act: Act) -> None:
        super().__init__()
        self.label = label
        self.act = act

    def render(self) -> Content:
        squeezed = self.app.size.width < NARROW and self.ancestors[0].has_class("squeezes")
        return Content(self.label if squeezed else f"[ {self.label} ]")

    def action_press(self) -> None:
        self.post_message(self.Pressed(self.act))

    def on_click(self) -> None:
        self.action_press()


def text_field(value: str, id: str, max_length: int) -> Input:
    """Make a one-line text input. Its cursor does not blink, so it sends nothing while idle."""
    field = Input(value, id=id, compact=True, max_length=max_length)
    field.cursor_blink = False
    return field


def labelled(label: str, field: Input) -> Horizontal:
    """Make a form's row from a text field. The row's id is "row-" and then the field's."""
    return Horizontal(Label(label), field, classes="field", id=f"row-{field.id}")
