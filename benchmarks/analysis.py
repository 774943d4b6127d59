"""How soon a game's analysis is ready after its last move, and how long a second look at it takes."""

import asyncio
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import click

from ai.factory import make_bot
from ai.specs import built_in
from benchmarks.machine import seconds
from dragonwood_tui.config.display import Speed
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.analyst import Reviewer
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.support.processes.machine import one_blas_thread
from saves.record import Record
from saves.store import Store
from tests.harness.games import game

TARGET = 1.0  # seconds, for both


async def play(table: Table, thinking: float) -> None:
    """Play a game to its end, with `normal` deciding for the person after `thinking` seconds."""
    person, bots = (
        make_bot(built_in()["normal"], len(table.record.seats)),
        asyncio.create_task(table.run_bots()),
    )
    changed = asyncio.Event()
    table.watchers.add(lambda notice: changed.set())
    while not table.record.over:
        if table.game.actor in table.record.people:
            await asyncio.sleep(thinking)
            table.act(table.game.actor, table.asked, person.choose(table.game.view(table.game.actor)))
        else:
            changed.clear()
            await changed.wait()
    bots.cancel()


async def first_look(folder: str, seats: int, seed: int, thinking: float, speed: Speed) -> float:
    """Play a game and save it as "game". Returns the seconds from its last move to its analysis."""
    account = Account(Config(), Store(Path(folder)), {"speed": speed})
    record = Record.deal(NewGame.usual(account, ["You", *["bot:normal"] * (seats - 1)]).seats, seed, 0)
    with closing(account.analyst):
        account.analyst.work_ahead()
        with closing(account.start(record, "game")) as table:
            await play(table, thinking)
            began = time.perf_counter()
            await Reviewer(record).review(account.analyst)
            return time.perf_counter() - began


def board_again(folder: str) -> float:
    """Return the seconds from starting `dragonwood replay` until its board shows the analysis."""
    began = time.perf_counter()
    with game(folder, "replay", "game", size=(120, 36)) as terminal:
        terminal.until(lambda: b"accuracy" in terminal.output)
        return time.perf_counter() - began


@click.command(help=__doc__)
@click.option("--games", default=3, help="At each size of table.")
@click.option("--thinking", default=1.0, help="The seconds that the person takes over each decision.")
@click.option(
    "--speed", default="fast", type=click.Choice(["slow", "normal", "fast", "instant"]), help="The bots'."
)
def main(games: int, thinking: float, speed: Speed) -> None:
    """Measure at two seats and at four, and print the results."""
    one_blas_thread()
    for seats in (2, 4):
        runs = []
        for seed in range(games):
            with tempfile.TemporaryDirectory() as folder:
                ready = asyncio.run(first_look(folder, seats, seed, thinking, speed))
                runs.append((ready, board_again(folder), seconds("review", "game", saves=folder)))
        names = ("ready after the last move", "the board again", "the review command again")
        for name, times in zip(names, zip(*runs, strict=True), strict=True):
            verdict = "met" if max(times) < TARGET else "MISSED"
            print(
                f"{seats} seats, {name}: {median(times):.2f} s, at most {max(times):.2f} s; {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    main()
