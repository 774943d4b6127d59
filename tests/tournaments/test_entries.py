"""A folder of entries."""

import json
import sys
from pathlib import Path

import pytest

from tests.rigging import FIXTURES
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings
from tournaments.entries import check_size, read_entries


def test_a_folder_plays_without_the_entries_that_do_not_load(cli):
    write_bot("class/ann.py", top="import shared")
    Path("class/shared.py").write_text("")
    Path("class/bob.py").write_text("def broken(:\n")
    for name, text in (("cy", "risk = 1"), ("di", "rsk = 1"), ("Random", '[bots.x]\nextends = "eager"')):
        Path("class", name).mkdir()
        Path("class", name, "bot.toml").write_text(text, "utf-16")
    result = cli("tournament", "run", "--entries", "class", "--bots", "tuned", "--games", 2, "--jobs", 1)
    data = standings()
    assert data["tournament"]["entrants"] == ["tuned", "ann", "cy", "Random/"] and result.status == 0
    assert [entry["bot"] for entry in data["left_out"]] == ["bob", "di"]
    assert "bob was left out: it raised SyntaxError" in cli("tournament", "show", "standings.toml").out
    for source in ("class/bob.py", "class/cy/bot.toml"):
        assert cli("tournament", "run", "--entries", "class", "--out", source).status == 2
        assert "standings" not in Path(source).read_bytes().decode("latin-1")
    cli("tournament", "run", "--entries", "nowhere").refused("nowhere")


def hand_in(files):
    for name, text in files.items():
        Path("class", name).parent.mkdir(exist_ok=True, parents=True)
        Path("class", name).write_text(text)


def run_class(cli, *flags):
    return cli(
        "tournament", "run", "--entries", "class", "--bots", "tuned", "--games", 2, "--jobs", 1, *flags
    )


def test_a_lone_toml_file_with_a_bots_keys_plays_and_data_does_not(cli):
    write_bot("class/ann.py", top="DATA = 'numbers.toml'")
    write_bot("class/lib/eve.py")
    hand_in(
        {
            "ann.toml": "risk = 1",
            "Bo.TOML": '\ufeff[bots.whoever]\r\nExtends = "cautious"\r\n',
            "numbers.toml": "risk = 0.3",
            "marks.toml": 'about = "Term 1"\n[students]\nann = 7',
            "broken-data.toml": "openings = [1, ",
            "config.toml": "[bots.teachers]\nrisk = 2",
            "old.toml": (FIXTURES / "standings-2.toml").read_text("utf-8"),
            "empty.toml": "",
            "notes.txt": "",
        }
    )
    assert run_class(cli).status == 0
    data = standings()
    assert data["tournament"]["entrants"] == ["tuned", "ann", "ann.toml", "Bo"]
    assert data["tournament"]["bots"]["ann.toml"]["risk"] == 1
    assert [entry["bot"] for entry in data["left_out"]] == ["lib"]
    assert "a bot's source" in run_class(cli, "--out", "class/ann.toml").err


@pytest.mark.parametrize(
    ("file", "text", "name", "fix"),
    [
        ("ned.js", "", "ned.js", 'Add ned.toml, with command = ["node", "ned.js"]'),
        ("Ned.java", "", "Ned.java", "Add Ned.toml, with the command"),
        ("ned.py.txt", "", "ned.py.txt", "Rename it ned.py"),
        ("ned.zip", "", "ned.zip", "Unpack it"),
        ("ned.ipynb", "", "ned.ipynb", "Export it as ned.py"),
        ("ned.toml", "rsk = 1", "ned", "'risk'"),
        ("ned.toml", "risk = 0,5", "ned", "line 1"),
        ("ned.toml", "[bots.a]\n[bots.b]", "ned", "Give each a file of its own"),
        ("ned/mine.toml", "risk = 1", "ned", "has no bot.toml"),
    ],
)
def test_whatever_looks_like_an_entry_and_is_not_seated_is_named_with_the_fix(file, text, name, fix):
    hand_in({file: text})
    entries = read_entries(Path("class"))
    (left_out,) = entries.left_out
    assert not entries.bots and left_out.bot == name and fix in left_out.reason


def test_a_program_that_a_lone_toml_file_starts_is_not_left_out(cli):
    bot = "import json, sys\nfor line in sys.stdin: print(json.dumps({'protocol': 1}), flush=True)"
    hand_in({"ned.js": bot, "ned.toml": f"command = [{json.dumps(sys.executable)}, 'ned.js']"})
    entries = read_entries(Path("class"))
    assert [bot.name for bot in entries.bots] == ["ned"] and not entries.left_out


def test_resume_keeps_its_recorded_entrants_and_extend_adds_the_new_one(cli):
    hand_in({"ann.toml": "risk = 1"})
    run_class(cli)
    before = standings()
    hand_in({"bo.toml": "risk = 2"})
    result = run_class(cli, "--resume")
    assert result.status == 0 and "bo was not in this run" in result.err and standings() == before
    run_class(cli, "--extend")
    assert standings()["tournament"]["entrants"] == ["tuned", "ann", "bo"]


def test_too_many_entries_are_refused_before_any_is_loaded(cli):
    for number in range(64):
        write_bot(f"class/bot{number}.py", top="open(__file__ + '.loaded', 'w')")
    Path("class/helpers.py").write_text("def best(view): ...")
    Path("class/late.zip").touch()
    check_size(0, Path("class"))
    cli("tournament", "run", "--entries", "class", "--bots", "tuned").refused("65 entrants", "Keep to 64")
    Path("class/rules.toml").write_text("risk = 1")
    cli("tournament", "run", "--entries", "class").refused("65 entrants")
    assert not list(Path("class").glob("*.loaded"))
