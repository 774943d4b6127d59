"""Starting tournaments in tests, and reading what they wrote."""

import subprocess
import time
import tomllib
from pathlib import Path

import psutil

from dragonwood_tui.engine.build import COMPILED
from tests.harness.patching import patched
from tournaments import tournament
from tournaments.store import standings_in

LONG = ["tournament", "run", "--bots", "tuned,eager,threshold", "--games", "4000" if COMPILED else "200"]


def standings(path="standings.toml"):
    """Read a standings file, without the one table that may differ between runs."""
    data = tomllib.loads(Path(path).read_text("utf-8"))
    del data["run"]
    return data


def wait_until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def checkpoint_often():
    tournament.CHECKPOINT_SECONDS, tournament._CHECKPOINT_SHARE = 0.01, 0.5


def under_way(*arguments):
    """Start a run in a new process, and return that once its standings have some games."""
    command = [*patched(checkpoint_often), *arguments]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    wait_until(lambda: (saved := standings_in(Path("standings.toml"))) and saved.tournament.games)
    return process


def all_gone(processes):
    return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


def write_config(text):
    Path("config.toml").write_text(text)
    return "config.toml"
