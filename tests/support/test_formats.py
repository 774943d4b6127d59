"""The config, saves and standings: as people save them, as they break, and as each release wrote them."""

import random
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import UiSettings, load_config
from dragonwood_tui.words.position import public_facts
from saves.format import dumps
from saves.profile import Profile
from saves.store import Store, load
from tests.engine.test_invariants import check_no_card_is_lost_or_doubled
from tests.rigging import FIXTURES

COMMANDS = {
    "config-1.toml": ["config", "--config"],
    "save-1.toml": ["saves", "show"],
    "standings-1.toml": ["tournament", "show"],
}


def shouted_keys(text):
    """Keys and headings in capitals, except where they are the names of bots."""
    text = re.sub(r"(?m)^(?!tuned|eager|mine|gambler)([a-z_0-9]+) =", lambda match: match[0].upper(), text)
    return re.sub(r"(?m)^\[+[a-z]+", lambda match: match[0].upper(), text)


def escaped(text):
    return re.sub(r"[^\0-~]", lambda match: f"\\u{ord(match[0]):04x}", text)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: ("\n\n" + text.replace("\n", "  \n\n").rstrip()).encode(),
        lambda text: shouted_keys(text).encode(),
        lambda text: ("# Zoë’s “café”\r\n" + escaped(text) + " # é").encode("cp1252"),
    ],
)
def test_a_resaved_file_reads_like_a_clean_one(cli, name, resave):
    path = Path(shutil.copy(FIXTURES / name, "file.toml"))
    clean = cli(*COMMANDS[name], path)
    path.write_bytes(resave(path.read_text("utf-8")))
    assert clean.status == 0 and cli(*COMMANDS[name], path) == clean


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"#" * 9_000_000, "limit of"),
        (b"a = " + b"[" * 100_000, "nests deeper"),
        (b"a" + b".a" * 200_000 + b" = 1", "nests deeper"),
        (b"format = " + b"9" * 9000, "too many digits"),
        (b"# caf\xe9\na = 'caf\xe9'", "line 2"),
        ("format = “1”".encode(), "curly quotes"),
        (b"\x1b[2J = 1", "not valid TOML"),
        (None, "is a folder"),
    ],
    ids=range(8),
)
def test_files_past_a_limit_or_not_toml(cli, name, content, cause):
    path = Path("file.toml")
    path.mkdir() if content is None else path.write_bytes(content)
    cli(*COMMANDS[name], path).refused("file.toml", cause)


def test_a_file_of_another_kind_is_named_and_a_save_is_not_overwritten(cli):
    save = Path(shutil.copy(FIXTURES / "save-1.toml", "game.toml"))
    cli("tournament", "show", save).refused("is a Dragonwood save, not a standings file")
    cli("saves", "show", FIXTURES / "standings-1.toml").refused("is a standings file, not a Dragonwood save")
    cli("tournament", "run", "--out", save).refused("a Dragonwood save")
    assert save.read_bytes() == (FIXTURES / "save-1.toml").read_bytes()


@pytest.mark.parametrize(
    "command",
    [
        ["tournament", "show", FIXTURES / "standings-1.toml"],
        ["tournament", "match", "eager", "eager", "--games", 2, "--jobs", 1],
        ["review", FIXTURES / "save-1.toml"],
    ],
)
def test_reports_follow_the_ascii_setting(cli, command):
    Path("mine.toml").write_text("[ui]\nascii = true")
    result = cli(*command, "--config", "mine.toml")
    assert result.status == 0 and result.out.isascii() and not cli(*command).out.isascii()


def mutations(text, count):
    chance, lines = random.Random(7), text.split("\n")
    values = [
        "nan",
        "-1",
        "0",
        "5",
        "1e308",
        "9" * 30,
        '""',
        '"\\u001b[2J"',
        "[]",
        "[[]]",
        "{}",
        "true",
        "1979-05-27",
        '"\\u0000"',
    ]
    for _ in range(count):
        changed = list(lines)
        for _ in range(chance.choice([1, 1, 2])):
            at, other = chance.randrange(len(changed)), chance.choice(lines)
            line, value = changed[at], chance.choice(values)
            changed[at] = chance.choice(
                [
                    "",
                    other,
                    line[: chance.randrange(len(line) + 1)],
                    re.sub(r"= .*[^\[]$", lambda _, value=value: f"= {value}", line),
                    re.sub(r"^ +.*,$", lambda _, value=value: f"{value},", line),
                    re.sub(r"\d", str(chance.randrange(10)), line, count=1),
                ]
            )
        yield "\n".join(changed)


@pytest.mark.parametrize("name", COMMANDS)
def test_fuzzed_files_give_a_clear_error_or_a_sound_result(cli, name):
    path, outcomes = Path("file.toml"), set()
    for number, text in enumerate(mutations((FIXTURES / name).read_text("utf-8"), 200)):
        path.write_text(text, "utf-8")
        result = cli(*COMMANDS[name], path)
        outcomes.add(result.status)
        assert "\x1b" not in result.out + result.err
        if result.status:
            result.refused("file.toml")
        elif name.startswith("save"):
            check_no_card_is_lost_or_doubled(load(path).game)
        elif name.startswith("standings") and number % 3 == 0:
            assert cli("tournament", "game", path, 1).status in (0, 2)
    assert outcomes == {0, 2}


def test_format_1_still_opens_whole():
    config = load_config(FIXTURES / "config-1.toml")
    assert (config.bots["gambler"].weights[4]["risk"], config.keys["quit"]) == (1.2, ["q"])
    record = load(FIXTURES / "save-1.toml")
    assert public_facts(record)["decision"] == "pass" and any(record.game.passing)
    assert record.names == ["Zoë 龍", "tuned", "eager", "expert"]
    old, new = (
        tomllib.loads(text) for text in ((FIXTURES / "save-1.toml").read_text("utf-8"), dumps(record))
    )
    assert all(old[table] == new[table] for table in ("rules", "deck", "history", "position"))
    shutil.copy(FIXTURES / "profile-1.toml", ".profile")
    profile = Profile(Store(Path())).read()
    assert (profile.settings(UiSettings()).theme, profile.players[0].record["tuned"].games) == ("light", 1)
