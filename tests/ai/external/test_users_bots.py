import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from ai.bot import Forfeit
from ai.external.bots import UserBot
from ai.external.pipes import ThreadedPipes
from dragonwood_tui.api import Reload, card, new_game
from dragonwood_tui.config.settings import Config, load_config
from dragonwood_tui.support.errors import BadInput
from tests.ai.external.helpers import FIRST_VIEW, LATER_VIEW, seated
from tests.harness.terminal import DRAGONWOOD
from tests.rigging import ROOT
from tests.tournaments.bots import MATCH, write_bot, write_program
from tests.tournaments.runs import all_gone, standings, wait_until
from tournaments.store import read_standings


def test_a_broken_entrant_leaves_the_others_figures_alone(cli):
    write_bot("broken.py", "return None")
    bots = "tuned,eager,random,broken.py"
    cli("tournament", "run", "--bots", bots, "--players", 4, "--games", 60, "--jobs", 1)
    rows = {row["bot"]: row for row in standings()["standings"]}
    assert (
        rows["random"]["win_rate"] < 0.1 < 0.6 < rows["tuned"]["win_rate"]
        and rows["tuned"]["mean_score"] > 10
    )
    assert [rows["broken.py"][key] for key in ("wins", "forfeits", "scored", "mean_score")] == [0, 60, 0, 0]
    assert rows["tuned"]["head_to_head"]["broken.py"] == 1 and rows["random"]["scored"] == 60
    cli(*MATCH, "broken.py", "tuned")
    assert [(row["wins"], row["scored"]) for row in standings()["standings"]] == [(2, 0), (0, 0)]


def test_runs_repeat_whatever_a_bot_takes_its_chance_from(cli):
    choose = """import numpy
order = list({str(each) for each in view.hand}), list(set(view.hand)), TOP, numpy.random.randint(99)
return random.Random(str(order)).choice(view.actions())"""
    write_bot("mine.py", choose, "TOP = random.random()")
    result = cli("tournament", "check", "mine.py", "--variant", "short_game")
    assert result.status == 0 and "it repeats" in result.out


def test_check_gives_the_whole_traceback_and_sees_what_does_not_repeat(cli):
    Path("helper.py").write_text("def think():\n    return 1 / 0\n")
    write_bot("raises.py", "helper.think()", "import helper")
    write_bot("counts.py", "SEEN.append(1)\nreturn view.actions()[-(len(SEEN) % 7 == 0)]", "SEEN = []")
    result = cli("tournament", "check", "raises.py", "counts.py", "tuned", "--variant", "short_game")
    result.refused("raises.py and counts.py failed", status=1)
    assert 'File "helper.py", line 2, in think' in result.out and "ai/external" not in result.out
    assert "counts.py: FAILED. It does not repeat" in result.out and "tuned: ok" in result.out


def test_an_edited_module_is_noticed(cli):
    Path("helper.py").write_text("PLACE = 0\n")
    write_bot("mine.py", "import helper\nreturn view.actions()[helper.PLACE]")
    cli(*MATCH, "mine.py", "eager")
    cli("tournament", "game", "standings.toml", 1).refused("--bot")
    assert cli("tournament", "game", "standings.toml", 1, "--bot", "mine.py").status == 0
    Path("helper.py").write_text("PLACE = -1\n")
    cli(*MATCH, "mine.py", "eager", "--resume").refused("helper.py has changed")
    cli("tournament", "game", "standings.toml", 1, "--bot", "mine.py").refused("helper.py has changed")
    cli(*MATCH, "mine.py", "eager", "--out", "helper.py").refused("source")


def test_a_bot_has_its_own_ai_module_relative_imports_params_and_a_hook(cli):
    top = "import ai\nfrom . import near\nfrom dragonwood_tui.api import built_in_bot"
    more = """def __init__(self, word): self.word = word
def on_game_end(self, view): print(self.word, ai.X, near.X, view.history[-1].kind, len(view.scores()))"""
    write_bot("club/mine.py", "return built_in_bot('tuned').choose(view)", top, more)
    Path("club/ai.py").write_text("X = 1\n")
    Path("club/near.py").write_text("from ai import X as Y\nX = Y + 1\n")
    result = cli(*MATCH, "club/mine.py:word=hi", "tuned")
    assert result.err.count("[club/mine.py:word=hi] hi 1 2 ended 2\n") == 2
    assert "Thinking time" in cli("tournament", "show", "standings.toml").out
    assert standings()["matches"][0]["wins"] == [1, 1]
    cli(*MATCH, "club/mine.py:wrod=hi", "tuned").refused("params", "word")


def test_breakpoint_reads_the_terminal(cli):
    write_bot("mine.py", "answer = 6 * 7\nbreakpoint()\nreturn None")
    result = cli("tournament", "check", "mine.py", typed="p answer + 1\nc\n")
    assert "(Pdb) 43" in result.err and "returned NoneType" in result.out


