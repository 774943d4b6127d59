"""The network itself. Importing this module imports NumPy, so do it at first use.

Weights and inputs are whole numbers, and no sum can outgrow its float's mantissa. So a matrix product is
exact in whatever order it is added up, and every machine gets the same values to the last bit.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ai.network.features import LARGEST
from ai.network.positions import LEAD, POINT, PositionBatch

Array = NDArray[Any]
Layer = tuple[Array, Array]  # weights, and biases

LEAD_UNIT = 8.0  # points of lead for an output of 1
_FIRST_LIMIT = 2.0**24  # the first layer is most of the work, so it is in single precision
_LIMIT = 2.0**53
_SCALE = 2.0**9  # of the later layers' weights
_SQUARINGS = 12


class Network:
    """A multi-layer perceptron that estimates each seat's chance to win and its final lead."""

    def __init__(self, layers: Sequence[Layer], scale: float) -> None:
        """The layers hold whole numbers, and their output is `scale` times too large."""
        kinds = [np.float32, *[np.float64] * (len(layers) - 1)]
        self.layers = [(w.astype(kind), b.astype(kind)) for (w, b), kind in zip(layers, kinds, strict=True)]
        self.scale = scale

    @classmethod
    def rounded(cls, layers: Sequence[Layer]) -> "Network":
        """Quantise floating-point layers, as finely as keeps the arithmetic exact."""
        first = 2.0**17
        while True:
            whole, scale = [], 1.0
            for (weights, biases), own in zip(layers, [first, *[_SCALE] * len(layers)], strict=False):
                scale *= own
                whole.append((np.rint(weights * own), np.rint(biases.astype(np.float64) * scale)))
            if is_exact(whole):
                return cls(whole, scale)
            first /= 2

    @classmethod
    def read(cls, file: IO[bytes]) -> "Network":
        """Load a network from an .npz file."""
        with np.load(file) as saved:
            depth = len(saved) // 2
            return cls(
                [(saved[f"weights{n}"], saved[f"biases{n}"]) for n in range(depth)], float(saved["scale"])
            )

    def write(self, file: IO[bytes]) -> None:
        """Save the network as a compressed .npz file."""
        arrays: dict[str, Any] = {"scale": self.scale}
        for n, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{n}": weights.astype(np.int32), f"biases{n}": biases.astype(np.int64)}
        np.savez_compressed(file, **arrays)

    def values(self, batch: PositionBatch) -> Array:
        """Return a row of outputs for each position of the batch: see `positions.OUTPUTS`."""
        return self.values_of(inputs_of(batch), batch)

    def values_of(self, inputs: Array, batch: PositionBatch) -> Array:
        """Run the network on these inputs. The batch's finished games get their exact results."""
        activations = inputs
        for depth, (weights, biases) in enumerate(self.layers):
            if depth:
                np.maximum(activations, 0, out=activations)
            activations = activations.astype(weights.dtype, copy=False) @ weights
            activations += biases
        activations /= self.scale
        activations[:, :LEAD] = shares(activations[:, :LEAD], inputs)
        activations[:, LEAD:] *= LEAD_UNIT
        if batch.finished:
            activations[batch.finished] = batch.results
        return activations

    @staticmethod
    def worths(values: Array) -> list[float]:
        """What each position is worth to the seat that moved."""
        worth: list[float] = (values[:, 0] + POINT * values[:, LEAD]).tolist()
        return worth


def inputs_of(batch: PositionBatch) -> Array:
    """Return a batch's inputs as a matrix, with a row for each position."""
    return np.frombuffer(batch.inputs(), np.int8).reshape(batch.size, -1)


def shares(strengths: Array, inputs: Array) -> Array:
    """A softmax over the seats in play. (1 + x / n) ** n stands in for exp(x), whose last bit varies."""
    grown: Array = 1 + np.clip(strengths, -40, 40) / 2**_SQUARINGS
    for _ in range(_SQUARINGS):
        grown *= grown
    grown[inputs[:, :LEAD] <= 0] = 0  # the first inputs say which seats are in play
    grown /= ((grown[:, 0] + grown[:, 1]) + (grown[:, 2] + grown[:, 3]))[:, None]
    return grown


def is_exact(layers: Sequence[Layer]) -> bool:
    """Whether every partial sum is a whole number that its float can hold, whatever the inputs."""
    bound = np.full(len(layers[0][0]), float(LARGEST))
    for depth, (weights, biases) in enumerate(layers):
        bound = bound @ np.abs(weights) + np.abs(biases)
        if bound.max() >= (_LIMIT if depth else _FIRST_LIMIT):
            return False
    return True


@cache
def shipped() -> Network:
    """Load the network that comes with the package, once."""
    with files("ai.network").joinpath("weights.npz").open("rb") as file:
        return Network.read(file)
