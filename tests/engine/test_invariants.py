"""Seeded random games, checked at every step."""

import copy
import gc
import random
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.api import Game, Reload, View
from dragonwood_tui.engine import packing
from dragonwood_tui.engine.board import VARIANTS, Board, Player, Rules
from dragonwood_tui.engine.cards import CARDS, LADYBUG, STANDARD_DECK, mask_of
from dragonwood_tui.engine.dice import Rng
from dragonwood_tui.engine.events import Drew
from dragonwood_tui.engine.hand import forms
from dragonwood_tui.engine.view import SPECTATOR
from saves.format import dumps, loads
from saves.record import Record, Seat


def random_game(seed):
    """Yields its record before every decision, and at the end."""
    chance = random.Random(seed)
    variants = [name for name in VARIANTS if chance.random() < 0.3]
    record = Record.deal([Seat(f"P{n}") for n in range(2 + seed % 3)], seed, -1, variants)
    while not record.game.over:
        yield record
        view = record.game.view(record.game.actor)
        actions = view.actions()
        if view.decision == "turn" and chance.random() < 0.9:
            actions = [each for each in view.captures() if view.chance(each) > 0.6] or [Reload()]
        record.play(chance.choice(actions))
    yield record


def check_no_card_is_lost_or_doubled(game):
    board, view = game.board, game.view(SPECTATOR)
    hands = [game.view(seat).hand for seat in range(len(game.seats))]
    indexes = game.deck + [each.index for cards in (*hands, view.discards) for each in cards]
    assert sorted(indexes + [LADYBUG] * board.ladybugs_out) == [*range(60), *[LADYBUG] * 4]
    assert [len(cards) for cards in hands] == [player.hand_size for player in view.players]
    won = [each for seat in range(len(hands)) for each in view.captured(seat)]
    forest = game.forest + view.landscape + won + STANDARD_DECK.pick(board.forest_discards)
    assert len(forest) == len({each.index for each in forest}) == 42 - board.rules.removed
    assert (len(game.deck), len(game.forest)) == (view.deck_size, view.forest_size)
    assert sum(each.dragon for each in forest) == 2


def fields(thing):
    """Every attribute, all the way down, found by looking, so that one which `pack` forgets will differ."""
    if isinstance(thing, list) and thing and isinstance(thing[0], Player):
        return [fields(each) for each in thing]
    if not isinstance(thing, View | Board | Player | Rules):
        return thing
    return {name: fields(value) for name, value in thing.__getstate__().items()}


@pytest.mark.parametrize("seed", range(45))
def test_cards_are_kept_and_views_tell_only_the_truth(seed):
    rng = Rng(seed)
    for record in random_game(seed):
        game = record.game
        check_no_card_is_lost_or_doubled(game)
        for seat in (SPECTATOR, game.actor):
            view = game.view(seat)
            for other in range(len(game.seats)):
                assert set(view.known(other)) <= set(game.view(other).hand)
            assert all(index == LADYBUG or view.drawable() >> index & 1 for index in game.deck)
            # A game with every secret dealt anew is a whole game, and looks just the same from this seat.
            guess, sent = view.sample(rng.seed()), packing.unpack(packing.pack(view))
            check_no_card_is_lost_or_doubled(guess)
            sent.events = view.events
            assert fields(guess.view(seat)) == fields(view) == fields(sent)
    for seat in range(len(game.seats)):
        history = game.view(seat).history
        sent = list(packing.events_unpacker(STANDARD_DECK)(packing.pack_events(history)))
        assert sent == history == game.events(seat)


@pytest.mark.parametrize("seed", range(6))
def test_save_then_load_changes_nothing(seed):
    for record in random_game(seed):
        if record.game.view(0).decision == "turn" and len(record.moves) % 4:
            continue  # plain turns are much alike, and each load replays the whole game
        text = dumps(record)
        loaded = loads(text, Path("save"))
        assert dumps(loaded) == text
        assert loaded.game.log == record.game.log
        assert loaded.game.passing == record.game.passing


def test_a_view_leads_to_no_secret():
    *_, record = random_game(1)
    view = record.game.view(0)
    seen, pending = {}, [view]
    while pending:
        item = pending.pop()
        if id(item) not in seen and not isinstance(item, type):
            seen[id(item)] = item
            pending += gc.get_referents(item)
    assert len(seen) > 50
    assert [each for each in seen.values() if isinstance(each, Game | Rng | View)] == [view]
    assert not [each for each in seen.values() if isinstance(each, Drew) and each.seat and each.cards]
    assert all(bool(e.cards) == (e.seat == 0) for e in record.game.events(0) if isinstance(e, Drew))


def by_the_book(cards, kind):
    numbers = sorted(each.number for each in cards)
    if kind == 0:
        return numbers == list(range(numbers[0], numbers[0] + len(cards)))
    return len({each.number if kind == 1 else each.colour for each in cards}) == 1


@given(
    st.sets(
        st.sampled_from([each for each in CARDS if each.number in (1, 2, 3, 4, 11, 12)]),
        min_size=1,
        max_size=6,
    )
)
def test_bit_tricks_agree_with_the_plain_rules(hand):
    for size in range(1, min(5, len(hand)) + 1):
        for cards in combinations(hand, size):
            for kind in range(3):
                assert forms(mask_of(cards), kind, wild=False) == by_the_book(cards, kind)
                assert forms(mask_of(cards), kind, wild=True) == any(
                    by_the_book([*cards, wild], kind) for wild in CARDS
                )


@pytest.mark.parametrize("seed", range(3))
def test_a_deep_copy_goes_its_own_way_with_the_same_future(seed):
    for record in random_game(seed):
        if record.game.turns == 20:
            game = record.game
            break
    view = game.view(game.actor)
    parts = [view.hand, view.landscape, view.actions()]
    assert copy.deepcopy(parts) == parts and packing.pack(copy.deepcopy(view)) == packing.pack(view)
    assert [player.points for player in copy.deepcopy(view.players)] == [each.points for each in view.players]
    twin, actions = copy.deepcopy(game), []
    while not twin.over:
        actions.append(twin.view(twin.actor).actions()[twin.turns % 2 - 1])
        twin.play(actions[-1])
    assert packing.pack(game.view(game.actor)) == packing.pack(view)
    for action in actions:
        game.play(action)
    assert game.over and game.events(0) == twin.events(0)
