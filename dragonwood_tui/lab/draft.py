"""The bot editor's model: changing a bot's rules and weights, and keeping the result as an opponent."""

import math
from dataclasses import dataclass, field, replace
from functools import cache
from textwrap import shorten

import tomli

from ai import specs
from ai.players.weights import WEIGHTS
from ai.rules import example_config
from ai.specs import MAX_WEIGHT, PERSONALITIES, BotSpec
from dragonwood_tui.config.naming import as_name
from dragonwood_tui.lab import schedules
from dragonwood_tui.lab.changes import changes_between, shortlist
from dragonwood_tui.lab.rulebook import Rulebook
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import MAX_NAME, pick
from dragonwood_tui.support.text import fold, numbered, printable, quoted

MAX_ABOUT = 200
_DITTO = "the same for"
_GENERATED = "Yours: "  # starts the `about` of a kept bot whose owner wrote none


def meaning(weight: str) -> str:
    """Explain a weight. Where the list of weights says "the same for", name the weight that it means."""
    if not WEIGHTS[weight].startswith(_DITTO):
        return WEIGHTS[weight]
    above = list(WEIGHTS)[: list(WEIGHTS).index(weight)]
    model = next(name for name in reversed(above) if not WEIGHTS[name].startswith(_DITTO))
    return WEIGHTS[weight].replace(_DITTO, f"like {model}, but for")


def _limits(weight: str) -> tuple[float, float]:
    return (0, 1) if weight == "blunder" else (-MAX_WEIGHT, MAX_WEIGHT)


