"""The steps that tests/test_build.py runs in processes of their own.

Nothing of ours is imported at the top, since each step decides which copy of the source it sees.
"""

import sys
import sysconfig
from unittest.mock import patch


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
    """Print the result of one of setuptools' build hooks, with "headers", "zig" or nothing missing."""
    real = sysconfig.get_path

    def get_path(name, *more, **options):
        return "nowhere" if name == "include" and missing == "headers" else real(name, *more, **options)

    if missing == "zig":
        sys.modules["ziglang"] = None
    with patch.object(sysconfig, "get_path", get_path):
        from setuptools import build_meta

        print(getattr(build_meta, hook)(*arguments))
