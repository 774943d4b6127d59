"""How often each of a bot's rules matters to its moves."""

from collections import Counter
from dataclasses import dataclass, field

from ai.factory import rule_bot
from ai.rules.bot import trace
from ai.rules.wording import describe_rule
from ai.specs import SEATS, STAND_IN, BotSpec
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.game import start
from dragonwood_tui.support.text import listed, plural
from tournaments.playing.games import deal_seed
from tournaments.playing.idle_bots import stand_in
from tournaments.reports.model import COUNT, WHOLE_RATE, Column, Report, Row, Section, Table
from tournaments.scheduling.schedule import Conditions, salt_of

GAMES_AT_EACH_SIZE = 60  # which every number of seats divides

_COLUMNS = [
    Column("Moves", COUNT, "The moves that it decided, or that would have been others without it.", key=True),
    Column("Games", WHOLE_RATE, "The share of the games in which it mattered at least once.", key=True),
]


@dataclass
class RuleUse:
    """What some games showed about a bot's rules, which are numbered from 1."""

    games: int = 0
    turns: int = 0  # the bot's own
    moves_by_rule: Counter[int] = field(default_factory=Counter)
    games_by_rule: Counter[int] = field(default_factory=Counter)


def measure(bot: BotSpec, conditions: Conditions) -> RuleUse:
    """Play a bot against the stand-in, from every seat at every size of table, and count its rules' uses."""
    use, salt = RuleUse(), salt_of("check", conditions.seed)
    for players in SEATS:
        player, rival, rules = rule_bot(bot, players), stand_in(players), conditions.rules(players)
        for number in range(GAMES_AT_EACH_SIZE):
            game, seat = start(rules, deal_seed(salt, number), first=0, logged=False), number % players
            mattered: list[int] = []
            while not game.over:
                view = game.seats[game.actor]
                if game.actor == seat and game.board.decision == TURN:
                    traced = trace(player, view)
                    use.turns += 1
                    mattered += traced.mattered
                    game.play(traced.action)
                else:
                    game.play((player if game.actor == seat else rival).choose(view))
            use.games += 1
            use.moves_by_rule.update(mattered)
            use.games_by_rule.update(set(mattered))
    return use


def report_of(bot: BotSpec, use: RuleUse) -> Report:
    """Report how often each rule mattered, and name any that never did."""
    rows = [
        Row(describe_rule(rule, bot.params), [use.moves_by_rule[n], use.games_by_rule[n] / use.games], n)
        for n, rule in enumerate(bot.rules, 1)
    ]
    idle = [str(row.rank) for row in rows if not row.values[0]]
    headline, advice = f"Every rule of {bot.name} mattered", ""
    if idle:
        headline = f"{'Rules' if idle[1:] else 'Rule'} {listed(idle)} of {bot.name} never mattered"
        advice = " A condition may never hold, or the bot may play that way without it."
    intro = "How many moves each rule decided or changed, and in what share of the games."
    return Report(
        kind="check",
        headline=headline,
        verdict=f"{headline}.{advice}",
        main=Section("Rules", intro, Table("Rule", _COLUMNS, rows)),
        size=[plural(use.turns, "turn"), f"{plural(use.games, 'game')} against {STAND_IN}"],
        conditions=[f"{SEATS[0]} to {SEATS[-1]} seats"],
    )
