import filecmp
import os
import signal
import subprocess
import time
import tomllib
from pathlib import Path

import psutil
import pytest

from dragonwood_tui.engine.build import COMPILED
from tests.harness.terminal import DRAGONWOOD
from tests.rigging import FIXTURES
from tests.tournaments.scheduling.test_fairness import standings
from tournaments.playing.tally import Fault
from tournaments.results.journal import read_journal, write_journal

LONG = ["tournament", "run", "--bots", "tuned,eager,threshold", "--games", "16000" if COMPILED else "200"]


def wait_until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def under_way(*arguments):
    """A run that has some games in its journal."""
    process = subprocess.Popen(
        [*DRAGONWOOD, *arguments], stderr=subprocess.PIPE, text=True, start_new_session=True
    )
    journal = Path("standings.toml.journal")
    wait_until(lambda: journal.exists() and any(tally.deals for tally in read_journal(journal).tallies))
    return process


def all_gone(processes):
    return not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in processes)


@pytest.mark.parametrize("how", ["ctrl-c", "ctrl-c alone", "kill"])
def test_a_broken_run_resumes_to_the_same_standings_and_rows(cli, how):
    rows = ["--games-out", "games.csv"] * (how == "kill")
    process = under_way(*LONG, *rows, "--jobs", "1" if how == "ctrl-c alone" else "2")
    workers = psutil.Process(process.pid).children()
    os.kill(process.pid, signal.SIGKILL) if how == "kill" else os.killpg(process.pid, signal.SIGINT)
    while how == "ctrl-c" and process.poll() is None:  # and again, for as long as it takes to save
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.005)
    _, errors = process.communicate()
    wait_until(lambda: all_gone(workers))
    if how != "kill":
        about = standings()["tournament"]
        assert (process.returncode, about["complete"]) == (130, False) and about["games"] > 0
        assert "--resume" in errors and "Traceback" not in errors
    cli(*LONG, "--resume", "--seed", 2).refused("seed was 1")
    cli(*LONG, "--resume", "--variant", "short_game").refused("variants")
    assert cli(*LONG, *rows, "--resume", "--jobs", 1).status == 0
    cli(*LONG, "--jobs", 1, "--out", "unbroken.toml", *["--games-out", "unbroken.csv"] * bool(rows))
    assert standings() == standings("unbroken.toml")
    assert not rows or filecmp.cmp("games.csv", "unbroken.csv", shallow=False)
    assert cli(*LONG, "--resume").status == 0 and standings() == standings("unbroken.toml")


def test_a_journal_reads_back_with_any_fault():
    journal = read_journal(FIXTURES / "journal-1.toml")
    journal.tallies[0].entrants[1].faults = [Fault(3, 'raised {"a": [1]} in C:\\龍/😀\u200d', ["reload"])]
    write_journal(Path("copy"), journal)
    assert read_journal(Path("copy")) == journal


def test_a_killed_worker_fails_the_run_but_keeps_its_games():
    process = under_way(*LONG, "--jobs", "2")
    psutil.Process(process.pid).children()[-1].kill()
    _, errors = process.communicate()
    assert process.returncode == 1 and "--resume" in errors and "Traceback" not in errors
    assert standings()["tournament"]["games"] > 0


def test_a_worker_killed_as_it_starts_gives_one_line_and_spares_the_last_standings():
    Path("standings.toml").write_text("earlier")
    process = psutil.Popen([*DRAGONWOOD, *LONG, "--jobs", "2"], stderr=subprocess.PIPE, text=True)
    while not (workers := [each for each in process.children() if "popen_loky" in "".join(each.cmdline())]):
        assert process.poll() is None
    workers[0].kill()
    _, errors = process.communicate()
    assert (process.returncode, errors) == (1, "Error: A worker process was killed, or crashed.\n")
    assert Path("standings.toml").read_text() == "earlier"


@pytest.mark.parametrize("out", [".", "missing/standings.toml", "file/standings.toml"])
def test_an_unwritable_out_fails_before_any_game(cli, out):
    Path("file").touch()
    cli("tournament", "match", "search", "search", "--games", 10**6, "--out", out).refused("--out")


def test_absurd_schedules_are_refused_with_their_size(cli):
    cli("tournament", "run", "--games", 10**12).refused("15,000,000,000,000 games", "15 line-ups")
    Path("config.toml").write_text("".join(f"[bots.b{n}]\n" for n in range(60)))
    cli("tournament", "run", "--players", 4, "--bots", ",".join(f"b{n}" for n in range(60))).refused(
        "487,635 line-ups"
    )


BOT = """import os, random, re, sys
from dragonwood_tui.api import *
class Mine(Bot):
    def choose(self, view):
        if len(view.hand) == 8 and view.seat == 1:
            {}
        return {}
"""


def own_bot(body, otherwise="view.actions()[0]"):
    Path("mine.py").write_text(BOT.format(body, otherwise))
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n')


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("1 / 0", "raised ZeroDivisionError at mine.py line 6"),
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
    own_bot(body)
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
    assert "'tuned' plays for mine" in cli("resume", name).out
    cli("tournament", "game", "standings.toml", 3 - first["game"]).refused("--config")


def test_a_users_bot_repeats_at_any_jobs_and_cannot_touch_the_game(cli):
    own_bot(
        "print('noise'); view.board.players[1].points = 99",
        "random.choice(view.actions())",
    )
    cli("tournament", "match", "mine", "eager", "--games", 6, "--jobs", 1, "--out", "one.toml")
    cli("tournament", "match", "mine", "eager", "--games", 6, "--jobs", 2)
    assert standings() == standings("one.toml") and "faults" not in standings()
    assert standings()["standings"][1]["mean_score"] < 30


def test_a_users_file_is_read_only_when_its_bot_is_seated(cli):
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n')
    assert (
        cli("bots").status
        == cli("tournament", "match", "eager", "eager", "--games", 2, "--jobs", 1).status
        == 0
    )
    cli("tournament", "match", "mine", "eager").refused("mine.py", "no such file")
    Path("mine.py").write_text("def broken(:\n")
    cli("tournament", "match", "mine", "eager").refused("SyntaxError")
    Path("mine.py").write_text("class Other: pass\n")
    cli("tournament", "match", "mine", "eager").refused("no class Mine")


def test_tune_improves_a_poor_bot_and_prints_a_table_to_paste(cli):
    result = cli(
        "tournament",
        "tune",
        "reckless",
        "--opponents",
        "eager",
        "--budget",
        12_000 if COMPILED else 2400,
        "--jobs",
        1,
    )
    assert result.status == 0 and "fresh games" in result.err
    Path("config.toml").write_text(result.out)
    cli("tournament", "match", "reckless-tuned", "reckless", "--games", 200, "--jobs", 1)
    assert standings()["standings"][0]["bot"] == "reckless-tuned"
    cli("tournament", "tune", "eager").refused("no weights")


def test_tune_keeps_its_best_on_ctrl_c():
    command = [*DRAGONWOOD, "tournament", "tune", "tuned", "--games", "2", "--generations", "9999"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    assert "Generation 1 " in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    out, _ = process.communicate()
    assert process.returncode == 130 and "wound" in tomllib.loads(out)["bots"]["tuned-tuned"]
