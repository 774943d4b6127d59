"""From a terminal's bytes to keys."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.terminal.tokens import Tokenizer

COLOUR_REPLY = b"\x1b]11;rgb:1e1e/1e1e/1e1e\x1b\\"
NOT_KEYS = [
    COLOUR_REPLY,
    b"\x1b]11;rgb:1e1e/1e1e/1e1e\x07",
    "\x1b]lÜber ✜ r\x1b\\".encode(),  # both have the byte 9C, which alone ends a string
    b"\x1bO2R",
    b"\x1bO1;5R",
    b"\x1bNr",
    b"\x1bP>|tmux 3.3a\x1b\\",
    b"\x1bP1$r0\x07r\r\x1b\\",
    b"\x1b_Gi=1;error\x1b\\",
    b"\x1b^private\x1b\\",
    b"\x1bXstring \x1br r\x1b\\",
    b"\x1b[?62;4;22c",
    b"\x1b[?2026;2$y",
    b"\x1b[12;40R",
    b"\x1b[1\r;2r",
    b"\x1b[114~",
    b"\x1b[114u",
    b"\x1b[32~",
    b"\x1b[49A",
    b"\x1b[27;5;114~",
    b"\x1b[" + b"1;" * 60 + b"r",
    b"\x1b[M rr",
    b"\x1b[I",
    b"\x1b(B",
    b"\x1b%/r",
    b"\x1b\\",
    b"\x9b1;2r",
    b"\x8f2R",
    b"\x9d11;rgb:0/0/0\x9c",
    b"\x90r\x9c\x98r\x9c\x9er\x9c\x9fr\x9c",
    "\x9d11;rgb:0/0/0\x9c\x9b1;2r\x8f2R".encode(),
]


def keys(*chunks, gap=0.01):
    tokenizer, tokens = Tokenizer(), []
    for number, chunk in enumerate(chunks):
        tokens += tokenizer.overdue(number * gap) + tokenizer.feed(chunk, number * gap)
    return [getattr(event, "key", type(event).__name__) for token in tokens for event in events_of(token)]


def bytewise(data):
    return [bytes([byte]) for byte in data]


@pytest.mark.parametrize("sequence", NOT_KEYS)
def test_no_sequence_is_read_as_keys_however_it_is_split(sequence):
    data = b"a" + sequence + b"b"
    for cut in range(1, len(data)):
        assert keys(data[:cut], data[cut:]) == ["a", "b"]
    assert keys(*bytewise(data)) == ["a", "b"]


@pytest.mark.parametrize("sequence", [COLOUR_REPLY, b"\x1bO2R", b"\x1b[12;40R", b"\x1bP>|xterm\x1b\\"])
@pytest.mark.parametrize("gap", [0.2, 0.6, 3])
def test_nor_is_the_rest_of_one_that_stalled(sequence, gap):
    for cut in range(1, len(sequence)):
        expected = ["escape", "b"] if cut == 1 and gap > 0.25 else ["b"]
        assert keys(sequence[:cut], sequence[cut:], b"b", gap=gap) == expected


def test_nor_of_a_paste():
    assert keys(b"\x1b[200~one", b"r\r\x1b[201~", gap=60) == ["Paste"]


@pytest.mark.parametrize(
    ("start", "filler", "end"),
    [(b"\x1b]52;", "r✜".encode(), b"\x07"), (b"\x90", b"r\r", b"\x9c"), (b"\x1b[", b"1;", b"r")],
)
def test_an_endless_sequence_takes_no_room_and_ctrl_c_still_works(start, filler, end):
    data = start + filler * 20_000
    chunks = [data[at : at + 1001] for at in range(0, len(data), 1001)]
    tokenizer = Tokenizer()
    assert not any(tokenizer.feed(chunk, 0) or len(tokenizer.pending) > 16384 for chunk in chunks)
    assert keys(*chunks, end + b"b") == ["b"]
    assert keys(*chunks, b"\x03") == ["ctrl+c"]


@pytest.mark.parametrize("start", [b"\x1b]11;rgb", b"\x1bP", b"\x1b[1;", b"\x1bO", b"\x9f", b"\x1b[200~r"])
def test_a_pause_ends_an_unterminated_sequence(start):
    assert keys(start, b"r", b"1\r", gap=1.1) == ["r", "1", "enter"]


@pytest.mark.parametrize(
    ("data", "key"),
    [
        *((start + b"A", "up") for start in (b"\x1b[", b"\x1bO", b"\x9b", b"\x8f", b"\xc2\x9b")),
        (b"\x1bO2A", "shift+up"),
        (b"\x1b[1;5D", "ctrl+left"),
        (b"\x1bOR", "f3"),
        (b"\x1b[[A", "f1"),
        (b"\x1b[24~", "f12"),
        (b"\x1b[6~", "pagedown"),
        (b"\x1b[Z", "shift+tab"),
        (b"\x1bOq", "1"),
        (b"\x1b[<0;3;4M", "MouseDown"),
        (b"\r\n", "enter"),
        ("ѝ".encode(), "ѝ"),  # its second byte, alone, begins a string
        (b"\x1b]unterminated\x1b[B", "down"),
    ],
)
def test_real_keys_are_read(data, key):
    assert keys(data) == keys(*bytewise(data)) == [key]


PIECES = [b"\x1b", b"\x1b[", b"\x1b[<0;", b"\x1b[200~", b"\x1b]", b"\x1bO", b"\x9b", b"114", b";", b"~", b"r"]


@given(st.lists(st.binary(max_size=6) | st.sampled_from(PIECES)))
def test_after_any_bytes_and_a_pause_the_next_key_works(chunks):
    tokenizer = Tokenizer()
    for chunk in filter(None, chunks):
        for token in tokenizer.feed(chunk, 0):
            if len(token) > 1:  # a sequence, whose letters must never count as typed
                assert not [event for event in events_of(token) if getattr(event, "key", "") in ("r", "u")]
    tokenizer.expire()
    assert tokenizer.feed(b"r\x1b[A\xe9\xbe\x8d", 9) == ["r", "\x1b[A", "龍"]
