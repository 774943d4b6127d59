"""Prints a bot as TOML for a person to read: what it changes comes first, and comments say what it does."""

import textwrap

import tomli_w

from ai.differences import differences, own_rules
from ai.players.weights import WEIGHTS
from ai.rules.rule import params_in_use
from ai.rules.wording import describe_rule
from ai.specs import BotSpec
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.text import listed, printable

_WIDTH = 100
_MEANINGS = {
    "playouts": "imagined games for each move",
    "network": "it plays by the network, and its weights only sway that",
    "slips": "share of decisions in which it makes a deliberate mistake",
    **WEIGHTS,
}


def bot_as_toml(spec: BotSpec, table: Toml) -> str:
    """Lay out a bot's whole `table` under its `[bots.NAME]` heading. It reads back as that same table."""
    if not spec.weights:
        about = _comment(spec.about) if spec.yardstick else []
        return "\n".join([*about, tomli_w.dumps({"bots": {spec.name: table}})])
    heading = tomli_w.dumps({"bots": {spec.name: {}}}).strip()
    changed, base = differences(spec), spec.base
    settings = {key: value for key, value in table.items() if key in _MEANINGS}
    first = [key for key in settings if key in changed or key not in WEIGHTS]
    sized = changed.get("seats", {})
    lines = [heading, *(_line(key, table[key]) for key in ("extends", "about") if key in table)]
    lines += _rules(spec)
    if first:
        lines += ["", *(_explained(key, settings[key], spec) for key in first)]
    if sized:
        lines.append("")
    for seats, own in sized.items():
        weights = listed(f"{name} = {value:g}" for name, value in own.items())
        lines += _comment(f"At {seats} seats it changes {weights}.")
    if base:
        as_in = f"the built-in {base.name}" if base.name == spec.name else base.name
        lines += [
            "",
            *_comment(f"{'Apart from that, its' if changed else 'Its'} weights are those of {as_in}."),
        ]
    lines += [_line(key, value) for key, value in settings.items() if key not in first]
    for seats, own in table.get("seats", {}).items():
        lines += ["", f"{heading[:-1]}.seats.{seats}]", *(_line(key, value) for key, value in own.items())]
    return "\n".join(lines) + "\n"


def _rules(spec: BotSpec) -> list[str]:
    """Return the lines of a bot's params and rules, with each rule numbered and worded above it."""
    if not spec.rules:
        return []
    lines = []
    if spec.params:
        unused = spec.params.keys() - params_in_use(spec.rules, spec.params)
        note = f"  # no rule uses {listed(sorted(unused))}" if unused else ""
        lines.append(f"params = {inline_table(spec.params)}{note}")
    lines.append("rules = [")
    own = len(own_rules(spec, spec.base)) if spec.base else len(spec.rules)
    for number, rule in enumerate(spec.rules, 1):
        source = f" From {spec.base.name}." if spec.base and number > own else ""
        lines += _comment(f"{number}. {describe_rule(rule, spec.params)}{source}", indent="    ")
        lines.append(f"    {inline_table(rule.table())},")
    return [*lines, "]"]


def _explained(key: str, value: object, spec: BotSpec) -> str:
    meaning = _MEANINGS[key]
    if meaning.startswith("the same"):  # it leans on the line above it in the list of weights
        meaning = ""
    was = f"{spec.base.name} has {spec.base.weights[2][key]:g}" if spec.base and key in WEIGHTS else ""
    return f"{_line(key, value):<22}  # {printable('; '.join(filter(None, (meaning, was))))}"


def _line(key: str, value: object) -> str:
    return tomli_w.dumps({key: value}).rstrip("\n")


def inline_table(table: Toml) -> str:
    """Write a small table on one line, as in `{ never = "loses_game" }`."""
    return f"{{ {', '.join(_line(key, value) for key, value in table.items())} }}"


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
    )
