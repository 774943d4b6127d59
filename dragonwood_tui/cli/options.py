"""Options that several commands share."""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from dragonwood_tui.engine import build
from dragonwood_tui.support import version
from dragonwood_tui.support.errors import Problem

if TYPE_CHECKING:
    from dragonwood_tui.config.settings import Config
    from dragonwood_tui.play.account import Account, UiOverrides

F = TypeVar("F", bound=Callable[..., Any])
FILE = click.Path(path_type=Path, readable=False)  # our own readers explain what is wrong with a file


def command(*examples: str, **settings: Any) -> Callable[[Callable[..., Any]], click.Command]:
    """Make a function into a command, whose help ends with these command lines."""
    return click.command(epilog="\b\nExamples:\n" + "\n".join(f"  {line}" for line in examples), **settings)


group = partial(command, cls=click.Group)


def together(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """Combine several decorators into one, keeping their order."""

    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def anywhere(flag: str, **settings: Any) -> Callable[[F], F]:
    """Return an option that may come before the command or after it. Its value goes to `given`."""

    def keep(context: click.Context, option: click.Parameter, value: object) -> None:
        values = context.ensure_object(dict)  # the program's, which its commands inherit
        if value is not None:
            values[option.name] = value

    return click.option(flag, default=None, callback=keep, expose_value=False, **settings)


def given() -> dict[str, Any]:
    """Return the values of whichever options of `anywhere` were given, by name."""
    return click.get_current_context().ensure_object(dict)


def settings() -> "Config":
    """Load the config that `--config` names, or else the usual one."""
    from dragonwood_tui.config.settings import load_config

    return load_config(given().get("config"))


def account(*, with_config: bool = True) -> "Account":
    """Load the player's settings and saves, with the display flags that were given.

    A command that needs only the saves does without the config, since a fault there must not stop it.
    """
    from dragonwood_tui.config.settings import Config
    from dragonwood_tui.play.account import Account
    from saves.store import Store

    display = {name: value for name, value in given().items() if name != "config"}
    return Account(settings() if with_config else Config(), Store.default(), cast("UiOverrides", display))


def tournament_settings(variants: tuple[str, ...], **flags: Any) -> "Config":
    """Get ready to play many games, and load the config with these flags in place of its `[tournament]`."""
    from tournaments.planning import with_options

    wait_for_compile()
    return with_options(settings(), "The command line", variants=variants or None, **flags)


def wants_ascii(config: "Config") -> bool:
    """Whether `--ascii` or the config asks for ASCII only."""
    return "ascii" in given() or config.ui.ascii


def names_in(*texts: str) -> list[str]:
    """Split comma-separated lists of names."""
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


def complete_bot(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """Complete a bot's name, for the shell."""
    try:
        with context.scope(cleanup=False):
            return [name for name in settings().bots if name.startswith(typed)]
    except Problem:
        return []


def complete_save(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    """Complete a save's name, for the shell."""
    from saves.store import Store

    return [name for name in Store.default().names() if name.startswith(typed)]


def count(flag: str, help: str, least: int = 1, most: int | None = None, **settings: Any) -> Callable[[F], F]:
    """Return an option that takes a whole number. Its help shows any default."""
    numbers = click.IntRange(least, most)
    return click.option(flag, type=numbers, metavar="N", help=help, show_default=True, **settings)


seed = partial(count, "--seed", least=0, most=2**63 - 1)
bot_argument = partial(click.argument, shell_complete=complete_bot)
save_name = click.argument("name", shell_complete=complete_save)
config = anywhere("--config", type=FILE, metavar="FILE", help="Read the settings from this file.")
variant = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="V",
    help="short_game, full_forest or dragon_spell; repeat it for more.",
)
jobs = count("--jobs", "How many processes to use; by default one for each core.", least=0, most=256)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
ascii_only = anywhere("--ascii", is_flag=True, help="Write only ASCII characters.")
playing: Callable[[Any], Any] = together(
    anywhere(
        "--speed",
        type=click.Choice(["slow", "normal", "fast", "instant"], case_sensitive=False),
        help="How fast the bots play.",
    ),
    anywhere("--theme", type=click.Choice(["dark", "light"], case_sensitive=False), help="The colours."),
    anywhere("--animation/--no-animation", help="Animate rolls, events and dragons."),
    ascii_only,
    anywhere("--plain", is_flag=True, help="Play line by line, with no escape codes."),
    config,
)

# Of the commands that play bots against each other

players = count("--players", "How many bots play in each game.", least=2, most=4)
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
    seed("The same seed gives the same games."),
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
