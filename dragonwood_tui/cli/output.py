"""Results on stdout, and progress on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from rich.console import Console, RenderableType

from dragonwood_tui.support.glyphs import locale_is_utf8, to_ascii
from dragonwood_tui.support.text import printable

if TYPE_CHECKING:
    from dragonwood_tui.support.files.replacing import OutputFile
    from tournaments.reports.model import Report

_LINE_SECONDS = 10
_BAR_SECONDS = 0.25


def show(renderable: RenderableType, *, ascii_only: bool = False) -> None:
    """Print a Rich renderable on stdout, in ASCII if that is asked for or the locale needs it."""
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
    console = Console(stderr=True)
    if console.is_interactive:
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

        columns = (what, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
        # It is drawn only as games come in, so that it never overwrites a debugger's prompt.
        with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
            task, drawn = bar.add_task(what, total=total, completed=done), 0.0

            def draw(more: int) -> None:
                nonlocal drawn
                bar.advance(task, more)
                if time.monotonic() - drawn > _BAR_SECONDS:
                    drawn = time.monotonic()
                    bar.refresh()

            yield draw
        return
    due = time.monotonic() + _LINE_SECONDS

    def advance(more: int) -> None:
        nonlocal done, due
        done += more
        if time.monotonic() > due or (more and done == total):
            due = time.monotonic() + _LINE_SECONDS
            note(f"{what}: {done:,}" + (f" of {total:,} ({done / total:.0%})" if total else ""))

    yield advance
