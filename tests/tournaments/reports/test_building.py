"""What a report says of forfeits, and of small differences."""

from pathlib import Path

import pytest

from tests.rigging import FIXTURES
from tests.tournaments.bots import write_bot_with_fault
from tests.tournaments.reports.test_agreement import terminal
from tests.tournaments.runs import standings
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


def test_a_report_names_its_config_and_marks_a_redefined_bot(cli):
    match = ("tournament", "match", "tuned", "cautious", "tuned:wound=1", "--games", 3)
    assert "config" not in (usual := cli(*match).out) and "*" not in usual
    Path("teacher").mkdir()
    Path("teacher/mine.toml").write_text("[bots.tuned]\nrisk = 3")
    config = ("--config", "teacher/mine.toml")
    for printed in (cli(*match, *config).out, cli("tournament", "show", "standings.toml").out):
        assert f"with {Path(config[1])}" in printed and "cautious*" not in printed
        assert (
            "tuned*" in printed and "tuned:wound=1*" in printed and "Extends tuned, with risk 3." in printed
        )
    page = cli("tournament", "show", "standings.toml", "--format", "html").out
    assert "with mine.toml" in page and "tuned is redefined" in page and "teacher" not in page
    swept = cli("tournament", "sweep", "tuned", "wound", 0, 1, "--steps", 2, "--games", 2, *config).out
    assert "mine.toml" in swept and "tuned is redefined" in swept
    checked = cli("tournament", "check", "tuned", "eager", *config).out
    assert "mine.toml" in checked and "tuned is redefined" in checked and "eager is redefined" not in checked


@pytest.mark.parametrize("form", ["text", "html", "markdown"])
def test_several_runs_are_shown_side_by_side(cli, form):
    cli("tournament", "match", "tuned", "eager", "--games", 10, "--out", "two.toml")
    cli("tournament", "match", "eager", "random", "random", "--games", 9, "--out", "three.toml")
    shown = cli("tournament", "show", "two.toml", "three.toml", "--format", form).out.replace("`", "")
    rates = [f"{row['win_rate']:.1%} ({row['rank']})" for row in standings("two.toml")["standings"]]
    assert "The leader changes: tuned in two.toml; eager in three.toml." in shown
    assert all(rate in shown for rate in rates) and "3 seats" in shown
