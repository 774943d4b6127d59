"""Between Textual and a terminal: keys in, and pictures and titles out."""

import asyncio
from unicodedata import east_asian_width

import pyte.screens
import pytest
import textual.app
from textual.widgets import Static

from dragonwood_tui.ui.terminal.driver import colours_in
from tests.harness.terminal import CTRL_L, DOWN, DRAGONWOOD, ENTER, ESCAPE, RIGHT, UP, Pty
from tests.ui.pty_game import PLAY, SEATS, moves, start
from tests.ui.terminal.apps import KeyLogApp, RecordingTerminal, run_app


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
            terminal.send_alone(noise)
        assert "Your turn" in terminal.wait_for_keys() and moves() == []
        terminal.press("r", "Turn 3")


def test_the_late_half_of_an_arrow_key_is_not_read_as_letters():
    with start() as terminal:
        terminal.press("3", "Enter Attack")
        terminal.send_alone(ESCAPE)
        terminal.send("[D")
        assert "Adventurer discards" not in terminal.wait_for_keys()
        terminal.press("1", "Enter Attack")
        terminal.send(ESCAPE)
        terminal.until(lambda: "Enter Attack" not in terminal.text)  # the wait ran out, so it counted as Esc
        terminal.send("[D")
        assert "Adventurer discards" not in terminal.wait_for_keys() and moves() == []


def test_type_ahead_and_a_doubled_enter_never_pick_a_wound():
    with start() as terminal:
        terminal.press("5" + DOWN * 2, "Enter Attack")
        terminal.press(ENTER, "cannot succeed")
        terminal.press(DOWN + ENTER * 3, "Your wound")
        assert "Your wound" in terminal.wait_for_keys() and len(moves()) == 1
        terminal.press_until(ENTER, "Turn 3")


def test_keys_that_arrive_together_act_in_order():
    with Pty(DRAGONWOOD) as terminal:
        terminal.wait_for("New game")
        own_game = DOWN + ENTER + "8"
        terminal.press(own_game + UP + "Anx\x7fn" + DOWN + RIGHT + ENTER, "(?s)Ann .*(Rowan|Bram) ")


def test_a_tiny_window_shows_a_notice_and_keeps_the_selection():
    with start() as terminal:
        terminal.press("3" + RIGHT + " ", "Enter")
        before = terminal.wait_for_keys()
        terminal.resize(20, 5)
        terminal.wait_for("Too small")
        terminal.screen.reset()
        terminal.press("r" + ENTER + CTRL_L, "Too small")  # the redraw shows that the keys were handled
        terminal.resize(80, 24)
        terminal.until(lambda: terminal.above_key_line == before)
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


def test_control_codes_in_a_name_never_reach_the_terminal():
    with start("--seat", "a\x1b]0;x\x07\x9b\u202e", "--seat", "bot:eager") as terminal:
        assert "a?]0;x???" in terminal.text and b"\x07" not in terminal.output


def test_partial_redraws_leave_the_screen_as_a_whole_redraw_would():
    with start("--seat", "龍a龍", "--seat", "bot:reckless") as terminal:
        for keys, turn in ((["1", RIGHT, " ", "r"], 3), (["3", DOWN, "r"], 5), (["s", "2"], 5)):
            for key in keys:
                terminal.send(key)
                terminal.wait_for_keys()
            terminal.wait_for(f"Your turn.*Turn {turn}")
        before = terminal.wait_for_keys()
        terminal.press("?", "ask the coach")
        terminal.send("?")
        terminal.until(lambda: terminal.above_key_line == before)


def test_the_title_is_text_and_the_earlier_one_comes_back():
    terminal = RecordingTerminal()
    terminal.set_title("Zoë\x07\x1b\\\x9c" + "x" * 500)
    terminal.ring()
    assert terminal.take() == b""
    for _ in range(2):
        terminal.enter()
        assert f"\x1b[22;2t\x1b]2;Zoë??\\?{'x' * 93}\x07".encode() in terminal.take()
        terminal.leave()
        assert terminal.take().count(b"\x1b[23;2t") == 1
    terminal.enter()
    terminal.take()
    terminal.ascii = True
    for title in ("Zoë", "Zoë", ""):
        terminal.set_title(title)
    terminal.ring()
    assert terminal.take() == b"\x1b]2;Zoe\x07\x1b]2;\x07\x1b[23;2t\x07"
    terminal.leave()
    assert b"23;2t" not in terminal.take()


