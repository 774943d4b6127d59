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
from tests.tournaments.runs import LONG, standings, under_way, wait_until
from tournaments.playing import cluster
from tournaments.playing.cluster_key import key_path, made_key


class Loopback(ExitStack):
    def __init__(self):
        super().__init__()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address = f"tls://127.0.0.1:{self.port}"

    def start(self, *arguments, **more):
        command = [*DRAGONWOOD, "tournament", *map(str, arguments)]
        process = self.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, **more))
        self.callback(process.kill)
        return process

    def scheduler(self, *more):
        from distributed import Client, Security

        process = self.start("scheduler", "--port", self.port, *more)
        if "--protocol" in more:
            self.address, key = self.address.replace("tls", "tcp"), {}
        else:
            wait_until(key_path().exists)
            key = {"tls_ca_file": str(key_path()), "tls_client_cert": str(key_path())}
        client = Client(self.address, timeout=60, security=Security(**key), set_as_default=False)
        self.client = self.enter_context(client)
        return process

    def worker(self, *arguments, address=None, **more):
        before = set(self.client.nthreads())
        process = self.start("worker", address or self.address, "--jobs", 1, "--no-nanny", *arguments, **more)
        wait_until(lambda: set(self.client.nthreads()) - before)
        return process

    def lose(self, worker):
        count = len(self.client.nthreads())
        worker.kill()
        wait_until(lambda: len(self.client.nthreads()) < count)


@pytest.fixture
def loopback():
    with Loopback() as stack:
        yield stack


def claiming(package, version):
    """Flags for a dask process that reports another version of a package."""
    return "--preload", str(Path(__file__).with_name("claim_version.py")), f"--claim={package}={version}"


def test_a_run_outlives_all_its_workers_if_another_joins(cli, loopback):
    loopback.scheduler()
    first = loopback.worker()
    process = under_way(*LONG, "--cluster", loopback.address)
    loopback.lose(first)
    assert any("Every worker was lost" in line for line in process.stderr)
    loopback.worker()
    assert "now has 1 worker" in process.stderr.read() and process.wait() == 0
    cli(*LONG, "--jobs", 1, "--out", "local.toml")
    assert standings() == standings("local.toml")


def test_a_dask_cluster_with_no_key_and_no_config_plays_a_bot_with_rules_and_changed_cards(cli, loopback):
    Path("elsewhere.toml").write_text(HUNTER + "\n[cards.Bats]\npoints = 20")
    match = ("tournament", "match", "hunter:sure=0.6", "tuned", "--games", 20, "--config", "elsewhere.toml")
    loopback.scheduler("--protocol", "tcp")
    loopback.worker()
    made_key()  # as after running our own scheduler once
    assert cli(*match, "--cluster", loopback.address).status == 0
    cli(*match, "--cluster", loopback.address.replace("tcp", "tls")).refused("does not use TLS", status=1)
    cli(*match, "--jobs", 1, "--out", "local.toml")
    assert standings() == standings("local.toml")


def test_a_late_worker_gets_work_and_a_run_with_none_left_keeps_its_games(loopback, monkeypatch):
    monkeypatch.setattr(cluster, "LOST_SECONDS", 0.5)
    loopback.scheduler()
    first, news = loopback.worker(), []
    with cluster.workers_at(loopback.address, 0, news.append) as workers:
        second = loopback.worker()
        wait_until(lambda: workers.count() == 2)
        wait_until(lambda: second.pid in map(workers.result, [workers.submit(os.getpid) for _ in range(6)]))
        loopback.lose(first)
        loopback.lose(second)
        with pytest.raises(cluster.Problem, match="no workers left"):
            wait_until(lambda: not workers.count())
    assert news[0] == "The cluster now has 2 workers." and "Every worker was lost" in news[-1]


def test_a_worker_of_another_python_or_dragonwood_is_refused(cli, loopback, tmp_path):
    loopback.scheduler()
    stranger = loopback.worker(*claiming("python", "3.99.0.final.0"))
    cli(*LONG, "--cluster", loopback.address).refused("has Python 3.99", "Install the same", status=1)
    loopback.lose(stranger)
    other = tmp_path / "other"
    shutil.copytree(ROOT / "dragonwood_tui", other / "dragonwood_tui", ignore=shutil.ignore_patterns("*.so"))
    version = other / "dragonwood_tui" / "support" / "version.py"
    version.write_text(version.read_text().replace('VERSION = "', 'VERSION = "99.'))
    loopback.worker(env=os.environ | {"PYTHONPATH": str(other)})
    cli(*LONG, "--cluster", loopback.address).refused("Dragonwood 99.", "Install the same", status=1)


@pytest.mark.filterwarnings("ignore::distributed.versions.VersionMismatchWarning")
def test_a_scheduler_of_another_version_gets_one_line(cli, loopback):
    loopback.scheduler(*claiming("distributed", "2001.1.0"))
    cli(*LONG, "--cluster", loopback.address).refused("scheduler", "has dask 2001.1.0", status=1)


def test_by_default_it_listens_on_loopback_alone_and_only_to_holders_of_the_key(cli, loopback):
    from distributed import Client, Security

    as_typed = loopback.address.replace("tls", "tcp")
    processes = [loopback.scheduler(), loopback.worker(address=as_typed)]
    sockets = [each for process in processes for each in psutil.Process(process.pid).net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    (worker,) = loopback.client.nthreads()
    assert worker.startswith("tls://") and key_path().stat().st_mode & 0o077 == 0
    match = ("tournament", "match", "tuned", "eager", "--games", 4, "--cluster", as_typed)
    assert cli(*match).status == 0

    ours = key_path().rename("ours.pem")
    cli(*match).refused("has a key that this machine does not", str(key_path()), status=1)
    another = Security(tls_ca_file=str(ours), tls_client_cert=str(made_key()))
    cli("tournament", "worker", as_typed).refused("has a key that this machine does not", status=1)
    for address, security in ((as_typed, None), (loopback.address, another)):
        with pytest.raises(OSError):
            Client(address, timeout=0.5, security=security, set_as_default=False)
    key_path().write_text("not a key")
    cli(*match).refused("cannot be used as a cluster's key")
