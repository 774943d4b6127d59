"""`tournament check`: whether a bot is fit for a tournament, and how often each of its rules matters."""

from collections import Counter
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from ai.external.bots import Console, UserBot
from ai.factory import make_bot, rule_bot
from ai.rules.bot import blocks, trace
from ai.rules.wording import describe_rule
from ai.specs import SEATS, STAND_IN, BotSpec
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.game import start
from dragonwood_tui.support.text import listed, plural
from tournaments.playing.referee import Referee, RefereedGame, deal_seed
from tournaments.playing.seating import stand_in
from tournaments.playing.tally import Thinking
from tournaments.reports.model import COUNT, WHOLE_RATE, Column, Report, Row, Section, Table, duration
from tournaments.scheduling.schedule import Conditions, salt_of

GAMES_AT_EACH_SIZE = 60  # which every number of seats divides

_COLUMNS = [
    Column("Moves", COUNT, "The moves that it decided, or that would have been others without it.", key=True),
    Column("Games", WHOLE_RATE, "The share of the games in which it mattered at least once.", key=True),
]


# Faults and speed


class _Game(NamedTuple):
    players: int
    seat: int  # that the bot under test takes


_GAMES = [_Game(players, seat) for players in SEATS for seat in (0, players - 1)]


class Checkup(NamedTuple):
    """What there is to say of a bot, and whether it passed."""

    words: str
    traceback: str = ""
    passed: bool = False


def check(bot: BotSpec, conditions: Conditions) -> Checkup:
    """Play a bot at every size of table, and then the same games in reverse order in a new process.

    The first fault ends the check. Of the `conditions`, the number of players is not used.
    """
    clock, actions = Thinking(), {}
    with _process_for(bot, conditions, "debug") as user:
        for game in _GAMES:
            played = _play(bot, user, game, conditions, clock)
            actions[game] = played.actions
            if played.dropouts:
                dropout = played.dropouts[0]
                where = f"At move {dropout.moves + 1} of a game of {game.players}"
                return Checkup(f"{where}, it {dropout.fault}", dropout.traceback)
            if user and (fault := user.end_fault):
                return Checkup(f"At the end of a game, it {fault}", fault.traceback)
    mean = clock.seconds / max(1, int(clock.moves))
    speed = f"It takes {duration(mean)} a move, and at most {duration(clock.longest)}."
    with _process_for(bot, conditions, "quiet") as user:
        if all(_play(bot, user, g, conditions, Thinking()).actions == actions[g] for g in reversed(_GAMES)):
            return Checkup(f"No fault in {plural(len(_GAMES), 'game')}, and it repeats. {speed}", passed=True)
    advice = "Seed any generator of its own from the game, and carry nothing from one game to the next."
    return Checkup(f"It does not repeat its moves. {advice} {speed}")


def _process_for(
    bot: BotSpec, conditions: Conditions, console: Console
) -> AbstractContextManager[UserBot | None]:
    """Give a user's bot one process for all its games, so that whatever it carries between them shows."""
    if not bot.code:
        return nullcontext()
    limits = conditions.time_limit, conditions.game_time_limit
    return closing(UserBot(bot.code, console, *limits, bot.name))


def _play(
    bot: BotSpec, user: UserBot | None, game: _Game, conditions: Conditions, clock: Thinking
) -> RefereedGame:
    """Play one of the games, in which every other seat is the stand-in's."""
    rules, rival = conditions.rules(game.players), stand_in(game.players)
    bots = [rival] * game.players
    bots[game.seat] = user or make_bot(bot, game.players)
    referee = Referee(rules, salt_of("check", conditions.seed), rival, lambda deal: bots)
    referee.clocks[game.seat] = clock
    return referee.play(_GAMES.index(game), list(range(game.players)), rules, timed=True)


# The use of its rules


@dataclass
class RuleUse:
    """What some games showed about a bot's rules, which are numbered from 1."""

    games: int = 0
    turns: int = 0  # the bot's own
    moves_by_rule: Counter[int] = field(default_factory=Counter)
    games_by_rule: Counter[int] = field(default_factory=Counter)
    blocked: Counter[tuple[int, int]] = field(default_factory=Counter)  # turns, by a `never` and a `take`


def count_rule_use(bot: BotSpec, conditions: Conditions) -> RuleUse:
    """Play a bot against the stand-in, from every seat at every size of table, and count its rules' uses."""
    use, salt = RuleUse(), salt_of("check", conditions.seed)
    for players in SEATS:
        player, rival, rules = rule_bot(bot, players), stand_in(players), conditions.rules(players)
        for number in range(GAMES_AT_EACH_SIZE):
            game, seat = start(rules, deal_seed(salt, number), first=0, logged=False), number % players
            mattered: list[int] = []
            while not game.over:
                view = game.seats[game.actor]
                if game.actor == seat:
                    traced = trace(player, view)
                    use.turns += game.board.decision == TURN
                    use.blocked.update(blocks(player, view))
                    mattered += traced.mattered
                    game.play(traced.action)
                else:
                    game.play(rival.choose(view))
            use.games += 1
            use.moves_by_rule.update(mattered)
            use.games_by_rule.update(set(mattered))
    return use


def report_of_rules(bot: BotSpec, use: RuleUse) -> Report:
    """Report how often each rule mattered, and name any that never did or that another blocked."""
    rows = [
        Row(describe_rule(rule, bot.params), [use.moves_by_rule[n], use.games_by_rule[n] / use.games], n)
        for n, rule in enumerate(bot.rules, 1)
    ]
    idle = [str(row.rank) for row in rows if not row.values[0]]
    headline, advice = f"Every rule of {bot.name} mattered", ""
    if idle:
        headline = f"{'Rules' if idle[1:] else 'Rule'} {listed(idle)} of {bot.name} never mattered"
        blocked = {str(take) for _, take in use.blocked}
        if set(idle) - blocked:
            advice = " A condition may never hold, or the bot may play that way without it."
    for (never, take), turns in sorted(use.blocked.items()):
        advice += f" Rule {never} blocked rule {take} on {plural(turns, 'turn')}."
    if use.blocked:
        advice += " A never wins over a take, wherever it stands."
    intro = "How many moves each rule decided or changed, and in what share of the games."
    return Report(
        kind="check",
        headline=headline,
        verdict=f"{headline}.{advice}",
        main=Section("Rules", intro, Table("Rule", _COLUMNS, rows)),
        size=[plural(use.turns, "turn"), f"{plural(use.games, 'game')} against {STAND_IN}"],
        conditions=[f"{SEATS[0]} to {SEATS[-1]} seats"],
    )
