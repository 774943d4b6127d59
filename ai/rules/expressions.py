# Compiled by mypyc.
"""A condition, as a tree that compiled code evaluates. Every value is a float, and 0 is false."""


class Expression:
    """A part of a condition."""

    def value(self) -> float:
        """Evaluate it, with the facts as they are now."""
        raise NotImplementedError


class Number(Expression):
    """A constant, or a fact whose `number` is set before each evaluation."""

    def __init__(self, number: float = 0.0) -> None:
        self.number = number
        self.used = False  # whether any condition names it, so that a costly fact can be skipped

    def value(self) -> float:
        """Return the number."""
        return self.number


class WatchedNumber(Number):
    """A fact that notes when it is read. If it was not, then its value made no difference."""

    def __init__(self) -> None:
        super().__init__()
        self.read = False

    def value(self) -> float:
        """Return the number, and set `read`."""
        self.read = True
        return self.number


class Not(Expression):
    """`not operand`"""

    def __init__(self, operand: Expression) -> None:
        self.operand = operand

    def value(self) -> float:
        """Return 1 if the operand is false."""
        return 1.0 if self.operand.value() == 0.0 else 0.0


class Binary(Expression):
    """An operator with two operands."""

    def __init__(self, left: Expression, right: Expression) -> None:
        self.left = left
        self.right = right


class And(Binary):
    """`left and right`"""

    def value(self) -> float:
        """Evaluate `right` only if `left` is true."""
        return 0.0 if self.left.value() == 0.0 else self.right.value()


class Or(Binary):
    """`left or right`"""

    def value(self) -> float:
        """Evaluate `right` only if `left` is false."""
        left = self.left.value()
        return self.right.value() if left == 0.0 else left


class Add(Binary):
    """`left + right`"""

    def value(self) -> float:
        """Return the sum."""
        return self.left.value() + self.right.value()


class Subtract(Binary):
    """`left - right`"""

    def value(self) -> float:
        """Return the difference."""
        return self.left.value() - self.right.value()


class Multiply(Binary):
    """`left * right`"""

    def value(self) -> float:
        """Return the product."""
        return self.left.value() * self.right.value()


class Divide(Binary):
    """`left / right`"""

    def value(self) -> float:
        """Return the quotient. Raises ZeroDivisionError, which `FalseIfUndefined` catches."""
        return self.left.value() / self.right.value()


class Compare(Binary):
    """Any comparison, given as its result when `left` is less than, equal to or greater than `right`."""

    def __init__(self, left: Expression, right: Expression, results: tuple[float, float, float]) -> None:
        super().__init__(left, right)
        self.if_less, self.if_equal, self.if_greater = results

    def value(self) -> float:
        """Return 1 if the comparison holds."""
        left, right = self.left.value(), self.right.value()
        return self.if_less if left < right else self.if_equal if left == right else self.if_greater


class FalseIfUndefined(Expression):
    """A whole condition that divides, and is false if it divides by zero."""

    def __init__(self, condition: Expression) -> None:
        self.condition = condition

    def value(self) -> float:
        """Return the condition's value, or 0."""
        try:
            return self.condition.value()
        except ZeroDivisionError:
            return 0.0
