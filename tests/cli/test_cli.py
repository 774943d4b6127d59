import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from dragonwood_tui.cli.program import program
from tests.harness.terminal import DRAGONWOOD
from tests.rigging import ROOT


def commands(group=program, path=()):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


@pytest.mark.parametrize("path", commands(), ids=" ".join)
def test_every_command_has_help_with_examples(cli, path):
    result = cli(*path, "--help")
    assert result.status == 0 and f"Examples:\n    {' '.join(['dragonwood', *path])}" in result.out
    assert "..." not in result.out.partition("Commands:")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("play --seat a --seat b --seat c --seat d --seat e", "2 to 4"),
        ("play --seat a", "2 to 4"),
        ("play --seat a --seat bot:tunde", "Did you mean 'tuned'"),
        ("play --seat a --seat ' '", "1 to 64"),
        ("play --first 3", "2 seats"),
        ("play --seed -1", "--seed"),
        ("play --variant long", "short_game"),
        ("tournament run --players 5", "--players"),
        ("tournament run --bots tuned", "at least 2"),
        ("tournament run --bots tuned,Tuned", "twice"),
        ("tournament run --time-limit nan", "nan"),
        ("tournament match a b c d e", "2 to 4"),
        ("tournament tune tuned --step nan", "step"),
        ("tournament run --cluster 127.0.0.1", "missing port"),
        ("tournament show nothing.toml", "no such file"),
        ("serve --host 0.0.0.0", "--authorized-keys"),
        ("serve --authorized-keys nothing", "no such file"),
        ("plya", "play"),
    ],
)
def test_bad_usage_gets_one_line(cli, line, cause):
    cli(*shlex.split(line)).refused(cause)


@pytest.mark.parametrize(
    ("module", "line", "extra"),
    [
        ("asyncssh", "serve", "ssh"),
        ("cma", "tournament tune tuned", "tune"),
        ("distributed", "tournament run --cluster x", "cluster"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    cli(*line.split()).refused(f"the '{extra}' extra", " install ", status=1)


@pytest.mark.parametrize(
    "line", ["--help", "bots", "config", "play", "tournament match eager eager --games 2"]
)
def test_a_closed_pipe_gives_no_traceback(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*DRAGONWOOD, *line.split()],
        stdin=subprocess.DEVNULL,
        stdout=writer,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.close(writer)
    assert done.returncode == 1 and "Traceback" not in done.stderr and "Exception" not in done.stderr


def test_a_game_goes_on_where_nothing_can_be_saved(cli, monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("DRAGONWOOD_SAVES", "file/saves")
    result = cli("play", "--seed", 5, "--first", 1, typed="r\n")
    assert result.out.count("NOT SAVED") == 2
    result.refused("there is a copy in", status=1)
    assert "Turn 3" in cli("saves", "show", result.err.split()[-1]).out


def test_a_shared_flag_may_come_before_the_command_or_after_it(cli):
    for name in ("first", "second"):
        Path(f"{name}.toml").write_text(f"[bots.{name}_bot]\n")
    assert "first_bot" in cli("--config", "first.toml", "bots").out
    assert "second_bot" in cli("--config", "first.toml", "bots", "--config", "second.toml").out
    assert "_bot" not in cli("bots").out
    match = ("tournament", "match", "eager", "random", "--games", 2)
    assert cli("--ascii", *match).out.isascii() and cli(*match, "--ascii").out.isascii()


def modules_imported_by(line):
    command = [sys.executable, "-X", "importtime", *DRAGONWOOD[1:], *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, input="", check=True)
    return set(re.findall(r"(?m)^import time:.*\| +(\S+)$", done.stderr))


def test_commands_import_only_what_they_need():
    loaded = modules_imported_by("--help")
    assert "click" in loaded and not loaded & {
        "rich",
        "textual",
        "msgspec",
        "dragonwood_tui.engine.game",
        "loky",
    }
    loaded = modules_imported_by("tournament match eager eager --games 2")
    assert "tournaments.playing.runner" in loaded and not loaded & {"textual", "asyncssh", "numpy"}


def test_nothing_that_only_posix_has_is_imported_at_the_top_of_a_module():
    posix = re.compile(r"(?m)^(import|from) (termios|tty|pty|fcntl|pwd|grp|resource)\b")
    sources = [
        path
        for name in ("dragonwood_tui", "ai", "saves", "tournaments")
        for path in (ROOT / name).rglob("*.py")
        if path.name != "posix.py"
    ]
    assert len(sources) > 50 and [path for path in sources if posix.search(path.read_text("utf-8"))] == []


def test_completion_offers_bots():
    environ = {"_DRAGONWOOD_COMPLETE": "bash_complete", "COMP_WORDS": "dragonwood bots co", "COMP_CWORD": "2"}
    assert subprocess.check_output(DRAGONWOOD, env=os.environ | environ, text=True) == "plain,collector\n"
