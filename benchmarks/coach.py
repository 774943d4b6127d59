"""How well the game advises a person: the default aim, and hints."""

from collections.abc import Callable

import click

from ai.coach import aiming
from ai.coach.advice import MISTAKE, judge
from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.game import new_game
from dragonwood_tui.engine.view import View
from dragonwood_tui.support.processes import one_blas_thread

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
                listed.append(judge(view, move).exceeds(MISTAKE))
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


if __name__ == "__main__":
    main()
