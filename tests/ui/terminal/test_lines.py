"""The line discipline."""

import asyncio

import pyte
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.ui.terminal.lines import BACKLOG, LINE_LENGTH, LINES_AHEAD, LineTerminal
from tests.ui.driving import in_loop


class Recorder(LineTerminal):
    sent, reading = b"", True

    def send(self, data):
        self.sent += data

    def ready(self):
        return self.reading

    @property
    def shown(self):
        screen = pyte.Screen(self.columns, 20)
        pyte.ByteStream(screen).feed(self.sent)
        return [row.rstrip() for row in screen.display if row.strip()]

    async def all_lines(self):
        self.end_input()
        return [line async for line in self._each()]

    async def _each(self):
        while (line := await self.read()) is not None:
            yield line


@in_loop
async def test_editing_and_every_kind_of_enter_a_byte_at_a_time():
    lines = Recorder()
    typed = "no\x15h龍\x7fe\u0301\bi\x1b[A\x1b]11;rgb:0/0/0\x07\r\n\x7fa b\x17\tc\n\r"
    typed += "\x1b[200~é\x1b[Ax\x1b[201~\r\0"
    for byte in typed.encode():
        lines.receive(bytes([byte]))
    assert await lines.all_lines() == ["hi", "a  c", "", "éx"]
    assert lines.shown == ["hi", "a  c", "éx"]


@in_loop
async def test_news_appears_above_what_is_being_typed():
    lines = Recorder(columns=10)
    lines.prompt()
    lines.prompt()
    lines.receive(b"hello")
    lines.say("a\x1b[2J")
    assert lines.shown == ["a?[2J", "> hello"]
    lines.receive(b" there")
    lines.say("b")
    lines.receive(b"\x7f" * 6 + b"\r")
    assert lines.shown[1:5] == ["> hello th", "ere", "b", "> hello th"] and lines.shown[-1] == "> hello"
    assert await lines.read() == "hello"


@in_loop
async def test_a_client_that_edits_its_own_lines_gets_no_echo():
    lines = Recorder(echo=False, newline="\n")
    lines.ascii = True
    lines.prompt()
    lines.say("Zoë")
    lines.receive(b"r\n")
    lines.finish("Bye.")
    assert lines.sent == b"> \nZoe\n> Bye.\n" and await lines.read() == "r"


@in_loop
async def test_a_cancelled_read_loses_nothing_and_typing_ahead_can_be_dropped():
    lines = Recorder()
    reading = asyncio.create_task(lines.read())
    await asyncio.sleep(0)
    lines.receive(b"one\rtwo\rthr")
    reading.cancel()
    await asyncio.wait([reading])
    assert await lines.read() == "one"
    lines.drop_typed_ahead()
    lines.receive(b"four\r")
    assert await lines.all_lines() == ["four"]


@in_loop
async def test_ctrl_d_ends_after_the_finished_lines_and_ctrl_c_at_once():
    for key, expected in ((b"\x04", ["r", None]), (b"\x03", [None, None])):
        lines = Recorder()
        lines.receive(b"r\rhalf" + key + b"more\r")
        assert [await lines.read(), await lines.read()] == expected


@in_loop
async def test_past_a_limit_a_line_is_refused_whole():
    lines = Recorder()
    lines.receive(b"x" * LINE_LENGTH + b"\r" + b"y" * (LINE_LENGTH + 1) + b"\r" + b"z\r" * LINES_AHEAD)
    assert await lines.all_lines() == ["x" * LINE_LENGTH] + ["z"] * (LINES_AHEAD - 1)
    assert lines.sent.count(b"That line was ignored") == 2


@in_loop
async def test_a_reader_who_stalls_is_owed_only_the_latest():
    lines = Recorder()
    lines.reading = False
    lines.prompt()
    for number in range(20_000):
        lines.say(f"line {number}")
    assert lines.sent == b""
    lines.reading = True
    while not lines.sent:
        await asyncio.sleep(0.05)
    assert len(lines.sent) < 1.1 * BACKLOG and lines.sent.endswith(b"line 19999\r\n> ")
    assert f"({20_000 - lines.sent.count(b'line '):,} lines went by unread.)".encode() in lines.sent


@given(st.binary(), st.binary().map(lambda data: data.decode("latin-1")))
def test_no_escape_code_is_ever_sent(typed, said):
    lines = Recorder()
    lines.receive(typed)
    lines.say(said)
    assert not {c for c in lines.sent.decode() if c < " " or "\x7f" <= c <= "\x9f"} - set("\r\n\b")
