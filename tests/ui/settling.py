"""Has Textual's `Pilot` wait for just as long as the app has work to do.

Left alone, it sleeps for 20 ms at a time until the processor looks idle, three times for each key. That takes
most of a test's time, and on a busy machine an app that is merely starved looks idle too.
"""

import asyncio
import threading
import time

import textual.app
import textual.pilot

from dragonwood_tui.support import background

_THREAD_SECONDS = 0.25  # after which work in a thread counts as long, and the test must wait for its result
_BUSY_SECONDS = 2  # for an app that never rests, as when bots play on at once


def install():
    """Change every pilot in this process, including those that take snapshots."""
    textual.pilot.Pilot._wait_for_screen = _settle
    textual.pilot.wait_for_idle = textual.app.wait_for_idle = _no_wait


async def _no_wait(*_):
    pass


async def _settle(pilot):
    """Run the event loop until all messages are handled, the screen is drawn and brief threads have ended."""
    loop, began = asyncio.get_running_loop(), time.monotonic()
    while (waited := time.monotonic() - began) < _BUSY_SECONDS:
        await asyncio.sleep(0)
        thread = _working_thread()  # looked for first, since its last act is to wake the loop
        if loop._ready or _draw_early(pilot.app):
            continue
        if not thread or waited > _THREAD_SECONDS:
            return
        thread.join(0.01)


def _working_thread():
    """Return a thread that `in_thread` started, if any is still running."""
    for thread in threading.enumerate():
        if getattr(getattr(thread, "_target", None), "__module__", "") == background.__name__:
            return thread
    return None


def _draw_early(app):
    """Do any resizing, scrolling or drawing that waits for its timer, and return whether there was any."""
    if app._resize_timer:
        app._check_resize()
        return True
    if app.animator._animations:
        app.animator()
        return True
    due = [
        screen for screen in app.screen_stack if screen.is_running and screen._update_timer._active.is_set()
    ]
    for screen in due:
        with screen._context():
            screen._on_timer_update()
    return bool(due)
