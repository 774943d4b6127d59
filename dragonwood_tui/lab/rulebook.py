"""The rules and params of a bot that is being edited. No change is accepted that leaves a rule mistaken."""

from collections.abc import Sequence
from contextlib import suppress

from ai import specs
from ai.rules.conditions import Param
from ai.rules.facts import FACTS
from ai.rules.rule import MAX_RULES, Rule, read_params, rule_error
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import capitalised, fold, quoted

# What each kind of rule does, and a condition that suits it.
KIND_GUIDE = {
    "never": ("rule out the attacks that match", "chance < 0.75"),
    "prefer": ("add points to the attacks that match", "dragon"),
    "take": ("attack at once if any attack matches", "enhancement and chance >= 0.6"),
    "reload": ("Reload if the position matches", "hand < 6 and lead > 0"),
}
HOW_RULES_WORK = (
    "A bot scores each move by its weights. Every never and prefer rule applies first. Then it tries the "
    "take and reload rules from the top. If none of those decides, it plays the best move that is left."
)
HOW_TO_WRITE = (
    "A condition joins facts and params with and, or, not, < <= == != >= > and + - * /. "
    "Names go in quotes: attack == 'stomp', or target in ['bear', 'wolves']."
)


def facts_for(kind: str) -> dict[str, str]:
    """Return the facts that a kind of rule may name, with their meanings."""
    return {
        name: fact.meaning for name, fact in FACTS.items() if kind != "reload" or fact.about == "position"
    }


def typed_value(text: str) -> Param:
    """Read what was typed for a param or for a rule's points: a number, true, false, or else text."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    for number in (int, float):
        with suppress(ValueError):
            return number(text)
    return {"true": True, "false": False}.get(fold(text), text.strip("'\""))


def typed_rule(kind: str, condition: str, by: str = "") -> Rule:
    """Make a rule, which may be mistaken, of what was typed. Only a `prefer` takes points."""
    return Rule(kind, " ".join(condition.split()), typed_value(by) if kind == "prefer" else None)


def written(rule: Rule) -> str:
    """Write a rule as it is typed, as in "prefer dragon by 2"."""
    return f"{rule.kind} {rule.condition}" + ("" if rule.by is None else f" by {written_value(rule.by)}")


def written_value(value: Param) -> str:
    """Write a value so that `typed_value` reads it back."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.10g}" if isinstance(value, float) else str(value)


class Rulebook:
    """A bot's rules and params, with the changes so far. Rules are indexed from 0."""

    def __init__(self, base: BotSpec) -> None:
        self.base = base
        self.rules = base.rules
        self.params = base.params
        self._earlier: list[tuple[tuple[Rule, ...], dict[str, Param]]] = []

    @property
    def obstacle(self) -> str:
        """Why no rule can be added, or "" if one can."""
        if self.base.uses_network:
            return f"{self.base.name} plays by the network, so it takes no rules. Start from tuned."
        return f"A bot has at most {MAX_RULES} rules." if len(self.rules) >= MAX_RULES else ""

    def sentence(self, rule: Rule) -> str:
        """Word a rule, or raise `BadInput` with what is wrong with it."""
        if rule.by == "":
            raise BadInput("Give the points to add, such as 2, or -2 to put the bot off.")
        if error := rule_error(rule, self.params):
            raise BadInput(capitalised(error))
        return describe_rule(rule, self.params)

    def put(self, index: int, rule: Rule) -> None:
        """Replace the rule at an index. The index after the last adds one."""
        if index == len(self.rules) and self.obstacle:
            raise BadInput(self.obstacle)
        self.sentence(rule)
        self._change([*self.rules[:index], rule, *self.rules[index + 1 :]], self.params)

    def put_first(self, rule: Rule) -> None:
        """Add a rule above all the others."""
        if self.obstacle:
            raise BadInput(self.obstacle)
        self._change([rule, *self.rules], self.params)

    def remove(self, index: int) -> None:
        """Remove a rule."""
        self._change(self.rules[:index] + self.rules[index + 1 :], self.params)

    def move(self, index: int, to: int) -> int:
        """Move a rule to another index, or as near as there is, and return that."""
        rules, to = list(self.rules), max(0, min(to, len(self.rules) - 1))
        rules.insert(to, rules.pop(index))
        self._change(rules, self.params)
        return to

    def set_param(self, name: str, typed: str) -> str:
        """Add or change a param, and return its name as rules spell it."""
        if not typed.strip():
            raise BadInput("Give a name and a value, as in sure = 0.75.")
        if typed.strip().endswith("%"):
            raise BadInput("A chance runs from 0 to 1, with no % sign. Write 75% as 0.75.")
        param = read_params({name.strip(): typed_value(typed)}, self.base.name)
        self._change(self.rules, read_params(self.params | param, self.base.name))
        return next(iter(param))

    def nudge_param(self, name: str, steps: int) -> None:
        """Raise or lower a number, or switch between true and false. It stops where a rule would object."""
        value, first = self.params[name], self.base.params.get(name, self.params[name])
        if isinstance(value, bool):
            value = not value
        elif not isinstance(value, str):
            step = (
                1 if isinstance(first, int) else 0.05 if isinstance(first, float) and abs(first) <= 1 else 0.5
            )
            value = round(value + steps * step, 6)
        with suppress(BadInput):
            self._change(self.rules, self.params | {name: value})

    def remove_param(self, name: str) -> None:
        """Remove a param that no rule names."""
        for number, rule in enumerate(self.rules, 1):
            if name in rule.names():
                raise BadInput(f"Rule {number} uses {quoted(name)}. Change that rule first.")
        self._change(self.rules, {own: value for own, value in self.params.items() if own != name})

    def undo(self) -> bool:
        """Take back the last change, and return whether there was one."""
        if not self._earlier:
            return False
        self.rules, self.params = self._earlier.pop()
        return True

    def _change(self, rules: Sequence[Rule], params: dict[str, Param]) -> None:
        for number, rule in enumerate(rules, 1):
            if error := rule_error(rule, params):
                raise BadInput(f"That would break rule {number}: {error}")
        specs.with_rules(self.base, rules, params)  # which checks the limits
        if (tuple(rules), params) != (self.rules, self.params):
            self._earlier.append((self.rules, self.params))
            self.rules, self.params = tuple(rules), params
