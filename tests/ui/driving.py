"""Drives the full-screen game inside the test's own process."""

import asyncio
import functools
import inspect
from contextlib import asynccontextmanager

from textual._context import visible_screen_stack

from dragonwood_tui.ui.tui.app import DragonwoodApp

_POLL_SECONDS = 0.01


def in_loop(test):
    """Make an async test run in an event loop of its own."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    run.__signature__ = inspect.signature(test)
    return run


def lines(app):
    """Return the screen's rows as plain text."""
    screen = app.screen
    visible_screen_stack.set(app._background_screens)  # so that what is behind a dialog is drawn
    return [strip.text for strip in screen._compositor.render_strips()]


def text(app):
    """Return the screen as plain text."""
    return "\n".join(lines(app))


class Player:
    """Someone at the app's keyboard and mouse."""

    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def text(self):
        return text(self.app)

    async def press(self, keys):
        """Press the keys named in a space-separated list, and return the screen."""
        for key in keys.split():
            await self.pilot.press(key)
        await self.pilot.pause(0 if keys else _POLL_SECONDS)
        return self.text

    async def click(self, label, rows=slice(None)):
        """Click the first place in these rows that shows the label, and return the screen."""
        y, line = next((y, line) for y, line in list(enumerate(lines(self.app)))[rows] if label in line)
        await self.pilot.click(offset=(line.index(label), y))
        return self.text

    async def until(self, condition):
        """Let the app run until the condition holds."""
        async with asyncio.timeout(60):
            while not condition():
                await asyncio.sleep(_POLL_SECONDS)
        await self.pilot.pause()

    async def wait_for(self, words):
        """Wait until the screen shows these words, and return it."""
        await self.until(lambda: words in self.text)
        return self.text


@asynccontextmanager
async def playing(account, record=None, size=(80, 24)):
    """Run the app, at the record's table or else at the menu, and yield its `Player`."""
    app = DragonwoodApp(account, record and account.start(record, "game"))
    async with app.run_test(size=size) as pilot:
        yield Player(pilot)
    app.release_table()
