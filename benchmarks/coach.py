"""How well the game advises a person: the default aim, and hints."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable
from itertools import count
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click

from ai.coach import aiming
from ai.coach.advice import judge
from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.table.commands import Aim, Do, Work
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.support.processes.machine import one_blas_thread
from dragonwood_tui.ui.tui.paint.grid import Grid
from dragonwood_tui.ui.tui.paint.table import paint_table
from saves.record import Record, Seat, distinct
from saves.store import Store

AimRule = Callable[[View, ForestCard], Capture | None]


@click.group(help=__doc__)
def main() -> None:
    """Limit NumPy to one thread before any of the benchmarks runs."""
    one_blas_thread()


def nearly_sure_aim(view: View, target: ForestCard) -> Capture | None:
    """The aim of release 1.1.0: the fewest cards that give 95%, or else the likeliest attack."""
    tries = [attack for kind in aiming.kinds(view) for attack in aiming.by_count(view, target, kind)]
    return max(
        tries,
        key=lambda each: (min(view.chance(each), 0.95), -len(each.cards), view.chance(each)),
        default=None,
    )


def aims_listed_as_mistakes(rule: AimRule, player: str, seeds: range) -> list[bool]:
    """For each attack of a player who lets `rule` pick the cards, whether the review calls it a mistake."""
    bots, listed = [make_bot(built_in()[name], 2) for name in (player, "normal")], []
    for seed in seeds:
        game = new_game(2, seed=seed)
        while not game.over:
            view = game.view(game.actor)
            move = bots[game.actor].choose(view)
            if game.actor == 0 and isinstance(move, Capture) and not move.boosts:
                move = rule(view, move.target) or move
                listed.append(judge(view, move).is_mistake)
            game.play(move)
    return listed


@main.command()
@click.option("--games", default=40, help="For each rule.")
@click.option("--player", default="learned", help="The bot that decides when to attack, and which card.")
def aim(games: int, player: str) -> None:
    """How often the review lists an attack with the default aim's cards as a mistake."""
    for name, rule in (("up to 95%", nearly_sure_aim), ("the default aim", aiming.best_attack)):
        listed = aims_listed_as_mistakes(rule, player, range(games))
        print(f"{name}: {sum(listed)} of {len(listed)} attacks, {sum(listed) / len(listed):.1%}", flush=True)


def _screen(controller: Controller) -> str:
    grid = Grid(80, 23)  # the key line takes the last row
    paint_table(grid, controller.scene())
    return "\n".join("".join(cell for cell, _ in row).rstrip() for row in grid.rows)


async def hinted_screens(seed: int, account: Account) -> AsyncIterator[tuple[str, float]]:
    """Play a game against `normal`, and yield the screen after each hint, with the hint's CPU time.

    The player asks at every decision. Half of the time they then play as `casual` would, and not as advised.
    If `casual` would attack, they aim at its target before they ask, one time in three.
    """
    chance, seats = random.Random(seed), 2 + seed % 3
    rivals = [Seat("normal", built_in()["normal"])] * (seats - 1)
    table = account.start(Record.deal(distinct([Seat("You"), *rivals]), seed, -1))
    controller = Controller(table, account)
    player, rival = (make_bot(built_in()[name], seats) for name in ("casual", "normal"))
    while not table.game.over:
        view = table.game.view(table.game.actor)
        move = (rival if view.seat else player).choose(view)
        if view.seat == 0:
            controller.catch_up()
            if isinstance(move, Capture) and chance.random() < 1 / 3:
                controller.do(Aim(view.board.slot_of(move.target)))
            began, work = time.process_time(), controller.do(Do.HINT)
            selection = controller.snapshot.selection
            assert isinstance(work, Work) and selection
            await work.result()
            yield _screen(controller), time.process_time() - began
            if selection.action and selection.action in view.actions() and chance.random() < 0.5:
                move = selection.action
        table.act(view.seat, table.asked, move)
    controller.close()


@main.command()
@click.option("--count", "wanted", default=100, help="How many hints to show.")
@click.option("--seed", default=0, help="Of the first game.")
def hints(wanted: int, seed: int) -> None:
    """Every third hint of some games on its screen, for a reader to judge."""

    async def show(account: Account) -> None:
        seeds, times = count(seed), list[float]()
        while len(times) < 3 * wanted:
            async for screen, seconds in hinted_screens(next(seeds), account):
                times.append(seconds)
                if len(times) % 3 == 0 and len(times) <= 3 * wanted:
                    print(f"# {len(times) // 3}\n{screen}", flush=True)
        print(f"A hint takes {fmean(times):.2f} s of CPU, and at most {max(times):.2f} s.")

    with TemporaryDirectory() as folder:
        asyncio.run(show(Account(Config(), Store(Path(folder)))))


if __name__ == "__main__":
    main()
