"""Bots as settings. A `[bots.NAME]` table has one shape in configs, saves and standings."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

import tomli
from msgspec import Meta

from ai.external.code import USERS_KEYS, Code, code_in
from ai.players.weights import WEIGHTS
from ai.rules.conditions import Param
from ai.rules.facts import FACTS
from ai.rules.rule import KINDS, MAX_RULES, Rule, read_params, read_rules, rule_error
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME, Toml, convert, known_keys, pick
from dragonwood_tui.support.text import did_you_mean, fold, printable, quoted

YARDSTICKS = {
    "random": "Yardstick: any sensible move, at random.",
    "eager": "Yardstick: takes the most points that average dice would reach.",
    "threshold": "Yardstick: takes the card that its dice only just cover.",
}
# The levels' Elo ratings by the number of seats, in the order of LEVELS, from `benchmarks.strength tables`.
RATINGS_AT_LARGER_TABLES = {
    3: (1025, 1200, 1295, 1450, 1585, 1760, 1805),
    4: (1075, 1220, 1305, 1450, 1560, 1680, 1715),
}
# The levels, weakest first, and their Elo ratings at two seats, from `benchmarks.strength levels`.
RATINGS = {
    "easy": 910,
    "gentle": 1120,
    "casual": 1260,
    "normal": 1450,
    "skilled": 1630,
    "hard": 1840,
    "expert": 1970,
}
LEVELS = tuple(RATINGS)
PERSONALITIES = ("tuned", "cautious", "reckless", "collector")
STAND_IN = "tuned"  # the bot that plays for whoever cannot
SEATS = (2, 3, 4)
MAX_BOTS = 500
MAX_PLAYOUTS = 1_000_000
MAX_WEIGHT = 1e6

_Weight = Annotated[float, Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
_KINDS: dict[str, Any] = {
    "extends": str,
    **USERS_KEYS,
    "about": Annotated[str, Meta(max_length=200)],
    "playouts": Annotated[int, Meta(ge=0, le=MAX_PLAYOUTS)],
    "network": bool,
    "slips": Annotated[float, Meta(ge=0, le=1)],
    "seats": Any,
    "rules": Any,
    **dict.fromkeys(WEIGHTS, _Weight),
    "blunder": Annotated[float, Meta(ge=0, le=1)],
}
KEYS = tuple(_KINDS)  # all that a bot's table may hold
_NOT_TUNINGS = ("extends", "about", "rules", *USERS_KEYS)
# Words that give away an unknown key, such as `min_chance`, as something that only a rule can say.
_RULE_WORDS = {*FACTS, *KINDS, "min", "max", "only", "always", "odds"} - WEIGHTS.keys()


@dataclass(frozen=True)
class BotSpec:
    """All that decides how a bot plays. It is a yardstick, a user's code, or any of weights and rules."""

    name: str
    about: str = ""
    yardstick: str = ""
    weights: dict[int, dict[str, float]] = field(default_factory=dict)  # by the number of seats
    playouts: int = 0  # above 0, it searches
    code: Code | None = None  # of a user's class or command
    network: bool = False  # whether it plays by the network even with no play-outs
    slips: float = 0.0  # the share of decisions in which it makes a deliberate mistake
    rules: tuple[Rule, ...] = ()  # its own, and then the inherited ones
    params: dict[str, Param] = field(default_factory=dict)  # of its rules; a user's code has its own
    base: "BotSpec | None" = field(default=None, compare=False, repr=False)  # the bot that it extends

    @property
    def uses_network(self) -> bool:
        """Whether the bot plays by the network, with or without search."""
        return self.network or self.playouts > 0

    @property
    def blank(self) -> bool:
        """Whether the bot plays by its rules alone."""
        return not (self.weights or self.yardstick or self.code)

    @property
    def takes_rules(self) -> bool:
        """Whether the bot can use rules: it is blank, or plays by its weights."""
        return not (self.yardstick or self.code or self.uses_network)

    @property
    def slow(self) -> bool:
        """Whether a move needs a worker. The network alone takes well under a millisecond."""
        return bool(self.playouts or self.code)

    @property
    def options(self) -> Toml:
        """The settings of a bot with weights that are not weights themselves."""
        return {"playouts": self.playouts, "network": self.network, "slips": self.slips}

    def table(self) -> Toml:
        """Return these settings as a `[bots.NAME]` table that resolves to them again."""
        if self.code:
            return self.code.table() | _filled({"about": self.about})
        if self.yardstick:
            return {"extends": self.yardstick}
        rules = {"params": self.params, "rules": [rule.table() for rule in self.rules]} if self.rules else {}
        if self.blank:
            return _filled({"extends": "blank", "about": self.about, **rules})
        base = self.weights[SEATS[0]]
        seats = {str(n): {k: v for k, v in self.weights[n].items() if v != base[k]} for n in SEATS}
        table = _filled({"extends": "tuned", "about": self.about, **rules, **self.options})
        return table | base | _filled({"seats": _filled(seats)})


