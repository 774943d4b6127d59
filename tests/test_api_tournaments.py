"""`run_tournament` with bots that were just made, from a script, a notebook and the standard tools."""

import csv
import importlib
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from dragonwood_tui.api import Bot, Reload, built_in_bot, run_tournament
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import write_config

QUICKLY = {"games": 4, "variants": "short_game", "jobs": 1}
NOTEBOOK = """
from functools import cache
from random import choice
from dragonwood_tui.api import Bot, run_tournament

@cache
def halved(number):
    return 0 if number < 2 else 1 + halved(number - 2)

class Drifter(Bot):
    def __init__(self, share=1):
        self.share = share
    def choose(self, view):
        return choice(view.actions()[: 1 + self.share * halved(len(view.actions()))])

bots = {"drifter": Drifter, "idle": {"class": Drifter, "params": {"share": 0}}, "bold": {"risk": 1}}
pooled = run_tournament(bots, games=4, variants="short_game", jobs=2)
choice("to move the generator on")
alone = run_tournament(bots, games=4, variants="short_game", jobs=1)
assert "faults" not in pooled and pooled["standings"] == alone["standings"], pooled
print(pooled["run"]["jobs"], *[row["bot"] for row in pooled["standings"]])
"""


class Idle(Bot):
    def choose(self, view):
        return Reload() if view.decision == "turn" else view.actions()[0]


Idle.__module__ = "__main__"  # as in a script, so that its process need not import these tests


def test_a_table_plays_as_it_would_from_a_config_and_may_extend_another():
    write_config("[bots.base]\nwound = 2\n[bots.bold]\nextends = 'base'\nrisk = 1.5\nseats.2.card = 0.5")
    from_config = run_tournament(["bold", "eager"], **QUICKLY)
    write_config("[bots.base]\nwound = 2")
    table = {"extends": "base", "risk": np.float32(1.5), "seats": {2: {"card": 0.5}}}
    assert (
        run_tournament({"bold": table, "eager": "eager"}, **QUICKLY)["standings"] == from_config["standings"]
    )
    heirs = run_tournament({"b": {"extends": "a", "rules": ({"never": "true"},)}, "a": "tuned"}, **QUICKLY)
    assert [(row["bot"], row["wins"]) for row in heirs["standings"]] == [("a", 4), ("b", 0)]


def test_a_list_takes_classes_and_built_in_bots_and_a_table_takes_a_file(monkeypatch):
    result = run_tournament([Idle, built_in_bot("eager")], **QUICKLY)
    assert [(row["bot"], row["wins"]) for row in result["standings"]] == [("eager", 4), ("Idle", 0)]
    write_bot("mine.py")
    monkeypatch.syspath_prepend(".")
    imported = importlib.import_module("mine").Mine
    result = run_tournament({"a": {"class": "mine.py:Mine"}, "b": imported}, **QUICKLY)
    del sys.modules["mine"]
    assert "faults" not in result and [row["wins"] for row in result["standings"]] == [2, 2]


def test_games_out_needs_no_standings_file():
    run_tournament("tuned,eager", games_out="games.csv", **QUICKLY)
    assert [path.name for path in Path().iterdir()] == ["games.csv"]
    assert len(list(csv.DictReader(Path("games.csv").read_text().splitlines()))) == 8


def holding_a_lock():
    class Locked(Idle):
        lock = threading.Lock()

    return Locked


@pytest.mark.parametrize(
    ("bots", "reason"),
    [
        ([Idle(), "eager"], "Give the class"),
        ([Bot, "eager"], "no choose"),
        ([{"risk": 1}, "eager"], "needs a name"),
        ([3, "eager"], "is no bot"),
        ([holding_a_lock(), "eager"], "cannot be sent"),
        (["eager", "tuned", "eager"], "entered twice"),
        ([built_in_bot("tuned"), built_in_bot("tuned", risk=2)], "entered twice"),
        ({"a": {"rsik": 1}, "b": "eager"}, "Did you mean 'risk'"),
        ({"a": {"risk": {1}}, "b": "eager"}, "only numbers"),
        ({"a,b": "tuned", "b": "eager"}, "no comma"),
        ({"a": {"class": Idle, "params": {"x": 1}}, "b": "eager"}, "params"),
    ],
)
def test_a_mistaken_bot_is_refused_with_the_reason(bots, reason):
    with pytest.raises(ValueError, match=reason):
        run_tournament(bots, **QUICKLY)


def test_a_notebooks_classes_play_in_a_real_kernel():
    manager = pytest.importorskip("jupyter_client.manager")
    kernel, client = manager.start_new_kernel()
    printed = []
    try:
        reply = client.execute_interactive(
            NOTEBOOK, output_hook=lambda message: printed.append(message["content"])
        )
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "ok", reply["content"]
    assert "".join(each.get("text", "") for each in printed) == "2 bold drifter idle\n"


@pytest.mark.parametrize("tool", ["doctest", "timeit"])
def test_it_has_workers_under_the_standard_tools(tool):
    lines = (
        "from dragonwood_tui.api import run_tournament",
        "assert run_tournament('tuned,eager', games=4, jobs=2)['run']['jobs'] == 2",
    )
    Path("example.txt").write_text("".join(f">>> {line}\n" for line in lines))
    arguments = ["example.txt"] if tool == "doctest" else ["-n1", "-r1", *lines]
    subprocess.run([sys.executable, "-m", tool, *arguments], check=True, capture_output=True)
