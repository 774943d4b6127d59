"""`tournament cards`: how each Dragonwood card gets captured, and what owning an enhancement adds.

One bot fills every seat. Who happens to capture an enhancement proves nothing, since a player who is ahead
can better afford one. So each is given to a seat at the deal, and every deal is played with each seat as the
owner. With no owner those seats would share exactly one win, so all that they win beyond it is the card's.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ai.specs import BotSpec
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.board import TURN
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import ATTACKS, SPELL, Deck, ForestCard
from dragonwood_tui.engine.game import start
from dragonwood_tui.engine.hand import count
from dragonwood_tui.support.errors import Problem
from dragonwood_tui.support.files.schema import Toml
from dragonwood_tui.support.files.toml_layout import Section as FileSection
from dragonwood_tui.support.text import listed, plural
from tournaments.experiments.common import DIGITS, Contest, Counts, ResultFile, Wins, figure_keys
from tournaments.playing.referee import Referee, RefereedGame
from tournaments.playing.runner import Runner
from tournaments.reports.building import changed_cards
from tournaments.reports.model import (
    COUNT,
    TEXT,
    WHOLE_RATE,
    Column,
    Fault,
    Part,
    Report,
    Row,
    Section,
    Table,
    decimal,
)
from tournaments.results.statistics import Measured
from tournaments.scheduling.schedule import Conditions, Lineup, check_game_count, salt_of


def default_games(bot: BotSpec) -> int:
    """How many games to play for each enhancement, unless the user says. Slower bots play fewer."""
    if bot.playouts or (bot.uses_network and not COMPILED):
        return 12
    if bot.uses_network:
        return 120
    return 240 if bot.code or not COMPILED else 12_000


def enhancements(deck: Deck) -> list[ForestCard]:
    """List a deck's enhancements."""
    return [card for card in deck.cards if card.kind == "enhancement"]


@dataclass
class CardTotals(Counts):
    """What some deals showed. Games with a forfeit are left out of everything but `faults`."""

    wins: Wins = field(default_factory=Wins)  # of the seat with the head start
    # By a card's name, in ordinary deals:
    seen: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    cards: Counter[str] = field(default_factory=Counter)  # from the hand, in the attacks that took it
    turns: Counter[str] = field(default_factory=Counter)  # that it waited before it was taken
    attacks: Counter[tuple[str, str]] = field(default_factory=Counter)  # by its name and the attack's
    faults: list[str] = field(default_factory=list)  # the first of each game that had any

    def count_forfeits(self, games: Sequence[RefereedGame]) -> bool:
        """Count those of these games that had a forfeit, and return whether any did."""
        faults = [game.dropouts[0].fault for game in games if game.dropouts]
        self.faults += faults
        return bool(faults)

    def count_captures(self, played: RefereedGame) -> None:
        """Go through a game again, and count each card that was on offer and each that was taken."""
        game = start(played.game.board.rules, played.seed, first=0, logged=False)
        board = game.board
        since: dict[ForestCard, int] = {}  # the turn at which each card was first on offer
        forest_left = -1
        for action in played.actions:
            turn = board.turn
            if board.forest_left != forest_left and board.decision == TURN:
                forest_left = board.forest_left
                for card in board.landscape:
                    since.setdefault(card, turn)
            game.play(action)
            if isinstance(action, Capture) and action.target not in board.landscape:
                name = action.target.name
                self.taken[name] += 1
                self.cards[name] += count(action.mask)
                self.turns[name] += turn - since[action.target]
                self.attacks[name, action.attack] += 1
        self.seen.update(card.name for card in since)


