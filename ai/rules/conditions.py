"""Parses a rule's conditions and formulas, and refuses a mistaken one with its fix.

They are data. `ast` parses them, only the forms below are accepted, and Python never runs them.
"""

import ast
import re
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, product
from math import inf

from ai.rules import expressions as ex
from ai.rules.expressions import Ceiling, Constant, Expression, Operation, ZeroIfUndefined
from ai.rules.facts import FACTS, SUBJECTS, TARGET_CODES, FactValues, range_of
from dragonwood_tui.engine.cards import ATTACKS, STANDARD_DECK
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.text import did_you_mean, fold, quoted, suggest

MAX_LENGTH = 500
MAX_DEPTH = 20
MAX_NUMBER = 1_000_000

Param = bool | int | float | str
Params = Mapping[str, Param]

TARGETS = {
    fold(name): card for card in STANDARD_DECK.cards if not card.event for name in (card.name, card.short)
}
CONSTANTS = {"true": True, "false": False}
_ARITHMETIC = {ast.Add: ex.ADD, ast.Sub: ex.SUBTRACT, ast.Mult: ex.MULTIPLY, ast.Div: ex.DIVIDE}
_FUNCTIONS = {"min": ex.MIN, "max": ex.MAX}
_COMPARISONS = {
    ast.Lt: ex.LESS,
    ast.LtE: ex.LESS | ex.EQUAL,
    ast.Eq: ex.EQUAL,
    ast.NotEq: ex.LESS | ex.GREATER,
    ast.GtE: ex.GREATER | ex.EQUAL,
    ast.Gt: ex.GREATER,
}
_CEILING_TERMS = {"", "chance", "cards", "cards chance", "uses"}
_TEXT = re.compile(r"'[^']*'" r'|"[^"]*"')
# What a condition may hold by mistake outside its quotes, and the fix. The first that fits is given.
_TYPOS = [
    ("[‘’“”]", "it has curly quotes. Retype each as a straight '."),
    ("['\"]", "a quote is opened and never closed. For the Wasps' Nest, write 'wasps'."),
    ("#", "a comment cannot go inside a condition. Put it after the rule's closing }."),
    ("%", "a chance runs from 0 to 1, with no % sign. Write 75% as 0.75."),
    ("=>|≥", "write >= for 'at least'."),
    ("=<|≤", "write <= for 'at most'."),
    ("<>|≠", "write != for 'is not'."),
    (r"(?<![<>=!])=(?!=)|===|\bis\b", "write == to compare two things, or != for 'is not'."),
    ("&", "write 'and' in place of &."),
    (r"\|", "write 'or' in place of |."),
    ("!(?!=)", "write 'not' in place of !."),
    ("[–—−]", "it has a dash where a minus sign belongs. Retype it as -."),
    (r"^[^(\[]*\d,\d", "a number takes a point, as in 0.75."),
]
_FORMS = "Use facts, params, numbers, quoted names, comparisons, and, or, not, in, min, max and + - * /."


@lru_cache(maxsize=4096)
def parse(condition: str) -> ast.expr:
    """Return a condition's syntax tree, in lower case. The tree is shared, so do not change it."""
    if len(condition) > MAX_LENGTH:
        raise BadInput(f"it is longer than the limit of {MAX_LENGTH} characters. Split it into two rules.")
    text = " ".join(fold(condition).split())
    if not text:
        raise BadInput("it is empty. Write a condition such as chance < 0.75, or true for always.")
    bare = _TEXT.sub("0", text)
    if typo := next((fix for pattern, fix in _TYPOS if re.search(pattern, bare)), ""):
        raise BadInput(typo)
    too_deep = BadInput(f"it nests deeper than the limit of {MAX_DEPTH}. Split it into two rules.")
    try:
        with warnings.catch_warnings(action="ignore"):  # Python would print some, such as for a backslash
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError) as error:
        if "too many nested" in str(error):
            raise too_deep from None
        raise BadInput(f"{quoted(condition)} cannot be read. {_syntax_advice(bare)}") from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    if _is_deeper(tree, MAX_DEPTH):
        raise too_deep
    return tree


def _syntax_advice(bare: str) -> str:
    if bare.count("(") != bare.count(")") or bare.count("[") != bare.count("]"):
        return "Close each bracket that it opens."
    if re.search(r"\btarget ?[=!]= ?\w+ (?!and\b|or\b)\w", bare):
        return "Put the card's name in quotes, as in target == 'hungry bear'."
    return "Write it like chance >= 0.75 and not dragon."


def _is_deeper(node: ast.AST, levels: int) -> bool:
    inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    return levels == 0 or any(_is_deeper(child, levels - 1) for child in inner)


