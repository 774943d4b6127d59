"""Words that both front ends use away from the table: questions, notices, and saves in brief.

Nothing said of a save gives a hidden card away.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.support.text import listed, plural, printable, quoted
from dragonwood_tui.words import position
from dragonwood_tui.words.cast import shown_names
from dragonwood_tui.words.progress import standing
from saves.format import Listing
from saves.record import Record

NAME_SAVE = "A name for this save:"
DELETING_RESIGNS = "Deleting an unfinished rated game counts as resigning it."
THINKING = "The coach is thinking..."


def delete(name: str) -> str:
    """Ask whether to delete a save, a bot or the results of a tournament."""
    return f"Delete {quoted(name)} for good?"


# Saves


def save_name(record: Record) -> str:
    """Return what to call a new game's save: after its players, or for a daily deal its date and player."""
    names = shown_names(record)
    if record.daily:
        names = [record.id] if names[0] == "You" else [record.id, names[0]]
    return "-".join(names).replace(" ", "_")


def in_groups(saves: Sequence[Listing]) -> dict[str, list[Listing]]:
    """Sort saves under headings: the games that can be played on, and then the rest."""
    groups: dict[str, list[Listing]] = {"Unfinished": [], "Finished": [], "Damaged": []}
    for save in saves:
        heading = "Unfinished" if save.playable else "Finished" if save.summary else "Damaged"
        groups[heading].append(save)
    return {heading: group for heading, group in groups.items() if group}


def describe_listing(save: Listing) -> str:
    """A save's line in a list: its turn or its winner, and the scores; or why it cannot be opened."""
    if save.summary is None:
        return f"cannot be opened: {save.problem.replace(f'{save.path.parent}{os.sep}', '')}"
    names, scores = shown_names(save), save.summary.scores
    others = [seat for seat in range(len(names)) if seat not in save.winners]
    if save.winners:
        others.sort(key=lambda seat: -scores[seat])
        lead = f"{listed(names[seat] for seat in save.winners)} won with {scores[save.winners[0]]}; "
    else:
        lead = "forfeit: " if save.summary.replay_only else f"turn {save.summary.turn + 1}: "
    return printable(lead + ", ".join(f"{names[seat]} {scores[seat]}" for seat in others)).removesuffix("; ")


def when_in_brief(save: Listing) -> str:
    """Say when a game was last played: the time if that was today, or else the day, unless its name does."""
    day, _, time = save.when.partition(" ")
    if day == date.today().isoformat():
        return f"today {time}"
    return "" if day in save.label else day


@dataclass(frozen=True)
class Preview:
    """How a game stands, and some cards to know it by."""

    headline: str
    details: str = ""
    cards: Sequence[ForestCard] = ()


def preview_of(record: Record) -> Preview:
    """Preview a game as a spectator sees it: with its Landscape or, once over, the winner's best catches."""
    view, names, outcome = record.game.view(SPECTATOR), shown_names(record), record.outcome()
    kind = standing(outcome, outcome.people)
    kind = f"{kind}. " if kind else ""
    if record.over:
        winner = outcome.ranking[0]
        best = [card for card, _ in position.creatures(view, winner)]
        details = f"{kind}{names[winner]} caught {plural(view.players[winner].creatures, 'creature')}."
        return Preview(position.verdict(record, names), details, best)
    left = "The last round" if view.last_round else f"{plural(view.board.dragons_left, 'dragon')} left"
    landscape = [card for _, card in position.in_table_order(view)]
    return Preview(f"{names[view.board.actor]} to play.", f"{kind}{left}.", landscape)
