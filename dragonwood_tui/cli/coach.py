"""The `review` command."""

import json
import os
import shutil
from pathlib import Path

import click

from dragonwood_tui.cli import options
from dragonwood_tui.cli.experiments import train
from dragonwood_tui.cli.options import examples
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.shell import shell_words
from dragonwood_tui.support.text import printable


@click.command(epilog=examples("dragonwood review sunday", "dragonwood review sunday --from-move 41"))
@options.save_name
@click.option("--seat", type=click.IntRange(1, 4), help="Whose decisions to list; by default the people's.")
@click.option("--from-move", type=int, metavar="N", help="Instead, make a new save from just before move N.")
@click.option("--save", metavar="NAME", help="Name the save that --from-move makes.")
@click.option("--plain", is_flag=True, default=None, help="Tell it in sentences, with no chart.")
@options.as_json
@options.ascii_only
@options.config
def review(
    *,
    name: str,
    seat: int | None,
    from_move: int | None,
    save: str | None,
    plain: bool | None,
    as_json: bool,
    ascii: bool | None,
    config: Path | None,
) -> None:
    """Grade a game: winning chances, accuracy, luck and mistakes."""
    import asyncio

    from dragonwood_tui.cli import output
    from dragonwood_tui.play.account import Account
    from dragonwood_tui.play.analyst import graded_seats, listed_seats
    from dragonwood_tui.support.glyphs import locale_is_utf8
    from dragonwood_tui.words.review import review_facts, review_in_words, review_report
    from saves.store import Store, load

    store, settings = Store.default(), options.settings(config)
    account, path = Account(settings, store), store.locate(name)
    record = load(path)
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
    listed = [seat - 1] if seat else listed_seats(record)
    with output.progress("Reviewing", len(record.moves)) as advance:
        counted = 0

        def report(done: int) -> None:
            nonlocal counted
            advance(done - counted)
            counted = done

        result = asyncio.run(account.analyst.review(record, graded_seats(record, listed), report))
    if as_json:
        click.echo(json.dumps({"name": path.stem, **review_facts(result, record)}, indent=2))
        return
    if options.inherited("plain", plain) or account.ui.plain or os.environ.get("TERM") == "dumb":
        click.echo("\n".join(review_in_words(result, record, listed)))
    else:
        width = max(40, shutil.get_terminal_size().columns)
        ascii_only = options.wants_ascii(settings, flag=ascii) or not locale_is_utf8()
        output.show(review_report(result, record, listed, width, fine=not ascii_only), ascii_only=ascii_only)
    if any(result.mistakes.get(each) for each in listed):
        click.echo(printable(f"To play on from one: dragonwood review {shell_words(name)} --from-move N"))


COMMANDS = [review, train]
