"""Every file format has a real file in tests/fixtures, and the files of the latest formats open whole.

The files of earlier formats are tested beside the code that migrates them.
"""

import re
import shutil
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from ai.specs import resolve
from dragonwood_tui.config.cards import changes_in
from dragonwood_tui.config.kept import change_kept, read_kept
from dragonwood_tui.ssh.lobby.hosted_table import Said, notes_file
from dragonwood_tui.ssh.people import People
from saves.format import dumps
from saves.notebook import Notebook
from saves.profile import Profile
from saves.store import Store, load
from tests.rigging import FIXTURES, ROOT
from tests.ssh.lobbying import lobby_in
from tests.tournaments.runs import standings, write_config
from tests.ui.driving import in_loop
from tournaments.results.standings import dump_standings
from tournaments.store import read_standings
from tournaments.tournament import Tournament

# Each kind of file with a `format` line, by its name in docs/formats.md, and the module that writes it.
WRITERS = {
    "kept bots": "dragonwood_tui.config.kept",
    "save": "saves.format",
    "profile": "saves.profile",
    "notebook": "saves.notebook",
    "standings": "tournaments.results.standings",
    "experiment": "tournaments.experiments.common",
    "table notes": "dragonwood_tui.ssh.lobby.hosted_table",
    "leaderboard": "dragonwood_tui.ssh.lobby.leaderboard",
    "people": "dragonwood_tui.ssh.people",
}

# The config and the options with which the fixtures were written.
CONFIG = """
[cards."Orange Dragon"]
points = 9
stomp = 9

[bots.careful]
about = "Attacks only when the odds are with it."
params = { sure = 0.75, greed = 2 }
rules = [{ never = "chance < sure" }, { prefer = "dragon", by = "greed" }]
"""
OPTIONS = ["--config", "config.toml", "--jobs", "1", "--seed", "5", "--variant", "short_game"]
CHANGED_CARDS = {"Orange Dragon": {"points": 9, "stomp": 9}}
ANN, BOB, CAT, DAN = "SHA256:ann", "SHA256:bob", "SHA256:cat", "SHA256:dan"


def contents(path):
    return tomllib.loads(Path(path).read_text("utf-8"))


def copy(name, to):
    return Path(shutil.copy(FIXTURES / name, to))


def assert_is_careful(bot):
    table = bot.table()
    assert table["params"] == {"sure": 0.75, "greed": 2}
    assert table["rules"] == [{"never": "chance < sure"}, {"prefer": "dragon", "by": "greed"}]


def documented_formats():
    """Return the latest format of each kind of file, from the first table of docs/formats.md."""
    page = (ROOT / "docs" / "formats.md").read_text("utf-8")
    table = page[page.index("| File | Format |") :].split("\n\n")[0]
    rows = [line.split("|") for line in table.splitlines()[2:]]
    return {row[1].strip(): int(row[2].split(",")[0]) for row in rows}


def test_the_manual_lists_the_format_that_each_module_writes():
    written = {kind: import_module(module).FORMAT for kind, module in WRITERS.items()}
    assert documented_formats() == {"config": 1} | written
    with_a_format = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for package in ("ai", "dragonwood_tui", "saves", "tournaments")
        for path in (ROOT / package).rglob("*.py")
        if re.search(r"^FORMAT\b", path.read_text("utf-8"), re.MULTILINE)
    }
    assert with_a_format == set(WRITERS.values())


@pytest.mark.parametrize(("kind", "latest"), documented_formats().items())
def test_every_format_has_a_fixture(kind, latest):
    for version in range(1, latest + 1):
        pattern = f"{kind.replace(' ', '-')}*-{version}.toml"
        found = {contents(path).get("format") for path in FIXTURES.glob(pattern)}
        assert found == {None if kind == "config" else version}, f"Add a real {pattern} to tests/fixtures."


def test_kept_bots_2():
    path = copy("kept-bots-2.toml", "kept-bots.toml")
    careful = read_kept(path)["careful"]
    assert_is_careful(careful)
    change_kept(path, "other", careful)
    assert contents(path)["bots"]["careful"] == contents(FIXTURES / "kept-bots-2.toml")["bots"]["careful"]


