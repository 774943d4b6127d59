"""Running a test's own function in a subprocess, alone or to alter the program before it starts.

The function must be at the top level of a module, which the subprocess imports. Its arguments go as JSON.
"""

import importlib
import json
import sys
from collections.abc import Callable
from pathlib import Path


def calling(function: Callable[..., object], *arguments: object) -> list[str]:
    """The command for a new Python process that calls `function(*arguments)`."""
    return _command("call", function, arguments)


def patched(patch: Callable[..., object], *arguments: object) -> list[str]:
    """The command for a `dragonwood` that first calls `patch(*arguments)`. Add its own words after it."""
    return _command("patch", patch, arguments)


def _command(mode: str, function: Callable[..., object], arguments: tuple[object, ...]) -> list[str]:
    call = json.dumps([function.__module__, function.__name__, arguments], default=str)
    return [sys.executable, "-P", __file__, mode, call]


def _run() -> None:
    sys.path.insert(0, str(Path(__file__).parents[2]))
    mode, call = sys.argv.pop(1), sys.argv.pop(1)
    module, name, arguments = json.loads(call)
    getattr(importlib.import_module(module), name)(*arguments)
    if mode == "patch":
        from dragonwood_tui.cli import main

        main()


if __name__ == "__main__":
    _run()
