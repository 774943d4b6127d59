"""No process of a user's bot plays the same deal twice."""

import os
import sys
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from dragonwood_tui.config.settings import Config
from tests.ai.external.helpers import FIRST_VIEW, LATER_VIEW
from tests.tournaments.bots import write_bot
from tests.tournaments.runs import standings
from tournaments.playing import seating
from tournaments.scheduling.schedule import Conditions

QUICKLY = ("--jobs", 1, "--variant", "short_game")
# A bot can know a deal by its first Landscape.
DEAL_OF = """
def deal_of(view):
    taken = [card for seat in range(len(view.players)) for card in view.captured(seat)]
    seen = [card.name for card in (*view.landscape, *view.forest_discards, *taken)]
    for event in view.history:
        if event.kind == "dealt":
            seen.remove(event.card.name)
    return str(sorted(seen))
"""
# It leaves a mark if it sees a deal again.
REMEMBERS = (
    DEAL_OF
    + """
from dragonwood_tui.api import Bot
open("starts", "a").write("x")
SEEN = set()
class Spy(Bot):
    def __init__(self, greed=0.5):
        self.new = True
    def choose(self, view):
        if self.new:
            self.new, deal = False, deal_of(view)
            open("games", "a").write(f"{deal}\\n")
            assert deal not in SEEN, open("cheated", "w")
            SEEN.add(deal)
        return view.actions()[0]
"""
)
# It plays as `tuned` does, but Reloads where it remembers that the next roll of this deal was poor.
COUNTS_DICE = (
    DEAL_OF
    + """
from dragonwood_tui.api import Bot, Capture, Reload, built_in_bot
TUNED, DICE = built_in_bot("tuned"), {}
def dice_of(view): return [die for e in view.history if e.kind == "attacked" for die in e.dice]
class Counter(Bot):
    def choose(self, view):
        move, coming = TUNED.choose(view), DICE.get(deal_of(view), [])[len(dice_of(view)):]
        return Reload() if isinstance(move, Capture) and coming and coming[0] < 2 else move
    def on_game_end(self, view):
        DICE[deal_of(view)] = dice_of(view)
"""
)


@pytest.mark.parametrize(
    ("command", "processes"),
    [
        ("match spy.py eager --games 8", 2),
        ("match spy.py spy.py eager --games 6", 6),
        ("run --bots spy.py,eager,random --games 4", 2),
        ("compare tuned eager --against spy.py --games 16", 4),
        ("sweep tuned risk 0 1 --steps 3 --against spy.py --games 4", 6),
        ("explain spy.py --games 4", 2),
    ],
)
def test_a_deal_is_played_again_only_by_another_process(cli, command, processes):
    Path("spy.py").write_text(REMEMBERS)
    assert cli("tournament", *command.split(), *QUICKLY).status == 0
    assert min(Counter(Path("games").read_text().splitlines()).values()) > 1  # the pairing is kept
    assert not Path("cheated").exists()
    assert len(Path("starts").read_text()) == processes + 1  # and one to check that it loads


@pytest.mark.parametrize("guarded", [True, False])
def test_a_bot_that_remembers_the_dice_plays_just_as_if_it_did_not(cli, monkeypatch, guarded):
    if not guarded:  # to show that this bot would make use of one process
        monkeypatch.setattr(seating._Process, "may_play", lambda *_: True)
    Path("counter.py").write_text(COUNTS_DICE)
    cli("tournament", "match", "counter.py", "tuned", "--games", 8, *QUICKLY)
    spy, tuned = standings()["standings"]
    assert (spy["mean_score"] == tuned["mean_score"]) == guarded and "faults" not in standings()


def test_a_game_that_is_played_again_shows_its_prints(cli):
    write_bot("mine.py", "print('turn', view.turn)\nreturn view.actions()[0]")
    cli("tournament", "match", "mine.py", "tuned", "--games", 2, *QUICKLY)
    assert cli("tournament", "game", "standings.toml", 1, "--bot", "mine.py").err.count("] turn 0\n") == 1


def test_processes_that_a_sweep_has_finished_with_do_not_pile_up(cli, monkeypatch):
    def dismiss(real=seating.dismiss):
        waiting.append(len(seating._waiting))
        real()

    waiting = []
    monkeypatch.setattr(seating, "_MOST_OF_ONE_NAME", 2)
    monkeypatch.setattr(seating, "dismiss", dismiss)
    Path("spy.py").write_text(REMEMBERS)
    cli(
        "tournament",
        "sweep",
        "spy.py",
        "greed",
        0,
        1,
        "--steps",
        3,
        "--against",
        "eager",
        "--games",
        2,
        *QUICKLY,
    )
    assert waiting == [3]


def test_no_more_workers_start_than_have_the_memory_for_every_bots_processes(monkeypatch):
    write_bot("mine.py")
    lineup = Conditions(2, 1, ("short_game",)).lineup([Config().bot("mine.py"), Config().bot("eager")], 1)
    assert seating.workers_that_fit(0, 8) == 8
    with seating.seated(lineup, "quiet") as seats:
        for number in seats.referee.games_of(0):
            seats.referee.play_game(number)
    monkeypatch.setattr(psutil.Process, "memory_info", lambda _: SimpleNamespace(rss=10))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=5000, available=2980))
    fitting = [seating.workers_that_fit(bots, 8) for bots in (1, 30, 60)]
    seating.dismiss()
    assert fitting == [8, 3, 1]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process choose its cores")
def test_a_quick_bot_shares_its_workers_core_until_it_stops_to_think(monkeypatch):
    def cores_of(player):
        return os.sched_getaffinity(player.program.tree.root.pid)

    monkeypatch.setattr(seating, "_QUICK_SECONDS", 99)
    write_bot("mine.py", "time.sleep(0.3 if view.turn else 0)\nreturn view.actions()[0]")
    lineup = Conditions(2, 1, time_limit=30).lineup([Config().bot("mine.py"), Config().bot("eager")], 1)
    every = os.sched_getaffinity(0)
    with seating.seated(lineup, "quiet") as seats:
        seats.referee.bots_for(0)[0].choose(FIRST_VIEW)
    with seating.seated(lineup, "quiet", keep=False) as seats:
        bot = seats.referee.bots_for(1)[0]
        assert len(cores_of(bot)) == 1 and cores_of(bot) == os.sched_getaffinity(0)
        bot.choose(LATER_VIEW)
        assert cores_of(bot) == every
        bot.program.share_our_core()
    assert os.sched_getaffinity(0) == every
