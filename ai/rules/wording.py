"""Puts a rule into an English sentence."""

import ast
import re
from itertools import pairwise

from ai.rules.conditions import TARGETS, Params, card_key, constant, kind_of, parse
from ai.rules.facts import FACTS
from ai.rules.rule import Rule
from dragonwood_tui.support.text import printable

_VERBS = {
    ast.Lt: "is below",
    ast.LtE: "is at most",
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.GtE: "is at least",
    ast.Gt: "is above",
    ast.In: "is",
    ast.NotIn: "is not",
}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.GtE: ast.LtE, ast.Gt: ast.Lt}
_OPENINGS = {
    "never": "Never attack",
    "take": "Attack",
    "reload": "Reload",
    "discard": "Give up a card",
    "keep": "Keep a card",
}


def describe_rule(rule: Rule, params: Params) -> str:
    """Word a checked rule, with its params filled in: "Never attack when the chance is below 75%."."""
    tree = parse(rule.condition)
    when = "" if constant(tree, params) is True else f" when {_clause(tree, params)}"
    opening = _OPENINGS[rule.kind] if rule.by is None else _preference(rule.by, params)
    order = ", then ".join(_order_key(parse(formula), params) for formula in rule.order)
    return printable(f"{opening}{when}.{f' Choose by {order}.' if order else ''}")


def _preference(by: float | str, params: Params) -> str:
    points = constant(parse(by), params) if isinstance(by, str) else by
    if not isinstance(points, int | float):
        return f"Add {_formula(parse(str(by)), params)} to an attack's score"
    verb = "Mark an attack down" if points < 0 else "Favour an attack"
    return f"{verb} by {abs(points):g} point{'' if abs(points) == 1 else 's'}"


def _order_key(node: ast.expr, params: Params) -> str:
    first = "highest"
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        node, first = node.operand, "lowest"
    is_not = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    if is_not or isinstance(node, ast.Compare) or kind_of(node, params) == "flag":
        return f"whether {_clause(node, params)} ({'yes' if first == 'highest' else 'no'} first)"
    return f"{_noun(node, '', params)} ({first} first)"


def _formula(node: ast.expr, params: Params) -> str:
    """Write a formula as its author did, but with the values of its params."""

    def filled_in(word: re.Match[str]) -> str:
        return repr(params[word[0]]).lower() if word[0] in params else word[0]

    return re.sub(r"'[^']*'|[\w.]+(?![\w.(])", filled_in, ast.unparse(node))


def _clause(node: ast.expr, params: Params) -> str:
    match node:
        case ast.BoolOp(op=op, values=values):
            parts = [_clause(value, params) for value in values]
            parts = [f"({p})" if isinstance(v, ast.BoolOp) else p for v, p in zip(values, parts, strict=True)]
            return f"{', '.join(parts[:-1])} {'and' if isinstance(op, ast.And) else 'or'} {parts[-1]}"
        case ast.Name(id=name) if kind_of(node, params) == "flag":
            return FACTS[name].phrase
        case ast.UnaryOp(op=ast.Not(), operand=ast.Name(id=name) as flag) if kind_of(flag, params) == "flag":
            return FACTS[name].negated
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return f"not ({_clause(operand, params)})"
        case ast.Compare(left=left, ops=ops, comparators=rest):
            pairs = zip(ops, pairwise([left, *rest]), strict=True)
            parts = [_comparison(a, type(op), b, params) for op, (a, b) in pairs]
            return f"({' and '.join(parts)})" if parts[1:] else parts[0]
    if (value := constant(node, params)) is not None:
        return f"{node.id} is {'on' if value else 'off'}" if isinstance(node, ast.Name) else str(value)
    return f"{_noun(node, '', params)} is not 0"


def _comparison(left: ast.expr, op: type[ast.cmpop], right: ast.expr, params: Params) -> str:
    if isinstance(right, ast.List | ast.Tuple):
        other = " or ".join(_noun(item, kind_of(left, params), params) for item in right.elts)
        return f"{_noun(left, '', params)} {_VERBS[op]} {other}"
    if constant(left, params) is not None and constant(right, params) is None:
        left, op, right = right, _MIRRORED.get(op, op), left
    return f"{_noun(left, '', params)} {_VERBS[op]} {_noun(right, kind_of(left, params), params)}"


def _noun(node: ast.expr, beside: str, params: Params) -> str:
    """Word one side of a comparison. `beside` is the kind of the fact on the other side, if any."""
    value = constant(node, params)
    if isinstance(value, str):
        if beside == "card":
            return f"the {TARGETS[card_key(value)].name}"
        return f"a {value.strip().title()}" if beside == "attack" else repr(value)
    if isinstance(value, bool):
        return str(value).lower()
    if value is not None:
        return f"{100 * value:g}%" if beside == "chance" else f"{value:g}"
    if isinstance(node, ast.Name) and kind_of(node, params) != "flag":
        return FACTS[node.id].phrase
    return _formula(node, params)
