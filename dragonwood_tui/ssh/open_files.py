"""Fits the server's limits to the system's limit on open files."""

import logging
from dataclasses import replace

from dragonwood_tui.ssh.limits import SPARE_CONNECTIONS, Limits
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes.machine import allow_open_files, cores

log = logging.getLogger("dragonwood")
_OWN = 64  # the process's own files, the listed finished tables' locks, and files being read or written


def files_needed(limits: Limits) -> int:
    """Return how many open files a full server needs.

    A guest has a socket and a private game's lock, a table has a lock, and a worker has two pipes.
    """
    return _OWN + 2 * max(2, cores()) + SPARE_CONNECTIONS + 2 * limits.connections + limits.tables


def fit_open_files(limits: Limits) -> Limits:
    """Raise the limit on open files. If it is still too low, log that and return smaller limits."""
    allowed, fitted = allow_open_files(2 * files_needed(limits)), limits
    while files_needed(fitted) > allowed:
        if fitted.tables > max(1, fitted.connections // 2):
            fitted = replace(fitted, tables=fitted.tables - 1)
        elif fitted.connections > 2:
            fitted = replace(fitted, connections=fitted.connections - 1)
        else:
            raise Problem(f"The system allows only {allowed} open files. Raise that with ulimit -n.")
    if fitted != limits:
        log.warning(
            "The system allows only %d open files, so the limits are %d connections and %d tables. "
            "To have the full ones, raise its hard limit to %d.",
            *(allowed, fitted.connections, fitted.tables, files_needed(limits)),
        )
    return fitted
