"""Parses a rule's condition, and refuses a mistaken one with its fix.

A condition is data. `ast` parses it, only the forms below are accepted, and Python never runs it.
"""

import ast
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from ai.rules import expressions
from ai.rules.expressions import And, Compare, Expression, FalseIfUndefined, Not, Number, Or, Subtract
from ai.rules.facts import FACTS
from ai.rules.values import TARGET_CODES, FactValues
from dragonwood_tui.engine.cards import ATTACKS, STANDARD_DECK
from dragonwood_tui.support.errors import BadInput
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
_ARITHMETIC = {
    ast.Add: expressions.Add,
    ast.Sub: expressions.Subtract,
    ast.Mult: expressions.Multiply,
    ast.Div: expressions.Divide,
}
# Each comparison's result when its left side is less than, equal to and greater than its right.
_COMPARISONS = {
    ast.Lt: (1.0, 0.0, 0.0),
    ast.LtE: (1.0, 1.0, 0.0),
    ast.Eq: (0.0, 1.0, 0.0),
    ast.NotEq: (1.0, 0.0, 1.0),
    ast.GtE: (0.0, 1.0, 1.0),
    ast.Gt: (0.0, 0.0, 1.0),
}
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
_FORMS = "Use facts, params, numbers, quoted names, comparisons, and, or, not, in and + - * /."


@lru_cache(maxsize=1024)
def parse(condition: str) -> ast.expr:
    """Return a condition's syntax tree, in lower case. The tree is shared, so do not change it."""
    if len(condition) > MAX_LENGTH:
        raise BadInput(f"it is longer than the limit of {MAX_LENGTH} characters. Split it into two rules.")
    text = " ".join(fold(condition).split())
    if not text:
        raise BadInput("its condition is empty. Write one such as chance < 0.75, or true for always.")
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


def names_in(condition: str) -> set[str]:
    """Return the facts and params that a condition names."""
    return {node.id for node in ast.walk(parse(condition)) if isinstance(node, ast.Name)}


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


def build(condition: str, params: Params, facts: FactValues, *, about_attempt: bool) -> Expression:
    """Turn a condition into an expression that reads `facts`, or raise `BadInput` with the fix.

    Without `about_attempt`, it may name only facts about the position.
    """
    tree = parse(condition)
    built = _Builder(params, facts, about_attempt=about_attempt).number(tree)
    return FalseIfUndefined(built) if any(isinstance(node, ast.Div) for node in ast.walk(tree)) else built


class _Builder:
    """Builds the expression for each accepted form of syntax."""

    def __init__(self, params: Params, facts: FactValues, *, about_attempt: bool) -> None:
        self.params = params
        self.facts = facts
        self.about_attempt = about_attempt

    def number(self, node: ast.expr) -> Expression:
        """Build a part whose value is a number, or true or false."""
        value = constant(node, self.params)
        if isinstance(value, int | float):
            if abs(value) > MAX_NUMBER:
                raise BadInput(f"{_shown(node)} is too large. Numbers go up to {MAX_NUMBER:,}.")
            return Number(float(value))
        if self._is_name(node):
            raise BadInput(
                f"{_shown(node)} is a name, so it can only be compared. "
                "Write it like attack == 'stomp', or target in ('bear', 'wolves')."
            )
        match node:
            case ast.Name(id=name):
                return self._fact(name)
            case ast.BoolOp(op=op, values=values):
                return _joined(And if isinstance(op, ast.And) else Or, [self.number(v) for v in values])
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return Not(self.number(operand))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return Subtract(Number(), self.number(operand))
            case ast.UnaryOp(op=ast.UAdd(), operand=operand):
                return self.number(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
                return _ARITHMETIC[type(op)](self.number(left), self.number(right))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                pairs = zip(ops, pairwise([left, *rest]), strict=True)
                return _joined(And, [self._comparison(a, op, b) for op, (a, b) in pairs])
        raise BadInput(f"{_shown(node)} cannot be used in a condition. {_FORMS}")

    def _is_name(self, node: ast.expr) -> bool:
        return kind_of(node, self.params) in ("text", "attack", "card")

    def _fact(self, name: str) -> Number:
        if name not in FACTS:
            raise BadInput(f"there is no fact or param {quoted(name)}. {self._advice_on(name)}")
        if FACTS[name].about == "attempt" and not self.about_attempt:
            position = ", ".join(key for key, fact in FACTS.items() if fact.about == "position")
            raise BadInput(
                f"{quoted(name)} is about an attempt, and a reload rule sees only the position: {position}. "
                "To hold an attempt back, use a never rule."
            )
        fact: Number = getattr(self.facts, name)
        fact.used = True
        return fact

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
            found = _joined(Or, [self._comparison(left, ast.Eq(), item) for item in right.elts])
            return found if isinstance(op, ast.In) else Not(found)
        if self._is_name(left) or self._is_name(right):
            sides = self._names(left, right)
            if not isinstance(op, ast.Eq | ast.NotEq):
                raise BadInput("names have no order. Compare them with ==, != or in.")
        else:
            sides = self.number(left), self.number(right)
            self._check_chance(left, right)
            self._check_chance(right, left)
        return Compare(*sides, _COMPARISONS[type(op)])

    def _names(self, left: ast.expr, right: ast.expr) -> tuple[Expression, Expression]:
        """Build the two sides of a comparison of names, each of which becomes a number."""
        if kind_of(left, self.params) == "text" or not self._is_name(left):
            left, right = right, left
        one, other = constant(left, self.params), constant(right, self.params)
        if isinstance(one, str) and isinstance(other, str):
            return Number(), Number(0.0 if fold(one) == fold(other) else 1.0)
        if not (self._is_name(left) and isinstance(left, ast.Name) and isinstance(other, str)):
            for side in (left, right):
                if not self._is_name(side):
                    self.number(side)  # an unknown word gets advice of its own
            raise BadInput(
                f"{_shown(left)} and {_shown(right)} cannot be compared. Only attack and target go with "
                "a name in quotes, as in attack == 'stomp', and numbers take no quotes."
            )
        code = _attack_code(other) if FACTS[left.id].kind == "attack" else _card_code(other)
        return self._fact(left.id), Number(float(code))

    def _check_chance(self, fact: ast.expr, other: ast.expr) -> None:
        """Refuse to compare a chance with a number that no chance could be."""
        value = constant(other, self.params)
        if kind_of(fact, self.params) == "chance" and isinstance(value, int | float) and not 0 <= value <= 1:
            given = f"{other.id} is {value:g}" if isinstance(other, ast.Name) else f"it has {value:g}"
            fix = f"Write {value / 100:g} for {value:g}%." if 1 < value <= 100 else "Write 0.75 for 75%."
            raise BadInput(f"a chance runs from 0 to 1, and {given}. {fix}")


def _joined(join: Callable[[Expression, Expression], Expression], parts: Sequence[Expression]) -> Expression:
    """Join parts by `And` or `Or`. The tree leans right, so that the first part is reached soonest."""
    joined = parts[-1]
    for part in reversed(parts[:-1]):
        joined = join(part, joined)
    return joined


def _attack_code(name: str) -> int:
    if fold(name) not in ATTACKS:
        raise BadInput(f"there is no attack {quoted(name)}. {suggest(name, ATTACKS)}")
    return ATTACKS.index(fold(name))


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
