"""The bot editor's model: changing a bot's weights, and keeping the result as an opponent."""

import math
from dataclasses import dataclass, field, replace

from ai import specs
from ai.players.weights import WEIGHTS
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.config.naming import as_name
from dragonwood_tui.lab import schedules
from dragonwood_tui.lab.changes import list_weights
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import MAX_NAME, pick
from dragonwood_tui.support.text import fold, quoted

_DITTO = "the same for"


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
    """A bot, and changes to its weights that are not kept yet.

    A bot may have different weights for each number of seats. A change applies to them all.
    """

    base: BotSpec
    seats: int  # the number of seats whose weights are shown and tried
    changes: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.base.weights:
            raise BadInput(f"{quoted(self.base.name)} has no weights to change. Start from 'tuned'.")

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

    def bot(self) -> BotSpec:
        """Return the changed bot. It is an error if nothing has changed."""
        if not self.changes:
            raise BadInput(f"This is still the same as {self.base.name}. Change a weight first.")
        return specs.altered(self.base, as_name(f"new {self.base.name}"), dict(self.changes))

    def trial(self, account: Account) -> LabRun:
        """Make a run that compares the changed bot with the original."""
        return LabRun.new(account, schedules.trial(account.config, self.bot(), self.base, self.seats))


def suggest_name(account: Account, base: BotSpec) -> str:
    """Return an unused name for a changed copy of this bot."""
    stem, taken = f"my-{base.name.removeprefix('my-')}"[: MAX_NAME - 4], set(map(fold, account.config.bots))
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if fold(name) not in taken)


def would_replace(account: Account, name: str) -> bool:
    """Tell whether a kept bot has this name. A name that no kept bot may have is an error."""
    return fold(account.config.check_keepable(name)) in map(fold, account.config.kept)


def keep(account: Account, name: str, bot: BotSpec, base: BotSpec) -> BotSpec:
    """Save a bot among the player's opponents, without touching their config file."""
    changed = {
        k: v for seats, own in bot.weights.items() for k, v in own.items() if v != base.weights[seats][k]
    }
    about = f"Yours: {base.name} with {list_weights(changed, 3)}." if changed else f"Yours: {base.name}."
    name = account.config.check_keepable(name)
    account.config = account.config.keep(name, replace(bot, about=about))
    return account.config.bots[name]


def forget(account: Account, name: str) -> None:
    """Delete a kept bot."""
    account.config = account.config.forget(name)