@dataclass(frozen=True)
class CardStudy:
    """Games in which a seat owns one enhancement from the start, or with none, ordinary games."""

    lineup: Lineup
    enhancement: ForestCard | None = None

    def play(self, referee: Referee, deals: range) -> CardTotals:
        """Play a game for each seat of these deals."""
        totals, seats, lineup = CardTotals(), referee.seats, self.lineup
        seating = list(range(seats))
        if self.enhancement is None:  # changing seats would only repeat a game, so each has its own deal
            for number in range(deals.start * seats, deals.stop * seats):
                played = referee.play(number, seating, referee.rules)
                if not totals.count_forfeits([played]):
                    totals.count_captures(played)
            return totals
        by_owner = [lineup.rules(head_start=(owner, self.enhancement)) for owner in range(seats)]
        for deal in deals:
            games = [referee.play(deal, seating, rules) for rules in by_owner]
            if not totals.count_forfeits(games):
                totals.wins.count_deal(zip(games, range(seats), strict=True))
        return totals


class Worth(NamedTuple):
    """What owning an enhancement from the start adds to the chance of winning."""

    card: ForestCard
    wins: Wins  # of its owner
    gain: Measured


@dataclass(frozen=True)
class CardValues:
    """The result of the whole experiment."""

    bot: BotSpec
    conditions: Conditions
    games: int  # played for each enhancement, and in ordinary deals
    worths: Sequence[Worth]  # the best first
    ordinary: CardTotals
    faults: list[str]  # one for each game that had a forfeit

    @property
    def cards(self) -> list[ForestCard]:
        """One of each card that can be captured, in the order of the deck."""
        return list({card.name: card for card in self.conditions.deck.cards if not card.event}.values())


def measure(bot: BotSpec, conditions: Conditions, deals: int, runner: Runner) -> CardValues:
    """Play the experiment, with the same `deals` for every enhancement."""
    seats, cards = conditions.players, enhancements(conditions.deck)
    lineup = conditions.lineup([bot] * seats, salt_of("cards", conditions.seed))
    studies = [CardStudy(lineup), *(CardStudy(lineup, card) for card in cards)]
    check_game_count(games := len(studies) * deals * seats)
    with runner.counting("Games", games):
        ordinary, *head_starts = results = runner.totals(studies, deals)
    faults = [fault for totals in results for fault in totals.faults]
    if not (ordinary.seen and all(totals.wins.games for totals in head_starts)):
        raise Problem(f"Forfeits left nothing to measure. First, {bot.name} {faults[0]}")
    worths = [
        Worth(card, totals.wins, Measured(*(each - 1 / seats for each in totals.wins.rate)))
        for card, totals in zip(cards, head_starts, strict=True)
    ]
    worths.sort(key=lambda worth: -worth.gain.value)
    return CardValues(bot, conditions, deals * seats, worths, ordinary, faults)


# The report and the file

_WORTH_COLUMNS = [
    Column(
        "Adds",
        "{:+.1%}".format,
        "Its owner's win rate, less the even share that a seat wins without it.",
        key=True,
    ),
    Column(
        "95% interval",
        lambda ends: f"{100 * ends[0]:.1f} to {100 * ends[1]:.1f}",
        "Luck plays a part. The gain over endless games very likely lies in this range.",
        short="Likely",
    ),
    Column("Gives", TEXT),
]
_TAKEN = Column(
    "Taken", WHOLE_RATE, "How often someone captured it, of the times that it was in the Landscape."
)
_CARDS = Column("Cards", decimal(1), "The mean number of cards in the attack that captured it.")
_WAITS = Column("Waits", decimal(1), "The mean number of turns, counting everyone's, before it was captured.")


