"""The section of any report that says which cards were changed."""

from dragonwood_tui.config.cards import describe_changes
from dragonwood_tui.engine.cards import Deck
from tournaments.reports.model import Description, Section


def changed_cards(deck: Deck) -> Section | None:
    """Return the section that lists a deck's changes, or None for the standard deck."""
    changes = [Description(name, words) for name, words in describe_changes(deck).items()]
    return Section("Changed cards", descriptions=changes) if changes else None
