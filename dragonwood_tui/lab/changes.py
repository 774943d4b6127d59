"""What a trial changed: the weights in which its new bot differs from the old one."""

from typing import NamedTuple

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.text import listed
from tournaments.results.standings import Standings


class TrialBots(NamedTuple):
    """A changed bot, and the bot that it was changed from."""

    new: BotSpec
    old: BotSpec


def trial_bots(standings: Standings) -> TrialBots | None:
    """Return the two bots of a comparison, if both have weights."""
    about = standings.tournament
    if not about.is_comparison:
        return None
    try:
        bots = [specs.from_table(name, about.bots.get(name)) for name in about.entrants[:2]]
    except Problem:
        return None
    return TrialBots(*bots) if len(bots) == 2 and all(bot.weights for bot in bots) else None


def describe_changes(standings: Standings) -> str:
    """List the weights that a trial changed, at its number of seats. Any other run gives ""."""
    if not (bots := trial_bots(standings)):
        return ""
    new, old = (bot.weights[standings.tournament.players] for bot in bots)
    return list_weights({name: value for name, value in new.items() if value != old[name]})


def list_weights(weights: dict[str, float], most: int = 5) -> str:
    """List weights with their values, as in "risk 0.5, wound 1 and 3 more"."""
    parts = [f"{name} {value:g}" for name, value in weights.items()]
    return listed(parts if len(parts) <= most else [*parts[: most - 1], f"{len(parts) - most + 1} more"])
