"""Entrants that no config names: a folder of them, as a class hands them in, or a Python program's own."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from ai import specs
from ai.bot import Bot
from ai.external.code import CannotLoad, Code, files_of
from ai.specs import BotSpec
from dragonwood_tui.config.naming import as_name
from dragonwood_tui.config.settings import Config, ready
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.files.reading import parse_toml, read_text
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.text import fold, quoted
from tournaments.results.standings import LeftOut
from tournaments.scheduling.schedule import MAX_ENTRANTS

SETTINGS = "bot.toml"
_NO_SETTINGS = f"its folder has no {SETTINGS}. Add one, with its rules, class or command"
_MAX_FILES = 4 * MAX_ENTRANTS  # that look like entries, since a module of helpers does too
_CHOOSE = re.compile(r"^[ \t]+def choose\b", re.MULTILINE)
_KEY = re.compile(r"^[ \t]*\[*(\w+)[ \t]*[=.\]]", re.MULTILINE)

# Files that are probably handed in as bots, but cannot play as they are. Each suffix has its advice.
_PROGRAMS = (".js", ".mjs", ".ts", ".rb", ".lua", ".java", ".jar", ".c", ".cpp", ".cs", ".go", ".rs", ".exe")
_UNPLAYABLE = {
    **dict.fromkeys(_PROGRAMS, "it is not Python. Add {name}.toml, with the command = [...] that starts it"),
    ".js": 'it is not Python. Add {name}.toml, with command = ["node", "{file}"]',
    **dict.fromkeys((".zip", ".7z", ".rar", ".tgz", ".tar.gz"), "it is an archive. Unpack it"),
    ".ipynb": "it is a notebook. Export it as {name}.py",
    ".py.txt": "its name ends in .txt. Rename it {name}.py",
    ".toml.txt": "its name ends in .txt. Rename it {name}.toml",
}


@dataclass
class Entries:
    """The bots that will play, and the entries that did not load."""

    bots: list[BotSpec] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    tracebacks: dict[str, str] = field(default_factory=dict)  # of those left out
    paths: list[Path] = field(default_factory=list)  # each file and subfolder that is an entry, loaded or not
    loaded: list[str] = field(default_factory=list)  # the names of those `bots` that are from the folder

    def keep_only(self, recorded: list[str]) -> list[str]:
        """Drop the folder's bots that are not among a run's `recorded` entrants, and return their names."""
        dropped = [name for name in self.loaded if name not in recorded]
        self.bots = [bot for bot in self.bots if bot.name not in dropped]
        return dropped


class _Entry(NamedTuple):
    """A file or a subfolder that is meant as a bot. Without `settings` or a `fault`, it is Python."""

    path: Path
    settings: Path | None = None  # the TOML file that describes it
    fault: str = ""  # why it cannot play, if that shows without loading it


def read_entries(folder: Path, taken: Iterable[str] = ()) -> Entries:
    """Load a folder's `*.py` files, its `*.toml` files that hold a bot, and its subfolders with a bot.toml.

    `taken` are other entrants' names. Whatever looks like an entry and does not load is left out, with the
    reason, unless it is only a file that another entry uses.
    """
    found = _entries_in(folder)
    entries = Entries(paths=[entry.path for entry in found])
    names, failed = {*map(fold, taken), *specs.YARDSTICKS}, {}
    for path, settings, fault in found:
        if settings == path and any(bot.code and _reads(bot.code, path) for bot in entries.bots):
            continue
        name = _free_name(path, names, in_full=bool(fault))
        try:
            if fault:
                raise BadInput(fault)
            spec = _from_toml(name, settings) if settings else BotSpec(name, code=Code(path.name))
            entries.bots.append(ready(spec, (settings or path).parent))
            entries.loaded.append(name)
        except CannotLoad as error:
            failed[path], entries.tracebacks[name] = LeftOut(name, error.reason), error.traceback
        except BadInput as error:
            failed[path] = LeftOut(name, str(error).rstrip("."))
    imported = [file.resolve() for bot in entries.bots if bot.code for file in files_of(bot.code)]
    entries.left_out = [
        each
        for path, each in failed.items()
        if not any(file.is_relative_to(path.resolve()) for file in imported)
    ]
    return entries


def check_size(named: int, folder: Path | None) -> None:
    """Refuse more entrants than a run may have, without loading any. `named` counts the other bots."""
    count = named + (sum(map(_looks_playable, _entries_in(folder))) if folder else 0)
    if count > MAX_ENTRANTS:
        raise BadInput(
            f"That is {count} entrants. Keep to {MAX_ENTRANTS} entrants, or split them into groups."
        )


def _looks_playable(entry: _Entry) -> bool:
    """Whether an entry holds a bot, as far as reading it shows. A module of helpers does not."""
    with suppress(BadInput):
        return not entry.fault and bool(entry.settings or _CHOOSE.search(read_text(entry.path)))
    return False


def _reads(code: Code, path: Path) -> bool:
    """Whether a bot's source or settings name this file, which makes it that bot's data."""
    quoted_name = re.compile(rf"['\"/]{re.escape(path.name)}['\"]")
    return bool(quoted_name.search(f"{code.source} {code.command} {code.params}"))


def _entries_in(folder: Path) -> list[_Entry]:
    """List a folder's entries, refusing a folder with none or with far too many."""
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]
        found = [_subfolder_entry(path) if path.is_dir() else _file_entry(path) for path in paths]
    except OSError as error:
        raise BadInput(f"Cannot read the folder {folder}: {cause(error)}. Check the path.") from error
    entries = [entry for entry in found if entry]
    if not entries:
        raise BadInput(
            f"{folder} has no bot's *.py or *.toml file, and no folder with a {SETTINGS}. "
            "Is it the right folder?"
        )
    if len(entries) > _MAX_FILES:
        raise BadInput(
            f"{folder} has {len(entries):,} files that look like entries, and the limit is {_MAX_FILES}."
        )
    return sorted(entries, key=_order)


