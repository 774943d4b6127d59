"""The HTML and Markdown reports, read back by real parsers."""

import re
from contextlib import suppress
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dragonwood_tui.support.errors import BadInput
from tests.rigging import FIXTURES
from tests.support.test_formats import mutations
from tournaments.playing.tally import Thinking
from tournaments.reports.building import report_of
from tournaments.reports.publishing import Axis, as_html, as_markdown
from tournaments.results.standings import FirstFault, LeftOut
from tournaments.store import read_standings


class Page(HTMLParser):
    """A page's tags, their attributes, and its text with the cells of each row of a table."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.rows, self.text, self.in_cell = [], [], [], "", False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.append(dict(attrs))
        if tag == "tr":
            self.rows.append([])
        self.in_cell = self.in_cell or tag in ("td", "th")

    def handle_endtag(self, tag):
        self.in_cell = self.in_cell and tag not in ("td", "th")

    def handle_data(self, data):
        self.text += data
        if self.in_cell and data.strip():
            self.rows[-1].append(data.strip())


def html(standings):
    return Page(as_html(report_of(standings).for_others()))


def markdown(standings):
    return Page(MarkdownIt("gfm-like").render(as_markdown(report_of(standings).for_others())))


either = pytest.mark.parametrize("publish", [html, markdown])


def released():
    return read_standings(FIXTURES / "standings-1.toml")


@either
def test_a_report_holds_the_files_figures(publish):
    standings = released()
    page, rows = publish(standings), standings.standings
    for row in rows:
        low, high = (f"{100 * end:.1f}" for end in row.win_rate_interval)
        figures = [f"{row.win_rate:.1%}", f"{low}-{high}", f"{row.rating:.0f}", f"{row.mean_score:.1f}"]
        assert [str(row.rank), row.bot, *figures, str(row.games), str(row.forfeits)] in page.rows
        met = [f"{100 * row.head_to_head[rival.bot]:.0f}" for rival in rows if rival is not row]
        assert [str(row.rank), row.bot, *met] in [
            [cell for cell in cells if cell != "-"] for cells in page.rows
        ]
    assert "mine forfeited" in page.text and standings.faults[0].fault in page.text
    assert "unfinished" not in page.text


def test_a_bar_is_as_long_as_its_win_rate():
    standings = released()
    widths = [float(each["width"][:-1]) for each in html(standings).attributes if each.get("class") == "bar"]
    rates = [row.win_rate for row in standings.standings]
    assert 50 < widths[0] <= 100
    assert widths[: len(rates)] == pytest.approx([widths[0] * rate / rates[0] for rate in rates], abs=0.02)


def test_the_page_needs_nothing_else():
    text = as_html(report_of(released()))
    assert text.isascii() and "<svg" in text
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", text)


@either
@settings(max_examples=15)
@given(st.text("<>&\"'`*_[]()|\\#~-+1. /:a龍", min_size=1, max_size=20).map(str.strip).filter(bool))
@example("</title><script>alert(1)</script>")
@example('" onmouseover="alert(1)')
@example("[a](http://b.cd) www.e.fg ![h](i) &amp; {{ 7 * 7 }} \\|")
@example("1. x")
def test_a_name_stays_text(publish, name):
    def named(name):
        standings = released()
        first = standings.standings[0]
        first.bot = standings.faults[0].bot = standings.faults[0].fault = name
        first.forfeits, first.too_close_to_next, standings.tournament.contenders = 1, True, [name, "eager"]
        return publish(standings)

    def markup(page):
        tags = zip(page.tags, map(list, page.attributes), strict=True)
        return [each for each in tags if publish is html or each != ("code", [])]

    hostile, plain = named(name), named("PLAIN")
    assert markup(hostile) == markup(plain)
    assert hostile.text == plain.text.replace("PLAIN", name)


@either
def test_control_characters_and_new_lines_never_get_through(publish):
    standings = released()
    standings.standings[0].bot = "a\x1b[2J\n# b\u202e"
    assert "a?[2J?# b?" in publish(standings).text


@either
def test_an_unfinished_run_names_no_winner_and_no_figure_for_a_bot_yet_to_play(publish):
    standings = released()
    standings.tournament.complete, last = False, standings.standings[-1]
    last.games = 0
    page = publish(standings)
    assert "unfinished" in page.text and f"{standings.standings[0].bot} leads so far" in page.text
    assert [str(last.rank), last.bot, "-", "-", "-", "-", "-"] in page.rows
    standings.standings = []
    assert "No games yet" in publish(standings).text


@either
def test_a_close_result_is_not_called_a_win(publish):
    standings = released()
    first, second = standings.standings[:2]
    for close in (True, False):
        standings.tournament.contenders = [first.bot, second.bot][: 1 + close]
        text = publish(standings).text
        assert (f"{first.bot} wins" in text, f"{second.bot} are too close to call" in text) == (
            not close,
            close,
        )


@given(st.lists(st.floats(-1, 1), max_size=4))
def test_an_axis_holds_its_values_in_a_few_round_steps(values):
    axis = Axis.over(values)
    assert 2 <= len(axis.ticks) <= 6 and all(0 <= float(axis.at(value)[:-1]) <= 100 for value in [0, *values])


@either
@pytest.mark.parametrize(("new", "old", "word"), [("tuned", "eager", "better"), ("eager", "tuned", "worse")])
def test_a_comparison_gives_its_verdict_and_no_ranking_to_contradict_it(cli, publish, new, old, word):
    cli("tournament", "compare", new, old, "--jobs", 1)
    standings = read_standings(Path("standings.toml"))
    text = publish(standings).text
    assert (
        f"{new} is {word} than {old}" in text
        and report_of(standings).verdict in text
        and "Rating" not in text
    )


@either
def test_what_a_class_needs_to_know_of_its_entries(cli, publish):
    cli("tournament", "match", "tuned", "eager", "--games", 4, "--jobs", 1)
    standings = read_standings(Path("standings.toml"))
    first, last = standings.standings
    last.scored, last.forfeits = 0, 4
    standings.faults = [
        FirstFault(last.bot, 3, "exited: /home/teacher/b.txt", "", [], traceback="File /home/teacher/a.py")
    ]
    standings.left_out = [
        LeftOut("ann", "/home/teacher/year 9/ann.py, line 1: no"),
        LeftOut("bo", r"C:\teacher\bo.py"),
    ]
    standings.run.thinking = {first.bot: Thinking(moves=10, seconds=0.5, longest=1.5)}
    page = publish(standings)
    low, high = standings.tournament.seat_win_rate_intervals[0]
    assert f"{100 * low:.1f}-{100 * high:.1f}" in page.text.partition("Moves first")[2].partition("Second")[0]
    assert ["1", first.bot, "50 ms", "1.5 s"] in page.rows
    assert next(row for row in page.rows if row[:2] == ["2", last.bot])[-3:] == ["-", "4", "4"]
    assert "ann was left out: ann.py, line 1: no." in page.text and "in game 3, it exited" in page.text
    assert "teacher" not in page.text


@pytest.mark.parametrize("publish", [as_html, as_markdown])
def test_any_standings_that_can_be_read_can_be_published(publish):
    published = 0
    for text in mutations((FIXTURES / "standings-1.toml").read_text("utf-8"), 40):
        Path("file.toml").write_text(text, "utf-8")
        with suppress(BadInput):
            published += "Dragonwood" in publish(report_of(read_standings(Path("file.toml"))))
    assert published > 5


@pytest.mark.parametrize(
    "name", ["ann@uni.edu", "uni.edu", "bot.py", "www.a.b", "http://a", "@ann", "#12", ":smile:", "a_b@c.de"]
)
def test_a_name_that_a_site_would_link_is_code_in_markdown(name):
    standings = released()
    standings.standings[0].bot = name
    page = markdown(standings)
    assert "a" not in page.tags and ["1", name] in [row[:2] for row in page.rows]
    assert f"| `{name}` |" in as_markdown(report_of(standings))  # GitHub links an address even if escaped