@lru_cache(maxsize=16_384)
def names_in(tree: ast.expr) -> frozenset[str]:
    """Return the facts and params that a condition or a formula, or a part of one, names."""
    functions = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return frozenset(n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n not in functions)


@lru_cache(maxsize=4096)
def _divisors(tree: ast.expr) -> list[ast.expr]:
    return [n.right for n in ast.walk(tree) if isinstance(n, ast.BinOp) and isinstance(n.op, ast.Div)]


def clauses_of(tree: ast.expr) -> list[ast.expr]:
    """Split a condition at each `and` that is not in brackets."""
    return tree.values if isinstance(tree, ast.BoolOp) and isinstance(tree.op, ast.And) else [tree]


def constant(node: ast.expr, params: Params) -> Param | None:
    """Return the value of a literal or a param, perhaps negated, or None for anything else."""
    match node:
        case ast.Constant(value=int() | float() | str() as value):
            return value
        case ast.Name(id=name):
            return params.get(name, CONSTANTS.get(name))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            number = constant(operand, params)
            return -number if isinstance(number, int | float) else None
    return None


def kind_of(node: ast.expr, params: Params) -> str:
    """Return the `kind` of the fact that a node names, "text" for any other text, or else ""."""
    if isinstance(constant(node, params), str):
        return "text"
    if isinstance(node, ast.Name) and node.id in FACTS and node.id not in params:
        return FACTS[node.id].kind
    return ""


