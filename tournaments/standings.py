"""The standings file: its format, and reading and writing it."""

import hashlib
from pathlib import Path
from typing import Annotated

import msgspec
import tomli_w
from msgspec import Meta, Struct

from dragonwood_tui.config.settings import Players, TimeLimit
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.reading import MEGABYTE, parse_toml, read_text
from dragonwood_tui.support.schema import Count, Name, Toml, check_format, convert
from dragonwood_tui.support.text import quoted
from dragonwood_tui.support.version import VERSION
from dragonwood_tui.support.writing import write_atomically
from tournaments.schedule import MAX_ENTRANTS, Schedule

FORMAT = 1
MAX_SIZE = 8 * MEGABYTE

Rate = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1e12)]


class Settings(Struct, kw_only=True):
    """Enough to run a tournament again."""

    version: str = ""
    players: Players
    seed: Count
    games_per_lineup: Count = 0
    variants: list[str] = []
    time_limit: TimeLimit = 2.0
    entrants: list[Name] = []
    checksums: dict[str, str] = {}  # of users' bot files
    bots: Toml = {}

    @classmethod
    def of(cls, schedule: Schedule) -> "Settings":
        bots = schedule.entrants
        return cls(
            version=VERSION,
            players=schedule.players,
            seed=schedule.seed,
            games_per_lineup=schedule.deals * schedule.players,
            variants=list(schedule.variants),
            time_limit=schedule.time_limit,
            entrants=[bot.name for bot in bots],
            checksums={bot.name: checksum(bot.code.source) for bot in bots if bot.code},
            bots={bot.name: bot.table() for bot in bots},
        )


def checksum(source: str) -> str:
    return hashlib.sha256(source.encode("utf-8", "replace")).hexdigest()[:16]


class Endings(Struct):
    dragons: Count = 0
    deck: Count = 0
    forfeit: Count = 0


class Tournament(Settings, kw_only=True):
    games: Count
    turns: Count
    complete: bool
    seat_win_rates: list[Rate] = []
    endings: Endings = msgspec.field(default_factory=Endings)


class Style(Struct):
    """Means for one game, and the share of attempts that succeeded."""

    attempts: Amount = 0.0
    hit_rate: Rate = 0.0
    creatures: Amount = 0.0
    enhancements: Amount = 0.0
    dragons: Amount = 0.0


class Row(Struct, kw_only=True):
    rank: Count
    bot: Name
    games: Count
    wins: Amount
    win_rate: Rate
    win_rate_interval: Annotated[list[Rate], Meta(min_length=2, max_length=2)]
    mean_score: Amount
    rating: float
    too_close_to_next: bool = False
    forfeits: Count = 0
    seat_win_rates: list[Rate] = []
    style: Style = msgspec.field(default_factory=Style)
    head_to_head: dict[str, Rate] = {}


class Match(Struct):
    bots: list[Name]
    games: Count
    wins: list[Amount]


class FirstFault(Struct):
    bot: Name
    game: Count
    fault: str
    replay: str
    moves: list[str]


class Run(Struct):
    seconds: Amount = 0.0
    compiled: bool = False
    jobs: Count = 0


class Standings(Struct):
    format: Annotated[int, Meta(ge=1)]
    tournament: Tournament
    standings: list[Row]
    matches: list[Match] = []
    faults: list[FirstFault] = []
    run: Run = msgspec.field(default_factory=Run)


def dump_standings(standings: Standings) -> str:
    data = msgspec.to_builtins(standings)
    if not standings.faults:
        del data["faults"]
    if not standings.tournament.checksums:
        del data["tournament"]["checksums"]
    return tomli_w.dumps(data)


def write_standings(path: Path, standings: Standings) -> None:
    if path.is_char_device() or path.is_fifo():  # such as /dev/null, which must not be replaced
        path.write_text(dump_standings(standings), "utf-8")
    else:
        write_atomically(path.resolve(), dump_standings(standings))


def read_standings(path: Path) -> Standings:
    text = read_text(path, MAX_SIZE)
    too_many = BadInput(f"{path} has more than the limit of {MAX_ENTRANTS} entrants.")
    if text.count("\n[[standings]]") > MAX_ENTRANTS:  # counted first, since a large file parses slowly
        raise too_many
    data = parse_toml(text, path)
    check_format(data, FORMAT, path, "standings")
    standings = convert(data, Standings, path)
    if max(len(standings.standings), len(standings.tournament.entrants)) > MAX_ENTRANTS:
        raise too_many
    for row in standings.standings:
        if row.wins > row.games or len(row.seat_win_rates) not in (0, standings.tournament.players):
            raise BadInput(f"{path}: the figures of {quoted(row.bot)} do not agree with each other.")
    return standings
