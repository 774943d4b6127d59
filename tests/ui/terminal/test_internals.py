"""Our changes to Textual's private parts."""

import asyncio

import pytest
from textual.screen import Screen
from textual.widgets import Static

from dragonwood_tui.ui.terminal.internals import crash_of
from tests.ui.terminal.apps import KeyLogApp, RecordingTerminal, run_app


class Page(Screen):
    def compose(self):
        yield Static("a page")

    def on_mount(self):
        self.query_one(Static)


@pytest.mark.parametrize("steps", range(6))
def test_leaving_while_a_screen_opens_is_no_crash(steps):
    app = KeyLogApp(RecordingTerminal())

    async def leave():
        app.push_screen(Page())
        for _ in range(steps):
            await asyncio.sleep(0)
        app.exit()

    run_app(app, leave)
    assert crash_of(app) is None and app.return_code == 0
