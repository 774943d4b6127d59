"""How a bot differs from the bot that it extends."""

from ai.rules.rule import Rule
from ai.rules.wording import describe_rule
from ai.specs import SEATS, BotSpec
from dragonwood_tui.support.files.schema import Toml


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
    if not (base and spec.weights and base.weights):
        return {}
    table: Toml = {}
    if params := _changed(spec.params, base.params):
        table["params"] = params
    if rules := own_rules(spec, base):
        table["rules"] = [rule.table() for rule in rules]
    by_seats = {seats: _changed(spec.weights[seats], base.weights[seats]) for seats in SEATS}
    shared = {
        name: value
        for name, value in spec.weights[SEATS[0]].items()
        if any(name in own for own in by_seats.values())
        and all(spec.weights[seats][name] == value for seats in SEATS)
    }
    sized = {str(seats): rest for seats, own in by_seats.items() if (rest := _changed(own, shared))}
    # Setting `blunder` drops the base's slips, so then they must be given again.
    inherited_slips = 0.0 if any("blunder" in own for own in by_seats.values()) else base.slips
    table |= _changed(
        {"playouts": spec.playouts, "network": spec.network, "slips": spec.slips},
        {"playouts": base.playouts, "network": base.network, "slips": inherited_slips},
    )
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
