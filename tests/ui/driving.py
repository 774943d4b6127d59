import asyncio
import functools
import inspect
from contextlib import asynccontextmanager

from dragonwood_tui.ui.tui.app import DragonwoodApp


def in_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    run.__signature__ = inspect.signature(test)
    return run


def lines(app):
    return [strip.text for strip in app.screen._compositor.render_strips()]


def text(app):
    return "\n".join(lines(app))


class Player:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def text(self):
        return text(self.app)

    async def press(self, keys):
        for key in keys.split():
            await self.pilot.press(key)
        await self.pilot.pause()
        return self.text

    async def click(self, label, rows=slice(None)):
        y, line = next((y, line) for y, line in list(enumerate(lines(self.app)))[rows] if label in line)
        await self.pilot.click(offset=(line.index(label), y))
        await self.pilot.pause()
        return self.text

    async def wait_for(self, words):
        async with asyncio.timeout(60):
            while words not in self.text:
                await self.pilot.pause(0.02)
        return self.text


@asynccontextmanager
async def playing(account, record=None, size=(80, 24)):
    app = DragonwoodApp(account, record and account.start(record, "game"))
    async with app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Player(pilot)
    app.release_table()
