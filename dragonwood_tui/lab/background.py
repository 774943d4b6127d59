"""Playing many games while the player watches the progress."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor, wait

from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.play.live_game import in_thread
from dragonwood_tui.support import compiling

STARTING = "Seating the bots."
UPDATE_SECONDS = 0.2  # the shortest time between updates


async def wait_for_compile(announce: Callable[[], object], stopped: Callable[[], bool]) -> None:
    """Wait for any compile in the background, so that the workers run compiled. `announce` it meanwhile."""
    while not COMPILED and compiling.is_compiling() and not stopped():
        announce()
        await asyncio.sleep(UPDATE_SECONDS)


async def run_with_updates(
    work: Callable[[], object], stop: Callable[[], object], update: Callable[[], Awaitable[object]]
) -> None:
    """Do the `work` in another thread, and `update` now and then. Raises whatever the work raises.

    If this is cancelled, it calls `stop` and still waits for the work to return.
    """
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        try:
            while not working.done():
                began = time.monotonic()
                await update()
                # Updating a large run is slow, so spend at most a fifth of the time on it.
                await in_thread(wait, [working], max(UPDATE_SECONDS, 4 * (time.monotonic() - began)))
        finally:
            stop()
    working.result()
