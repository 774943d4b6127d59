"""Locks, on a file system that has them and on those that have none."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

from dragonwood_tui.support.files.locks import Lock
from tests.harness.patching import calling

if sys.platform == "win32":
    REFUSALS = []
else:
    import fcntl

    REFUSALS = [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP]


def refusing(number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    return refuse


def hold_a_lock(refusal):
    if refusal:
        fcntl.flock = refusing(refusal)
    with Lock(Path(".a.lock")):
        print(flush=True)
        input()


@pytest.fixture(params=[0, *REFUSALS])
def refusal(request, monkeypatch):
    if request.param:
        monkeypatch.setattr(fcntl, "flock", refusing(request.param))
    return request.param


def test_a_lock_keeps_others_out_until_its_holder_is_killed(refusal):
    command = calling(hold_a_lock, refusal)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline()
        with pytest.raises(filelock.Timeout):
            Lock(Path(".a.lock")).acquire()
        holder.kill()
    for _ in range(2):
        with Lock(Path(".a.lock")):
            assert 1 <= len(list(Path().glob("*.lock"))) <= 2


def test_games_are_saved_without_a_litter_of_locks(refusal, cli):
    for _ in range(2):
        assert (
            cli(
                "play", "--seat", "Ann", "--seat", "bot:eager", "--seed", 5, "--first", 1, typed="r\n\n"
            ).status
            == 0
        )
    folder = Path(os.environ["DRAGONWOOD_SAVES"])
    assert len(list(folder.glob("*.toml"))) == 2 and len(list(folder.glob("*.lock"))) <= 3
