# Compiled by mypyc.
"""A network with one hidden layer, whose weights `scripts/fit_value.py` writes to value.json.

Search spends most of its time here. Compiled code reads a float from an attribute far faster than from
a list, so the hidden units are worked out eight at a time.
"""

import json
from importlib.resources import files
from typing import Final

from mypy_extensions import i64

BLOCK: Final = 8


class _Eight:
    """One number for each unit of a block."""

    def __init__(self, values: list[float]) -> None:
        self.a, self.b, self.c, self.d, self.e, self.f, self.g, self.h = values


class _Block:
    def __init__(self, units: list[list[float]]) -> None:
        """A unit is its output's weight, its bias, and then a weight for each input."""
        columns = [_Eight(list(column)) for column in zip(*units, strict=True)]
        self.out = columns[0]
        self.bias = columns[1]
        self.weights = columns[2:]

    def add_to(self, total: float, inputs: list[float]) -> float:
        w, weights = self.bias, self.weights
        a, b, c, d, e, f, g, h = w.a, w.b, w.c, w.d, w.e, w.f, w.g, w.h
        size: i64 = len(inputs)
        for place in range(size):
            x, w = inputs[place], weights[place]
            a, b, c, d = a + w.a * x, b + w.b * x, c + w.c * x, d + w.d * x
            e, f, g, h = e + w.e * x, f + w.f * x, g + w.g * x, h + w.h * x
        w = self.out
        total = total + w.a * _relu(a) + w.b * _relu(b) + w.c * _relu(c) + w.d * _relu(d)
        return total + w.e * _relu(e) + w.f * _relu(f) + w.g * _relu(g) + w.h * _relu(h)


def _relu(level: float) -> float:
    return level if level > 0.0 else 0.0


UNITS: Final[list[list[float]]] = json.loads(files("ai.network").joinpath("value.json").read_text("utf-8"))
_BLOCKS: Final = [_Block(UNITS[first : first + BLOCK]) for first in range(0, len(UNITS), BLOCK)]


def output(inputs: list[float]) -> float:
    total = 0.0
    for block in _BLOCKS:
        total = block.add_to(total, inputs)
    return total
