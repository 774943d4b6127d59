# Compiled by mypyc.
"""Builds a part of the network's inputs. Each input is a signed byte."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

ONE: Final = 64  # a flag that is set, or a certainty
LARGEST: Final = 127
_BLANK: Final = bytearray(256)


@mypyc_attr(acyclic=True)
class InputVector:
    """A buffer to which inputs are appended. `size` is where the next one goes."""

    def __init__(self) -> None:
        self.data = _BLANK.copy()
        self.size: i64 = 0

    def put(self, value: i64) -> None:
        """Append a whole number, clamped to `LARGEST` either way."""
        if value:
            if value > LARGEST:
                value = LARGEST
            elif value < -LARGEST:
                value = -LARGEST
            self.data[self.size] = value & 255
        self.size += 1

    def amount(self, value: float) -> None:
        """Append a figure from about -2 to 2, scaled by `ONE`."""
        self.put(i64(value * ONE))

    def flag(self, *, on: bool) -> None:
        """Append `ONE` or 0."""
        if on:
            self.data[self.size] = ONE
        self.size += 1

    def one_of(self, value: i64, low: i64, high: i64) -> None:
        """Append a one-hot encoding of `low` to `high`. Higher values count as `high`; lower set none."""
        if value >= low:
            self.data[self.size + (value if value < high else high) - low] = ONE
        self.size += high - low + 1

    def skip(self, inputs: i64) -> None:
        """Leave this many inputs at 0."""
        self.size += inputs

    def done(self) -> bytearray:
        """Return the inputs appended so far."""
        return self.data[: self.size]
