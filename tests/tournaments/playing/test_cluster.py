"""Real dask schedulers and workers, on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.ai.rules.helpers import HUNTER
from tests.harness.terminal import DRAGONWOOD
from tests.rigging import ROOT
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import LONG, standings, wait_until
from tournaments.playing import cluster
from tournaments.playing.cluster_key import key_path, made_key


@pytest.fixture
def start():
    """Start a `dragonwood tournament` command, which is killed after the test."""

    def start(*arguments, stderr=subprocess.DEVNULL, **more):
        command = [*DRAGONWOOD, "tournament", *map(str, arguments)]
        process = stack.enter_context(subprocess.Popen(command, stderr=stderr, **more))
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        yield start


@pytest.fixture
def own_cluster():
    """A dask cluster such as users run themselves, with no key and no workers yet. It is in this process."""
    from distributed import LocalCluster

    http = {"dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    workers = {"n_workers": 0, "threads_per_worker": 1, "processes": False}
    with LocalCluster(host="127.0.0.1", protocol="tcp://", **workers, **http) as local:
        yield local


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def worker_for(address):
    return "worker", address, "--jobs", 1, "--no-nanny"


def claiming(package, version):
    """Flags for a dask process that reports another version of a package."""
    return "--preload", str(Path(__file__).with_name("claim_version.py")), f"--claim={package}={version}"


def test_a_dask_cluster_with_no_key_and_no_config_plays_as_workers_come_and_go(
    cli, start, own_cluster, monkeypatch
):
    address, news = own_cluster.scheduler_address, []
    first = start(*worker_for(address))
    Path("elsewhere.toml").write_text(HUNTER + "\n[cards.Bats]\npoints = 20")
    match = ("tournament", "match", "hunter:sure=0.6", "tuned", "--games", 20, "--config", "elsewhere.toml")
    cli(*match, "--jobs", 1, "--out", "local.toml")
    made_key()  # as after running our own scheduler once
    cli(*match, "--cluster", address.replace("tcp", "tls")).refused("does not use TLS", status=1)
    wait_until(lambda: own_cluster.scheduler.workers)
    assert cli(*match, "--cluster", address).status == 0 and standings() == standings("local.toml")

    monkeypatch.setattr(cluster, "LOST_SECONDS", 0)
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0)
    with cluster.workers_at(address, 0, news.append) as workers:
        own_cluster.scale(1)
        wait_until(lambda: workers.count() == 2)
        wait_until(lambda: os.getpid() in map(workers.result, [workers.submit(os.getpid) for _ in range(6)]))
        first.kill()
        own_cluster.scale(0)
        with pytest.raises(cluster.Problem, match="no workers left"):
            wait_until(lambda: not workers.count())
    assert news[0] == "The cluster now has 2 workers." and "Every worker was lost" in news[-1]


def test_a_worker_of_another_python_or_dragonwood_is_refused(cli, start, own_cluster, tmp_path):
    address, other = own_cluster.scheduler_address, tmp_path / "other"
    shutil.copytree(ROOT / "dragonwood_tui", other / "dragonwood_tui", ignore=shutil.ignore_patterns("*.so"))
    version = other / "dragonwood_tui" / "support" / "version.py"
    version.write_text(version.read_text().replace('VERSION = "', 'VERSION = "99.'))
    start(*worker_for(address), env=os.environ | {"PYTHONPATH": str(other)})
    wait_until(lambda: own_cluster.scheduler.workers)
    cli(*LONG, "--cluster", address).refused("Dragonwood 99.", "Install the same", status=1)

    own_cluster.scale(1)
    wait_until(lambda: len(own_cluster.scheduler.workers) == 2 and own_cluster.workers)
    own_cluster.workers[0].handlers["versions"] = lambda packages: {"packages": {"python": "3.99.0.final.0"}}
    cli(*LONG, "--cluster", address).refused("The worker", "has Python 3.99", "Install the same", status=1)


def test_a_scheduler_of_another_version_gets_one_line(cli, start):
    port = free_port()
    start("scheduler", "--port", port, "--protocol", "tcp", *claiming("distributed", "2001.1.0"))
    address = cluster.wait_for_scheduler(f"tcp://127.0.0.1:{port}", 60, print, own_tls=False).address
    cli(*LONG, "--cluster", address).refused("scheduler", "has dask 2001.1.0", status=1)


def test_our_own_cluster_admits_only_holders_of_the_key_and_a_run_outlives_all_its_workers(cli, start):
    from distributed import Client, Security

    port = free_port()
    address, as_typed = f"tls://127.0.0.1:{port}", f"tcp://127.0.0.1:{port}"
    scheduler, worker = start("scheduler", "--port", port), start(*worker_for(as_typed))
    write_bot(
        "mine.py", "if os.path.exists('hold'): os.remove('hold'); time.sleep(99)\nreturn view.actions()[0]"
    )
    match = ("tournament", "match", "mine.py", "eager", "--games", 6, "--time-limit", 99)
    cli(*match, "--jobs", 1, "--out", "local.toml")
    wait_until(key_path().exists)
    key = Security(tls_ca_file=str(key_path()), tls_client_cert=str(key_path()))
    with Client(address, timeout=60, security=key, set_as_default=False) as client:
        wait_until(client.nthreads)
        (worker_address,) = client.nthreads()
    assert worker_address.startswith("tls://") and key_path().stat().st_mode & 0o077 == 0
    sockets = [each for one in (scheduler, worker) for each in psutil.Process(one.pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

    Path("hold").touch()
    run = start(*match[1:], "--cluster", as_typed, stderr=subprocess.PIPE, text=True)
    wait_until(lambda: not Path("hold").exists())
    worker.kill()
    assert any("Every worker was lost" in line for line in run.stderr)
    start(*worker_for(address))
    assert "now has 1 worker" in run.stderr.read() and run.wait() == 0
    assert standings() == standings("local.toml")

    match = ("tournament", "match", "tuned", "eager", "--cluster", as_typed)
    ours = key_path().rename("ours.pem")
    cli(*match).refused("has a key that this machine does not", str(key_path()), status=1)
    another = Security(tls_ca_file=str(ours), tls_client_cert=str(made_key()))
    cli("tournament", "worker", as_typed).refused("has a key that this machine does not", status=1)
    for where, security in ((as_typed, None), (address, another)):
        with pytest.raises(OSError):
            Client(where, timeout=0.5, security=security, set_as_default=False)
    key_path().write_text("not a key")
    cli(*match).refused("cannot be used as a cluster's key")
