"""`dragonwood tournament scheduler` and `worker`, which run the dask of this installation."""

import os
import subprocess
import sys

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.options import examples

_PASS_ON = {"ignore_unknown_options": True}
_NO_DASHBOARD = ("--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@click.command(context_settings=_PASS_ON, epilog=examples("dragonwood tournament scheduler --host 10.0.0.1"))
@click.option("--host", default="127.0.0.1", help="The address to listen on.  [default: 127.0.0.1]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8786,
    metavar="N",
    help="The port to listen on.  [default: 8786]",
)
@click.argument("more", nargs=-1, type=click.UNPROCESSED, metavar="[DASK OPTIONS]")
def scheduler(host: str, port: int, more: tuple[str, ...]) -> int:
    """Run the scheduler of a cluster, for --cluster."""
    return _dask("scheduler", "--host", host, "--port", str(port), *_NO_DASHBOARD, *more)


@click.command(context_settings=_PASS_ON, epilog=examples("dragonwood tournament worker tcp://10.0.0.1:8786"))
@click.argument("address")
@options.jobs
@click.argument("more", nargs=-1, type=click.UNPROCESSED, metavar="[DASK OPTIONS]")
def worker(address: str, jobs: int | None, more: tuple[str, ...]) -> int:
    """Lend this machine's cores to a cluster."""
    from dragonwood_tui.support.processes.machine import cores

    return _dask(
        "worker", address, "--nworkers", str(jobs or cores()), "--nthreads", "1", *_NO_DASHBOARD, *more
    )


def _dask(*arguments: str) -> int:
    """Hand over to dask's own command line. On Windows, wait for it and return its status."""
    from dragonwood_tui.support.errors import import_extra
    from dragonwood_tui.support.processes.machine import one_blas_thread

    one_blas_thread()
    import_extra("distributed", "cluster")
    command = [sys.executable, "-P", "-m", "dask", *arguments]
    if sys.platform != "win32":
        os.execv(sys.executable, command)
    return subprocess.call(command)


COMMANDS = [scheduler, worker]
