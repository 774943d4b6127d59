"""Work that takes a moment, such as reading a large file or starting a user's bot."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from dragonwood_tui.support.errors import Problem
from dragonwood_tui.ui.tui.screens.base import BaseScreen
from dragonwood_tui.ui.tui.screens.dialogs import show_problem

T = TypeVar("T")


def wait_for(
    screen: BaseScreen[None],
    doing: str,
    work: Callable[[], Awaitable[T]],
    then: Callable[[T], object],
    failed: Callable[[str], object] | None = None,
) -> None:
    """Do `work` while the screen says what it is `doing`, and pass the result to `then`.

    A problem's message goes to `failed`, or else to a dialog. The keys still work meanwhile. Leaving the
    screen, or starting other work, drops the result.
    """

    async def wait() -> None:
        screen.show_flash(f"{doing}…")
        try:
            follow: Callable[[], object] = partial(then, await work())
        except (Problem, OSError) as problem:
            report = failed or partial(show_problem, screen.app, screen.account)
            follow = partial(report, screen.account.explain(problem))
        screen.show_flash("")
        if screen.is_active:
            follow()

    screen.run_worker(wait, group="waiting", exclusive=True)  # type: ignore[arg-type]
