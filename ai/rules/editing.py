"""Small changes to a list of rules, for a search to try, and the numbers that are written in rules."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import floor, log10
from random import Random

from ai.rules.conditions import Params, clauses_of, parse
from ai.rules.rule import KINDS, Rule, rule_error

Rules = tuple[Rule, ...]

# Where a search starts from nothing. A `take` would gain more at first, but it hides every score, so little
# can be built on it. A prize that is added later needs these costs, or the bot would try for it at any odds.
FIRST_RULE = Rule("prefer", "true", "chance * points - 0.5 * cards - 1.5 * (1 - chance)")
# Rules that a player might try. Those that chance makes from the parts below are seldom as good.
_IDEAS = (
    Rule("never", "loses_game"),
    Rule("never", "uses > 0 and points < 4"),
    Rule("prefer", "not last_round", "0.8 * chance - 0.4 * chance * cards"),
    Rule("prefer", "wins_game", "4 * chance"),
    Rule("prefer", "lasting", "0.12 * chance * turns_left"),
    Rule("prefer", "target == 'cloak'", "0.08 * chance * turns_left"),
    Rule("prefer", "enhancement", "0.6 * chance"),
    Rule("prefer", "not last_round", "-1.2 * (1 - chance)"),
    Rule("prefer", "not last_round", "-0.25 * cards"),
    Rule("prefer", "hand == 9", 1.5),
    Rule("prefer", "turns_left < 4", "0.2 * cards"),
    Rule("prefer", "dragon and dragons_left == 2", -0.8),
    Rule("take", "last_round and lead < 0 and chance >= 0.3", order=("points",)),
    Rule("take", "hand == 9 and chance >= 0.6"),
)
# The parts of a condition, by what they are about, each with the values that may fill it in.
_CLAUSES: dict[str, dict[str, Sequence[object]]] = {
    "target": {
        "{}": ("creature", "enhancement", "lasting", "dragon", "not dragon", "wins_game", "missed"),
        "target == '{}'": ("cloak", "unicorn", "spinach", "disguise", "sword", "mushroom", "bolt", "potion"),
        "points >= {}": (2, 3, 4, 5),
        "points <= {}": (1, 2, 3),
    },
    "attack": {
        "chance >= {}": (0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
        "chance < {}": (0.3, 0.4, 0.5, 0.6, 0.7),
        "cards >= {}": (2, 3, 4, 5),
        "cards <= {}": (1, 2, 3),
        "attack == '{}'": ("strike", "stomp", "scream"),
    },
    "card": {
        "{} == 1": ("run", "same_number", "same_colour"),
        "{} >= 3": ("run", "same_number", "same_colour"),
        "same_colour == largest_colour": ("",),
    },
    "position": {
        "{}": ("last_round", "not last_round", "dragon_showing", "dragons_left == 2", "deck_pass == 1"),
        "hand >= {}": (6, 7, 8, 9),
        "hand <= {}": (2, 3, 4, 5),
        "turns_left < {}": (2, 4, 8),
        "turns_left > {}": (0, 4, 12, 24),
        "{} > 0": ("lead", "creature_lead", "owned"),
        "{} < 0": ("lead", "creature_lead"),
    },
}
# The terms of a formula, each with a factor at which it makes a modest difference.
_TERMS = {
    "": 0.5,
    "chance": 0.7,
    "(1 - chance)": 1.0,
    "chance * points": 0.15,
    "chance * cards": 0.2,
    "chance * turns_left": 0.04,
    "cards": 0.15,
    "uses": 0.5,
    "hand": 0.06,
    "owned": 0.15,
    "turns_left": 0.02,
    "lead": 0.03,
}
_ORDERS = {
    "take": ("points", "chance", "-cards", "points - cards", "chance * points"),
    "discard": ("-same_colour", "-same_number", "-run", "-same_colour - same_number - run"),
}

# Whole numbers are left alone in a comparison, where they count things, and so is the 1 of `1 - chance`.
_DECIMAL = re.compile(r"(?<![\w.])\d*\.\d+(?![\w.])")
_AMOUNT = re.compile(r"(?<![\w.])(?<![<>=e][ -])\d*\.?\d+(?![\w.]| - chance)|" + _DECIMAL.pattern)


def numbers_in(rule: Rule) -> list[float]:
    """List the numbers of a rule that can be moved by degrees, without their signs."""
    return [float(each) for each in _DECIMAL.findall(rule.condition) + _AMOUNT.findall(str(rule.by))]


def with_numbers(rule: Rule, change: Callable[[float], float], params: Params) -> Rule:
    """Return the rule with each of its `numbers_in` changed in turn, or as it is if that makes it unsound."""

    def threshold(match: re.Match[str]) -> str:
        old = float(match[0])
        return _written(min(0.99, change(old)) if old < 1 else change(old))  # it may be a chance

    changed = replace(rule, condition=_DECIMAL.sub(threshold, rule.condition))
    if rule.by is not None:
        formula = _AMOUNT.sub(lambda amount: _written(change(float(amount[0]))), str(rule.by))
        changed = replace(changed, by=_by(formula))
    return rule if rule_error(changed, params) else changed


def rounded(rule: Rule, digits: int, params: Params) -> Rule:
    """Round a rule's numbers to this many significant digits."""
    return with_numbers(rule, lambda x: x and round(x, digits - 1 - floor(log10(x))), params)


