"""The commands for playing games, and for saved ones."""

import json
import os
import shutil
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from dragonwood_tui.cli import options, output
from dragonwood_tui.cli.options import command, group
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import shell_words


@command(
    "dragonwood play --seat Ann --seat bot:tuned",
    "dragonwood play --seat Ann --seat Bob --seat bot:easy --first 2 --save sunday",
    "dragonwood play --seat bot:reckless --seat bot:cautious --speed fast",
)
@click.option(
    "--seat",
    "seats",
    multiple=True,
    metavar="NAME",
    help="A person's name, or bot:NAME. Repeat it for each of the 2 to 4 players.",
)
@options.seed("The same seed gives the same deal and dice, in a friendly game.")
@options.count("--first", "The seat that starts, counting from 1. By default, a random one.", most=4)
@options.variant
@click.option("--save", metavar="NAME", help="Name the save.")
@click.option(
    "--open-hands",
    is_flag=True,
    help="Show every person's hand all the time, instead of hiding it between turns.",
)
@click.option(
    "--friendly/--rated",
    default=None,
    help="A friendly game is not rated, and has hints and take-backs for free. By default, as last chosen.",
)
@options.playing
def play(
    *,
    seats: tuple[str, ...],
    seed: int | None,
    first: int | None,
    variants: tuple[str, ...],
    save: str | None,
    open_hands: bool,
    friendly: bool | None,
) -> None:
    """Go straight to the table for a new game."""
    from dragonwood_tui.config.settings import variants_named
    from dragonwood_tui.play.new_game import NewGame
    from dragonwood_tui.ui.launch import launch

    account = options.account()
    game = NewGame.usual(account, seats)
    game.seed, game.save, game.first = seed, save, first or game.first
    game.variants = variants_named(variants) or game.variants
    friendly = game.terms.friendly if friendly is None else friendly
    game.terms = replace(game.terms, open_hands=open_hands, friendly=friendly)
    if account.config.notice and not seats:
        output.note(account.config.notice)
    launch(account, game.start())


@command("dragonwood resume", "dragonwood resume sunday", "dragonwood resume ./game.toml")
@click.argument("name", required=False, metavar="[NAME or PATH]", shell_complete=options.complete_save)
@click.option(
    "--bot",
    "bots",
    multiple=True,
    metavar="FILE",
    help="The file of a bot that plays in this game. A save never runs one by itself.",
)
@click.option("--take-over", is_flag=True, help="Move the game here, if it is open in another Dragonwood.")
@options.playing
def resume(*, name: str | None, bots: tuple[str, ...], take_over: bool) -> None:
    """Go back to a game; by default the latest unfinished one."""
    import asyncio

    from dragonwood_tui.play.flows import open_save
    from dragonwood_tui.ui.launch import launch
    from dragonwood_tui.ui.plain.dialogue import Dialogue, LocalConsole, PlayerLeft

    account = options.account()
    if name is not None:
        path = account.store.locate(name)
    elif latest := account.store.latest():
        path = latest.path
    else:
        raise BadInput(
            "There is no unfinished game. Start one with 'dragonwood play', "
            "or bring one from elsewhere with 'dragonwood saves import FILE'."
        )
    for bot in bots:
        account.bot_seat(bot)
    if take_over or not sys.stdin.isatty():
        launch(account, account.resume(path, take_over=take_over))
        return
    with suppress(PlayerLeft):
        if table := asyncio.run(open_save(account, Dialogue(account, LocalConsole(), on_screen=True), path)):
            launch(account, table)


@command("dragonwood daily")
@options.playing
def daily() -> None:
    """Play today's deal, and compare with the expert."""
    from dragonwood_tui.play.modes.daily import open_daily
    from dragonwood_tui.ui.launch import launch

    account = options.account()
    launch(account, open_daily(account))


@command("dragonwood practice")
@options.playing
def practice() -> None:
    """Try again where you went wrong in past games."""
    import asyncio

    from dragonwood_tui.play.modes.practice import NothingToPractise, open_practice
    from dragonwood_tui.ui.launch import launch

    account = options.account()
    try:
        table = asyncio.run(open_practice(account, output.note))
    except NothingToPractise as nothing:
        click.echo(str(nothing))
    else:
        launch(account, table)


@command("dragonwood saves list", "dragonwood saves list --json", name="list")
@options.as_json
def list_saves(*, as_json: bool) -> None:
    """List the saves, the unfinished ones first."""
    from saves.store import Store

    store = Store.default()
    entries = store.entries()
    if as_json:
        click.echo(json.dumps([entry.facts() for entry in entries], indent=2))
    elif entries:
        from rich.cells import cell_len

        from dragonwood_tui.words.prompts import describe_listing, in_groups

        width = min(30, max(cell_len(entry.label) for entry in entries))
        groups = [
            [f"{e.label}{' ' * (width - cell_len(e.label))}  {e.when}  {describe_listing(e)}" for e in group]
            for group in in_groups(entries).values()
        ]
        click.echo("\n\n".join(map("\n".join, groups)))
    else:
        output.note(f"No saves in {store.folder}.")


