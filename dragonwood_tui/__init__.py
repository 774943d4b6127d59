"""Dragonwood for the terminal. Programs use `dragonwood_tui.api` and `dragonwood_tui.rl`."""

import sys
from pathlib import Path

# `python -m dragonwood_tui` looks in the working folder first, where a bot's files could hide modules.
_RUN_AS_MODULE = sys.argv[:1] == ["-m"] and __name__ in sys.orig_argv
if _RUN_AS_MODULE and Path(sys.path[0]) == Path.cwd() != Path(__file__).parents[1]:
    del sys.path[0]

# These decide how our other modules are found, so they come before any is imported.
import dragonwood_tui.engine.build  # noqa: E402
import dragonwood_tui.support.processes.namesakes  # noqa: E402, F401