def test_kept_bots_3():
    kept = read_kept(FIXTURES / "kept-bots-3.toml")
    assert kept["simple"].blank and kept["simple"].rules[0].order == ("points", "-cards")
    assert {name: bot.table() for name, bot in kept.items()} == contents(FIXTURES / "kept-bots-3.toml")[
        "bots"
    ]


@pytest.mark.parametrize("name", ["save-3.toml", "save-kept-seats-3.toml"])
def test_save_3(name):
    record = load(FIXTURES / name)
    assert (record.names, record.terms.days) == (["ann", "bob", "cat", "careful"], 7)
    assert changes_in(record.game.board.rules.deck) == CHANGED_CARDS
    assert_is_careful(record.seats[3].bot)
    now = {"format": 4, "checksum": 0}
    assert tomllib.loads(dumps(record)) | now == contents(FIXTURES / name) | now


@pytest.mark.parametrize(
    ("name", "friendly", "help"), [("save-4.toml", False, {0: "hints"}), ("save-friendly-4.toml", True, {})]
)
def test_save_4(name, friendly, help):
    record = load(FIXTURES / name)
    assert (record.terms.friendly, record.help) == (friendly, help)
    assert tomllib.loads(dumps(record)) == contents(FIXTURES / name)


def test_profile_4():
    path = copy("profile-4.toml", ".profile")
    with Profile(Store(Path())).edit() as data:
        dad, mia = data.players
        assert (round(dad.rating), dad.album["Hungry Bear"].times, dad.rivals["mia"].ahead) == (719, 2, 1)
        assert (data.playing, mia.portrait, mia.friendly, mia.daily_begun) == (
            "Mia",
            "Ranger",
            True,
            "2027-01-02",
        )
        data.playing = "Dad"
    assert contents(path) == contents(FIXTURES / "profile-4.toml") | {"playing": "Dad"}


def test_notebook_3():
    path, notebook = copy("notebook-3.toml", ".notebook-2"), Notebook(Path(), 2)
    positions = notebook.read().positions
    assert notebook.read().accuracies == [0.029] and positions[0].answer == "Gigantic Python"
    assert all(each.record().game.actor == 1 for each in positions)
    notebook.answered(positions[0], right=True)
    expected = contents(FIXTURES / "notebook-3.toml")
    del expected["positions"][0]
    assert contents(path) == expected


def test_people_2():
    path, people = copy("people-2.toml", "people.toml"), People(Path())
    people.load()
    assert [(person.name, [key.invited for key in person.keys]) for person in people] == [
        ("dad", [False]),
        ("ann", [True, True]),
    ]
    people.rename("ann", "Anna")
    expected = contents(FIXTURES / "people-2.toml")
    expected["people"][1]["name"] = "Anna"
    assert contents(path) == expected


def test_table_notes_2():
    path, file = copy("table-notes-2.toml", "table.notes"), notes_file(Path("table.toml"))
    notes = file.load()
    assert (notes.seats[0].told, notes.seats[0].waited_since) == (["turn"], 1798908519)
    assert notes.seats[1].reloads_at.bit_count() == 5
    file.write(notes)
    assert file.load() == notes and contents(path)["name"] == "bob-tim-2"


@in_loop
async def test_table_notes_1(tmp_path):
    (tmp_path / "tables").mkdir()
    copy("save-3.toml", "tables/table.toml")
    copy("table-notes-1.toml", "tables/table.notes")
    with lobby_in(tmp_path) as lobby:
        notes = lobby.tables[0].notes
    assert notes.rematch == load(FIXTURES / "save-kept-seats-3.toml").id
    assert notes.talk == [Said(BOB, "Back on Sunday. Café first!", after=9)]
    seats = [(seat.moves_seen, seat.left_to_bot, seat.missed_the_end, seat.told) for seat in notes.seats[1:3]]
    assert seats == [(4, True, True, ["ended"]), (4, False, True, ["ended"])]


