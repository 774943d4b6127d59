"""What a report says of forfeits, and of small differences."""

import pytest

from tests.rigging import FIXTURES
from tests.tournaments.bots import write_bot_with_fault
from tests.tournaments.reports.test_agreement import terminal
from tournaments.reports.building import report_of
from tournaments.store import read_standings


@pytest.mark.parametrize(
    ("figures", "words"),
    [
        ((-0.0003, -0.021, 0.0204), "-0.03 points of win rate (-2.1 to +2.0)"),
        ((-0.02, -0.04, -0.000004), "-2.0 points of win rate (-4.0 to -0.0004)"),
        ((-0.0, -0.01, 0.01), " 0.0 points of win rate (-1.0 to +1.0)"),
    ],
)
def test_a_small_difference_shows_its_side_of_zero(figures, words):
    standings = read_standings(FIXTURES / "standings-comparison-2.toml")
    standings.comparison.difference, *standings.comparison.interval = figures
    assert words in report_of(standings).verdict


def test_the_ranking_shows_forfeits_and_who_gained_by_them(cli):
    write_bot_with_fault("1 / 0", "1 / 0")
    cli("tournament", "run", "--bots", "mine,random,tuned", "--games", 4, "--jobs", 1)
    lines = cli("tournament", "show", "standings.toml", "--format", "markdown").out.splitlines()
    heading, _, *rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")][:5]
    assert heading[-1] == "Forfeits"
    assert {row[1]: row[-1] for row in rows} == {"tuned": "0", "random": "0", "mine": "8"}
    assert "- Most of the wins of random came from rivals' forfeits." in lines


def test_a_narrow_terminal_drops_the_ratings_range_before_it_cuts_a_name():
    standings = read_standings(FIXTURES / "standings-1.toml")
    first = standings.standings[0]
    first.rating_interval = [1801.2, 2100.0]
    assert "1801-2100" in terminal(report_of(standings), 80)
    first.bot = "n" * 26
    assert f"1 {first.bot}    95.0%" in terminal(report_of(standings), 80)
