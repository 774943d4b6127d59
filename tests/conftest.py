import gc
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from ai.coach import advice, grading
from dragonwood_tui.cli import main
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.support.processes.machine import cores, one_blas_thread
from saves.store import Store
from tests.ui import settling

one_blas_thread()
settling.install()
if sys.platform == "win32":  # where a console is UTF-8, but a pipe is not, and reports would turn to ASCII
    sys.__stdout__.reconfigure(encoding="utf-8")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """Run more workers than cores, since a test of a screen spends much of its time waiting for it."""
    return cores() * 3 // 2


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the garbage collector off all that the imports make, which it would go over again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()


def pytest_sessionfinish():
    """Collect garbage now, and not five times on exit, when a worker that takes over 5 s is interrupted."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """No test sees the user's saves or settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DRAGONWOOD_SAVES", str(tmp_path / "saves-folder"))
    monkeypatch.setenv("DRAGONWOOD_BACKGROUND_ANALYSIS", "0")
    monkeypatch.setenv("LANG", "C.UTF-8")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):  # their counterparts on Windows
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("LC_ALL", "LC_CTYPE", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def patient_coach():
    """For a test of what the coach says, where others only need it to say something."""


@pytest.fixture
def modest_coach(patient_coach, monkeypatch):
    """For a test that needs the coach to search, but not for long."""
    monkeypatch.setattr(advice, "PLAYOUTS", 12)
    monkeypatch.setattr(advice, "CHECKS", 8)
    monkeypatch.setattr(grading, "CHART_SAMPLES", 4)


@pytest.fixture(autouse=True)
def _hasty_coach(request, monkeypatch):
    if "patient_coach" not in request.fixturenames:
        monkeypatch.setattr(advice, "PLAYOUTS", 0)
        monkeypatch.setattr(advice, "CHECKS", 4)
        monkeypatch.setattr(grading, "CHART_SAMPLES", 2)


@pytest.fixture
def no_guard(monkeypatch):
    """For a test that presses Enter sooner than a person could."""
    monkeypatch.setattr(typeahead, "GUARD_SECONDS", 0)


@dataclass
class Result:
    status: int
    out: str
    err: str

    def refused(self, *words, status=2):
        """One line, which names the cause."""
        assert self.status == status, self
        assert self.err.startswith("Error: ") and self.err.count("\n") == 1, self.err
        for word in words:
            assert word in self.err, self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments, typed=""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["dragonwood", *map(str, arguments)])
        reader, writer = os.pipe()
        os.write(writer, typed.encode())
        os.close(writer)
        with os.fdopen(reader) as stdin, pytest.raises(SystemExit) as stopped:
            monkeypatch.setattr(sys, "stdin", stdin)
            main()
        return Result(stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def account():
    return Account(Config(), Store.default(), {"speed": "instant"})
