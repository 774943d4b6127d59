"""From a player's choices to a schedule, and from its games to records.

Seating a user's bot can take seconds, so use a thread.
"""

from collections.abc import Sequence
from math import comb

from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import plural, quoted
from saves.record import Record, Seat, distinct
from tournaments import planning
from tournaments.experiments.rerun import Rerun
from tournaments.results.standings import Settings
from tournaments.scheduling.schedule import MAX_LINEUPS, Schedule


def games_in_all(entrants: int, seats: int, games: int) -> int:
    """Of a round robin with this many games in each line-up, which are rounded up to fill whole deals."""
    return comb(entrants, seats) * -(-games // seats) * seats


def round_robin(config: Config, names: Sequence[str], seats: int, games: int, seed: int) -> Schedule:
    if (lineups := comb(len(names), seats)) > MAX_LINEUPS:
        raise BadInput(
            f"That is {plural(lineups, 'line-up')}, and the limit is {MAX_LINEUPS:,}. Enter fewer bots."
        )
    config = planning.with_options(config, players=seats, games=games, seed=seed)
    return planning.round_robin(config, planning.entrants(config, names).bots)


def trial(config: Config, new: BotSpec, old: BotSpec, seats: int) -> Schedule:
    return planning.comparison(planning.with_options(config, players=seats), new, old)


def sequel(config: Config, about: Settings, given: Sequence[BotSpec], games: int = 0) -> Schedule:
    """An earlier run's schedule, with any more `games` in each line-up. A comparison has no limit."""
    check_runnable(config, about.schedule().entrants, given)
    return planning.continued(about, config, given, games)


def check_runnable(config: Config, bots: Sequence[BotSpec], given: Sequence[BotSpec]) -> None:
    """Standings are data, so a bot's code must be in the config, or among those `given` by the player."""
    for bot in bots:
        if bot.code and not config.vouches_for(bot.name) and all(own.name != bot.name for own in given):
            raise BadInput(
                f"That would run the code of {quoted(bot.name)}, which your config does not name. "
                "Add the bot there, or use 'dragonwood tournament'."
            )


def record_of(played: Rerun, number: int, source: object) -> Record:
    """A run's game, as a save would hold it."""
    seats = distinct(Seat(bot.name, bot) for bot in played.seated)
    record = Record.deal(seats, played.seed, 0, played.variants)
    try:
        record.replay(played.moves)
    except IllegalAction as error:
        raise BadInput(f"{source}: the moves of game {number} are impossible. {error}") from error
    return record
