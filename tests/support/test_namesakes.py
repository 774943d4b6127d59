"""A script beside a file that is named like one of our packages."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.rigging import FIXTURES

THEIRS = """from dragonwood_tui.api import Bot, new_game
NERVE = 1
class Mine(Bot):
    def nerve(self): return NERVE
"""


def run(script, name="script.py"):
    Path(name).write_text(script)
    return subprocess.run([sys.executable, name], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def _ordinary_path(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)


@pytest.mark.parametrize("first", ["import ai", "import dragonwood_tui.api"])
def test_a_script_uses_its_own_ai_py_and_ours(first):
    Path("ai.py").write_text(THEIRS)
    Path("saves.py").write_text("SLOTS = 3")
    done = run(f"""{first}
import ai, pickle
from ai import *
from dragonwood_tui.api import load_game, play_out
ai.NERVE = 2
game = load_game({str(FIXTURES / "save-1.toml")!r})
from saves import SLOTS
print(pickle.loads(pickle.dumps(Mine())).nerve(), play_out(game).over, SLOTS)""")
    assert (done.stdout, done.stderr) == ("2 True 3\n", "")


def test_the_script_may_itself_be_ai_py():
    assert run(THEIRS + "bot = Mine()\nprint(new_game().over)", "ai.py").stdout == "False\n"


@pytest.mark.parametrize(
    ("file", "advice"), [("ai.py", "both have a 'bot'"), ("ai/__init__.py", "another name")]
)
def test_one_that_cannot_share_the_name_is_told_so(file, advice):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(THEIRS + "bot = Mine()")
    assert advice in run("from ai import bot").stderr.splitlines()[-1]