def test_loading_and_blocked_prints_are_not_charged_but_a_games_thinking_is(monkeypatch):
    class Blocked:
        def write(self, text):
            if "x" in text and not waited:
                waited.append(time.sleep(0.4))

        def flush(self):
            pass

    waited, game = [], new_game(2, seed=1, first=0)
    # It thinks by using the processor. On a busy machine, the clock may forgive part of a sleep.
    think = "def think():\n    end = time.process_time() + 0.15\n    while time.process_time() < end: pass"
    choose = "think() if view.turn else print('x' * 200_000)\nreturn view.actions()[0]"
    write_bot("mine.py", choose, top=think, more="def __init__(self): time.sleep(0.4)")
    monkeypatch.setattr(sys, "stderr", Blocked())
    with (
        seated("mine.py", console="print", game_time_limit=0.3) as bot,
        pytest.raises(Forfeit, match=r"0\.3 s for the game"),
    ):
        while True:
            game.play(bot.choose(game.view(0)))
            game.play(Reload())
    assert waited and 2 <= game.turns <= 6


SPAWNS = """import subprocess
stray = subprocess.run("sleep 99 >/dev/null 2>&1 & echo $!", shell=True, start_new_session=True, stdout=-1)
pool = ProcessPoolExecutor(1)
worker = pool.submit(os.getpid).result()
with open("draft", "w") as file: print(os.getpid(), worker, int(stray.stdout), file=file)
os.rename("draft", "pids")
pool.submit(time.sleep, 99).result()"""


def spawned():
    wait_until(Path("pids").exists)
    return [psutil.Process(int(pid)) for pid in Path("pids").read_text().split()]


def test_closing_a_thinking_bot_ends_its_whole_tree():
    write_bot("mine.py", SPAWNS, "from concurrent.futures import ProcessPoolExecutor")
    tree = []
    with seated("mine.py") as bot:
        threading.Thread(target=lambda: (tree.extend(spawned()), bot.close())).start()
        with pytest.raises(Forfeit):
            bot.choose(FIRST_VIEW)
    wait_until(lambda: len(tree) == 3 and all_gone(tree))


def test_a_killed_run_leaves_no_process_of_a_bot():
    write_bot("mine.py", SPAWNS, "from concurrent.futures import ProcessPoolExecutor")
    run = subprocess.Popen([*DRAGONWOOD, *map(str, MATCH), "mine.py", "eager", "--time-limit", "99"])
    tree = spawned()
    run.kill()
    run.wait()
    wait_until(lambda: all_gone(tree))


@pytest.mark.parametrize(
    "broken", ["Process.environ", "Process.children", "Process.kill", "Process.status", "pids"]
)
def test_cleaning_up_costs_no_results_whatever_psutil_raises(cli, monkeypatch, broken):
    def fail(*_, **__):
        raise SystemError("as on macOS")

    write_bot("mine.py")
    monkeypatch.setattr(f"psutil.{broken}", fail)
    result = cli(
        *MATCH, "mine.py", "eager", *(("--jobs", 2) if broken in ("Process.environ", "pids") else ())
    )
    assert result.status == 0 and standings()["tournament"]["complete"]


def test_a_suspended_run_charges_nobody():
    choose = "open('asked', 'w')\nwhile not os.path.exists('go'): time.sleep(0.01)\nreturn view.actions()[0]"
    write_bot("mine.py", choose)
    with subprocess.Popen(
        [*DRAGONWOOD, *map(str, MATCH), "mine.py", "eager", "--time-limit", "1"], stdout=subprocess.DEVNULL
    ) as run:
        wait_until(Path("asked").exists)
        os.kill(run.pid, signal.SIGSTOP)
        time.sleep(1.1)  # the suspension itself, which must outlast the time limit
        switches = psutil.Process(run.pid).num_ctx_switches().voluntary
        os.kill(run.pid, signal.SIGCONT)
        # Only once the run has gone back to waiting has it looked at the clock.
        wait_until(lambda: psutil.Process(run.pid).num_ctx_switches().voluntary > switches + 1)
        Path("go").touch()
    assert (
        "faults" not in standings()
        and read_standings(Path("standings.toml")).run.thinking["mine.py"].longest < 1
    )


def test_a_move_taken_back_starts_the_game_anew_in_a_new_process():
    write_bot(
        "mine.py",
        "SEEN.append(1)\nprint(len(SEEN), len(view.history))\nreturn view.actions()[0]",
        "SEEN = []",
    )
    with seated("mine.py") as bot:
        heard = []
        for view in (FIRST_VIEW, LATER_VIEW, FIRST_VIEW):
            bot.choose(view)
            heard.append(bot.program.recent_output.splitlines()[-1])
    assert heard == ["1 2", "2 4", "1 2"]


