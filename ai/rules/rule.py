"""A bot's rules and params as settings: reading them from TOML, and checking them."""

import keyword
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta

from ai.rules import conditions
from ai.rules.bot import LiveRule
from ai.rules.conditions import CONSTANTS, MAX_NUMBER, Param, Params
from ai.rules.values import FactValues
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME, Toml, convert, pick
from dragonwood_tui.support.text import fold, printable, quoted

KINDS = {
    "never": "drops the attempts that match",
    "prefer": "adds `by` points to the score of those that match",
    "take": "plays the best-scoring attempt that matches",
    "reload": "Reloads if the position matches",
}
MAX_RULES = 50  # with the inherited ones
MAX_PARAMS = 50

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
    by: float | str | None = None  # of a `prefer`: points, or a param's name

    def table(self) -> Toml:
        """Return the rule as an item of a bot's `rules`."""
        return {self.kind: self.condition} | ({} if self.by is None else {"by": self.by})

    def names(self) -> set[str]:
        """Return the facts and params that it names."""
        return conditions.names_in(self.condition) | ({fold(self.by)} if isinstance(self.by, str) else set())

    def points(self, params: Params) -> float:
        """Return what it adds to a score, which is 0 unless it is a `prefer`."""
        if self.kind != "prefer":
            if self.by is not None:
                raise BadInput(f"'by' goes only with prefer, and this is a {self.kind} rule. Remove it.")
            return 0.0
        if self.by is None:
            raise BadInput('prefer needs the points to add, as in { prefer = "dragon", by = 2 }.')
        by = params.get(fold(self.by), self.by) if isinstance(self.by, str) else self.by
        if isinstance(by, bool | str) or not abs(by) <= MAX_NUMBER:
            raise BadInput(
                f"'by' is {quoted(by)}. Give it a number up to {MAX_NUMBER:,}, or a param that holds one."
            )
        return float(by)

    def live(self, number: int, params: Params, facts: FactValues) -> LiveRule:
        """Tie the rule to one bot's facts. Raises `BadInput`, with the fix, if it is mistaken."""
        condition = conditions.build(self.condition, params, facts, about_attempt=self.kind != "reload")
        return LiveRule(number, self.kind, condition, self.points(params))


def rule_error(rule: Rule, params: Params) -> str:
    """Say what is wrong with a rule and how to fix it, or return "" if nothing is."""
    try:
        rule.live(0, params, FactValues())
    except BadInput as error:
        return str(error)
    return ""


def check_rules(rules: Sequence[Rule], params: Params, where: str) -> None:
    """Refuse the first mistaken rule of the bot at `where`, by its number."""
    if len(rules) > MAX_RULES:
        raise BadInput(f"{where} has {len(rules):,} rules in all, and the limit is {MAX_RULES}. Remove some.")
    for number, rule in enumerate(rules, 1):
        if error := rule_error(rule, params):
            raise BadInput(f"{where}, rule {number}: {error}")


def read_rules(items: object, where: str) -> tuple[Rule, ...]:
    """Read the `rules` of the bot at `where`. `check_rules` checks their conditions."""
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
    given = {pick(key, [*KINDS, "by"], "kind of rule"): value for key, value in item.items()}
    kinds = [key for key in given if key in KINDS]
    if len(kinds) != 1 or len(given) != len(item):
        raise BadInput(f"a rule has exactly one of {', '.join(KINDS)}. Give each its own braces.")
    condition, by = given[kinds[0]], given.get("by")
    if isinstance(condition, bool):
        condition = str(condition).lower()
    if not isinstance(condition, str):
        raise BadInput(f"a condition is text in quotes, as in {_EXAMPLE}.")
    if not isinstance(by, int | float | str | None):
        raise BadInput("'by' takes a number or a param's name, as in by = 2.")
    return Rule(kinds[0], " ".join(condition.split()), by)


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
    return any(rule_error(rule, {**params, name: 2.0}) for rule in rules if name in rule.names())