@command("dragonwood saves show sunday", "dragonwood saves show sunday --json")
@options.save_name
@options.as_json
def show(name: str, *, as_json: bool) -> None:
    """Show what is public in a save."""
    from dragonwood_tui.words.position import describe_save, public_facts
    from saves.store import Store, load

    path = Store.default().locate(name)
    record = load(path)
    if as_json:
        click.echo(json.dumps({"name": path.stem, "path": str(path), **public_facts(record)}, indent=2))
    else:
        click.echo("\n".join(describe_save(record)))


@command("dragonwood saves import ~/Downloads/sunday.toml", name="import")
@click.argument("file", type=options.FILE)
def import_save(file: Path) -> None:
    """Copy a save in from elsewhere."""
    name = options.account(with_config=False).import_save(file)
    output.say(f"It is in your saves. To open it: dragonwood resume {shell_words(name)}")


@command("dragonwood saves delete sunday")
@options.save_name
def delete(name: str) -> None:
    """Delete a save and its backup. For an unfinished rated game, that counts as resigning."""
    from dragonwood_tui.words.prompts import DELETING_RESIGNS

    account = options.account(with_config=False)
    note = f" {DELETING_RESIGNS}" if account.delete_save(account.store.find(name)) else ""
    output.say(f"Deleted {name}.{note}")


@command("dragonwood saves restore sunday")
@options.save_name
def restore(name: str) -> None:
    """Put a backup in the place of a damaged or missing save."""
    from saves.store import Store, restore_backup

    kept = restore_backup(Store.default().locate(name))
    damaged = f" The damaged file is now {kept}." if kept else ""
    output.say(f"Restored {name}.{damaged}")


@group(
    "dragonwood saves list",
    "dragonwood saves show sunday --json",
    commands=[list_saves, show, import_save, delete, restore],
)
def saves() -> None:
    """List, show, import, delete and restore saved games."""


@command("dragonwood replay sunday", "dragonwood replay sunday --plain | less")
@options.save_name
@options.playing
def replay(name: str) -> None:
    """Step through a save, with the reasons for the bots' moves."""
    from dragonwood_tui.ui.launch import launch
    from saves.store import load

    account = options.account()
    launch(account, load(account.store.locate(name)))


@command("dragonwood review sunday", "dragonwood review sunday --from-move 41")
@options.save_name
@options.count("--seat", "Whose decisions to list; by default the people's.", most=4)
@click.option("--from-move", type=int, metavar="N", help="Instead, make a new save from just before move N.")
@click.option("--save", metavar="NAME", help="Name the save that --from-move makes.")
@options.anywhere("--plain", is_flag=True, help="Tell it in sentences, with no chart.")
@options.as_json
@options.ascii_only
@options.config
def review(*, name: str, seat: int | None, from_move: int | None, save: str | None, as_json: bool) -> None:
    """Grade a game: winning chances, accuracy, luck and mistakes."""
    import asyncio

    from dragonwood_tui.play.analyst import Reviewer
    from dragonwood_tui.support.glyphs import locale_is_utf8
    from dragonwood_tui.words.review import review_facts, review_in_words, review_report
    from saves.store import load

    account = options.account()
    store = account.store
    record = load(path := store.locate(name))
    if seat is not None and seat > len(record.seats):
        raise BadInput(f"--seat is {seat}, but this game has {len(record.seats)} seats.")
    if from_move is not None:
        if as_json:
            raise BadInput("--json prints a review, and --from-move makes a save. Give one of them.")
        if not 1 <= from_move <= len(record.moves):
            raise BadInput(f"There is no move {from_move}. This game has {len(record.moves)}.")
        new = store.free_name(f"{path.stem}-move-{from_move}") if save is None else save
        new = store.add(record.before(from_move - 1), new)
        click.echo(new)
        output.note(f"Play on with: dragonwood resume {shell_words(new)}")
        return
    if save is not None:
        raise BadInput("--save names the game that --from-move makes. Give both.")
    reviewer = Reviewer(record, seat=seat and seat - 1)
    listed = reviewer.listed
    with output.progress("Reviewing", len(record.moves)) as advance:
        result = asyncio.run(reviewer.review(account.analyst, advance))
    if as_json:
        click.echo(json.dumps({"name": path.stem, **review_facts(result, record)}, indent=2))
        return
    if account.ui.plain or os.environ.get("TERM") == "dumb":
        click.echo("\n".join(review_in_words(result, record, listed)))
    else:
        width = max(40, shutil.get_terminal_size().columns)
        ascii_only = options.wants_ascii(account.config) or not locale_is_utf8()
        output.show(review_report(result, record, listed, width, fine=not ascii_only), ascii_only=ascii_only)
    if any(result.mistakes.get(each) for each in listed):
        output.say(f"To play on from one: dragonwood review {shell_words(name)} --from-move N")


COMMANDS = [play, resume, daily, practice, saves, replay, review]
