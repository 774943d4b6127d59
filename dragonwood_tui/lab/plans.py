"""From a player's choices to a schedule, and from its games to records.

Seating a user's bot can take seconds, so use a thread.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import comb

from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.errors import IllegalAction
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, plural, quoted
from saves.record import Record, Seat, distinct
from tournaments.experiments.rerun import Rerun, schedule_of
from tournaments.results.standings import Settings
from tournaments.scheduling.comparison import Comparison
from tournaments.scheduling.schedule import MAX_LINEUPS, Schedule


def games_in_all(entrants: int, seats: int, games: int) -> int:
    """Of a round robin with this many games in each line-up, which are rounded up to fill whole deals."""
    return comb(entrants, seats) * -(-games // seats) * seats


def entrants(config: Config, names: Sequence[str], advice: str = "") -> tuple[BotSpec, ...]:
    bots = tuple(map(config.bot, names))
    folded = [fold(bot.name) for bot in bots]
    if twice := next((bot for bot in bots if folded.count(fold(bot.name)) > 1), None):
        raise BadInput(f"{quoted(twice.name)} is entered twice. Name it once{advice}.")
    return bots


def round_robin(config: Config, names: Sequence[str], seats: int, games: int, seed: int) -> Schedule:
    if (lineups := comb(len(names), seats)) > MAX_LINEUPS:
        raise BadInput(
            f"That is {plural(lineups, 'line-up')}, and the limit is {MAX_LINEUPS:,}. Enter fewer bots."
        )
    return _on_usual_terms(Schedule(entrants(config, names), seats, games, seed), config)


def trial(config: Config, new: BotSpec, old: BotSpec, seats: int) -> Schedule:
    return _on_usual_terms(Comparison.between([new, old], seats, config.tournament.seed), config)


def sequel(config: Config, about: Settings, given: Sequence[BotSpec], games: int = 0) -> Schedule:
    """An earlier run's schedule, with any more `games` in each line-up. A comparison has no limit."""
    check_runnable(config, schedule_of(about).entrants, given)
    schedule = schedule_of(about, config, given)
    if isinstance(schedule, Comparison):
        games = Comparison.between(schedule.entrants, schedule.players, schedule.seed).games
    return replace(schedule, games=games or schedule.games)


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


def _on_usual_terms(schedule: Schedule, config: Config) -> Schedule:
    usual = config.tournament
    return replace(
        schedule,
        variants=tuple(usual.variants),
        time_limit=usual.time_limit,
        game_time_limit=usual.game_time_limit,
    )
