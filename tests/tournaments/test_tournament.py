"""A whole run: its result, its failures, and faulty bots."""

import os
import subprocess
import threading
from pathlib import Path

import psutil
import pytest

from ai.specs import built_in
from dragonwood_tui.config.settings import Config
from tests.harness.systems import not_on_windows
from tests.harness.terminal import DRAGONWOOD
from tests.tournaments.bots import write_bot_with_fault
from tests.tournaments.runs import LONG, standings, under_way, wait_until
from tournaments.resuming import go_on
from tournaments.scheduling.schedule import Conditions, Schedule
from tournaments.store import read_run
from tournaments.tournament import Tournament


def test_the_standings_file(cli):
    result = cli("tournament", "run", "--bots", "Tuned, eager,threshold", "--games", 99, "--jobs", 1)
    data = standings()
    about, rows = data["tournament"], data["standings"]
    assert (data["format"], about["games"], about["players"], about["complete"]) == (4, 300, 2, True)
    assert [(row["rank"], row["games"]) for row in rows] == [(1, 200), (2, 200), (3, 200)]
    assert rows[0]["bot"] == "tuned" and not rows[0]["too_close_to_next"] and rows[1]["too_close_to_next"]
    assert sum(row["wins"] for row in rows) == sum(about["endings"].values()) == 300
    assert all(row["win_rate_interval"][0] <= row["win_rate"] <= row["win_rate_interval"][1] for row in rows)
    first = data["matches"][0]
    assert first["bots"] == ["tuned", "eager"] and first["wins"][0] / 100 == rows[0]["head_to_head"]["eager"]
    assert "cannot be told apart" in result.out and "●" in result.out
    shown = cli("tournament", "show", "standings.toml").out
    assert set(result.out.splitlines()) < set(shown.splitlines())
    assert "Head to head" in result.out and "Style" not in result.out and "Style" in shown
    assert cli("tournament", "show", "standings.toml", "--ascii").out.isascii()
    assert [path.name for path in Path().glob("*standings*")] == ["standings.toml"]


def test_the_default_report_fits_a_terminal(cli):
    assert len(cli("tournament", "run", "--games", 40, "--jobs", 1).out.splitlines()) <= 24


def test_the_same_seed_gives_the_same_standings_at_any_jobs_and_in_either_build(cli):
    Path("config.toml").write_text('[bots.thinker]\nextends = "search"\nplayouts = 1\n')
    run = ["tournament", "run", "--bots", "normal,thinker,random,eager", "--players", "3", "--games", "3"]
    run += ["--variant", "Dragon-Spell", "--variant", "short_game", "--lineups", "2"]
    cli(*run, "--jobs", 1, "--out", "one.toml")
    cli(*run, "--jobs", 1, "--seed", 2, "--out", "other.toml")
    environ = os.environ | {"DRAGONWOOD_INTERPRETED": "1"}
    subprocess.run([*DRAGONWOOD, *run, "--jobs", "3"], env=environ, check=True, capture_output=True)
    assert standings() == standings("one.toml")
    assert standings()["standings"] != standings("other.toml")["standings"]
    assert "compiled = false" in Path("standings.toml").read_text()


def test_another_thread_can_watch_stop_and_go_on(cli):
    schedule = Schedule((built_in()["tuned"], built_in()["eager"]), Conditions(2, 1), 10**7)
    tournament = Tournament(schedule, Path("standings.toml"))
    assert tournament.so_far().tournament.games == 0
    thread = threading.Thread(target=tournament.play, kwargs={"jobs": 1, "background": True})
    thread.start()
    wait_until(lambda: tournament.so_far().tournament.games)
    tournament.stop()
    thread.join()
    assert (
        go_on(read_run(Path("standings.toml")), Config()).played == tournament.standings.tournament.games > 0
    )


def test_a_killed_worker_fails_the_run_but_keeps_its_games():
    process = under_way(*LONG, "--jobs", "2")
    psutil.Process(process.pid).children()[-1].kill()
    _, errors = process.communicate()
    assert process.returncode == 1 and "--resume" in errors and "Traceback" not in errors
    assert standings()["tournament"]["games"] > 0


def is_a_worker(process):
    try:
        return "popen_loky" in "".join(process.cmdline())
    except OSError:  # Wine cannot yet say, of a process that is only just starting
        return False


