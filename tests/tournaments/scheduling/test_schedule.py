"""Line-ups, seats and deals."""

from collections import Counter
from pathlib import Path

import pytest

from tests.tournaments.runs import standings
from tournaments.playing.referee import seatings


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_seat_and_every_neighbour_comes_equally_often(seats):
    games = [seating for deal in range(6) for seating in seatings(seats, deal)]
    assert all(sorted(column) == list(range(seats)) for column in zip(*seatings(seats, 1), strict=True))
    neighbours = Counter((seating[seat - 1], seating[seat]) for seating in games for seat in range(seats))
    assert len(neighbours) == seats * (seats - 1) and len(set(neighbours.values())) == 1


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


def test_absurd_schedules_are_refused_with_their_size(cli):
    cli("tournament", "run", "--games", 10**12).refused("15,000,000,000,000 games", "15 line-ups")
    Path("config.toml").write_text("".join(f"[bots.b{n}]\n" for n in range(60)))
    cli("tournament", "run", "--players", 4, "--bots", ",".join(f"b{n}" for n in range(60))).refused(
        "487,635 line-ups"
    )


def test_lineups_make_a_large_field_affordable(cli):
    bots = ",".join(f"tuned:risk={number / 10}" for number in range(30))
    run = ["tournament", "run", "--bots", bots, "--players", 4, "--games", 4, "--jobs", 1]
    cli(*run).refused("27,405 line-ups", "--lineups")
    cli(*run, "--lineups", 7).refused("at least 8")
    assert cli(*run, "--lineups", 8).status == 0  # in which most of the field never meet
    assert Counter(row["games"] for row in standings()["standings"]) == {4: 28, 8: 2}
    assert cli("tournament", "game", "standings.toml", 32).status == 0
