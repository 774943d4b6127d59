# Compiled by mypyc.
"""A game from the deal to the end. It never calls a player: it waits for the next action."""

from collections.abc import Iterable
from operator import index
from random import SystemRandom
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
from dragonwood_tui.engine.cards import CARDS, LADYBUG, LADYBUGS, SPELL, ForestCard, Recipe, cards_in
from dragonwood_tui.engine.dice import HIGHEST_FACE, Rng, chance, checked_seed
from dragonwood_tui.engine.errors import CardNotAvailable, GameOver, WrongDecision
from dragonwood_tui.engine.hand import ALL_CARDS, count, index_of
from dragonwood_tui.engine.view import SPECTATOR, View

FIRST_BY_CHANCE: Final = -1
OPENING_HAND: Final = 5
SUNNY_DAY_DRAWS: Final = 2
# The streams of a game's seed.
_SHUFFLE_STREAM: Final = 0
_DICE_STREAM: Final = 1
_SEAT_STREAM: Final = 2


class Game:
    """A whole game, secrets included. Start one with `new_game`."""

    def __init__(self, board: Board, shuffles: Rng, dice: Rng) -> None:
        self.board = board
        self.shuffles = shuffles
        self.dice = dice
        self.seats: list[View] = []  # each seat's live view, which also stores its hand
        self.deck: list[int] = []  # card indexes; the top is last
        self.forest: list[ForestCard] = []  # the top is last
        self.passing: list[int] = []  # the Wind Storm's cards so far, by seat
        self.log: list[ev.Event] | None = None  # None when events are not recorded, which is faster

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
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
        """List the events from index `start` on, as this seat saw them."""
        return [_as_seen_by(event, seat) for event in (self.log or [])[start:]]

    def fork(self, seed: i64) -> "Game":
        """A copy without a log, whose future dice and reshuffles come from `seed`."""
        new = Game(self.board.copy(), Rng(seed, _SHUFFLE_STREAM), Rng(seed, _DICE_STREAM))
        new.seats = [view.on(new.board) for view in self.seats]
        new.deck, new.forest, new.passing = self.deck.copy(), self.forest.copy(), self.passing.copy()
        return new

    def __repr__(self) -> str:
        return f"<Game: {self.board.summary()}, scores {self.scores()}>"

    def __str__(self) -> str:
        return self.board.describe({view.seat: view.held for view in self.seats})

    def __deepcopy__(self, memo: object) -> "Game":
        new = self.fork(0)
        new.shuffles, new.dice = self.shuffles.copy(), self.dice.copy()
        new.log = None if self.log is None else self.log.copy()
        return new

    def __reduce__(self) -> Recipe:
        return Game, (self.board, self.shuffles, self.dice), self.__getstate__()

    # The rules of a turn.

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
            board.players[board.current].missed = 0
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
            player.missed = action.target.bit
            board.wounds = wounds_for(action.kind)
            self._ask_wound()
            return
        self._discard(board.current, action.mask)
        self._remove_from_landscape(action.target)
        player.hits += 1
        player.missed = 0
        player.gain(action.target)
        if action.target.dragon:
            board.dragons_left -= 1
        if board.dragons_left:
            self._refill()
        else:
            board.turn += 1
            self._finish()

    def _roll(self, player: Player, action: Capture) -> bool:
        """Roll for an attempt, with a re-roll if one is allowed and needed. Returns whether it hit."""
        dice = dice_for(action.kind, count(action.mask), action.boosts)
        need = need_for(self.board.rules, player, action.target, action.kind, action.boosts)
        reroll = may_reroll(player, action.target, action.kind)
        faces: list[int] | None = None if self.log is None else []
        total: i64 = 0
        low: i64 = HIGHEST_FACE
        for _die in range(dice):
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
        if self.log is not None and faces is not None:
            value = need if action.kind == SPELL else action.target.value(action.kind)
            odds, seat = chance(dice, need, reroll=reroll), self.board.current
            hit = total >= need
            self.log.append(ev.Attacked(seat, action, tuple(faces), rerolled, value - need, value, odds, hit))
        return total >= need

    def _give(self, action: Give) -> None:
        """Discard or pass the pending seat's card, and move on to the next decision."""
        board = self.board
        seat, decision, bit = board.actor, board.decision, action.card.bit
        if not self.seats[seat].held & bit:
            raise CardNotAvailable(f"You do not hold {action.card}.")
        if decision == WIND:
            self.passing[seat] = bit
        else:
            self._discard(seat, bit)
            if self.log is not None:
                self.log.append(ev.Discarded(seat, action.card, wound=decision == WOUND))
        if decision == WOUND:
            board.wounds -= 1
            self._ask_wound()
        elif not self._ask_next(decision, seat, answered=decision != LIMIT):
            if decision == WIND:
                self._pass_wind_cards()
            self._refill()

    def _ask_wound(self) -> None:
        """Ask for the next wound, or end the turn if none is owed or the hand is empty."""
        board = self.board
        if board.wounds and board.players[board.current].hand_size:
            board.decision = WOUND
        else:
            board.wounds = 0
            self._end_turn()

    def _ask_next(self, decision: i64, seat: i64, *, answered: bool = False) -> bool:
        """Ask the next player who owes a card, going round from `seat`. Returns False if nobody does.

        With `answered`, `seat` has given its card already and is skipped.
        """
        board = self.board
        while True:
            if not answered and board.players[seat].hand_size > (HAND_LIMIT if decision == LIMIT else 0):
                board.actor, board.decision = seat, decision
                return True
            seat, answered = board.left_of(seat), False
            if seat == board.current:
                return False

    def _refill(self) -> None:
        """Refill the Landscape and end the turn, unless an event stops to wait for a decision."""
        board = self.board
        while len(board.landscape) < LANDSCAPE_SIZE and self.forest:
            card = self.forest.pop()
            board.forest_left -= 1
            if self.log is not None:
                self.log.append(ev.Dealt(card))
            if not card.event:
                self._add_to_landscape(card)
            elif self._start_event(card):
                return
        self._end_turn()

    def _start_event(self, event: ForestCard) -> bool:
        """Apply an event card. Returns True if it now waits for a player's decision."""
        board = self.board
        board.forest_discards |= event.bit
        board.returned &= ~event.bit
        if event.power == "draw":
            for offset in range(board.rules.players):
                self._draw((board.current + offset) % board.rules.players, SUNNY_DAY_DRAWS)
            return self._ask_next(LIMIT, board.current)
        if event.power == "discard":
            return self._ask_next(THUNDER, board.current)
        if event.power == "pass":
            asked = self._ask_next(WIND, board.current)
            self.passing = [0] * len(self.seats) if asked else []
            return asked
        for card in [card for card in board.landscape if not card.creature]:
            self._remove_from_landscape(card)
            board.forest_discards |= card.bit
            if self.log is not None:
                self.log.append(ev.Swept(card))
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
            self.log.append(ev.Ended(by_dragons=self.board.dragons_left == 0))

    # Moving cards. Each of these also updates what the board shows in public.

    def deal(self) -> None:
        """Set up both decks, the Landscape and the opening hands. `start` calls this once."""
        board, rules = self.board, self.board.rules
        forest = rules.deck.others.copy()
        self.shuffles.shuffle(forest)
        end = len(forest) - rules.removed
        if rules.head_start is not None:
            owner, owned = rules.head_start
            board.players[owner].gain(owned)
            forest[forest.index(owned)] = forest[-1]  # one of the removed cards, if any are, takes its place
            forest.pop()
        low = rules.lair - len(rules.deck.dragons)
        lair = forest[:low] + rules.deck.dragons
        self.shuffles.shuffle(lair)
        self.forest = lair + forest[low:end]
        while len(board.landscape) < LANDSCAPE_SIZE:
            card = self.forest.pop()
            if card.event:
                board.returned |= card.bit
                self.forest.insert(self.shuffles.below(len(self.forest) + 1), card)
            else:
                self._add_to_landscape(card)
        board.forest_left = len(self.forest)
        self._shuffle_deck(ALL_CARDS, LADYBUGS)
        for seat in range(rules.players):
            self._draw(seat, OPENING_HAND)

    def _add_to_landscape(self, card: ForestCard) -> None:
        slot = 0
        while slot in self.board.slots:
            slot += 1
        self.board.landscape.append(card)
        self.board.slots.append(slot)

    def _remove_from_landscape(self, card: ForestCard) -> None:
        place = 0
        while self.board.landscape[place] is not card:
            place += 1
        self.board.landscape.pop(place)
        self.board.slots.pop(place)

    def _draw(self, seat: i64, owed: i64) -> None:
        """Draw `owed` cards into a hand. Each Lucky Ladybug is set aside and replaced by two cards."""
        board = self.board
        drawn: i64 = 0
        ladybugs: i64 = 0
        cards: i64 = 0
        while drawn < owed:
            if not board.deck_left:
                self._reshuffle()
            index: i64 = self.deck.pop()
            board.deck_left -= 1
            if index == LADYBUG:
                board.ladybugs_out += 1
                ladybugs += 1
                owed += 1
            else:
                cards |= 1 << index
                drawn += 1
            if not board.deck_left and board.deck_pass == board.rules.passes:
                board.turns_left = board.rules.players + 1
                if self.log is not None:
                    self.log.append(ev.LastRound())
        self.seats[seat].held |= cards
        board.players[seat].hand_size += drawn
        if self.log is not None:
            self.log.append(ev.Drew(seat, drawn, ladybugs, tuple(cards_in(cards))))

    def _reshuffle(self) -> None:
        board = self.board
        self._shuffle_deck(board.discards, board.ladybugs_out)
        board.kept = ALL_CARDS & ~board.discards
        board.discards, board.ladybugs_out = 0, 0
        board.deck_pass += 1
        if self.log is not None:
            self.log.append(ev.Reshuffled())

    def _shuffle_deck(self, cards: i64, ladybugs: i64) -> None:
        self.deck = unshuffled_deck(cards, ladybugs)
        self.shuffles.shuffle(self.deck)
        self.board.deck_left = len(self.deck)

    def _discard(self, seat: i64, cards: i64) -> None:
        board = self.board
        player = board.players[seat]
        self._reveal(seat, cards)
        self.seats[seat].held &= ~cards
        player.hand_size -= count(cards)
        player.shown &= ~cards
        board.discards |= cards
        board.kept &= ~cards

    def _reveal(self, seat: i64, cards: i64) -> None:
        """Update what is known of the Wind Storm's passes, now that these cards were seen in this hand.

        If one of them came from the neighbour, the neighbour must still hold the rest of what it showed.
        """
        board = self.board
        giver = board.left_of(seat)
        self.seats[giver].given &= ~cards
        board.players[seat].blown &= ~cards
        neighbour = board.players[giver]
        if neighbour.blown & cards:
            neighbour.shown |= neighbour.blown & ~cards
            neighbour.blown = 0

    def _pass_wind_cards(self) -> None:
        """Pass every seat's chosen Wind Storm card to the right, all at once."""
        board = self.board
        for view in self.seats:
            player = board.players[view.seat]
            view.given = self.passing[view.seat]
            view.held = view.held & ~view.given | self.passing[board.left_of(view.seat)]
            player.hand_size = count(view.held)
            player.blown, player.shown = player.shown, 0
            if view.given and self.log is not None:
                self.log.append(ev.Passed(view.seat, board.right_of(view.seat), CARDS[index_of(view.given)]))
        self.passing = []


