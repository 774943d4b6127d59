"""The journal beside an unfinished run's standings, from which `--resume` carries on."""

from pathlib import Path

import msgspec
import tomli_w
from msgspec import Struct

from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.writing import write_atomically
from tournaments.playing.tally import Tally
from tournaments.results.standings import Amount, Leads, Settings, Thinking
from tournaments.scheduling.schedule import Stage

FORMAT = 3
MAX_SIZE = 64 * MEGABYTE


class Journal(Struct):
    """A run's settings, and the totals of the games that it has played so far."""

    format: int
    seconds: Amount
    settings: Settings
    tallies: list[Tally]
    lineups: list[str] = []  # the names in each, with commas between
    thinking: dict[str, Thinking] = {}
    leads: Leads = []  # of a comparison
    begun_by: str = ""  # the version that played the first games, if it is another
    earlier: list[Stage] = []  # as in the standings


def journal_path(out: Path) -> Path:
    """Where the journal of the standings file `out` lies."""
    return out.with_name(out.name + ".journal")


def write_journal(path: Path, journal: Journal) -> None:
    """Replace the journal at `path` in one step."""
    write_atomically(path, tomli_w.dumps(msgspec.to_builtins(journal), indent=0))


def read_journal(path: Path) -> Journal:
    """Read a journal of any format up to `FORMAT`. `resuming.resume` checks and migrates its totals."""
    return load_file(path, Journal, table="tallies", newest=FORMAT, limit=MAX_SIZE)
