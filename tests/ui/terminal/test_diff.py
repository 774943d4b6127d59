"""Sending only what changed."""

import pyte
from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.ui.terminal.diff import ScreenDiff

STYLES = st.lists(
    st.sampled_from(["1", "2", "4", "7", "31", "97", "44", "38;5;7", "48;2;1;38;4"]), unique=True
)


@given(st.lists(st.tuples(STYLES, st.sampled_from(["ab", " ", "a b", "c"]), st.integers(1, 4)), max_size=12))
def test_the_diff_sends_less_that_draws_the_same(runs):
    diff, whole, spared = ScreenDiff(), pyte.Screen(9, 1), pyte.Screen(9, 1)
    writes = [f"\x1b[1;{x}H\x1b[{';'.join(codes) or 0}m{text}\x1b[0m" for codes, text, x in runs]
    for output in ("".join(writes[:6]), *writes[6:]):
        pyte.Stream(whole).feed(output)
        pyte.Stream(spared).feed(diff.changes(output, (9, 1)))
    for x in range(9):
        one, other = whole.buffer[0][x], spared.buffer[0][x]
        blank = one.data == " " and not one.reverse and not one.underscore
        assert one == (other._replace(fg=one.fg, bold=one.bold) if blank else other)
    assert not writes or diff.changes(writes[-1], (9, 1)) == ""


def test_a_frame_from_before_the_window_shrank_leaves_nothing_behind():
    diff, screen = ScreenDiff(), pyte.Screen(4, 1)
    for frame in ("\x1b[?7l\x1b[1;1Habcd]]]\x1b[2;1Hlow", "\x1b[1;1Habcd"):
        pyte.Stream(screen).feed(diff.changes(frame, (4, 1)))
    assert screen.display == ["abcd"]
