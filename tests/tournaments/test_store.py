"""The standings file: as each release wrote it, and as it is written now."""

import re
import tomllib
from pathlib import Path

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from ai import specs
from dragonwood_tui.config.settings import load_config
from tests.rigging import FIXTURES
from tests.support.test_toml_layout import hostile_text
from tournaments import store
from tournaments.playing.tally import Thinking
from tournaments.results.standings import (
    FirstFault,
    LeftOut,
    Settings,
    Standings,
)
from tournaments.scheduling.schedule import Conditions, Schedule
from tournaments.store import read_standings, standings_text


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
    header, body = text.split("\n\nformat = 4\n\n")
    ranking = re.findall(r"(?m)^# +(\d) +(\w+) +([\d.]+%)", header)
    assert all(line.startswith("#") for line in header.splitlines())
    assert ranking == [
        (str(row["rank"]), row["bot"], f"{row['win_rate']:.1%}") for row in tomllib.loads(text)["standings"]
    ]
    commented = re.findall(r"(?m)^# .+\n(.+)", body)
    assert commented == ["[[standings]]", "[tournament]", "[run]", "[tournament.bots.tuned]", "[[matches]]"]
    assert not re.search(r"(?m)\[$", body) and text.count("\n") < 320


@settings(max_examples=60)
@given(st.lists(hostile_text.map(lambda text: f"x{text}"[:64]), min_size=2, max_size=2), hostile_text)
def test_no_name_or_traceback_can_change_what_the_file_says(names, traceback):
    standings = read_standings(FIXTURES / "standings-2.toml")
    first, second = standings.standings[:2]
    first.bot, second.bot = standings.tournament.entrants = standings.matches[0].bots = names
    standings.tournament.contenders = names
    first.head_to_head = dict.fromkeys(names, 0.5)
    standings.tournament.bots = {name: {"params": {name: [traceback, {name: names}]}} for name in names}
    standings.run.thinking = dict.fromkeys(names, Thinking())
    standings.faults = [FirstFault(names[0], 1, traceback, "", [], traceback)]
    standings.left_out = [LeftOut(names[1], traceback)]
    Path("hostile.toml").write_bytes(standings_text(standings).encode())
    assert msgspec.convert(tomllib.loads(Path("hostile.toml").read_bytes().decode()), Standings) == standings
    assert read_standings(Path("hostile.toml")) == standings


def test_a_bot_is_written_as_what_it_changes_and_reads_back_exactly(cli):
    Path("config.toml").write_text(
        '[bots.wary]\nextends = "cautious"\nrisk = 2\nrules = [{ never = "dragon" }]\nseats.4 = { wound = 1 }'
    )
    bots = [*specs.built_in().values(), load_config().bot("wary")]
    recorded = Settings.of(Schedule(tuple(bots), Conditions(2, 1), 2))
    assert list(recorded.schedule().entrants) == bots
    assert recorded.bots["wary"].keys() == {"extends", "rules", "risk", "catch_up", "seats"}
    # Other built-in bots may change in a later release.
    assert {table["extends"] for table in recorded.bots.values()} <= {"tuned", "blank", *specs.YARDSTICKS}


def test_a_list_of_runs_reads_only_the_opening_of_each(cli, monkeypatch):
    cli("tournament", "match", "tuned", "random", "--games", 20)
    opening = ("tuned wins, by more than luck.", "2 bots, 20 games, 2 seats, seed 1")
    path = Path("standings.toml")
    with monkeypatch.context() as patch:
        patch.delattr(store, "read_standings")
        assert store.read_opening(path) == opening
    path.write_text(re.sub(r"(?m)^#.*\n", "", path.read_text()))
    assert store.read_opening(path) == opening
