"""Job control under a real shell, and repainting."""

import os
import shlex
import signal
import termios
from contextlib import contextmanager, suppress

import psutil

from tests.harness.terminal import CTRL_L, CTRL_Z, DRAGONWOOD, Pty

SEATS = ["--seat", "Ann", "--seat", "bot:eager"]
GAME = [*DRAGONWOOD, "play", *SEATS, "--seed", "1", "--first", "1", "--speed", "instant", "--save", "game"]


def on_the_shells_screen(terminal):
    return terminal.output.rfind(b"\x1b[?1049l") > terminal.output.rfind(b"\x1b[?1049h")


def wipe(terminal):
    """Blank the emulated screen, after taking in what the program has written so far."""
    terminal.settle(0)
    terminal.screen.reset()


@contextmanager
def under_a_shell(command):
    """dash, unlike bash, never mends a terminal's modes, so it shows the ones that it is left."""
    with Pty(["sh", "-i"], {"PS1": "ready$ ", "ENV": ""}) as terminal:
        terminal.wait_for("ready")
        terminal.press(command + "\r", "Your turn")
        started = psutil.Process(terminal.process.pid).children(recursive=True)
        try:
            yield terminal, next(each for each in started if "python" in each.name())
        finally:
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def test_ctrl_z_and_stop_signals_give_the_shell_its_screen_and_fg_redraws():
    script = shlex.join(["sh", "-c", shlex.join(GAME) + "; true"])
    with under_a_shell(script) as (terminal, game):
        for stop in (lambda: terminal.send(CTRL_Z), lambda: game.send_signal(signal.SIGTSTP)):
            stop()
            terminal.wait_for("Stopped")
            assert on_the_shells_screen(terminal) and termios.tcgetattr(terminal.slave)[3] & termios.ICANON
            terminal.press("bg; echo $((6 * 7))\r", "42")
            terminal.until(lambda: game.status() == psutil.STATUS_STOPPED)
            wipe(terminal)
            assert on_the_shells_screen(terminal)
            terminal.press("fg\r", "Your turn")
            assert not on_the_shells_screen(terminal)
        os.killpg(os.getpgid(game.pid), signal.SIGSTOP)
        terminal.wait_for("ready")
        wipe(terminal)
        terminal.press("fg\n", "Your turn")
        terminal.press(CTRL_Z, "Stopped")
        game.terminate()
        terminal.press("bg\r", "dragonwood resume")


def test_with_no_shell_ctrl_z_comes_straight_back_and_ctrl_l_redraws():
    with Pty(GAME) as terminal:
        terminal.wait_for("Your turn")
        for key in (CTRL_L, CTRL_Z):
            terminal.wait_for_keys()
            wipe(terminal)
            terminal.press(key, "Your turn")
        terminal.send("\x03")
        assert terminal.exit_status() == 130 and on_the_shells_screen(terminal)
