"""Games played through a real pty, some of them killed."""

import random
import re
import time
from pathlib import Path

from dragonwood_tui.play.table.typeahead import GUARD_SECONDS
from saves.store import Store, load
from tests.harness.terminal import DOWN, DRAGONWOOD, ENTER, Pty

_OUR_MOVE = r"Your (turn|wound|discard|pass)|Game over"


def game(folder: str, *arguments: str, size: tuple[int, int] = (80, 24), controlling: bool = True) -> Pty:
    """Start `dragonwood` on a pty, with an empty config and its saves in this folder."""
    Path(folder, "none").touch()
    environ = {"DRAGONWOOD_SAVES": folder}
    command = [*DRAGONWOOD, *arguments, "--config", f"{folder}/none"]
    return Pty(command, environ, size, controlling=controlling)


def next_keys(screen: str, chance: random.Random) -> str:
    """Choose keys that make some move on this screen."""
    if "Go back" in screen:
        return DOWN + ENTER
    return (
        chance.choice(["r", "r", "r", *(f"{n}\r" for n in range(1, 3))]) if "Your turn" in screen else ENTER
    )


def kills(folder: str, count: int) -> int:
    """Kill a game this many times at random moments, and return the number of turns played.

    After each kill the save must open, with every turn that was seen and the same dice.
    """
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
                if "Your turn" not in terminal.text:  # Enter is ignored for a moment at any other prompt
                    terminal.settle(GUARD_SECONDS + 0.05)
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
            Store(Path(folder)).delete(path)
    return turns + (load(path).game.turns if path.exists() else 0)
