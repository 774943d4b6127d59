"""How well the game advises a person: the default aim, and hints."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import closing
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
from dragonwood_tui.play.table.snapshot import Stage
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
    """A more careful aim: the fewest cards that give 95%, or else the likeliest attack."""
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


async def hinted_screens(account: Account, deal: Record, wanted: int) -> AsyncIterator[tuple[str, float]]:
    """Play a game, with `normal` deciding for the people, and yield screens with a hint, and its CPU time.

    The hints are evenly spaced through the people's decisions. Before every third, a person who is about to
    attack aims at their target.
    """
    bots, moves = [make_bot(seat.bot or built_in()["normal"], len(deal.seats)) for seat in deal.seats], []
    while not deal.over:
        moves.append(bots[deal.game.actor].choose(deal.game.view(deal.game.actor)))
        deal.play(moves[-1])
    decisions = [index for index, seat in enumerate(deal.movers) if seat in deal.people]
    for number in range(wanted):
        index = decisions[(2 * number + 1) * len(decisions) // (2 * wanted)]
        with closing(Controller(account.start(deal.before(index)), account)) as controller:
            if controller.snapshot.stage is Stage.HAND_OVER:
                controller.do(Do.CONFIRM)
            if number % 3 == 2 and isinstance(move := moves[index], Capture):
                controller.do(Aim(controller.snapshot.view.board.slot_of(move.target)))
            began, work = time.process_time(), controller.do(Do.HINT)
            assert isinstance(work, Work)
            await work.result()
            yield _screen(controller), time.process_time() - began


def deal_for(seed: int, *names: str, first: int = -1) -> Record:
    """Deal a game between the bots of these names, and people for any other names."""
    return Record.deal(distinct(Seat(name, built_in().get(name)) for name in names), seed, first)


def print_hints(deals: list[Record], a_game: int) -> None:
    """Print this many hints of each game on their screens, and then their CPU time."""

    async def show(account: Account) -> None:
        times = []
        for deal in deals:
            async for screen, seconds in hinted_screens(account, deal, a_game):
                times.append(seconds)
                print(f"# {len(times)}: {len(deal.seats)} seats, seed {deal.seed}\n{screen}\n", flush=True)
        print(f"A hint takes {fmean(times):.2f} s of CPU, and at most {max(times):.2f} s.")

    with TemporaryDirectory() as folder:
        asyncio.run(show(Account(Config(), Store(Path(folder)))))


@main.command()
@click.option("--games", default=3, help="At two seats, and at four. Each gives ten hints.")
@click.option("--seed", default=0, help="Of the first game.")
def hints(games: int, seed: int) -> None:
    """Hints on their 80x24 screens, for a reader to judge."""
    tables = games * [["Ann", "normal"]] + games * [["Ann", "casual", "normal", "skilled"]]
    print_hints([deal_for(seed + number, *names) for number, names in enumerate(tables)], 10)


if __name__ == "__main__":
    main()
