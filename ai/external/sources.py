"""The files that a user's bot is made of, and their checksums, which tell one version from another."""

import ast
import hashlib
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ai.external.code import Code

_OUR_PACKAGES = [Path(__file__).resolve().parents[2] / name for name in ("dragonwood_tui", "ai")]
_MAX_FILES = 500
_MAX_TEXT = 1 << 20
_RELATIVE_PATH = re.compile(r"""["'](\.{0,2}[\w./-]{1,200})["']""")


def checksum(source: str) -> str:
    """Return a short checksum of source text."""
    return hashlib.sha256(source.encode("utf-8", "replace")).hexdigest()[:16]


def _checksum_of(path: Path) -> str:
    """Return a file's checksum. Line endings do not count, since a copy on another system may differ."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def _base_folder(code: Code) -> Path:
    return Path(code.folder) if code.command else code.path.parent


def package_root(path: Path) -> Path:
    """Return the folder above all the packages that a file is in."""
    return next((each for each in path.parents if not _is_file(each / "__init__.py")), path.parents[-1])


def module_checksums(code: Code, imported: Iterable[str] = ()) -> dict[str, str]:
    """Return checksums of a bot's files, by relative path, leaving out the file of its class.

    They are the files that its command names, those `imported` as it loaded, and any that these mention.
    """
    home = _base_folder(code)
    named = [home / word for word in code.command if not Path(word).is_absolute() or word != code.command[0]]
    waiting = [code.path, *map(Path, imported)] if code.file else named
    found: dict[Path, str] = {}
    while waiting and len(found) < _MAX_FILES:
        path = Path(os.path.normpath(waiting.pop()))
        if path not in found and _is_file(path):
            with suppress(OSError):
                found[path] = _checksum_of(path)
                if path.stat().st_size <= _MAX_TEXT:
                    waiting += _imported_paths(path, home) if path.suffix == ".py" else _quoted_paths(path)
    found.pop(Path(os.path.normpath(code.path)), None)
    return dict(sorted((_relative(path, home), mark) for path, mark in found.items()))


def files_of(code: Code) -> list[Path]:
    """List every file that a loaded bot is known to be made of."""
    return [*([code.path] if code.file else []), *(_base_folder(code) / name for name in code.modules)]


def first_edited(code: Code) -> str:
    """Return the first of its `modules` that has changed since it was loaded, or ""."""
    for name, before in code.modules.items():
        with suppress(OSError):  # on a cluster, it may lie elsewhere
            if _checksum_of(_base_folder(code) / name) != before:
                return name
    return ""


def _relative(path: Path, home: Path) -> str:
    try:
        return Path(os.path.relpath(path, home)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (pathlib raises for a word that is too long to be a name)


def _imported_paths(path: Path, home: Path) -> Iterator[Path]:
    """Yield where each module that a Python file imports would be, even one imported in mid-game."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        level, names = 0, []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            level, names = node.level, [f"{node.module or ''}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Call) and "import" in str(
            getattr(node.func, "attr", getattr(node.func, "id", ""))
        ):
            names = [str(first.value) for first in node.args[:1] if isinstance(first, ast.Constant)]
        folders = path.parents[level - 1 : level] if level else (home, package_root(path), path.parent)
        for name in names:
            for folder in folders:
                if level:
                    yield folder / "__init__.py"
                if not level and (folder / name.partition(".")[0]).resolve() in _OUR_PACKAGES:
                    continue
                for part in filter(None, name.split(".")):
                    yield from (folder / f"{part}.py", folder / part / "__init__.py")
                    folder /= part


def _quoted_paths(path: Path) -> Iterator[Path]:
    """Yield the files of its own type that a source file names in quotes, as `require("./odds")` does."""
    for name in _RELATIVE_PATH.findall(path.read_text("utf-8", "replace")) if path.suffix else []:
        yield path.parent / (name.removesuffix(path.suffix) + path.suffix)