def _as_seen_by(event: ev.Event, seat: int) -> ev.Event:
    """Return the event with the cards that this seat may not see left out."""
    if isinstance(event, ev.Drew) and seat != event.seat:
        return ev.Drew(event.seat, event.count, event.ladybugs, ())
    if isinstance(event, ev.Passed) and seat != event.seat and seat != event.receiver:
        return ev.Passed(event.seat, event.receiver, None)
    return event


def unshuffled_deck(cards: i64, ladybugs: i64) -> list[int]:
    """List the indexes of these cards in order, after this many Lucky Ladybugs."""
    deck = [LADYBUG] * int(ladybugs)
    while cards:
        deck.append(index_of(cards & -cards))
        cards &= cards - 1
    return deck


def start(rules: Rules, seed: i64, first: i64, *, logged: bool) -> Game:
    """Deal a game, with no checks on the arguments. Only a `logged` game records its events.

    `first` is the seat that starts, or `FIRST_BY_CHANCE`.
    """
    game = Game(Board(rules), Rng(seed, _SHUFFLE_STREAM), Rng(seed, _DICE_STREAM))
    seeds = Rng(seed, _SEAT_STREAM)
    by_chance = seeds.below(rules.players)
    game.board.current = game.board.actor = by_chance if first < 0 else first
    for seat in range(rules.players):
        game.board.players.append(Player())
        game.seats.append(View(game.board, seat, seeds.seed()))
    game.log = [] if logged else None
    game.deal()
    return game


def fresh_seed() -> int:
    """Return an unpredictable seed, from the operating system."""
    return SystemRandom().getrandbits(63)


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
