"""The feats: named things to pull off in one game, from a child's first week to an expert's year."""

from collections.abc import Callable
from typing import NamedTuple

from ai.specs import LEVELS
from dragonwood_tui.engine.cards import SCREAM, STOMP, STRIKE
from dragonwood_tui.engine.events import Attacked
from dragonwood_tui.engine.view import SPECTATOR
from saves.record import Record


class _Deeds:
    """What the person in one seat did in a finished game."""

    def __init__(self, record: Record, seat: int) -> None:
        outcome, attacks = record.outcome(), record.attacks_by(seat)
        self.hits = [attack for attack in attacks if attack.hit]
        self.misses = len(attacks) - len(self.hits)
        caught = [hit.action.target for hit in self.hits]
        self.creatures = sum(card.creature for card in caught)
        self.enhancements = len(caught) - self.creatures
        self.dragons = sum(card.dragon for card in caught)
        # A win that a rival's resignation or a stand-in brought about proves nothing.
        self.won = outcome.winners == [seat] and outcome.seats[seat].played_on and record.resigned is None
        self.rated_rivals = {outcome.seats[rival].level for rival in outcome.rated_results(seat)}
        self.furthest_behind = _furthest_behind(record, seat)

    def sizes(self, kind: int) -> list[int]:
        """Return the number of cards in each attack of this kind that hit."""
        return [len(hit.action.cards) for hit in self.hits if hit.action.kind == kind]


def _furthest_behind(record: Record, seat: int) -> int:
    points, worst = [0] * len(record.seats), 0
    for event in record.game.events(SPECTATOR):
        if isinstance(event, Attacked) and event.hit:
            points[event.seat] += event.action.target.points
            worst = max(worst, max(points) - points[seat])
    return worst


class Feat(NamedTuple):
    """A feat's name, what it takes, and the test of that."""

    name: str
    task: str
    done: Callable[[_Deeds], bool]


# By the word that a profile keeps, roughly from the easiest to the hardest.
FEATS = {
    "dragon": Feat("Dragon tamer", "Catch a dragon", lambda game: game.dragons > 0),
    "all_rounder": Feat(
        "All-rounder",
        "Hit twice with each attack",
        lambda game: all(len(game.sizes(kind)) >= 2 for kind in (STRIKE, STOMP, SCREAM)),
    ),
    "long_shot": Feat(
        "Long shot",
        "Hit at odds of 1 in 8 or less",
        lambda game: any(hit.chance <= 1 / 8 for hit in game.hits),
    ),
    "equipped": Feat("Well equipped", "Catch four enhancements", lambda game: game.enhancements >= 4),
    "full_bag": Feat("Full bag", "Catch twelve creatures", lambda game: game.creatures >= 12),
    "bare_hands": Feat(
        "Bare hands", "Win with no enhancement", lambda game: game.won and not game.enhancements
    ),
    "comeback": Feat(
        "Comeback", "Win from 8 points behind", lambda game: game.won and game.furthest_behind >= 8
    ),
    "both_dragons": Feat("Double dragon", "Catch both dragons", lambda game: game.dragons == 2),
    "no_miss": Feat("Sure shot", "Win without a miss", lambda game: game.won and not game.misses),
    "six_strike": Feat(
        "Six in a row", "Hit with a six-card Strike", lambda game: max(game.sizes(STRIKE), default=0) >= 6
    ),
    "five_stomp": Feat(
        "Earthquake", "Hit with a five-card Stomp", lambda game: max(game.sizes(STOMP), default=0) >= 5
    ),
    "master": Feat(
        "Master of the wood",
        "Rated win over Bram or Hazel: both dragons, and no miss",
        lambda game: (
            game.won and game.dragons == 2 and not game.misses and bool(game.rated_rivals & {*LEVELS[-2:]})
        ),
    ),
}


def feats_in(record: Record, seat: int) -> list[str]:
    """Return the keys of the feats that the person in a seat pulled off in a finished game."""
    deeds = _Deeds(record, seat)
    return [key for key, feat in FEATS.items() if feat.done(deeds)]
