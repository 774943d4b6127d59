"""The journal beside an unfinished run's standings, from which `--resume` carries on."""

from pathlib import Path

import msgspec
import tomli_w
from msgspec import Struct

from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.schema import check_format, convert
from dragonwood_tui.support.writing import write_atomically
from tournaments.games import WIN
from tournaments.schedule import Schedule
from tournaments.standings import Amount, Settings
from tournaments.tally import Tally

FORMAT = 1
MAX_SIZE = 64 * MEGABYTE


class Journal(Struct):
    format: int
    seconds: Amount
    settings: Settings
    tallies: list[Tally]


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
    return msgspec.json.encode(value).decode()  # numbers and printable text are the same in both


def read_journal(path: Path) -> Journal:
    data = parse_toml(read_text(path, MAX_SIZE), path)
    check_format(data, FORMAT, path, "tallies")
    return convert(data, Journal, path)


def check_same(before: Settings, schedule: Schedule) -> None:
    """Refuse to mix the games of two different tournaments."""
    now = Settings.of(schedule)
    for name in Settings.__struct_fields__:
        old, new = getattr(before, name), getattr(now, name)
        if old != new:
            change = f"{name} was {old}, and is now {new}"
            if isinstance(old, dict):
                changed = [bot for bot in {**old, **new} if old.get(bot) != new.get(bot)]
                change = f"the bot '{changed[0]}' is not as it was"
            raise BadInput(
                f"Cannot resume with changed settings: {change}. Change it back, or drop --resume."
            )


def check_sound(journal: Journal, schedule: Schedule, path: Path) -> None:
    seats = schedule.players
    if len(journal.tallies) != len(schedule.lineups) or not all(
        tally.deals <= schedule.deals
        and len(tally.entrants) == seats
        and all(len(e.seat_wins) == len(e.ahead) == len(e.products) == seats for e in tally.entrants)
        and sum(entrant.wins for entrant in tally.entrants) == WIN * tally.games
        for tally in journal.tallies
    ):
        raise BadInput(f"{path} is damaged: its totals do not add up. Drop --resume to start again.")
