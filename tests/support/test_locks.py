"""Locks, on a file system that has them and on those that have none."""

import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

from dragonwood_tui.support.files import locks
from dragonwood_tui.support.files.locks import Lock, sole_writer
from tests.harness.patching import calling
from tests.harness.systems import not_on_windows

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


def write_from_another_machine():
    fcntl.flock, socket.gethostname, locks.LEASE_SECONDS = refusing(errno.ENOLCK), lambda: "elsewhere", 1.0
    with sole_writer(Path("a.toml")):
        print(flush=True)
        input()


@not_on_windows("always has locks")
def test_with_no_locks_a_file_is_free_once_its_writer_on_another_machine_is_killed(monkeypatch):
    monkeypatch.setattr(fcntl, "flock", refusing(errno.ENOLCK))
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1.0)
    command = calling(write_from_another_machine)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.readline() and "elsewhere" in Path(".a.toml.writing.lease.lock").read_text()
        with pytest.raises(TimeoutError), sole_writer(Path("a.toml")):
            pass
        writer.kill()
    with sole_writer(Path("a.toml")):
        pass
    assert not list(Path().glob("*.lock"))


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
