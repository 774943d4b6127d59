"""A folder of bots, as a class or a club hands them in."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ai import specs
from ai.specs import BotSpec
from ai.users.code import Code
from ai.users.seating import CannotLoad
from ai.users.sources import files_of
from dragonwood_tui.config.naming import as_name
from dragonwood_tui.config.settings import ready
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.reading import parse_toml, read_text
from dragonwood_tui.support.text import fold
from tournaments.results.standings import LeftOut
from tournaments.scheduling.schedule import MAX_ENTRANTS

SETTINGS = "bot.toml"
_MAX_FILES = 4 * MAX_ENTRANTS


@dataclass
class Entries:
    """The bots that will play, and the entries that did not load."""

    bots: list[BotSpec] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    tracebacks: dict[str, str] = field(default_factory=dict)  # of those left out
    paths: list[Path] = field(default_factory=list)  # each file and subfolder that is an entry, loaded or not


def read_entries(folder: Path, taken: Iterable[str] = ()) -> Entries:
    """Load each `*.py` in a folder, and each subfolder with a bot.toml. `taken` are other entrants' names.

    An entry that does not load is left out, unless it is only a module that another entry imports.
    """
    entries = Entries(paths=_entry_paths(folder))
    names, failed = {*map(fold, taken), *specs.YARDSTICKS}, {}
    for path in entries.paths:
        name = _free_name(path, names)
        try:
            entries.bots.append(
                _from_folder(name, path)
                if path.is_dir()
                else ready(BotSpec(name, code=Code(path.name)), folder)
            )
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


def _entry_paths(folder: Path) -> list[Path]:
    """List a folder's entries by name, refusing a folder with none or with far too many."""
    try:
        everything = sorted(folder.iterdir(), key=lambda path: (fold(path.stem), path.name))
    except OSError as error:
        raise BadInput(f"Cannot read the folder {folder}: {cause(error)}. Check the path.") from error
    paths = [path for path in everything if not path.name.startswith((".", "__")) and _is_entry(path)]
    if not paths:
        raise BadInput(f"{folder} has no *.py file, and no folder with a {SETTINGS}. Is it the right folder?")
    if len(paths) > _MAX_FILES:
        raise BadInput(f"{folder} has more than {_MAX_FILES} entries. Is it the right folder?")
    return paths


def _is_entry(path: Path) -> bool:
    """Whether a path is meant as a bot.

    A folder of code with no bot.toml counts too, so that its owner is told why it does not play.
    """
    try:
        return path.suffix.lower() == ".py" or (
            path.is_dir() and bool(_settings_in(path) or any(path.glob("*.py")) or any(path.glob("*.js")))
        )
    except OSError:
        return True


def _settings_in(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.iterdir()) if fold(path.name) == SETTINGS), None)


def _free_name(path: Path, taken: set[str]) -> str:
    """Name an entry after its file, with a suffix if that name is `taken`, and add the name to those."""
    plain, full = (path.name, f"{path.name}/") if path.is_dir() else (path.stem, path.name)
    choices = [
        as_name(each).strip() for each in (plain, full, *(f"{plain} {n}" for n in range(2, _MAX_FILES + 2)))
    ]
    name = next(each for each in choices if each and fold(each) not in taken)
    taken.add(fold(name))
    return name


def _from_folder(name: str, folder: Path) -> BotSpec:
    """Load the bot that a subfolder's bot.toml describes."""
    try:
        path = _settings_in(folder)
    except OSError as error:
        raise BadInput(f"its folder cannot be read: {cause(error)}") from error
    if path is None:
        raise BadInput(f"its folder has no {SETTINGS}")
    table = parse_toml(read_text(path), path)
    headed = [value for key, value in table.items() if fold(key) == "bots" and isinstance(value, dict)]
    if len(table) == len(headed) == 1 and len(headed[0]) == 1:  # pasted from a config, heading and all
        (table,) = headed[0].values()
    if not table:
        raise BadInput(f"its {SETTINGS} is empty. Give it a class or a command")
    return ready(specs.from_table(name, table), folder)
