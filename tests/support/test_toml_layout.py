"""The layout pass over tomli-w's output."""

import tomllib

from hypothesis import given, settings
from hypothesis import strategies as st

from dragonwood_tui.support.files.toml_layout import WIDTH, Section, dump_readable

# Pieces of TOML, of tomli-w's own layout, and of what some programs take for a line break.
PIECES = ["[", "]", "[[a]]", "{", "}", ",", " = ", ".", "#", '"', '"""', "'", "\\", " " * 100, "a", "龍"]
PIECES += ["\n", "\n\n", "\r", "\r\n", ",\n]", "[\n ", "\t", "\0", "\x7f", "\x85", "\u2028", "\x1b[2J"]
hostile_text = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
values = st.recursive(
    hostile_text | st.integers(-9, 9) | st.booleans() | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(hostile_text, inner, max_size=3),
    max_leaves=12,
)
SECTIONS = [Section("a", "First."), Section("b", "Second."), Section("a.z", "Last.", fold_long_tables=True)]


@settings(max_examples=80)
@given(values, values, values, st.lists(hostile_text, max_size=2))
def test_any_data_parses_back_the_same(one, two, three, header):
    data = {"a": {"z": {"k": one}, "y": two}, "b": [{"x": three}, {"x": {"w": one}}], "top": 1}
    assert tomllib.loads(dump_readable(data, header, SECTIONS)) == data


def test_the_layout():
    data = {
        "b": [{"name": "short enough to be inline"}],
        "a": {"z": {"n": 1}, "pairs": [[1, 2], [3, 4]], "small": {"x": 1, "y": ["p, q", "]"]}},
        "top": 1,
    }
    assert dump_readable(data, ["Title", "", "no\nbreak"], SECTIONS).split("\n") == [
        *("# Title", "#", "# no?break", "", "top = 1", ""),
        *("# First.", "[a]", "pairs = [[1, 2], [3, 4]]", 'small = { x = 1, y = ["p, q", "]"] }', ""),
        *("# Second.", "[[b]]", 'name = "short enough to be inline"', ""),
        *("# Last.", "[a.z]", "n = 1", ""),
    ]


def test_a_long_array_fills_its_lines_and_a_large_table_keeps_its_heading():
    data = {"a": {"long": [[n, n] for n in range(100)], "large": {f"key{n}": n for n in range(30)}}}
    lines = dump_readable(data, [], SECTIONS).splitlines()
    assert WIDTH - 10 < max(map(len, lines)) <= WIDTH
    assert lines.index("[a.large]") == 14
