"""The file of `--games-out`."""

import csv
import json
import re
from pathlib import Path

import pytest

from tests.tournaments.runs import standings, write_config

MATCH = ("tournament", "match", "--jobs", 1, "--variant", "short_game")


def test_the_rows_add_up_to_the_standings_and_no_name_is_a_formula(cli):
    Path("config.toml").write_text('[bots."=1+1"]\n[bots."Zoë \\"Z\\""]\nrisk = 1\n', "utf-8")
    run = (
        "tournament",
        "run",
        "--jobs",
        1,
        "--players",
        3,
        "--bots",
        '=1+1,Zoë "Z",eager,random',
        "--games",
        6,
        "--games-out",
    )
    cli(*run, "games.jsonl")
    cli(*run, "games.csv")
    rows = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    assert [(row["game"], row["deal"], row["seat"]) for row in rows] == [
        (game + 1, game // 3 + 1, seat) for game in range(24) for seat in (1, 2, 3)
    ]
    for total in standings()["standings"]:
        own = [row for row in rows if row["bot"] == total["bot"]]
        assert sum(row["win"] for row in own) == pytest.approx(total["wins"])
        assert sum(row["score"] for row in own) / len(own) == pytest.approx(total["mean_score"], abs=1e-3)
    with Path("games.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = list(csv.DictReader(file))
    assert [cell["bot"] for cell in cells] == [row["bot"].replace("=", "'=") for row in rows]
    assert not [value for cell in cells for value in cell.values() if value.startswith("=")]
    cli(*run, "games.xlsx").refused(".csv or .jsonl")


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_another_runs_file_is_refused_and_left_alone(cli, kind):
    match = (*MATCH, "tuned", "eager", "--games-out")
    cli(*match, f"own.{kind}", "--games", 2)
    cli(*match, f"other.{kind}", "--games", 2, "--seed", 2, "--out", "other.toml")
    other = Path(f"other.{kind}").read_bytes()
    cli(*match, f"other.{kind}", "--games", 4, "--extend").refused("another run")
    assert Path(f"other.{kind}").read_bytes() == other
    cli(*match, f"own.{kind}", "--games", 4, "--extend")
    cli(*match, f"fresh.{kind}", "--games", 4)
    assert Path(f"own.{kind}").read_bytes() == Path(f"fresh.{kind}").read_bytes()


def test_going_on_sets_aside_the_rows_of_a_longer_run_that_began_with_the_same_games(cli):
    match = (*MATCH, "tuned", "eager", "--games-out", "games.csv", "--games")
    cli(*match, 2)
    cli(*match, 8, "--out", "long.toml")
    rows = Path("games.csv").read_bytes()
    assert "games.csv held before is kept" in cli("tournament", "match", "--extend", "--games", 4).err
    assert rows in [path.read_bytes() for path in Path("games.csv.earlier").iterdir()]
    assert Path("games.csv").read_bytes().splitlines() == rows.splitlines()[:9]


def test_the_file_follows_a_run_whose_games_are_all_played_again_unless_it_is_another_file_now(cli):
    write_config("[bots.ann]\nrisk = 1")
    cli(*MATCH, "ann", "eager", "--games", 4, "--games-out", "games.csv")
    write_config("[bots.ann]\nrisk = -2")
    replace, path = (*MATCH, "--extend", "--replace", "ann"), Path("games.csv")
    assert "games.csv held before is kept" in cli(*replace).err
    cli(*MATCH, "ann", "eager", "--games", 4, "--games-out", "fresh.csv", "--out", "fresh.toml")
    unnumbered = [re.sub(r"(?m)^\d+,\d+,", "", each.read_text()) for each in (path, Path("fresh.csv"))]
    assert unnumbered[0] == unnumbered[1]
    path.write_text("pupil,mark\n")
    assert "left alone" in cli(*replace).err and path.read_text() == "pupil,mark\n"


@pytest.mark.parametrize("name", ["a;=1+1;b", "a; @x", 'a;"-1', ";+1"])
def test_no_name_is_a_formula_where_semicolons_part_the_cells(cli, name):
    match = (*MATCH, name, "eager", "--games-out", "games.csv")
    write_config(f"[bots.{json.dumps(name)}]")
    cli(*match, "--games", 2)
    path = Path("games.csv")
    first = path.read_text()
    path.write_text(first.replace("'", ""))  # as 1.1.0 wrote it
    assert cli(*match, "--games", 4, "--extend").status == 0 and path.read_text().startswith(first)
    cells = [cell for line in path.read_text().splitlines() for cell in line.split(";")]
    assert not [cell for cell in cells if cell.lstrip('" ').startswith(tuple("=+-@"))]


@pytest.mark.parametrize("names", [["NA", "null"], ["1.10", "007"]])
def test_the_manuals_pandas_line_keeps_every_name(cli, names):
    pandas = pytest.importorskip("pandas")
    manual = (Path(__file__).parents[3] / "docs" / "tournaments.md").read_text("utf-8")
    write_config("".join(f'[bots."{name}"]\n' for name in names))
    cli(*MATCH, *names, "--games", 2, "--games-out", "games.csv")
    games = eval(re.search(r"^games = (pandas\.read_csv.*)$", manual, re.MULTILINE)[1], {"pandas": pandas})
    assert set(games["bot"]) == set(names) and games["win"].sum() == 2
    assert games["score"].sum() == sum(2 * row["mean_score"] for row in standings()["standings"])
