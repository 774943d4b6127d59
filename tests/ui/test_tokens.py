"""From a terminal's bytes to keys."""

from hypothesis import given
from hypothesis import strategies as st

from dragonwood_tui.ui.terminal.internals import events_of
from dragonwood_tui.ui.terminal.tokens import Tokenizer


@given(
    st.lists(
        st.binary(max_size=6) | st.sampled_from([b"\x1b", b"\x1b[", b"\x1b[<0;", b"\x1b[200~", b"99;", b"r"])
    )
)
def test_after_any_bytes_and_a_pause_the_next_key_works(chunks):
    tokenizer = Tokenizer()
    for chunk in filter(None, chunks):
        for token in tokenizer.feed(chunk, 0):
            if len(token) > 1:  # a sequence, whose letters must never count as typed
                assert not [event for event in events_of(token) if getattr(event, "key", "") in ("r", "u")]
    tokenizer.expire()
    assert tokenizer.feed(b"r\x1b[A\xe9\xbe\x8d", 9) == ["r", "\x1b[A", "龍"]
