"""Picks up an earlier run: checks that it is the same tournament, and carries its totals over."""

from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import msgspec

from ai import specs
from ai.specs import BotSpec
from ai.users.sources import checksum
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.text import fold, listed, plural, quoted
from dragonwood_tui.support.version import VERSION
from tournaments.playing.tally import Fault, Tally
from tournaments.results import journal as journals
from tournaments.results.journal import Journal
from tournaments.results.standings import Settings, Standings
from tournaments.scheduling.schedule import Schedule

_PLAIN_SETTINGS = ("players", "seed", "variants", "time_limit", "game_time_limit", "margin")


@dataclass(frozen=True)
class Resumed:
    schedule: Schedule  # with the bots as the earlier run recorded them
    journal: Journal
    notes: list[str]


def new_journal(schedule: Schedule) -> Journal:
    tallies = [Tally.empty(schedule.players)] * len(schedule.lineups)
    return Journal(
        journals.FORMAT,
        0.0,
        Settings.of(schedule),
        tallies,
        [",".join(each.names) for each in schedule.lineups],
    )


def plays_otherwise(spec: BotSpec, version: str) -> bool:
    """Whether a bot that this version recorded may no longer make the same moves."""
    return bool(spec.playouts) and version != VERSION


def journal_of(standings: Standings, path: Path) -> Journal:
    """Standings of format 1 keep no totals, so they give a journal without line-ups."""
    about, run = standings.tournament, standings.run
    settings = Settings(**{name: getattr(about, name) for name in Settings.__struct_fields__})
    journal = Journal(journals.FORMAT, 0.0, settings, [])
    if not all(match.totals for match in standings.matches):
        return journal
    try:
        journal.tallies = [Tally.from_text(match.totals, about.players) for match in standings.matches]
    except ValueError:
        raise _damaged(path) from None
    schedule = about.schedule()
    groups = [
        match.bots if about.is_comparison else sorted(match.bots, key=fold) for match in standings.matches
    ]
    for fault in standings.faults:
        index, game = schedule.locate(fault.game)
        if not (0 <= index < len(groups) and fault.bot in groups[index][: about.players]):
            raise _damaged(path)
        culprits = [
            e
            for e, name in zip(journal.tallies[index].entrants, groups[index], strict=False)
            if name == fault.bot
        ]
        culprits[0].faults = [Fault(game, fault.fault, fault.moves, fault.traceback)]
    journal.lineups = [",".join(group) for group in groups]
    journal.seconds, journal.thinking, journal.begun_by = run.seconds, run.thinking, run.begun_by
    journal.leads = standings.comparison.leads if standings.comparison else []
    return journal


def resume(earlier: Journal, schedule: Schedule, extend: bool, path: Path) -> Resumed:
    """With `extend`, the schedule may have more games and more entrants than the earlier run had."""
    notes: list[str] = []
    before = earlier.settings
    begun_by = earlier.begun_by or (before.version if before.version != VERSION else "")
    if begun_by:
        schedule = _as_recorded(schedule, before, begun_by, notes)
    _check_same(earlier, schedule, extend)
    if earlier.format == 1:
        earlier = _migrated(earlier, notes, path)
    _check_sound(earlier, path)
    journal = new_journal(schedule)
    if before.margin:
        if earlier.lineups != journal.lineups:
            raise _damaged(path)
        journal.tallies = earlier.tallies
    else:
        played = dict(zip(earlier.lineups, earlier.tallies, strict=True))
        journal.tallies = [
            played.pop(names, empty) for names, empty in zip(journal.lineups, journal.tallies, strict=True)
        ]
        if dropped := sum(tally.games for tally in played.values()):
            notes.append(f"{plural(dropped, 'earlier game')} are in line-ups that are no longer chosen.")
    journal.seconds, journal.thinking, journal.leads = earlier.seconds, earlier.thinking, earlier.leads
    journal.begun_by = begun_by
    return Resumed(schedule, journal, notes)


def _as_recorded(schedule: Schedule, before: Settings, version: str, notes: list[str]) -> Schedule:
    """A release may change what a built-in name means, but a run must not mix two meanings."""
    entrants = tuple(
        specs.from_table(bot.name, before.bots[bot.name]) if bot.name in before.bots and not bot.code else bot
        for bot in schedule.entrants
    )
    pairs = list(zip(schedule.entrants, entrants, strict=True))
    if any(then.code and not now.code for now, then in pairs):
        return schedule  # to be refused, since a file never causes code to run
    if changed := dict.fromkeys(then.name for now, then in pairs if now.table() != then.table()):
        notes.append(f"Version {version} began this run, so its settings still hold for {listed(changed)}.")
    if inexact := dict.fromkeys(bot.name for bot in entrants if plays_otherwise(bot, version)):
        notes.append(
            f"Search has changed: {listed(inexact)} can no longer play exactly as in version {version}."
        )
    return replace(schedule, entrants=entrants)


