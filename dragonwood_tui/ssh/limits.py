"""How much of a server its guests may use, within the system's limit on open files."""

from dataclasses import dataclass, replace

from dragonwood_tui.ssh import log
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.processes.machine import allow_open_files, cores

PORT = 2222
SPARE_CONNECTIONS = 16  # accepted past the limit, only so that they can be told that the server is full
_OWN = 64  # the process's own files, the listed finished tables' locks, and files being read or written


@dataclass(frozen=True)
class Limits:
    """The server's limits. `dragonwood serve` has flags for the first three."""

    connections: int = 64
    idle_seconds: float = 1800
    away_seconds: float = 30  # before the others may let a bot stand in
    login_seconds: float = 120  # and as long again to type an invitation's code
    tables_per_person: int = 5  # unfinished ones
    tables: int = 200
    saves_per_person: int = 100
    people: int = 5000  # past this, only an invitation adds one
    people_per_key: int = 10  # likewise
    invitations: int = 500  # open ones
    name_length: int = 32
    columns: int = 400
    lines: int = 150
    presses_per_second: int = 100
    presses_at_once: int = 500
    talk_length: int = 200
    talk_burst: int = 5  # messages at once
    talk_seconds: float = 2.0  # between messages, once the burst is used up
    keys_per_login: int = 40  # keys offered; a key counts again when the client signs with it
    codes_per_login: int = 3
    wrong_codes: int = 10  # from one address, within `wrong_code_seconds`
    wrong_code_seconds: float = 600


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
