"""The network in floating point, and the gradient steps that improve it."""

from itertools import pairwise

import numpy as np

from ai.network.features import ONE
from ai.network.model import LEAD_UNIT, Array, Layer, Network, shares
from ai.network.positions import LEAD, OUTPUTS

HIDDEN = (192, 48)
LEAD_WEIGHT = 0.25  # of the lead's squared error, beside the cross-entropy of the win
BETA1 = 0.9  # the decay rate of Adam's mean gradient
BETA2 = 0.995  # the decay rate of Adam's mean squared gradient
WEIGHT_DECAY = 0.02
AVERAGING = 0.001  # how fast the averaged weights follow. They are the ones to keep, since they jitter less


class Learner:
    """Trains the network by AdamW, on centred inputs. Its whole state is in `arrays`."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self.arrays = arrays
        self.sizes = (len(arrays["centre"]), *HIDDEN, OUTPUTS)

    @classmethod
    def fresh(cls, inputs: Array, rng: np.random.Generator) -> "Learner":
        """Return a learner with random weights, centred on the mean of these inputs."""
        parts = []
        for fan_in, fan_out in pairwise((inputs.shape[1], *HIDDEN, OUTPUTS)):
            spread = 0.01 if fan_out == OUTPUTS else fan_in**-0.5
            parts += [rng.normal(0, spread, fan_in * fan_out), np.zeros(fan_out)]
        weights = np.concatenate(parts)
        arrays = {"centre": inputs.mean(axis=0) / ONE, "weights": weights, "average": weights}
        arrays |= {"momentum": np.zeros_like(weights), "squares": np.zeros_like(weights)}
        return cls({name: each.astype(np.float32) for name, each in arrays.items()} | {"steps": np.array(0)})

    def _layers(self, flat: Array) -> list[Layer]:
        """Split a flat array of parameters into each layer's weights and biases, without copying."""
        layers, at = [], 0
        for fan_in, fan_out in pairwise(self.sizes):
            end = at + fan_in * fan_out
            layers.append((flat[at:end].reshape(fan_in, fan_out), flat[end : end + fan_out]))
            at = end + fan_out
        return layers

    def network(self, *, averaged: bool) -> Network:
        """Return a playable network, from the `averaged` weights or the latest ones."""
        (first, biases), *rest = self._layers(self.arrays["average" if averaged else "weights"])
        return Network.rounded([(first / ONE, biases - self.arrays["centre"] @ first), *rest])

    def gradient(self, inputs: Array, targets: Array) -> Array:
        """Return the gradient of the loss on these samples, by backpropagation, as one flat array."""
        layers = self._layers(self.arrays["weights"])
        activations = [inputs.astype(np.float32)]
        activations[0] *= 1 / ONE
        activations[0] -= self.arrays["centre"]
        for weights, biases in layers:
            activation = activations[-1] @ weights
            activation += biases
            activations.append(
                activation if len(biases) == OUTPUTS else np.maximum(activation, 0, out=activation)
            )
        slope = activations.pop()
        in_play = inputs[:, :LEAD] > 0
        slope[:, :LEAD] = shares(slope.T[:LEAD].astype(np.float64), in_play.T).T - targets[:, :LEAD]
        slope[:, LEAD:] -= targets[:, LEAD:] / LEAD_UNIT
        slope[:, LEAD:] *= np.where(in_play, LEAD_WEIGHT, 0.0)  # empty seats have no lead
        slope /= len(inputs)
        parts: list[Array] = []
        for depth in reversed(range(len(layers))):
            parts = [(activations[depth].T @ slope).ravel(), slope.sum(axis=0), *parts]
            if depth:
                slope = slope @ layers[depth][0].T
                slope = np.where(activations[depth] > 0, slope, 0)  # the derivative of ReLU
        return np.concatenate(parts)

    def step(self, inputs: Array, targets: Array, rate: float) -> None:
        """Take one AdamW step at this learning rate, and update the averaged weights."""
        arrays, gradient = self.arrays, self.gradient(inputs, targets)
        arrays["steps"] += 1
        steps = int(arrays["steps"])
        gradient += 1e-12  # or a dead unit's moments would decay into denormal numbers, which are slow
        arrays["momentum"] += (1 - BETA1) * (gradient - arrays["momentum"])
        arrays["squares"] += (1 - BETA2) * (gradient * gradient - arrays["squares"])
        pace = rate * (1 - BETA2**steps) ** 0.5 / (1 - BETA1**steps)
        arrays["weights"] *= 1 - rate * WEIGHT_DECAY
        arrays["weights"] -= pace * arrays["momentum"] / (np.sqrt(arrays["squares"]) + 1e-8)
        arrays["average"] += max(AVERAGING, min(1.0, 20 / steps)) * (arrays["weights"] - arrays["average"])
