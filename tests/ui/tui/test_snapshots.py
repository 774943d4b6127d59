import os
import shutil

import pytest

from scripts.scenes import SHOTS, Shot
from tests.rigging import FIXTURES
from tests.ui.driving import text

pytestmark = pytest.mark.usefixtures("no_guard")


@pytest.mark.parametrize("name", SHOTS)
def test_screen(snap_compare, tmp_path, monkeypatch, name):
    monkeypatch.setattr(
        "dragonwood_tui.play.live_game.COMPILED", True
    )  # or a table with the expert has a warning
    check(snap_compare, SHOTS[name], tmp_path)


def check(snap_compare, shot, folder):
    async def play(pilot):
        await shot.play(pilot)
        assert shot.shows in text(pilot.app)

    assert snap_compare(shot.app(folder), terminal_size=shot.size, run_before=play)


def test_load(snap_compare, tmp_path, monkeypatch):
    monkeypatch.setattr("saves.store.Listing.when", "2026-01-02 03:04")
    shutil.copy(FIXTURES / "save-1.toml", tmp_path / "sunday.toml")
    (tmp_path / "spoilt.toml").touch()
    os.utime(tmp_path / "spoilt.toml", (0, 0))
    check(snap_compare, Shot("cannot be opened", "down down enter"), tmp_path)
