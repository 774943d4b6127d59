"""Brings a user's class into the process in which it plays, from its file or from a pickle.

It can import the files beside it, even one that is named like our packages.
"""

import builtins
import functools
import importlib
import io
import linecache
import pickle
import sys
import sysconfig
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ai.bot import Bot, Forfeit

_USERS_PACKAGE = "_users_own"  # a package that stands for the folder of the user's code
_OUR_PACKAGES = ("ai", "saves", "tournaments")


def run_file(path: Path, source: str, root: Path) -> ModuleType:
    """Run `source` as the module at `path`, and return that module. `root` is its `package_root`."""
    own = ModuleSpec(_USERS_PACKAGE, None, is_package=True)
    own.submodule_search_locations = list(dict.fromkeys([str(root), str(path.parent)]))
    sys.modules[_USERS_PACKAGE] = module_from_spec(own)
    sys.path += own.submodule_search_locations[::-1]
    sys.dont_write_bytecode = True  # a cache can miss an edit that is made within the second
    _redirect_clashing_imports([Path(folder) for folder in own.submodule_search_locations])

    full_name = ".".join([_USERS_PACKAGE, *path.parent.relative_to(root).parts, path.stem.replace(".", "_")])
    module = module_from_spec(ModuleSpec(full_name, None, origin=str(path)))
    module.__file__ = str(path)
    if _name_is_free(path):  # under its plain name, the processes that it spawns can import it
        module.__name__ = path.stem
    sys.modules[full_name] = sys.modules[module.__name__] = module
    linecache.cache[str(path)] = (len(source), None, source.splitlines(keepends=True), str(path))
    exec(compile(source, path, "exec"), module.__dict__)
    return module


def _name_is_free(path: Path) -> bool:
    """Whether a file's plain name, like `my_bot`, belongs to no other module."""
    if not path.stem.isidentifier() or path.stem in sys.modules:
        return False
    found = find_spec(path.stem)
    return found is None or found.origin == str(path)


def _redirect_clashing_imports(folders: list[Path]) -> None:
    """Make `import ai` in the user's code find their own ai.py, while in our code it still finds ours."""
    here = Path(__file__).resolve().parents[2]
    clashes = {
        name
        for name in _OUR_PACKAGES
        for folder in folders
        if folder.resolve() != here
        and ((folder / f"{name}.py").is_file() or any(folder.glob(f"{name}/*.py")))
    }
    ordinary = builtins.__import__

    def redirected(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        if level or top not in clashes or not _is_users_module(globals or {}):
            return ordinary(name, globals, locals, fromlist, level)
        module = ordinary(f"{_USERS_PACKAGE}.{name}", globals, locals, fromlist, 0)
        return module if fromlist else importlib.import_module(f"{_USERS_PACKAGE}.{top}")

    if clashes:
        builtins.__import__ = redirected


def _is_users_module(scope: dict[str, Any]) -> bool:
    """Whether these are the globals of a module that is not ours, not installed and not Python's own."""
    file, top = scope.get("__file__"), str(scope.get("__name__")).partition(".")[0]
    if not isinstance(file, str) or top in (*_OUR_PACKAGES, "dragonwood_tui"):
        return False
    installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return not (installed or file.startswith(sysconfig.get_path("stdlib")))


def pickle_class(kind: type) -> bytes:
    """Pickle a class for `unpickle_class`. One from a script or a notebook takes along all that it uses."""
    import cloudpickle

    modules = [name for name in ("random", "numpy.random") if name in sys.modules]
    generators = {id(_global_generator(name)): name for name in modules}

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if id(value) in generators:  # as after `from random import choice`: a copy would not be seeded
                return _global_generator, (generators[id(value)],)
            if isinstance(value, functools._lru_cache_wrapper) and value.__module__ == "__main__":
                return _cached, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    file = io.BytesIO()
    pickle.dump([str(Path(folder).absolute()) for folder in sys.path], file)
    Pickler(file).dump(kind)
    return file.getvalue()


def unpickle_class(pickled: bytes) -> type:
    """Return the class that `pickle_class` was given, which may import whatever it could there."""
    file = io.BytesIO(pickled)
    sys.path += [folder for folder in pickle.load(file) if folder not in sys.path]
    kind: type = pickle.load(file)
    return kind


def _global_generator(module: str) -> object:
    return importlib.import_module(module).random.__self__


def _cached(function: Any, parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)


def users_files(modules: set[str]) -> list[str]:
    """Return the files of those modules that are the user's own."""
    files = {scope["__file__"] for scope in map(_scope_of, modules) if _is_users_module(scope)}
    return sorted(file for file in files if file.endswith(".py"))


def bot_class(module: ModuleType, name: str) -> tuple[str, type]:
    """Find the class of that name, or with no name the file's only bot. Returns its name and the class."""
    if name:
        if not callable(getattr(getattr(module, name, None), "choose", None)):
            raise Forfeit(f"has no class {name} with a choose(self, view) method")
        return name, getattr(module, name)
    bots: dict[type, str] = {}
    for key, kind in vars(module).items():
        choose = getattr(kind, "choose", None) if isinstance(kind, type) else None
        if callable(choose) and choose is not Bot.choose and _is_users_module(_scope_of(kind.__module__)):
            bots.setdefault(kind, key)
    own = [kind for kind in bots if kind.__module__ == module.__name__] or list(bots)
    public = [kind for kind in own if not bots[kind].startswith("_")] or own
    if not public:
        raise Forfeit("has no class with a choose(self, view) method")
    if len(public) > 1:
        names = [bots[kind] for kind in public]
        file = Path(str(module.__file__)).name
        raise Forfeit(f"has several bots ({', '.join(names)}). Name one, as in {file}:{names[-1]}")
    return bots[public[0]], public[0]


def _scope_of(module: str) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})
