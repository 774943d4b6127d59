"""From tallies to standings."""

import numpy as np
import pytest

from dragonwood_tui.config.settings import Config
from tests.harness import verdicts
from tests.tournaments.runs import standings
from tournaments import planning
from tournaments.tournament import Tournament


def test_a_match_with_repeats_has_one_row_a_bot(cli):
    cli("tournament", "match", "eager", "tuned", "eager", "eager", "--games", 41, "--jobs", 1)
    data = standings()
    assert [(row["bot"], row["games"]) for row in data["standings"]] == [("tuned", 44), ("eager", 132)]
    assert data["matches"][0]["wins"][1] == data["standings"][0]["wins"]


def test_a_sampled_run_ranks_by_rating_and_shows_the_win_rate_to_expect(cli):
    printed = cli("tournament", "run", "--lineups", 6, "--seed", 3, "--jobs", 1).out
    first, second, *_ = rows = standings()["standings"]
    assert (first["bot"], second["bot"]) == ("tuned", "collector") and first["win_rate"] < second["win_rate"]
    expected = [row["expected_win_rate"] for row in rows]
    assert expected == sorted(expected, reverse=True) and sum(expected) == pytest.approx(3, abs=1e-4)
    assert "collector wins" not in printed and f"{expected[0]:.1%}" in printed and "Expected" in printed


def test_groups_that_never_meet_have_no_winner(cli):
    printed = cli(
        "tournament", "run", "--bots", "tuned,eager,random,threshold", "--lineups", 2, "--games", 40
    ).out
    assert "There is no winner, since" in printed


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_in_a_round_robin_the_ratings_give_the_order_of_the_win_rates(seats):
    rng = np.random.default_rng(seats)
    for _ in range(10):
        rows = verdicts.finished(verdicts.Field(6, seats, rng), 12).standings
        assert [row.wins for row in rows] == sorted((row.wins for row in rows), reverse=True)
        assert all(row.expected_win_rate is None for row in rows)


@pytest.mark.parametrize(
    ("how", "bots", "games", "lineups"),
    [
        (verdicts.finished, 6, 20_000, 6),
        (verdicts.stopped, 4, 2000, 0),
        (verdicts.joined, 4, 2000, 0),
        (verdicts.extended, 2, 200, 0),
    ],
)
def test_by_more_than_luck_is_seldom_wrong_and_the_intervals_hold(how, bots, games, lineups):
    """`benchmarks.honesty verdicts` has more kinds of run, and more of each."""
    wrong, held = verdicts.error_rates(how, bots, 2, games, lineups, runs=150)
    assert wrong <= 0.05 and held > 0.93


def test_a_stopped_run_has_let_no_line_up_get_far_ahead():
    config = planning.with_options(Config(), players=3, games=10**6, variants=["short_game"])
    schedule = planning.round_robin(
        config, planning.entrants(config, ["tuned", "eager", "random", "easy"]).bots
    )
    tournament = Tournament(schedule, None)
    tournament.play(1, progress=lambda games: tournament.run.played > 1000 and tournament.stop())
    games = [match.games for match in tournament.standings.matches]
    assert min(games) >= 198 and max(games) - min(games) <= 99
    deals = [0] * 4
    for index, part in schedule.rounds([0] * 4):
        assert part.start == deals[index] and part.stop <= min(deals) + max(33, min(deals) // 8)
        deals[index] = part.stop
    assert deals == [schedule.deals] * 4


def test_at_four_seats_the_head_to_head_counts_only_wins(cli):
    printed = cli(
        "tournament", "match", "tuned", "collector", "eager", "random", "--games", 40, "--jobs", 1
    ).out
    first, second, *_ = standings()["standings"]
    share = first["wins"] / (first["wins"] + second["wins"])
    assert first["head_to_head"][second["bot"]] == pytest.approx(share, abs=1e-4)
    assert first["finished_ahead"][second["bot"]] != pytest.approx(share, abs=1e-4)
    assert ["1", first["bot"], "-", f"{100 * share:.0f}"] in [
        line.split()[:4] for line in printed.splitlines()
    ]