def _filled(table: Toml) -> Toml:
    """Return a table without the keys that are empty, 0 or false."""
    return {key: value for key, value in table.items() if value}


@cache
def built_in() -> dict[str, BotSpec]:
    """Return the built-in bots' specs, by name."""
    specs = {name: BotSpec(name, about, yardstick=name) for name, about in YARDSTICKS.items()}
    specs["blank"] = BotSpec("blank", "Has no weights: it only Reloads, until you give it rules.")
    zeros = BotSpec("", weights={seats: dict.fromkeys(WEIGHTS, 0.0) for seats in SEATS})
    for name, table in tomli.loads(files("ai.players").joinpath("profiles.toml").read_text("utf-8")).items():
        specs[name] = _derive(name, specs.get(table.get("extends", ""), zeros), table, stored=True)
    return specs


def level_of(spec: BotSpec, players: int) -> str:
    """Return the level that a bot is at this size of table, or "" if its name or settings differ."""
    level = built_in()[spec.name] if spec.name in LEVELS else None
    if level is None or replace(spec, about=level.about, weights=level.weights) != level:
        return ""
    return level.name if spec.weights.get(players) == level.weights[players] else ""


def resolve(tables: Toml, kept: Iterable[BotSpec] = (), *, stored: bool = False) -> dict[str, BotSpec]:
    """Check the `[bots]` tables that a user wrote, and follow their `extends`. Returns every bot.

    A table's name wins over a kept bot's, and that over a built-in's. With no `extends`, it extends `tuned`.
    Slips in rules are refused, unless the tables are `stored` ones that games have been played by.
    """
    if len(tables) > MAX_BOTS:
        raise BadInput(f"it defines {len(tables):,} bots, and the limit is {MAX_BOTS}.")
    known = {fold(spec.name): spec for spec in (*built_in().values(), *kept)}
    pending: dict[str, tuple[str, Toml]] = {}
    for name, table in tables.items():
        if fold(name) in pending:
            raise BadInput(f"the bots {quoted(pending[fold(name)][0])} and {quoted(name)} clash. Rename one.")
        pending[fold(name)] = (_checked_name(name), _checked_table(table, f"bots.{name}", _KINDS))
    while pending:
        chain = [next(iter(pending))]
        while (base := fold(pending[chain[-1]][1].get("extends", "tuned"))) in pending:
            if base == chain[-1] and base in known:
                break  # a bot that takes another's name may extend that other
            if base in chain:
                loop = " > ".join(pending[key][0] for key in [*chain[chain.index(base) :], base])
                raise BadInput(f"'extends' goes round in a loop: {loop}. Let one of them extend another.")
            chain.append(base)
        for key in reversed(chain):
            name, table = pending.pop(key)
            wanted = table.get("extends", "tuned")
            if fold(wanted) not in known:
                names = [*(spec.name for spec in known.values()), *tables]
                pick(wanted, names, f"bot for {quoted(name)} to extend called")
            known[key] = _derive(name, known[fold(wanted)], table, stored=stored)
    return {spec.name: spec for spec in known.values()}


def from_table(name: str, table: Any) -> BotSpec:
    """Resolve one bot's table from a save or a standings file, independently of any config."""
    return find(name, resolve({name: table}, stored=True))


def altered(base: BotSpec, name: str, changes: Toml) -> BotSpec:
    """Return a copy of a bot under another name, with these weights or params changed.

    A param hides a weight of the same name.
    """
    if base.code:
        return _derive(name, base, {"params": changes})
    tunings = {key: kind for key, kind in _KINDS.items() if key not in (*_NOT_TUNINGS, "seats")}
    params = {key: value for key, value in changes.items() if fold(key) in base.params}
    rest = {key: value for key, value in changes.items() if key not in params}
    table = _checked_table(rest, base.name, dict.fromkeys(base.params, Any) | tunings)
    table["params"] = params | {key: table.pop(key) for key in base.params if key in table}
    return _derive(name, base, table)