def test_only_the_config_vouches_for_a_name_in_a_file():
    write_bot("mine.py", top="open('ran', 'w')")
    Path("config.toml").write_text('[bots.mine]\nclass = "mine.py:Mine"\n')
    config = load_config(Path("config.toml"))
    assert [
        config.vouches_for(name) for name in ("Mine", "mine:greed=1", "mine:model=x", "mine.py", "tuned")
    ] == [True, True, False, False, False]
    for name in ("mine", "mine.py", "search:playouts=999999"):
        with pytest.raises(BadInput):
            config.for_guests().bot(name)
    with pytest.raises(Forfeit):
        UserBot(config.bots["mine"].code, "print").choose(FIRST_VIEW)
    assert not Path("ran").exists() and Config().bot("mine.py").code.class_name == "Mine"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example_plays(cli):
    shutil.copy(ROOT / "docs" / "examples" / "bot.js", ".")
    Path("config.toml").write_text('[bots.js]\ncommand = ["node", "bot.js"]\n')
    cli(*MATCH, "js", "js:nerve=1", "--games", 2, "--time-limit", 30)
    data = standings()
    assert (
        data["matches"][0]["wins"] == [2, 0]
        and "faults" not in data
        and "bot.js" in data["tournament"]["modules"]["js"]
    )


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("while True: sys.stdout.write('x' * 9999)", "endless reply"),
        ("while True: print(' \\n' * 9999)", "endless reply"),
        ("print('thinking')", "not JSON: 'thinking'"),
        ("print('[' * 99999)", "not JSON"),
        ("print('{\"move\": 1}')", "not like"),
        ('print(\'{"action": "strike 9 R1"}\')', "played illegally"),
        ('print(\'{"action": "give R1"}\')', "played illegally"),
        ("sys.exit('out of luck')", "exited with status 1"),
    ],
)
@pytest.mark.parametrize("threaded", [False, True])
def test_a_programs_fault_says_which(monkeypatch, reply, fault, threaded):
    if threaded:
        monkeypatch.delattr("select.poll")
    write_program(reply)
    with seated("other") as bot, pytest.raises(Forfeit, match=fault):
        assert isinstance(bot.start().pipes, ThreadedPipes) == threaded
        bot.choose(FIRST_VIEW)


def test_a_program_may_load_slowly_but_not_think_so():
    write_program(
        "time.sleep(99 * message['view']['turn'])\nprint('\\n{\"action\": \"Reload\"}\\r')", "time.sleep(0.4)"
    )
    game = new_game(2, seed=1, first=0)
    with seated("other", 0.2) as bot:
        game.play(bot.choose(game.view(0)))
        game.play(Reload())
        with pytest.raises(Forfeit, match=r"more than 0\.2 s"):
            bot.choose(game.view(0))


def test_a_program_that_hangs_gets_longer_for_its_first_reply_only_once():
    write_program("time.sleep(99)")
    with seated("other", 0.05) as bot:
        charged = []
        for _ in range(2):
            program = bot.start()
            program.allowance = 0.3
            bot.may_replay = True
            with pytest.raises(Forfeit, match=r"more than 0\.05 s"):
                bot.choose(FIRST_VIEW)
            charged.append(program.spent)
    assert charged[0] > 0.3 > charged[1]


@pytest.mark.parametrize("value", ["1979-05-27", "[1, { deep = inf }]"])
def test_params_that_cannot_travel_are_refused(cli, value):
    Path("config.toml").write_text(f'[bots.mine]\nclass = "mine.py:Mine"\nparams = {{ when = {value} }}')
    cli("bots").refused("params.when", "Put it in quotes")


def test_a_program_that_cannot_start_is_refused(cli):
    write_program("pass", "import nothing_like_it")
    cli(*MATCH, "other", "eager").refused("cannot be loaded", "nothing_like_it")
    Path("config.toml").write_text('[bots.other]\ncommand = ["./no-such-program"]\n')
    cli(*MATCH, "other", "eager").refused("no-such-program", "no such file")
    Path("config.toml").write_text('[bots.other]\ncommand = "node bot.js"\n')
    cli("bots").refused('["node", "bot.js"]')


def test_a_program_is_sent_null_for_no_limit_and_names_for_cards(cli):
    write_program("print(json.dumps({'action': message['actions'][-1]}))")
    Path("other.py").write_text(Path("other.py").read_text() + "    open('heard', 'a').write(line)\n")
    cli(*MATCH, "other", "eager", "--time-limit", 30)
    heard = [json.loads(line) for line in Path("heard").read_text().splitlines()]
    *_, hello = (message for message in heard if message["type"] == "hello")  # the first is a trial load's
    assert (hello["time_limit"], hello["game_time_limit"]) == (30, None)
    history = next(message for message in heard if message["type"] == "end")["view"]["history"]
    attack = next(event["action"] for event in history if event["kind"] == "attacked")
    assert attack.keys() == {"target", "attack", "cards", "using"}
    assert all(card(event["card"]) for event in history if event["kind"] == "discarded")
    assert all(card(name) for event in history if event["kind"] == "drew" for name in event["cards"])
