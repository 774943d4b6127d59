"""Learns the weights of pupil.py by hill climbing: it keeps whichever change does best against `eager`."""

import numpy as np
from pupil import policy

from dragonwood_tui import rl
from dragonwood_tui.api import built_in_bot

env, rival, rng = rl.env(players=2), built_in_bot("eager"), np.random.default_rng(1)


def play(weights, seed):
    """Play one game against the rival, and return the reward."""
    env.reset(seed=seed)
    for agent in env.agent_iter():
        observation, _, over, _, _ = env.last()
        if over:
            break
        if agent == "player_0":
            env.step(policy(weights, observation))
        else:  # a bot chooses a whole move, which may be several actions
            view = env.view(agent)
            for action in rl.actions_for(view, rival.choose(view)):
                env.step(action)
    return env.rewards["player_0"]


best = np.zeros(3)
for _ in range(6):
    tries = [best, *rng.normal(best, 0.4, (4, 3))]
    best = max(tries, key=lambda weights: sum(play(weights, seed) for seed in range(20)))
np.save("weights.npy", best)
