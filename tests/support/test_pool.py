"""The pool of workers: where it can start, and that it leaves nothing behind."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from pathlib import Path

import psutil
import pytest

from dragonwood_tui.support.processes.machine import cores
from dragonwood_tui.support.processes.pool import Pool
from tests.harness.patching import calling
from tests.harness.systems import not_on_windows
from tests.harness.terminal import DRAGONWOOD
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings, wait_until

UNGUARDED_SCRIPT = """
import os, sys
folder = sys.path.pop(0)
from tournaments.playing.workers import Workers
from contextlib import closing
import loky
sys.path.insert(0, folder)
with closing(Workers(2)) as workers:
    print(workers.result(workers.submit(os.getenv, "PYTHONSAFEPATH")), os.getenv("PYTHONSAFEPATH"))
"""


def has_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("how", [["script.py"], ["-"]], ids=["script", "no file, as in a notebook"])
def test_it_starts_without_a_main_guard_beside_files_that_hide_modules(how, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    for name in ("select.py", "ai.py"):
        Path(name).write_text(f"raise SystemExit('imported the {name} of the user')")
    Path("script.py").write_text(UNGUARDED_SCRIPT)
    done = subprocess.run([sys.executable, *how], input=UNGUARDED_SCRIPT, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("None None\n", "")


def leave_a_pool_behind():
    pool = Pool(1)
    pool.submit(os.getpid).result()
    os._exit(0)


def test_nothing_is_printed_about_a_pool_that_was_not_tidied_up():
    """That happens after a kill, and now and then as a program ends, while a thread of loky's is tidying."""
    done = subprocess.run(calling(leave_a_pool_behind), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def start_a_sleeper():
    print(subprocess.Popen(calling(time.sleep, 999), stdout=subprocess.DEVNULL).pid)


def test_stop_ends_busy_workers_and_what_they_detached_with_large_tasks_waiting():
    pool = Pool(1)
    worker = psutil.Process(pool.submit(os.getpid).result())
    detach = pool.submit(subprocess.check_output, calling(start_a_sleeper))
    detached = psutil.Process(int(detach.result()))
    tasks = [pool.submit(time.sleep, 999), *[pool.submit(len, bytes(1_000_000)) for _ in range(3)]]
    pool.shutdown()
    assert has_gone(worker) and has_gone(detached) and all(task.done() for task in tasks)


def test_a_worker_of_low_priority_has_the_lowest():
    pool = Pool(1, "low")
    niceness = psutil.Process(pool.submit(os.getpid).result()).nice()
    pool.shutdown(wait=False)
    assert niceness == (psutil.IDLE_PRIORITY_CLASS if sys.platform == "win32" else 19)


def test_a_killed_worker_breaks_the_pool():
    pool = Pool(1)
    worker = psutil.Process(pool.submit(os.getpid).result())
    task = pool.submit(time.sleep, 999)
    worker.kill()
    with pytest.raises(BrokenExecutor):
        task.result()
    pool.shutdown()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows gives handles to a worker that has started")
def test_a_worker_killed_before_it_has_its_handles_gives_the_usual_line(cli, monkeypatch):
    from loky.backend import popen_loky_win32 as starting

    def kill_first(worker, go_on=starting.set_spawning_popen):
        if worker:
            psutil.Process(worker.pid).kill()
            worker.wait()
        go_on(worker)

    monkeypatch.setattr(starting, "set_spawning_popen", kill_first)
    result = cli("tournament", "match", "tuned", "eager", "--games", 40, "--jobs", 2)
    result.refused("A worker process was killed, or crashed.", status=1)


def send_half_a_result(then):
    """In a worker, begin a large result, and be signalled before the rest of it is sent."""
    frame = sys._getframe()
    while "result_queue" not in frame.f_locals:
        frame = frame.f_back
    results = frame.f_locals["result_queue"]
    with results._wlock:
        os.write(results._writer.fileno(), (1_000_000).to_bytes(4, "big") + bytes(200_000))
        os.kill(os.getpid(), then)


@not_on_windows("needs SIGKILL, and a pipe with a file descriptor")
def test_a_worker_killed_in_the_middle_of_a_result_breaks_the_pool():
    pool = Pool(2)
    with pytest.raises(BrokenExecutor):
        pool.submit(send_half_a_result, signal.SIGKILL).result(60)
    pool.shutdown()


@not_on_windows("needs SIGSTOP")
def test_stop_ends_a_worker_that_is_frozen_in_the_middle_of_a_result(monkeypatch):
    monkeypatch.setattr("dragonwood_tui.support.processes.pool._EXIT_SECONDS", 0.1)
    pool = Pool(1)
    worker = psutil.Process(pool.submit(os.getpid).result())
    task = pool.submit(send_half_a_result, signal.SIGSTOP)
    wait_until(lambda: worker.status() == psutil.STATUS_STOPPED)
    pool.shutdown()
    assert has_gone(worker) and task.done()


def test_a_tournament_has_two_jobs_beside_a_select_py():
    Path("select.py").write_text("raise SystemExit('imported the select.py of the user')")
    write_bot("mine.py")
    match = ["tournament", "match", "mine.py", "eager", "--games", "4", "--jobs", "2"]
    subprocess.run([*DRAGONWOOD, *match], check=True)
    assert "faults" not in standings()


def keep_a_worker_busy():
    pool = Pool(1)
    print(pool.submit(os.getpid).result(), flush=True)
    pool.submit(time.sleep, 999).result()


def test_a_worker_leaves_when_its_parent_is_killed():
    command = calling(keep_a_worker_busy)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        assert parent.stdout.read() == b""  # the worker holds this pipe open for as long as it lives


def test_the_count_of_cores_is_lokys(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert cores() == 1
