"""The standings and the journals that earlier releases wrote."""

import shutil
import tomllib
from pathlib import Path

import pytest

from dragonwood_tui.config.settings import Config
from tests.rigging import FIXTURES
from tests.tournaments.runs import standings
from tournaments import store
from tournaments.results.standings import dump_standings
from tournaments.resuming import go_on
from tournaments.store import read_run, read_standings
from tournaments.tournament import Tournament

OUT, JOURNAL = Path("standings.toml"), Path("standings.toml.journal")
COUNTED = ("rank", "bot", "games", "wins", "win_rate", "mean_score", "forfeits", "seat_win_rates", "style")


def written(name):
    return tomllib.loads((FIXTURES / name).read_text("utf-8"))


@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.glob("standings*-[123].toml")))
def test_old_standings_open_with_all_that_they_counted(cli, name):
    old, new = written(name), tomllib.loads(dump_standings(read_standings(FIXTURES / name)))
    for before, after in zip(old["standings"], new["standings"], strict=True):
        assert [before[key] for key in COUNTED] == [after[key] for key in COUNTED]
        assert before["rating"] == pytest.approx(after["rating"], abs=0.11)
    for key in ("faults", "left_out", "comparison"):
        assert old.get(key) == new.get(key)
    for key in ("version", "seed", "entrants", "bots", "checksums", "games", "turns", "seat_win_rates"):
        assert old["tournament"].get(key) == new["tournament"].get(key)
    assert old["standings"][0]["bot"] in cli("tournament", "show", FIXTURES / name).out


def test_a_sampled_run_that_named_the_wrong_winner_is_ranked_again(cli):
    assert written("standings-3-sampled.toml")["standings"][0]["bot"] == "collector"
    shown = cli("tournament", "show", FIXTURES / "standings-3-sampled.toml").out
    assert "1 tuned " in shown and "collector wins" not in shown
    assert store.read_opening(FIXTURES / "standings-3-sampled.toml")[0] in shown


@pytest.mark.parametrize(
    ("name", "games"), [("journal-1.toml", 30_804), ("journal-2.toml", 18_890), ("journal-3.toml", 200)]
)
def test_a_killed_runs_journal_is_shown_and_goes_on_as_standings(cli, name, games):
    shutil.copy(FIXTURES / name, JOURNAL)
    assert f"{games:,} games" in cli("tournament", "show", OUT).out
    assert store.runs_in(Path()) == [OUT] and "leads so far" in store.read_opening(OUT)[0]
    tournament = Tournament(go_on(read_run(OUT), Config()), OUT)
    tournament.play(1, None, lambda games: tournament.stop())
    assert standings()["tournament"]["games"] > games and [path.name for path in Path().glob("stand*")] == [
        OUT.name
    ]
    # Only format 3 counted the kinds of attack.
    assert all(("attacks" in row) == (name == "journal-3.toml") for row in standings()["standings"])


def test_a_journal_is_not_lost_to_a_new_run_and_nor_are_the_standings_beside_it(cli):
    for flags in (["--resume"], ["--bots", "eager,random", "--games", 2]):
        shutil.copy(FIXTURES / "journal-3.toml", JOURNAL)
        shutil.copyfile(FIXTURES / "standings-2.toml", OUT)
        assert cli("tournament", "run", "--jobs", 1, *flags).status == 0 and not JOURNAL.exists()
    kept = [path.read_bytes() for path in sorted(Path().glob("*.earlier/*"))]
    assert kept == [
        (FIXTURES / name).read_bytes() for name in ("standings-2.toml",) * 2 + ("journal-3.toml",)
    ]


def test_the_first_releases_runs_resume_with_the_bots_that_they_recorded(cli):
    shutil.copy(FIXTURES / "journal-levels-1.toml", JOURNAL)
    shutil.copy(FIXTURES / "journal-levels-bot.txt", "my_bot.py")
    Path("config.toml").write_text('[bots.mine]\nclass = "my_bot.py:MyBot"\n')
    result = cli(
        "tournament", "run", "--bots", "easy,normal,hard,mine", "--games", 40, "--jobs", 1, "--resume"
    )
    data = standings()
    assert result.status == 0 and data["tournament"]["games"] == 240
    blunder = written("journal-levels-1.toml")["settings"]["bots"]["normal"]["blunder"]
    assert data["tournament"]["bots"]["normal"]["blunder"] == blunder
    as_it_ended_them = [[1, 39], [0, 40], [1, 39], [1, 39], [28, 12], [39, 1]]
    assert [match["wins"] for match in data["matches"]] == as_it_ended_them


def test_only_a_release_with_another_search_is_said_to_have_one():
    shutil.copy(FIXTURES / "journal-search-1.toml", JOURNAL)
    run = go_on(read_run(OUT), Config())
    assert run.played == 2 and "so expert may play otherwise" in run.notes[0] and run.info.begun_by == "1.0.0"
    JOURNAL.write_text(JOURNAL.read_text().replace('"1.0.0"', '"1.1.0"'))
    assert not read_run(OUT).run.remarks


def test_search_plays_as_it_did_in_1_1_0(cli):
    """If this fails, have upgrade.py remark on the releases so far, and pin the new totals."""
    cli("tournament", "match", "search:playouts=8", "tuned", "--games", 4, "--jobs", 1)
    totals = "2 304 4 0 288 288 109 55 35 4 3 0 4 12 12 4 4 576 0 86 54 27 10 5 0 4 12 12 4 4 0 576"
    assert standings()["matches"][0]["totals"].startswith(f"{totals} ")  # format 3 added more


def test_standings_with_no_totals_are_kept_and_played_again(cli):
    shutil.copyfile(FIXTURES / "standings-1.toml", OUT)
    result = cli("tournament", "run", "--extend", "--drop", "mine", "--jobs", 1)
    assert standings()["matches"][0]["wins"] == written("standings-1.toml")["matches"][0]["wins"]
    assert "is kept as" in result.err


def test_after_format_2_only_a_new_entrant_has_figures_for_its_attacks(cli):
    shutil.copyfile(FIXTURES / "standings-2.toml", OUT)
    cli("tournament", "run", "--extend", "--drop", "faulty,mine", "--add", "random,threshold", "--jobs", 1)
    assert all("attacks" in row for row in standings()["standings"])  # no old line-up is left
    shutil.copy(FIXTURES / "journal-2.toml", JOURNAL)
    tournament = Tournament(go_on(read_run(OUT), Config(), add=[Config().bot("random")]), OUT)
    tournament.play(1, None, lambda games: tournament.stop())
    assert {row["bot"] for row in standings()["standings"] if "attacks" in row} == {"random"}
