"""Finds which of a bot's rules mattered to a move."""

from typing import NamedTuple

from ai.rules.bot import RuleBot
from dragonwood_tui.engine.actions import Action
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.view import View


class Trace(NamedTuple):
    """A move, and the rules behind it. Rules are numbered from 1, in the order of the spec's `rules`."""

    action: Action
    decided_by: int | None  # the `take` or `reload` that chose it
    changed_by: tuple[int, ...]  # the `never` and `prefer` rules but for which it would have been another

    @property
    def mattered(self) -> tuple[int, ...]:
        """The numbers of all the rules that decided or changed the move, in order."""
        return tuple(sorted([*self.changed_by, *([self.decided_by] if self.decided_by else [])]))


def trace(bot: RuleBot, view: View) -> Trace:
    """Return the bot's move for this view, with the rules that mattered to it.

    A `never` or a `prefer` changed the move if leaving it out gives another. Two rules may each be enough, so
    that neither passes that test; then those count that match the move it would make with no such rules, or
    the move that it made.
    """
    action = bot.choose(view)
    decided_by = bot.decided_by or None
    filters = [rule for rule in bot.rules if rule.kind in ("never", "prefer")]
    if view.board.decision != TURN or not filters:
        return Trace(action, decided_by, ())
    changed = {
        rule.number
        for rule in filters
        if bot.keeping([other for other in bot.rules if other is not rule]).choose(view) != action
    }
    unfiltered = bot.keeping([rule for rule in bot.rules if rule not in filters]).choose(view)
    if unfiltered != action:
        passed_over = bot.matching(view, unfiltered)
        changed |= {rule.number for rule in passed_over if rule.kind == "never"}
        if not changed:
            changed |= {rule.number for rule in passed_over if rule.by < 0}
            changed |= {rule.number for rule in bot.matching(view, action) if rule.by > 0}
    return Trace(action, decided_by, tuple(sorted(changed)))
