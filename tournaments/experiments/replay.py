"""Plays one game of a run or an experiment again, move for move, and finds one that a bot lost."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ai.external.bots import Console
from ai.specs import STAND_IN, BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.text import quoted
from tournaments.playing.games import Scorer
from tournaments.playing.referee import deal_seed, seatings
from tournaments.playing.seating import seated
from tournaments.results.standings import Standings
from tournaments.resuming import runnable
from tournaments.scheduling.schedule import Lineup


@dataclass(frozen=True)
class Replay:
    """One game of a run, with all that is needed to make a save of it."""

    seated: list[BotSpec]
    seed: int
    rules: Rules
    moves: list[str]  # in the notation of saves; seat 0 moves first
    remarks: list[str]  # sentences for the user
    traceback: str = ""


def replay(lineup: Lineup, game: int, console: Console = "quiet") -> Replay:
    """Play one of a line-up's games again. They count from 0."""
    with seated(lineup, console, keep=False) as seats:
        played = seats.referee.play_game(game)
    bots, remarks = [lineup.bots[place] for place in played.seating], []
    for dropout in played.dropouts:
        stand_in = f" ('{STAND_IN}' stands in)" if dropout.moves < len(played.actions) else ""
        remarks.append(f"At move {dropout.moves + 1}, {bots[dropout.seat].name} {dropout.fault}{stand_in}")
    if any(bot.code for bot in bots):
        with seated(lineup, "quiet", keep=False) as seats:
            if seats.referee.play_game(game).actions != played.actions:
                remarks.append(
                    "One of these bots does not repeat its moves, so the original game was another."
                )
    traceback = played.dropouts[0].traceback if played.dropouts else ""
    return Replay(bots, played.seed, lineup.rules(), played.moves(), remarks, traceback)


def replay_of_run(
    standings: Standings,
    number: int,
    config: Config,
    given: Sequence[BotSpec] = (),
    console: Console = "quiet",
) -> Replay:
    """Play a run's game again, by its number. A game whose fault the standings record is not played.

    Users' bots must be in the `config` or among those `given`, and unchanged since the run.
    """
    recorded = standings.tournament
    schedule = standings.schedule()
    last = recorded.games if recorded.is_comparison else schedule.last_number
    if not 1 <= number <= last:
        raise BadInput(f"There is no game {number}. Choose from 1 to {last}.")
    index, game = schedule.locate(number)
    lineup = schedule.lineups[index]
    if faults := [fault for fault in standings.faults if fault.game == number]:
        deal, rotation = divmod(game, schedule.players)
        in_seats = [lineup.bots[place] for place in seatings(schedule.players, deal)[rotation]]
        *earlier, final = sorted(faults, key=lambda fault: len(fault.moves))
        remarks = [f"The game stops where {final.bot} {final.fault}"]
        remarks += [f"Before that, {fault.bot} {fault.fault}" for fault in earlier]
        return Replay(
            in_seats, deal_seed(lineup.salt, deal), lineup.rules(), final.moves, remarks, final.traceback
        )

    bots = tuple(runnable(bot, recorded, config, given) for bot in lineup.bots)
    played = replay(replace(lineup, bots=bots), game, console)
    played.remarks.extend(standings.run.remarks)
    return played


def first_loss(
    standings: Standings, bot: str, config: Config, given: Sequence[BotSpec] = (), start: int = 1
) -> int:
    """Find the first game that a bot lost, from the number `start` on, by playing its games again.

    A line-up whose code is not at hand is passed over, and is an error only if no other holds a loss.
    """
    schedule = standings.schedule()
    name = pick(bot, dict.fromkeys(standings.tournament.entrants), "entrant")
    found = [fault.game for fault in standings.faults if fault.bot == name and fault.game >= start]
    refusals = []
    for index, (lineup, match) in enumerate(zip(schedule.lineups, standings.matches, strict=False)):
        wins = [won for each, won in zip(match.bots, match.wins, strict=False) if each == name]
        if not wins or sum(wins) == match.games:
            continue
        number_of = partial(schedule.number, index)
        games = range(match.games)
        games = games[bisect_left(games, start, key=number_of) :]
        if found:
            games = games[: bisect_left(games, min(found), key=number_of)]
        if not games:
            continue
        try:
            bots = tuple(runnable(each, standings.tournament, config, given) for each in lineup.bots)
        except BadInput as refusal:
            refusals.append(refusal)
            continue
        if (game := _first_lost(replace(lineup, bots=bots), name, games)) is not None:
            found.append(number_of(game))
    if found:
        return min(found)
    if refusals:
        raise refusals[0]
    raise BadInput(f"{quoted(name)} lost no game{f' from number {start} on' if start > 1 else ''}.")


def _first_lost(lineup: Lineup, name: str, games: range) -> int | None:
    """Play these games of a line-up until the named bot has no share in a win, and return that game."""
    players = len(lineup.bots)
    with seated(lineup, "quiet", keep=False) as seats:
        for deal in range(games.start // players, games[-1] // players + 1):
            scorer = Scorer(seats.referee, lineup, keep_rows=True)
            scorer.play(range(deal, deal + 1))
            won = {row.lineup_game - 1 for row in scorer.rows if row.win and row.bot == name}
            if lost := [game for game in seats.referee.games_of(deal) if game in games and game not in won]:
                return lost[0]
    return None
