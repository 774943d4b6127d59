"""Terminals with few colours, or none."""

import re

import pytest

from tests.ui.pty_game import start


@pytest.mark.parametrize(
    ("env", "allowed"), [({"NO_COLOR": "1"}, "2?[0-9]"), ({"TERM": "xterm"}, "2?[0-9]|[349][0-79]")]
)
def test_few_colours_or_none(env, allowed):
    with start(env=env) as terminal:
        assert "✓" in terminal.press("1", "Enter Attack")
        codes = {
            code
            for found in re.findall(r"\x1b\[([\d;]+)m", terminal.output.decode())
            for code in found.split(";")
        }
        assert "7" in codes and all(re.fullmatch(allowed, code) for code in codes)
