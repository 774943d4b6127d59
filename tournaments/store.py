"""Standings files on disk: reading one of any release, and the text that is written to one."""

import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from dragonwood_tui.config.cards import changed_deck
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.formats import load_file
from dragonwood_tui.support.files.reading import MEGABYTE, decode, read_text
from dragonwood_tui.support.text import printable, quoted
from tournaments import upgrade
from tournaments.reports.building import report_of
from tournaments.reports.terminal import summary_lines
from tournaments.results.standings import FORMAT, Standings, dump_standings
from tournaments.scheduling.schedule import MAX_ENTRANTS

MAX_SIZE = 8 * MEGABYTE

_OPENING = re.compile(r"# (.+?)\r?\n# A \w+: (.+)\.\r?\n")  # as `summary_lines` begins


def standings_text(standings: Standings) -> str:
    """The text of a standings file, which opens with the verdict and the ranking, as a comment."""
    return dump_standings(standings, summary_lines(report_of(standings, brief=True).for_others()))


def read_standings(path: Path) -> Standings:
    """Read the standings of a run, finished or not, or raise `BadInput` with what is wrong."""
    if not os.path.lexists(path) and (journals := upgrade.leftovers(path)):
        path = journals[0]
    if path.name.endswith(upgrade.JOURNAL):
        return upgrade.read_journal(path)
    text = read_text(path, MAX_SIZE)
    too_many = BadInput(f"{path} has more than the limit of {MAX_ENTRANTS} entrants.")
    if text.count("\n[[standings]]") > MAX_ENTRANTS:  # counted first, since a large file parses slowly
        raise too_many
    standings = load_file(
        path,
        Standings,
        table="standings",
        newest=FORMAT,
        upgrade=partial(upgrade.upgraded, path=path),
        text=text,
    )
    if max(len(standings.standings), len(standings.tournament.entrants)) > MAX_ENTRANTS:
        raise too_many
    try:
        changed_deck(standings.tournament.cards)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    by_seat = {0, standings.tournament.players}
    for row in standings.standings:
        if row.wins > row.games or not {len(row.seat_win_rates), len(row.seat_win_rate_intervals)} <= by_seat:
            raise BadInput(f"{path}: the figures of {quoted(row.bot)} do not agree with each other.")
    return standings


def standings_in(path: Path) -> Standings | None:
    """Read a standings file, or return None if the path holds anything else, or nothing."""
    with suppress(BadInput):
        return read_standings(path) if path.is_file() else None
    return None


def has_run(path: Path) -> bool:
    """Whether there is anything at this path to go on from."""
    return bool(upgrade.leftovers(path)) or (os.path.isfile(path) and path.stat().st_size > 0)  # noqa: PTH113


def read_run(path: Path) -> Standings:
    """Read the latest games of the run at `path`, in order to go on with it."""
    journals = upgrade.leftovers(path)
    return upgrade.read_journal(journals[0], standings_in(path)) if journals else read_standings(path)


def read_opening(path: Path) -> tuple[str, str]:
    """Return a run's verdict and its facts, such as "2 bots, 200 games, 2 seats, seed 1", for a list of runs.

    Only the comment that opens its file is read, if that will do.
    """
    with suppress(OSError), path.open("rb") as file:
        opening = _OPENING.match(decode(file.read(2048)))
        if opening and not upgrade.may_be_misranked(opening[2]):
            return printable(opening[1]), printable(opening[2])
    report = report_of(read_standings(path), brief=True).for_others()
    return printable(report.verdict), printable(", ".join(report.facts))


def runs_in(folder: Path) -> list[Path]:
    """List the paths in a folder that may hold runs."""
    files = (path.name.removesuffix(upgrade.JOURNAL) for path in folder.glob("*.toml*"))
    return [folder / name for name in sorted(set(files)) if name.endswith(".toml")]
