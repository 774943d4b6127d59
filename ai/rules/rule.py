"""A bot's rules and params as settings: reading them from TOML, and checking them."""

import keyword
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from ai.rules.conditions import CONSTANTS, MAX_NUMBER, Builder, Param, Params, names_in, parse
from ai.rules.expressions import LiveRule
from ai.rules.facts import FactValues
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME, Toml, convert, pick
from dragonwood_tui.support.text import fold, printable, quoted

MAX_RULES = 50  # with the inherited ones
MAX_PARAMS = 50
MAX_ORDER = 10

_EXAMPLE = '{ never = "chance < 0.75" }'
_PARAM_KINDS: dict[type, Any] = {
    bool: bool,
    int: Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)],
    float: Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)],
    str: Annotated[str, Meta(max_length=MAX_NAME)],
}


@dataclass(frozen=True)
class Rule:
    """One rule, as its user wrote it."""

    kind: str  # one of KINDS
    condition: str
    by: float | str | None = None  # of a `prefer`: points, or a formula
    order: tuple[str, ...] = ()  # of a `take` or a `discard`: formulas

    def table(self) -> Toml:
        """Return the rule as an item of a bot's `rules`."""
        by = {} if self.by is None else {"by": self.by}
        return {self.kind: self.condition, **by} | ({"order": list(self.order)} if self.order else {})

    def names(self) -> frozenset[str]:
        """Return the facts and params that its condition and its formulas name."""
        texts = [self.condition, "0" if self.by is None else str(self.by), *self.order]
        return frozenset().union(*(names_in(parse(text)) for text in texts))

    def live(self, number: int, params: Params, facts: FactValues, *, strict: bool = False) -> LiveRule:
        """Tie the rule to one bot's facts. Raises `BadInput`, with the fix, if it is mistaken."""
        builder, condition = Builder(params, facts, KINDS[self.kind].sees, strict), parse(self.condition)
        gate, rest = builder.gated(condition)
        live = LiveRule(number, self.kind, gate, rest, [builder.whole(parse(each)) for each in self.order])
        live.by_turn = builder.subjects_of(condition) <= {"position"}
        if self.by is not None:
            live.by = builder.whole(parse(str(self.by)))
            live.ceiling = builder.ceiling(parse(str(self.by)), always=live.gate_only)
        return live


class Kind(NamedTuple):
    """A kind of rule."""

    meaning: str
    sees: tuple[str, ...]  # what the facts that it may name are about
    example: Rule


_ATTEMPT = ("target", "attack", "rest", "position")
_CARD = ("card", "rest", "position")
KINDS = {
    "never": Kind("drops the attempts that match", _ATTEMPT, Rule("never", "chance < 0.5")),
    "prefer": Kind(
        "adds `by`, a number or a formula, to the score of the attempts that match",
        _ATTEMPT,
        Rule("prefer", "creature", "chance * points - 0.5 * cards"),
    ),
    "take": Kind(
        "plays an attempt that matches: the highest by its `order`, and then by score",
        _ATTEMPT,
        Rule("take", "creature and chance >= 0.7", order=("points", "-cards")),
    ),
    "reload": Kind("Reloads if the position matches", ("position",), Rule("reload", "hand < 4")),
    "discard": Kind(
        "when a card must go, gives up one that matches: the highest by its `order`",
        _CARD,
        Rule("discard", "same_number == 1", order=("-same_colour",)),
    ),
    "keep": Kind("gives up a card that matches only if every card does", _CARD, Rule("keep", "run >= 3")),
}


def rule_error(rule: Rule, params: Params, *, stored: bool = False) -> str:
    """Say what is wrong with a rule and how to fix it, or return "" if nothing is.

    A slip, such as `points == 1 or 2`, is let pass in a `stored` rule, since games have been played by it.
    """
    try:
        # Many bots may share a rule. They share its check too, unless they change a param that it names.
        named = rule.names()
        _check(rule, tuple((name, params[name] if name in named else 0) for name in params), stored=stored)
    except BadInput as error:
        return str(error)
    return ""


@lru_cache(maxsize=4096)
def _check(rule: Rule, params: tuple[tuple[str, Param], ...], *, stored: bool) -> None:
    rule.live(0, dict(params), FactValues(), strict=not stored)


