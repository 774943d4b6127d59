from textual.app import App

from dragonwood_tui.ui.tui import themes
from dragonwood_tui.ui.tui import widgets as canvas_module
from dragonwood_tui.ui.tui.widgets import Canvas
from tests.ui.driving import in_loop


@in_loop
async def test_a_canvas_draws_its_lines_again_when_the_picture_the_theme_or_the_size_changes(monkeypatch):
    monkeypatch.setattr(canvas_module, "shows_pictures", lambda app: False)
    words = ["one"]
    canvas = Canvas(lambda grid: grid.put(0, 0, words[-1], "gold"), "canvas")

    def first_line():
        return canvas.render_lines(canvas.size.region)[0]

    async with App().run_test(size=(6, 2)) as pilot:
        await pilot.app.mount(canvas)
        await pilot.pause()
        assert first_line().text == "one   "

        words.append("two")
        canvas.repaint()
        assert first_line().text == "two   "

        pilot.app.theme = "textual-light"
        assert next(iter(first_line())).style == themes.style("light", "gold") != themes.style("dark", "gold")

        await pilot.resize_terminal(8, 2)
        assert first_line().text == "two     "
