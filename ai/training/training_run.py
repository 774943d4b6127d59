"""A training run: workers play, one learner trains on their games, and a folder keeps its progress."""

import io
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol
from zipfile import BadZipFile

import numpy as np

from ai.network.model import Array, Network
from ai.training.learner import Learner
from ai.training.selfplay import TrainingSamples, opening_inputs, self_play
from dragonwood_tui.support.errors import BadInput
from dragonwood_tui.support.files.writing import write_atomically

CHECKPOINT = "checkpoint.npz"
WEIGHTS = "weights.npz"
CHECKPOINT_SECONDS = 30
BATCH_GAMES = 40  # played in step, with one set of weights
MINIBATCH_SIZE = 512  # positions
REUSE = 2  # how often a position is trained on, on average
REPLAY_SIZE = 150_000  # the positions that a step draws from, so that it mixes many games
LEARNING_RATE = 1e-3  # it holds for the first quarter of the run, and then falls steadily
FIRST_TRACE, LAST_TRACE = 0.8, 0.5  # TD's lambda: a better network can lean more on its own estimates


class SelfPlayPool(Protocol):
    """What training needs of a pool of workers."""

    depth: int  # tasks to keep queued for each worker

    def count(self) -> int:
        """Return the number of workers."""

    def submit(self, function: Callable[..., TrainingSamples], *args: Any) -> Future[TrainingSamples]:
        """Start a call in a worker."""

    def result(self, future: Future[TrainingSamples]) -> TrainingSamples:
        """Wait for a call, and return its result."""


class TrainingRun:
    """A network in training, with its folder, its seed and the number of games played so far."""

    def __init__(self, folder: Path, learner: Learner, seed: int, played: int) -> None:
        self.folder = folder
        self.learner = learner
        self.seed = seed
        self.played = played
        # The replay buffer, and how many samples have been written to it.
        self._inputs = np.zeros((REPLAY_SIZE, learner.sizes[0]), np.int8)
        self._targets = np.zeros((REPLAY_SIZE, learner.sizes[-1]), np.float32)
        self._seen = 0

    @classmethod
    def open(cls, folder: Path, seed: int | None) -> "TrainingRun":
        """Resume the run in this folder from its checkpoint, or start a new one."""
        path = folder / CHECKPOINT
        fresh = Learner.fresh(opening_inputs(seed or 0), np.random.default_rng(seed or 0))
        if not path.exists():
            if (folder / WEIGHTS).exists():
                raise BadInput(
                    f"{folder / WEIGHTS} is there already, with no checkpoint. Name another folder."
                )
            return cls(folder, fresh, seed or 0, 0)
        try:
            with np.load(path) as saved:
                arrays: dict[str, Array] = {name: saved[name] for name in fresh.arrays}
                begun, played = int(saved["seed"]), int(saved["played"])
        except (BadZipFile, EOFError, KeyError, TypeError, ValueError) as error:
            raise BadInput(f"{path} is not a training checkpoint. Name another folder.") from error
        if any(arrays[name].shape != each.shape for name, each in fresh.arrays.items()):
            raise BadInput(f"{path} is of a network with other inputs or layers. Name another folder.")
        if seed not in (None, begun):
            raise BadInput(f"{path} was begun with --seed {begun}. Leave --seed out, or name another folder.")
        return cls(folder, Learner(arrays), begun, played)

    def network(self) -> Network:
        """Return the network to keep: the running average of the learner's weights."""
        return self.learner.network(averaged=True)

    def save(self) -> None:
        """Write the checkpoint and the network's weights, each atomically."""
        checkpoint, weights = io.BytesIO(), io.BytesIO()
        np.savez(checkpoint, allow_pickle=False, seed=self.seed, played=self.played, **self.learner.arrays)
        write_atomically(self.folder / CHECKPOINT, checkpoint.getvalue())
        self.network().write(weights)
        write_atomically(self.folder / WEIGHTS, weights.getvalue())

    def run(self, games: int, workers: SelfPlayPool, report: Callable[[int], object]) -> None:
        """Train until this many games are played in all, calling `report` with each batch's size.

        It saves every `CHECKPOINT_SECONDS`, and when it stops for any reason.
        """
        waiting: deque[tuple[int, Future[TrainingSamples]]] = deque()
        dealt, due = self.played, time.monotonic() + CHECKPOINT_SECONDS
        try:
            while self.played < games:
                while len(waiting) < workers.count() * workers.depth and dealt < games:
                    size = min(BATCH_GAMES, games - dealt)
                    trace = FIRST_TRACE + (LAST_TRACE - FIRST_TRACE) * min(1.0, 2 * dealt / games)
                    player = self.learner.network(averaged=False)
                    waiting.append((size, workers.submit(self_play, player, self.seed, dealt, size, trace)))
                    dealt += size
                size, batch = waiting.popleft()
                rate = LEARNING_RATE * min(1.0, 0.02 + 4 / 3 * (1 - self.played / games))
                self._train_on(workers.result(batch), rate)
                self.played += size
                report(size)
                if time.monotonic() > due:
                    self.save()
                    due = time.monotonic() + CHECKPOINT_SECONDS
        finally:
            self.save()

    def _train_on(self, new: TrainingSamples, rate: float) -> None:
        """Add new samples to the replay buffer, and take gradient steps on random draws from it."""
        places = (self._seen + np.arange(len(new.inputs))) % REPLAY_SIZE
        self._inputs[places], self._targets[places] = new.inputs, new.targets
        self._seen += len(places)
        rng = np.random.default_rng([self.seed, self.played])
        for _ in range(max(1, REUSE * len(places) // MINIBATCH_SIZE)):
            chosen = rng.integers(min(self._seen, REPLAY_SIZE), size=MINIBATCH_SIZE)
            self.learner.step(self._inputs[chosen], self._targets[chosen], rate)
