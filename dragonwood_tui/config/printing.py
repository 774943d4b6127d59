"""How a bot differs from the one that it extends, and the bot as TOML for a person to read."""

import textwrap
from collections.abc import Sequence

import tomli_w

from ai.players.weights import WEIGHTS
from ai.rules.rule import Rule, params_in_use
from ai.rules.wording import describe_rule
from ai.specs import SEATS, BotSpec
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.text import listed, printable


def own_rules(spec: BotSpec, base: BotSpec) -> tuple[Rule, ...]:
    """Return the rules that a bot does not inherit. If it lacks any of the base's, all of its are its own."""
    own = len(spec.rules) - len(base.rules)
    return spec.rules[:own] if own >= 0 and spec.rules[own:] == base.rules else spec.rules


def differences(spec: BotSpec) -> Toml:
    """Return the keys of a `[bots.NAME]` table in which a bot differs from its `base`.

    `extends` and `about` are left out. A user's class or command can differ only in its params.
    """
    base = spec.base
    if base and spec.code and base.code:
        params = _changed(spec.code.params, base.code.params)
        return {"params": params} if params else {}
    if not base or spec.code or spec.yardstick:
        return {}
    table: Toml = {}
    if params := _changed(spec.params, base.params):
        table["params"] = params
    if rules := own_rules(spec, base):
        table["rules"] = [rule.table() for rule in rules]
    if not (spec.weights and base.weights):
        return table
    by_seats = {seats: _changed(spec.weights[seats], base.weights[seats]) for seats in SEATS}
    shared = {
        name: value
        for name, value in spec.weights[SEATS[0]].items()
        if any(name in own for own in by_seats.values())
        and all(spec.weights[seats][name] == value for seats in SEATS)
    }
    sized = {str(seats): rest for seats, own in by_seats.items() if (rest := _changed(own, shared))}
    table |= _changed(spec.options, base.options)
    return table | shared | ({"seats": sized} if sized else {})


def describe_differences(spec: BotSpec, players: int) -> tuple[list[str], list[str]]:
    """Word `differences` at one size of table: settings such as "risk 0.8", and a sentence for each rule."""
    table = differences(spec)
    rules = own_rules(spec, spec.base) if spec.base and table.pop("rules", None) else ()
    params, sized = table.pop("params", {}), table.pop("seats", {}).get(str(players), {})
    settings = [f"{name} {_shown(value)}" for name, value in [*params.items(), *(table | sized).items()]]
    return settings, [describe_rule(rule, spec.params) for rule in rules]


def _changed(new: Toml, old: Toml) -> Toml:
    return {name: value for name, value in new.items() if name not in old or old[name] != value}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


INDENT = "  "  # of a rule in the bot editor
_WIDTH = 100
_MEANINGS = {
    "playouts": "imagined games for each move",
    "network": "it plays by the network, and its weights only sway that",
    "slips": "share of decisions in which it makes a deliberate mistake",
    **WEIGHTS,
}


def as_text(name: str, table: Toml) -> str:
    """Lay out a bot's table under its heading, with a line for each rule and no comments."""
    lines = [heading_of(name)]
    for key, value in table.items():
        if key == "rules":
            lines += ["rules = [", *(f"{INDENT}{inline_table(rule)}," for rule in value), "]"]
        elif key != "seats":
            lines.append(_line(key, value))
    return "\n".join([*lines, *_seats(name, table), ""])


def bot_as_toml(spec: BotSpec, table: Toml, notes: Sequence[str] = ()) -> str:
    """Lay out a bot's `table` under its `[bots.NAME]` heading. It reads back as that same table.

    What it changes comes first, and comments say what it does. Any `notes` go with its rules, in turn.
    """
    if spec.code or spec.yardstick:
        about = _comment(spec.about) if spec.yardstick else []
        return "\n".join([*about, tomli_w.dumps({"bots": {spec.name: table}})])
    changed, base = differences(spec), spec.base
    settings = {key: value for key, value in table.items() if key in _MEANINGS}
    first = [key for key in settings if key in changed or key not in WEIGHTS]
    sized = changed.get("seats", {}) if changed.get("seats") != table.get("seats") else {}  # else they show
    lines = [heading_of(spec.name), *(_line(key, table[key]) for key in ("extends", "about") if key in table)]
    lines += _rules(spec, notes)
    if first:
        lines += ["", *(_explained(key, settings[key], spec) for key in first)]
    if sized:
        lines.append("")
    for seats, own in sized.items():
        weights = listed(f"{name} = {value:g}" for name, value in own.items())
        lines += _comment(f"At {seats} seats it changes {weights}.")
    if base and spec.weights:
        as_in = f"the built-in {base.name}" if base.name == spec.name else base.name
        lines += ["", *_comment(f"Its {'other ' if changed else ''}weights are those of {as_in}.")]
    lines += [_line(key, value) for key, value in settings.items() if key not in first]
    return "\n".join([*lines, *_seats(spec.name, table), ""])


def heading_of(name: str) -> str:
    """Return the heading of a bot's table."""
    return tomli_w.dumps({"bots": {name: {}}}).strip()


def _seats(name: str, table: Toml) -> list[str]:
    """Return the lines of a bot's tables for the sizes of table."""
    sized = {"bots": {name: {"seats": table.get("seats")}}}
    return ["", tomli_w.dumps(sized).rstrip("\n")] if table.get("seats") else []


def _rules(spec: BotSpec, notes: Sequence[str]) -> list[str]:
    """Return the lines of a bot's params and rules, with each rule numbered and worded above it."""
    if not spec.rules:
        return []
    lines = []
    if spec.params:
        unused = spec.params.keys() - params_in_use(spec.rules, spec.params)
        note = f"  # no rule uses {listed(sorted(unused))}" if unused else ""
        lines.append(_line("params", spec.params) + note)
    lines.append("rules = [")
    own = len(own_rules(spec, spec.base)) if spec.base else len(spec.rules)
    for number, rule in enumerate(spec.rules, 1):
        source = f" From {spec.base.name}." if spec.base and number > own else ""
        note = f" {notes[number - 1]}" if notes else ""
        lines += _comment(f"{number}. {describe_rule(rule, spec.params)}{source}{note}", indent="    ")
        lines.append(f"    {inline_table(rule.table())},")
    return [*lines, "]"]


def _explained(key: str, value: object, spec: BotSpec) -> str:
    was = f"; {spec.base.name} has {spec.base.weights[2][key]:g}" if spec.base and key in WEIGHTS else ""
    return f"{_line(key, value):<22}  # {_MEANINGS[key]}{printable(was)}"


def _line(key: str, value: object) -> str:
    if isinstance(value, dict):
        return f"{key} = {inline_table(value)}"
    if isinstance(value, list):  # which the library would give a line for each item
        return f"{key} = [{', '.join(_line('item', item).removeprefix('item = ') for item in value)}]"
    return tomli_w.dumps({key: value}).rstrip("\n")


def inline_table(table: Toml) -> str:
    """Write a small table on one line, as in `{ never = "loses_game" }`."""
    return f"{{ {', '.join(_line(key, value) for key, value in table.items())} }}"


def _comment(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text), _WIDTH, initial_indent=f"{indent}# ", subsequent_indent=f"{indent}# "
    )
