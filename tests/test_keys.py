"""The config's [keys] table."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[keys]\nreload = 1", ["keys.reload and keys.aim_1"]),
        ("[keys]\nreload = true", ["reload", "expected text"]),
        ("[keys]\nreload = 'h'", ["keys.reload and keys.hint"]),
        ("[keys]\nreload = 'entre'", ["Did you mean 'enter'"]),
        ("[keys]\nquit = 'esc'\nback = 'x'", ["escape cannot"]),
    ],
)
def test_a_bad_key_gets_one_line_with_the_cause(cli, text, words):
    Path("config.toml").write_text(text)
    cli("config").refused("config.toml", *words)