def with_rules(spec: BotSpec, rules: Sequence[Rule], params: Toml | None = None, written: int = 0) -> BotSpec:
    """Return the bot with these rules in place of all of its own, and these params if any are given.

    Raises `BadInput` for a mistaken rule, a slip in the first `written`, or a bot that cannot use rules.
    """
    where = f"bots.{spec.name}"
    params = spec.params if params is None else read_params(params, where)
    if rules and not spec.takes_rules:
        how = "by the network" if spec.uses_network else f"as {spec.yardstick or 'your own code'} does"
        raise BadInput(
            f"{where} plays {how}, so it cannot use rules. "
            "Extend 'blank' or 'tuned', and set neither 'network' nor 'playouts'."
        )
    if len(rules) > MAX_RULES:
        raise BadInput(f"{where} has {len(rules):,} rules in all, and the limit is {MAX_RULES}. Remove some.")
    for number, rule in enumerate(rules, 1):
        if error := rule_error(rule, params, stored=number > written):
            raise BadInput(f"{where}, rule {number}: {error}")
    return replace(spec, rules=tuple(rules), params=params if rules else {})


def find(name: str, bots: dict[str, BotSpec]) -> BotSpec:
    """Look up a bot by name. Raises `BadInput`, with a suggestion, if there is none."""
    return bots[pick(name, bots, "bot")]


def _checked_name(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME or printable(name) != name or "," in name:
        raise BadInput(f"the bot name {quoted(name)} must be 1 to {MAX_NAME} printable characters, no comma.")
    return name.strip()


def _checked_table(table: Any, where: str, kinds: dict[str, Any]) -> Toml:
    checked = {}
    for key in table if isinstance(table, dict) else ():
        _check_key(key, where, kinds)
    for key, value in known_keys(table, kinds, where).items():
        if key == "seats":
            weights = {name: _KINDS[name] for name in WEIGHTS}
            by_seats = known_keys(value, map(str, SEATS), f"{where}.seats").items()
            checked[key] = {n: _checked_table(own, f"{where}.seats.{n}", weights) for n, own in by_seats}
        else:
            checked[key] = convert(value, kinds[key], f"[{where}]", key)
    return checked


def _check_key(key: str, where: str, known: Collection[str]) -> None:
    """Point to rules for an unknown key, unless it is a slip of the pen for a known one."""
    words = re.split("[-_ ]", fold(key))
    if "_".join(words) in known or fold(key) in known:
        return
    if not did_you_mean(key, known) or _RULE_WORDS.intersection(words):
        raise BadInput(
            f"unknown key {quoted(f'{where}.{key}')}. `dragonwood bots --weights` lists the weights. "
            'For anything else, write rules, as in rules = [{ never = "chance < 0.75" }].'
        )


def _derive(name: str, base: BotSpec, table: Toml, *, stored: bool = False) -> BotSpec:
    """Build the spec that results from applying a checked table to its base."""
    tunings = [key for key in table if key not in _NOT_TUNINGS]
    where, about = f"bots.{name}", printable(table.get("about", ""))
    if code := code_in(table, base.code, where):
        return BotSpec(name, about, code=code, base=replace(base, base=None) if base.code else None)
    if tunings and not base.weights:
        raise BadInput(f"{where}: {base.name} has no weights, such as {tunings[0]!r}. Extend 'tuned'.")
    shared = {key: float(table[key]) for key in WEIGHTS if key in table}
    own = table.get("seats", {})
    weights = {n: {**values, **shared, **own.get(str(n), {})} for n, values in base.weights.items()}
    about = about or (base.about if name == base.name else "")
    options = {key: table[key] for key in base.options if key in table}
    parent = replace(base, base=None) if base.name else None
    spec = replace(base, name=name, about=about, weights=weights, base=parent, **options)
    own_rules = read_rules(table.get("rules", []), where)
    rules = own_rules + base.rules
    if table.get("params") and not rules:
        raise BadInput(
            f"{where} has params, but no rules, class or command. Weights go straight in its table."
        )
    if not rules:
        return spec
    params = base.params | read_params(table.get("params", {}), where)
    return with_rules(spec, rules, params, written=0 if stored else len(own_rules))
