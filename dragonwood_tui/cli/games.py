"""The commands that lead to a table: the menu, `play`, `resume`, `daily` and `practice`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.errors import BadInput

if TYPE_CHECKING:
    from dragonwood_tui.play.account import Account


def account_for(config: Path | None, display: dict[str, Any]) -> "Account":
    """Load the player's settings and saves, with the display flags that were given."""
    from dragonwood_tui.play.account import Account
    from saves.store import Store

    flags = {name: options.inherited(name, value) for name, value in display.items()}
    return Account(
        options.settings(config), Store.default(), {k: v for k, v in flags.items() if v is not None}
    )


def open_menu(config: Path | None, display: dict[str, Any]) -> None:
    """Open the main menu, as `dragonwood` does with no command."""
    from dragonwood_tui.ui.launch import launch

    launch(account_for(config, display), None)


@click.command(
    epilog=examples(
        "dragonwood play --seat Ann --seat bot:tuned",
        "dragonwood play --seat Ann --seat Bob --seat bot:easy --first 2 --save sunday",
        "dragonwood play --seat bot:reckless --seat bot:cautious --speed fast",
    )
)
@click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="NAME",
    help="A person's name, or bot:NAME. Repeat it for each of the 2 to 4 players.",
)
@click.option("--seed", type=options.SEED, metavar="N", help="The same seed gives the same deal and dice.")
@click.option(
    "--first",
    type=click.IntRange(1, 4),
    metavar="SEAT",
    help="The seat that starts, counting from 1. By default, a random one.",
)
@options.variant
@click.option("--save", metavar="NAME", help="Name the save.")
@click.option(
    "--open-hands",
    is_flag=True,
    help="Show every person's hand all the time, instead of hiding it between turns.",
)
@options.display
@options.config
def play(
    *,
    seats: tuple[str, ...],
    seed: int | None,
    first: int | None,
    variants: tuple[str, ...],
    save: str | None,
    open_hands: bool,
    config: Path | None,
    **display: Any,
) -> None:
    """Go straight to the table for a new game."""
    from dataclasses import replace

    from dragonwood_tui.config.settings import variants_named
    from dragonwood_tui.play.new_game import NewGame
    from dragonwood_tui.ui.launch import launch

    account = account_for(config, display)
    game = NewGame.usual(account, seats)
    game.seed, game.save, game.first = seed, save, first or game.first
    game.variants = variants_named(variants) or game.variants
    game.terms = replace(game.terms, open_hands=open_hands)
    launch(account, game.start())


@click.command(
    epilog=examples("dragonwood resume", "dragonwood resume sunday", "dragonwood resume ./game.toml")
)
@click.argument("name", required=False, metavar="[NAME or PATH]", shell_complete=options.complete_save)
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="FILE",
    help="The file of a bot that plays in this game. A save never runs one by itself.",
)
@click.option("--take-over", is_flag=True, help="Move the game here, if it is open in another Dragonwood.")
@options.display
@options.config
def resume(
    name: str | None, bots: tuple[str, ...], config: Path | None, *, take_over: bool, **display: Any
) -> None:
    """Go back to a game; by default the latest unfinished one."""
    import asyncio

    from dragonwood_tui.play.flows import open_save
    from dragonwood_tui.ui.launch import launch
    from dragonwood_tui.ui.plain.console import LocalConsole
    from dragonwood_tui.ui.plain.dialogue import Dialogue, PlayerLeft

    account = account_for(config, display)
    if name is not None:
        path = account.store.locate(name)
    elif latest := account.latest():
        path = latest.path
    else:
        raise BadInput("There is no unfinished game. Start one with 'dragonwood play'.")
    for bot in bots:
        account.bot_seat(bot)
    if take_over or not sys.stdin.isatty():
        launch(account, account.resume(path, take_over=take_over))
        return
    with suppress(PlayerLeft):
        if table := asyncio.run(open_save(account, Dialogue(account, LocalConsole(), on_screen=True), path)):
            launch(account, table)


@click.command(epilog=examples("dragonwood daily"))
@options.display
@options.config
def daily(config: Path | None, **display: Any) -> None:
    """Play today's deal, and compare with the expert."""
    from dragonwood_tui.play.modes.daily import open_daily
    from dragonwood_tui.ui.launch import launch

    account = account_for(config, display)
    launch(account, open_daily(account))


@click.command(epilog=examples("dragonwood practice"))
@options.display
@options.config
def practice(config: Path | None, **display: Any) -> None:
    """Try again where you went wrong in past games."""
    import asyncio

    from dragonwood_tui.play.modes.practice import NothingToPractise, PracticeTable, review_latest_games
    from dragonwood_tui.ui.launch import launch
    from dragonwood_tui.words.progress import going_over_games

    account = account_for(config, display)
    asyncio.run(review_latest_games(account, lambda *step: click.echo(going_over_games(*step), err=True)))
    try:
        table = PracticeTable(account)
    except NothingToPractise as nothing:
        click.echo(str(nothing))
    else:
        launch(account, table)


COMMANDS = [play, resume, daily, practice]
