"""Goes on with an earlier run, as it was or with more games, other entrants or a bot that has changed.

The standings say what is played. They are only data, so the code of a user's bot must come from the user.
Loading it can take seconds, so a screen should call these in a thread.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import comb
from typing import TypeVar

import msgspec

from ai import specs
from ai.external.code import checksum
from ai.specs import BotSpec
from dragonwood_tui.config.settings import Config
from dragonwood_tui.engine.cards import STANDARD_DECK
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.schema import pick
from dragonwood_tui.support.text import capitalised, fold, listed, plural, quoted
from dragonwood_tui.support.version import VERSION
from tournaments.planning import name_of
from tournaments.playing.tally import Tally
from tournaments.results.standings import Settings, Standings
from tournaments.results.summary import Run
from tournaments.scheduling.balance import completed
from tournaments.scheduling.comparison import Comparison
from tournaments.scheduling.schedule import Schedule, salt_of

T = TypeVar("T")


class NeedsCode(BadInput):
    """A run needs a user's bot that the user has not named, and that their config does not vouch for."""

    def __init__(self, bot: str) -> None:
        super().__init__(
            f"That needs the code of {quoted(bot)}, which your config does not name. "
            "A file of results never runs code by itself."
        )
        self.bot = bot


class BotChanged(BadInput):
    """A bot is not the one that played a run's games."""

    def __init__(self, bot: str, change: str) -> None:
        super().__init__(f"{quoted(bot)} is not as it was in this run: {change}. Change it back.")
        self.bot = bot


def go_on(
    earlier: Standings,
    config: Config,
    given: Sequence[BotSpec] = (),
    *,
    games: int = 0,
    lineups: int = 0,
    add: Sequence[BotSpec] = (),
    drop: Sequence[str] = (),
    replacing: Sequence[BotSpec] = (),
) -> Run:
    """Return the run that carries on from these standings. What is not given here stays as they have it.

    `given` are entrants that the user has named again, which must be unchanged. If they are all of them,
    they give the order. `games` is for each line-up, but in a comparison it is for them all, and 0 lifts
    its limit. `lineups` makes a new choice of that many.

    The games of the bots to `drop` go, and so do those of the bots that others of their name are `replacing`.
    """
    old = Run.of(earlier)
    then, names = old.schedule, list(dict.fromkeys(old.settings.entrants))
    # A bot that an earlier stage dropped is passed over, so that an interrupted command can be repeated.
    gone = [name for stage in then.earlier for name in stage.replaced]
    dropped = {pick(name, [*names, *gone], "entrant") for name in drop} & {*names}
    newcomers = {fold(bot.name): bot for bot in add if fold(bot.name) not in map(fold, names)}
    fixes = {pick(bot.name, names, "entrant"): bot for bot in replacing if fold(bot.name) not in newcomers}
    named = {fold(bot.name): bot for bot in (*given, *add)}

    def now(bot: BotSpec) -> BotSpec:
        if bot.name in fixes:
            return replace(fixes[bot.name], name=bot.name)
        return _named_again(named[fold(bot.name)], bot, old.settings) if fold(bot.name) in named else bot

    entrants = [*(now(bot) for bot in then.entrants if bot.name not in dropped), *newcomers.values()]
    retired = [name for name in names if name in dropped or name in fixes]
    schedule = _rescheduled(then, _in_order(entrants, given), games, lineups, retired)

    run = Run(schedule, old.settings, _carried(old, schedule, retired), old.info, old.leads)
    if (most := max(tally.games for tally in run.tallies)) > schedule.games_per_lineup:
        raise BadInput(f"A line-up has already played {plural(most, 'game')}. Ask for at least that many.")
    _load_code(run, config)
    _record(run, old, {*fixes, *(bot.name for bot in newcomers.values())}, config)
    lost = earlier.tournament.games - run.played
    run.continues = None if lost else earlier
    run.notes += _notes(run, config, list(fixes), sorted(dropped), lost)
    return run


def _named_again(bot: BotSpec, recorded: BotSpec, settings: Settings) -> BotSpec:
    """Return the entrant that the user means by this bot, or refuse it if it has changed."""
    if not recorded.code and bot == specs.built_in().get(bot.name):
        return recorded  # a release may change what a built-in name means, but a run must not mix meanings
    if change := _difference(bot, recorded, settings):
        raise BotChanged(recorded.name, change)
    return replace(bot, name=recorded.name)


def _in_order(entrants: Sequence[BotSpec], given: Sequence[BotSpec]) -> tuple[BotSpec, ...]:
    """Put the entrants in the order of those `given`, as a new run would, if that is all of them."""
    by_name, order = {fold(bot.name): bot for bot in entrants}, [fold(bot.name) for bot in given]
    is_whole = sorted(order) == sorted(fold(bot.name) for bot in entrants)
    return tuple([by_name[name] for name in order] if is_whole else entrants)


def _rescheduled(
    then: Schedule, entrants: tuple[BotSpec, ...], games: int, lineups: int, retired: list[str]
) -> Schedule:
    same_field = sorted(bot.name for bot in entrants) == sorted(bot.name for bot in then.entrants)
    if isinstance(then, Comparison):
        if retired or [bot.name for bot in entrants] != [bot.name for bot in then.entrants]:
            raise BadInput("The bots of a comparison cannot change.")
        return replace(then, entrants=entrants).limited_to(games)
    if not same_field and len({bot.name for bot in entrants}) < len(entrants):
        raise BadInput("A match with one bot in several seats cannot take other entrants.")
    most = lineups or then.most_lineups
    sampled = then.chosen or 0 < most < max(then.possible_lineups, comb(len(entrants), then.players))
    keeps_lineups = sampled and not lineups and (then.chosen or not same_field)
    chosen = _lineups_kept(then, entrants) if keeps_lineups and len(entrants) >= then.players else ()
    schedule = Schedule(entrants, then.conditions, games or then.games, most, chosen=chosen)
    return schedule.following(then, retired)


