"""A small app and a fake terminal, for tests of the drivers."""

import asyncio

from textual.app import App

from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.internals import detach


class RecordingTerminal(Terminal):
    """A terminal that keeps what it is sent."""

    def __init__(self):
        super().__init__((40, 10), 16)
        self.sent = b""

    def send(self, data):
        self.sent += data

    def take(self):
        sent, self.sent = self.sent, b""
        return sent


class KeyLogApp(App):
    """An app that lists the keys it gets, and exits on q."""

    def __init__(self, terminal):
        super().__init__(driver_class=terminal.driver_class())
        detach(self)
        self.keys = []

    def on_key(self, event):
        self.keys.append(event.key)
        if event.key == "q":
            self.exit()


def run_app(app, once_ready):
    """Run an app until it exits, awaiting `once_ready` when it has started."""

    async def pilot(_):
        await once_ready()

    asyncio.run(app.run_async(size=(40, 10), auto_pilot=pilot))
