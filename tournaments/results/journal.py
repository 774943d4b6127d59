"""The journal beside an unfinished run's standings, from which `--resume` carries on."""

from pathlib import Path

import msgspec
import tomli_w
from msgspec import Struct

from dragonwood_tui.support.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.schema import check_format, convert
from dragonwood_tui.support.writing import write_atomically
from tournaments.playing.tally import Tally
from tournaments.results.standings import Amount, Leads, Settings, Thinking

FORMAT = 2
MAX_SIZE = 64 * MEGABYTE


class Journal(Struct):
    format: int
    seconds: Amount
    settings: Settings
    tallies: list[Tally]
    lineups: list[str] = []  # the names in each, with commas between
    thinking: dict[str, Thinking] = {}
    leads: Leads = []  # of a comparison
    begun_by: str = ""  # the version that played the first games, if it is another


def journal_path(out: Path) -> Path:
    return out.with_name(out.name + ".journal")


def write_journal(path: Path, journal: Journal) -> None:
    data = msgspec.to_builtins(journal)
    lines = "".join(f"    {_inline(tally)},\n" for tally in data.pop("tallies"))
    write_atomically(path, f"tallies = [\n{lines}]\n{tomli_w.dumps(data)}")


def _inline(value: object) -> str:
    """TOML on one line. For thousands of line-ups, tomli-w would take longer than Ctrl-C may."""
    if isinstance(value, dict):
        return "{" + ", ".join([f"{key} = {_inline(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"[{', '.join(map(_inline, value))}]"
    return msgspec.json.encode(value).decode().replace("\x7f", "\\u007f")  # which is all that TOML adds


def read_journal(path: Path) -> Journal:
    data = parse_toml(read_text(path, MAX_SIZE), path)
    check_format(data, FORMAT, path, "tallies")
    return convert(data, Journal, path)
