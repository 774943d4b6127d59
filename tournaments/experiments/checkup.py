"""A few games that tell an author whether a bot is fit for a tournament."""

from dataclasses import dataclass, field, replace

from ai.bot import Bot
from ai.factory import make_bot
from ai.specs import SEATS, BotSpec
from ai.users.supervised import UserBot
from dragonwood_tui.engine.board import Rules
from tournaments.playing import idle_bots
from tournaments.playing.games import deal_seed
from tournaments.playing.referee import Clock, RefereedGame, play_refereed_game
from tournaments.scheduling.schedule import Lineup

_GAMES = [(seats, seat) for seats in SEATS for seat in (0, seats - 1)]


@dataclass
class Checkup:
    games: int = 0
    clock: Clock = field(default_factory=Clock)
    fault: str = ""  # the first, which ends the checkup
    where: str = ""
    traceback: str = ""
    repeats: bool | None = None


def check(bot: BotSpec, terms: Lineup) -> Checkup:
    """Play at every size of table, and then the same games backwards, in a new process.

    `terms` gives the seed, the variants and the time limits.
    """
    checkup, first = Checkup(), {}
    with idle_bots.seated(replace(terms, bots=(bot, bot)), keep=False) as (player, _):
        for game in _GAMES:
            played = first[game] = _play(bot, player, terms, game, checkup.clock)
            checkup.games += 1
            if played.dropouts:
                dropout = played.dropouts[0]
                checkup.fault, checkup.traceback = dropout.fault, dropout.traceback
                checkup.where = f"At move {dropout.moves + 1} of a game of {game[0]}"
                return checkup
            if isinstance(player, UserBot) and (fault := player.end_fault):
                checkup.fault, checkup.traceback, checkup.where = (
                    str(fault),
                    fault.traceback,
                    "At the end of a game",
                )
                return checkup
    with idle_bots.seated(replace(terms, bots=(bot, bot), quiet=True), keep=False) as (player, _):
        checkup.repeats = all(
            _play(bot, player, terms, game, Clock()).actions == first[game].actions
            for game in reversed(_GAMES)
        )
    return checkup


def _play(bot: BotSpec, player: Bot, terms: Lineup, game: tuple[int, int], clock: Clock) -> RefereedGame:
    seats, seat = game
    rival = idle_bots.stand_in(seats)
    seated, clocks = [rival] * seats, [Clock()] * seats
    seated[seat], clocks[seat] = player if bot.code else make_bot(bot, seats), clock
    return play_refereed_game(
        Rules(seats, terms.variants), deal_seed(terms.salt, _GAMES.index(game)), seated, rival, clocks
    )
