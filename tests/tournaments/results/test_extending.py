import csv
import json
import shutil
import threading
from pathlib import Path

import pytest

from ai.specs import built_in
from tests.rigging import FIXTURES
from tests.tournaments.scheduling.test_fairness import standings
from tests.tournaments.test_robustness import wait_until
from tournaments.results.journal import read_journal
from tournaments.scheduling.schedule import Conditions, Schedule
from tournaments.tournament import Tournament

RUN = ("tournament", "run", "--jobs", 1, "--players", 3)
FEW, MORE = "tuned,eager,threshold,random", "tuned,cautious,eager,threshold,random"


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_extended_run_equals_a_fresh_one(cli, monkeypatch, kind):
    cli(*RUN, "--bots", MORE, "--games", 12, "--out", "fresh.toml", "--games-out", f"fresh.{kind}")
    cli(*RUN, "--bots", FEW, "--games", 6, "--games-out", f"games.{kind}")
    with Path(f"games.{kind}").open(
        "r+"
    ) as file:  # as a kill leaves it: rows beyond the journal, and half of one
        rows = file.readlines()
        file.writelines([*rows[-3:], rows[-1][:9]])
    extend = (*RUN, "--bots", MORE, "--games", 12, "--games-out", f"games.{kind}")
    cli(*extend, "--resume").refused("Use --extend")
    cli(*extend, "--extend", "--games", 3).refused("already played 6")
    cli(*extend, "--extend", "--bots", "tuned,eager,random").refused("'threshold' is no longer entered")
    cli(*extend, "--extend", "--games-out", "other.csv").refused("does not hold the games")
    lots, play = [], Tournament.play
    monkeypatch.setattr(
        Tournament, "play", lambda self, jobs, cluster, *_: play(self, jobs, cluster, lots.append)
    )
    assert cli(*extend, "--extend").status == 0 and sum(lots) == 10 * 12 - 4 * 6
    assert standings() == standings("fresh.toml")
    assert Path(f"games.{kind}").read_bytes() == Path(f"fresh.{kind}").read_bytes()


def test_the_rows_add_up_to_the_standings_and_no_name_is_a_formula(cli):
    Path("config.toml").write_text('[bots."=1+1"]\n[bots."Zoë \\"Z\\""]\nrisk = 1\n', "utf-8")
    run = (*RUN, "--bots", '=1+1,Zoë "Z",eager,random', "--games", 6, "--games-out")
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


def test_another_thread_can_watch_stop_and_go_on(cli):
    schedule = Schedule((built_in()["tuned"], built_in()["eager"]), Conditions(2, 1), 10**7)
    contest = Tournament(schedule, Path("standings.toml"))
    assert contest.so_far().tournament.games == 0
    thread = threading.Thread(target=contest.play, kwargs={"jobs": 1, "background": True})
    thread.start()
    wait_until(lambda: contest.so_far().tournament.games)
    contest.stop()
    thread.join()
    assert (
        Tournament(schedule, Path("standings.toml"), resume=True).played
        == contest.standings.tournament.games
        > 0
    )


def test_the_first_releases_runs_resume_with_the_bots_that_they_recorded(cli):
    shutil.copy(FIXTURES / "journal-levels-1.toml", "standings.toml.journal")
    shutil.copy(FIXTURES / "journal-levels-bot.txt", "my_bot.py")
    Path("config.toml").write_text('[bots.mine]\nclass = "my_bot.py:MyBot"\n')
    before = read_journal(Path("standings.toml.journal"))
    result = cli(
        "tournament", "run", "--bots", "easy,normal,hard,mine", "--games", 40, "--jobs", 1, "--resume"
    )
    data = standings()
    assert result.status == 0 and data["tournament"]["games"] == 240
    assert data["tournament"]["bots"]["normal"].items() >= before.settings.bots["normal"].items()
    as_it_ended_them = [[1, 39], [0, 40], [1, 39], [1, 39], [28, 12], [39, 1]]
    assert [match["wins"] for match in data["matches"]] == as_it_ended_them


def test_a_resumed_search_says_that_it_has_changed():
    shutil.copy(FIXTURES / "journal-search-1.toml", "standings.toml.journal")
    contest = Tournament(
        Schedule((built_in()["expert"], built_in()["tuned"]), Conditions(2, 1), 6),
        Path("standings.toml"),
        resume=True,
    )
    assert contest.played == 2 and "expert can no longer play exactly" in contest.notes[-1]
