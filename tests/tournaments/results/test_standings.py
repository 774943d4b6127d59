"""The standings file: as each release wrote it, and as it is written now."""

import tomllib
from pathlib import Path

import pytest

from tests.rigging import FIXTURES
from tournaments.results.standings import dump_standings, read_standings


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
