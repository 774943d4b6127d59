"""Fit ai/value.json, the network behind winning chances, to games of `tuned` against itself.

    .venv/bin/python scripts/fit_value.py

Run it again after retuning `tuned` or changing the features in ai/value.py. It takes about ten minutes.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from ai.factory import heuristic
from ai.network.layers import BLOCK
from ai.network.search import candidates
from ai.network.value import inputs, win_chances
from ai.specs import built_in
from dragonwood_tui.engine.board import TURN, Rules
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.game import start

Array = NDArray[np.floating[Any]]
FIRST_SEED = 7_000_000_000  # far from any seed that a benchmark reports
STRIDE = 3  # turns between kept positions
LOOK_AHEAD = 0.7  # TD(lambda): 1 would learn from results alone, which are far noisier
EXPLORE = 40  # one move in this many is a runner-up, so that the positions that search tries are covered
BATCH = 512


@dataclass
class Games:
    features: Array  # by position, seat and feature
    results: Array  # by position and seat: how its game ended
    to_go: NDArray[np.int64]  # kept positions left in its game


def self_play(seats: int, games: int) -> Games:
    bot, rules, rng = heuristic(built_in()["tuned"], seats), Rules(seats), Rng(seats)
    features, results, to_go = [], [], []
    for number in range(games):
        game, kept = start(rules, FIRST_SEED + 10 * number + seats, -1, False), []
        while not game.over:
            view = game.seats[game.actor]
            if view.board.decision == TURN and game.turns % STRIDE == number % STRIDE:
                kept.append(inputs(game))
            if rng.below(EXPLORE):
                game.play(bot.choose(view))
            else:
                game.play(list(candidates(bot, view))[:2][-1])
        features.append(np.array(kept, np.float32))
        results.append(np.tile(np.array(win_chances(game), np.float32), (len(kept), 1)))
        to_go.append(np.arange(len(kept))[::-1])
    return Games(np.concatenate(features), np.concatenate(results), np.concatenate(to_go))


class Network:
    def __init__(self, size: int, units: int, rng: np.random.Generator) -> None:
        shapes = [(size, units), (units,), (units,)]  # weights, biases, outputs
        self.parts = [rng.normal(0, 0.15, shape).astype(np.float32) for shape in shapes]
        self.momentum = [np.zeros_like(part) for part in self.parts]
        self.scale = [np.zeros_like(part) for part in self.parts]

    def forward(self, features: Array) -> tuple[Array, Array]:
        weights, biases, outputs = self.parts
        hidden = np.maximum(features.reshape(-1, len(weights)) @ weights + biases, 0)
        levels = (hidden @ outputs).reshape(features.shape[:2])
        strengths = np.exp(levels - levels.max(1, keepdims=True))
        return hidden, strengths / strengths.sum(1, keepdims=True)

    def predict(self, features: Array) -> Array:
        return np.concatenate([self.forward(part)[1] for part in np.array_split(features, 200)])

    def learn(self, features: Array, targets: Array, rate: float) -> None:
        """One step of Adam on the cross-entropy."""
        hidden, chances = self.forward(features)
        error = ((chances - targets) / len(features)).reshape(-1)
        back = np.outer(error, self.parts[2]) * (hidden > 0)
        slopes = [features.reshape(len(error), -1).T @ back, back.sum(0), error @ hidden]
        for part, momentum, scale, slope in zip(self.parts, self.momentum, self.scale, slopes, strict=True):
            momentum += 0.1 * (slope - momentum)
            scale += 0.002 * (slope * slope - scale)
            part -= rate * momentum / (np.sqrt(scale) + 1e-7)


def targets_for(games: Games, chances: Array) -> Array:
    targets = games.results.copy()
    for left in range(1, int(games.to_go.max()) + 1):
        here = np.flatnonzero(games.to_go == left)
        targets[here] = LOOK_AHEAD * targets[here + 1] + (1 - LOOK_AHEAD) * chances[here + 1]
    return targets


@click.command(help=__doc__)
@click.option(
    "--games", default=80_000, help="At two seats; a fifth as many are played at three and at four."
)
@click.option("--epochs", default=24)
@click.option("--blocks", default=4, help=f"Of {BLOCK} hidden units each.")
def main(games: int, epochs: int, blocks: int) -> None:
    rng = np.random.default_rng(1)
    data = [self_play(2, games), self_play(3, games // 5), self_play(4, games // 5)]
    network = Network(data[0].features.shape[2], BLOCK * blocks, rng)
    targets = [each.results for each in data]
    for epoch in range(epochs):
        batches = [
            (kind, rows)
            for kind, each in enumerate(data)
            for rows in np.array_split(rng.permutation(len(each.results)), len(each.results) // BATCH)
        ]
        for index in rng.permutation(len(batches)):
            kind, rows = batches[index]
            network.learn(data[kind].features[rows], targets[kind][rows], 0.003 * 0.02 ** (epoch / epochs))
        chances = [network.predict(each.features) for each in data]
        targets = [targets_for(each, own) for each, own in zip(data, chances, strict=True)]
        losses = [
            -(d.results * np.log(own + 1e-9)).sum(1).mean() for d, own in zip(data, chances, strict=True)
        ]
        click.echo(f"epoch {epoch + 1}: log loss by seats {', '.join(f'{loss:.4f}' for loss in losses)}")
    weights, biases, outputs = network.parts
    table = np.column_stack([outputs, biases, weights.T]).astype(float).round(4).tolist()
    path = Path(__file__).parents[1] / "ai" / "network" / "value.json"
    path.write_text("[\n" + ",\n".join(json.dumps(row) for row in table) + "\n]\n")


if __name__ == "__main__":
    main()
