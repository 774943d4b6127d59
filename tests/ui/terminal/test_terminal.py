"""The real program on a real pty."""

import re
import signal
import sys
import termios
import time

import pytest

from saves.store import Store, load
from tests.harness.terminal import DOWN, DRAGONWOOD, ENTER, RIGHT, UP, Pty

PLAY = ["play", "--seed", "5", "--first", "1", "--speed", "instant", "--save", "game"]
SEATS = ["--seat", "Ann", "--seat", "bot:eager"]


def start(*more, program=DRAGONWOOD, **options):
    terminal = Pty([*program, *PLAY, *(more or SEATS)], **options)
    terminal.wait_for("Your turn")
    return terminal


def moves():
    return load(Store.default().find("game")).moves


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


def test_a_crash_restores_the_terminal_and_exits_non_zero():
    bug = "from dragonwood_tui.play.controller import Controller as C; C._sort = lambda self: 1 / 0"
    with start(
        program=[sys.executable, "-c", f"{bug}; from dragonwood_tui.cli import main; main()"]
    ) as terminal:
        terminal.send("s")
        assert terminal.exit_status() == 1 and restored(terminal)
        assert b"ZeroDivisionError" in terminal.output and b"Traceback" not in terminal.output


def test_noise_makes_no_move_and_the_next_key_works():
    with start() as terminal:
        terminal.press("1", "Enter Attack")
        noises = [
            b"\xe9a",
            b"\xe9r",
            b"\x1b[M#\x82!",
            b"\x1b[M rr",
            b"\xff\xfe",
            b"\x1b[200~r\r\x1b[201~",
            b"\x1br",
            b"\x1bq",
        ]
        for noise in [*noises, b"\x1b\r", b"\x1b[12;99z", b"\xe9"]:
            terminal.send(noise)
            terminal.settle(0.1)
        terminal.press("3", "Enter Attack")
        for lag in (0.15, 0.5):
            terminal.send(b"\x1b")
            time.sleep(lag)
            terminal.send(b"[D")
        terminal.settle()
        assert moves() == [] and "Adventurer discards" not in terminal.text
        terminal.press("r", "Turn 3")


def test_type_ahead_and_a_doubled_enter_never_pick_a_wound():
    with start() as terminal:
        terminal.press("5" + DOWN * 2, "Enter Attack")
        terminal.press(ENTER, "cannot succeed")
        terminal.press(DOWN + ENTER * 3, "Your wound")
        terminal.settle(0.6)
        assert len(moves()) == 1
        terminal.press(ENTER, "Turn 3")


def test_keys_that_arrive_together_act_in_order():
    with Pty(DRAGONWOOD) as terminal:
        terminal.wait_for("New game")
        terminal.press(ENTER + UP + "Anx\x7fn" + DOWN + RIGHT + ENTER, "(?s)Ann .*(Rowan|Bram) ")


def test_a_tiny_window_shows_a_notice_and_keeps_the_selection():
    with start() as terminal:
        terminal.press("3" + RIGHT + " ", "Enter")
        terminal.settle()
        before = terminal.text
        terminal.resize(20, 5)
        terminal.wait_for("Too small")
        terminal.send("r\r")
        terminal.settle()
        terminal.resize(80, 24)
        terminal.until(lambda: terminal.text == before)
        assert moves() == []


@pytest.mark.parametrize(("flag", "env"), [(["--ascii"], {}), ([], {"LC_ALL": "C"}), ([], {"LANG": "C"})])
def test_ascii_only(flag, env):
    with start("--seat", "Zoë龍", "--seat", "bot:eager", *flag, env=env) as terminal:
        for key, then in (
            ("1", "Enter Attack"),
            ("?", "ask the coach"),
            (RIGHT, "adventurers"),
            ("q", "Saved"),
        ):
            terminal.press(key, then)
        assert terminal.output.isascii() and b"Zoe??" in terminal.output


@pytest.mark.parametrize(
    ("env", "allowed"), [({"NO_COLOR": "1"}, "2?[0-9]"), ({"TERM": "xterm"}, "2?[0-9]|[349][0-79]")]
)
def test_few_colours_or_none(env, allowed):
    with start(env=env) as terminal:
        assert "✓" in terminal.press("1", "Enter Attack")
        codes = {
            code
            for found in re.findall(r"\x1b\[([\d;]+)m", terminal.output.decode())
            for code in found.split(";")
        }
        assert "7" in codes and all(re.fullmatch(allowed, code) for code in codes)


def test_control_codes_in_a_name_never_reach_the_terminal():
    with start("--seat", "a\x1b]0;x\x07\x9b\u202e", "--seat", "bot:eager") as terminal:
        assert "a?]0;x???" in terminal.text and b"\x07" not in terminal.output


def test_a_dumb_terminal_plays_a_whole_game_line_by_line():
    with Pty([*DRAGONWOOD, *PLAY, *SEATS, "--variant", "short_game"], {"TERM": "dumb"}) as terminal:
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


def test_plain_commands(cli):
    typed = "?\nnonsense\nstomp 1 R99\n3\nscream\nh\nd\nl\ns\nrules\ncards\nstomp 1 \nr\nq\n"
    out = cli(*PLAY, *SEATS, typed=typed).out
    expected = ["numbers in a row", "is not a move", "no card 'r99'", "Selected: Scream", "Hint: "]
    expected += ["Adventurer discards", "# The rules", "Gooey Glob", "at least one card"]
    assert [words for words in expected if words not in out] == []
    assert moves()[0] == "reload"
    assert "Turn 3" in cli(typed="continue\n").out


def test_enter_follows_a_plain_hint(cli):
    out = cli(*PLAY, *SEATS, typed="h\n\n" * 6 + "q\n").out
    assert "Selected: Reload. Enter draws a card." in out
    assert load(Store.default().find("game")).game.turns >= 2 * out.count("Hint: Reload") > 0


def test_partial_redraws_leave_the_screen_as_a_whole_redraw_would():
    with start("--seat", "龍a龍", "--seat", "bot:reckless") as terminal:
        for key in ["1", RIGHT, " ", "r", "3", DOWN, "r", "s", "2"]:
            terminal.send(key)
            terminal.settle()
        patched = terminal.text
        terminal.press("?", "ask the coach")
        terminal.send("?")
        terminal.until(lambda: terminal.text == patched)
