"""The inputs of the speed benchmark: a newcomer's computer, and one that has been used for years."""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import tomli_w

from ai.factory import make_bot
from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from dragonwood_tui.play.account import Account
from dragonwood_tui.play.new_game import NewGame
from saves.record import Record
from saves.store import Store
from tests.harness.terminal import DRAGONWOOD, Pty

DOCS = Path(__file__).resolve().parents[1] / "docs"
SAVES, UNGRADED, RESULTS, BOTS, RULES = 1000, 10, 200, 490, 50  # on the large computer
_MIDDLE = 30  # moves into a game
_SCRATCH = tempfile.TemporaryDirectory()


class Computer:
    """A home folder. Its saves "done" and "open" are a finished game and one at the person's turn."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.saves = folder / "saves"
        homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
        self.environ = homes | {"DRAGONWOOD_SAVES": str(self.saves)}

    def run(self, line: str) -> None:
        """Run `dragonwood` with these words to its end."""
        command, environ = [*DRAGONWOOD, *line.split()], os.environ | self.environ
        done = subprocess.run(command, cwd=self.folder, env=environ, input="", capture_output=True, text=True)
        assert not done.returncode, done.stderr

    def open(self, line: str) -> Pty:
        """Start `dragonwood` with these words, in a terminal."""
        return Pty([*DRAGONWOOD, *line.split()], self.environ, folder=self.folder)


def fresh(*, large: bool) -> Computer:
    """Return a new copy of the small or the large computer, on which nothing has been graded or cached."""
    folder = Path(_SCRATCH.name, "in-use")
    shutil.rmtree(folder, ignore_errors=True)
    return Computer(shutil.copytree(_original(large=large), folder))


@cache
def _original(*, large: bool) -> Path:
    computer = Computer(Path(tempfile.mkdtemp(dir=_SCRATCH.name)))
    account = Account(Config(), Store(computer.saves), {"speed": "instant"})
    seats = 4 if large else 2
    with closing(account.analyst):
        for number in range(1, UNGRADED if large else 1):
            asyncio.run(play(account, f"earlier-{number}", 2, seed=number))
        asyncio.run(play(account, "done", seats, seed=100))
        asyncio.run(play(account, "open", seats, seed=101, until=_MIDDLE))
    example = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "bots.md").read_text("utf-8"))[0]
    (computer.folder / "my_bot.py").write_text(example)
    rules = [{"prefer": f"points == {n % 8} and chance > {n / 100}", "by": 0.1} for n in range(RULES)]
    bots = {"base": {"rules": rules}} | {f"bot{n}": {"extends": "base"} for n in range(BOTS * large)}
    (computer.folder / "bots.toml").write_text(tomli_w.dumps({"bots": bots}))
    computer.run(f"tournament run --players {seats} --out run.toml")
    (computer.saves / "tournaments").mkdir()
    for number in range(1, RESULTS + 1 if large else 2):
        shutil.copy(computer.folder / "run.toml", computer.saves / f"tournaments/run-{number}.toml")
    for number in range(SAVES * large):
        shutil.copy2(computer.saves / "done.toml", computer.saves / f"copy-{number}.toml")
    return computer.folder


async def play(
    account: Account, name: str, seats: int, *, seed: int, until: int | None = None, thinking: float = 0
) -> Record:
    """Play a saved game against `normal`, which also decides for the person, after `thinking` seconds.

    With `until`, it stops at the person's first turn after that many moves.
    """
    record = Record.deal(NewGame.usual(account, ["You", *["bot:normal"] * (seats - 1)]).seats, seed, 0)
    person, changed = make_bot(built_in()["normal"], seats), asyncio.Event()
    with closing(account.start(record, name)) as table:
        bots = asyncio.create_task(table.run_bots())
        table.watchers.add(lambda notice: changed.set())
        while not table.record.over:
            view = table.game.view(table.game.actor)
            if view.seat not in table.record.people:
                changed.clear()
                await changed.wait()
            elif until and len(table.record.moves) >= until and view.decision == "turn":
                break
            else:
                await asyncio.sleep(thinking)
                table.act(view.seat, table.asked, person.choose(view))
        bots.cancel()
        return table.record
