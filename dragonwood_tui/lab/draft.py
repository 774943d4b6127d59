"""A bot whose weights are being changed."""

import math
from dataclasses import dataclass, field, replace

from ai import specs
from ai.players.weights import WEIGHTS
from ai.specs import MAX_WEIGHT, BotSpec
from dragonwood_tui.config.naming import as_name
from dragonwood_tui.lab import plans, wording
from dragonwood_tui.lab.run import LabRun
from dragonwood_tui.play.account import Account
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import MAX_NAME, pick
from dragonwood_tui.support.text import fold, quoted

_DITTO = "the same for"


def meaning(weight: str) -> str:
    """In words that stand without those of the weight above."""
    if not WEIGHTS[weight].startswith(_DITTO):
        return WEIGHTS[weight]
    above = list(WEIGHTS)[: list(WEIGHTS).index(weight)]
    model = next(name for name in reversed(above) if not WEIGHTS[name].startswith(_DITTO))
    return WEIGHTS[weight].replace(_DITTO, f"like {model}, but for")


def _limits(weight: str) -> tuple[float, float]:
    return (0, 1) if weight == "blunder" else (-MAX_WEIGHT, MAX_WEIGHT)


@dataclass
class BotDraft:
    """A bot may have other weights at each size of table. A change holds at them all."""

    base: BotSpec
    seats: int  # the size that is shown, and tried
    changes: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.base.weights:
            raise BadInput(f"{quoted(self.base.name)} has no weights to change. Start from 'tuned'.")

    def original(self, weight: str) -> float:
        return self.base.weights[self.seats][weight]

    def value(self, weight: str) -> float:
        return self.changes.get(weight, self.original(weight))

    def set(self, weight: str, typed: str) -> None:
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
        size, (low, high) = abs(self.original(weight)), _limits(weight)
        step = 0.05 if high == 1 else 0.1 if size < 2 else 0.5 if size < 10 else 2
        self._put(weight, max(low, min(high, round(self.value(weight) + steps * step, 6))))

    def reset(self, weight: str) -> None:
        self.changes.pop(weight, None)

    def _put(self, weight: str, value: float) -> None:
        self.changes[weight] = value + 0.0  # never -0
        if math.isclose(value, self.original(weight), abs_tol=1e-6):
            self.reset(weight)

    def bot(self) -> BotSpec:
        if not self.changes:
            raise BadInput(f"This is still the same as {self.base.name}. Change a weight first.")
        return specs.altered(self.base, as_name(f"new {self.base.name}"), dict(self.changes))

    def trial(self, account: Account) -> LabRun:
        return LabRun.planned(account, plans.trial(account.config, self.bot(), self.base, self.seats))


def name_for(account: Account, base: BotSpec) -> str:
    """One that no bot has, for a changed copy of this one."""
    stem, taken = f"my-{base.name.removeprefix('my-')}"[: MAX_NAME - 4], set(map(fold, account.config.bots))
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if fold(name) not in taken)


def would_replace(account: Account, name: str) -> bool:
    """Whether a kept bot has this name. One that cannot be kept is refused."""
    return fold(account.config.check_keepable(name)) in map(fold, account.config.kept)


def keep(account: Account, name: str, bot: BotSpec, base: BotSpec) -> BotSpec:
    """From now on it is one of the player's opponents. Their config is not touched."""
    changed = {
        k: v for seats, own in bot.weights.items() for k, v in own.items() if v != base.weights[seats][k]
    }
    about = f"Yours: {base.name}" + f" with {wording.settings(changed, 3)}" * bool(changed) + "."
    name = account.config.check_keepable(name)
    account.config = account.config.keep(name, replace(bot, about=about))
    return account.config.bots[name]


def forget(account: Account, name: str) -> None:
    account.config = account.config.forget(name)
