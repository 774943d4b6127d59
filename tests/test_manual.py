"""The manual, against the program: its examples give the output that it shows."""

import codeop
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
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.words.pages import markdown_of
from tests.rigging import ROOT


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


def examples(page):
    """List a page's commands that have their output after them. Benchmarks take too long to be among them."""
    pairs = re.findall(r"(?s)```sh\n((?:(?!```).)*)```\n\n```text\n(.*?)```", page.read_text("utf-8"))
    return [(commands, output) for commands, output in pairs if "-m benchmarks." not in commands]


def matches(shown, printed):
    """Whether some output is as the manual shows it, where a line of "..." stands for any lines."""
    lines = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines()]
    return bool(re.match("".join(lines) + r"[>\s]*\Z", printed + "\n"))


def test_output_that_differs_from_the_manuals_is_noticed():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not any(
        matches("a\n...\nd\n", printed) for printed in ("a\nb\n", "z\na\nd\n", "a\nd\ne\n", "a\nd2\n")
    )


@pytest.mark.skipif(
    sys.platform == "win32" or not COMPILED, reason="it takes a POSIX shell, and the compiled build"
)
@pytest.mark.parametrize("page", filter(examples, PAGES), ids=lambda page: page.stem)
def test_each_example_prints_what_the_page_shows(page):
    if page.stem == "learning":
        pytest.importorskip("pettingzoo")
    if page.stem == "README":  # whose reader is in the clone
        shutil.copy(ROOT / "config.toml", ".")
    for name, text in re.findall(
        r"(?si)save this as `(\w+\.\w+)`.*?```\w+\n(.*?)```", page.read_text("utf-8")
    ):
        Path(name).write_text(text, "utf-8")
    environ = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for commands, shown in examples(page):
        done = subprocess.run(["sh", "-ec", commands], env=environ, input="", capture_output=True, text=True)
        assert done.returncode == 0 and matches(shown, done.stdout), f"{commands}\n{done.stdout}{done.stderr}"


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


def test_the_manuals_python_can_be_typed_at_the_prompt():
    """There a block needs a blank line after it, which doctest does not ask for."""
    for block in blocks("pycon", *PAGES):
        for statement in re.findall(r"(?m)^>>> .*(?:\n\.\.\..*)*", block):
            typed = "\n".join(line[4:] for line in statement.splitlines())
            assert codeop.compile_command(typed), statement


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
    assert (ROOT / "docs" / "rules.md").read_text(
        "utf-8"
    ) == f"{markdown_of('rules')}\n#{markdown_of('winning')}"
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page.name, file, anchor)
