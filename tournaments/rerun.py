"""Plays one game of a finished run again, move for move."""

from dataclasses import dataclass, replace

from ai import specs
from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config, variants_named
from dragonwood_tui.engine.board import Rules
from dragonwood_tui.engine.game import start
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.schema import pick
from dragonwood_tui.support.text import fold
from dragonwood_tui.support.version import VERSION
from tournaments.batch import bots_of
from tournaments.games import deal_seed, play_out, seatings
from tournaments.schedule import Schedule
from tournaments.standings import Settings, Standings, checksum


@dataclass(frozen=True)
class Rerun:
    seated: list[BotSpec]
    seed: int
    variants: tuple[str, ...]
    moves: list[str]
    fault: str  # why the moves stop short, if they do
    caveat: str


def rerun(standings: Standings, number: int, config: Config) -> Rerun:
    """Games count from 1, through the line-ups in the order of `[[matches]]`."""
    about = standings.tournament
    bots = {name: specs.from_table(name, table) for name, table in about.bots.items()}
    entrants = tuple(bots[pick(name, bots, "table of settings for the bot")] for name in about.entrants)
    variants = tuple(variants_named(about.variants))
    schedule = Schedule(
        entrants, about.players, about.games_per_lineup, about.seed, variants, about.time_limit
    )
    each = schedule.deals * about.players
    if not 1 <= number <= each * len(schedule.groups):
        raise BadInput(f"There is no game {number}. Choose from 1 to {each * len(schedule.groups)}.")
    index, game = divmod(number - 1, each)
    deal, rotation = divmod(game, about.players)
    lineup = schedule.lineups[index]
    seating, seed = seatings(about.players, deal)[rotation], deal_seed(lineup.salt, deal)
    seated = [lineup.bots[place] for place in seating]
    for fault in standings.faults:
        if fault.game == number:
            return Rerun(seated, seed, variants, fault.moves, f"{fault.bot} {fault.fault}", "")
    players = bots_of(replace(lineup, bots=tuple(_runnable(spec, about, config) for spec in lineup.bots)))
    moves: list[str] = []
    stopped = play_out(
        start(Rules(about.players, variants), seed, 0, False), [players[i] for i in seating], moves
    )
    caveat = f"The run was made by version {about.version}, so the bots may have played otherwise."
    return Rerun(
        seated, seed, variants, moves, stopped and f"a bot {stopped}", caveat * (about.version != VERSION)
    )


def _runnable(spec: BotSpec, about: Settings, config: Config) -> BotSpec:
    """A standings file is data, so code is run only if the user's own config names it."""
    if not spec.user_class:
        return spec
    if not any(fold(name) == fold(spec.name) and own.user_class for name, own in config.bots.items()):
        raise BadInput(f"This game needs the class of '{spec.name}'. Add --config with the run's config.")
    own = config.bot(spec.name)
    if own.code and checksum(own.code.source) not in about.checksums.values():
        raise BadInput(
            f"{own.code.path} has changed since the run, so it may play otherwise. Restore it first."
        )
    return own
