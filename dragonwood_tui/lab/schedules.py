"""The lab's schedules: `tournaments.planning`, with the choices and the messages of the game.

Loading a user's bot can take seconds, so call these in a thread.
"""

from collections.abc import Sequence
from math import comb

from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import plural, quoted
from tournaments import planning
from tournaments.results.standings import Settings
from tournaments.scheduling.schedule import MAX_LINEUPS, Schedule


def games_in_all(entrants: int, seats: int, games: int) -> int:
    """Count a round robin's games, given the number in each line-up, which is rounded up to whole deals."""
    return comb(entrants, seats) * -(-games // seats) * seats


def round_robin(config: Config, names: Sequence[str], seats: int, games: int, seed: int) -> Schedule:
    """Schedule every line-up of the named bots."""
    if (lineups := comb(len(names), seats)) > MAX_LINEUPS:
        raise BadInput(
            f"That is {plural(lineups, 'line-up')}, and the limit is {MAX_LINEUPS:,}. Enter fewer bots."
        )
    config = planning.with_options(config, players=seats, games=games, seed=seed)
    return planning.round_robin(config, planning.entrants(config, names).bots)


def trial(config: Config, new: BotSpec, old: BotSpec, seats: int) -> Schedule:
    """Schedule a comparison of a changed bot with the bot that it was changed from."""
    return planning.comparison(planning.with_options(config, players=seats), new, old)


def continued(config: Config, recorded: Settings, given: Sequence[BotSpec], games: int = 0) -> Schedule:
    """Schedule the rest of an earlier run, or lengthen it to this many `games` in each line-up."""
    check_runnable(config, recorded.schedule().entrants, given)
    return planning.continued(recorded, config, given, games)


def check_runnable(config: Config, bots: Sequence[BotSpec], given: Sequence[BotSpec]) -> None:
    """Refuse a user's bot that is neither in the config nor `given` by the player.

    Standings are only data, so opening them must never run code that they name.
    """
    for bot in bots:
        if bot.code and not config.vouches_for(bot.name) and all(own.name != bot.name for own in given):
            raise BadInput(
                f"That would run the code of {quoted(bot.name)}, which your config does not name. "
                "Add the bot there, or use 'dragonwood tournament'."
            )
