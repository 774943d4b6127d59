"""A game's analysis is computed once, kept, and the same wherever it is shown."""

import asyncio
import json
import os
import re
import subprocess
from contextlib import closing

import psutil
import pytest

from ai.coach import advice, grading
from dragonwood_tui.engine.actions import RELOAD
from dragonwood_tui.engine.build import COMPILED
from dragonwood_tui.play import analyst as analysis
from dragonwood_tui.play.analyst import Analyst, Reviewer
from dragonwood_tui.play.live_game import Bots
from dragonwood_tui.play.modes import daily, practice
from dragonwood_tui.support.background import Background, in_thread
from saves import analysis_cache
from tests.harness.patching import calling
from tests.play.seating import badly_played
from tests.rigging import played
from tests.ui.driving import in_loop


@pytest.fixture
def graded(monkeypatch):
    """The numbers of the moves that have been graded in this process."""
    numbers = []

    def grade_moves(script, wanted):
        numbers.extend(wanted)
        return grading.grade_moves(script, wanted)

    monkeypatch.setattr(analysis, "grade_moves", grade_moves)
    return numbers


def review(folder, record):
    """Review a game as a newly started program would."""
    found = asyncio.run(Analyst(folder).review(record, range(len(record.seats))))
    return found.chances, found.accuracy


def test_a_move_is_graded_once_through_take_backs_and_other_branches(tmp_path, graded):
    record = played("random", "tuned", moves=12)
    branch = record.before(8)
    branch.play(next(a for a in branch.game.view(branch.game.actor).actions() if a != RELOAD))
    assert branch.moves != record.moves[:9]
    first = review(tmp_path, record)
    review(tmp_path, record.before(5))
    assert sorted(graded) == list(range(13))
    in_parts = review(tmp_path, branch)
    assert review(tmp_path, record) == first and graded[13:] == [9]
    assert review(tmp_path / "elsewhere", branch) == in_parts


def test_a_damaged_or_stale_cache_is_made_again(tmp_path, graded, monkeypatch):
    record = played("random", "tuned", moves=3)
    first = review(tmp_path, record)
    (path,) = (tmp_path / ".analysis").iterdir()
    sound = path.read_bytes()
    for damaged in (b"", b"words", sound[:-9], sound[:40] + bytes([sound[40] ^ 1]) + sound[41:]):
        path.write_bytes(damaged)
        graded.clear()
        assert review(tmp_path, record) == first and len(graded) == 4 and path.read_bytes() == sound
    for module, name, value in ((grading, "build_id", lambda: "0.9"), (advice, "CHECKS", 2)):
        monkeypatch.setattr(module, name, value)
        graded.clear()
        review(tmp_path, record)
        assert len(graded) == 4


def print_coach():
    print(grading.coach_id())


@pytest.mark.skipif(not COMPILED, reason="there is only one build")
@pytest.mark.usefixtures("patient_coach")
def test_an_interpreted_analysis_is_made_again_by_a_compiled_build(tmp_path, graded, monkeypatch):
    environ = os.environ | {"DRAGONWOOD_INTERPRETED": "1"}
    interpreted = subprocess.check_output(calling(print_coach), env=environ, text=True).strip()
    record = played("random", "tuned", moves=1)
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "coach_id", lambda: interpreted)
        review(tmp_path, record)
    review(tmp_path, record)
    assert sorted(graded) == [0, 0, 1, 1]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    record = played("random", "tuned", moves=3)
    (tmp_path / ".analysis").touch()
    assert len(review(tmp_path, record)[0]) == 4


def test_the_cache_is_bounded(tmp_path, graded, monkeypatch):
    monkeypatch.setattr(analysis_cache, "DEALS_KEPT", 2)
    monkeypatch.setattr(analysis_cache, "GRADES_A_DEAL", 3)
    for seed in range(4):
        review(tmp_path, played("random", "tuned", seed=seed, moves=1))
    assert len([*(tmp_path / ".analysis").iterdir()]) == 2
    record = played("random", "tuned", moves=6)
    review(tmp_path, record)
    branch = record.before(0)
    branch.play(next(a for a in branch.game.view(0).actions() if a != RELOAD))
    assert branch.moves != record.moves[:1]
    review(tmp_path, branch)
    assert len(Analyst(tmp_path).kept(record.script()).grades(record.script())) == 2


def test_a_guest_gets_no_grade_of_anyone_elses_play(account):
    record = badly_played()
    assert asyncio.run(Reviewer(record).review(account.analyst)).mistakes[0]
    found = asyncio.run(Reviewer(record, private=[1]).review(account.analyst))
    assert [*found.mistakes] == [*found.accuracy] == [*found.decisions] == [1]


@pytest.mark.usefixtures("patient_coach")  # as the worker is
@in_loop
async def test_a_game_is_graded_as_it_is_played_by_a_low_priority_worker_that_then_ends(account, monkeypatch):
    def workers():
        running = [each for each in psutil.Process().children() if each.status() != psutil.STATUS_ZOMBIE]
        return {each for each in running if "popen_loky" in " ".join(each.cmdline())}

    async def graded_in_full(analyst, table):
        while not analyst.is_ready(table.record):
            await asyncio.sleep(0.01)

    monkeypatch.delenv(analysis.SWITCH)
    account.analyst, others = Analyst(account.store.folder, Background()), workers()
    with closing(account.analyst) as analyst:
        analyst.work_ahead()
        table = account.start(played("Ann", "Bob", moves=0))
        table.act(0, table.asked, RELOAD)
        await graded_in_full(analyst, table)
        (worker,) = workers() - others
        assert psutil.WINDOWS or worker.nice() == 19
        worker.kill()  # another takes its place
        table.take_back(0, 0)
        table.act(0, table.asked, table.game.view(0).actions()[-1])
        await graded_in_full(analyst, table)
    assert not workers() - others
    script = table.record.script()
    assert script.moves != ["reload"]
    assert Analyst(account.store.folder).kept(script).grades(script) == grading.grade_moves(script, [0, 1])


def test_the_experts_daily_game_is_played_once(tmp_path, monkeypatch):
    monkeypatch.setattr(daily, "YARDSTICK", "hard")
    record = played("Ann", "normal", moves=0)
    first = asyncio.run(daily.experts_game(record, Bots(0, in_thread), Analyst(tmp_path)))
    again = asyncio.run(daily.experts_game(record, None, Analyst(tmp_path)))
    assert again.over and again.moves == first.moves


def test_every_command_shows_the_same_analysis(cli, account, graded):
    record = badly_played()
    account.store.add(record, "lost")
    ann = json.loads(cli("review", "lost", "--json").out)["players"][0]
    accuracy, moves = f"{ann['accuracy']:.0%}", [each["move"] for each in ann["mistakes"]]
    for out in (cli("review", "lost").out, cli("--plain", typed="review lost\n").out):
        assert f"Ann: {accuracy} accuracy, with {len(moves)} mistakes" in out
        assert [int(n) for n in re.findall(r"[Mm]ove (\d+)\)? cost", out)] == moves[:3]
    asyncio.run(practice.grade_games(account, "Ann"))
    assert f"Accuracy: {accuracy} in your last" in cli("--plain", typed="record Ann\n").out
    practised = [position.moves for position in account.notebook("Ann").read().positions]
    assert ",".join(record.moves[: moves[0] - 1]) in practised
    assert sorted(graded) == list(range(len(record.moves) + 1))
