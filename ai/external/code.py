"""The code of a user's bot: its settings, and the checksums that tell whether its files have changed."""

import ast
import hashlib
import json
import os
import re
import shlex
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from ai.bot import Forfeit
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.writing import relative_path

USERS_KEYS: dict[str, Any] = {"class": Annotated[str, Meta(max_length=1000)], "command": Any, "params": Any}


@dataclass(frozen=True)
class Code:
    """Where a user's bot comes from: a file and a class, or a command; and its params.

    Only `bots.loaded` fills in `folder` to `defaults`, so what a save describes cannot be run.
    """

    file: str = ""
    class_name: str = ""  # empty for the file's only bot
    command: tuple[str, ...] = ()
    params: Toml = field(default_factory=dict)
    folder: str = ""  # where `file` is looked for, and `command` starts
    source: str = ""  # the text of `file`
    modules: dict[str, str] = field(default_factory=dict)  # checksums of its other files, by path
    defaults: Toml = field(default_factory=dict)  # the class's own params that are numbers
    pickled: bytes = field(default=b"", repr=False)  # a Python program's class; `file` then names its module

    def __str__(self) -> str:
        return shlex.join(self.command) or ":".join(filter(None, (self.file, self.class_name)))

    @property
    def path(self) -> Path:
        return Path(self.folder, os.path.expanduser(self.file))  # noqa: PTH111 (pathlib raises for "~nobody")

    def table(self) -> Toml:
        """Return these settings as the keys of a `[bots.NAME]` table."""
        table: Toml = {"command": list(self.command)} if self.command else {"class": str(self)}
        return table | ({"params": self.params} if self.params else {})


class CannotLoad(BadInput):
    """A user's bot failed to start. `reason` says why, without naming it."""

    def __init__(self, name: str, code: Code, fault: Forfeit) -> None:
        printed = [line.strip() for line in fault.traceback.splitlines() if code.command and line.strip()]
        errors = [line for line in printed if "error" in line.lower()]
        saying = f", saying: {(errors or printed)[-1][:200]}" if printed else ""
        self.reason = f"it {str(fault).rstrip('.')}{saying}"
        self.traceback = fault.traceback
        which = "" if name.startswith(str(code)) else f" ({code})"
        super().__init__(f"The bot '{name}'{which} cannot be loaded: {self.reason}.")


def code_in(table: Toml, inherited: Code | None, where: str) -> Code | None:
    """Return the code that a `[bots.NAME]` table names or extends, or None for a built-in kind of bot."""
    code = _parse_class(table["class"], where) if "class" in table else inherited
    code = _parse_command(table["command"], where) if "command" in table else code
    if code is None:
        return None
    source_key = next((key for key in ("class", "command") if key in table), "extends")
    if "rules" in table:
        raise BadInput(f"{where} runs your own code, which cannot use rules. Let it extend 'tuned' instead.")
    for key in table:
        if key not in ("about", "params", source_key):
            kind = "class" if source_key == "class" or not code.command else "command"
            raise BadInput(f"{where} has a {kind}, so {key!r} does nothing. Remove it.")
    params = table.get("params", {})
    if not isinstance(params, dict):
        raise BadInput(f"{where}.params must be a table, like {{ greed = 0.9 }}.")
    for key, value in params.items():
        try:
            json.dumps(value, allow_nan=False)  # which is how they travel
        except (TypeError, ValueError):
            raise BadInput(
                f"{where}.params.{key} holds a date, a time, inf or nan. Put it in quotes."
            ) from None
    return replace(code, params={**code.params, **params})


def _parse_class(text: str, where: str) -> Code:
    file, _, name = text.rpartition(":")
    if not file.strip() or "\0" in file or not name.strip().isidentifier():
        raise BadInput(f'{where}.class must be a file and a class, like "my_bot.py:MyBot".')
    return Code(file.strip(), name.strip())


def _parse_command(words: object, where: str) -> Code:
    if not (isinstance(words, list) and words and words[0]) or not all(
        isinstance(word, str) and "\0" not in word for word in words
    ):
        raise BadInput(f'{where}.command must list a program and its arguments, like ["node", "bot.js"].')
    return Code(command=tuple(words))


# Its files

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
    return dict(sorted((relative_path(path, home), mark) for path, mark in found.items()))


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