def _written(number: float) -> str:
    return f"{number:.4f}".rstrip("0").removesuffix(".")


def _by(formula: str) -> float | str:
    """Return a formula as `by` holds it: a number needs no quotes."""
    if re.fullmatch(r"-?\d+", formula):
        return int(formula)
    return float(formula) if re.fullmatch(r"-?\d*\.\d+", formula) else formula


def length(rules: Rules) -> int:
    """Measure how much there is to read: two for a rule, and one for each word and number."""
    return sum(
        2 + len(re.findall(r"[\w.]+", f"{rule.condition} {rule.by or ''} {rule.order}")) for rule in rules
    )


def without(rules: Rules, index: int) -> Rules:
    """Return the rules but for one."""
    return rules[:index] + rules[index + 1 :]


def variations(rules: Rules, params: Params, most: int, count: int, chance: Random) -> list[Rules]:
    """Make up to `count` sound lists of at most `most` rules, each a small change from these."""
    found: dict[Rules, None] = {}
    for _ in range(10 * count):
        changed = _varied(rules, params, most, chance)
        sound = not any(rule_error(rule, params) for rule in changed if rule not in rules)
        if sound and changed != rules and len(set(changed)) == len(changed):
            found[changed] = None
        if len(found) == count:
            break
    return list(found)


def _varied(rules: Rules, params: Params, most: int, chance: Random) -> Rules:
    """Add, drop, move or rewrite one rule."""
    way = chance.choices(("add", "drop", "move", "rewrite"), (11, 1, 1, 7))[0] if rules else "add"
    index = chance.randrange(len(rules)) if rules else 0
    if way == "drop":
        return without(rules, index)
    if way == "rewrite":
        return (*rules[:index], _rewritten(rules[index], chance), *rules[index + 1 :])
    if way == "move":
        rule, rest = rules[index], without(rules, index)
        if rule.kind in ("never", "prefer"):  # which act alike wherever they stand
            return rules
    else:
        rest = without(rules, index) if len(rules) >= most else rules
        idea = with_numbers(chance.choice(_IDEAS), lambda x: _near(x, chance), params)
        rule = idea if chance.random() < 0.4 else _new_rule(chance)
    place = len(rest) if rule.kind == "prefer" else chance.randint(0, len(rest))
    return (*rest[:place], rule, *rest[place:])


def _near(number: float, chance: Random) -> float:
    return number * chance.lognormvariate(0, 0.3)


def _new_rule(chance: Random) -> Rule:
    kind = chance.choices(("prefer", "never", "take", "reload", "discard", "keep"), (12, 2, 2, 1, 1, 1))[0]
    if kind == "prefer":
        return Rule(kind, _clause(kind, chance), _by(_sum_of([_term(chance)])))
    rule = Rule(kind, f"{_clause(kind, chance)} and {_clause(kind, chance)}")
    return _reordered(rule, chance) if kind in _ORDERS else rule


def _rewritten(rule: Rule, chance: Random) -> Rule:
    """Add, drop or replace a term of its formula or a clause of its condition, or give it another order."""
    if rule.by is not None and chance.random() < 0.6:
        terms = _edited(_terms_of(parse(str(rule.by))), _term(chance), chance)
        return replace(rule, by=_by(_sum_of(terms))) if terms else rule
    if rule.kind in _ORDERS and chance.random() < 0.3:
        return _reordered(rule, chance)
    parts = clauses_of(parse(rule.condition))
    clauses = [f"({ast.unparse(p)})" if isinstance(p, ast.BoolOp) else ast.unparse(p) for p in parts]
    clauses = _edited([each for each in clauses if each != "true"], _clause(rule.kind, chance), chance)
    return replace(rule, condition=" and ".join(dict.fromkeys(clauses)) or "true")


def _edited(parts: list[str], new: str, chance: Random) -> list[str]:
    """Add a part, drop one, or put the new one in the place of another."""
    index = chance.randrange(len(parts)) if parts else 0
    before, after = parts[:index], parts[index + 1 :]
    return chance.choices([[*parts, new], before + after, [*before, new, *after]], (2, 1, 1))[0]


def _reordered(rule: Rule, chance: Random) -> Rule:
    return replace(rule, order=tuple(chance.sample(_ORDERS[rule.kind], chance.randint(0, 2))))


def _clause(kind: str, chance: Random) -> str:
    clauses = _CLAUSES[chance.choice([about for about in KINDS[kind].sees if about in _CLAUSES])]
    form = chance.choice(list(clauses))
    return form.format(chance.choice(clauses[form]))


def _term(chance: Random) -> str:
    """Make a term, with its sign in front."""
    term = chance.choice(list(_TERMS))
    return f"{chance.choice('+-')} {_written(_near(_TERMS[term], chance))} * {term}".removesuffix(" * ")


def _terms_of(node: ast.expr) -> list[str]:
    """Split a formula into terms, each with its sign in front."""
    match node:
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub()):
            last = ast.unparse(ast.BinOp(ast.Constant(0), node.op, node.right)).removeprefix("0 ")
            return [*_terms_of(left), last]
    first = ast.unparse(ast.BinOp(ast.Constant(0), ast.Add(), node)).removeprefix("0 ")
    return [first.replace("+ -", "- ", 1) if first.startswith("+ -") else first]


def _sum_of(terms: list[str]) -> str:
    return re.sub(r"^\+ |(?<=^-) ", "", " ".join(terms))
