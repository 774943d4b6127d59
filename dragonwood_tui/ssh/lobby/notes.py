"""What a server remembers of a table beside its game: its name, its talk, and what each player has missed."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
import tomli_w
from msgspec import Meta, Struct

from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.schema import Count, NewerFormat
from dragonwood_tui.support.files.writing import write_atomically
from saves.record import Record

log = logging.getLogger("dragonwood")
FORMAT = 1


class SeatNotes(Struct, omit_defaults=True):
    """What has happened at a seat since its player was last at the table."""

    moves_seen: Count = 0
    waited_since: Annotated[float, Meta(ge=0, le=3e10)] = 0.0  # seconds since 1970; 0 if it has not waited
    told: bool = False  # whether they know that the table is waiting for them
    left_to_bot: bool = False  # whether they asked a bot to play until they return
    missed_the_end: bool = False


class Said(Struct):
    """A `ChatMessage`, as the file holds it."""

    by: str
    text: str
    after: Count


class Notes(Struct):
    """The contents of a table's notes."""

    format: int
    game: str  # the game's id, since a later table's save may get the same name
    name: str = ""
    rematch: str = ""  # the id of the game that followed this one
    seats: list[SeatNotes] = []
    talk: list[Said] = []


def _path_beside(save: Path) -> Path:
    return save.with_suffix(".notes")


def _read(path: Path) -> Notes:
    return load_file(path, Notes, table="talk", newest=FORMAT)


def end_was_missed(save: Path) -> bool:
    """Whether someone has yet to see how the game in this save ended."""
    with suppress(BadInput):
        return any(seat.missed_the_end for seat in _read(_path_beside(save)).seats)
    return False


class NotesFile:
    """A table's notes, and the file beside its save that holds them. A damaged file is set aside."""

    def __init__(self, save: Path, record: Record) -> None:
        self.path = _path_beside(save)
        self.notes = Notes(FORMAT, record.id, seats=[SeatNotes() for _ in record.seats])
        try:
            if self.path.exists():
                kept = _read(self.path)
                if kept.game == record.id:
                    if len(kept.seats) != len(record.seats):
                        raise BadInput(f"{self.path}: it does not list {len(record.seats)} seats.")
                    self.notes = kept
        except NewerFormat:
            raise
        except BadInput as error:
            log.warning("%s The table goes on without its talk.", error)
            self.path.replace(self.path.with_suffix(".notes.damaged"))
        self._written = msgspec.to_builtins(self.notes)

    def write(self) -> None:
        """Write the notes, if they have changed. A failure is logged, and the next change tries again."""
        if self._written != (contents := msgspec.to_builtins(self.notes)):
            self._written = contents
            try:
                write_atomically(self.path, tomli_w.dumps(contents), private=True, durable=False)
            except OSError as error:
                log.warning("Cannot write %s: %s.", self.path, cause(error))

    def erase(self) -> None:
        """Delete the file."""
        with suppress(OSError):
            self.path.unlink()
