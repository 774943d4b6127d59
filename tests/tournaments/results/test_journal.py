"""The journal of an unfinished run."""

import shutil
from pathlib import Path

from dragonwood_tui.config.settings import Config
from tests.rigging import FIXTURES
from tournaments.playing.tally import Fault
from tournaments.results.journal import read_journal, write_journal
from tournaments.scheduling.schedule import Conditions, Schedule
from tournaments.tournament import Tournament


def test_format_1_opens():
    assert sum(tally.games for tally in read_journal(FIXTURES / "journal-1.toml").tallies) > 0


def test_format_2_resumes():
    shutil.copy(FIXTURES / "journal-2.toml", "standings.toml.journal")
    schedule = Schedule(tuple(map(Config().bot, ["tuned", "eager", "threshold"])), Conditions(2, 1), 12_000)
    assert Tournament(schedule, Path("standings.toml"), resume=True).played == 2 * (2222 + 2163 + 5060)


def test_a_journal_reads_back_with_any_fault():
    journal = read_journal(FIXTURES / "journal-1.toml")
    journal.tallies[0].entrants[1].faults = [Fault(3, 'raised {"a": [1]} in C:\\龍/😀\u200d', ["reload"])]
    write_journal(Path("copy"), journal)
    assert read_journal(Path("copy")) == journal
