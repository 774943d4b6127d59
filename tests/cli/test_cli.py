import doctest
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from dragonwood_tui import api
from dragonwood_tui.cli.program import program
from dragonwood_tui.words.pages import rules_text, strategy_text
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


def modules_imported_by(line):
    command = [sys.executable, "-X", "importtime", *DRAGONWOOD[1:], *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, input="", check=True)
    return set(re.findall(r"(?m)^import time:.*\| +(\S+)$", done.stderr))


def test_commands_import_only_what_they_need():
    loaded = modules_imported_by("--help")
    assert "click" in loaded and not loaded & {"rich", "textual", "msgspec", "dragonwood_tui.engine", "loky"}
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


def blocks(language, *pages):
    return [
        block
        for page in pages
        for block in re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))
    ]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_manuals_first_strategy_gets_the_standings_that_the_readme_shows(cli):
    readme = ROOT / "README.md"
    [command] = [block for block in blocks("sh", readme) if block.startswith("dragonwood ")]
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    assert blocks("toml", readme) == [Path("docs/examples/hunter.toml").read_text("utf-8")]
    printed = cli(*shlex.split(command)[1:], "--jobs", 1).out
    start, end = blocks("text", readme)[0].split("...\n")
    assert printed.startswith(start) and printed.endswith(end)


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_manual_for_contributors_names_only_files_that_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]*)`", (ROOT / page).read_text("utf-8"))
    missing = [path for path in paths if not (ROOT / path).exists()]
    assert (
        len(paths) > 15 and [path for path in missing if not (ROOT / "dragonwood_tui" / path).exists()] == []
    )


def test_the_manuals_bot_plays_a_tournament(cli):
    page = ROOT / "docs" / "bots.md"
    Path("my_bot.py").write_text(blocks("python", page)[0])
    Path("config.toml").write_text("\n".join(blocks("toml", page)))
    result = cli("tournament", "match", "mine", "random", "--games", 20, "--jobs", 1)
    assert re.search(r"1 mine", result.out) and "forfeit" not in result.out


def test_the_manuals_protocol_program_plays_a_tournament(cli):
    page = ROOT / "docs" / "bots.md"
    Path("bot.py").write_text((ROOT / "docs" / "examples" / "bot.py").read_text())
    Path("config.toml").write_text(blocks("toml", page)[-1].replace('"python3"', f"'{sys.executable}'"))
    result = cli("tournament", "match", "other", "random", "--games", 20, "--jobs", 1, "--time-limit", 60)
    assert "1 other" in result.out and "forfeit" not in result.out


def test_the_manuals_python_gives_what_it_shows():
    page = ROOT / "docs" / "python.md"
    assert doctest.testfile(str(page), module_relative=False, globs={"__name__": "__main__"}).failed == 0


def test_the_manuals_monte_carlo_bot_overrules_tuned_now_and_then():
    names = {}
    exec((ROOT / "docs" / "examples" / "monte_carlo.py").read_text(), names)
    names["random"] = random.Random(1)
    game, tuned, overruled = api.new_game(2, seed=1), api.built_in_bot("tuned"), []
    while not game.over:
        view = game.view(game.actor)
        move = (names["MonteCarlo"](50) if game.turns > 60 else tuned).choose(view)
        overruled.append(move != tuned.choose(view))
        game.play(move)
    assert 0 < sum(overruled) < len(overruled) / 4


def test_the_manuals_commands_parse():
    lines = [
        line
        for block in blocks("sh", *PAGES)
        for line in block.splitlines()
        if line.startswith("dragonwood ")
    ]
    assert len(lines) > 20
    for line in lines:
        command, words = program, shlex.split(re.split(r" [>|#]", line)[0])[1:]
        while isinstance(command, click.Group) and words and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        assert not (isinstance(command, click.Group) and words), line
        command.make_context("dragonwood", words).close()


def test_the_manual_names_the_whole_api_has_the_apps_rules_and_no_dead_link():
    assert [
        name for name in api.__all__ if f"`{name}" not in (ROOT / "docs" / "python.md").read_text("utf-8")
    ] == []
    assert (ROOT / "docs" / "rules.md").read_text("utf-8") == f"{rules_text()}\n#{strategy_text()}"
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, file, anchor)
