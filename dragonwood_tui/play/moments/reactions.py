"""Decides when an opponent says something, and who. It reads only what a spectator sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from dragonwood_tui.engine.events import Attacked, Dealt, Drew, Event
from dragonwood_tui.words.cast import Character, characters_in, shown_names
from dragonwood_tui.words.reactions import LADYBUG, Occasion, ladybug_lines, lines_for
from saves.record import Record

QUIET_TURNS = 6  # after a reaction, unless a dragon is the occasion
_CHANCE = 0.6  # that any other occasion gets one
_LONG_SHOT, _SAFE_BET = 0.5, 0.65  # chances below which a hit is a surprise, and above which a miss is
_BIG_CATCH = 3  # points
_ABOUT_DRAGONS = (Occasion.DRAGON_APPEARS, Occasion.OWN_DRAGON, Occasion.RIVALS_DRAGON)


@dataclass(frozen=True)
class Reaction:
    """What a character says."""

    seat: int  # the speaker's, or that of the player who drew the Ladybug
    name: str  # as the table shows it
    character: Character
    text: str
    turn: int


class Reactions:
    """Chooses the reactions for one terminal, and remembers which it has shown."""

    def __init__(self, chance: Random) -> None:
        """`chance` must be none of the game's own random streams."""
        self._chance = chance
        self._shown: list[Reaction] = []

    def to(self, events: Sequence[Event], record: Record) -> Reaction | None:
        """An opponent's reaction to the latest events, now and then, or else that of a Lucky Ladybug."""
        if record.over:  # the result screen has the parting words
            return None
        return self._opponents(events, record) or self._ladybugs(events, record)

    def note_shown(self, reaction: Reaction) -> None:
        """Remember that the player has seen a reaction."""
        self._shown.append(reaction)

    def _opponents(self, events: Sequence[Event], record: Record) -> Reaction | None:
        cast = characters_in(record.seats)
        occasions = [found for event in reversed(events) if (found := _occasion(event, list(cast)))]
        if not occasions:
            return None
        occasion, speakers = max(occasions, key=lambda found: found[0] in _ABOUT_DRAGONS)
        turn = record.game.board.turn
        too_soon = bool(self._shown) and abs(turn - self._shown[-1].turn) < QUIET_TURNS
        if occasion not in _ABOUT_DRAGONS and (too_soon or self._chance.random() > _CHANCE):
            return None
        seat = self._chance.choice(speakers)
        line = self._freshest(lines_for(cast[seat], occasion))
        return Reaction(seat, shown_names(record)[seat], cast[seat], line, turn)

    def _ladybugs(self, events: Sequence[Event], record: Record) -> Reaction | None:
        finders = [event.seat for event in events if isinstance(event, Drew) and event.ladybugs]
        if not finders:
            return None
        line = self._freshest(ladybug_lines(shown_names(record)[finders[-1]]))
        return Reaction(finders[-1], LADYBUG.name, LADYBUG, line, record.game.board.turn)

    def _freshest(self, lines: Sequence[str]) -> str:
        """One of the lines that have not been shown, or else the one that was shown longest ago."""
        last_shown = {reaction.text: place for place, reaction in enumerate(self._shown)}
        return min(self._chance.sample(lines, len(lines)), key=lambda line: last_shown.get(line, -1))


def _occasion(event: Event, characters: list[int]) -> tuple[Occasion, list[int]] | None:
    """What an event gives the characters in these seats to talk about, and which of them might."""
    if not characters:
        return None
    if isinstance(event, Dealt) and event.card.dragon:
        return Occasion.DRAGON_APPEARS, characters
    if isinstance(event, Dealt) and event.card.power in ("discard", "pass"):
        return Occasion.STORM, characters
    if not isinstance(event, Attacked):
        return None
    target, own = event.action.target, event.seat in characters
    speakers = [event.seat] if own else characters
    if event.hit and target.dragon:
        return Occasion.OWN_DRAGON if own else Occasion.RIVALS_DRAGON, speakers
    if event.hit and (event.chance < _LONG_SHOT or target.points >= _BIG_CATCH):
        return Occasion.OWN_HIT if own else Occasion.RIVALS_HIT, speakers
    if not event.hit and (event.chance > _SAFE_BET or event.value - event.bonus - sum(event.dice) == 1):
        return Occasion.OWN_MISS if own else Occasion.RIVALS_MISS, speakers
    return None
