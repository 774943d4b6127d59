"""A bot is blamed for its own faults alone, and the fault names the likely cause."""

import json
import math
import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

import pytest

from ai.bot import Forfeit
from ai.external import blame, program
from ai.specs import built_in
from dragonwood_tui.config.settings import load_config
from tests.ai.external.helpers import FIRST_VIEW, LATER_VIEW, seated
from tests.harness.patching import calling
from tests.tournaments.bots import MATCH, refuse_launches, write_bot, write_bot_with_fault, write_program
from tests.tournaments.runs import standings
from tournaments.playing import seating
from tournaments.scheduling.schedule import Conditions

ANSWER = "print(json.dumps({'action': message['actions'][-1]}))"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports this")


def forfeits():
    return sum(row["forfeits"] for row in standings()["standings"])


def seat_many_bots(soft, hard):
    bot = load_config().bot("shell")
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    for number in range(12):
        with seating.seated(
            Conditions(2, 1, time_limit=0).lineup(
                (replace(bot, name=f"b{number}"), built_in()["eager"]), salt=0
            ),
            "quiet",
        ) as seats:
            seats.referee.bots_for(0)[0].choose(FIRST_VIEW)
    print(len(seating._waiting))


@pytest.mark.parametrize(("hard", "kept"), [(48, 1), (1024, 12)])
def test_a_low_limit_on_open_files_is_raised_or_else_idle_bots_are_closed(hard, kept):
    Path("bot.sh").write_text("""read hello; read start; read decide; echo '{"action": "reload"}'; cat""")
    Path("config.toml").write_text('[bots.shell]\ncommand = ["sh", "bot.sh"]\n')
    assert int(subprocess.check_output(calling(seat_many_bots, 48, hard))) == kept


@pytest.mark.parametrize(("refused", "status"), [({4}, 0), ({4, 5}, 1)])
def test_a_refused_process_is_tried_again_and_then_stops_the_run(cli, monkeypatch, refused, status):
    refuse_launches(monkeypatch, refused)
    write_bot("mine.py")
    # The first launch checks that it loads, and the next two play its first line-up.
    monkeypatch.setattr(seating._Process, "may_play", lambda *_: False)
    result = cli("tournament", "run", "--bots", "mine.py,eager,random", "--players", 2, *MATCH[2:])
    assert result.status == status and forfeits() == 0
    assert (
        ("ran out of processes while running mine.py" in result.err) == ("--resume" in result.err) == status
    )


@pytest.mark.parametrize(
    ("fault", "probe", "short", "resource"),
    [
        ("raise MemoryError", "_spare_memory", lambda: 0, "memory"),
        ('raise RuntimeError("can\'t start new thread")', "_spare_threads", lambda: 0, "processes"),
        ("os._exit(1)", "_spare_threads", lambda: 0, "processes"),
        ("os.kill(os.getpid(), 9)", "memory_kills", lambda: sys.maxsize, "memory"),
    ],
)
def test_a_bot_that_fails_for_lack_of_something_forfeits_unless_the_machine_is_short(
    monkeypatch, fault, probe, short, resource
):
    write_bot("mine.py", fault)
    with seated("mine.py") as bot:
        bot.may_replay = True
        with pytest.raises(Forfeit, match=r"^(raised|exited)"):
            bot.choose(FIRST_VIEW)
        monkeypatch.setattr(blame, probe, short)
        with pytest.raises(blame.Shortage, match=f"ran out of {resource} while running mine.py"):
            bot.play(FIRST_VIEW, FIRST_VIEW.sample(0))


def test_an_ordinary_fault_is_the_bots_own_even_on_a_machine_that_is_short(cli, monkeypatch):
    write_bot_with_fault("raise ValueError('out of memory, cannot fork')")
    for name in ("_spare_memory", "_spare_threads"):
        monkeypatch.setattr(blame, name, lambda: 0)
    assert cli(*MATCH, "mine", "eager").status == 0 and forfeits() == 1


def test_a_containers_limit_counts_against_the_spare_threads(monkeypatch):
    monkeypatch.setattr(blame, "_CGROUPS", ["."])
    Path("pids.current").write_text("97\n")
    Path("pids.max").write_text("max\n")
    assert blame._spare_threads() == blame._SPARE_THREADS
    Path("pids.max").write_text("100\n")
    assert blame._spare_threads() == 3


class CoarseQueue(SimpleQueue):
    """Waits as Windows does: until the next beat of a timer that beats 64 times a second."""

    def get(self, timeout):
        return super().get(timeout=math.ceil(timeout * 64) / 64)


def test_the_clock_keeps_time_where_a_short_wait_lasts_longer(monkeypatch):
    monkeypatch.delattr("select.poll")
    monkeypatch.setattr(blame, "SEES_ACTIVITY", False)
    write_program(f"time.sleep(0.2)\n{ANSWER}")
    with seated("other", game_time_limit=99) as bot:
        bot.choose(FIRST_VIEW)
        bot.program.pipes.incoming = CoarseQueue()
        bot.choose(LATER_VIEW)
    assert bot.seconds > 0.12  # a clock that charged only the 4 ms that it asked for would show 0.05


