"""The network itself. Importing this module imports NumPy, so do it at first use.

Weights and inputs are whole numbers, and no sum can outgrow its float's mantissa. So a matrix product is
exact in whatever order it is added up, and every machine gets the same values to the last bit.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.network.features import LARGEST, InputRows
from ai.network.positions import LEAD, POINT, ROW_BITS, PositionBatch

Array = NDArray[Any]
Layer = tuple[Array, Array]  # weights, and biases

LEAD_UNIT = 8.0  # points of lead for an output of 1
_FIRST_LIMIT = 2.0**24  # the first layer is most of the work, so it is in single precision
_LIMIT = 2.0**53
_SCALE = 2.0**9  # of the later layers' weights
_SQUARINGS = 12
_ROW_SHIFTS = ROW_BITS * np.array([[2], [1], [0]])
_BLOCK = 128  # positions that go through the wide layer together. More would overflow the processor's cache

# The C library gives freed memory back to the system, and a tenth of our time would go on faulting it in
# again. Once glibc has freed a large block, it keeps up to twice that much (see M_MMAP_THRESHOLD in mallopt).
np.empty(8 << 20, np.uint8)


class Inputs(NamedTuple):
    """The inputs of some positions, in parts. A row of a `shared` part serves many positions."""

    shared: Sequence[Array]
    picks: Array  # for each shared part, each position's row in it
    own: Array  # the last part, with a row for each position

    @classmethod
    def of(cls, batch: PositionBatch) -> "Inputs":
        """Return a batch's inputs."""
        shared = [_matrix(rows) for rows in (batch.decisions, batch.scores, batch.hands)]
        picks = np.fromiter(batch.picks, np.int64, batch.size) >> _ROW_SHIFTS & 2**ROW_BITS - 1
        return cls(shared, picks, _matrix(batch.odds))

    def joined(self) -> Array:
        """Return one matrix, with a row for each position."""
        shared = [part[rows] for part, rows in zip(self.shared, self.picks, strict=True)]
        return np.hstack([*shared, self.own])


def _matrix(rows: InputRows) -> Array:
    return np.frombuffer(rows.data, np.int8, rows.size).reshape(rows.rows, -1)


class Network:
    """A multi-layer perceptron that estimates each seat's chance to win and its final lead."""

    def __init__(self, layers: Sequence[Layer], scale: float) -> None:
        """The layers hold whole numbers, and their output is `scale` times too large."""
        kinds = [np.float32, *[np.float64] * (len(layers) - 1)]
        self.layers = [(w.astype(kind), b.astype(kind)) for (w, b), kind in zip(layers, kinds, strict=True)]
        self.scale = scale
        # max(x + bias, 0) is max(x, -bias) + bias, so a bias can be left for the next layer to add.
        self._floors, owed = [], np.zeros(len(layers[0][0]))
        for weights, biases in self.layers:
            owed = owed @ weights + biases
            self._floors.append(-owed.astype(weights.dtype))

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
            layers = [(saved[f"weights{n}"], saved[f"biases{n}"]) for n in range(len(saved) // 2)]
            return cls(layers, float(saved["scale"]))

    def write(self, file: IO[bytes]) -> None:
        """Save the network as a compressed .npz file."""
        arrays: dict[str, Any] = {"scale": self.scale}
        for n, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{n}": weights.astype(np.int32), f"biases{n}": biases.astype(np.int64)}
        np.savez_compressed(file, **arrays)

    def values(self, batch: PositionBatch) -> Array:
        """Return a row of outputs for each position of the batch: see `positions.OUTPUTS`."""
        values = self.values_of(Inputs.of(batch))
        if batch.finished:
            values[batch.finished] = batch.results
        return values

    def values_of(self, inputs: Inputs) -> Array:
        """Run the network on these inputs. A shared row goes through the first layer only once."""
        (first, _), (second, _), *rest = self.layers
        sums, at = [], 0
        for part in inputs.shared:
            sums.append(part.astype(np.float32) @ first[at : at + part.shape[1]])
            at += part.shape[1]
        own = inputs.own.astype(np.float32)
        outputs = np.empty((len(own), second.shape[1]))
        for start in range(0, len(own), _BLOCK):
            block = slice(start, start + _BLOCK)
            wide = own[block] @ first[at:]
            for part, rows in zip(sums, inputs.picks, strict=True):
                wide += part.take(rows[block], axis=0)
            np.maximum(wide, self._floors[0], out=wide)
            np.matmul(wide.astype(np.float64), second, out=outputs[block])
        for (weights, _), floor in zip(rest, self._floors[1:], strict=False):
            outputs = np.maximum(outputs, floor, out=outputs) @ weights
        by_output: Array = (outputs - self._floors[-1]).T.copy()
        by_output /= self.scale
        seats = inputs.shared[0][inputs.picks[0], :LEAD]  # the first inputs say which seats are in play
        by_output[:LEAD] = shares(by_output[:LEAD], seats.T > 0)
        by_output[LEAD:] *= LEAD_UNIT
        return by_output.T

    def chances_and_worths(self, batch: PositionBatch) -> tuple[list[float], list[float]]:
        """Return each position's winning chance, and its worth, to the seat that moved."""
        values = self.values(batch)
        return values[:, 0].tolist(), self.worths(values)

    @staticmethod
    def worths(values: Array) -> list[float]:
        """What each position is worth to the seat that moved."""
        worth: list[float] = (values[:, 0] + POINT * values[:, LEAD]).tolist()
        return worth


def shares(strengths: Array, in_play: Array) -> Array:
    """A softmax over the seats in play, with a row for each seat and a column for each position.

    (1 + x / n) ** n stands in for exp(x), whose last bit varies between machines.
    """
    grown: Array = (1 + np.minimum(np.maximum(strengths, -40.0), 40.0) / 2**_SQUARINGS) * in_play
    for _ in range(_SQUARINGS):
        grown *= grown
    grown /= (grown[0] + grown[1]) + (grown[2] + grown[3])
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
