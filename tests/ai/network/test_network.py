import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from ai.network.model import Network, inputs_of, is_exact, shipped
from ai.network.playouts import sample_games
from ai.network.positions import LEAD, PositionBatch
from ai.network.rating import rate, sensible
from ai.network.search import ENDGAME, MIDGAME, search, search_limits
from ai.training import training_run
from ai.training.evaluation import win_rate
from ai.training.learner import LEAD_WEIGHT, Learner
from ai.training.selfplay import self_play
from dragonwood_tui.api import Reload, built_in_bot, new_game
from dragonwood_tui.cli import train
from dragonwood_tui.engine.board import VARIANTS
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.engine.cards import LADYBUG
from dragonwood_tui.engine.dice import Rng
from tests.rigging import ROOT, attack, leave_in_deck, played, rig

compiled_only = pytest.mark.skipif(not COMPILED, reason="it would take minutes")


def batch_of(view):
    batch = PositionBatch()
    batch.add(view, sensible(view))
    return batch


def test_the_floats_agree_with_whole_number_arithmetic_in_any_batch():
    network, game = shipped(), played("tuned", "eager", "easy", moves=40).game
    assert is_exact(network.layers)
    inputs = inputs_of(batch_of(game.view(game.actor)))
    extremes = 127 * np.sign(network.layers[0][0].T).astype(np.int8)
    extremes[:, 0] = 64
    inputs = np.concatenate([inputs, extremes])
    levels = inputs.astype(np.int64)
    for depth, (weights, biases) in enumerate(network.layers):
        levels = (np.maximum(levels, 0) if depth else levels) @ weights.astype(np.int64) + biases.astype(
            np.int64
        )
    values = network.values_of(inputs, PositionBatch())
    assert (values[:, LEAD:] == levels[:, LEAD:] / network.scale * 8).all()
    assert (network.values_of(inputs[3:4], PositionBatch()) == values[3]).all()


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
    script = """
import sys
import dragonwood_tui.cli.program, dragonwood_tui.ui.tui.app, dragonwood_tui.words.hints
from dragonwood_tui.api import built_in_bot, new_game
view = new_game(2, seed=1, first=0).view(0)
built_in_bot("normal").choose(view)
bot = built_in_bot("learned")
assert "numpy" not in sys.modules
bot.choose(view)
assert "numpy" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_self_play_repeats_and_its_targets_share_out_one_win():
    samples, again = (self_play(shipped(), 1, 0, 3, 0.7) for _ in range(2))
    assert (samples.inputs == again.inputs).all() and (samples.targets == again.targets).all()
    assert samples.targets[:, :LEAD].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not samples.targets[:, :LEAD][samples.inputs[:, :LEAD] == 0].any()
    assert np.abs(samples.targets - shipped().values_of(samples.inputs, PositionBatch()))[:, 0].mean() < 0.06


def test_the_gradient_is_the_slope_of_the_loss():
    rng, samples = np.random.default_rng(1), self_play(shipped(), 1, 0, 1, 0.7)
    learner, playing = Learner.fresh(samples.inputs, rng), samples.inputs[:, :LEAD] > 0
    start, gradient = learner.arrays["weights"].copy(), learner.gradient(samples.inputs, samples.targets)

    def loss(step):
        learner.arrays["weights"] = start + step * gradient
        values = learner.network(averaged=False).values_of(samples.inputs, PositionBatch())
        wins = -samples.targets[:, :LEAD][playing] @ np.log(values[:, :LEAD][playing])
        leads = LEAD_WEIGHT / 2 * (((values - samples.targets)[:, LEAD:][playing] / 8) ** 2).sum()
        return (wins + leads) / len(values)

    assert (loss(0.1) - loss(-0.1)) / 0.2 == pytest.approx(gradient @ gradient, rel=0.15)


@pytest.fixture
def short_run(monkeypatch):
    monkeypatch.setattr(train, "TRIAL_GAMES", 2)
    monkeypatch.setattr(training_run, "BATCH_GAMES", 2)


@compiled_only
def test_training_goes_on_from_its_checkpoint(cli, short_run):
    first = cli("train", "--games", 2, "--seed", 5, "--jobs", 1)
    assert first.status == 0 and "Against three tuned" in first.out
    before = training_run.TrainingRun.open(Path("training"), None)
    assert "Going on from 2 games" in cli("train", "--games", 6, "--jobs", 2).err
    after = training_run.TrainingRun.open(Path("training"), None)
    assert (after.played, after.seed) == (6, 5) and after.learner.arrays["steps"] > before.learner.arrays[
        "steps"
    ]
    with Path("training/weights.npz").open("rb") as file:
        assert (Network.read(file).layers[0][0] == after.network().layers[0][0]).all()
    cli("train", "--seed", 6).refused("--seed 5")


@compiled_only
def test_training_overwrites_nothing_that_is_not_its_own(cli, short_run):
    cli("train", "--games", 2, "--jobs", 1)
    path = Path("training/checkpoint.npz")
    whole = path.read_bytes()
    for damaged in (b"", b"hello", whole[:5000], Path("training/weights.npz").read_bytes()):
        path.write_bytes(damaged)
        cli("train").refused("not a training checkpoint")
        assert path.read_bytes() == damaged
    path.unlink()
    cli("train").refused("there already")
