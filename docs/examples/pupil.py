"""A policy with three weights, and the bot that plays by it. train_pupil.py learns the weights."""

from pathlib import Path

import numpy as np

from dragonwood_tui import rl


def policy(weights, observation):
    """Score every action, and return the best legal one. docs/learning.md explains the indexes."""
    seen = observation["observation"]
    scores = seen[85:170].copy()  # the best chance of a hit after each action
    points = seen[530:675:29].repeat(4)  # of the target of each aiming action
    scores[63:83] *= 1 + weights[0] * points  # how much it prefers a valuable target
    scores[60:63] -= weights[1]  # the price of spending an enhancement
    scores[84] = weights[2]  # the worth of a Reload
    return np.where(observation["action_mask"], scores, -np.inf).argmax()


class Pupil(rl.PolicyBot):
    """Plays by the weights that were saved beside this file."""

    def __init__(self):
        self.weights = np.load(Path(__file__).with_name("weights.npy"))

    def act(self, observation):
        return policy(self.weights, observation)
