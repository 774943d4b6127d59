"""Runs the host's `--notify` command, so that they can send word to a player who is offline."""

import asyncio
import json
import os
import shlex
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from contextvars import Context

from dragonwood_tui.ssh import log
from dragonwood_tui.support.errors import BadInput, cause
from dragonwood_tui.support.text import quoted

SECONDS = 10.0  # after which a run is killed
AT_ONCE = 4
PENDING = 100  # runs, begun or queued. Any more are dropped
_CLOSING_SECONDS = 2.0  # that a stopping server waits for those


def command_in(text: str) -> list[str]:
    """Split a command into words, as a shell would. Raises `BadInput` if its program cannot be found."""
    try:
        words = shlex.split(text.replace("\\", "\\\\") if sys.platform == "win32" else text)
    except ValueError as error:
        raise BadInput(f"--notify cannot be split into words: {str(error).lower()}.") from None
    program = shutil.which(os.path.expanduser(words[0])) if words else None  # noqa: PTH111
    if program is None:
        raise BadInput(f"--notify must begin with a program that can be run, and {quoted(text)} does not.")
    return [program, *words[1:]]


class Notifier:
    """Runs a command in the background, with no shell, for each set of facts. Failures are only logged."""

    def __init__(self, command: Sequence[str]) -> None:
        self.command = command
        self._runs: set[asyncio.Task[None]] = set()
        self._turns = asyncio.Semaphore(AT_ONCE)

    def send(self, facts: Mapping[str, object]) -> None:
        """Queue a run, which gets the facts as one line of JSON on stdin, and return at once."""
        if len(self._runs) >= PENDING:
            log.warning("--notify has %d runs pending, so one more was dropped.", PENDING)
            return
        # The caller's context holds the app of the guest who moved, which the run may outlive.
        run = asyncio.create_task(self._run(f"{json.dumps(facts)}\n".encode()), context=Context())
        self._runs.add(run)
        run.add_done_callback(self._runs.discard)

    async def _run(self, line: bytes) -> None:
        async with self._turns:
            try:
                if status := await self._exit_status(line):
                    log.warning("--notify failed, with exit status %d.", status)
            except TimeoutError:
                log.warning("--notify took more than %g s, and was killed.", SECONDS)
            except OSError as error:
                log.warning("--notify could not be run: %s.", cause(error))

    async def _exit_status(self, line: bytes) -> int | None:
        """Run the command once. If it is cut short, kill whatever it started too."""
        process = await asyncio.create_subprocess_exec(
            *self.command,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            await asyncio.wait_for(process.communicate(line), SECONDS)
        finally:
            if process.returncode is None:
                with suppress(OSError):
                    if sys.platform == "win32":
                        process.kill()
                    else:
                        os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
        return process.returncode

    async def close(self) -> None:
        """Give the pending runs a moment to finish, and then stop them."""
        if self._runs:
            _, late = await asyncio.wait(self._runs, timeout=_CLOSING_SECONDS)
            for run in late:
                run.cancel()
            await asyncio.gather(*late, return_exceptions=True)