def _order(entry: _Entry) -> tuple[bool, bool, str, str]:
    """Put Python files and subfolders first, so that no other file takes one of their names."""
    path = entry.path
    return bool(entry.fault) and path.is_file(), entry.settings == path, fold(path.stem), path.name


def _subfolder_entry(folder: Path) -> _Entry | None:
    """Return a subfolder as an entry. Code with no bot.toml counts too, so that its owner is told."""
    try:
        files = sorted(folder.iterdir())
        if settings := next((file for file in files if fold(file.name) == SETTINGS), None):
            return _Entry(folder, settings)
        if any(map(_file_entry, files)):
            return _Entry(folder, fault=_NO_SETTINGS)
    except OSError as error:
        return _Entry(folder, fault=f"its folder cannot be read: {cause(error)}")
    return None


def _file_entry(path: Path) -> _Entry | None:
    """Return a file as an entry, if it is meant as a bot."""
    name = path.name.lower()
    if name.endswith(".py"):
        return _Entry(path)
    if not path.is_file():
        return None
    for suffix, advice in _UNPLAYABLE.items():
        if name.endswith(suffix):
            return _Entry(path, fault=advice.format(file=path.name, name=path.name[: -len(suffix)]))
    return _Entry(path, path) if name.endswith(".toml") and _holds_a_bot(path) else None


def _holds_a_bot(path: Path) -> bool:
    """Whether a TOML file is meant as a bot: most of its keys are a bot's, or one could be nothing else.

    Data, a config and the files that Dragonwood writes are not.
    """
    if fold(path.name) == "config.toml":
        return False
    try:
        text = read_text(path)
    except BadInput:
        return True  # so that its owner is told why it cannot be read
    try:
        keys = [fold(key) for key in parse_toml(text, path)]
    except BadInput:
        keys = [fold(key) for key in _KEY.findall(text)]
    if "format" in keys or not keys:
        return False
    known = [key for key in keys if key == "bots" or get_close_matches(key, specs.KEYS, 1, 0.8)]
    return 2 * len(known) > len(keys) or bool({"extends", "rules", "class", "command"} & {*keys})


def _free_name(path: Path, taken: set[str], *, in_full: bool) -> str:
    """Name an entry after its file, with a suffix if that name is `taken`, and add the name to those."""
    plain = path.name if in_full or path.is_dir() else path.stem
    full = f"{path.name}/" if path.is_dir() else path.name
    choices = [
        as_name(each).strip() for each in (plain, full, *(f"{plain} {n}" for n in range(2, _MAX_FILES + 2)))
    ]
    name = next(each for each in choices if each and fold(each) not in taken)
    taken.add(fold(name))
    return name


