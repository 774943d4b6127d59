"""Setting a checkout up with scripts/setup, with a pip that only pretends, and compiles when it is let."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dragonwood_tui.support import version
from scripts.native import COMPILED_STAMP, STAMP, SUFFIX
from tests.harness.building import pretend_to_be_pip
from tests.harness.patching import calling
from tests.rigging import ROOT
from tests.tournaments.runs import wait_until

COPIED = [
    *(f"scripts/{name}" for name in ("play", "setup", "__init__.py", "checkout.py", "native.py")),
    *(
        f"dragonwood_tui/support/{name}.py"
        for name in ("__init__", "version", "files/__init__", "files/writing")
    ),
]
EMPTY = [
    *("setup.py", "pyproject.toml", "README.md", "LICENSE"),
    *(
        f"{name}/__init__.py"
        for name in ("dragonwood_tui", "dragonwood_tui/engine", "ai", "saves", "tournaments")
    ),
]
BOT = Path(f"ai/bot{SUFFIX}")


@pytest.fixture(autouse=True)
def _checkout(tmp_path, monkeypatch):
    for name in (*COPIED, *EMPTY, ".venv/bin/pip"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    for name in COPIED:
        shutil.copy(ROOT / name, name)
    Path(".venv/bin/python").symlink_to(sys.executable)
    pip = shlex.join(calling(pretend_to_be_pip, tmp_path))
    for name, line in (("pip", f'exec {pip} "$@"'), ("dragonwood", "echo interpreted")):
        Path(".venv/bin", name).write_text(f"#!/bin/sh\n{line}\n")
        Path(".venv/bin", name).chmod(0o755)
    monkeypatch.setattr(version, "LOCK_FILE", tmp_path / ".venv" / "compile.lock")
    monkeypatch.setenv("CC", "true")
    for name in ("DRAGONWOOD_INTERPRETED", "DRAGONWOOD_NO_ZIG"):
        monkeypatch.delenv(name, raising=False)
    yield
    let_compile("compiles")


def setup(*arguments, status=0):
    done = subprocess.run(["scripts/setup", *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    return done.stderr


def let_compile(outcome):
    """Say what pip does when it is asked for a wheel: "compiles", "interprets" or "fails"."""
    Path("outcome").write_text(outcome)


def pips():
    """What pip has been asked to do so far."""
    return Path("calls").read_text().split()


def test_playing_starts_at_once_and_a_second_copy_shares_the_compile_that_tests_wait_for():
    copies = [
        subprocess.Popen(["scripts/setup", "--background"], stderr=subprocess.PIPE, text=True) for _ in "ab"
    ]
    said = "".join(copy.communicate()[1] for copy in copies)
    assert [copy.returncode for copy in copies] == [0, 0]
    assert (
        said.count("Installing .") == said.count("in the background") == said.count("type scripts/play") == 1
    )
    assert version.is_compiling() and not COMPILED_STAMP.exists()
    with subprocess.Popen(["scripts/setup"], stderr=subprocess.PIPE, text=True) as waiting:
        assert waiting.stderr.readline().strip() == version.WAITING
        let_compile("compiles")
    assert waiting.returncode == 0 and COMPILED_STAMP.exists() and BOT.exists() and not version.is_compiling()
    assert setup("--background") == "" and pips() == ["install", "wheel"]


def test_play_keeps_the_bytecode_that_the_set_up_leaves_out(monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    Path(".venv/bin/dragonwood").write_text("#!/bin/sh\nexec .venv/bin/python -c 'import saves'\n")
    subprocess.run(["scripts/play"], check=True, capture_output=True)
    assert list(Path("saves").glob("__pycache__/*.pyc"))


def test_the_compile_has_low_priority_outlives_the_terminal_and_is_taken_up_again_if_killed():
    setup("--background")
    wait_until(lambda: "wheel" in pips())
    pip = psutil.Process(int(Path("pid").read_text()))
    group = os.getpgid(pip.pid)
    assert group != os.getpgrp() and pip.nice() == min(19, psutil.Process().nice() + 15)
    os.killpg(group, signal.SIGHUP)
    assert setup("--background") == "" and version.is_compiling()
    os.killpg(group, signal.SIGKILL)
    wait_until(lambda: not version.is_compiling())
    assert not COMPILED_STAMP.exists()
    let_compile("compiles")
    assert "in the background" in setup("--background")
    wait_until(lambda: not version.is_compiling())
    assert COMPILED_STAMP.exists()


def test_a_new_build_replaces_the_old_without_touching_a_file_in_use():
    let_compile("compiles")
    setup()
    gone = Path(f"ai/gone{SUFFIX}")
    gone.touch()
    Path("ai/__init__.py").write_text("# edited")
    with BOT.open() as in_use:
        assert "Compiling the engine ." in setup()
        assert (in_use.read(), BOT.read_text()) == ("", "# edited") and not gone.exists()


def test_a_compile_that_came_out_interpreted_is_tried_again_only_with_other_means(monkeypatch):
    let_compile("fails")
    assert "no network" in setup(status=1)
    let_compile("interprets")
    assert "much slower" in setup() and STAMP.exists()
    let_compile("compiles")
    assert "much slower" in setup() and pips().count("wheel") == 2
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.setenv("DRAGONWOOD_NO_ZIG", "1")
    assert "much slower" not in setup() and COMPILED_STAMP.exists()