@dataclass
class BotDraft:
    """A bot, and changes to it that are not kept yet.

    A bot may have different weights for each number of seats. A change to one applies to them all.
    """

    base: BotSpec
    seats: int  # the number of seats whose weights are shown and tried
    changes: dict[str, float] = field(default_factory=dict)  # to its weights
    about: str = ""  # in its owner's words; with none, keeping it writes one
    rulebook: Rulebook = field(init=False)

    def __post_init__(self) -> None:
        if not self.base.weights:
            raise BadInput(f"{quoted(self.base.name)} has no weights to change. Start from 'tuned'.")
        self.rulebook = Rulebook(self.base)
        self._first_about = self.about
        self._kept: BotSpec | None = None

    @classmethod
    def of(cls, account: Account, base: BotSpec, seats: int) -> "BotDraft":
        """Start from a bot. Only what its owner wrote about a kept bot carries over to the new one."""
        own = base.name in account.config.kept and not base.about.startswith(_GENERATED)
        return cls(base, seats, about=base.about if own else "")

    def set_about(self, typed: str) -> None:
        """Set the line that describes the bot in lists and reports."""
        if len(typed.strip()) > MAX_ABOUT:
            raise BadInput(f"That is longer than the limit of {MAX_ABOUT} characters. Shorten it.")
        self.about = printable(typed.strip())

    def original(self, weight: str) -> float:
        """Return a weight's value before any change."""
        return self.base.weights[self.seats][weight]

    def value(self, weight: str) -> float:
        """Return a weight's value, with any change."""
        return self.changes.get(weight, self.original(weight))

    def set(self, weight: str, typed: str) -> None:
        """Set a weight to a typed number, or explain why it cannot be."""
        weight = pick(weight, WEIGHTS, "weight")
        low, high = _limits(weight)
        try:
            value = float(typed.replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise BadInput(
                f"{weight} cannot be {quoted(typed)}. Give a number from {low:,.0f} to {high:,.0f}, like 0.5."
            )
        self._put(weight, value)

    def nudge(self, weight: str, steps: int) -> None:
        """Raise or lower a weight by some steps, whose size suits its original value."""
        size, (low, high) = abs(self.original(weight)), _limits(weight)
        step = 0.05 if high == 1 else 0.1 if size < 2 else 0.5 if size < 10 else 2
        self._put(weight, max(low, min(high, round(self.value(weight) + steps * step, 6))))

    def reset(self, weight: str) -> None:
        """Undo any change to a weight."""
        self.changes.pop(weight, None)

    def _put(self, weight: str, value: float) -> None:
        self.changes[weight] = value + 0.0  # turns -0.0 into 0.0
        if math.isclose(value, self.original(weight), abs_tol=1e-6):
            self.reset(weight)

    def current(self) -> BotSpec:
        """Return the bot as it now stands, changed or not."""
        bare = specs.with_rules(self.base, ())  # so that no param hides a weight
        bot = specs.altered(bare, as_name(f"new {self.base.name}"), dict(self.changes))
        bot = specs.with_rules(bot, self.rulebook.rules, self.rulebook.params)
        return replace(bot, about=self.about, base=self.base)

    def count_changes(self) -> int:
        """Count the changes to its rules, params, weights and `about`."""
        in_rules = changes_between(replace(self.current(), weights=self.base.weights), self.base, self.seats)
        return len(in_rules) + len(self.changes) + (0 if self.about == self._first_about else 1)

    @property
    def unkept(self) -> bool:
        """Whether it has changes that would be lost."""
        return self.count_changes() > 0 and self.current() != self._kept

    def note_kept(self) -> None:
        """Remember that the bot is kept as it now stands."""
        self._kept = self.current()

    def bot(self) -> BotSpec:
        """Return the changed bot. It is an error if nothing has changed."""
        if not self.count_changes():
            raise BadInput(f"This is still the same as {self.base.name}. Change a rule or a weight first.")
        return self.current()

    def trial(self, account: Account) -> LabRun:
        """Make a run that compares the changed bot with the original."""
        bot = self.bot()
        if not changes_between(bot, self.base, self.seats):
            raise BadInput(f"This still plays as {self.base.name} does. Change a rule or a weight first.")
        return LabRun.new(account, schedules.trial(account.config, bot, self.base, self.seats))


@cache
def _examples() -> list[BotSpec]:
    tables = tomli.loads(example_config())["bots"]
    bots = specs.resolve(tables)
    return [replace(bots[name], about=f"Example: {bots[name].about}") for name in tables]


def starting_points(account: Account) -> list[BotSpec]:
    """List the bots that can be edited: kept ones, `tuned`, those with rules, and then the rest.

    The example strategies are among them, except where a bot of the player's has the name.
    """
    kept, taken = account.config.kept, set(map(fold, account.config.bots))
    bots = [bot for bot in account.opponents() if bot.weights]
    bots += [bot for bot in _examples() if bot.name not in taken]
    return sorted(
        bots,
        key=lambda bot: (
            bot.name not in kept,
            bot.name != "tuned",
            not bot.rules,
            bot.name not in PERSONALITIES,
        ),
    )


def suggest_name(account: Account, base: BotSpec) -> str:
    """Return an unused name for a changed copy of this bot."""
    stem, taken = f"my-{base.name.removeprefix('my-')}"[: MAX_NAME - 4], set(map(fold, account.config.bots))
    return next(name for name in numbered(stem) if fold(name) not in taken)


def would_replace(account: Account, name: str) -> bool:
    """Tell whether a kept bot has this name. A name that no kept bot may have is an error."""
    account.config = account.config.with_latest_kept()
    return fold(account.config.check_keepable(name)) in map(fold, account.config.kept)


def keep(account: Account, name: str, bot: BotSpec, base: BotSpec) -> BotSpec:
    """Save a bot among the player's opponents, without touching their config file."""
    changes = list(dict.fromkeys(each for seats in bot.weights for each in changes_between(bot, base, seats)))
    summary = f"{base.name} with {shortlist(changes, 3)}." if changes else f"{base.name}."
    about = bot.about or shorten(_GENERATED + summary, MAX_ABOUT, placeholder="...")
    name = account.config.check_keepable(name)
    account.config = account.config.keep(name, replace(bot, about=about))
    return account.config.bots[name]


def forget(account: Account, name: str) -> None:
    """Delete a kept bot."""
    account.config = account.config.forget(name)
