"""Job control under a real shell, repainting, the bell and the title."""

import asyncio
import importlib
import os
import shlex
import signal
import sys
import termios
from contextlib import contextmanager, suppress
from unittest.mock import MagicMock

import psutil
import pytest
import textual.drivers
from textual.app import App
from textual.screen import Screen
from textual.widgets import Static

from dragonwood_tui.ui.terminal.driver import Terminal
from dragonwood_tui.ui.terminal.internals import crash_of, detach
from tests.harness.terminal import DRAGONWOOD, Pty

GAME = [*DRAGONWOOD, "play", "--first", "1", "--seat", "Ann", "--seat", "bot:eager", "--speed", "instant"]
CTRL_L, CTRL_Z = "\x0c", "\x1a"


def on_the_shells_screen(terminal):
    return terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")


def wipe(terminal):
    terminal.settle(0.1)
    terminal.screen.reset()


@contextmanager
def under_a_shell(command):
    """dash, unlike bash, never mends a terminal's modes, so it shows the ones that it is left."""
    with Pty(["sh", "-i"], {"PS1": "ready$ ", "ENV": ""}) as terminal:
        terminal.wait_for("ready")
        terminal.press(command + "\r", "Your turn")
        started = psutil.Process(terminal.process.pid).children(recursive=True)
        try:
            yield terminal, next(each for each in started if "python" in each.name())
        finally:
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def test_ctrl_z_and_stop_signals_give_the_shell_its_screen_and_fg_redraws():
    script = shlex.join(["sh", "-c", shlex.join(GAME) + "; true"])
    with under_a_shell(script) as (terminal, game):
        for stop in (lambda: terminal.send(CTRL_Z), lambda: game.send_signal(signal.SIGTSTP)):
            stop()
            terminal.wait_for("Stopped")
            assert on_the_shells_screen(terminal) and termios.tcgetattr(terminal.slave)[3] & termios.ICANON
            terminal.press("bg; echo $((6 * 7))\r", "42")
            terminal.settle()
            terminal.until(lambda: game.status() == psutil.STATUS_STOPPED)
            assert on_the_shells_screen(terminal)
            wipe(terminal)
            terminal.press("fg\r", "Your turn")
            assert not on_the_shells_screen(terminal)
        os.killpg(os.getpgid(game.pid), signal.SIGSTOP)
        terminal.wait_for("ready")
        wipe(terminal)
        terminal.press("fg\n", "Your turn")
        terminal.press(CTRL_Z, "Stopped")
        game.terminate()
        terminal.press("bg\r", "dragonwood resume")


def test_with_no_shell_ctrl_z_comes_straight_back_and_ctrl_l_redraws():
    with Pty(GAME) as terminal:
        terminal.wait_for("Your turn")
        for key in (CTRL_L, CTRL_Z):
            wipe(terminal)
            terminal.press(key, "Your turn")
        terminal.send("\x03")
        assert terminal.exit_status() == 130 and on_the_shells_screen(terminal)


class Recorder(Terminal):
    def __init__(self):
        super().__init__((40, 10), 16)
        self.sent = b""

    def send(self, data):
        self.sent += data

    def take(self):
        sent, self.sent = self.sent, b""
        return sent


def test_the_title_is_text_and_the_earlier_one_comes_back():
    terminal = Recorder()
    terminal.set_title("Zoë\x07\x1b\\\x9c" + "x" * 500)
    terminal.ring()
    assert terminal.take() == b""
    for _ in range(2):
        terminal.enter()
        assert terminal.take().endswith(f"\x1b[22;2t\x1b]2;Zoë??\\?{'x' * 93}\x07".encode())
        terminal.leave()
        assert terminal.take().count(b"\x1b[23;2t") == 1
    terminal.enter()
    terminal.take()
    terminal.ascii = True
    for title in ("Zoë", "Zoë", ""):
        terminal.set_title(title)
    terminal.ring()
    assert terminal.take() == b"\x1b]2;Zoe\x07\x1b]2;\x07\x1b[23;2t\x07"
    terminal.leave()
    assert b"23;2t" not in terminal.take()


class Page(Screen):
    def compose(self):
        yield Static("a page")

    def on_mount(self):
        self.query_one(Static)


class Small(App):
    def __init__(self, terminal):
        super().__init__(driver_class=terminal.driver_class())
        detach(self)
        self.keys = []

    def on_key(self, event):
        self.keys.append(event.key)
        if event.key == "q":
            self.exit()


def run(app, once_ready):
    async def pilot(_):
        await once_ready()

    asyncio.run(app.run_async(size=(40, 10), auto_pilot=pilot))


@pytest.mark.parametrize(
    ("bound", "keys"), [(set(), ["q"]), ({"ctrl+l", "ctrl+z"}, ["ctrl+l", "ctrl+z", "q"])]
)
def test_a_users_own_binding_comes_first(bound, keys):
    terminal, done = Recorder(), []
    terminal.own_keys = dict.fromkeys(["ctrl+l", "ctrl+z"], lambda: done.append(True))
    terminal.bound = bound
    app = Small(terminal)

    async def press():
        terminal.on_input(b"\x0c\x1aq")

    run(app, press)
    assert app.keys == keys and len(done) == 3 - len(keys)


@pytest.mark.parametrize("steps", range(6))
def test_leaving_while_a_screen_opens_is_no_crash(steps):
    app = Small(Recorder())

    async def leave():
        app.push_screen(Page())
        for _ in range(steps):
            await asyncio.sleep(0)
        app.exit()

    run(app, leave)
    assert crash_of(app) is None and app.return_code == 0


@pytest.fixture
def windows(monkeypatch):
    """Textual's real driver for Windows, over a mock of the console."""
    console = MagicMock()
    monkeypatch.setitem(sys.modules, "textual.drivers.win32", console)
    monkeypatch.setattr(textual.drivers, "win32", console, raising=False)
    names = ("textual.drivers.windows_driver", "dragonwood_tui.ui.terminal.windows")
    yield importlib.import_module(names[1]).WindowsTerminal(), console
    for name in names:
        del sys.modules[name]


@pytest.mark.parametrize("mouse", [True, False])
def test_windows_heeds_the_mouse_setting_and_reads_whole_sequences(windows, mouse, capfd):
    terminal, console = windows
    terminal.mouse = mouse
    terminal.set_title("Dragonwood")
    app = Small(terminal)

    async def press():
        deliver = console.EventMonitor.call_args.args[3]
        for event in console.XTermParser(debug=False).feed("\x1bO2R\x1b]11;rgb:0/0/0\x07\x0cq"):
            deliver(event)

    run(app, press)
    written = capfd.readouterr().out
    assert app.keys == ["q"] and ("?1000h" in written) == mouse and "?1003h" not in written
    assert written.count("?1049h") == written.count("?1049l") == written.count("23;2t") == 1
