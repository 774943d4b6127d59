"""Options that several commands share."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from dragonwood_tui.engine import build
from dragonwood_tui.support import version
from dragonwood_tui.support.errors import Problem

if TYPE_CHECKING:
    from dragonwood_tui.config.settings import Config

F = TypeVar("F", bound=Callable[..., Any])
SEED = click.IntRange(0, 2**63 - 1)
FILE = click.Path(path_type=Path, readable=False)  # our own readers explain what is wrong with a file


def examples(*lines: str) -> str:
    """Format command lines as the epilog of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """Combine several decorators into one, keeping their order."""

    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def inherited(name: str, value: Any) -> Any:
    """Return a flag's value, whether it was given after the command or before it."""
    return value if value is not None else click.get_current_context().find_root().params.get(name)


def settings(path: Path | None) -> "Config":
    """Load the config that `--config` names, before or after the command, or else the usual one."""
    from dragonwood_tui.config.settings import load_config

    return load_config(inherited("config", path))


def tournament_settings(config: Path | None, variants: tuple[str, ...], **flags: Any) -> "Config":
    """Get ready to play many games, and load the config with these flags in place of its `[tournament]`."""
    from tournaments.planning import with_options

    wait_for_compile()
    return with_options(settings(config), "The command line", variants=variants or None, **flags)


def wants_ascii(config: "Config", *, flag: bool | None) -> bool:
    """Whether `--ascii` or the config asks for ASCII only."""
    return bool(inherited("ascii", flag) or config.ui.ascii)


def names_in(*texts: str) -> list[str]:
    """Split comma-separated lists of names."""
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


def complete_bot(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """Complete a bot's name, for the shell."""
    from dragonwood_tui.config.settings import load_config

    try:
        return [name for name in load_config(context.params.get("config")).bots if name.startswith(typed)]
    except Problem:
        return []


def complete_save(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    """Complete a save's name, for the shell."""
    from saves.store import Store

    return [name for name in Store.default().names() if name.startswith(typed)]


def count(flag: str, help: str) -> Callable[[F], F]:
    """Return an option that takes a whole number, from 1 up."""
    return click.option(flag, type=click.IntRange(1), metavar="N", help=help)


bot_argument = partial(click.argument, shell_complete=complete_bot)
save_name = click.argument("name", shell_complete=complete_save)
config = click.option("--config", type=FILE, metavar="FILE", help="Read the settings from this file.")
variant = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="V",
    help="short_game, full_forest or dragon_spell; repeat it for more.",
)
jobs = click.option(
    "--jobs",
    type=click.IntRange(0, 256),
    metavar="N",
    help="How many processes to use; by default one for each core.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
ascii_only = click.option("--ascii", is_flag=True, default=None, help="Write only ASCII characters.")
display: Callable[[Any], Any] = together(
    click.option(
        "--speed",
        type=click.Choice(["slow", "normal", "fast", "instant"], case_sensitive=False),
        help="How fast the bots play.",
    ),
    click.option("--theme", type=click.Choice(["dark", "light"], case_sensitive=False), help="The colours."),
    click.option("--animation/--no-animation", default=None, help="Animate rolls, events and dragons."),
    ascii_only,
    click.option("--plain", is_flag=True, default=None, help="Play line by line, with no escape codes."),
)

# Of the commands that play bots against each other

players = click.option("--players", type=click.IntRange(2, 4), help="How many bots play in each game.")
form = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "html", "markdown"], case_sensitive=False),
    default="text",
    help="Print text for a terminal, one web page, or Markdown for a README.",
)
entries = click.option(
    "--entries",
    type=FILE,
    metavar="FOLDER",
    help="Enter every bot in this folder: *.py, *.toml, and subfolders with a bot.toml.",
)
conditions: Callable[[Any], Any] = together(
    click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same games."),
    click.option(
        "--time-limit",
        type=click.FloatRange(0.01, 3600),
        metavar="SECONDS",
        help="The time that a Python bot or a program has for one move.",
    ),
    click.option(
        "--game-time-limit",
        type=click.FloatRange(0, 86_400),
        metavar="SECONDS",
        help="The time that such a bot has for all its moves in a game.",
    ),
    variant,
    config,
)
work: Callable[[Any], Any] = together(
    jobs,
    click.option("--cluster", metavar="ADDRESS", help="Play on the workers of this dask scheduler."),
    conditions,
)


def wait_for_compile() -> None:
    """If a compile in the background would speed this command up, wait for it and start the command again."""
    if not build.COMPILED and version.is_compiling():
        click.echo(version.WAITING, err=True)
        while version.is_compiling():
            click.echo(".", nl=False, err=True)
            time.sleep(1)
        click.echo(" done.", err=True)
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
