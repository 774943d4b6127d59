"""Workers on a dask cluster, which may come and go."""

import logging
import platform
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from types import ModuleType
from typing import Any

from dragonwood_tui.support.errors import BadInput, Problem, cause, import_extra
from dragonwood_tui.support.text import plural
from dragonwood_tui.support.version import build_id
from tournaments.playing import seating
from tournaments.playing.cluster_key import CONNECT_SECONDS, Route, has_own_tls, route_to
from tournaments.playing.workers import Workers

LOST_SECONDS = 30  # how long a run that has lost every worker waits for one to join
_POLL_SECONDS = 0.5
_ADVICE = "Install the same everywhere."

Say = Callable[[str], None]


@contextmanager
def workers_at(address: str | None, jobs: int, say: Say, *, background: bool = False) -> Iterator[Workers]:
    """Use the workers of the cluster at `address`, or with no address this machine's.

    `say` is told when a cluster's workers come and go, and why this machine's run interpreted if they do.
    """
    with _cluster(address, say) if address else closing(Workers(jobs, background=background)) as workers:
        if workers.why_interpreted and not address:
            say(f"This runs interpreted, and so much more slowly: {workers.why_interpreted}.")
        yield workers


class _Cluster(Workers):
    """The workers of a dask scheduler. Making one waits until there is a worker."""

    batch_seconds = 0.5

    def __init__(self, client: Any, address: str, say: Say) -> None:
        super().__init__()
        self.executor, self.size, self.depth, self.console = client.get_executor(pure=False), 0, 3, "print"
        self.client = client
        self.address = address
        self.say = say
        self.checked: set[str] = set()
        self.polled = self.last_seen = time.monotonic()
        while not self._poll():
            if time.monotonic() - self.last_seen > CONNECT_SECONDS:
                raise Problem(
                    f"The cluster has no workers. Start one: dragonwood tournament worker {address}"
                )
            time.sleep(0.1)

    def count(self) -> int:
        """Return how many workers there are now, at least 1. Raises `Problem` if all are gone for long."""
        if not self.size or time.monotonic() - self.polled > _POLL_SECONDS:
            before = self.size
            if self._poll() > before:
                self.say(f"The cluster now has {plural(self.size, 'worker')}.")
            elif before and not self.size:
                self.say(f"Every worker was lost. Waiting {LOST_SECONDS} s for one to join {self.address}.")
            if self.size or before:
                self.last_seen = time.monotonic()
            elif time.monotonic() - self.last_seen > LOST_SECONDS:
                raise Problem("The cluster has no workers left.")
        return max(1, self.size)

    def _poll(self) -> int:
        """Ask the scheduler for its workers, check any new ones, and return their number."""
        try:
            threads = self.client.sync(self.client.scheduler.ncores, callback_timeout=CONNECT_SECONDS)
            if threads.keys() - self.checked or not self.checked:
                self._check_installations(threads.keys() - self.checked)
        except Problem:
            raise
        except Exception as error:
            raise Problem(f"The scheduler at {self.address} was lost, with {repr(error)[:200]}.") from error
        self.polled, self.size = time.monotonic(), sum(threads.values())
        return self.size

    def _check_installations(self, workers: set[str]) -> None:
        """Refuse a scheduler with another Python or dask, and a worker with that or another Dragonwood.

        Tasks name our functions and carry no code, so every worker needs the same installation.
        """
        reported = self.client.get_versions()
        _check_versions(f"The scheduler at {self.address}", reported["scheduler"])
        present = sorted(workers & reported["workers"].keys())
        for worker in present:
            _check_versions(f"The worker {worker}", reported["workers"][worker])
        builds = self.client.run(build_id, workers=present, on_error="return") if present else {}
        for worker, found in builds.items():
            if isinstance(found, OSError):  # it left meanwhile
                continue
            if found != build_id():
                has = f"Dragonwood {found}" if isinstance(found, str) else "no Dragonwood"
                raise Problem(f"The worker {worker} has {has}, and this is version {build_id()}. {_ADVICE}")
            self.checked.add(worker)

    def close(self) -> None:
        """End the users' bots that wait on the workers. If that fails, they time out later."""
        with suppress(Exception):
            workers = list(self.checked & self.client.nthreads().keys())
            self.client.run(seating.dismiss, workers=workers, on_error="ignore")


def _check_versions(who: str, versions: Any) -> None:
    """Raise `Problem` if the versions that dask reports for `who` are not this process's."""
    packages = versions.get("packages", {}) if isinstance(versions, dict) else {}
    python = ".".join(platform.python_version_tuple()[:2])
    if (theirs := ".".join(str(packages.get("python", python)).split(".")[:2])) != python:
        raise Problem(f"{who} has Python {theirs}, and this is Python {python}. {_ADVICE}")
    dask = import_extra("distributed", "cluster").__version__
    if (theirs := packages.get("distributed", dask)) != dask:
        raise Problem(f"{who} has dask {theirs}, and this is dask {dask}. {_ADVICE}")


def wait_for_scheduler(address: str, seconds: float, say: Say, *, own_tls: bool) -> Route:
    """Return the route to a scheduler, which may be starting still. After `seconds`, raise `Problem`."""
    deadline, waited = time.monotonic() + seconds, False
    while True:
        try:
            return route_to(address, own_tls=own_tls)
        except OSError as error:
            if time.monotonic() > deadline:
                raise Problem(f"Cannot reach a dask scheduler at {address}: {cause(error)}.") from error
        if not waited:
            say(f"Waiting for a scheduler at {address}.")
        waited = True
        time.sleep(_POLL_SECONDS)


def _connect(distributed: ModuleType, address: str) -> Any:
    """Return a dask client, or raise an error that says why there can be none."""
    route = wait_for_scheduler(address, CONNECT_SECONDS, lambda news: None, own_tls=has_own_tls())
    key = {"tls_ca_file": str(route.key), "tls_client_cert": str(route.key)} if route.key else {}
    security = distributed.Security(**key)
    if route.address.startswith(("tls://", "wss://")):
        try:
            secured = security.get_connection_args("client")["ssl_context"]
        except (OSError, ValueError) as error:
            raise BadInput(f"--cluster {address}: dask's TLS settings do not work: {error}.") from error
        if secured is None:
            raise BadInput(
                f"--cluster {address} needs dask's TLS settings: distributed.comm.tls.ca-file, and "
                "client.cert and client.key beside it."
            )
    try:
        return distributed.Client(
            route.address, timeout=CONNECT_SECONDS, security=security, set_as_default=False
        )
    except OSError as error:
        raise Problem(f"Cannot reach a dask scheduler at {address}: {error}") from error
    except Exception as error:
        raise Problem(
            f"The scheduler at {address} does not understand dask {distributed.__version__}, so it may have "
            f"another version ({repr(error)[:200]}). {_ADVICE}"
        ) from error


@contextmanager
def _cluster(address: str, say: Say) -> Iterator[Workers]:
    distributed = import_extra("distributed", "cluster")
    warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
    with ExitStack() as stack:
        logging.disable()  # dask logs tracebacks, through many loggers, for errors that we report
        stack.callback(logging.disable, logging.NOTSET)
        client = _connect(distributed, address)
        try:
            cluster = _Cluster(client, address, say)
            yield cluster
            cluster.close()  # not after a failure, when the scheduler may be lost
        finally:
            with suppress(Exception):
                client.close(timeout=1)