def _check_same(earlier: Journal, schedule: Schedule, extend: bool) -> None:
    """Refuse to mix the games of two different tournaments."""
    before, now = earlier.settings, Settings.of(schedule)
    flag = "extend" if extend and not now.margin else "resume"

    def refuse(change: str, advice: str = "Change it back") -> BadInput:
        return BadInput(f"Cannot {flag} with changed settings: {change}. {advice}, or drop --{flag}.")

    if bool(before.margin) != bool(now.margin):
        raise refuse(
            f"the earlier run was {'' if before.margin else 'not '}a comparison", "Choose another --out"
        )
    growing = ("entrants",) if now.margin else () if extend else ("games_per_lineup", "lineups", "entrants")
    for name in (*_PLAIN_SETTINGS, *growing):
        old, new = getattr(before, name), getattr(now, name)
        if old != new:
            grew = (
                name in growing
                and not now.margin
                and (len(new) > len(old) if name == "entrants" else new > old)
            )
            raise refuse(f"{name} was {old}, and is now {new}", "Use --extend" if grew else "Change it back")
    if (most := max((tally.deals for tally in earlier.tallies), default=0)) > schedule.deals:
        raise refuse(
            f"a line-up has already played {plural(most * now.players, 'game')}", "Give more --games"
        )
    if gone := [name for name in before.entrants if now.entrants.count(name) < before.entrants.count(name)]:
        raise refuse(f"{quoted(gone[0])} is no longer entered", "Enter it again")
    for bot in schedule.entrants:
        if bot.name in before.entrants and (change := difference(bot, before)):
            raise refuse(f"the bot {quoted(bot.name)} is not as it was ({change})")


def difference(bot: BotSpec, before: Settings) -> str:
    """What has changed about a bot since a run recorded it, if anything."""
    then = specs.from_table(bot.name, before.bots.get(bot.name, {}))
    if bot.code and bot.code.file and before.checksums.get(bot.name) != checksum(bot.code.source):
        return f"{bot.code.file} has changed"
    if bot.code and before.version != "1.0.0":  # which recorded no modules
        old, new = before.modules.get(bot.name, {}), bot.code.modules
        if files := [file for file in old | new if old.get(file) != new.get(file)]:
            return f"{files[0]} has changed"
    old_table, new_table = (replace(each, about="").table() for each in (then, bot))
    if bot.code and then.code and bot.code.class_name == then.code.class_name and bot.code.file:
        old_table["class"] = new_table["class"]  # the same text may lie elsewhere
    keys = [key for key in old_table | new_table if old_table.get(key) != new_table.get(key)]
    return f"its setting {quoted(keys[0])} has changed" if keys else ""


def _migrated(earlier: Journal, notes: list[str], path: Path) -> Journal:
    """Format 1 cut a game off at a forfeit and counted it like any other, so such line-ups start again."""
    before = earlier.settings
    lineups = [",".join(sorted(group, key=fold)) for group in combinations(before.entrants, before.players)]
    tallies, again = [], 0
    for old in earlier.tallies:
        entrants = [msgspec.structs.replace(entrant, scored=old.games) for entrant in old.entrants]
        # It has no squares for the seats, so take the largest that they could be.
        wins = [sum(column) for column in zip(*(entrant.seat_wins for entrant in entrants), strict=False)]
        tally = msgspec.structs.replace(
            old, entrants=entrants, seat_squares=[WIN * len(wins) * won for won in wins]
        )
        forfeited = any(entrant.forfeits for entrant in entrants)
        tallies.append(Tally.empty(before.players) if forfeited else tally)
        again += old.games * forfeited
    if again:
        notes.append(f"Forfeits now count otherwise, so their line-ups start again: {plural(again, 'game')}.")
    if before.checksums:
        notes.append(
            f"Version {before.version} did not note the modules that a bot imports, so they are not checked."
        )
    return msgspec.structs.replace(earlier, tallies=tallies, lineups=lineups)


def _check_sound(journal: Journal, path: Path) -> None:
    seats = journal.settings.players
    if len(journal.tallies) != len(journal.lineups) or not all(
        len(tally.entrants) == len(tally.seat_squares) == seats
        and tally.forfeited + tally.by_dragons <= tally.games
        and all(len(e.seat_wins) == len(e.ahead) == len(e.products) == seats for e in tally.entrants)
        and sum(entrant.wins for entrant in tally.entrants) == WIN * tally.games
        for tally in journal.tallies
    ):
        raise _damaged(path)
    if journal.settings.margin and not (
        all(tally.deals == sum(deals for _, deals in journal.leads) for tally in journal.tallies)
        and all(deals > 0 for _, deals in journal.leads)
    ):
        raise _damaged(path)


def _damaged(path: Path) -> BadInput:
    return BadInput(f"{path} is damaged: its totals do not add up. Drop --resume or --extend to start again.")
