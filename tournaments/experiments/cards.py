"""What each Dragonwood card is worth: how it gets captured, and what owning an enhancement adds.

One bot fills every seat. Who happens to capture an enhancement proves nothing, since a player who is ahead
can better afford one. So each is given to a seat at the deal, and every deal is played with each seat as the
owner. With no owner those seats would share exactly one win, so all that they win beyond it is the card's.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import inf

from ai.bot import Bot
from ai.specs import BotSpec
from dragonwood_tui.engine.actions import Capture
from dragonwood_tui.engine.board import TURN, Rules
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import ATTACKS, Deck, ForestCard
from dragonwood_tui.engine.game import start
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.scoring import WIN
from dragonwood_tui.support.errors import Problem
from tournaments.playing import runner
from tournaments.playing.games import deal_seed
from tournaments.playing.idle_bots import stand_in
from tournaments.playing.referee import Clock, RefereedGame, play_refereed_game
from tournaments.playing.workers import Workers
from tournaments.results.statistics import Measured, rate_interval, variance_of_sum
from tournaments.scheduling.schedule import Conditions, Lineup, salt_of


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


def total_games(conditions: Conditions, deals: int) -> int:
    """Count the games in all: the same number for each enhancement, and again in ordinary deals."""
    return (len(enhancements(conditions.deck)) + 1) * deals * conditions.players


@dataclass
class CardTotals:
    """What some deals showed. Games with a forfeit are left out of everything but `forfeits`."""

    games: int = 0
    wins: int = 0  # of the seat with the head start, in twelfths
    squares: int = 0  # the sum over deals of those wins squared
    # By a card's name, in ordinary deals:
    seen: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    cards: Counter[str] = field(default_factory=Counter)  # from the hand, in the attacks that took it
    turns: Counter[str] = field(default_factory=Counter)  # that it waited before it was taken
    attacks: Counter[tuple[str, str]] = field(default_factory=Counter)  # by its name and the attack's
    forfeits: int = 0
    fault: str = ""  # the first

    def __add__(self, later: "CardTotals") -> "CardTotals":
        sums = {name: own + getattr(later, name) for name, own in vars(self).items()}
        return replace(CardTotals(**sums), fault=self.fault or later.fault)

    def count_forfeits(self, games: Sequence[RefereedGame]) -> bool:
        """Count those of these games that had a forfeit, and return whether any did."""
        faults = [game.dropouts[0].fault for game in games if game.dropouts]
        if faults:
            self.forfeits += len(faults)
            self.fault = self.fault or faults[0]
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
        self.games += 1


@dataclass(frozen=True)
class CardStudy:
    """Games in which a seat owns one enhancement from the start, or with none, ordinary games."""

    lineup: Lineup
    enhancement: ForestCard | None = None

    def play(self, bots: list[Bot], deals: range) -> CardTotals:
        """Play a game for each seat of these deals."""
        totals, seats, lineup = CardTotals(), len(bots), self.lineup
        substitute, clocks = stand_in(seats), [Clock() for _ in bots]

        def play_game(rules: Rules, deal: int) -> RefereedGame:
            seed = deal_seed(lineup.salt, deal)
            return play_refereed_game(rules, seed, bots, substitute, clocks, timed=False)

        if self.enhancement is None:  # changing seats would only repeat a game, so each has its own deal
            for number in range(deals.start * seats, deals.stop * seats):
                played = play_game(lineup.rules(), number)
                if not totals.count_forfeits([played]):
                    totals.count_captures(played)
            return totals
        by_owner = [lineup.rules(head_start=(owner, self.enhancement)) for owner in range(seats)]
        for deal in deals:
            games = [play_game(rules, deal) for rules in by_owner]
            if not totals.count_forfeits(games):
                winners = [played.game.winners() for played in games]
                wins = sum(WIN // len(won) for owner, won in enumerate(winners) if owner in won)
                totals.games += seats
                totals.wins += wins
                totals.squares += wins * wins
        return totals


@dataclass(frozen=True)
class Worth:
    """What owning an enhancement from the start adds to the chance of winning."""

    card: ForestCard
    games: int
    win_rate: float  # of its owner
    gain: Measured


@dataclass(frozen=True)
class Use:
    """How a card fares in ordinary games. The last three mean nothing unless it was `taken`."""

    card: ForestCard
    seen: int  # the times that a copy was on offer
    taken: int
    attacks: dict[str, int]  # the times that each kind of attack took it
    mean_cards: float
    mean_wait: float  # in turns, counting everyone's


@dataclass(frozen=True)
class CardValues:
    """The result of the whole experiment."""

    bot: BotSpec
    conditions: Conditions
    games: int  # played for each enhancement, and in ordinary deals
    worths: Sequence[Worth]  # the best first
    uses: Sequence[Use]  # in the order of the deck
    forfeits: int
    fault: str


def measure(
    bot: BotSpec, conditions: Conditions, deals: int, workers: Workers, advance: Callable[[int], None]
) -> CardValues:
    """Play the experiment, with the same `deals` for every enhancement."""
    seats, cards = conditions.players, enhancements(conditions.deck)
    lineup = conditions.lineup([bot] * seats, salt_of("cards", conditions.seed))
    studies = [CardStudy(lineup), *(CardStudy(lineup, card) for card in cards)]
    ordinary, *head_starts = results = runner.play_studies(studies, deals, workers, advance)
    overall = sum(results, CardTotals())
    if not all(totals.games for totals in results):
        raise Problem(f"Forfeits left nothing to measure. First, {bot.name} {overall.fault}")
    worths = [_worth(card, totals, seats) for card, totals in zip(cards, head_starts, strict=True)]
    kinds = {card.name: card for card in conditions.deck.cards if not card.event}
    return CardValues(
        bot,
        conditions,
        deals * seats,
        sorted(worths, key=lambda worth: -worth.gain.value),
        [_use(card, ordinary) for card in kinds.values()],
        overall.forfeits,
        overall.fault,
    )


def _worth(card: ForestCard, totals: CardTotals, seats: int) -> Worth:
    deals, wins, even = totals.games // seats, totals.wins / WIN, 1 / seats
    variance = variance_of_sum(deals, totals.wins, totals.squares) / WIN**2 if deals > 1 else inf
    low, high = rate_interval(wins, totals.games, deals, variance)
    rate = wins / totals.games
    return Worth(card, totals.games, rate, Measured(rate - even, low - even, high - even))


def _use(card: ForestCard, totals: CardTotals) -> Use:
    name, taken = card.name, totals.taken[card.name]
    attacks = {attack: totals.attacks[name, attack] for attack in ATTACKS}
    cards, turns = totals.cards[name] / max(1, taken), totals.turns[name] / max(1, taken)
    return Use(card, totals.seen[name], taken, attacks, cards, turns)
