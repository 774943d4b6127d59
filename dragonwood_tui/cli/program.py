"""The `dragonwood` program. A command imports what it needs only when it runs, so `--help` is quick."""

import io
import os
import sys
from pathlib import Path

import click

from dragonwood_tui.cli import experiments, games, options, output, serve, settings, tournament
from dragonwood_tui.cli.options import group
from dragonwood_tui.engine.build import WHY_INTERPRETED
from dragonwood_tui.support.errors import Problem, cause
from dragonwood_tui.support.processes.machine import one_blas_thread
from dragonwood_tui.support.version import VERSION

_BUILD = f"interpreted: {WHY_INTERPRETED}" if WHY_INTERPRETED else "compiled"


@group(
    "dragonwood",
    "dragonwood play --seat Ann --seat bot:tuned",
    "dragonwood tournament run",
    'eval "$(_DRAGONWOOD_COMPLETE=bash_source dragonwood)"   # completion; or zsh_source, fish_source',
    commands=[*games.COMMANDS, *settings.COMMANDS, tournament.tournament, *serve.COMMANDS, experiments.train],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(
    f"{VERSION} ({_BUILD})",
    message="dragonwood %(version)s",
    help="Show the version, and whether the build is compiled.",
)
@options.playing
def program() -> None:
    """Dragonwood, the card and dice game, and a bench for its AIs. With no command, opens the menu."""
    if click.get_current_context().invoked_subcommand is None:
        from dragonwood_tui.ui.launch import launch

        launch(options.account(), None)


def _run() -> int:
    """Run the command, report any error in one line, and return the exit status."""
    try:
        result = program.main(prog_name="dragonwood", standalone_mode=False)
        sys.stdout.flush()
        return result if isinstance(result, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        advice = f" See '{context.command_path} --help'." if context else ""
        return _fail(error.format_message() + advice, error.exit_code)
    except Problem as error:
        return _fail(str(error), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except BrokenPipeError:
        return 1
    except OSError as error:
        return _fail(f"{error.filename or 'Cannot write'}: {cause(error)}.", 1)


def _fail(message: str, status: int) -> int:
    output.note(f"Error: {message}")
    return status


def main() -> None:
    """Run `dragonwood` on `sys.argv`, and exit with its status."""
    one_blas_thread()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # closed by whoever started us
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        sys.exit(_run())
    except OSError:  # not even the error could be written
        sys.exit(1)
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # or Python would try again as it exits, and complain
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
