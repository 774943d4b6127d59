"""What a trial changed: how its new bot differs from the old one."""

from collections import Counter
from typing import NamedTuple

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.lab.rulebook import written, written_value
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
    """List what a trial changed, at its number of seats. Any other run gives ""."""
    bots = trial_bots(standings)
    return shortlist(changes_between(*bots, standings.tournament.players)) if bots else ""


def changes_between(new: BotSpec, old: BotSpec, seats: int) -> list[str]:
    """Word each change from one bot to another: its rules, then its params, then its weights."""
    added = list((Counter(new.rules) - Counter(old.rules)).elements())
    dropped = list((Counter(old.rules) - Counter(new.rules)).elements())
    changes = [f'the rule "{written(rule)}"' for rule in added]
    changes += [f'no rule "{written(rule)}"' for rule in dropped]
    shared = [rule for rule in dict.fromkeys(new.rules) if rule in old.rules]
    if shared != sorted(shared, key=old.rules.index):
        changes.append("its rules in another order")
    changes += [
        f"{name} {written_value(own)}" for name, own in new.params.items() if own != old.params.get(name)
    ]
    weights = new.weights[seats].items()
    return changes + [f"{name} {own:g}" for name, own in weights if own != old.weights[seats][name]]


def shortlist(changes: list[str], most: int = 5) -> str:
    """List changes, as in "risk 0.5, wound 1 and 3 more"."""
    return listed(
        changes if len(changes) <= most else [*changes[: most - 1], f"{len(changes) - most + 1} more"]
    )
