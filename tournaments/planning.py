"""Builds the schedule of a new run, from a config and a user's options. `resuming` goes on with an old one.

The commands and the game's lab both come here, so the same choices always give the same games:

    config = with_options(load_config(None), players=3, games=600)
    schedule = round_robin(config, entrants(config, ["tuned", "eager", "threshold"]).bots)
    Tournament(schedule, Path("standings.toml")).play()

Loading a user's bot can take seconds, so a screen should call these in a thread.
"""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config, TournamentSettings, variants_named
from dragonwood_tui.engine.board import MAX_PLAYERS, MIN_PLAYERS
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import convert
from dragonwood_tui.support.text import fold, quoted
from tournaments.entries import Entries, check_size, read_entries
from tournaments.scheduling.comparison import MARGIN, Comparison
from tournaments.scheduling.schedule import Conditions, Schedule


class EnteredTwice(BadInput):
    """A round robin was given one bot twice, which only a match allows."""


def with_options(config: Config, source: str = "The options", /, **options: Any) -> Config:
    """The config, with these options in place of its `[tournament]` settings. None keeps a setting.

    An error about a value names `source`.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if "variants" in given:
        given["variants"] = variants_named(given["variants"])
    settings = convert(msgspec.to_builtins(config.tournament) | given, TournamentSettings, source)
    return replace(config, tournament=settings)


def conditions(config: Config) -> Conditions:
    """The seats, seed, variants and time limits of the config's `[tournament]`, and its deck."""
    usual, limits = config.tournament, (config.tournament.time_limit, config.tournament.game_time_limit)
    return Conditions(usual.players, usual.seed, tuple(usual.variants), *limits, config.deck, name_of(config))


def name_of(config: Config) -> str:
    """What reports call a config's file, or "" if it has none."""
    if config.path is None:
        return ""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (pathlib raises if there is no home)
    return str("~" / config.path.relative_to(home) if config.path.is_relative_to(home) else config.path)


def entrants(
    config: Config,
    names: Sequence[str] | None = None,
    folder: Path | None = None,
    *,
    all_play: bool = True,
) -> Entries:
    """Load the named bots, and then a folder of entries. With neither, load the config's entrants.

    A bot that is named twice is refused. With `all_play`, too many are refused before any is loaded.
    """
    if names is None:
        names = [] if folder else config.tournament.bots
    if all_play:
        check_size(len(names), folder)
    bots = [config.bot(name) for name in names]
    folded = [fold(bot.name) for bot in bots]
    if twice := next((bot for bot in bots if folded.count(fold(bot.name)) > 1), None):
        raise EnteredTwice(f"{quoted(twice.name)} is entered twice. Name it once.")
    found = read_entries(folder, [bot.name for bot in bots]) if folder else Entries()
    return replace(found, bots=[*bots, *found.bots])


def round_robin(config: Config, bots: Sequence[BotSpec], most_lineups: int = 0) -> Schedule:
    """Schedule every line-up of these bots, or a balanced choice of `most_lineups` of them."""
    return Schedule(tuple(bots), conditions(config), config.tournament.games, most_lineups)


def match(config: Config, names: Sequence[str]) -> Schedule:
    """Schedule one line-up, with a seat for each name. A name may be repeated."""
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        raise BadInput(
            f"A match has {MIN_PLAYERS} to {MAX_PLAYERS} seats, not {len(names)}. Name a bot for each."
        )
    loaded = {name: config.bot(name) for name in dict.fromkeys(names)}
    return round_robin(with_options(config, players=len(names)), [loaded[name] for name in names])


def comparison(
    config: Config,
    new: BotSpec,
    old: BotSpec,
    rivals: Sequence[BotSpec] = (),
    *,
    margin: float | None = None,
    most_games: int = 0,
) -> Comparison:
    """Schedule a comparison, which gives up after `most_games` in all, unless that is 0."""
    margin = MARGIN if margin is None else margin
    return Comparison((new, old, *rivals), conditions(config), games=1, margin=margin).limited_to(most_games)
