"""The standings file: as each release wrote it, and as it is written now."""

import re
import tomllib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rigging import FIXTURES
from tests.support.test_toml_layout import hostile_text
from tournaments.results.standings import (
    FirstFault,
    LeftOut,
    Standings,
    Thinking,
    dump_standings,
    read_standings,
)
from tournaments.tournament import save_standings


def test_format_1_opens_whole(cli):
    standings = read_standings(FIXTURES / "standings-1.toml")
    assert (standings.tournament.games, standings.faults[0].bot) == (60, "mine")
    assert "mine" in cli("tournament", "show", FIXTURES / "standings-1.toml").out


@pytest.mark.parametrize("name", ["standings-2.toml", "standings-comparison-2.toml"])
def test_format_2_opens_whole(cli, name):
    old = tomllib.loads((FIXTURES / name).read_text("utf-8"))
    assert tomllib.loads(dump_standings(read_standings(FIXTURES / name))) == old
    assert old["standings"][0]["bot"] in cli("tournament", "show", FIXTURES / name).out


def test_standings_with_too_many_entrants_are_refused(cli):
    Path("file.toml").write_text("format = 1" + "\n[[standings]]" * 65)
    cli("tournament", "show", "file.toml").refused("64 entrants")


def test_an_awkward_bot_name_survives_the_trip(cli):
    name = 'a.b "x" [/red] \\'
    Path("config.toml").write_text(f"[bots.'{name}']\nextends = 'Reckless'")
    cli("tournament", "match", name, "eager", "--games", 2, "--jobs", 1)
    Path("config.toml").unlink()
    assert name in cli("tournament", "show", "standings.toml").out
    assert name in cli("saves", "show", cli("tournament", "game", "standings.toml", 1).out.strip()).out


def test_the_file_opens_with_the_ranking_and_ends_with_the_details(cli):
    cli("tournament", "run", "--games", 4, "--jobs", 1)
    text = Path("standings.toml").read_text("utf-8")
    header, body = text.split("\n\nformat = 3\n\n")
    ranking = re.findall(r"(?m)^# +(\d) +(\w+) +([\d.]+%)", header)
    assert all(line.startswith("#") for line in header.splitlines())
    assert ranking == [
        (str(row["rank"]), row["bot"], f"{row['win_rate']:.1%}") for row in tomllib.loads(text)["standings"]
    ]
    commented = re.findall(r"(?m)^# .+\n(.+)", body)
    assert commented == ["[[standings]]", "[tournament]", "[run]", "[tournament.bots.tuned]", "[[matches]]"]
    assert not re.search(r"(?m)\[$", body) and text.count("\n") < 450


@settings(max_examples=60)
@given(st.lists(hostile_text.map(lambda text: f"x{text}"[:64]), min_size=2, max_size=2), hostile_text)
def test_no_name_or_traceback_can_change_what_the_file_says(names, traceback):
    standings = read_standings(FIXTURES / "standings-2.toml")
    first, second = standings.standings[:2]
    first.bot, second.bot = standings.tournament.entrants = standings.matches[0].bots = names
    first.head_to_head = dict.fromkeys(names, 0.5)
    standings.tournament.bots = {name: {"params": {name: [traceback, {name: names}]}} for name in names}
    standings.run.thinking = dict.fromkeys(names, Thinking())
    standings.faults = [FirstFault(names[0], 1, traceback, "", [], traceback)]
    standings.left_out = [LeftOut(names[1], traceback)]
    save_standings(Path("hostile.toml"), standings)
    assert msgspec.convert(tomllib.loads(Path("hostile.toml").read_bytes().decode()), Standings) == standings
    assert read_standings(Path("hostile.toml")) == standings
