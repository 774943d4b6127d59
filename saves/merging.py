"""Merges one folder of saves into another, when two players turn out to be the same person."""

from collections.abc import Callable
from contextlib import suppress

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import fold
from saves.notebook import GAMES_KEPT, POSITIONS_KEPT, Notebook, NotebookData
from saves.profile import IDS_KEPT, HeadToHead, Profile, ProfileData
from saves.side_file import SideFile, T
from saves.store import Store


def merge_folders(source: Store, *, into: Store) -> None:
    """Move every save, and add the record and the notebook to those that are there.

    It is safe to interrupt and to repeat: nothing is lost, and nothing is counted twice. Raises `Problem` or
    OSError if a file cannot be read or written.
    """
    if not source.folder.is_dir():
        return
    into.folder.mkdir(parents=True, exist_ok=True)
    # The records go first. A finished save that arrived before its record would be counted as a missed game.
    profile, notebook = Profile(source.folder), Notebook(source.folder)
    if profile.path.exists():
        Profile(into.folder).up_to_date()
        theirs = profile.load()
        _absorb(Profile(into.folder), profile, lambda own: _add_record(own, theirs))
    if notebook.path.exists():
        noted = notebook.load()
        _absorb(Notebook(into.folder), notebook, lambda own: _add_notes(own, noted))
    for name in source.names_in_use():
        _move_save(source, name, into)
    for lock in source.folder.glob(".*.lock"):
        lock.unlink()
    with suppress(OSError):  # anything else, such as a damaged file that was set aside, stays where it is
        source.folder.rmdir()


def _absorb(target: SideFile[T], source: SideFile[T], add: Callable[[T], None]) -> None:
    """Add a file's contents to the target, and delete it. With no target yet, move the file there."""
    if not target.path.exists():
        source.path.rename(target.path)
    elif reason := target.edit(add):
        raise Problem(f"Cannot write {target.path}: {reason}.")
    else:
        source.path.unlink()


def _add_record(own: ProfileData, theirs: ProfileData) -> None:
    """Add their results to the profile, unless an earlier attempt did. Its own settings stay."""
    own.dailies = sorted({*own.dailies, *theirs.dailies})
    if set(theirs.counted) <= set(own.counted):
        return
    own.counted = [*own.counted, *theirs.counted][-IDS_KEPT:]
    own.rated_games += theirs.rated_games
    for bot, more in theirs.record.items():
        tally = own.record.setdefault(bot, HeadToHead())
        tally.games += more.games
        tally.ahead += more.ahead
        tally.tied += more.tied
    for each in theirs.rated:
        own.add_rated(each.level, each.players, each.results, each.points)


def _add_notes(own: NotebookData, theirs: NotebookData) -> None:
    games = {game.id: game for game in [*theirs.games, *own.games]}
    own.games = sorted(games.values(), key=lambda game: game.played)[-GAMES_KEPT:]
    new = [each for each in theirs.positions if not any(map(each.same_as, own.positions))]
    own.positions = [*new, *own.positions][-POSITIONS_KEPT:]


def _move_save(source: Store, name: str, into: Store) -> None:
    """Move a save and its backup, under a name that is free.

    The save goes first. If the move is interrupted, its backup follows later as a spare copy.
    """
    new = into.free_name(name) if fold(name) in map(fold, into.names_in_use()) else name
    for ending in (".toml", ".toml.bak"):
        with suppress(FileNotFoundError):
            (source.folder / f"{name}{ending}").rename(into.folder / f"{new}{ending}")
