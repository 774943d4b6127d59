"""A few games that tell an author whether a bot is fit for a tournament."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ai.bot import Bot
from ai.external.supervised import UserBot
from ai.factory import make_bot
from ai.specs import SEATS, BotSpec
from tournaments.playing import idle_bots
from tournaments.playing.games import deal_seed
from tournaments.playing.referee import Clock, RefereedGame, play_refereed_game
from tournaments.scheduling.schedule import Conditions, salt_of


class _Game(NamedTuple):
    players: int
    seat: int  # that the bot under test takes


_GAMES = [_Game(players, seat) for players in SEATS for seat in (0, players - 1)]


@dataclass
class Checkup:
    """What the games showed about a bot."""

    games: int = 0
    clock: Clock = field(default_factory=Clock)
    fault: str = ""  # the first, which ends the checkup
    where: str = ""  # the start of a sentence that says when the fault came
    traceback: str = ""
    repeats: bool | None = None  # whether it made the same moves again; None after a fault


def check(bot: BotSpec, conditions: Conditions) -> Checkup:
    """Play a bot at every size of table, and then the same games in reverse order in a new process.

    Of the `conditions`, the number of players is not used.
    """
    lineup = conditions.lineup([bot, bot], salt_of("check", conditions.seed))

    def play(player: Bot, game: _Game, clock: Clock) -> RefereedGame:
        rival = idle_bots.stand_in(game.players)
        seated, clocks = [rival] * game.players, [Clock()] * game.players
        seated[game.seat] = player if bot.code else make_bot(bot, game.players)
        clocks[game.seat] = clock
        rules, seed = conditions.rules(game.players), deal_seed(lineup.salt, _GAMES.index(game))
        return play_refereed_game(rules, seed, seated, rival, clocks)

    checkup, actions = Checkup(), {}
    with idle_bots.seated(lineup, keep=False) as (player, _):
        for game in _GAMES:
            played = play(player, game, checkup.clock)
            actions[game] = played.actions
            checkup.games += 1
            if played.dropouts:
                dropout = played.dropouts[0]
                where = f"At move {dropout.moves + 1} of a game of {game.players}"
                return replace(checkup, fault=dropout.fault, where=where, traceback=dropout.traceback)
            if isinstance(player, UserBot) and (fault := player.end_fault):
                where = "At the end of a game"
                return replace(checkup, fault=str(fault), where=where, traceback=fault.traceback)
    with idle_bots.seated(replace(lineup, quiet=True), keep=False) as (player, _):
        checkup.repeats = all(
            play(player, game, Clock()).actions == actions[game] for game in reversed(_GAMES)
        )
    return checkup
