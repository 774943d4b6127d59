"""Plays one game of a run again, move for move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ai.specs import STAND_IN, BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import listed
from tournaments.planning import runnable
from tournaments.playing import idle_bots
from tournaments.playing.games import deal_seed, seatings
from tournaments.playing.referee import Clock, RefereedGame, play_refereed_game
from tournaments.results.resuming import plays_otherwise
from tournaments.results.standings import Standings
from tournaments.scheduling.schedule import Lineup


@dataclass(frozen=True)
class Rerun:
    seated: list[BotSpec]
    seed: int
    variants: tuple[str, ...]
    moves: list[str]  # from seat 0
    remarks: list[str]  # sentences for the user
    traceback: str = ""


def rerun(standings: Standings, number: int, config: Config, given: Sequence[BotSpec] = ()) -> Rerun:
    about = standings.tournament
    schedule = about.schedule()
    last = about.games if schedule.open_ended else schedule.total
    index, game = schedule.locate(number)
    if not (1 <= number <= last and index < len(schedule.groups)):
        raise BadInput(f"There is no game {number}. Choose from 1 to {last}.")
    lineup, (deal, rotation) = schedule.lineups[index], divmod(game, about.players)
    seating, seed = seatings(about.players, deal)[rotation], deal_seed(lineup.salt, deal)
    found = Rerun([lineup.bots[place] for place in seating], seed, lineup.variants, [], [])
    if faults := sorted(
        (each for each in standings.faults if each.game == number), key=lambda f: len(f.moves)
    ):
        remarks = [f"The game stops where {faults[-1].bot} {faults[-1].fault}"]
        remarks += [f"Before that, {fault.bot} {fault.fault}" for fault in faults[:-1]]
        return replace(found, moves=faults[-1].moves, remarks=remarks, traceback=faults[-1].traceback)
    lineup = replace(
        lineup, bots=tuple(runnable(bot, about, config, given) for bot in lineup.bots), quiet=True
    )
    played = _play(lineup, seating, seed)
    remarks = [
        f"At move {dropout.moves + 1}, {found.seated[dropout.seat].name} {dropout.fault}"
        + (f" ('{STAND_IN}' stands in)" if dropout.moves < len(played.actions) else "")
        for dropout in played.dropouts
    ]
    version = standings.run.begun_by or about.version
    if changed := dict.fromkeys(bot.name for bot in lineup.bots if plays_otherwise(bot, version)):
        remarks.append(
            f"Search has changed since version {version}, so {listed(changed)} may have played otherwise."
        )
    if any(bot.code for bot in lineup.bots):
        if _play(lineup, seating, seed).actions != played.actions:
            remarks.append("One of these bots does not repeat its moves, so the run's game was another.")
        elif standings.format == 1:
            remarks.append(
                f"Version {version} did not note the modules that a bot imports, so they are not checked."
            )
    traceback = played.dropouts[0].traceback if played.dropouts else ""
    return replace(found, moves=played.moves(), remarks=remarks, traceback=traceback)


def _play(lineup: Lineup, seating: list[int], seed: int) -> RefereedGame:
    seats = len(seating)
    with idle_bots.seated(lineup, keep=False) as bots:
        seated, clocks = [bots[place] for place in seating], [Clock() for _ in seating]
        return play_refereed_game(
            Rules(seats, lineup.variants), seed, seated, idle_bots.stand_in(seats), clocks
        )
