"""`dragonwood tournament scheduler` and `worker`, which run the dask of this installation."""

import math
import os
import subprocess
import sys

import click

from dragonwood_tui.cli import options, output
from dragonwood_tui.cli.options import command

_PASS_ON = {"ignore_unknown_options": True}
_NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")  # dask always serves HTTP somewhere


@command("dragonwood tournament scheduler --host 10.0.0.1", context_settings=_PASS_ON)
@click.option("--host", default="127.0.0.1", help="The address to listen on.  [default: 127.0.0.1]")
@options.count("--port", "The port to listen on.", least=0, most=65535, default=8786)
@click.argument("more", nargs=-1, type=click.UNPROCESSED, metavar="[DASK OPTIONS]")
def scheduler(host: str, port: int, more: tuple[str, ...]) -> int:
    """Run the scheduler of a cluster, for --cluster.

    It admits only those who have its key file, which it makes the first time.
    """
    from tournaments.playing.cluster_key import has_own_tls, made_key

    secured: list[str] = []
    if not (has_own_tls() or _given(more, "--tls-", "--protocol")):
        key = made_key()
        secured = ["--protocol", "tls", "--tls-ca-file", str(key), "--tls-cert", str(key)]
        output.note(f"Other machines need a copy of {key}. Whoever has it can run code on the workers.")
    return _dask("scheduler", "--host", host, "--port", str(port), *secured, *_NO_DASHBOARD, *more)


@command("dragonwood tournament worker tls://10.0.0.1:8786", context_settings=_PASS_ON)
@click.argument("address")
@options.jobs
@click.argument("more", nargs=-1, type=click.UNPROCESSED, metavar="[DASK OPTIONS]")
def worker(address: str, jobs: int | None, more: tuple[str, ...]) -> int:
    """Lend this machine's cores to a cluster."""
    from dragonwood_tui.support.processes.machine import cores
    from tournaments.playing.cluster import wait_for_scheduler
    from tournaments.playing.cluster_key import has_own_tls

    own_tls = has_own_tls() or _given(more, "--tls-")
    route = wait_for_scheduler(address, math.inf, output.note, own_tls=own_tls)
    flags = ["--nworkers", str(jobs or cores()), "--nthreads", "1", *_NO_DASHBOARD]
    if route.key:
        flags += ["--tls-ca-file", str(route.key), "--tls-cert", str(route.key)]
    elif not own_tls:
        output.note("This scheduler has no key, so whoever can reach it or this worker can run code here.")
    if route.own_host and not _given(more, "--host", "--interface", "--listen-address"):
        flags += ["--host", f"[{route.own_host}]" if ":" in route.own_host else route.own_host]
    return _dask("worker", route.address, *flags, *more)


def _given(dask_options: tuple[str, ...], *starts: str) -> bool:
    return any(option.startswith(starts) for option in dask_options)


def _dask(*arguments: str) -> int:
    """Hand over to dask's own command line. On Windows, wait for it and return its status."""
    from dragonwood_tui.support.processes.machine import one_blas_thread

    one_blas_thread()
    if "--dashboard" not in arguments:  # its web pages ask for no key, and one of them is a proxy
        os.environ.setdefault(f"DASK_DISTRIBUTED__{arguments[0].upper()}__HTTP__ROUTES", "[]")
    command = [sys.executable, "-P", "-m", "dask", *arguments]
    if sys.platform != "win32":
        os.execv(sys.executable, command)
    return subprocess.call(command)


COMMANDS = [scheduler, worker]
