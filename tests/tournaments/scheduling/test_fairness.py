import os
import random
import subprocess
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from saves.store import Store, load
from tests.harness.coverage import coverage
from tests.harness.terminal import DRAGONWOOD
from tournaments.playing.games import seatings
from tournaments.results import statistics


def standings(path="standings.toml"):
    """Without the one table that may differ between runs."""
    data = tomllib.loads(Path(path).read_text("utf-8"))
    del data["run"]
    return data


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_seat_and_every_neighbour_comes_equally_often(seats):
    games = [seating for deal in range(6) for seating in seatings(seats, deal)]
    assert all(sorted(column) == list(range(seats)) for column in zip(*seatings(seats, 1), strict=True))
    neighbours = Counter((seating[seat - 1], seating[seat]) for seating in games for seat in range(seats))
    assert len(neighbours) == seats * (seats - 1) and len(set(neighbours.values())) == 1


def test_the_standings_file(cli):
    result = cli("tournament", "run", "--bots", "Tuned, eager,threshold", "--games", 99, "--jobs", 1)
    data = standings()
    about, rows = data["tournament"], data["standings"]
    assert (data["format"], about["games"], about["players"], about["complete"]) == (2, 300, 2, True)
    assert [(row["rank"], row["games"]) for row in rows] == [(1, 200), (2, 200), (3, 200)]
    assert rows[0]["bot"] == "tuned" and not rows[0]["too_close_to_next"] and rows[1]["too_close_to_next"]
    assert sum(row["wins"] for row in rows) == sum(about["endings"].values()) == 300
    assert all(row["win_rate_interval"][0] <= row["win_rate"] <= row["win_rate_interval"][1] for row in rows)
    first = data["matches"][0]
    assert first["bots"] == ["tuned", "eager"] and first["wins"][0] / 100 == rows[0]["head_to_head"]["eager"]
    assert "cannot be told apart" in result.out and "█" in result.out
    assert cli("tournament", "show", "standings.toml").out == result.out
    assert cli("tournament", "show", "standings.toml", "--ascii").out.isascii()
    assert not list(Path().glob("*.journal"))


def test_a_match_with_repeats_has_one_row_a_bot(cli):
    cli("tournament", "match", "eager", "tuned", "eager", "eager", "--games", 41, "--jobs", 1)
    data = standings()
    assert [(row["bot"], row["games"]) for row in data["standings"]] == [("tuned", 44), ("eager", 132)]
    assert data["matches"][0]["wins"][1] == data["standings"][0]["wins"]


def test_the_same_seed_gives_the_same_standings_at_any_jobs_and_in_either_build(cli):
    Path("config.toml").write_text('[bots.thinker]\nextends = "search"\nplayouts = 4\n')
    run = ["tournament", "run", "--bots", "normal,thinker,random,eager", "--players", "3", "--games", "6"]
    run += ["--variant", "Dragon-Spell", "--variant", "short_game"]
    cli(*run, "--jobs", 1, "--out", "one.toml")
    cli(*run, "--jobs", 1, "--seed", 2, "--out", "other.toml")
    environ = os.environ | {"DRAGONWOOD_INTERPRETED": "1"}
    subprocess.run([*DRAGONWOOD, *run, "--jobs", "3"], env=environ, check=True, capture_output=True)
    assert standings() == standings("one.toml")
    assert standings()["standings"] != standings("other.toml")["standings"]
    assert "compiled = false" in Path("standings.toml").read_text()


def test_another_entrant_leaves_the_other_games_alone(cli):
    cli(
        "tournament",
        "run",
        "--bots",
        "eager,threshold,normal",
        "--jobs",
        1,
        "--games",
        40,
        "--out",
        "few.toml",
    )
    cli("tournament", "run", "--bots", "random,eager,threshold,normal", "--jobs", 1, "--games", 40)
    assert standings()["matches"][3:] == standings("few.toml")["matches"]


def test_every_game_of_a_run_can_become_a_save(cli):
    cli("tournament", "run", "--bots", "tuned,random,eager,normal", "--players", 3, "--games", 6, "--jobs", 1)
    wins, turns = Counter(), 0
    for number in range(1, 25):
        record = load(Store.default().find(cli("tournament", "game", "standings.toml", number).out.strip()))
        turns += record.game.turns
        wins.update({record.names[seat]: 1 / len(record.game.winners()) for seat in record.game.winners()})
    assert turns == standings()["tournament"]["turns"]
    assert all(wins[row["bot"]] == pytest.approx(row["wins"]) for row in standings()["standings"])
    cli("tournament", "game", "standings.toml", 25).refused("1 to 24")


def test_intervals_cover_about_95_percent():
    assert 0.92 <= coverage("eager threshold", 40, runs=300) <= 0.985


def test_ratings_are_elo_at_two_seats_and_finite_at_the_extremes():
    rating = statistics.ratings([(["a", "b"], [76_000, 24_000])])
    assert rating["a"] - rating["b"] == pytest.approx(200.2, abs=0.1)
    rating = statistics.ratings(
        [(["a", "b"], [10**7, 0]), (["b", "c"], [10**7, 0]), (["a", "c"], [10**7, 0])]
    )
    assert 6000 > rating["a"] > rating["b"] == pytest.approx(1500) and rating["b"] > rating["c"] > -3000


def test_ratings_recover_true_strengths_at_four_seats_in_any_order():
    strength = {"a": 8, "b": 4, "c": 2, "d": 1, "e": 1}
    lineups = ["abcd", "abce", "bcde", "aaee"]
    results = [
        (list(names), [1e6 * strength[n] / sum(map(strength.get, names)) for n in names]) for names in lineups
    ]
    rating = statistics.ratings(results)
    assert [round(rating[name] - rating["e"]) for name in "abcd"] == [361, 241, 120, 0]
    random.Random(1).shuffle(results)
    assert statistics.ratings(results) == rating
