"""Results on stdout, and progress on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

import click

from dragonwood_tui.support.text import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

    from dragonwood_tui.support.files.replacing import OutputFile
    from tournaments.reports.model import Report

_LINE_SECONDS = 10
_BAR_SECONDS = 0.25


def show(renderable: "RenderableType", *, ascii_only: bool = False) -> None:
    """Print a Rich renderable on stdout, in ASCII if that is asked for or the locale needs it."""
    from rich.console import Console

    from dragonwood_tui.support.glyphs import locale_is_utf8, to_ascii

    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = 200  # a pipe has no edge at which to cut names
    with console.capture() as capture:
        console.print(renderable)
    text = "".join(line.rstrip(" ") + "\n" for line in capture.get().splitlines())
    sys.stdout.write(to_ascii(text) if ascii_only or not locale_is_utf8() else text)


def show_report(report: "Report", form: str = "text", *, ascii_only: bool = False) -> None:
    """Print a report as "text" for a terminal, as "html" or as "markdown"."""
    if form == "text":
        from tournaments.reports.terminal import for_terminal

        show(for_terminal(report), ascii_only=ascii_only)
    else:
        from tournaments.reports.publishing import as_html, as_markdown

        show_file((as_html if form == "html" else as_markdown)(report.for_others()))


def show_file(text: str) -> None:
    """Print text in UTF-8 whatever the locale, since it is meant to be pasted or redirected into a file."""
    click.echo(text.encode("utf-8", "replace"), nl=False)


def say(line: str) -> None:
    """Print one line on stdout."""
    click.echo(printable(line))


def note(message: str) -> None:
    """Print one line on stderr."""
    print(printable(message), file=sys.stderr)


@contextmanager
def writing(file: "OutputFile") -> Iterator["OutputFile"]:
    """Claim a result's file, and say at the end, however the block ends, what was set aside."""
    try:
        with file:
            yield file
    finally:
        if file.note:
            note(file.note)


@contextmanager
def progress(what: str, total: int | None, done: int = 0) -> Iterator[Callable[[int], None]]:
    """Show progress on stderr, and yield a function that adds to the count.

    A terminal gets a bar, and a log gets a line now and then.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console, columns = Console(stderr=True), (what, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # It is drawn only as games come in, so that it never overwrites a debugger's prompt.
    bar = Progress(*columns, console=console, transient=True, auto_refresh=False)
    task = bar.add_task(what, total=total, completed=done)
    pause = _BAR_SECONDS if console.is_interactive else _LINE_SECONDS
    due = time.monotonic() + pause

    def advance(more: int) -> None:
        nonlocal done, due
        done += more
        if time.monotonic() > due or (more and done == total):
            due = time.monotonic() + pause
            bar.update(task, completed=done, refresh=True)
            if not console.is_interactive:
                note(f"{what}: {done:,}" + (f" of {total:,} ({done / total:.0%})" if total else ""))

    with bar if console.is_interactive else nullcontext():
        yield advance