@contextmanager
def busy_core():
    """Run four busy loops on one core, and yield the code with which a bot joins them there."""
    join = f"os.sched_setaffinity(0, {{{min(os.sched_getaffinity(0))}}})"
    # Each has a session of its own, as a bot has, since Linux may share a core out by session.
    command = [sys.executable, "-Sc", f"import os\n{join}\nwhile True: pass"]
    loops = [subprocess.Popen(command, start_new_session=True) for _ in range(4)]
    try:
        yield join
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


THINK = """import threading
def think(seconds):
    {join}
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
def on_thread(seconds):
    thread = threading.Thread(target=think, args=[seconds])
    thread.start()
    thread.join()
def in_child(seconds):
    if not os.fork():
        think(seconds)
        os._exit(0)
    os.wait()
def on_threads(seconds):
    for _ in range(3): threading.Thread(target=think, args=[seconds]).start()
    time.sleep(seconds)"""


@on_linux
@pytest.mark.parametrize("how", ["think", "on_thread", "in_child"])
def test_waiting_for_a_core_is_not_charged(how):
    with busy_core() as join:
        write_bot("mine.py", f"{how}(0.15)\nreturn view.actions()[0]", THINK.format(join=join))
        with seated("mine.py", 0.3) as bot:
            bot.choose(FIRST_VIEW)
    assert bot.seconds > 0.1


@on_linux
@pytest.mark.parametrize("how", ["time.sleep", "in_child", "on_threads"])
def test_a_bot_that_sleeps_or_spins_on_a_busy_core_is_still_ended(how):
    with busy_core() as join:
        write_bot("mine.py", f"{how}(999)", THINK.format(join=join))
        with seated("mine.py", 0.1) as bot, pytest.raises(Forfeit, match=r"more than 0\.1 s"):
            bot.choose(FIRST_VIEW)


@on_linux
@pytest.mark.parametrize(
    "extra",
    [
        f"{ANSWER}; {ANSWER}",
        f"{ANSWER}; time.sleep(0.05); {ANSWER}",
        f"print('thinking'); time.sleep(0.05); {ANSWER}",
        f"{ANSWER}; print('done')",
    ],
    ids=["at once", "late", "before", "after"],
)
def test_an_extra_line_costs_one_game_and_is_named(cli, extra):
    write_program(
        f"asked += 1\nif asked == 3 and not os.path.exists('x'): open('x', 'w'); {extra}\nelse: {ANSWER}",
        "asked = 0",
    )
    cli(*MATCH, "other", "eager", "--games", 4)
    assert forfeits() == 1 and "sent an extra line" in json.dumps(standings()["faults"])


@on_linux
@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("held.append('reload')", "seemed to be waiting.*flushes"),
        ("print('{}', end='')", "no end of line"),
        ("all(iter(lambda: 1, 0))", r"0\.1 s$"),
    ],
)
def test_a_missing_flush_is_told_from_slowness(reply, fault):
    write_program(f"if held: {reply}\nelse: held.append({ANSWER})", "held = []")
    with seated("other", 0.1) as bot:
        bot.choose(FIRST_VIEW)
        with pytest.raises(Forfeit, match=fault):
            bot.choose(LATER_VIEW)


def test_a_wrong_return_names_the_likely_mistake():
    returns = "[Reload, view.hand[0], 'reload', view.actions][next(TRIES)]"
    write_bot("mine.py", f"return {returns}", "from dragonwood_tui.api import Reload\nTRIES = iter(range(4))")
    advice = (
        r"class Reload.*Write Reload\(\)",
        r"Write Give\(card\)",
        r"one of view\.actions\(\)",
        "Call it",
    )
    with seated("mine.py") as bot:
        bot.may_replay = True  # so that one process, which outlives such faults, makes them all
        for words in advice:
            with pytest.raises(Forfeit, match=words):
                bot.choose(FIRST_VIEW)


def test_an_entry_runs_in_its_folder(cli):
    write_bot("class/ann.py", top="open('weights.txt')")
    write_bot("class/bo/mine.py", top="open('own.txt')")
    Path("class/bo/bot.toml").write_text('class = "mine.py:Mine"')
    Path("class/weights.txt").touch()
    Path("class/bo/own.txt").touch()
    assert cli("tournament", "run", "--entries", "class", "--players", 2, *MATCH[2:]).status == 0
    assert {"ann", "bo"} <= {row["bot"] for row in standings()["standings"]} and forfeits() == 0
    assert "It runs in another folder" in cli("tournament", "check", "class/ann.py").out


def test_prints_carry_the_bots_name_and_a_flood_is_cut_short(cli):
    write_bot("loud.py", "print('x\\n' * 300, end='')\nreturn view.actions()[0]")
    write_bot("odd.py", top="print('\\x1b[31mred\\x1b[2J\\rover', end='')")
    lines = cli(*MATCH, "loud.py", "odd.py").err.splitlines()
    assert lines.count("[loud.py] x") == 2 * program.MAX_PRINTED_LINES and "[odd.py] red?[2J?over" in lines
    assert sum(line.startswith("[loud.py] ... It prints too much") for line in lines) == 2 and not forfeits()


def test_one_endless_line_is_cut_short_too(capsys):
    relay = program.Prints("loud", quiet=False)
    for _ in range(9):
        relay.add("x" * 65536)
    line, notice = capsys.readouterr().err.splitlines()
    assert line == "[loud] " + "x" * program.MAX_PRINTED_CHARACTERS and "too much" in notice