@in_loop
async def test_a_server_opens_a_slow_table_with_its_kept_seats(tmp_path):
    (tmp_path / "tables").mkdir()
    copy("people-1.toml", "people.toml")
    copy("save-kept-seats-3.toml", "tables/table.toml")
    copy("table-notes-kept-seats-1.toml", "tables/table.notes")
    with lobby_in(tmp_path, calendar=lambda: 1798239228) as lobby:
        table = lobby.find("ann-bob-cat-careful-2")
        assert [table.seat_kept_for(person) for person in (ANN, BOB, CAT)] == [None, 1, 2]
        assert [seat.told for seat in table.notes.seats] == [[], ["invitation"], ["invitation"], []]
        lobby.join(table, CAT, "cat")
        assert table.seats_of(CAT) == [2] and table.record.terms.series == (1, 0, 0, 0)


def test_standings_4(cli):
    path = FIXTURES / "standings-4.toml"
    data = tomllib.loads(dump_standings(read_standings(path)))
    assert data == contents(path)
    best, tournament = data["standings"][0], data["tournament"]
    assert (best["bot"], best["bonus_rate"], best["attacks"]["mean_chance"]) == ("careful", 0.45, 0.8928)
    assert tournament["cards"] == CHANGED_CARDS
    assert "Never attack when the chance is below 75%." in tournament["differences"]["careful"]
    assert re.search(r"careful +87\.5%", cli("tournament", "show", path).out)


def run(cli, *options):
    """Run the tournament of the fixtures, with these further options."""
    write_config(CONFIG)
    result = cli("tournament", "run", "--bots", "careful,eager,threshold", *OPTIONS, *options)
    assert result.status == 0, result


@pytest.fixture
def games_taken_over(monkeypatch):
    """How many games each tournament already had when it began to play."""
    counts, play = [], Tournament.play

    def counted(tournament, *arguments, **options):
        counts.append(tournament.run.played)
        return play(tournament, *arguments, **options)

    monkeypatch.setattr(Tournament, "play", counted)
    return counts


@pytest.mark.parametrize("name", ["standings-3.toml", "standings-4.toml"])
def test_standings_extend_to_those_of_a_longer_run(cli, games_taken_over, name):
    copy(name, "standings.toml")
    run(cli, "--games", 44, "--extend")
    run(cli, "--games", 44, "--out", "whole.toml")
    assert games_taken_over == [120, 0]
    assert standings() == standings("whole.toml")
    assert standings()["tournament"]["games"] == 132


def test_journal_3_resumes_to_the_standings_of_an_uninterrupted_run(cli, games_taken_over):
    copy("journal-3.toml", "standings.toml.journal")
    run(cli, "--games", 200, "--resume")
    run(cli, "--games", 200, "--out", "whole.toml")
    assert games_taken_over == [200, 0]
    assert standings() == standings("whole.toml")


@pytest.mark.parametrize(
    ("kind", "table", "first_row"),
    [
        ("sweep", "values", {"value": 0.3, "win_rate": 0.975, "games": 40}),
        ("explain", "habits", {"habit": "skips_enhancements", "times": 4.55, "cost": 0.3014}),
        ("cards", "enhancements", {"card": "Cloak of Darkness", "gain": 0.5, "games": 20}),
    ],
)
def test_experiment_1(kind, table, first_row):
    """The product only writes these, so they are read as a user's script would read them."""
    data = contents(FIXTURES / f"experiment-{kind}-1.toml")
    assert (data["experiment"]["kind"], data["experiment"]["cards"]) == (kind, CHANGED_CARDS)
    assert first_row.items() <= data[table][0].items()
    assert_is_careful(resolve({"careful": data["experiment"]["bots"]["careful"]})["careful"])


def test_the_same_sweep_still_gives_experiment_1(cli):
    write_config(CONFIG)
    sweep = ["careful", "sure", 0.3, 0.9, "--steps", 3, "--against", "eager", "--games", 40]
    assert cli("tournament", "sweep", *sweep, *OPTIONS, "--out", "sweep.toml").status == 0
    old, new = contents(FIXTURES / "experiment-sweep-1.toml"), contents("sweep.toml")
    del old["experiment"]["version"], new["experiment"]["version"]
    for then, now in zip(old["values"], new["values"], strict=True):  # which are a little wider now
        assert now.pop("win_rate_interval") == pytest.approx(then.pop("win_rate_interval"), abs=0.025)
    assert new == old
