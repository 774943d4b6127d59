"""Too much input is dropped, and what is left of it makes no move."""

from dragonwood_tui.ssh.limits import Limits
from dragonwood_tui.support.errors import import_extra
from dragonwood_tui.ui.terminal.tokens import PASTE_END, PASTE_START

import_extra("asyncssh", "ssh")

from dragonwood_tui.ssh.terminals import RationedTokenizer  # noqa: E402


def test_a_long_paste_is_cut_short_and_enter_still_works():
    tokenizer = RationedTokenizer(Limits())
    pasted = f"{PASTE_START}{'x' * 50_000}{PASTE_END}".encode()
    tokens = [
        token for at in range(0, len(pasted), 999) for token in tokenizer.feed(pasted[at : at + 999], 1)
    ]
    assert tokens == [PASTE_START + "x" * 500 + PASTE_END] and tokenizer.feed(b"\r", 1.01) == ["\r"]


def test_scrolling_leaves_room_for_keys():
    tokenizer = RationedTokenizer(Limits())
    tokens = tokenizer.feed(b"\x1b[<65;10;10M" * 2000 + b"r\r", 1)
    assert len(tokens) < 30 and tokens[-2:] == ["r", "\r"]


def test_the_rest_of_a_flood_is_dropped_until_it_pauses():
    tokenizer = RationedTokenizer(Limits())
    assert tokenizer.feed(b"x" * 600, 1) == ["x"] * 500
    assert [tokenizer.feed(b"\rr\r", at) for at in (1.1, 1.3, 2)] == [[], [], ["\r", "r", "\r"]]
