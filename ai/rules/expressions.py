# Compiled by mypyc.
"""A rule, as trees that compiled code evaluates. Every value is a float, and 0 is false."""

from mypy_extensions import i64


class Expression:
    """A condition or a formula, or a part of one."""

    def __init__(self) -> None:
        self.plain = False  # whether its value is simply `number`, which is far quicker than a call
        self.number = 0.0

    def compute(self) -> float:
        """Work out the value of one that is not `plain`."""
        raise NotImplementedError

    def value(self) -> float:
        """Evaluate it, with the facts as they are now."""
        return self.number if self.plain else self.compute()


class Number(Expression):
    """A fact, whose `number` is set before each evaluation."""

    def __init__(self, number: float = 0.0) -> None:
        self.plain = True
        self.number = number
        self.used = False  # whether any rule names it, so that a costly fact can be skipped


class Constant(Number):
    """A number that is written in a rule, or a param's value."""


class Watch:
    """Notes whether some facts have been read. If they were not, then their values made no difference."""

    def __init__(self) -> None:
        self.read = False


class WatchedNumber(Number):
    """A fact that tells a `Watch` when it is read."""

    def __init__(self, watch: Watch) -> None:
        super().__init__()
        self.plain = False
        self.watch = watch

    def compute(self) -> float:
        """Return the number, and note that it was read."""
        self.watch.read = True
        return self.number


class Binary(Expression):
    """An operator with two operands."""

    def __init__(self, left: Expression, right: Expression) -> None:
        super().__init__()
        self.left = left
        self.right = right

    def first(self) -> float:
        """Return `left.value()`. Written out, a plain operand costs no reference counting."""
        return self.left.number if self.left.plain else self.left.compute()

    def second(self) -> float:
        """Return `right.value()`."""
        return self.right.number if self.right.plain else self.right.compute()


class And(Binary):
    """`left and right`"""

    def compute(self) -> float:
        """Evaluate `right` only if `left` is true."""
        return 0.0 if self.first() == 0.0 else self.second()


class Or(Binary):
    """`left or right`"""

    def compute(self) -> float:
        """Evaluate `right` only if `left` is false."""
        left = self.first()
        return self.second() if left == 0.0 else left


class Add(Binary):
    """`left + right`"""

    def compute(self) -> float:
        """Return the sum."""
        return self.first() + self.second()


class Subtract(Binary):
    """`left - right`"""

    def compute(self) -> float:
        """Return the difference."""
        return self.first() - self.second()


class Multiply(Binary):
    """`left * right`"""

    def compute(self) -> float:
        """Return the product."""
        return self.first() * self.second()


class Divide(Binary):
    """`left / right`"""

    def compute(self) -> float:
        """Return the quotient. Raises ZeroDivisionError, which `ZeroIfUndefined` catches."""
        return self.first() / self.second()


class Least(Binary):
    """`min(left, right)`"""

    def compute(self) -> float:
        """Return the lesser."""
        left, right = self.first(), self.second()
        return right if right < left else left


class Most(Binary):
    """`max(left, right)`"""

    def compute(self) -> float:
        """Return the greater."""
        left, right = self.first(), self.second()
        return right if right > left else left


class Compare(Binary):
    """Any comparison, given as its result when `left` is less than, equal to or greater than `right`."""

    def __init__(self, left: Expression, right: Expression, results: tuple[float, float, float]) -> None:
        super().__init__(left, right)
        self.if_less, self.if_equal, self.if_greater = results

    def compute(self) -> float:
        """Return 1 if the comparison holds."""
        left, right = self.first(), self.second()
        return self.if_less if left < right else self.if_equal if left == right else self.if_greater


class ZeroIfUndefined(Expression):
    """A whole condition or formula that divides, and is 0 if it divides by zero."""

    def __init__(self, whole: Expression) -> None:
        super().__init__()
        self.whole = whole

    def compute(self) -> float:
        """Return its value, or 0."""
        try:
            return self.whole.value()
        except ZeroDivisionError:
            return 0.0


