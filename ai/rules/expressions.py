# Compiled by mypyc.
"""A rule, as trees that compiled code evaluates. Every value is a float, and 0 is false."""

from typing import Final

from mypy_extensions import i64

# The operators. A comparison is the set of outcomes for which it holds, so `<=` is `LESS | EQUAL`.
LESS: Final = 1
EQUAL: Final = 2
GREATER: Final = 4
AND: Final = 8
OR: Final = 9
ADD: Final = 10
SUBTRACT: Final = 11
MULTIPLY: Final = 12
DIVIDE: Final = 13
MIN: Final = 14
MAX: Final = 15


class Expression:
    """A condition or a formula, or a part of one."""

    def __init__(self, *, plain: bool) -> None:
        self.plain = plain  # whether its value is simply `number`, which is far quicker than a call
        self.number = 0.0

    def compute(self) -> float:
        """Work out the value of one that is not `plain`."""
        raise NotImplementedError

    def value(self) -> float:
        """Evaluate it, with the facts as they are now."""
        return self.number if self.plain else self.compute()


class Constant(Expression):
    """A number that is written in a rule, or a param's value."""

    def __init__(self, number: float = 0.0) -> None:
        super().__init__(plain=True)
        self.number = number


class Operation(Expression):
    """An operator with two operands."""

    def __init__(self, operator: i64, left: Expression, right: Expression) -> None:
        super().__init__(plain=False)
        self.operator = operator
        self.left = left
        self.right = right

    def compute(self) -> float:
        """Apply it as Python would. `value` is written out, to spare a plain operand reference counting."""
        operator = self.operator
        left = self.left.number if self.left.plain else self.left.compute()
        if (operator == AND and left == 0.0) or (operator == OR and left != 0.0):
            return left
        right = self.right.number if self.right.plain else self.right.compute()
        if operator < AND:
            outcome = LESS if left < right else EQUAL if left == right else GREATER
            return 1.0 if operator & outcome else 0.0
        if operator == MULTIPLY:
            return left * right
        if operator == SUBTRACT:
            return left - right
        if operator == ADD:
            return left + right
        if operator == DIVIDE:
            return left / right
        if operator == MIN:
            return min(left, right)
        return max(left, right) if operator == MAX else right


class ZeroIfUndefined(Expression):
    """A whole condition or formula that divides, and is 0 if it divides by zero."""

    def __init__(self, whole: Expression) -> None:
        super().__init__(plain=False)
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
        """Add one rule's ceiling, with the facts as they are now. `value` is written out for speed."""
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

    def __init__(
        self, number: i64, kind: str, gate: Expression, rest: Expression | None, order: list[Expression]
    ) -> None:
        self.number = number  # its place among the bot's rules, from 1
        self.kind = kind
        self.gate = gate
        self.rest: Expression = Constant(1.0) if rest is None else rest
        self.gate_only = rest is None
        self.by_turn = False  # whether its gate is about the position alone
        self.by: Expression = Constant()  # of a `prefer`
        self.ceiling = Ceiling({})
        self.order = [_OrderKey(expression) for expression in order]
        # These are set anew for each turn or card.
        self.open = False  # whether it passed its gate
        self.following: LiveRule | None = None  # the next rule of its kind that passed its gate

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
