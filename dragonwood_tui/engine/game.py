# Compiled by mypyc.
"""A game from the deal to the end. It never calls a player: it waits for the next action."""

from collections.abc import Iterable
from operator import index
from secrets import randbits
from typing import Final, SupportsIndex

from mypy_extensions import i64

from dragonwood_tui.engine import events as ev
from dragonwood_tui.engine import scoring
from dragonwood_tui.engine.actions import Action, Capture, Give, Reload
from dragonwood_tui.engine.attacks import check, dice_for, may_reroll, need_for, wounds_for
from dragonwood_tui.engine.board import (
    HAND_LIMIT,
    LANDSCAPE_SIZE,
    LIMIT,
    OVER,
    THUNDER,
    TURN,
    WIND,
    WOUND,
    Board,
    Player,
    Rules,
)
from dragonwood_tui.engine.cards import SPELL, ForestCard, Recipe
from dragonwood_tui.engine.dice import Rng, chance, checked_seed
from dragonwood_tui.engine.errors import CardNotAvailable, GameOver, WrongDecision
from dragonwood_tui.engine.hand import count
from dragonwood_tui.engine.piles import Piles
from dragonwood_tui.engine.view import SPECTATOR, View

FIRST_BY_CHANCE: Final = -1
SUNNY_DAY_DRAWS: Final = 2
_SHUFFLES: Final = 0
_DICE: Final = 1
_SEATS: Final = 2


