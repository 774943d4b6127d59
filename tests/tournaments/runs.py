"""Starting tournaments in tests, and reading what they wrote."""

import subprocess
import time
import tomllib
from pathlib import Path

import psutil

from dragonwood_tui.engine.build import COMPILED
from tests.harness.terminal import DRAGONWOOD
from tournaments.results.journal import read_journal

LONG = ["tournament", "run", "--bots", "tuned,eager,threshold", "--games", "16000" if COMPILED else "200"]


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


def under_way(*arguments):
    """Start a run in a new process, and return that once the journal has some games."""
    process = subprocess.Popen(
        [*DRAGONWOOD, *arguments], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    journal = Path("standings.toml.journal")
    wait_until(lambda: journal.exists() and any(tally.deals for tally in read_journal(journal).tallies))
    return process


def all_gone(processes):
    return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


def write_config(text):
    Path("config.toml").write_text(text)
    return "config.toml"