class _OrderKey:
    """One expression of an `order`, and its values for the latest match and the best so far."""

    def __init__(self, expression: Expression) -> None:
        self.expression = expression
        self.latest = 0.0
        self.best = 0.0


class Ceiling:
    """The most that a `prefer` can add to any attempt on a card, by which most are ruled out untried.

    It is the sum of these expressions, each multiplied by the facts in its name.
    """

    def __init__(self, terms: dict[str, Expression]) -> None:
        zero = Constant()
        self.fixed = terms.get("", zero)
        self.chance = terms.get("chance", zero)
        self.cards = terms.get("cards", zero)
        self.cards_chance = terms.get("cards chance", zero)
        self.uses = terms.get("uses", zero)


class Ceilings:
    """The sum of some `Ceiling`s, for one card."""

    def __init__(self) -> None:
        self.fixed = 0.0
        self.chance = 0.0
        self.cards = 0.0
        self.cards_chance = 0.0
        self.uses = 0.0

    def clear(self) -> None:
        """Start a new sum. It starts a little above 0, since the rules round otherwise as they add up."""
        self.fixed, self.chance, self.cards, self.cards_chance, self.uses = 1e-6, 0.0, 0.0, 0.0, 0.0

    def add(self, own: Ceiling) -> None:
        """Add one rule's ceiling, with the facts as they are now. Written out, as `Binary.first` is."""
        self.fixed += own.fixed.number if own.fixed.plain else own.fixed.compute()
        self.chance += own.chance.number if own.chance.plain else own.chance.compute()
        self.cards += own.cards.number if own.cards.plain else own.cards.compute()
        self.cards_chance += own.cards_chance.number if own.cards_chance.plain else own.cards_chance.compute()
        self.uses += own.uses.number if own.uses.plain else own.uses.compute()

    def at(self, chance: float, cards: float, uses: float) -> float:
        """Return the ceiling for one attempt."""
        return (
            self.fixed
            + chance * (self.chance + cards * self.cards_chance)
            + cards * self.cards
            + uses * self.uses
        )


class LiveRule:
    """A rule, tied to one bot's facts.

    Its condition is `gate and rest`. The gate is the same for all attempts on a card, so it is tried once.
    """

    def __init__(self, number: i64, kind: str, gate: Expression, rest: Expression | None) -> None:
        self.number = number  # its place among the bot's rules, from 1
        self.kind = kind
        self.gate = gate
        self.rest: Expression = Constant(1.0) if rest is None else rest
        self.gate_only = rest is None
        self.by_turn = False  # whether its gate is about the position alone
        self.by: Expression = Constant()  # of a `prefer`
        self.ceiling = Ceiling({})
        self.order: list[_OrderKey] = []
        # These are set anew for each turn or card.
        self.open = False  # whether it passed its gate
        self.following: LiveRule | None = None  # the next rule of its kind that passed its gate

    def order_by(self, expression: Expression) -> None:
        """Add an expression to its `order`."""
        self.order.append(_OrderKey(expression))

    def matches(self) -> bool:
        """Whether its whole condition holds, with the facts as they are now."""
        return self.passes_gate() and self.passes_rest()

    def passes_gate(self) -> bool:
        """Whether `gate` holds."""
        return (self.gate.number if self.gate.plain else self.gate.compute()) != 0.0

    def passes_rest(self) -> bool:
        """Whether `rest` holds."""
        return self.gate_only or self.rest.value() != 0.0

    def against_best(self) -> i64:
        """Return 1, 0 or -1, as its `order` puts the present match above, level with or below the best."""
        result: i64 = 0
        for key in self.order:
            key.latest = key.expression.value()
            if not result and key.latest > key.best:
                result = 1
            elif not result and key.latest < key.best:
                result = -1
        return result

    def note_best(self) -> None:
        """Take the match that `against_best` last saw as the best so far."""
        for key in self.order:
            key.best = key.latest
