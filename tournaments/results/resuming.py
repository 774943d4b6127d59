"""Picks up an earlier run: checks that it is the same tournament, and carries its totals over."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import msgspec

from ai import specs
from ai.external.sources import checksum
from ai.specs import BotSpec
from dragonwood_tui.config.cards import changed_deck, describe_changes
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.shell import shell_words
from dragonwood_tui.support.text import fold, listed, plural, quoted
from dragonwood_tui.support.version import VERSION
from tournaments.playing.tally import Fault, Tally
from tournaments.results.journal import FORMAT, Journal, journal_path, read_journal
from tournaments.results.standings import Settings, Standings, read_standings
from tournaments.scheduling.schedule import Schedule, Stage

# The releases whose search or network chose other moves than today's. A test fails when this needs another.
RELEASES_WITH_OTHER_SEARCH = frozenset({"1.0.0"})

_FIXED_SETTINGS = ("players", "seed", "variants", "time_limit", "game_time_limit", "margin")
_EXTENDABLE_SETTINGS = ("games_per_lineup", "lineups", "entrants")


@dataclass(frozen=True)
class Resumed:
    """What a run needs in order to go on from an earlier one."""

    schedule: Schedule  # with the bots as the earlier run recorded them
    journal: Journal
    notes: list[str]  # sentences for the user


def new_journal(schedule: Schedule) -> Journal:
    """The journal of a run that has played no games."""
    return Journal(
        format=FORMAT,
        seconds=0.0,
        settings=Settings.of(schedule),
        tallies=[Tally.empty(schedule.players)] * len(schedule.lineups),
        lineups=[",".join(lineup.names) for lineup in schedule.lineups],
        earlier=list(schedule.earlier),
    )


def plays_otherwise(spec: BotSpec, version: str) -> bool:
    """Whether a bot with these settings made other moves in that release than it does in this one."""
    return spec.uses_network and version in RELEASES_WITH_OTHER_SEARCH


def recorded_entrants(out: Path) -> list[str] | None:
    """The entrants of the run whose standings go to `out`, or None if no run has begun there."""
    if (journal := journal_path(out.resolve())).is_file():
        return read_journal(journal).settings.entrants
    return read_standings(out).tournament.entrants if out.is_file() else None


def journal_of(standings: Standings, path: Path) -> Journal:
    """Rebuild a run's journal from the standings that were read from `path`.

    Standings of format 1 keep no totals, so they give a journal without line-ups.
    """
    settings, run = standings.tournament.settings(), standings.run
    journal = Journal(format=FORMAT, seconds=0.0, settings=settings, tallies=[], earlier=run.earlier)
    if not all(match.totals for match in standings.matches):
        return journal
    try:
        journal.tallies = [Tally.from_text(match.totals, settings.players) for match in standings.matches]
    except ValueError:
        raise _damaged(path) from None
    schedule = standings.schedule()
    lineups = [schedule.playing_order(match.bots) for match in standings.matches]
    for fault in standings.faults:
        try:
            index, game = schedule.locate(fault.game)
        except BadInput:
            raise _damaged(path) from None
        if not (0 <= index < len(lineups) and fault.bot in lineups[index][: settings.players]):
            raise _damaged(path)
        culprit = journal.tallies[index].entrants[lineups[index].index(fault.bot)]
        culprit.faults = [Fault(game, fault.fault, fault.moves, fault.traceback)]
    journal.lineups = [",".join(names) for names in lineups]
    journal.seconds, journal.thinking, journal.begun_by = run.seconds, run.thinking, run.begun_by
    journal.leads = standings.comparison.leads if standings.comparison else []
    return journal


def resume(
    earlier: Journal, schedule: Schedule, path: Path, *, extend: bool = False, replacing: Collection[str] = ()
) -> Resumed:
    """Carry the games of a journal, which was read from `path`, over to a schedule.

    Raises `BadInput` if they belong to different tournaments. With `extend`, the schedule may have more games
    and more entrants than the earlier run had, and the games of the bots that it is `replacing` are dropped.
    """
    notes: list[str] = []
    before = earlier.settings
    begun_by = earlier.begun_by or (before.version if before.version != VERSION else "")
    replaced = [
        bot.name for bot in schedule.entrants if bot.name in replacing and _is_to_replay(bot, earlier)
    ]
    if begun_by:
        schedule = _as_recorded(schedule, before, begun_by, notes, replaced)
    _check_same(before, schedule, extend=extend, replaced=replaced)
    if (most := max((tally.deals for tally in earlier.tallies), default=0)) > schedule.deals:
        change = f"a line-up has already played {plural(most * schedule.players, 'game')}"
        raise _refusal(change, "Give more --games", extend=extend)
    if earlier.format == 1:
        earlier = _migrated(earlier, notes)
    _check_sound(earlier, path)
    if replaced:
        earlier = _without(earlier, replaced, notes)
    if not schedule.open_ended:
        stage = Stage(
            tuple(before.entrants), before.games_per_lineup, before.lineups, tuple(dict.fromkeys(replaced))
        )
        schedule = schedule.following([*earlier.earlier, stage])
    journal = new_journal(schedule)
    if earlier.lineups == journal.lineups:
        journal.tallies = earlier.tallies
    elif schedule.open_ended:  # whose line-ups never change
        raise _damaged(path)
    else:
        played = dict(zip(earlier.lineups, earlier.tallies, strict=True))
        journal.tallies = [
            played.pop(names, empty) for names, empty in zip(journal.lineups, journal.tallies, strict=True)
        ]
        if dropped := sum(tally.games for tally in played.values()):
            notes.append(f"{plural(dropped, 'earlier game')} are in line-ups that are no longer chosen.")
    journal.seconds, journal.thinking, journal.leads = earlier.seconds, earlier.thinking, earlier.leads
    journal.begun_by = begun_by
    # A recorded bot no longer knows what it extended.
    journal.settings.differences |= {
        name: own for name, own in before.differences.items() if name not in replaced
    }
    return Resumed(schedule, journal, notes)


def _is_to_replay(bot: BotSpec, earlier: Journal) -> bool:
    """Whether a bot that is to be replaced has games to drop. Not if its replacement was only interrupted."""
    before = earlier.settings
    if bot.name not in before.entrants:
        return False
    just_replaced = bool(earlier.earlier) and bot.name in earlier.earlier[-1].replaced
    unfinished = any(tally.games < before.games_per_lineup for tally in earlier.tallies)
    return not (just_replaced and unfinished) or bool(difference(bot, before))


def _without(earlier: Journal, bots: list[str], notes: list[str]) -> Journal:
    """Drop the games and the times of these bots from a journal, and add a note that says so."""
    then = earlier.settings.schedule()
    theirs = {",".join(lineup.names) for lineup in then.lineups if {*lineup.names} & {*bots}}
    lineups = list(zip(earlier.lineups, earlier.tallies, strict=True))
    games = plural(sum(tally.games for names, tally in lineups if names in theirs), "game")
    notes.append(f"Replacing {listed(dict.fromkeys(bots))}: {games} will be played again, under new numbers.")
    return msgspec.structs.replace(
        earlier,
        tallies=[Tally.empty(then.players) if names in theirs else tally for names, tally in lineups],
        thinking={name: clock for name, clock in earlier.thinking.items() if name not in bots},
    )


def continues(schedule: Schedule, earlier: Standings) -> bool:
    """Whether a schedule is that of these standings, or an extension of it."""
    try:
        _check_same(earlier.tournament, schedule, extend=True)
    except BadInput:
        return False
    return True


def _as_recorded(
    schedule: Schedule, before: Settings, version: str, notes: list[str], replaced: Collection[str]
) -> Schedule:
    """Give the built-in bots the settings that an earlier release recorded, and add notes on what differs.

    A release may change what a built-in name means, but one run must not mix two meanings.
    """
    entrants = tuple(
        specs.from_table(bot.name, before.bots[bot.name])
        if bot.name in before.bots and not bot.code and bot.name not in replaced
        else bot
        for bot in schedule.entrants
    )
    pairs = list(zip(schedule.entrants, entrants, strict=True))
    if any(then.code and not now.code for now, then in pairs):
        return schedule  # `_check_same` will refuse it: a file must never cause code to run
    if changed := dict.fromkeys(then.name for now, then in pairs if now.table() != then.table()):
        notes.append(f"Version {version} began this run, so its settings still hold for {listed(changed)}.")
    if inexact := dict.fromkeys(bot.name for bot in entrants if plays_otherwise(bot, version)):
        notes.append(
            f"Search has changed: {listed(inexact)} can no longer play exactly as in version {version}."
        )
    return replace(schedule, entrants=entrants)


def _check_same(
    before: Settings, schedule: Schedule, *, extend: bool, replaced: Collection[str] = ()
) -> None:
    """Refuse to mix the games of two different tournaments."""
    now = Settings.of(schedule)

    def refusal(change: str, advice: str = "Change it back") -> BadInput:
        return _refusal(change, advice, extend=extend)

    if before.is_comparison != now.is_comparison:
        kind = "a comparison" if before.is_comparison else "not a comparison"
        raise refusal(f"the earlier run was {kind}", "Choose another --out")
    for name in (*_FIXED_SETTINGS, "entrants") if schedule.open_ended else _FIXED_SETTINGS:
        if (old := getattr(before, name)) != (new := getattr(now, name)):
            raise refusal(f"{name} was {old}, and is now {new}")
    then, today = describe_changes(changed_deck(before.cards)), describe_changes(schedule.conditions.deck)
    for name in then | today:
        if (was := then.get(name, "its usual figures")) != (has := today.get(name, "its usual figures")):
            raise refusal(f"the card {name} had {was}, and now has {has}", "Change [cards] back")
    for name in () if extend or schedule.open_ended else _EXTENDABLE_SETTINGS:
        if (old := getattr(before, name)) != (new := getattr(now, name)):
            grew = len(new) > len(old) if name == "entrants" else new > old
            raise refusal(f"{name} was {old}, and is now {new}", "Use --extend" if grew else "Change it back")
    if gone := [name for name in before.entrants if now.entrants.count(name) < before.entrants.count(name)]:
        raise refusal(f"{quoted(gone[0])} is no longer entered", "Enter it again")
    for bot in schedule.entrants:
        if bot.name in before.entrants and bot.name not in replaced and (change := difference(bot, before)):
            take_it = f", replay its games with --extend --replace {shell_words(bot.name)}"
            advice = f"Change it back{'' if schedule.open_ended else take_it}"
            raise refusal(f"the bot {quoted(bot.name)} is not as it was ({change})", advice)


def _refusal(change: str, advice: str, *, extend: bool) -> BadInput:
    flag = "extend" if extend else "resume"
    return BadInput(f"Cannot {flag} with changed settings: {change}. {advice}, or drop --{flag}.")


def difference(bot: BotSpec, before: Settings) -> str:
    """Say what has changed about a bot since a run recorded it, or return "" if nothing has."""
    then = specs.from_table(bot.name, before.bots.get(bot.name, {}))
    if bot.code and bot.code.file and before.checksums.get(bot.name) != checksum(bot.code.source):
        return f"{bot.code.file} has changed"
    if bot.code and before.version != "1.0.0":  # which recorded no modules
        old, new = before.modules.get(bot.name, {}), bot.code.modules
        if files := [file for file in old | new if old.get(file) != new.get(file)]:
            return f"{files[0]} has changed"
    old_table, new_table = (replace(each, about="").table() for each in (then, bot))
    if bot.code and then.code and bot.code.class_name == then.code.class_name and bot.code.file:
        old_table["class"] = new_table["class"]  # its file may have moved, and the checksum has matched
    keys = [key for key in old_table | new_table if old_table.get(key) != new_table.get(key)]
    return f"its setting {quoted(keys[0])} has changed" if keys else ""


def _migrated(earlier: Journal, notes: list[str]) -> Journal:
    """Bring a journal of format 1 up to date, and add notes on what that costs.

    That format cut a game off at a forfeit and counted it like any other, so such line-ups start again.
    """
    before = earlier.settings
    lineups = [",".join(sorted(group, key=fold)) for group in combinations(before.entrants, before.players)]
    tallies, to_replay = [], 0
    for old in earlier.tallies:
        if any(entrant.forfeits for entrant in old.entrants):
            tallies.append(Tally.empty(before.players))
            to_replay += old.games
            continue
        entrants = [msgspec.structs.replace(entrant, scored=old.games) for entrant in old.entrants]
        # It has no squares for the seats, so take the largest that they could be.
        wins = [sum(column) for column in zip(*(entrant.seat_wins for entrant in entrants), strict=False)]
        squares = [WIN * len(wins) * won for won in wins]
        tallies.append(msgspec.structs.replace(old, entrants=entrants, seat_squares=squares))
    if to_replay:
        games = plural(to_replay, "game")
        notes.append(f"Forfeits now count otherwise, so their line-ups start again: {games}.")
    if before.checksums:
        notes.append(
            f"Version {before.version} did not note the modules that a bot imports, so they are not checked."
        )
    return msgspec.structs.replace(earlier, tallies=tallies, lineups=lineups)


def _check_sound(journal: Journal, path: Path) -> None:
    """Refuse a journal whose totals contradict each other."""
    seats = journal.settings.players
    if len(journal.tallies) != len(journal.lineups) or not all(
        len(tally.entrants) == len(tally.seat_squares) == seats
        and tally.forfeited + tally.by_dragons <= tally.games
        and all(len(e.seat_wins) == len(e.ahead) == len(e.products) == seats for e in tally.entrants)
        and sum(entrant.wins for entrant in tally.entrants) == WIN * tally.games
        for tally in journal.tallies
    ):
        raise _damaged(path)
    if journal.settings.is_comparison and not (
        all(tally.deals == sum(deals for _, deals in journal.leads) for tally in journal.tallies)
        and all(deals > 0 for _, deals in journal.leads)
    ):
        raise _damaged(path)


def _damaged(path: Path) -> BadInput:
    return BadInput(f"{path} is damaged: its totals do not add up. Drop --resume or --extend to start again.")
