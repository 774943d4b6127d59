"""What a finished game meant for its people: their catches, their best rolls, and what they earned."""

from dataclasses import dataclass

from dragonwood_tui.engine.cards import ForestCard
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR
from dragonwood_tui.play.live_game import Table
from dragonwood_tui.play.new_game import NewGame
from dragonwood_tui.play.table.controller import Controller
from dragonwood_tui.support.text import fold, listed
from dragonwood_tui.words import position, progress
from dragonwood_tui.words.cast import shown_names
from saves.player import Player


@dataclass(frozen=True)
class Haul:
    """What one person has to show for a game."""

    creatures: list[tuple[ForestCard, int]]  # each kind and how many of it, the most valuable first
    best_roll: Attacked | None  # the hit against the longest odds
    earned: dict[str, list[str]]  # by heading; nothing if their progress is kept elsewhere

    @property
    def news(self) -> list[str]:
        """What they earned, a line for each kind of thing."""
        return [f"{heading}: {listed(names)}" for heading, names in self.earned.items()]


class Debrief:
    """The facts of a game's end, beyond its outcome, for the result screen and the line-by-line game."""

    def __init__(self, controller: Controller) -> None:
        self.account = controller.account
        self.record = record = controller.table.record
        self.outcome = outcome = record.outcome()
        self.names = shown_names(record)
        self.rating = controller.rating_change()
        self.portraits = self.account.portraits_in(record)
        watching = controller.private_seats == []
        players = {} if watching else self.account.people_in(record)
        self.hauls = {seat: self._haul(seat, players.get(seat)) for seat in outcome.people}
        self.tallies: list[str] = []  # one for each two people, as in "Dad 3, Mia 2"
        for seat, player in players.items():
            for rival in outcome.people:
                name = players[rival].name if rival in players else record.names[rival]
                tally = player.rivals.get(outcome.seats[rival].key or fold(name))
                if tally and (rival > seat or rival not in players):
                    self.tallies.append(progress.tally(player.name, tally))
        self.next_level = ""  # the level to play next, for someone who played alone against bots
        if controller.private_seats is None and outcome.solo_seat in players and not record.terms.guided:
            self.next_level = players[outcome.solo_seat].next_level

    def _haul(self, seat: int, player: Player | None) -> Haul:
        hits = [attack for attack in self.record.attacks_by(seat) if attack.hit]
        return Haul(
            position.creatures(self.record.game.view(SPECTATOR), seat),
            min(hits, key=lambda hit: (hit.chance, -hit.value), default=None),
            progress.earned_in(self.record, player) if player else {},
        )

    def lines(self) -> list[str]:
        """Return all that is not in the scores, in sentences."""
        lines = []
        for seat, haul in self.hauls.items():
            news = [f"Best roll: {progress.describe_roll(haul.best_roll)}"] if haul.best_roll else []
            if news := news + haul.news:
                lines.append(f"{self.names[seat]}: {'. '.join(news)}.")
        lines += [f"Games won in all: {tally}." for tally in self.tallies]
        return [*lines, f"Your rating is now {self.rating.after}."] if self.rating else lines

    def next_game(self) -> Table:
        """Start a game against `next_level`, with the same variants."""
        (person,) = self.outcome.people
        game = NewGame.usual(self.account, [self.record.names[person], f"bot:{self.next_level}"])
        game.variants = self.record.game.board.rules.variants
        return game.start()
