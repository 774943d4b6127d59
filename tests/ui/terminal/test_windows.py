"""The driver for Windows, over a mock of its console."""

import importlib
import sys
from unittest.mock import MagicMock

import pytest
import textual.drivers

from tests.ui.terminal.apps import KeyLogApp, run_app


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
    app = KeyLogApp(terminal)

    async def press():
        deliver = console.EventMonitor.call_args.args[3]
        for event in console.XTermParser(debug=False).feed("\x1bO2R\x1b]11;rgb:0/0/0\x07\x0cq"):
            deliver(event)

    run_app(app, press)
    written = capfd.readouterr().out
    assert app.keys == ["q"] and ("?1000h" in written) == mouse and "?1003h" not in written
    assert written.count("?1049h") == written.count("?1049l") == written.count("23;2t") == 1


def test_windows_has_256_colours_without_saying_so(windows, monkeypatch):
    for name in ("TERM", "COLORTERM", "WT_SESSION"):
        monkeypatch.delenv(name, raising=False)
    assert type(windows[0])().colours == 256
