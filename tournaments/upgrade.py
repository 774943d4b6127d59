"""Turns the standings and journals of earlier releases into today's standings, as they are loaded.

Nothing else knows of them. Up to 1.2.0 an unfinished run kept its totals in a journal, FILE.journal.
"""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE
from dragonwood_tui.support.files.schema import Toml, convert
from dragonwood_tui.support.text import listed
from tournaments.playing.tally import Amount, Tally, Thinking
from tournaments.results.standings import FORMAT, Leads, RunInfo, Settings, Standings, tables_of
from tournaments.results.statistics import rate_interval
from tournaments.results.summary import Run, summarise
from tournaments.scheduling.schedule import Stage

JOURNAL = ".journal"
_LAST_JOURNAL_FORMAT = 3
_NEW_IN_FORMAT_3 = 6  # numbers for each seat, at the end of a line-up's totals

# The releases whose search or network chose other moves than today's. A test fails when this needs another.
_RELEASES_WITH_OTHER_SEARCH = ("1.0.0",)


def upgraded(tables: Toml, version: int, path: Path) -> Toml:
    """Bring the tables of an older standings file up to date.

    Its figures are worked out again from its totals, since it ranked by win rate, whoever the rivals were.
    """
    old = convert(tables, Standings, path)
    about = old.tournament
    for match in old.matches:
        if version == 2:
            match.totals += " 0" * _NEW_IN_FORMAT_3 * about.players
    with suppress(BadInput):  # its figures can still be shown
        _note_changes(about, old.run, version)
        if version > 1:
            return tables_of(summarise(Run.of(old)))
    return tables_of(_without_totals(old, version))


def may_be_misranked(facts: str) -> bool:
    """Whether a file that opens with these facts is of a sampled run, whose old verdict may be wrong."""
    return "line-up" in facts


def _without_totals(old: Standings, version: int) -> Standings:
    """Fill in what today's reports need, from the figures alone."""
    about, rows = old.tournament, old.standings
    last = next((place for place, row in enumerate(rows) if not row.too_close_to_next), len(rows))
    about.contenders = [row.bot for row in rows[: last + 1]]
    if version == 1:
        deals = about.games / about.players
        about.seat_win_rate_intervals = [list(rate_interval(rate, 1, deals)) for rate in about.seat_win_rates]
        for row in rows:
            row.scored = row.games
            if about.players > 2:
                row.finished_ahead, row.head_to_head = row.head_to_head, {}
    return replace(old, format=FORMAT)


def _note_changes(settings: Settings, info: RunInfo, version: int) -> None:
    """Record which of the bots' files are known, and remark on whatever may now play otherwise."""
    bots = {bot.name: bot for bot in settings.schedule().entrants}
    began = info.begun_by or settings.version
    if version > 1:  # which listed a bot only if it had modules
        settings.modules = {name: settings.modules.get(name, {}) for name, bot in bots.items() if bot.code}
    elif settings.checksums:
        info.remarks.append(f"Version {began} did not note the modules that a bot imports.")
    searchers = [name for name, bot in bots.items() if bot.uses_network]
    if searchers and began in _RELEASES_WITH_OTHER_SEARCH:
        info.remarks.append(
            f"Search has changed since version {began}, so {listed(searchers)} may play otherwise."
        )


class _Journal(Struct):
    format: int
    seconds: Amount
    settings: Settings
    tallies: list[Tally]
    lineups: list[str] = []  # the names in each, which also follow from the settings
    thinking: dict[str, Thinking] = {}
    leads: Leads = []
    begun_by: str = ""
    earlier: list[Stage] = []


def leftovers(path: Path) -> list[Path]:
    """List any other files that belong to the run at `path`: the journal that an earlier release kept."""
    real = os.path.realpath(path) if os.path.islink(path) else path  # noqa: PTH114 (pathlib may raise)
    return [Path(journal)] if os.path.isfile(journal := f"{real}{JOURNAL}") else []  # noqa: PTH113


def read_journal(path: Path, beside: Standings | None = None) -> Standings:
    """Return the standings of the games in a journal. Only the standings `beside` it say who was left out."""
    old = load_file(path, _Journal, table="tallies", newest=_LAST_JOURNAL_FORMAT, limit=64 * MEGABYTE)
    settings, info = old.settings, RunInfo(old.seconds, begun_by=old.begun_by, thinking=old.thinking)
    try:
        _note_changes(settings, info, old.format)
        if old.format == 1:
            old.tallies = [_first_tally(tally, settings.players) for tally in old.tallies]
        run = Run(settings.schedule(old.earlier), settings, old.tallies, info, Counter(dict(old.leads)))
        run.check()
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    if old.format == 1 and settings.checksums:
        info.remarks.append("It also counted forfeits otherwise, so any line-up that had one started again.")
    if (
        beside
        and beside.tournament.seed == settings.seed
        and {*beside.tournament.entrants} <= {*settings.entrants}
    ):
        run.left_out = [entry for entry in beside.left_out if entry.bot not in settings.entrants]
    return summarise(run)


def _first_tally(old: Tally, seats: int) -> Tally:
    """Format 1 cut a game off at a forfeit and counted it like any other, so such a line-up starts again."""
    if any(entrant.forfeits for entrant in old.entrants):
        return Tally.empty(seats)
    entrants = [replace(entrant, scored=old.games) for entrant in old.entrants]
    # It has no squares for the seats, so take the largest that they could be.
    wins = [sum(column) for column in zip(*(entrant.seat_wins for entrant in entrants), strict=False)]
    return replace(old, entrants=entrants, seat_squares=[WIN * len(wins) * won for won in wins])
