"""Stand-ins for characters that a terminal cannot show, and which terminals need them."""

import locale
from unicodedata import east_asian_width

import pytest
from rich.cells import cell_len

from dragonwood_tui.support.glyphs import (
    AMBIGUOUS_SAMPLES,
    ambiguous_kind,
    locale_is_utf8,
    names_utf8,
    to_ascii,
    to_narrow,
)
from tests.harness.systems import not_on_windows

ALL_WIDE = frozenset(map(ambiguous_kind, AMBIGUOUS_SAMPLES))


def test_the_suits_the_tick_the_points_and_the_crown_all_differ_in_ascii():
    plain = to_ascii("♥◆♣●♠✓★♛")
    assert plain.isascii() and len(set(plain) - {"?"}) == 8


def test_narrow_stand_ins_keep_the_layout_and_the_suits_apart():
    text = "".join(c for c in map(chr, range(0xA1, 0x2800)) if cell_len(c) == 1)
    narrow = to_narrow(text, ALL_WIDE)
    assert cell_len(narrow) == len(text) and "A" not in map(east_asian_width, narrow)
    assert len(set(to_narrow("♥◆♣●♠✓★♛", ALL_WIDE)) - {"?"}) == 8


def test_a_guest_has_utf8_unless_their_locale_says_otherwise():
    assert all(names_utf8({"LANG": name}) for name in ("", "en_IN", "C.UTF-8", "de_DE.utf8@euro", "UTF-8"))
    assert not any(names_utf8({"LANG": name}) for name in ("C", "POSIX", "ja_JP.eucJP", "de_DE@euro"))
    assert not names_utf8({"LANG": "en_US.UTF-8", "LC_ALL": "C"})


@not_on_windows("its consoles have no locale")
@pytest.mark.parametrize(
    ("name", "encoding", "utf8"),
    [("en_IN", "UTF-8", True), ("en_GB", "ISO-8859-1", False), ("xx_XX.UTF-8", "ANSI_X3.4-1968", True)],
)
def test_here_the_c_library_is_asked(monkeypatch, name, encoding, utf8):
    monkeypatch.setenv("LANG", name)
    monkeypatch.setattr(locale, "getencoding", lambda: encoding)
    assert locale_is_utf8() == utf8
