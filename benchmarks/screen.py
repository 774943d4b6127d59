"""The full-screen game through a real pty at 80x24: bytes, idle cost, start-up, hang-ups and kills."""

import random
import tempfile
import time
from statistics import mean, median

import psutil

from tests.harness.games import game, kills, next_keys
from tests.harness.terminal import RIGHT


def traffic(folder: str) -> None:
    """Print the bytes sent for a cursor move, while idle, and for a round of play."""
    with game(folder, "play", "--seed", "3", "--first", "1", "--speed", "fast", "--no-animation") as terminal:
        terminal.wait_for("Your turn")
        terminal.settle()
        moves = []
        for key in [RIGHT] * 5 + ["1"] + [RIGHT] * 6 + ["\x1b[B"] * 3 + ["2", "3", "\x1b"]:
            terminal.send(key)
            moves.append(terminal.settle(0.4))
        print(f"a cursor move: {mean(moves):,.0f} bytes, at most {max(moves):,}")
        process = psutil.Process(terminal.process.pid)
        before = sum(process.cpu_times()[:2])
        idle = terminal.settle(10)
        print(f"idle for 10 s: {idle} bytes, {(sum(process.cpu_times()[:2]) - before) * 10:.1f}% CPU")
        chance, rounds = random.Random(1), [0]
        while len(rounds) <= 20:
            terminal.send(next_keys(terminal.text, chance))
            rounds[-1] += terminal.settle(0.8)
            if "Your turn" in terminal.text:
                rounds.append(0)
        print(f"your turn and the bot's: {mean(rounds[:-1]):,.0f} bytes, at most {max(rounds):,}")


def first_frame(folder: str) -> float:
    """Return the seconds from starting the game until its table is drawn."""
    began = time.perf_counter()
    with game(folder, "play") as terminal:
        terminal.until(lambda: b"Strike" in terminal.output)
        return time.perf_counter() - began


def hang_up(folder: str, *, controlling: bool) -> float:
    """Return the seconds from closing the terminal until the game exits."""
    with game(folder, "play", controlling=controlling) as terminal:
        terminal.wait_for("Strike")
        terminal.hang_up()
        began = time.perf_counter()
        terminal.process.wait(10)
        return time.perf_counter() - began


def main() -> None:
    """Run every measurement, and print the results."""
    with tempfile.TemporaryDirectory() as folder:
        traffic(folder)
        print(f"first frame: {median(first_frame(folder) for _ in range(7)):.2f} s")
        with_sighup, without = hang_up(folder, controlling=True), hang_up(folder, controlling=False)
        print(f"hang-up to exit: {with_sighup:.2f} s, no SIGHUP {without:.2f} s")
        print(f"200 kills, over {kills(folder, 200):,} turns: every save opened, and none went back")


if __name__ == "__main__":
    main()
