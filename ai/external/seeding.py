"""Seeds the global generators that a user's class may draw on, without importing NumPy for it."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


class _NumpyImportHook:
    """Seeds `numpy.random` as it is imported, which may be in the middle of a game."""

    seed = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                state = random.getstate()  # so that the game in which it is imported is like any other
                run(module)
                random.setstate(state)
                module.seed(self.seed)

            loader.exec_module = run_and_seed
        return spec


_hook = _NumpyImportHook()


def seed(number: int) -> None:
    """Seed `random` now, and `numpy.random` now or as soon as it is imported."""
    random.seed(number)
    _hook.seed = number % 2**32
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(_hook.seed)
    elif _hook not in sys.meta_path:
        sys.meta_path.insert(0, _hook)
