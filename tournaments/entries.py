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
    bots: list[BotSpec] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    tracebacks: dict[str, str] = field(default_factory=dict)  # of those left out
    paths: list[Path] = field(default_factory=list)  # each file and subfolder that is an entry, loaded or not


def read_entries(folder: Path, taken: Iterable[str] = ()) -> Entries:
    """Each `*.py` and each subfolder with a bot.toml, tried. `taken` are the names of other entrants."""
    try:
        paths = sorted(folder.iterdir(), key=lambda path: (fold(path.stem), path.name))
    except OSError as error:
        raise BadInput(f"Cannot read the folder {folder}: {cause(error)}. Check the path.") from error
    entries = Entries(
        paths=[path for path in paths if not path.name.startswith((".", "__")) and _is_entry(path)]
    )
    if not 0 < len(entries.paths) <= _MAX_FILES:
        found = (
            f"more than {_MAX_FILES} entries"
            if entries.paths
            else f"no *.py file, and no folder with a {SETTINGS}"
        )
        raise BadInput(f"{folder} has {found}. Is it the right folder?")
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


def _is_entry(path: Path) -> bool:
    """A folder of code with no bot.toml counts too, so that its owner hears why it does not play."""
    try:
        return path.suffix.lower() == ".py" or (
            path.is_dir() and bool(_settings_in(path) or any(path.glob("*.py")) or any(path.glob("*.js")))
        )
    except OSError:
        return True


def _settings_in(folder: Path) -> Path | None:
    return next((path for path in sorted(folder.iterdir()) if fold(path.name) == SETTINGS), None)


def _free_name(path: Path, taken: set[str]) -> str:
    """Its own, unless a yardstick or another entrant has that."""
    plain, full = (path.name, f"{path.name}/") if path.is_dir() else (path.stem, path.name)
    choices = [
        as_name(each).strip() for each in (plain, full, *(f"{plain} {n}" for n in range(2, _MAX_FILES + 2)))
    ]
    name = next(each for each in choices if each and fold(each) not in taken)
    taken.add(fold(name))
    return name


def _from_folder(name: str, folder: Path) -> BotSpec:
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