def _lineups_kept(then: Schedule, entrants: Sequence[BotSpec]) -> tuple[tuple[int, ...], ...]:
    """Keep a choice of line-ups for other entrants, and give each newcomer as many as the others had."""
    places = {bot.name: place for place, bot in enumerate(entrants)}
    groups = [[places.get(bot.name, -1) for bot in group] for group in then.groups]
    before = Counter(bot.name for group in then.groups for bot in group)
    fewest = [1 if bot.name in before else min(before.values()) for bot in entrants]
    kept = [tuple(sorted(group)) for group in groups if -1 not in group]
    return tuple(completed(kept, then.players, fewest, salt_of("lineups", then.conditions.seed)))


def _carried(old: Run, schedule: Schedule, retired: list[str]) -> list[Tally]:
    """The tallies of the schedule's line-ups, as far as the old run has played them."""
    if isinstance(schedule, Comparison):  # whose line-ups never change, and may have the same names
        return old.tallies
    pairs = zip(old.schedule.lineups, old.tallies, strict=True)
    kept = {lineup.names: tally for lineup, tally in pairs if not {*lineup.names} & {*retired}}
    return [kept.get(lineup.names) or Tally.empty(schedule.players) for lineup in schedule.lineups]


def _load_code(run: Run, config: Config) -> None:
    """Load the users' bots that have games left to play, unless they are loaded already."""
    schedule = run.schedule
    unfinished = [] if run.complete else zip(schedule.groups, run.tallies, strict=True)
    needed = {bot.name: bot for group, tally in unfinished if tally.deals < schedule.deals for bot in group}
    loaded = {
        name: runnable(bot, run.settings, config)
        for name, bot in needed.items()
        if bot.code and not bot.code.folder
    }
    if loaded:
        run.schedule = replace(
            schedule, entrants=tuple(loaded.get(bot.name, bot) for bot in schedule.entrants)
        )
        run.notes += filter(None, [config.code_notice(loaded)])


def _record(run: Run, old: Run, fresh: set[str], config: Config) -> None:
    """Give a run its record. What only the old one knows of a bot that stays is carried over."""
    before, now = old.settings, Settings.of(run.schedule)
    staying = set(now.entrants) - fresh
    now.differences = _only(now.differences, fresh) | _only(before.differences, staying)
    now.checksums = _only(before.checksums, staying) | now.checksums
    now.modules = _only(before.modules, staying) | now.modules
    run.settings = now
    run.left_out = [entry for entry in old.left_out if fold(entry.bot) not in map(fold, now.entrants)]
    run.info = msgspec.structs.replace(
        old.info,
        config=(fresh and name_of(config)) or old.info.config,
        begun_by=old.info.begun_by or (before.version if before.version != VERSION else ""),
        thinking=_only(old.info.thinking, staying),
    )


def _only(by_name: dict[str, T], names: set[str]) -> dict[str, T]:
    return {name: value for name, value in by_name.items() if name in names}


def _notes(run: Run, config: Config, replaced: list[str], dropped: list[str], lost: int) -> list[str]:
    """Tell of the games that go, and of anything in the config that the run does not follow."""
    notes, games = list(run.info.remarks), plural(lost, "earlier game")
    verbs = {"replacing": replaced, "dropping": dropped}
    if changes := [f"{verb} {listed(names)}" for verb, names in verbs.items() if names]:
        notes.append(f"{capitalised(', and '.join(changes))} takes out {games}.")
    elif lost:
        notes.append(f"{games} cannot be carried over, as their line-ups or their totals are gone.")
    stale = {
        bot.name: None
        for bot in run.schedule.entrants
        if not bot.code and bot.name in config.bots and _difference(config.bots[bot.name], bot, run.settings)
    }
    if config.deck is not STANDARD_DECK and config.deck is not run.schedule.conditions.deck:
        stale["the cards"] = None
    if stale:
        notes.append(f"This run keeps its own settings for {listed(stale)}, which have changed since.")
    return notes


def runnable(bot: BotSpec, recorded: Settings, config: Config, given: Sequence[BotSpec] = ()) -> BotSpec:
    """Load the code of a bot that a run recorded, and check that it has not changed since.

    Code is run only if the config vouches for that bot, or the user has `given` it.
    """
    if not bot.code:
        return bot
    own = next((each for each in given if fold(each.name) == fold(bot.name)), None)
    if own is None and not config.vouches_for(bot.name):
        raise NeedsCode(bot.name)
    return _named_again(own or config.own_bot(bot.name), bot, recorded)


def _difference(bot: BotSpec, then: BotSpec, recorded: Settings) -> str:
    """Say how a bot differs from the one that a run recorded, or return "" if it does not."""
    if bot.code and bot.code.file and recorded.checksums.get(then.name) != checksum(bot.code.source):
        return f"{bot.code.file} has changed"
    if bot.code and then.name in recorded.modules:
        old, new = recorded.modules[then.name], bot.code.modules
        if files := [file for file in old | new if old.get(file) != new.get(file)]:
            return f"{files[0]} has changed"
    old_table, new_table = (replace(each, about="").table() for each in (then, bot))
    if bot.code and then.code and bot.code.class_name == then.code.class_name and bot.code.file:
        old_table["class"] = new_table["class"]  # its file may have moved, and the checksum has matched
    keys = [key for key in old_table | new_table if old_table.get(key) != new_table.get(key)]
    return f"its setting {quoted(keys[0])} has changed" if keys else ""
