from pathlib import Path

import numpy as np
import pytest

from ai.network.model import Network, shipped
from ai.network.positions import LEAD
from ai.training import training_run
from ai.training.learner import LEAD_WEIGHT, Learner
from ai.training.selfplay import self_play
from dragonwood_tui.cli import experiments
from dragonwood_tui.engine.build import COMPILED
from tests.ai.network.test_network import unshared

compiled_only = pytest.mark.skipif(not COMPILED, reason="it would take minutes")


def test_self_play_repeats_and_its_targets_share_out_one_win():
    samples, again = (self_play(shipped(), 1, 0, 3, 0.7) for _ in range(2))
    assert (samples.inputs == again.inputs).all() and (samples.targets == again.targets).all()
    assert samples.targets[:, :LEAD].sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert not samples.targets[:, :LEAD][samples.inputs[:, :LEAD] == 0].any()
    assert np.abs(samples.targets - shipped().values_of(unshared(samples.inputs)))[:, 0].mean() < 0.06


def test_the_gradient_is_the_slope_of_the_loss():
    rng, samples = np.random.default_rng(1), self_play(shipped(), 1, 0, 1, 0.7)
    learner, playing = Learner.fresh(samples.inputs, rng), samples.inputs[:, :LEAD] > 0
    start, gradient = learner.arrays["weights"].copy(), learner.gradient(samples.inputs, samples.targets)

    def loss(step):
        learner.arrays["weights"] = start + step * gradient
        values = learner.network(averaged=False).values_of(unshared(samples.inputs))
        wins = -samples.targets[:, :LEAD][playing] @ np.log(values[:, :LEAD][playing])
        leads = LEAD_WEIGHT / 2 * (((values - samples.targets)[:, LEAD:][playing] / 8) ** 2).sum()
        return (wins + leads) / len(values)

    assert (loss(0.1) - loss(-0.1)) / 0.2 == pytest.approx(gradient @ gradient, rel=0.15)


@pytest.fixture
def short_run(monkeypatch):
    monkeypatch.setattr(experiments, "_TEST_GAMES", 2)
    monkeypatch.setattr(training_run, "BATCH_GAMES", 2)


@compiled_only
def test_training_goes_on_from_its_checkpoint(cli, short_run):
    first = cli("train", "--games", 2, "--seed", 5, "--jobs", 1)
    assert first.status == 0 and "Against three tuned" in first.out
    before = training_run.TrainingRun.open(Path("training"), None)
    weights = Path("training/weights.npz").read_bytes()
    assert "Going on from 2 games" in cli("train", "--games", 6, "--jobs", 2).err
    assert [path.read_bytes() for path in Path("training/weights.npz.earlier").iterdir()] == [weights]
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


@compiled_only
def test_a_second_training_in_one_folder_is_refused(cli, short_run, monkeypatch):
    second = []
    monkeypatch.setattr(training_run.TrainingRun, "run", lambda *_: second.append(cli("train", "--games", 2)))
    assert cli("train", "--games", 2, "--jobs", 1).status == 0
    second[0].refused("another run is writing")


@compiled_only
def test_the_weights_are_where_training_says_even_if_they_were_removed(cli, short_run):
    cli("train", "--games", 2, "--jobs", 1)
    path = Path("training/weights.npz")
    weights = path.read_bytes()
    path.unlink()
    assert f"is in {path}" in cli("train", "--games", 2).out and path.read_bytes() == weights