@dataclass
class Builder:
    """Turns syntax into expressions that read `facts`, or raises `BadInput` with the fix.

    They may name only the facts that are about these `subjects`. A `strict` builder also refuses a slip:
    what can be built, but cannot be what its author meant.
    """

    params: Params
    facts: FactValues
    subjects: Collection[str]
    strict: bool = False

    def whole(self, tree: ast.expr) -> Expression:
        """Build a condition or a formula."""
        return ZeroIfUndefined(self._number(tree)) if self._may_divide_by_zero(tree) else self._number(tree)

    def gated(self, tree: ast.expr) -> tuple[Expression, Expression | None]:
        """Build a condition as two parts that must both hold: what attempts on a card share, and any rest."""
        if self._is_steady(tree):
            return self.whole(tree), None
        if self._may_divide_by_zero(tree):
            return Constant(1.0), self.whole(tree)
        gate: list[Expression] = []
        rest: list[Expression] = []
        may_move = True
        for part in clauses_of(tree):
            # A bot looks through its cards whenever a fact about them is read, so no gate may hide one.
            may_move = may_move and "rest" not in self.subjects_of(part)
            (gate if may_move and self._is_steady(part) else rest).append(self._number(part))
        self._check_for_bare_number(tree)
        return _joined(ex.AND, gate or [Constant(1.0)]), _joined(ex.AND, rest)

    def ceiling(self, by: ast.expr, *, always: bool) -> Ceiling:
        """Bound what a sound formula can add. Unless `always`, only some attempts on a card get it."""
        terms = None if self._may_divide_by_zero(by) else self._terms(by)
        if terms is None or not (always or terms.keys() == {""}):
            return Ceiling({"": Constant(inf)})
        return Ceiling(terms if always else {"": Operation(ex.MAX, terms[""], Constant())})

    def subjects_of(self, node: ast.expr) -> set[str]:
        """Return what the facts in a part are about."""
        return {FACTS[name].about for name in names_in(node) if name in FACTS and name not in self.params}

    def _is_steady(self, node: ast.expr) -> bool:
        """Whether a part has one value for all attempts on a card."""
        return self.subjects_of(node) <= {"position", "target"}

    def _may_divide_by_zero(self, tree: ast.expr) -> bool:
        return not all(constant(divisor, self.params) for divisor in _divisors(tree))

    def _number(self, node: ast.expr) -> Expression:
        """Build a part whose value is a number, or true or false."""
        value = constant(node, self.params)
        if isinstance(value, int | float):
            if abs(value) > MAX_NUMBER:
                raise BadInput(f"{_shown(node)} is too large. Numbers go up to {MAX_NUMBER:,}.")
            return Constant(float(value))
        if self._is_name(node):
            raise BadInput(
                f"{_shown(node)} is a name, so it can only be compared. "
                "Write it like attack == 'stomp', or target in ('bear', 'wolves')."
            )
        match node:
            case ast.Name(id=name):
                return self._fact(name)
            case ast.BoolOp(op=op, values=values):
                parts = [self._number(each) for each in values]
                self._check_for_bare_number(node)
                return _joined(ex.AND if isinstance(op, ast.And) else ex.OR, parts)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return _negated(self._number(operand))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return _arithmetic(ast.Sub(), Constant(), self._number(operand))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self._number(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _arithmetic(op, self._number(left), self._number(right))
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name in _FUNCTIONS:
                if len(args) < 2:
                    raise BadInput(f"{name} takes two or more values, as in {name}(points, 3).")
                return _joined(_FUNCTIONS[name], [self._number(each) for each in args])
            case ast.Compare(left=left, ops=ops, comparators=rest):
                pairs = zip(ops, pairwise([left, *rest]), strict=True)
                return _joined(ex.AND, [self._comparison(a, op, b) for op, (a, b) in pairs])
        raise BadInput(f"{_shown(node)} cannot be used in a rule. {_FORMS}")

    def _terms(self, node: ast.expr) -> dict[str, Expression] | None:
        """Multiply a formula out into the terms of a `Ceiling`. Returns None if it has others."""
        if self._is_steady(node):
            return {"": self._number(node)}
        match node:
            case ast.Name(id=name) if name in _CEILING_TERMS:
                return {name: Constant(1.0)}
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._terms(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, op, right) if (a := self._terms(left)) and (b := self._terms(right)):
                zero = Constant()
                if isinstance(op, ast.Add | ast.Sub):
                    return {key: _arithmetic(op, a.get(key, zero), b.get(key, zero)) for key in a | b}
                if isinstance(op, ast.Mult) or b.keys() == {""}:
                    terms: dict[str, Expression] = {}
                    for one, other in product(a, b):
                        key, term = " ".join(sorted([one, other])).strip(), _arithmetic(op, a[one], b[other])
                        terms[key] = _arithmetic(ast.Add(), terms.get(key, zero), term)
                    return terms if terms.keys() <= _CEILING_TERMS else None
        return None

    def _is_name(self, node: ast.expr) -> bool:
        return kind_of(node, self.params) in ("text", "attack", "card")

    def _fact(self, name: str) -> Expression:
        if name not in FACTS:
            raise BadInput(f"there is no fact or param {quoted(name)}. {self._advice_on(name)}")
        if (about := FACTS[name].about) not in self.subjects:
            fix = "a discard or keep rule" if about == "card" else "a never, prefer or take rule"
            raise BadInput(
                f"{quoted(name)} is about {SUBJECTS[about]}, which this kind of rule cannot see. Use {fix}."
            )
        return self.facts.named(name)

    def _advice_on(self, name: str) -> str:
        if name in ATTACKS:
            return f"Write attack == '{name}', with the quotes."
        if name in TARGETS:
            return f"Write target == '{name}', with the quotes."
        return did_you_mean(name, [*self.params, *FACTS]) or "`dragonwood bots --facts` lists the facts."

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> Expression:
        if isinstance(op, ast.In | ast.NotIn):
            if not isinstance(right, ast.List | ast.Tuple) or not right.elts:
                raise BadInput("'in' takes a list in square brackets, as in target in ['bear', 'wolves'].")
            for item in right.elts:
                self._check_for_range(item)
            found = _joined(ex.OR, [self._comparison(left, ast.Eq(), item) for item in right.elts])
            return found if isinstance(op, ast.In) else _negated(found)
        if self._is_name(left) or self._is_name(right):
            sides = self._names(left, right)
            if not isinstance(op, ast.Eq | ast.NotEq):
                raise BadInput("names have no order. Compare them with ==, != or in.")
        else:
            sides = self._number(left), self._number(right)
            self._check_chance(left, right)
            self._check_chance(right, left)
            self._check_for_foregone(left, op, right)
        return Operation(_COMPARISONS[type(op)], *sides)

    def _names(self, left: ast.expr, right: ast.expr) -> tuple[Expression, Expression]:
        """Build the two sides of a comparison of names, each of which becomes a number."""
        if kind_of(left, self.params) == "text" or not self._is_name(left):
            left, right = right, left
        one, other = constant(left, self.params), constant(right, self.params)
        if isinstance(one, str) and isinstance(other, str):
            return Constant(), Constant(0.0 if fold(one) == fold(other) else 1.0)
        if not (self._is_name(left) and isinstance(left, ast.Name) and isinstance(other, str)):
            for side in (left, right):
                if not self._is_name(side):
                    self._number(side)  # an unknown word gets advice of its own
            raise BadInput(
                f"{_shown(left)} and {_shown(right)} cannot be compared. Only attack and target go with "
                "a name in quotes, as in attack == 'stomp', and numbers take no quotes."
            )
        code = ATTACKS.index(pick(other, ATTACKS, "attack")) if left.id == "attack" else _card_code(other)
        return self._fact(left.id), Constant(float(code))

    def _check_chance(self, fact: ast.expr, other: ast.expr) -> None:
        """Refuse to compare a chance with a number that no chance could be."""
        value = constant(other, self.params)
        if kind_of(fact, self.params) == "chance" and isinstance(value, int | float) and not 0 <= value <= 1:
            given = f"{other.id} is {value:g}" if isinstance(other, ast.Name) else f"it has {value:g}"
            fix = f"Write {value / 100:g} for {value:g}%." if 1 < value <= 100 else "Write 0.75 for 75%."
            raise BadInput(f"a chance runs from 0 to 1, and {given}. {fix}")

    # Slips

    def _written_number(self, node: ast.expr) -> float | None:
        """Return the value of a part that is nothing but numbers and arithmetic, or else None."""
        numbers = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop)
        if all(isinstance(each, numbers) for each in ast.walk(node)) and not self._is_name(node):
            return self.whole(node).value()
        return None

    def _check_for_bare_number(self, joined: ast.expr) -> None:
        if not (self.strict and isinstance(joined, ast.BoolOp)):
            return
        for before, part in zip([None, *joined.values], joined.values, strict=False):
            if self._written_number(part) is not None:
                number, fix = ast.unparse(part), "Name a fact on each side, as in points == 1 or points == 2."
                match before:
                    case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as op], comparators=[other]):
                        among = "in" if isinstance(op, ast.Eq) else "not in"
                        fix = f"Write {ast.unparse(left)} {among} [{ast.unparse(other)}, {number}]."
                word = "and" if isinstance(joined.op, ast.And) else "or"
                raise BadInput(f"{number} stands alone beside '{word}', and is compared with nothing. {fix}")

    def _check_for_range(self, item: ast.expr) -> None:
        match item:
            case ast.BinOp(left=low, op=ast.Sub(), right=high) if self.strict and not names_in(item):
                raise BadInput(
                    f"{_shown(item)} in a list is a subtraction. List each value, as in points in [1, 2, 3], "
                    f"or write a range like {ast.unparse(low)} <= points <= {ast.unparse(high)}."
                )

    def _check_for_foregone(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> None:
        """Refuse to compare a fact with a written number, if the fact's range settles the result."""
        if not self.strict:
            return
        fact, number, if_below, if_above = left, self._written_number(right), ex.LESS, ex.GREATER
        if number is None:
            fact, number, if_below, if_above = right, self._written_number(left), ex.GREATER, ex.LESS
        kind = kind_of(fact, self.params)
        if number is None or not isinstance(fact, ast.Name) or not kind:
            return
        low, high = range_of(fact.id, on_a_turn="card" not in self.subjects)
        may_equal = low <= number <= high and (kind == "chance" or number.is_integer())
        outcomes = {if_below: low < number, ex.EQUAL: may_equal, if_above: high > number}
        results = {bool(_COMPARISONS[type(op)] & each) for each, possible in outcomes.items() if possible}
        if len(results) == 1:
            span = f"{low:g} or more" if high == inf else f"from {low:g} to {high:g}"
            values = "true or false" if kind == "flag" else span if kind == "chance" else "a whole number"
            values += f", {span}" if kind == "number" and low > -inf else ""
            raise BadInput(
                f"{_shown(ast.Compare(left, [op], [right]))} is {'always' if results.pop() else 'never'} "
                f"true, since {fact.id} is {values}. Change the number, or leave the comparison out."
            )


def _arithmetic(op: ast.operator, left: Expression, right: Expression) -> Expression:
    """Join two parts by + - * or /, and do at once whatever does not depend on the facts."""
    joined = Operation(_ARITHMETIC[type(op)], left, right)
    neutral = 0 if isinstance(op, ast.Add | ast.Sub) else 1
    if isinstance(right, Constant) and right.number == neutral:
        return left
    if isinstance(left, Constant) and left.number == neutral and isinstance(op, ast.Add | ast.Mult):
        return right
    if isinstance(left, Constant) and isinstance(right, Constant) and right.number:
        return Constant(joined.value())
    return joined


def _negated(operand: Expression) -> Expression:
    return Operation(ex.EQUAL, operand, Constant())


def _joined(operator: int, parts: Sequence[Expression]) -> Expression:
    """Join parts by an operator such as `AND`. The tree leans right, to reach the first part soonest."""
    joined = parts[-1]
    for part in reversed(parts[:-1]):
        joined = Operation(operator, part, joined)
    return joined


def card_key(name: str) -> str:
    """Return a card's name as `TARGETS` spells it."""
    return " ".join(fold(name).replace("’", "'").replace("_", " ").split())


def _card_code(name: str) -> int:
    key = card_key(name)
    if key in FACTS:
        raise BadInput(f"there is no card {quoted(name)}. Write the fact {key} by itself, with no quotes.")
    if key not in TARGETS:
        raise BadInput(f"there is no card {quoted(name)} to capture. {suggest(name, TARGETS)}")
    return TARGET_CODES[TARGETS[key].index]


def _shown(node: ast.expr) -> str:
    return quoted(node.value if isinstance(node, ast.Constant) else ast.unparse(node))
