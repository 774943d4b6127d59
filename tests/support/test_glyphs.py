"""ASCII for terminals that have nothing else."""

from dragonwood_tui.support.glyphs import to_ascii


def test_the_suits_the_tick_the_points_and_the_crown_all_differ_in_ascii():
    plain = to_ascii("♥◆♣●♠✓★♛")
    assert plain.isascii() and len(set(plain) - {"?"}) == 8
