"""Painting pictures in half blocks, and which terminals get them."""

import msgspec
import pytest

from dragonwood_tui.ui.terminal.driver import Terminal, colours_in
from dragonwood_tui.ui.tui import themes
from dragonwood_tui.ui.tui.app import DragonwoodApp
from dragonwood_tui.ui.tui.art.pictures import TRANSPARENT, Picture, palette, pictures_in
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.painter import paint_picture, shows_pictures
from tests.harness.hosting import Server


def pixels_shown(lines):
    """Return the rows of colours that a terminal shows for these lines of segments."""
    rows = []
    for line in lines:
        cells = [(block, segment.style) for segment in line for block in segment.text]
        for inked in ("▀█", "▄█"):
            rows.append([(style.color if block in inked else style.bgcolor).name for block, style in cells])
    return rows


def pixels_wanted(picture, theme):
    colours = palette() | {TRANSPARENT: themes.style(theme, "on panel").bgcolor.name}
    return [[colours[pixel] for pixel in row] for row in picture.pixels]


def painted(picture, theme="dark"):
    grid = Grid(picture.width, picture.height)
    paint_picture(grid, 0, 0, picture, "panel")
    return [grid.strip(y, theme) for y in range(grid.height)]


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_a_grid_shows_each_pixel_and_the_background_between_them(theme):
    for picture in [*pictures_in("small").values(), *pictures_in("title").values()]:
        assert pixels_shown(painted(picture, theme)) == pixels_wanted(picture, theme)


def test_a_scale_enlarges_every_pixel():
    enlarged = Picture(("rrr...",) * 3 + ("gggbbb",) * 3)
    assert pixels_shown(painted(Picture(("r.", "gb")).scaled(3))) == pixels_wanted(enlarged, "dark")


def test_cells_of_two_colours_share_one_escape_code():
    (line,) = painted(Picture(("..rr..gg", ".r.r..gg")))
    assert [segment.text for segment in line] == [" ▄▀█  ", "  "]


@pytest.mark.parametrize(
    ("environ", "settings", "shown"),
    [
        ({"COLORTERM": "truecolor"}, {}, True),
        ({"TERM": "xterm-256color"}, {}, True),
        ({"TERM": "xterm"}, {}, False),
        ({"COLORTERM": "truecolor", "NO_COLOR": "1"}, {}, False),
        ({"COLORTERM": "truecolor"}, {"ascii": True}, False),
        ({"COLORTERM": "truecolor"}, {"art": False}, False),
    ],
)
def test_pictures_need_256_colours_unicode_and_the_setting(account, environ, settings, shown):
    account.ui = msgspec.structs.replace(account.ui, **settings)
    assert shows_pictures(DragonwoodApp(account, terminal=Terminal((100, 30), colours_in(environ)))) is shown


def test_each_guest_of_one_server_gets_what_their_own_terminal_can_show(tmp_path):
    with Server(tmp_path) as server:
        ann = server.connect("ann", env={"COLORTERM": "truecolor"}, size=(100, 30))
        bob = server.connect("bob", env={"COLORTERM": "truecolor", "LANG": "C"}, size=(100, 30))
        for guest in (ann, bob):
            for label in ("Menu:", "New game"):
                guest.click(label)
            guest.wait_for("4 Fern")
            guest.send("4")
            guest.wait_for("Stomp")
        assert "▀" in ann.wait_for("▀") and bob.text.isascii()
