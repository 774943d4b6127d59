"""Starting the right front end, and leaving the terminal as it was found."""

import re
import signal
import termios

import pytest

from dragonwood_tui.play.table import typeahead
from dragonwood_tui.play.table.controller import Controller
from saves.store import Store, load
from tests.harness.patching import patched
from tests.harness.terminal import Pty
from tests.ui.pty_game import PLAY, SEATS, moves, start


def restored(terminal):
    output = bytes(terminal.output)
    modes = set(re.findall(rb"\x1b\[\?(\d+)h", output)) - {b"7", b"25"}
    assert {b"1000", b"1049"} <= modes
    cooked = termios.tcgetattr(terminal.slave)[3] & termios.ICANON
    return cooked and all(output.rfind(b"?%bl" % mode) > output.rfind(b"?%bh" % mode) for mode in modes)


@pytest.mark.parametrize("sighup", [True, False])
def test_it_saves_and_goes_when_the_terminal_does(sighup):
    with start(controlling=sighup) as terminal:
        terminal.press("r", "Turn 3")
        terminal.hang_up()
        assert terminal.process.wait(20) == 129
    assert moves()[0] == "reload"


@pytest.mark.parametrize(
    ("how", "status"), [("q", 0), ("\x03", 130), (signal.SIGTERM, 143), (signal.SIGINT, 130)]
)
def test_every_way_out_restores_the_terminal(how, status):
    with start() as terminal:
        terminal.send(how) if isinstance(how, str) else terminal.process.send_signal(how)
        assert terminal.exit_status() == status and restored(terminal)
        assert b"dragonwood resume game" in terminal.output


def break_every_command():
    Controller.do = lambda *_: 1 / 0


def test_a_crash_restores_the_terminal_and_exits_non_zero():
    with start(program=patched(break_every_command)) as terminal:
        terminal.send("s")
        assert terminal.exit_status() == 1 and restored(terminal)
        assert b"ZeroDivisionError" in terminal.output and b"Traceback" not in terminal.output


def take_every_answer_at_once():
    typeahead.GUARD_SECONDS = typeahead.REPEAT_SECONDS = 0


def test_a_dumb_terminal_plays_a_whole_game_line_by_line():
    command = [*patched(take_every_answer_at_once), *PLAY, *SEATS, "--variant", "short_game"]
    with Pty(command, {"TERM": "dumb"}) as terminal:
        answered = 0
        while b"Game over" not in terminal.output:
            terminal.until(
                lambda seen=answered: terminal.output.count(b"\n> ") > seen or b"Game over" in terminal.output
            )
            prompt = terminal.output.decode().split("\n")[-2]
            answered += 1
            aim = "r" if answered % 4 else "1"
            terminal.send(("yes" if "anyway" in prompt else aim if "Your turn" in prompt else "") + "\n")
        assert terminal.exit_status() == 0 and b"\x1b" not in terminal.output
    assert load(Store.default().find("game")).game.over