def read_rules(items: object, where: str) -> tuple[Rule, ...]:
    """Read the `rules` of the bot at `where`. `rule_error` checks their conditions."""
    if not isinstance(items, list):
        raise BadInput(f"{where}.rules must be a list, as in rules = [{_EXAMPLE}].")
    rules = []
    for number, item in enumerate(items, 1):
        try:
            rules.append(_read_rule(item))
        except BadInput as error:
            raise BadInput(f"{where}, rule {number}: {error}") from None
    return tuple(rules)


def _read_rule(item: object) -> Rule:
    if not isinstance(item, dict):
        raise BadInput(f"a rule is a table in braces, such as {_EXAMPLE}.")
    given = {pick(key, [*KINDS, "by", "order"], "kind of rule"): value for key, value in item.items()}
    kinds = [key for key in given if key in KINDS]
    if len(kinds) != 1 or len(given) != len(item):
        raise BadInput(f"a rule has exactly one of {', '.join(KINDS)}. Give each its own braces.")
    kind, condition, by, order = kinds[0], given[kinds[0]], given.get("by"), given.get("order", [])
    if isinstance(condition, bool):
        condition = str(condition).lower()
    if not isinstance(condition, str):
        raise BadInput(f"a condition is text in quotes, as in {_EXAMPLE}.")
    if by is None and kind == "prefer":
        raise BadInput('prefer needs the points to add, as in { prefer = "dragon", by = 2 }.')
    if by is not None and kind != "prefer":
        raise BadInput(f"'by' goes only with prefer, and this is a {kind} rule. Remove it.")
    if isinstance(by, bool) or not isinstance(by, int | float | str | None):
        raise BadInput("""'by' takes a number, or a formula in quotes, as in by = "chance * points".""")
    if isinstance(by, int | float) and not abs(by) <= MAX_NUMBER:
        raise BadInput(f"'by' is {quoted(by)}. Give it a number up to {MAX_NUMBER:,}.")
    order = [order] if isinstance(order, str) else order
    if not isinstance(order, list) or len(order) > MAX_ORDER or any(type(each) is not str for each in order):
        raise BadInput(f"""'order' lists up to {MAX_ORDER} formulas in quotes, as in ["points", "-cards"].""")
    if order and kind not in ("take", "discard"):
        raise BadInput(f"'order' goes only with take or discard, not with {kind}. Remove it.")
    by = _one_line(by) if isinstance(by, str) else by
    return Rule(kind, _one_line(condition), by, tuple(map(_one_line, order)))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def read_params(table: object, where: str) -> dict[str, Param]:
    """Read the `params` of a bot with rules. Their names are put in lower case."""
    if not isinstance(table, dict):
        raise BadInput(f"{where}.params must be a table, like {{ sure = 0.75 }}.")
    if len(table) > MAX_PARAMS:
        raise BadInput(f"{where} has {len(table):,} params, and the limit is {MAX_PARAMS}. Remove some.")
    params: dict[str, Param] = {}
    for key, value in table.items():
        name = fold(key)
        if not name.isidentifier() or keyword.iskeyword(name) or name in CONSTANTS or len(name) > MAX_NAME:
            raise BadInput(
                f"{where}: a rule could not name the param {quoted(key)}. Use a word like min_odds."
            )
        if name in params:
            raise BadInput(f"{where}: the param {quoted(name)} is given twice, in two spellings. Keep one.")
        if type(value) not in _PARAM_KINDS:
            raise BadInput(f"{where}.params.{name} must be a number, text, true or false.")
        value = convert(value, _PARAM_KINDS[type(value)], f"[{where}]", f"params.{name}")
        params[name] = printable(value) if isinstance(value, str) else value
    return params


def params_in_use(rules: Sequence[Rule], params: Params) -> dict[str, Param]:
    """Return the params that some rule names."""
    named = {name for rule in rules for name in rule.names()}
    return {name: value for name, value in params.items() if name in named}


def holds_a_chance(name: str, rules: Sequence[Rule], params: Params) -> bool:
    """Whether a rule compares this numeric param with a chance, so that it must stay from 0 to 1."""
    return any(rule_error(rule, {**params, name: 2.0}, stored=True) for rule in rules if name in rule.names())
