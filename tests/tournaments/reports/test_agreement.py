"""The five outputs lay out one report, so they say the same."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console

from ai import specs
from dragonwood_tui.config.settings import Config
from tests.rigging import FIXTURES
from tests.tournaments.reports.test_publish import Page
from tournaments import planning
from tournaments.reports import building
from tournaments.reports.building import report_of
from tournaments.reports.model import COUNT, TEXT, Column, Report, Row, Section, Table
from tournaments.reports.publishing import as_html, as_markdown
from tournaments.reports.terminal import Chart, for_terminal, summary_lines
from tournaments.results.standings import LeftOut
from tournaments.resuming import go_on
from tournaments.store import read_standings
from tournaments.tournament import Tournament


def drawn(renderable, width):
    console = Console(file=io.StringIO(), width=width)
    console.print(renderable)
    return console.file.getvalue()


def terminal(report, width=200):
    return drawn(for_terminal(report), width)


def ranking_lines(standings):
    return summary_lines(report_of(standings))


def full_screen(report):
    """The chart. tests/ui/tui/test_lab_screens.py checks the verdict and the faults around it."""
    return drawn(Chart(report.main, brief=True), 107)


def narrow(report):
    return " ".join(drawn(for_terminal(report, everything=True), 36).split())


def markdown(report):
    return Page(MarkdownIt("gfm-like").render(as_markdown(report))).text


def html(report):
    return Page(as_html(report)).text


WHOLE = [terminal, narrow, markdown, html]


def played(schedule, *, stop=False):
    tournament = Tournament(schedule, Path("run.toml"))
    tournament.play(1, None, lambda games: stop and tournament.stop())
    return tournament.standings


def round_robin(names, games, **how):
    config = planning.with_options(Config(), games=games)
    return played(planning.round_robin(config, [config.bot(name) for name in names]), **how)


def comparison(new, old, **limits):
    return played(planning.comparison(Config(), Config().bot(new), Config().bot(old), **limits))


def with_faults():
    standings = read_standings(FIXTURES / "standings-1.toml")
    standings.left_out = [LeftOut("ann", "it raised SyntaxError")]
    return standings


RUNS = {
    "tuned wins, by more than luck.": lambda: round_robin(["random", "eager", "tuned"], 20),
    "are too close to call.": lambda: round_robin(["eager", "threshold"], 4),
    "tuned played itself, so there is no winner.": lambda: round_robin(["tuned", "tuned"], 4),
    "leads so far": lambda: round_robin(["tuned", "eager", "random"], 4, stop=True),
    "eager is worse than tuned: -": lambda: comparison("eager", "tuned"),
    "Undecided after 4 games": lambda: comparison("eager", "threshold", most_games=4),
    "tuned wins": with_faults,
}


def in_order(text, pieces):
    for piece in pieces:
        _, found, text = text.partition(piece)
        if not found:
            return False
    return True


@pytest.mark.parametrize("verdict", RUNS)
def test_every_output_gives_the_same_verdict_order_figures_and_faults(verdict):
    standings = RUNS[verdict]()
    report, result = report_of(standings), standings.comparison
    assert verdict in report.verdict and report.verdict.startswith(report.headline)
    if result:
        figures = [result.new, f"{result.win_rates[0]:.1%}", result.old, f"{result.win_rates[1]:.1%}"]
    else:
        figures = []
        for bot in standings.standings:
            shares = [bot.win_rate, *bot.win_rate_interval] if bot.games else []
            if bot.expected_win_rate is not None:
                shares = [bot.expected_win_rate, *bot.expected_win_rate_interval]
            figures += [bot.bot, *(f"{100 * share:.1f}" for share in shares)]
    faults = [f"{bot.bot} forfeited {bot.forfeits} games" for bot in standings.standings if bot.forfeits]
    faults += [f"{entry.bot} was left out: {entry.reason}" for entry in standings.left_out]
    brief = ["\n".join(ranking_lines(standings))]
    for text in [*brief, *(output(report) for output in WHOLE)]:
        assert report.verdict in text and in_order(text, figures) and in_order(text, faults)
    assert in_order(full_screen(report), figures)
    unfinished = not (result or standings.tournament.complete)
    assert all(("unfinished" in output(report)) == unfinished for output in WHOLE)


def test_a_new_column_is_one_change(monkeypatch):
    column = (Column("Tenfold", COUNT, key=True), lambda bot: 1_000_000 + 10 * bot.rank)
    monkeypatch.setattr(building, "RANKING", [*building.RANKING, column])
    standings = with_faults()
    texts = [output(report_of(standings)) for output in [*WHOLE, full_screen]]
    for text in [*texts, "\n".join(ranking_lines(standings))]:
        assert in_order(text.lower(), ["tenfold", "1,000,010", "1,000,020", "1,000,030"])


@pytest.mark.parametrize("output", WHOLE)
def test_a_report_need_not_be_about_standings(output):
    columns = [Column("Kind", TEXT), Column("Captures", COUNT)]
    table = Table("Card", columns, [Row("Troll", ["<creature>", 1200]), Row("Sword", ["*item*", None])])
    cards = Section("Cards", table=table, notes=["A note."])
    report = Report("study", "Trolls pay", "Trolls pay best.", cards, sections=[replace(cards, title="More")])
    pieces = ["Troll", "<creature>", "1,200", "Sword", "*item*", "A note."]
    assert in_order(output(report), [*pieces, "More", *pieces]) and "Trolls pay best." in output(report)


def test_a_terminal_drops_the_bars_before_it_cuts_a_name():
    standings = with_faults()
    assert "●" in terminal(report_of(standings), 80)
    standings.standings[0].bot = name = "n" * 26
    assert f"1 {name}    95.0%" in terminal(report_of(standings), 80)


def test_a_table_that_is_too_wide_becomes_sentences():
    assert "1. tuned: win rate 95.0%, likely " in narrow(report_of(with_faults()))


@pytest.mark.parametrize("width", [37, 60, 77])
def test_the_full_screens_chart_gives_each_bot_one_line_at_any_width(width):
    standings = with_faults()
    standings.standings[1].bot = "龍" * 30
    lines = drawn(Chart(report_of(standings).main, brief=True, legend=False), width).splitlines()
    assert len(lines) == 4 and max(map(cell_len, lines)) <= width
    assert width < 60 or all("●" in line for line in lines[1:])


def test_plain_lines_are_aligned_and_hold_no_control_character():
    standings = with_faults()
    standings.standings[0].bot, standings.standings[1].bot = "龍龍龍龍", "e\u0301\n\x1b"
    lines = ranking_lines(standings)
    start = next(index for index, line in enumerate(lines) if line.startswith("Rank"))
    assert len({cell_len(line) for line in lines[start : start + 4]}) == 1
    assert all(line.isprintable() for line in lines)


def described_run(**how):
    bots = specs.resolve(
        {
            "wary": {
                "about": "Waits <long>.",
                "extends": "cautious",
                "risk": 2,
                "rules": [{"never": "dragon"}],
            },
            "twin": {"extends": "eager"},
        }
    )
    config = planning.with_options(Config(), games=4)
    return played(planning.round_robin(config, [bots["wary"], bots["twin"], bots["tuned"]]), **how)


@pytest.mark.parametrize("output", WHOLE)
def test_every_output_says_what_a_bot_is_and_how_it_differs_from_the_one_it_extends(output):
    text = output(report_of(described_run()))
    pieces = [
        "Waits <long>.",
        "Extends cautious, with risk 2 and this rule:",
        "Never attack when the target is a",
    ]
    assert in_order(text, ["The bots", "wary", *pieces]) and "Plays as eager does." in text


def test_a_run_continued_from_its_file_still_knows_what_its_bots_extend():
    before = described_run(stop=True)
    Tournament(go_on(before, Config()), Path("run.toml")).play(1)
    assert read_standings(Path("run.toml")).tournament.differences == before.tournament.differences


def test_the_command_leaves_the_built_in_bots_descriptions_to_the_fuller_outputs():
    report = report_of(round_robin(["cautious", "eager"], 2))
    assert "The bots" not in terminal(report) and "Extends tuned, with " in markdown(report)
