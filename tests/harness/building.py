"""The steps that tests/test_build.py and test_checkout.py run in processes of their own.

Nothing of ours is imported at the top, since each step decides which copy of the source it sees.
"""

import importlib
import os
import shutil
import sys
import sysconfig
import time
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile


def print_build_in_use(folder):
    """Print the suffix of a bot's module in this copy of the source, and the engine's opening hand."""
    sys.path.insert(0, folder)
    from ai.players import yardsticks
    from dragonwood_tui.engine import game

    print(yardsticks.__file__[-3:], game.OPENING_HAND)


def print_why_interpreted(folder):
    """Print why the copy in this folder runs interpreted."""
    sys.path.insert(0, folder)
    from dragonwood_tui.engine import build

    print(build.WHY_INTERPRETED)


def call_build_hook(missing, hook, *arguments):
    """Print the result of a build hook of setuptools, with "headers", "zig", "mypyc" or nothing missing."""
    real = sysconfig.get_path

    def get_path(name, *more, **options):
        return "nowhere" if name == "include" and missing == "headers" else real(name, *more, **options)

    if module := {"zig": "ziglang", "mypyc": "mypyc.build"}.get(missing):
        sys.modules[module] = None
    with patch.object(sysconfig, "get_path", get_path):
        from setuptools import build_meta

        print(getattr(build_meta, hook)(*arguments))


def pretend_to_be_pip(checkout):
    """Note the command in the checkout's `calls`. For a wheel, wait for its `outcome` and obey it."""
    command, outcome = sys.argv[2], Path(checkout, "outcome")
    Path(checkout, "pid").write_text(str(os.getpid()))
    with Path(checkout, "calls").open("a") as calls:
        print(command, file=calls)
    if command != "wheel":
        return
    while not (outcome.exists() and outcome.read_text()):
        time.sleep(0.02)
    if outcome.read_text() == "fails":
        sys.exit("no network")
    with ZipFile("built.whl", "w") as wheel:
        wheel.writestr("dragonwood_tui/engine/_stamp.py", "")
        if outcome.read_text() == "compiles":
            for module in ("dragonwood_tui/engine/_stamp", "ai/bot"):
                wheel.write("ai/__init__.py", module + sysconfig.get_config_var("EXT_SUFFIX"))


def print_build_after_compiled_files_appear(folder, built):
    """Start from a copy with nothing compiled, add the compiled files, and print a later import's suffix."""
    sys.path.insert(0, folder)
    import dragonwood_tui.engine.cards  # noqa: F401

    shutil.copytree(built, folder, dirs_exist_ok=True)
    importlib.invalidate_caches()
    print_build_in_use(folder)


def print_both_ais(installed, later):
    """Play a move with an installed copy, and print a name from the other `ai` and the copy's build."""
    sys.path[:1] = [str(Path(installed).absolute()), later]
    from dragonwood_tui import api
    from dragonwood_tui.support.version import build_id

    api.built_in_bot("tuned").choose(api.new_game(first=0).view(0))
    assert installed in sys.modules["ai.bot"].__file__
    print(importlib.import_module("ai").THEIRS, build_id())
