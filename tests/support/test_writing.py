"""Files as we write them."""

import fcntl
import os
import sys
from pathlib import Path

import pytest

from dragonwood_tui.support.files.writing import write_atomically


def test_a_link_stays_a_link():
    Path("real").mkdir()
    Path("link").symlink_to("real/file")
    for text in ("made", "replaced"):
        write_atomically(Path("link"), text)
        assert Path("link").is_symlink() and Path("real/file").read_text() == text
    assert sorted(map(str, Path().rglob("*"))) == ["link", "real", "real/file"]


@pytest.mark.parametrize(("offered", "expected"), [(True, ["full"] * 2), (False, ["full", "fsync"] * 2)])
def test_macos_flushes_the_drive_for_the_file_and_its_folder(monkeypatch, offered, expected):
    calls = []

    def full(descriptor, command):
        calls.append("full" if command == 51 else command)
        if not offered:
            raise OSError("not supported")

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", 51, raising=False)
        patch.setattr(fcntl, "fcntl", full)
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        write_atomically(Path("save"), "text")
    assert calls == expected and Path("save").read_text() == "text"
