"""The network in floating point, and the gradient steps that improve it."""

from itertools import pairwise

import numpy as np

from ai.network.input_vector import ONE
from ai.network.model import LEAD_UNIT, Array, Layer, Network, shares
from ai.network.positions import LEAD, OUTPUTS

HIDDEN = (192, 48)
LEAD_WEIGHT = 0.25  # of the lead's squared error, beside the cross-entropy of the win
MOMENTUM = 0.9
MEMORY = 0.995  # of Adam's mean squared gradient
DECAY = 0.02
AVERAGING = 0.001  # how fast the averaged weights follow. They are the ones to keep, since they jitter less


class Learner:
    """AdamW, on centred inputs. Its whole state is `arrays`."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self.sizes = (len(arrays["centre"]), *HIDDEN, OUTPUTS)

    @classmethod
    def fresh(cls, inputs: Array, rng: np.random.Generator) -> "Learner":
        """Random weights, for inputs like these."""
        parts = []
        for wide, narrow in pairwise((inputs.shape[1], *HIDDEN, OUTPUTS)):
            spread = 0.01 if narrow == OUTPUTS else wide**-0.5
            parts += [rng.normal(0, spread, wide * narrow), np.zeros(narrow)]
        weights = np.concatenate(parts)
        arrays = {"centre": inputs.mean(axis=0) / ONE, "weights": weights, "average": weights}
        arrays |= {"momentum": 0 * weights, "squares": 0 * weights}
        return cls({name: each.astype(np.float32) for name, each in arrays.items()} | {"steps": np.array(0)})

    def _layers(self, flat: Array) -> list[Layer]:
        layers, at = [], 0
        for wide, narrow in pairwise(self.sizes):
            end = at + wide * narrow
            layers.append((flat[at:end].reshape(wide, narrow), flat[end : end + narrow]))
            at = end + narrow
        return layers

    def network(self, *, averaged: bool) -> Network:
        (first, biases), *rest = self._layers(self.arrays["average" if averaged else "weights"])
        return Network.rounded([(first / ONE, biases - self.arrays["centre"] @ first), *rest])

    def gradient(self, inputs: Array, targets: Array) -> Array:
        layers = self._layers(self.arrays["weights"])
        levels = [inputs.astype(np.float32)]
        levels[0] *= 1 / ONE
        levels[0] -= self.arrays["centre"]
        for weights, biases in layers:
            level = levels[-1] @ weights
            level += biases
            levels.append(level if len(biases) == OUTPUTS else np.maximum(level, 0, out=level))
        slope = levels.pop()
        slope[:, :LEAD] = shares(slope[:, :LEAD].astype(np.float64), inputs) - targets[:, :LEAD]
        slope[:, LEAD:] -= targets[:, LEAD:] / LEAD_UNIT
        slope[:, LEAD:] *= LEAD_WEIGHT * (inputs[:, :LEAD] > 0)
        slope /= len(inputs)
        parts: list[Array] = []
        for depth in reversed(range(len(layers))):
            parts = [(levels[depth].T @ slope).ravel(), slope.sum(axis=0), *parts]
            if depth:
                slope = slope @ layers[depth][0].T
                slope *= levels[depth] > 0
        return np.concatenate(parts)

    def step(self, inputs: Array, targets: Array, rate: float) -> None:
        arrays, gradient = self.arrays, self.gradient(inputs, targets)
        arrays["steps"] += 1
        steps = int(arrays["steps"])
        gradient += 1e-12  # or a dead unit's moments would decay into denormal numbers, which are slow
        arrays["momentum"] += (1 - MOMENTUM) * (gradient - arrays["momentum"])
        arrays["squares"] += (1 - MEMORY) * (gradient * gradient - arrays["squares"])
        pace = rate * (1 - MEMORY**steps) ** 0.5 / (1 - MOMENTUM**steps)
        arrays["weights"] *= 1 - rate * DECAY
        arrays["weights"] -= pace * arrays["momentum"] / (np.sqrt(arrays["squares"]) + 1e-8)
        arrays["average"] += max(AVERAGING, min(1.0, 20 / steps)) * (arrays["weights"] - arrays["average"])
