"""The `dragonwood` program with parts replaced, for tests that run a server in another process.

`hosting.rigged` runs this file with two arguments of JSON before the program's own: the names of the
functions below to call first, and the limits to change.
"""

import gc
import itertools
import json
import signal
import sys
from functools import partial

import saves.record
from dragonwood_tui.cli import main, serve
from dragonwood_tui.play.table import typeahead
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import import_extra

import_extra("asyncssh", "ssh")

from dragonwood_tui.ssh import server  # noqa: E402
from dragonwood_tui.ssh.session import ChannelTerminal, GuestSession  # noqa: E402
from dragonwood_tui.ssh.views.guest_app import GuestApp  # noqa: E402


def replace(owner: object, name: str, value: object) -> None:
    """Set an attribute, and fail if it does not exist, so that a rename cannot leave a rig doing nothing."""
    getattr(owner, name)
    setattr(owner, name, value)


def fixed_seeds() -> None:
    """Deal the same games on every run."""
    replace(saves.record, "fresh_seed", itertools.count(987654321012).__next__)


def no_typeahead_guard() -> None:
    """Accept Enter sooner than a person could press it."""
    replace(typeahead, "GUARD_SECONDS", 0)


def sorting_crashes() -> None:
    """Make the command that sorts a hand raise ZeroDivisionError."""
    replace(Controller, "_sort", lambda self: 1 / 0)


def two_addresses() -> None:
    """Resolve --host to two loopback addresses."""
    replace(server, "_resolve", lambda host: ["127.0.0.1", "127.0.0.2"])


def echo_lines() -> None:
    """Replace the line-by-line game with one that repeats each line."""

    async def echo(session: GuestSession, account: object) -> None:
        session.lines.prompt()
        while (line := await session.lines.read()) is not None:
            session.lines.say(f"You said [{line}]")
            session.lines.prompt()

    replace(GuestSession, "_play_by_line", echo)


def log_unsent_bytes() -> None:
    """Before each frame, log how much output is still waiting for the guest to read it."""
    ready = ChannelTerminal.ready

    def log_and_ask(terminal: ChannelTerminal) -> bool:
        print("unsent:", terminal.channel.get_write_buffer_size(), file=sys.stderr)
        return ready(terminal)

    replace(ChannelTerminal, "ready", log_and_ask)


def count_apps_on_signal() -> None:
    """On SIGUSR1, log how many guests' apps are in memory."""

    def count(*_: object) -> None:
        gc.collect()
        print(f"apps: {sum(type(each) is GuestApp for each in gc.get_objects())}", file=sys.stderr)

    signal.signal(signal.SIGUSR1, count)


if __name__ == "__main__":
    rigs, limits = json.loads(sys.argv.pop(1)), json.loads(sys.argv.pop(1))
    for rig in rigs:
        globals()[rig]()
    replace(serve, "Limits", partial(Limits, **limits))
    main()
