"""What becomes of the file that a run's standings replace."""

import errno
import shutil
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import Config
from tests.rigging import FIXTURES
from tournaments import planning
from tournaments.results import standings
from tournaments.tournament import Tournament

OUT, BAK = Path("standings.toml"), Path("standings.toml.bak")
RUN = ("tournament", "run", "--jobs", 1, "--bots", "eager,threshold", "--games", 4)
LONG = (*RUN, "--games", 400)


def begin_long_run():
    """The tournament of `LONG`. Left unplayed, it is as a kill leaves it: a journal, and no standings."""
    config = planning.with_options(Config(), games=400)
    return Tournament(planning.match(config, ["eager", "threshold"]), OUT)


def interrupt_long_run():
    tournament = begin_long_run()
    tournament.play(1, progress=lambda games: tournament.stop())
    assert not tournament.standings.tournament.complete
    return tournament


@pytest.mark.parametrize(
    "other",
    [
        ("tournament", "compare", "tuned", "random", "--jobs", 1),
        (*RUN, "--seed", 2),
        (*RUN, "--games", 2),
        (*RUN, "--games", 6),
    ],
)
def test_a_different_run_keeps_the_earlier_standings_and_says_so(cli, other):
    assert "kept" not in cli(*RUN).err
    earlier = OUT.read_bytes()
    assert cli(*other).err.endswith("The earlier standings are kept as standings.toml.bak.\n")
    assert BAK.read_bytes() == earlier != OUT.read_bytes()


@pytest.mark.parametrize(
    "more", [(), ("--resume",), ("--extend", "--games", 8, "--bots", "eager,threshold,random")]
)
def test_the_same_run_leaves_the_backup_alone(cli, more):
    cli(*RUN, "--seed", 2)
    cli(*RUN)
    kept = BAK.read_bytes()
    result = cli(*RUN, *more)
    assert result.status == 0 and "kept" not in result.err and BAK.read_bytes() == kept


@pytest.mark.parametrize("stop", [begin_long_run, interrupt_long_run])
@pytest.mark.parametrize("again", [(), ("--resume",)])
def test_a_run_that_was_stopped_still_keeps_the_run_before_it(cli, stop, again):
    cli(*RUN, "--seed", 2)
    earlier = OUT.read_bytes()
    stop()
    assert cli(*LONG, *again).status == 0 and BAK.read_bytes() == earlier


def test_part_of_a_run_keeps_the_whole_of_it(cli):
    cli(*LONG)
    whole = OUT.read_bytes()
    assert interrupt_long_run().backup.kept_as.read_bytes() == whole


@pytest.mark.parametrize("content", [b"my notes", b"\xff\x00\xfe", b"format = 99\n[[standings]]"])
def test_a_file_that_is_not_standings_is_kept_for_good(cli, content):
    OUT.write_bytes(content)
    assert "other than standings, which is kept as standings.toml.bak." in cli(*RUN).err
    for seed in (2, 3):
        assert "kept as standings.toml.bak2." in cli(*RUN, "--seed", seed).err
    assert BAK.read_bytes() == content


def test_an_empty_file_is_not_kept(cli):
    OUT.touch()
    assert cli(*RUN).status == 0 and not BAK.exists()


def test_a_link_stays_a_link(cli):
    real = Path(shutil.copy(FIXTURES / "standings-1.toml", "real.toml"))
    OUT.symlink_to(real)
    assert "real.toml.bak." in cli(*RUN).err and OUT.is_symlink() and "threshold" in real.read_text()
    assert Path("real.toml.bak").read_bytes() == (FIXTURES / "standings-1.toml").read_bytes()


def test_a_failed_write_leaves_the_earlier_standings_in_place(cli, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli(*RUN)
    earlier = OUT.read_bytes()
    monkeypatch.setattr(standings, "write_atomically", full_disk)
    result = cli(*RUN, "--seed", 2)
    assert result.status == 1 and "no space" in result.err and "kept" not in result.err
    assert OUT.read_bytes() == earlier
