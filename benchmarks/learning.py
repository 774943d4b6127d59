"""Steps a second of the learning environment beside PettingZoo's texas_holdem_v4, within one run."""

import random
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
from pettingzoo.classic import texas_holdem_v4

from benchmarks.machine import median_and_range
from dragonwood_tui import rl
from dragonwood_tui.engine.build import COMPILED

ROUNDS = 5
SECONDS = 1.5
Chooser = Callable[[Any, Any], int]  # from an action space and a mask
CHOOSERS: dict[str, Chooser] = {
    "random.choice, as in PettingZoo's performance_benchmark": (
        lambda _, mask: random.choice(np.flatnonzero(mask).tolist())
    ),
    "Gymnasium's Discrete.sample": lambda space, mask: space.sample(mask),
}


def rates(env: Any, choose: Chooser, seed: int) -> tuple[float, float]:
    """Steps and whole Dragonwood moves a second of CPU time, counting observing, choosing and resetting."""
    random.seed(seed)
    for agent in env.possible_agents:
        env.action_space(agent).seed(seed)
    steps = moves = 0
    env.reset(seed=seed)
    began = time.process_time()
    while time.process_time() - began < SECONDS:
        for agent in env.agent_iter():
            seen, _, over, cut, _ = env.last()
            env.step(None if over or cut else choose(env.action_space(agent), seen["action_mask"]))
            steps += 1
        moves += env.view("player_0").board.step if hasattr(env, "view") else 0
        env.reset()
    seconds = time.process_time() - began
    return steps / seconds, moves / seconds


def compare(choose: Chooser) -> None:
    """Print both environments' rates, with actions chosen this way."""
    bases: list[float] = []
    tables: dict[int, list[tuple[float, float]]] = {2: [], 3: [], 4: []}
    for seed in range(ROUNDS):
        bases.append(rates(texas_holdem_v4.env(), choose, seed)[0])
        for players, rounds in tables.items():
            rounds.append(rates(rl.env(players), choose, seed))
    print(f"  texas_holdem_v4: {median(bases):,.0f} steps/s")
    for players, rounds in tables.items():
        steps, moves = map(median, zip(*rounds, strict=True))
        ratios = [ours / base for (ours, _), base in zip(rounds, bases, strict=True)]
        ratio = median_and_range(ratios, decimals=1)
        print(f"  {players} seats: {steps:,.0f} steps/s, ratio {ratio}; {moves:,.0f} whole moves/s")


def main() -> None:
    """Run the comparison for each way of choosing actions."""
    assert COMPILED, "this benchmark needs a compiled build"
    for name, choose in CHOOSERS.items():
        print(f"Legal actions by {name}")
        compare(choose)


if __name__ == "__main__":
    main()