def test_a_worker_killed_as_it_starts_gives_one_line_and_spares_the_last_standings():
    Path("standings.toml").write_text("earlier")
    process = psutil.Popen([*DRAGONWOOD, *LONG, "--jobs", "2"], stderr=subprocess.PIPE, text=True)
    while not (workers := [each for each in process.children() if is_a_worker(each)]):
        assert process.poll() is None
    workers[0].kill()
    _, errors = process.communicate()
    assert (process.returncode, errors) == (1, "Error: A worker process was killed, or crashed.\n")
    assert Path("standings.toml").read_text() == "earlier"


@pytest.mark.parametrize("out", [".", "missing/standings.toml", "file/standings.toml"])
def test_an_unwritable_out_fails_before_any_game(cli, out):
    Path("file").touch()
    cli("tournament", "match", "search", "search", "--games", 10**6, "--out", out).refused("--out")


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("1 / 0", "raised ZeroDivisionError at mine.py line 8"),
        ("return Give(card('R1')) if view.decision == 'turn' else Reload()", "played illegally"),
        ("return None", "returned NoneType"),
        ("sys.exit(3)", "raised SystemExit"),
        ("os._exit(3)", "exited with status 3"),
        ("input()", "raised EOFError"),
        ("while True: pass", "took more than 0.5 s"),
        ("re.match('(a+)+$', 'a' * 99 + 'b')", "took more than 0.5 s"),
    ],
)
def test_a_faulty_bot_forfeits_and_the_run_goes_on(cli, body, fault):
    write_bot_with_fault(body)
    result = cli(
        "tournament", "run", "--bots", "mine,eager,random", "--games", 2, "--jobs", 1, "--time-limit", 0.5
    )
    data = standings()
    (first,) = data["faults"]
    assert (
        result.status == 0
        and data["tournament"]["complete"]
        and data["tournament"]["endings"]["forfeit"] == 2
    )
    assert first["bot"] == "mine" and first["fault"].startswith(fault) and fault in result.out
    Path("config.toml").unlink()  # the game at fault needs no code to be shown
    name = cli(*first["replay"].replace("FILE", "standings.toml").split()[1:]).out.strip()
    assert "Next to decide: mine" in cli("saves", "show", name).out
    cli("resume", name).refused("forfeit")
    cli("tournament", "game", "standings.toml", 3 - first["game"]).refused("--config")


def test_a_users_bot_repeats_at_any_jobs_and_cannot_touch_the_game(cli):
    write_bot_with_fault(
        "print('noise'); view.board.players[1].points = 99",
        "return random.choice(view.actions())",
    )
    cli("tournament", "match", "mine", "eager", "--games", 6, "--jobs", 1, "--out", "one.toml")
    cli("tournament", "match", "mine", "eager", "--games", 6, "--jobs", 2)
    assert standings() == standings("one.toml") and "faults" not in standings()
    assert standings()["standings"][1]["mean_score"] < 30


def test_a_second_run_may_write_none_of_the_firsts_files(cli):
    schedule = Schedule((built_in()["tuned"], built_in()["eager"]), Conditions(2, 1), 2)
    first = Tournament(schedule, Path("standings.toml"), games_out=Path("games.csv"))
    match = ("tournament", "match", "tuned", "eager", "--games", 2, "--jobs", 1)
    for flags in ("", "--resume"):
        cli(*match, *flags.split()).refused("another run is writing", "another --out")
    cli(*match, "--out", "b.toml", "--games-out", "games.csv").refused(
        "games.csv: another run", "--games-out"
    )
    first.play(1)
    assert cli(*match, "--games-out", "games.csv").status == 0 and not list(Path().glob(".*"))


@not_on_windows("needs a symbolic link, which Wine does not make")
def test_a_second_run_may_not_write_the_firsts_standings_through_a_link(cli):
    schedule = Schedule((built_in()["tuned"], built_in()["eager"]), Conditions(2, 1), 2)
    first = Tournament(schedule, Path("standings.toml"))
    Path("link.toml").symlink_to("standings.toml")
    second = cli("tournament", "match", "tuned", "eager", "--games", 2, "--jobs", 1, "--out", "link.toml")
    second.refused("another run is writing", "another --out")
    first.play(1)