def report_of(values: CardValues) -> Report:
    """Report the enhancements by what they add, and then how every card gets captured."""
    best, *others = values.worths
    close = [worth.card.name for worth in others if worth.gain.high >= best.gain.low]
    if len(close) == len(others):
        headline, rest = "No enhancement stands out", " in these games. More --games may tell them apart."
    else:
        headline = f"The {best.card} is worth most"
        doubt = f", though its interval overlaps that of the {listed(close)}" if close else ""
        even, rate = 1 / values.conditions.players, best.wins.rate.value
        rest = f"{doubt}. Its owner wins {rate:.1%} of games, where an even share is {even:.0%}."
    forfeited = f"forfeited {plural(len(values.faults), 'game')}. Such deals are left out."
    sections = [_captures(values), _attacks(values), changed_cards(values.conditions.deck)]
    return Report(
        kind="study of the cards",
        headline=headline,
        verdict=headline + rest,
        main=_enhancements(values),
        size=[f"{values.bot.name} in every seat", f"{plural(values.games, 'game')} for each enhancement"],
        conditions=values.conditions.in_words(),
        faults=[Fault(values.bot.name, f"{forfeited} First, it {first}") for first in values.faults[:1]],
        sections=[section for section in sections if section],
        method="Each enhancement was tried on the same deals, and each deal with every seat as its owner.",
    )


def _enhancements(values: CardValues) -> Section:
    rows = [
        Row(worth.card.name, [worth.gain.value, worth.gain.interval, worth.card.text], bar=worth.gain)
        for worth in values.worths
    ]
    return Section(
        "What an enhancement is worth",
        "What owning it from the start adds to the chance of winning.",
        Table("Enhancement", _WORTH_COLUMNS, rows, bars="gain in the chance of winning"),
    )


def _attacks_in(values: CardValues) -> tuple[str, ...]:
    return ATTACKS if "dragon_spell" in values.conditions.variants else ATTACKS[:SPELL]


def _captures(values: CardValues) -> Section:
    attacks = _attacks_in(values)
    columns = [Column("Points", COUNT), _TAKEN, *(Column(name.title(), WHOLE_RATE) for name in attacks)]
    rows, totals = [], values.ordinary
    for card in values.cards:
        name, seen, taken = card.name, totals.seen[card.name], totals.taken[card.name]
        sums = [*(totals.attacks[name, attack] for attack in attacks), totals.cards[name], totals.turns[name]]
        means = [each / taken if taken else None for each in sums]
        rows.append(Row(name, [card.points or None, taken / seen if seen else None, *means]))
    return Section(
        "How each card is captured",
        f"In {plural(values.games, 'ordinary game')}: how often it is taken, by which attack, "
        "with how many cards, and after how many turns. Events are never captured.",
        Table("Card", [*columns, _CARDS, _WAITS], rows),
    )


def _attacks(values: CardValues) -> Section | None:
    attacks = values.ordinary.attacks
    captures = {name: sum(attacks[card.name, name] for card in values.cards) for name in _attacks_in(values)}
    if not (total := sum(captures.values())):
        return None
    parts = [
        Part(name, times, f"by {name.title()} ({times / total:.0%})") for name, times in captures.items()
    ]
    return Section("All captures", breakdown=parts)


def file_of(values: CardValues) -> ResultFile:
    """Return the result as `--out` writes it."""
    worths = [
        {
            "card": worth.card.name,
            **figure_keys("gain", worth.gain),
            "win_rate": round(worth.wins.rate.value, DIGITS),
            "games": worth.wins.games,
        }
        for worth in values.worths
    ]
    sections = [
        FileSection("enhancements", "What each adds to its owner's win rate. Intervals are at 95%."),
        FileSection("cards", "How each card was captured in ordinary games. mean_wait is in turns."),
    ]
    results = {
        "enhancements": worths,
        "cards": [_card_table(card.name, values.ordinary) for card in values.cards],
    }
    about = {"games": values.games, "forfeits": len(values.faults)}
    return ResultFile("cards", Contest(values.bot, [], values.conditions), about, results, sections)


def _card_table(name: str, totals: CardTotals) -> Toml:
    attacks, taken = {attack: totals.attacks[name, attack] for attack in ATTACKS}, totals.taken[name]
    table: Toml = {"card": name, "seen": totals.seen[name], "taken": taken, "attacks": attacks}
    if taken:
        table["mean_cards"] = round(totals.cards[name] / taken, 2)
        table["mean_wait"] = round(totals.turns[name] / taken, 2)
    return table
