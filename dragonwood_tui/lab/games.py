"""The single games of a run: which there are, and one that was played again as a record to watch."""

from typing import NamedTuple

from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import listed
from dragonwood_tui.words.cast import character_of
from saves.record import Record, Seat, distinct
from tournaments.experiments.replay import Replay
from tournaments.results.standings import Standings


class GameRange(NamedTuple):
    """Consecutive games of a run, and what they have in common."""

    first: int
    last: int
    about: str

    @property
    def numbers(self) -> str:
        """Like "Games 1-60"."""
        return f"Game {self.first}" if self.first == self.last else f"Games {self.first}-{self.last}"


def games_played(standings: Standings, config: Config) -> list[GameRange]:
    """List each bot's first forfeit, and then the games that each line-up has played."""
    about = standings.tournament
    ranges = [GameRange(fault.game, fault.game, f"{fault.bot} forfeits") for fault in standings.faults]
    if about.is_comparison:  # its line-ups take turns, so they share one range
        ranges.append(GameRange(1, about.games, _players(about.entrants, config)))
    else:
        lineups = [
            GameRange(
                block.number,
                block.number + min(match.games, block.games.stop) - block.games.start - 1,
                _players(match.bots, config),
            )
            for match, blocks in zip(standings.matches, standings.schedule().blocks, strict=False)
            for block in blocks
        ]
        ranges += sorted(lineups)
    return [each for each in ranges if each.first <= each.last]


def _players(names: list[str], config: Config) -> str:
    """List bots. A level also gets its character's name, since that is what the replay calls it."""
    characters = [character_of(config.bots.get(name)) for name in names]
    return listed(
        f"{name} ({character.name})" if character else name
        for name, character in zip(names, characters, strict=True)
    )


def record_of(played: Replay, number: int, source: object) -> Record:
    """Turn a run's game into a record, as a save would hold it. An error names `source`."""
    seats = distinct(Seat(bot.name, bot) for bot in played.seated)
    record = Record.deal(seats, played.seed, 0, played.rules.variants, deck=played.rules.deck)
    try:
        record.replay(played.moves)
    except IllegalAction as error:
        raise BadInput(f"{source}: the moves of game {number} are impossible. {error}") from error
    record.replay_only = not record.over
    return record
