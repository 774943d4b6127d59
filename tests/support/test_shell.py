"""Quoting the commands that messages give as advice."""

import shlex
from types import SimpleNamespace

import pytest

from dragonwood_tui.support import text
from dragonwood_tui.support.text import shell_words
from tests.rigging import played


def pretend(monkeypatch, platform):
    monkeypatch.setattr(text, "sys", SimpleNamespace(platform=platform))


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("sunday-2", "sunday-2"),
        ("Zoë", "Zoë"),
        (r"C:\games\standings.toml", r"C:\games\standings.toml"),
        (r"C:\my games\standings.toml", r'"C:\my games\standings.toml"'),
        ("Ann's", '"Ann\'s"'),
        ("Ann&Bob", '"Ann&Bob"'),
        ("Ann & Bob", '"Ann & Bob"'),
        (".[ssh,tune]", '".[ssh,tune]"'),
    ],
)
def test_each_system_gets_its_own_quotes(monkeypatch, word, on_windows):
    pretend(monkeypatch, "win32")
    assert shell_words("resume", word) == f"resume {on_windows}"
    pretend(monkeypatch, "linux")
    assert shlex.split(shell_words("resume", word)) == ["resume", word]


@pytest.mark.parametrize(("platform", "typed"), [("win32", '"my game"'), ("linux", "'my game'")])
def test_advice_about_a_save_is_quoted_for_the_system(cli, account, monkeypatch, platform, typed):
    pretend(monkeypatch, platform)
    table = account.start(played("Ann", "Bob", moves=2), "my game")
    cli("resume", "my game").refused(f"dragonwood resume --take-over {typed}\n", status=1)
    table.close()
    assert f"To go on: dragonwood resume {typed}\n" in cli("resume", "my game").out
    table.file.path.write_text("damaged")
    cli("resume", "my game").refused(f"dragonwood saves restore {typed}\n")
