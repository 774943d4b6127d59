"""The full-screen game through a real pty at 80x24: bytes, idle cost, start-up, hang-ups and kills."""

import random
import re
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import psutil

from benchmarks.terminal import DRAGONWOOD, ENTER, RIGHT, Terminal
from saves.store import load

_OUR_MOVE = r"Your (turn|wound|discard|pass)|Game over"


def game(folder: str, *arguments: str, controlling: bool = True) -> Terminal:
    Path(folder, "none").touch()
    environ = {"DRAGONWOOD_SAVES": folder, "COLORTERM": "truecolor"}  # the costliest colours
    command = [*DRAGONWOOD, *arguments, "--config", f"{folder}/none"]
    return Terminal(command, environ, controlling=controlling)


def next_keys(screen: str, chance: random.Random) -> str:
    if "Go back" in screen:
        return "\x1b[B\r"
    return (
        chance.choice(["r", "r", "r", *(f"{n}\r" for n in range(1, 3))]) if "Your turn" in screen else ENTER
    )


def traffic(folder: str) -> None:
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
            rounds += [0] * ("Your turn" in terminal.text)
        print(f"your turn and the bot's: {mean(rounds[:-1]):,.0f} bytes, at most {max(rounds):,}")


def first_frame(folder: str) -> float:
    began = time.perf_counter()
    with game(folder, "play") as terminal:
        terminal.until(lambda: b"Strike" in terminal.output)
        return time.perf_counter() - began


def hang_up(folder: str, controlling: bool) -> float:
    with game(folder, "play", controlling=controlling) as terminal:
        terminal.wait_for("Strike")
        terminal.hang_up()
        began = time.perf_counter()
        terminal.process.wait(10)
        return time.perf_counter() - began


def kills(folder: str, count: int) -> int:
    """Kill -9 at random moments. The save must open, with every turn that was seen, and the same dice."""
    chance, path, turns = random.Random(1), Path(folder, "victim.toml"), 0
    known: list[str] = []
    for _ in range(count):
        bots = ["--seat", "bot:reckless"] * 3
        opening = (
            ["resume", "victim"] if path.exists() else ["play", "--save", "victim", "--seat", "Ann", *bots]
        )
        with game(folder, *opening, "--speed", "instant") as terminal:
            terminal.wait_for(_OUR_MOVE)
            for _ in range(chance.randrange(3)):
                terminal.settle(0.45 * ("Your turn" not in terminal.text))
                terminal.send(next_keys(terminal.text, chance))
                terminal.settle(0.1)
            terminal.send(next_keys(terminal.text, chance))
            time.sleep(chance.uniform(0, 0.03))  # about as long as the four saves that follow a move
            terminal.process.kill()
            terminal.settle(0.02)
            seen = re.search(r"Turn (\d+)", terminal.text)
        record = load(path)  # this replays the history, and so checks every die against the seed
        assert record.moves[: len(known)] == known
        assert record.game.turns + 1 >= int(seen[1] if seen else 0)
        known = record.moves
        if record.game.over:
            turns, known = turns + record.game.turns, []
            path.unlink()
    return turns + (load(path).game.turns if path.exists() else 0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        traffic(folder)
        print(f"first frame: {median(first_frame(folder) for _ in range(7)):.2f} s")
        print(f"hang-up to exit: {hang_up(folder, True):.2f} s, no SIGHUP {hang_up(folder, False):.2f} s")
        print(f"200 kills, over {kills(folder, 200):,} turns: every save opened, and none went back")


if __name__ == "__main__":
    main()