def _from_toml(name: str, path: Path) -> BotSpec:
    """Read the bot whose keys are in a file."""
    table: Toml = parse_toml(read_text(path), path)
    headed = [value for key, value in table.items() if fold(key) == "bots" and isinstance(value, dict)]
    if len(table) == len(headed) == 1 and headed[0]:  # pasted from a config, heading and all
        if len(headed[0]) > 1:
            raise BadInput(f"{path.name} holds {len(headed[0])} bots. Give each a file of its own")
        (table,) = headed[0].values()
    if not table:
        raise BadInput(f"its {path.name} is empty. Give it rules, a class or a command")
    return specs.from_table(name, table)


# From Python


def given_in_python(bots: Iterable[object] | Mapping[str, object], config: Config) -> list[BotSpec]:
    """Load the bots that `run_tournament` was given, in a list or by name.

    A table may extend another of them, or one of the config's.
    """
    given = list(bots.values() if isinstance(bots, Mapping) else bots)
    check_size(len(given), None)
    if isinstance(bots, Mapping):
        entrants = _by_name({str(name): bot for name, bot in bots.items()}, config)
    else:
        entrants = [_from_object(bot, config) for bot in given]
    may_repeat = len(entrants) == config.tournament.players
    for index, bot in enumerate(entrants):
        first = next(place for place, each in enumerate(entrants) if fold(each.name) == fold(bot.name))
        if first < index and not (may_repeat and bot == entrants[first]):
            raise BadInput(f"{quoted(bot.name)} is entered twice. Give a dict, with a name for each bot.")
    return entrants


def _by_name(given: dict[str, object], config: Config) -> list[BotSpec]:
    """Load a dict of bots, each under its key."""
    tables, others = {}, {}
    for name, bot in given.items():
        if not isinstance(bot, Mapping):
            others[name] = replace(_from_object(bot, config), name=name)
        elif isinstance(kind := bot.get("class"), type):
            code = _code_of(kind)
            spec = specs.from_table(name, _as_toml(name, {**bot, "class": str(code)}))
            others[name] = replace(spec, code=replace(code, params=spec.code.params if spec.code else {}))
        else:
            tables[name] = _as_toml(name, bot)
    known = specs.resolve(tables, [*config.bots.values(), *others.values()])
    entrants = []
    for name in given:
        spec = others.get(name) or specs.find(name.strip(), known)
        specs.from_table(name, spec.table())  # to refuse a name that standings could not hold
        if spec.code and not spec.code.folder:
            inherited = name in tables and not {"class", "command"} & tables[name].keys()
            spec = ready(spec, config.path.parent if config.path and inherited else Path())
        entrants.append(spec)
    return entrants


def _from_object(bot: object, config: Config) -> BotSpec:
    """Load a bot that has a name of its own."""
    if isinstance(bot, str | Path):
        return config.bot(str(bot))
    if isinstance(bot, type):
        return ready(BotSpec(bot.__name__, code=_code_of(bot)), Path())
    if isinstance(spec := getattr(bot, "spec", None), BotSpec):  # from `built_in_bot` or `load_bot`
        return spec
    if isinstance(bot, Mapping):
        raise BadInput('A table of settings needs a name. Give a dict, as in {"bold": {"risk": 1}}.')
    if isinstance(bot, Bot):
        name = type(bot).__name__
        raise BadInput(
            f'Each game makes its own {name}. Give the class, or {{"class": {name}, "params": {{...}}}}.'
        )
    raise BadInput(f"{quoted(repr(bot))} is no bot. Give a name, a subclass of Bot, or a table of settings.")


def _code_of(kind: type) -> Code:
    from ai.external.importing import pickle_class

    if getattr(kind, "choose", Bot.choose) is Bot.choose:
        raise BadInput(f"The class {kind.__name__} has no choose(self, view) method.")
    try:
        return Code(kind.__module__, kind.__name__, pickled=pickle_class(kind))
    except Exception as error:  # pickling runs the user's own code
        raise BadInput(
            f"{kind.__name__} plays in another process, and something that it uses cannot be sent there: "
            f"{error}. Make that in its __init__, or put the class in a file."
        ) from error


def _as_toml(name: str, table: Mapping[Any, object]) -> Toml:
    """Return a table as a file would give it, with no tuples, NumPy numbers or keys that are numbers."""
    try:
        plain: Toml = json.loads(json.dumps(dict(table), default=lambda value: value.tolist()))
    except (AttributeError, TypeError) as error:
        raise BadInput(
            f"The settings of {quoted(name)} may hold only numbers, text, lists and dicts."
        ) from error
    return plain
