import subprocess

import numpy as np
import pytest

from ai.network.model import Inputs, Network, is_exact, shipped
from ai.network.playouts import sample_games
from ai.network.positions import LEAD, PositionBatch
from ai.network.rating import rate, sensible
from ai.network.search import ENDGAME, MIDGAME, search, search_limits
from ai.training.selfplay import win_rate
from dragonwood_tui.api import Reload, built_in_bot, new_game
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import LADYBUG
from dragonwood_tui.engine.dice import Rng
from tests.ai.network.late_numpy import check_when_numpy_is_imported
from tests.harness.patching import calling
from tests.rigging import ROOT, attack, leave_in_deck, played, rig

compiled_only = pytest.mark.skipif(not COMPILED, reason="it would take minutes")


def batch_of(view):
    batch = PositionBatch()
    batch.add(view, sensible(view))
    return batch


def unshared(rows):
    """Make inputs of a matrix that has a row for each position."""
    return Inputs([rows[:, :LEAD]], np.arange(len(rows))[None], rows[:, LEAD:])


def test_the_floats_agree_with_whole_number_arithmetic_in_any_batch():
    network, game = shipped(), played("tuned", "eager", "easy", moves=40).game
    assert is_exact(network.layers)
    batch = batch_of(game.view(game.actor))
    inputs = Inputs.of(batch).joined()
    extremes = 127 * np.sign(network.layers[0][0].T).astype(np.int8)
    extremes[:, 0] = 64
    inputs = np.concatenate([inputs, extremes])
    levels = inputs.astype(np.int64)
    for depth, (weights, biases) in enumerate(network.layers):
        levels = (np.maximum(levels, 0) if depth else levels) @ weights.astype(np.int64) + biases.astype(
            np.int64
        )
    values = network.values_of(unshared(inputs))
    assert (values[:, LEAD:] == levels[:, LEAD:] / network.scale * 8).all()
    assert (network.values_of(unshared(inputs[3:4])) == values[3]).all()
    assert (network.values(batch) == values[: batch.size]).all()


def test_huge_weights_are_rounded_until_they_are_exact():
    rng = np.random.default_rng(1)
    layers = [
        (rng.normal(0, 1, shape), rng.normal(0, 1, shape[1])) for shape in ((300, 50), (50, 20), (20, 8))
    ]
    assert is_exact(Network.rounded(layers).layers)
    assert not is_exact([(weights * 2**12, biases) for weights, biases in layers])


def test_every_candidate_is_legal_and_every_legal_move_can_be_rated():
    for seed in range(3):
        game, bot = new_game(2 + seed, seed=seed, variants=list(VARIANTS)), built_in_bot("collector")
        while not game.over:
            view = game.view(game.actor)
            moves = sensible(view)
            assert len(set(moves)) == len(moves) and set(moves) <= set(view.actions())
            if game.turns % 10 == 0:
                assert all(0 <= each.chance <= 1 + 1e-9 for each in rate(view, view.actions()))
            game.play(bot.choose(view))


def test_the_last_move_of_a_game_is_rated_exactly():
    game = rig("R5 G5 B5", "R1", owns=["", "Bats"])
    game.board.turns_left = 1
    stomp = attack(game, "Bear", "stomp", "R5 G5 B5")
    assert [each.chance for each in rate(game.view(0), [Reload(), stomp])] == [game.view(0).chance(stomp), 0]


def test_learned_and_search_end_the_game_only_when_that_wins():
    for owns, takes in ((["Orange", "Ogre"], True), (["", "Orange Troll"], False)):
        view = rig("R5 O5 G5 B5 P5", "R1 R2 R3", landscape="Blue Bats", owns=owns).view(0)
        for best in (rate(view)[0], search(view, rate(view), 20)[0]):
            assert ("Blue" in str(best.action)) == takes


def test_search_looks_wider_once_the_end_is_in_sight():
    assert search_limits(rig("R5", "R1", landscape="Blue Bats").board) is MIDGAME
    assert search_limits(rig("R5", "R1", landscape="Blue Bats", owns=["Orange"]).board) is ENDGAME
    game = rig("R5 G5 B6 B7 B9", "R1")
    leave_in_deck(game, 16)
    early = search(game.view(0), rate(game.view(0)), 0)
    game.board.deck_pass = game.board.rules.passes
    assert len(search(game.view(0), rate(game.view(0)), 0)) > len(early)


def test_imagined_games_keep_the_true_share_of_ladybugs():
    game = rig("R5 G5", "R1")
    game.deck = game.deck[4:] + game.deck[:4]
    leave_in_deck(game, 16)
    shares = [
        sum(world.deck[-1] == LADYBUG for world in sample_games(game.view(0), 40, Rng(n))) / 40
        for n in range(10)
    ]
    assert np.mean(shares) == pytest.approx(4 / 16, abs=0.03) and np.std(shares) < 0.05


@compiled_only
def test_the_shipped_network_beats_tuned():
    assert win_rate(shipped(), None, 2, 300) > 0.56


def test_numpy_waits_for_the_first_use_of_the_network():
    subprocess.run(calling(check_when_numpy_is_imported), cwd=ROOT, check=True)
