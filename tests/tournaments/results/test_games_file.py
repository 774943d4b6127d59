"""The file of `--games-out`."""

import csv
import json
from pathlib import Path

import pytest

from tests.tournaments.runs import standings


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
