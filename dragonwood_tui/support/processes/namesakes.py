"""Lets a user's script have an ai.py beside it, although one of our packages has that name.

Python has one module for each name, and would give us theirs. So ours takes the name, and passes on to the
user's file whatever it does not have itself. Importing this module does that for `ai`.
"""

import pkgutil
import symtable
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

_ROOT = Path(__file__).resolve().parents[3]


def claim(name: str) -> None:
    """Make `import name` find our top-level package. Raises ImportError if a user's cannot share the name."""
    imported = sys.modules.get(name)
    found = imported.__spec__ if imported else PathFinder.find_spec(name)
    ours = PathFinder.find_spec(name, [str(_ROOT)])
    if not (found and ours) or (found.origin and Path(found.origin).resolve().parent == _ROOT / name):
        return
    if not ours.origin:  # an installed `ai` has no __init__.py, so any other on the path would come first
        if imported and not found.origin:
            return
        ours.submodule_search_locations = [str(_ROOT / name)]
    package = module_from_spec(ours)
    is_the_script = found.origin == getattr(sys.modules.get("__main__"), "__file__", None)
    if found.origin and (imported or not is_the_script):
        _share(package, found, imported)
    sys.modules[name] = package
    assert ours.loader
    ours.loader.exec_module(package)


def _share(package: ModuleType, found: ModuleSpec, theirs: ModuleType | None) -> None:
    """Have our package stand for the user's module too, which is run when it is first needed."""
    own_modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    _refuse_overlap(found, own_modules)

    def is_ours(attribute: str) -> bool:
        return attribute in own_modules or attribute.startswith("__")

    def users_module() -> ModuleType:
        nonlocal theirs
        if theirs is None:
            assert found.loader
            theirs = module_from_spec(found)
            found.loader.exec_module(theirs)
        return theirs

    class Shared(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute == "__all__":
                names = vars(users_module())
                return names.get("__all__", [each for each in names if not each.startswith("_")])
            if is_ours(attribute):
                raise AttributeError(attribute)
            return getattr(users_module(), attribute)

        def __setattr__(self, attribute: str, value: object) -> None:
            vars(self if is_ours(attribute) else users_module())[attribute] = value

    package.__class__ = Shared


def _refuse_overlap(found: ModuleSpec, own_modules: set[str]) -> None:
    """Raise ImportError if the user's module is a package, or defines the name of one of our modules."""
    path = Path(str(found.origin))
    if path.suffix != ".py" or found.submodule_search_locations:
        raise ImportError(f"{path} hides Dragonwood's own package '{found.name}'. Give yours another name.")
    defined = symtable.symtable(path.read_text("utf-8-sig", "replace"), str(path), "exec").get_symbols()
    if both := sorted(own_modules & {symbol.get_name() for symbol in defined if symbol.is_local()}):
        raise ImportError(
            f"{path} has the name of Dragonwood's own package '{found.name}', and both have a '{both[0]}'. "
            f"Rename your file, to my_{path.name} for instance."
        )


claim("ai")
