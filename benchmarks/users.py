"""The manual's bots: what supervising one costs in processor time, and how strong the Monte Carlo one is."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
import tomli_w

from benchmarks.machine import median_and_range, tournament, win_rate
from tests.harness.terminal import DRAGONWOOD

ROUNDS = 9
GAMES = 2000
_DOCS = Path(__file__).resolve().parents[1] / "docs"
_LOOP = str(Path(__file__).with_name("plain_loop.py"))


def first_example() -> str:
    """Return the first Python example in docs/bots.md."""
    blocks: list[str] = re.findall(r"(?s)```python\n(.*?)```", (_DOCS / "bots.md").read_text("utf-8"))
    return blocks[0]


def processor_seconds(command: list[str], folder: str) -> float:
    """Run a command, and return the processor time of it and all that it starts, start-up included.

    A process that its parent never waits for is missing from the parent's times, so those are polled.
    """
    before = os.times()
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    watchdogs: dict[int, float] = {}
    while True:
        try:
            assert process.wait(0.2) == 0
            break
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                for child in process.children():
                    if "trees.py" in " ".join(child.cmdline()):
                        watchdogs[child.pid] = sum(child.cpu_times()[:2])
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]) + sum(watchdogs.values())


def cost() -> None:
    """Print the processor time of the example bot in a supervised match, and in a plain loop."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "my_bot.py").write_text(first_example())
        Path(folder, "bench.toml").touch()
        match = f"tournament match my_bot.py eager --games {GAMES} --jobs 1 --config bench.toml"
        commands = [sys.executable, "-P", _LOOP, "my_bot.py", str(GAMES)], [*DRAGONWOOD, *match.split()]
        rounds = [[processor_seconds(command, folder) for command in commands] for _ in range(ROUNDS)]
    ratio = median_and_range(supervised / plain for plain, supervised in rounds)
    plain, supervised = (median(column) for column in zip(*rounds, strict=True))
    print(f"{GAMES:,} games of the example bot: {plain:.2f} s in a loop, {supervised:.2f} s in a match")
    print(f"ratio {ratio}")


def strength() -> None:
    """Print the Monte Carlo example's win rate against `tuned`, and its time a move."""
    path = _DOCS / "examples" / "monte_carlo.py"
    config = tomli_w.dumps({"bots": {"monte_carlo": {"class": f"{path}:MonteCarlo"}}})
    standings = tournament("match", "monte_carlo", "tuned", "--games", 400, config=config)
    clock = standings["run"]["thinking"]["monte_carlo"]
    seconds = clock["seconds"] / clock["moves"]
    print(f"Monte Carlo v tuned: {win_rate(standings, 'monte_carlo')}, {seconds:.3f} s a move")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["cost", "strength"]:
        {"cost": cost, "strength": strength}[name]()
