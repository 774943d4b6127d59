"""Starts the right front end for this terminal, and tidies up however it ends."""

import asyncio
import os
import sys
import tempfile
import traceback
from collections.abc import Awaitable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from dragonwood_tui.play.account import Account
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.glyphs import locale_is_utf8, to_ascii
from dragonwood_tui.support.text import printable, shell_words
from saves.format import dumps
from saves.record import Record


def launch(account: Account, opening: Table | Record | None, *, at: int = 0) -> None:
    """Open a table, the replay of a record, or the menu. A replay starts before the move at index `at`."""
    if not locale_is_utf8():
        account.ui = msgspec.structs.replace(account.ui, ascii=True)
    with closing(account.analyst):
        has_screen = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
        if account.ui.plain or not has_screen:
            _run_line_by_line(account, opening, at)
        else:
            _run_full_screen(account, opening, at)


async def _analysing(account: Account, opening: Table | Record | None, play: Awaitable[object]) -> None:
    """Play, while the moves are graded in the background."""
    if sys.stdin.isatty():  # a script leaves no time between its moves
        account.analyst.work_ahead()
        if isinstance(opening, Table):
            account.analyst.watch(opening)
    await play


def _run_line_by_line(account: Account, opening: Table | Record | None, at: int) -> None:
    from dragonwood_tui.ui.plain.app import PlainApp
    from dragonwood_tui.ui.plain.dialogue import Dialogue, LocalConsole

    app = PlainApp(Dialogue(account, LocalConsole(), on_screen=sys.stdout.isatty()))
    try:
        with asyncio.Runner() as runner:  # its own `run` would put off Ctrl-C until the line was finished
            runner.get_loop().run_until_complete(_analysing(account, opening, app.run(opening, at=at)))
    finally:
        _close_table(account, app.controller.table if app.controller else None)


def _run_full_screen(account: Account, opening: Table | Record | None, at: int) -> None:
    """Run the Textual app. If it crashes, write the traceback to a file and raise a `Problem`."""
    from dragonwood_tui.ui.terminal.internals import crash_of
    from dragonwood_tui.ui.tui.app import DragonwoodApp

    if sys.platform == "win32":
        from dragonwood_tui.ui.terminal.windows import WindowsTerminal as LocalTerminal
    else:
        from dragonwood_tui.ui.terminal.posix import PosixTerminal as LocalTerminal

    terminal = LocalTerminal()
    app = DragonwoodApp(account, opening, terminal, at=at)

    async def run() -> None:
        with terminal.attached(app.stop):
            await app.run_async(size=None if sys.platform == "win32" else terminal.size)

    try:
        asyncio.run(_analysing(account, opening, run()))
    finally:
        _close_table(account, app.table)
    if crash := crash_of(app):
        with (
            suppress(OSError),
            tempfile.NamedTemporaryFile("w", prefix="dragonwood-crash-", delete=False) as report,
        ):
            report.writelines(traceback.format_exception(getattr(crash, "error", crash)))
            raise Problem(f"Dragonwood crashed: {crash!r}. The details are in {report.name}")
        raise Problem(f"Dragonwood crashed: {crash!r}")
    if app.return_code:
        sys.exit(app.return_code)


def _close_table(account: Account, table: Table | None) -> None:
    """Close the table and print how to resume it. If it could not be saved, try a temporary folder."""
    if table is None:
        return
    table.close()
    if table.save_error:
        with suppress(OSError):
            rescue = Path(tempfile.mkdtemp(prefix="dragonwood-")) / table.file.path.name
            rescue.write_text(dumps(table.record), "utf-8")
            raise Problem(
                f"The game could not be saved ({table.save_error}), but there is a copy in {rescue}"
            )
        raise Problem(f"The game could not be saved: {table.save_error}.")
    if table.taken_over:
        with suppress(OSError):
            print("Another Dragonwood has taken this game over, and it goes on there.", flush=True)
    elif table.resumable and not (table.record.over or table.provisional):
        name = table.name if table.file.path.parent == account.store.folder else str(table.file.path)
        files = [word for typed in account.bot_files.values() for word in ("--bot", typed)]
        lines = [f"Saved. To go on: dragonwood resume {shell_words(name, *files)}"]
        if name != table.name:
            lines.append(f"To list it with your other games: dragonwood saves import {shell_words(name)}")
        text = "\n".join(map(printable, lines))
        with suppress(OSError):
            print(to_ascii(text) if account.ui.ascii else text, flush=True)