@pytest.mark.parametrize(
    ("bound", "keys"), [(set(), ["q"]), ({"ctrl+l", "ctrl+z"}, ["ctrl+l", "ctrl+z", "q"])]
)
def test_a_users_own_binding_comes_first(bound, keys):
    terminal, done = RecordingTerminal(), []
    terminal.own_keys = dict.fromkeys(["ctrl+l", "ctrl+z"], lambda: done.append(True))
    terminal.bound = bound
    app = KeyLogApp(terminal)

    async def press():
        terminal.on_input(b"\x0c\x1aq")

    run_app(app, press)
    assert app.keys == keys and len(done) == 3 - len(keys)


def test_copying_sends_the_text_encoded_and_only_while_the_app_shows():
    terminal = RecordingTerminal()
    terminal.copy("won")
    assert terminal.take() == b""
    terminal.showing = True
    terminal.copy("won\x07")
    assert terminal.take() == b"\x1b]52;c;d29uBw==\x07"


@pytest.mark.parametrize(
    ("environ", "colours"),
    [
        ({"TERM": "xterm-256color"}, 256),
        ({"TERM": "xterm"}, 16),
        ({"TERM": "xterm", "COLORTERM": "truecolor"}, 256),
        ({"TERM": "screen.xterm-256color", "COLORTERM": "truecolor", "STY": "1.pts-0"}, 256),
        ({"TERM": "screen", "COLORTERM": "truecolor", "STY": "1.pts-0"}, 16),
        ({"TERM": "xterm-256color", "NO_COLOR": "1"}, 0),
        ({"TERM": "vt100"}, 0),
    ],
)
def test_colours_go_by_the_environment(environ, colours):
    assert colours_in(environ) == colours


def test_the_table_is_whole_where_ambiguous_characters_take_two_cells(monkeypatch):
    usual = pyte.screens.wcwidth
    monkeypatch.setattr(pyte.screens, "wcwidth", lambda c: 2 if east_asian_width(c) == "A" else usual(c))
    with Pty([*DRAGONWOOD, *PLAY, *SEATS]) as terminal:
        answers = []
        terminal.screen.write_process_input = answers.append  # about where its cursor is
        terminal.wait_for("Your turn")
        terminal.send("".join(answers))  # after the first frame, as over a slow link
        terminal.until(lambda: not [c for c in terminal.text if east_asian_width(c) == "A"])
        shown = terminal.wait_for("Your turn")
        assert not shown.isascii() and "⠛" not in shown  # text art, and not half blocks' stand-ins
        assert "Enter Attack" in terminal.press("1", "Enter Attack") and moves() == []


def test_only_the_kinds_of_character_that_a_terminal_widens_are_replaced():
    terminal = RecordingTerminal()
    assert terminal.events_in(["\x1b[2;2R", "\x1b[2;6R", "\x1b[2;10R", "\x1b[2;999R"]) == []
    assert terminal.adapt("\x1b[1;1H─▀é♥").endswith("─▀é♥")
    (repaint,) = terminal.events_in(["\x1b[2;15R"])
    assert terminal.action_for(repaint) == terminal.repaint
    assert terminal.adapt("\x1b[1;1H─▀é♥").endswith("─▀é❥")


def test_a_frame_is_whole_on_windows_where_textual_writes_it_in_pieces(monkeypatch):
    class Rainbow(KeyLogApp):
        def compose(self):
            yield Static("".join(f"[#{n:03x}fff on #{n:03x}000]{n % 10}[/]" for n in range(400)))

    monkeypatch.setattr(textual.app, "WINDOWS", True)
    terminal, screen = RecordingTerminal(), pyte.Screen(40, 10)
    app = Rainbow(terminal)

    async def look():
        while b"9" not in terminal.sent.partition(b"\x1b[10;")[2]:
            await asyncio.sleep(0.01)
        pyte.ByteStream(screen).feed(terminal.take())
        app.exit()

    run_app(app, look)
    assert screen.display == ["0123456789" * 4] * 10