class Game(Piles):
    """A whole game, secrets included. Start one with `new_game`."""

    def __init__(self, board: Board, shuffles: Rng, dice: Rng) -> None:
        super().__init__(board, shuffles)
        self.dice = dice

    @property
    def over(self) -> bool:
        return self.board.decision == OVER

    @property
    def actor(self) -> int:
        """The seat whose decision is pending, counting from 0."""
        return self.board.actor

    @property
    def turns(self) -> int:
        """Turns completed."""
        return self.board.turn

    def scores(self) -> list[int]:
        """Each seat's score, with the creature bonus, if the game ended now."""
        return scoring.scores(self.board.players)

    def winners(self) -> list[int]:
        """The seats that win if the game ends now."""
        return scoring.winners(self.board.players)

    def view(self, seat: SupportsIndex) -> View:
        """A copy of what this seat can see now."""
        number = index(seat)
        if not SPECTATOR <= number < len(self.seats):
            raise ValueError(f"seats run from 0 to {len(self.seats) - 1}, not {seat}")
        live = View(self.board, SPECTATOR, 0) if number == SPECTATOR else self.seats[number]
        view, earlier = live.on(self.board.copy()), live.events
        view.events = live.events = earlier + tuple(self.events(number, len(earlier)))
        return view

    def events(self, seat: int, start: int = 0) -> list[ev.Event]:
        return [ev.as_seen_by(event, seat) for event in (self.log or [])[start:]]

    def fork(self, seed: i64) -> "Game":
        """A copy without a log, whose future dice and reshuffles come from `seed`."""
        new = Game(self.board.copy(), Rng(seed, _SHUFFLES), Rng(seed, _DICE))
        new.seats = [view.on(new.board) for view in self.seats]
        new.deck, new.forest, new.passing = self.deck.copy(), self.forest.copy(), self.passing.copy()
        return new

    def __deepcopy__(self, memo: object) -> "Game":
        new = self.fork(0)
        new.shuffles, new.dice = self.shuffles.copy(), self.dice.copy()
        new.log = None if self.log is None else self.log.copy()
        return new

    def __reduce__(self) -> Recipe:
        return Game, (self.board, self.shuffles, self.dice), self.__getstate__()

    def play(self, action: Action) -> None:
        """Answer the pending decision. An illegal action raises `IllegalAction` and changes nothing."""
        board = self.board
        if board.decision == OVER:
            raise GameOver("The game is over.")
        if board.decision != TURN:
            if not isinstance(action, Give):
                raise WrongDecision("You must give up a card first.")
            self._give(action)
        elif isinstance(action, Reload):
            self._draw(board.current, 1)
            if board.players[board.current].hand_size > HAND_LIMIT:
                board.decision = LIMIT
            else:
                self._end_turn()
        elif isinstance(action, Capture):
            player = board.players[board.current]
            check(board, player, self.seats[board.current].held, action)
            self.settle(action, hit=self._roll(player, action))
        else:
            raise WrongDecision("No card is owed: Reload or Capture.")
        board.step += 1

    def settle(self, action: Capture, *, hit: bool) -> None:
        """Carry out a legal attempt whose result is known. Search calls this to follow both results."""
        board = self.board
        player = board.players[board.current]
        player.attempts += 1
        if action.boosts:
            player.boosts &= ~action.boosts
            for spent in board.rules.deck.boosts(action.boosts):
                player.won &= ~spent.bit
                board.forest_discards |= spent.bit
        if not hit:
            self._reveal(board.current, action.mask)
            player.shown |= action.mask
            board.wounds = wounds_for(action.kind)
            self._ask_wound()
            return
        self._discard(board.current, action.mask)
        self._lift(action.target)
        player.hits += 1
        player.gain(action.target)
        if action.target.dragon:
            board.dragons_left -= 1
        if board.dragons_left:
            self._refill()
        else:
            board.turn += 1
            self._finish()

    def _roll(self, player: Player, action: Capture) -> bool:
        dice = dice_for(action.kind, count(action.mask), action.boosts)
        need = need_for(self.board.rules, player, action.target, action.kind, action.boosts)
        reroll = may_reroll(player, action.target, action.kind)
        faces: list[int] | None = None if self.log is None else []
        total: i64 = 0
        low: i64 = 4
        for _ in range(dice):
            face = self.dice.roll()
            total += face
            low = face if face < low else low
            if faces is not None:
                faces.append(face)
        rerolled: i64 = 0
        if reroll and total < need:
            face = self.dice.roll()
            total += face - low
            rerolled = low
            if faces is not None:
                faces.remove(low)
                faces.append(face)
        if faces is not None:
            value = need if action.kind == SPELL else action.target.value(action.kind)
            odds, seat = chance(dice, need, reroll=reroll), self.board.current
            self._note(
                ev.Attacked(seat, action, tuple(faces), rerolled, value - need, value, odds, total >= need)
            )
        return total >= need

    def _give(self, action: Give) -> None:
        board = self.board
        seat, decision, bit = board.actor, board.decision, action.card.bit
        if not self.seats[seat].held & bit:
            raise CardNotAvailable(f"You do not hold {action.card}.")
        if decision == WIND:
            self.passing[seat] = bit
        else:
            self._discard(seat, bit)
            if self.log is not None:
                self._note(ev.Discarded(seat, action.card, wound=decision == WOUND))
        if decision == WOUND:
            board.wounds -= 1
            self._ask_wound()
        elif not self._ask(decision, seat, answered=decision != LIMIT):
            if decision == WIND:
                self._blow()
            self._refill()

    def _ask_wound(self) -> None:
        board = self.board
        if board.wounds and board.players[board.current].hand_size:
            board.decision = WOUND
        else:
            board.wounds = 0
            self._end_turn()

    def _ask(self, decision: i64, seat: i64, *, answered: bool = False) -> bool:
        """Go round from `seat` to the next player who owes a card. False when nobody is left."""
        board = self.board
        while True:
            if not answered and board.players[seat].hand_size > (HAND_LIMIT if decision == LIMIT else 0):
                board.actor, board.decision = seat, decision
                return True
            seat, answered = board.left_of(seat), False
            if seat == board.current:
                return False

    def _refill(self) -> None:
        board = self.board
        while len(board.landscape) < LANDSCAPE_SIZE and self.forest:
            card = self.forest.pop()
            board.forest_left -= 1
            if self.log is not None:
                self._note(ev.Dealt(card))
            if not card.event:
                self._lay(card)
            elif self._start_event(card):
                return
        self._end_turn()

    def _start_event(self, event: ForestCard) -> bool:
        """True if the event now waits for a decision."""
        board = self.board
        board.forest_discards |= event.bit
        board.returned &= ~event.bit
        if event.power == "draw":
            for offset in range(board.rules.players):
                self._draw((board.current + offset) % board.rules.players, SUNNY_DAY_DRAWS)
            return self._ask(LIMIT, board.current)
        if event.power == "discard":
            return self._ask(THUNDER, board.current)
        if event.power == "pass":
            asked = self._ask(WIND, board.current)
            self.passing = [0] * len(self.seats) if asked else []
            return asked
        for card in [card for card in board.landscape if not card.creature]:
            self._lift(card)
            board.forest_discards |= card.bit
            if self.log is not None:
                self._note(ev.Swept(card))
        return False

    def _end_turn(self) -> None:
        board = self.board
        board.turn += 1
        if board.turns_left > 0:
            board.turns_left -= 1
        if board.turns_left == 0:
            self._finish()
        else:
            board.current = board.actor = board.left_of(board.current)
            board.decision = TURN

    def _finish(self) -> None:
        self.board.decision = OVER
        if self.log is not None:
            self._note(ev.Ended(by_dragons=self.board.dragons_left == 0))


def start(rules: Rules, seed: i64, first: i64, *, logged: bool) -> Game:
    """Deal a game. A `first` below 0 leaves it to chance who starts."""
    game = Game(Board(rules), Rng(seed, _SHUFFLES), Rng(seed, _DICE))
    seeds = Rng(seed, _SEATS)
    by_chance = seeds.below(rules.players)
    game.board.current = game.board.actor = by_chance if first < 0 else first
    for seat in range(rules.players):
        game.board.players.append(Player())
        game.seats.append(View(game.board, seat, seeds.seed()))
    game.log = [] if logged else None
    game.deal()
    return game


def fresh_seed() -> int:
    return randbits(63)


def new_game(
    players: SupportsIndex = 2,
    *,
    seed: SupportsIndex | None = None,
    first: SupportsIndex | None = None,
    variants: Iterable[str] = (),
) -> Game:
    """Deal a game. The same seed and actions give the same game everywhere; `first` counts from 0."""
    chosen = fresh_seed() if seed is None else checked_seed(seed)
    if first is not None and not 0 <= index(first) < index(players):
        raise ValueError(f"the first player is a seat from 0 to {index(players) - 1}")
    starter = FIRST_BY_CHANCE if first is None else index(first)
    return start(Rules(index(players), variants), chosen, starter, logged=True)
