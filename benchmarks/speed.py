"""Tournament speed against OpenSpiel's C++ crazy_eights, as ratios within one run.

With the argument `rules`, it measures only the bots with rules.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.machine import median_and_range, seconds, tournament
from dragonwood_tui.api import built_in_bot
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.new_game import NewGame
from saves.format import dumps
from saves.record import Record
from saves.store import Store
from tests.harness.terminal import DRAGONWOOD

ROUNDS = 9
BASELINE_MOVES = 1_000_000
HUNTER = (Path(__file__).parents[1] / "docs" / "examples" / "hunter.toml").read_text("utf-8")
# The same six rules, but the first names the two facts that cost most to compute.
COSTLY_HUNTER = HUNTER.replace('"loses_game"', '"breaks >= 5 and threat < 0.5"')


def baseline() -> float:
    """Moves a second, counting the deal's chance moves, which are the cheapest and so flatter it."""
    import pyspiel

    game, chance, made = pyspiel.load_game("crazy_eights"), random.Random(1), 0
    began = time.perf_counter()
    while made < BASELINE_MOVES:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(chance.choice(state.legal_actions()))
            made += 1
    return made / (time.perf_counter() - began)


def match(bots: str, games: int, jobs: int = 1, *, interpreted: bool = False) -> tuple[float, float]:
    """Turns and games a second."""
    result = tournament("match", *bots.split(), "--games", games, "--jobs", jobs, interpreted=interpreted)
    assert result["run"]["compiled"] != interpreted, "this benchmark needs a compiled build"
    return result["tournament"]["turns"] / result["run"]["seconds"], games / result["run"]["seconds"]


def rules() -> None:
    """Print the speed of a six-rule bot against `tuned`, as a share of that of `tuned` against itself."""

    def rate(bot: str, config: str) -> float:
        run = tournament("match", bot, "tuned", "--games", 6000, "--jobs", 1, config=config)["run"]
        assert run["compiled"], "this benchmark needs a compiled build"
        return float(6000 / run["seconds"])

    rounds = [
        (rate("tuned", ""), rate("hunter", HUNTER), rate("hunter", COSTLY_HUNTER)) for _ in range(ROUNDS)
    ]
    for column, name in enumerate(("hunter", "hunter with breaks and threat"), 1):
        share = median_and_range(each[column] / each[0] for each in rounds)
        print(f"{name} v tuned: {share} of tuned v tuned")


def peak_megabytes(games: int) -> float:
    """The largest process of a run, workers included."""
    command = [*DRAGONWOOD, *f"tournament match eager threshold --games {games} --out {os.devnull}".split()]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return os.wait4(process.pid, 0)[2].ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def listing() -> float:
    """Return the median time of `saves list` on 1,000 finished games."""
    with tempfile.TemporaryDirectory() as folder:
        record = Record.deal(
            NewGame.usual(Account(Config(), Store(Path(folder))), ["bot:tuned"] * 4).seats, 1, 0
        )
        bot = built_in_bot("tuned", 4)
        while not record.game.over:
            record.play(bot.choose(record.game.view(record.game.actor)))
        for number in range(1000):
            Path(folder, f"game-{number}.toml").write_text(dumps(record))
        return median(seconds("saves", "list", saves=folder) for _ in range(ROUNDS))


def main() -> None:
    """Run every measurement, and print the results."""
    rounds = [
        (
            baseline(),
            match("eager threshold", 60_000),
            match("tuned tuned", 24_000),
            match("tuned tuned", 48_000, 2),
        )
        for _ in range(ROUNDS)
    ]
    base = median(each[0] for each in rounds)
    print(f"baseline: {base:,.0f} moves/s")
    for name, rates in (
        ("eager v threshold", [r[1] for r in rounds]),
        ("tuned v tuned", [r[2] for r in rounds]),
    ):
        ratio = median_and_range(turns / each[0] for (turns, _), each in zip(rates, rounds, strict=True))
        turns, games = median(rate[0] for rate in rates), median(rate[1] for rate in rates)
        print(f"{name}: {turns:,.0f} turns/s, {games:,.0f} games/s, ratio {ratio}")
    print(f"--jobs 2 over --jobs 1: {median_and_range(each[3][0] / each[2][0] for each in rounds)}")
    rules()
    for bots, count in (("eager threshold", 2000), ("tuned tuned", 400)):
        turns, games = match(bots, count, interpreted=True)
        print(f"interpreted {bots}: {turns:,.0f} turns/s, {games:,.0f} games/s, ratio {turns / base:.3f}")
    print(f"--help: {median(seconds('--help') for _ in range(11)):.3f} s")
    default_run = median(seconds("tournament", "run", "--out", os.devnull) for _ in range(ROUNDS))
    print(f"default round robin: {default_run:.2f} s")
    print(f"list 1,000 saves: {listing():.2f} s")
    for count in (10_000, 1_000_000):
        print(f"peak memory at {count:,} games: {peak_megabytes(count):.1f} MB")


if __name__ == "__main__":
    rules() if sys.argv[1:] == ["rules"] else main()
