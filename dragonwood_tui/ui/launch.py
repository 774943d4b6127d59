"""Starts the right front end for this terminal, and tidies up however it ends."""

import asyncio
import os
import shlex
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

import msgspec

from dragonwood_tui.errors import Problem
from dragonwood_tui.glyphs import locale_is_utf8, to_ascii
from dragonwood_tui.home import Home
from dragonwood_tui.table import Table
from dragonwood_tui.text import printable
from saves.format import dumps
from saves.record import Record


def launch(home: Home, opening: Table | Record | None) -> None:
    """Open a table, the replay of a record, or the menu."""
    if not locale_is_utf8():
        home.ui = msgspec.structs.replace(home.ui, ascii=True)
    if home.ui.plain or os.environ.get("TERM") == "dumb" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        from dragonwood_tui.ui.plain import Plain

        plain = Plain(home)
        try:
            plain.run(opening)
        finally:
            _put_away(home, plain.table)
    else:
        _full_screen(home, opening)


def _full_screen(home: Home, opening: Table | Record | None) -> None:
    from dragonwood_tui.ui.app import DragonwoodApp
    from dragonwood_tui.ui.terminal.internals import crash_of
    from dragonwood_tui.ui.terminal.local import LocalLink

    link = LocalLink()
    app = DragonwoodApp(home, opening, link)

    async def run() -> None:
        with link.attached(app.stop):
            await app.run_async(size=None if sys.platform == "win32" else link.size)

    try:
        asyncio.run(run())
    finally:
        _put_away(home, app.table)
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


def _put_away(home: Home, table: Table | None) -> None:
    if table is None:
        return
    table.close()
    if table.save_error:
        with suppress(OSError):
            rescue = Path(tempfile.mkdtemp(prefix="dragonwood-")) / table.slot.path.name
            rescue.write_text(dumps(table.record), "utf-8")
            raise Problem(
                f"The game could not be saved ({table.save_error}), but there is a copy in {rescue}"
            )
        raise Problem(f"The game could not be saved: {table.save_error}.")
    if not table.game.over:
        name = table.name if table.slot.path.parent == home.store.folder else str(table.slot.path)
        text = printable(f"Saved. To go on: dragonwood resume {shlex.quote(name)}")
        with suppress(OSError):
            print(to_ascii(text) if home.ui.ascii else text, flush=True)
