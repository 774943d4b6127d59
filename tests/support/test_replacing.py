"""What becomes of the file that a result replaces."""

import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files import replacing
from dragonwood_tui.support.files.replacing import CannotWrite, OutputFile
from tests.harness.systems import not_on_windows
from tests.rigging import FIXTURES

OUT, EARLIER = Path("out.toml"), Path("out.toml.earlier")


def write(*texts, path=OUT, **options):
    with OutputFile(path, **options) as out:
        for text in texts:
            out.write(text)
    return out


def test_every_earlier_result_is_kept_under_a_name_of_its_own():
    notes = [write(text).note for text in ("one", "two", b"\xff\x00", "four")]
    kept = sorted(EARLIER.iterdir())
    assert [path.read_bytes() for path in kept] == [b"one", b"two", b"\xff\x00"] and OUT.read_text() == "four"
    assert notes == ["", *(f"What out.toml held before is kept as {path}." for path in kept)]


def test_nothing_is_kept_of_an_empty_file_the_same_result_or_a_runs_own_checkpoints():
    OUT.touch()
    write("half", "whole")
    write("half", "whole")
    assert not write("WHOLE", same=lambda kept: kept.read_text().upper() == "WHOLE").note
    assert [path.name for path in Path().iterdir() if "out" in path.name] == ["out.toml"]


def test_what_someone_else_wrote_between_two_checkpoints_is_kept():
    with OutputFile(OUT) as out:
        out.write("half")
        OUT.write_text("theirs")
        out.write("whole")
    assert out.kept_as.read_text() == "theirs"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.toml", (FIXTURES / "save-3.toml").read_bytes(), "a Dragonwood save"),
        ("a.toml", b"cut short\r\n[History]\r\nmoves = [", "a Dragonwood save"),
        ("a.toml", (FIXTURES / "kept-bots-2.toml").read_bytes(), "a file of bots"),
        ("a.toml", (FIXTURES / "people-1.toml").read_bytes(), "file of people"),
        ("a.toml", "[Bots.mine]\r\nrisk = 1".encode("utf-16"), "a config"),
        ("Config.toml", b"", "a config"),
        ("a.toml", b'\xef\xbb\xbfrules = [{ never = "dragon" }]', "a bot's source"),
        ("a.PY", b"", "a bot's source"),
        ("used/odds.txt", b"0.5", "a bot's source"),
        ("a.toml", b"format = 99\n[[standings]]", "newer Dragonwood"),
        ("a.toml", b"format = 2\n[experiment]", "newer Dragonwood"),
    ],
    ids=range(11),
)
def test_what_must_stay_is_refused(name, content, reason):
    Path("used").mkdir()
    Path(name).write_bytes(content)
    with pytest.raises(CannotWrite, match=reason):
        write("new", path=Path(name), inputs=[None, Path("used")])
    assert Path(name).read_bytes() == content


@pytest.mark.parametrize("name", ["standings-1.toml", "standings-3.toml", "experiment-cards-1.toml"])
def test_any_older_result_may_be_replaced(name):
    shutil.copyfile(FIXTURES / name, OUT)
    assert write("new").kept_as.read_bytes() == (FIXTURES / name).read_bytes()


@not_on_windows("needs permissions and a symbolic link")
def test_permissions_stay_and_a_link_stays_a_link():
    real = Path("real.toml")
    real.write_text("private")
    real.chmod(0o640)
    OUT.symlink_to(real)
    kept = write("new").kept_as
    assert OUT.is_symlink() and real.read_text() == "new" and kept.parent.name == "real.toml.earlier"
    assert {stat.S_IMODE(path.stat().st_mode) for path in (real, kept)} == {0o640}


@pytest.mark.parametrize("failing", ["write_atomically", "sync"])
def test_a_full_disk_leaves_the_file_as_it_was(monkeypatch, failing):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    OUT.write_text("old")
    monkeypatch.setattr(replacing, failing, full_disk)
    with pytest.raises(Problem, match=r"^Cannot write out.toml: no space left on device\.$"):
        write("new")
    assert OUT.read_text() == "old" and not list(EARLIER.glob("*"))


def test_a_second_writer_is_refused():
    with OutputFile(OUT), pytest.raises(CannotWrite, match="another run is writing it"):
        write("second")
