"""Users' bots for tests."""

import errno
import json
import subprocess
import sys
from pathlib import Path
from textwrap import indent

from tournaments.playing import seating

MATCH = ("tournament", "match", "--jobs", 1, "--games", 2, "--variant", "short_game")


def write_bot(path, choose="return view.actions()[0]", top="", more=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    body = indent(f"{more}\ndef choose(self, view):\n{indent(choose, '    ')}\n", "    ")
    Path(path).write_text(f"import os, random, sys, time\n{top}\nclass Mine:\n{body}")


def write_program(on_decide, top=""):
    """A `command` bot called "other"."""
    loop = 'for line in sys.stdin:\n    message = json.loads(line)\n    if message["type"] == "decide":\n'
    Path("other.py").write_text(f"import json, os, sys, time\n{top}\n{loop}{indent(on_decide, ' ' * 8)}\n")
    command = json.dumps([sys.executable, "-Su", "other.py"])
    Path("config.toml").write_text(f"[bots.other]\ncommand = {command}\n")


def write_bot_with_fault(fault, choose="return view.actions()[0]"):
    """A bot called "mine" that runs the code `fault` when it has eight cards in the second seat."""
    choose = f"if len(view.hand) == 8 and view.seat == 1:\n    {fault}\n{choose}"
    write_bot("mine.py", choose, top="import re\nfrom dragonwood_tui.api import *")
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n')


def refuse_launches(monkeypatch, refused):
    """Have the system refuse to start a bot's process on these tries, and return the list of every try.

    Tries count from 1, and the first only checks that the bot loads.
    """

    def popen(command, **options):
        launches.extend(word for word in command if "ai.external.child" in word)
        if len(launches) in refused:
            raise OSError(errno.EAGAIN, "Resource temporarily unavailable")
        return real(command, **options)

    launches, real = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", popen)
    monkeypatch.setattr(seating, "_most_waiting", seating._most_waiting)
    return launches
