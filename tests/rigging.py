"""Positions made to order, and games played by bots."""

from pathlib import Path

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.api import capture, card, new_game
from dragonwood_tui.engine.cards import CARD_COUNT, LADYBUG, LADYBUGS, STANDARD_DECK, mask_of
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.hand import ALL_CARDS
from saves.record import Record, Seat, distinct

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"


def cards(names):
    """Return the Adventurer cards named in a string such as "R3 G4"."""
    return [card(name) for name in names.split()]


def rig(
    *hands,
    landscape="Bats Goblin Bear Sword Troll",
    forest="Ants Wasps",
    deck="",
    owns=(),
    variants=(),
    into=None,
):
    """A game at seat 0's turn. Dragonwood cards go by short names, and decks are listed from the top."""
    game = into or new_game(len(hands), seed=1, first=0, variants=variants)
    board, unused = game.board, list(STANDARD_DECK.cards)

    def take(names):
        return [unused.pop([each.short for each in unused].index(name)) for name in names.split()]

    board.landscape, game.forest = take(landscape), take(forest)[::-1]
    board.slots, board.forest_left, board.returned = list(range(len(board.landscape))), len(game.forest), 0
    for player, names in zip(board.players, owns, strict=False):
        for each in take(names):
            player.gain(each)
            if each.dragon:
                board.dragons_left -= 1
    free = ALL_CARDS
    for view, player, names in zip(game.seats, board.players, hands, strict=True):
        view.held, player.hand_size = mask_of(cards(names)), len(names.split())
        free &= ~view.held
    top = [LADYBUG if name == "L" else card(name).index for name in deck.split()]
    game.deck = (
        [LADYBUG] * (LADYBUGS - top.count(LADYBUG))
        + [i for i in range(CARD_COUNT) if free >> i & 1 and i not in top]
        + top[::-1]
    )
    board.deck_left, board.ladybugs_out = len(game.deck), 0
    return game


def leave_in_deck(game, count):
    """Discard from the bottom of the deck until this many cards are left."""
    while len(game.deck) > count:
        index = game.deck.pop(0)
        if index == LADYBUG:
            game.board.ladybugs_out += 1
        else:
            game.board.discards |= 1 << index
    game.board.deck_left = count


def load_dice(game, *faces):
    """Reseed the game's dice so that they roll these faces next."""
    for seed in range(10**6):
        trial = Rng(seed)
        if all(trial.roll() == face for face in faces):
            game.dice = Rng(seed)
            return


def attack(game, target, kind, names, using=""):
    """Build an attempt on the Landscape card with this short name."""
    aimed = next(each for each in game.board.landscape if each.short == target)
    return capture(aimed, kind, cards(names), using.split())


def hand(game, seat):
    """Return a seat's hand as a string such as "R3 G4"."""
    return " ".join(map(str, game.view(seat).hand))


def played(*names, seed=1, moves=10**6, variants=()):
    """A record after this many moves. `normal` plays for any name that is not a bot's."""
    seats = distinct(Seat(name, built_in().get(name)) for name in names)
    record = Record.deal(seats, seed, 0, variants)
    bots = [make_bot(seat.bot or built_in()["normal"], len(seats)) for seat in seats]
    while not record.game.over and len(record.moves) < moves:
        record.play(bots[record.game.actor].choose(record.game.view(record.game.actor)))
    return record


def rigged(*hands, names=("Ann", "Bob"), **more):
    """Return a new record whose game is set up by `rig`."""
    record = played(*names, moves=0, variants=more.pop("variants", ()))
    rig(*hands, into=record.game, **more)
    return record
